"""The laws of the examples, the pairs and the bits of a learning problem, and what they say of informations."""

from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, negation, num, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import choose, exp, indicator, log, pair, total
from symbolic.language.probability import (
    LAWS,
    SAMPLE,
    STANDARD,
    SUPERSAMPLE,
    H,
    Q,
    Standard,
    Z,
    dist,
    i,
    iid,
    k,
    n,
    p,
    restricted,
    s,
    u,
    w,
    z,
)
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import KL, MU, VX, VY, E, I, O, Pr, X, mu, o, prod
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import shannon
from symbolic.theorems.library.conditioning import probability_positive as positive
from symbolic.theorems.library.independence import independent_coordinate, over_samples, resample_one, updated
from symbolic.theorems.library.information import data_processing, information_independent
from symbolic.theorems.library.marginals import sample_law, two_of_a_sample
from symbolic.theorems.library.products import EVERYTHING, exp_of_sum
from symbolic.theorems.library.subset_information import (
    information_superadditive,
    restricted_agreeing,
    restricted_member,
)
from symbolic.theorems.library.supersample import (
    BITS_WEIGHT,
    GIVEN,
    PAIRS_WEIGHT,
    J,
    S,
    T,
    W,
    bits,
    bits_given,
    bits_total,
    pairs,
    pairs_and_bits,
    selected,
    standard_law,
    summary,
    value,
)

ENTRIES = Theorems(uses=[])
V, f = var("V", arrow(O, SAMPLE)), var("f", arrow(SAMPLE, REAL))
DRAWN = (dist(mu), dist(p), forall(s, eq(Pr(mu, V, s), iid(p, s))))
"""The entries of V are drawn independently from p."""
_y, _pair, _bit = var("y", Z), var("x", arrow(BOOL, Z)), var("b", BOOL)
COIN, TWO = fn(_bit, num(1) / 2), fn(_pair, iid(p, _pair))


@ENTRIES.state(
    "library/drawn/mean",
    "Independent draws",
    "the mean of a function of them",
    eq(MU.E(f(V(o))), over_samples(s, f(s))),
    DRAWN,
)
def drawn_mean(P: Argument) -> None:
    chain = P.calc(MU.E(f(V(o)))).eq(total(s, Pr(mu, V, s) * f(s)), unfold=Pr)
    chain.eq(over_samples(s, f(s)), by=P.given(DRAWN[-1]))


_g, _G = var("g", arrow(Z, REAL)), var("G", arrow(Z, Z, REAL))


@ENTRIES.state("library/drawn/one", "Independent draws", "the law of one", eq(MU.E(_g(V(o, i))), E(p, _g)), DRAWN)
def drawn_one(P: Argument) -> None:
    chain = P.calc(MU.E(_g(V(o, i)))).eq(over_samples(s, _g(s(i))), by=drawn_mean(mu=mu, p=p, V=V, f=fn(s, _g(s(i)))))
    chain.eq(E(p, _g), by=independent_coordinate)


@ENTRIES.state(
    "library/drawn/two",
    "Independent draws",
    "the law of those at two positions, which may be the same",
    eq(MU.E(_G(V(o, i), V(o, k))), choose(eq(i, k), E(p, fn(z, _G(z, z))), E(p, fn(z, E(p, _G(z)))))),
    DRAWN,
)
def drawn_two(P: Argument) -> None:
    both, (_, once, twice) = fn(s, _G(s(i), s(k))), P.claim.conclusion.args[1].args
    with P.assuming(eq(i, k)) as same:
        chain = P.calc(MU.E(both(V(o)))).eq(MU.E(_G(V(o, k), V(o, k))), by=same)
        first = chain.eq(once, by=drawn_one(mu=mu, p=p, V=V, g=fn(z, _G(z, z)), i=k))
    with P.assuming(negation(eq(i, k))):
        chain = P.calc(MU.E(both(V(o)))).eq(over_samples(s, both(s)), by=drawn_mean(mu=mu, p=p, V=V, f=both))
        second = chain.eq(twice, by=two_of_a_sample(G=_G, i=i, k=k))
    P.show(P.claim.conclusion, by=[first, second], cases=[eq(i, k)])


