"""What follows from a bound on the moment generating function at every t: tails, the mean and the second moment.

A subgaussian quantity is sub-gamma with c = 0. The constant k is 0, or for a maximum the logarithm of a count.
"""

from symbolic.kernel.terms import ONE, ZERO, Operand, Term, fn, make, var
from symbolic.language.functions import absolute, exp, indicator, log, reals, sqrt
from symbolic.provers.moves.table import DIRECT
from symbolic.provers.moves.written import settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.matching import Match
from symbolic.provers.steps.notation import E, mu
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import generating, tails, tilts
from symbolic.theorems.library.any_means import named
from symbolic.theorems.library.tilts import IN_RANGE, SUB_GAMMA, L, a, b, c, k, m, t, v
from symbolic.theorems.library.twins import Twins, twins

ENTRIES = Theorems(uses=[generating.ENTRIES])
_NAME = "Sub-gamma and subgaussian quantities"


class Either:
    """A proof that serves a finite space and all spaces alike, with one of its random things."""

    def __init__(self, P: Argument, name: str = "X") -> None:
        self.P, (function,) = P, named(P, name)
        self.o = var("o", function.type.parts[0])
        self.X, self.is_finite = function(self.o), self.o.type.finite

    def mean(self, body: Operand) -> Term:
        return E(mu, fn(self.o, body)) if self.is_finite else make("mean", fn(self.o, body))

    def chance(self, event: Term) -> Term:
        return self.mean(indicator(event))

    def apply(self, lemma: Twins, **values: Operand) -> Lemma:
        """Capitals are for random variables. The search shows that these are measurable, and that the means exist."""
        values = {key: fn(self.o, x) if key[0].isupper() else x for key, x in values.items()}
        match = Match(lemma.finite(mu=mu, **values) if self.is_finite else lemma.universal(**values))
        for premise in map(match.filled, match.shape.premises):
            if premise.op in ("measurable", "integrable"):
                settle(self.P, premise, effort=DIRECT)
        return self.P.apply(match.lemma)


def _by_chernoff(P: Argument, optimised: Lemma) -> None:
    space = Either(P)
    settle(P, (q := space.chance(a <= space.X)) <= 1)
    with P.assuming(IN_RANGE):
        space.apply(tails.chernoff, X=space.X, a=a, t=t, v=SUB_GAMMA)
    P.apply(optimised(q=q, a=a, c=c, k=k, m=m, v=v))


@twins(ENTRIES, "library/tail/sub-gamma", _NAME, "Bernstein's tail, or with c = 0 the Gaussian one", transferred=False)
def tail(P: Argument) -> None:
    """for all type 'O; real a, c, k, m, v; random X
    given forall t in Real: 0 < t and c*t < 1 => integrable(exp(t*X))
    given forall t in Real: 0 < t and c*t < 1 => E(exp(t*X)) <= exp(k + t*m + t^2*v/(2*(1 - c*t)))
    given v >= 0
    given c >= 0
    given k >= 0
    given a >= m
    given v + c*(a - m) > 0
    Pr(X >= a) <= exp(k - (a - m)^2/(2*(v + c*(a - m))))
    """
    _by_chernoff(P, tilts.tail_tilt)


@twins(ENTRIES, "library/tail/confidence", _NAME, "the deviation at a given confidence", transferred=False)
def confidence(P: Argument) -> None:
    """for all type 'O; real a, c, k, m, v, L; random X
    given forall t in Real: 0 < t and c*t < 1 => integrable(exp(t*X))
    given forall t in Real: 0 < t and c*t < 1 => E(exp(t*X)) <= exp(k + t*m + t^2*v/(2*(1 - c*t)))
    given v >= 0
    given c >= 0
    given k >= 0
    given L >= 0
    given v + c > 0
    given a >= m + sqrt(2*v*L) + c*L
    Pr(X >= a) <= exp(k - L)
    """
    _by_chernoff(P, tilts.confidence_tilt(L=L))


