"""Proposed bounds: a stored counterexample is replayed, and otherwise there is a search."""

import json
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from symbolic.checking.entries import Entry, Finding
from symbolic.checking.folder import Stored
from symbolic.checking.inequalities import REPLAY_SECONDS
from symbolic.kernel.limits import Rejected
from symbolic.language.writer import dumps
from symbolic.learning.expressions import printing
from symbolic.learning.expressions.tree import Node
from symbolic.learning.kernel_claims import claim_of
from symbolic.learning.problems.problem import Problem
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.values import Skipped
from symbolic.refuters.problems import exactly, typed, witness
from symbolic.settling.answer import DEFAULT_TIMEOUT
from symbolic.settling.saving import hash_of
from symbolic.settling.searches import display, running
from symbolic.system import children, libraries

_NO_PROOF = "no counterexample was confirmed, which does not prove the bound"


def settle(entries: Sequence[Entry], stored: Stored, jobs: int) -> Generator[tuple[Entry, Finding], None, None]:
    """One at a time, since a search uses every core."""
    libraries.expect(__name__)
    for entry in entries:
        try:
            found = _stored(entry, stored) or _searched(entry, jobs)
        except ValueError as error:
            found = Finding("error", details={"message": str(error)})
        yield entry, found


def _refuted(read_as: str, text: str, problem: dict[str, Any], details: dict[str, Any]) -> Finding:
    """The problem goes into the certificate as text, from which a later run builds the certificate again."""
    document = json.loads(text)
    document["about"] = document.get("about", {}) | {"problem": json.dumps(problem)}
    return Finding("refuted", read_as, {"witness": problem} | {k: v for k, v in details.items() if v}, dumps(document))


def _searched(entry: Entry, jobs: int) -> Finding:
    found = running.run(entry.claim, entry.restrictions, entry.timeout or DEFAULT_TIMEOUT, jobs=jobs, whole_plan=True)
    if found.interrupted:
        raise KeyboardInterrupt
    if found.certificate and found.witness:
        details = {"statement": found.statement, "sides": found.sides, "outcome": found.outcome}
        return _refuted(found.read_as, found.certificate, found.witness, details)
    # The counts beyond the plan are left out: they vary between runs, and would change a committed record.
    message = "; ".join([*found.warnings, _NO_PROOF, display.plan_text(found.plan)])
    return Finding("unknown", found.read_as, {"message": message, "survived": found.survived, "plan": found.plan})


def _stored(entry: Entry, stored: Stored) -> Finding | None:
    read = typed.read(entry.claim)
    for document in stored.get(hash_of(claim_of(read.relation, typed.lookup)), ()):
        with suppress(Exception):  # whatever is wrong with it, a new search takes its place
            if found := children.run(partial(_replayed, entry, read, document["about"]["problem"]), REPLAY_SECONDS):
                return found
    return None


def _replayed(entry: Entry, read: typed.Typed, text: str) -> Finding | None:
    """The restrictions are no part of the kernel's claim, so the problem is held against them again."""
    data, read_as = json.loads(text), printing.text(read.tree)
    problem = problem_from(data)
    if not exactly.meets(problem, entry.restrictions) or not (found := witness.replayed(read.relation, data, read_as)):
        return None
    details = {"statement": found.statement} | failure_details(read.tree, read.relation, problem)
    return replace(_refuted(read_as, found.certificate, data, details), replayed=True)


def failure_details(tree: Node, relation: Node, problem: Problem) -> dict[str, Any]:
    """The sides of the comparison that fails, and the outcome if they are random. `relation` is `tree`, inlined."""
    with suppress(Skipped, Rejected):
        if failure := exactly.failure(relation, problem):
            values = zip(typed.links(tree)[failure.link].args, failure.sides, strict=False)
            return {"sides": [{"side": printing.text(s)} | value for s, value in values], "outcome": failure.outcome}
    return {}
