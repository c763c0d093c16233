"""Jensen's inequality for the usual convex and concave functions, on finite spaces and on all."""

from symbolic.kernel.terms import ZERO, Term, eq, fn, make
from symbolic.language.functions import exp, log, reals
from symbolic.provers.moves.topics.means import is_mean
from symbolic.provers.moves.transfer import transfer
from symbolic.provers.moves.written import settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import MU, mu, o
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.any_means import named, surely_finite, vanishing
from symbolic.theorems.library.convexity import jensen_root, jensen_square
from symbolic.theorems.library.means import mean_triangle, possible
from symbolic.theorems.library.twins import twins

ENTRIES = Theorems(uses=[])
x, m = reals("x m")


def averaged(P: Argument, pointwise: Term, *by: Lemma) -> Lemma:
    """The means of the two sides of an inequality, which follows from these lemmas at each possible outcome."""
    with P.assuming(possible):
        each = settle(P, pointwise, by, effort=1)
    return P.show(make("<=", *map(MU.E, pointwise.args)), by=each)


def by_tangent(P: Argument, tangent: Term, *domain: Term) -> Lemma:
    """The claim about X, from an inequality between a function of x and its tangent at m, on this domain."""
    (X,) = named(P, "X")
    with P.assuming(*domain):
        line = P.show(tangent)
    values = {"m": MU.E(X(o)), "x": X(o)}
    return P.show(P.claim.conclusion, by=averaged(P, fn(m, fn(x, tangent))(*values.values()), line(**values)))


def at_outcome(P: Argument, event: Term) -> Lemma:
    """A certain event holds at the outcome, which must be known to be possible."""
    return P.apply(surely_finite(A=fn(o, event), o=o))


def all_zero(P: Argument, X: Term) -> list[Lemma]:
    """That X and its mean are 0, where X is nonnegative and its mean is not positive."""
    P.apply(vanishing.finite(mu=mu, X=X))
    with P.assuming(possible):
        each = at_outcome(P, eq(X(o), 0))
    return [P.calc(MU.E(X(o))).eq(MU.E(0), by=each).eq(0), each]


def unless_all_zero(P: Argument, tangent: Term, *by: Lemma) -> None:
    """As `by_tangent`, for X >= 0 and a tangent at m > 0. Both sides of the claim must be 0 if X is."""
    (X,), conclusion = named(P, "X"), P.term(P.claim.conclusion)
    settle(P, ZERO <= MU.E(X(o)))
    with P.assuming(ZERO < MU.E(X(o))):
        by_tangent(P, tangent, ZERO <= x, ZERO < m)
    with P.assuming(MU.E(X(o)) <= 0):
        zeros = [*all_zero(P, X), *by]
        (mean,) = (side for side in conclusion.args if is_mean(side))
        with P.assuming(possible):
            each = P.show(eq(mean.args[1](o), 0), by=zeros)
        P.show(conclusion, by=[P.calc(mean).eq(MU.E(0), by=each).eq(0), zeros[0], *by])
    P.show(conclusion, cases=[ZERO < MU.E(X(o))])


@ENTRIES.state("library/jensen/square", "Jensen's inequality", "for the square", role="estimate")
def square(P: Argument) -> None:
    """for all type 'O; random X
    given integrable(X)
    given integrable(X^2)
    E(X)^2 <= E(X^2)
    """
    transfer(P, by=jensen_square)


@ENTRIES.state("library/jensen/root", "Jensen's inequality", "for the square root", role="estimate")
def root(P: Argument) -> None:
    """for all type 'O; random X
    given X >= 0 almost surely
    given integrable(X)
    given integrable(sqrt(X))
    E(sqrt(X)) <= sqrt(E(X))
    """
    transfer(P, by=jensen_root)


@ENTRIES.state("library/jensen/absolute", "Triangle inequality", "for a mean", role="estimate")
def absolute_value(P: Argument) -> None:
    """for all type 'O; random X
    given integrable(X)
    given integrable(abs(X))
    abs(E(X)) <= E(abs(X))
    """
    transfer(P, by=mean_triangle)


