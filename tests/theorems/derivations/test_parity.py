import json
from fractions import Fraction
from pathlib import Path

import pytest
import sympy as sp
from sympy import binomial as C

from symbolic.theorems.derivations import parity
from symbolic.theorems.derivations.parity import N0, N1, delta, i, m, n, u, v
from symbolic.theorems.precision import exact

CASES = json.loads((Path(__file__).parents[2] / "cases/partition.json").read_text())
K = N0 + N1


def test_summands():
    first = C(N1, 2 * u + 1) * C(N0, n - 2 * u - 1)
    second = C(N1 - 2 * u - 1, 2 * v + 1) * C(N0 - n + 2 * u + 1, n - 2 * v - 1)
    assert parity.q() == first * second / (C(K, n) * C(K - n, n))
    assert parity.q_prime() == first * first.subs(u, v) / C(K, n) ** 2
    assert parity.q_ratio() == C(K, n) / C(K - n, n) * second / first.subs(u, v)
    assert parity.mean().function == first / C(K, n)
    assert parity.covariance() + parity.mean() ** 2 == parity.both_odd()
    assert parity.both_odd().function == parity.q()


def test_gamma_forms():
    gamma = parity.gamma()
    assert gamma == sp.Sum((-1) ** i * C(N1, i) * C(N0, m - i), (i, 0, m)) / C(K, m)
    assert parity.mean_by_gamma() == (1 - gamma.subs(m, n)) / 2
    assert parity.covariance_by_gamma() == (gamma.subs(m, 2 * n) - gamma.subs(m, n) ** 2) / 4


def test_explicit_size():
    assert sp.cancel(parity.q_ratio_bound() - 1 / (1 - n**2 / (K - 2 * n + 1))) == 0
    assert sp.expand(parity.sufficient_size() - sp.ceiling((2 * n - 1 + n**2 * (1 + 1 / delta)) / 2)) == 0


@pytest.mark.parametrize("case", CASES["lemma_1"])
def test_cases(case):
    point = {n: case["n"], N0: case["N0"], N1: case["N1"]}
    assert str(exact(parity.mean(), point)) == str(exact(parity.mean_by_gamma(), point)) == case["mean_y"]
    assert str(exact(parity.covariance(), point)) == str(exact(parity.covariance_by_gamma(), point)) == case["cov"]
    assert str(exact(parity.both_odd(), point)) == case["both_odd"]
    for term in case["terms"]:
        for key, form in (("q", parity.q), ("q_prime", parity.q_prime), ("ratio", parity.q_ratio)):
            assert str(exact(form(), {**point, u: term["u"], v: term["v"]})) == term[key]


@pytest.mark.parametrize("case", CASES["lemma_1_thresholds"])
def test_thresholds(case):
    point = {n: case["n"], delta: Fraction(case["delta"]), N0: case["sufficient"], N1: case["sufficient"], u: 0, v: 0}
    assert exact(parity.sufficient_size(), point) == case["sufficient"]
    assert exact(parity.q_ratio(), point) <= exact(parity.q_ratio_bound(), point) <= 1 + point[delta]
