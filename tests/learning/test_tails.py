from fractions import Fraction
from math import comb

import pytest
from flint import arb, fmpq

from symbolic.learning.catalogue import tails
from symbolic.learning.engines.planner import Planner
from symbolic.learning.problems.reading import problem_from
from tests.learning.random_problems import random_problem

XOR = {"n": 2, "p": ["1/2", "1/2"], "loss": [[0, 1], [0, 0]], "learner": [[1, 0], [0, 1], [0, 1], [1, 0]]}


def exactly(atoms):
    return [(str(value.exact), str(chance.exact)) for value, chance in atoms]


def values(data, delta):
    planner = Planner(problem_from(data))
    return {entry.name: planner.plan(entry).run() for entry in tails.entries(delta)}


def test_the_laws_of_a_small_problem():
    found = tails.laws(problem_from(XOR))
    assert exactly(found.single_draw) == [("-1/2", "1/4"), ("0", "1/2"), ("1/2", "1/4")]


def test_one_draw_and_the_mean_given_the_sample_differ_on_the_partition_learner():
    found = tails.laws(problem_from({"n": 2, "learner": {"kind": "partition", "d": 3}}))
    assert exactly(found.given_sample) == [("-3/10", "1/2"), ("0", "1/8"), ("2/5", "3/8")]
    assert sum(chance.exact for value, chance in found.single_draw if value.exact >= fmpq(1, 4)) == fmpq(12, 35)


@pytest.mark.parametrize(("n", "d", "count"), [(1, 2, 1), (2, 2, 3), (2, 3, 105)])
def test_the_closed_forms_of_the_partition_learner_agree_with_enumeration(n, d, count):
    closed = {"n": n, "learner": {"kind": "partition", "d": d}}
    listed = closed | {"prior": [f"1/{count}"] * count}
    assert [*map(exactly, tails.laws(problem_from(closed)))] == [*map(exactly, tails.laws(problem_from(listed)))]
    first, second = (values(data, fmpq(9, 10)) for data in (closed, listed))
    assert all(first[name].ball.overlaps(second[name].ball) for name in first)


@pytest.mark.parametrize("n", range(1, 9))
def test_the_moment_bound_holds_at_small_n(n):
    moment = sum(comb(n, k) * Fraction(k, n) ** k * Fraction(n - k, n) ** (n - k) for k in range(n + 1))
    assert moment**2 <= 4 * n


def test_rare_samples_break_the_bounds_with_their_own_probability():
    found = values({"n": 4, "p": ["1/10", "9/10"], "loss": [[0, 1]], "learner": "erm"}, fmpq(1, 2))
    # The level is sqrt(log(8)/8) = 0.51, and the gap is 0.9 - k/4 when k examples are the second symbol.
    assert found["pac-bayes"].ball.overlaps((arb(8).log() / 8).sqrt())
    assert found["pac-bayes/violation"].exact == found["single-draw/violation"].exact == fmpq(1 + 4 * 9, 10**4)
    assert found["markov/violation"].exact == fmpq(1, 10**4)  # The level is sqrt(1/2).


@pytest.mark.parametrize("seed", range(25))
def test_each_bound_fails_with_probability_at_most_delta_and_matches_its_formula(seed):
    data, delta = random_problem(seed), fmpq(9, 10) if seed % 2 else fmpq(1, 5)
    found, planner = values(data, delta), Planner(problem_from(data))
    for entry in tails.entries(delta):
        if entry.name.endswith("/violation"):
            assert found[entry.name].ball < delta
        if entry.formula:
            meant = planner.formula(entry.formula).run()
            assert meant.ball.overlaps(found[entry.name].ball) or (meant.infinite and found[entry.name].infinite)
    gap = planner.formula("[gap]").run()
    for atoms in tails.laws(problem_from(data)):
        assert sum(chance for _, chance in atoms).ball.contains(1)
        assert sum(value * chance for value, chance in atoms).ball.overlaps(gap.ball)
