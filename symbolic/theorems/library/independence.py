"""Samples of independent examples: means of products, and resampling."""

from symbolic.kernel.terms import Operand, Term, eq, fn, fresh, var
from symbolic.kernel.types import REAL, arrow, product
from symbolic.language.functions import choose, exp, fst, indicator, pair, snd, total
from symbolic.language.probability import SAMPLE, N, Z, count, dist, i, iid, k, p, s, subgaussian, u, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.notation import E, a, prod, sigma, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.products import exp_of_sum, product_monotone, sum_involution

ENTRIES = Theorems()
copy = var("s2", SAMPLE)
F, G = var("F", arrow(N, Z, REAL)), var("G", arrow(SAMPLE, SAMPLE, REAL))
f, g = var("f", arrow(SAMPLE, REAL)), var("g", arrow(Z, REAL))


def over_samples(sample: Term, body: Operand) -> Term:
    """The mean over a variable for a sample whose examples are drawn independently from `p`."""
    return E(fn(s, iid(p, s)), fn(sample, body))


def spliced(subset: Term, inside: Term, outside: Term) -> Term:
    """The sample that is `inside` at the positions of the subset, and `outside` at the others."""
    position = fresh("i", subset.type.parts[0], [subset, inside, outside])
    return fn(position, choose(subset(position), inside(position), outside(position)))


def updated(sample: Term, position: Term, example: Term) -> Term:
    """The sample with one example replaced."""
    other = fresh("i", position.type, [sample, position, example])
    return fn(other, choose(eq(other, position), example, sample(other)))


@ENTRIES.state(
    "library/independent-product",
    "Independence",
    "the mean of a product of functions of different examples is the product of the means",
    eq(over_samples(s, prod(i, F(i, s(i)))), prod(i, E(p, F(i)))),
)
def independent_product(P: Argument) -> None:
    (
        P.calc(over_samples(s, prod(i, F(i, s(i)))))
        .eq(total(s, prod(i, p(s(i))) * prod(i, F(i, s(i)))), unfold=iid)
        .rewrite(law("prod-mul").reversed)
        .eq(prod(i, E(p, F(i))), by=law("prod-sum")(K=fn(i, fn(z, p(z) * F(i, z)))))
    )


@ENTRIES.state(
    "library/independent-coordinate",
    "Independence",
    "each example has the law p",
    eq(over_samples(s, g(s(k))), E(p, g)),
    [dist(p)],
)
def independent_coordinate(P: Argument) -> None:
    only = fn(i, fn(z, choose(eq(i, k), g(z), 1)))
    each = P.show(eq(choose(eq(i, k), g(s(k)), 1), only(i, s(i))), cases=[eq(i, k)])
    (
        P.calc(over_samples(s, g(s(k))))
        .eq(over_samples(s, prod(i, choose(eq(i, k), g(s(k)), 1))), by=law("prod-point"))
        .eq(over_samples(s, prod(i, only(i, s(i)))), by=each)
        .eq(prod(i, E(p, only(i))), by=independent_product(F=only))
        .eq(prod(i, choose(eq(i, k), E(p, g), 1)))
        .rewrite(law("prod-point"))
    )


