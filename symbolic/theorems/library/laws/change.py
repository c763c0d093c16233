"""Changes of measure: a mean under one law, from a divergence and from means under the other."""

from symbolic.kernel.terms import ZERO, Term, eq, fn, negation, replace
from symbolic.language.functions import absolute, between, exp, indicator, log, sqrt
from symbolic.language.probability import subgaussian
from symbolic.provers.steps.argument import Argument, Chain
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import KL as TABLE_KL
from symbolic.provers.steps.notation import Pr, a, b, c, sigma, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.divergence import donsker_varadhan_table
from symbolic.theorems.library.laws.forms import (
    chi2_sum,
    hellinger_sum,
    kl_nonnegative,
    on_support,
    tv_sum,
)
from symbolic.theorems.library.laws.notation import (
    CHI2,
    FINITE,
    HELLINGER,
    KL,
    LAWS,
    NONE,
    SPELLED,
    TV,
    f,
    mean,
    p,
    q,
    summed,
    x,
)
from symbolic.theorems.library.laws.support import sure_event, table_support
from symbolic.theorems.library.subgaussian import best_tilt, decoupling_table, hoeffding
from symbolic.theorems.library.sums import sum_triangle, term_below_sum

ENTRIES = Theorems(uses=[])
SHIFT = mean(p, f(x)) - mean(q, f(x))
_moment, _range = mean(q, exp(f(x))), between(a, f(x), b)
_variance = mean(q, (f(x) - mean(q, f(x))) ** 2)


def surely(table: Term, formula: Term) -> Term:
    return eq(mean(table, indicator(formula)), 1)


def _as_table_divergence(P: Argument) -> Lemma:
    with P.assuming(ZERO < p(x)):
        P.apply(table_support(P=p, Q=q, x=x))
    return P.show(eq(TABLE_KL(p, fn(x, x), q), KL), unfold=[TABLE_KL, Pr, *SPELLED])


def by_squares(P: Argument, linear: Term, first: Term, second: Term, each: Lemma) -> Chain:
    """Bounds a sum by the root of the product of two others, from `2*t*linear <= first + t^2*second` at each point."""
    u, v, w = map(summed, (first, second, linear))
    P.calc(0).le(v)
    tilted = P.calc(t * w).eq(summed(2 * t * linear) / 2).le(summed(first + t**2 * second) / 2, by=each)
    tilted.eq(u / 2 + t**2 * v / 2).eq(u / 2 + t**2 * sqrt(v) ** 2 / 2)
    best = P.apply(best_tilt(a=w, b=u / 2, sigma=sqrt(v)), by=tilted)
    return (
        P.calc(absolute(w))
        .le(sqrt(2 * sqrt(v) ** 2 * (u / 2)), by=best)
        .eq(sqrt(u * v), by=P.show(eq(sqrt(v) ** 2, v)))
    )


@ENTRIES.state(
    "library/laws/donsker-varadhan",
    "Donsker-Varadhan",
    "a mean is at most the KL divergence plus the log moment under the other law",
    mean(p, f(x)) <= KL + log(_moment),
    FINITE,
)
def donsker_varadhan(P: Argument) -> None:
    same = _as_table_divergence(P)
    least = -summed(absolute(f(x)))
    size = P.show(absolute(f(x)) <= -least, by=term_below_sum(f=fn(x, absolute(f(x))), v=x))
    P.calc(0).lt(exp(least)).eq(mean(q, exp(least))).le(_moment, by=P.show(least <= f(x), by=size))
    general = P.apply(donsker_varadhan_table(mu=p, q=q, V=fn(x, x), h=f, c=log(_moment)))
    P.show(P.claim.conclusion, by=[general, same])


@ENTRIES.state(
    "library/laws/transport",
    "Transportation lemma",
    "the KL divergence bounds the change in the mean of a function that is subgaussian under the second law",
    absolute(SHIFT) <= sqrt(2 * sigma**2 * KL),
    [*FINITE, subgaussian(q, f, sigma)],
)
def transport(P: Argument) -> None:
    same = _as_table_divergence(P)
    general = P.apply(decoupling_table(mu=p, q=q, V=fn(x, x), h=f, sigma=sigma))
    P.calc(absolute(SHIFT)).le(sqrt(2 * sigma**2 * TABLE_KL(p, fn(x, x), q)), by=general).rewrite(same)


@ENTRIES.state(
    "library/laws/bounded-transport",
    "Pinsker's inequality",
    "the KL divergence bounds the change in the mean of a bounded function",
    absolute(SHIFT) <= (b - a) * sqrt(KL / 2),
    [*FINITE, surely(q, _range)],
)
def bounded_transport(P: Argument) -> None:
    with P.assuming(ZERO < q(x)):
        P.apply(sure_event(P=q, C=fn(x, _range), x=x))
    width = P.calc(a).le(mean(q, f(x))).le(b)
    P.apply(hoeffding(mu=q, f=f, a=a, b=b, sigma=(b - a) / 2))
    moved = P.apply(transport(P=p, Q=q, f=f, sigma=(b - a) / 2))
    chain = P.calc(absolute(SHIFT)).le(sqrt(2 * ((b - a) / 2) ** 2 * KL), by=moved)
    chain.le((b - a) * sqrt(KL / 2), by=[width, P.apply(kl_nonnegative(P=p, Q=q))])


