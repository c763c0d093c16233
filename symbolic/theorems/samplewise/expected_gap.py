"""The bounds on the expected gap in Section I-A: by the whole sample, by single examples and by subsets."""

from fractions import Fraction

from symbolic.kernel.terms import ONE, Term, eq, fn, forall, num, var
from symbolic.kernel.types import BOOL, arrow
from symbolic.language.functions import absolute, exp, indicator, sqrt, total
from symbolic.language.probability import (
    LAWS,
    STANDARD,
    N,
    Tables,
    Z,
    average,
    count,
    dist,
    empirical_risk,
    i,
    loss,
    n,
    over_subsets,
    p,
    restricted,
    risk,
    s,
    subgaussian,
    u,
    w,
    z,
)
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import E, a, sigma, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import independent_subgaussians, over_samples
from symbolic.theorems.library.marginals import example_law, sample_law
from symbolic.theorems.library.means import mean_triangle
from symbolic.theorems.library.products import EVERYTHING
from symbolic.theorems.library.subgaussian import decoupling_information
from symbolic.theorems.library.subsets import (
    m,
    members,
    subsets_average,
    subsets_distribution,
    subsets_monotone,
    uniform_subsets,
)
from symbolic.theorems.library.sums import sum_triangle
from symbolic.theorems.samplewise.pairs import centred

ENTRIES = Theorems()
S, W, mean, information = STANDARD.S, STANDARD.W, STANDARD.E, STANDARD.I
GIVEN, GAP = (*LAWS, forall(w, subgaussian(p, loss(w), sigma))), absolute(mean(STANDARD.gap))
FIRST = Tables(2, [Fraction(1, 2)] * 2, [[0, 1], [1, 0]], [[1, 0], [1, 0], [0, 1], [0, 1]])
"""W is the first of two fair bits, and the loss is 1 on the other value."""
_SIGMA = {sigma: num(1) / 2}


def _decoupled(P: Argument, subset: Term, size: Term, seen: Term, F: Term) -> Lemma:
    """`F(w, seen)` is the average deviation on the subset, which is subgaussian with the proxy sigma^2/size."""
    own = fn(s, exp(t / size * total(i, indicator(subset(i)) * (loss(w, s(i)) - E(p, loss(w))))))
    spread = sigma / sqrt(size)
    root = P.show(eq(spread**2, sigma**2 / size))
    (
        P.calc(mean(exp(t * F(w, seen))))
        .eq(mean(own(S)), unfold=[risk, empirical_risk, restricted])
        .eq(over_samples(s, own(s)), by=sample_law(f=own))
        .le(
            exp(count(i, subset(i)) * (t / size) ** 2 * sigma**2 / 2),
            by=independent_subgaussians(p=p, g=loss(w), u=subset, sigma=sigma),
        )
        .eq(exp(size * (t / size) ** 2 * sigma**2 / 2))
        .eq(exp(t**2 * spread**2 / 2), by=root)
    )
    decoupled = P.apply(decoupling_information(mu=STANDARD.weight, X=W, Y=STANDARD.function(seen), F=F, sigma=spread))
    chain = P.calc(absolute(mean(F(W, seen)))).le(sqrt(2 * spread**2 * information(W, seen)), by=decoupled)
    return chain.eq(sqrt(2 * sigma**2 * information(W, seen) / size), by=root)


@ENTRIES.state(
    "samplewise/xu-raginsky",
    "Section I-A",
    "the expected gap is bounded by the information about the sample",
    example=FIRST.instance(_SIGMA),
)
def xu_raginsky(P: Argument) -> None:
    """
    for all real sigma
    given setting standard with any loss
    given forall w in H: subgaussian(p, loss[w], sigma)
    abs(E(R - r_S)) <= sqrt(2*sigma^2*I(W; S)/n)
    """
    excess = fn(w, fn(s, empirical_risk(loss, s, w) - risk(p, loss, w)))
    decoupled = _decoupled(P, EVERYTHING, n, S, excess)
    P.calc(GAP).eq(absolute(-mean(excess(W, S)))).le(P.claim.conclusion.args[1], by=decoupled)


