"""The Renyi divergences: they rise with the order, through the KL divergence at order 1."""

from symbolic.kernel.logic import assume, unfold
from symbolic.kernel.terms import ONE, ZERO, Term, conjuncts, eq, fn, implies, negation, num, var
from symbolic.kernel.types import BOOL, arrow
from symbolic.language.functions import absolute, both, either, exp, indicator, log, sqrt
from symbolic.provers.moves.index import lemma
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import A, a, b, c, d, t
from symbolic.provers.steps.rewriting import symmetric, transported
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.kl_moment import exp_of_mean
from symbolic.theorems.library.laws.change import surely
from symbolic.theorems.library.laws.forms import TOTALS, kl_nonnegative, on_support
from symbolic.theorems.library.laws.notation import (
    CHI2,
    DOMINATED,
    FINITE,
    HELLINGER,
    KL,
    LAWS,
    NONE,
    RATIO,
    SPELLED,
    f,
    mean,
    p,
    q,
    summed,
    word,
    x,
)
from symbolic.theorems.library.laws.support import density, sure_event

ENTRIES = Theorems(uses=[])


def renyi(order: Term) -> Term:
    return word("renyi", order, p, q)


def moment(order: Term) -> Term:
    return mean(q, RATIO**order)


def finite(order: Term) -> list[Term]:
    return [ZERO < order, negation(eq(order, 1)), word("has_renyi", order, p, q)]


@ENTRIES.state(
    "library/laws/renyi-moment",
    "Renyi divergence",
    "it is the logarithm of a moment of the density; above order 1 it needs absolute continuity",
    both(implies(ONE < a, DOMINATED), eq(moment(a), exp((a - 1) * renyi(a)))),
    [*LAWS, *finite(a)],
)
def renyi_moment(P: Argument) -> None:
    has, defined = finite(a)[-1], either(a < 1, DOMINATED)
    spelled = transported(assume(has), symmetric(unfold(has)))
    proper, needed = spelled.conclusion.args
    P.show(proper, unfold="both_laws")
    known = P.show(needed, by=P.keep(spelled))
    P.show(implies(ONE < a, DOMINATED), by=known)
    P.calc(0).lt(conjuncts(needed)[-1].args[1], by=known).eq(moment(a), unfold="mass")
    value = P.show(
        eq(renyi(a), log(moment(a)) / (a - 1)), by=P.show(defined, by=known), unfold=["finite_renyi", "mass"]
    )
    P.show(eq(moment(a), exp((a - 1) * renyi(a))), by=value)


def _moment_of(P: Argument, order: Term) -> Lemma:
    return P.show(eq(moment(order), exp((order - 1) * renyi(order))), by=P.apply(renyi_moment(P=p, Q=q, a=order)))


def _density_mean(P: Argument) -> Lemma:
    each = P.show(q(x) * RATIO <= p(x), cases=[NONE[1]])
    return P.calc(mean(q, RATIO)).eq(summed(q(x) * RATIO)).le(summed(p(x)), by=each).eq(1, by=TOTALS)


_between = t * a + (1 - t)


@ENTRIES.state(
    "library/laws/renyi-interpolation",
    "Renyi divergence",
    "it bounds the moments of the density between its order and 1",
    moment(_between) <= exp((_between - 1) * renyi(a)),
    [*LAWS, *finite(a), ZERO < t, t <= 1],
)
def renyi_interpolation(P: Argument) -> None:
    first, second = exp((_between - a) * d), exp((_between - 1) * d)
    goal = c**_between <= t * first * c**a + (1 - t) * second * c
    convex = P.show(exp(t * b + (1 - t) * d) <= t * exp(b) + (1 - t) * exp(d))
    with P.assuming(ZERO < c):
        ends = (_between - a) * d + a * log(c), (_between - 1) * d + log(c)
        chain = P.calc(c**_between).rewrite(law("power-exp")).eq(exp(t * ends[0] + (1 - t) * ends[1]))
        chain.le(t * exp(ends[0]) + (1 - t) * exp(ends[1]), by=convex).rewrite(law("exp-add"))
        chain.eq(goal.args[1], by=[P.show(eq(exp(a * log(c)), c**a)), P.show(eq(exp(log(c)), c))])
    with P.assuming(ZERO <= c):
        with P.assuming(negation(ZERO < c)):
            P.show(ZERO < _between)
            P.show(goal, by=[P.show(eq(c, 0)), law("power-zero")])
        each = P.show(goal, cases=[ZERO < c])
    at = fn(d, fn(c, goal.args[1]))(renyi(a))
    first, second = (fn(d, factor)(renyi(a)) for factor in (first, second))
    chain = P.calc(moment(_between)).le(mean(q, at(RATIO)), by=each(c=RATIO, d=renyi(a)))
    chain.eq(t * first * moment(a) + (1 - t) * second * mean(q, RATIO))
    chain.le(t * first * moment(a) + (1 - t) * second * 1, by=_density_mean(P)).rewrite(_moment_of(P, a))
    chain.eq(second, by=P.show(eq(first * exp((a - 1) * renyi(a)), second)))


