"""At n = 2, the bound (21) does not tend to 0 on the construction: the two losses and T give the bit away."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import FALSE, ONE, TRUE, Term, conjunction, eq, fn, forall, implies, negation, num, var
from symbolic.language.functions import (
    absolute,
    between,
    both,
    differs,
    either,
    floor,
    fst,
    indicator,
    snd,
    sqrt,
    total,
)
from symbolic.language.probability import (
    SAMPLE,
    STANDARD,
    SUPERSAMPLE,
    N,
    Q,
    Z,
    average,
    i,
    iid,
    k,
    loss,
    n,
    p,
    s,
    size,
    w,
    z,
)
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.bits import bit_decoupling, sign_of
from symbolic.theorems.library.independence import resample_one, updated
from symbolic.theorems.library.supersample import UNUSED, ghost_sample
from symbolic.theorems.samplewise import balanced_learner as balanced
from symbolic.theorems.samplewise.balanced_learner import SAMPLE_WEIGHT, UNIFORM, c
from symbolic.theorems.samplewise.partition_problem import BINARY, distinct, holds, label, members, parity, xor
from symbolic.theorems.samplewise.partition_risks import PRINTED_LOSS
from symbolic.theorems.samplewise.partition_theorem import (
    about_construction,
    example,
    for_partitions,
    mostly_distinct,
    one_block,
)
from symbolic.theorems.samplewise.supersample_bounds import BOUNDS

ENTRIES = Theorems()
S, W, j, _s1 = STANDARD.S, STANDARD.W, var("j", N), var("s1", SAMPLE)


def sign(bit: Term) -> Term:
    return 1 - 2 * bit


def mate(table: Term, point: Term) -> Term:
    """The sign of the other point of the block, read from the loss."""
    return sign(parity(point)) * sign(loss(table, point))


_TWO = both(differs(i, k), forall(j, either(eq(j, i), eq(j, k))))
BITS = forall(z, either(eq(parity(z), 0), eq(parity(z), 1)))
HALF_ODD = eq(total(z, parity(z)), size(Z) / 2)
ENTRIES.abbreviate(
    "parity_loss",
    "(12): the loss of z is the xor of its block, and is 0 or 1; parity[z] is the xor of the bits of z, which is 1 for "
    "half the points.",
    conjunction([BITS, HALF_ODD, PRINTED_LOSS, BINARY]),
)
AT = Instance({**example(2).values, i: 0, k: 1}, example(2).sizes)
_OF = "samplewise/sec-IV/eq-21-limit"
_LEAST = num(1) / 4 - 1 / size(Z)


def two_positions(P: Argument) -> None:
    """Shows that n = 2."""
    with P.assuming(eq(j, i)) as h:
        P.show(eq(indicator(eq(j, i)) + indicator(eq(j, k)), 1), by=[h, P.show(differs(i, k))])
    with P.assuming(differs(j, i)) as h:
        other = P.show(eq(j, k), by=[P.show(either(eq(j, i), eq(j, k))), h])
        P.calc(indicator(eq(j, i)) + indicator(eq(j, k))).rewrite(h).eq(1, by=other)
    one = P.show(eq(indicator(eq(j, i)) + indicator(eq(j, k)), 1), cases=[eq(j, i)])
    P.calc(n).eq(total(j, indicator(eq(j, i)) + indicator(eq(j, k))), by=one).eq(2)


@ENTRIES.state(
    f"{_OF}/mate",
    "Against the limit of (21), one step",
    "at n = 2, the loss on one training example gives away the parity of the other",
    eq(sign(parity(s(k))) * mate(w, s(i)), 1),
    [_TWO, BITS, PRINTED_LOSS, holds(label, w, s)],
    example=Instance({**AT.values, w: 0, s: (0, 1)}, AT.sizes),
    of=_OF,
)
def mate_known(P: Argument) -> None:
    first, second = eq(z, s(i)), eq(z, s(k))
    unique = P.show(implies(eq(s(i), s(k)), eq(i, k)), by=P.given(holds(label, w, s)), unfold=[holds, distinct])
    apart = P.show(differs(s(i), s(k)), by=unique)
    counted = eq(indicator(members(s)(z)), indicator(first) + indicator(second))
    with P.assuming(forall(j, differs(s(j), z))) as h:
        never = P.show(differs(s(j), z), by=h)
    with P.assuming(eq(s(j), z)) as h:
        member = P.show(members(s)(z), by=[h, never(j=j, z=z)], unfold=members)
    P.show(members(s)(s(j)), by=member(j=j, z=s(j)))
    with P.assuming(first) as h:
        P.show(counted, by=[h, apart, P.show(members(s)(s(i)))])
    with P.assuming(second) as h:
        P.show(counted, by=[h, apart, P.show(members(s)(s(k)))])
    with P.assuming(negation(first), negation(second)) as h:
        for position in (i, k):
            with P.assuming(eq(j, position)) as here:
                P.show(differs(s(j), z), by=[here, h])
        with P.assuming(differs(j, i)) as other:
            P.show(eq(j, k), by=[P.show(either(eq(j, i), eq(j, k))), other])
        outside = P.show(forall(j, differs(s(j), z)), by=P.show(differs(s(j), z), cases=[eq(j, i)]))
        P.show(counted, by=[h, P.show(negation(members(s)(z)), by=outside, unfold=members)])
    two = P.show(counted, cases=[first, second])
    a, b = parity(s(i)), parity(s(k))
    ones = total(z, indicator(members(s)(z)) * parity(z))
    both_bits = P.calc(ones).rewrite(two).eq(a + b)
    own = P.apply(one_block(label=label, w=w, s=s, i=i, k=i))
    value = P.calc(loss(w, s(i))).rewrite(P.given(PRINTED_LOSS)).eq(xor(parity, members(s)), by=own)
    value.eq(ones - 2 * floor(ones / 2), unfold=xor).rewrite(both_bits)
    product = sign(b) * (sign(a) * sign(value.last))
    for x in (0, 1):
        for y in (0, 1):
            with P.assuming(eq(a, x), eq(b, y)) as h:
                P.calc(product).rewrite(h).eq(1)
    with P.assuming(differs(parity(z), 0)) as h:
        P.show(eq(parity(z), 1), by=[h, P.given(BITS, "z")(z=z)])
    P.calc(P.claim.goal.args[0]).rewrite(value).eq(1, cases=[eq(a, 0), eq(b, 0)])


_T, _J, _W = SUPERSAMPLE.T, SUPERSAMPLE.J, SUPERSAMPLE.W


def _term(position: Term) -> Term:
    return SUPERSAMPLE.E(sqrt(2 * SUPERSAMPLE.I(SUPERSAMPLE.losses(position), _J(position), _T)))


@about_construction(
    "sec-IV/eq-21-limit/term",
    "Against the limit of (21), one step",
    "at n = 2, a term of (21) stays near 1/4 or above",
    at=AT,
    of=_OF,
    entries=ENTRIES,
)
def one_term(P: Argument) -> None:
    """
    for all element i, k in N; real c
    given setting supersample with any loss
    given setting partition_learner
    given setting parity_loss
    given i != k and (forall j in N: j = i or j = k)
    assuming block-orderings: block_orderings
    assuming equally-many-partitions: equally_many_partitions
    1/4 - 1/size(Z) <= E(sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i] @ T)))
    """
    x, y = var("x"), var("y")
    for bit, given in ((parity(z), P.given(BITS, "z")(z=z)), (loss(w, z), P.given(BINARY, "w", "z")(w=w, z=z))):
        P.show(between(-1, sign(bit), 1), by=given)
    with P.assuming(between(-1, x, 1), between(-1, y, 1)):
        product = P.show(between(-1, x * y, 1))
    P.apply(product(x=sign(parity(z)), y=sign(loss(w, z))))

    # A guess at the bit, from T and the two losses.
    T, seen = var("T", _T.type), var("L", SUPERSAMPLE.losses(i).type)
    expected = (sign(parity(T(k, FALSE))) + sign(parity(T(k, TRUE)))) / 2
    read = (sign(parity(T(i, FALSE))) * sign(fst(seen)) - sign(parity(T(i, TRUE))) * sign(snd(seen))) / 2
    guess = fn(T, fn(seen, expected * read))
    mine = guess(_T, SUPERSAMPLE.losses(i))
    signs = [P.show(between(-1, sign(parity(_T(k, b))), 1)) for b in (FALSE, TRUE)]
    signs += [P.show(between(-1, mate(_W, _T(i, b)), 1)) for b in (FALSE, TRUE)]
    a, b, d, g = map(var, "abdg")
    with P.assuming(*(between(-1, v, 1) for v in (a, b, d, g))):
        halves = P.apply(product(x=(a + b) / 2, y=(d - g) / 2))
    parts = [sign(parity(_T(k, FALSE))), sign(parity(_T(k, TRUE))), mate(_W, _T(i, FALSE)), mate(_W, _T(i, TRUE))]
    bounded = P.apply(halves(**dict(zip("abdg", parts, strict=True))))
    X = SUPERSAMPLE.function(SUPERSAMPLE.losses(i))
    decoupled = P.apply(bit_decoupling(p=p, Q=Q, c=1, h=guess, g=fn(T, T), X=X, i=i), by=bounded)

    # Its mean, with the unused half as a ghost sample.
    F = fn(s, fn(_s1, fn(w, (sign(parity(s(k))) + sign(parity(_s1(k)))) * (mate(w, s(i)) - mate(w, _s1(i))) / 4)))
    score = sign_of(_J(i)) * mine
    used, unused = fn(j, _T(j, _J(j))), fn(j, _T(j, negation(_J(j))))
    by_halves = P.calc(score).eq(F(used, unused, _W), cases=[_J(i), _J(k)])
    by_halves.eq(F(SUPERSAMPLE.S, UNUSED, _W), unfold="selected")
    uniform, samples = P.given(UNIFORM), fn(_s1, iid(p, _s1))
    fair = P.calc(total(z, p(z) * sign(parity(z)))).rewrite(uniform)
    fair.eq(1 - 2 * total(z, parity(z)) / size(Z)).rewrite(P.given(HALF_ODD)).eq(0)
    own, other = sign(parity(s(k))), fn(z, mate(w, z))
    ghost = fn(_s1, F(s, _s1, w))
    rest = fn(_s1, own * (mate(w, s(i)) - other(_s1(i))) / 4)
    fresh = P.apply(resample_one(p=p, f=ghost, k=k))
    mixed = total(z, p(z) * sign(parity(z))) * (mate(w, s(i)) - other(_s1(i))) / 4
    averaged = (
        P.calc(total(_s1, iid(p, _s1) * ghost(_s1)))
        .eq(E(samples, fn(_s1, E(p, fn(z, ghost(updated(_s1, k, z)))))), by=fresh(s=s, w=w))
        .eq(E(samples, fn(_s1, rest(_s1) + mixed)), by=P.show(differs(i, k)))
        .rewrite(fair)
        .eq(E(samples, fn(_s1, E(p, fn(z, rest(updated(_s1, i, z)))))), by=resample_one(p=p, f=rest, k=i))
        .eq((own * mate(w, s(i)) - own * E(p, other)) / 4)
    )
    blind = fn(w, fn(z, sign(parity(z)) * E(p, other)))
    nothing = (
        P.calc(STANDARD.E(blind(W, S(k))))
        .eq(average(w, E(p, blind(w))), by=for_partitions(P, balanced.independence, F=blind, i=k))
        .eq(average(w, total(z, p(z) * sign(parity(z))) * E(p, other)))
        .rewrite(fair)
        .eq(0)
    )

    # Without duplicates the guess is right.
    right, apart = fn(s, fn(w, own * mate(w, s(i)))), indicator(distinct(S))
    with P.assuming(holds(label, w, s)):
        known = P.apply(mate_known(label=label, parity=parity, loss=loss, i=i, k=k, w=w, s=s))
    fitted = indicator(holds(label, w, s))
    kept = (
        P.calc(STANDARD.E(apart * right(S, W)))
        .eq(
            SAMPLE_WEIGHT / c * total(w, total(s, fitted * right(s, w))),
            by=for_partitions(P, balanced.without_duplicates, G=right),
        )
        .eq(SAMPLE_WEIGHT / c * total(w, total(s, fitted * 1)), by=known)
        .eq(STANDARD.E(apart), by=for_partitions(P, balanced.without_duplicates, G=fn(s, fn(w, 1))))
    )
    P.apply(product(x=own, y=mate(w, s(i))))
    worst = P.show(apart * right(S, W) + apart - 1 <= right(S, W), by=P.show(-ONE <= right(S, W)), cases=[distinct(S)])
    two_positions(P)
    often = (
        P.calc(1 - 2 / size(Z))
        .eq(1 - n * (n - 1) / size(Z), by=P.show(eq(n, 2)))
        .le(STANDARD.E(apart), by=mostly_distinct)
    )
    mean = SUPERSAMPLE.E(score)
    (
        P.calc(_LEAST)
        .le(STANDARD.E(apart * right(S, W) + apart - 1) / 4, by=[often, kept])
        .le(STANDARD.E(right(S, W)) / 4, by=worst)
        .eq(STANDARD.E(fn(s, fn(w, averaged.last))(S, W)), by=nothing)
        .eq(STANDARD.E(total(_s1, iid(p, _s1) * F(S, _s1, W))), by=averaged)
        .eq(SUPERSAMPLE.E(F(SUPERSAMPLE.S, UNUSED, _W)), by=ghost_sample(p=p, Q=Q, F=F))
        .eq(mean, by=by_halves)
        .le(absolute(mean))
        .le(_term(i), by=decoupled)
    )


@about_construction(
    "sec-IV/eq-21-limit/lower-bound",
    "Against the limit of (21), at n = 2",
    "at n = 2, (21) is at least 1/4 - 1/2^d on the construction, so it does not tend to 0",
    at=AT,
    of=_OF,
    note="The paper says that (21) tends to 0 as d grows. i and k are the two positions, and half the points are odd.",
    entries=ENTRIES,
)
def stays_large(P: Argument) -> None:
    """
    for all element i, k in N; real c
    given setting supersample with any loss
    given setting partition_learner
    given setting parity_loss
    given i != k and (forall j in N: j = i or j = k)
    assuming block-orderings: block_orderings
    assuming equally-many-partitions: equally_many_partitions
    sum(E(sqrt(2*I(loss(W, T[j, 0]), loss(W, T[j, 1]); J[j] @ T))), j, 1, n)/n >= 1/4 - 1/size(Z)
    """
    term = one_term(p=p, Q=Q, loss=loss, label=label, parity=parity, c=c)
    listed = P.show(either(eq(j, i), eq(j, k)))
    turned = [P.show(differs(k, i)), P.show(either(eq(j, k), eq(j, i)), by=listed(j=j))]
    first, second = P.apply(term(i=i, k=k)), P.apply(term(i=k, k=i), by=turned)
    with P.assuming(eq(j, i)) as h:
        P.show(_LEAST <= _term(j), by=[h, first])
    with P.assuming(differs(j, i)) as h:
        P.show(_LEAST <= _term(j), by=[P.show(eq(j, k), by=[listed(j=j), h]), second])
    each = P.show(_LEAST <= _term(j), cases=[eq(j, i)])
    P.calc(_LEAST).eq(average(j, _LEAST)).le(BOUNDS[21], by=each)
