"""Tail bounds from one or two moments, and the union bound."""

from symbolic.kernel.terms import ZERO, Term, eq, implies, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import absolute, both, exp, indicator, maximum, minimum, reals
from symbolic.provers.moves.written import settle
from symbolic.provers.steps.argument import Argument, By
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import MU, O, mu, o
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import any_means, integrable
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.twins import twins

ENTRIES = Theorems(uses=[any_means.ENTRIES, integrable.ENTRIES])
X, Y = (var(name, arrow(O, REAL))(o) for name in "XY")
"""On a finite space, at the outcome `o`."""
a, b, c, m, p, t, v = reals("a b c m p t v")
E = MU.E
MEAN, VARIANCE = E(X), E((X - E(X)) ** 2)


def chance(event: Term) -> Term:
    return E(indicator(event))


def beyond(x: Term, level: Term) -> Term:
    """How far it is above the level, but at most 1."""
    return minimum(maximum(x - level, 0), 1)


def in_the_mean(P: Argument, small: Term, large: Term, by: By = ()) -> Lemma:
    """`E(small) <= E(large)`, since that order holds at each possible outcome."""
    with P.assuming(possible):
        settle(P, small <= large, by=by)
    return P.show(E(small) <= E(large))


@twins(ENTRIES, "library/tail/markov", "Markov's inequality", "a nonnegative quantity is seldom far above its mean")
def markov(P: Argument) -> None:
    """for all type 'O; real a; random X
    given integrable(X)
    given X >= 0 almost surely
    given a > 0
    Pr(X >= a) <= E(X)/a
    """
    P.show(P.claim.conclusion, by=in_the_mean(P, indicator(a <= X), X / a))


@twins(ENTRIES, "library/tail/markov-level", "Markov's inequality", "at a given level p, even if the mean is 0")
def markov_level(P: Argument) -> None:
    """for all type 'O; real m, p; random X; event A
    given integrable(X)
    given X >= 0 almost surely
    given E(X) <= m
    given p >= 0
    given (A => 0 < X and m <= p*X) almost surely
    Pr(A) <= p
    """
    A = P.term("A")
    with P.assuming(ZERO < m):
        scaled = in_the_mean(P, m * indicator(A), p * X)
        P.calc(chance(A)).eq(E(m * indicator(A)) / m).le(E(p * X) / m, by=scaled).eq(p * MEAN / m).le(p)
    with P.assuming(m <= 0):
        P.show(MEAN <= 0)
        P.apply(any_means.vanishing.finite(X=X))
        with P.assuming(possible):
            reasons = [settle(P, X <= 0), settle(P, implies(A, both(ZERO < X, m <= p * X)))]
            never = P.show(indicator(A) <= 0, by=P.show(negation(A), by=reasons), cases=[A])
        P.calc(chance(A)).le(E(ZERO), by=never).le(p)
    P.show(P.claim.conclusion, cases=[ZERO < m])


@twins(ENTRIES, "library/tail/chebyshev", "Chebyshev's inequality", "the variance bounds both tails")
def chebyshev(P: Argument) -> None:
    """for all type 'O; real a; random X
    given integrable(X)
    given integrable(X^2)
    given a > 0
    Pr(abs(X - E(X)) >= a) <= Var(X)/a^2
    """
    squared = in_the_mean(P, indicator(a <= absolute(X - MEAN)), (X - MEAN) ** 2 / a**2)
    P.show(P.claim.conclusion, by=squared, unfold="variance")


@twins(ENTRIES, "library/tail/cantelli", "Cantelli's inequality", "the one-sided form of Chebyshev's")
def cantelli(P: Argument) -> None:
    """for all type 'O; real a; random X
    given integrable(X)
    given integrable(X^2)
    given a > 0
    Pr(X - E(X) >= a) <= Var(X)/(Var(X) + a^2)
    """
    P.show(ZERO <= VARIANCE)
    with P.assuming(ZERO <= v):
        each = P.show(indicator(a <= b) <= (a * b + v) ** 2 / (v + a**2) ** 2, cases=[a <= b])
    far, parabola = a <= X - MEAN, (a * (X - MEAN) + VARIANCE) ** 2 / (VARIANCE + a**2) ** 2
    P.show(ZERO < VARIANCE + a**2)
    bound = P.calc(chance(far)).le(E(parabola), by=each(b=X - MEAN, v=VARIANCE)).eq(VARIANCE / (VARIANCE + a**2))
    P.show(P.claim.conclusion, by=bound, unfold="variance")


