"""Theorem V.1, which bounds the squared gap by pairs of examples, with its displays and a sharper form."""

from fractions import Fraction

from symbolic.kernel.terms import Term, fn, num, var
from symbolic.kernel.types import product
from symbolic.language.functions import between, differs, fst, pair, snd, sqrt, total
from symbolic.language.probability import (
    LAWS,
    STANDARD,
    Tables,
    Z,
    empirical_risk,
    i,
    joint,
    k,
    loss,
    loss_in,
    n,
    over_pairs,
    p,
    risk,
    w,
    z,
)
from symbolic.provers.moves.written import settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E, independent
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.convexity import variance_quarter
from symbolic.theorems.library.marginals import example_law
from symbolic.theorems.library.subgaussian import decoupling_bounded, hoeffding
from symbolic.theorems.samplewise.decoupling import lemma_2

ENTRIES = Theorems()
S, W, mean, information = STANDARD.S, STANDARD.W, STANDARD.E, STANDARD.I
GIVEN, G2 = (*LAWS, loss_in(0, 1)), mean(STANDARD.gap**2)
XOR = Tables(2, [Fraction(1, 2)] * 2, [[0, 1], [0, 0]], [[1, 0], [0, 1], [0, 1], [1, 0]])
"""W is the parity of two fair bits."""
y, both = var("y", Z), var("x", product(Z, Z))
other = var("v", STANDARD.outcome.type)


def centred(hypothesis: Term, example: Term) -> Term:
    return loss(hypothesis, example) - risk(p, loss, hypothesis)


F = fn(w, fn(both, centred(w, fst(both)) * centred(w, snd(both))))
PAIR = pair(S(i), S(k))
CROSS, DIAGONAL = mean(F(W, PAIR)), mean(centred(W, S(i)) ** 2)
_EXAMPLE = XOR.instance({i: 0, k: 1})
BOUND = 1 / n + over_pairs(sqrt(2 * information(W, PAIR))) / n**2


@ENTRIES.state(
    "samplewise/thm-V.1/expansion",
    "Theorem V.1, proof",
    "the squared gap is a diagonal plus cross terms",
    example=XOR.instance(),
    of="samplewise/thm-V.1",
)
def expansion(P: Argument) -> None:
    """
    given setting standard
    E((R - r_S)^2) = sum(E((loss(W, Z[i]) - R)^2), i, 1, n)/n^2
        + pairs(E((loss(W, Z[i]) - R)*(loss(W, Z[k]) - R)), i, k)/n^2
    """
    P.show(P.claim.conclusion, unfold=empirical_risk)


@ENTRIES.state(
    "samplewise/thm-V.1/uncorrelated",
    "Theorem V.1, proof",
    "under the product law a cross term is 0",
    example=_EXAMPLE,
    of="samplewise/thm-V.1",
)
def uncorrelated(P: Argument) -> None:
    """
    for all element i, k in N
    given setting standard
    given i != k
    E(E((loss(W, s[i]) - R)*(loss(W, s[k]) - R), (s, w) ~ standard(p, Q))) = 0
    """
    settle(P, P.claim.conclusion)


@ENTRIES.state(
    "samplewise/eq-23", "(23)", "Lemma 2 for one pair of examples", example=_EXAMPLE, of="samplewise/thm-V.1"
)
def eq_23(P: Argument) -> None:
    """
    for all element i, k in N
    given setting standard
    given i != k
    abs(E((loss(W, Z[i]) - R)*(loss(W, Z[k]) - R))
        - E(E((loss(W, s[i]) - R)*(loss(W, s[k]) - R), (s, w) ~ standard(p, Q)))) <= sqrt(2*I(W; Z[i], Z[k]))
    """
    weight = independent(STANDARD.weight, STANDARD.weight)
    runs = var("u", weight.type.parts[0])
    X, Y = STANDARD.function(W), STANDARD.function(PAIR)
    P.show(between(-1, centred(w, z) * centred(w, y), 1))
    P.apply(hoeffding(mu=weight, f=fn(runs, F(X(fst(runs)), Y(snd(runs)))), a=-1, b=1, sigma=1))
    P.show(P.claim.conclusion, by=lemma_2(mu=STANDARD.weight, X=X, Y=Y, F=F, sigma=1), unfold=joint)


