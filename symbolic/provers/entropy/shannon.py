"""Proves a comparison that is a nonnegative combination of the facts and Shannon's inequalities."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import fmpq

from symbolic.kernel.enclosure import Enclosure, is_comparison
from symbolic.kernel.logic import logic
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import FALSE, ONE, ZERO, Term, make, num, random_variables
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import over, plus, times
from symbolic.provers.context import gap, is_unequal
from symbolic.provers.entropy.basic import selections
from symbolic.provers.entropy.forms import Space, sets_of
from symbolic.provers.entropy.program import Row, contradiction
from symbolic.system.budget import Stuck

GRID = 10**6
"""A constant such as `log(2)` is bounded by multiples of one over this."""


def _cleared(space: Space, comparison: Term) -> Term:
    return times([space.denominator(gap(comparison)), gap(comparison)])


def row(space: Space, comparison: Term) -> Row:
    return Row(comparison.op, space.form(_cleared(space, comparison)))


def denial(space: Space, goal: Term) -> Row:
    return Row("<=" if goal.op == "<" else "<", {key: -c for key, c in row(space, goal).form.items()})


def prove(space: Space, facts: Sequence[Theorem], goal: Term, complete: bool = True) -> Theorem:
    """The goal is a comparison, its negation, or `false`. Whatever is not linear counts as an unknown of its own."""
    if is_unequal(goal):
        for direction in (1, -1):
            with suppress(Stuck):
                return logic(goal, [prove(space, facts, make("<", *goal.args[0].args[::direction]), complete)])
    if goal is not FALSE and not is_comparison(goal):
        raise Stuck(f"{goal} is not a comparison")
    if goal is not FALSE and goal.op != "<" and not space.form(gap(goal)):
        return sign(goal, ZERO)
    if goal.op == "=":
        return logic(
            goal, [prove(space, facts, make("<=", *goal.args[::direction]), complete) for direction in (1, -1)]
        )
    known = [fact for fact in facts if is_comparison(fact.conclusion)]
    denied = [] if goal is FALSE else [denial(space, goal)]
    known += _constant_bounds([*denied, *(row(space, fact.conclusion) for fact in known)])
    rows = [*(row(space, fact.conclusion) for fact in known), Row("<", {ONE: fmpq(1)}), *denied]
    found = contradiction(rows, selections(sets_of(r.form for r in rows), complete))
    scale = found.rows.get(len(known) + 1, fmpq(0))
    used = [(known[j], weight) for j, weight in found.rows.items() if j < len(known)]
    used += [(basic.theorem(space), weight) for basic, weight in found.basics.items()]
    parts = [times([num(weight / (scale or 1)), _cleared(space, fact.conclusion)]) for fact, weight in used]
    form = plus([*parts, num(found.rows.get(len(known), fmpq(0)) / (scale or 1))])
    if scale:
        return sign(goal, over(form, space.denominator(gap(goal))), [fact for fact, _ in used])
    absurd = sign(FALSE, form, [fact for fact, _ in used])
    return absurd if goal is FALSE else logic(goal, [absurd])


def _constant_bounds(rows: Sequence[Row]) -> Iterator[Theorem]:
    for key in dict.fromkeys(key for r in rows for key in r.form):
        if isinstance(key, Term) and key is not ONE and not key.free and not random_variables([key]):
            lo, hi = Enclosure().of(key)
            if not lo[0] and not hi[0]:
                yield sign(num(fmpq((lo[1] * GRID).floor(), GRID)) <= key)
                yield sign(key <= num(fmpq((hi[1] * GRID).ceil(), GRID)))
