"""The inequalities of Cauchy-Schwarz and Hoelder for means, from a comparison of the three bodies."""

from collections.abc import Sequence

from symbolic.kernel.logic import discharge, logic
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, negation
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import reals
from symbolic.provers.moves.citing import scalar_rule
from symbolic.provers.moves.matches import applied
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.means import Mean
from symbolic.provers.moves.topics.surely import on_space, surely
from symbolic.provers.steps import rewriting


def split_square(place: Place, mean: Mean | Weighted, h: Term, f: Term, g: Term) -> Theorem:
    """`E(h)^2 <= E(f)*E(g)`, for terms in the variable inside. May raise `Stuck`."""
    return _termwise(place, mean, "split-square", h**2 <= f * g, (f, g, h))


def geometric(place: Place, mean: Mean | Weighted, h: Term, f: Term, g: Term, a: Term) -> Theorem:
    """`E(h) <= E(f)^a*E(g)^(1 - a)`, likewise, for a from 0 to 1."""
    each = h <= f**a * g ** (1 - a)
    ends = {strict: end for strict, end in ((ZERO < a, ZERO), (a < ONE, ONE)) if not place.prove(strict, DIRECT)}
    inner = place.assuming(*ends)
    found = _termwise(inner, mean, "geometric", each, (f, g, h), inner.require(ZERO < a), inner.require(a < 1), a=a)
    cases = [
        discharge(negation(strict), _at_an_end(place.assuming(negation(strict)), mean, each, found.conclusion, end))
        for strict, end in ends.items()
    ]
    return logic(found.conclusion, [discharged(found, *ends), *cases])


def _at_an_end(place: Place, mean: Mean | Weighted, each: Term, goal: Term, end: Term) -> Theorem:
    """There a geometric mean is one of its two terms."""
    x, y, c = reals("x y c")
    rule = scalar_rule(eq(x**c * y ** (1 - c), x if end is ONE else y), eq(c, end), ZERO <= x, ZERO <= y)

    def plainly(there: Place, product: Term) -> Theorem:
        (first, a), (second, _) = (power.args for power in product.args)
        return applied(there, rule, DIRECT, x=first, y=second, c=a)

    inside = mean.inside(place)
    pointwise = rewriting.chained(inside.place.require(each), plainly(inside.place, each.args[1]))
    return rewriting.chained(mean.compared(place, inside, pointwise), rewriting.symmetric(plainly(place, goal.args[1])))


def _termwise(
    place: Place, mean: Mean | Weighted, name: str, each: Term, bodies: Sequence[Term], *facts: Theorem, **values: Term
) -> Theorem:
    inside = mean.inside(place)
    signs = [inside.place.require(ZERO <= body) for body in bodies[:2]]
    certain = [surely(place, mean, inside, fact) for fact in (*signs, inside.place.require(each))]
    values |= {key: fn(inside.x, body) for key, body in zip("XYZ", bodies, strict=True)}
    return on_space(place, mean, name, *facts, *certain, **values)
