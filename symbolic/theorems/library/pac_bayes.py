"""PAC-Bayes bounds: from an exponential moment under a prior to any posterior, in probability and in the mean."""

from symbolic.kernel.terms import ZERO, conjunction, eq, fn, forall, implies, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import either, exp, fst, indicator, kl, log, snd, sqrt, total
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
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import KL, MU, VX, A, E, Pr, X, given, mu, o, r, v, x
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import given_support, tower
from symbolic.theorems.library.convexity import markov
from symbolic.theorems.library.divergence import DOMINATED, V, donsker_varadhan_table, q
from symbolic.theorems.library.independence import over_samples
from symbolic.theorems.library.kl_means import kl_of_means, vanishing_mean
from symbolic.theorems.library.kl_moment import exp_of_mean, kl_moment
from symbolic.theorems.library.marginals import example_law, sample_law
from symbolic.theorems.library.means import possible

ENTRIES = Theorems(uses=[])
F, B, delta = var("F", arrow(VX, A, REAL)), var("B"), var("delta")
_posterior = given(mu, X, X(o))
_fitted, _divergence = MU.E(F(X(o), V(o)), given=X(o)), KL(_posterior, V, q)
_moment = E(q, fn(r, exp(F(X(o), r))))
_BOUNDED = (*DOMINATED, forall(r, MU.E(exp(F(X(o), r))) <= B))


def _moment_is_positive(P: Argument) -> Lemma:
    return P.calc(0).lt(exp(E(q, F(x)))).le(E(q, fn(r, exp(F(x, r)))), by=exp_of_mean(mu=q, f=F(x)))


def _moment_is_bounded(P: Argument) -> Lemma:
    chain = P.calc(MU.E(_moment)).eq(E(q, fn(r, MU.E(exp(F(X(o), r))))))
    return chain.le(E(q, fn(r, B)), by=P.given(_BOUNDED[-1])).eq(B)


@ENTRIES.state(
    "library/pac-bayes/change-of-measure",
    "PAC-Bayes",
    "at each sample X, a posterior mean is at most the divergence from the prior plus the log moment under it",
    fn(o, _fitted <= _divergence + log(_moment))(v),
    [*DOMINATED, ZERO < mu(v)],
)
def change_of_measure(P: Argument) -> None:
    posterior, moment, (fitted, bound) = given(mu, X, X(v)), fn(o, _moment)(v), P.claim.conclusion.args
    _moment_is_positive(P)
    with P.assuming(ZERO < posterior(o)):
        kept = P.apply(given_support(mu=mu, X=X, x=X(v), o=o))
        P.show(possible, by=kept)
        P.show(ZERO < q(V(o)))
        same = P.show(eq(F(X(o), V(o)), F(X(v), V(o))), by=P.show(eq(X(o), X(v)), by=kept))
    P.show(moment <= exp(log(moment)), by=law("exp-log"))
    chain = P.calc(fitted).eq(E(posterior, fn(o, F(X(v), V(o)))), by=same)
    chain.le(bound, by=donsker_varadhan_table(mu=posterior, q=q, V=V, h=F(X(v)), c=log(moment)))


@ENTRIES.state(
    "library/pac-bayes/general",
    "PAC-Bayes",
    "a bound on the moment of each hypothesis bounds every posterior mean, with probability 1 - delta",
    MU.Pr(_divergence + log(B / delta) < _fitted) <= delta,
    [*_BOUNDED, ZERO < delta],
)
def in_probability(P: Argument) -> None:
    fails, large = _divergence + log(B / delta) < _fitted, B / delta <= _moment
    positive, bounded = _moment_is_positive(P), _moment_is_bounded(P)
    P.calc(0).lt(exp(MU.E(F(X(o), r)))).le(MU.E(exp(F(X(o), r))), by=exp_of_mean(f=fn(o, F(X(o), r)))).le(B)
    P.show(ZERO < B / delta)
    with P.assuming(possible):
        with P.assuming(fails) as failure:
            moved = P.apply(change_of_measure(mu=mu, X=X, V=V, q=q, F=F, v=o))
            logs = P.show(log(B / delta) <= log(_moment), by=[failure, moved])
            P.show(indicator(fails) <= indicator(large), by=[failure, P.show(large, by=[logs, positive])])
        each = P.show(indicator(fails) <= indicator(large), cases=[fails])
    chain = P.calc(MU.Pr(fails)).le(MU.Pr(large), by=each)
    chain.le(MU.E(_moment) / (B / delta), by=markov(mu=mu, f=fn(o, _moment), a=B / delta))
    chain.le(B / (B / delta), by=bounded).eq(delta)