@ENTRIES.state(
    "samplewise/thm-V.1",
    "Theorem V.1",
    "the squared gap is bounded by the information about pairs of examples",
    example=XOR.instance(),
)
def theorem_v_1(P: Argument) -> None:
    """
    given setting standard
    E((R - r_S)^2) <= 1/n + pairs(sqrt(2*I(W; Z[i], Z[k])), i, k)/n^2
    """
    root = sqrt(2 * information(W, PAIR))
    P.show(centred(w, z) ** 2 <= 1)
    diagonal = P.show(DIAGONAL <= 1)
    with P.assuming(differs(i, k)):
        cross = P.show(CROSS <= root, by=[eq_23(i=i, k=k), uncorrelated(i=i, k=k)])
    (
        P.calc(G2)
        .eq(total(i, DIAGONAL) / n**2 + over_pairs(CROSS) / n**2, by=expansion)
        .le(total(i, 1) / n**2 + over_pairs(root) / n**2, by=[diagonal, cross])
        .eq(BOUND)
    )


_half, _quarter = num(1) / 2, num(1) / 4
_pair_root, _one_root = sqrt(information(W, PAIR) / 2), sqrt(information(W, S(i)) / 2)


@ENTRIES.state(
    "samplewise/thm-V.1/sharper/cross",
    "Theorem V.1, sharper",
    "a product of two centred losses lies in an interval of length 1",
    example=_EXAMPLE,
    of="samplewise/thm-V.1/sharper",
)
def sharper_cross(P: Argument) -> None:
    """
    for all element i, k in N
    given setting standard
    given i != k
    E((loss(W, Z[i]) - R)*(loss(W, Z[k]) - R)) <= sqrt(I(W; Z[i], Z[k])/2)
    """
    low = fn(w, -risk(p, loss, w) * (1 - risk(p, loss, w)))
    P.show(between(low(w), centred(w, z) * centred(w, y), low(w) + 2 * _half))
    decoupled = P.apply(decoupling_bounded(mu=STANDARD.weight, X=W, Y=PAIR, F=F, low=low, sigma=_half))
    P.show(CROSS <= _pair_root, by=[decoupled, uncorrelated(i=i, k=k)])


@ENTRIES.state(
    "samplewise/thm-V.1/sharper/diagonal",
    "Theorem V.1, sharper",
    "a squared centred loss has mean at most 1/4 on a fresh example",
    example=XOR.instance({i: 0}),
    of="samplewise/thm-V.1/sharper",
)
def sharper_diagonal(P: Argument) -> None:
    """
    for all element i in N
    given setting standard
    E((loss(W, Z[i]) - R)^2) <= 1/4 + sqrt(I(W; Z[i])/2)
    """
    square = fn(w, fn(z, centred(w, z) ** 2))
    P.show(between(0, square(w, z), 1))
    decoupled = P.apply(decoupling_bounded(mu=STANDARD.weight, X=W, Y=S(i), F=square, low=fn(w, 0), sigma=_half))
    P.calc(mean(square(w, S(i)))).eq(E(p, square(w)), by=example_law).le(
        _quarter, variance_quarter(mu=p, f=loss(w)), risk
    )
    fresh = P.show(mean(E(STANDARD.weight, fn(other, square(W, fst(other)(i))))) <= _quarter)
    P.show(P.claim.conclusion, by=[decoupled, fresh])


@ENTRIES.state(
    "samplewise/thm-V.1/sharper",
    "Theorem V.1, sharper",
    "1/(4n) and half the pair terms, at the price of a sum over single examples",
    example=XOR.instance(),
    of="samplewise/thm-V.1",
    note="This is not in the paper.",
)
def sharper(P: Argument) -> None:
    """
    given setting standard
    E((R - r_S)^2) <= 1/(4*n) + pairs(sqrt(I(W; Z[i], Z[k])/2), i, k)/n^2 + sum(sqrt(I(W; Z[i])/2), i, 1, n)/n^2
    """
    (
        P.calc(G2)
        .eq(total(i, DIAGONAL) / n**2 + over_pairs(CROSS) / n**2, by=expansion)
        .le(total(i, _quarter + _one_root) / n**2 + over_pairs(_pair_root) / n**2, by=[sharper_diagonal, sharper_cross])
    )
