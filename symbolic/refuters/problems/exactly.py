"""A relation and the restrictions at one problem, in rationals and balls. This guides shrinking, and is no verdict."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from typing import Any

from symbolic.kernel.enclosure import Enclosure
from symbolic.kernel.terms import Term, as_term
from symbolic.kernel.verdicts import evaluator_at
from symbolic.learning.catalogue.later import whole_sample
from symbolic.learning.engines.laws import is_zero
from symbolic.learning.engines.planner import Planner
from symbolic.learning.expressions.operators import Arithmetic
from symbolic.learning.expressions.tree import Node, kind
from symbolic.learning.kernel_claims import claim_of, instance_of
from symbolic.learning.kernel_terms import translate
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import PRECISION, Skipped, Value, working_precision
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.typed import links, lookup

_NOTHING = Node("tuple")
_PATIENCE = 5.0
"""Estimated seconds."""


@dataclass(frozen=True)
class Failure:
    """Where a relation fails."""

    link: int
    """Which comparison of a chain, from 0."""
    sides: list[dict[str, str]]
    """`lo`, `hi` and, if it is rational, `exact`."""
    outcome: dict[str, Any] | None = None


def meets(problem: Problem, restrictions: Restrictions) -> bool:
    if not restrictions.allows(problem.n, len(problem.p), problem.hypothesis_count):
        return False
    if restrictions.order_free and not problem.learner.order_free:
        return False
    if restrictions.zero_one and any(loss not in (0, 1) for row in problem.loss for loss in row):
        return False
    with working_precision():
        rows = map(problem.learner.row, _samples(problem))
        if restrictions.deterministic and any(sum(not is_zero(mass) for mass in row) > 1 for row in rows):
            return False
        return not restrictions.interpolating or whole_sample.interpolates(problem)


def _samples(problem: Problem) -> Iterator[tuple[int, ...]]:
    symbols, n = range(len(problem.p)), problem.n
    return combinations_with_replacement(symbols, n) if problem.learner.order_free else product(symbols, repeat=n)


def breaks(relation: Node, problem: Problem, seconds: float) -> bool | None:
    """Whether it fails with every part finite. None if that is undecided, or is estimated to take longer."""
    planner = Planner(problem)
    try:
        plan = planner.expression(_chance_of_failure(relation))
        if plan.seconds > seconds:
            return None
        return bool(plan.run().ball > 0) and not any(
            planner.expression(_mean(part)).run().infinite for part in _with_divergences(relation)
        )
    except Skipped as skipped:
        return False if skipped.reason.startswith("undefined") else None


def _mean(node: Node) -> Node:
    return Node("E", (node, _NOTHING)) if node.random else node


def _chance_of_failure(relation: Node) -> Node:
    return _mean(Node("indicator", (Node("not", (relation,)),)))


def _with_divergences(relation: Node) -> list[Node]:
    """The sides that may be infinite."""
    sides = (side for link in links(relation) for side in link.args)
    return [side for side in sides if any(part.op == "KL" for part in side.walk())]


def failure(relation: Node, problem: Problem) -> Failure | None:
    """The first comparison that fails, at the outcome where its sides are furthest apart."""
    planner = Planner(problem)
    if not relation.random and planner.expression(_chance_of_failure(relation)).seconds > _PATIENCE:
        return _in_kernel(relation, problem)
    for place, link in enumerate(links(relation)):
        with suppress(Skipped):
            if len(links(relation)) > 1 and not planner.expression(_chance_of_failure(link)).run().ball > 0:
                continue
            if not link.random:
                return Failure(place, [_record(planner.expression(side).run()) for side in link.args])
            if all(kind(side) == "number" for side in link.args):
                return _at_outcome(place, link, planner)
            return Failure(place, [], planner.worst_outcome([link], lambda holds: float(holds.exact == 0))[1])
    return None


def _in_kernel(relation: Node, problem: Problem) -> Failure | None:
    """The kernel's evaluator passes over outcomes of probability 0, so it reaches larger alphabets."""
    claim = claim_of(relation, lookup)
    evaluator = evaluator_at(claim, instance_of(problem, claim))
    for place, link in enumerate(links(relation)):
        if not evaluator.holds(translate(link).term):
            sides = (as_term(evaluator.value(translate(side).term)) for side in link.args)
            return Failure(place, [_record(_enclosed(side)) for side in sides])
    return None


def _enclosed(term: Term) -> Value:
    interval = Enclosure(precision=PRECISION).of(term)
    if interval.lo[0] or interval.hi[0]:
        raise Skipped("a side has no finite enclosure")
    low, high = Value.of(interval.lo[1]), Value.of(interval.hi[1])
    with working_precision():
        return low if low.exact == high.exact else Value(low.ball.union(high.ball))


def _at_outcome(place: int, link: Node, planner: Planner) -> Failure:
    compare = Arithmetic(cancels=True).apply

    def badness(left: Value, right: Value) -> float:
        try:
            return -1 if compare(link.op, left, right).exact else 1 + abs(float(left - right))
        except Skipped:
            return 0

    sides, outcome = planner.worst_outcome(link.args, badness)
    return Failure(place, [*map(_record, sides)], outcome)


def _record(value: Value) -> dict[str, str]:
    return {"lo": value.lo, "hi": value.hi} | ({} if value.exact is None else {"exact": str(value.exact)})
