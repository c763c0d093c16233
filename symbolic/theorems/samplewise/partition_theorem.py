"""Theorem III.1 for every size, from two counting facts about partitions."""

from collections.abc import Callable

from flint import fmpq

from symbolic.kernel.claims import Instance
from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import ZERO, Term, conjunction, eq, fn, forall, implies, negation, num, var
from symbolic.language.functions import at_least, both, exp, factorial, indicator, integer, log, reals, total
from symbolic.language.probability import (
    STANDARD,
    H,
    N,
    Q,
    Z,
    average,
    count,
    dist,
    divergence,
    empirical_risk,
    i,
    iid,
    k,
    loss,
    marginal,
    n,
    p,
    risk,
    s,
    size,
    w,
    z,
)
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import E
from symbolic.provers.steps.statements import Statement, Steps, Theorems
from symbolic.theorems.library.settings import joint_marginal
from symbolic.theorems.library.subset_counts import size_integer
from symbolic.theorems.samplewise import balanced_learner as balanced
from symbolic.theorems.samplewise import independent_example, partition_problem
from symbolic.theorems.samplewise.balanced_learner import SAMPLE_WEIGHT, UNIFORM, c, v
from symbolic.theorems.samplewise.duplicates import seldom_duplicates
from symbolic.theorems.samplewise.partition_problem import (
    ALL_PARTITIONS,
    BINARY,
    block_of,
    distinct,
    holds,
    label,
    members,
)

ENTRIES = Theorems()
S, W, gap, Pr = STANDARD.S, STANDARD.W, STANDARD.gap, STANDARD.Pr
HOLDS, ORDERS, EVEN = fn(w, fn(s, holds(label, w, s))), factorial(n - 1), fn(w, 1 / size(H))
ENTRIES.abbreviate(
    "partition_learner",
    "(9) and (10): the examples are uniform, and the learner returns a uniform partition that has the sample as a "
    "block, or any partition if the sample has duplicates.",
    conjunction([ALL_PARTITIONS, UNIFORM, balanced.learner(HOLDS)]),
)
COUNTING = {
    "equally-many-partitions": ENTRIES.abbreviate(
        "equally_many_partitions",
        "Any n different points are a block of the same positive number c of partitions; Q only fixes n.",
        balanced.equally_many(HOLDS),
        Q,
    ),
    "block-orderings": ENTRIES.abbreviate(
        "block_orderings",
        "A block has (n - 1)! orderings with a given member at a given position; Q only fixes n.",
        balanced.orderings(HOLDS, ORDERS),
        Q,
    ),
}
NOTE = (
    "H lists each partition of Z into blocks of size n once, and label[w, z] numbers the block of z. The sizes need "
    "not be powers of 2. Two counting facts are assumed: every n different points are a block of the same number c of "
    "partitions, and a block has (n - 1)! orderings with a given member at a given position."
)
M, delta = reals("M delta")
j, _z1, _OF = var("j", N), var("z1", Z), "samplewise/thm-III.1"
_HALF, _QUARTER = fmpq(1, 2), fmpq(1, 4)


def example(d: int, loss_formula: Term = partition_problem.PARITY_LOSS) -> Instance:
    """At n = 2."""
    base = partition_problem.instance(2, d, loss_formula)
    values: dict[Term, Table] = {c: num(base.sizes["H"]) / (2**d - 1), M: num(1) / 4, delta: num(2) / 2**d}
    return Instance({**base.values, **values}, base.sizes)


def about_construction(
    slug: str,
    name: str,
    summary: str,
    at: Instance | None = None,
    of: str = _OF,
    note: str = "",
    entries: Theorems = ENTRIES,
) -> Callable[[Steps], Statement]:
    notes = f"{note} {NOTE}".strip()
    return entries.state(f"samplewise/{slug}", name, summary, example=at or example(2), of=of, note=notes)


def for_partitions(P: Argument, lemma: Lemma, **values: Term) -> Lemma:
    """A lemma about balanced learners, for this one."""
    only = P.show(implies(holds(label, w, s), distinct(s)), unfold=holds)
    known = {"p": p, "Q": Q, "fits": HOLDS, "c": c, "m": ORDERS, "label": label}
    return P.apply(lemma(**{name: term for name, term in known.items() if name in lemma.names}, **values), by=only)


