from fractions import Fraction
from itertools import product
from math import log, sqrt

import pytest

from symbolic.kernel.terms import FALSE, TRUE, num
from symbolic.language.probability import i, numbers, u
from symbolic.provers.steps.notation import a, b
from symbolic.theorems.samplewise.supersample_gap import FIRST_EXAMPLE
from symbolic.theorems.subset import individual_bits, subsets_of_bits
from symbolic.theorems.subset.setting import M, bits, bits_prior, learner, pairs, rho
from tests.theorems.sides import assert_sides, value_of

RANGE = {a: Fraction(0), b: Fraction(1)}
ERROR = "E(loss(W, T[1,1-J[1]]) - loss(W, T[1,J[1]]))"


@pytest.mark.parametrize(
    ("statement", "left", "right"),
    [
        (individual_bits.same_mean, "[gap]", "[gap]"),
        (individual_bits.by_pairs, "[gap]", "[gap]"),
        (individual_bits.one_pair, f"abs({ERROR})", "sqrt(2*I(W; J[1] | T[1]))"),
        (individual_bits.prop_3, "abs([gap])", "[subset/eq-7]"),
    ],
)
def test_the_sides_of_proposition_3_are_those_of_bounds(statement, left, right):
    assert_sides(statement, left, right, RANGE | {i: 0}, sizes=(2, 1))


def _given_the_rest(tables, subset, pairs, bits):
    """The law of W given the pairs and the bits outside the subset."""
    choices = list(product(*((0, 1) if inside else (bit,) for inside, bit in zip(subset, bits, strict=True))))
    samples = list(product(range(len(tables.p)), repeat=tables.n))
    rows = [
        tables.learner[samples.index(tuple(pair[c] for pair, c in zip(pairs, choice, strict=True)))]
        for choice in choices
    ]
    return numbers([sum(column) / len(rows) for column in zip(*rows, strict=True)])


def _with_constant_r(tables, size):
    flags = list(product((0, 1), repeat=tables.n))
    supersamples = list(product(product(range(len(tables.p)), repeat=2), repeat=tables.n))
    prior = tuple(
        tuple(tuple(_given_the_rest(tables, subset, pairs, bits) for bits in flags) for pairs in supersamples)
        for subset in flags
    )
    return RANGE | {
        M: Fraction(size),
        rho: numbers([1]),
        learner: (tuple(map(numbers, tables.learner)),),
        bits_prior: (prior,),
    }


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.parametrize("statement", [subsets_of_bits.eq_31, subsets_of_bits.prop_4])
def test_at_the_true_prior_proposition_4_is_the_bound_of_bounds(statement, size):
    values = lambda tables: _with_constant_r(tables, size)  # noqa: E731
    assert_sides(statement, "[gap]", f"[subset/eq-10/m={size}]", values, sizes=(2,), seeds=1, extra_sizes={"Aux": 1})


def test_the_conditional_bound_for_a_learner_that_copies_one_example():
    """Both pairs are (0, 1), so W is the first bit. The error on that pair is 1, and the information is log 2."""
    values = {M: num(1), a: num(0), b: num(1), u: (TRUE, FALSE), pairs: ((0, 1), (0, 1)), bits: (FALSE, FALSE)}
    instance = FIRST_EXAMPLE.instance(values)
    sides = [value_of(side, instance) for side in subsets_of_bits.eq_30.claim.conclusion.args]
    assert sides == pytest.approx([1, sqrt(2 * log(2))])
