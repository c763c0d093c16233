"""Jensen's inequality for the square and the root, the variance of a bounded quantity, and Markov's inequality."""

from symbolic.kernel.terms import ZERO, forall, implies, num
from symbolic.language.functions import between, indicator, sqrt
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import MU, E, a, f, mu, o
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.means import possible

ENTRIES = Theorems()
_mean, _nonnegative = E(mu, f), forall(o, implies(possible, ZERO <= f(o)))
_variance = MU.E((f(o) - _mean) ** 2)


@ENTRIES.state(
    "library/jensen-square", "Jensen", "for the square", _mean**2 <= MU.E(f(o) ** 2), [dist(mu)], role="estimate"
)
def jensen_square(P: Argument) -> None:
    P.calc(0).le(_variance).eq(MU.E(f(o) ** 2) - _mean**2)


@ENTRIES.state(
    "library/jensen-root",
    "Jensen",
    "for the root",
    MU.E(sqrt(f(o))) <= sqrt(_mean),
    [dist(mu), _nonnegative],
    role="estimate",
)
def jensen_root(P: Argument) -> None:
    roots = MU.E(sqrt(f(o)))
    P.calc(roots**2).le(MU.E(sqrt(f(o)) ** 2), by=jensen_square).eq(_mean)


@ENTRIES.state(
    "library/variance-quarter",
    "Variance",
    "it is at most 1/4 for a quantity in [0, 1]",
    _variance <= num(1) / 4,
    [dist(mu), forall(o, implies(possible, between(0, f(o), 1)))],
)
def variance_quarter(P: Argument) -> None:
    P.calc(_variance).eq(MU.E(f(o) ** 2) - _mean**2).le(_mean - _mean**2).le(num(1) / 4)


@ENTRIES.state(
    "library/markov",
    "Markov",
    "a nonnegative quantity is seldom far above its mean",
    MU.Pr(a <= f(o)) <= _mean / a,
    [dist(mu), _nonnegative, ZERO < a],
)
def markov(P: Argument) -> None:
    with P.assuming(possible):
        each = P.show(indicator(a <= f(o)) <= f(o) / a, cases=[a <= f(o)])
    P.calc(MU.Pr(a <= f(o))).le(MU.E(f(o) / a), by=each).eq(_mean / a)
