"""Claims about learning problems: how they are read, a problem as a proof, and the values of the sides there."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from flint import fmpq

from symbolic.kernel.claims import Claim
from symbolic.kernel.limits import Rejected
from symbolic.kernel.terms import Term
from symbolic.language.writer import Document
from symbolic.learning import formulas
from symbolic.learning.catalogue.later.entries import ON_UNIT_RANGE
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.catalogue.selection import Selection
from symbolic.learning.certificates import MAX_EXAMPLES
from symbolic.learning.engines.planner import Planner
from symbolic.learning.expressions import printing
from symbolic.learning.expressions.reading import read_relation
from symbolic.learning.expressions.tree import Node, kind
from symbolic.learning.kernel_claims import claim_of, high, instance_of, low, setting
from symbolic.learning.kernel_terms import inlined, translate
from symbolic.learning.problems.problem import Problem
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.results import DEFAULT_DELTA
from symbolic.learning.values import Skipped
from symbolic.refuters.problems import exactly, typed
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.shrinking import Data
from symbolic.refuters.problems.witness import simplest
from symbolic.settling.certifying import AtProblem, Certified
from symbolic.settling.questions import Question
from symbolic.settling.reading import Reading
from symbolic.system.budget import Stuck


def read(question: Question) -> tuple[Claim, str, typed.Typed]:
    """The claim of a search, or about one problem. Raises `Stuck` if the kernel cannot list that problem."""
    if (problem := question.problem) is None:
        found = typed.read(question.claim)
        return claim_of(found.relation, typed.lookup), printing.text(found.tree), found
    selection = Selection(problem, [], [], fmpq(DEFAULT_DELTA))
    tree = read_relation(question.claim, selection)

    def lookup(name: str) -> Quantity:
        found = selection.lookup(name)
        if reason := found.skip(problem):
            raise Skipped(f"[{name}] does not apply to this problem: {reason}")
        on_unit_range = tuple(problem.range) == (0, 1)
        return replace(found, formula=ON_UNIT_RANGE.get(name, found.formula)) if on_unit_range else found

    try:
        if problem.n > MAX_EXAMPLES:
            raise Skipped(f"the kernel lists every training set, which needs n <= {MAX_EXAMPLES}")
        relation = inlined(tree, lookup)
        term, conditions = translate(relation, high - low)
        variables, given = setting([term, *conditions])
        general = Claim(term, variables, (*given, *conditions))
        claim = replace(general, instance=instance_of(problem, general))
    except (Skipped, Rejected) as error:
        raise Stuck(str(error)) from None
    return claim, printing.text(tree), typed.Typed(tree, relation)


def relation_of(reading: Reading) -> Term:
    """What the refuters take."""
    relation: Term = reading.typed.searched
    return relation


def restrictions_of(reading: Reading) -> Restrictions:
    asked = reading.question.restrictions or Restrictions()
    return replace(asked, interpolating=True) if reading.typed.needs_interpolation else asked


def _at(reading: Reading, data: Data) -> Iterator[AtProblem]:
    with suppress(Skipped):
        yield AtProblem("counterexample", witness=instance_of(problem_from(data), reading.claim), problem=data)


def refutations(reading: Reading, data: Data) -> Iterator[AtProblem]:
    """From a problem that breaks the claim in floats."""
    for problem in simplest(relation_of(reading), data, restrictions_of(reading)):
        yield from _at(reading, problem)


def again(reading: Reading, document: Document) -> Iterator[AtProblem]:
    """From a stored refutation. The restrictions are no part of its claim, so its problem is held against them."""
    if (data := _noted(document)) and exactly.meets(problem_from(data), restrictions_of(reading)):
        yield from _at(reading, data)


def _noted(document: Document) -> Data | None:
    with suppress(KeyError, TypeError, ValueError):
        data: Data = json.loads(document["about"]["problem"])
        problem_from(data)
        return data
    return None


def witness(certified: Certified) -> Data | None:
    """The problem that the certificate notes, if that is the witness which the kernel checked."""
    claim, proof = certified.checked.claim, certified.checked.proof
    with suppress(Skipped):
        if (data := _noted(json.loads(certified.text))) and instance_of(problem_from(data), claim) == proof.witness:
            return data
    return None


def failure(reading: Reading, certified: Certified) -> dict[str, Any]:
    """The `sides` of the comparison that fails, and the `outcome` if they are random."""
    data = witness(certified)
    problem = problem_from(data) if data else reading.question.problem
    claim = certified.checked.claim
    instance = claim.instance or certified.checked.proof.witness
    with suppress(Skipped, Rejected):
        if (
            problem
            and instance
            and certified.checked.verdict == "refuted"
            and (at := exactly.failure(relation_of(reading), problem, claim, instance))
        ):
            sides = _labelled(reading.typed.tree)[at.link : at.link + 2]
            found = [named | value for (_, named), value in zip(sides, at.sides, strict=False)]
            return {"sides": found, "outcome": at.outcome}
    return {}


def _labelled(relation: Node) -> list[tuple[Node, dict[str, str]]]:
    links = typed.links(relation)
    sides = [links[0].args[0], *(link.args[1] for link in links)]
    labels = ["left", *["middle"] * (len(sides) - 2), "right"]
    return [(side, {"side": printing.text(side), "label": label}) for side, label in zip(sides, labels, strict=True)]


def enclosures(text: str, problem: Problem) -> Iterator[dict[str, str]]:
    """The sides of a claim about one problem, from the engines of `bounds`. They never give a verdict."""
    selection = Selection(problem, [], [], fmpq(DEFAULT_DELTA))
    relation = read_relation(text, selection)
    planner = Planner(problem, [*selection.tails.values()])
    for side, named in _labelled(relation):
        if side.random or kind(side) != "number" or all(node.op in ("num", "/", "neg") for node in side.walk()):
            continue
        try:
            value = planner.expression(formulas.formula(named["side"])).run()
        except Skipped as skipped:
            yield named | {"skipped": skipped.reason}
        else:
            yield (
                named | {"lo": value.lo, "hi": value.hi} | ({} if value.exact is None else {"exact": str(value.exact)})
            )
