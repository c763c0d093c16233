"""The sum over all patterns of n bits of the greatest probability that independent coins of one bias give each."""

from flint import fmpq

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import ONE, ZERO, Operand, Term, eq, fn, implies, make, negation, num, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import (
    PI,
    binomial,
    exp,
    factorial,
    indicator,
    integer,
    log,
    reals,
    series,
    sqrt,
    total,
)
from symbolic.language.probability import i, u
from symbolic.language.probability import n as size
from symbolic.provers import citing
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.subset_counts import INDUCTION, members, members_integer, size_integer
from symbolic.theorems.library.subsets import subsets_count

ENTRIES = Theorems(uses=[])
a, b, c, k, m, n, x = reals("a b c k m n x")
phi = var("phi", arrow(REAL, REAL))
_FACTOR = num(fmpq(2, 5))
"""It is just above 1/sqrt(2*pi)."""


def peak(bits: Term, ones: Operand) -> Term:
    """The probability of one pattern with so many ones, under the bias that fits it best."""
    return exp(-bits * make("h", ones / bits))


def _term(bits: Term, ones: Operand) -> Term:
    return binomial(bits, ones) * peak(bits, ones)


@ENTRIES.state(
    "library/sum-by-members",
    "Subsets",
    "a sum over all of them, by their number of members",
    eq(total(u, phi(members)), series(binomial(size, k) * phi(k), k, 0, size)),
)
def sum_by_members(P: Argument) -> None:
    each = fn(k, binomial(size, k) * phi(k))

    def up_to(last: Operand) -> Term:
        return eq(total(u, indicator(members <= last) * phi(members)), series(each(k), k, 0, last))

    P.know(size_integer, members_integer)
    P.show(ZERO <= members)
    none = P.show(eq(indicator(members <= -1), 0), by=P.show(negation(members <= -1)))
    P.show(up_to(-1), by=[none, P.apply(law("series-empty")(f=each, m=0, n=-1))])
    P.show(implies(num(-1) <= size, up_to(-1)))
    with P.assuming(integer(m), num(-1) <= m, implies(m <= size, up_to(m)), m + 1 <= size):
        P.show(m <= size)
        known, here = P.show(up_to(m)), indicator(eq(members, m + 1))
        P.show(integer(m + 1))
        with P.assuming(members <= m) as below:
            facts = [below, P.show(members <= m + 1), P.show(negation(eq(members, m + 1)), by=below)]
            P.show(parted := eq(indicator(members <= m + 1), indicator(members <= m) + here), by=facts)
        with P.assuming(negation(members <= m)) as above:
            P.show(m < members)
            gap = P.apply(law("integer-gap")(m=m, n=members))
            with P.assuming(members <= m + 1) as within:
                P.show(parted, by=[above, within, P.show(eq(members, m + 1), by=[gap, within])])
            with P.assuming(negation(members <= m + 1)) as beyond:
                P.show(parted, by=[above, beyond, P.show(negation(eq(members, m + 1)), by=beyond)])
            P.show(parted, cases=[members <= m + 1])
        split = P.show(parted, cases=[members <= m])
        same = P.show(eq(here * phi(members), here * phi(m + 1)))
        chain = P.calc(up_to(m + 1).args[0]).eq(total(u, (indicator(members <= m) + here) * phi(members)), by=split)
        chain.eq(up_to(m).args[0] + total(u, here * phi(members))).eq(
            up_to(m).args[1] + total(u, here * phi(m + 1)), by=[known, same]
        )
        chain.eq(up_to(m).args[1] + total(u, here) * phi(m + 1)).eq(up_to(m).args[1] + each(m + 1), by=subsets_count)
        chain.eq(up_to(m + 1).args[1], by=P.apply(law("series-last")(f=each, m=0, n=m + 1)))
    whole = P.show(up_to(size), by=P.apply(INDUCTION(P=fn(m, implies(m <= size, up_to(m))), m=-1, n=size)))
    P.show(indicator(u(i)) <= 1)
    every = P.show(eq(indicator(members <= size), 1), by=P.show(members <= size))
    P.calc(total(u, phi(members))).eq(up_to(size).args[0], by=every).eq(up_to(size).args[1], by=whole)


def _by_factorials(P: Argument, bits: Term, ones: Operand) -> Lemma:
    for number in (bits, ones, bits - ones):
        P.show(ONE <= factorial(number), by=Lemma(citing.library("factorial-positive"), ["n"]))
    return P.apply(law("binomial-factorial")(n=bits, k=ones))


