"""The laws of mutual information: symmetry, data processing, the chain rule, and what conditioning does."""

from symbolic.kernel.terms import ZERO, eq, fn, forall, replace, var
from symbolic.kernel.types import arrow, product
from symbolic.language.functions import absolute, exp, fst, indicator, log, pair, snd
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import KL, MU, VG, VX, A, E, G, I, Pr, X, Y, given, mu, nu, o, pairing, r, v, x, y
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import Y as Y_NU
from symbolic.theorems.library.conditioning import change_of_measure, given_support, tower_pulled
from symbolic.theorems.library.divergence import DIVERGENCE, DOMINATED, FINITE, V, exponential_tangent, q
from symbolic.theorems.library.entropy import (
    U,
    chance,
    conditional,
    conditional_as_entropy,
    determined,
    determines,
    entropy,
    entropy_submodular,
    information_as_entropy,
)
from symbolic.theorems.library.means import possible

ENTRIES = Theorems()
_information = I(mu, X, Y)


@ENTRIES.state("library/information-symmetric", "Information", "it is symmetric", eq(_information, I(mu, Y, X)))
def information_symmetric(P: Argument) -> None:
    P.show(eq(_information, I(mu, Y, X)), unfold=[I, KL, Pr])


@ENTRIES.state(
    "library/data-processing",
    "Data processing",
    "a function of the second variable tells no more about the first",
    I(mu, X, U) <= _information,
    [dist(mu), determines(Y, U)],
)
def data_processing(P: Argument) -> None:
    determined(P, pairing(X, U), U)
    determined(P, pairing(pairing(X, U), Y), pairing(X, Y))
    submodular = P.apply(entropy_submodular(mu=mu, X=pairing(X, U), Y=Y, G=U, U=pairing(X, Y)))
    P.show(P.claim.conclusion, by=[submodular, information_as_entropy])


@ENTRIES.state(
    "library/data-processing-first",
    "Data processing",
    "a function of the first variable tells no more about the second",
    I(mu, U, Y) <= _information,
    [dist(mu), determines(X, U)],
)
def data_processing_first(P: Argument) -> None:
    P.calc(I(mu, U, Y)).eq(I(mu, Y, U), by=information_symmetric).le(I(mu, Y, X), by=data_processing).eq(
        _information, by=information_symmetric
    )


@ENTRIES.state(
    "library/data-processing-given",
    "Data processing",
    "given a value of G, for a function of the first variable and G",
    I(given(mu, G, G(o)), U, Y) <= I(given(mu, G, G(o)), X, Y),
    [dist(mu), possible, determines(pairing(X, G), U)],
)
def data_processing_given(P: Argument) -> None:
    here, wider = given(mu, G, G(o)), pairing(X, G)
    ratios = [
        log(Pr(here, pairing(seen, Y), pair(seen(v), Y(v))) / (Pr(here, seen, seen(v)) * Pr(here, Y, Y(v))))
        for seen in (wider, X)
    ]
    with P.assuming(ZERO < here(v)):
        constant = P.show(eq(G(v), G(o)), by=given_support(mu=mu, X=G, x=G(o), o=v))
        each = P.calc(ratios[0]).eq(replace(ratios[0], {G(v): G(o)}), by=constant).eq(ratios[1], unfold=[Pr, given])
    (
        P.calc(I(here, U, Y))
        .le(I(here, wider, Y), by=data_processing_first)
        .eq(E(here, fn(v, ratios[0])), unfold=[I, KL])
        .eq(E(here, fn(v, ratios[1])), by=each)
        .eq(I(here, X, Y), unfold=[I, KL])
    )


