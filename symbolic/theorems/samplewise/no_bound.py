"""What the paper concludes from Theorem III.1: three kinds of sample-wise bound cannot exist."""

from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, implies, negation, num, var
from symbolic.language.functions import between, both, either, indicator, maximum, total
from symbolic.language.probability import average, count, empirical_risk, i, k, n, risk, size
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import B, E
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.convexity import jensen_square
from symbolic.theorems.library.independence import resample_one
from symbolic.theorems.samplewise import table_learner as table
from symbolic.theorems.samplewise.duplicates import seldom_duplicates
from symbolic.theorems.samplewise.independent_example import no_information
from symbolic.theorems.samplewise.partition_problem import distinct
from symbolic.theorems.samplewise.table_learner import (
    EXAMPLE,
    ID,
    LAWS,
    LOSS,
    OF,
    SAMPLES,
    SPACE,
    TABLE,
    UNIFORM,
    Q,
    b,
    bit,
    coin,
    direction,
    for_tables,
    i1,
    i2,
    key,
    lean,
    loss,
    p,
    s,
    sign,
    w,
    z,
)

ENTRIES = Theorems()
S, W = SPACE.S, SPACE.W
_NAME = "After Theorem III.1, by another learner"
_HALF, _QUARTER = (num(1) / 2, num(1) / 4)
_GAP = ENTRIES.abbreviate(
    "table_gap",
    "The population risk of the table W, less its empirical risk on the sample S.",
    risk(p, loss, w) - empirical_risk(loss, s, w),
    s,
    w,
    S=s,
    W=w,
)
_gap = fn(s, fn(w, _GAP))
_mean_gap = fn(s, E(Q(s), _gap(s)))
"""What a PAC-Bayes bound is about."""
_apart, _CLASH = distinct(fn(i, key(s(i)))), n * (n - 1) / size(B)
_copies = (1 + direction(s)) / 2
_IS_PROBLEM = ENTRIES.abbreviate(
    "is_learning_problem",
    "p and each row of Q are distributions, and the loss lies in [0, 1].",
    both(LAWS, forall(w, forall(z, between(0, loss(w, z), 1)))),
)
_INFORMATION = ENTRIES.abbreviate(
    "samplewise_information", "The mutual information of the table W and the example Z_i.", SPACE.I(W, S(i)), i
)
_BLIND = both(_IS_PROBLEM, both(table.INDEPENDENT, forall(i, eq(_INFORMATION, 0))))
_NOTE = (
    "For every n >= 2, this problem has W independent of each example, so that every sample-wise measure of "
    "dependence is 0. The number of keys, size(B), may be as large as we like. So no such bound tends to 0 with n. "
    "The learner is not the paper's: its hypothesis is a table of bits, and it needs no counting fact."
)


@ENTRIES.state(f"{ID}/table/blind", _NAME, "it is a learning problem with (b)", example=table.SMALLER, of=OF)
def blind(P: Argument) -> None:
    """
    given setting table_learner
    given setting table_loss
    given i1 != i2
    is_learning_problem and (independent_of_each_example and (forall i in N: samplewise_information(i) = 0))
    """
    P.apply(for_tables(table.laws))
    P.show(table.INDEPENDENT, by=for_tables(table.independence))
    none = P.apply(no_information(p=p, Q=Q, q=table.EVEN, i=i))
    value = P.calc(loss(w, z)).rewrite(P.given(LOSS))
    bounded = P.show(between(0, value.last, 1), cases=[w(key(z)), bit(z)])
    P.show(_BLIND, by=[none, P.show(between(0, loss(w, z), 1), by=[value, bounded])])


_agreement = average(k, sign(w(key(s(k)))) * sign(bit(s(k))))


