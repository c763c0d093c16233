"""Hoeffding's lemma, and decoupling: a subgaussian quantity's mean moves by at most a root of the divergence."""

from symbolic.kernel.terms import FALSE, ZERO, Term, eq, fn, forall, implies, negation, var
from symbolic.kernel.types import REAL, arrow, product
from symbolic.language.functions import absolute, between, exp, fst, log, snd, sqrt
from symbolic.language.probability import dist, joint, subgaussian
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import (
    KL,
    MU,
    VX,
    VY,
    E,
    I,
    Pr,
    X,
    Y,
    a,
    b,
    c,
    f,
    independent,
    mu,
    nu,
    o,
    pairing,
    r,
    sigma,
    t,
    v,
    x,
)
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import Y as Y_NU
from symbolic.theorems.library.divergence import (
    APART,
    DIVERGENCE,
    DOMINATED,
    FINITE,
    V,
    donsker_varadhan,
    h,
    information_as_divergence,
    k,
    product_law,
    q,
    table_law,
)
from symbolic.theorems.library.means import possible

ENTRIES = Theorems()
GAUSSIAN = exp(t**2 * sigma**2 / 2)
_mean = E(mu, f)


def surely(formula: Term) -> Term:
    return forall(o, implies(possible, formula))


def _two_points(chance: Term, mean: Term) -> Term:
    return (1 - chance) * exp(-mean * t) + chance * exp((1 - mean) * t)


@ENTRIES.state(
    "library/exponential-chord",
    "Exponential",
    "it lies below its chords",
    exp(t * (a - b)) <= _two_points(a, b),
    [between(0, a, 1)],
)
def exponential_chord(P: Argument) -> None:
    chord = P.show(exp(a * t) <= 1 - a + a * exp(t))
    P.calc(exp(t * (a - b))).eq(exp(-b * t) * exp(a * t)).le(exp(-b * t) * (1 - a + a * exp(t)), by=chord).eq(
        _two_points(a, b)
    )


@ENTRIES.state(
    "library/hoeffding-coin", "Hoeffding", "for a coin", _two_points(a, a) <= exp(t**2 / 8), [between(0, a, 1)]
)
def hoeffding_coin(P: Argument) -> None:
    moment = 1 - a + a * exp(t)
    P.show(ZERO < moment)
    growth = P.show(log(moment) <= a * t + t**2 / 8)
    P.calc(_two_points(a, a)).eq(exp(log(moment) - a * t)).le(exp(t**2 / 8), by=growth)


@ENTRIES.state(
    "library/hoeffding-unit",
    "Hoeffding",
    "for a quantity in [0, 1]",
    MU.E(exp(t * (f(o) - _mean))) <= exp(t**2 / 8),
    [dist(mu), surely(between(0, f(o), 1))],
)
def hoeffding_unit(P: Argument) -> None:
    (
        P.calc(MU.E(exp(t * (f(o) - _mean))))
        .le(MU.E(_two_points(f(o), _mean)), by=exponential_chord)
        .eq(_two_points(_mean, _mean))
        .le(exp(t**2 / 8), by=hoeffding_coin)
    )


@ENTRIES.state(
    "library/hoeffding",
    "Hoeffding",
    "a quantity in an interval of length 2 sigma is sigma-subgaussian",
    subgaussian(mu, f, sigma),
    [dist(mu), surely(between(a, f(o), b)), b - a <= 2 * sigma],
)
def hoeffding(P: Argument) -> None:
    moment, unit = MU.E(exp(t * (f(o) - _mean))), (f(o) - a) / (2 * sigma)
    inside = P.show(between(a, _mean, b))
    with P.assuming(ZERO < sigma):
        with P.assuming(possible):
            P.show(between(0, unit, 1))
        (
            P.calc(moment)
            .eq(MU.E(exp(2 * sigma * t * (unit - MU.E(unit)))))
            .le(exp((2 * sigma * t) ** 2 / 8), by=hoeffding_unit(f=unit))
            .eq(GAUSSIAN)
        )
    with P.assuming(negation(ZERO < sigma)):
        with P.assuming(possible):
            constant = P.show(eq(f(o), _mean), by=inside)
        P.calc(moment).eq(MU.E(exp(t * (_mean - _mean))), by=constant).eq(1).le(GAUSSIAN)
    P.show(subgaussian(mu, f, sigma), by=P.show(moment <= GAUSSIAN, cases=[ZERO < sigma]), unfold=subgaussian)


_parabola = forall(t, t * a <= b + t**2 * sigma**2 / 2)


@ENTRIES.state(
    "library/best-tilt",
    "Optimisation",
    "the best t in a Chernoff bound",
    absolute(a) <= sqrt(2 * sigma**2 * b),
    [_parabola],
)
def best_tilt(P: Argument) -> None:
    at = P.given(_parabola, "t")
    P.show(ZERO <= b, by=at(t=0))
    with P.assuming(eq(sigma, 0)) as flat:
        with P.assuming(ZERO < a**2):
            P.show(FALSE, by=[at(t=a * (b + 1) / a**2), flat])
        P.calc(a**2).le(0).eq(2 * sigma**2 * b, by=flat)
    with P.assuming(negation(eq(sigma, 0))):
        P.show(ZERO < sigma**2)
        half = P.show(a**2 / sigma**2 <= 2 * b, by=at(t=a / sigma**2))
        P.calc(a**2).eq(sigma**2 * (a**2 / sigma**2)).le(sigma**2 * (2 * b), by=half).eq(2 * sigma**2 * b)
    P.show(a**2 <= 2 * sigma**2 * b, cases=[eq(sigma, 0)])


