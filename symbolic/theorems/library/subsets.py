"""The mean over the subsets of positions that have m members.

It is `over_subsets(m, body)`, with `u` free in the body. The examples in a subset are `restricted(S, u)`.
"""

from symbolic.kernel.terms import ONE, ZERO, Operand, Term, eq, fn, forall, implies, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import binomial, both, differs, indicator, integer, total
from symbolic.language.probability import SUBSET, N, average, count, dist, i, k, n, over_subsets, restricted, u
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.notation import A, E, a
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.products import LARGER, sum_involution
from symbolic.theorems.library.subset_counts import (
    INDUCTION,
    SIZE,
    binomial_next,
    binomial_positive,
    no_members,
    size_integer,
    subsets_counts,
    subsets_step,
    summed,
)
from symbolic.theorems.library.subset_counts import m as m
from symbolic.theorems.library.subset_counts import members as members

ENTRIES = Theorems()
f, g, phi = var("f", arrow(SUBSET, REAL)), var("g", arrow(SUBSET, REAL)), var("phi", arrow(N, REAL))
x, y = var("x", arrow(N, A)), var("y", arrow(N, A))


def uniform_subsets(size: Operand) -> Term:
    """The weight of a uniformly random subset with this many members."""
    return fn(u, indicator(eq(members, size)) / binomial(n, size))


def complement(subset: Term) -> Term:
    return fn(i, negation(subset(i)))


@ENTRIES.state(
    "library/restricted-equal",
    "Subsets",
    "two samples have the same restriction exactly if they agree on the subset",
    eq(eq(restricted(x, u), restricted(y, u)), forall(i, implies(u(i), eq(x(i), y(i))))),
)
def restricted_equal(P: Argument) -> None:
    value = var("v", A)
    same, agree = P.claim.conclusion.args
    with P.assuming(same) as equal, P.assuming(u(k)) as inside:
        held = P.show(restricted(x, u)(k, x(k)), by=inside, unfold=restricted)
        moved = P.show(restricted(y, u)(k, x(k)), by=[held, equal.reversed])
        P.show(eq(x(k), y(k)), by=P.show(both(u(k), eq(x(k), y(k))), by=moved, unfold=restricted))
    with P.assuming(agree) as agreed:
        each = P.show(eq(both(u(k), eq(x(k), value)), both(u(k), eq(y(k), value))), by=agreed, cases=[u(k)])
        P.show(same, by=each, unfold=restricted)
    P.show(P.claim.conclusion, by=law("equivalent"))


@ENTRIES.state(
    "library/subsets-exist", "Subsets", "their number is positive", ZERO < binomial(n, m), SIZE, integers=[m]
)
def subsets_exist(P: Argument) -> None:
    P.apply(binomial_positive(a=n, m=m), by=size_integer)


@ENTRIES.state(
    "library/subsets-count",
    "Subsets",
    "their number is the binomial coefficient",
    eq(count(u, eq(members, m)), binomial(n, m)),
    SIZE,
    integers=[m],
)
def subsets_count(P: Argument) -> None:
    P.show(P.claim.conclusion, by=subsets_counts(m=m, k=k))


@ENTRIES.state(
    "library/subsets-distribution",
    "Subsets",
    "equal weights on them are a distribution",
    dist(uniform_subsets(m)),
    SIZE,
    integers=[m],
)
def subsets_distribution(P: Argument) -> None:
    P.show(ZERO < binomial(n, m), by=subsets_exist)
    signs = P.show(ZERO <= uniform_subsets(m)(u))
    mass = P.calc(total(u, uniform_subsets(m)(u))).eq(count(u, eq(members, m)) / binomial(n, m)).eq(1, by=subsets_count)
    P.show(P.claim.conclusion, by=[signs, mass], unfold=dist)


@ENTRIES.state(
    "library/subsets-mean",
    "Subsets",
    "their average is the mean under equal weights",
    eq(over_subsets(m, f(u)), E(uniform_subsets(m), f)),
)
def subsets_mean(P: Argument) -> None:
    P.show(P.claim.conclusion)


@ENTRIES.state(
    "library/subsets-constant", "Subsets", "the average of a constant", eq(over_subsets(m, a), a), SIZE, integers=[m]
)
def subsets_constant(P: Argument) -> None:
    P.show(ZERO < binomial(n, m), by=subsets_exist)
    P.calc(over_subsets(m, a)).eq(a * count(u, eq(members, m)) / binomial(n, m)).eq(a, by=subsets_count)


@ENTRIES.state(
    "library/subsets-monotone",
    "Subsets",
    "their average keeps an order",
    over_subsets(m, f(u)) <= over_subsets(m, g(u)),
    [*SIZE, forall(u, implies(eq(members, m), f(u) <= g(u)))],
    integers=[m],
)
def subsets_monotone(P: Argument) -> None:
    P.show(ZERO < binomial(n, m), by=subsets_exist)
    P.show(P.claim.conclusion)


