"""The KL divergence from any law is an information plus the divergences of the marginals."""

from symbolic.kernel.logic import assume
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, conjunction, conjuncts, eq, fn, forall, implies, var
from symbolic.kernel.types import REAL, arrow
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import fst, log, pair, snd
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import (
    KL,
    MU,
    VG,
    VX,
    G,
    I,
    Pr,
    X,
    Y,
    given,
    independent,
    mu,
    o,
    pairing,
)
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import tower_pulled
from symbolic.theorems.library.laws.notation import MASS, mass, sampled, word
from symbolic.theorems.library.laws.products import ONE, TWO, UNFOLDED, know_support
from symbolic.theorems.library.laws.support import dominated
from symbolic.theorems.library.means import possible

ENTRIES = Theorems(uses=[])
_prior, _posterior = var("q", arrow(VX, REAL)), given(mu, G, G(o))
_jointly = Pr(mu, pairing(X, G), pair(X(o), G(o)))


def _bayes(P: Argument) -> Lemma:
    return P.show(eq(Pr(_posterior, X, X(o)), _jointly / Pr(mu, G, G(o))), unfold=[Pr, given])


@ENTRIES.state(
    "library/laws/posterior-support",
    "Conditional law",
    "the value at a possible outcome has positive probability, given any other value there",
    ZERO < Pr(_posterior, X, X(o)),
    [dist(mu), possible],
    role="routine",
)
def posterior_support(P: Argument) -> None:
    P.calc(0).lt(_jointly / Pr(mu, G, G(o))).eq(P.claim.conclusion.args[1], by=_bayes(P))


@ENTRIES.state(
    "library/laws/golden-formula",
    "Golden formula",
    "the mean divergence of a conditional law from a prior is the information plus the divergence of the marginal",
    eq(MU.E(KL(_posterior, X, _prior)), I(mu, X, G) + KL(mu, X, _prior)),
    [dist(mu), forall(o, implies(possible, ZERO < _prior(X(o))))],
    role="estimate",
)
def golden_formula(P: Argument) -> None:
    value, own, known = var("x", VG), Pr(mu, X, X(o)), Pr(mu, G, G(o))
    ratio = fn(value, fn(o, log(Pr(given(mu, G, value), X, X(o)) / _prior(X(o)))))
    apart = log(_jointly / (own * known)) + log(own / _prior(X(o)))
    with P.assuming(possible):
        each = P.calc(ratio(G(o), o)).rewrite(_bayes(P)).eq(apart)
    averaged = P.apply(tower_pulled(mu=mu, G=G, F=ratio))
    chain = P.calc(P.claim.conclusion.args[0]).eq(MU.E(ratio(G(o), o)), by=averaged, unfold=KL)
    chain.eq(MU.E(apart), by=each).eq(P.claim.conclusion.args[1], unfold=[I, KL])


_joint, _priors = sampled(mu, pairing(X, Y)), (ONE.laws[1], TWO.laws[1])
_product, _marginals = WORDS["product_law"](*_priors), (sampled(mu, X), sampled(mu, Y))
_LAWS = [dist(mu), dist(ONE.nu), dist(TWO.nu)]
_others = Pr(ONE.nu, ONE.Y, X(o)), Pr(TWO.nu, TWO.Y, Y(o))
_apart = independent(ONE.nu, TWO.nu)
_two = var("u", _apart.type.parts[0])
_both = fn(_two, pair(ONE.Y(fst(_two)), TWO.Y(snd(_two))))


@ENTRIES.state(
    "library/laws/kl-from-product",
    "Chain rule",
    "the KL divergence of a joint law from a product is the information plus the divergences of the marginals",
    conjunction(
        [
            *(word("dominated", *laws) for laws in zip(_marginals, _priors, strict=True)),
            eq(
                word("KL", _joint, _product),
                I(mu, X, Y) + word("KL", _marginals[0], _priors[0]) + word("KL", _marginals[1], _priors[1]),
            ),
        ]
    ),
    [*_LAWS, word("dominated", _joint, _product)],
)
def kl_from_product(P: Argument) -> None:
    together, (first, second) = Pr(mu, pairing(X, Y), pair(X(o), Y(o))), (Pr(mu, X, X(o)), Pr(mu, Y, Y(o)))
    spelled = word("dominated", _joint, sampled(_apart, _both))
    P.keep(algebra(spelled, assume(P.claim.given[-1]), unfolding=["law_of", "product_law", "joint"]))
    know_support(P, mu, pairing(X, Y), _apart, _both, o)
    apart = log(together / (first * second)) + log(first / _others[0]) + log(second / _others[1])
    with P.assuming(possible):
        product = P.calc(0).lt(Pr(_apart, _both, pair(X(o), Y(o)))).eq(_others[0] * _others[1], unfold=[Pr, "joint"])
        for other, prior, value in zip(_others, _priors, (X, Y), strict=True):
            P.calc(0).lt(other, by=P.show(ZERO < other, by=product)).eq(mass(prior, value(o)), unfold=[*MASS, Pr])
        each = P.show(eq(log(together / (_others[0] * _others[1])), apart))
    for value, factor in zip((X, Y), (ONE, TWO), strict=True):
        P.apply(dominated(mu=mu, X=value, nu=factor.nu, Y=factor.Y))
    chain = P.calc(word("KL", _joint, _product)).eq(MU.E(log(together / (_others[0] * _others[1]))), unfold=UNFOLDED)
    chain.eq(MU.E(apart), by=each).eq(conjuncts(P.claim.conclusion)[-1].args[1], unfold=[I, KL, *UNFOLDED])
