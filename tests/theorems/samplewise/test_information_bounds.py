"""Corollary 1 and Remarks 2 and 3 state what `boundcert bounds` computes."""

from fractions import Fraction
from itertools import pairwise

import pytest

import symbolic
from symbolic.language.probability import i
from symbolic.theorems.library.subsets import m
from symbolic.theorems.samplewise.information_orders import remark_2, remark_3
from symbolic.theorems.samplewise.subset_bound import chain, corollary_1, monotone
from tests.theorems.sides import assert_sides, random_tables


def root(size):
    return f"subsets(sqrt(I(W; Z[u])/{size}), u, {size})"


@pytest.mark.parametrize("size", [2, 3])
def test_corollary_1(size):
    assert_sides(corollary_1, "E((R - r_S)^2)", f"1/n + 2*{root(size)}", {m: Fraction(size)}, sizes=(3,), seeds=1)


@pytest.mark.parametrize("size", [1, 2])
def test_the_cited_lemma(size):
    assert_sides(monotone, root(size), root(size + 1), {m: Fraction(size)}, sizes=(3,), seeds=1)


@pytest.mark.parametrize("part", [0, 1])
def test_the_chain_from_pairs_to_subsets(part):
    bounds = ["1/n + pairs(sqrt(2*I(W; Z[i], Z[k])), i, k)/n^2", f"1/n + 2*{root(2)}", f"1/n + 2*{root(3)}"]
    assert_sides(chain, *bounds[part : part + 2], {m: Fraction(3)}, sizes=(3,), seeds=1, part=part)


@pytest.mark.parametrize("seed", range(6))
def test_the_mean_root_grows_on_random_problems(seed):
    tables = random_tables(seed, sizes=(3, 4))
    problem = {"n": tables.n, "p": tables.p, "loss": tables.loss, "learner": tables.learner}
    roots = {f"root{size}": root(size) for size in range(1, tables.n + 1)}
    table = symbolic.bounds(problem, only=["gap"], define=roots)
    assert all(0 < float(table[first]) < float(table[second]) for first, second in pairwise(roots))


@pytest.mark.parametrize("part", [0, 1])
def test_remark_2(part):
    informations = [f"I(Lambda[2]; J[2]{given})" for given in ("", " | T[2]", " | T")]
    assert_sides(remark_2, *informations[part : part + 2], {i: 1}, sizes=(2,), seeds=1, part=part)


@pytest.mark.parametrize(("part", "size"), [(0, 2), (1, 3)])
def test_remark_3(part, size):
    """The second inequality is an equation unless there is a third pair."""
    bounds = [
        f"5/(2n) + 2/n^2*pairs(sqrt(2*I(Lambda[i], Lambda[k]; J[i], J[k]{given})), i, k)"
        for given in ("", " | T[i], T[k]", " | T")
    ]
    assert_sides(remark_3, *bounds[part : part + 2], sizes=(size,), seeds=1, part=part)
