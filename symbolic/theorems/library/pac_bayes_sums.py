"""PAC-Bayes bounds with a parameter, from the moment of a sum over the examples: Hoeffding's and Catoni's."""

from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import exp, log, total
from symbolic.language.probability import LAWS, N, Q, Z, empirical_risk, i, loss, n, p, prior, risk, s, w, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import MU, E, a, b, c, mu, o, prod, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import g, independent_product, over_samples
from symbolic.theorems.library.kl_moment import exp_of_mean
from symbolic.theorems.library.marginals import sample_law
from symbolic.theorems.library.pac_bayes import delta
from symbolic.theorems.library.pac_bayes_setting import (
    PROBLEM,
    WITH_DELTA,
    R,
    X,
    by_moment,
    fitted,
    from_prior,
    posterior,
    r_s,
    rarer,
    true,
)
from symbolic.theorems.library.products import exp_of_sum, product_monotone, product_of_ones
from symbolic.theorems.library.setting_laws import DRAWN, V, drawn_mean
from symbolic.theorems.library.subgaussian import exponential_chord, hoeffding_unit

ENTRIES = Theorems(uses=[])
_G = var("G", arrow(N, Z, REAL))
_budget = from_prior + log(1 / delta)
_linear = t * (R - r_s) - t**2 / (8 * n)
_share = 1 - exp(-c)
_catoni = -n * log(1 - _share * R) - n * c * r_s


@ENTRIES.state(
    "library/drawn/moment-of-sum",
    "Independent draws",
    "the exponential moment of a sum over them, from a bound on that of each term",
    MU.E(exp(total(i, _G(i, V(o, i))))) <= exp(n * c),
    [*DRAWN, forall(i, E(p, fn(z, exp(_G(i, z)))) <= exp(c))],
)
def moment_of_draws(P: Argument) -> None:
    tilted, one = fn(s, exp(total(i, _G(i, s(i))))), E(p, fn(z, exp(_G(i, z))))
    P.show(ZERO <= one)
    (
        P.calc(MU.E(tilted(V(o))))
        .eq(over_samples(s, tilted(s)), by=drawn_mean(mu=mu, p=p, V=V, f=tilted))
        .eq(over_samples(s, prod(i, exp(_G(i, s(i))))), by=exp_of_sum)
        .eq(prod(i, one), by=independent_product(p=p, F=fn(i, fn(z, exp(_G(i, z))))))
        .le(prod(i, exp(c)), by=product_monotone(phi=fn(i, one), psi=fn(i, exp(c))))
        .eq(exp(total(i, c)), by=exp_of_sum(phi=fn(i, c)))
        .eq(exp(n * c))
    )


@ENTRIES.state(
    "library/pac-bayes/moment-of-sum",
    "Sample",
    "if one example's exponential moment is at most 1, so is that of their sum",
    X.E(exp(total(i, g(X.S(i))))) <= 1,
    [*LAWS, E(p, fn(z, exp(g(z)))) <= 1],
)
def moment_of_sum(P: Argument) -> None:
    tilted, one = fn(s, exp(total(i, g(s(i))))), E(p, fn(z, exp(g(z))))
    P.show(ZERO <= one)
    (
        P.calc(X.E(tilted(X.S)))
        .eq(over_samples(s, tilted(s)), by=sample_law(p=p, Q=Q, f=tilted))
        .eq(over_samples(s, prod(i, exp(g(s(i))))), by=exp_of_sum)
        .eq(prod(i, one), by=independent_product(p=p, F=fn(i, fn(z, exp(g(z))))))
        .le(prod(i, 1), by=product_monotone(phi=fn(i, one), psi=fn(i, 1)))
        .eq(1, by=product_of_ones)
    )


def _moment(score: Term) -> Term:
    return X.E(fn(s, exp(score))(X.S)) <= 1


def _by_examples(P: Argument, rise: Term, fall: Term, moment: Lemma) -> None:
    """The score is the sum of `rise - fall` over the examples, and `moment` bounds that of `rise` by `exp(fall)`."""
    apart = P.show(eq(exp(a - b), exp(a) / exp(b)))
    one = P.calc(E(p, fn(z, exp(rise - fall)))).eq(E(p, fn(z, exp(rise) / exp(fall))), by=apart)
    one.eq(E(p, fn(z, exp(rise))) / exp(fall)).le(exp(fall) / exp(fall), by=moment).eq(1)
    whole = P.apply(moment_of_sum(p=p, Q=Q, g=fn(z, rise - fall)))
    chain = P.calc(P.claim.conclusion.args[0]).eq(whole.theorem.conclusion.args[0], unfold=empirical_risk)
    chain.le(1, by=whole)


