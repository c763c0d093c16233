"""Lemma 1 for every size, and the two displays of the proof of (d) that rest on it."""

from itertools import permutations

from symbolic.kernel.claims import Instance
from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import FALSE, ONE, TRUE, ZERO, Term, conjunction, eq, fn, forall, implies, negation, num, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import (
    absolute,
    at_least,
    between,
    binomial,
    both,
    differs,
    floor,
    indicator,
    integer,
    reals,
    total,
)
from symbolic.language.probability import Z, count, numbers, size, z
from symbolic.provers.citing import library
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import MU, B, O, mu, o, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.convexity import markov, variance_quarter
from symbolic.theorems.library.subset_counts import size_integer
from symbolic.theorems.samplewise.partition_problem import parity, xor

ENTRIES = Theorems()
n, delta = reals("n delta")
SET = arrow(Z, BOOL)
group, U, V = var("A", arrow(O, B, SET)), var("U", SET), var("V", SET)
first, i, j = var("first", B), var("i", B), var("j", B)
_K = size(Z)
_WAYS, _WAYS_LEFT = binomial(_K, n), binomial(_K - n, n)
_ENOUGH = (2 * n - 1 + n**2 * (1 + 1 / delta)) / 2


def _full(members: Term) -> Term:
    return eq(count(z, members(z)), n)


def _parity(index: Term) -> Term:
    return xor(parity, group(o, index))


def _covariance(a: Term, b: Term) -> Term:
    return MU.E(a * b) - MU.E(a) * MU.E(b)


_DISJOINT = forall(z, negation(both(U(z), V(z))))
_one, _two = MU.Pr(eq(group(o, i), U)), MU.Pr(both(eq(group(o, i), U), eq(group(o, j), V)))
_pair_law = indicator(_DISJOINT) * (indicator(_full(U)) * indicator(_full(V))) / (_WAYS * _WAYS_LEFT)
COUNTING = {
    "one-group": forall(i, forall(U, eq(_one, indicator(_full(U)) / _WAYS))),
    "two-groups": forall(i, forall(j, implies(differs(i, j), forall(U, forall(V, eq(_two, _pair_law)))))),
}
_BITS = [at_least(count(z, eq(parity(z), value)), _ENOUGH) for value in (0, 1)]


def _example() -> Instance:
    """Four bits, in groups of one."""
    groups = tuple(
        tuple(tuple(TRUE if point == member else FALSE for point in range(4)) for member in order)
        for order in permutations(range(4))
    )
    values: dict[Term, Table] = {
        mu: fn(o, 1 / size(O)),
        group: groups,
        parity: numbers([0, 0, 1, 1]),
        n: ONE,
        delta: ONE,
    }
    return Instance({**values, first: 0, i: 0, j: 1}, {"O": 24, "B": 4, "Z": 4})


EXAMPLE = _example()


