"""Absolute continuity, and the density of one law against another."""

from symbolic.kernel.logic import assume
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import FALSE, ZERO, eq, fn, forall, implies, negation, var
from symbolic.kernel.types import BOOL, arrow
from symbolic.language.functions import choose, indicator
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import MU, VX, A, X, mu, nu, o
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import Y
from symbolic.theorems.library.laws.notation import (
    DOMINATED,
    FINITE,
    LAWS,
    MASS,
    RATIO,
    f,
    mass,
    mean,
    p,
    q,
    sampled,
    summed,
    word,
    x,
)
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.sums import term_below_sum

ENTRIES = Theorems(uses=[])
y = var("y", VX)
FIRST, SECOND = sampled(mu, X), sampled(nu, Y)
_WEIGHTS, _dominated = (dist(mu), dist(nu)), word("dominated", FIRST, SECOND)
_outside = choose(eq(mass(SECOND, X(o)), 0), mass(FIRST, X(o)), 0)


@ENTRIES.state(
    "library/laws/support",
    "Absolute continuity",
    "a point with mass under the first law has mass under the second",
    ZERO < mass(SECOND, y),
    [*_WEIGHTS, _dominated, ZERO < mass(FIRST, y)],
)
def support(P: Argument) -> None:
    own, here = mass(FIRST, y), indicator(eq(X(o), y))
    sign = P.show(ZERO <= mass(FIRST, X(o)), unfold=MASS)
    P.show(ZERO <= mass(SECOND, y), unfold=MASS)
    nothing = P.show(eq(MU.E(_outside), 0), by=P.given(_dominated), unfold=("finite_dominated", "law_of"))
    with P.assuming(eq(mass(SECOND, y), 0)) as none:
        with P.assuming(eq(X(o), y)) as same:
            P.calc(here * own).eq(_outside, by=[same, none])
        with P.assuming(negation(eq(X(o), y))) as other:
            P.calc(here * own).eq(0, by=other).le(indicator(_outside.args[0]) * _outside.args[1], by=sign).eq(_outside)
        each = P.show(here * own <= _outside, cases=[eq(X(o), y)])
        square = P.calc(own * own).eq(MU.E(here * own), unfold=MASS).le(MU.E(_outside), by=each).eq(0, by=nothing)
        P.show(FALSE, by=square)
    P.show(ZERO < mass(SECOND, y), cases=[eq(mass(SECOND, y), 0)])


@ENTRIES.state(
    "library/laws/dominated",
    "Absolute continuity",
    "it holds if each possible value of the first law has mass under the second",
    _dominated,
    [*_WEIGHTS, forall(o, implies(possible, ZERO < mass(SECOND, X(o))))],
)
def dominated(P: Argument) -> None:
    with P.assuming(possible):
        P.show(eq(_outside, 0), by=P.show(negation(_outside.args[0])))
    P.show(_dominated, by=P.calc(MU.E(_outside)).eq(MU.E(0)).eq(0), unfold=("finite_dominated", "law_of"))


@ENTRIES.state(
    "library/laws/table-support",
    "Absolute continuity",
    "for tables, the second is positive where the first is",
    ZERO < q(x),
    [*FINITE, ZERO < p(x)],
)
def table_support(P: Argument) -> None:
    own = fn(x, x)
    P.calc(0).lt(p(x)).eq(mass(sampled(p, own), x), unfold=MASS)
    P.keep(algebra(word("dominated", sampled(p, own), sampled(q, own)), assume(DOMINATED), unfolding=["law_of"]))
    P.calc(0).lt(mass(sampled(q, own), x), by=support(mu=p, nu=q, X=own, Y=own, y=x)).eq(q(x), unfold=MASS)


@ENTRIES.state(
    "library/laws/decomposition",
    "Lebesgue decomposition",
    "a mean is its part with a density plus its singular part",
    eq(mean(p, f(x)), mean(q, RATIO * f(x)) + mean(p, indicator(eq(q(x), 0)) * f(x))),
    LAWS,
)
def decomposition(P: Argument) -> None:
    parts = q(x) * (RATIO * f(x)) + p(x) * (indicator(eq(q(x), 0)) * f(x))
    each = P.show(eq(p(x) * f(x), parts), cases=[eq(q(x), 0)])
    P.calc(mean(p, f(x))).eq(summed(p(x) * f(x))).eq(summed(parts), by=each).eq(P.claim.conclusion.args[1])


@ENTRIES.state(
    "library/laws/no-singular-part",
    "Absolute continuity",
    "the first law puts no mass where the second has none",
    eq(mean(p, indicator(eq(q(x), 0)) * f(x)), 0),
    FINITE,
)
def no_singular_part(P: Argument) -> None:
    with P.assuming(ZERO < p(x)):
        P.show(negation(eq(q(x), 0)), by=P.apply(table_support(P=p, Q=q, x=x)))
        each = P.show(eq(indicator(eq(q(x), 0)) * f(x), 0), cases=[eq(q(x), 0)])
    P.calc(P.claim.conclusion.args[0]).eq(mean(p, 0), by=each).eq(0)


@ENTRIES.state(
    "library/laws/density",
    "Change of measure",
    "a mean is the mean under the other law, weighted by the density",
    eq(mean(p, f(x)), mean(q, RATIO * f(x))),
    FINITE,
)
def density(P: Argument) -> None:
    P.show(P.claim.conclusion, by=[P.apply(lemma(P=p, Q=q, f=f)) for lemma in (decomposition, no_singular_part)])


_event = var("C", arrow(A, BOOL))


@ENTRIES.state(
    "library/laws/sure-event",
    "Almost surely",
    "an event of probability 1 holds at each point with mass",
    _event(x),
    [dist(p), eq(mean(p, indicator(_event(x))), 1), ZERO < p(x)],
)
def sure_event(P: Argument) -> None:
    missed = p(x) * (1 - indicator(_event(x)))
    none = P.calc(missed).le(summed(missed), by=term_below_sum(f=fn(x, missed), v=x))
    none.eq(1 - mean(p, indicator(_event(x)))).eq(0)
    with P.assuming(negation(_event(x))) as outside:
        P.show(FALSE, by=P.calc(p(x)).eq(missed, by=outside).le(0, by=none))
    P.show(_event(x), cases=[_event(x)])
