"""The log-sum inequality, and the binary relative entropy of two means."""

from symbolic.kernel.terms import ZERO, Term, conjunction, eq, fn, forall, implies, negation
from symbolic.language.functions import either, exp, kl, log
from symbolic.language.probability import dist, kl_conditions
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import MU, E, a, b, c, f, g, mu, o, v
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.divergence import exponential_tangent
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.sums import term_below_sum

ENTRIES = Theorems(uses=[])
F, G = E(mu, f), E(mu, g)


def _dominated(first: Term, second: Term) -> list[Term]:
    return [ZERO <= first, ZERO <= second, either(ZERO < second, eq(first, 0))]


def _surely(formulas: list[Term]) -> list[Term]:
    return [dist(mu), forall(o, implies(possible, conjunction(formulas)))]


@ENTRIES.state(
    "library/kl/vanishing-mean",
    "Mean",
    "a nonnegative quantity of mean 0 is 0 at each outcome of positive weight",
    eq(f(v), 0),
    [*_surely([ZERO <= f(o)]), F <= 0, ZERO < mu(v)],
)
def vanishing_mean(P: Argument) -> None:
    with P.assuming(possible):
        P.show(ZERO <= mu(o) * f(o))
    P.show(ZERO <= mu(o) * f(o), cases=[possible])
    small = P.calc(mu(v) * f(v)).le(F, by=term_below_sum(f=fn(o, mu(o) * f(o)), v=v), unfold=E).le(0)
    P.show(eq(f(v), 0), by=[small, P.show(ZERO <= f(v))])


@ENTRIES.state(
    "library/kl/dominated-mean",
    "Mean",
    "if f vanishes wherever g does, so does its mean",
    either(ZERO < G, eq(F, 0)),
    _surely(_dominated(f(o), g(o))),
)
def dominated_mean(P: Argument) -> None:
    with P.assuming(negation(ZERO < G)):
        P.show(G <= 0)
        with P.assuming(possible):
            none = P.show(negation(ZERO < g(o)), by=P.apply(vanishing_mean(mu=mu, f=g, v=o)))
            each = P.show(eq(f(o), 0), by=[none, P.show(either(ZERO < g(o), eq(f(o), 0)))])
        P.calc(F).eq(MU.E(0), by=each).eq(0)
    P.show(P.claim.conclusion)


def _tangent(P: Argument) -> Lemma:
    """a*log(a/b) lies above its tangent planes."""
    goal = a * c + a - b * exp(c) <= a * (log(a) - log(b))
    with P.assuming(*_dominated(a, b), ZERO <= exp(c)):
        with P.assuming(eq(a, 0)) as none:
            P.show(goal, by=[none, P.show(ZERO <= b * exp(c))])
        with P.assuming(negation(eq(a, 0))):
            P.show(ZERO < a)
            P.show(ZERO < b)
            facts = [P.apply(exponential_tangent(a=c, p=a, q=b)), P.show(eq(log(a / b), log(a) - log(b)))]
            line = log(a) - log(b) + b * exp(c) / a - 1
            P.show(goal, by=P.show(a * c <= a * line, by=P.show(c <= line, by=facts)))
        return P.show(goal, cases=[eq(a, 0)])


@ENTRIES.state(
    "library/kl/log-sum",
    "Log-sum inequality",
    "a*log(a/b) is jointly convex",
    F * (log(F) - log(G)) <= MU.E(f(o) * (log(f(o)) - log(g(o)))),
    _surely(_dominated(f(o), g(o))),
)
def log_sum(P: Argument) -> None:
    goal, ratio, tangent = P.claim.conclusion, log(F) - log(G), _tangent(P)
    P.apply(dominated_mean(mu=mu, f=f, g=g))
    with P.assuming(eq(F, 0)) as none:
        P.show(F <= 0, by=none)
        with P.assuming(possible):
            each = P.show(eq(f(o) * (log(f(o)) - log(g(o))), 0), by=P.apply(vanishing_mean(mu=mu, f=f, v=o)))
        P.show(goal, by=[P.calc(goal.args[1]).eq(MU.E(0), by=each).eq(0), P.show(eq(goal.args[0], 0), by=none)])
    with P.assuming(negation(eq(F, 0))) as some:
        P.show(ZERO < F, by=[some, P.show(ZERO <= F)])
        P.show(ZERO < G)
        chain = P.calc(F * ratio).eq(F * ratio + F - G * exp(ratio), by=P.show(eq(G * exp(ratio), F)))
        chain.eq(MU.E(f(o) * ratio + f(o) - g(o) * exp(ratio))).le(goal.args[1], by=tangent)
    P.show(goal, cases=[eq(F, 0)])


def _of_complements(P: Argument) -> None:
    """That 1 - f vanishes wherever 1 - g does."""
    with P.assuming(possible):
        edge = P.show(either(g(o) < 1, eq(f(o), 1)))
        P.show(ZERO <= 1 - f(o))
        P.show(ZERO <= 1 - g(o))
        P.show(either(ZERO < 1 - g(o), eq(1 - f(o), 0)), by=edge)


_OTHERS = {"mu": mu, "f": fn(o, 1 - f(o)), "g": fn(o, 1 - g(o))}


@ENTRIES.state(
    "library/kl/finite-at-means",
    "Relative entropy",
    "if kl(f, g) has a value almost surely, so has kl of the two means",
    conjunction(kl_conditions(F, G)),
    _surely(kl_conditions(f(o), g(o))),
)
def finite_at_means(P: Argument) -> None:
    _of_complements(P)
    P.apply(dominated_mean(mu=mu, f=f, g=g))
    P.show(either(G < 1, eq(F, 1)), by=P.apply(dominated_mean(**_OTHERS)))
    P.show(P.claim.conclusion)


@ENTRIES.state(
    "library/kl/of-means",
    "Relative entropy",
    "kl is jointly convex: that of two means is at most the mean of kl",
    kl(F, G) <= MU.E(kl(f(o), g(o))),
    _surely(kl_conditions(f(o), g(o))),
    role="estimate",
)
def kl_of_means(P: Argument) -> None:
    _of_complements(P)
    P.show(P.claim.conclusion, by=[P.apply(log_sum(mu=mu, f=f, g=g)), P.apply(log_sum(**_OTHERS))])


@ENTRIES.state(
    "library/kl/of-one-mean",
    "Relative entropy",
    "kl is convex in its first argument",
    kl(F, a) <= MU.E(kl(f(o), a)),
    _surely([ZERO <= f(o), f(o) <= 1]),
)
def kl_of_one_mean(P: Argument) -> None:
    with P.assuming(possible):
        P.show(ZERO <= 1 - f(o))
    P.show(ZERO < 1)
    halves = [P.apply(log_sum(mu=mu, f=each, g=fn(o, 1))) for each in (f, _OTHERS["f"])]
    P.show(P.claim.conclusion, by=halves)