@ENTRIES.state(
    "samplewise/thm-III.1/laws",
    "(10)",
    "the data law and the learner are distributions",
    example=example(2),
    of=_OF,
    note="So the other statements about the construction lose nothing by having this among their givens.",
)
def laws(P: Argument) -> None:
    """
    for all real c
    given setting partition_learner
    assuming equally-many-partitions: equally_many_partitions
    dist(p) and (forall s in (N -> Z): dist(Q[s]))
    """
    uniform, rule = P.given(UNIFORM), P.given(balanced.learner(HOLDS))
    data = P.show(
        dist(p), by=[P.show(ZERO <= p(z), by=uniform), P.calc(total(z, p(z))).rewrite(uniform).eq(1)], unfold=dist
    )
    number = count(v, holds(label, v, s))
    with P.assuming(distinct(s)) as h:
        many = P.show(eq(number, c))
        value = P.calc(Q(s, w)).rewrite(rule).eq(indicator(holds(label, w, s)) / number, by=h).rewrite(many)
        mass = P.calc(total(w, Q(s, w))).rewrite(value).eq(number / c).eq(1, by=many)
        P.show(dist(Q(s)), by=[P.show(ZERO <= Q(s, w), by=value), mass], unfold=dist)
    with P.assuming(negation(distinct(s))) as h:
        value = P.calc(Q(s, w)).rewrite(rule).eq(1 / size(H), by=h)
        mass = P.calc(total(w, Q(s, w))).rewrite(value).eq(1)
        P.show(dist(Q(s)), by=[P.show(ZERO <= Q(s, w), by=value), mass], unfold=dist)
    P.show(P.claim.goal, by=[data, P.show(dist(Q(s)), cases=[distinct(s)])])


INDEPENDENT = independent_example.independent_of_each(STANDARD, EVEN, p)
_KL = divergence(Q(S), marginal(p, Q))


@about_construction("independence", "proof of (b)", "W is uniform, and Z_i has the law p given W")
def independence(P: Argument) -> None:
    """
    for all real c
    given setting standard with any loss
    given setting partition_learner
    assuming block-orderings: block_orderings
    assuming equally-many-partitions: equally_many_partitions
    forall i in N: forall w in H: forall z in Z: Pr(W = w and Z[i] = z) = 1/size(H)*p[z]
    """
    point = fn(v, fn(_z1, indicator(both(eq(v, w), eq(_z1, z)))))
    apart = for_partitions(P, balanced.independence, F=point, i=i)
    P.calc(Pr(both(eq(W, w), eq(S(i), z)))).eq(average(v, E(p, point(v))), by=apart).eq(EVEN(w) * p(z))


def _from_independence(P: Argument, lemma: Lemma, **values: Term) -> Lemma:
    P.show(INDEPENDENT, by=independence(p=p, Q=Q, label=label, c=c))
    return P.apply(lemma(p=p, Q=Q, q=EVEN, **values))


PART_B = both(INDEPENDENT, forall(i, eq(STANDARD.I(W, S(i)), 0)))


@about_construction("thm-III.1-b", "Theorem III.1(b)", "W is independent of each example")
def part_b(P: Argument) -> None:
    """
    for all real c
    given setting standard with any loss
    given setting partition_learner
    assuming block-orderings: block_orderings
    assuming equally-many-partitions: equally_many_partitions
    (forall i in N: forall w in H: forall z in Z: Pr(W = w and Z[i] = z) = 1/size(H)*p[z])
        and (forall i in N: I(W; Z[i]) = 0)
    """
    P.show(PART_B, by=_from_independence(P, independent_example.no_information, i=i))


@about_construction(
    "thm-III.1-c", "Theorem III.1(c)", "the expected gap is 0", note="It holds for every loss, and so for (12)."
)
def part_c(P: Argument) -> None:
    """
    for all real c
    given setting standard with any loss
    given setting partition_learner
    assuming block-orderings: block_orderings
    assuming equally-many-partitions: equally_many_partitions
    E(R - r_S) = 0
    """
    _from_independence(P, independent_example.no_mean_gap, loss=loss)


@about_construction(
    "sec-IV/vanish",
    "Section IV",
    "(17), (19) and (20) are 0 on the construction",
    note="It holds for every loss, and so for (12).",
)
def bounds_vanish(P: Argument) -> None:
    """
    for all real c
    given setting supersample with any loss
    given setting partition_learner
    assuming block-orderings: block_orderings
    assuming equally-many-partitions: equally_many_partitions
    sum(E(sqrt(2*I(W; J[i] @ T[i]))), i, 1, n)/n = 0 and sum(sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i])), i, 1,
        n)/n = 0 and sum(E(sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i] @ T[i]))), i, 1, n)/n = 0
    """
    _from_independence(P, independent_example.bounds_vanish, loss=loss)


