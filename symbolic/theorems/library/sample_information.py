"""Which parts of a sample and a supersample are independent, and what follows for their information."""

from symbolic.kernel.terms import ONE, Term, eq, fn, negation, var
from symbolic.kernel.types import arrow
from symbolic.language.functions import indicator, pair, total
from symbolic.language.probability import LAWS, STANDARD, SUBSET, SUPERSAMPLE, Q, Z, i, k, p, restricted, s, u, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import VY, E, Pr, y
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import over_samples, resample_one, updated
from symbolic.theorems.library.information import data_processing, information_independent
from symbolic.theorems.library.marginals import example_law, sample_law
from symbolic.theorems.library.products import EVERYTHING
from symbolic.theorems.library.subset_information import information_superadditive
from symbolic.theorems.library.supersample import (
    PAIRS_WEIGHT,
    J,
    T,
    bits,
    over_bits,
    pairs,
    pairs_and_bits,
    summary,
    value,
)

ENTRIES = Theorems()
S, W, _y = STANDARD.S, STANDARD.W, var("y", Z)


@ENTRIES.state(
    "library/examples-independent",
    "Independence",
    "the examples in a subset tell nothing about another",
    eq(STANDARD.I(restricted(S, u), S(k)), 0),
    [*LAWS, negation(u(k))],
)
def examples_independent(P: Argument) -> None:
    seen = var("x", restricted(s, u).type)
    flag, mass = fn(s, indicator(eq(restricted(s, u), seen))), STANDARD.law(restricted(S, u))(seen)
    both = fn(s, flag(s) * indicator(eq(s(k), _y)))
    outside = P.given(negation(u(k)))
    entry = P.show(
        eq(restricted(updated(s, k, z), u)(i, _y), restricted(s, u)(i, _y)),
        by=outside,
        unfold=restricted,
        cases=[eq(i, k)],
    )
    unseen = P.show(eq(restricted(updated(s, k, z), u), restricted(s, u)), by=entry)
    first = P.show(eq(mass, over_samples(s, flag(s))), by=sample_law(f=flag), unfold=Pr)
    second = P.show(eq(STANDARD.law(S(k))(_y), p(_y)), by=example_law(g=fn(z, indicator(eq(z, _y))), i=k), unfold=Pr)
    factored = (
        P.calc(STANDARD.law(pair(restricted(S, u), S(k)))(pair(seen, _y)))
        .eq(STANDARD.E(both(S)), unfold=Pr)
        .eq(over_samples(s, both(s)), by=sample_law(f=both))
        .eq(over_samples(s, E(p, fn(z, both(updated(s, k, z))))), by=resample_one(p=p, k=k, f=both))
        .rewrite(unseen)
        .eq(over_samples(s, flag(s)) * p(_y))
        .eq(mass * STANDARD.law(S(k))(_y), by=[first, second])
    )
    P.show(P.claim.conclusion, by=[information_independent, factored])


@ENTRIES.state(
    "library/examples-below-subset",
    "Information",
    "the examples in a subset tell at least as much together as one by one",
    total(i, indicator(u(i)) * STANDARD.I(W, S(i))) <= STANDARD.I(W, restricted(S, u)),
    LAWS,
)
def examples_below_subset(P: Argument) -> None:
    P.apply(information_superadditive(mu=STANDARD.weight, X=W, V=S, u=u), by=examples_independent)


@ENTRIES.state(
    "library/examples-below-sample",
    "Information",
    "the sample tells at least as much as its examples one by one",
    total(i, STANDARD.I(W, S(i))) <= STANDARD.I(W, S),
    LAWS,
)
def examples_below_sample(P: Argument) -> None:
    (
        P.calc(total(i, STANDARD.I(W, S(i))))
        .le(STANDARD.I(W, restricted(S, EVERYTHING)), by=examples_below_subset(u=EVERYTHING))
        .le(STANDARD.I(W, S), by=data_processing)
    )


_h = var("h", arrow(SUBSET, VY))


@ENTRIES.state(
    "library/bits-independent",
    "Independence",
    "a function of the bits tells nothing about a function of the pairs",
    eq(SUPERSAMPLE.I(_h(J), summary(T)), 0),
    LAWS,
)
def bits_independent(P: Argument) -> None:
    of_bits, of_pairs = indicator(eq(_h(bits), y)), indicator(eq(summary(pairs), value))

    def mean(body: Term) -> Lemma:
        return pairs_and_bits(p=p, Q=Q, F=fn(pairs, fn(bits, body)))

    first, second = SUPERSAMPLE.law(_h(J))(y), SUPERSAMPLE.law(summary(T))(value)
    bits_mass, pairs_mass, whole = (
        over_bits(of_bits),
        total(pairs, PAIRS_WEIGHT(pairs) * of_pairs),
        total(pairs, PAIRS_WEIGHT(pairs)) * over_bits(ONE),
    )
    one = P.calc(whole).eq(SUPERSAMPLE.E(1), by=mean(ONE)).eq(1)
    laws = [
        P.show(eq(first, total(pairs, PAIRS_WEIGHT(pairs)) * bits_mass), by=mean(of_bits), unfold=Pr),
        P.show(eq(second, pairs_mass * over_bits(ONE)), by=mean(of_pairs), unfold=Pr),
    ]
    factored = (
        P.calc(SUPERSAMPLE.law(pair(_h(J), summary(T)))(pair(y, value)))
        .eq(1 * (bits_mass * pairs_mass), by=mean(of_bits * of_pairs), unfold=Pr)
        .eq(whole * (bits_mass * pairs_mass), by=one)
        .eq(first * second, by=laws)
    )
    P.show(P.claim.conclusion, by=[information_independent, factored])
