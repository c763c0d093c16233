"""The PAC-Bayes-kl bound with Maurer's constant, and the bounds that follow from it."""

from collections.abc import Callable

from symbolic.kernel.terms import ZERO, Term, fn
from symbolic.language.functions import exp, kl, log, sqrt
from symbolic.language.probability import Q, empirical_risk, kl_inverse, loss, n, p, prior, risk, s, w
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import over_samples
from symbolic.theorems.library.kl_inverse import at_least, fast_rate
from symbolic.theorems.library.kl_means import kl_of_means
from symbolic.theorems.library.kl_moment import kl_moment
from symbolic.theorems.library.laws.binary import binary_pinsker
from symbolic.theorems.library.marginals import sample_law
from symbolic.theorems.library.pac_bayes import delta, in_the_mean, tail
from symbolic.theorems.library.pac_bayes_setting import (
    PROBLEM,
    WITH_DELTA,
    WITH_PRIOR,
    R,
    X,
    fitted,
    for_risks,
    from_prior,
    means_have_kl,
    posterior,
    r_s,
    rarer,
    risks_have_kl,
    true,
)

ENTRIES = Theorems(uses=[])
_score, _MAURER = n * kl(r_s, R), 2 * sqrt(n)
_budget = (from_prior + log(_MAURER / delta)) / n
_RISKS = {"f": X.function(X.r), "g": X.function(X.R)}


@ENTRIES.state(
    "library/pac-bayes/kl-moment-of-risks",
    "Maurer's lemma",
    "for a fixed hypothesis, the mean of exp(n*kl(r_S, R)) is at most 2*sqrt(n)",
    X.E(fn(s, exp(_score))(X.S)) <= _MAURER,
    PROBLEM,
    role="estimate",
)
def kl_moment_of_risks(P: Argument) -> None:
    tilted, moment = P.term(fn(s, exp(_score))), P.apply(kl_moment(p=p, g=loss(w)))
    chain = P.calc(X.E(tilted(X.S))).eq(over_samples(s, tilted(s)), by=sample_law(p=p, Q=Q, f=tilted))
    chain.eq(moment.theorem.conclusion.args[0], unfold=[risk, empirical_risk]).le(_MAURER, by=moment)


@ENTRIES.state(
    "library/pac-bayes/kl-reached",
    "PAC-Bayes-kl bound",
    "the chance that kl reaches the bound",
    X.Pr(_budget <= kl(fitted, true)) <= delta,
    WITH_DELTA,
)
def kl_reached(P: Argument) -> None:
    def by_convexity(fails: Lemma, exceeds: Term) -> Lemma:
        risks_have_kl(P, posterior)
        convex = P.show(kl(fitted, true) <= X.E(kl(X.r, X.R), X.S), by=kl_of_means(**_RISKS))
        chain = P.calc(exceeds.args[0]).eq(n * _budget).le(n * kl(fitted, true), by=fails)
        return chain.le(n * X.E(kl(X.r, X.R), X.S), by=convex).eq(exceeds.args[1])

    P.know(kl_moment_of_risks(p=p, Q=Q, loss=loss))
    known = for_risks(P, tail(c=log(_MAURER / delta)), _score, _MAURER)
    chance, bound = known.theorem.conclusion.args
    P.show(ZERO < _MAURER / delta)
    chain = P.calc(chance).le(bound, by=known).eq(_MAURER / (_MAURER / delta), by=law("exp-log")).eq(delta)
    rarer(P, chain, by_convexity)


def _by_kl(P: Argument) -> Lemma:
    return P.apply(kl_reached(p=p, Q=Q, loss=loss, prior=prior, delta=delta))


@ENTRIES.state(
    "library/pac-bayes/kl",
    "PAC-Bayes-kl bound",
    "with probability 1 - delta over the sample, with Maurer's constant",
    X.Pr(_budget < kl(fitted, true)) <= delta,
    WITH_DELTA,
)
def kl_in_probability(P: Argument) -> None:
    rarer(P, _by_kl(P), lambda fails, reaches: P.show(reaches, by=fails))


