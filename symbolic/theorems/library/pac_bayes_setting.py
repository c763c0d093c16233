"""What the PAC-Bayes bounds of the standard setting share: their terms, and the steps from a moment to a bound."""

from collections.abc import Callable

from symbolic.kernel.terms import ZERO, Operand, Term, conjunction, eq, fn, forall, implies, negation, var
from symbolic.language.functions import either, fst, indicator, snd, total
from symbolic.language.probability import (
    LAWS,
    STANDARD,
    Q,
    dist,
    empirical_risk,
    i,
    kl_conditions,
    loss,
    loss_in,
    n,
    p,
    prior,
    risk,
    s,
    w,
    z,
)
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import E, Pr
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import given_support
from symbolic.theorems.library.kl_means import finite_at_means, vanishing_mean
from symbolic.theorems.library.marginals import example_law
from symbolic.theorems.library.pac_bayes import delta, in_probability

ENTRIES = Theorems(uses=[])
X, outcome, other = STANDARD, STANDARD.outcome, var("v", STANDARD.outcome.type)
occurs = ZERO < X.weight(outcome)
PROBLEM = (*LAWS, loss_in(0, 1))
WITH_PRIOR = (*PROBLEM, dist(prior), forall(outcome, implies(occurs, ZERO < prior(X.W))))
WITH_DELTA = (*WITH_PRIOR, ZERO < delta)
posterior, from_prior = X.at(X.S, X.S).weight, X.KL(X.W, prior, given=X.S)
fitted, true = X.E(X.r, X.S), X.E(X.R, X.S)
"""The two risks of the posterior."""
r_s, R = empirical_risk(loss, s, w), risk(p, loss, w)
"""Those of the hypothesis `w`, on the sample `s`."""


def for_risks(P: Argument, general: Lemma, score: Term, bound: Operand) -> Lemma:
    """A general bound, for a score of `s` and `w`. The facts must bound its moment for each `w`."""
    values = {"X": X.function(X.S), "V": X.function(X.W), "F": P.term(fn(s, fn(w, score)))}
    return P.apply(general(mu=X.weight, q=prior, B=bound, **values))


def rarer(P: Argument, known: Lemma, then: Callable[[Lemma, Term], Lemma]) -> Lemma:
    """The claim's event is within that of the bound `known`. `then` shows the second from the first."""
    chances = (formula.args[0] for formula in (P.term(P.claim.conclusion), known.theorem.conclusion))
    event, wider = (chance.args[1](outcome).args[0] for chance in chances)
    with P.assuming(occurs):
        with P.assuming(event) as happens:
            P.show(indicator(event) <= indicator(wider), by=[happens, then(happens, wider)])
        each = P.show(indicator(event) <= indicator(wider), cases=[event])
    return P.calc(X.Pr(event)).le(X.Pr(wider), by=each).le(delta, by=known)


def by_moment(P: Argument, score: Term, bound: Operand, then: Callable[[Lemma, Term], Lemma]) -> Lemma:
    return rarer(P, for_risks(P, in_probability(delta=delta), score, bound), then)


@ENTRIES.state(
    "library/pac-bayes/kl-of-risks-finite",
    "Risks",
    "for any hypothesis, kl(r_S(w), R(w)) has a value almost surely",
    conjunction(kl_conditions(empirical_risk(loss, fst(other), w), R)),
    [*PROBLEM, ZERO < X.weight(other)],
)
def kl_of_risks_finite(P: Argument) -> None:
    sample, example = fst(other), X.function(X.S(i))
    on_sample, each = empirical_risk(loss, sample, w), loss(w, sample(i))
    P.show(ZERO <= on_sample, unfold=empirical_risk)
    P.calc(on_sample).eq(total(i, each) / n, unfold=empirical_risk).le(total(i, 1) / n).eq(1)
    P.show(ZERO <= 1 - loss(w, z))
    seen = P.calc(0).lt(Pr(X.weight, example, sample(i))).eq(X.Pr(eq(X.S(i), sample(i))), unfold=Pr)
    seen.eq(E(p, fn(z, indicator(eq(z, sample(i))))), by=example_law(g=fn(z, indicator(eq(z, sample(i))))))
    seen.eq(p(sample(i)))
    for end, inside, distance in ((0, ZERO < R, loss(w, z)), (1, R < 1, 1 - loss(w, z))):
        with P.assuming(negation(inside)):
            P.show(E(p, fn(z, distance)) <= 0, by=P.calc(E(p, loss(w))).eq(R, unfold=risk).eq(end))
            same = P.show(eq(each, end), by=P.apply(vanishing_mean(mu=p, f=fn(z, distance), v=sample(i))))
            P.calc(on_sample).eq(total(i, each) / n, unfold=empirical_risk).eq(total(i, end) / n, by=same).eq(end)
        P.show(either(inside, eq(on_sample, end)))
    P.show(P.claim.conclusion)


def risks_have_kl(P: Argument, weight: Term) -> Lemma:
    """That kl(r_S, R) has a value at each outcome of the setting's weight, or of that given a sample."""
    at = var("u", outcome.type)
    with P.assuming(ZERO < weight(at)):
        P.show(ZERO < X.weight(at), by=given_support)
        return P.apply(kl_of_risks_finite(p=p, Q=Q, loss=loss, v=at, w=snd(at)))


def means_have_kl(P: Argument, weight: Term) -> Lemma:
    risks_have_kl(P, weight)
    return P.apply(finite_at_means(mu=weight, f=X.function(X.r), g=X.function(X.R)))
