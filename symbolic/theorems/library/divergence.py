"""Donsker and Varadhan's inequality, and that divergences and informations are nonnegative."""

from symbolic.kernel.terms import ZERO, eq, fn, forall, implies, var
from symbolic.kernel.types import REAL, arrow, product
from symbolic.language.functions import exp, fst, log, pair, reals, snd
from symbolic.language.probability import dist, joint
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import (
    KL,
    MU,
    VX,
    VY,
    A,
    E,
    I,
    O,
    Pr,
    X,
    Y,
    a,
    c,
    independent,
    mu,
    nu,
    o,
    pairing,
    r,
    x,
)
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import Y as Y_NU
from symbolic.theorems.library.conditioning import change_of_measure
from symbolic.theorems.library.means import possible

ENTRIES = Theorems(before="library/divergence-nonnegative")
h = var("h", arrow(VX, REAL))
DIVERGENCE = KL(mu, X, fn(x, Pr(nu, Y_NU, x)))
"""From the law of `X` under `mu` to that of `Y` under `nu`."""
FINITE = (dist(mu), dist(nu), forall(o, implies(possible, ZERO < Pr(nu, Y_NU, X(o)))))
_p, _q = reals("p q")


@ENTRIES.state(
    "library/exponential-tangent",
    "Exponential",
    "it lies above its tangents",
    a <= log(_p / _q) + _q * exp(a) / _p - 1,
    [ZERO < _p, ZERO < _q],
)
def exponential_tangent(P: Argument) -> None:
    tangent = P.show(1 + c <= exp(c))
    shifted = P.show(eq(exp(a - log(_p / _q)), _q * exp(a) / _p))
    P.show(a <= log(_p / _q) + _q * exp(a) / _p - 1, by=[tangent(c=a - log(_p / _q)), shifted])


@ENTRIES.state(
    "library/donsker-varadhan",
    "Donsker-Varadhan",
    "a mean is at most the divergence plus the log moment under the other law",
    MU.E(h(X(o))) <= DIVERGENCE + c,
    [*FINITE, E(nu, fn(r, exp(h(Y_NU(r))))) <= exp(c)],
)
def donsker_varadhan(P: Argument) -> None:
    own, other, tilt = Pr(mu, X, X(o)), Pr(nu, Y_NU, X(o)), fn(x, exp(h(x) - c))
    moment, weighted = E(nu, fn(r, exp(h(Y_NU(r))))), MU.E(other * tilt(X(o)) / own)
    small = (
        P.calc(weighted)
        .le(E(nu, fn(r, tilt(Y_NU(r)))), by=change_of_measure(h=tilt))
        .eq(E(nu, fn(r, exp(h(Y_NU(r))) / exp(c))))
        .eq(moment / exp(c))
        .le(1, by=P.given(moment <= exp(c)))
    )
    (
        P.calc(MU.E(h(X(o))) - c)
        .eq(MU.E(h(X(o)) - c))
        .le(MU.E(log(own / other) + other * tilt(X(o)) / own - 1), by=exponential_tangent)
        .eq(DIVERGENCE + weighted - 1, unfold=KL)
        .le(DIVERGENCE, by=small)
    )


@ENTRIES.state("library/divergence-nonnegative", "Divergence", "it is nonnegative", ZERO <= DIVERGENCE, FINITE)
def divergence_nonnegative(P: Argument) -> None:
    P.apply(donsker_varadhan(mu=mu, nu=nu, X=X, Y=Y_NU, h=fn(x, 0), c=0))


V, q, k = var("V", arrow(O, A)), var("q", arrow(A, REAL)), var("h", arrow(A, REAL))
DOMINATED = (dist(mu), dist(q), forall(o, implies(possible, ZERO < q(V(o)))))
"""The givens for the divergence of the law of `V` from a table `q`."""


@ENTRIES.state(
    "library/table-law", "Probability", "a table is the law of its own outcome", eq(Pr(q, fn(r, r), r), q(r))
)
def table_law(P: Argument) -> None:
    P.show(eq(Pr(q, fn(r, r), r), q(r)), unfold=Pr)


@ENTRIES.state(
    "library/donsker-varadhan-table",
    "Donsker-Varadhan",
    "against a table of probabilities",
    MU.E(k(V(o))) <= KL(mu, V, q) + c,
    [*DOMINATED, E(q, fn(r, exp(k(r)))) <= exp(c)],
)
def donsker_varadhan_table(P: Argument) -> None:
    general = P.apply(donsker_varadhan(mu=mu, nu=q, X=V, Y=fn(r, r), h=k, c=c), by=table_law)
    P.show(MU.E(k(V(o))) <= KL(mu, V, q) + c, by=general, unfold=Pr)


@ENTRIES.state(
    "library/divergence-table-nonnegative",
    "Divergence",
    "from a table of probabilities, it is nonnegative",
    ZERO <= KL(mu, V, q),
    DOMINATED,
)
def divergence_table_nonnegative(P: Argument) -> None:
    P.apply(donsker_varadhan_table(mu=mu, q=q, V=V, h=fn(r, 0), c=0))


_two, _value = var("u", product(O, O)), var("x", product(VX, VY))
APART = fn(_two, pair(X(fst(_two)), Y(snd(_two))))
"""`X` and `Y` at two outcomes. Under `independent(mu, mu)`, its law is the product of theirs."""
_apart_law = Pr(independent(mu, mu), APART, _value)


@ENTRIES.state(
    "library/product-law",
    "Probability",
    "at independent outcomes, the laws multiply",
    eq(_apart_law, Pr(mu, X, fst(_value)) * Pr(mu, Y, snd(_value))),
)
def product_law(P: Argument) -> None:
    P.show(eq(_apart_law, Pr(mu, X, fst(_value)) * Pr(mu, Y, snd(_value))), unfold=[Pr, joint])


@ENTRIES.state(
    "library/information-as-divergence",
    "Information",
    "it is the divergence from the law at independent outcomes",
    eq(I(mu, X, Y), KL(mu, pairing(X, Y), fn(_value, _apart_law))),
)
def information_as_divergence(P: Argument) -> None:
    P.show(eq(I(mu, X, Y), KL(mu, pairing(X, Y), fn(_value, _apart_law))), unfold=[I, Pr, joint])


@ENTRIES.state("library/information-nonnegative", "Information", "it is nonnegative", ZERO <= I(mu, X, Y), [dist(mu)])
def information_nonnegative(P: Argument) -> None:
    finite = P.apply(divergence_nonnegative(mu=mu, nu=independent(mu, mu), X=pairing(X, Y), Y=APART), by=product_law)
    P.show(ZERO <= I(mu, X, Y), by=[finite, information_as_divergence])
