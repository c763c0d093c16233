"""McDiarmid's inequality. The examples of a sample are averaged out one at a time, each by Hoeffding's lemma."""

from symbolic.kernel.logic import assume, use
from symbolic.kernel.terms import FALSE, TRUE, ZERO, Term, eq, fn, forall, make, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import between, choose, exp, indicator, total
from symbolic.language.probability import N, Z, dist, i, iid, k, p, s, u, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import E, a, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import generating, independence, tails
from symbolic.theorems.library.independence import copy, f, g, over_samples, resample_one, spliced, updated
from symbolic.theorems.library.products import EVERYTHING, LARGER, by_induction
from symbolic.theorems.library.subgaussian import hoeffding

ENTRIES = Theorems(uses=[generating.ENTRIES, independence.ENTRIES])
_NAME = "McDiarmid's inequality"
c, d, y = var("c", arrow(N, REAL)), var("d"), var("y", Z)
_MEAN, _NEAR = E(p, g), forall(z, forall(y, g(z) - g(y) <= d))


@ENTRIES.state(
    "library/mgf/finite-diameter",
    "Hoeffding's lemma",
    "for a quantity of which no two values are far apart, on a finite space",
    E(p, fn(z, exp(t * g(z)))) <= exp(t * _MEAN + t**2 * d**2 / 8),
    [dist(p), _NEAR],
)
def diameter(P: Argument) -> None:
    anywhere = fn(z, TRUE)
    top = make("sup", g, anywhere)
    P.show(g(z) <= g(y) + d, by=P.given(_NEAR, "z", "y")(z=z, y=y))
    upper = P.apply(law("sup-upper")(p=g, R=anywhere, u=y, x=g(y) + d))
    least = P.apply(law("sup-least")(p=g, R=anywhere, u=y, x=g(y) + d))
    P.show(between(top - d, g(y), top), by=[upper, least])
    proxy = P.apply(hoeffding(mu=p, f=g, a=top - d, b=top, sigma=d / 2))
    centred = E(p, fn(z, exp(t * (g(z) - _MEAN))))
    P.show(centred <= exp(t**2 * (d / 2) ** 2 / 2), by=proxy, unfold="subgaussian")
    moved = generating.shift.finite(mu=p, X=fn(z, t * (g(z) - _MEAN)), c=t * _MEAN, v=t**2 * (d / 2) ** 2 / 2)
    P.show(P.claim.conclusion, by=P.apply(moved))


_DIFFERENCES = forall(s, forall(k, forall(z, f(updated(s, k, z)) - f(s) <= c(k))))


def _agreeing(P: Argument, first: Term, second: Term) -> Lemma:
    """Two functions have one value at each position, where k is not in the subset."""
    with P.assuming(eq(i, k)) as at_k:
        P.show(eq(first(i), second(i)), by=[at_k, P.show(eq(first(k), second(k)), cases=[u(k)])])
    with P.assuming(negation(eq(i, k))):
        P.show(eq(first(i), second(i)), cases=[eq(i, k), u(i)])
    return P.show(eq(first(i), second(i)), cases=[eq(i, k)])


def _averaged(subset: Term, outside: Term) -> Term:
    return over_samples(copy, f(spliced(subset, copy, outside)))


def _moment(subset: Term, outside: Term) -> Term:
    return over_samples(copy, exp(t * f(spliced(subset, copy, outside))))


def _slack(subset: Term) -> Term:
    return t**2 * total(i, indicator(subset(i)) * c(i) ** 2) / 8


def _bounded(subset: Term, outside: Term) -> Term:
    return _moment(subset, outside) <= exp(t * _averaged(subset, outside) + _slack(subset))


@ENTRIES.state(
    "library/resample-added",
    "Resampling",
    "one more position is drawn afresh",
    eq(_averaged(LARGER, s), E(p, fn(z, _averaged(u, updated(s, k, z))))),
    [dist(p), negation(u(k))],
)
def resample_added(P: Argument) -> None:
    first, second = spliced(LARGER, updated(copy, k, z), s), spliced(u, copy, updated(s, k, z))
    same = P.show(eq(first, second), by=_agreeing(P, first, second))
    afresh = resample_one(f=fn(copy, f(spliced(LARGER, copy, s))), k=k)
    chain = P.calc(_averaged(LARGER, s)).eq(over_samples(copy, E(p, fn(z, f(first)))), by=afresh)
    chain.eq(over_samples(copy, E(p, fn(z, f(second)))), by=same).eq(P.claim.conclusion.args[1])


