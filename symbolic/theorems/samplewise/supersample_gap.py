"""(16) to (21), and Theorem A.1 with the displays of its proof: the expected gap in the random-subsampling setting."""

from collections.abc import Callable
from fractions import Fraction

from symbolic.kernel.terms import TRUE, ZERO, Term, eq, fn, negation, var
from symbolic.kernel.types import BOOL
from symbolic.language.functions import absolute, between, choose, exp, fst, snd, sqrt, total
from symbolic.language.probability import SUPERSAMPLE, Q, Tables, empirical_risk, i, loss, n, p, w
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import Pr, t
from symbolic.provers.steps.statements import Statement, Steps, Theorems
from symbolic.theorems.library.bits import plain_bit_decoupling, sign_of, signed_sum
from symbolic.theorems.library.conditioning import tower, tower_pulled
from symbolic.theorems.library.convexity import jensen_root
from symbolic.theorems.library.means import mean_triangle
from symbolic.theorems.library.subgaussian import decoupling_information
from symbolic.theorems.library.supersample import J, T, W, bits, bits_given, fair_bit, over_bits, pairs, same_gap
from symbolic.theorems.library.supersample_gap import (
    GAP,
    difference_decoupling,
    difference_mean,
    difference_signed,
    gap_by_differences,
    gap_by_positions,
    spread,
)

ENTRIES = Theorems()
E, I, o, difference = SUPERSAMPLE.E, SUPERSAMPLE.I, SUPERSAMPLE.outcome, SUPERSAMPLE.difference
FIRST_EXAMPLE = Tables(2, [Fraction(1, 2)] * 2, [[0, 1], [1, 0]], [[1, 0], [1, 0], [0, 1], [0, 1]])
"""The hypothesis is the first of two fair bits. The expected gap is 1/4."""
_THEOREM = "samplewise/thm-A.1"
_LOSSES = SUPERSAMPLE.losses(i)
_row, _two, _bit = var("row", T(i).type), var("x", _LOSSES.type), var("b", BOOL)


def _display(number: int, summary: str, of: str = "", note: str = "") -> Callable[[Steps], Statement]:
    id_, example = f"samplewise/eq-{number}", FIRST_EXAMPLE.instance()
    return ENTRIES.state(id_, f"({number})", summary, example=example, of=of, note=note)


@_display(16, "the expected gap, by I(W; J | T)")
def eq_16(P: Argument) -> None:
    """
    given setting standard
    abs(E(R - r_S)) <= sqrt(2/n*E~(I~(W; J @ T)))
    """

    def signed(these: Term, hypothesis: Term, signs: Term) -> Term:
        return total(i, sign_of(signs(i)) * spread(hypothesis, these(i)))

    there, sigma = SUPERSAMPLE.at(T, pairs), sqrt(1 / n)
    mean, information = there.E(signed(pairs, W, J) / n), there.I(W, J)
    tilted = fn(bits, exp(t * (signed(pairs, w, bits) / n)))
    P.show(between(-1, spread(w, pairs(i)), 1))
    proxy = P.show(eq(sigma**2, 1 / n))
    hoeffding = signed_sum(d=fn(i, spread(w, pairs(i))), u=fn(i, TRUE), t=t / n, c=1)
    with P.assuming(ZERO < Pr(SUPERSAMPLE.weight, fn(o, T), pairs)):
        moment = (
            P.calc(there.E(tilted(J)))
            .eq(over_bits(tilted(bits)), by=bits_given(p=p, Q=Q, g=fn(pairs, pairs), x=pairs, F=tilted))
            .le(exp(t**2 * (1 / n) / 2), by=hoeffding)
            .eq(exp(t**2 * sigma**2 / 2), by=proxy)
        )
        scaled = fn(w, fn(bits, signed(pairs, w, bits) / n))
        lemma = P.apply(decoupling_information(mu=there.weight, X=W, Y=J, F=scaled, sigma=sigma), by=moment)
        each = P.show(absolute(mean) <= sqrt(2 / n * information), by=[lemma, proxy])
    given_pairs = fn(pairs, mean)(T)
    root = 2 / n * I(W, J, given=T)
    centred = (
        P.calc(-GAP)
        .eq(E(total(i, difference(i)) / n), by=gap_by_differences(p=p, Q=Q, loss=loss))
        .eq(E(signed(T, W, J) / n), by=difference_signed)
        .eq(E(given_pairs), by=tower_pulled(mu=SUPERSAMPLE.weight, G=T, F=fn(pairs, fn(o, signed(pairs, W, J) / n))))
    )
    (
        P.calc(absolute(GAP))
        .le(absolute(-GAP))
        .eq(absolute(E(given_pairs)), by=centred)
        .le(E(absolute(given_pairs)), by=mean_triangle)
        .le(E(sqrt(root)), by=each)
        .le(sqrt(E(root)), by=jensen_root)
        .eq(P.claim.conclusion.args[1])
    )


