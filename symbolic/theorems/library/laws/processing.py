"""Data processing: no function of a draw raises a divergence. And the coupling inequality."""

from symbolic.kernel.terms import ZERO, Term, eq, fn, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import absolute, between, indicator, maximum, sqrt
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import KL as TABLE_KL
from symbolic.provers.steps.notation import MU, VX, A, E, Pr, X, a, b, c, mu, nu, o, r
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import Y, exchange
from symbolic.theorems.library.information import divergence_processing
from symbolic.theorems.library.laws.change import tv_change
from symbolic.theorems.library.laws.forms import on_support
from symbolic.theorems.library.laws.notation import (
    CHI2,
    FINITE,
    HELLINGER,
    KL,
    LAWS,
    SPELLED,
    TV,
    mass,
    mean,
    p,
    q,
    sampled,
    summed,
    word,
    x,
)
from symbolic.theorems.library.laws.support import FIRST, SECOND, dominated, table_support, y

ENTRIES = Theorems(uses=[])
h, g = var("h", arrow(VX, REAL)), var("g", arrow(A, VX))
IMAGES = sampled(p, g), sampled(q, g)
own, other = (fn(y, Pr(table, g, y)) for table in (p, q))
u, v = own(g(x)), other(g(x))
"""The masses of the image of the point x."""
_SPELLED = (*SPELLED, "Pr")


@ENTRIES.state(
    "library/laws/exchange",
    "Change of measure",
    "the mean under each of two laws, weighted by the masses of the other, is the same",
    eq(MU.E(Pr(nu, Y, X(o)) * h(X(o))), E(nu, fn(r, Pr(mu, X, Y(r)) * h(Y(r))))),
)
def exchanged(P: Argument) -> None:
    P.show(P.claim.conclusion, by=P.apply(exchange(mu=mu, nu=nu, X=X, Y=Y, F=fn(y, fn(r, h(y))))), unfold=Pr)


def _likelier(first: Term, second: Term) -> Term:
    return indicator(second < first)


_favoured = fn(y, _likelier(Pr(mu, X, y), Pr(nu, Y, y)))


@ENTRIES.state(
    "library/laws/tv-of-variables",
    "Scheffe's identity",
    "the total variation between the laws of two random variables is attained on an event",
    eq(word("TV", FIRST, SECOND), MU.E(_favoured(X(o))) - E(nu, fn(r, _favoured(Y(r))))),
    [dist(mu), dist(nu)],
)
def tv_of_variables(P: Argument) -> None:
    scaled, first, second = fn(y, _favoured(y) / Pr(mu, X, y)), Pr(mu, X, X(o)), Pr(nu, Y, X(o))
    with P.assuming(ZERO < mu(o)):
        excess = _favoured(X(o)) - second * scaled(X(o))
        each = P.show(eq(maximum(0, 1 - second / first), excess), cases=[second < first])
    with P.assuming(Pr(nu, Y, y) < Pr(mu, X, y)):
        P.calc(0).le(Pr(nu, Y, y)).lt(Pr(mu, X, y))
    cancels = P.show(eq(Pr(mu, X, y) * scaled(y), _favoured(y)), cases=[Pr(nu, Y, y) < Pr(mu, X, y)])
    moved = P.calc(MU.E(second * scaled(X(o)))).rewrite(exchanged(mu=mu, nu=nu, X=X, Y=Y, h=scaled))
    moved.eq(E(nu, fn(r, _favoured(Y(r)))), by=cancels)
    chain = P.calc(P.claim.conclusion.args[0]).eq(MU.E(maximum(0, 1 - second / first)), unfold=_SPELLED)
    chain.eq(MU.E(excess), by=each).eq(P.claim.conclusion.args[1], by=moved)


_Y = var("Y", X.type)


@ENTRIES.state(
    "library/laws/coupling",
    "Coupling inequality",
    "the total variation between the laws of two random variables is at most the chance that they differ",
    word("TV", FIRST, sampled(mu, _Y)) <= MU.Pr(negation(eq(X(o), _Y(o)))),
    [dist(mu)],
)
def coupling(P: Argument) -> None:
    favoured, differ = fn(y, _likelier(Pr(mu, X, y), Pr(mu, _Y, y))), indicator(negation(eq(X(o), _Y(o))))
    each = P.show(favoured(X(o)) - favoured(_Y(o)) <= differ, cases=[eq(X(o), _Y(o))])
    chain = P.calc(P.claim.conclusion.args[0]).eq(MU.E(favoured(X(o))) - MU.E(favoured(_Y(o))), by=tv_of_variables)
    chain.eq(MU.E(favoured(X(o)) - favoured(_Y(o)))).le(MU.E(differ), by=each)


def moved(P: Argument, function: Term) -> Lemma:
    """`E(v*function, P) = E(u*function, Q)`, for a function of the image."""
    return P.apply(exchanged(mu=p, nu=q, X=g, Y=g, h=function))


def know_supports(P: Argument) -> None:
    """Where P is absolutely continuous, the image of a point with mass under P has mass under Q."""
    with P.assuming(ZERO < p(x)):
        P.apply(table_support(P=p, Q=q, x=x))
        P.show(ZERO < v)