@ENTRIES.state(
    "library/chain-rule",
    "Chain rule",
    "for the information that a pair holds",
    eq(I(mu, X, pairing(Y, G)), I(mu, X, G) + conditional(X, Y, G)),
    [dist(mu)],
)
def chain_rule(P: Argument) -> None:
    regrouped = P.show(
        eq(entropy(mu, pairing(X, pairing(Y, G))), entropy(mu, pairing(pairing(X, Y), G))), unfold=[entropy, Pr]
    )
    P.show(P.claim.conclusion, by=[regrouped, information_as_entropy, conditional_as_entropy])


@ENTRIES.state(
    "library/chain-rule-first",
    "Chain rule",
    "with the pair in the first place",
    eq(I(mu, pairing(X, G), Y), I(mu, Y, G) + conditional(X, Y, G)),
    [dist(mu)],
)
def chain_rule_first(P: Argument) -> None:
    swapped = P.show(eq(conditional(Y, X, G), conditional(X, Y, G)), unfold=[I, KL, Pr])
    (
        P.calc(I(mu, pairing(X, G), Y))
        .eq(I(mu, Y, pairing(X, G)), by=information_symmetric)
        .eq(I(mu, Y, G) + conditional(X, Y, G), by=[chain_rule, swapped])
    )


_factored = forall(x, forall(y, eq(Pr(mu, pairing(X, Y), pair(x, y)), Pr(mu, X, x) * Pr(mu, Y, y))))


@ENTRIES.state(
    "library/information-independent",
    "Information",
    "independent variables have none",
    eq(_information, 0),
    [dist(mu), _factored],
)
def information_independent(P: Argument) -> None:
    apart = chance(X) * chance(Y)
    (
        P.calc(_information)
        .eq(MU.E(log(chance(pairing(X, Y)) / apart)), unfold=[I, KL])
        .eq(MU.E(log(apart / apart)), by=P.given(_factored))
        .eq(MU.E(0))
        .eq(0)
    )


@ENTRIES.state(
    "library/conditioning-independent",
    "Conditioning",
    "on a variable independent of Y, it does not lower the information",
    _information <= conditional(X, Y, G),
    [dist(mu), eq(I(mu, Y, G), 0)],
)
def conditioning_independent(P: Argument) -> None:
    determined(P, pairing(X, G), X)
    (
        P.calc(_information)
        .le(I(mu, pairing(X, G), Y), by=data_processing_first)
        .eq(I(mu, Y, G) + conditional(X, Y, G), by=chain_rule_first)
        .eq(conditional(X, Y, G))
    )


@ENTRIES.state(
    "library/conditioning-further",
    "Conditioning",
    "on more, which tells no more about Y, it does not lower the information",
    conditional(X, Y, U) <= conditional(X, Y, G),
    [dist(mu), determines(G, U), I(mu, Y, G) <= I(mu, Y, U)],
)
def conditioning_further(P: Argument) -> None:
    determined(P, pairing(X, G), pairing(X, U), P.given(determines(G, U)))
    more = P.apply(data_processing_first(mu=mu, X=pairing(X, G), U=pairing(X, U), Y=Y))
    P.show(P.claim.conclusion, by=[more, chain_rule_first, P.given(I(mu, Y, G) <= I(mu, Y, U))])


_both = var("u", product(VX, A))
_against_product = KL(mu, pairing(X, V), fn(_both, Pr(mu, X, fst(_both)) * q(snd(_both))))
_given_x = MU.E(KL(given(mu, X, X(o)), V, q))


@ENTRIES.state(
    "library/information-below-divergence",
    "Information",
    "it is at most the divergence from the product of one law with any table",
    I(mu, X, V) <= _against_product,
    DOMINATED,
)
def information_below_divergence(P: Argument) -> None:
    joined = chance(pairing(X, V))
    with P.assuming(possible):
        each = P.show(
            eq(log(joined / (chance(X) * q(V(o)))), log(joined / (chance(X) * chance(V))) + log(chance(V) / q(V(o))))
        )
    (
        P.calc(I(mu, X, V))
        .le(I(mu, X, V) + KL(mu, V, q))
        .eq(MU.E(log(joined / (chance(X) * chance(V))) + log(chance(V) / q(V(o)))), unfold=[I, KL])
        .eq(MU.E(log(joined / (chance(X) * q(V(o))))), by=each)
        .eq(_against_product, unfold=KL)
    )


