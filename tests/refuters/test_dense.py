from itertools import product

import numpy as np
import pytest

from symbolic.learning.problems.reading import problem_from
from symbolic.refuters.problems.batch import Batch
from symbolic.refuters.problems.dense import LEARNERS, drawn, frequencies, joined, restricted
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.rounding import DENOMINATORS, on_grid, written
from symbolic.refuters.problems.variation import neighbours

SHAPES = [(1, 1, 1), (1, 3, 2), (2, 2, 1), (2, 3, 4), (3, 2, 3)]
FLAGS = ("deterministic", "order_free", "zero_one", "interpolating")


def every_family(shape):
    rng = np.random.default_rng(0)
    batch = joined([drawn(family, shape, 4, rng) for family in LEARNERS])
    return joined([batch, neighbours(batch, 1, rng, with_prior=True)])


def assert_in_class(batch, restrictions):
    n, symbols, hypotheses = batch.shape
    for law in (batch.p, batch.learner, batch.prior):
        assert (law >= 0).all() and np.allclose(law.sum(axis=-1), 1)
    assert ((batch.loss >= 0) & (batch.loss <= 1)).all()
    assert not restrictions.deterministic or np.isin(batch.learner, (0, 1)).all()
    assert not restrictions.zero_one or np.isin(batch.loss, (0, 1)).all()
    if restrictions.order_free:
        table = batch.learner.reshape(len(batch), *[symbols] * n, hypotheses)
        assert all((table == table.swapaxes(1, i)).all() for i in range(1, n + 1))
    if restrictions.interpolating:
        assert not (batch.learner * (frequencies(n, symbols) @ batch.loss.transpose(0, 2, 1))).any()


@pytest.mark.parametrize("shape", SHAPES)
def test_drawing_changing_and_rounding_keep_to_every_class(shape):
    free = every_family(shape)
    for flags in product((False, True), repeat=4):
        restrictions = Restrictions(**dict(zip(FLAGS, flags, strict=True)))
        batch = restricted(free, restrictions)
        assert_in_class(batch, restrictions)
        again = restricted(batch, restrictions)
        assert np.allclose(again.learner, batch.learner) and (again.loss == batch.loss).all()
        for denominator in (2, 60, DENOMINATORS[-1]):
            assert_in_class(on_grid(batch, denominator), restrictions)


@pytest.mark.parametrize("denominator", DENOMINATORS)
def test_a_written_problem_is_exact_and_near(denominator):
    batch = every_family((2, 3, 3))[::23]
    for row in range(len(batch)):
        read = Batch.of(problem_from(written(on_grid(batch[[row]], denominator), denominator, with_prior=True)))
        for part in ("p", "loss", "learner", "prior"):
            assert np.abs(getattr(read, part)[0] - getattr(batch, part)[row]).max() <= 1.001 / denominator


@pytest.mark.parametrize("sizes", [range(3), range(3, 3), range(1, 9, 2)])
def test_sizes_must_be_an_interval_of_positive_numbers(sizes):
    with pytest.raises(ValueError, match="symbols"):
        Restrictions(symbols=sizes)
