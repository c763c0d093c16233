"""Theorems A.2 and A.3, and the displays of their proofs."""

from dataclasses import replace
from fractions import Fraction

import pytest

from symbolic.kernel.documents import parse
from symbolic.kernel.limits import Rejected
from symbolic.kernel.replay import Verifier
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import FALSE, eq, negation, num, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import differs, total
from symbolic.language.probability import H, Z, i, k, loss, loss_in, w
from symbolic.language.writer import certificate, dumps
from symbolic.provers.steps.statements import counterexample
from symbolic.theorems.samplewise import absolute_gap, cross_term_given, ghost_gap, pairs_of_bits, single_bits
from symbolic.theorems.samplewise.pairs import XOR
from tests.theorems.sides import assert_sides, value_of

G2 = "[gap_squared]"
UNUSED = "avg(loss(W, T[i,1-J[i]]), i)"
B = f"E((r_S - {UNUSED})^2)"
D = "(loss(W, T[{0},J[{0}]]) - loss(W, T[{0},1-J[{0}]]))".format
CROSS_TERMS = f"pairs(E({D('i')}*{D('k')}), i, k)"
ROOTS = {
    53: "sqrt(2*I(Lambda[i], Lambda[k]; J[i], J[k]))",
    54: "E(sqrt(2*I(Lambda[i], Lambda[k]; J[i], J[k] @ T[i], T[k])))",
    55: "E(sqrt(2*I(Lambda[i], Lambda[k]; J[i], J[k] @ T)))",
    56: "E(sqrt(2*I(W; J[i], J[k] @ T[i], T[k])))",
    57: "E(sqrt(2*I(W; J[i], J[k] @ T)))",
}


@pytest.mark.parametrize(
    ("statement", "left", "right"),
    [
        (single_bits.theorem, G2, "[samplewise/eq-36]"),
        (single_bits.sharper, G2, "1/(4*n) + (2 - 1/n)*avg(E(sqrt(2*I(W; J[i] @ T))), i)"),
        (ghost_gap.by_unused_half, G2, f"2*{B} + 1/(2*n)"),
        (ghost_gap.unused_variance, f"E(({UNUSED} - R)^2)", "1/(4*n)"),
        (ghost_gap.by_jensen, G2, B),
        (ghost_gap.by_cross_terms, B, f"1/n + {CROSS_TERMS}/n^2"),
        (ghost_gap.by_mean_cross_term, B, f"1/n + {CROSS_TERMS}/n^2"),
    ],
)
def test_the_sides_are_those_of_bounds(statement, left, right):
    assert_sides(statement, left, right, sizes=(1, 2))


@pytest.mark.parametrize(("part", "number"), list(enumerate(ROOTS)))
def test_the_sides_of_theorem_a_3_are_those_of_bounds(part, number):
    options = {"sizes": (2,), "seeds": 1, "part": part}
    assert_sides(pairs_of_bits.theorem, G2, f"[samplewise/eq-{number}]", **options)
    assert_sides(pairs_of_bits.sharper, G2, f"1/n + pairs({ROOTS[number]}, i, k)/n^2", **options)


def test_a_third_pair_tells_the_whole_supersample_from_two_pairs():
    """At n = 2, (54) is (55), and (56) is (57)."""
    for number in (55, 57):
        root = ROOTS[number].replace("[i]", "[1]").replace("[k]", "[2]")
        statement = pairs_of_bits.CROSS_BOUNDS[number]
        assert_sides(statement, f"E({D(1)}*{D(2)})", root, {i: 0, k: 1}, sizes=(3,), seeds=1)


def test_the_sides_of_section_vi_are_those_of_bounds():
    right = "avg(sqrt(I(W; Z[i])/2), i)"
    assert_sides(absolute_gap.absolute_gap, "E(abs(R - r_S))", right, {var("sigma"): Fraction(1, 2)}, part=1)


def refuted_without(statement, given, instance):
    kept = tuple(other for other in statement.claim.given if other is not given)
    assert len(kept) == len(statement.claim.given) - 1
    built = counterexample(replace(statement.claim, given=kept), instance)
    document = certificate("test/falsified", built.claim, built.proof)
    return Verifier().document(parse(dumps(document))).verdict == "refuted"


@pytest.mark.parametrize(
    "statement", [single_bits.theorem, single_bits.sharper, pairs_of_bits.theorem, pairs_of_bits.sharper]
)
def test_each_theorem_is_false_for_a_loss_outside_the_unit_interval(statement):
    assert refuted_without(statement, loss_in(0, 1), XOR._replace(loss=[[0, 10], [0, 0]]).instance())


@pytest.mark.parametrize("statement", pairs_of_bits.CROSS_BOUNDS.values())
def test_a_diagonal_term_breaks_the_bound_on_a_cross_term(statement):
    constant = XOR._replace(learner=[[1, 0]] * 4)
    assert refuted_without(statement, differs(i, k), constant.instance({i: 0, k: 0}))


def test_the_absolute_gap_needs_the_empirical_risk_to_stay_below():
    statement = absolute_gap.absolute_gap
    assert refuted_without(statement, statement.claim.given[-1], XOR.instance({var("sigma"): num(1) / 2}))


j, pair = var("j", BOOL), var("pair", arrow(BOOL, Z))
h = var("h", arrow(H, BOOL, REAL))
d = loss(w, pair(j)) - loss(w, pair(negation(j)))


@pytest.mark.parametrize("mean", [0, h(w, FALSE) * total(j, d)])
def test_the_kernel_rejects_the_printed_step_from_49_to_51(mean):
    """f(w, j) is d(w, j) h(w, j), where h is a mean given J_i = j. That d sums to 0 over j is not enough."""
    with pytest.raises(Rejected, match="differ"):
        algebra(eq(total(j, d * h(w, j)), mean))


def test_the_kernel_accepts_that_step_if_the_second_factor_does_not_depend_on_the_bit():
    step = eq(total(j, d * h(w, FALSE)), 0)
    assert algebra(step).conclusion is step


def test_the_mean_that_51_drops_from_50_is_the_whole_left_side_on_the_parity_learner():
    left, right = cross_term_given.decoupled.claim.conclusion.args
    instance = XOR.instance({i: 0, cross_term_given.pairs: ((0, 1), (0, 1))})
    assert [value_of(term, instance) for term in (left, *right.args)] == [1 / 4, 0, 1 / 4]
