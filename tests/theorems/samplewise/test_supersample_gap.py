import pytest

from symbolic.theorems.samplewise import supersample_gap as gap
from tests.theorems.sides import assert_sides

LEAST = "min([samplewise/eq-19], min([samplewise/eq-20], [samplewise/eq-21]))"
DIFFERENCE = "E(loss(W, T[1,J[1]]) - loss(W, T[1,1-J[1]]))"


@pytest.mark.parametrize("number", range(16, 22))
def test_the_sides_are_those_of_bounds(number):
    assert_sides(getattr(gap, f"eq_{number}"), "abs([gap])", f"[samplewise/eq-{number}]", sizes=(2, 1))


@pytest.mark.parametrize(
    ("statement", "left", "right"),
    [
        (gap.theorem, "abs([gap])", LEAST),
        (gap.eq_30, "-[gap]", "-[gap]"),
        (gap.eq_31, "-[gap]", "-[gap]"),
        (gap.eq_32, "-[gap]", "-[gap]"),
    ],
)
def test_the_sides_of_the_theorem_and_its_steps(statement, left, right):
    assert_sides(statement, left, right, sizes=(2,), seeds=1)


@pytest.mark.parametrize(
    ("statement", "left", "right"),
    [
        (gap.eq_33, f"abs({DIFFERENCE})", "sqrt(2*I(Lambda[1]; J[1]))"),
        (gap.eq_34, DIFFERENCE, DIFFERENCE),
        (gap.eq_35, DIFFERENCE, DIFFERENCE),
    ],
)
def test_the_sides_of_the_steps_on_one_pair(statement, left, right):
    assert_sides(statement, left, right, {gap.i: 0}, sizes=(2,), seeds=1)
