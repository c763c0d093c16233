"""A relation and the restrictions at one problem, in rationals and balls. This guides shrinking, and is no verdict."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from typing import Any

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.enclosure import Enclosure
from symbolic.kernel.terms import RELATIONS, Term, as_term, conjuncts, negation
from symbolic.kernel.types import REAL
from symbolic.kernel.verdicts import evaluator_at
from symbolic.language.functions import indicator
from symbolic.language.probability import SUPERSAMPLE
from symbolic.learning.catalogue.later import whole_sample
from symbolic.learning.engines.arithmetic import Arithmetic
from symbolic.learning.engines.laws import is_zero
from symbolic.learning.engines.planner import Planner
from symbolic.learning.engines.shapes import is_random, walk
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import PRECISION, Skipped, Value, working_precision
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.steps import premise_and_conclusion

_PATIENCE = 5.0
"""Estimated seconds."""


@dataclass(frozen=True)
class Failure:
    """Where a relation fails."""

    link: int
    """Which conjunct of the relation, from 0."""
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


def breaks(relation: Term, problem: Problem, seconds: float) -> bool | None:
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


def _mean(term: Term) -> Term:
    return SUPERSAMPLE.E(term) if is_random(term) else term


def _chance_of_failure(relation: Term) -> Term:
    return _mean(indicator(negation(relation)))


def _sides(link: Term) -> tuple[Term, ...]:
    """None unless it compares two numbers."""
    return link.args if link.op in RELATIONS and link.args[0].type == REAL else ()


def _with_divergences(relation: Term) -> list[Term]:
    """The sides that may be infinite."""
    sides = (side for link in conjuncts(premise_and_conclusion(relation)[1]) for side in _sides(link))
    return [side for side in sides if any(part.op == "KL" for part in walk(side))]


def failure(relation: Term, problem: Problem, claim: Claim, instance: Instance) -> Failure | None:
    """The first conjunct that fails, at the outcome where its sides are furthest apart.

    The claim and the instance are the relation and the problem as the kernel has them.
    """
    planner, links = Planner(problem), conjuncts(relation)
    if not is_random(relation) and planner.expression(_chance_of_failure(relation)).seconds > _PATIENCE:
        return _in_kernel(claim, instance)
    for place, link in enumerate(links):
        with suppress(Skipped):
            if len(links) > 1 and not planner.expression(_chance_of_failure(link)).run().ball > 0:
                continue
            if not is_random(link):
                return Failure(place, [_record(planner.expression(side).run()) for side in _sides(link)])
            if _sides(link):
                return _at_outcome(place, link, planner)
            return Failure(place, [], planner.worst_outcome([link], lambda holds: float(holds.exact == 0))[1])
    return None


def _in_kernel(claim: Claim, instance: Instance) -> Failure | None:
    """The kernel's evaluator passes over outcomes of probability 0, so it reaches larger alphabets."""
    evaluator = evaluator_at(claim, instance)
    for place, link in enumerate(conjuncts(claim.conclusion)):
        if not evaluator.holds(link):
            return Failure(place, [_record(_enclosed(as_term(evaluator.value(side)))) for side in _sides(link)])
    return None


def _enclosed(term: Term) -> Value:
    interval = Enclosure(precision=PRECISION).of(term)
    if interval.lo[0] or interval.hi[0]:
        raise Skipped("a side has no finite enclosure")
    low, high = Value.of(interval.lo[1]), Value.of(interval.hi[1])
    with working_precision():
        return low if low.exact == high.exact else Value(low.ball.union(high.ball))


def _at_outcome(place: int, link: Term, planner: Planner) -> Failure:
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
