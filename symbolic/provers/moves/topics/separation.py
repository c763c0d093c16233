"""A constant that is bound up with the terms of a sum, in a root, a quotient or an exponential, is set free."""

from functools import partial

from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, negation
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute, exp, log, reals, sqrt
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import algebra_at
from symbolic.provers.moves.normal import polynomial, product_of, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import rewrite
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.moves.topics.summands import factors_of
from symbolic.provers.tactics import substituted

c, x, p = reals("c x p")
_RULES = {
    "/": (eq(1 / (c * x), (1 / c) * (1 / x)), negation(eq(c, 0)), negation(eq(x, 0))),
    "sqrt": (eq(sqrt(c * x), sqrt(c) * sqrt(x)), ZERO <= c, ZERO <= x),
    "abs": (eq(absolute(c * x), absolute(c) * absolute(x)),),
    "log": (eq(log(c * x), log(c) + log(x)), ZERO < c, ZERO < x),
    "^": (eq((c * x) ** p, c**p * x**p), ZERO < c, ZERO < x),
    "exp": (eq(exp(c + x), exp(c) * exp(x)),),
}


def _freed(place: Place, k: Term, factor: Term) -> Theorem | None:
    if factor.op not in _RULES or (factor.op == "^" and k in factor.args[1].free):
        return None
    parts = tidied(polynomial(factor.args[factor.op == "/"], lambda part: k in part.free))
    if factor.op == "exp":
        constant = parts.pop((), ZERO)
        varying, is_mixed = plus([times([scale, product_of(m)]) for m, scale in parts.items()]), constant is not ZERO
    else:
        (monomial, constant), *more = [*parts.items()] or [((), ONE)]
        varying, is_mixed = product_of(monomial), not more and constant is not ONE
    if not is_mixed or k not in varying.free:
        return None
    found = cited(place, scalar_rule(*_RULES[factor.op]), c=constant, x=varying, p=factor.args[-1])
    goal = eq(factor, found.conclusion.args[1])
    return algebra_at(place, goal).step(goal, found)


@rewrite("series", rank=45)
def with_constants_free(place: Place, term: Term) -> Theorem | None:
    series = Series(*term.args[1:])
    inside = k, inner = series.inside(place)
    body = series.body(term)(k)
    factors = factors_of(body, k)
    for factor in factors:
        if equation := inner.attempt(partial(_freed, inner, k, factor)):
            hole = inner.point(k.type)[0]
            pattern = fn(hole, eq(body, times(hole if other is factor else other for other in factors)))
            same = algebra(pattern(factor))
            return series.compared(place, inside, substituted(same, equation, pattern))
    return None