@ENTRIES.state(
    "library/binomial-peak",
    "Binomial law",
    "the probability of k at the bias k/n, by Stirling's formula",
    _term(n, k) <= _FACTOR * (1 / sqrt(k) + 1 / sqrt(n - k)),
    [ONE <= k, k + 1 <= n],
    integers=[n, k],
)
def binomial_peak(P: Argument) -> None:
    rest = n - k
    P.show(ONE <= rest)
    P.show(ONE <= n)
    P.show(k <= n)
    spelled, (top, first, second) = _by_factorials(P, n, k), map(factorial, (n, k, rest))
    logarithm = log(top) - log(first) - log(second)
    with P.assuming(ZERO < a, ZERO < b, ZERO < c):
        quotient = P.show(eq(a / (b * c), exp(log(a) - log(b) - log(c))))
        root = P.show(
            eq(exp((log(a) - log(b) - log(c) - log(2 * PI)) / 2), sqrt(a) / (sqrt(b) * sqrt(c)) / sqrt(2 * PI))
        )
    entropy = k * log(k) + rest * log(rest) - n * log(n)
    shares = [P.show(eq(log(k / n), log(k) - log(n))), P.show(eq(log(1 - k / n), log(rest) - log(n)))]
    exponent = P.show(eq(-n * make("h", k / n), entropy), by=shares)
    stirling = [P.apply(law("stirling-above")(n=n)), *(P.apply(law("stirling-below")(n=each)) for each in (k, rest))]
    errors = [P.show(1 / (12 * n) <= 1 / (12 * k + 1)), P.show(ZERO <= 1 / (12 * rest + 1))]
    half = (log(n) - log(k) - log(rest) - log(2 * PI)) / 2
    small = P.show(logarithm + entropy <= half, by=[*stirling, *errors])
    roots = P.show(sqrt(n) <= sqrt(k) + sqrt(rest))
    (
        P.calc(_term(n, k))
        .eq(top / (first * second) * exp(entropy), by=[spelled, exponent])
        .eq(exp(logarithm) * exp(entropy), by=quotient(a=top, b=first, c=second))
        .eq(exp(logarithm + entropy), by=law("exp-add"))
        .le(exp(half), by=small)
        .eq(sqrt(n) / (sqrt(k) * sqrt(rest)) / sqrt(2 * PI), by=root(a=n, b=k, c=rest))
        .le((sqrt(k) + sqrt(rest)) / (sqrt(k) * sqrt(rest)) / sqrt(2 * PI), by=roots)
        .eq(1 / sqrt(2 * PI) * (1 / sqrt(k) + 1 / sqrt(rest)))
        .le(_FACTOR * (1 / sqrt(k) + 1 / sqrt(rest)), by=P.show(1 / sqrt(2 * PI) <= _FACTOR))
    )


def _up_to(last: Operand) -> Term:
    return series(_term(size, k), k, 0, last)


def _bound(last: Operand) -> Term:
    """The two reciprocal roots of `binomial_peak` telescope, one from each end."""
    return 1 + _FACTOR * (2 * sqrt(last) - 1 + 2 * sqrt(size - 1) - 2 * sqrt(size - last) + 1 / sqrt(size - last))


def _last_term(P: Argument, last: Operand) -> Lemma:
    return P.apply(law("series-last")(f=P.term(fn(k, _term(size, k))), m=0, n=last))


def _end_term(P: Argument, end: Term) -> Lemma:
    return P.show(eq(_term(size, end), 1), by=_by_factorials(P, size, end))


def _first_term(P: Argument) -> Lemma:
    empty = P.apply(law("series-empty")(f=P.term(fn(k, _term(size, k))), m=0, n=-1))
    return P.show(eq(_up_to(0), 1), by=[_last_term(P, 0), empty, _end_term(P, ZERO)])


@ENTRIES.state(
    "library/maurer-partial-sum",
    "Maurer's sum",
    "its terms up to m",
    _up_to(m) <= _bound(m),
    [ONE <= m, m + 1 <= size],
    integers=[m],
    example=Instance({m: ONE}, {"N": 2}),
)
def maurer_partial_sum(P: Argument) -> None:
    P.apply(size_integer)
    P.show(ONE + 1 <= size)
    P.show(_up_to(1) <= _bound(1), by=[_first_term(P), _last_term(P, 1), P.apply(binomial_peak(n=size, k=1))])
    with P.assuming(ONE <= x):
        telescope = P.show(1 / sqrt(x + 1) <= 2 * sqrt(x + 1) - 2 * sqrt(x))
    holds = implies(a + 1 <= size, _up_to(a) <= _bound(a))
    with P.assuming(integer(a), ONE <= a, holds, a + 1 + 1 <= size):
        P.show(a + 1 <= size)
        P.show(ONE <= size - (a + 1))
        roots = [P.apply(telescope(x=each)) for each in (a, size - (a + 1))]
        step = [P.show(_up_to(a) <= _bound(a)), _last_term(P, a + 1), P.apply(binomial_peak(n=size, k=a + 1))]
        P.show(_up_to(a + 1) <= _bound(a + 1), by=[*step, *roots])
    P.show(P.claim.conclusion, by=P.apply(INDUCTION(P=P.term(fn(a, holds)), m=1, n=m)))


@ENTRIES.state(
    "library/maurer-sum",
    "Maurer's sum",
    "the probabilities of all patterns of n bits, each at its best bias, add up to at most 2*sqrt(n)",
    total(u, peak(size, members)) <= 2 * sqrt(size),
)
def maurer_sum(P: Argument) -> None:
    goal = _up_to(size) <= 2 * sqrt(size)
    P.apply(size_integer)
    ends = [_last_term(P, size), _end_term(P, size)]
    with P.assuming(negation(ONE < size)):
        one = P.show(eq(size - 1, 0))
        before = P.calc(_up_to(size - 1)).eq(_up_to(0), by=one).eq(1, by=_first_term(P))
        P.show(goal, by=[*ends, before, P.show(ONE <= sqrt(size))])
    with P.assuming(ONE < size):
        P.show(ONE <= size - 1, by=P.apply(law("integer-gap")(m=1, n=size)))
        P.show(size - 1 + 1 <= size)
        closing = P.show(3 + 4 * sqrt(size - 1) <= 5 * sqrt(size))
        P.show(goal, by=[*ends, P.apply(maurer_partial_sum(m=size - 1)), closing])
    counted = P.apply(sum_by_members(phi=P.term(fn(a, peak(size, a)))))
    P.show(P.claim.conclusion, by=[counted, P.show(goal, cases=[ONE < size])])