@ENTRIES.state(
    "library/pac-bayes/general-mean",
    "PAC-Bayes",
    "a bound on the moment of each hypothesis bounds the mean by the mean divergence",
    MU.E(F(X(o), V(o))) <= MU.E(_divergence) + log(B),
    _BOUNDED,
)
def in_the_mean(P: Argument) -> None:
    _moment_is_positive(P)
    bounded, logs = _moment_is_bounded(P), MU.E(log(_moment))
    jensen = P.calc(exp(logs)).le(MU.E(exp(log(_moment))), by=exp_of_mean(f=fn(o, log(_moment))))
    jensen.eq(MU.E(_moment), by=law("exp-log")).le(B, by=bounded)
    small = P.calc(logs).eq(log(exp(logs)), by=law("log-exp")).le(log(B), by=jensen)
    chain = P.calc(MU.E(F(X(o), V(o)))).eq(MU.E(_fitted), by=tower(mu=mu, G=X, f=fn(o, F(X(o), V(o)))))
    chain.le(MU.E(_divergence + log(_moment)), by=change_of_measure(mu=mu, X=X, V=V, q=q, F=F))
    chain.le(MU.E(_divergence) + log(B), by=small)


_X, _outcome = STANDARD, STANDARD.outcome
_occurs = ZERO < _X.weight(_outcome)
_PROBLEM = (*LAWS, loss_in(0, 1))
_WITH_PRIOR = (*_PROBLEM, dist(prior), forall(_outcome, implies(_occurs, ZERO < prior(_X.W))))
_from_prior = _X.KL(_X.W, prior, given=_X.S)
_scaled_kl = fn(s, fn(w, n * kl(empirical_risk(loss, s, w), risk(p, loss, w))))


@ENTRIES.state(
    "library/pac-bayes/kl-of-risks-finite",
    "Risks",
    "kl(r_S, R) has a value almost surely",
    forall(_outcome, implies(_occurs, conjunction(kl_conditions(_X.r, _X.R)))),
    _PROBLEM,
)
def kl_of_risks_finite(P: Argument) -> None:
    outcome = var("v", _outcome.type)
    sample, hypothesis = fst(outcome), snd(outcome)
    fitted, true, each = (
        empirical_risk(loss, sample, hypothesis),
        risk(p, loss, hypothesis),
        loss(hypothesis, sample(i)),
    )
    example = _X.function(_X.S(i))
    P.show(ZERO <= fitted, unfold=empirical_risk)
    P.calc(fitted).eq(total(i, each) / n, unfold=empirical_risk).le(total(i, 1) / n).eq(1)
    P.show(ZERO <= 1 - loss(w, z))
    with P.assuming(ZERO < _X.weight(outcome)):
        seen = P.calc(0).lt(Pr(_X.weight, example, sample(i)))
        seen.eq(_X.Pr(eq(_X.S(i), sample(i))), unfold=Pr)
        seen.eq(E(p, fn(z, indicator(eq(z, sample(i))))), by=example_law(g=fn(z, indicator(eq(z, sample(i))))))
        seen.eq(p(sample(i)))
        for end, inside, distance in ((0, ZERO < true, loss(hypothesis, z)), (1, true < 1, 1 - loss(hypothesis, z))):
            with P.assuming(negation(inside)):
                mean = P.calc(E(p, loss(hypothesis))).eq(true, unfold=risk).eq(end)
                P.show(E(p, fn(z, distance)) <= 0, by=mean)
                same = P.show(eq(each, end), by=P.apply(vanishing_mean(mu=p, f=fn(z, distance), v=sample(i))))
                P.calc(fitted).eq(total(i, each) / n, unfold=empirical_risk).eq(total(i, end) / n, by=same).eq(end)
            P.show(either(inside, eq(fitted, end)))
    P.show(P.claim.conclusion)


