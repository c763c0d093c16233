"""Products over a finite type, such as the positions of a sample."""

from collections.abc import Iterator
from dataclasses import dataclass

from symbolic.kernel.logic import generalize
from symbolic.kernel.terms import ZERO, Term, eq, fn, make
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import Type
from symbolic.provers.moves.binders import Binder, Inside
from symbolic.provers.moves.matches import concluded
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, binder, source
from symbolic.provers.steps.rewriting import chained


@dataclass(frozen=True)
class FiniteProduct(Binder):
    domain: Type

    def of(self, function: Term) -> Term:
        return make("prod", function)

    def inside(self, place: Place) -> Inside:
        return Inside(*place.point(self.domain))

    def keeps(self, place: Place, inside: Inside, pointwise: Theorem) -> Theorem:
        goal = make("<=", *(self.of(fn(inside.x, side)) for side in pointwise.conclusion.args))
        return concluded(place, "product-monotone", goal, DIRECT, generalize(inside.x, pointwise))


def multiplied(term: Term) -> FiniteProduct:
    return FiniteProduct(term.args[0].type.parts[0])


binder("prod")(multiplied)


@source("prod")
def sign_of_product(place: Place, term: Term) -> Iterator[Theorem]:
    x, inner = multiplied(term).inside(place)
    for name, op in (("product-positive", "<"), ("product-nonnegative", "<=")):
        if each := inner.prove(make(op, ZERO, term.args[0](x))):
            yield concluded(place, name, make(op, ZERO, term), DIRECT, generalize(x, each))
            return


@source("prod")
def at_most_one(place: Place, term: Term) -> Iterator[Theorem]:
    product = multiplied(term)
    inside = product.inside(place)
    factor = term.args[0](inside.x)
    if inside.place.prove(ZERO <= factor) and (small := inside.place.prove(factor <= 1)):
        below = product.keeps(place, inside, small)
        yield chained(below, concluded(place, "product-of-ones", eq(below.conclusion.args[1], 1)))
