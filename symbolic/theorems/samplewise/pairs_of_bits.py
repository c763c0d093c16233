"""Theorem A.3, its displays (53) to (57) and (61) to (64), and its sharper form."""

from symbolic.kernel.terms import FALSE, TRUE, Definition, Term, eq, fn, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import absolute, between, choose, differs, fst, pair, snd, sqrt
from symbolic.language.probability import LAWS, SUPERSAMPLE, N, Q, i, k, loss, n, over_pairs, p, w
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import E as mean
from symbolic.provers.steps.statements import Statement, Theorems
from symbolic.theorems.library.bits import sign_of, two_bits_decoupling
from symbolic.theorems.library.conditioning import tower
from symbolic.theorems.library.subgaussian import decoupling_bounded
from symbolic.theorems.library.supersample import bits, flip_bits, flipped_at, pairs, same_gap
from symbolic.theorems.samplewise.ghost_gap import B, C, by_cross_terms, by_jensen, by_unused_half
from symbolic.theorems.samplewise.pairs import G2, GIVEN, XOR

ENTRIES = Theorems()
E, I, T, J, W = SUPERSAMPLE.E, SUPERSAMPLE.I, SUPERSAMPLE.T, SUPERSAMPLE.J, SUPERSAMPLE.W
difference = SUPERSAMPLE.difference
_THEOREM, _TWO = "samplewise/thm-A.3", XOR.instance({i: 0, k: 1})
_losses, _bits = pair(SUPERSAMPLE.losses(i), SUPERSAMPLE.losses(k)), pair(J(i), J(k))
_two_pairs, _all_pairs = fn(pairs, pair(pairs(i), pairs(k))), fn(pairs, pairs)
_SEEN_AND_KNOWN = {54: (_losses, _two_pairs), 55: (_losses, _all_pairs), 56: (W, _two_pairs), 57: (W, _all_pairs)}
ROOTS = {53: sqrt(2 * I(_losses, _bits))}
"""The bound on one cross term, by equation number."""
ROOTS |= {number: E(sqrt(2 * I(seen, _bits, given=known(T)))) for number, (seen, known) in _SEEN_AND_KNOWN.items()}

_x, _y, _other = var("x", _losses.type), var("y", _bits.type), var("v", SUPERSAMPLE.outcome.type)


def _spread(losses: Term) -> Term:
    return fst(losses) - snd(losses)


_two, _bit, _j = var("losses", fst(_x).type), var("bit", BOOL), var("j", N)
_ordered = Definition(
    "picked_less_other", (_two, _bit), choose(_bit, snd(_two), fst(_two)) - choose(_bit, fst(_two), snd(_two))
)
_product = fn(_x, fn(_y, _ordered(fst(_x), fst(_y)) * _ordered(snd(_x), snd(_y))))
_other_bits = SUPERSAMPLE.function(_bits)(_other)
_separately = E(mean(SUPERSAMPLE.weight, fn(_other, _product(_losses, _other_bits))))
"""The mean when the two bits are drawn independently of the losses."""


@ENTRIES.state(
    "samplewise/eq-61",
    "(61)",
    "a cross term depends only on four losses and two bits",
    eq(C, E(_product(_losses, _bits))),
    LAWS,
    example=_TWO,
    of=_THEOREM,
)
def by_losses(P: Argument) -> None:
    each = P.show(eq(difference(_j), _ordered(SUPERSAMPLE.losses(_j), J(_j))), unfold=_ordered, cases=[J(_j)])
    P.calc(C).rewrite(each)


@ENTRIES.state(
    "samplewise/eq-62",
    "(62)",
    "a cross term is at most its mean for independent bits, plus a root of an information",
    C <= _separately + ROOTS[53],
    GIVEN,
    example=_TWO,
    of=_THEOREM,
)
def decoupled(P: Argument) -> None:
    P.show(between(-1, _ordered(SUPERSAMPLE.losses(_j), _bit), 1), unfold=_ordered, cases=[_bit])
    lemma = decoupling_bounded(mu=SUPERSAMPLE.weight, X=_losses, Y=_bits, F=_product, low=fn(_x, -1), sigma=1)
    apart = E(_product(_losses, _bits)) - _separately
    P.show(P.claim.conclusion, by=[by_losses, P.calc(apart).le(absolute(apart)).le(ROOTS[53], by=lemma)])


