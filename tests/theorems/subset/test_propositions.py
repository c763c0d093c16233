"""Lemma 1, Propositions 1, 2 and 5 and (11) say what the paper says, and fail when they are falsified."""

import math
from dataclasses import replace
from fractions import Fraction

import pytest

import symbolic
from symbolic.kernel import terms
from symbolic.kernel.claims import Instance
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.terms import ONE, ZERO, fn, num, var
from symbolic.language.functions import choose, total
from symbolic.language.probability import Q, Tables, i, n, numbers, s, u, w
from symbolic.provers.steps.examples import decided
from symbolic.provers.steps.notation import a, b, mu, sigma
from symbolic.provers.steps.statements import counterexample
from symbolic.theorems.subset import decoupling, individual, outside_root, random_index, random_subset, subset_steps
from symbolic.theorems.subset.examples import example
from symbolic.theorems.subset.priors import TRUE_PRIOR
from symbolic.theorems.subset.setting import M, aux, bits, bits_prior, given_R, learner, pairs, rho, sample_prior
from tests.theorems.sides import assert_sides, random_tables, value_of

HALF, THIRD = Fraction(1, 2), Fraction(1, 3)
selected = DEFINITIONS["selected"]
fresh = var("fresh", bits.type)
TRUE_PRIORS = {
    sample_prior: given_R(TRUE_PRIOR),
    bits_prior: fn(
        pairs,
        fn(bits, fn(w, total(fresh, learner(aux, selected(pairs, fn(i, choose(u(i), fresh(i), bits(i)))), w)) / 2**n)),
    ),
}


def with_priors(term, priors):
    return terms.replace(term, {prior: fn(aux, fn(u, table)) for prior, table in priors.items()})


@pytest.mark.parametrize(
    ("statement", "left", "right"),
    [
        (individual.prop_1, "abs([gap])", "[subset/eq-3]"),
        (individual.eq_24, "abs(E(R - loss(W, Z[1])))", "sqrt(I(W; Z[1])/2)"),
    ],
)
def test_the_sides_of_proposition_1_are_those_of_bounds(statement, left, right):
    assert_sides(statement, left, right, {sigma: HALF, i: 0})


@pytest.mark.parametrize(
    ("statement", "m", "right"),
    [
        (random_subset.prop_2, 1, "[subset/eq-5/m=1]"),
        (random_subset.prop_2, 2, "[subset/eq-5/m=2]"),
        (random_subset.eq_27, 1, "[subset/eq-5/m=1]"),
        (outside_root.repaired, 1, "2*[subset/eq-11/true-prior]"),
        (outside_root.with_true_prior, 1, "[subset/eq-11/true-prior]"),
        (random_index.prop_5, 1, "[subset/eq-12/m=1]"),
        (random_index.prop_5, 2, "[subset/eq-12/m=2]"),
    ],
)
def test_the_sides_are_the_means_over_R_of_those_of_bounds(statement, m, right):
    first = random_tables(0)
    problems = [(THIRD, first), (1 - THIRD, first._replace(learner=[*first.learner[1:], first.learner[0]]))]
    learners = tuple(tables.instance().values[Q] for _, tables in problems)
    others = {rho: numbers([THIRD, 1 - THIRD]), learner: learners, M: num(m), sigma: num(1) / 2, a: ZERO, b: ONE}
    instance = first.instance(others)
    instance.sizes["Aux"] = 2
    define = {"left": "[gap]", "right": right}
    found = [(weight, symbolic.bounds(tables._asdict(), only=["gap"], define=define)) for weight, tables in problems]
    for side, name in zip(with_priors(statement.claim.conclusion, TRUE_PRIORS).args, define, strict=True):
        expected = sum(weight * float(table[name]) for weight, table in found)
        assert expected and value_of(side, instance) == pytest.approx(expected, abs=1e-10)


def test_the_sides_of_lemma_1_are_those_of_a_direct_sum():
    joint, q, f = [[Fraction(k, 10) for k in row] for row in ([1, 4], [3, 2])], [THIRD, 1 - THIRD], [[2, -1], [0, 3]]
    cells = [(0, 0), (0, 1), (1, 0), (1, 1)]
    values = {mu: numbers([joint[x][y] for x, y in cells]), decoupling.X: (0, 0, 1, 1), decoupling.Y: (0, 1, 0, 1)}
    values |= {decoupling.q: numbers(q), decoupling.f: tuple(map(numbers, f)), sigma: num(3)}
    instance = Instance(values, {"O": 4, "A": 2, "B": 2})
    divergence = sum(joint[x][y] * math.log(joint[x][y] / (sum(joint[x]) * q[y])) for x, y in cells)
    left, right = (value_of(side, instance) for side in decoupling.lemma_1.claim.conclusion.args)
    assert left == pytest.approx(abs(sum(joint[x][y] * f[x][y] for x, y in cells)))
    assert right == pytest.approx(math.sqrt(18 * divergence))


@pytest.mark.parametrize(
    ("statement", "prior", "peeking"),
    [
        (outside_root.repaired, sample_prior, learner(aux)),
        (random_index.prop_5, bits_prior, fn(pairs, fn(bits, learner(aux, selected(pairs, bits))))),
    ],
)
def test_a_prior_that_looks_at_the_subset_breaks_the_bound(statement, prior, peeking):
    claim = statement.claim
    instance = example(claim.conclusion)
    givens = [with_priors(given, {prior: peeking}) for given in claim.given]
    assert sum(not decided(instance, given, []) for given in givens) == 1
    assert not decided(instance, with_priors(claim.conclusion, {prior: peeking}), [])


_LEANING = [Fraction(11, 20), Fraction(9, 20)]
NEARLY_BLIND = Tables(1, [HALF, HALF], [[0, 1], [1, 0]], [_LEANING, _LEANING[::-1]])


@pytest.mark.parametrize(
    "statement", [individual.prop_1, subset_steps.eq_26, random_subset.prop_2, outside_root.with_true_prior]
)
def test_the_constant_cannot_be_lowered_by_one_percent(statement):
    left, right = statement.claim.conclusion.args
    claim = replace(statement.claim, conclusion=left <= right * 99 / 100)
    problem, start = NEARLY_BLIND.instance(), example(claim.conclusion)
    changes = problem.values | {learner: (problem.values[Q],) * 2, u: (terms.TRUE,), s: (0,)}
    instance = Instance({x: (start.values | changes)[x] for x in claim.variables}, start.sizes | problem.sizes)
    assert counterexample(claim, instance).proof.method == "counterexample"


def test_lemma_1_fails_with_a_smaller_constant():
    claim = decoupling.lemma_1.claim
    left, right = claim.conclusion.args
    smaller = replace(claim, conclusion=left <= right * 97 / 100)
    assert counterexample(smaller, decoupling.lemma_1.build().proof.witness).proof.method == "counterexample"
