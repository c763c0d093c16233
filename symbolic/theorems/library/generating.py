"""Bounds on moment generating functions: the lemmas of Hoeffding, Bernstein and Bennett, and how such bounds join."""

from symbolic.kernel.terms import ZERO, Term, fn
from symbolic.language.functions import absolute, between, either, exp
from symbolic.provers.moves.topics.chances import cite
from symbolic.provers.moves.written import place_of, settle
from symbolic.provers.steps.argument import Argument, By
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.notation import mu
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import tails, tilts
from symbolic.theorems.library.any_means import named, w
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.subgaussian import exponential_chord, hoeffding
from symbolic.theorems.library.tails import MEAN, E, X, Y, a, b, c, in_the_mean, p, t, v
from symbolic.theorems.library.twins import twins

ENTRIES = Theorems(uses=[tails.ENTRIES])
_NAME = "Moment generating function"


@ENTRIES.state("library/integrable/exponential", "Integrability", "of an exponential, from two that are as large")
def integrable_exponential(P: Argument) -> None:
    """for all type 'O; real c; random X, Y, Z
    given integrable(exp(Y))
    given integrable(exp(Z))
    given (X <= c + Y or X <= c + Z) almost surely
    integrable(exp(X))
    """
    own, first, second = (f(w) for f in named(P, "X", "Y", "Z"))
    with P.assuming(a <= c + b):
        P.calc(absolute(exp(a))).le(exp(c) * exp(b)).le(exp(c) * exp(b) + exp(c) * exp(v))
    with P.assuming(a <= c + v):
        P.calc(absolute(exp(a))).le(exp(c) * exp(v)).le(exp(c) * exp(b) + exp(c) * exp(v))
    with P.assuming(either(a <= c + b, a <= c + v)):
        each = P.show(absolute(exp(a)) <= exp(c) * exp(b) + exp(c) * exp(v), cases=[a <= c + b, a <= c + v])
    settle(P, "(abs(exp(X)) <= exp(c)*exp(Y) + exp(c)*exp(Z)) almost surely", by=each)
    bound = fn(w, exp(c) * exp(first) + exp(c) * exp(second))
    P.keep(cite(place_of(P), "integrable/dominated", X=fn(w, exp(own)), Y=bound))


@twins(ENTRIES, "library/mgf/shift", _NAME, "a constant adds to its logarithm")
def shift(P: Argument) -> None:
    """for all type 'O; real c, v; random X
    given integrable(exp(X))
    given integrable(exp(c + X))
    given E(exp(X)) <= exp(v)
    E(exp(c + X)) <= exp(c + v)
    """
    P.calc(E(exp(c + X))).rewrite(law("exp-add")).eq(exp(c) * E(exp(X))).le(exp(c) * exp(v)).eq(exp(c + v))


@twins(ENTRIES, "library/mgf/mean", _NAME, "its logarithm is at least the mean")
def mean_below(P: Argument) -> None:
    """for all type 'O; real v; random X
    given integrable(X)
    given integrable(exp(X))
    given E(exp(X)) <= exp(v)
    E(X) <= v
    """
    tangent = in_the_mean(P, X, v - 1 + exp(X) / exp(v))
    P.calc(MEAN).le(v - 1 + E(exp(X)) / exp(v), by=tangent).le(v - 1 + exp(v) / exp(v)).eq(v)


@twins(ENTRIES, "library/mgf/convex", _NAME, "its logarithm is convex, by Hoelder's inequality")
def convex(P: Argument) -> None:
    """for all type 'O; real a, b, p; random X, Y
    given integrable(exp(X))
    given integrable(exp(Y))
    given integrable(exp(p*X + (1 - p)*Y))
    given 0 <= p <= 1
    given E(exp(X)) <= exp(a)
    given E(exp(Y)) <= exp(b)
    E(exp(p*X + (1 - p)*Y)) <= exp(p*a + (1 - p)*b)
    """
    top, weights = exp(p * a + (1 - p) * b), (p / exp(a), (1 - p) / exp(b))
    chord = P.calc(exp(p * c + (1 - p) * v)).eq(top * exp(v - b) * exp((c - a - v + b) * (p - 0)))
    chord.le(
        top * exp(v - b) * ((1 - p) * exp(-ZERO * (c - a - v + b)) + p * exp((1 - ZERO) * (c - a - v + b))),
        by=exponential_chord(a=p, b=0, t=c - a - v + b),
    ).eq(top * (weights[0] * exp(c) + weights[1] * exp(v)))
    bound = P.calc(E(exp(p * X + (1 - p) * Y)))
    bound.le(E(top * (weights[0] * exp(X) + weights[1] * exp(Y))), by=chord(c=X, v=Y))
    P.show(ZERO <= 1 - p)
    bound.eq(top * (weights[0] * E(exp(X)) + weights[1] * E(exp(Y))))
    bound.le(top * (weights[0] * exp(a) + weights[1] * exp(b))).eq(top)