@ENTRIES.state(
    "library/pac-bayes/kl-moment-of-risks",
    "Maurer's lemma",
    "for a fixed hypothesis, the mean of exp(n*kl(r_S, R)) is at most 2*sqrt(n)",
    _X.E(exp(_scaled_kl(_X.S, w))) <= 2 * sqrt(n),
    _PROBLEM,
)
def kl_moment_of_risks(P: Argument) -> None:
    tilted = P.term(fn(s, exp(_scaled_kl(s, w))))
    moment = P.apply(kl_moment(p=p, g=loss(w)))
    chain = P.calc(_X.E(tilted(_X.S))).eq(over_samples(s, tilted(s)), by=sample_law(p=p, Q=Q, f=tilted))
    chain.eq(moment.theorem.conclusion.args[0], unfold=[risk, empirical_risk]).le(2 * sqrt(n), by=moment)


def _for_risks(P: Argument, general: Lemma) -> Lemma:
    P.know(kl_of_risks_finite(p=p, Q=Q, loss=loss), kl_moment_of_risks(p=p, Q=Q, loss=loss))
    values = {"X": _X.function(_X.S), "V": _X.function(_X.W), "F": P.term(_scaled_kl)}
    return P.apply(general(mu=_X.weight, q=prior, B=2 * sqrt(n), **values))


@ENTRIES.state(
    "library/pac-bayes/kl",
    "PAC-Bayes-kl bound",
    "with probability 1 - delta over the sample, with Maurer's constant",
    _X.Pr((_from_prior + log(2 * sqrt(n) / delta)) / n < kl(_X.E(_X.r, _X.S), _X.E(_X.R, _X.S))) <= delta,
    [*_WITH_PRIOR, ZERO < delta],
)
def kl_in_probability(P: Argument) -> None:
    general, budget = _for_risks(P, in_probability(delta=delta)), _from_prior + log(2 * sqrt(n) / delta)
    between_means, mean_kl = kl(_X.E(_X.r, _X.S), _X.E(_X.R, _X.S)), _X.E(kl(_X.r, _X.R), _X.S)
    fails, exceeds = budget / n < between_means, budget < _X.E(_scaled_kl(_X.S, _X.W), _X.S)
    posterior, other = _X.at(_X.S, _X.S).weight, var("v", _outcome.type)
    with P.assuming(_occurs):
        with P.assuming(ZERO < posterior(other)):
            P.show(ZERO < _X.weight(other), by=given_support)
            P.show(_X.function(conjunction(kl_conditions(_X.r, _X.R)))(other))
        convex = P.show(between_means <= mean_kl, by=kl_of_means(f=_X.function(_X.r), g=_X.function(_X.R)))
        with P.assuming(fails) as failure:
            chain = P.calc(budget).eq(n * (budget / n)).lt(n * between_means, by=failure)
            chain.le(n * mean_kl, by=convex).eq(exceeds.args[1])
            P.show(indicator(fails) <= indicator(exceeds), by=[failure, chain])
        each = P.show(indicator(fails) <= indicator(exceeds), cases=[fails])
    P.calc(_X.Pr(fails)).le(_X.Pr(exceeds), by=each).le(delta, by=general)


@ENTRIES.state(
    "library/pac-bayes/kl-mean",
    "PAC-Bayes-kl bound",
    "in expectation, with Maurer's constant",
    kl(_X.E(_X.r), _X.E(_X.R)) <= (_X.E(_from_prior) + log(2 * sqrt(n))) / n,
    _WITH_PRIOR,
)
def kl_in_the_mean(P: Argument) -> None:
    general, (between_means, bound) = _for_risks(P, in_the_mean), P.claim.conclusion.args
    convex = kl_of_means(mu=_X.weight, f=_X.function(_X.r), g=_X.function(_X.R))
    chain = P.calc(between_means).le(_X.E(kl(_X.r, _X.R)), by=convex)
    chain.eq(_X.E(_scaled_kl(_X.S, _X.W)) / n).le(bound, by=general)