@ENTRIES.state(
    "library/laws/tv-change",
    "Total variation",
    "it bounds the change in the mean of a bounded function",
    absolute(SHIFT) <= (b - a) * TV,
    [*LAWS, surely(p, _range), surely(q, _range)],
)
def tv_change(P: Argument) -> None:
    centred, half = (p(x) - q(x)) * (f(x) - (a + b) / 2), absolute(p(x) - q(x)) / 2
    with P.assuming(_range):
        inside = P.show(absolute(centred) <= (b - a) * half)
    for table in (p, q):
        with P.assuming(ZERO < table(x)):
            P.apply(sure_event(P=table, C=fn(x, _range), x=x))
            P.show(absolute(centred) <= (b - a) * half, by=inside)
    with P.assuming(*(negation(ZERO < table(x)) for table in (p, q))):
        P.show(absolute(centred) <= (b - a) * half, by=[*map(P.show, NONE)])
    each = P.show(absolute(centred) <= (b - a) * half, cases=[ZERO < p(x), ZERO < q(x)])
    (
        P.calc(absolute(SHIFT))
        .eq(absolute(summed(centred)))
        .le(summed(absolute(centred)), by=sum_triangle)
        .le(summed((b - a) * half), by=each)
        .eq((b - a) * summed(half))
        .eq((b - a) * TV, by=tv_sum)
    )


@ENTRIES.state(
    "library/laws/chi2-change",
    "Hammersley-Chapman-Robbins inequality",
    "the chi-squared divergence and the variance under the second law bound the change in a mean",
    absolute(SHIFT) <= sqrt(CHI2 * _variance),
    FINITE,
)
def chi2_change(P: Argument) -> None:
    centred = f(x) - mean(q, f(x))
    linear, first, second = (p(x) - q(x)) * centred, (p(x) - q(x)) ** 2 / q(x), q(x) * centred**2
    each = on_support(P, 2 * t * ((p(x) - q(x)) * c) <= first + t**2 * (q(x) * c**2))
    bound = by_squares(P, linear, first, second, each(c=centred))
    P.calc(absolute(SHIFT)).eq(absolute(summed(linear))).le(bound.last, by=bound).eq(
        sqrt(CHI2 * _variance), by=chi2_sum
    )


@ENTRIES.state(
    "library/laws/second-moment-change",
    "Change of measure",
    "by Cauchy-Schwarz, with the chi-squared divergence and the second moment under the other law",
    absolute(mean(p, f(x))) <= sqrt((1 + CHI2) * mean(q, f(x) ** 2)),
    FINITE,
)
def second_moment_change(P: Argument) -> None:
    first, second = p(x) * (p(x) / q(x)), q(x) * f(x) ** 2
    bound = by_squares(P, p(x) * f(x), first, second, on_support(P, 2 * t * (p(x) * f(x)) <= first + t**2 * second))
    ratios = P.show(eq(summed(first), 1 + CHI2), unfold=SPELLED)
    P.calc(absolute(mean(p, f(x)))).le(bound.last, by=bound).eq(P.claim.conclusion.args[1], by=ratios)


@ENTRIES.state(
    "library/laws/hellinger-change",
    "Hellinger distance",
    "with the second moments under both laws, it bounds the change in a mean",
    absolute(SHIFT) <= sqrt(2 * HELLINGER * (mean(p, f(x) ** 2) + mean(q, f(x) ** 2))),
    LAWS,
)
def hellinger_change(P: Argument) -> None:
    u, v = sqrt(p(x)), sqrt(q(x))
    linear, first, second = (p(x) - q(x)) * f(x), (u - v) ** 2, 2 * (p(x) + q(x)) * f(x) ** 2
    squares = P.calc(0).le((a - b - t * (a + b) * c) ** 2 + (t * (a - b) * c) ** 2)
    squares.eq((a - b) ** 2 + t**2 * (2 * (a**2 + b**2) * c**2) - 2 * t * ((a**2 - b**2) * c))
    gap = P.calc(0).le(replace(squares.last, {a: u, b: v, c: f(x)}), by=squares(a=u, b=v, c=f(x), t=t))
    gap.rewrite(law("sqrt-square"))
    bound = by_squares(P, linear, first, second, P.show(2 * t * linear <= first + t**2 * second, by=gap))
    P.calc(absolute(SHIFT)).le(bound.last, by=bound).eq(P.claim.conclusion.args[1], by=hellinger_sum)
