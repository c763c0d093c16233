"""Moment generating functions of sums of independent terms or martingale differences, and McDiarmid's inequality."""

from symbolic.kernel.terms import Term, fn, forall, implies, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import between, exp, integer, reals, series
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.notation import MU, VG, E, O, given, mu, o
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import generating
from symbolic.theorems.library.conditional_means import tower_with_factor
from symbolic.theorems.library.entropy import determines
from symbolic.theorems.library.independent_things import indep, product_of_two
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.series import range_induction

ENTRIES = Theorems(uses=[generating.ENTRIES])
X, Y, K = var("X", arrow(O, REAL)), var("Y", arrow(O, REAL)), var("K", arrow(O, VG))
k, m, n, v = reals("k m n v")
_w = var("w", O)
_TAKEN_OFF = MU.E(exp(X(o) + Y(o))) <= exp(v) * MU.E(exp(X(o)))


@ENTRIES.state(
    "library/mgf/finite-independent-term",
    "Moment generating function",
    "an independent term leaves the exponent as a factor",
    _TAKEN_OFF,
    [dist(mu), indep(fn(o, exp(X(o))), fn(o, exp(Y(o)))), MU.E(exp(Y(o))) <= exp(v)],
)
def independent_term(P: Argument) -> None:
    split = P.apply(product_of_two(mu=mu, f=exp(X(o)), g=exp(Y(o))))
    bound = P.calc(_TAKEN_OFF.args[0]).rewrite(law("exp-add")).eq(MU.E(exp(Y(o))) * MU.E(exp(X(o))), by=split)
    bound.le(_TAKEN_OFF.args[1])


_GIVEN = E(given(mu, K, K(o)), fn(_w, exp(Y(_w))))


@ENTRIES.state(
    "library/mgf/finite-martingale-term",
    "Azuma's step",
    "a term whose conditional moment generating function is bounded leaves the exponent as a factor",
    _TAKEN_OFF,
    [dist(mu), determines(K, fn(o, exp(X(o)))), forall(o, implies(possible, _GIVEN <= exp(v)))],
)
def martingale_term(P: Argument) -> None:
    tower = P.apply(tower_with_factor(mu=mu, K=K, h=exp(X(o)), f=exp(Y(o))))
    bound = P.calc(_TAKEN_OFF.args[0]).rewrite(law("exp-add")).eq(MU.E(exp(X(o)) * _GIVEN), by=tower)
    bound.le(MU.E(exp(X(o)) * exp(v))).eq(_TAKEN_OFF.args[1])


_TERMS, _BOUNDS = var("X", arrow(O, REAL, REAL)), var("v", arrow(REAL, REAL))
_j = var("j")


def _up_to(last: Term) -> Term:
    return series(_TERMS(o, _j), _j, m, last)


def _bounded(last: Term) -> Term:
    return MU.E(exp(_up_to(last))) <= exp(series(_BOUNDS(_j), _j, m, last))


_STEP = MU.E(exp(_up_to(k - 1) + _TERMS(o, k))) <= exp(_BOUNDS(k)) * MU.E(exp(_up_to(k - 1)))


@ENTRIES.state(
    "library/mgf/finite-term-by-term",
    "Azuma-Hoeffding",
    "if each term leaves the exponent as a factor, the logarithms of the factors add up",
    _bounded(n),
    [dist(mu), forall(k, implies(integer(k), between(m, k, n), _STEP))],
    integers=[m, n],
)
def term_by_term(P: Argument) -> None:
    with P.assuming(integer(k), k < m):
        P.calc(_bounded(k).args[0]).rewrite(law("series-empty")).eq(exp(0)).le(
            _bounded(k).args[1], by=law("series-empty")
        )
    with P.assuming(integer(k), m <= k, k <= n, _bounded(k - 1)):
        before, last = series(_BOUNDS(_j), _j, m, k - 1), P.apply(law("series-last")(f=_BOUNDS, m=m, n=k))
        bound = P.calc(_bounded(k).args[0]).rewrite(law("series-last")).le(_STEP.args[1])
        bound.le(exp(_BOUNDS(k)) * exp(before)).eq(exp(before + _BOUNDS(k))).eq(_bounded(k).args[1], by=last)
    P.apply(range_induction(C=fn(n, _bounded(n)), m=m, n=n))