@twins(ENTRIES, "library/mgf/hoeffding", "Hoeffding's lemma", "the moment generating function of a bounded quantity")
def hoeffding_lemma(P: Argument) -> None:
    """for all type 'O; real a, b, t; random X
    given a <= X <= b almost surely
    E(exp(t*X)) <= exp(t*E(X) + t^2*(b - a)^2/8)
    """
    with P.assuming(possible):
        settle(P, between(a, X, b))
    proxy = P.apply(hoeffding(mu=mu, f=X, a=a, b=b, sigma=(b - a) / 2))
    centred = P.show(E(exp(t * (X - MEAN))) <= exp(t**2 * ((b - a) / 2) ** 2 / 2), by=proxy, unfold="subgaussian")
    moved = shift.finite(mu=mu, X=t * (X - MEAN), c=t * MEAN, v=t**2 * ((b - a) / 2) ** 2 / 2)
    P.show(P.claim.conclusion, by=P.apply(moved, by=centred))


def _below_parabola(P: Argument, curvature: Term, by: By) -> None:
    parabola = in_the_mean(P, exp(t * X), 1 + t * X + curvature * X**2, by)
    exponent = t * MEAN + curvature * E(X**2)
    P.calc(E(exp(t * X))).le(1 + exponent, by=parabola).le(exp(exponent), by=P.show(1 + c <= exp(c))(c=exponent))


@twins(ENTRIES, "library/mgf/bernstein", "Bernstein's lemma", "the moment generating function, from an upper bound")
def bernstein(P: Argument) -> None:
    """for all type 'O; real b, t; random X
    given integrable(X)
    given integrable(X^2)
    given integrable(exp(t*X))
    given t*X <= b almost surely
    given b < 3
    E(exp(t*X)) <= exp(t*E(X) + t^2*E(X^2)/(2*(1 - b/3)))
    """
    _below_parabola(P, t**2 / (2 * (1 - b / 3)), tilts.bernstein_parabola(x=t * X, b=b))


@twins(ENTRIES, "library/mgf/bennett", "Bennett's lemma", "the moment generating function, from an upper bound")
def bennett(P: Argument) -> None:
    """for all type 'O; real b, t; random X
    given integrable(X)
    given integrable(X^2)
    given integrable(exp(t*X))
    given X <= b almost surely
    given b > 0
    given t >= 0
    E(exp(t*X)) <= exp(t*E(X) + E(X^2)*(exp(t*b) - 1 - t*b)/b^2)
    """
    _below_parabola(P, (exp(t * b) - 1 - t * b) / b**2, tilts.bennett_parabola(x=X, b=b, t=t))


@twins(ENTRIES, "library/mgf/chord", _NAME, "it is at most that of the variable with the same mean at the two ends")
def chord(P: Argument) -> None:
    """for all type 'O; real a, b, t; random X
    given a <= X <= b almost surely
    (b - a)*E(exp(t*X)) <= (b - E(X))*exp(t*a) + (E(X) - a)*exp(t*b)
    """
    with P.assuming(a <= c, c <= b):
        with P.assuming(a < b):
            share = (c - a) / (b - a)
            P.show(between(0, share, 1))
            chain = P.calc((b - a) * exp(t * c)).eq((b - a) * exp(t * a) * exp(t * (b - a) * (share - 0)))
            line = (1 - share) * exp(-ZERO * (t * (b - a))) + share * exp((1 - ZERO) * (t * (b - a)))
            chain.le((b - a) * exp(t * a) * line, by=exponential_chord(a=share, b=0, t=t * (b - a)))
            chain.eq((b - c) * exp(t * a) + (c - a) * exp(t * b))
        each = P.show((b - a) * exp(t * c) <= (b - c) * exp(t * a) + (c - a) * exp(t * b), cases=[a < b])
    bound = in_the_mean(P, (b - a) * exp(t * X), (b - X) * exp(t * a) + (X - a) * exp(t * b), each(c=X))
    P.show(P.claim.conclusion, by=bound)


@twins(ENTRIES, "library/mgf/bernoulli", _NAME, "in [0, 1], it is at most that of a Bernoulli variable")
def bernoulli(P: Argument) -> None:
    """for all type 'O; real t; random X
    given 0 <= X <= 1 almost surely
    E(exp(t*X)) <= 1 - E(X) + E(X)*exp(t)
    """
    P.show(P.claim.conclusion, by=in_the_mean(P, exp(t * X), 1 - X + X * exp(t)))


@twins(ENTRIES, "library/mgf/poisson", _NAME, "in [0, 1], it is at most that of a Poisson variable")
def poisson(P: Argument) -> None:
    """for all type 'O; real t; random X
    given 0 <= X <= 1 almost surely
    E(exp(t*X)) <= exp(E(X)*(exp(t) - 1))
    """
    P.calc(E(exp(t * X))).le(1 - MEAN + MEAN * exp(t), by=bernoulli.finite).le(exp(MEAN * (exp(t) - 1)))


@twins(ENTRIES, "library/mgf/even", _NAME, "its even part is at least the second moment")
def even_part(P: Argument) -> None:
    """for all type 'O; real t; random X
    given integrable(X^2)
    given integrable(exp(t*X))
    given integrable(exp(-t*X))
    2 + t^2*E(X^2) <= E(exp(t*X)) + E(exp(-t*X))
    """
    each = P.show(2 + c**2 <= exp(c) + exp(-c))
    P.show(P.claim.conclusion, by=P.show(E(2 + (t * X) ** 2) <= E(exp(t * X) + exp(-(t * X))), by=each))