@ENTRIES.state(
    "library/pac-bayes/kl-mean",
    "PAC-Bayes-kl bound",
    "in expectation, with Maurer's constant",
    kl(X.E(X.r), X.E(X.R)) <= (X.E(from_prior) + log(_MAURER)) / n,
    WITH_PRIOR,
    role="goal",
)
def kl_in_the_mean(P: Argument) -> None:
    P.know(kl_moment_of_risks(p=p, Q=Q, loss=loss))
    general, (between_means, bound) = for_risks(P, in_the_mean, _score, _MAURER), P.claim.conclusion.args
    risks_have_kl(P, X.weight)
    chain = P.calc(between_means).le(X.E(kl(X.r, X.R)), by=kl_of_means(mu=X.weight, **_RISKS))
    chain.eq(X.E(n * kl(X.r, X.R)) / n).le(bound, by=general)


def _from_kl(P: Argument, holds: Callable[[Lemma], Lemma]) -> None:
    """`holds` shows that the claim's event does not happen, from the bound on kl."""

    def by_denial(fails: Lemma, exceeds: Term) -> Lemma:
        means_have_kl(P, posterior)
        with P.assuming(kl(fitted, true) <= _budget) as within:
            denied = holds(within)
        return P.show(exceeds, by=[fails, denied])

    rarer(P, P.apply(kl_in_probability(p=p, Q=Q, loss=loss, prior=prior, delta=delta)), by_denial)


def _by_pinsker(P: Argument) -> Lemma:
    return P.apply(binary_pinsker(a=fitted, b=true))


def _below_inverse(P: Argument) -> Lemma:
    return P.apply(at_least(a=fitted, b=true, c=_budget))


@ENTRIES.state(
    "library/pac-bayes/mcallester",
    "McAllester's bound",
    "the PAC-Bayes bound on the square of the gap, from that on kl by Pinsker's inequality",
    X.Pr(_budget < 2 * (fitted - true) ** 2) <= delta,
    WITH_DELTA,
)
def mcallester(P: Argument) -> None:
    _from_kl(P, lambda within: P.show(2 * (fitted - true) ** 2 <= _budget, by=[within, _by_pinsker(P)]))


@ENTRIES.state(
    "library/pac-bayes/mcallester-reached",
    "McAllester's bound",
    "the chance that the square of the gap reaches the bound",
    X.Pr(_budget <= 2 * (fitted - true) ** 2) <= delta,
    WITH_DELTA,
)
def mcallester_reached(P: Argument) -> None:
    def by_pinsker(fails: Lemma, reaches: Term) -> Lemma:
        means_have_kl(P, posterior)
        return P.show(reaches, by=[fails, _by_pinsker(P)])

    rarer(P, _by_kl(P), by_pinsker)


@ENTRIES.state(
    "library/pac-bayes/kl-inverse",
    "PAC-Bayes-kl bound",
    "solved for the population risk",
    X.Pr(kl_inverse(fitted, _budget) < true) <= delta,
    WITH_DELTA,
)
def solved(P: Argument) -> None:
    _from_kl(P, lambda _: _below_inverse(P))


@ENTRIES.state(
    "library/pac-bayes/fast-rate",
    "PAC-Bayes bound",
    "a rate of 1/n where the empirical risk is 0",
    X.Pr(fitted + sqrt(2 * fitted * _budget) + 2 * _budget < true) <= delta,
    WITH_DELTA,
)
def with_fast_rate(P: Argument) -> None:
    def holds(within: Lemma) -> Lemma:
        P.calc(0).le(2 * (fitted - true) ** 2).le(kl(fitted, true), by=_by_pinsker(P)).le(_budget, by=within)
        bound = fitted + sqrt(2 * fitted * _budget) + 2 * _budget
        return P.show(true <= bound, by=[_below_inverse(P), P.apply(fast_rate(a=fitted, c=_budget))])

    _from_kl(P, holds)
