"""Products over a range of integers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, make
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp, log, series
from symbolic.numerics.polynomials import Algebra
from symbolic.provers.moves.binders import Binder, Inside
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import Step, binder, estimate, rewrite, source
from symbolic.provers.moves.topics.members import restated, with_tidy_indices
from symbolic.provers.moves.topics.series import Range
from symbolic.provers.steps import rewriting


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
    if inner.prove(ZERO <= a(k)) and inner.prove(a(k) <= ONE):
        yield product.cite(place, "series/product-at-most-one", a=a)


@rewrite("product")
def of_a_constant(place: Place, term: Term) -> Theorem | None:
    product = Product(*term.args[1:])
    k = product.inside(place).x
    if k in (c := product.body(term)(k)).free:
        return None
    found = product.cite(place, "series/product-constant", c=c)
    return restated(eq(term, with_tidy_indices(found.conclusion.args[1])), found)


@rewrite("product")
def of_exponentials(place: Place, term: Term) -> Theorem | None:
    product = Product(*term.args[1:])
    k = product.inside(place).x
    if (factor := product.body(term)(k)).op != "exp":
        return None
    return rewriting.symmetric(product.cite(place, "series/exp-of-sum", a=fn(k, factor.args[0])))


@rewrite("log")
def log_of_product(place: Place, term: Term) -> Theorem | None:
    (inner,) = term.args
    if inner.op != "product":
        return None
    return Product(*inner.args[1:]).cite(place, "series/log-of-product", a=inner.args[0])


@estimate("product")
def through_exp(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """By `x <= exp(x - 1)` in each factor, or exactly, by their logarithms."""
    product, a = Product(*term.args[1:]), term.args[0]
    k, inner = product.inside(place)
    if up and inner.plausible(ZERO <= a(k)):
        new = exp(series(Algebra().tidy(a(k) - 1), k, product.first, product.last))
        yield Step(new, "<=", lambda: restated(term <= new, product.cite(place, "series/product-below-exp", a=a)), 0.8)
    if inner.prove(ZERO < a(k)):
        logs = series(log(a(k)), k, product.first, product.last)
        yield Step(exp(logs), "=", partial(product.cite, place, "series/product-as-exp", a=a), 1.2)
