"""What follows when the hypothesis is independent of each example: no information, no mean gap, and Section IV."""

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.terms import FALSE, TRUE, ZERO, Term, conjunction, eq, fn, forall, implies, negation, num, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import both, fst, indicator, pair, snd, sqrt, total
from symbolic.language.probability import (
    SAMPLE,
    STANDARD,
    SUPERSAMPLE,
    H,
    N,
    Q,
    Standard,
    Z,
    average,
    i,
    iid,
    k,
    loss,
    p,
    risk,
    s,
    w,
    z,
)
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import MU, A, B, E, I, O, mu, o, prod
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.convexity import jensen_root
from symbolic.theorems.library.independence import resample_one
from symbolic.theorems.library.information import (
    chain_rule,
    data_processing_first,
    data_processing_given,
    information_independent,
    information_symmetric,
)
from symbolic.theorems.library.supersample import halves
from symbolic.theorems.samplewise.supersample_bounds import BOUNDS

ENTRIES = Theorems()
_OF = "samplewise/thm-III.1-b"
q, F = var("q", arrow(H, REAL)), var("F", arrow(H, Z, REAL))
S, W = STANDARD.S, STANDARD.W


def independent_of_each(space: Standard, law_of_w: Term, law_of_z: Term) -> Term:
    """The law of (W, Z_i) is the product of these two, at every position."""
    w, z = var("w", space.W.type), var("z", space.S(i).type)
    both_values = space.Pr(both(eq(space.W, w), eq(space.S(i), z)))
    return forall(i, forall(w, forall(z, eq(both_values, law_of_w(w) * law_of_z(z)))))


INDEPENDENT = independent_of_each(STANDARD, q, p)
_X, _Y, _x, _y = var("X", arrow(O, A)), var("Y", arrow(O, B)), var("x", A), var("y", B)
_f, _g = var("f", arrow(A, REAL)), var("g", arrow(B, REAL))
_both = MU.Pr(both(eq(_X(o), _x), eq(_Y(o), _y)))
_FACTORS = forall(_x, forall(_y, eq(_both, _f(_x) * _g(_y))))


@ENTRIES.state(
    "samplewise/independence/factors", "proof of (b)", "a joint law that is any product carries no information", of=_OF
)
def factors(P: Argument) -> None:
    """
    for all finite A, B; random X in A; random Y in B; table f in A -> Real; table g in B -> Real
    given finite
    given forall x in A: forall y in B: Pr(X = x and Y = y) = f[x]*g[y]
    I(X; Y) = 0
    """
    law, Pr = P.given(_FACTORS), DEFINITIONS["Pr"]
    first = P.calc(Pr(mu, _X, _x)).eq(total(_y, _both), unfold=Pr).rewrite(law)
    second = P.calc(Pr(mu, _Y, _y)).eq(total(_x, _both), unfold=Pr).rewrite(law)
    mass = total(_x, _f(_x)) * total(_y, _g(_y))
    one = P.calc(mass).eq(total(_x, total(_y, _f(_x) * _g(_y)))).eq(total(_x, total(_y, _both)), by=law).eq(1)
    product = (
        P.calc(Pr(mu, fn(o, pair(_X(o), _Y(o))), pair(_x, _y)))
        .eq(_both, unfold=Pr)
        .rewrite(law)
        .eq(_f(_x) * _g(_y) * mass, by=one)
        .eq(Pr(mu, _X, _x) * Pr(mu, _Y, _y), by=[first, second])
    )
    P.apply(information_independent(mu=mu, X=_X, Y=_Y), by=product)


@ENTRIES.state(
    "samplewise/independence/information", "proof of (b)", "an independent example carries no information", of=_OF
)
def no_information(P: Argument) -> None:
    """
    for all table q in H -> Real; element i in N
    given setting standard with any loss
    given forall k in N: forall w in H: forall z in Z: Pr(W = w and Z[k] = z) = q[w]*p[z]
    I(W; Z[i]) = 0
    """
    P.apply(factors(mu=STANDARD.weight, X=STANDARD.function(W), Y=STANDARD.function(S(i)), f=q, g=p))


@ENTRIES.state(
    "samplewise/independence/mean",
    "proof of (b)",
    "a mean over the hypothesis and one example is taken apart",
    eq(STANDARD.E(F(W, S(i))), E(q, fn(w, E(p, F(w))))),
    [INDEPENDENT],
    of=_OF,
)
def mean_apart(P: Argument) -> None:
    (
        P.calc(STANDARD.E(F(W, S(i))))
        .eq(total(w, total(z, STANDARD.Pr(both(eq(W, w), eq(S(i), z))) * F(w, z))))
        .rewrite(P.given(INDEPENDENT))
        .eq(E(q, fn(w, E(p, F(w)))))
    )


