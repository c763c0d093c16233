"""Theorem A.2, by a proof that does not pass through (51), and the sharper bound that this proof gives."""

from symbolic.kernel.terms import FALSE, TRUE, ZERO, eq, fn, negation
from symbolic.language.functions import absolute, between, reals, sqrt, total
from symbolic.language.probability import SUPERSAMPLE, Q, average, i, k, loss, n, p, risk, w
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.bits import bit_decoupling, sign_of
from symbolic.theorems.library.sums import term_below_sum
from symbolic.theorems.library.supersample import pairs, same_gap
from symbolic.theorems.samplewise.ghost_gap import RISKS, on_supersample, unused_risk, unused_variance
from symbolic.theorems.samplewise.pairs import G2, XOR

ENTRIES = Theorems()
E, I, T, J, W = SUPERSAMPLE.E, SUPERSAMPLE.I, SUPERSAMPLE.T, SUPERSAMPLE.J, SUPERSAMPLE.W
R, r, difference = SUPERSAMPLE.R, SUPERSAMPLE.r, SUPERSAMPLE.difference
_root = E(sqrt(2 * I(W, J(i), given=T)))
_SHARPER = "samplewise/thm-A.2/sharper"

a, b, m, t, size = reals("a b R t n")


@ENTRIES.state(
    f"{_SHARPER}/range",
    "Theorem A.2, sharper, one step",
    "the difference on one pair, times the centred total of all pairs, is at most 2 - 1/n in size",
    of=_SHARPER,
    note="a and b are the losses on one pair, t is the total of all 2n losses, and R is the population risk.",
)
def product_range(P: Argument) -> None:
    """
    for all real n, a, b, R, t
    given 1 <= n
    given 0 <= a <= 1
    given 0 <= b <= 1
    given 0 <= R <= 1
    given a + b <= t
    given 2 - (a + b) <= 2*n - t
    -(2 - 1/n) <= (a - b)*(t/n - 2*R) <= 2 - 1/n
    """
    x, y, e = reals("x y h")
    with P.assuming(between(0, x, 1), between(0, e, 1), between(-(2 - x * e), y, 2 - x * e)):
        slack = P.show(ZERO <= (1 - x) * (2 - e * (1 + x)))
        above, below = P.show(ZERO <= x * (2 - x * e - y)), P.show(ZERO <= x * (2 - x * e + y))
        core = P.show(between(-(2 - e), x * y, 2 - e), by=[slack, above, below])
    centred = t / size - 2 * m
    P.show(between(0, 1 / size, 1))
    for case, gap, sign in ((b <= a, a - b, 1), (negation(b <= a), b - a, -1)):
        with P.assuming(case):
            P.show(between(0, gap, 1))
            share = P.show(between(gap / size, t / size, (2 * size - gap) / size))
            P.show(between(-(2 - gap * (1 / size)), sign * centred, 2 - gap * (1 / size)), by=share)
            P.show(P.claim.conclusion, by=core(x=gap, y=sign * centred, h=1 / size))
    P.show(P.claim.conclusion, cases=[b <= a])


@ENTRIES.state(
    _SHARPER,
    "Theorem A.2, sharper",
    "the squared gap is at most 1/(4n) plus 2 - 1/n times the mean root of 2 I(W; J_i) given the supersample",
    example=XOR.instance(),
    of="samplewise/thm-A.2",
    note="This is not in the paper. The sum of the risks on the two halves does not depend on J, which makes each "
    "term odd in J_i.",
)
def sharper(P: Argument) -> None:
    """
    given setting supersample
    E((R - r_S)^2) <= 1/(4*n) + (2 - 1/n)*(sum(E(sqrt(2*I(W; J[i] @ T))), i, 1, n)/n)
    """
    first, second = (fn(k, loss(w, pairs(k, bit))) for bit in (FALSE, TRUE))
    both = fn(k, first(k) + second(k))
    centred_total = fn(pairs, fn(w, total(k, both(k)) / n - 2 * risk(p, loss, w)))
    weighted = fn(pairs, fn(w, (first(i) - second(i)) * centred_total(pairs, w)))
    signed = sign_of(J(i)) * weighted(T, W)

    P.apply(term_below_sum(f=both, v=i))
    P.show(2 - both(i) <= 2 * n - total(k, both(k)), by=term_below_sum(f=fn(k, 2 - both(k)), v=i))
    small = P.apply(product_range(a=first(i), b=second(i), R=risk(p, loss, w), t=total(k, both(k)), n=n))
    decoupled = bit_decoupling(p=p, Q=Q, i=i, g=fn(pairs, pairs), X=SUPERSAMPLE.function(W), h=weighted, c=2 - 1 / n)
    each = P.calc(E(signed)).le(absolute(E(signed))).le((2 - 1 / n) * _root, by=[decoupled, small])

    on_pair = [loss(W, T(k, bit)) for bit in (J(k), negation(J(k)), FALSE, TRUE)]
    unordered = P.show(eq(on_pair[0] + on_pair[1], on_pair[2] + on_pair[3]), cases=[J(k)])
    halves = P.calc(r + unused_risk - 2 * R).eq(average(k, on_pair[0] + on_pair[1]) - 2 * R, unfold=RISKS)
    halves.rewrite(unordered)
    term = P.show(eq(difference(i) * centred_total(T, W), signed), cases=[J(i)])
    product = (
        P.calc((r - unused_risk) * (r + unused_risk - 2 * R))
        .rewrite(halves)
        .eq(average(i, difference(i) * centred_total(T, W)), unfold=RISKS)
        .rewrite(term)
    )
    (
        P.calc(E(SUPERSAMPLE.gap**2))
        .eq(G2, by=same_gap(P, 2))
        .eq(E((unused_risk - R) ** 2) + E((r - unused_risk) * (r + unused_risk - 2 * R)), by=on_supersample)
        .rewrite(product)
        .eq(E((unused_risk - R) ** 2) + average(i, E(signed)))
        .le(1 / (4 * n) + average(i, (2 - 1 / n) * _root), by=[unused_variance, each])
    )


@ENTRIES.state(
    "samplewise/thm-A.2",
    "Theorem A.2",
    "the squared gap, by the information about single bits given the supersample",
    example=XOR.instance(),
    note="The statement is as printed. The printed proof passes through (51), so this one goes by way of "
    f"{_SHARPER} instead.",
)
def theorem(P: Argument) -> None:
    """
    given setting supersample
    E((R - r_S)^2) <= 5/(2*n) + 2/n*sum(E(sqrt(2*I(W; J[i] @ T))), i, 1, n)
    """
    P.show(ZERO <= total(i, _root))
    P.show(P.claim.conclusion, by=[sharper, P.show(ZERO <= total(i, _root) / n**2), P.show(ZERO <= 1 / n)])