def _by_pairs(P: Argument, known: Term, seen: Term, apart: Term) -> None:
    """`apart` tells from `known(T)` and `seen` how far the two losses on pair i are apart."""
    root = E(sqrt(2 * I(seen, J(i), given=known(T))))
    lemma = P.apply(difference_decoupling(p=p, Q=Q, loss=loss, a=0, b=1, i=i, g=known, X=fn(o, seen), h=apart))
    P.show(absolute(E(difference(i))) <= root, by=lemma)
    P.apply(gap_by_positions(p=p, Q=Q, loss=loss, phi=fn(i, root)))


@_display(17, "the expected gap, by W and each bit given its pair")
def eq_17(P: Argument) -> None:
    """
    given setting standard
    abs(E(R - r_S)) <= sum(E~(sqrt(2*I~(W; J[i] @ T[i]))), i, 1, n)/n
    """
    _by_pairs(P, fn(pairs, pairs(i)), W, fn(_row, fn(w, spread(w, _row))))


@_display(18, "the expected gap, by W and each bit given all pairs")
def eq_18(P: Argument) -> None:
    """
    given setting standard
    abs(E(R - r_S)) <= sum(E~(sqrt(2*I~(W; J[i] @ T))), i, 1, n)/n
    """
    _by_pairs(P, fn(pairs, pairs), W, fn(pairs, fn(w, spread(w, pairs(i)))))


def _picked(losses: Term, bit: Term) -> Term:
    """The loss that the bit picks, less the other."""
    return choose(bit, snd(losses), fst(losses)) - choose(negation(bit), snd(losses), fst(losses))


_apart = fn(_two, fst(_two) - snd(_two))
_on_pair = _picked(_LOSSES, J(i))


@_display(30, "the expected gap, example by example", _THEOREM)
def eq_30(P: Argument) -> None:
    """
    given setting standard with any loss
    E(r_S - R) = sum(E(loss(W, Z[i]) - R), i, 1, n)/n
    """
    P.show(P.claim.conclusion, unfold=empirical_risk)


@_display(31, "the unused example stands for a fresh one", _THEOREM)
def eq_31(P: Argument) -> None:
    """
    given setting standard with any loss
    sum(E(loss(W, Z[i]) - R), i, 1, n)/n = sum(E~(loss(W, T[i, J[i]]) - loss(W, T[i, not J[i]])), i, 1, n)/n
    """
    P.show(P.claim.conclusion, by=difference_mean)


@_display(32, "the same, by the pairs of losses", _THEOREM)
def eq_32(P: Argument) -> None:
    """
    given setting supersample with any loss
    sum(E(loss(W, T[i, J[i]]) - loss(W, T[i, not J[i]])), i, 1, n)/n = sum(E((if J[i] then loss(W, T[i, 1])
        else loss(W, T[i, 0])) - (if not J[i] then loss(W, T[i, 1]) else loss(W, T[i, 0]))), i, 1, n)/n
    """
    P.show(P.claim.conclusion, by=P.show(eq(difference(i), _on_pair), cases=[J(i)]))


_separately = E(fn(_two, E(_picked(_two, J(i))))(_LOSSES))


@ENTRIES.state(
    "samplewise/eq-33/centred",
    "after (33)",
    "with the bit drawn independently of the losses, the difference has mean 0",
    example=FIRST_EXAMPLE.instance(),
    of=_THEOREM,
)
def centred(P: Argument) -> None:
    """
    for all element i in N
    given setting supersample with any loss
    E(E((if u[i] then loss(W, T[i, 1]) else loss(W, T[i, 0])) - (if not u[i] then loss(W, T[i, 1])
        else loss(W, T[i, 0])), ((s, u), w) ~ supersample(p, Q))) = 0
    """
    fair = P.show(eq(E(_picked(_two, J(i))), 0), by=fair_bit(p=p, Q=Q, i=i, F=fn(pairs, fn(_bit, _picked(_two, _bit)))))
    P.calc(_separately).eq(E(ZERO), by=fair(x=_LOSSES)).eq(0)


_ROOT = sqrt(2 * I(_LOSSES, J(i)))


