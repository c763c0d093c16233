"""What the paper draws from Theorem V.1: higher moments, and tail bounds by Markov's inequality."""

from symbolic.kernel.terms import Term, num
from symbolic.language.functions import absolute, indicator, reals, total
from symbolic.language.probability import STANDARD, empirical_risk, i, loss, n, s, w
from symbolic.provers.citing import library
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import tower
from symbolic.theorems.library.convexity import jensen_square, markov
from symbolic.theorems.samplewise.pairs import BOUND, G2, XOR, S, mean, theorem_v_1

ENTRIES = Theorems()
m, epsilon = reals("m epsilon")
_gap, _given_sample = STANDARD.gap, mean(STANDARD.gap, given=S)
_TAIL = XOR.instance({epsilon: num(1) / 2})


@ENTRIES.state(
    "samplewise/higher-moments",
    "end of Section V",
    "every higher moment of the gap is below the second, and so below the bound of Theorem V.1",
    example=XOR.instance({m: num(4)}),
)
def higher_moments(P: Argument) -> None:
    """
    for all integer m
    given setting standard
    given m >= 2
    E((R - r_S)^m) <= E((R - r_S)^2) and E((R - r_S)^m) <= 1/n + pairs(sqrt(2*I(W; Z[i], Z[k])), i, k)/n^2
    """
    P.calc(0).le(total(i, loss(w, s(i))) / n).eq(empirical_risk(loss, s, w), unfold=empirical_risk)
    P.calc(empirical_risk(loss, s, w)).le(total(i, 1) / n, unfold=empirical_risk).eq(1)
    pointwise = P.show(_gap**m <= _gap**2, by=Lemma(library("power-of-small"), ["k", "x"])(k=m, x=_gap))
    moments = P.show(mean(_gap**m) <= G2, by=pointwise)
    P.show(P.claim.conclusion, by=[moments, theorem_v_1])


def _by_markov(P: Argument, quantity: Term, second_moment: Lemma) -> None:
    large = epsilon <= absolute(quantity)
    with P.assuming(large):
        squared = P.show(epsilon**2 <= quantity**2)
    events = P.show(indicator(large) <= indicator(epsilon**2 <= quantity**2), by=squared, cases=[large])
    (
        P.calc(STANDARD.Pr(large))
        .le(STANDARD.Pr(epsilon**2 <= quantity**2), by=events)
        .le(mean(quantity**2) / epsilon**2, by=markov)
        .le(BOUND / epsilon**2, by=second_moment)
    )


@ENTRIES.state(
    "samplewise/markov",
    "after Corollary 1",
    "a single-draw bound from Theorem V.1, by Markov's inequality",
    example=_TAIL,
    note="The paper names the method and prints no formula.",
)
def single_draw(P: Argument) -> None:
    """
    for all real epsilon
    given setting standard
    given 0 < epsilon
    Pr(epsilon <= abs(R - r_S)) <= (1/n + pairs(sqrt(2*I(W; Z[i], Z[k])), i, k)/n^2)/epsilon^2
    """
    _by_markov(P, _gap, theorem_v_1)


@ENTRIES.state(
    "samplewise/markov/pac-bayes",
    "after Corollary 1",
    "the same for the mean gap given the sample",
    example=_TAIL,
    of="samplewise/markov",
    note="The paper names the method and prints no formula.",
)
def pac_bayes(P: Argument) -> None:
    """
    for all real epsilon
    given setting standard
    given 0 < epsilon
    Pr(epsilon <= abs(E(R - r_S | S))) <= (1/n + pairs(sqrt(2*I(W; Z[i], Z[k])), i, k)/n^2)/epsilon^2
    """
    second = P.calc(mean(_given_sample**2)).le(mean(mean(_gap**2, given=S)), by=jensen_square).eq(G2, by=tower)
    _by_markov(P, _given_sample, second.le(BOUND, by=theorem_v_1))
