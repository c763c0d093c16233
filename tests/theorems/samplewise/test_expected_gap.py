from dataclasses import replace
from fractions import Fraction

import pytest

from symbolic.kernel.terms import num
from symbolic.language.probability import Tables
from symbolic.provers.steps.notation import sigma
from symbolic.provers.steps.statements import counterexample
from symbolic.theorems.library.subsets import m
from symbolic.theorems.samplewise import expected_gap, squared_gap_moments
from tests.theorems.sides import assert_sides, value_of

GAP, SQUARED = "abs(E[R - r_S])", "E[(R - r_S)^2]"
SIGMA = {sigma: Fraction(1, 2)}


@pytest.mark.parametrize(
    ("statement", "right"), [(expected_gap.xu_raginsky, "[xu-raginsky]"), (expected_gap.eq_1, "[samplewise/eq-1]")]
)
def test_the_bounds_on_the_expected_gap_are_those_of_the_catalogue(statement, right):
    assert_sides(statement, GAP, right, SIGMA)


@pytest.mark.parametrize("members", [1, 2])
def test_the_bound_by_subsets(members):
    right = f"subsets(sqrt(I(W; Z[u])/(2*{members})), u, {members})"
    assert_sides(expected_gap.eq_2, GAP, right, {**SIGMA, m: Fraction(members)})


@pytest.mark.parametrize(
    ("statement", "right"),
    [
        (squared_gap_moments.eq_5, "[samplewise/eq-5]"),
        (squared_gap_moments.eq_5_sharper, "(I(W; S) + log(2)/2)/n"),
        (squared_gap_moments.no_diagonal, "1/(4*n) + pairs(sqrt(I(W; Z[i], Z[k])/2), i, k)/n^2"),
    ],
)
def test_the_bounds_on_the_squared_gap(statement, right):
    assert_sides(statement, SQUARED, right)


def test_one_example_is_too_few_to_drop_the_diagonal():
    claim = squared_gap_moments.no_diagonal.claim
    identity = [[int(w == z) for z in range(3)] for w in range(3)]
    instance = Tables(1, [Fraction(1, 3)] * 3, identity, identity).instance()
    weakened = replace(claim, given=claim.given[:-1])
    refutation = counterexample(weakened, instance)
    assert refutation.proof.method == "counterexample"
    assert [value_of(side, instance) for side in claim.conclusion.args] == pytest.approx([4 / 9, 1 / 4])


@pytest.mark.parametrize("statement", [expected_gap.xu_raginsky, expected_gap.eq_1, expected_gap.eq_2])
def test_the_subgaussian_condition_is_needed(statement):
    claim = statement.claim
    weakened = replace(claim, given=tuple(given for given in claim.given if sigma not in given.free))
    values = {sigma: num(1) / 4, m: num(1)}
    instance = expected_gap.FIRST.instance({x: value for x, value in values.items() if x in claim.variables})
    assert counterexample(weakened, instance).proof.method == "counterexample"
