"""Decoupling a bounded quantity from a centred factor, such as the sign of a fair bit."""

from symbolic.kernel.terms import ZERO, eq, fn, forall, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import absolute, between, indicator, sqrt
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import MU, VG, VX, VY, E, G, I, Pr, X, Y, c, given, mu, o, v, x, y
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import given_support, tower_pulled
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.subgaussian import decoupling_centred, surely

ENTRIES = Theorems()
_h, _F, _s = var("h", arrow(VX, REAL)), var("F", arrow(VG, VX, REAL)), var("s", arrow(VY, REAL))
_value = var("g", VG)
_factor = _s(Y(o))


@ENTRIES.state(
    "library/decoupling-factor",
    "Decoupling",
    "for a function of X in [-c, c], times a centred function of Y in [-1, 1]",
    MU.E(_h(X(o)) * _factor) <= c * sqrt(2 * I(mu, X, Y)),
    [dist(mu), ZERO <= c, surely(between(-c, _h(X(o)), c)), forall(y, between(-1, _s(y), 1)), eq(MU.E(_factor), 0)],
)
def decoupling_factor(P: Argument) -> None:
    product, mean = fn(x, fn(y, _h(x) * _s(y))), MU.E(_h(X(o)) * _factor)
    with P.assuming(possible):
        P.show(between(-c, _h(X(o)) * _s(y), c))
        P.show(
            eq(E(mu, fn(v, _h(X(o)) * _s(Y(v)))), 0),
            by=P.calc(_h(X(o)) * MU.E(_factor)).rewrite(P.given(eq(MU.E(_factor), 0))),
        )
    (
        P.calc(mean)
        .le(absolute(mean))
        .le(sqrt(2 * c**2 * I(mu, X, Y)), by=decoupling_centred(mu=mu, X=X, Y=Y, F=product, c=c))
        .eq(c * sqrt(2 * I(mu, X, Y)))
    )


_centred = forall(_value, eq(MU.E(indicator(eq(G(o), _value)) * _factor), 0))


@ENTRIES.state(
    "library/decoupling-factor-given",
    "Decoupling",
    "for a bounded function of G and X, times a function of Y that is centred at each value of G",
    MU.E(_F(G(o), X(o)) * _factor) <= c * MU.E(sqrt(2 * MU.I(X(o), Y(o), given=G(o)))),
    [dist(mu), ZERO <= c, surely(between(-c, _F(G(o), X(o)), c)), forall(y, between(-1, _s(y), 1)), _centred],
)
def decoupling_factor_given(P: Argument) -> None:
    there, mass = given(mu, G, _value), Pr(mu, G, _value)
    inner = fn(_value, fn(o, _F(_value, X(o)) * _factor))
    with P.assuming(ZERO < mass):
        with P.assuming(ZERO < there(o)):
            support = P.apply(given_support(mu=mu, X=G, x=_value, o=o))
            inside = P.show(between(-c, _F(G(o), X(o)), c))
            P.show(
                between(-c, _F(_value, X(o)), c), by=[inside, P.show(eq(_F(_value, X(o)), _F(G(o), X(o))), by=support)]
            )
        zero = P.calc(E(there, fn(o, _factor))).eq(MU.E(indicator(eq(G(o), _value)) * _factor) / mass, unfold=given)
        zero.eq(0, by=P.given(_centred))
        each = P.apply(decoupling_factor(mu=there, X=X, Y=Y, h=_F(_value), s=_s, c=c))
    root = sqrt(2 * MU.I(X(o), Y(o), given=G(o)))
    (
        P.calc(MU.E(_F(G(o), X(o)) * _factor))
        .eq(MU.E(E(given(mu, G, G(o)), inner(G(o)))), by=tower_pulled(mu=mu, G=G, F=inner))
        .le(MU.E(c * root), by=each)
        .eq(c * MU.E(root))
    )