@ENTRIES.state(
    "library/mcdiarmid/mean-differences",
    _NAME,
    "the differences stay bounded when other examples are averaged out",
    _averaged(u, updated(s, k, z)) - _averaged(u, updated(s, k, y)) <= c(k),
    [dist(p), negation(u(k)), _DIFFERENCES],
)
def mean_differences(P: Argument) -> None:
    new, old = (spliced(u, copy, updated(s, k, example)) for example in (z, y))
    same = P.show(eq(new, updated(old, k, z)), by=_agreeing(P, new, updated(old, k, z)))
    given = P.given(_DIFFERENCES, "s", "k", "z")(s=old, k=k, z=z)
    each = P.calc(f(new) - f(old)).eq(f(updated(old, k, z)) - f(old), by=same).le(c(k), by=given)
    chain = P.calc(P.claim.conclusion.args[0]).eq(over_samples(copy, f(new) - f(old)))
    chain.le(over_samples(copy, c(k)), by=each).eq(c(k))


@ENTRIES.state(
    "library/mcdiarmid/moment",
    _NAME,
    "the moment generating function of a function of independent examples with bounded differences",
    over_samples(s, exp(t * f(s))) <= exp(t * over_samples(s, f(s)) + t**2 * total(i, c(i) ** 2) / 8),
    [dist(p), _DIFFERENCES],
)
def moment(P: Argument) -> None:
    nothing, changed = fn(i, FALSE), updated(s, k, z)
    kept = P.show(eq(spliced(nothing, copy, s), s))
    start = P.calc(_moment(nothing, s)).eq(exp(t * f(s)), by=kept)
    start.le(_bounded(nothing, s).args[1], by=P.show(eq(_averaged(nothing, s), f(s)), by=kept))
    P.show(forall(s, _bounded(nothing, s)))
    with P.assuming(negation(u(k)), forall(s, _bounded(u, s))):
        inner = fn(z, _averaged(u, changed))
        P.apply(mean_differences(p=p, f=f, c=c, u=u, s=s, k=k, z=z, y=y))
        last = P.apply(diameter(p=p, g=inner, t=t, d=c(k)))
        step = P.calc(_moment(LARGER, s))
        step.eq(E(p, fn(z, _moment(u, changed))), by=resample_added(f=fn(s, exp(t * f(s))), u=u, k=k, s=s))
        step.le(E(p, fn(z, _bounded(u, changed).args[1])), by=P.keep(use(assume(forall(s, _bounded(u, s))), [changed])))
        step.rewrite(law("exp-add")).eq(E(p, fn(z, exp(t * inner(z)))) * exp(_slack(u)))
        step.le(exp(t * E(p, inner) + t**2 * c(k) ** 2 / 8) * exp(_slack(u)), by=last)
        step.eq(exp(t * E(p, inner) + t**2 * c(k) ** 2 / 8 + _slack(u)))
        whole = indicator(LARGER(i)) * c(i) ** 2
        apart = choose(eq(i, k), c(k) ** 2, 0) + indicator(u(i)) * c(i) ** 2
        added = P.calc(total(i, whole)).eq(total(i, apart), by=_agreeing(P, fn(i, whole), fn(i, apart)))
        added.eq(c(k) ** 2 + total(i, indicator(u(i)) * c(i) ** 2), by=law("sum-point"))
        step.eq(
            _bounded(LARGER, s).args[1], by=[P.keep(added.theorem), P.apply(resample_added(p=p, f=f, u=u, k=k, s=s))]
        )
        P.show(forall(s, _bounded(LARGER, s)))
    everywhere = P.show(_bounded(EVERYTHING, s), by=by_induction(P, forall(s, _bounded(u, s))))
    afresh = P.show(eq(spliced(EVERYTHING, copy, s), copy))
    chain = P.calc(P.claim.conclusion.args[0]).eq(_moment(EVERYTHING, s), by=afresh)
    chain.le(_bounded(EVERYTHING, s).args[1], by=everywhere).eq(P.claim.conclusion.args[1], by=afresh)


_PROXY = total(i, c(i) ** 2)
_DEVIATION = f(s) - over_samples(copy, f(copy))


@ENTRIES.state(
    "library/mcdiarmid/tail",
    _NAME,
    "a function of independent examples with bounded differences is rarely far above its mean",
    over_samples(s, indicator(a <= _DEVIATION)) <= exp(-2 * a**2 / _PROXY),
    [dist(p), _DIFFERENCES, ZERO <= a, ZERO < _PROXY],
)
def tail(P: Argument) -> None:
    weight, best, mean = fn(s, iid(p, s)), 4 * a / _PROXY, over_samples(copy, f(copy))
    value = best * mean + best**2 * _PROXY / 8
    P.apply(moment(p=p, f=f, c=c, t=best))
    bound = P.apply(tails.chernoff.finite(mu=weight, X=f, a=a + mean, t=best, v=value))
    P.calc(P.claim.conclusion.args[0]).le(exp(value - best * (a + mean)), by=bound).eq(P.claim.conclusion.args[1])