@twins(ENTRIES, "library/tail/paley-zygmund", "Paley-Zygmund inequality", "the second moment method")
def paley_zygmund(P: Argument) -> None:
    """for all type 'O; real a; random X
    given integrable(X)
    given integrable(X^2)
    given 0 <= a <= E(X)
    given E(X^2) > 0
    Pr(X > a) >= (E(X) - a)^2/E(X^2)
    """
    slope = (MEAN - a) / E(X**2)
    with P.assuming(ZERO <= c):
        with P.assuming(negation(a < b)):
            P.calc(2 * c * (b - a) - c**2 * b**2).le(0).le(indicator(a < b))
        each = P.show(2 * c * (b - a) - c**2 * b**2 <= indicator(a < b), cases=[a < b])
    P.show(ZERO <= slope)
    below = P.calc((MEAN - a) ** 2 / E(X**2)).eq(E(2 * slope * (X - a) - slope**2 * X**2))
    below.le(chance(a < X), by=each(b=X, c=slope))


@twins(ENTRIES, "library/tail/chernoff", "Chernoff's bound", "a tail, from the moment generating function")
def chernoff(P: Argument) -> None:
    """for all type 'O; real a, t, v; random X
    given integrable(exp(t*X))
    given t >= 0
    given E(exp(t*X)) <= exp(v)
    Pr(X >= a) <= exp(v - t*a)
    """
    tilted = in_the_mean(P, indicator(a <= X), exp(-t * a) * exp(t * X))
    bound = P.calc(chance(a <= X)).le(exp(-t * a) * E(exp(t * X)), by=tilted)
    bound.le(exp(-t * a) * exp(v)).eq(exp(v - t * a))


@twins(ENTRIES, "library/tail/overshoot", "Chernoff's bound", "a strict tail gains the mean of its overshoot")
def overshoot(P: Argument) -> None:
    """for all type 'O; real a, t, v; random X
    given integrable(exp(t*X))
    given t >= 0
    given Pr(X > a) > 0
    given E(exp(t*X)) <= exp(v)
    Pr(X > a) <= exp(v - t*(a + E(min(max(X - a, 0), 1))/Pr(X > a)))
    """
    q, over = chance(a < X), beyond(X, a)
    d = E(over) / q

    def tangent(x: Term, y: Term) -> Term:
        return exp(t * (a + y)) * (indicator(a < x) + t * (beyond(x, a) - y * indicator(a < x)))

    with P.assuming(a < b):
        line = P.calc(tangent(b, c)).eq(exp(t * (a + c)) * (1 + t * (beyond(b, a) - c)), cases=[a < b])
        line.le(exp(t * (a + c)) * exp(t * (beyond(b, a) - c)), by=P.show(1 + m <= exp(m))(m=t * (beyond(b, a) - c)))
        line.eq(exp(t * (a + beyond(b, a)))).le(exp(t * b), by=P.show(a + beyond(b, a) <= b))
    with P.assuming(negation(a < b)):
        P.calc(tangent(b, c)).eq(exp(t * (a + c)) * t * beyond(b, a), cases=[a < b]).eq(0).le(exp(t * b))
    each = P.show(tangent(b, c) <= exp(t * b), cases=[a < b])
    bound = P.calc(exp(t * (a + d)) * q).eq(E(tangent(X, d))).le(E(exp(t * X)), by=each(b=X, c=d)).le(exp(v))
    P.show(P.claim.conclusion, by=bound)


@twins(ENTRIES, "library/tail/overshoot-positive", "Tail", "one of positive probability has a positive overshoot")
def overshoot_positive(P: Argument) -> None:
    """for all type 'O; real a; random X
    given Pr(X > a) > 0
    E(min(max(X - a, 0), 1)) > 0
    """
    over = beyond(X, a)
    with P.assuming(E(over) <= 0):
        settle(P, eq(chance(ZERO <= over), 1))
        settle(P, eq(chance(implies(a < X, both(ZERO < over, ZERO <= 0 * over))), 1))
        P.apply(markov_level.finite(mu=mu, X=over, A=a < X, m=0, p=0))
    P.show(P.claim.conclusion, cases=[E(over) <= 0])
