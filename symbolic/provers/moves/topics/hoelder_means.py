"""The inequalities of Cauchy-Schwarz and Hoelder for means, from a comparison of the three bodies."""

from collections.abc import Sequence

from symbolic.kernel.terms import ZERO, Term, fn
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.means import Mean
from symbolic.provers.moves.topics.surely import on_space, surely


def split_square(place: Place, mean: Mean | Weighted, h: Term, f: Term, g: Term) -> Theorem:
    """`E(h)^2 <= E(f)*E(g)`, for terms in the variable inside. May raise `Stuck`."""
    return _termwise(place, mean, "split-square", h**2 <= f * g, (f, g, h))


def geometric(place: Place, mean: Mean | Weighted, h: Term, f: Term, g: Term, a: Term) -> Theorem:
    """`E(h) <= E(f)^a*E(g)^(1 - a)`, likewise."""
    facts = [place.require(ZERO < a), place.require(a < 1)]
    return _termwise(place, mean, "geometric", h <= f**a * g ** (1 - a), (f, g, h), *facts, a=a)


def _termwise(
    place: Place, mean: Mean | Weighted, name: str, each: Term, bodies: Sequence[Term], *facts: Theorem, **values: Term
) -> Theorem:
    inside = mean.inside(place)
    signs = [inside.place.require(ZERO <= body) for body in bodies[:2]]
    certain = [surely(place, mean, inside, fact) for fact in (*signs, inside.place.require(each))]
    values |= {key: fn(inside.x, body) for key, body in zip("XYZ", bodies, strict=True)}
    return on_space(place, mean, name, *facts, *certain, **values)
