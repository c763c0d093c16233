import json
from decimal import Decimal
from pathlib import Path

import pytest
import sympy as sp

from symbolic.theorems.derivations import construction as c
from symbolic.theorems.derivations.construction import N, a, b, k, m, n
from symbolic.theorems.precision import decimal, exact

CASES = json.loads((Path(__file__).parents[2] / "cases/partition.json").read_text())["construction"]


def sign(size):
    return c.mean_sign().subs(m, size)


def test_closed_forms():
    assert sp.combsimp(1 - c.rho() - sp.factorial(N) / (sp.factorial(N - n) * N**n)) == 0
    assert sign(2 * m + 1) == 0
    assert sign(2 * m) == (-1) ** m * sp.binomial(N / 2, m) / sp.binomial(N, 2 * m)
    assert c.population_risk() == c.empirical_risk() == (1 - sign(n)) / 2
    distinct = 1 - c.rho()
    assert c.mutual_information() == distinct * sp.log(sp.binomial(N, n) / k)
    spread = distinct + (1 - distinct * (N - n) / (N - 1)) / n
    assert sp.cancel(c.gap_squared() - (1 - n / N) * (1 - sign(2 * n)) * spread / 4) == 0
    share = sp.Rational(3, 4)
    quarter = share**n + distinct * (share - sp.binomial(share * N, n) / sp.binomial(N, n))
    assert sp.expand(c.one_sided_quarter_loss() - quarter) == 0


def test_laws_add_up_and_give_the_closed_second_moment():
    def mean(quantity):
        total = sp.Sum(c.odd_blocks_law() * c.losses_law() * quantity, (a, 0, n), (b, 0, k))
        return exact(total, {n: 3, k: 4})

    assert mean(1) == 1
    assert mean((b / k - a / n) ** 2) == exact(c.gap_squared(), {n: 3, k: 4})


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"n{case['n']}-d{case['d']}")
def test_cases(case):
    point = {n: case["n"], k: 2 ** case["d"] // case["n"]}
    forms = {
        "rho": c.rho(),
        "c_n": sign(n),
        "c_2n": sign(2 * n),
        "mi": c.mutual_information(),
        "empirical_risk": c.empirical_risk(),
        "gap_squared": c.gap_squared(),
    }
    if point[k] % 4 == 0:
        forms["one_sided_quarter_loss"] = c.one_sided_quarter_loss()
    if point[k] <= 16:
        forms |= {"gap_abs": c.gap_abs(), "one_sided": c.one_sided(), "two_sided": c.two_sided()}
    for name, form in forms.items():
        value = exact(form, point)
        assert Decimal(decimal(value, {}, 25)) == Decimal(case["values"][name]), name
        if name in case.get("exact", {}):
            assert str(value) == case["exact"][name], name
