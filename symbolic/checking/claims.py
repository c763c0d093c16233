"""Gives each entry of a manuscript to the pipeline. A certificate that the folder holds is replayed first."""

import json
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from symbolic.checking import supplied
from symbolic.checking.entries import Entry
from symbolic.learning.problems.problem import Problem
from symbolic.settling import runner
from symbolic.settling.answer import DEFAULT_TIMEOUT
from symbolic.settling.facts import Fact
from symbolic.settling.outcome import Outcome
from symbolic.settling.reading import PROBLEMS, WITNESSES
from symbolic.system import children, libraries

MAX_JOBS = 8
_NO_PROOF = "no counterexample was confirmed, which does not prove the bound"


def settled(
    entries: Sequence[Entry], stored: runner.Stored, jobs: int | None
) -> Generator[tuple[Entry, Outcome], None, None]:
    """As they finish. Searches come last and one at a time, since each uses every core."""
    jobs = min(jobs or children.cores(), MAX_JOBS)
    yield from supplied.settle([entry for entry in entries if entry.kind == "certificate"])
    if any(entry.kind in ("value", "search") for entry in entries):
        libraries.expect(PROBLEMS, WITNESSES)
    group = [entry for entry in entries if entry.kind in ("inequality", "value") and entry.by is None]
    questions = [entry.question for entry in group]
    with closing(runner.as_finished(questions, DEFAULT_TIMEOUT, jobs, stored=stored)) as answers:
        for index, found in answers:
            entry = group[index]
            yield entry, _with_sides(entry, entry.problem, found) if entry.problem else found
    yield from _in_order([entry for entry in entries if entry.by is not None], stored)
    for entry in entries:
        if entry.kind == "search":
            yield entry, runner.replayed(entry.question, stored) or _searched(entry, jobs)


def _in_order(steps: Sequence[Entry], stored: runner.Stored) -> Generator[tuple[Entry, Outcome], None, None]:
    """Each claim of a proof that holds is a fact for those after it."""
    facts: list[Fact] = []
    for entry in steps:
        found = runner.answer(replace(entry.question, facts=tuple(facts)), DEFAULT_TIMEOUT, stored=stored)
        if found.certificate and found.verdict in ("proved", "conditional"):
            facts.append(Fact(json.loads(found.certificate) | {"id": entry.id}, entry.claim, entry.given))
        yield entry, found


def _with_sides(entry: Entry, problem: Problem, found: Outcome) -> Outcome:
    """The enclosures have a child of their own, since they may be in reach where a verdict is not."""
    if found.sides or found.verdict in ("proved", "error"):
        return found
    sides: list[dict[str, str]] = []
    work, seconds = partial(_send_sides, entry.claim, problem), entry.timeout or DEFAULT_TIMEOUT
    with suppress(children.EngineStopped), children.Child(work, seconds, children.DEFAULT_MEMORY) as child:
        sides.extend(child.messages())
    if found.verdict == "unknown" and found.tried:
        found = replace(found, message=f"there is no certificate from {found.tried[0]}", tried=[], open=[])
    return replace(found, sides=sides, read_as=found.read_as or entry.claim)


def _send_sides(text: str, problem: Problem, send: children.Send) -> None:
    libraries.load(PROBLEMS)
    from symbolic.settling.problems import enclosures

    for side in enclosures(text, problem):
        send(side)


def _searched(entry: Entry, jobs: int) -> Outcome:
    from symbolic.settling.searches import display, running

    try:
        found = running.run(entry.question, entry.timeout or DEFAULT_TIMEOUT, jobs=jobs, whole_plan=True)
    except ValueError as error:
        return Outcome(entry.id, "error", message=str(error))
    if found.interrupted:
        raise KeyboardInterrupt
    if found.certificate:
        return found
    return replace(found, message="; ".join([*found.warnings, _NO_PROOF, display.plan_text(found.plan)]))
