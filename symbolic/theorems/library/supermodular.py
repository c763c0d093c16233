"""Functions of a subset: Han's inequality, and how the mean over subsets changes with their size."""

from symbolic.kernel.terms import FALSE, ONE, ZERO, Operand, Term, eq, fn, forall, fresh, implies, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import binomial, both, differs, indicator, sqrt, total
from symbolic.language.probability import SUBSET, N, dist, i, k, n, over_pairs, over_subsets, u
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import E, empty, with_member
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.convexity import jensen_root
from symbolic.theorems.library.products import LARGER, sum_insert
from symbolic.theorems.library.subset_counts import binomial_next, size_integer, subsets_step, summed
from symbolic.theorems.library.subsets import m, members, subsets_exist, subsets_monotone, subsets_pair

ENTRIES = Theorems()
f, part = var("f", arrow(SUBSET, REAL)), var("t", SUBSET)


def without(subset: Term, member: Term) -> Term:
    position = fresh("j", N, [subset, member])
    return fn(position, both(subset(position), negation(eq(position, member))))


def within(smaller: Term, larger: Term) -> Term:
    position = fresh("j", N, [smaller, larger])
    return forall(position, implies(smaller(position), larger(position)))


def _gain(subset: Term) -> Term:
    return f(with_member(subset, k)) - f(subset)


_increasing = forall(part, forall(u, forall(k, implies(within(part, u), negation(u(k)), _gain(part) <= _gain(u)))))
SUPERMODULAR = (f(empty(N)) <= 0, _increasing)
_one_less = total(k, indicator(u(k)) * f(without(u, k)))


@ENTRIES.state(
    "library/han", "Han", "for a supermodular function of a subset", _one_less <= (members - 1) * f(u), SUPERMODULAR
)
def han(P: Argument) -> None:
    drop, larger, rest = fn(i, f(u) - f(without(u, i))), with_member(part, k), without(u, k)

    def bounded(subset: Term) -> Term:
        return f(subset) <= total(i, indicator(subset(i)) * drop(i))

    claim = fn(part, implies(within(part, u), bounded(part)))
    first = P.show(bounded(empty(N)), by=P.given(f(empty(N)) <= 0))
    with P.assuming(negation(part(k))) as new, P.assuming(claim(part)), P.assuming(within(larger, u)) as assumed:
        inside = Lemma(assumed.theorem, ["j"])
        member = P.show(u(k), by=inside(j=k))
        P.show(implies(part(i), u(i)), by=inside(j=i))
        with P.assuming(part(i)) as old:
            with P.assuming(eq(i, k)) as same:
                P.show(FALSE, by=[P.show(part(k), by=[old, same.reversed]), new])
            P.show(rest(i), by=[P.show(u(i)), P.show(negation(eq(i, k)))])
        restored = P.show(eq(with_member(rest, k)(i), u(i)), by=member, cases=[eq(i, k)])
        restored = P.show(eq(with_member(rest, k), u), by=restored)
        gain = (
            P.calc(_gain(part))
            .le(_gain(rest), by=P.given(_increasing, "t", "u", "k")(t=part, u=rest, k=k))
            .eq(drop(k), by=restored)
        )
        step = P.show(bounded(larger), by=[gain, P.show(bounded(part)), sum_insert(u=part, k=k, phi=drop)])
    P.show(P.claim.conclusion, by=P.apply(law("subset-induction")(C=claim, U=u), by=[first, step]))


@ENTRIES.state(
    "library/subsets-one-less",
    "Subsets",
    "a random subset without a random member is a random subset",
    eq(over_subsets(m + 1, _one_less / (m + 1)), over_subsets(m, f(u))),
    [ZERO <= m, m + 1 <= n],
    integers=[m],
)
def subsets_one_less(P: Argument) -> None:
    with P.assuming(negation(u(k))) as new:
        restored = P.show(
            eq(without(LARGER, k), u), by=P.show(eq(without(LARGER, k)(i), u(i)), by=new, cases=[eq(i, k)])
        )
    holding, outside = summed(m + 1, indicator(u(k)) * f(without(u, k))), indicator(negation(u(k)))
    each = (
        P.calc(holding)
        .eq(summed(m, outside * f(without(LARGER, k))), by=subsets_step(m=m, k=k, f=fn(u, f(without(u, k)))))
        .eq(summed(m, outside * f(u)), by=restored)
    )
    counted = (
        P.calc(total(k, holding))
        .eq(total(k, summed(m, outside * f(u))), by=each)
        .eq(summed(m, (n - members) * f(u)))
        .eq(summed(m, (n - m) * f(u)))
    )
    ratio = P.apply(binomial_next(a=n, m=m), by=size_integer)
    for size in (m, m + 1):
        P.show(ZERO < binomial(n, size), by=subsets_exist)
    P.show(ZERO < n - m)
    (
        P.calc(over_subsets(m + 1, _one_less / (m + 1)))
        .eq(total(k, holding) / ((m + 1) * binomial(n, m + 1)))
        .eq(summed(m, (n - m) * f(u)) / ((n - m) * binomial(n, m)), by=[counted, ratio])
        .eq(over_subsets(m, f(u)))
    )


