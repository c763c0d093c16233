from math import log

import pytest
from flint import arb, fmpq

from symbolic.learning.engines import laws

HALF, THIRD = fmpq(1, 2), fmpq(1, 3)


def test_divergence():
    fair, sure = {0: HALF, 1: HALF}, {0: fmpq(1), 1: fmpq(0)}
    assert float(laws.divergence(sure, fair)) == pytest.approx(log(2))
    assert laws.divergence(fair, fair).exact == 0
    assert laws.divergence(fair, sure).infinite and laws.divergence(fair, {0: fmpq(1)}).infinite


def test_information_vanishes_exactly_for_independent_laws():
    joint = {(0, 0): THIRD, (1, 1): 2 * THIRD}
    assert laws.marginals(joint) == ({0: THIRD, 1: 2 * THIRD},) * 2
    assert float(laws.information(joint)) == pytest.approx(log(3) - 2 / 3 * log(2))
    assert laws.information(laws.independent(joint)).exact == 0
    assert laws.information({(0, 0): arb(THIRD), (0, 1): arb(2 * THIRD)}).exact == 0


def test_a_mass_that_may_be_zero_is_enclosed():
    ball = laws.relative_entropy([(arb(0, 1e-10), HALF)]).ball
    assert ball.contains(0) and ball.contains(1e-10 * log(2e-10)) and abs(ball) < 1e-4


def test_a_reference_mass_that_may_be_zero_decides_nothing():
    value = laws.relative_entropy([(HALF, arb(0, 1e-10))])
    assert (value.lo, value.hi) == ("-inf", "inf")
