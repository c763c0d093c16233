import json
from pathlib import Path

import pytest
import sympy as sp
from sympy import binomial, factorial, log

from symbolic.theorems.derivations import partition
from symbolic.theorems.derivations.partition import N, d, k, n
from symbolic.theorems.precision import decimal, exact

CASES = json.loads((Path(__file__).parents[2] / "cases/partition.json").read_text())["construction"]


def test_support_sizes():
    assert partition.support_marginal() == factorial(N) / (factorial(n) ** k * factorial(k))
    assert partition.support_given_sample() == factorial(N - n) * factorial(n) ** (1 - k) / factorial(k - 1)
    assert sp.combsimp(partition.support_ratio() / binomial(N - 1, n - 1)) == 1
    assert partition.kl() == log(partition.support_ratio())


def test_lower_bound():
    assert sp.simplify(partition.ratio_lower_bound() - n * (N - n + 1) ** n / (n**n * N)) == 0
    assert sp.expand(partition.kl_lower_bound() - (n * log(N - n + 1) - (n - 1) * log(n) - log(N))) == 0


def test_large_d():
    printed = (n - 1) * d * log(2) - n * log(n)
    assert sp.expand(partition.kl_lower_bound_large_d() - printed) == log(n)
    assert sp.expand(partition.kl_large_d() - (n - 1) * d * log(2)) == log(n) - log(factorial(n))
    point = {n: 4, d: 60, k: 2**58}
    assert decimal(partition.kl(), point, 12) == decimal(partition.kl_large_d(), point, 12)
    assert decimal(partition.kl_lower_bound(), point, 12) == decimal(partition.kl_lower_bound_large_d(), point, 12)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"n{case['n']}-d{case['d']}")
def test_cases(case):
    point = {n: case["n"], k: 2 ** case["d"] // case["n"]}
    assert exact(partition.support_ratio(), point) == int(case["exp_kl"])
    assert exact(partition.ratio_lower_bound(), point) <= int(case["exp_kl"])
    assert decimal(partition.kl(), point, 25) == case["values"]["kl"]
    if "support_marginal" in case:
        assert exact(partition.support_marginal(), point) == int(case["support_marginal"])
        assert exact(partition.support_given_sample(), point) == int(case["support_given_s"])