@ENTRIES.state(
    "library/subsets-member",
    "Subsets",
    "a position lies in the share m/n of them",
    eq(over_subsets(m, indicator(u(k))), m / n),
    SIZE,
    integers=[m],
)
def subsets_member(P: Argument) -> None:
    P.show(ZERO < binomial(n, m), by=subsets_exist)
    P.show(P.claim.conclusion, by=P.apply(subsets_counts(m=m, k=k)))


@ENTRIES.state(
    "library/subsets-pair",
    "Subsets",
    "two positions lie in the share m(m - 1)/(n(n - 1)) of them",
    eq(n * (n - 1) * over_subsets(m, indicator(u(i)) * indicator(u(k))), m * (m - 1)),
    [*SIZE, differs(i, k)],
    integers=[m],
)
def subsets_pair(P: Argument) -> None:
    j, one, two = var("j"), indicator(u(k)), indicator(u(i)) * indicator(u(k))
    claim = fn(j, implies(j <= n, eq(n * (n - 1) * summed(j, two), j * (j - 1) * binomial(n, j))))
    P.show(integer(n), by=size_integer)
    P.calc(n * (n - 1) * summed(0, two)).rewrite(no_members).eq(claim(ZERO).args[1].args[1])
    with P.assuming(integer(j), ZERO <= j, claim(j), j + 1 <= n) as step:
        P.show(j <= n, by=step)
        before, single = P.show(claim(j).args[1]), P.apply(subsets_counts(m=j, k=i))
        recursion = (
            P.calc(summed(j + 1, two))
            .eq(summed(j, (1 - one) * indicator(LARGER(i))), by=subsets_step(m=j, k=k, f=fn(u, indicator(u(i)))))
            .eq(summed(j, indicator(u(i))) - summed(j, two), by=P.given(differs(i, k)))
            .rewrite(single)
        )
        (
            P.calc(n * (n - 1) * summed(j + 1, two))
            .rewrite(recursion)
            .eq(j * ((n - j) * binomial(n, j)), by=before)
            .eq((j + 1) * (j + 1 - 1) * binomial(n, j + 1), by=binomial_next(a=n, m=j).reversed)
        )
    counted = P.apply(INDUCTION(P=claim, m=0, n=m))
    P.show(ZERO < binomial(n, m), by=subsets_exist)
    P.calc(n * (n - 1) * over_subsets(m, two)).eq(n * (n - 1) * summed(m, two) / binomial(n, m)).eq(
        m * (m - 1), by=counted
    )


@ENTRIES.state(
    "library/subsets-average",
    "Subsets",
    "the averages over them average to that over all positions",
    eq(over_subsets(m, total(i, indicator(u(i)) * phi(i)) / m), average(i, phi(i))),
    [ONE <= m, m <= n],
    integers=[m],
)
def subsets_average(P: Argument) -> None:
    (
        P.calc(P.claim.conclusion.args[0])
        .eq(total(k, over_subsets(m, indicator(u(k))) * phi(k)) / m)
        .eq(average(i, phi(i)), by=subsets_member)
    )


@ENTRIES.state(
    "library/subsets-complement",
    "Subsets",
    "their complements are the subsets with n - m members",
    eq(over_subsets(m, f(complement(u))), over_subsets(n - m, f(u))),
    SIZE,
    integers=[m],
)
def subsets_complement(P: Argument) -> None:
    P.show(integer(n), by=size_integer)
    P.show(ZERO <= n - m, by=P.given(m <= n))
    P.show(n - m <= n, by=P.given(ZERO <= m))
    swap = fn(u, complement(u))
    sums, counts = (sum_involution(h=fn(u, indicator(eq(members, n - m)) * body), swap=swap) for body in (f(u), 1))
    number = P.calc(binomial(n, m)).eq(count(u, eq(members, m)), by=subsets_count)
    number.eq(count(u, eq(members, n - m)), by=counts).eq(binomial(n, n - m), by=subsets_count)
    P.show(P.claim.conclusion, by=[number, P.show(eq(summed(m, f(complement(u))), summed(n - m, f(u))), by=sums)])


@ENTRIES.state(
    "library/subsets-single",
    "Subsets",
    "those with one member are the positions",
    eq(over_subsets(1, f(u)), average(k, f(fn(i, eq(i, k))))),
)
def subsets_single(P: Argument) -> None:
    P.show(integer(n), by=size_integer)
    holding = P.calc(summed(1, indicator(u(k)) * f(u)))
    holding.eq(summed(0, (1 - indicator(u(k))) * f(LARGER)), by=subsets_step(m=0, k=k, f=f)).rewrite(no_members)
    holding.eq(f(fn(i, eq(i, k))))
    none = P.calc(binomial(n, 0)).eq(summed(0, 1), by=subsets_counts(m=0, k=k)).rewrite(no_members).eq(1)
    number = P.calc(binomial(n, 1)).eq(n * binomial(n, 0), by=binomial_next(a=n, m=0)).eq(n, by=none)
    (
        P.calc(over_subsets(1, f(u)))
        .eq(summed(1, 1 * f(u)) / n, by=number)
        .eq(summed(1, members * f(u)) / n)
        .eq(average(k, summed(1, indicator(u(k)) * f(u))))
        .rewrite(holding)
    )