@ENTRIES.state(
    "library/drawn/independent",
    "Independent draws",
    "those in a subset tell nothing about another",
    eq(MU.I(restricted(V(o), u), V(o, k)), 0),
    [*DRAWN, negation(u(k))],
)
def drawn_independent(P: Argument) -> None:
    seen, part, mean = var("x", restricted(s, u).type), restricted(V(o), u), drawn_mean(mu=mu, p=p, V=V)
    flag = fn(s, indicator(eq(restricted(s, u), seen)))
    both = fn(s, flag(s) * indicator(eq(s(k), _y)))
    same = eq(restricted(updated(s, k, z), u)(i, _y), restricted(s, u)(i, _y))
    entry = P.show(same, by=P.given(negation(u(k))), unfold=restricted, cases=[eq(i, k)])
    unseen = P.show(eq(restricted(updated(s, k, z), u), restricted(s, u)), by=entry)
    first = P.show(eq(MU.law(part)(seen), over_samples(s, flag(s))), by=mean(f=flag), unfold=Pr)
    one = drawn_one(mu=mu, p=p, V=V, g=fn(z, indicator(eq(z, _y))), i=k)
    second = P.show(eq(MU.law(V(o, k))(_y), p(_y)), by=one, unfold=Pr)
    factored = (
        P.calc(MU.law(pair(part, V(o, k)))(pair(seen, _y)))
        .eq(MU.E(both(V(o))), unfold=Pr)
        .eq(over_samples(s, both(s)), by=mean(f=both))
        .eq(over_samples(s, E(p, fn(z, both(updated(s, k, z))))), by=resample_one(p=p, k=k, f=both))
        .rewrite(unseen)
        .eq(over_samples(s, flag(s)) * p(_y))
        .eq(MU.law(part)(seen) * MU.law(V(o, k))(_y), by=[first, second])
    )
    P.show(P.claim.conclusion, by=[information_independent, factored])


@ENTRIES.state(
    "library/drawn/superadditive",
    "Superadditivity of information",
    "independent draws tell at least as much together as one by one",
    total(i, MU.I(X(o), V(o, i))) <= I(mu, X, V),
    DRAWN,
)
def drawn_superadditive(P: Argument) -> None:
    P.know(drawn_independent(mu=mu, p=p, V=V))
    whole = P.apply(information_superadditive(mu=mu, X=X, V=V, u=EVERYTHING))
    chain = P.calc(P.claim.conclusion.args[0]).le(MU.I(X(o), restricted(V(o), EVERYTHING)), by=whole)
    chain.le(I(mu, X, V), by=data_processing)


@ENTRIES.state(
    "library/setting/sample",
    "Standard setting",
    "the probability of a sample",
    eq(STANDARD.law(STANDARD.S)(s), iid(p, s)),
    LAWS,
)
def sample_mass(P: Argument) -> None:
    other = var("t", SAMPLE)
    P.show(P.claim.conclusion, by=sample_law(p=p, Q=Q, f=fn(other, indicator(eq(other, s)))), unfold=Pr)


@ENTRIES.state(
    "library/setting/selected",
    "Supersample",
    "the probability of the selected half",
    eq(SUPERSAMPLE.law(S)(s), iid(p, s)),
    LAWS,
)
def selected_mass(P: Argument) -> None:
    other = var("t", SAMPLE)
    same = standard_law(p=p, Q=Q, F=fn(other, fn(w, indicator(eq(other, s)))))
    P.calc(SUPERSAMPLE.law(S)(s)).eq(STANDARD.law(STANDARD.S)(s), by=same, unfold=Pr).eq(iid(p, s), by=sample_mass)


_pairs, _bits = var("t", pairs.type), var("u", bits.type)


@ENTRIES.state(
    "library/setting/pairs",
    "Supersample",
    "the probability of the pairs",
    eq(SUPERSAMPLE.law(T)(_pairs), iid(TWO, _pairs)),
    LAWS,
)
def pairs_mass(P: Argument) -> None:
    drawn = pairs_and_bits(p=p, Q=Q, F=fn(pairs, fn(bits, indicator(eq(pairs, _pairs)))))
    chain = P.calc(SUPERSAMPLE.law(T)(_pairs)).eq(
        PAIRS_WEIGHT(_pairs) * total(bits, BITS_WEIGHT(bits)), by=drawn, unfold=Pr
    )
    chain.eq(PAIRS_WEIGHT(_pairs) * 1, by=bits_total).eq(iid(TWO, _pairs), unfold=iid)


@ENTRIES.state(
    "library/setting/bits",
    "Supersample",
    "the probability of the bits",
    eq(SUPERSAMPLE.law(J)(_bits), iid(COIN, _bits)),
    LAWS,
)
def bits_mass(P: Argument) -> None:
    drawn = pairs_and_bits(p=p, Q=Q, F=fn(pairs, fn(bits, indicator(eq(bits, _bits)))))
    weight = total(pairs, PAIRS_WEIGHT(pairs))
    one = P.calc(weight).eq(weight * total(bits, BITS_WEIGHT(bits)), by=bits_total)
    one.eq(SUPERSAMPLE.E(1), by=pairs_and_bits(p=p, Q=Q, F=fn(pairs, fn(bits, 1)))).eq(1)
    chain = P.calc(SUPERSAMPLE.law(J)(_bits)).eq(weight * BITS_WEIGHT(_bits), by=drawn, unfold=Pr)
    chain.eq(1 * BITS_WEIGHT(_bits), by=one).eq(iid(COIN, _bits), unfold=iid)


