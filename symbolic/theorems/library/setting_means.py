"""The means that a learning problem fixes: over a fair bit, a pair, and the example of a pair that is not used."""

from symbolic.kernel.terms import FALSE, TRUE, eq, fn, negation, num, var
from symbolic.kernel.types import BOOL, REAL, arrow, product
from symbolic.language.functions import exp, indicator, pair, total
from symbolic.language.probability import (
    LAWS,
    SAMPLE,
    STANDARD,
    SUPERSAMPLE,
    H,
    Q,
    Z,
    dist,
    i,
    iid,
    k,
    p,
    s,
    subgaussian,
    w,
    z,
)
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import MU, E, Pr, mu, o, sigma, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import copy, independent_coordinate, over_samples
from symbolic.theorems.library.information import information_independent
from symbolic.theorems.library.marginals import two_of_a_sample
from symbolic.theorems.library.means import weight_total
from symbolic.theorems.library.setting_laws import COIN, DRAWN, TWO, V, bits_mass, drawn_one, pairs_mass
from symbolic.theorems.library.supersample import (
    BITS_WEIGHT,
    GIVEN,
    PAIRS,
    PAIRS_WEIGHT,
    UNUSED,
    J,
    S,
    T,
    W,
    bits,
    flip_bits_given,
    ghost_sample,
    halves,
    over_bits,
    pairs,
    selected,
    standard_law,
    summary,
    value,
)

ENTRIES = Theorems(uses=[])
_one = var("F", arrow(PAIRS, BOOL, REAL))


@ENTRIES.state(
    "library/setting/fair-bit-given",
    "Supersample",
    "each bit stays fair given any function of the pairs",
    eq(GIVEN.E(_one(T, J(i))), GIVEN.E((_one(T, FALSE) + _one(T, TRUE)) / 2)),
    LAWS,
)
def fair_bit_given(P: Argument) -> None:
    kept, other = _one(T, J(i)), _one(T, negation(J(i)))
    flip = flip_bits_given(p=p, Q=Q, g=summary, x=value, F=fn(pairs, fn(bits, _one(pairs, bits(i)))), u=fn(k, TRUE))
    same = P.show(eq(GIVEN.E(other), GIVEN.E(kept)), by=P.apply(flip))
    each = P.show(eq(kept + other, _one(T, FALSE) + _one(T, TRUE)), cases=[J(i)])
    P.calc(GIVEN.E(kept)).eq(GIVEN.E((kept + other) / 2), by=same).eq(P.claim.conclusion.args[1], by=each)


_G, _pair = var("G", arrow(Z, Z, REAL)), var("x", arrow(BOOL, Z))


@ENTRIES.state(
    "library/setting/pair-law",
    "Supersample",
    "the two examples of a pair are independent draws",
    eq(SUPERSAMPLE.E(_G(T(i, FALSE), T(i, TRUE))), E(p, fn(z, E(p, _G(z))))),
    LAWS,
)
def pair_law(P: Argument) -> None:
    both = fn(_pair, _G(_pair(FALSE), _pair(TRUE)))
    P.know(pairs_mass(p=p, Q=Q))
    chain = P.calc(SUPERSAMPLE.E(both(T(i))))
    chain.eq(E(TWO, both), by=P.apply(drawn_one(mu=SUPERSAMPLE.weight, p=TWO, V=T, g=both, i=i)))
    chain.eq(P.claim.conclusion.args[1], by=P.apply(two_of_a_sample(p=p, G=_G, i=FALSE, k=TRUE)))


_F = var("F", arrow(SAMPLE, H, Z, REAL))


@ENTRIES.state(
    "library/setting/ghost",
    "Ghost example",
    "the example of a pair that is not used is a fresh one",
    eq(SUPERSAMPLE.E(_F(S, W, T(i, negation(J(i))))), SUPERSAMPLE.E(E(p, _F(S, W)))),
    LAWS,
)
def ghost(P: Argument) -> None:
    unused, here = fn(s, fn(copy, fn(w, _F(s, w, copy(i))))), _F(STANDARD.S, STANDARD.W)
    (
        P.calc(P.claim.conclusion.args[0])
        .eq(SUPERSAMPLE.E(unused(S, UNUSED, W)), unfold="selected")
        .eq(STANDARD.E(over_samples(copy, here(copy(i)))), by=ghost_sample(p=p, Q=Q, F=unused))
        .eq(STANDARD.E(E(p, here)), by=independent_coordinate)
        .eq(P.claim.conclusion.args[1], by=standard_law(p=p, Q=Q, F=fn(s, fn(w, E(p, _F(s, w))))))
    )


_ROLES, _bit = _F(S, W, T(i, negation(J(i)))), var("b", BOOL)


