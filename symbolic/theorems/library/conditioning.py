"""Probabilities of values, and the weight given the value of a random variable."""

from symbolic.kernel.terms import FALSE, ZERO, eq, fn, forall, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import both, indicator, total
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import MU, VG, VX, A, E, G, O, Pr, X, f, given, mu, nu, o, r, v, x
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.sums import term_below_sum

ENTRIES = Theorems(before="library/probability-nonnegative")
Y = var("Y", arrow(A, VX))
"""A variable under `nu`, with the same values as `X`."""
_mass, _given = Pr(mu, X, x), given(mu, X, x)


@ENTRIES.state("library/probability-nonnegative", "Probability", "none is negative", ZERO <= _mass, [dist(mu)])
def probability_nonnegative(P: Argument) -> None:
    P.show(ZERO <= _mass, unfold=Pr)


@ENTRIES.state(
    "library/weight-below-probability",
    "Probability",
    "the value at an outcome is at least as likely as the outcome",
    mu(o) <= Pr(mu, X, X(o)),
    [dist(mu)],
)
def weight_below_probability(P: Argument) -> None:
    P.show(mu(o) <= Pr(mu, X, X(o)), by=term_below_sum(f=fn(v, mu(v) * indicator(eq(X(v), X(o)))), v=o), unfold=Pr)


@ENTRIES.state(
    "library/probability-positive",
    "Probability",
    "the value at an outcome of positive weight has positive probability",
    ZERO < Pr(mu, X, X(o)),
    [dist(mu), possible],
)
def probability_positive(P: Argument) -> None:
    P.calc(0).lt(mu(o)).le(Pr(mu, X, X(o)), by=weight_below_probability)


@ENTRIES.state(
    "library/given-distribution",
    "Conditioning",
    "on a value of positive probability, it gives a distribution",
    dist(_given),
    [dist(mu), ZERO < _mass],
)
def given_distribution(P: Argument) -> None:
    signs = P.show(ZERO <= _given(o), unfold=given)
    mass = P.calc(total(o, _given(o))).eq(_mass / _mass, unfold=[given, Pr]).eq(1)
    P.show(dist(_given), by=[signs, mass], unfold=dist)


@ENTRIES.state(
    "library/given-support",
    "Conditioning",
    "it keeps only outcomes that had positive weight and have the value",
    both(possible, eq(X(o), x)),
    [dist(mu), ZERO < _mass, ZERO < _given(o)],
)
def given_support(P: Argument) -> None:
    weight = P.show(ZERO < mu(o) * indicator(eq(X(o), x)) / _mass, by=P.given(ZERO < _given(o)), unfold=given)
    positive = P.show(possible, by=weight)
    with P.assuming(negation(eq(X(o), x))) as other:
        none = P.show(eq(indicator(eq(X(o), x)), 0), by=other)
        P.show(FALSE, by=[weight, none])
    P.show(both(possible, eq(X(o), x)), by=positive)


_F = var("F", arrow(VX, A, REAL))


@ENTRIES.state(
    "library/exchange",
    "Mean",
    "over pairs of outcomes with equal values, in either order",
    eq(MU.E(E(nu, fn(r, indicator(eq(Y(r), X(o))) * _F(X(o), r)))), E(nu, fn(r, Pr(mu, X, Y(r)) * _F(Y(r), r)))),
)
def exchange(P: Argument) -> None:
    same = indicator(eq(Y(r), X(o)))
    (
        P.calc(MU.E(E(nu, fn(r, same * _F(X(o), r)))))
        .eq(total(o, mu(o) * total(r, nu(r) * (same * _F(X(o), r)))))
        .eq(total(o, mu(o) * total(r, nu(r) * (same * _F(Y(r), r)))))
        .eq(E(nu, fn(r, Pr(mu, X, Y(r)) * _F(Y(r), r))), unfold=Pr)
    )


_K = var("F", arrow(VG, O, REAL))


@ENTRIES.state(
    "library/tower-pulled",
    "Tower",
    "inside a mean given a value, the variable may be replaced by that value",
    eq(MU.E(E(given(mu, G, G(o)), _K(G(o)))), MU.E(_K(G(o), o))),
    [dist(mu)],
)
def tower_pulled(P: Argument) -> None:
    value = var("x", VG)
    scaled = fn(value, fn(v, _K(value, v) / Pr(mu, G, value)))
    (
        P.calc(MU.E(E(given(mu, G, G(o)), _K(G(o)))))
        .eq(MU.E(E(mu, fn(v, indicator(eq(G(v), G(o))) * scaled(G(o), v)))), unfold=given)
        .eq(MU.E(Pr(mu, G, G(o)) * scaled(G(o), o)), by=exchange(mu=mu, nu=mu, X=G, Y=G, F=scaled))
        .eq(MU.E(_K(G(o), o)))
    )


@ENTRIES.state(
    "library/tower", "Tower", "the mean of a conditional mean", eq(MU.E(MU.E(f(o), given=G(o))), E(mu, f)), [dist(mu)]
)
def tower(P: Argument) -> None:
    P.apply(tower_pulled(mu=mu, G=G, F=fn(var("x", VG), f)))


_h = var("h", arrow(VX, REAL))


@ENTRIES.state(
    "library/change-of-measure",
    "Change of measure",
    "weighting by the ratio of two laws gives at most the mean under the other",
    MU.E(Pr(nu, Y, X(o)) * _h(X(o)) / Pr(mu, X, X(o))) <= E(nu, fn(r, _h(Y(r)))),
    [dist(mu), dist(nu), forall(x, ZERO <= _h(x))],
)
def change_of_measure(P: Argument) -> None:
    scaled = fn(x, fn(r, _h(x) / _mass))
    with P.assuming(negation(ZERO < _mass)):
        P.calc(_mass * (_h(x) / _mass)).eq(0, by=P.show(eq(_mass, 0))).le(_h(x))
    each = P.show(_mass * (_h(x) / _mass) <= _h(x), cases=[ZERO < _mass])
    (
        P.calc(MU.E(Pr(nu, Y, X(o)) * _h(X(o)) / Pr(mu, X, X(o))))
        .eq(MU.E(E(nu, fn(r, indicator(eq(Y(r), X(o))) * scaled(X(o), r)))), unfold=Pr)
        .eq(E(nu, fn(r, Pr(mu, X, Y(r)) * scaled(Y(r), r))), by=exchange(mu=mu, nu=nu, X=X, Y=Y, F=scaled))
        .le(E(nu, fn(r, _h(Y(r)))), by=each)
    )