@ENTRIES.state(
    "library/decoupling",
    "Decoupling",
    "for a function that is centred and subgaussian under the other law",
    absolute(MU.E(h(X(o)))) <= sqrt(2 * sigma**2 * DIVERGENCE),
    [*FINITE, forall(t, E(nu, fn(r, exp(t * h(Y_NU(r))))) <= GAUSSIAN)],
)
def decoupling(P: Argument) -> None:
    tilted = donsker_varadhan(mu=mu, nu=nu, X=X, Y=Y_NU, h=fn(x, t * h(x)), c=t**2 * sigma**2 / 2)
    P.show(t * MU.E(h(X(o))) <= DIVERGENCE + t**2 * sigma**2 / 2, by=tilted)
    P.apply(best_tilt(a=MU.E(h(X(o))), b=DIVERGENCE, sigma=sigma))


@ENTRIES.state(
    "library/decoupling-table",
    "Decoupling",
    "against a table of probabilities under which the function is subgaussian",
    absolute(MU.E(k(V(o))) - E(q, k)) <= sqrt(2 * sigma**2 * KL(mu, V, q)),
    [*DOMINATED, subgaussian(q, k, sigma)],
)
def decoupling_table(P: Argument) -> None:
    centred = fn(r, k(r) - E(q, k))
    P.show(E(q, fn(r, exp(t * centred(r)))) <= GAUSSIAN, by=P.given(subgaussian(q, k, sigma)), unfold=subgaussian)
    general = P.apply(decoupling(mu=mu, nu=q, X=V, Y=fn(r, r), h=centred, sigma=sigma), by=table_law)
    P.show(P.claim.conclusion, by=general, unfold=Pr)


F = var("F", arrow(VX, VY, REAL))
TOGETHER, _at_x = MU.E(F(X(o), Y(o))), fn(v, F(X(o), Y(v)))
SEPARATELY = MU.E(E(mu, _at_x))
"""The mean of `F` under the product of the laws of `X` and `Y`."""
_root = sqrt(2 * sigma**2 * I(mu, X, Y))


@ENTRIES.state(
    "library/decoupling-information",
    "Decoupling",
    "for a function that is centred and subgaussian under the product of the laws",
    absolute(TOGETHER) <= _root,
    [dist(mu), forall(t, MU.E(E(mu, fn(v, exp(t * _at_x(v))))) <= GAUSSIAN)],
)
def decoupling_information(P: Argument) -> None:
    value, two, apart = var("x", product(VX, VY)), var("u", APART.type.parts[0]), independent(mu, mu)
    paired = fn(value, F(fst(value), snd(value)))
    moment = P.calc(E(apart, fn(two, exp(t * paired(APART(two))))))
    moment.eq(MU.E(E(mu, fn(v, exp(t * _at_x(v))))), unfold=joint).le(GAUSSIAN)
    general = P.apply(decoupling(mu=mu, nu=apart, X=pairing(X, Y), Y=APART, h=paired, sigma=sigma), by=product_law)
    P.show(absolute(TOGETHER) <= _root, by=[general, information_as_divergence])


@ENTRIES.state(
    "library/decoupling-each",
    "Decoupling",
    "for a function that is subgaussian in Y at each value of X",
    absolute(TOGETHER - SEPARATELY) <= _root,
    [dist(mu), surely(subgaussian(mu, _at_x, sigma))],
)
def decoupling_each(P: Argument) -> None:
    y = var("y", VY)
    centred = fn(x, fn(y, F(x, y) - E(mu, fn(v, F(x, Y(v))))))
    with P.assuming(possible):
        here = P.show(subgaussian(mu, _at_x, sigma))
        P.show(E(mu, fn(v, exp(t * centred(X(o), Y(v))))) <= GAUSSIAN, by=here, unfold=subgaussian)
    P.apply(decoupling_information(mu=mu, X=X, Y=Y, F=centred, sigma=sigma))


_low = var("low", arrow(VX, REAL))


@ENTRIES.state(
    "library/decoupling-bounded",
    "Decoupling",
    "for a function that lies in an interval of length 2 sigma at each value of X",
    absolute(TOGETHER - SEPARATELY) <= _root,
    [dist(mu), surely(forall(v, implies(ZERO < mu(v), between(_low(X(o)), _at_x(v), _low(X(o)) + 2 * sigma))))],
)
def decoupling_bounded(P: Argument) -> None:
    with P.assuming(possible):
        P.apply(hoeffding(mu=mu, f=_at_x, a=_low(X(o)), b=_low(X(o)) + 2 * sigma, sigma=sigma))
    P.apply(decoupling_each(mu=mu, X=X, Y=Y, F=F, sigma=sigma))


@ENTRIES.state(
    "library/decoupling-centred",
    "Decoupling",
    "for a function in [-c, c] whose mean over Y is 0 at each value of X",
    absolute(TOGETHER) <= sqrt(2 * c**2 * I(mu, X, Y)),
    [dist(mu), surely(forall(v, implies(ZERO < mu(v), between(-c, _at_x(v), c)))), surely(eq(E(mu, _at_x), 0))],
)
def decoupling_centred(P: Argument) -> None:
    zero = P.calc(SEPARATELY).eq(MU.E(0)).eq(0)
    P.show(P.claim.conclusion, by=[decoupling_bounded(mu=mu, X=X, Y=Y, F=F, low=fn(x, -c), sigma=c), zero])