@ENTRIES.state(
    "library/laws/dominated-processing",
    "Data processing",
    "for absolute continuity",
    word("dominated", *IMAGES),
    FINITE,
)
def dominated_processing(P: Argument) -> None:
    know_supports(P)
    with P.assuming(ZERO < p(x)):
        P.calc(0).lt(v).eq(mass(IMAGES[1], g(x)), unfold=_SPELLED)
    P.apply(dominated(mu=p, nu=q, X=g, Y=g))


@ENTRIES.state(
    "library/laws/kl-processing", "Data processing", "for the KL divergence", word("KL", *IMAGES) <= KL, FINITE
)
def kl_processing(P: Argument) -> None:
    same = fn(x, x)
    with P.assuming(ZERO < p(x)):
        P.apply(table_support(P=p, Q=q, x=x))
        P.show(ZERO < Pr(q, same, x))
    general = P.apply(divergence_processing(mu=p, nu=q, X=same, Y=same, phi=g))
    P.show(P.claim.conclusion, by=general, unfold=[TABLE_KL, *_SPELLED])


@ENTRIES.state(
    "library/laws/tv-processing", "Data processing", "for the total variation", word("TV", *IMAGES) <= TV, LAWS
)
def tv_processing(P: Argument) -> None:
    test = _likelier(u, v)
    for table in (p, q):
        inside = P.show(
            eq(indicator(between(0, test, 1)), 1), by=P.show(between(0, test, 1)), cases=[between(0, test, 1)]
        )
        P.calc(mean(table, indicator(between(0, test, 1)))).eq(mean(table, 1), by=inside).eq(1)
    shift = mean(p, test) - mean(q, test)
    chain = P.calc(word("TV", *IMAGES)).eq(shift, by=tv_of_variables).le(absolute(shift))
    chain.le(TV, by=P.apply(tv_change(P=p, Q=q, f=fn(x, test), a=0, b=1)))


@ENTRIES.state(
    "library/laws/chi2-processing",
    "Data processing",
    "for the chi-squared divergence",
    word("chi2", *IMAGES) <= CHI2,
    FINITE,
)
def chi2_processing(P: Argument) -> None:
    know_supports(P)
    squares = P.calc(mean(p, u / v)).eq(mean(p, v * (u / v / v)))
    squares.eq(mean(q, u * (u / v / v)), by=moved(P, fn(y, own(y) / other(y) / other(y)))).eq(mean(q, (u / v) ** 2))
    each = on_support(P, 2 * p(x) * c - q(x) * c**2 <= p(x) * (p(x) / q(x)))
    chain = P.calc(word("chi2", *IMAGES)).eq(mean(p, u / v) - 1, unfold=_SPELLED)
    chain.eq(summed(2 * p(x) * (u / v) - q(x) * (u / v) ** 2) - 1, by=squares)
    chain.le(summed(p(x) * (p(x) / q(x))) - 1, by=each).eq(CHI2, unfold=SPELLED)


@ENTRIES.state(
    "library/laws/hellinger-processing",
    "Data processing",
    "for the Hellinger distance",
    word("hellinger2", *IMAGES) <= HELLINGER,
    LAWS,
)
def hellinger_processing(P: Argument) -> None:
    both = fn(y, indicator(ZERO < own(y) * other(y)) / sqrt(own(y) * other(y)))
    share, affinity = both(g(x)), mean(p, sqrt(v / u))
    with P.assuming(ZERO < a, ZERO < b):
        ratio = P.show(eq(sqrt(b / a), b * (1 / sqrt(a * b))))
    with P.assuming(ZERO < p(x), ZERO < v):
        P.show(ZERO < u * v)
        P.calc(sqrt(v / u)).eq(v * (1 / sqrt(u * v)), by=ratio).eq(v * share, cases=[ZERO < u * v])
    with P.assuming(ZERO < p(x)):
        with P.assuming(negation(ZERO < v)):
            P.show(eq(sqrt(v / u), v * share), by=P.show(eq(v, 0)))
        first = P.show(eq(sqrt(v / u), v * share), cases=[ZERO < v])
    same = P.calc(affinity).eq(mean(p, v * share), by=first)
    again = P.calc(affinity).eq(same.last, by=same).eq(mean(q, u * share), by=moved(P, both))
    root, bound = 2 * (p(x) * sqrt(q(x) / p(x))), p(x) * (v * share) + q(x) * (u * share)
    P.show(ZERO <= share, cases=[ZERO < u * v])
    with P.assuming(ZERO < p(x), ZERO < q(x)):
        P.show(ZERO < u * v)
        P.show(root <= bound, by=P.show(eq(share, 1 / sqrt(u * v)), cases=[ZERO < u * v]))
    for table in (p, q):
        with P.assuming(negation(ZERO < table(x))):
            P.calc(root).eq(0, by=P.show(eq(table(x), 0))).le(bound)
    each = P.show(root <= bound, cases=[ZERO < p(x), ZERO < q(x)])
    total = P.calc(summed(root)).le(summed(bound), by=each).eq(2 * affinity, by=[same, again])
    chain = P.calc(word("hellinger2", *IMAGES)).eq(2 - 2 * affinity, unfold=_SPELLED)
    chain.le(2 - summed(root), by=total).eq(HELLINGER, unfold=SPELLED)
