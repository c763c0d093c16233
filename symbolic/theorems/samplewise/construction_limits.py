"""Where Theorem III.1 fails as printed: at n = 1, and in (d) for the printed loss."""

from itertools import product

from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, implies, negation, num, var
from symbolic.language.functions import between, differs, either, indicator, total
from symbolic.language.probability import (
    SAMPLE,
    STANDARD,
    N,
    Q,
    Z,
    average,
    empirical_risk,
    i,
    iid,
    k,
    loss,
    p,
    risk,
    s,
    size,
    w,
    z,
)
from symbolic.provers.entries import Built
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import E
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import resample_one, updated
from symbolic.theorems.library.information import data_processing
from symbolic.theorems.library.settings import joint_marginal
from symbolic.theorems.samplewise import balanced_learner as balanced
from symbolic.theorems.samplewise import partition_problem
from symbolic.theorems.samplewise.balanced_learner import SAMPLE_WEIGHT, UNIFORM, c
from symbolic.theorems.samplewise.pairs_construction import AT, BITS, HALF_ODD, mate, mate_known, sign
from symbolic.theorems.samplewise.partition_problem import BINARY, block_of, distinct, holds, label, members, parity
from symbolic.theorems.samplewise.partition_risks import PRINTED_LOSS, refuted_for_construction
from symbolic.theorems.samplewise.partition_theorem import ORDERS, about_construction, for_partitions, one_block

ENTRIES = Theorems()
S, W, j, _s1 = STANDARD.S, STANDARD.W, var("j", N), var("s1", SAMPLE)
_ONLY = forall(k, eq(k, i))


@ENTRIES.state(
    "samplewise/thm-III.1/n1",
    "Against Theorem III.1 at n = 1",
    "at n = 1, (b) leaves no information about the sample, so no learner has both (a) and (b)",
    of="samplewise/thm-III.1",
    note="I(W; S) is the mean of the divergence in (a). The theorem allows n = 2^0, and needs n >= 2.",
)
def one_example(P: Argument) -> None:
    """
    for all element i in N
    given setting standard with any loss
    given forall k in N: k = i
    given I(W; Z[i]) = 0
    I(W; S) = 0
    """
    with P.assuming(eq(s(i), _s1(i))) as h:
        position = P.show(eq(k, i), by=P.given(_ONLY))
        at = P.calc(s(k)).eq(s(i), by=position(k=k)).eq(_s1(i), by=h).eq(_s1(k), by=position(k=k))
        determined = P.show(eq(s, _s1), by=at)
    X, Y, U = map(STANDARD.function, (W, S(i), S))
    less = P.apply(data_processing(mu=STANDARD.weight, X=X, Y=Y, U=U), by=determined)
    P.show(P.claim.goal, by=P.calc(STANDARD.I(W, S)).le(STANDARD.I(W, S(i)), by=less).eq(0))


@ENTRIES.add(
    "samplewise/thm-III.1",
    "Theorem III.1, its edge case n = 1",
    "the construction has (b) and a divergence that can be positive, even at n = 1",
    note="This asks less than (a) and (b), and fails at n = 2^0. The theorem asks only that some problem exist, but "
    "samplewise/thm-III.1/n1 shows that at n = 1 none does. For n >= 2, see samplewise/thm-III.1/repaired.",
)
def as_printed() -> Built:
    independent = "forall i in N: forall w in H: forall z in Z: Pr(W = w and Z[i] = z) = 1/size(H)*p[z]"
    conclusion = f"Pr(D(Q[S], P_W) > 0) > 0 and (({independent}) and (forall i in N: I(W; Z[i]) = 0))"
    return refuted_for_construction(conclusion, partition_problem.instance(1, 2))


@ENTRIES.add(
    "samplewise/thm-III.1-d",
    "Theorem III.1(d), for the printed loss",
    "with the printed loss, the gap is at least 1/4 with probability at least 1/2",
    of="samplewise/thm-III.1",
    note="This is about the printed construction. The instance has n = 2, d = 3. The proof takes d large, but "
    "samplewise/thm-III.1-d/every-d shows that at n = 2 no d is enough. With another loss (d) holds.",
)
def part_d_as_printed() -> Built:
    return refuted_for_construction("Pr(R - r_S >= 1/4) >= 1/2", partition_problem.instance(2, 3))


_HALF, _QUARTER = num(1) / 2, num(1) / 4