@ENTRIES.state(
    "samplewise/eq-63",
    "(63)",
    "for independent bits, a cross term has mean 0",
    eq(_separately + ROOTS[53], ROOTS[53]),
    [*LAWS, differs(i, k)],
    example=_TWO,
    of=_THEOREM,
)
def centred(P: Argument) -> None:
    signs = fn(bits, sign_of(bits(i)) * sign_of(bits(k)))
    odd = P.show(eq(signs(flipped_at(J, i)), -signs(J)), by=P.given(differs(i, k)))
    turned = P.calc(E(signs(flipped_at(J, i)))).rewrite(odd)
    zero = P.show(eq(E(signs(J)), 0), by=[turned, flip_bits(p=p, Q=Q, F=fn(pairs, signs), u=fn(k, eq(k, i)))])
    spreads = E(_spread(fst(_losses)) * _spread(snd(_losses)))
    signed = P.show(eq(_ordered(_two, _bit), sign_of(_bit) * _spread(_two)), unfold=_ordered)
    P.calc(_separately).rewrite(signed).eq(spreads * E(signs(J))).rewrite(zero)


@ENTRIES.state(
    "samplewise/eq-64",
    "(64)",
    "a cross term, given its two pairs first",
    eq(C, E(E(_product(_losses, _bits), given=_two_pairs(T)))),
    LAWS,
    example=_TWO,
    of=_THEOREM,
)
def given_pairs(P: Argument) -> None:
    inside = tower(mu=SUPERSAMPLE.weight, f=_product(_losses, _bits), G=_two_pairs(T))
    P.calc(C).rewrite(by_losses).rewrite(inside.reversed)


def _cross_bound(number: int) -> Statement:
    @ENTRIES.state(
        f"samplewise/eq-{number}/cross-term",
        f"({number}), one cross term",
        f"a cross term is at most its root in ({number})",
        C <= ROOTS[number],
        [*GIVEN, differs(i, k)],
        example=_TWO,
        of=f"samplewise/eq-{number}",
    )
    def bound(P: Argument) -> None:
        if number not in _SEEN_AND_KNOWN:
            P.show(P.claim.conclusion, by=[decoupled, centred])
            return
        seen, known = _SEEN_AND_KNOWN[number]
        spreads = _spreads(seen, known)
        signed = sign_of(J(i)) * sign_of(J(k)) * spreads(known(T), seen)
        each = P.show(eq(difference(i) * difference(k), signed), cases=[J(i), J(k)])
        P.show(between(-1, spreads(known(T), seen), 1))
        lemma = two_bits_decoupling(p=p, Q=Q, i=i, k=k, g=known, X=SUPERSAMPLE.function(seen), h=spreads, c=1)
        P.calc(C).rewrite(each).le(absolute(E(signed))).le(ROOTS[number], by=lemma)

    return bound


def _spreads(seen: Term, known: Term) -> Term:
    """The product of the differences of losses on the two pairs, as a function of what is known and what is seen."""
    value = var("g", known(T).type)
    if seen is _losses:
        return fn(value, fn(_x, _spread(fst(_x)) * _spread(snd(_x))))
    examples = (fst(value), snd(value)) if known is _two_pairs else (value(i), value(k))
    first, second = (loss(w, both(FALSE)) - loss(w, both(TRUE)) for both in examples)
    return fn(value, fn(w, first * second))


CROSS_BOUNDS = {number: _cross_bound(number) for number in ROOTS}
_any = var("c", arrow(N, N, REAL))


def _printed(cross: Term, square: Term = G2) -> Term:
    return square <= 5 / (2 * n) + 2 / n**2 * over_pairs(cross)


def _bound_on_b(P: Argument) -> Lemma:
    return P.calc(B).le(1 / n + over_pairs(C) / n**2, by=by_cross_terms).le(1 / n + over_pairs(_any(i, k)) / n**2)


@ENTRIES.state(
    f"{_THEOREM}/summed",
    "Theorem A.3, proof",
    "(58) and (59) turn any bound on the cross terms into one on the squared gap",
    example=XOR.instance(),
    of=_THEOREM,
)
def summed(P: Argument) -> None:
    """
    for all table c in N -> N -> Real
    given setting standard
    given forall w in H: forall z in Z: 0 <= loss(w, z) <= 1
    given forall i in N: forall k in N: i != k => E~((loss(W, T[i, J[i]]) - loss(W, T[i, not J[i]]))
        *(loss(W, T[k, J[k]]) - loss(W, T[k, not J[k]]))) <= c[i, k]
    E((R - r_S)^2) <= 5/(2*n) + 2/n^2*pairs(c[i, k], i, k)
    """
    P.show(P.claim.conclusion, by=[by_unused_half, _bound_on_b(P)])


