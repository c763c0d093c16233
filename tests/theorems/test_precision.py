from fractions import Fraction

import pytest
import sympy as sp

from symbolic.theorems.precision import PrecisionError, decimal, exact

x, n, i = sp.symbols("x n i")


def test_fifty_digits():
    assert decimal(sp.log(x), {x: 2}) == "0.69314718055994530941723212145817656807550013436026"
    assert decimal(x, {x: Fraction(1, 4)}) == "0.25" + "0" * 48
    assert decimal(x - 1, {x: 1}) == "0"


def test_cancellation_is_resolved():
    assert decimal(sp.exp(x) - 1, {x: Fraction(1, 10**300)}, 3) == "1.00e-300"
    assert decimal(sp.log(1 + x) + x, {x: Fraction(1, 10**400)}, 3) == "2.00e-400"


def test_sums_are_written_out():
    assert exact(sp.Sum(sp.binomial(n, i) * (-1) ** i, (i, 0, n)), {n: 0}) == 1
    assert exact(sp.Sum(i, (i, 3, n)), {n: 1}) == 0
    assert exact(sp.Sum(sp.Product(i, (i, 1, x)), (x, 0, n)), {n: 3}) == 10
    assert exact(sp.Sum(i, (i, 0, x), (x, 0, n)), {n: 3}) == 10


@pytest.mark.parametrize(
    ("expression", "point", "cause"),
    [
        (1 / x, {x: 0}, "no real value"),
        (sp.sqrt(x) ** 3, {x: -1}, "no real value"),
        (x + n, {x: 1}, "no value for n"),
        (sp.Sum(i, (i, 0, x)), {x: Fraction(1, 2)}, "not both integers"),
        (sp.sin(x), {x: 1}, "cannot evaluate"),
    ],
)
def test_errors(expression, point, cause):
    with pytest.raises(PrecisionError, match=cause):
        decimal(expression, point)
