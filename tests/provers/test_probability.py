import json
from fractions import Fraction
from pathlib import Path

import pytest
from flint import fmpq

from symbolic.kernel.claims import Claim
from symbolic.kernel.terms import eq, var
from symbolic.kernel.verdicts import evaluator_at
from symbolic.language.functions import absolute, indicator, pair, sqrt, total
from symbolic.language.probability import (
    LAWS,
    PROBLEM,
    SAMPLE,
    STANDARD,
    SUPERSAMPLE,
    Q,
    Tables,
    average,
    divergence,
    i,
    k,
    loss_in,
    marginal,
    n,
    over_pairs,
    over_subsets,
    p,
    u,
)
from symbolic.theorems.samplewise.supersample_bounds import BOUNDS

LINES = (Path(__file__).parents[1] / "cases/problems.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
E, I, KL, S, W = STANDARD.E, STANDARD.I, STANDARD.KL, STANDARD.S, STANDARD.W
T, J = SUPERSAMPLE.T, SUPERSAMPLE.J

QUANTITIES = [
    ("gap", E(STANDARD.gap)),
    ("gap", SUPERSAMPLE.E(SUPERSAMPLE.gap)),
    ("gap", -SUPERSAMPLE.E(average(i, SUPERSAMPLE.difference(i)))),
    ("gap_abs", E(absolute(STANDARD.gap))),
    ("gap_squared", E(E(STANDARD.gap**2, given=S))),
    ("empirical_risk", E(STANDARD.r)),
    ("population_risk", E(STANDARD.R)),
    ("mi", I(W, S)),
    ("mi", E(KL(W, STANDARD.law(W), given=S))),
    ("mi", E(divergence(Q(S), marginal(p, Q)))),
    ("mi", E(divergence(STANDARD.law(W, given=S), STANDARD.law(W)))),
    ("mi_individual", average(i, I(W, S(i)))),
    ("mi_individual", over_subsets(1, total(i, indicator(u(i)) * I(W, S(i))))),
    ("cmi", SUPERSAMPLE.E(SUPERSAMPLE.I(SUPERSAMPLE.W, J, given=T))),
    ("samplewise/eq-22", 1 / n + over_pairs(sqrt(2 * I(W, pair(S(i), S(k))))) / n**2),
    *((f"samplewise/eq-{number}", bound) for number, bound in BOUNDS.items()),
]


def tables(name):
    problem = CASES[name]["problem"]
    loss, learner = ([[*map(Fraction, row)] for row in problem[key]] for key in ("loss", "learner"))
    return Tables(problem["n"], [*map(Fraction, problem["p"])], loss, learner)


def evaluator(instance):
    return evaluator_at(Claim(LAWS[0], PROBLEM), instance)


@pytest.mark.parametrize("name", ["xor", "asymmetric-table", "one-example-with-zeros"])
def test_quantities_have_the_reference_values(name):
    holds = evaluator(tables(name).instance()).holds
    assert all(map(holds, (*LAWS, loss_in(0, 1))))
    for key, term in QUANTITIES:
        value = fmpq(*Fraction(CASES[name]["values"][key]).as_integer_ratio())
        assert holds(absolute(term - value) <= abs(value) / 10**24), key


def test_the_givens_reject_what_is_not_a_problem():
    good = tables("xor")
    assert not evaluator(good._replace(p=[1, 1]).instance()).holds(LAWS[0])
    assert not evaluator(good._replace(learner=[[1, 0]] * 3 + [[2, -1]]).instance()).holds(LAWS[1])
    assert not evaluator(good._replace(loss=[[0, 2], [0, 0]]).instance()).holds(loss_in(0, 1))


def test_the_first_example_is_the_most_significant_in_the_learners_rows():
    sample, hypothesis = var("sample", SAMPLE), var("hypothesis", W.type)
    holds = evaluator(tables("asymmetric-table").instance({sample: (1, 0, 0), hypothesis: 2})).holds
    assert holds(eq(STANDARD.at(S, sample).Pr(eq(W, hypothesis)), fmpq(1, 2)))


def test_surely_ignores_only_outcomes_of_weight_zero():
    holds = evaluator(tables("one-example-with-zeros").instance()).holds
    assert holds(STANDARD.surely(Q(S, W) > 0))
    assert not holds(STANDARD.surely(Q(S, W) > fmpq(1, 10)))