@ENTRIES.state(
    "samplewise/eq-1",
    "(1)",
    "the expected gap is bounded by the information about single examples",
    example=FIRST.instance(_SIGMA),
)
def eq_1(P: Argument) -> None:
    """
    for all real sigma
    given setting standard with any loss
    given forall w in H: subgaussian(p, loss[w], sigma)
    abs(E(R - r_S)) <= sum(sqrt(2*sigma^2*I(W; Z[i])), i, 1, n)/n
    """
    own = fn(w, fn(z, risk(p, loss, w) - loss(w, z)))
    shortfall = fn(z, exp(-t * (loss(w, z) - E(p, loss(w)))))
    moment = P.show(
        E(p, fn(z, exp(a * (loss(w, z) - E(p, loss(w)))))) <= exp(a**2 * sigma**2 / 2),
        by=P.show(subgaussian(p, loss(w), sigma)),
        unfold=subgaussian,
    )
    chain = P.calc(mean(exp(t * own(w, S(i))))).eq(mean(shortfall(S(i))), unfold=risk)
    chain.eq(E(p, shortfall), by=example_law(g=shortfall)).le(exp(t**2 * sigma**2 / 2), by=moment(w=w, a=-t))
    each = P.apply(decoupling_information(mu=STANDARD.weight, X=W, Y=S(i), F=own, sigma=sigma))
    (
        P.calc(GAP)
        .eq(absolute(total(i, mean(own(W, S(i))) / n)), unfold=empirical_risk)
        .le(total(i, absolute(mean(own(W, S(i))) / n)), by=sum_triangle)
        .eq(total(i, absolute(mean(own(W, S(i)))) / n))
        .le(total(i, sqrt(2 * sigma**2 * information(W, S(i))) / n), by=each)
    )


@ENTRIES.state(
    "samplewise/eq-2",
    "(2)",
    "the expected gap is bounded by the information about subsets of m examples",
    example=FIRST.instance({**_SIGMA, m: ONE}),
    note="U is uniform on the subsets with m members, and independent of (W, S). So given U = u, the disintegrated "
    "information is I(W; Z_u).",
)
def eq_2(P: Argument) -> None:
    """
    for all real sigma; integer m
    given setting standard with any loss
    given forall w in H: subgaussian(p, loss[w], sigma)
    given 1 <= m
    given m <= n
    abs(E(R - r_S)) <= sum(ind(sum(ind(u[i]), i, 1, n) = m)*sqrt(2*sigma^2*I(W; restricted(S, u))/m),
        u in (N -> Bool))/binomial(n, m)
    """
    seen = var("v", arrow(N, Z, BOOL))
    excess = fn(w, fn(seen, total(i, total(z, indicator(seen(i, z)) * centred(w, z))) / m))
    part, weight = mean(excess(W, restricted(S, u))), uniform_subsets(m)
    with P.assuming(eq(members, m)):
        each = _decoupled(P, u, m, restricted(S, u), excess)
    P.show(dist(weight), by=subsets_distribution)
    spread = P.calc(over_subsets(m, part)).eq(
        over_subsets(m, total(i, indicator(u(i)) * mean(centred(W, S(i)))) / m), unfold=restricted
    )
    spread.eq(average(i, mean(centred(W, S(i)))), by=subsets_average).eq(-mean(STANDARD.gap), unfold=empirical_risk)
    (
        P.calc(GAP)
        .eq(absolute(-mean(STANDARD.gap)))
        .eq(absolute(E(weight, fn(u, part))), by=spread)
        .le(E(weight, fn(u, absolute(part))), by=mean_triangle)
        .eq(over_subsets(m, absolute(part)))
        .le(P.claim.conclusion.args[1], by=[subsets_monotone, each])
    )
