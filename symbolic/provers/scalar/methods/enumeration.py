"""Cases that exist because a variable is an integer: a short range, or a gap in which the goal fails for reals."""

from flint import fmpq

from symbolic.kernel.logic import discharge, logic
from symbolic.kernel.terms import FALSE, Term, num
from symbolic.kernel.theorem import Theorem
from symbolic.provers.context import Context, gap
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.sums.recurrences import starts
from symbolic.provers.sums.shapes import counts, integer_variables, is_tied, parts_of
from symbolic.provers.sums.steps import next_up, peeled
from symbolic.system.budget import Stuck, tick

FEW = 4
MANY = 200
"""The most cases, over all variables."""
REACH = 24
SHARES = (fmpq(1, 2), fmpq(1, 16), fmpq(15, 16))


def _enumerate(goal: Goal, most: int) -> Theorem:
    context = goal.context
    ranges = [
        (int(width.floor()) + 1, n, low, high)
        for n in integer_variables(goal)
        for low in starts(context, n)
        for high in context.bounds(n, 1)
        if (width := context.algebra.of(high.end - low).constant) is not None and width >= 0
    ]
    if not ranges or (shortest := min(ranges, key=lambda found: found[0]))[0] ** len(goal.variables) > most:
        raise Stuck("no integer has a short range")
    count, n, low, high = shortest

    def past_the_end(inner: Context, formula: Term) -> Theorem:
        below = context.algebra.tidy(low + count) <= n
        excess = context.algebra.tidy(low + count - high.end)
        form = gap(below) + gap(high.fact.conclusion) / high.scale + excess
        return logic(formula, [inner.sign(FALSE, form, [inner.facts[below], high.fact])])

    return peeled(context, n, low, count, goal.formula, lambda c, f: goal.solver(c, f, goal.depth), past_the_end)


@method(2)
def by_few_values(goal: Goal) -> Theorem:
    return _enumerate(goal, MANY if counts(goal.term) else FEW**2 if len(goal.variables) > 1 else FEW)


@method(75)
def by_many_values(goal: Goal) -> Theorem:
    if counts(goal.term):
        raise Stuck("the values have been tried")
    return _enumerate(goal, MANY)


def _gap_to_skip(goal: Goal, n: Term) -> int | None:
    """An m such that the goal fails somewhere between m and m + 1, if there are only a few."""
    facts = [fact.conclusion for fact in goal.context.numeric]
    points = goal.context.points(goal.term)[: 1 if len(goal.variables) == 1 else 3]
    (low, high), gaps = goal.context.enclosure.of(n), []
    for m in sorted(range(-REACH, REACH), key=abs):
        tick()
        if low[:2] < (0, m + 1) and high[:2] > (0, m):
            between = (point.moved(n, m + share) for point in points for share in SHARES)
            if any(p.truth(goal.formula) is False and all(map(p.truth, facts)) for p in between):
                gaps.append(m)
    return gaps[0] if 0 < len(gaps) <= FEW else None


@method(3)
def by_skipping_a_gap(goal: Goal) -> Theorem:
    context = goal.context
    for n in integer_variables(goal) if not counts(goal.term) and not parts_of(goal.term, "floor") else ():
        if not is_tied(context, n) and (m := _gap_to_skip(goal, n)) is not None:
            sides = [discharge(s, goal.prove(context.assuming(s), goal.formula)) for s in (n <= m, num(m + 1) <= n)]
            return logic(goal.formula, [*sides, next_up(context, num(m), n)])
    raise Stuck("the goal holds between the integers too")
