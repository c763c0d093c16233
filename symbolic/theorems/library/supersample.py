"""The supersample: its two halves are independent samples, and its bits are fair and independent of the pairs."""

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.terms import FALSE, TRUE, ZERO, Term, eq, fn, fresh, make, negation, num, var
from symbolic.kernel.types import BOOL, REAL, arrow, product
from symbolic.language.functions import choose, fst, indicator, pair, snd, total
from symbolic.language.probability import (
    LAWS,
    SAMPLE,
    STANDARD,
    SUBSET,
    SUPERSAMPLE,
    H,
    N,
    Q,
    Z,
    empirical_risk,
    i,
    iid,
    joint,
    k,
    loss,
    p,
    risk,
    s,
    u,
    w,
)
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import VG, Pr, given, prod
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import copy, over_samples
from symbolic.theorems.library.means import weight_total
from symbolic.theorems.library.products import product_of_ones, sum_bijection, sum_involution

ENTRIES = Theorems()
selected = DEFINITIONS["selected"]
PAIRS = arrow(N, BOOL, Z)
T, J, S, W = SUPERSAMPLE.T, SUPERSAMPLE.J, SUPERSAMPLE.S, SUPERSAMPLE.W
pairs, bits = var("T", PAIRS), var("J", SUBSET)
"""Values of `T` and `J`."""
PAIRS_WEIGHT, BITS_WEIGHT = fn(pairs, prod(i, iid(p, pairs(i)))), fn(bits, prod(i, num(1) / 2))


def flipped(these: Term, where: Term) -> Term:
    """The bits, with those in a subset negated."""
    j = fresh("j", N, [these, where])
    return fn(j, make("if", where(j), negation(these(j)), these(j)))


def flipped_at(these: Term, position: Term) -> Term:
    j = fresh("j", N, [position])
    return flipped(these, fn(j, eq(j, position)))


UNUSED = selected(T, fn(i, negation(J(i))))
"""The half of `T` that the learner does not see."""
summary, value = var("g", arrow(PAIRS, VG)), var("x", VG)
GIVEN = SUPERSAMPLE.at(summary(T), value)
"""The supersample given that some function of the pairs has some value."""

_halves, _trained = var("F", arrow(SAMPLE, SAMPLE, H, REAL)), var("F", arrow(SAMPLE, H, REAL))
_drawn, _two = var("F", arrow(PAIRS, SUBSET, REAL)), var("F", arrow(SAMPLE, SAMPLE, REAL))
_chance = Pr(SUPERSAMPLE.weight, SUPERSAMPLE.function(summary(T)), value)
_bit, _of_bits = var("b", BOOL), var("F", arrow(SUBSET, REAL))
_chosen, _left = selected(pairs, bits), selected(pairs, fn(i, negation(bits(i))))
_WEIGHTS = ("supersample", "standard", joint)


def over_bits(body: Term) -> Term:
    return total(bits, BITS_WEIGHT(bits) * body)


@ENTRIES.state("library/bits-total", "Fair bits", "their weights sum to 1", eq(total(bits, BITS_WEIGHT(bits)), 1))
def bits_total(P: Argument) -> None:
    (
        P.calc(total(bits, BITS_WEIGHT(bits)))
        .eq(prod(i, total(_bit, num(1) / 2)), by=law("prod-sum")(K=fn(i, fn(_bit, num(1) / 2))))
        .eq(prod(i, 1))
        .eq(1, by=product_of_ones)
    )


@ENTRIES.state(
    "library/bits-symmetric",
    "Fair bits",
    "flipping those in a subset keeps their law",
    eq(over_bits(_of_bits(flipped(bits, u))), over_bits(_of_bits(bits))),
)
def bits_symmetric(P: Argument) -> None:
    twice = P.show(eq(flipped(flipped(bits, u), u)(i), bits(i)), cases=[u(i)])
    P.show(eq(flipped(flipped(bits, u), u), bits), by=twice)
    P.apply(sum_involution(h=fn(bits, BITS_WEIGHT(bits) * _of_bits(bits)), swap=fn(bits, flipped(bits, u))))