@ENTRIES.state(
    f"{ID}/table/gap", _NAME, "the gap is half the mean agreement of table and sample", example=table.SMALLER, of=OF
)
def gap_value(P: Argument) -> None:
    """
    for all table s in N -> (B * (Bool * Bool)); table w in B -> Bool
    given setting table_learner
    given setting table_loss
    given i1 != i2
    where n = size(N)
    table_gap(s, w) = sum(plus_minus(w[key_of(s[i])])*plus_minus(bit_of(s[i])), i in N)/n/2 and table_gap(s, w) <= 1/2
    """
    rule = P.given(LOSS)
    half = (
        P.calc(risk(p, loss, w)).eq(total(z, p(z) * loss(w, z)), unfold=risk).rewrite(P.given(UNIFORM), rule).eq(_HALF)
    )
    value = P.calc(_gap(s, w)).eq(_HALF - average(k, loss(w, s(k))), by=half, unfold=empirical_risk)
    value.rewrite(rule).eq(_agreement / 2)
    each = P.show(sign(w(key(s(k)))) * sign(bit(s(k))) <= 1, cases=[w(key(s(k))), bit(s(k))])
    most = P.calc(_gap(s, w)).eq(_agreement / 2, by=value).le(average(k, 1) / 2, by=each).eq(_HALF)
    P.show(P.claim.goal, by=[value, most])


@ENTRIES.state(
    f"{ID}/table/mean-gap",
    _NAME,
    "on a sample with different keys, the mean gap is 1/2 or -1/2, as the coins say",
    example=table.SMALLER,
    of=OF,
)
def mean_gap(P: Argument) -> None:
    """
    for all table s in N -> (B * (Bool * Bool))
    given setting table_learner
    given setting table_loss
    given i1 != i2
    distinct((i in N -> key_of(s[i]))) => E(table_gap(s, W), W ~ Q[s])
        = plus_minus(coin_of(s[i1]))*plus_minus(coin_of(s[i2]))/2
    """
    value = P.show(eq(_gap(s, w), _agreement / 2), by=for_tables(gap_value))
    entry = P.apply(for_tables(table.entry_mean)(s=s, b=b))
    with P.assuming(_apart) as apart:
        same = eq(key(s(i)), key(s(k)))
        unique = P.show(implies(same, eq(i, k)), by=apart, unfold=distinct)
        alone = P.show(eq(same, eq(i, k)), by=unique)
        own = (
            P.calc(lean(i1, i2, s, key(s(k))))
            .eq(
                direction(s) * total(i, indicator(same) * sign(bit(s(i)))) / maximum(1, count(i, same)),
                unfold=table.LEAN_PARTS,
            )
            .rewrite(alone)
            .eq(direction(s) * sign(bit(s(k))) / maximum(1, 1))
            .eq(direction(s) * sign(bit(s(k))), by=P.show(eq(maximum(1, 1), 1)))
        )
        (
            P.calc(_mean_gap(s))
            .rewrite(value)
            .eq(average(k, E(Q(s), fn(w, sign(w(key(s(k)))))) * sign(bit(s(k)))) / 2)
            .rewrite(entry)
            .rewrite(own)
            .eq(direction(s) / 2)
        )


_ALL_APART, _COPIED = E(SAMPLES, fn(s, indicator(_apart))), E(SAMPLES, fn(s, indicator(_apart) * _copies))


