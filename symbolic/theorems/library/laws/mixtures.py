"""Mixtures: each divergence is jointly convex."""

from collections.abc import Callable

from symbolic.kernel.terms import ZERO, Term, eq, fn, negation, var
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import absolute, between, exp, log, sqrt
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import a, b, c, d, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.laws.forms import hellinger_sum, on_support, tv_sum
from symbolic.theorems.library.laws.notation import SPELLED, p, q, summed, word, x
from symbolic.theorems.library.laws.support import table_support
from symbolic.theorems.library.means import weight_total

ENTRIES = Theorems(uses=[])
weighed = WORDS["weighed"]


@ENTRIES.state(
    "library/laws/weight", "Mixture", "a nonnegative weight multiplies", eq(weighed(a, b), a * b), [ZERO <= a]
)
def weight(P: Argument) -> None:
    with P.assuming(negation(eq(a, 0))) as some:
        P.show(P.claim.conclusion, by=[some, P.show(ZERO < a)], unfold=weighed, cases=[ZERO < a])
    P.show(P.claim.conclusion, unfold=weighed, cases=[eq(a, 0), ZERO < a])


p2, q2 = var("P2", p.type), var("Q2", p.type)
_PAIRS = (p, q), (p2, q2)
_u, _v = t * p(x) + (1 - t) * p2(x), t * q(x) + (1 - t) * q2(x)
_LAWS = [*(dist(table) for pair in _PAIRS for table in pair), between(0, t, 1)]
_FINITE = [*_LAWS, *(word("dominated", *pair) for pair in _PAIRS)]


def _convexity(name: str) -> Term:
    return word(name, fn(x, _u), fn(x, _v)) <= t * word(name, p, q) + (1 - t) * word(name, p2, q2)


def _blend(summand: Callable[[Term, Term], Term]) -> Term:
    return t * summand(p(x), q(x)) + (1 - t) * summand(p2(x), q2(x))


def _by_tangents(
    P: Argument, summand: Callable[[Term, Term], Term], tangent: Callable[[Term, Term], Term], best: Term
) -> Lemma:
    """The summand is convex: it lies above each tangent, and the one where c is `best` touches it at the mixture."""
    goal = summand(_u, _v) <= _blend(summand)
    below = [on_support(P, tangent(u(x), v(x)) <= summand(u(x), v(x)), first=u, second=v) for u, v in _PAIRS]
    mixed = P.calc(tangent(_u, _v)).eq(_blend(tangent)).le(_blend(summand), by=below)
    for share, (own, other) in zip((t, 1 - t), _PAIRS, strict=True):
        with P.assuming(ZERO < share * own(x)) as positive:
            P.show(ZERO < own(x), by=positive)
            facts = [P.show(ZERO < share, by=positive), P.apply(table_support(P=own, Q=other, x=x))]
            P.show(ZERO < _v, by=facts)
    with P.assuming(ZERO < _u) as positive:
        with P.assuming(negation(ZERO < t * p(x))) as none:
            P.show(ZERO < (1 - t) * p2(x), by=[positive, none])
            P.show(ZERO < _v)
        P.show(ZERO < _v, cases=[ZERO < t * p(x)])
        touching = P.calc(summand(_u, _v)).eq(fn(c, tangent(_u, _v))(best), by=law("exp-log"))
        touching.le(_blend(summand), by=mixed(c=best))
    with P.assuming(negation(ZERO < _u)) as none:
        zeros = [P.show(eq(part, 0), by=none) for part in (_u, t * p(x), (1 - t) * p2(x))]
        factor = summand(a, b).args[1]
        apart = [
            share * own(x) * fn(a, fn(b, factor))(own(x), other(x))
            for share, (own, other) in zip((t, 1 - t), _PAIRS, strict=True)
        ]
        P.show(
            goal,
            by=P.calc(_blend(summand)).eq(apart[0] + apart[1]).eq(0, by=zeros[1:]).eq(summand(_u, _v), by=zeros[0]),
        )
    return P.show(goal, cases=[ZERO < _u])


