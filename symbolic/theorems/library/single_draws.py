"""Bounds for one hypothesis: one that is drawn, by the posterior's density there, and a fixed one with no error."""

from symbolic.kernel.terms import ZERO, eq, fn, forall, implies, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import choose, exp, indicator, log, total
from symbolic.language.probability import Q, empirical_risk, i, k, loss, n, p, risk, s, w, z
from symbolic.provers.moves.written import settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import MU, E, O, Pr, X, a, b, c, given, mu, o, prod, r, v, x
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import pac_bayes_setting as setting
from symbolic.theorems.library.conditioning import (
    change_of_measure,
    given_distribution,
    probability_positive,
    tower_pulled,
)
from symbolic.theorems.library.convexity import markov
from symbolic.theorems.library.divergence import DOMINATED, V, q
from symbolic.theorems.library.independence import independent_product, over_samples
from symbolic.theorems.library.marginals import sample_law
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.pac_bayes import B, F
from symbolic.theorems.library.products import (
    exp_of_sum,
    product_monotone,
    product_nonnegative,
    product_of_ones,
    product_split,
)
from symbolic.theorems.library.sums import term_below_sum

ENTRIES = Theorems(uses=[])
D = var("D", arrow(O, REAL))
_posterior, _score = given(mu, X, X(o)), F(X(o), V(o))
_DENSITY = forall(o, implies(possible, eq(D(o), Pr(_posterior, V, V(o)) / q(V(o)))))
_GIVEN = (*DOMINATED, _DENSITY, forall(r, MU.E(exp(F(X(o), r))) <= B))


@ENTRIES.state(
    "library/pac-bayes/single-draw-moment",
    "Single-draw bound",
    "less the log density D of the posterior, a score keeps the exponential moment that it has for each hypothesis",
    MU.E(exp(_score - log(D(o)))) <= B,
    _GIVEN,
)
def moment(P: Argument) -> None:
    weighted = fn(x, fn(v, Pr(q, fn(r, r), V(v)) * exp(F(x, V(v))) / Pr(given(mu, X, x), V, V(v))))
    with P.assuming(ZERO < a, ZERO < b):
        quotient = P.show(eq(exp(c - log(a / b)), b * exp(c) / a))
    with P.assuming(possible):
        P.apply(probability_positive(mu=mu, X=X, o=o))
        P.calc(0).lt(mu(o) / Pr(mu, X, X(o))).eq(_posterior(o), unfold=given)
        P.apply(given_distribution(mu=mu, X=X, x=X(o)))
        P.apply(probability_positive(mu=_posterior, X=V, o=o))
        P.show(ZERO < q(V(o)))
        each = P.calc(exp(_score - log(D(o)))).rewrite(P.apply(P.given(_DENSITY, "o")(o=o)))
        each.eq(
            q(V(o)) * exp(_score) / Pr(_posterior, V, V(o)),
            by=P.apply(quotient(a=Pr(_posterior, V, V(o)), b=q(V(o)), c=_score)),
        )
        each.eq(weighted(X(o), o), unfold=Pr)
        moved = P.apply(change_of_measure(mu=_posterior, nu=q, X=V, Y=fn(r, r), h=fn(r, exp(F(X(o), r)))))
    chain = P.calc(P.claim.conclusion.args[0]).eq(MU.E(weighted(X(o), o)), by=each)
    chain.eq(MU.E(E(_posterior, weighted(X(o)))), by=P.apply(tower_pulled(mu=mu, G=X, F=weighted)))
    chain.le(MU.E(E(q, fn(r, exp(F(X(o), r))))), by=moved).eq(E(q, fn(r, MU.E(exp(F(X(o), r))))))
    chain.le(E(q, fn(r, B)), by=P.given(_GIVEN[-1])).eq(B)


