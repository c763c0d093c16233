from collections import Counter
from math import inf

import pytest
from flint import arb, fmpq

from symbolic.learning.engines import samples
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.values import total


def problem(n, learner, p=("1/2", 0, "1/3", "1/6")):
    return problem_from({"n": n, "p": list(p), "loss": [[0] * len(p), [1] * len(p)], "learner": learner})


def first_example(sample):
    return [1, 0] if sample[0] else [0, 1]


def test_a_type_weighs_as_much_as_its_sequences():
    by_counts = Counter()
    for drawn in samples.training_sets(problem(4, first_example)):
        assert drawn.row == first_example(drawn.sample)
        by_counts[drawn.counts] += drawn.weight
    types = list(samples.training_sets(problem(4, "erm")))
    assert {drawn.counts: drawn.weight for drawn in types} == by_counts
    assert len(types) == samples.count(problem(4, "erm"), 4) == 15
    assert total(by_counts.values()).exact == 1
    assert all(drawn.weight > 0 and tuple(map(drawn.sample.count, range(4))) == drawn.counts for drawn in types)


def test_long_weights_become_tight_balls():
    tiny = fmpq(1, 10**80)
    weights = [drawn.weight for drawn in samples.training_sets(problem(100, "erm", (str(tiny), str(1 - tiny))))]
    assert all(isinstance(weight, arb) for weight in weights)
    assert total(weights).ball.contains(1)
    assert total(weights).ball.rad() < 1e-60


@pytest.mark.parametrize(
    "data",
    [
        {"n": 100_000, "p": ["1/2"] * 2, "loss": [[0, 1]] * 2, "learner": first_example},
        {"n": 100_000, "p": ["1/100"] * 100, "loss": [[0] * 100], "learner": "erm"},
        {"n": 16, "learner": {"kind": "partition", "d": 10}},
    ],
)
def test_the_cost_of_an_absurd_size_is_infinite(data):
    assert samples.cost(problem_from(data)) == inf