SEEN = ZERO < SUPERSAMPLE.law(summary(T))(value)


@ENTRIES.state(
    "library/setting/bits-given",
    "Supersample",
    "the probability of the bits, given any function of the pairs",
    eq(GIVEN.law(J)(_bits), iid(COIN, _bits)),
    [*LAWS, SEEN],
)
def bits_mass_given(P: Argument) -> None:
    fair = P.apply(bits_given(p=p, Q=Q, g=summary, x=value, F=fn(bits, indicator(eq(bits, _bits)))))
    P.calc(GIVEN.law(J)(_bits)).eq(BITS_WEIGHT(_bits), by=fair, unfold=Pr).eq(iid(COIN, _bits), unfold=iid)


def _entropy(quantity: Term) -> Term:
    return SUPERSAMPLE.I(quantity, quantity)


@ENTRIES.state(
    "library/setting/bits-entropy", "Supersample", "the entropy of all the bits", eq(_entropy(J), n * log(num(2))), LAWS
)
def bits_entropy(P: Argument) -> None:
    half = -log(num(2))
    mass = P.calc(SUPERSAMPLE.law(J)(_bits)).eq(iid(COIN, _bits), by=bits_mass).eq(prod(i, num(1) / 2), unfold=iid)
    mass.eq(prod(i, exp(half)), by=P.show(eq(num(1) / 2, exp(half)))).eq(
        exp(total(i, half)), by=exp_of_sum(phi=fn(i, half))
    )
    chain = P.calc(_entropy(J)).eq(-SUPERSAMPLE.E(log(SUPERSAMPLE.law(J)(J))), by=shannon.as_surprise)
    chain.eq(-SUPERSAMPLE.E(log(exp(total(i, half)))), by=mass).eq(-log(exp(total(i, half)))).eq(-total(i, half)).eq(
        n * log(num(2))
    )


@ENTRIES.state(
    "library/setting/bit-entropy", "Supersample", "the entropy of one bit", eq(_entropy(J(i)), log(num(2))), LAWS
)
def bit_entropy(P: Argument) -> None:
    other = var("c", BOOL)
    P.know(bits_mass(p=p, Q=Q))
    one = drawn_one(mu=SUPERSAMPLE.weight, p=COIN, V=J, i=i, g=fn(other, indicator(eq(other, _bit))))
    mass = P.show(eq(SUPERSAMPLE.law(J(i))(_bit), num(1) / 2), by=P.apply(one), unfold=Pr)
    chain = P.calc(_entropy(J(i))).eq(-SUPERSAMPLE.E(log(SUPERSAMPLE.law(J(i))(J(i)))), by=shannon.as_surprise)
    chain.eq(-SUPERSAMPLE.E(log(num(1) / 2)), by=mass).eq(-log(num(1) / 2)).eq(log(num(2)))


@ENTRIES.state(
    "library/setting/markov",
    "Supersample",
    "the hypothesis depends on the pairs and the bits only through the selected half",
    eq(_entropy(pair(W, pair(T, J))) - _entropy(pair(T, J)), _entropy(pair(W, S)) - _entropy(S)),
    LAWS,
)
def markov(P: Argument) -> None:
    law, other, h = SUPERSAMPLE.law, var("t", SAMPLE), var("h", H)
    weight, chosen = PAIRS_WEIGHT(_pairs) * BITS_WEIGHT(_bits), selected(_pairs, _bits)
    hit = fn(pairs, fn(bits, indicator(eq(pair(pairs, bits), pair(_pairs, _bits)))))
    drawn = P.show(eq(law(pair(T, J))(pair(_pairs, _bits)), weight), by=pairs_and_bits(p=p, Q=Q, F=hit), unfold=Pr)
    whole = P.calc(law(pair(W, pair(T, J)))(pair(w, pair(_pairs, _bits))))
    whole.eq(weight * Q(chosen, w), unfold=[Pr, "supersample", "joint"])
    whole.eq(law(pair(T, J))(pair(_pairs, _bits)) * Q(chosen, w), by=drawn)
    same = standard_law(p=p, Q=Q, F=fn(other, fn(h, indicator(eq(pair(h, other), pair(w, s))))))
    half = P.calc(law(pair(W, S))(pair(w, s))).eq(iid(p, s) * Q(s, w), by=same, unfold=[Pr, "standard", "joint"])
    half.eq(law(S)(s) * Q(s, w), by=selected_mass)
    parts = [pair(W, pair(T, J)), pair(T, J), pair(W, S), S]
    a, b, c, d = (law(part)(part) for part in parts)
    with P.assuming(ZERO < SUPERSAMPLE.weight(SUPERSAMPLE.outcome)):
        signs = [
            P.show(ZERO < law(part)(part), by=positive(mu=SUPERSAMPLE.weight, X=part, o=SUPERSAMPLE.outcome))
            for part in parts
        ]
        crossed = P.show(eq(a * d, b * c), by=[whole, half])
        logs = P.calc(log(a) + log(d)).eq(log(a * d), by=signs).eq(log(b * c), by=crossed).eq(log(b) + log(c), by=signs)
    means = P.show(eq(SUPERSAMPLE.E(log(a) + log(d)), SUPERSAMPLE.E(log(b) + log(c))), by=logs)
    P.show(P.claim.conclusion, by=[means, *(shannon.as_surprise(mu=SUPERSAMPLE.weight, X=part) for part in parts)])