@ENTRIES.state(
    "samplewise/independence/gap", "proof of (c)", "(b) gives (c), whatever the loss", of="samplewise/thm-III.1-c"
)
def no_mean_gap(P: Argument) -> None:
    """
    for all table q in H -> Real
    given setting standard with any loss
    given forall i in N: forall w in H: forall z in Z: Pr(W = w and Z[i] = z) = q[w]*p[z]
    E(R - r_S) = 0
    """
    centred = fn(w, fn(z, risk(p, loss, w) - loss(w, z)))
    each = (
        P.calc(STANDARD.E(centred(W, S(i))))
        .eq(E(q, fn(w, E(p, centred(w)))), by=mean_apart(p=p, Q=Q, q=q, F=centred, i=i))
        .eq(0, unfold=risk)
    )
    P.calc(STANDARD.E(STANDARD.gap)).eq(average(i, STANDARD.E(centred(W, S(i)))), unfold="r").rewrite(each).eq(0)


_T, _J, _W = SUPERSAMPLE.T, SUPERSAMPLE.J, SUPERSAMPLE.W


@ENTRIES.state(
    "samplewise/sec-IV/bit-hidden",
    "Section IV",
    "the hypothesis and one pair say nothing of that pair's bit",
    of="samplewise/sec-IV/vanish",
)
def bit_hidden(P: Argument) -> None:
    """
    for all table q in H -> Real; element i in N
    given setting standard with any loss
    given forall k in N: forall w in H: forall z in Z: Pr(W = w and Z[k] = z) = q[w]*p[z]
    I~(W, T[i]; J[i]) = 0
    """
    t, t1, b, x = var("t", arrow(BOOL, Z)), var("t1", arrow(BOOL, Z)), var("b", BOOL), var("x", BOOL)
    T, J, ghost = var("T", _T.type), var("J", arrow(N, BOOL)), var("s1", SAMPLE)
    agree = both(eq(t1(b), t(b)), eq(t1(negation(b)), t(negation(b))))
    with P.assuming(eq(t1(TRUE), t(TRUE)), eq(t1(FALSE), t(FALSE))) as h:
        whole = P.show(eq(t1, t), by=P.show(eq(t1(x), t(x)), by=h, cases=[x]))
    values = both(eq(t1(TRUE), t(TRUE)), eq(t1(FALSE), t(FALSE)))
    same = P.show(eq(eq(t1, t), values), by=whole)
    by_values = P.calc(indicator(eq(t1, t))).eq(indicator(values), by=same).eq(indicator(agree), cases=[b])

    samples, selected, mass = fn(s, iid(p, s)), DEFINITIONS["selected"], q(w) * p(t(FALSE)) * p(t(TRUE))
    hit = fn(s, indicator(eq(s(i), z)))
    one = P.calc(E(samples, hit)).eq(E(samples, fn(s, p(z))), by=resample_one(p=p, f=hit, k=i)).eq(p(z))
    pairs_weight = prod(k, iid(p, T(k)))
    for_bits = P.calc(total(T, pairs_weight * (Q(selected(T, J), w) * indicator(eq(T(i), t))))).rewrite(
        by_values(b=J(i))
    )
    own, other = t(J(i)), t(negation(J(i)))
    found = fn(s, fn(ghost, Q(s, w) * indicator(eq(s(i), own)) * indicator(eq(ghost(i), other))))
    (
        for_bits.eq(total(T, pairs_weight * found(selected(T, J), selected(T, fn(k, negation(J(k)))))), unfold=selected)
        .eq(E(samples, fn(s, E(samples, found(s)))), by=halves(p=p, F=found, J=J))
        .eq(
            STANDARD.Pr(both(eq(W, w), eq(S(i), own))) * E(samples, fn(s, indicator(eq(s(i), other)))),
            unfold=["standard", "joint"],
        )
        .rewrite(P.given(INDEPENDENT), one)
        .eq(mass, cases=[J(i)])
    )
    bit = prod(k, num(1) / 2) * indicator(eq(J(i), b))
    seen, value = pair(_W, _T(i)), var("v", pair(w, t).type)
    law = (
        P.calc(SUPERSAMPLE.Pr(both(eq(seen, pair(w, t)), eq(_J(i), b))))
        .eq(
            total(J, bit * total(T, pairs_weight * (Q(selected(T, J), w) * indicator(eq(T(i), t))))),
            unfold=["supersample", "joint"],
        )
        .rewrite(for_bits)
    )
    first, second = fn(value, fn(w, fn(t, mass))(fst(value), snd(value))), fn(b, total(J, bit))
    product = P.show(
        eq(SUPERSAMPLE.Pr(both(eq(seen, value), eq(_J(i), b))), first(value) * second(b)),
        by=law(w=fst(value), t=snd(value), b=b),
    )
    X, Y = map(SUPERSAMPLE.function, (seen, _J(i)))
    P.apply(factors(mu=SUPERSAMPLE.weight, X=X, Y=Y, f=first, g=second), by=product)