@twins(ENTRIES, "library/tail/strict-confidence", _NAME, "a strict deviation needs no v > 0", transferred=False)
def strict_confidence(P: Argument) -> None:
    """for all type 'O; real a, c, k, m, v, L; random X
    given forall t in Real: 0 < t and c*t < 1 => integrable(exp(t*X))
    given forall t in Real: 0 < t and c*t < 1 => E(exp(t*X)) <= exp(k + t*m + t^2*v/(2*(1 - c*t)))
    given v >= 0
    given c >= 0
    given k >= 0
    given L >= 0
    given a >= m + sqrt(2*v*L) + c*L
    Pr(X > a) <= exp(k - L)
    """
    space = Either(P)
    q, over = space.chance(a < space.X), tails.beyond(space.X, a)
    settle(P, q <= 1)
    with P.assuming(ZERO < q):
        space.apply(tails.overshoot_positive, X=space.X, a=a)
        further = a + space.mean(over) / q
        P.show(tilts.deviation(L) <= further, by=P.calc(tilts.deviation(L)).le(a).lt(further))
        with P.assuming(IN_RANGE):
            space.apply(tails.overshoot, X=space.X, a=a, t=t, v=SUB_GAMMA)
        P.apply(tilts.confidence_tilt(q=q, a=further, c=c, k=k, m=m, v=v, L=L))
    P.show(P.claim.conclusion, cases=[ZERO < q])


@twins(ENTRIES, "library/mgf/sub-gamma-mean", _NAME, "the mean, as of a maximum", transferred=False)
def mean(P: Argument) -> None:
    """for all type 'O; real c, k, m, v; random X
    given integrable(X)
    given forall t in Real: 0 < t and c*t < 1 => integrable(exp(t*X))
    given forall t in Real: 0 < t and c*t < 1 => E(exp(t*X)) <= exp(k + t*m + t^2*v/(2*(1 - c*t)))
    given v >= 0
    given c >= 0
    given k >= 0
    E(X) <= m + sqrt(2*v*k) + c*k
    """
    space = Either(P)
    scaled = settle(P, make("=", space.mean(t * space.X), t * space.mean(space.X)))
    with P.assuming(IN_RANGE):
        below = space.apply(generating.mean_below, X=t * space.X, v=SUB_GAMMA)
        P.show(t * (space.mean(space.X) - m) <= k + t**2 * v / (2 * (1 - c * t)), by=[below, scaled(t=t)])
    P.show(P.claim.conclusion, by=P.apply(tilts.sub_gamma_tilt(a=space.mean(space.X) - m, b=k, c=c, v=v)))


@twins(ENTRIES, "library/mgf/second-moment", _NAME, "the second moment is at most the proxy", transferred=False)
def second_moment(P: Argument) -> None:
    """for all type 'O; real v; random X
    given integrable(X^2)
    given forall t in Real: integrable(exp(t*X))
    given forall t in Real: E(exp(t*X)) <= exp(t^2*v/2)
    given v >= 0
    E(X^2) <= v
    """
    space = Either(P)
    square, sides = space.mean(space.X**2), [space.mean(exp(s * space.X)) <= exp(s**2 * v / 2) for s in (t, -t)]
    even = space.apply(generating.even_part, X=space.X, t=t)
    P.show(1 + t**2 * square / 2 <= exp(t**2 * v / 2), by=[even(t=t), *(P.show(side)(t=t) for side in sides)])
    P.apply(tilts.small_tilt(a=square, v=v))


@ENTRIES.state("library/mgf/power-below", _NAME, "a power is at most a multiple of two exponentials")
def power_below(P: Argument) -> None:
    """for all real p, s, x
    given p > 0
    given s > 0
    abs(x)^p <= s^p*exp(-p)*(exp(p/s*x) + exp(-(p/s)*x))
    """
    p, s, x, y = reals("p s x y")
    with P.assuming(ZERO <= y):
        with P.assuming(ZERO < y):
            tangent = P.show(p * log(y) <= p * log(s) - p + p / s * y)
            chain = P.calc(y**p).eq(exp(p * log(y))).le(exp(p * log(s) - p + p / s * y), by=tangent)
            chain.eq(s**p * exp(-p) * exp(p / s * y))
        one = P.show(y**p <= s**p * exp(-p) * exp(p / s * y), cases=[ZERO < y])
    chain = P.calc(absolute(x) ** p).le(s**p * exp(-p) * exp(p / s * absolute(x)), by=P.apply(one(y=absolute(x))))
    chain.le(P.claim.conclusion.args[1], by=P.show(exp(p / s * absolute(x)) <= exp(p / s * x) + exp(-(p / s) * x)))


