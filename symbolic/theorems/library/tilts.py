"""The facts about numbers behind Chernoff's method: bounds on the exponential, and the best parameter."""

from symbolic.kernel.terms import FALSE, ZERO, Term, eq, forall, implies, negation
from symbolic.language.functions import both, either, exp, log, reals, sqrt
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.statements import Theorems

ENTRIES = Theorems(uses=[])
a, b, c, k, m, q, t, v, x, L = reals("a b c k m q t v x L")
IN_RANGE = both(ZERO < t, c * t < 1)
SUB_GAMMA = k + t * m + t**2 * v / (2 * (1 - c * t))
"""The bound on the logarithm of a moment generating function, for t in that range."""
_CHERNOFF = forall(t, implies(IN_RANGE, q <= exp(SUB_GAMMA - t * a)))
_SIGNS = (ZERO <= v, ZERO <= c, ZERO <= k, q <= 1)
_PARABOLA = forall(t, implies(ZERO < t, t * a <= b + t**2 * v / 2))
_SUB_GAMMA = forall(t, implies(IN_RANGE, t * a <= b + t**2 * v / (2 * (1 - c * t))))
_NEAR_ZERO = forall(t, 1 + t**2 * a / 2 <= exp(t**2 * v / 2))


@ENTRIES.state(
    "library/tilt/subgaussian",
    "Optimisation",
    "the best positive t in a Chernoff bound",
    a <= sqrt(2 * v * b),
    [ZERO <= v, ZERO <= b, _PARABOLA],
)
def subgaussian_tilt(P: Argument) -> None:
    at = P.given(_PARABOLA, "t")
    with P.assuming(ZERO < a):
        with P.assuming(ZERO < v):
            half = P.show(a**2 / v <= 2 * b, by=at(t=a / v))
            P.calc(a**2).eq(v * (a**2 / v)).le(v * (2 * b), by=half).eq(2 * v * b)
        with P.assuming(v <= 0):
            P.show(FALSE, by=[at(t=(b + 1) / a), P.show(eq(v, 0))])
        P.show(a <= sqrt(2 * v * b), by=P.show(a**2 <= 2 * v * b, cases=[ZERO < v]))
    P.show(P.claim.conclusion, cases=[ZERO < a])


@ENTRIES.state(
    "library/tilt/sub-gamma",
    "Optimisation",
    "the best t in Bernstein's form of a Chernoff bound",
    a <= sqrt(2 * v * b) + c * b,
    [ZERO <= v, ZERO <= b, ZERO <= c, _SUB_GAMMA],
)
def sub_gamma_tilt(P: Argument) -> None:
    with P.assuming(ZERO < t):
        s = t / (1 + c * t)
        P.calc(0).lt(1 / (1 + c * t)).eq(1 - c * s)
        P.show(both(ZERO < s, c * s < 1))
        at = P.apply(P.given(_SUB_GAMMA, "t")(t=s))
        P.calc(t * (a - c * b)).eq((1 + c * t) * (s * a) - c * t * b).le(
            (1 + c * t) * (b + s**2 * v / (2 * (1 - c * s))) - c * t * b, by=at
        ).eq(b + t**2 * v / 2)
    P.show(P.claim.conclusion, by=P.apply(subgaussian_tilt(a=a - c * b, b=b, v=v)))


def deviation(level: Term) -> Term:
    return m + sqrt(2 * v * level) + c * level


def _at_its_level(P: Argument) -> Lemma:
    """Where q is positive."""
    P.show(ZERO <= k - log(q))
    with P.assuming(IN_RANGE):
        bound = P.apply(P.given(_CHERNOFF, "t")(t=t))
        logarithm = P.calc(log(q)).le(log(exp(SUB_GAMMA - t * a)), by=bound).rewrite(law("log-exp"))
        P.show(t * (a - m) <= k - log(q) + t**2 * v / (2 * (1 - c * t)), by=logarithm)
    return P.apply(sub_gamma_tilt(a=a - m, b=k - log(q), c=c, v=v))


@ENTRIES.state(
    "library/tilt/tail",
    "Optimisation",
    "Bernstein's tail, from Chernoff's bound at every t",
    q <= exp(k - (a - m) ** 2 / (2 * (v + c * (a - m)))),
    [*_SIGNS, m <= a, ZERO < v + c * (a - m), _CHERNOFF],
)
def tail_tilt(P: Argument) -> None:
    with P.assuming(ZERO <= L, ZERO <= x, x <= sqrt(2 * v * L) + c * L):
        with P.assuming(c * L <= x):
            P.show(
                x**2 <= 2 * (v + c * x) * L, by=[P.show((x - c * L) ** 2 <= 2 * v * L), P.show(ZERO <= (c * L) ** 2)]
            )
        with P.assuming(negation(c * L <= x)):
            P.calc(x**2).eq(x * x).le(x * (c * L)).le(2 * (v + c * x) * L)
        squared = P.show(x**2 <= 2 * (v + c * x) * L, cases=[c * L <= x])
    with P.assuming(ZERO < q):
        far = P.apply(squared(L=k - log(q), x=a - m), by=_at_its_level(P))
        room = 2 * (v + c * (a - m))
        level = P.calc((a - m) ** 2 / room).le(room * (k - log(q)) / room, by=far).eq(k - log(q))
        P.calc(q).eq(exp(log(q))).le(P.claim.conclusion.args[1], by=level)
    P.show(P.claim.conclusion, cases=[ZERO < q])


