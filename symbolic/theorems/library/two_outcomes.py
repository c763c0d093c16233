"""Decoupling, for a quantity F[w, v] that sees one outcome only through X and another only through Y."""

from symbolic.kernel.terms import FALSE, ZERO, Term, eq, fn, forall, implies, negation, num, replace, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import (
    absolute,
    between,
    both,
    choose,
    exp,
    indicator,
    integer,
    log,
    reals,
    series,
    sqrt,
)
from symbolic.language.probability import dist, subgaussian
from symbolic.provers.moves.written import settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import MU, E, I, O, X, Y, c, given, mu, o, sigma, t, v, x, y
from symbolic.provers.steps.statements import Theorems
from symbolic.provers.steps.unfolding import unfolded
from symbolic.theorems.library.conditioning import given_support
from symbolic.theorems.library.entropy import determines
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.ranges import single, vanishing
from symbolic.theorems.library.subgaussian import GAUSSIAN, decoupling_each, decoupling_information, hoeffding
from symbolic.theorems.library.tilts import subgaussian_tilt
from symbolic.theorems.library.variational import information_bounds_mean

ENTRIES = Theorems(uses=[])
F, w = var("F", arrow(O, O, REAL)), var("w", O)
_first, _second = var("a", O), var("b", O)
SEPARATE = (dist(mu), forall(w, determines(X, fn(_first, F(_first, w)))), forall(w, determines(Y, F(w))))
_TABLE = fn(x, fn(y, E(given(mu, X, x), fn(_first, E(given(mu, Y, y), F(_first))))))
_TOGETHER, _BOUND = MU.E(F(o, o)), sqrt(2 * sigma**2 * I(mu, X, Y))


def _apart(body: Term) -> Term:
    return MU.E(E(mu, fn(v, body)))


@ENTRIES.state(
    "library/decoupled/values",
    "Decoupling",
    "such a quantity is a function of the two values",
    eq(_TABLE(X(o), Y(v)), F(o, v)),
    [*SEPARATE, possible, ZERO < mu(v)],
)
def values(P: Argument) -> None:
    left, right = given(mu, X, X(o)), given(mu, Y, Y(v))
    with P.assuming(ZERO < left(_first)), P.assuming(ZERO < right(_second)):
        P.show(eq(X(_first), X(o)), by=P.apply(given_support(mu=mu, X=X, x=X(o), o=_first)))
        P.show(eq(Y(_second), Y(v)), by=P.apply(given_support(mu=mu, X=Y, x=Y(v), o=_second)))
        each = P.calc(F(_first, _second)).eq(
            F(o, _second), by=P.apply(P.given(SEPARATE[1], *"wab")(w=_second, a=_first, b=o))
        )
        each.eq(F(o, v), by=P.apply(P.given(SEPARATE[2], *"wab")(w=o, a=_second, b=v)))
    P.calc(_TABLE(X(o), Y(v))).eq(E(left, fn(_first, E(right, fn(_second, F(o, v))))), by=each).eq(F(o, v))


def _on_values(P: Argument, *outer: Term) -> list[Lemma]:
    """The mean of the quantity, and those of these functions of it on two outcomes, in terms of the values."""
    same = values(mu=mu, X=X, Y=Y, F=F)
    with P.assuming(possible):
        diagonal = P.apply(same(o=o, v=o))
        with P.assuming(ZERO < mu(v)):
            each = P.apply(same(o=o, v=v))
    found = [P.show(eq(_apart(g(_TABLE(X(o), Y(v)))), _apart(g(F(o, v)))), by=each) for g in outer]
    return [P.show(eq(MU.E(_TABLE(X(o), Y(o))), _TOGETHER), by=diagonal), *found, each]


_MOMENT = _apart(exp(F(o, v)))


@ENTRIES.state(
    "library/decoupled/donsker-varadhan",
    "Donsker-Varadhan for information",
    "a mean is at most the information plus the log of the exponential moment on independent copies",
    _TOGETHER <= I(mu, X, Y) + log(_MOMENT),
    SEPARATE,
)
def donsker_varadhan(P: Argument) -> None:
    together, moment, _ = _on_values(P, fn(c, exp(c)))
    settle(P, ZERO < _MOMENT)
    P.calc(_apart(exp(_TABLE(X(o), Y(v))))).eq(_MOMENT, by=moment).le(exp(log(_MOMENT)))
    P.show(
        P.claim.conclusion, by=[together, P.apply(information_bounds_mean(mu=mu, X=X, Y=Y, F=_TABLE, c=log(_MOMENT)))]
    )


