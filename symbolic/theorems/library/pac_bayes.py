"""PAC-Bayes bounds: from an exponential moment under a prior to any posterior, in probability and in the mean."""

from symbolic.kernel.terms import ZERO, conjunction, eq, fn, forall, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import exp, indicator, log
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import KL, MU, VX, A, E, X, c, given, mu, o, r, v, x
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import given_support, tower
from symbolic.theorems.library.convexity import markov
from symbolic.theorems.library.divergence import DOMINATED, V, donsker_varadhan_table, q
from symbolic.theorems.library.kl_moment import exp_of_mean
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
    "library/pac-bayes/tail",
    "PAC-Bayes",
    "the chance that a posterior mean exceeds the divergence by c, from a bound on the moment of each hypothesis",
    MU.Pr(_divergence + c <= _fitted) <= B / exp(c),
    _BOUNDED,
)
def tail(P: Argument) -> None:
    fails, large = _divergence + c <= _fitted, exp(c) <= _moment
    positive, bounded = _moment_is_positive(P), _moment_is_bounded(P)
    with P.assuming(possible):
        with P.assuming(fails) as failure:
            moved = P.apply(change_of_measure(mu=mu, X=X, V=V, q=q, F=F, v=o))
            logs = P.show(c <= log(_moment), by=[failure, moved])
            P.show(indicator(fails) <= indicator(large), by=[failure, P.show(large, by=[logs, positive])])
        each = P.show(indicator(fails) <= indicator(large), cases=[fails])
    chain = P.calc(MU.Pr(fails)).le(MU.Pr(large), by=each)
    chain.le(MU.E(_moment) / exp(c), by=markov(mu=mu, f=fn(o, _moment), a=exp(c))).le(B / exp(c), by=bounded)


@ENTRIES.state(
    "library/pac-bayes/general",
    "PAC-Bayes",
    "a bound on the moment of each hypothesis bounds every posterior mean, with probability 1 - delta",
    MU.Pr(_divergence + log(B / delta) < _fitted) <= delta,
    [*_BOUNDED, ZERO < delta],
)
def in_probability(P: Argument) -> None:
    level = log(B / delta)
    fails, reaches = _divergence + level < _fitted, _divergence + level <= _fitted
    P.calc(0).lt(exp(MU.E(F(X(o), r)))).le(MU.E(exp(F(X(o), r))), by=exp_of_mean(f=fn(o, F(X(o), r)))).le(B)
    P.show(ZERO < B / delta)
    with P.assuming(fails) as failure:
        P.show(indicator(fails) <= indicator(reaches), by=[failure, P.show(reaches, by=failure)])
    chain = P.calc(MU.Pr(fails)).le(MU.Pr(reaches), by=P.show(indicator(fails) <= indicator(reaches), cases=[fails]))
    chain.le(B / exp(level), by=tail(mu=mu, X=X, V=V, q=q, F=F, B=B, c=level))
    chain.eq(B / (B / delta), by=law("exp-log")).eq(delta)


@ENTRIES.state(
    "library/pac-bayes/change-of-measure-mean",
    "PAC-Bayes",
    "a mean is at most the mean divergence plus the mean log moment under the prior, or the log of the mean moment",
    conjunction([MU.E(F(X(o), V(o))) <= MU.E(_divergence) + rest for rest in (MU.E(log(_moment)), log(MU.E(_moment)))]),
    DOMINATED,
)
def change_of_measure_in_the_mean(P: Argument) -> None:
    _moment_is_positive(P)
    logs = MU.E(log(_moment))
    jensen = P.calc(exp(logs)).le(MU.E(exp(log(_moment))), by=exp_of_mean(f=fn(o, log(_moment))))
    jensen.eq(MU.E(_moment), by=law("exp-log"))
    small = P.calc(logs).eq(log(exp(logs)), by=law("log-exp")).le(log(MU.E(_moment)), by=jensen)
    chain = P.calc(MU.E(F(X(o), V(o)))).eq(MU.E(_fitted), by=tower(mu=mu, G=X, f=fn(o, F(X(o), V(o)))))
    chain.le(MU.E(_divergence + log(_moment)), by=change_of_measure(mu=mu, X=X, V=V, q=q, F=F))
    chain.eq(MU.E(_divergence) + logs)
    P.show(P.claim.conclusion, by=[chain, small])


@ENTRIES.state(
    "library/pac-bayes/general-mean",
    "PAC-Bayes",
    "a bound on the moment of each hypothesis bounds the mean by the mean divergence",
    MU.E(F(X(o), V(o))) <= MU.E(_divergence) + log(B),
    _BOUNDED,
)
def in_the_mean(P: Argument) -> None:
    _moment_is_positive(P)
    P.calc(0).lt(exp(MU.E(log(_moment)))).le(MU.E(exp(log(_moment))), by=exp_of_mean(f=fn(o, log(_moment)))).eq(
        MU.E(_moment), by=law("exp-log")
    )
    small = P.show(log(MU.E(_moment)) <= log(B), by=_moment_is_bounded(P))
    P.show(P.claim.conclusion, by=[P.apply(change_of_measure_in_the_mean(mu=mu, X=X, V=V, q=q, F=F)), small])