@ENTRIES.state(
    f"{ID}/table/often",
    _NAME,
    "the keys mostly differ, and about half the time the bits are copied",
    example=table.SMALLER,
    of=OF,
)
def often(P: Argument) -> None:
    """
    given setting table_learner
    given setting table_loss
    given i1 != i2
    where n = size(N)
    1 - n*(n - 1)/size(B) <= Pr(distinct((i in N -> key_of(s[i]))), s ~ (s in (N -> (B * (Bool * Bool))) -> iid(p, s)))
        and 1/2 - n*(n - 1)/size(B) <= E(ind(distinct((i in N -> key_of(s[i]))))*((1
        + plus_minus(coin_of(s[i1]))*plus_minus(coin_of(s[i2])))/2), s ~ (s in (N -> (B * (Bool * Bool))) -> iid(p, s)))
    """
    P.apply(for_tables(table.laws))
    uniform = P.given(UNIFORM)
    chance = P.calc(total(z, p(z) * indicator(eq(key(z), b)))).rewrite(uniform).eq(1 / size(B))
    each = P.show(eq(E(p, fn(z, indicator(eq(key(z), b)))), 1 / size(B)), by=chance(b=b))
    bound = seldom_duplicates(p=p, key=fn(z, key(z)), a=1 / size(B))
    mostly = P.show(1 - n * (n - 1) * (1 / size(B)) <= _ALL_APART, by=[bound, each])
    fair = P.calc(total(z, p(z) * sign(coin(z)))).rewrite(uniform).eq(0)
    fresh = P.apply(resample_one(p=p, f=fn(s, direction(s)), k=i2))
    balanced = (
        P.calc(E(SAMPLES, fn(s, direction(s))))
        .eq(fresh.theorem.conclusion.args[0], by=fresh)
        .eq(E(SAMPLES, fn(s, sign(coin(s(i1))) * total(z, p(z) * sign(coin(z))))), by=P.given(TABLE[0]))
        .rewrite(fair)
        .eq(0)
    )
    union = P.show(
        _copies + indicator(_apart) - 1 <= indicator(_apart) * _copies, cases=[_apart, coin(s(i1)), coin(s(i2))]
    )
    half = P.calc(_HALF - _CLASH).le(E(SAMPLES, fn(s, _copies + indicator(_apart) - 1)), by=[mostly, balanced])
    P.show(P.claim.goal, by=[P.show(1 - _CLASH <= _ALL_APART, by=mostly), half.le(_COPIED, by=union)])


def _start(P: Argument) -> Lemma:
    """Makes the lemmas above known, and returns the one on the mean gap."""
    P.apply(for_tables(table.laws))
    P.apply(for_tables(often))
    with P.assuming(_apart):
        return P.apply(for_tables(mean_gap)(s=s))


def _conclude(P: Argument, floor: Term, by_sample: Lemma, quantity: Term, least: Term) -> None:
    """From a bound for each sample, `floor <= E(Q(s), quantity(s))`, to `least <= E[quantity]`."""
    last = (
        P.calc(least)
        .le(E(SAMPLES, fn(s, floor)), by=P.apply(for_tables(often)))
        .le(E(SAMPLES, fn(s, E(Q(s), quantity(s)))), by=by_sample)
        .eq(SPACE.E(quantity(S, W)), unfold=["standard", "joint"])
    )
    P.show(P.claim.goal, by=[P.apply(for_tables(blind)), last])


@ENTRIES.state(
    f"{ID}/squared",
    _NAME,
    "no sample-wise bound on the squared gap: it stays near 1/4 with no sample-wise information",
    example=EXAMPLE,
    of=OF,
    note=_NOTE,
)
def squared(P: Argument) -> None:
    """
    given setting table_learner
    given setting table_loss
    given i1 != i2
    where n = size(N)
    (is_learning_problem and (independent_of_each_example and (forall i in N: samplewise_information(i) = 0)))
        and E(table_gap(S, W)^2, (S, W) ~ standard(p, Q)) >= (1 - n*(n - 1)/size(B))/4
    """
    steered, square = _start(P), fn(s, fn(w, _gap(s, w) ** 2))
    with P.assuming(_apart) as apart:
        chain = P.calc(indicator(_apart) / 4).eq((direction(s) / 2) ** 2, by=apart).eq(_mean_gap(s) ** 2, by=steered)
        chain.le(E(Q(s), square(s)), by=jensen_square(mu=Q(s), f=_gap(s)))
    with P.assuming(negation(_apart)) as clash:
        P.calc(indicator(_apart) / 4).eq(0, by=clash).le(E(Q(s), square(s)))
    each = P.show(indicator(_apart) / 4 <= E(Q(s), square(s)), cases=[_apart])
    _conclude(P, indicator(_apart) / 4, each, square, (1 - _CLASH) / 4)