@ENTRIES.state(
    "samplewise/rho/uniform",
    "Theorem III.1, proof",
    "a duplicate has probability at most n(n - 1)/2^d",
    example=example(2),
    of="samplewise/rho",
)
def mostly_distinct(P: Argument) -> None:
    """
    given setting standard with any loss
    given forall z in Z: p[z] = 1/size(Z)
    1 - n*(n - 1)/size(Z) <= Pr(distinct(S))
    """
    chance = P.calc(E(p, fn(_z1, indicator(eq(_z1, z))))).eq(p(z)).eq(1 / size(Z), by=P.given(UNIFORM))
    on_iid = E(fn(s, iid(p, s)), fn(s, indicator(distinct(s))))
    union = P.show(
        1 - n * (n - 1) * (1 / size(Z)) <= on_iid, by=[seldom_duplicates(p=p, key=fn(z, z), a=1 / size(Z)), chance]
    )
    on_samples = P.apply(joint_marginal(mu=fn(s, iid(p, s)), K=Q, f=fn(s, indicator(distinct(s)))))
    P.show(P.claim.goal, by=[union, on_samples], unfold="standard")


_SUPPORTS = size(Z) ** (n - 1) / ORDERS


@about_construction(
    "thm-III.1-a/value",
    "proof of (a)",
    "without duplicates, the divergence is the logarithm of a ratio of support sizes",
    of="samplewise/thm-III.1-a",
    note="The ratio is the binomial coefficient of 2^d - 1 and n - 1.",
)
def divergence_value(P: Argument) -> None:
    """
    for all real c
    given setting standard with any loss
    given setting partition_learner
    assuming block-orderings: block_orderings
    assuming equally-many-partitions: equally_many_partitions
    (forall s in (N -> Z): distinct(s) => D(Q[s], P_W) = log(size(H)/c))
        and size(H)/c = Pr(distinct(S))*(size(Z)^(n - 1)/factorial(n - 1))
    """
    apart = for_partitions(P, balanced.independence, F=fn(v, fn(z, indicator(eq(v, w)))), i=i)
    even = (
        P.calc(marginal(p, Q)(w))
        .eq(Pr(eq(W, w)), unfold=[marginal, "standard", "joint"])
        .eq(average(v, E(p, fn(z, indicator(eq(v, w))))), by=apart)
        .eq(1 / size(H))
    )
    own, ratio = indicator(holds(label, w, s)), size(H) / c
    with P.assuming(distinct(s)) as h:
        many = P.show(eq(count(v, holds(label, v, s)), c))
        rule = P.calc(Q(s, w)).rewrite(P.given(balanced.learner(HOLDS)))
        rule.eq(own / count(v, holds(label, v, s)), by=h).eq(own / c, by=many)
        term = P.show(eq(own / c * log(own / c / (1 / size(H))), own / c * log(ratio)), cases=[holds(label, w, s)])
        value = (
            P.calc(divergence(Q(s), marginal(p, Q)))
            .eq(total(w, Q(s, w) * log(Q(s, w) / marginal(p, Q)(w))), unfold=divergence)
            .rewrite(rule, even)
            .rewrite(term)
            .eq(count(v, holds(label, v, s)) / c * log(ratio))
            .eq(log(ratio), by=many)
        )
    x, y = reals("x y")
    with P.assuming(ZERO < x):
        powers = P.show(eq(x**-y * x * x ** (y - 1), 1))
    with P.assuming(integer(y), y >= 1):
        positive = P.show(ZERO < factorial(y - 1))
    P.show(integer(n), by=size_integer)
    P.apply(positive(y=n))
    counted = for_partitions(P, balanced.double_count)
    sizes = (
        P.calc(Pr(distinct(S)) * _SUPPORTS)
        .rewrite(counted)
        .eq(ratio * (SAMPLE_WEIGHT * size(Z) * size(Z) ** (n - 1)))
        .eq(ratio, by=powers(x=size(Z), y=n))
    )
    P.show(P.claim.goal, by=[value, sizes])


_LARGE = (n * (n - 1) <= delta * size(Z), exp(M) <= (1 - delta) * _SUPPORTS)
PART_A = at_least(Pr(at_least(_KL, M)), 1 - delta)
_LARGE_NOTE = "For n >= 2, any M and any delta in (0, 1), the givens on M and delta hold once Z is large enough."


