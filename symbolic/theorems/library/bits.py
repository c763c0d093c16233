"""Decoupling from the bits of a supersample: a bounded quantity times the sign of a bit has a small mean."""

from symbolic.kernel.terms import TRUE, ZERO, Term, eq, fn, forall, negation, num, var
from symbolic.kernel.types import BOOL, REAL, arrow, product
from symbolic.language.functions import absolute, between, differs, exp, fst, indicator, pair, snd, sqrt, total
from symbolic.language.probability import LAWS, SUBSET, SUPERSAMPLE, N, Q, count, i, k, p, u
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.notation import VG, VX, VY, a, c, prod, t, x, y
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.products import exp_of_sum, product_monotone
from symbolic.theorems.library.signs import decoupling_factor, decoupling_factor_given
from symbolic.theorems.library.supersample import (
    BITS_WEIGHT,
    J,
    T,
    bits,
    bits_and_event,
    bits_symmetric,
    fair_bit,
    flipped,
    over_bits,
    pairs,
    summary,
    value,
)

ENTRIES = Theorems()
E, I, o = SUPERSAMPLE.E, SUPERSAMPLE.I, SUPERSAMPLE.outcome
G, X = summary(T), var("X", arrow(o.type, VX))(o)
_read, _factor, _bit = var("Y", arrow(SUBSET, VY)), var("s", arrow(VY, REAL)), var("b", BOOL)
_F = var("h", arrow(VG, VX, REAL))
_h, _odd = _F(G, X), _factor(_read(bits))
_small = forall(o, between(-c, _h, c))


def sign_of(bit: Term) -> Term:
    """1 for false and -1 for true."""
    return 1 - 2 * indicator(bit)


def _bound(told: Term) -> Term:
    return c * E(sqrt(2 * I(X, told, given=G)))


@ENTRIES.state("library/sign-range", "Sign", "it lies in [-1, 1]", between(-1, sign_of(_bit), 1))
def sign_range(P: Argument) -> None:
    P.show(P.claim.conclusion, cases=[_bit])


@ENTRIES.state(
    "library/odd-decoupling",
    "Decoupling",
    "given a function of the pairs, for a factor that changes sign when some bits are flipped",
    absolute(E(_factor(_read(J)) * _h)) <= _bound(_read(J)),
    [*LAWS, _small, forall(y, between(-1, _factor(y), 1)), forall(bits, eq(_factor(_read(flipped(bits, u))), -_odd))],
)
def odd_decoupling(P: Argument) -> None:
    P.show(ZERO <= c, by=P.given(_small, "o")(o=o))
    opposite = (
        P.calc(over_bits(_odd))
        .eq(over_bits(_factor(_read(flipped(bits, u)))), by=bits_symmetric(F=fn(bits, _odd), u=u))
        .eq(over_bits(-_odd), by=P.given(P.claim.hypotheses[-1]))
    )
    centred = P.show(eq(over_bits(_odd), 0), by=opposite)
    event, factor = eq(G, value), _factor(_read(J))
    zero = P.calc(E(indicator(event) * factor)).eq(
        SUPERSAMPLE.Pr(event) * over_bits(_odd), by=bits_and_event(g=summary, F=fn(bits, _odd))
    )
    zero.eq(SUPERSAMPLE.Pr(event) * 0, by=centred).eq(0)
    known = var("known", VG)
    both = decoupling_factor_given(mu=SUPERSAMPLE.weight, G=G, X=X, Y=_read(J), s=_factor, c=c)
    above = P.apply(both(F=_F))
    below = P.apply(both(F=fn(known, fn(x, -_F(known, x)))))
    sides = [
        P.show(side <= _bound(_read(J)), by=fact) for side, fact in ((E(factor * _h), above), (-E(factor * _h), below))
    ]
    P.show(P.claim.conclusion, by=sides)


@ENTRIES.state(
    "library/bit-decoupling",
    "Decoupling",
    "given a function of the pairs, for a bounded quantity times the sign of a bit",
    absolute(E(sign_of(J(i)) * _h)) <= _bound(J(i)),
    [*LAWS, _small],
)
def bit_decoupling(P: Argument) -> None:
    odd = odd_decoupling(p=p, Q=Q, g=summary, X=fn(o, X), h=_F, c=c, u=fn(k, TRUE))
    P.apply(odd(Y=fn(bits, bits(i)), s=fn(_bit, sign_of(_bit))), by=sign_range)