def mean_root(size: Operand, value: Term) -> Term:
    """The mean over subsets of the root of the value for each member."""
    return over_subsets(size, sqrt(value / size))


@ENTRIES.state(
    "library/supermodular-roots",
    "Han",
    "the mean root of a supermodular function for each member grows with the size of the subset",
    mean_root(m, f(u)) <= mean_root(m + 1, f(u)),
    [*SUPERMODULAR, forall(u, ZERO <= f(u)), ONE <= m, m + 1 <= n],
    integers=[m],
)
def supermodular_roots(P: Argument) -> None:
    weight, share = fn(k, indicator(u(k)) / (m + 1)), fn(k, f(without(u, k)) / m)
    roots = total(k, indicator(u(k)) * sqrt(share(k))) / (m + 1)
    with P.assuming(eq(members, m + 1)) as sized:
        mass = P.calc(total(k, weight(k))).eq(members / (m + 1)).eq(1, by=sized)
        P.show(dist(weight), by=[P.show(ZERO <= weight(k)), mass], unfold=dist)
        mean = (
            P.calc(E(weight, share))
            .eq(_one_less / (m * (m + 1)))
            .le((members - 1) * f(u) / (m * (m + 1)), by=han(f=f, u=u))
            .eq(f(u) / (m + 1), by=sized)
        )
        each = (
            P.calc(roots)
            .eq(E(weight, fn(k, sqrt(share(k)))))
            .le(sqrt(E(weight, share)), by=jensen_root)
            .le(sqrt(f(u) / (m + 1)), by=mean)
        )
    (
        P.calc(mean_root(m, f(u)))
        .eq(over_subsets(m + 1, roots), by=subsets_one_less(m=m, f=fn(u, sqrt(f(u) / m))))
        .le(mean_root(m + 1, f(u)), by=[subsets_monotone, each])
    )


_a = var("a", arrow(N, N, REAL))


@ENTRIES.state(
    "library/pairs-below-subsets",
    "Subsets",
    "a sum over pairs against a mean over the subsets with two members",
    over_pairs(_a(i, k)) <= n * (n - 1) * over_subsets(2, f(u)),
    [2 <= n, forall(u, forall(i, forall(k, implies(u(i), u(k), _a(i, k) <= f(u)))))],
)
def pairs_below_subsets(P: Argument) -> None:
    def inside(value: Term) -> Term:
        return over_pairs(indicator(u(i)) * (indicator(u(k)) * value))

    share = n * (n - 1) * over_subsets(2, indicator(u(i)) * indicator(u(k)))
    with P.assuming(differs(i, k)):
        weighted = P.calc(share * _a(i, k) / 2).eq(_a(i, k), by=P.apply(subsets_pair(m=2, i=i, k=k)))
    with P.assuming(eq(members, 2)) as two:
        each = P.calc(inside(_a(i, k))).le(inside(f(u))).eq(members * (members - 1) * f(u)).eq(2 * f(u), by=two)
    means = P.show(over_subsets(2, inside(_a(i, k))) <= over_subsets(2, 2 * f(u)), by=[subsets_monotone, each])
    P.show(ZERO <= n * (n - 1) / 2)
    (
        P.calc(over_pairs(_a(i, k)))
        .eq(over_pairs(share * _a(i, k) / 2), by=weighted)
        .eq(n * (n - 1) / 2 * over_subsets(2, inside(_a(i, k))))
        .le(n * (n - 1) / 2 * over_subsets(2, 2 * f(u)), by=means)
        .eq(n * (n - 1) * over_subsets(2, f(u)))
    )
