"""The expected gap as a mean of differences of losses on the pairs of a supersample, and bounds on each of them."""

from symbolic.kernel.terms import FALSE, TRUE, Term, eq, fn, forall, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import absolute, between, sqrt, total
from symbolic.language.probability import (
    LAWS,
    STANDARD,
    SUPERSAMPLE,
    N,
    Q,
    average,
    empirical_risk,
    i,
    loss,
    loss_in,
    n,
    p,
    risk,
    s,
    w,
)
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import VG, VX, a, b
from symbolic.provers.steps.notation import E as mean
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.bits import G, X, bit_decoupling, sign_of
from symbolic.theorems.library.independence import copy, over_samples, resample_one
from symbolic.theorems.library.sums import sum_triangle
from symbolic.theorems.library.supersample import UNUSED, J, T, W, ghost_sample, summary

ENTRIES = Theorems()
E, I, o, difference = SUPERSAMPLE.E, SUPERSAMPLE.I, SUPERSAMPLE.outcome, SUPERSAMPLE.difference
GAP = STANDARD.E(STANDARD.gap)


def spread(hypothesis: Term, examples: Term) -> Term:
    """The loss on the first example of a pair, less that on the second."""
    return loss(hypothesis, examples(FALSE)) - loss(hypothesis, examples(TRUE))


@ENTRIES.state(
    "library/difference-mean",
    "Supersample",
    "on average, the loss on an unused example is the population risk",
    eq(E(difference(i)), STANDARD.E(loss(STANDARD.W, STANDARD.S(i)) - STANDARD.R)),
    LAWS,
)
def difference_mean(P: Argument) -> None:
    both = fn(s, fn(copy, fn(w, loss(w, s(i)) - loss(w, copy(i)))))
    fresh = resample_one(p=p, k=i, f=fn(copy, loss(w, copy(i))))
    unused = P.calc(over_samples(copy, loss(w, copy(i)))).eq(over_samples(copy, mean(p, loss(w))), by=fresh)
    unused.eq(risk(p, loss, w), unfold=risk)
    each = P.calc(over_samples(copy, both(s, copy, w))).eq(loss(w, s(i)) - over_samples(copy, loss(w, copy(i))))
    each.rewrite(unused)
    (
        P.calc(E(difference(i)))
        .eq(E(both(SUPERSAMPLE.S, UNUSED, W)), unfold="selected")
        .eq(STANDARD.E(over_samples(copy, both(STANDARD.S, copy, STANDARD.W))), by=ghost_sample(p=p, Q=Q, F=both))
        .eq(P.claim.conclusion.args[1], by=each)
    )


@ENTRIES.state(
    "library/gap-by-differences",
    "Supersample",
    "the expected gap, by the differences of losses on the pairs",
    eq(GAP, -average(i, E(difference(i)))),
    LAWS,
)
def gap_by_differences(P: Argument) -> None:
    (
        P.calc(-average(i, E(difference(i))))
        .eq(-average(i, STANDARD.E(loss(STANDARD.W, STANDARD.S(i)) - STANDARD.R)), by=difference_mean)
        .eq(GAP, unfold=empirical_risk)
    )


_each = var("phi", arrow(N, REAL))


@ENTRIES.state(
    "library/gap-by-positions",
    "Supersample",
    "bounds for the single pairs average to one on the expected gap",
    absolute(GAP) <= average(i, _each(i)),
    [*LAWS, forall(i, absolute(E(difference(i))) <= _each(i))],
)
def gap_by_positions(P: Argument) -> None:
    together = total(i, E(difference(i)))
    (
        P.calc(absolute(GAP))
        .eq(absolute(-(together / n)), by=gap_by_differences(p=p, Q=Q, loss=loss))
        .le(absolute(together) / n)
        .le(average(i, absolute(E(difference(i)))), by=sum_triangle)
        .le(average(i, _each(i)))
    )


@ENTRIES.state(
    "library/difference-signed",
    "Supersample",
    "the bit of a pair decides the sign of its difference",
    eq(difference(i), sign_of(J(i)) * spread(W, T(i))),
)
def difference_signed(P: Argument) -> None:
    P.show(P.claim.conclusion, cases=[J(i)])


_h = var("h", arrow(VG, VX, REAL))


@ENTRIES.state(
    "library/difference-decoupling",
    "Supersample",
    "one pair's mean difference, by any variables that tell how far its two losses are apart",
    absolute(E(difference(i))) <= (b - a) * E(sqrt(2 * I(X, J(i), given=G))),
    [*LAWS, loss_in(a, b), forall(o, eq(_h(G, X), spread(W, T(i))))],
)
def difference_decoupling(P: Argument) -> None:
    told = P.given(P.claim.hypotheses[-1])
    P.show(between(-(b - a), spread(W, T(i)), b - a))
    P.show(between(-(b - a), _h(G, X), b - a), by=told)
    (
        P.calc(absolute(E(difference(i))))
        .eq(absolute(E(sign_of(J(i)) * spread(W, T(i)))), by=difference_signed)
        .eq(absolute(E(sign_of(J(i)) * _h(G, X))), by=told)
        .le(P.claim.conclusion.args[1], by=bit_decoupling(p=p, Q=Q, g=summary, X=fn(o, X), h=_h, c=b - a, i=i))
    )
