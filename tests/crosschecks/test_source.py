import numpy as np

from symbolic.theorems.crosschecks.source import Source


def test_seeds():
    assert np.array_equal(Source(1).normal(5), Source(1).normal(5))
    assert not np.array_equal(Source(1).normal(5), Source(2).normal(5))


def test_zero_weights_are_never_drawn():
    weights = np.array([0, 1, 0, 2, 0])
    assert set(Source(0).choice(weights, 1000)) == {1, 3}
    assert set(Source(0).choice(np.tile(weights, (1000, 1)), 1000)) == {1, 3}


def test_marked_entries_come_first():
    orders = Source(0).orders(200, 4, np.array([False, True, False, True]))
    assert set(map(tuple, orders)) == {(1, 3, 0, 2), (1, 3, 2, 0), (3, 1, 0, 2), (3, 1, 2, 0)}
