from fractions import Fraction

import numpy as np
import pytest

from symbolic.theorems.crosschecks.check import Disagreement, bounded, cross_check


def coin(source, count):
    return bounded(source.uniform(count) < 0.25)


def test_record_is_fixed_and_has_no_floats():
    record = cross_check("coin", Fraction(1, 4), coin, seed=1)
    assert record == {
        "name": "coin",
        "seed": 1,
        "draws": 50000,
        "method": "Hoeffding",
        "confidence": "0.999999",
        "estimate": "0.249",
        "low": "0.236",
        "high": "0.261",
    }


def test_wrong_value_is_caught():
    with pytest.raises(Disagreement, match=r"coin: the exact value 0\.28 is outside"):
        cross_check("coin", "0.28", coin)


def test_bad_experiments():
    with pytest.raises(ValueError, match="stated range"):
        bounded([0, 2])
    with pytest.raises(ValueError, match="must be positive"):
        cross_check("coin", 0, coin, draws=0)
    with pytest.raises(ValueError, match="10 finite numbers"):
        cross_check("short", 0, lambda source, count: bounded(np.zeros(3)), draws=10)
