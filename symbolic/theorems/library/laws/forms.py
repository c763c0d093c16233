"""Each divergence as a sum over the points, and its range."""

from symbolic.kernel.terms import ZERO, Term, eq, negation
from symbolic.language.functions import absolute, between, indicator, log, maximum, sqrt
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.laws.notation import (
    CHI2,
    FINITE,
    HELLINGER,
    KL,
    LAWS,
    NONE,
    RATIO,
    SPELLED,
    TV,
    mean,
    p,
    q,
    summed,
    x,
)
from symbolic.theorems.library.laws.support import table_support
from symbolic.theorems.library.means import weight_total

ENTRIES = Theorems(uses=[])
TOTALS = (weight_total(mu=p), weight_total(mu=q))
LIKELIER = indicator(q(x) < p(x))


def on_support(P: Argument, formula: Term, *by: Lemma, first: Term = p, second: Term = q) -> Lemma:
    """A formula about one point, under absolute continuity: both masses are positive, or the first is 0."""
    possible = ZERO < first(x)
    with P.assuming(possible):
        P.apply(table_support(P=first, Q=second, x=x))
        inside = P.show(formula, by=by)
    with P.assuming(negation(possible)):
        outside = P.show(formula, by=P.show(eq(first(x), 0)), cases=[eq(second(x), 0)])
    return P.show(formula, by=[inside, outside], cases=[possible])


@ENTRIES.state("library/laws/kl-sum", "KL divergence", "as a sum over the points", eq(KL, summed(p(x) * log(RATIO))))
def kl_sum(P: Argument) -> None:
    P.show(P.claim.conclusion, unfold=SPELLED)


@ENTRIES.state(
    "library/laws/tv-sum",
    "Total variation",
    "it is half the sum of the differences",
    eq(TV, summed(absolute(p(x) - q(x)) / 2)),
    LAWS,
)
def tv_sum(P: Argument) -> None:
    own, halves = p(x) * maximum(0, 1 - q(x) / p(x)), absolute(p(x) - q(x)) / 2 + (p(x) - q(x)) / 2
    each = P.show(eq(own, halves), cases=[NONE[0]])
    P.calc(TV).eq(summed(own), unfold=SPELLED).eq(summed(halves), by=each).eq(P.claim.conclusion.args[1], by=TOTALS)


@ENTRIES.state(
    "library/laws/tv-attained",
    "Scheffe's identity",
    "the total variation is the difference on the event where the first law is likelier",
    eq(TV, mean(p, LIKELIER) - mean(q, LIKELIER)),
    LAWS,
)
def tv_attained(P: Argument) -> None:
    half, signed = absolute(p(x) - q(x)) / 2, (p(x) - q(x)) * LIKELIER - (p(x) - q(x)) / 2
    each = P.show(eq(half, signed), cases=[q(x) < p(x)])
    P.calc(TV).eq(summed(half), by=tv_sum).eq(summed(signed), by=each).eq(P.claim.conclusion.args[1])


@ENTRIES.state(
    "library/laws/hellinger-sum",
    "Hellinger distance",
    "its square is the sum of the squared differences of the roots",
    eq(HELLINGER, summed((sqrt(p(x)) - sqrt(q(x))) ** 2)),
    LAWS,
)
def hellinger_sum(P: Argument) -> None:
    own, square = p(x) * (1 - 2 * sqrt(q(x) / p(x))) + q(x), (sqrt(p(x)) - sqrt(q(x))) ** 2
    each = P.show(eq(own, square), cases=[NONE[0]])
    P.calc(HELLINGER).eq(summed(own), unfold=SPELLED).eq(summed(square), by=each)


@ENTRIES.state(
    "library/laws/chi2-sum",
    "Chi-squared divergence",
    "as a sum over the points",
    eq(CHI2, summed((p(x) - q(x)) ** 2 / q(x))),
    FINITE,
)
def chi2_sum(P: Argument) -> None:
    own, square = p(x) * (RATIO - 2) + q(x), (p(x) - q(x)) ** 2 / q(x)
    P.calc(CHI2).eq(summed(own), unfold=SPELLED).eq(summed(square), by=on_support(P, eq(own, square)))


@ENTRIES.state("library/laws/kl-nonnegative", "Gibbs' inequality", "KL divergence is nonnegative", ZERO <= KL, FINITE)
def kl_nonnegative(P: Argument) -> None:
    each = on_support(P, p(x) - q(x) <= p(x) * log(RATIO))
    P.calc(0).eq(summed(p(x) - q(x)), by=TOTALS).le(summed(p(x) * log(RATIO)), by=each).eq(KL, by=kl_sum)


@ENTRIES.state("library/laws/chi2-nonnegative", "Chi-squared divergence", "it is nonnegative", ZERO <= CHI2, FINITE)
def chi2_nonnegative(P: Argument) -> None:
    square = (p(x) - q(x)) ** 2 / q(x)
    P.calc(0).eq(summed(0)).le(summed(square), by=on_support(P, ZERO <= square)).eq(CHI2, by=chi2_sum)


@ENTRIES.state("library/laws/tv-range", "Total variation", "it lies in [0, 1]", between(0, TV, 1), LAWS)
def tv_range(P: Argument) -> None:
    half = absolute(p(x) - q(x)) / 2
    P.calc(0).le(summed(half)).eq(TV, by=tv_sum)
    P.calc(TV).eq(summed(half), by=tv_sum).le(summed((p(x) + q(x)) / 2)).eq(1, by=TOTALS)


@ENTRIES.state(
    "library/laws/hellinger-range", "Hellinger distance", "its square lies in [0, 2]", between(0, HELLINGER, 2), LAWS
)
def hellinger_range(P: Argument) -> None:
    square = (sqrt(p(x)) - sqrt(q(x))) ** 2
    P.calc(0).le(summed(square)).eq(HELLINGER, by=hellinger_sum)
    P.calc(HELLINGER).eq(summed(square), by=hellinger_sum).le(summed(p(x) + q(x))).eq(2, by=TOTALS)