@ENTRIES.state(
    "library/halves",
    "Supersample",
    "whatever the bits, the two halves are independent samples",
    eq(total(pairs, PAIRS_WEIGHT(pairs) * _two(_chosen, _left)), over_samples(s, over_samples(copy, _two(s, copy)))),
)
def halves(P: Argument) -> None:
    both = var("v", product(SAMPLE, SAMPLE))
    split = fn(pairs, pair(_chosen, _left))
    merged = fn(both, fn(i, fn(_bit, choose(eq(_bit, bits(i)), fst(both)(i), snd(both)(i)))))
    term = fn(both, iid(p, fst(both)) * iid(p, snd(both)) * _two(fst(both), snd(both)))
    entry = P.show(eq(merged(split(pairs))(i, _bit), pairs(i, _bit)), unfold=selected, cases=[bits(i), _bit])
    P.show(eq(merged(split(pairs)), pairs), by=entry)
    first = P.show(eq(selected(merged(both), bits), fst(both)), unfold=selected)
    entry = P.show(eq(merged(both)(i, negation(bits(i))), snd(both)(i)), cases=[bits(i)])
    second = P.show(eq(selected(merged(both), fn(i, negation(bits(i)))), snd(both)), by=entry, unfold=selected)
    P.show(eq(split(merged(both)), both), by=[first, second])
    one = P.show(eq(iid(p, pairs(i)), p(_chosen(i)) * p(_left(i))), unfold=[iid, selected], cases=[bits(i)])
    weight = (
        P.calc(PAIRS_WEIGHT(pairs))
        .eq(prod(i, p(_chosen(i)) * p(_left(i))), by=one)
        .eq(iid(p, _chosen) * iid(p, _left), by=law("prod-mul"), unfold=iid)
    )
    (
        P.calc(total(pairs, PAIRS_WEIGHT(pairs) * _two(_chosen, _left)))
        .eq(total(pairs, term(split(pairs))), by=weight)
        .eq(total(both, term(both)), by=sum_bijection(h=term, to=split, back=merged))
        .eq(over_samples(s, over_samples(copy, _two(s, copy))))
    )


@ENTRIES.state(
    "library/ghost-sample",
    "Supersample",
    "the unused half is a sample that is independent of the selected half and the hypothesis",
    eq(SUPERSAMPLE.E(_halves(S, UNUSED, W)), STANDARD.E(total(s, iid(p, s) * _halves(STANDARD.S, s, STANDARD.W)))),
)
def ghost_sample(P: Argument) -> None:
    learnt = fn(s, fn(copy, total(w, Q(s, w) * _halves(s, copy, w))))
    apart = over_samples(s, over_samples(copy, learnt(s, copy)))
    (
        P.calc(SUPERSAMPLE.E(_halves(S, UNUSED, W)))
        .eq(over_bits(total(pairs, PAIRS_WEIGHT(pairs) * learnt(_chosen, _left))), unfold=_WEIGHTS)
        .eq(over_bits(apart), by=halves(F=learnt))
        .eq(total(bits, BITS_WEIGHT(bits)) * apart)
        .eq(1 * apart, by=bits_total)
        .eq(P.claim.conclusion.args[1], unfold=_WEIGHTS)
    )


@ENTRIES.state(
    "library/supersample-standard",
    "Supersample",
    "the selected half and the hypothesis have the standard law",
    eq(SUPERSAMPLE.E(_trained(S, W)), STANDARD.E(_trained(STANDARD.S, STANDARD.W))),
    LAWS,
)
def standard_law(P: Argument) -> None:
    here = _trained(STANDARD.S, STANDARD.W)
    (
        P.calc(SUPERSAMPLE.E(_trained(S, W)))
        .eq(STANDARD.E(total(s, iid(p, s) * here)), by=ghost_sample(F=fn(s, fn(copy, _trained(s)))))
        .eq(STANDARD.E(over_samples(s, here)))
        .eq(STANDARD.E(here))
    )


def same_gap(P: Argument, power: int = 1) -> Lemma:
    """A moment of the gap is the same in both settings."""
    gap = risk(p, loss, w) - empirical_risk(loss, s, w)
    return P.apply(standard_law(p=p, Q=Q, F=fn(s, fn(w, gap if power == 1 else gap**power))))


@ENTRIES.state(
    "library/pairs-and-bits",
    "Supersample",
    "the pairs and the bits are independent, and the bits are fair",
    eq(
        SUPERSAMPLE.E(_drawn(T, J)),
        total(pairs, PAIRS_WEIGHT(pairs) * total(bits, BITS_WEIGHT(bits) * _drawn(pairs, bits))),
    ),
    LAWS,
)
def pairs_and_bits(P: Argument) -> None:
    (
        P.calc(SUPERSAMPLE.E(_drawn(T, J)))
        .eq(
            total(pairs, PAIRS_WEIGHT(pairs) * over_bits(total(w, Q(_chosen, w)) * _drawn(pairs, bits))),
            unfold=_WEIGHTS,
        )
        .eq(total(pairs, PAIRS_WEIGHT(pairs) * over_bits(1 * _drawn(pairs, bits))), by=weight_total)
    )