@ENTRIES.state(
    "library/pac-bayes/hoeffding-moment",
    "Hoeffding's lemma",
    "for the gap of a fixed hypothesis",
    _moment(_linear),
    PROBLEM,
)
def hoeffding_moment(P: Argument) -> None:
    rise, fall = t / n * (R - loss(w, z)), t**2 / (8 * n**2)
    unit = P.apply(hoeffding_unit(mu=p, f=loss(w), t=-t / n))
    moment = P.calc(E(p, fn(z, exp(rise)))).eq(unit.theorem.conclusion.args[0], unfold=risk)
    _by_examples(P, rise, fall, moment.le(exp((-t / n) ** 2 / 8), by=unit).eq(exp(fall)))


def _is_positive(P: Argument) -> Lemma:
    with P.assuming(ZERO <= a, a <= 1):
        return P.show(ZERO < 1 - _share * a, by=P.apply(exponential_chord(a=a, t=-c, b=0)))


@ENTRIES.state(
    "library/pac-bayes/catoni-moment",
    "Catoni's lemma",
    "the exponential moment of the empirical risk of a fixed hypothesis is at most that of coins",
    _moment(_catoni),
    PROBLEM,
)
def catoni_moment(P: Argument) -> None:
    rise, coin = -c * loss(w, z), 1 - _share * R
    P.apply(_is_positive(P)(a=R))
    chord = P.show(exp(rise) <= 1 - _share * loss(w, z), by=P.apply(exponential_chord(a=loss(w, z), t=-c, b=0)))
    moment = P.calc(E(p, fn(z, exp(rise)))).le(E(p, fn(z, 1 - _share * loss(w, z))), by=chord)
    moment.eq(1 - _share * E(p, loss(w))).eq(coin, unfold=risk).eq(exp(log(coin)), by=law("exp-log"))
    _by_examples(P, rise, log(coin), moment)


@ENTRIES.state(
    "library/pac-bayes/linear",
    "PAC-Bayes bound",
    "linear in the divergence, for each t that does not depend on the sample",
    X.Pr(_budget + t**2 / (8 * n) < t * (true - fitted)) <= delta,
    WITH_DELTA,
)
def linear(P: Argument) -> None:
    P.know(hoeffding_moment(p=p, Q=Q, loss=loss, t=t))
    by_moment(P, _linear, 1, lambda fails, exceeds: P.show(exceeds, by=fails))


@ENTRIES.state(
    "library/pac-bayes/catoni",
    "Catoni's bound",
    "for each c that does not depend on the sample",
    X.Pr(1 - exp(-c * fitted - _budget / n) < _share * true) <= delta,
    WITH_DELTA,
)
def catoni(P: Argument) -> None:
    def by_concavity(fails: Lemma, exceeds: Term) -> Lemma:
        coin, exponent = 1 - _share * X.R, -c * fitted - _budget / n
        logs = X.E(log(coin), X.S)
        chain = P.calc(exp(logs)).le(X.E(exp(log(coin)), X.S), by=exp_of_mean(mu=posterior, f=X.function(log(coin))))
        chain.eq(X.E(coin, X.S), by=same).eq(1 - _share * true).lt(exp(exponent), by=fails)
        below = P.show(n * logs < n * exponent, by=P.show(logs < exponent, by=chain))
        return P.show(exceeds, by=below)

    P.apply(_is_positive(P)(a=R))
    same = P.show(eq(exp(log(1 - _share * R)), 1 - _share * R), by=law("exp-log"))
    P.know(catoni_moment(p=p, Q=Q, loss=loss, c=c))
    by_moment(P, _catoni, 1, by_concavity)


@ENTRIES.state(
    "library/pac-bayes/catoni-linear",
    "Catoni's bound",
    "linear in the empirical risk and in the divergence",
    X.Pr(c * fitted + _budget / n < _share * true) <= delta,
    WITH_DELTA,
)
def catoni_linear(P: Argument) -> None:
    tangent = P.show(1 + a <= exp(a))(a=-c * fitted - _budget / n)
    known = P.apply(catoni(p=p, Q=Q, loss=loss, prior=prior, delta=delta, c=c))
    rarer(P, known, lambda fails, wider: P.show(wider, by=[fails, P.apply(tangent)]))