@ENTRIES.state(
    "library/pac-bayes/single-draw",
    "Single-draw bound",
    "the chance that a score exceeds the log density D of the posterior by c",
    MU.Pr(log(D(o)) + c <= _score) <= B / exp(c),
    _GIVEN,
)
def tail(P: Argument) -> None:
    tilted = exp(_score - log(D(o)))
    fails, large = log(D(o)) + c <= _score, exp(c) <= tilted
    with P.assuming(fails) as failure:
        P.show(indicator(fails) <= indicator(large), by=[failure, P.show(large, by=P.show(c <= tilted.args[0]))])
    chain = P.calc(MU.Pr(fails)).le(MU.Pr(large), by=P.show(indicator(fails) <= indicator(large), cases=[fails]))
    chain.le(MU.E(tilted) / exp(c), by=markov(mu=mu, f=fn(o, tilted), a=exp(c)))
    chain.le(B / exp(c), by=P.apply(moment(mu=mu, X=X, V=V, q=q, F=F, B=B, D=D)))


@ENTRIES.state(
    "library/product-of-equals", "Product", "that of equal factors is a power", eq(prod(i, a), a**n), [ZERO <= a]
)
def equal_factors(P: Argument) -> None:
    with P.assuming(ZERO < a):
        chain = P.calc(prod(i, a)).eq(prod(i, exp(log(a))), by=P.show(eq(a, exp(log(a)))))
        chain.eq(exp(total(i, log(a))), by=exp_of_sum(phi=fn(i, log(a)))).eq(exp(n * log(a)))
        chain.eq(a**n, by=settle(P, eq(exp(n * log(a)), a**n)))
    with P.assuming(negation(ZERO < a)):
        none = P.show(eq(a, 0))
        split = P.apply(product_split(phi=fn(i, a), k=k))
        others = prod(i, choose(eq(i, k), 1, a))
        P.calc(prod(i, a)).eq(a * others, by=split).eq(0, by=none).eq(a**n, by=settle(P, eq(a**n, 0)))
    P.show(P.claim.conclusion, cases=[ZERO < a])


_X, _R, _perfect = setting.X, setting.R, eq(setting.r_s, 0)
_NO_ERROR = _X.Pr(fn(s, _perfect)(_X.S))


@ENTRIES.state(
    "library/pac-bayes/no-error",
    "Realisable case",
    "the chance that a fixed hypothesis has no loss on the sample",
    _NO_ERROR <= (1 - _R) ** n,
    setting.PROBLEM,
    role="estimate",
)
def no_error(P: Argument) -> None:
    spared, right = prod(i, 1 - loss(w, s(i))), 1 - _R
    P.show(ZERO <= spared, by=product_nonnegative)
    with P.assuming(_perfect) as none:
        one = P.calc(loss(w, s(i))).le(total(i, loss(w, s(i))), by=term_below_sum(f=fn(i, loss(w, s(i))), v=i))
        one.eq(n * setting.r_s, unfold=empirical_risk).eq(n * 0, by=none).eq(0)
        P.show(1 <= 1 - loss(w, s(i)), by=one)
        ones = P.calc(indicator(_perfect)).eq(1, by=none).eq(prod(i, 1), by=product_of_ones)
        ones.le(spared, by=product_monotone(phi=fn(i, 1), psi=fn(i, 1 - loss(w, s(i)))))
    each = P.show(indicator(_perfect) <= spared, cases=[_perfect])
    mean = P.calc(E(p, fn(z, 1 - loss(w, z)))).eq(1 - E(p, loss(w))).eq(right, unfold=risk)
    chain = P.calc(_NO_ERROR).eq(
        over_samples(s, indicator(_perfect)), by=sample_law(p=p, Q=Q, f=fn(s, indicator(_perfect)))
    )
    chain.le(over_samples(s, spared), by=each)
    chain.eq(prod(i, E(p, fn(z, 1 - loss(w, z)))), by=independent_product(p=p, F=fn(i, fn(z, 1 - loss(w, z)))))
    chain.rewrite(mean)
    P.show(ZERO <= right, by=[mean, P.show(ZERO <= E(p, fn(z, 1 - loss(w, z))))])
    chain.eq(right**n, by=P.apply(equal_factors(a=right)))