def _against_kl(P: Argument) -> Lemma:
    """Jensen's inequality, where P is absolutely continuous."""
    tilted = exp((a - 1) * log(RATIO))
    each = on_support(P, eq(p(x) * tilted, q(x) * RATIO**a))
    chain = P.calc(exp((a - 1) * KL)).eq(exp(mean(p, (a - 1) * log(RATIO))), unfold=SPELLED)
    chain.le(mean(p, tilted), by=exp_of_mean).eq(summed(p(x) * tilted)).eq(summed(q(x) * RATIO**a), by=each)
    return chain.eq(moment(a)).eq(exp((a - 1) * renyi(a)), by=_moment_of(P, a))


@ENTRIES.state(
    "library/laws/renyi-above-kl",
    "Renyi divergence",
    "above order 1 it is at least the KL divergence",
    KL <= renyi(a),
    [*FINITE, ONE < a, finite(a)[-1]],
)
def renyi_above_kl(P: Argument) -> None:
    P.show(finite(a)[1])
    P.show(P.claim.conclusion, by=_against_kl(P))


@ENTRIES.state(
    "library/laws/renyi-below-kl",
    "Renyi divergence",
    "below order 1 it is at most the KL divergence",
    renyi(a) <= KL,
    [*FINITE, ZERO < a, a < 1, finite(a)[-1]],
)
def renyi_below_kl(P: Argument) -> None:
    P.show(finite(a)[1])
    P.show(P.claim.conclusion, by=_against_kl(P))


def _know_domination(P: Argument, order: Term) -> None:
    P.show(DOMINATED, by=P.apply(renyi_moment(P=p, Q=q, a=order)))


@ENTRIES.state(
    "library/laws/renyi-monotone",
    "Renyi divergence",
    "it does not fall as the order rises",
    renyi(a) <= renyi(b),
    [*LAWS, *finite(a), *finite(b), a <= b],
)
def renyi_monotone(P: Argument) -> None:
    goal = P.claim.conclusion
    for case, near, far in ((b < 1, b, a), (ONE < a, a, b)):
        with P.assuming(case):
            share = (near - 1) / (far - 1)
            for sign in (negation(eq(far - 1, 0)), ZERO < share, share <= 1):
                P.show(sign)
            bound = P.apply(renyi_interpolation(P=p, Q=q, a=far, t=share))
            order = P.show(eq(share * far + (1 - share), near))
            small = P.show(moment(near) <= exp((near - 1) * renyi(far)), by=[bound, order])
            P.show(
                goal,
                by=P.calc(exp((near - 1) * renyi(near)))
                .eq(moment(near), by=_moment_of(P, near))
                .le(exp((near - 1) * renyi(far)), by=small),
            )
    with P.assuming(negation(b < 1), negation(ONE < a)):
        P.show(a < 1)
        P.show(ONE < b)
        _know_domination(P, b)
        P.calc(renyi(a)).le(KL, by=renyi_below_kl).le(renyi(b), by=renyi_above_kl)
    P.show(goal, cases=[b < 1, ONE < a])


@ENTRIES.state(
    "library/laws/renyi-nonnegative", "Renyi divergence", "it is nonnegative", ZERO <= renyi(a), [*LAWS, *finite(a)]
)
def renyi_nonnegative(P: Argument) -> None:
    with P.assuming(ONE < a):
        _know_domination(P, a)
        P.calc(0).le(KL, by=kl_nonnegative).le(renyi(a), by=renyi_above_kl)
    with P.assuming(negation(ONE < a)):
        P.show(a < 1)
        with P.assuming(ZERO <= c):
            tangent = P.show(c**a <= a * c + (1 - a))
        chain = P.calc(exp((a - 1) * renyi(a))).eq(moment(a), by=_moment_of(P, a))
        chain.le(mean(q, a * RATIO + (1 - a)), by=tangent).eq(a * mean(q, RATIO) + (1 - a))
        P.show(P.claim.conclusion, by=chain.le(a * 1 + (1 - a), by=_density_mean(P)).eq(1))
    P.show(P.claim.conclusion, cases=[ONE < a])


_TWO, _HALF = num(2), num(1) / 2


