"""Distributions and their means."""

from symbolic.kernel.terms import ZERO, eq, forall, implies
from symbolic.language.functions import absolute, total
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import MU, E, a, f, g, mu, o
from symbolic.provers.steps.statements import Theorems

ENTRIES = Theorems(before="library/weight-nonnegative")
possible = ZERO < mu(o)


@ENTRIES.state("library/weight-nonnegative", "Distribution", "no weight is negative", ZERO <= mu(o), [dist(mu)])
def weight_nonnegative(P: Argument) -> None:
    P.show(ZERO <= mu(o), by=P.given(dist(mu)), unfold=dist)


@ENTRIES.state("library/weight-total", "Distribution", "the weights sum to 1", eq(total(o, mu(o)), 1), [dist(mu)])
def weight_total(P: Argument) -> None:
    P.show(eq(total(o, mu(o)), 1), by=P.given(dist(mu)), unfold=dist)


@ENTRIES.state(
    "library/mean-monotone",
    "Mean",
    "it keeps an order that holds at the outcomes of positive weight",
    E(mu, f) <= E(mu, g),
    [dist(mu), forall(o, implies(possible, f(o) <= g(o)))],
)
def mean_monotone(P: Argument) -> None:
    with P.assuming(possible):
        P.show(mu(o) * f(o) <= mu(o) * g(o))
    each = P.show(mu(o) * f(o) <= mu(o) * g(o), cases=[possible])
    P.show(E(mu, f) <= E(mu, g), by=each, unfold=E)


@ENTRIES.state(
    "library/mean-congruent",
    "Mean",
    "it depends only on the outcomes of positive weight",
    eq(E(mu, f), E(mu, g)),
    [dist(mu), forall(o, implies(possible, eq(f(o), g(o))))],
)
def mean_congruent(P: Argument) -> None:
    P.show(eq(E(mu, f), E(mu, g)), by=[P.show(E(mu, f) <= E(mu, g)), P.show(E(mu, g) <= E(mu, f))])


@ENTRIES.state("library/mean-constant", "Mean", "that of a constant", eq(MU.E(a), a), [dist(mu)])
def mean_constant(P: Argument) -> None:
    P.show(eq(MU.E(a), a))


@ENTRIES.state(
    "library/mean-above",
    "Mean",
    "a lower bound on a quantity bounds its mean",
    a <= E(mu, f),
    [dist(mu), forall(o, implies(possible, a <= f(o)))],
)
def mean_above(P: Argument) -> None:
    P.calc(a).eq(MU.E(a)).le(E(mu, f))


@ENTRIES.state(
    "library/mean-below",
    "Mean",
    "an upper bound on a quantity bounds its mean",
    E(mu, f) <= a,
    [dist(mu), forall(o, implies(possible, f(o) <= a))],
)
def mean_below(P: Argument) -> None:
    P.calc(E(mu, f)).le(MU.E(a)).eq(a)


@ENTRIES.state(
    "library/mean-nonnegative",
    "Mean",
    "that of a nonnegative quantity is nonnegative",
    ZERO <= E(mu, f),
    [dist(mu), forall(o, implies(possible, ZERO <= f(o)))],
)
def mean_nonnegative(P: Argument) -> None:
    P.show(ZERO <= E(mu, f), by=mean_above)


@ENTRIES.state(
    "library/mean-triangle",
    "Mean",
    "the size of a mean is at most the mean size",
    absolute(E(mu, f)) <= MU.E(absolute(f(o))),
    [dist(mu)],
    role="estimate",
)
def mean_triangle(P: Argument) -> None:
    above = P.show(E(mu, f) <= MU.E(absolute(f(o))))
    below = P.calc(-E(mu, f)).eq(MU.E(-f(o))).le(MU.E(absolute(f(o))))
    P.show(absolute(E(mu, f)) <= MU.E(absolute(f(o))), by=[above, below])