@_display(33, "Lemma 2 for one pair of losses and its bit", of=_THEOREM)
def eq_33(P: Argument) -> None:
    """
    for all element i in N
    given setting supersample
    abs(E((if J[i] then loss(W, T[i, 1]) else loss(W, T[i, 0])) - (if not J[i] then loss(W, T[i, 1])
        else loss(W, T[i, 0]))) - E(E((if u[i] then loss(W, T[i, 1]) else loss(W, T[i, 0]))
        - (if not u[i] then loss(W, T[i, 1]) else loss(W, T[i, 0])), ((s, u), w) ~ supersample(p, Q))))
        <= sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i]))
    """
    P.show(between(-1, spread(W, T(i)), 1))
    lemma = P.apply(plain_bit_decoupling(p=p, Q=Q, i=i, X=fn(o, _LOSSES), h=_apart, c=1))
    P.calc(absolute(E(_on_pair) - _separately)).eq(absolute(E(_on_pair) - 0), by=centred(p=p, Q=Q, loss=loss, i=i)).le(
        _ROOT, by=lemma
    )


@_display(34, "the mean given the pair first", _THEOREM)
def eq_34(P: Argument) -> None:
    """
    for all element i in N
    given setting supersample with any loss
    E((if J[i] then loss(W, T[i, 1]) else loss(W, T[i, 0])) - (if not J[i] then loss(W, T[i, 1]) else loss(W, T[i, 0])))
        = E(E((if J[i] then loss(W, T[i, 1]) else loss(W, T[i, 0])) - (if not J[i] then loss(W, T[i, 1])
        else loss(W, T[i, 0])) | T[i]))
    """
    P.apply(tower(mu=SUPERSAMPLE.weight, f=_on_pair, G=T(i)))


@_display(35, "the mean given all pairs first", _THEOREM)
def eq_35(P: Argument) -> None:
    """
    for all element i in N
    given setting supersample with any loss
    E((if J[i] then loss(W, T[i, 1]) else loss(W, T[i, 0])) - (if not J[i] then loss(W, T[i, 1]) else loss(W, T[i, 0])))
        = E(E((if J[i] then loss(W, T[i, 1]) else loss(W, T[i, 0])) - (if not J[i] then loss(W, T[i, 1])
        else loss(W, T[i, 0])) | T))
    """
    P.apply(tower(mu=SUPERSAMPLE.weight, f=_on_pair, G=T))


@_display(19, "the expected gap, by each pair of losses and its bit", note="This is also (26).")
def eq_19(P: Argument) -> None:
    """
    given setting standard
    abs(E(R - r_S)) <= sum(sqrt(2*I~(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i])), i, 1, n)/n
    """
    picked = P.show(eq(difference(i), _on_pair), cases=[J(i)])
    (
        P.calc(absolute(E(difference(i))))
        .eq(absolute(E(_on_pair)), by=picked)
        .eq(absolute(E(_on_pair) - _separately), by=centred(p=p, Q=Q, loss=loss, i=i))
        .le(_ROOT, by=eq_33)
    )
    P.apply(gap_by_positions(p=p, Q=Q, loss=loss, phi=fn(i, _ROOT)))


@_display(20, "the expected gap, by each pair of losses and its bit given the pair", note="This is also (27).")
def eq_20(P: Argument) -> None:
    """
    given setting standard
    abs(E(R - r_S)) <= sum(E~(sqrt(2*I~(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i] @ T[i]))), i, 1, n)/n
    """
    _by_pairs(P, fn(pairs, pairs(i)), _LOSSES, fn(_row, _apart))


@_display(21, "the expected gap, by each pair of losses and its bit given all pairs", note="This is also (28).")
def eq_21(P: Argument) -> None:
    """
    given setting standard
    abs(E(R - r_S)) <= sum(E~(sqrt(2*I~(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i] @ T))), i, 1, n)/n
    """
    _by_pairs(P, fn(pairs, pairs), _LOSSES, fn(pairs, _apart))


@ENTRIES.state(
    _THEOREM,
    "Theorem A.1",
    "the expected gap is at most the least of (26), (27) and (28)",
    example=FIRST_EXAMPLE.instance(),
)
def theorem(P: Argument) -> None:
    """
    given setting supersample
    abs(E(R - r_S)) <= min(sum(sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i])), i, 1, n)/n,
        min(sum(E(sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i] @ T[i]))), i, 1, n)/n,
        sum(E(sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i] @ T))), i, 1, n)/n))
    """
    least = P.claim.conclusion.args[1]
    P.show(absolute(GAP) <= least, by=[bound(p=p, Q=Q, loss=loss) for bound in (eq_19, eq_20, eq_21)])
    P.calc(absolute(E(SUPERSAMPLE.gap))).rewrite(same_gap(P)).le(least)
