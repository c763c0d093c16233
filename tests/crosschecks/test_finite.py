from fractions import Fraction as F

import numpy as np
import pytest

from symbolic.theorems.crosschecks import finite
from symbolic.theorems.crosschecks.check import Disagreement, cross_check
from symbolic.theorems.crosschecks.source import Source

MISMATCH = [[0, 1], [1, 0]]
NOISY = finite.from_tables(1, [F(3, 4), F(1, 4)], MISMATCH, [[F(1, 2), F(1, 2)], [0, 1]])


@pytest.mark.parametrize(
    ("statistic", "value"),
    [
        (finite.population_risk, F(9, 16)),
        (finite.empirical_risk, F(3, 8)),
        (finite.gap, F(3, 16)),
        (finite.supersample_gap, F(3, 16)),
        (finite.gap_abs, F(3, 8)),
        (finite.gap_squared, F(3, 16)),
        (finite.gap_at_least(F(1, 4)), F(5, 8)),
        (finite.gap_at_least(F(1, 4), two_sided=True), 1),
    ],
)
def test_statistics(statistic, value):
    experiment = finite.experiment(NOISY, statistic)
    cross_check("right", value, experiment)
    with pytest.raises(Disagreement):
        cross_check("wrong", value - F(1, 20), experiment)


def test_rows_are_in_lexicographic_order():
    first = finite.from_tables(2, [F(1, 2), F(1, 2)], MISMATCH, [[1, 0], [1, 0], [0, 1], [0, 1]])
    runs = finite.run(first, Source(0), 100)
    assert np.array_equal(runs.losses[:, 0], runs.sample[:, 0])
    assert np.array_equal(np.take_along_axis(runs.supersample, runs.bits[..., None], 2)[..., 0], runs.sample)


@pytest.mark.parametrize(
    ("p", "loss", "learner", "place"),
    [
        ([1, 1], MISMATCH, MISMATCH, "p"),
        ([1, 0], [[0, 2], [0, 0]], MISMATCH, "loss"),
        ([1, 0], MISMATCH, [[1, 0]], "learner"),
    ],
)
def test_bad_tables(p, loss, learner, place):
    with pytest.raises(ValueError, match=f"^{place}:"):
        finite.from_tables(1, p, loss, learner)