@ENTRIES.state("library/laws/kl-convex", "KL divergence", "it is jointly convex", _convexity("KL"), _FINITE)
def kl_convex(P: Argument) -> None:
    def summand(u: Term, v: Term) -> Term:
        return u * log(u / v)

    each = _by_tangents(P, summand, lambda u, v: u * c + u - v * exp(c), log(_u / _v))
    chain = P.calc(_convexity("KL").args[0]).eq(summed(summand(_u, _v)), unfold=SPELLED)
    chain.le(summed(_blend(summand)), by=each).eq(_convexity("KL").args[1], unfold=SPELLED)


@ENTRIES.state(
    "library/laws/chi2-convex", "Chi-squared divergence", "it is jointly convex", _convexity("chi2"), _FINITE
)
def chi2_convex(P: Argument) -> None:
    def summand(u: Term, v: Term) -> Term:
        return u * (u / v)

    each = _by_tangents(P, summand, lambda u, v: 2 * u * c - v * c**2, _u / _v)
    chain = P.calc(_convexity("chi2").args[0]).eq(summed(summand(_u, _v)) + summed(_v - 2 * _u), unfold=SPELLED)
    chain.le(summed(_blend(summand)) + summed(_v - 2 * _u), by=each).eq(_convexity("chi2").args[1], unfold=SPELLED)


def _by_sums(P: Argument, name: str, summand: Callable[[Term, Term], Term], as_sum: Lemma, each: Lemma) -> None:
    totals = [weight_total(mu=table) for pair in _PAIRS for table in pair]
    for mixed, (first, second) in zip((_u, _v), zip(*_PAIRS, strict=True), strict=True):
        total = P.calc(summed(mixed)).eq(t * summed(first(x)) + (1 - t) * summed(second(x))).eq(1, by=totals)
        P.show(dist(fn(x, mixed)), by=[P.show(ZERO <= mixed), total], unfold=dist)
    chain = P.calc(_convexity(name).args[0]).eq(summed(summand(_u, _v)), by=P.apply(as_sum(P=fn(x, _u), Q=fn(x, _v))))
    chain.le(summed(_blend(summand)), by=each)
    chain.eq(t * summed(summand(p(x), q(x))) + (1 - t) * summed(summand(p2(x), q2(x))))
    chain.eq(_convexity(name).args[1], by=as_sum)


@ENTRIES.state("library/laws/tv-convex", "Total variation", "it is jointly convex", _convexity("TV"), _LAWS)
def tv_convex(P: Argument) -> None:
    def summand(u: Term, v: Term) -> Term:
        return absolute(u - v) / 2

    _by_sums(P, "TV", summand, tv_sum, P.show(summand(_u, _v) <= _blend(summand)))


@ENTRIES.state(
    "library/laws/hellinger-convex",
    "Hellinger distance",
    "its square is jointly convex",
    _convexity("hellinger2"),
    _LAWS,
)
def hellinger_convex(P: Argument) -> None:
    def summand(u: Term, v: Term) -> Term:
        return (sqrt(u) - sqrt(v)) ** 2

    roots = [sqrt(table(x)) for pair in _PAIRS for table in pair]
    affinity, spare = t * (a * b) + (1 - t) * (c * d), t * (1 - t) * (a * d - b * c) ** 2
    squares = P.calc(affinity**2).le(affinity**2 + spare).eq((t * a**2 + (1 - t) * c**2) * (t * b**2 + (1 - t) * d**2))
    blended = _blend(lambda u, v: sqrt(u) * sqrt(v))
    at_roots = fn(a, fn(b, fn(c, fn(d, squares.last))))(*roots)
    product = (
        P.calc(blended**2).le(at_roots, by=squares(**dict(zip("abcd", roots, strict=True)))).rewrite(law("sqrt-square"))
    )
    with P.assuming(ZERO <= a, ZERO <= b):
        expanded = P.show(eq(summand(a, b), a + b - 2 * (sqrt(a) * sqrt(b))))
        with P.assuming(c**2 <= a * b):
            root = P.show(c <= sqrt(a) * sqrt(b))
    concave = P.apply(root(a=_u, b=_v, c=blended), by=product)
    each = P.calc(summand(_u, _v)).rewrite(expanded).le(_u + _v - 2 * blended, by=concave)
    each.eq(_blend(lambda u, v: u + v - 2 * (sqrt(u) * sqrt(v)))).eq(_blend(summand), by=expanded)
    _by_sums(P, "hellinger2", summand, hellinger_sum, each)