VANISH = conjunction(eq(BOUNDS[number], 0) for number in (17, 19, 20))


@ENTRIES.state(
    "samplewise/sec-IV/vanish/independent",
    "Section IV",
    "(17), (19) and (20) are 0 whenever (b) holds",
    of="samplewise/sec-IV/vanish",
)
def bounds_vanish(P: Argument) -> None:
    """
    for all table q in H -> Real
    given setting standard with any loss
    given forall i in N: forall w in H: forall z in Z: Pr(W = w and Z[i] = z) = q[w]*p[z]
    sum(E~(sqrt(2*I~(W; J[i] @ T[i]))), i, 1, n)/n = 0 and sum(sqrt(2*I~(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i])), i,
        1, n)/n = 0 and sum(E~(sqrt(2*I~(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i] @ T[i]))), i, 1, n)/n = 0
    """
    space, weight, outcome = SUPERSAMPLE, SUPERSAMPLE.weight, SUPERSAMPLE.outcome
    losses = space.losses(i)
    w_, t_, j_, losses_, seen = map(space.function, (_W, _T(i), _J(i), losses, pair(_W, _T(i))))
    hidden = P.apply(bit_hidden(p=p, Q=Q, q=q, i=i))
    chain = P.apply(chain_rule(mu=weight, X=j_, Y=w_, G=t_))
    turned = P.show(eq(I(weight, j_, seen), I(weight, seen, j_)), by=information_symmetric)
    by_w, by_losses = space.I(_W, _J(i), _T(i)), space.I(losses, _J(i), _T(i))
    small_w = (
        P.calc(space.E(by_w))
        .eq(space.E(space.I(_J(i), _W, _T(i))), by=information_symmetric)
        .le(0, by=[chain(i=i), turned(i=i), hidden(i=i), P.show(ZERO <= I(weight, j_, t_))(i=i)])
    )
    other = var("v", outcome.type)
    x, y = (var(name, seen(outcome).type) for name in "xy")
    losses_of = fn(x, pair(*(loss(fst(x), snd(x)(bit)) for bit in (FALSE, TRUE))))
    congruence = P.show(implies(eq(x, y), eq(losses_of(x), losses_of(y))))
    with P.assuming(eq(seen(outcome), seen(other))):
        P.show(eq(losses_(outcome), losses_(other)), by=congruence(x=seen(outcome), y=seen(other)))
    with P.assuming(ZERO < weight(outcome)):
        less = P.apply(data_processing_given(mu=weight, o=outcome, X=w_, G=t_, U=losses_, Y=j_))
    small_losses = P.calc(space.E(by_losses)).le(space.E(by_w), by=less).le(0, by=small_w)
    parts = []
    for information, small in ((by_w, small_w), (by_losses, small_losses)):
        roots, twice = space.E(sqrt(2 * information)), space.E(2 * information)
        none = P.calc(twice).eq(2 * space.E(information)).eq(0, by=P.show(eq(space.E(information), 0), by=small))
        jensen = P.apply(jensen_root(mu=weight, f=space.function(2 * information)))
        above = P.calc(roots).le(sqrt(twice), by=jensen).rewrite(none).eq(0)
        parts.append(P.show(eq(roots, 0), by=[above, P.show(ZERO <= roots)]))
    plain = P.calc(space.I(losses, _J(i)))
    plain.le(I(weight, seen, j_), by=data_processing_first(mu=weight, X=seen, U=losses_, Y=j_)).eq(0, by=hidden)
    nothing = P.show(eq(space.I(losses, _J(i)), 0), by=plain)
    parts.insert(1, P.calc(sqrt(2 * space.I(losses, _J(i)))).rewrite(nothing).eq(0))
    P.show(
        VANISH,
        by=[P.calc(BOUNDS[number]).rewrite(part).eq(0) for number, part in zip((17, 19, 20), parts, strict=True)],
    )
