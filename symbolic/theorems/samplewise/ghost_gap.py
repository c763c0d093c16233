"""(37) to (48) and (59): the squared gap, by way of the gap to the unused half of the supersample."""

from collections.abc import Callable

from symbolic.kernel.terms import eq, fn, num, var
from symbolic.language.functions import differs, indicator, total
from symbolic.language.probability import (
    LAWS,
    SAMPLE,
    STANDARD,
    SUPERSAMPLE,
    average,
    empirical_risk,
    i,
    k,
    loss,
    n,
    over_pairs,
    p,
    risk,
    s,
    w,
)
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E as mean
from symbolic.provers.steps.statements import Statement, Steps, Theorems
from symbolic.theorems.library.conditioning import tower
from symbolic.theorems.library.convexity import jensen_square
from symbolic.theorems.library.independence import over_samples
from symbolic.theorems.library.sample_mean import sample_mean_unbiased, sample_mean_variance
from symbolic.theorems.library.supersample import UNUSED, ghost_sample, standard_law
from symbolic.theorems.samplewise.pairs import G2, GIVEN, XOR

ENTRIES = Theorems()
E, W, R, r, difference = SUPERSAMPLE.E, SUPERSAMPLE.W, SUPERSAMPLE.R, SUPERSAMPLE.r, SUPERSAMPLE.difference
RISKS = (empirical_risk, risk, "selected")

unused_risk = empirical_risk(loss, UNUSED, W)
B = E((r - unused_risk) ** 2)
C = E(difference(i) * difference(k))
CROSS_TERM = difference(i) * average(k, indicator(differs(k, i)) * difference(k))
"""What (48) and (49) take the mean of."""

_trained = var("trained", SAMPLE)
_unused_noise = E((unused_risk - R) ** 2)
_centred_mean = average(i, loss(W, UNUSED(i)) - R)
_THEOREM = "samplewise/thm-A.2"


def _display(number: int, summary: str, note: str = "") -> Callable[[Steps], Statement]:
    return ENTRIES.state(
        f"samplewise/eq-{number}", f"({number})", summary, example=XOR.instance(), of=_THEOREM, note=note
    )


@_display(37, "the squared gap, with its sign turned")
def turned(P: Argument) -> None:
    """
    given setting standard with any loss
    E((R - r_S)^2) = E((r_S - R)^2)
    """
    P.show(P.claim.conclusion)


@_display(38, "the squared gap is the same in the supersample setting")
def on_supersample(P: Argument) -> None:
    """
    given setting standard with any loss
    E((R - r_S)^2) = E~((r_S - R)^2)
    """
    squared = fn(s, fn(w, (empirical_risk(loss, s, w) - risk(p, loss, w)) ** 2))
    P.show(P.claim.conclusion, by=standard_law(p=p, F=squared))


@_display(39, "the risk on the unused half, added and taken away")
def added(P: Argument) -> None:
    """
    given setting supersample with any loss
    where r(s in N -> Z, w in H) = sum(loss(w, s[i]), i, 1, n)/n
    E((r_S - R)^2) = E((r_S - R + r(selected(T, (i in N -> not J[i])), W) - r(selected(T, (i in N -> not J[i])), W))^2)
    """
    P.show(P.claim.conclusion)


@_display(
    40,
    "the square of a sum is at most twice the sum of the squares",
    note="(40) and (41) are the two lines of this one inequality.",
)
def two_squares(P: Argument) -> None:
    """
    given setting supersample with any loss
    where r(s in N -> Z, w in H) = sum(loss(w, s[i]), i, 1, n)/n
    E((r_S - R)^2) <= 2*E((r_S - r(selected(T, (i in N -> not J[i])), W))^2)
        + 2*E((r(selected(T, (i in N -> not J[i])), W) - R)^2)
    """
    P.calc(0).le(E((r - 2 * unused_risk + R) ** 2)).eq(2 * B + 2 * _unused_noise - E((r - R) ** 2))


@_display(42, "the population risk, moved into the sum")
def centred(P: Argument) -> None:
    """
    given setting supersample with any loss
    where r(s in N -> Z, w in H) = sum(loss(w, s[i]), i, 1, n)/n
    2*E((r_S - r(selected(T, (i in N -> not J[i])), W))^2) + 2*E((r(selected(T, (i in N -> not J[i])), W) - R)^2)
        = 2*E((r_S - r(selected(T, (i in N -> not J[i])), W))^2)
        + 2*E((sum(loss(W, selected(T, (k in N -> not J[k]))[i]) - R, i, 1, n)/n)^2)
    """
    inside = P.show(eq(unused_risk - R, _centred_mean), unfold=empirical_risk)
    P.show(P.claim.conclusion, by=inside)


@_display(43, "the second mean, taken given W first")
def given_hypothesis(P: Argument) -> None:
    """
    given setting supersample with any loss
    where r(s in N -> Z, w in H) = sum(loss(w, s[i]), i, 1, n)/n
    2*E((r_S - r(selected(T, (i in N -> not J[i])), W))^2) + 2*E((sum(loss(W, selected(T, (k in N -> not J[k]))[i])
        - R, i, 1, n)/n)^2) = 2*E((r_S - r(selected(T, (i in N -> not J[i])), W))^2)
        + 2*E(E((sum(loss(W, selected(T, (k in N -> not J[k]))[i]) - R, i, 1, n)/n)^2 | W))
    """
    P.calc(2 * B + 2 * E(_centred_mean**2)).rewrite(tower(mu=SUPERSAMPLE.weight, f=_centred_mean**2, G=W).reversed)


