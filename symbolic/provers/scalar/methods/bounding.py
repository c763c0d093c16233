"""Replace one atom by the bound that a fact gives for it."""

from contextlib import suppress

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import Term
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import coefficients
from symbolic.provers.context import at_least_zero, gap
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.signs import nonnegative
from symbolic.system.budget import Stuck

MAX_TRIED = 2


def _options(goal: Goal) -> list[tuple[Theorem, Theorem, Term, Term]]:
    """A fact, the sign of its multiplier, the multiplier, and what is then left of the goal."""
    context, algebra, found = goal.context, goal.context.algebra, []
    for index, atom in reversed(goal.atoms.items()):
        parts = coefficients(goal.poly, index)
        for fact in context.numeric if len(parts) == 2 and atom.op != "var" and atom.free else ():
            ratio = algebra.of(gap(fact.conclusion)) if is_comparison(fact.conclusion) else None
            known = coefficients(ratio.top, index) if ratio else []
            if ratio is None or len(known) != 2 or known[0].is_constant():
                continue
            scale = algebra.tidy(algebra.term(parts[1]) * algebra.term(ratio.bottom) / algebra.term(known[1]))
            rest = algebra.tidy(goal.term - scale * gap(fact.conclusion))
            sign = nonnegative(context, scale)
            if sign and index not in algebra.atoms(algebra.of(rest).top) and context.plausible(0 <= rest):
                found.append((fact, sign, scale, rest))
    return found


@method(20)
def by_bound(goal: Goal) -> Theorem:
    for fact, sign, scale, rest in _options(goal)[:MAX_TRIED]:
        part = scale * gap(fact.conclusion)
        context = goal.context.add(sign)
        strict = goal.strict and not context.enclosure.of(part).positive
        with suppress(Stuck):
            remainder = goal.prove(context.dropping(fact.conclusion), at_least_zero(rest, strict))
            return context.sign(goal.formula, part + rest, [fact, remainder])
    raise Stuck("no fact bounds an atom well enough")