@ENTRIES.state(
    f"{_THEOREM}/sharper/summed",
    "Theorem A.3, sharper, one step",
    "any bound on the cross terms gives one on the squared gap",
    example=XOR.instance(),
    of=f"{_THEOREM}/sharper",
)
def summed_sharply(P: Argument) -> None:
    """
    for all table c in N -> N -> Real
    given setting standard
    given forall w in H: forall z in Z: 0 <= loss(w, z) <= 1
    given forall i in N: forall k in N: i != k => E~((loss(W, T[i, J[i]]) - loss(W, T[i, not J[i]]))
        *(loss(W, T[k, J[k]]) - loss(W, T[k, not J[k]]))) <= c[i, k]
    E((R - r_S)^2) <= 1/n + 1/n^2*pairs(c[i, k], i, k)
    """
    P.show(P.claim.conclusion, by=[by_jensen, _bound_on_b(P)])


def _bound(number: int, summary: str) -> Statement:
    @ENTRIES.state(
        f"samplewise/eq-{number}",
        f"({number})",
        summary,
        _printed(ROOTS[number]),
        GIVEN,
        example=XOR.instance(),
        of=_THEOREM,
    )
    def bound(P: Argument) -> None:
        P.apply(summed(c=fn(i, fn(k, ROOTS[number]))), by=CROSS_BOUNDS[number])

    return bound


_BOUNDS = {
    53: _bound(53, "the squared gap, by the losses on two pairs"),
    54: _bound(54, "the squared gap, by the losses on two pairs, given those pairs"),
    55: _bound(55, "the squared gap, by the losses on two pairs, given the supersample"),
    56: _bound(56, "the squared gap, by the hypothesis, given two pairs"),
    57: _bound(57, "the squared gap, by the hypothesis, given the supersample"),
}


@ENTRIES.state(
    _THEOREM,
    "Theorem A.3",
    "the squared gap, by the information about pairs of bits: all of (53) to (57)",
    example=XOR.instance(),
    note="The paper derives (56) and (57) by data processing. Here they are decoupled directly, like (54) and (55).",
)
def theorem(P: Argument) -> None:
    """
    given setting supersample
    E((R - r_S)^2) <= 5/(2*n) + 2/n^2*pairs(sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]), loss(W, T[k, 0]),
        loss(W, T[k, 1]); J[i], J[k])), i, k) and E((R - r_S)^2) <= 5/(2*n) + 2/n^2*pairs(E(sqrt(2*I(loss(W, T[i, 0]),
        loss(W, T[i, 1]), loss(W, T[k, 0]), loss(W, T[k, 1]); J[i], J[k] @ T[i], T[k]))), i, k) and E((R - r_S)^2)
        <= 5/(2*n) + 2/n^2*pairs(E(sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]), loss(W, T[k, 0]), loss(W, T[k, 1]);
        J[i], J[k] @ T))), i, k) and E((R - r_S)^2) <= 5/(2*n) + 2/n^2*pairs(E(sqrt(2*I(W; J[i], J[k] @ T[i], T[k]))),
        i, k) and E((R - r_S)^2) <= 5/(2*n) + 2/n^2*pairs(E(sqrt(2*I(W; J[i], J[k] @ T))), i, k)
    """
    P.show(P.claim.conclusion, by=[same_gap(P, 2), *_BOUNDS.values()])


@ENTRIES.state(
    f"{_THEOREM}/sharper",
    "Theorem A.3, sharper",
    "(53) to (57), with 1/n for 5/(2n) and 1/n^2 for 2/n^2",
    example=XOR.instance(),
    of=_THEOREM,
    note="This is not in the paper. Jensen's inequality takes the place of (58).",
)
def sharper(P: Argument) -> None:
    """
    given setting supersample
    E((R - r_S)^2) <= 1/n + 1/n^2*pairs(sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]), loss(W, T[k, 0]), loss(W, T[k, 1]);
        J[i], J[k])), i, k) and E((R - r_S)^2) <= 1/n + 1/n^2*pairs(E(sqrt(2*I(loss(W, T[i, 0]),
        loss(W, T[i, 1]), loss(W, T[k, 0]), loss(W, T[k, 1]); J[i], J[k] @ T[i], T[k]))), i, k) and E((R - r_S)^2)
        <= 1/n + 1/n^2*pairs(E(sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]), loss(W, T[k, 0]), loss(W, T[k, 1]);
        J[i], J[k] @ T))), i, k) and E((R - r_S)^2) <= 1/n + 1/n^2*pairs(E(sqrt(2*I(W; J[i], J[k] @ T[i], T[k]))), i, k)
        and E((R - r_S)^2) <= 1/n + 1/n^2*pairs(E(sqrt(2*I(W; J[i], J[k] @ T))), i, k)
    """
    bounds = [P.apply(summed_sharply(c=fn(i, fn(k, root))), by=CROSS_BOUNDS[number]) for number, root in ROOTS.items()]
    P.show(P.claim.conclusion, by=[same_gap(P, 2), *bounds])
