import json
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
import sympy as sp
from sympy import exp, log

from symbolic.theorems.derivations import gaussian as G
from symbolic.theorems.derivations.gaussian import K, L, U, eta, g0, g1, p, r, sigma, w, x, y, zeta
from symbolic.theorems.precision import decimal

CASES = json.loads((Path(__file__).parents[2] / "cases/gaussian-kl.json").read_text())["points"]


def same(left, right):
    return sp.expand(left - right) == 0


def update(gradient):
    return G.theta - eta / K * ((K - 1) * G.g_rest + gradient)


def test_means():
    assert same(G.mean(), update((1 - U) * g0 + U * g1))
    assert same(G.prior_mean(), update((1 - p) * g0 + p * g1))
    assert same(G.mean_0(), update(g0))
    assert same(G.mean_1(), update(g1))


def test_kl():
    assert same(G.gaussian_kl(), (G.mu - G.nu) ** 2 / (2 * sigma**2))
    assert same(G.separation(), eta**2 * zeta**2 / (2 * sigma**2 * K**2))
    assert same(G.step_kl(), (U - p) ** 2 * G.separation())
    assert G.f() == x * r**2


def test_mixture_bound():
    assert same(G.mixture_bound(), -log((1 - p) * exp(-(U**2) * x) + p * exp(-((1 - U) ** 2) * x)))
    assert G.g() == -log(1 - r + r * exp(-x))
    assert G.mixture_bound_compact() == -log(abs(U - p) * exp(-x) + 1 - abs(U - p))


def test_likelihood_ratio():
    assert same(G.energy(), (G.theta_next - G.mean()) ** 2 / (2 * sigma**2))
    assert same(G.log_likelihood_ratio(), G.energy().subs(U, 0) - G.energy().subs(U, 1))


def test_crossover():
    assert G.crossover_polynomial() == sp.minimal_polynomial(G.crossover_root(), y) == y**3 - y**2 - y - 1
    assert G.crossover() ** 2 == 2 * G.crossover_x() == 8 * log(G.crossover_root())
    assert decimal(G.crossover(), {}, 40) == "2.207945404100393477909644028258860738556"
    half = {r: Fraction(1, 2)}
    assert decimal(G.f().subs(x, G.crossover_x()), half) == decimal(G.g().subs(x, G.crossover_x()), half)


def test_thresholds():
    unit = L * w * eta / (K * sigma)
    assert G.lipschitz_bound() == 2 * r * unit
    assert G.reduced_bound() == unit / sp.sqrt(2)
    assert G.dropped_gradient_bound() == unit / 2
    assert (G.threshold_8(), G.threshold_16()) == (sp.Rational(1, 8), sp.Rational(1, 16))


@pytest.mark.parametrize("case", CASES)
def test_cases(case):
    point = {x: Fraction(case["x"]), p: Fraction(case["pi"]), U: case["U"]}
    point[r] = abs(point[U] - point[p])
    assert Decimal(decimal(G.f(), point, 20)) == Decimal(case["f"])
    for form in (G.g(), G.mixture_bound(), G.mixture_bound_compact()):
        assert Decimal(decimal(form, point, 20)) == Decimal(case["g"])