@ENTRIES.state(
    "samplewise/eq-44/variance",
    "before (44)",
    "the risk on the unused half has a variance of at most 1/(4n) about the population risk",
    _unused_noise <= 1 / (4 * n),
    GIVEN,
    example=XOR.instance(),
    of="samplewise/eq-44",
)
def unused_variance(P: Argument) -> None:
    noise = fn(s, fn(w, (empirical_risk(loss, s, w) - risk(p, loss, w)) ** 2))
    spread = over_samples(s, (average(i, loss(w, s(i))) - mean(p, loss(w))) ** 2)
    variance = P.show(spread <= 1 / (4 * n), by=sample_mean_variance)
    each = P.show(over_samples(s, noise(s, w)) <= 1 / (4 * n), by=variance(w=w), unfold=RISKS)
    (
        P.calc(_unused_noise)
        .eq(STANDARD.E(over_samples(s, noise(s, STANDARD.W))), by=ghost_sample(p=p, F=fn(_trained, noise)))
        .le(STANDARD.E(1 / (4 * n)), by=each)
        .eq(1 / (4 * n))
    )


@_display(44, "the squared gap is at most 2B + 1/(2n)")
def by_unused_half(P: Argument) -> None:
    """
    given setting standard
    where r(s in N -> Z, w in H) = sum(loss(w, s[i]), i, 1, n)/n
    E((R - r_S)^2) <= 2*E~((r_S - r(selected(T, (i in N -> not J[i])), W))^2) + 1/(2*n)
    """
    P.show(P.claim.conclusion, by=[on_supersample, two_squares, unused_variance])


@ENTRIES.state(
    "samplewise/eq-58/sharper",
    "(58), sharper",
    "the squared gap is at most B",
    G2 <= B,
    LAWS,
    example=XOR.instance(),
    of="samplewise/thm-A.3/sharper",
    note="This is not in the paper. The population risk is the mean of the risk on the unused half, so Jensen applies.",
)
def by_jensen(P: Argument) -> None:
    apart = fn(_trained, fn(s, fn(w, empirical_risk(loss, _trained, w) - empirical_risk(loss, s, w))))
    squared = fn(_trained, fn(s, fn(w, apart(_trained, s, w) ** 2)))
    unbiased = P.show(
        eq(over_samples(s, empirical_risk(loss, s, w)), risk(p, loss, w)),
        by=sample_mean_unbiased(p=p, g=loss(w)),
        unfold=RISKS,
    )
    each = (
        P.calc((risk(p, loss, w) - empirical_risk(loss, _trained, w)) ** 2)
        .rewrite(unbiased.reversed)
        .eq(over_samples(s, apart(_trained, s, w)) ** 2)
        .le(over_samples(s, squared(_trained, s, w)), by=jensen_square)
    )
    (
        P.calc(G2)
        .le(STANDARD.E(over_samples(s, squared(STANDARD.S, s, STANDARD.W))), by=each)
        .eq(B, by=ghost_sample(p=p, F=squared))
    )


_expanded = total(i, E(difference(i) ** 2)) / n**2 + over_pairs(C) / n**2


@_display(45, "B, by the differences of losses on each pair")
def by_differences(P: Argument) -> None:
    """
    given setting supersample with any loss
    where r(s in N -> Z, w in H) = sum(loss(w, s[i]), i, 1, n)/n
    E((r_S - r(selected(T, (i in N -> not J[i])), W))^2)
        = E((sum(loss(W, T[i, J[i]]) - loss(W, T[i, not J[i]]), i, 1, n)/n)^2)
    """
    P.show(P.claim.conclusion, unfold=RISKS)


@_display(46, "the square, expanded", note="(46) and (47) are the two lines of this one equation.")
def expanded(P: Argument) -> None:
    """
    given setting supersample with any loss
    E((sum(loss(W, T[i, J[i]]) - loss(W, T[i, not J[i]]), i, 1, n)/n)^2)
        = sum(E((loss(W, T[i, J[i]]) - loss(W, T[i, not J[i]]))^2), i, 1, n)/n^2 + pairs(E((loss(W, T[i, J[i]])
        - loss(W, T[i, not J[i]]))*(loss(W, T[k, J[k]]) - loss(W, T[k, not J[k]]))), i, k)/n^2
    """
    P.show(P.claim.conclusion)


@ENTRIES.state(
    "samplewise/eq-59",
    "(59)",
    "B is at most 1/n plus the cross terms",
    B <= 1 / n + over_pairs(C) / n**2,
    GIVEN,
    example=XOR.instance(),
    of="samplewise/thm-A.3",
)
def by_cross_terms(P: Argument) -> None:
    each = P.show(difference(i) ** 2 <= 1)
    diagonal = P.calc(E(difference(i) ** 2)).le(E(1), by=each).eq(1)
    (
        P.calc(B)
        .eq(_expanded, by=[by_differences, expanded])
        .le(total(i, num(1)) / n**2 + over_pairs(C) / n**2, by=diagonal)
        .eq(1 / n + over_pairs(C) / n**2)
    )


@_display(48, "B is at most 1/n plus the mean cross term")
def by_mean_cross_term(P: Argument) -> None:
    """
    given setting supersample
    where r(s in N -> Z, w in H) = sum(loss(w, s[i]), i, 1, n)/n
    E((r_S - r(selected(T, (i in N -> not J[i])), W))^2) <= 1/n + E(sum((loss(W, T[i, J[i]]) - loss(W, T[i, not J[i]]))
        *(sum(ind(k != i)*(loss(W, T[k, J[k]]) - loss(W, T[k, not J[k]])), k, 1, n)/n), i, 1, n)/n)
    """
    P.show(P.claim.conclusion, by=by_cross_terms)
