from fractions import Fraction

import sympy as sp

from symbolic.theorems import evidence
from symbolic.theorems.crosschecks.check import bounded

x = sp.Symbol("x")


def test_records():
    assert evidence.derivation({"f": x**2 / 3}) == [{"name": "f", "expression": "x**2/3"}]
    point = {x: Fraction(1, 2)}
    assert evidence.values({"f": x / 3}, point) == [{"name": "f", "at": "x = 1/2", "value": "0.1" + "6" * 48 + "7"}]
    record = evidence.monte_carlo("mean", x, point, lambda source, count: bounded(source.uniform(count)), draws=1000)
    assert record["draws"] == 1000 and Fraction(record["low"]) < point[x] < Fraction(record["high"])
