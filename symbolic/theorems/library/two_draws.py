"""Decoupling for two draws, with the divergence written as the mean one of the second draw's law from a table."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import ZERO, eq, fn, forall, implies, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import absolute, exp, sqrt
from symbolic.language.probability import dist, divergence
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import KL, MU, A, E, O, Pr, a, mu, nu, o, r, sigma, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.divergence import donsker_varadhan_table
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.subgaussian import GAUSSIAN, best_tilt

ENTRIES = Theorems()
q, h, K, F = var("q", nu.type), var("h", nu.type), var("K", arrow(O, A, REAL)), var("F", arrow(O, A, REAL))
_moment = E(q, fn(r, exp(h(r))))


@ENTRIES.state(
    "library/young-tables",
    "Donsker-Varadhan",
    "for two tables, with the moment in place of its logarithm",
    E(nu, h) <= divergence(nu, q) + _moment - 1,
    [dist(nu), dist(q), forall(r, implies(ZERO < nu(r), ZERO < q(r)))],
)
def young_tables(P: Argument) -> None:
    tangent = P.show(a <= exp(a - 1))
    general = P.apply(donsker_varadhan_table(mu=nu, V=fn(r, r), q=q, h=h, c=_moment - 1), by=tangent(a=_moment))
    P.show(P.claim.conclusion, by=general, unfold=[KL, Pr, divergence])


_mean, _divergence = MU.E(E(K(o), F(o))), MU.E(divergence(K(o), q))


@ENTRIES.state(
    "library/decoupling-two-draws",
    "Decoupling",
    "for a function that is centred and subgaussian in the first draw at each value of the second",
    absolute(_mean) <= sqrt(2 * sigma**2 * _divergence),
    [
        dist(mu),
        dist(q),
        forall(o, dist(K(o))),
        forall(o, forall(r, implies(possible, ZERO < K(o, r), ZERO < q(r)))),
        forall(r, forall(t, MU.E(exp(t * F(o, r))) <= GAUSSIAN)),
    ],
    example=Instance({F: fn(o, fn(r, 0))}, {"O": 2, "A": 2}),
)
def two_draws_decoupling(P: Argument) -> None:
    proxy = t**2 * sigma**2 / 2
    tilted = fn(r, t * F(o, r) - proxy)
    moment = E(q, fn(r, exp(tilted(r))))
    with P.assuming(possible):
        each = P.calc(t * E(K(o), F(o)) - proxy).eq(E(K(o), tilted))
        each.le(divergence(K(o), q) + moment - 1, by=young_tables(nu=K(o), q=q, h=tilted))
    split = P.show(eq(exp(tilted(r)), exp(t * F(o, r)) / GAUSSIAN))
    small = (
        P.calc(MU.E(moment))
        .eq(MU.E(E(q, fn(r, exp(t * F(o, r)) / GAUSSIAN))), by=split)
        .eq(E(q, fn(r, MU.E(exp(t * F(o, r))))) / GAUSSIAN)
        .le(E(q, fn(r, GAUSSIAN)) / GAUSSIAN)
        .eq(1)
    )
    bound = (
        P.calc(t * _mean - proxy)
        .eq(MU.E(t * E(K(o), F(o)) - proxy))
        .le(MU.E(divergence(K(o), q) + moment - 1), by=each)
        .le(_divergence, by=small(t=t))
    )
    P.show(t * _mean <= _divergence + proxy, by=bound)
    P.apply(best_tilt(a=_mean, b=_divergence, sigma=sigma))