def _where_copied(P: Argument, quantity: Term, reached: Lemma) -> None:
    """`reached` bounds the mean of a nonnegative quantity by 1, for samples with a mean gap of 1/2."""
    steered, floor, mean = _start(P), indicator(_apart) * _copies, E(Q(s), quantity(s))
    copied = eq(direction(s), 1)
    P.show(ZERO <= mean)
    with P.assuming(_apart, copied) as both_hold:
        half = P.calc(_mean_gap(s)).eq(direction(s) / 2, by=steered).eq(_HALF, by=both_hold)
        P.calc(floor).eq(1, by=both_hold).le(mean, by=[reached, half])
    with P.assuming(negation(copied)) as other:
        sides = P.show(either(copied, eq(direction(s), -1)), cases=[coin(s(i1)), coin(s(i2))])
        P.calc(floor).eq(0, by=P.show(eq(direction(s), -1), by=[sides, other])).le(mean)
    with P.assuming(negation(_apart)) as clash:
        P.calc(floor).eq(0, by=clash).le(mean)
    _conclude(P, floor, P.show(floor <= mean, cases=[_apart, copied]), quantity, _HALF - _CLASH)


@ENTRIES.state(
    f"{ID}/single-draw",
    _NAME,
    "no sample-wise single-draw bound: the gap is at least 1/4 about half the time",
    example=EXAMPLE,
    of=OF,
    note=_NOTE,
)
def single_draw(P: Argument) -> None:
    """
    given setting table_learner
    given setting table_loss
    given i1 != i2
    where n = size(N)
    (is_learning_problem and (independent_of_each_example and (forall i in N: samplewise_information(i) = 0)))
        and Pr(table_gap(S, W) >= 1/4, (S, W) ~ standard(p, Q)) >= 1/2 - n*(n - 1)/size(B)
    """
    P.apply(for_tables(table.laws))
    t, hit = var("t"), fn(s, fn(w, indicator(_QUARTER <= _gap(s, w))))
    with P.assuming(t <= _HALF):
        line = P.show(4 * t - 1 <= indicator(_QUARTER <= t), cases=[_QUARTER <= t])
    most = P.show(_gap(s, w) <= _HALF, by=for_tables(gap_value))
    below = P.apply(line(t=_gap(s, w)), by=most)
    with P.assuming(eq(_mean_gap(s), _HALF)) as half:
        reached = P.calc(1).eq(E(Q(s), fn(w, 4 * _gap(s, w) - 1)), by=half).le(E(Q(s), hit(s)), by=below)
    _where_copied(P, hit, reached)


@ENTRIES.state(
    f"{ID}/pac-bayes",
    _NAME,
    "no sample-wise PAC-Bayes bound: the mean gap given S is 1/2 for about half the samples",
    example=EXAMPLE,
    of=OF,
    note=f"The event is about the gap averaged over W for a fixed S, and so is not that of (d). {_NOTE}",
)
def pac_bayes(P: Argument) -> None:
    """
    given setting table_learner
    given setting table_loss
    given i1 != i2
    where n = size(N)
    (is_learning_problem and (independent_of_each_example and (forall i in N: samplewise_information(i) = 0)))
        and Pr(E(table_gap(S, W), W ~ Q[S]) >= 1/2, (S, u) ~ standard(p, Q)) >= 1/2 - n*(n - 1)/size(B)
    """
    P.apply(for_tables(table.laws))
    hit = fn(s, fn(w, indicator(_HALF <= _mean_gap(s))))
    with P.assuming(eq(_mean_gap(s), _HALF)) as half:
        event = P.show(_HALF <= _mean_gap(s), by=half)
        reached = P.calc(1).eq(hit(s, w), by=event).le(E(Q(s), hit(s)))
    _where_copied(P, hit, reached)