@ENTRIES.state(
    "library/tilt/confidence",
    "Optimisation",
    "the deviation at a given confidence, from Chernoff's bound at every t",
    q <= exp(k - L),
    [*_SIGNS, ZERO <= L, deviation(L) <= a, either(deviation(L) < a, ZERO < v + c), _CHERNOFF],
)
def confidence_tilt(P: Argument) -> None:
    with P.assuming(exp(k - L) < q) as large:
        P.show(ZERO < q)
        level, own = _at_its_level(P), k - log(q)
        P.show(own < L, by=large)
        roots, lines = P.show(sqrt(2 * v * own) <= sqrt(2 * v * L)), P.show(c * own <= c * L)
        P.show(ZERO < v + c, by=P.show(a <= deviation(L), by=[level, roots, lines]))
        with P.assuming(ZERO < v):
            P.show(a < deviation(L), by=[level, lines, P.show(sqrt(2 * v * own) < sqrt(2 * v * L))])
        with P.assuming(negation(ZERO < v)):
            P.show(a < deviation(L), by=[level, roots, P.show(c * own < c * L, by=P.show(ZERO < c))])
        P.show(FALSE, by=P.show(a < deviation(L), cases=[ZERO < v]))
    P.show(P.claim.conclusion, cases=[exp(k - L) < q])


@ENTRIES.state(
    "library/tilt/small",
    "Optimisation",
    "a bound on a moment generating function bounds its curvature at 0",
    a <= v,
    [ZERO <= v, _NEAR_ZERO],
)
def small_tilt(P: Argument) -> None:
    with P.assuming(ZERO < x):
        root = P.show(eq(sqrt(2 * x) ** 2, 2 * x))
        P.calc(1 + x * a).eq(1 + sqrt(2 * x) ** 2 * a / 2, by=root).le(
            exp(sqrt(2 * x) ** 2 * v / 2), by=P.given(_NEAR_ZERO, "t")(t=sqrt(2 * x))
        ).eq(exp(x * v), by=root)
    with P.assuming(v < a):
        small, left = (a - v) / (a**2 + 1), (a**2 - a * v + v**2 + 1) / (a**2 + 1)
        P.show(ZERO < small)
        P.calc(0).le(left, by=P.show(ZERO < a * (a - v))).eq(1 - small * v)
        product = P.calc((1 + small * a) * (1 - small * v)).le(exp(small * v) * (1 - small * v))
        product.le(1, by=P.show(exp(c) * (1 - c) <= 1)(c=small * v))
        excess = P.calc(0).lt(small**2 * (a * (a - v) + 1)).eq((1 + small * a) * (1 - small * v) - 1)
        P.show(FALSE, by=[product, excess])
    P.show(a <= v, cases=[v < a])


@ENTRIES.state(
    "library/exponential/bernstein",
    "Exponential",
    "Bernstein's parabola lies above it",
    exp(x) <= 1 + x + x**2 / (2 * (1 - b / 3)),
    [x <= b, b < 3],
)
def bernstein_parabola(P: Argument) -> None:
    P.show(x < 3)
    P.calc(exp(x)).le(1 + x + x**2 / (2 * (1 - x / 3))).le(1 + x + x**2 / (2 * (1 - b / 3)))


@ENTRIES.state(
    "library/exponential/bennett",
    "Exponential",
    "Bennett's parabola lies above it",
    exp(t * x) <= 1 + t * x + x**2 * (exp(t * b) - 1 - t * b) / b**2,
    [x <= b, ZERO < b, ZERO <= t],
)
def bennett_parabola(P: Argument) -> None:
    P.show(P.claim.conclusion)


@ENTRIES.state(
    "library/root/self-bounding",
    "Self-bounding inequality",
    "solved as a quadratic in the root",
    x <= a + b * sqrt(c * a) + b**2 * c,
    [ZERO <= x, ZERO <= a, ZERO <= b, ZERO <= c, x <= a + b * sqrt(c * x)],
)
def self_bounding(P: Argument) -> None:
    with P.assuming(ZERO <= x, ZERO <= v, x <= a + sqrt(v * x)):
        plain = P.show(x <= a + sqrt(v * a) + v)
    own, other = (P.show(eq(sqrt(b**2 * c * y), b * sqrt(c * y))) for y in (x, a))
    P.show(x <= a + sqrt(b**2 * c * x), by=[own, P.given(x <= a + b * sqrt(c * x))])
    P.show(P.claim.conclusion, by=[P.apply(plain(v=b**2 * c)), other])