@about_construction(
    "thm-III.1-a",
    "Theorem III.1(a), for n >= 2",
    "for n >= 2, with probability 1 - delta the divergence is at least M",
    note=_LARGE_NOTE,
)
def part_a(P: Argument) -> None:
    """
    for all real delta, M, c
    given setting standard with any loss
    given setting partition_learner
    given n >= 2
    given n*(n - 1) <= delta*size(Z)
    given exp(M) <= (1 - delta)*(size(Z)^(n - 1)/factorial(n - 1))
    assuming block-orderings: block_orderings
    assuming equally-many-partitions: equally_many_partitions
    Pr(D(Q[S], P_W) >= M) >= 1 - delta
    """
    P.apply(divergence_value(p=p, Q=Q, label=label, c=c))
    often = P.calc(1 - delta).le(1 - n * (n - 1) / size(Z), by=P.given(_LARGE[0]))
    often.le(Pr(distinct(S)), by=mostly_distinct)
    x, y = reals("x y")
    with P.assuming(integer(y), y >= 1, ZERO < x):
        positive = P.show(ZERO < x ** (y - 1) / factorial(y - 1))
    P.show(integer(n), by=size_integer)
    P.apply(positive(x=size(Z), y=n))
    with P.assuming(exp(M) <= x) as h:
        logarithm = P.calc(M).eq(log(exp(M))).le(log(x), by=h)
    ratio = P.calc(exp(M)).le((1 - delta) * _SUPPORTS).le(Pr(distinct(S)) * _SUPPORTS, by=often)
    ratio.eq(size(H) / c, by=P.show(eq(size(H) / c, Pr(distinct(S)) * _SUPPORTS)))
    large, kl = P.apply(logarithm(x=size(H) / c), by=ratio), divergence(Q(s), marginal(p, Q))
    with P.assuming(distinct(s)):
        reached = P.calc(M).le(log(size(H) / c), by=large).eq(kl, by=P.show(eq(kl, log(size(H) / c))))
        P.show(indicator(distinct(s)) <= indicator(M <= kl), by=reached)
    each = P.show(indicator(distinct(s)) <= indicator(M <= kl), cases=[distinct(s)])
    often.le(Pr(M <= _KL), by=each)


_ON_BLOCKS = forall(w, forall(z, forall(_z1, implies(eq(label(w, _z1), label(w, z)), eq(loss(w, _z1), loss(w, z))))))
A_QUARTER = forall(w, eq(total(z, loss(w, z)), size(Z) / 4))
_QUARTER_LOSS = ENTRIES.abbreviate(
    "quarter_loss",
    "In place of (12), the loss is 1 on a quarter of the blocks of each partition, and 0 on the others.",
    conjunction([BINARY, _ON_BLOCKS, A_QUARTER]),
)
_REPAIR = (_QUARTER_LOSS, 3 * n * (n - 1) <= size(Z))
PART_D = at_least(Pr(at_least(gap, _QUARTER)), _HALF)
_REPAIR_NOTE = "In place of (12), the loss is 1 on a quarter of the blocks of each partition, and 0 on the others."