@ENTRIES.state(
    "library/exchange-subset",
    "Resampling",
    "two independent samples may exchange their examples at the positions of a subset",
    eq(
        over_samples(s, over_samples(copy, G(spliced(u, copy, s), spliced(u, s, copy)))),
        over_samples(s, over_samples(copy, G(s, copy))),
    ),
)
def exchange_subset(P: Argument) -> None:
    two = var("v", product(SAMPLE, SAMPLE))
    first, second = spliced(u, copy, s), spliced(u, s, copy)
    swap = fn(two, pair(spliced(u, snd(two), fst(two)), spliced(u, fst(two), snd(two))))
    weighted = fn(two, iid(p, fst(two)) * iid(p, snd(two)) * G(fst(two), snd(two)))
    each = P.show(eq(p(first(i)) * p(second(i)), p(s(i)) * p(copy(i))), cases=[u(i)])
    weights = P.calc(iid(p, first) * iid(p, second)).eq(
        prod(i, p(first(i)) * p(second(i))), by=law("prod-mul"), unfold=iid
    )
    weights.eq(prod(i, p(s(i)) * p(copy(i))), by=each).eq(iid(p, s) * iid(p, copy), by=law("prod-mul"), unfold=iid)
    back = P.show(eq(spliced(u, second, first), s), by=P.show(eq(spliced(u, second, first)(i), s(i)), cases=[u(i)]))
    P.show(eq(swap(swap(two)), two), by=back)
    (
        P.calc(over_samples(s, over_samples(copy, G(first, second))))
        .eq(total(s, total(copy, iid(p, s) * iid(p, copy) * G(first, second))))
        .eq(total(s, total(copy, iid(p, first) * iid(p, second) * G(first, second))), by=weights)
        .eq(over_samples(s, over_samples(copy, G(s, copy))), by=sum_involution(h=weighted, swap=swap))
    )


@ENTRIES.state(
    "library/resample-subset",
    "Resampling",
    "the examples at the positions of a subset may be drawn afresh",
    eq(over_samples(s, over_samples(copy, f(spliced(u, copy, s)))), over_samples(s, f(s))),
    [dist(p)],
)
def resample_subset(P: Argument) -> None:
    P.apply(exchange_subset(p=p, G=fn(s, fn(copy, f(s))), u=u))


@ENTRIES.state(
    "library/resample-one",
    "Resampling",
    "one example may be drawn afresh",
    eq(over_samples(s, E(p, fn(z, f(updated(s, k, z))))), over_samples(s, f(s))),
    [dist(p)],
)
def resample_one(P: Argument) -> None:
    alone = fn(i, eq(i, k))
    each = P.show(eq(updated(s, k, copy(k))(i), spliced(alone, copy, s)(i)), cases=[eq(i, k)])
    same = P.show(eq(updated(s, k, copy(k)), spliced(alone, copy, s)), by=each)
    fresh_one = independent_coordinate(g=fn(z, f(updated(s, k, z))), k=k)
    (
        P.calc(over_samples(s, E(p, fn(z, f(updated(s, k, z))))))
        .eq(over_samples(s, over_samples(copy, f(updated(s, k, copy(k))))), by=fresh_one)
        .eq(over_samples(s, over_samples(copy, f(spliced(alone, copy, s)))), by=same)
        .eq(over_samples(s, f(s)), by=resample_subset(f=f, u=alone))
    )


@ENTRIES.state(
    "library/independent-subgaussians",
    "Independence",
    "the variance proxies of the examples in a subset add up",
    over_samples(s, exp(t * total(i, indicator(u(i)) * (g(s(i)) - E(p, g)))))
    <= exp(count(i, u(i)) * t**2 * sigma**2 / 2),
    [dist(p), subgaussian(p, g, sigma)],
)
def independent_subgaussians(P: Argument) -> None:
    tilted = fn(i, fn(z, exp(t * indicator(u(i)) * (g(z) - E(p, g)))))
    proxy = indicator(u(i)) * t**2 * sigma**2 / 2
    moment = P.show(
        E(p, fn(z, exp(a * (g(z) - E(p, g))))) <= exp(a**2 * sigma**2 / 2),
        by=P.given(subgaussian(p, g, sigma)),
        unfold=subgaussian,
    )
    P.show(E(p, tilted(i)) <= exp(proxy), by=moment(a=t * indicator(u(i))))
    (
        P.calc(P.claim.conclusion.args[0])
        .eq(over_samples(s, exp(total(i, tilted(i, s(i)).args[0]))))
        .rewrite(exp_of_sum)
        .eq(prod(i, E(p, tilted(i))), by=independent_product(F=tilted))
        .le(prod(i, exp(proxy)), by=product_monotone)
        .rewrite(exp_of_sum.reversed)
        .eq(P.claim.conclusion.args[1])
    )