_UNDER_PRODUCT = forall(t, _apart(exp(t * F(o, v))) <= GAUSSIAN)


@ENTRIES.state(
    "library/decoupled/product",
    "Xu-Raginsky lemma",
    "for a quantity that is centred and subgaussian on independent copies",
    absolute(_TOGETHER) <= _BOUND,
    [*SEPARATE, _UNDER_PRODUCT],
)
def under_product(P: Argument) -> None:
    together, moment, _ = _on_values(P, fn(c, exp(t * c)))
    P.calc(_apart(exp(t * _TABLE(X(o), Y(v))))).eq(_apart(exp(t * F(o, v))), by=moment).le(
        GAUSSIAN, by=P.given(_UNDER_PRODUCT)
    )
    bound = P.apply(decoupling_information(mu=mu, X=X, Y=Y, F=_TABLE, sigma=sigma))
    P.show(P.claim.conclusion, by=[bound, together])


_ROOM, _PROXY = reals("k u")


def _at_each(formula: Term) -> Term:
    return forall(o, implies(possible, formula))


_MOMENT_AT = E(mu, fn(v, exp(t * F(o, v))))
_ONE_MOMENT = _at_each(_MOMENT_AT <= exp(_ROOM))


@ENTRIES.state(
    "library/decoupled/moment",
    "Donsker-Varadhan for information",
    "for a quantity with a bound on its exponential moment in Y at each value of X",
    t * _TOGETHER <= I(mu, X, Y) + _ROOM,
    [*SEPARATE, _ONE_MOMENT],
)
def by_one_moment(P: Argument) -> None:
    together, moment, _ = _on_values(P, fn(c, exp(t * c)))
    chain = P.calc(_apart(exp(t * _TABLE(X(o), Y(v))))).eq(MU.E(_MOMENT_AT), by=moment)
    chain.le(MU.E(exp(_ROOM)), by=P.given(_ONE_MOMENT)).eq(exp(_ROOM))
    bound = P.apply(information_bounds_mean(mu=mu, X=X, Y=Y, F=fn(x, fn(y, t * _TABLE(x, y))), c=_ROOM))
    P.calc(t * _TOGETHER).eq(t * MU.E(_TABLE(X(o), Y(o))), by=together).le(I(mu, X, Y) + _ROOM, by=bound)


_GROWTH = _ROOM + t**2 * _PROXY / 2
_ALL_MOMENTS = forall(t, implies(ZERO < t, _at_each(_MOMENT_AT <= exp(_GROWTH))))


@ENTRIES.state(
    "library/decoupled/all-moments",
    "Xu-Raginsky lemma",
    "with a constant factor on the subgaussian moments, as for the size of a subgaussian quantity",
    _TOGETHER <= sqrt(2 * _PROXY * (I(mu, X, Y) + _ROOM)),
    [*SEPARATE, ZERO <= _PROXY, ZERO <= _ROOM, _ALL_MOMENTS],
)
def by_all_moments(P: Argument) -> None:
    total = I(mu, X, Y) + _ROOM
    P.show(ZERO <= total)
    with P.assuming(ZERO < t):
        with P.assuming(possible):
            P.apply(P.given(_ALL_MOMENTS, "t", "o")(t=t, o=o))
        each = P.apply(by_one_moment(mu=mu, X=X, Y=Y, F=F, t=t, k=_GROWTH))
        P.show(t * _TOGETHER <= total + t**2 * _PROXY / 2, by=each)
    P.apply(subgaussian_tilt(v=_PROXY, b=total, a=_TOGETHER))


_C = var("C", arrow(O, O, BOOL))
_HIT = fn(o, fn(v, indicator(_C(o, v))))
_RARE = _at_each(E(mu, _HIT(o)) <= exp(-t))