@twins(ENTRIES, "library/jensen/exponential", "Jensen's inequality", "for the exponential", role="estimate")
def exponential(P: Argument) -> None:
    """for all type 'O; random X
    given integrable(X)
    given integrable(exp(X))
    exp(E(X)) <= E(exp(X))
    """
    by_tangent(P, exp(m) + exp(m) * (x - m) <= exp(x))


@twins(ENTRIES, "library/jensen/logarithm", "Jensen's inequality", "for the logarithm", role="estimate")
def logarithm(P: Argument) -> None:
    """for all type 'O; random X
    given X > 0 almost surely
    given integrable(X)
    given integrable(log(X))
    E(log(X)) <= log(E(X))
    """
    settle(P, "0 < E(X)")
    by_tangent(P, log(x) <= log(m) + (x - m) / m, ZERO < x, ZERO < m)


@twins(ENTRIES, "library/jensen/reciprocal", "Jensen's inequality", "for the reciprocal", role="estimate")
def reciprocal(P: Argument) -> None:
    """for all type 'O; random X
    given X > 0 almost surely
    given integrable(X)
    given integrable(1/X)
    1/E(X) <= E(1/X)
    """
    settle(P, "0 < E(X)")
    by_tangent(P, 1 / m - (x - m) / m / m <= 1 / x, ZERO < x, ZERO < m)


@twins(ENTRIES, "library/jensen/power", "Jensen's inequality", "for a power of at least 1", role="estimate")
def power(P: Argument) -> None:
    """for all type 'O; real p; random X
    given p >= 1
    given X >= 0 almost surely
    given integrable(X)
    given integrable(X^p)
    E(X)^p <= E(X^p)
    """
    (p,) = named(P, "p")
    unless_all_zero(P, m**p + p * m**p / m * (x - m) <= x**p, P.apply(law("power-zero")(y=p)))


@twins(ENTRIES, "library/jensen/small-power", "Jensen's inequality", "for a power of at most 1", role="estimate")
def small_power(P: Argument) -> None:
    """for all type 'O; real p; random X
    given 0 < p
    given p <= 1
    given X >= 0 almost surely
    given integrable(X)
    given integrable(X^p)
    E(X^p) <= E(X)^p
    """
    (p,) = named(P, "p")
    unless_all_zero(P, x**p <= m**p + p * m**p / m * (x - m), P.apply(law("power-zero")(y=p)))


@twins(ENTRIES, "library/jensen/entropy", "Jensen's inequality", "for x*log(x)", role="estimate")
def entropy(P: Argument) -> None:
    """for all type 'O; random X
    given X >= 0 almost surely
    given integrable(X)
    given integrable(X*log(X))
    E(X)*log(E(X)) <= E(X*log(X))
    """
    unless_all_zero(P, x * log(m) + x - m <= x * log(x))


@twins(ENTRIES, "library/jensen/maximum", "Jensen's inequality", "for the larger of two", role="estimate")
def maximum(P: Argument) -> None:
    """for all type 'O; random X, Y
    given integrable(X)
    given integrable(Y)
    given integrable(max(X, Y))
    max(E(X), E(Y)) <= E(max(X, Y))
    """
    P.show(P.claim.conclusion, by=[P.show(f"E({name}) <= E(max(X, Y))") for name in "XY"])


@twins(ENTRIES, "library/jensen/minimum", "Jensen's inequality", "for the smaller of two", role="estimate")
def minimum(P: Argument) -> None:
    """for all type 'O; random X, Y
    given integrable(X)
    given integrable(Y)
    given integrable(min(X, Y))
    E(min(X, Y)) <= min(E(X), E(Y))
    """
    P.show(P.claim.conclusion, by=[P.show(f"E(min(X, Y)) <= E({name})") for name in "XY"])