@ENTRIES.state(
    "samplewise/lemma-1",
    "Lemma 1",
    "the parities of two groups have covariance at most delta E[Y_1]^2",
    example=EXAMPLE,
    note="Z holds the positions of the bits, parity[z] is a bit, and A[o, i] is group i of the partition o. N' is "
    "explicit. All that is used of a uniform ordered partition is assumed: one group is uniform among the sets of size "
    "n, and two are uniform among the disjoint pairs, which are the paper's M' and M. The proof does not go through "
    "(7) and (8): it drops the condition that the two sets be disjoint.",
)
def lemma_1(P: Argument) -> None:
    """
    for all finite B, Z; integer n; real delta; table parity in Z -> Real; element i, j, first in B;
        random A in B -> Z -> Bool
    given finite
    given n >= 1
    given delta > 0
    given sum(ind(parity[z] = 0), z in Z) >= (2*n - 1 + n^2*(1 + 1/delta))/2
    given sum(ind(parity[z] = 1), z in Z) >= (2*n - 1 + n^2*(1 + 1/delta))/2
    given i != j
    assuming one-group: forall x in B: forall u in (Z -> Bool): Pr(A[x] = u)
        = ind(sum(ind(u[z]), z in Z) = n)/binomial(size(Z), n)
    assuming two-groups: forall x in B: forall y in B: x != y => (forall u in (Z -> Bool): forall s in (Z -> Bool):
        Pr(A[x] = u and A[y] = s) = ind(forall z in Z: not (u[z] and s[z]))*(ind(sum(ind(u[z]), z in Z)
        = n)*ind(sum(ind(s[z]), z in Z) = n))/(binomial(size(Z), n)*binomial(size(Z) - n, n)))
    E(xor(A[i])*xor(A[j])) - E(xor(A[i]))*E(xor(A[j])) <= delta*(E(xor(A[first])))^2
    """
    x = var("x")
    zeros, ones = (indicator(eq(parity(z), value)) for value in (0, 1))
    with P.assuming(eq(parity(z), 0)) as zero:
        P.show(zeros + ones <= 1, by=P.show(differs(parity(z), 1), by=zero))
    each = P.show(zeros + ones <= 1, cases=[eq(parity(z), 0)])
    room = P.calc(2 * _ENOUGH).le(total(z, zeros + ones), by=[P.given(bits) for bits in _BITS]).le(_K, by=each)
    P.show(integer(_K), by=size_integer)
    ratio = P.apply(ways_ratio(K=_K, n=n, delta=delta), by=room)

    remainder = P.show(ZERO <= x - 2 * floor(x / 2), by=law("floor-below")(x=x / 2))
    P.show(ZERO <= xor(parity, U), by=remainder(x=total(z, indicator(U(z)) * parity(z))), unfold=xor)
    odd = total(U, indicator(_full(U)) * xor(parity, U)) / _WAYS
    index = var("l", B)
    mean = (
        P.calc(MU.E(_parity(index)))
        .eq(total(U, MU.Pr(eq(group(o, index), U)) * xor(parity, U)))
        .rewrite(P.given("one-group"))
        .eq(odd)
    )
    weights = xor(parity, U) * xor(parity, V)
    free = indicator(_full(U)) * indicator(_full(V)) * weights / (_WAYS * _WAYS_LEFT)
    P.show(ZERO <= free)
    dropped = P.calc(_pair_law * weights).eq(indicator(_DISJOINT) * free).le(free, cases=[_DISJOINT])
    P.show(ZERO <= odd**2)
    together = (
        P.calc(MU.E(_parity(i) * _parity(j)))
        .eq(total(U, total(V, _two * weights)))
        .rewrite(P.given("two-groups"))
        .le(total(U, total(V, free)), by=dropped)
        .eq(_WAYS / _WAYS_LEFT * odd**2)
        .le((1 + delta) * odd**2, by=ratio)
    )
    P.calc(_covariance(_parity(i), _parity(j))).rewrite(mean).le(delta * odd**2, by=together).eq(
        P.claim.goal.args[1], by=mean
    )


_total = var("K")
_all, _left = binomial(_total, n), binomial(_total - n, n)


@ENTRIES.state(
    "samplewise/lemma-1/ways",
    "Lemma 1, proof",
    "from 2N' bits on, M'/M is at most 1 + delta",
    conjunction([ZERO < _all, ZERO < _left, _all / _left <= 1 + delta]),
    [ONE <= n, ZERO < delta, 2 * _ENOUGH <= _total],
    integers=[_total, n],
    example=Instance({_total: num(4), n: ONE, delta: ONE}),
    of="samplewise/lemma-1",
)
def ways_ratio(P: Argument) -> None:
    x = delta / ((1 + delta) * n)
    room = P.given(2 * _ENOUGH <= _total)
    spare = P.show(n**2 * (1 + 1 / delta) <= _total - n + 1, by=room)
    P.show(ZERO <= n**2 * (1 / delta))
    twice = P.calc(2 * n).le(2 * n - 1 + n**2).le(2 * _ENOUGH).le(_total, by=room)
    sizes = [P.show(goal, by=twice) for goal in (n + n <= _total, n <= _total, n <= _total - n, ZERO <= _total - n)]
    P.show(both(ZERO < _all, ZERO < _left), by=sizes)
    P.show(between(0, x, 1))
    enough = P.calc(n).eq(x * (n**2 * (1 + 1 / delta))).le(x * (_total - n + 1), by=spare)
    drop = P.apply(Lemma(library("binomial-drop"), ["K", "u", "v", "x"])(K=_total, u=n, v=n, x=x), by=[enough, *sizes])
    fewer = P.calc(_all / (1 + delta)).eq((1 - n * x) * _all).le(_left, by=drop)
    P.calc(_all / _left).eq((1 + delta) / _left * (_all / (1 + delta))).le((1 + delta) / _left * _left, by=fewer).eq(
        1 + delta
    )