@ENTRIES.state(
    "library/setting/hidden-bit",
    "Supersample",
    "a bit stays fair given the sample, the hypothesis and the example of its pair that is not used",
    eq(SUPERSAMPLE.E(indicator(J(i)) * _ROLES), SUPERSAMPLE.E(_ROLES) / 2),
    LAWS,
)
def hidden_bit(P: Argument) -> None:
    learnt = fn(s, fn(copy, total(w, Q(s, w) * _F(s, w, copy(i)))))
    apart = over_samples(s, over_samples(copy, learnt(s, copy)))
    left = selected(pairs, fn(k, negation(bits(k))))
    at_bits = total(pairs, PAIRS_WEIGHT(pairs) * learnt(selected(pairs, bits), left))
    same, means = P.apply(halves(p=p, F=learnt, J=bits)), []
    P.show(dist(COIN), unfold=dist)
    for factor, share in ((fn(_bit, indicator(_bit)), num(1) / 2), (fn(_bit, 1), num(1))):
        one = P.apply(independent_coordinate(p=COIN, g=factor, k=i))
        mass = P.show(eq(over_bits(factor(bits(i))), share), by=one, unfold=iid)
        chain = P.calc(SUPERSAMPLE.E(factor(J(i)) * _ROLES))
        chain.eq(over_bits(factor(bits(i)) * at_bits), unfold=["supersample", "joint", "selected"])
        chain.eq(over_bits(factor(bits(i)) * apart), by=same).eq(over_bits(factor(bits(i))) * apart)
        means.append(chain.eq(share * apart, by=mass))
    P.show(P.claim.conclusion, by=means)


_TRAINED, _x = pair(S, W), var("x", product(SAMPLE, H))
_seen = fn(s, fn(w, indicator(eq(pair(s, w), _x))))


@ENTRIES.state(
    "library/setting/ghost-independent",
    "Ghost example",
    "it tells nothing about the sample and the hypothesis",
    eq(SUPERSAMPLE.I(T(i, negation(J(i))), _TRAINED), 0),
    LAWS,
)
def ghost_independent(P: Argument) -> None:
    unused, y, fresh = T(i, negation(J(i))), var("y", Z), ghost(p=p, Q=Q, i=i)
    alone = P.show(
        eq(SUPERSAMPLE.law(unused)(y), p(y)), by=P.apply(fresh(F=fn(s, fn(w, fn(z, indicator(eq(z, y))))))), unfold=Pr
    )
    both = P.apply(fresh(F=fn(s, fn(w, fn(z, indicator(eq(z, y)) * _seen(s, w))))))
    chain = P.calc(SUPERSAMPLE.law(pair(unused, _TRAINED))(pair(y, _x)))
    chain.eq(SUPERSAMPLE.E(indicator(eq(unused, y)) * _seen(S, W)), unfold=Pr)
    chain.eq(SUPERSAMPLE.E(E(p, fn(z, indicator(eq(z, y)) * _seen(S, W)))), by=both)
    chain.eq(p(y) * SUPERSAMPLE.law(_TRAINED)(_x), unfold=Pr)
    chain.eq(SUPERSAMPLE.law(unused)(y) * SUPERSAMPLE.law(_TRAINED)(_x), by=alone)
    P.show(P.claim.conclusion, by=[information_independent, chain])


@ENTRIES.state(
    "library/setting/bits-hidden",
    "Supersample",
    "without the pairs, the sample and the hypothesis tell nothing about the bits",
    eq(SUPERSAMPLE.I(J, _TRAINED), 0),
    LAWS,
)
def bits_hidden(P: Argument) -> None:
    y, learnt = var("y", J.type), fn(s, fn(copy, total(w, Q(s, w) * _seen(s, w))))
    weights, chosen = ["supersample", "standard", "joint", "Pr"], selected(pairs, y)
    at_bits = P.apply(halves(p=p, F=learnt, J=y))
    apart = P.calc(over_samples(s, over_samples(copy, learnt(s, copy)))).eq(
        STANDARD.E(_seen(STANDARD.S, STANDARD.W)) * total(copy, iid(p, copy)), unfold=weights
    )
    apart.eq(STANDARD.E(_seen(STANDARD.S, STANDARD.W)) * 1, by=weight_total(mu=fn(s, iid(p, s))))
    apart.eq(SUPERSAMPLE.law(_TRAINED)(_x), by=P.apply(standard_law(p=p, Q=Q, F=_seen)), unfold=Pr)
    chain = P.calc(SUPERSAMPLE.law(pair(J, _TRAINED))(pair(y, _x)))
    chain.eq(BITS_WEIGHT(y) * total(pairs, PAIRS_WEIGHT(pairs) * learnt(chosen, chosen)), unfold=weights)
    chain.eq(BITS_WEIGHT(y) * SUPERSAMPLE.law(_TRAINED)(_x), by=[at_bits, apart])
    chain.eq(SUPERSAMPLE.law(J)(y) * SUPERSAMPLE.law(_TRAINED)(_x), by=P.apply(bits_mass(p=p, Q=Q, u=y)), unfold=iid)
    P.show(P.claim.conclusion, by=[information_independent, chain])


_g = var("g", arrow(Z, REAL))


@ENTRIES.state(
    "library/drawn/subgaussian",
    "Independent draws",
    "a function of one is subgaussian as it is under their law",
    eq(MU.subgaussian(_g(V(o, i)), sigma), subgaussian(p, _g, sigma)),
    DRAWN,
)
def drawn_subgaussian(P: Argument) -> None:
    one, moment = drawn_one(mu=mu, p=p, V=V, i=i), fn(z, exp(t * (_g(z) - E(p, _g))))
    same = P.calc(MU.E(exp(t * (_g(V(o, i)) - MU.E(_g(V(o, i)))))))
    same.eq(MU.E(moment(V(o, i))), by=P.apply(one(g=_g))).eq(E(p, moment), by=one(g=moment))
    P.show(P.claim.conclusion, by=same, unfold=subgaussian)
