"""Where Donsker and Varadhan's inequality is tight: at the Gibbs law, and near the logarithm of the density."""

from symbolic.kernel.logic import assume, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, conjunction, eq, fn, forall, implies, negation, replace
from symbolic.language.functions import choose, exp, log
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import c, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.kl_moment import exp_of_mean
from symbolic.theorems.library.laws.forms import TOTALS
from symbolic.theorems.library.laws.notation import (
    FINITE,
    KL,
    MASS,
    RATIO,
    SPELLED,
    f,
    mass,
    mean,
    p,
    q,
    sampled,
    summed,
    word,
    x,
)
from symbolic.theorems.library.laws.support import dominated, table_support

ENTRIES = Theorems(uses=[])
_moment = mean(q, exp(f(x)))
_gibbs = fn(x, q(x) * exp(f(x)) / _moment)


@ENTRIES.state(
    "library/laws/gibbs",
    "Gibbs variational principle",
    "the law tilted by exp(f) attains the largest mean of f less the KL divergence",
    conjunction(
        [dist(_gibbs), word("dominated", _gibbs, q), eq(mean(_gibbs, f(x)), word("KL", _gibbs, q) + log(_moment))]
    ),
    [dist(q)],
)
def gibbs(P: Argument) -> None:
    same = fn(x, x)
    P.calc(0).lt(exp(mean(q, f(x)))).le(_moment, by=exp_of_mean)
    total = P.calc(summed(_gibbs(x))).eq(_moment / _moment).eq(1)
    P.show(dist(_gibbs), by=[P.show(ZERO <= _gibbs(x)), total], unfold=dist)
    with P.assuming(ZERO < _gibbs(x)) as possible:
        P.calc(0).lt(q(x), by=P.show(ZERO < q(x), by=possible)).eq(mass(sampled(q, same), x), unfold=MASS)
        each = P.calc(log(_gibbs(x) / q(x))).eq(log(exp(f(x)) / _moment)).eq(f(x) - log(_moment))
    finite = P.apply(dominated(mu=_gibbs, nu=q, X=same, Y=same))
    P.keep(algebra(word("dominated", _gibbs, q), finite.theorem, unfolding=["law_of"]))
    chain = P.calc(word("KL", _gibbs, q)).eq(mean(_gibbs, log(_gibbs(x) / q(x))), unfold=SPELLED)
    chain.eq(mean(_gibbs, f(x) - log(_moment)), by=each).eq(mean(_gibbs, f(x)) - log(_moment) * summed(_gibbs(x)))
    P.show(eq(mean(_gibbs, f(x)), word("KL", _gibbs, q) + log(_moment)), by=chain.rewrite(total))


_tests = forall(f, mean(p, f(x)) - _moment + 1 <= c)


@ENTRIES.state(
    "library/laws/kl-variational",
    "Donsker-Varadhan",
    "the KL divergence is no larger than what the test functions show",
    implies(_tests, KL <= c),
    FINITE,
)
def kl_variational(P: Argument) -> None:
    test = choose(ZERO < p(x), log(RATIO), log(t))
    with P.assuming(ZERO < t):
        with P.assuming(ZERO < p(x), ZERO < q(x)) as inside:
            exact = P.calc(q(x) * exp(test)).eq(q(x) * exp(log(RATIO)), by=inside).eq(p(x)).le(p(x) + t * q(x))
        with P.assuming(negation(ZERO < p(x))) as outside:
            P.calc(q(x) * exp(test)).eq(q(x) * exp(log(t)), by=outside).eq(t * q(x)).le(p(x) + t * q(x))
        with P.assuming(ZERO < p(x)) as inside:
            P.apply(table_support(P=p, Q=q, x=x))
            P.show(q(x) * exp(test) <= p(x) + t * q(x), by=exact)
            same = P.show(eq(test, log(RATIO)), by=inside)
        each = P.show(q(x) * exp(test) <= p(x) + t * q(x), cases=[ZERO < p(x)])
        small = P.calc(mean(q, exp(test))).eq(summed(q(x) * exp(test))).le(summed(p(x) + t * q(x)), by=each)
        small.eq(summed(p(x)) + t * summed(q(x))).rewrite(*TOTALS)
        own = P.calc(mean(p, test)).eq(mean(p, log(RATIO)), by=same).eq(KL, unfold=SPELLED)
        near = P.show(KL <= mean(p, test) - mean(q, exp(test)) + 1 + t, by=[small, own])
    with P.assuming(_tests):
        with P.assuming(c < KL):
            slack = (KL - c) / 2
            P.show(ZERO < slack)
            shown = P.keep(use(assume(_tests), [fn(x, replace(test, {t: slack}))]))
            P.show(KL <= c, by=[P.apply(near(t=slack)), shown])
        P.show(KL <= c, cases=[c < KL])