@ENTRIES.state(
    "library/laws/renyi-two",
    "Renyi divergence",
    "at order 2 it is a function of the chi-squared divergence",
    both(eq(renyi(_TWO), log(1 + CHI2)), eq(CHI2, exp(renyi(_TWO)) - 1)),
    [*LAWS, finite(_TWO)[-1]],
)
def renyi_two(P: Argument) -> None:
    P.show(finite(_TWO)[1])
    P.show(ONE < _TWO)
    _know_domination(P, _TWO)
    each = on_support(P, eq(p(x) * RATIO, q(x) * RATIO**2))
    chain = P.calc(1 + CHI2).eq(summed(p(x) * RATIO), unfold=SPELLED).eq(summed(q(x) * RATIO**2), by=each)
    chain.eq(moment(_TWO)).eq(exp(renyi(_TWO)), by=_moment_of(P, _TWO))
    P.show(P.claim.conclusion, by=chain)


@ENTRIES.state(
    "library/laws/renyi-half",
    "Renyi divergence",
    "at order 1/2 it is a function of the Hellinger distance",
    both(eq(renyi(_HALF), -2 * log(1 - HELLINGER / 2)), eq(HELLINGER, 2 - 2 * exp(-renyi(_HALF) / 2))),
    [*LAWS, finite(_HALF)[-1]],
)
def renyi_half(P: Argument) -> None:
    P.show(finite(_HALF)[1])
    own, other = p(x) * sqrt(q(x) / p(x)), q(x) * RATIO**_HALF
    each = P.show(eq(own, other), cases=NONE)
    chain = P.calc(1 - HELLINGER / 2).eq(summed(own), unfold=SPELLED).eq(summed(other), by=each)
    chain.eq(moment(_HALF)).eq(exp(-renyi(_HALF) / 2), by=_moment_of(P, _HALF))
    P.show(P.claim.conclusion, by=chain)


_dual, _share, _event = a / (a - 1), (a - 1) / a, var("C", arrow(A, BOOL))


@ENTRIES.state(
    "library/laws/renyi-change",
    "Change of measure",
    "by Hoelder's inequality, with the Renyi divergence and a moment under the other law",
    mean(p, f(x)) <= exp(_share * renyi(a)) * mean(q, f(x) ** _dual) ** _share,
    [*LAWS, ONE < a, finite(a)[-1], surely(q, ZERO <= f(x))],
)
def renyi_change(P: Argument) -> None:
    P.show(finite(a)[1])
    _know_domination(P, a)
    with P.assuming(ZERO < q(x)):
        P.apply(sure_event(P=q, C=fn(x, ZERO <= f(x)), x=x))
        sizes = [P.show(eq(absolute(each), each)) for each in (RATIO * f(x), RATIO, f(x))]
    P.show(ONE < _dual)
    hoelder = P.apply(lemma("mean/finite-hoelder")(mu=q, p=a, q=_dual, X=fn(x, RATIO), Y=f))
    other = mean(q, f(x) ** _dual)
    chain = P.calc(mean(p, f(x))).eq(mean(q, RATIO * f(x)), by=density).eq(mean(q, absolute(RATIO * f(x))), by=sizes)
    chain.le(hoelder.theorem.conclusion.args[1], by=hoelder)
    same = [
        P.show(eq(mean(q, absolute(each) ** power), mean(q, each**power)), by=sizes)
        for each, power in ((RATIO, a), (f(x), _dual))
    ]
    chain.rewrite(*same).rewrite(_moment_of(P, a))
    root = P.show(eq(exp((a - 1) * d) ** (1 / a), exp(_share * d)))
    chain.rewrite(root(d=renyi(a))).eq(exp(_share * renyi(a)) * other**_share, by=P.show(eq(1 / _dual, _share)))


@ENTRIES.state(
    "library/laws/renyi-event",
    "Probability preservation",
    "the Renyi divergence bounds the chance of an event by its chance under the other law",
    mean(p, indicator(_event(x))) <= (exp(renyi(a)) * mean(q, indicator(_event(x)))) ** _share,
    [*LAWS, ONE < a, finite(a)[-1]],
)
def renyi_event(P: Argument) -> None:
    flag = indicator(_event(x))
    P.show(ZERO < _dual)
    sure = P.show(eq(indicator(ZERO <= flag), 1), cases=[ZERO <= flag])
    P.calc(mean(q, indicator(ZERO <= flag))).eq(mean(q, 1), by=sure).eq(1)
    bound, same = P.apply(renyi_change(P=p, Q=q, a=a, f=fn(x, flag))), P.show(eq(flag**_dual, flag), cases=[_event(x)])
    with P.assuming(ZERO <= c):
        joined = P.show(eq(exp(_share * d) * c**_share, (exp(d) * c) ** _share))
    chain = P.calc(mean(p, flag)).le(bound.theorem.conclusion.args[1], by=bound).rewrite(same)
    chain.eq(P.claim.conclusion.args[1], by=P.apply(joined(c=mean(q, flag), d=renyi(a))))
