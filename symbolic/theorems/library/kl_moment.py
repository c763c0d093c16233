"""Maurer's bound on the mean of exp(n*kl) between a sample's mean and the true one.

Each example becomes a coin with its value as the bias. That only raises the mean of a convex function.
"""

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import ONE, ZERO, Operand, Term, as_term, eq, fn, forall, negation, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import between, choose, exp, indicator, kl, log, sqrt, total
from symbolic.language.probability import SUBSET, N, Z, average, dist, i, k, n, p, s, u, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import MU, E, a, c, f, mu, o, prod, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import g, independent_product, over_samples
from symbolic.theorems.library.kl_means import kl_of_one_mean
from symbolic.theorems.library.maurer_sum import maurer_sum, peak
from symbolic.theorems.library.products import exp_of_sum, product_monotone
from symbolic.theorems.library.settings import product_distribution
from symbolic.theorems.library.subset_counts import members

ENTRIES = Theorems(uses=[])
_bit, _bias, _of_bits = var("b", BOOL), var("bias", arrow(N, REAL)), var("f", arrow(SUBSET, REAL))
_laws = var("K", arrow(N, Z, REAL))


def _coin(bias: Operand) -> Term:
    return fn(_bit, choose(_bit, bias, 1 - as_term(bias)))


def _coins(bias: Operand) -> Term:
    """The weight of independent bits. The bias may depend on the position `i`."""
    return fn(u, prod(i, _coin(bias)(u(i))))


@ENTRIES.state(
    "library/product-coordinate",
    "Independent draws",
    "each has its own law",
    eq(E(fn(s, prod(i, _laws(i, s(i)))), fn(s, g(s(k)))), E(_laws(k), g)),
    [forall(i, dist(_laws(i)))],
)
def product_coordinate(P: Argument) -> None:
    factor = fn(i, fn(z, _laws(i, z) * choose(eq(i, k), g(z), 1)))
    with P.assuming(eq(i, k)) as same:
        P.show(each := eq(total(z, factor(i, z)), choose(eq(i, k), E(_laws(k), g), 1)), by=same)
    with P.assuming(negation(eq(i, k))) as other:
        P.calc(total(z, factor(i, z))).eq(E(_laws(i), fn(z, 1)), by=other).eq(1).eq(each.args[1], by=other)
    sums = P.show(each, cases=[eq(i, k)])
    picked = P.show(eq(choose(eq(i, k), g(s(k)), 1), choose(eq(i, k), g(s(i)), 1)), cases=[eq(i, k)])
    alone = P.calc(g(s(k))).eq(prod(i, choose(eq(i, k), g(s(k)), 1)), by=law("prod-point"))
    alone.eq(picks := prod(i, choose(eq(i, k), g(s(i)), 1)), by=picked)
    weighted = P.calc(prod(i, _laws(i, s(i))) * g(s(k))).eq(prod(i, _laws(i, s(i))) * picks, by=alone)
    weighted.eq(prod(i, factor(i, s(i))), by=law("prod-mul"))
    (
        P.calc(P.claim.conclusion.args[0])
        .eq(total(s, prod(i, factor(i, s(i)))), by=weighted, unfold=E)
        .eq(prod(i, total(z, factor(i, z))), by=law("prod-sum")(K=factor))
        .eq(prod(i, each.args[1]), by=sums)
        .rewrite(law("prod-point"))
    )


def _is_coin(P: Argument, bias: Term) -> Lemma:
    signs = P.show(ZERO <= _coin(bias)(_bit), cases=[_bit])
    return P.show(dist(_coin(bias)), by=signs, unfold=dist)


@ENTRIES.state(
    "library/coins-mean",
    "Independent coins",
    "the mean share of heads is the mean bias",
    eq(E(_coins(_bias(i)), fn(u, members / n)), average(i, _bias(i))),
    [forall(i, between(0, _bias(i), 1))],
)
def coins_mean(P: Argument) -> None:
    weight = _coins(_bias(i))
    _is_coin(P, _bias(i))
    head = P.apply(product_coordinate(K=fn(i, _coin(_bias(i))), g=fn(_bit, indicator(_bit)), k=k))
    one = P.show(eq(E(weight, fn(u, indicator(u(k)))), _bias(k)), by=head)
    chain = P.calc(E(weight, fn(u, members / n))).eq(average(k, E(weight, fn(u, indicator(u(k))))))
    chain.eq(average(i, _bias(i)), by=one)