@about_construction(
    "thm-III.1-d/every-d",
    "Against the printed loss in (d), at n = 2",
    "with the printed loss, the gap reaches 1/4 with probability below 1/2, whatever d is",
    at=AT,
    of="samplewise/thm-III.1-d",
    note="i and k are the two positions, and half the points are odd.",
    entries=ENTRIES,
)
def never_half(P: Argument) -> None:
    """
    for all element i, k in N; real c
    given setting standard with any loss
    given setting partition_learner
    given setting parity_loss
    given i != k and (forall j in N: j = i or j = k)
    assuming block-orderings: block_orderings
    assuming equally-many-partitions: equally_many_partitions
    Pr(R - r_S >= 1/4) < 1/2
    """
    P.show(between(0, loss(w, z), 1), by=P.given(BINARY, "w", "z")(w=w, z=z))
    first, uniform, samples = loss(w, s(i)), P.given(UNIFORM), fn(s, iid(p, s))
    own, unlike = indicator(holds(label, w, s)), (1 - sign(parity(s(i))) * sign(parity(s(k)))) / 2
    square = P.show(eq(sign(parity(z)) ** 2, 1), by=P.given(BITS, "z")(z=z))
    with P.assuming(holds(label, w, s)):
        known = P.apply(mate_known(label=label, parity=parity, loss=loss, i=i, k=k, w=w, s=s))
        a, b = sign(parity(s(i))), sign(parity(s(k)))
        printed = P.calc(first).eq((1 - a**2 * b**2 * sign(first)) / 2, by=square)
        printed.eq((1 - a * b * (b * mate(w, s(i)))) / 2).rewrite(known).eq(unlike)

    # Half the samples have unlike parities. They have no duplicate, and a loss of 1.
    fair = P.calc(total(z, p(z) * sign(parity(z)))).rewrite(uniform)
    fair.eq(1 - 2 * total(z, parity(z)) / size(Z)).rewrite(P.given(HALF_ODD)).eq(0)
    half = (
        P.calc(E(samples, fn(s, unlike)))
        .eq(E(samples, fn(s, E(p, fn(z, fn(s, unlike)(updated(s, k, z)))))), by=resample_one(p=p, f=fn(s, unlike), k=k))
        .eq(E(samples, fn(s, (1 - a * total(z, p(z) * sign(parity(z)))) / 2)), by=P.show(differs(i, k)))
        .rewrite(fair)
        .eq(_HALF)
    )
    with P.assuming(eq(s(i), s(k))) as h:
        alike = P.calc(unlike).rewrite(h).eq((1 - b**2) / 2).eq(0, by=square)
    x, y = var("x", N), var("y", N)
    listed = P.show(either(eq(j, i), eq(j, k)))
    with P.assuming(differs(s(i), s(k))) as h:
        for left, right in product((i, k), repeat=2):
            with P.assuming(eq(x, left), eq(y, right)) as at:
                settled = P.show(eq(x, y) if left is right else differs(s(x), s(y)), by=[at, h])
                P.show(implies(eq(s(x), s(y)), eq(x, y)), by=settled)
        with P.assuming(differs(j, i)) as h:
            P.show(eq(j, k), by=[listed(j=j), h])
        unique = P.show(implies(eq(s(x), s(y)), eq(x, y)), cases=[eq(x, i), eq(y, i)])
        apart = P.show(distinct(s), by=unique, unfold=distinct)
        P.show(eq(indicator(distinct(s)) * unlike, unlike), by=apart)
    with P.assuming(eq(s(i), s(k))):
        P.show(eq(indicator(distinct(s)) * unlike, unlike), by=alike)
    kept = P.show(eq(indicator(distinct(s)) * unlike, unlike), cases=[eq(s(i), s(k))])
    with P.assuming(eq(s(i), s(k))) as h:
        once = P.show(implies(distinct(s), implies(eq(s(i), s(k)), eq(i, k))), unfold=distinct)
        P.show(
            eq(indicator(distinct(s)), 1 - indicator(eq(s(i), s(k)))), by=[h, P.show(negation(distinct(s)), by=once)]
        )
    with P.assuming(differs(s(i), s(k))) as h:
        P.show(eq(indicator(distinct(s)), 1 - indicator(eq(s(i), s(k)))), by=[h, P.show(distinct(s))])
    differ = P.show(eq(indicator(distinct(s)), 1 - indicator(eq(s(i), s(k)))), cases=[eq(s(i), s(k))])

    def on_samples(quantity: Term) -> Lemma:
        step = joint_marginal(mu=samples, K=Q, f=fn(s, quantity))
        return P.show(
            eq(STANDARD.E(fn(s, quantity)(S)), E(samples, fn(s, quantity))), by=P.apply(step), unfold="standard"
        )

    def fitted(quantity: Term) -> Lemma:
        return for_partitions(P, balanced.without_duplicates, G=fn(s, fn(w, quantity)))

    def drawn(quantity: Term) -> Term:
        return STANDARD.E(fn(s, fn(w, quantity))(S, W))

    def summed(quantity: Term) -> Term:
        return SAMPLE_WEIGHT / c * total(w, total(s, own * quantity))

    # So the mean loss, times the probability of no duplicate, is 1/2.
    free, clash = indicator(distinct(s)), fn(s, 1 - indicator(eq(s(i), s(k))))
    often = P.calc(drawn(free)).eq(E(samples, fn(s, free)), by=on_samples(free)).rewrite(differ)
    often.eq(E(samples, fn(s, E(p, fn(z, clash(updated(s, k, z)))))), by=resample_one(p=p, f=clash, k=k))
    often.eq(E(samples, fn(s, E(p, fn(z, 1 - indicator(eq(s(i), z)))))), by=P.show(differs(i, k)))
    often.eq(E(samples, fn(s, 1 - p(s(i))))).eq(E(samples, fn(s, 1 - 1 / size(Z))), by=uniform).eq(1 - 1 / size(Z))
    mean = P.calc(drawn(first)).eq(average(w, E(p, loss(w))), by=for_partitions(P, balanced.independence, F=loss, i=i))
    mean.eq(average(w, total(z, p(z) * loss(w, z)))).rewrite(uniform)
    ones = (
        P.calc(drawn(first) * drawn(free))
        .rewrite(mean, for_partitions(P, balanced.double_count))
        .eq(SAMPLE_WEIGHT / c * total(w, ORDERS * total(z, loss(w, z))))
        .eq(summed(first), by=for_partitions(P, balanced.one_position, w=w, f=loss(w), i=i))
        .eq(summed(unlike), by=printed)
        .eq(drawn(free * unlike), by=fitted(unlike))
        .rewrite(kept)
        .eq(E(samples, fn(s, unlike)), by=on_samples(unlike))
        .eq(_HALF, by=half)
    )
    above_half = P.show(
        _HALF < drawn(first),
        by=[
            P.calc(drawn(first) * (1 - 1 / size(Z))).eq(drawn(first) * drawn(free), by=often).eq(_HALF, by=ones),
            P.show(ZERO <= drawn(first)),
        ],
    )

    # Both examples have one loss, and the event needs it to be 0.
    difference = risk(p, loss, w) - empirical_risk(loss, s, w)
    hit = indicator(_QUARTER <= difference)
    with P.assuming(eq(loss(w, s(k)), first)) as h:
        with P.assuming(differs(j, i)) as other:
            P.calc(loss(w, s(j))).rewrite(P.show(eq(j, k), by=[listed(j=j), other])).eq(first, by=h)
        level = P.show(eq(loss(w, s(j)), first), cases=[eq(j, i)])
        empirical = P.calc(empirical_risk(loss, s, w)).eq(average(j, loss(w, s(j))), unfold=empirical_risk)
        empirical.eq(average(j, first), by=level).eq(first)
        with P.assuming(differs(first, 0)) as other:
            one = P.show(eq(first, 1), by=[other, P.given(BINARY, "w", "z")(w=w, z=s(i))])
            small = P.calc(difference).le(0, by=[empirical, one, P.show(risk(p, loss, w) <= 1)]).lt(_QUARTER)
            P.show(hit <= 1 - first, by=[P.show(negation(_QUARTER <= difference), by=small), one])
        with P.assuming(eq(first, 0)) as zero:
            P.calc(hit).le(1).eq(1 - first, by=zero)
        needs_zero = P.show(hit <= 1 - first, cases=[eq(first, 0)])
    with P.assuming(holds(label, w, s)):
        block = P.show(eq(block_of(label, w)(s(j)), members(s)), by=one_block(label=label, w=w, s=s, i=j, k=j))
        equal = P.show(eq(loss(w, s(k)), first), by=[P.given(PRINTED_LOSS), block])
        inside = P.apply(needs_zero(s=s, w=w), by=equal)
    with P.assuming(eq(s(i), s(k))) as h:
        outside = P.apply(needs_zero(s=s, w=w), by=P.show(eq(loss(w, s(k)), first), by=h))
    P.show(ZERO <= SAMPLE_WEIGHT / c)
    without = P.calc(drawn(free * hit)).eq(summed(hit), by=fitted(hit)).le(summed(1 - first), by=inside)
    without.eq(drawn(free * (1 - first)), by=fitted(1 - first))
    twice = indicator(eq(s(i), s(k)))
    with_one = P.calc(drawn((1 - free) * hit)).rewrite(differ).eq(drawn(twice * hit))
    with_one.le(drawn(twice * (1 - first)), by=outside).eq(drawn((1 - free) * (1 - first)), by=differ)
    P.calc(drawn(hit)).le(1 - drawn(first), by=[without, with_one]).lt(_HALF, by=above_half)
