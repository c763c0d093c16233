"""The general statements about Theorem III.1: their counting facts, their values, and that their givens matter."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations, product
from math import comb, factorial, log

import pytest

import symbolic
from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import FALSE, TRUE, conjuncts, fn, num
from symbolic.kernel.verdicts import evaluator_at
from symbolic.language.probability import STANDARD, Q, divergence, marginal, numbers, p, s, size
from symbolic.provers.steps.statements import counterexample
from symbolic.theorems.derivations.enumeration import partitions
from symbolic.theorems.samplewise import no_bound, pairs_construction, parity_lemma, partition_problem, table_learner
from symbolic.theorems.samplewise import partition_theorem as theorem
from symbolic.theorems.samplewise.root_needed import FACTOR, LEAK, leaking
from tests.theorems.sides import value_of


@pytest.mark.parametrize(("n", "points"), [(1, 3), (2, 4), (2, 6), (2, 8), (3, 6), (3, 9), (4, 8)])
def test_the_counting_facts_about_partitions(n, points):
    every = list(partitions(tuple(range(points)), n))
    times = Counter(block for partition in every for block in partition)
    assert {times[block] for block in combinations(range(points), n)} == {len(every) // comb(points - 1, n - 1)}
    for partition in every:
        placed = Counter(pair for block in partition for order in permutations(block) for pair in enumerate(order))
        assert placed == dict.fromkeys(product(range(n), range(points)), factorial(n - 1))


@pytest.mark.parametrize(("n", "d", "blocks"), [(1, 1, 1), (2, 2, 1), (2, 3, 15), (4, 2, 1)])
def test_the_assumptions_as_stated_hold_and_fix_their_number(n, d, blocks):
    base = partition_problem.instance(n, d)
    for number in (blocks, blocks + 1):
        instance = Instance({**base.values, theorem.c: num(number)}, base.sizes)
        evaluator = evaluator_at(theorem.part_b.claim, instance)
        assert all(map(evaluator.holds, theorem.COUNTING.values())) == (number == blocks)


@pytest.mark.parametrize(("n", "points"), [(1, 3), (2, 4), (2, 6), (3, 6)])
def test_the_assumptions_of_lemma_1_hold_for_uniform_ordered_partitions(n, points):
    lemma = parity_lemma
    ordered = [order for partition in partitions(tuple(range(points)), n) for order in permutations(partition)]
    if (n, points) == (2, 6):  # too many pairs of sets for the evaluator
        pairs = Counter(order[:2] for order in ordered)
        assert len(pairs) == comb(6, 2) * comb(4, 2)
        assert len(set(pairs.values())) == 1
        return
    groups = tuple(tuple(tuple(TRUE if x in part else FALSE for x in range(points)) for part in o) for o in ordered)
    values = {lemma.mu: fn(lemma.o, 1 / size(lemma.O)), lemma.group: groups, lemma.n: num(n), lemma.delta: num(1)}
    values |= {lemma.parity: numbers([0] * points), lemma.first: 0, lemma.i: 0, lemma.j: 1}
    instance = Instance(values, {"O": len(ordered), "B": points // n, "Z": points})
    assert all(map(evaluator_at(lemma.lemma_1.claim, instance).holds, lemma.COUNTING.values()))


def test_lemma_1_is_about_the_covariance_and_the_squared_mean():
    left, right = parity_lemma.lemma_1.claim.conclusion.args
    assert value_of(left, parity_lemma.EXAMPLE) == pytest.approx(1 / 6 - 1 / 4)
    assert value_of(right, parity_lemma.EXAMPLE) == pytest.approx(1 / 4)


def test_the_values_of_the_repaired_construction():
    instance = theorem.example(3, partition_problem.QUARTER_LOSS)
    assert value_of(theorem.PART_D.args[0], instance) == pytest.approx(3 / 4)
    assert value_of(theorem.PART_A.args[0], instance) == pytest.approx(7 / 8)
    instance.values[s] = (0, 1)
    assert value_of(divergence(Q(s), marginal(p, Q)), instance) == pytest.approx(log(7))


def test_the_repair_needs_its_loss():
    claim = theorem.part_d.claim
    weaker = replace(claim, given=tuple(given for given in claim.given if given is not theorem.A_QUARTER))
    assert counterexample(weaker, theorem.example(3)).proof.method == "counterexample"


def test_the_bound_21_is_the_one_that_bounds_computes():
    bound, least = pairs_construction.stays_large.claim.conclusion.args
    every = list(partitions((0, 1, 2, 3), 2))
    losses = [[sum(x.bit_count() for x in next(b for b in w if z in b)) % 2 for z in range(4)] for w in every]
    learner = [
        [Fraction(1, 3) if a == b else int((min(a, b), max(a, b)) in w) for w in every]
        for a, b in product(range(4), repeat=2)
    ]
    problem = {"n": 2, "p": [Fraction(1, 4)] * 4, "loss": losses, "learner": learner}
    expected = float(symbolic.bounds(problem, only=["samplewise/eq-21"])["samplewise/eq-21"])
    assert value_of(bound, pairs_construction.AT) == pytest.approx(expected)
    assert value_of(least, pairs_construction.AT) == 0


def table_problem(keys):
    """The second construction at n = 2, written from its description."""
    examples, tables = list(product(range(keys), (0, 1), (0, 1))), list(product((0, 1), repeat=keys))
    learner = []
    for (a, x, coin), (b, y, other) in product(examples, repeat=2):
        wanted = {} if a == b and x != y else {a: x ^ coin ^ other, b: y ^ coin ^ other}
        fitting = [all(table[key] == bit for key, bit in wanted.items()) for table in tables]
        learner.append([Fraction(fits, sum(fitting)) for fits in fitting])
    losses = [[int(table[key] != bit) for key, bit, _ in examples] for table in tables]
    return {"n": 2, "p": [Fraction(1, len(examples))] * len(examples), "loss": losses, "learner": learner}


def test_the_table_learner_has_the_squared_gap_that_bounds_computes():
    computed = symbolic.bounds(table_problem(3), only=["gap"], define={"left": "E((R - r_S)^2)"})
    left, right = conjuncts(no_bound.squared.claim.conclusion)[-1].args
    assert value_of(left, table_learner.EXAMPLE) == pytest.approx(float(computed["left"]))
    assert value_of(right, table_learner.EXAMPLE) == pytest.approx(1 / 12)


@pytest.mark.parametrize("statement", [no_bound.single_draw, no_bound.pac_bayes])
def test_the_tails_of_the_table_learner_need_the_term_for_equal_keys(statement):
    tail = conjuncts(statement.claim.conclusion)[-1].args[0]
    assert value_of(tail, table_learner.EXAMPLE) == pytest.approx(5 / 12)
    assert counterexample(replace(statement.claim, conclusion=num(1) / 2 <= tail), table_learner.EXAMPLE)


def test_the_leaking_learner_has_a_gap_of_first_order_and_an_information_of_second():
    instance, leak = leaking(LEAK).instance(), float(LEAK)
    assert value_of(STANDARD.E(STANDARD.gap**2), instance) == pytest.approx(leak / 4 + (1 - leak) / 8, abs=1e-12)
    information = value_of(STANDARD.I(STANDARD.W, STANDARD.S), instance)
    assert information == pytest.approx(3 / 4 * leak**2, rel=1e-3)
    assert FACTOR * information / 2 < leak / 8