@ENTRIES.state(
    "library/coins-of-examples",
    "Independent coins",
    "those whose biases are independent examples all have the mean bias",
    eq(over_samples(s, E(_coins(g(s(i))), _of_bits)), E(_coins(E(p, g)), _of_bits)),
    [dist(p)],
)
def coins_of_examples(P: Argument) -> None:
    chance = fn(i, fn(z, _coin(g(z))(u(i))))
    each = P.show(eq(E(p, chance(i)), _coin(E(p, g))(u(i))), cases=[u(i)])
    pattern = P.calc(over_samples(s, _coins(g(s(i)))(u))).eq(prod(i, E(p, chance(i))), by=independent_product(F=chance))
    pattern.eq(_coins(E(p, g))(u), by=each)
    chain = P.calc(P.claim.conclusion.args[0]).eq(total(u, over_samples(s, _coins(g(s(i)))(u)) * _of_bits(u)))
    chain.eq(total(u, _coins(E(p, g))(u) * _of_bits(u)), by=pattern).eq(P.claim.conclusion.args[1])


@ENTRIES.state(
    "library/pac-bayes/kl-moment-of-coins",
    "Maurer's lemma",
    "for n coins of one bias, the mean of exp(n*kl) is at most 2*sqrt(n)",
    E(_coins(t), fn(u, exp(n * kl(members / n, t)))) <= 2 * sqrt(n),
    [between(0, t, 1)],
)
def kl_moment_of_coins(P: Argument) -> None:
    exponent, tilt = indicator(u(i)) * log(t) + (1 - indicator(u(i))) * log(1 - t), P.term(n * kl(members / n, t))
    with P.assuming(ZERO <= a):
        below = P.show(a <= exp(log(a)), by=law("exp-log"), cases=[ZERO < a])
    P.show(ZERO <= 1 - t)
    P.show(ZERO <= _coin(t)(u(i)), cases=[u(i)])
    P.show(_coin(t)(u(i)) <= exp(exponent), by=[P.apply(below(a=t)), P.apply(below(a=1 - t))], cases=[u(i)])
    chance = P.calc(_coins(t)(u)).le(prod(i, exp(exponent)), by=product_monotone)
    chance.eq(exp(total(i, exponent)), by=exp_of_sum(phi=fn(i, exponent)))
    each = P.calc(_coins(t)(u) * exp(tilt)).le(exp(total(i, exponent)) * exp(tilt), by=chance)
    each.eq(exp(total(i, exponent) + tilt), by=law("exp-add")).eq(peak(n, members))
    chain = P.calc(P.claim.conclusion.args[0]).eq(total(u, _coins(t)(u) * exp(tilt)))
    chain.le(total(u, peak(n, members)), by=each).le(2 * sqrt(n), by=maurer_sum)


@ENTRIES.state("library/exp-of-mean", "Jensen", "for the exponential", exp(E(mu, f)) <= MU.E(exp(f(o))), [dist(mu)])
def exp_of_mean(P: Argument) -> None:
    mean, tangent = E(mu, f), P.show(exp(c) * (1 + a - c) <= exp(a))
    P.calc(exp(mean)).eq(MU.E(exp(mean) * (1 + f(o) - mean))).le(MU.E(exp(f(o))), by=tangent)


@ENTRIES.state(
    "library/pac-bayes/kl-moment",
    "Maurer's lemma",
    "for values in [0, 1], the mean of exp(n*kl) between a sample's mean and the true one is at most 2*sqrt(n)",
    over_samples(s, exp(n * kl(average(i, g(s(i))), E(p, g)))) <= 2 * sqrt(n),
    [dist(p), forall(z, between(0, g(z), 1))],
    example=Instance({g: (ZERO, ONE)}, {"N": 2, "Z": 2}),
)
def kl_moment(P: Argument) -> None:
    mean, weight, share = E(p, g), _coins(g(s(i))), fn(u, members / n)
    tilt = P.term(fn(u, n * kl(share(u), mean)))
    _is_coin(P, g(z))
    P.apply(product_distribution(K=fn(i, _coin(g(s(i))))))
    P.calc(0).le(share(u))
    P.calc(share(u)).le(n / n, by=P.show(members <= n)).eq(1)
    centre = P.apply(coins_mean(bias=fn(i, g(s(i)))))
    convex = P.calc(n * kl(average(i, g(s(i))), mean)).eq(n * kl(E(weight, share), mean), by=centre)
    convex.le(n * E(weight, fn(u, kl(share(u), mean))), by=P.apply(kl_of_one_mean(mu=weight, f=share, a=mean)))
    convex.eq(E(weight, tilt))
    each = P.calc(exp(n * kl(average(i, g(s(i))), mean))).le(exp(E(weight, tilt)), by=convex)
    each.le(E(weight, fn(u, exp(tilt(u)))), by=exp_of_mean(mu=weight, f=tilt))
    (
        P.calc(P.claim.conclusion.args[0])
        .le(over_samples(s, E(weight, fn(u, exp(tilt(u))))), by=each)
        .eq(E(_coins(mean), fn(u, exp(tilt(u)))), by=coins_of_examples(p=p, g=g, f=fn(u, exp(tilt(u)))))
        .le(2 * sqrt(n), by=kl_moment_of_coins(t=mean))
    )
