"""What the claims about one SGLD step share: its variables, its means as printed, and a point to evaluate it at."""

from collections.abc import Mapping
from fractions import Fraction

import sympy as sp

from symbolic.kernel.terms import Operand, Term, num
from symbolic.language.functions import PI, exp, reals, sqrt
from symbolic.language.writer import Document
from symbolic.numerics.sympy_bridge import to_term
from symbolic.theorems import evidence
from symbolic.theorems.crosschecks.gaussian import Step
from symbolic.theorems.derivations import gaussian
from symbolic.theorems.precision import Point, exact

theta, eta, sigma, K, g0, g1, g_rest, U, p = reals("theta eta sigma K g0 g1 g_rest U p")
GIVEN = (sigma > 0, K >= 1)
NOTATION = (
    "This is one coordinate; the noise is isotropic, so coordinates add. K is the batch size, g0 and g1 are the "
    "gradients at the two candidates, g_rest is the mean of the others, p is the paper's pi, and sigma^2 is the "
    "variance of the noise."
)
X_AND_R = "x is eta^2 |zeta|^2 / (2 sigma^2 K^2), p is the paper's pi, and r is |U - p|."

_STEP = Step(theta=[1], candidates=([4], [1]), others=[[2]], eta=0.5, sigma=0.5, bit=1)
_ESTIMATE = Fraction(1, 4)
SIMULATED = (_STEP, float(_ESTIMATE))
_EXAMPLE: Point = {
    gaussian.theta: Fraction(_STEP.theta[0]),
    gaussian.theta_next: 0,
    gaussian.eta: Fraction(_STEP.eta),
    gaussian.sigma: Fraction(_STEP.sigma),
    gaussian.K: 1 + len(_STEP.others),
    gaussian.g0: Fraction(_STEP.candidates[0][0]),
    gaussian.g1: Fraction(_STEP.candidates[1][0]),
    gaussian.g_rest: Fraction(_STEP.others[0][0]),
    gaussian.U: _STEP.bit,
    gaussian.p: _ESTIMATE,
    gaussian.L: 4,
    gaussian.w: 1,
}


def mean(weight: Operand) -> Term:
    """(32) at the weight U, (33) at p, (35) at 0 and (36) at 1."""
    return theta - eta / K * ((K - 1) * g_rest + (num(1) - weight) * g0 + weight * g1)


def density(centre: Term, at: Term) -> Term:
    return exp(-((at - centre) ** 2) / (2 * sigma**2)) / (sigma * sqrt(2 * PI))


def translated(form: sp.Expr) -> Term:
    """With zeta written as the difference of the two gradients."""
    return to_term(form, {gaussian.zeta: g0 - g1})


def example(*forms: sp.Expr) -> Point:
    """The simulated step, as values for the symbols of these forms."""
    point = dict(_EXAMPLE)
    point[gaussian.zeta] = exact(gaussian.g0 - gaussian.g1, point)
    point[gaussian.x] = exact(gaussian.separation(), point)
    point[gaussian.r] = exact(sp.Abs(gaussian.U - gaussian.p), point)
    return {symbol: value for symbol, value in point.items() if any(form.has(symbol) for form in forms)}


def witness(*variables: Term) -> dict[Term, Term]:
    """The simulated step, as values for these variables."""
    by_name = {symbol.name: value for symbol, value in _EXAMPLE.items()}
    return {variable: to_term(sp.Rational(by_name[variable.data])) for variable in variables}


def derivations(forms: Mapping[str, sp.Expr]) -> Document:
    """Each form, and its value at the simulated step."""
    return {"derivation": evidence.derivation(forms), "values": evidence.values(forms, example(*forms.values()))}