@twins(ENTRIES, "library/mgf/moments", _NAME, "the p-th moment grows as p^(p/2)", transferred=False)
def moments(P: Argument) -> None:
    """for all type 'O; real p, s, v; random X, Y
    given integrable(Y)
    given Y <= abs(X)^p almost surely
    given forall t in Real: integrable(exp(t*X))
    given forall t in Real: E(exp(t*X)) <= exp(t^2*v/2)
    given p > 0
    given s > 0
    given p*v <= s^2
    E(Y) <= 2*s^p*exp(-p/2)
    """
    space, (p, s) = Either(P), reals("p s")
    X, scale = space.X, s**p * exp(-p)
    sides = [exp(rate * X) for rate in (p / s, -(p / s))]
    chain = P.calc(P.claim.conclusion.args[0])
    total = scale * (space.mean(sides[0]) + space.mean(sides[1]))
    each = P.apply(power_below(p=p, s=s, x=X))
    chain.le(total, by=settle(P, chain.last <= total, by=each, effort=DIRECT))
    bounds = []
    for rate, side in zip((p / s, -(p / s)), sides, strict=True):
        exponent = P.show(rate**2 * v / 2 <= p / 2)
        bounds.append(P.calc(space.mean(side)).le(exp(rate**2 * v / 2)).le(exp(p / 2), by=exponent))
    chain.le(scale * (exp(p / 2) + exp(p / 2)), by=bounds).eq(P.claim.conclusion.args[1])


@twins(ENTRIES, "library/mgf/sum", _NAME, "scales add in a sum, whatever the dependence", transferred=False)
def dependent_sum(P: Argument) -> None:
    """for all type 'O; real a, b; random X, Y
    given forall t in Real: integrable(exp(t*X))
    given forall t in Real: integrable(exp(t*Y))
    given integrable(exp(X + Y))
    given forall t in Real: E(exp(t*X)) <= exp(t^2*a/2)
    given forall t in Real: E(exp(t*Y)) <= exp(t^2*b/2)
    given a >= 0
    given b >= 0
    E(exp(X + Y)) <= exp((sqrt(a) + sqrt(b))^2/2)
    """
    space, (r,) = Either(P), reals("r")
    X, Y = space.X, named(P, "Y")[0](space.o)
    whole, first, second = space.mean(exp(X + Y)), (1 + r) / r, 1 + r
    settle(P, ZERO < whole)
    with P.assuming(ZERO < r):
        p = r / (1 + r)
        P.show(make("and", ZERO <= p, p <= ONE))
        if not space.is_finite:
            P.show(
                make("integrable", fn(space.o, exp(p * (first * X) + (1 - p) * (second * Y)))),
                by=P.given("integrable(exp(X + Y))"),
            )
        mixed = space.apply(generating.convex, X=first * X, Y=second * Y, p=p, a=first**2 * a / 2, b=second**2 * b / 2)
        exponent = (a + b) / 2 + (a / r + b * r) / 2
        bound = P.show(whole <= exp(exponent), by=mixed)
        logarithm = P.show(make("log", whole) <= exponent, by=bound)
        excess = 2 * make("log", whole) - a - b
        P.calc(r * excess).le(r * (a / r + b * r), by=P.show(excess <= a / r + b * r, by=logarithm)).eq(
            a + r**2 * (2 * b) / 2
        )
    best = P.apply(tilts.subgaussian_tilt(a=excess, b=a, v=2 * b))
    square = P.show(make("=", (sqrt(a) + sqrt(b)) ** 2, a + b + sqrt(2 * (2 * b) * a)))
    P.calc(whole).eq(exp(make("log", whole))).le(P.claim.conclusion.args[1], by=[best, square])