@ENTRIES.state(
    "library/conditional-divergence",
    "Divergence",
    "the mean one of a conditional law from a table is that of the joint law from a product",
    eq(_given_x, _against_product),
    DOMINATED,
)
def conditional_divergence(P: Argument) -> None:
    ratio = fn(x, fn(v, log(Pr(given(mu, X, x), V, V(v)) / q(V(v)))))
    joined = chance(pairing(X, V))
    (
        P.calc(_given_x)
        .eq(MU.E(E(given(mu, X, X(o)), ratio(X(o)))), unfold=KL)
        .eq(MU.E(ratio(X(o), o)), by=tower_pulled(mu=mu, G=X, F=ratio))
        .eq(MU.E(log(joined / chance(X) / q(V(o)))), unfold=[Pr, given])
        .eq(MU.E(log(joined / (chance(X) * q(V(o))))))
        .eq(_against_product, unfold=KL)
    )


_phi, _image = var("phi", arrow(VX, VG)), var("x", VG)
_X, _Y = fn(o, _phi(X(o))), fn(r, _phi(Y_NU(r)))
_processed = KL(mu, _X, fn(_image, Pr(nu, _Y, _image)))


@ENTRIES.state(
    "library/divergence-processing",
    "Data processing",
    "a function does not raise a divergence",
    _processed <= DIVERGENCE,
    FINITE,
)
def divergence_processing(P: Argument) -> None:
    own, other = Pr(mu, _X, _image), Pr(nu, _Y, _image)
    ratio = fn(_image, own / other)
    with P.assuming(possible):
        wider = P.show(indicator(eq(Y_NU(r), X(o))) <= indicator(eq(_Y(r), _X(o))), cases=[eq(Y_NU(r), X(o))])
        likelier = P.show(Pr(nu, Y_NU, X(o)) <= Pr(nu, _Y, _X(o)), by=wider, unfold=Pr)
        P.calc(0).lt(Pr(nu, Y_NU, X(o))).le(Pr(nu, _Y, _X(o)), by=likelier)
        positive = P.show(ZERO < ratio(_X(o)))
    # Where `other` is 0 the ratio is an arbitrary real, and a change of measure needs a nonnegative function.
    size = fn(x, absolute(ratio(_phi(x))))
    weighted = MU.E(Pr(nu, Y_NU, X(o)) * size(X(o)) / chance(X))
    small = (
        P.calc(weighted)
        .le(E(nu, fn(r, size(Y_NU(r)))), by=change_of_measure(mu=mu, nu=nu, X=X, Y=Y_NU, h=size))
        .eq(E(nu, fn(r, Pr(mu, _X, _Y(r)) * 1 / Pr(nu, _Y, _Y(r)))))
        .le(MU.E(1), by=change_of_measure(mu=nu, nu=mu, X=_Y, Y=_X, h=fn(_image, 1)))
        .eq(1)
    )
    tangent = log(chance(X) / Pr(nu, Y_NU, X(o))) + Pr(nu, Y_NU, X(o)) * size(X(o)) / chance(X) - 1
    with P.assuming(possible):
        back = P.show(eq(exp(log(ratio(_X(o)))), size(X(o))), by=positive)
        each = P.show(
            log(ratio(_X(o))) <= tangent,
            by=[exponential_tangent(a=log(ratio(_X(o))), p=chance(X), q=Pr(nu, Y_NU, X(o))), back],
        )
    (
        P.calc(_processed)
        .eq(MU.E(log(ratio(_X(o)))), unfold=KL)
        .le(MU.E(tangent), by=each)
        .eq(DIVERGENCE + weighted - 1, unfold=KL)
        .le(DIVERGENCE, by=small)
    )
