import json
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest
from flint import fmpq

from symbolic.learning.catalogue.later import Marginals
from symbolic.learning.catalogue.later.entries import ENTRIES
from symbolic.learning.engines.planner import Planner
from symbolic.learning.problems.learners import Function
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.values import Skipped
from tests.learning.random_problems import random_problem

LINES = (Path(__file__).parents[1] / "cases" / "later-problems.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
BY_NAME = {entry.name: entry for entry in ENTRIES}
INTERPOLATING = {"ecmi-interpolating", "ecmi-interpolating/conditional"}
# By listing every supersample and selection in mpmath at 50 digits, with a ternary search for the infimum.
CONDITIONAL = {
    "later-majority": {"ecmi-linear/conditional": "0.42694497216837618865"},
    "later-maximum-empty-cells": {"ecmi-linear/conditional": "0.89997568640641171435"},
    "later-memoriser-interpolating": {
        "ecmi-linear/conditional": "1.0523832961846033243",
        "ecmi-interpolating/conditional": "0.5546875",
    },
    "later-gibbs": {"ecmi-linear/conditional": "0.24571528155629160003"},
    "later-ordered-table-range": {"ecmi-linear/conditional": "0.8899714312416623119"},
}


def values(problem, names=BY_NAME):
    planner, found = Planner(problem), {}
    for name in names:
        try:
            found[name] = planner.plan(BY_NAME[name]).run()
        except Skipped:
            continue
    return found


def agree(a, b):
    return (a.infinite and b.infinite) or (a.ball.overlaps(b.ball) and a.ball.rad() + b.ball.rad() < 1e-20)


@pytest.mark.parametrize("name", CASES)
def test_the_reference_values(name):
    expected, found = CASES[name]["values"] | CONDITIONAL[name], values(problem_from(CASES[name]["problem"]))
    assert set(found) == set(expected) - {"gap"}
    for key, value in found.items():
        low, high, reference = Decimal(value.lo), Decimal(value.hi), Decimal(expected[key])
        if reference.is_infinite():
            assert low == high == reference
        else:
            assert high - low < Decimal("1e-25"), key
            assert abs(low - reference) <= abs(reference) * Decimal("1e-19"), key


def test_rational_values_are_exact():
    found = values(problem_from(CASES["later-maximum-empty-cells"]["problem"]))
    assert (found["total-variation"].exact, found["wasserstein"].exact) == (fmpq(10, 27), fmpq(13, 54))
    found = values(problem_from(CASES["later-memoriser-interpolating"]["problem"]))
    assert found["ecmi-interpolating"].exact == fmpq(13, 32)


@pytest.mark.parametrize("learner", [[["1/3", "2/3"]] * 4, {"kind": "gibbs", "beta": 0}])
def test_a_learner_that_ignores_the_data_gets_exact_zeros(learner):
    found = values(problem_from({"n": 2, "p": ["1/5", "4/5"], "loss": [[0, 1], ["1/2", 0]], "learner": learner}))
    assert set(BY_NAME) - set(found) == {"gibbs-exact", *INTERPOLATING}
    assert {name: value.exact for name, value in found.items()} == dict.fromkeys(found, 0)


@pytest.mark.parametrize("seed", range(24))
def test_each_bound_lies_above_what_it_bounds(seed):
    problem = problem_from(random_problem(seed))
    gap, found = Planner(problem).formula("E(R - r_S)").run(), values(problem)
    assert set(BY_NAME) - set(found) <= {"gibbs-exact", *INTERPOLATING}
    for name, value in found.items():
        assert value.infinite or value.ball.rad() < 1e-20, name
        assert (value - (gap if BY_NAME[name].bounds == "gap" else abs(gap))).ball > -1e-15, name
    assert agree(found.get("gibbs-exact", gap), gap)
    for name in (name for name in found if name.endswith("/conditional")):
        assert (found[name] - found[name.removesuffix("/conditional")]).ball > -1e-15, name


@pytest.mark.parametrize("name", ["ecmi-linear", "ecmi-interpolating", "ecmi-binary-kl"])
def test_a_form_without_the_conditioning_says_so_and_names_the_one_with_it(name):
    assert "not given the supersample" in BY_NAME[name].description
    assert BY_NAME[f"{name}/conditional"].name in BY_NAME[name].conditions


@pytest.mark.parametrize("seed", range(3, 9))
def test_each_part_agrees_with_its_meaning(seed):
    problem = problem_from(random_problem(seed))
    engine, meaning = Marginals(problem), Planner(problem, engines=False)
    for part in Marginals.PARTS:
        assert agree(engine.plan(part, 0).run(), meaning.formula(part).run()), part


@pytest.mark.parametrize(
    "data",
    [
        {"n": 4, "p": ["1/2", "1/3", "1/6"], "loss": [[0, 1, "1/2"], [1, 0, 0], [1, "1/4", 0]], "learner": "erm"},
        {"n": 1, "learner": {"kind": "partition", "d": 2}},
        {"n": 2, "learner": {"kind": "partition", "d": 2}},
    ],
)
def test_types_and_symmetry_agree_with_every_sequence(data):
    problem = problem_from(data)
    quick, plain = values(problem), values(replace(problem, learner=Function(problem.learner.row)))
    assert set(quick) == set(plain)
    assert [name for name in quick if not agree(quick[name], plain[name])] == []


def test_the_gibbs_identity_holds_at_a_large_n():
    learner = {"kind": "gibbs", "beta": 4}
    problem = problem_from({"n": 500, "p": ["1/3", "2/3"], "loss": [[0, 1], [1, 0]], "learner": learner})
    found = values(problem, ["gibbs-exact", "total-variation"])
    assert found["gibbs-exact"].ball.overlaps(found["total-variation"].ball)  # Both equal the gap for this loss.
    assert found["gibbs-exact"].ball.rad() < 1e-9


def test_every_source_says_what_is_unchecked():
    assert all("unchecked" in entry.source for entry in ENTRIES)