@ENTRIES.state(
    "library/flip-bits",
    "Supersample",
    "flipping the bits in a subset keeps the law of the pairs and the bits",
    eq(SUPERSAMPLE.E(_drawn(T, flipped(J, u))), SUPERSAMPLE.E(_drawn(T, J))),
    LAWS,
)
def flip_bits(P: Argument) -> None:
    after = fn(pairs, fn(bits, _drawn(pairs, flipped(bits, u))))
    (
        P.calc(SUPERSAMPLE.E(after(T, J)))
        .eq(total(pairs, PAIRS_WEIGHT(pairs) * over_bits(after(pairs, bits))), by=pairs_and_bits(F=after))
        .eq(total(pairs, PAIRS_WEIGHT(pairs) * over_bits(_drawn(pairs, bits))), by=bits_symmetric(F=_drawn(pairs), u=u))
        .eq(SUPERSAMPLE.E(_drawn(T, J)), by=pairs_and_bits(F=_drawn))
    )


@ENTRIES.state(
    "library/flip-bits-given",
    "Supersample",
    "flipping bits keeps that law given any function of the pairs",
    eq(GIVEN.E(_drawn(T, flipped(J, u))), GIVEN.E(_drawn(T, J))),
    LAWS,
)
def flip_bits_given(P: Argument) -> None:
    inside = fn(pairs, fn(bits, indicator(eq(summary(pairs), value)) * _drawn(pairs, bits) / _chance))
    (
        P.calc(GIVEN.E(_drawn(T, flipped(J, u))))
        .eq(SUPERSAMPLE.E(inside(T, flipped(J, u))), unfold=given)
        .eq(SUPERSAMPLE.E(inside(T, J)), by=flip_bits(F=inside, u=u))
        .eq(GIVEN.E(_drawn(T, J)), unfold=given)
    )


_one = var("F", arrow(PAIRS, BOOL, REAL))


@ENTRIES.state(
    "library/fair-bit",
    "Supersample",
    "each bit is fair, and independent of the pairs",
    eq(SUPERSAMPLE.E(_one(T, J(i))), SUPERSAMPLE.E((_one(T, FALSE) + _one(T, TRUE)) / 2)),
    LAWS,
)
def fair_bit(P: Argument) -> None:
    kept, other = _one(T, J(i)), _one(T, negation(J(i)))
    flip = P.apply(flip_bits(p=p, Q=Q, F=fn(pairs, fn(bits, _one(pairs, bits(i)))), u=fn(k, TRUE)))
    same = P.show(eq(SUPERSAMPLE.E(other), SUPERSAMPLE.E(kept)), by=flip)
    each = P.show(eq(kept + other, _one(T, FALSE) + _one(T, TRUE)), cases=[J(i)])
    (
        P.calc(SUPERSAMPLE.E(kept))
        .eq(SUPERSAMPLE.E((kept + other) / 2), by=same)
        .eq(SUPERSAMPLE.E((_one(T, FALSE) + _one(T, TRUE)) / 2), by=each)
    )


_event = eq(summary(T), value)


@ENTRIES.state(
    "library/bits-and-event",
    "Supersample",
    "the bits are independent of any function of the pairs",
    eq(SUPERSAMPLE.E(indicator(_event) * _of_bits(J)), SUPERSAMPLE.Pr(_event) * over_bits(_of_bits(bits))),
    LAWS,
)
def bits_and_event(P: Argument) -> None:
    flag = indicator(eq(summary(pairs), value))
    mass = total(pairs, PAIRS_WEIGHT(pairs) * flag)
    chance = (
        P.calc(SUPERSAMPLE.Pr(_event))
        .eq(total(pairs, PAIRS_WEIGHT(pairs) * over_bits(flag)), by=pairs_and_bits(F=fn(pairs, fn(bits, flag))))
        .eq(mass * total(bits, BITS_WEIGHT(bits)))
        .eq(mass * 1, by=bits_total)
    )
    both = fn(pairs, fn(bits, flag * _of_bits(bits)))
    (
        P.calc(SUPERSAMPLE.E(both(T, J)))
        .eq(total(pairs, PAIRS_WEIGHT(pairs) * over_bits(both(pairs, bits))), by=pairs_and_bits(F=both))
        .eq(mass * 1 * over_bits(_of_bits(bits)))
        .eq(SUPERSAMPLE.Pr(_event) * over_bits(_of_bits(bits)), by=chance)
    )


@ENTRIES.state(
    "library/bits-given",
    "Supersample",
    "the bits stay fair given any function of the pairs",
    eq(GIVEN.E(_of_bits(J)), over_bits(_of_bits(bits))),
    [*LAWS, ZERO < _chance],
)
def bits_given(P: Argument) -> None:
    (
        P.calc(GIVEN.E(_of_bits(J)))
        .eq(SUPERSAMPLE.E(indicator(_event) * _of_bits(J)) / _chance, unfold=given)
        .eq(_chance * over_bits(_of_bits(bits)) / _chance, by=bits_and_event(g=summary, F=_of_bits), unfold=Pr)
        .eq(over_bits(_of_bits(bits)))
    )
