"""A term that is concave in a variable is least at an end of its range."""

from contextlib import suppress

from symbolic.kernel.analysis import differentiable
from symbolic.kernel.logic import assume, generalize, logic, use
from symbolic.kernel.terms import ZERO, Term, eq, fn, replace
from symbolic.kernel.theorem import Theorem
from symbolic.provers.context import Context, at_least_zero, gap
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.signs import require
from symbolic.provers.scalar.slopes import forgetting, rises, slope
from symbolic.provers.scalar.variants import Variant, transcendental, unscaled, variants
from symbolic.provers.tactics import Prover, cases, closed, new_variable, substituted
from symbolic.system.budget import Stuck


def _nearest_bound(context: Context, x: Term, side: int) -> Term | None:
    ends = [bound.end for bound in context.bounds(x, side)]
    return next((end for end in ends if all(context.plausible(ZERO <= side * (other - end)) for other in ends)), None)


def _slope_falls(goal: Goal, context: Context, derived: Term, x: Term, low: Term, high: Term) -> Theorem:
    """For all u and v with low < u <= v < high, the slope at v is at most the slope at u."""
    u = new_variable(context, "u", derived)
    v = new_variable(context, "v", derived, u)
    order = (low < u, u <= v, v < high)
    falls = rises(forgetting(context, x).assuming(*order), -replace(derived, {x: v}), v, u, v, False, goal.prove)
    return generalize(u, closed(falls, v, *order))


def _from_ends(goal: Goal, variant: Variant, x: Term, low: Term, high: Term) -> Theorem:
    context, term = variant.context, variant.term
    formula, derived = at_least_zero(term, goal.strict), slope(term, x)
    values = {end: goal.prove(forgetting(context, x), replace(formula, {x: end})) for end in (low, high)}
    falls = _slope_falls(goal, context, derived, x, low, high)

    def from_end(outer: Context, end: Term) -> Theorem:
        """The slope has one sign at x, and so it has that sign all the way to this end."""

        def slope_by(inside: Context, wanted: Term) -> Theorem:
            y = inside.cache["between"]
            u, v = (y, x) if end is low else (x, y)
            here = outer.add(*inside.facts.values(), assume(u < v))
            step = use(falls, [u, v], [require(here, f) for f in (low < u, u <= v, v < high)])
            at_x = derived if end is low else ZERO - derived
            return here.sign(wanted, gap(step.conclusion) + at_x, [step])

        growing, a, b = (term, low, x) if end is low else (-term, x, high)
        change = rises(outer, growing, x, a, b, False, goal.prove, slope_by)
        return outer.sign(formula, gap(change.conclusion) + gap(values[end].conclusion), [change, values[end]])

    def inside(outer: Context, _: Term) -> Theorem:
        return cases(outer, ZERO <= derived, formula, lambda c, _: from_end(c, low), lambda c, _: from_end(c, high))

    def at(end: Term) -> Prover:
        def prover(outer: Context, _: Term) -> Theorem:
            equation = logic(eq(end, x), [require(outer, end <= x), require(outer, x <= end)])
            return substituted(values[end], equation, fn(x, formula))

        return prover

    return cases(context, low < x, formula, lambda c, _: cases(c, x < high, formula, inside, at(high)), at(low))


@method(31)
def by_evident_concavity(goal: Goal) -> Theorem:
    """Before the other uses of derivatives, if the second derivative holds no function of the variable."""
    return _by_concavity(goal, plain=True)


@method(63)
def by_concavity(goal: Goal) -> Theorem:
    return _by_concavity(goal, plain=False)


def _by_concavity(goal: Goal, plain: bool) -> Theorem:
    for x in goal.variables:
        low, high = (_nearest_bound(goal.context, x, side) for side in (-1, 1))
        if low is None or high is None or not differentiable(goal.term, x):
            continue
        algebra = goal.context.algebra
        curved = algebra.atoms(algebra.of(slope(slope(goal.term, x), x)).top).values()
        hard = any(transcendental(atom, x) for atom in goal.atoms.values())
        if plain != (hard and not any(transcendental(atom, x) for atom in curved)):
            continue
        for variant in [unscaled(goal)] if plain else variants(goal, x)[:3]:
            context, term = variant.context, variant.term
            ends = [point.of(replace(term, {x: end})) for end in (low, high) for point in context.points(term)]
            if (
                ends
                and all(v.is_finite() and not v < 0 for v in ends)
                and 1 not in context.signs(slope(slope(term, x), x))
            ):
                with suppress(Stuck):
                    return variant.conclude(goal, _from_ends(goal, variant, x, low, high))
    raise Stuck("the term is not concave in a bounded variable")
