"""Products over a range of integers."""

from collections.abc import Iterator
from dataclasses import dataclass

from symbolic.kernel.terms import ZERO, Term, fn, make
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves.binders import Binder, Inside
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import binder, source
from symbolic.provers.moves.topics.series import Range


@dataclass(frozen=True)
class Product(Range):
    def of(self, function: Term) -> Term:
        return make("product", function, self.first, self.last)

    def keeps(self, place: Place, inside: Inside, pointwise: Theorem) -> Theorem:
        a, b = (fn(inside.x, side) for side in pointwise.conclusion.args)
        name = "series/product-congruent" if pointwise.conclusion.op == "=" else "series/product-monotone"
        return self.cite(place, name, self.everywhere(inside.x, pointwise), a=a, b=b)


@binder("product")
def multiplied(term: Term) -> Binder:
    return Product(*term.args[1:])


@source("product")
def sign_of_product(place: Place, term: Term) -> Iterator[Theorem]:
    product, a = Product(*term.args[1:]), term.args[0]
    k, inner = product.inside(place)
    if strict := inner.prove(ZERO < a(k)):
        yield product.cite(place, "series/product-positive", product.everywhere(k, strict), a=a)
    elif weak := inner.prove(ZERO <= a(k)):
        yield product.cite(place, "series/product-nonnegative", product.everywhere(k, weak), a=a)
