"""A term that is linear or concave in a variable is least at one of the ends of its range."""

from symbolic.kernel.terms import ZERO, Term, replace
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import coefficients
from symbolic.provers.context import Context, at_least_zero
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.signs import nonnegative, require
from symbolic.provers.tactics import cases
from symbolic.system.budget import Stuck, tick


def _between(goal: Goal, x: Term, low: Term, high: Term, slope: Term, bend: Theorem) -> Theorem:
    """The term is `c + slope * x - k * x^2`, and `bend` says `0 <= k`."""
    context, k = goal.context, bend.conclusion.args[1]
    inside = [require(context, low <= x), require(context, x <= high)]
    rest = context.without(x).add(context.sign(low <= high, (x - low) + (high - x), inside))
    first, last = (replace(goal.term, {x: end}) for end in (low, high))
    # An end takes a variable away for good, so it does not count towards the depth.
    facts = [bend, *inside, *(goal.solver(rest, at_least_zero(t, goal.strict), goal.depth) for t in (first, last))]
    chord = slope - k * (x + low)

    def rising(inner: Context, formula: Term) -> Theorem:
        return inner.sign(formula, first + (x - low) * chord, facts)

    def falling(inner: Context, formula: Term) -> Theorem:
        return inner.sign(formula, last + (high - x) * (k * ((high - x) + (x - low)) - chord), facts)

    return cases(context, ZERO <= chord, goal.formula, rising, falling)


@method(38)
def by_ends(goal: Goal) -> Theorem:
    context, algebra, atoms = goal.context, goal.context.algebra, goal.atoms
    for index, x in atoms.items():
        parts = coefficients(goal.poly, index)
        if x.op != "var" or len(parts) > 3 or any(x in atom.free and atom is not x for atom in atoms.values()):
            continue
        bend = nonnegative(context, algebra.term(-parts[2]) if parts[2:] else ZERO)
        for low in context.bounds(x, -1) if bend else ():
            for high in context.bounds(x, 1):
                tick()
                rest = context.without(x).assuming(low.end <= high.end)
                ends = (at_least_zero(replace(goal.term, {x: b.end}), goal.strict) for b in (low, high))
                if bend and all(map(rest.plausible, ends)):
                    return _between(goal, x, low.end, high.end, algebra.term(parts[1]), bend)
    raise Stuck("the term is concave in no variable that has two ends")
