from fractions import Fraction

import pytest

from symbolic.theorems.samplewise import pair_consequences, pairs
from tests.theorems.sides import assert_sides

SHARPER = "1/(4*n) + pairs(sqrt(I(W; Z[i], Z[k])/2), i, k)/n^2 + sum(sqrt(I(W; Z[i])/2), i, 1, n)/n^2"
NUMBERS = {pair_consequences.m: Fraction(3), pair_consequences.epsilon: Fraction(1, 10)}


@pytest.mark.parametrize(
    ("statement", "left", "right", "part"),
    [
        (pairs.theorem_v_1, "[gap_squared]", "[samplewise/eq-22]", None),
        (pairs.sharper, "[gap_squared]", SHARPER, None),
        (pair_consequences.higher_moments, "E((R - r_S)^3)", "[samplewise/eq-22]", 1),
        (pair_consequences.single_draw, "Pr(abs(R - r_S) >= 1/10)", "100*[samplewise/eq-22]", None),
        (pair_consequences.pac_bayes, "Pr(abs(E(R - r_S | S)) >= 1/10)", "100*[samplewise/eq-22]", None),
    ],
)
def test_the_sides_are_those_of_bounds(statement, left, right, part):
    assert_sides(statement, left, right, NUMBERS, sizes=(1, 2, 3), seeds=3, part=part)