@ENTRIES.state(
    "library/two-bits-decoupling",
    "Decoupling",
    "given a function of the pairs, for a bounded quantity times the signs of two bits",
    absolute(E(sign_of(J(i)) * sign_of(J(k)) * _h)) <= _bound(pair(J(i), J(k))),
    [*LAWS, _small, differs(i, k)],
)
def two_bits_decoupling(P: Argument) -> None:
    two, j = var("v", product(BOOL, BOOL)), var("j", N)
    signs, first = fn(two, sign_of(fst(two)) * sign_of(snd(two))), fn(j, eq(j, i))
    read = fn(bits, pair(bits(i), bits(k)))
    P.show(between(-1, signs(two), 1), cases=[fst(two), snd(two)])
    P.show(eq(signs(read(flipped(bits, first))), -signs(read(bits))), by=P.given(differs(i, k)))
    P.apply(odd_decoupling(p=p, Q=Q, g=summary, X=fn(o, X), h=_F, c=c, u=first, Y=read, s=signs))


_f = var("h", arrow(VX, REAL))


@ENTRIES.state(
    "library/bit-decoupling-plain",
    "Decoupling",
    "for a bounded quantity times the sign of a bit",
    absolute(E(sign_of(J(i)) * _f(X))) <= c * sqrt(2 * I(X, J(i))),
    [*LAWS, forall(o, between(-c, _f(X), c))],
)
def plain_bit_decoupling(P: Argument) -> None:
    mean, bound = E(sign_of(J(i)) * _f(X)), P.claim.conclusion.args[1]
    P.show(ZERO <= c, by=P.given(P.claim.hypotheses[-1], "o")(o=o))
    P.show(eq(E(sign_of(J(i))), 0), by=fair_bit(p=p, Q=Q, F=fn(pairs, fn(_bit, sign_of(_bit))), i=i))
    both = decoupling_factor(mu=SUPERSAMPLE.weight, X=X, Y=J(i), s=fn(_bit, sign_of(_bit)), c=c)
    above = P.apply(both(h=_f), by=sign_range)
    below = P.apply(both(h=fn(x, -_f(x))), by=sign_range)
    P.show(P.claim.conclusion, by=[P.show(mean <= bound, by=above), P.show(-mean <= bound, by=below)])


_steps = var("d", arrow(N, REAL))


@ENTRIES.state(
    "library/signed-sum",
    "Fair bits",
    "a sum of bounded terms with independent signs is subgaussian",
    over_bits(exp(t * total(i, indicator(u(i)) * (sign_of(bits(i)) * _steps(i)))))
    <= exp(count(i, u(i)) * t**2 * c**2 / 2),
    [forall(i, between(-c, _steps(i), c))],
)
def signed_sum(P: Argument) -> None:
    term = fn(i, fn(_bit, t * (indicator(u(i)) * (sign_of(_bit) * _steps(i)))))
    factor, proxy = fn(i, fn(_bit, num(1) / 2 * exp(term(i, _bit)))), indicator(u(i)) * t**2 * c**2 / 2
    cosh = P.show((exp(a) + exp(-a)) / 2 <= exp(a**2 / 2))
    square = P.show(_steps(i) ** 2 <= c**2)
    with P.assuming(u(i)) as member:
        (
            P.calc(total(_bit, factor(i, _bit)))
            .eq((exp(t * _steps(i)) + exp(-(t * _steps(i)))) / 2, by=member)
            .le(exp((t * _steps(i)) ** 2 / 2), by=cosh(a=t * _steps(i)))
            .eq(exp(t**2 * _steps(i) ** 2 / 2))
            .le(exp(t**2 * c**2 / 2), by=square)
            .eq(exp(proxy), by=member)
        )
    with P.assuming(negation(u(i))) as other:
        P.show(total(_bit, factor(i, _bit)) <= exp(proxy), by=other)
    P.show(total(_bit, factor(i, _bit)) <= exp(proxy), cases=[u(i)])
    P.show(ZERO <= total(_bit, factor(i, _bit)))
    factored = (
        P.calc(BITS_WEIGHT(bits) * exp(total(i, term(i, bits(i)))))
        .eq(BITS_WEIGHT(bits) * prod(i, exp(term(i, bits(i)))), by=exp_of_sum(phi=fn(i, term(i, bits(i)))))
        .eq(prod(i, factor(i, bits(i))), by=law("prod-mul")(phi=fn(i, num(1) / 2), psi=fn(i, exp(term(i, bits(i))))))
    )
    (
        P.calc(P.claim.conclusion.args[0])
        .eq(over_bits(exp(total(i, term(i, bits(i))))))
        .eq(total(bits, prod(i, factor(i, bits(i)))), by=factored)
        .eq(prod(i, total(_bit, factor(i, _bit))), by=law("prod-sum")(K=factor))
        .le(prod(i, exp(proxy)), by=product_monotone)
        .eq(exp(total(i, proxy)), by=exp_of_sum(phi=fn(i, proxy)))
        .eq(P.claim.conclusion.args[1])
    )