@about_construction(
    "thm-III.1-d/repaired",
    "Theorem III.1(d), repaired",
    "with another loss, the gap is at least 1/4 with probability at least 1/2",
    at=example(3, partition_problem.QUARTER_LOSS),
    of="samplewise/thm-III.1-d",
    note=_REPAIR_NOTE,
)
def part_d(P: Argument) -> None:
    """
    for all real c
    given setting standard with any loss
    given setting partition_learner
    given setting quarter_loss
    given 3*n*(n - 1) <= size(Z)
    assuming block-orderings: block_orderings
    assuming equally-many-partitions: equally_many_partitions
    Pr(R - r_S >= 1/4) >= 1/2
    """
    quarter, own, first = P.given(A_QUARTER), indicator(holds(label, w, s)), loss(w, s(k))
    population = P.calc(risk(p, loss, w)).eq(total(z, p(z) * loss(w, z)), unfold=risk).rewrite(P.given(UNIFORM))
    population.eq(total(z, loss(w, z)) / size(Z)).rewrite(quarter).eq(_QUARTER)
    reached = indicator(_QUARTER <= risk(p, loss, w) - empirical_risk(loss, s, w))
    with P.assuming(holds(label, w, s)):
        together = P.apply(one_block(label=label, w=w, s=s, i=i, k=k))
        equal = P.show(
            eq(loss(w, s(i)), first), by=[P.given(_ON_BLOCKS, "w", "z", "z1")(w=w, z=s(k), z1=s(i)), together]
        )
        empirical = P.calc(empirical_risk(loss, s, w)).eq(average(i, loss(w, s(i))), unfold=empirical_risk)
        empirical.eq(average(i, first), by=equal(k=k)).eq(first)
        binary = P.given(BINARY, "w", "z")(w=w, z=s(k))
        with P.assuming(negation(eq(first, 0))):
            P.calc(1 - first).eq(0, by=P.show(eq(first, 1), by=binary)).le(reached)
        with P.assuming(eq(first, 0)) as zero:
            event = P.show(reached.args[0], by=[population, empirical(k=k), zero])
            P.show(1 - first <= reached, by=[event, zero])
        each = P.show(1 - first <= reached, cases=[eq(first, 0)])
    zeros = P.calc(total(s, own * (1 - first)))
    zeros.eq(
        ORDERS * total(z, 1 - loss(w, z)),
        by=for_partitions(P, balanced.one_position, w=w, f=fn(z, 1 - loss(w, z)), i=k),
    )
    zeros.eq(ORDERS * (size(Z) - total(z, loss(w, z)))).rewrite(quarter)
    scale, hit = SAMPLE_WEIGHT / c, indicator(_QUARTER <= gap)
    P.show(ZERO <= scale)
    (
        P.calc(_HALF)
        .le(3 * (1 - n * (n - 1) / size(Z)) / 4, by=P.given(_REPAIR[-1]))
        .le(3 * Pr(distinct(S)) / 4, by=mostly_distinct)
        .rewrite(for_partitions(P, balanced.double_count))
        .eq(scale * total(w, total(s, own * (1 - first))), by=zeros(k=k))
        .le(scale * total(w, total(s, own * reached)), by=each(k=k))
        .eq(
            STANDARD.E(indicator(distinct(S)) * hit),
            by=for_partitions(P, balanced.without_duplicates, G=fn(s, fn(w, reached))),
        )
        .le(STANDARD.E(hit))
    )


@ENTRIES.state(
    "samplewise/eq-13/one-block",
    "(13)",
    "the examples of a sample that is a block lie in one block",
    example=Instance({**example(2).values, w: 0, s: (0, 1)}, example(2).sizes),
    of="samplewise/eq-13",
)
def one_block(P: Argument) -> None:
    """
    for all element i, k in N
    given setting holds
    block_of[s[i]] = set and label[w, s[i]] = label[w, s[k]]
    """
    whole = P.show(eq(block_of(label, w)(s(j)), members(s)), by=P.given(holds(label, w, s)), unfold=holds)
    blocks = P.calc(block_of(label, w)(s(i))).eq(members(s), by=whole).eq(block_of(label, w)(s(k)), by=whole)
    inside = P.show(block_of(label, w)(s(i))(s(i)), unfold=[block_of, partition_problem.block])
    other = P.show(block_of(label, w)(s(k))(s(i)), by=[blocks.reversed, inside])
    same = P.show(eq(label(w, s(i)), label(w, s(k))), by=other, unfold=[block_of, partition_problem.block])
    P.show(P.claim.goal, by=[whole, same])


@about_construction(
    "thm-III.1/repaired",
    "Theorem III.1, repaired",
    "for n >= 2 and another loss, (a) to (d) hold together",
    at=example(3, partition_problem.QUARTER_LOSS),
    note=f"{_REPAIR_NOTE} {_LARGE_NOTE}",
)
def repaired(P: Argument) -> None:
    """
    for all real delta, M, c
    given setting standard with any loss
    given setting partition_learner
    given setting quarter_loss
    given n >= 2
    given n*(n - 1) <= delta*size(Z)
    given exp(M) <= (1 - delta)*(size(Z)^(n - 1)/factorial(n - 1))
    given 3*n*(n - 1) <= size(Z)
    assuming block-orderings: block_orderings
    assuming equally-many-partitions: equally_many_partitions
    (Pr(D(Q[S], P_W) >= M) >= 1 - delta and ((forall i in N: forall w in H: forall z in Z: Pr(W = w and Z[i] = z)
        = 1/size(H)*p[z]) and (forall i in N: I(W; Z[i]) = 0))) and (E(R - r_S) = 0 and Pr(R - r_S >= 1/4) >= 1/2)
    """
    parts = [part_a(M=M, delta=delta), part_b, part_c(loss=loss), part_d(loss=loss)]
    P.show(P.claim.goal, by=[P.apply(part(p=p, Q=Q, label=label, c=c)) for part in parts])
