"""Bounds on the expected gap by what the losses or the hypothesis tell about the bits of a supersample."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import FALSE, TRUE, ZERO, Term, eq, fn, forall, negation, num, var
from symbolic.kernel.types import BOOL, REAL, arrow, product
from symbolic.language.functions import absolute, between, choose, exp, fst, log, reals, snd, sqrt, total
from symbolic.language.probability import (
    LAWS,
    SUPERSAMPLE,
    N,
    Q,
    average,
    dist,
    empirical_risk,
    i,
    loss,
    loss_in,
    n,
    p,
    risk,
    s,
    w,
    z,
)
from symbolic.provers.moves.written import settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import a, b, c
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.bits import plain_bit_decoupling, sign_of
from symbolic.theorems.library.convexity import jensen_root
from symbolic.theorems.library.setting_means import ghost
from symbolic.theorems.library.supersample import J, S, T, W, fair_bit, pairs, same_gap
from symbolic.theorems.library.supersample_gap import difference_decoupling, difference_signed, gap_by_positions, spread
from symbolic.theorems.library.variational import information_bounds_mean

ENTRIES = Theorems(uses=[])
E, I, o = SUPERSAMPLE.E, SUPERSAMPLE.I, SUPERSAMPLE.outcome
GAP, RANGED, SPREAD = absolute(E(SUPERSAMPLE.gap)), (*LAWS, loss_in(a, b)), spread(W, T(i))
x, y = reals("x y")
_EXAMPLE = Instance({a: num(0), b: num(1)})


def _averaged(P: Argument, each: Term) -> None:
    """The conclusion, from the bound at each position."""
    whole = P.apply(gap_by_positions(p=p, Q=Q, loss=loss, phi=fn(i, (b - a) * each)))
    P.show(P.claim.conclusion, by=[whole, same_gap(P)])


_PLAIN = sqrt(2 * I(SPREAD, J(i)))


@ENTRIES.state(
    "library/gap/loss-difference",
    "Loss-difference bound",
    "the expected gap, by what the difference of a pair's losses tells about its bit",
    GAP <= (b - a) * average(i, _PLAIN),
    RANGED,
    example=_EXAMPLE,
)
def loss_difference(P: Argument) -> None:
    P.show(between(-(b - a), SPREAD, b - a))
    chain = P.calc(absolute(E(SUPERSAMPLE.difference(i)))).eq(absolute(E(sign_of(J(i)) * SPREAD)), by=difference_signed)
    chain.le((b - a) * _PLAIN, by=P.apply(plain_bit_decoupling(p=p, Q=Q, X=fn(o, SPREAD), h=fn(x, x), c=b - a, i=i)))
    _averaged(P, _PLAIN)


def _given(known: Term) -> Term:
    return E(sqrt(2 * I(SPREAD, J(i), given=known)))


def _by_differences(P: Argument, summary: Term) -> None:
    read = fn(var("g", summary(T).type), fn(x, x))
    P.apply(difference_decoupling(p=p, Q=Q, loss=loss, a=a, b=b, h=read, g=summary, X=fn(o, SPREAD), i=i))
    _averaged(P, _given(summary(T)))


@ENTRIES.state(
    "library/gap/loss-difference-given-pair",
    "Loss-difference bound",
    "disintegrated on the one pair",
    GAP <= (b - a) * average(i, _given(T(i))),
    RANGED,
    example=_EXAMPLE,
)
def given_pair(P: Argument) -> None:
    _by_differences(P, fn(pairs, pairs(i)))


@ENTRIES.state(
    "library/gap/loss-difference-given-pairs",
    "Loss-difference bound",
    "disintegrated on all the pairs",
    GAP <= (b - a) * average(i, _given(T)),
    RANGED,
    example=_EXAMPLE,
)
def given_pairs(P: Argument) -> None:
    _by_differences(P, fn(pairs, pairs))


_phi = var("phi", arrow(N, REAL))


@ENTRIES.state(
    "library/gap/mean-of-roots",
    "Jensen's inequality",
    "for the square root, over the positions of a sample",
    total(i, sqrt(_phi(i))) <= n * sqrt(total(i, _phi(i)) / n),
    [forall(i, ZERO <= _phi(i))],
    role="estimate",
)
def mean_of_roots(P: Argument) -> None:
    uniform = fn(i, 1 / n)
    P.show(dist(uniform), unfold=dist)
    concave = P.apply(jensen_root(mu=uniform, f=_phi))
    chain = P.calc(P.claim.conclusion.args[0]).eq(n * concave.theorem.conclusion.args[0])
    chain.le(n * concave.theorem.conclusion.args[1], by=concave).eq(P.claim.conclusion.args[1])


_AT = I(W, J, given=T)


@ENTRIES.state(
    "library/gap/cmi-disintegrated",
    "Conditional mutual information bound",
    "the expected gap, with the root inside the mean over the pairs",
    GAP <= (b - a) * E(sqrt(2 * _AT / n)),
    RANGED,
    example=_EXAMPLE,
)
def disintegrated(P: Argument) -> None:
    each = I(SPREAD, J(i), given=T)
    P.show(ZERO <= b - a, by=P.given(RANGED[-1], "w", "z")(w=w, z=z))
    with P.assuming(ZERO < SUPERSAMPLE.weight(o)):
        roots = P.calc(average(i, sqrt(2 * each)))
        concave = P.apply(mean_of_roots(phi=fn(i, 2 * each)))
        roots.le(n * sqrt(total(i, 2 * each) / n) / n, by=concave).eq(sqrt(2 * total(i, each) / n))
        roots.le(sqrt(2 * _AT / n), by=settle(P, total(i, each) <= _AT))
    chain = P.calc(GAP).le(
        (b - a) * E(average(i, sqrt(2 * each))), by=P.apply(given_pairs(p=p, Q=Q, loss=loss, a=a, b=b))
    )
    chain.le(P.claim.conclusion.args[1], by=roots)


@ENTRIES.state(
    "library/gap/cmi",
    "Conditional mutual information bound",
    "the expected gap, by what the hypothesis tells about all the bits given the pairs",
    GAP <= (b - a) * sqrt(2 * E(_AT) / n),
    RANGED,
    example=_EXAMPLE,
)
def cmi(P: Argument) -> None:
    P.show(ZERO <= b - a, by=P.given(RANGED[-1], "w", "z")(w=w, z=z))
    chain = P.calc(GAP).le((b - a) * E(sqrt(2 * _AT / n)), by=P.apply(disintegrated(p=p, Q=Q, loss=loss, a=a, b=b)))
    chain.le((b - a) * sqrt(E(2 * _AT / n)), by=jensen_root).eq(P.claim.conclusion.args[1])


_RATES = (ZERO <= a, exp(a) + exp(-c) <= 2)


@ENTRIES.state(
    "library/gap/corners",
    "Fast rate",
    "two losses in [0, 1], each held out in turn, have a small exponential moment",
    exp(a * x - c * y) + exp(a * y - c * x) <= 2,
    [*_RATES, between(0, x, 1), between(0, y, 1)],
    example=Instance({a: num(0), c: num(0)}),
    role="goal",
)
def corners(P: Argument) -> None:
    up, down, t = exp(a) - 1, 1 - exp(-c), var("t")
    chords = {(v, t): P.show(exp(t * v) <= 1 + v * (exp(t) - 1)) for v in (x, y)}
    sides = []
    for first, second in ((x, y), (y, x)):
        rising = P.apply(chords[first, t](t=a))
        falling = P.apply(chords[second, t](t=-c))
        chain = P.calc(exp(a * first - c * second)).eq(exp(a * first) * exp(-c * second))
        chain.le((1 + first * up) * exp(-c * second), by=rising).le(
            (1 + first * up) * (1 + second * (exp(-c) - 1)), by=falling
        )
        sides.append(chain)
    P.show(ZERO <= up)
    P.show(ZERO <= down - up)
    P.show(ZERO <= down)
    P.show(P.claim.conclusion, by=[*sides, P.show(ZERO <= (x + y) * (down - up) + 2 * x * y * up * down)])


_LOSSES = SUPERSAMPLE.losses(i)
_TOLD, _RISK, _EMPIRICAL = I(_LOSSES, J(i)), E(SUPERSAMPLE.R), E(SUPERSAMPLE.r)


@ENTRIES.state(
    "library/gap/fast-rate-one",
    "Fast rate",
    "the population risk, by the loss on one example and what its pair's losses tell about the bit",
    a * _RISK - c * E(loss(W, S(i))) <= _TOLD,
    [*LAWS, loss_in(0, 1), *_RATES],
    example=Instance({a: num(0), c: num(0)}),
)
def fast_rate_one(P: Argument) -> None:
    two, bit = var("u", product(REAL, REAL)), var("b", BOOL)
    F = fn(two, fn(bit, choose(bit, a * fst(two) - c * snd(two), a * snd(two) - c * fst(two))))
    inner = P.calc(SUPERSAMPLE.E(exp(F(two, J(i)))))
    inner.eq(
        E((exp(F(two, FALSE)) + exp(F(two, TRUE))) / 2),
        by=fair_bit(p=p, Q=Q, i=i, F=fn(pairs, fn(bit, exp(F(two, bit))))),
    )
    inner.eq((exp(a * fst(two) - c * snd(two)) + exp(a * snd(two) - c * fst(two))) / 2)
    small = P.apply(corners(a=a, c=c, x=fst(_LOSSES), y=snd(_LOSSES)))
    P.show(fn(two, SUPERSAMPLE.E(exp(F(two, J(i)))))(_LOSSES) <= 1, by=[P.apply(inner(u=_LOSSES)), small])
    bound = P.apply(information_bounds_mean(mu=SUPERSAMPLE.weight, X=_LOSSES, Y=J(i), F=F, c=ZERO))
    unused = loss(W, T(i, negation(J(i))))
    roles = P.show(eq(F(_LOSSES, J(i)), a * unused - c * loss(W, S(i))), cases=[J(i)], unfold="selected")
    means = P.show(eq(E(F(_LOSSES, J(i))), E(a * unused - c * loss(W, S(i)))), by=roles)
    fresh = P.show(eq(E(unused), _RISK), by=P.apply(ghost(p=p, Q=Q, F=fn(s, loss), i=i)), unfold=risk)
    chain = P.calc(P.claim.conclusion.args[0]).eq(a * E(unused) - c * E(loss(W, S(i))), by=fresh)
    chain.le(_TOLD, by=[bound, means])


@ENTRIES.state(
    "library/gap/fast-rate",
    "Fast-rate bound",
    "the population risk, by the empirical risk and what each pair's losses tell about its bit",
    a * _RISK - c * _EMPIRICAL <= average(i, _TOLD),
    [*LAWS, loss_in(0, 1), *_RATES],
    example=Instance({a: num(0), c: num(0)}),
)
def fast_rate(P: Argument) -> None:
    each = P.apply(fast_rate_one(p=p, Q=Q, loss=loss, a=a, c=c, i=i))
    chain = P.calc(P.claim.conclusion.args[0]).eq(average(i, a * _RISK - c * E(loss(W, S(i)))), unfold=empirical_risk)
    chain.le(average(i, _TOLD), by=each)


@ENTRIES.state(
    "library/gap/interpolating",
    "Interpolating bound",
    "the population risk of a learner with no empirical risk",
    log(num(2)) * _RISK <= average(i, _TOLD),
    [*LAWS, loss_in(0, 1), eq(_EMPIRICAL, 0)],
    example=Instance({loss: fn(w, fn(z, 0))}),
)
def interpolating(P: Argument) -> None:
    told = P.claim.conclusion.args[1]
    P.show(ZERO <= told)
    with P.assuming(told < log(num(2)) * _RISK) as above:
        P.show(ZERO < _RISK, by=above)
        rate = (told / _RISK + log(num(2))) / 2
        P.show(ZERO <= rate)
        P.show(ZERO < 2 - exp(rate), by=P.show(rate < log(num(2))))
        weight = -log(2 - exp(rate))
        P.show(exp(rate) + exp(-weight) <= 2)
        bound = P.apply(fast_rate(p=p, Q=Q, loss=loss, a=rate, c=weight))
        P.show(FALSE, by=P.show(rate * _RISK <= told, by=[bound, P.given(P.claim.given[-1])]))
    P.show(P.claim.conclusion, cases=[told < log(num(2)) * _RISK])
