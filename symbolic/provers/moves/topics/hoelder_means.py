"""The inequalities of Cauchy-Schwarz and Hoelder for means, from a comparison of the three bodies."""

from collections.abc import Sequence

from symbolic.kernel.logic import discharge, logic
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, fresh, negation
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import reals
from symbolic.provers.moves.citing import scalar_rule
from symbolic.provers.moves.matches import applied
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.means import Mean
from symbolic.provers.moves.topics.surely import on_space, surely
from symbolic.provers.steps import rewriting
from symbolic.provers.tactics import substituted


def split_square(place: Place, mean: Mean | Weighted, h: Term, f: Term, g: Term) -> Theorem:
    """`E(h)^2 <= E(f)*E(g)`, for terms in the variable inside. May raise `Stuck`."""
    return _termwise(place, mean, "split-square", mean.inside(place).place.require(h**2 <= f * g), (f, g, h))


def geometric(place: Place, mean: Mean | Weighted, h: Term, f: Term, g: Term, a: Term, b: Term) -> Theorem:
    """`E(h) <= E(f)^a*E(g)^b`, likewise, for weights from 0 to 1 that add up to 1."""
    complement = place.require(eq(b, 1 - a))
    each = _with_last_exponent(mean.inside(place).place.require(h <= f**a * g**b), complement)
    ends = {strict: end for strict, end in ((ZERO < a, ZERO), (a < ONE, ONE)) if not place.prove(strict, DIRECT)}
    inner = place.assuming(*ends)
    found = _termwise(inner, mean, "geometric", each, (f, g, h), inner.require(ZERO < a), inner.require(a < 1), a=a)
    cases = [
        discharge(negation(strict), _at_an_end(place.assuming(negation(strict)), mean, each, found.conclusion, end))
        for strict, end in ends.items()
    ]
    return _with_last_exponent(
        logic(found.conclusion, [discharged(found, *ends), *cases]), rewriting.symmetric(complement)
    )


def _with_last_exponent(fact: Theorem, equation: Theorem) -> Theorem:
    small, product = fact.conclusion.args
    c = fresh("c", REAL, [fact.conclusion, equation.conclusion])
    return substituted(fact, equation, fn(c, small <= product.args[0] * product.args[1].args[0] ** c))


def _at_an_end(place: Place, mean: Mean | Weighted, each: Theorem, goal: Term, end: Term) -> Theorem:
    """There a geometric mean is one of its two terms."""
    x, y, c = reals("x y c")
    rule = scalar_rule(eq(x**c * y ** (1 - c), x if end is ONE else y), eq(c, end), ZERO <= x, ZERO <= y)

    def plainly(there: Place, product: Term) -> Theorem:
        (first, a), (second, _) = (power.args for power in product.args)
        return applied(there, rule, DIRECT, x=first, y=second, c=a)

    inside = mean.inside(place)
    pointwise = rewriting.chained(each, plainly(inside.place, each.conclusion.args[1]))
    return rewriting.chained(mean.compared(place, inside, pointwise), rewriting.symmetric(plainly(place, goal.args[1])))


def _termwise(
    place: Place,
    mean: Mean | Weighted,
    name: str,
    each: Theorem,
    bodies: Sequence[Term],
    *facts: Theorem,
    **values: Term,
) -> Theorem:
    inside = mean.inside(place)
    signs = [inside.place.require(ZERO <= body) for body in bodies[:2]]
    certain = [surely(place, mean, inside, fact) for fact in (*signs, each)]
    values |= {key: fn(inside.x, body) for key, body in zip("XYZ", bodies, strict=True)}
    return on_space(place, mean, name, *facts, *certain, **values)