_A, _B = var("X", arrow(STANDARD.outcome.type, VX)), var("Y", arrow(STANDARD.outcome.type, VY))


@ENTRIES.state(
    "library/setting/same-information",
    "Supersample",
    "informations about the selected half and the hypothesis are those of the standard setting",
    eq(I(STANDARD.weight, _A, _B), SUPERSAMPLE.I(_A(pair(S, W)), _B(pair(S, W)))),
    LAWS,
)
def same_information(P: Argument) -> None:
    drawn = pair(s, w)
    masses = []
    for part in (_A(drawn), _B(drawn), pair(_A(drawn), _B(drawn))):
        point, of = var("x", part.type), fn(s, fn(w, part))
        same = standard_law(p=p, Q=Q, F=fn(s, fn(w, indicator(eq(part, point)))))
        laws = SUPERSAMPLE.law(of(S, W))(point), STANDARD.law(of(STANDARD.S, STANDARD.W))(point)
        masses.append(P.show(eq(*laws), by=same, unfold=Pr))

    def density(space: Standard, outcome: Term) -> Term:
        a, b = _A(pair(space.S, space.W)), _B(pair(space.S, space.W))
        first, second = _A(outcome), _B(outcome)
        return log(space.law(pair(a, b))(pair(first, second)) / (space.law(a)(first) * space.law(b)(second)))

    chain = P.calc(I(STANDARD.weight, _A, _B)).eq(
        STANDARD.E(density(STANDARD, pair(STANDARD.S, STANDARD.W))), unfold=[I, KL]
    )
    chain.eq(
        SUPERSAMPLE.E(density(STANDARD, pair(S, W))),
        by=standard_law(p=p, Q=Q, F=fn(s, fn(w, density(STANDARD, drawn)))),
    )
    chain.eq(SUPERSAMPLE.E(density(SUPERSAMPLE, pair(S, W))), by=masses).eq(P.claim.conclusion.args[1], unfold=[I, KL])


_x, _v = var("x", SAMPLE), var("y", SAMPLE)
_OTHERS = fn(i, negation(eq(i, k)))


@ENTRIES.state(
    "library/restricted-others",
    "Subsets",
    "one entry and the restriction to all other positions are the whole",
    eq(_x, _v),
    [eq(restricted(_x, _OTHERS), restricted(_v, _OTHERS)), eq(_x(k), _v(k))],
)
def restricted_others(P: Argument) -> None:
    P.show(
        P.claim.conclusion, by=P.show(eq(_x(i), _v(i)), by=restricted_member(x=_x, y=_v, u=_OTHERS), cases=[eq(i, k)])
    )


def _agree(first: Term, second: Term) -> Term:
    return eq(restricted(first, u), restricted(second, u))


_t, _j = var("t", pairs.type), var("v", bits.type)


@ENTRIES.state(
    "library/restricted-selected",
    "Subsets",
    "the selected examples in one are known from its pairs and its bits",
    _agree(selected(pairs, bits), selected(_t, _j)),
    [_agree(pairs, _t), _agree(bits, _j)],
)
def restricted_selected(P: Argument) -> None:
    with P.assuming(u(i)):
        same = [P.apply(restricted_member(x=a, y=b, u=u, k=i)) for a, b in ((pairs, _t), (bits, _j))]
        P.show(eq(selected(pairs, bits)(i), selected(_t, _j)(i)), by=same, unfold=selected)
    P.apply(restricted_agreeing(x=selected(pairs, bits), y=selected(_t, _j), u=u))