@ENTRIES.state(
    "library/decoupled/event",
    "Change of measure for an event",
    "one that is rare at each value of X stays rare, unless the information is large",
    t * MU.E(_HIT(o, o)) <= I(mu, X, Y) + log(num(2)),
    [*(replace(formula, {F: _HIT}) for formula in SEPARATE), _RARE],
)
def rare_event(P: Argument) -> None:
    each = P.show(exp(t * _HIT(o, v)) <= 1 + exp(t) * _HIT(o, v), cases=[_C(o, v)])
    with P.assuming(possible):
        rare = P.apply(P.given(_RARE, "o")(o=o))
        chain = P.calc(E(mu, fn(v, exp(t * _HIT(o, v))))).le(E(mu, fn(v, 1 + exp(t) * _HIT(o, v))), by=each)
        chain.eq(1 + exp(t) * E(mu, _HIT(o))).le(1 + exp(t) * exp(-t), by=rare).le(exp(log(num(2))))
    P.apply(by_one_moment(mu=mu, X=X, Y=Y, F=_HIT, t=t, k=log(num(2))))


_EACH = _at_each(subgaussian(mu, F(o), sigma))


@ENTRIES.state(
    "library/decoupled/each",
    "Xu-Raginsky lemma",
    "for a quantity that is subgaussian in Y at each value of X",
    absolute(_TOGETHER - _apart(F(o, v))) <= _BOUND,
    [*SEPARATE, _EACH],
)
def at_each(P: Argument) -> None:
    together, mean, each = _on_values(P, fn(c, c))
    row = fn(v, _TABLE(X(o), Y(v)))
    with P.assuming(possible):
        centre = P.show(eq(E(mu, row), E(mu, F(o))), by=each)
        own = P.keep(unfolded(P.apply(P.given(_EACH, "o")(o=o)).theorem, ["subgaussian"]))
        chain = P.calc(E(mu, fn(v, exp(t * (row(v) - E(mu, row))))))
        chain.eq(E(mu, fn(v, exp(t * (row(v) - E(mu, F(o)))))), by=centre)
        chain.eq(E(mu, fn(v, exp(t * (F(o, v) - E(mu, F(o)))))), by=each).le(GAUSSIAN, by=own)
        P.show(subgaussian(mu, row, sigma), by=chain, unfold=subgaussian)
    bound = P.apply(decoupling_each(mu=mu, X=X, Y=Y, F=_TABLE, sigma=sigma))
    P.show(P.claim.conclusion, by=[bound, together, mean])


_members, (k, m, n, index) = var("X", arrow(O, REAL, REAL)), reals("k m n x")
_CHOSEN = series(indicator(eq(index, k)) * _members(o, k), k, m, n)


@ENTRIES.state(
    "library/decoupled/chosen",
    "Subgaussian variables",
    "the one that a fixed index picks out is subgaussian",
    MU.subgaussian(_CHOSEN, sigma),
    [dist(mu), forall(k, implies(integer(k), between(m, k, n), MU.subgaussian(_members(o, k), sigma)))],
    integers=[m, n],
    role="goal",
)
def chosen(P: Argument) -> None:
    inside = both(integer(index), between(m, index, n))
    with P.assuming(inside):
        P.show(between(m, index, n))
        same = P.show(eq(_CHOSEN, _members(o, index)), by=P.apply(single(a=_members(o), j=index, m=m, n=n)))
        P.show(MU.subgaussian(_members(o, index), sigma))
        P.show(P.claim.conclusion, by=same)
    with P.assuming(negation(inside)) as outside:
        with P.assuming(integer(k), between(m, k, n)) as each:
            with P.assuming(eq(index, k)) as equal:
                P.show(FALSE, by=[outside, P.show(inside, by=[equal, each])])
            P.show(eq(indicator(eq(index, k)) * _members(o, k), 0), cases=[eq(index, k)])
        none = P.apply(vanishing(a=_CHOSEN.args[0], m=m, n=n))
        flat = P.calc(MU.E(exp(t * (0 - MU.E(0))))).eq(1).le(GAUSSIAN)
        P.show(MU.subgaussian(ZERO, sigma), by=flat, unfold=subgaussian)
        P.show(P.claim.conclusion, by=none)
    P.show(P.claim.conclusion, cases=[inside])


_B, (a, d) = var("B", arrow(O, BOOL)), reals("a d")
_SIGNED = choose(_B(o), a + d, a - d)


@ENTRIES.state(
    "library/decoupled/bit",
    "Hoeffding's lemma",
    "for a quantity with two values, which a bit picks from",
    MU.subgaussian(_SIGNED, sigma),
    [dist(mu), -sigma <= d, d <= sigma],
)
def two_valued(P: Argument) -> None:
    P.show(between(a - sigma, _SIGNED, a + sigma), cases=[_B(o)])
    P.apply(hoeffding(mu=mu, f=_SIGNED, a=a - sigma, b=a + sigma, sigma=sigma))