Y = var("Y", arrow(B, O, REAL))
_blocks = size(B) + 1
_share = total(i, Y(i, o)) / _blocks
_VARIANCE, _SPREAD = MU.E((_share - MU.E(_share)) ** 2), 1 / (4 * _blocks) + delta
_LEMMA = forall(i, forall(j, implies(differs(i, j), _covariance(Y(i, o), Y(j, o)) <= delta * MU.E(Y(first, o)) ** 2)))
_COINS = Instance({mu: fn(o, 1 / size(O)), Y: (numbers([0, 1]),) * 2, delta: ONE, t: num(1) / 4}, {"O": 2, "B": 2})
_NOTE = "B indexes the N/n - 1 other blocks, and Y[i] is the parity of one. The conclusion of Lemma 1 is a given here."


@ENTRIES.state(
    "samplewise/variance",
    "after (15)",
    "given Lemma 1's conclusion, the other blocks' share of the risk has variance at most n/(4N) + delta",
    example=_COINS,
    of="samplewise/thm-III.1-d",
    note=f"{_NOTE} The display's middle line is left out, so the parities need not be exchangeable.",
)
def variance(P: Argument) -> None:
    """
    for all finite B, O; distribution mu on O; table Y in B -> O -> Real; real delta; element first in B
    given forall x in B: forall y in O: 0 <= Y[x, y] <= 1
    given 0 < delta
    given forall x in B: forall y in B: x != y => E(Y[x, v]*Y[y, v], v ~ mu) - E(Y[x, v], v ~ mu)*E(Y[y, v], v ~ mu)
        <= delta*(E(Y[first, v], v ~ mu))^2
    E((sum(Y[y, x], y in B)/(size(B) + 1) - E(sum(Y[v, y], v in B)/(size(B) + 1), y ~ mu))^2, x ~ mu)
        <= 1/(4*(size(B) + 1)) + delta
    """
    covariance, same, mean = _covariance(Y(i, o), Y(j, o)), eq(i, j), MU.E(Y(first, o))
    P.show(ZERO <= mean)
    P.show(mean <= 1)
    bound = indicator(same) / 4 + delta
    with P.assuming(same) as h:
        own = P.calc(covariance).rewrite(h).eq(MU.E((Y(j, o) - MU.E(Y(j, o))) ** 2))
        own.le(num(1) / 4, by=variance_quarter(mu=mu, f=Y(j))).le(bound, by=h)
    with P.assuming(negation(same)):
        P.calc(covariance).le(delta * mean**2, by=P.given(_LEMMA)).le(delta).le(bound)
    each = P.show(covariance <= bound, cases=[same])
    (
        P.calc(_VARIANCE)
        .eq(total(i, total(j, covariance)) / _blocks**2)
        .le(total(i, total(j, bound)) / _blocks**2, by=each)
        .eq((size(B) / 4 + delta * size(B) ** 2) / _blocks**2)
        .le(_SPREAD)
    )


@ENTRIES.state(
    "samplewise/chebyshev",
    "proof of (d)",
    "given Lemma 1's conclusion, the other blocks' share of the risk is seldom far from its mean",
    example=_COINS,
    of="samplewise/thm-III.1-d",
    note=_NOTE,
)
def chebyshev(P: Argument) -> None:
    """
    for all finite B, O; distribution mu on O; table Y in B -> O -> Real; real delta, t; element first in B
    given forall x in B: forall y in O: 0 <= Y[x, y] <= 1
    given 0 < delta
    given forall x in B: forall y in B: x != y => E(Y[x, v]*Y[y, v], v ~ mu) - E(Y[x, v], v ~ mu)*E(Y[y, v], v ~ mu)
        <= delta*(E(Y[first, v], v ~ mu))^2
    given 0 < t
    Pr(abs(sum(Y[y, x], y in B)/(size(B) + 1) - E(sum(Y[v, y], v in B)/(size(B) + 1), y ~ mu)) >= t, x ~ mu)
        <= (1/(4*(size(B) + 1)) + delta)/t^2
    """
    x, far = var("x"), _share - MU.E(_share)
    with P.assuming(t <= absolute(x)) as h:
        squares = P.calc(t**2).le(absolute(x) ** 2, by=h).eq(x**2)
        P.show(indicator(t <= absolute(x)) <= indicator(t**2 <= x**2), by=squares)
    each = P.show(indicator(t <= absolute(x)) <= indicator(t**2 <= x**2), cases=[t <= absolute(x)])
    (
        P.calc(MU.Pr(t <= absolute(far)))
        .le(MU.Pr(t**2 <= far**2), by=each)
        .le(_VARIANCE / t**2, by=markov(mu=mu, f=fn(o, far**2), a=t**2))
        .le(_SPREAD / t**2, by=P.apply(variance(mu=mu, Y=Y, delta=delta, first=first)))
    )
