"""Complete the square in one atom."""

from contextlib import suppress

from symbolic.kernel.terms import ZERO
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import coefficients
from symbolic.provers.context import at_least_zero
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.system.budget import Stuck


@method(25)
def by_square(goal: Goal) -> Theorem:
    context, algebra = goal.context, goal.context.algebra
    for index, atom in goal.atoms.items():
        parts = coefficients(goal.poly, index)
        if len(parts) != 3:
            continue
        c, b, a = parts
        lead, slope, rest = algebra.term(a), algebra.term(b), algebra.term(4 * a * c - b * b)
        if context.plausible(ZERO < lead) and context.plausible(at_least_zero(rest, goal.strict)):
            with suppress(Stuck):
                facts = [goal.prove(context, ZERO < lead), goal.prove(context, at_least_zero(rest, goal.strict))]
                return context.sign(goal.formula, ((2 * lead * atom + slope) ** 2 + rest) / (4 * lead), facts)
    raise Stuck("no atom leaves a nonnegative rest when its square is completed")
