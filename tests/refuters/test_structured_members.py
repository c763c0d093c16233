"""The structured problems that a search tries."""

import pickle
import random

import numpy as np
import pytest

from symbolic.learning.problems.reading import problem_from
from symbolic.learning.questions import typed
from symbolic.refuters.problems.batch import Batch
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.structured import member_of, members, smaller

SMALL = {"n": range(1, 4), "symbols": range(1, 6)}
HALVES = {"n": 5, "learner": {"kind": "subset", "points": 8, "size": 4, "fit": "furthest", "fixed": 1}}


def dense(sparse):
    n, symbols, hypotheses = sparse.shape
    rows = np.zeros((symbols**n, hypotheses))
    np.add.at(rows, (sparse.sample, sparse.hypothesis), sparse.probability)
    return rows


def relation(text):
    return typed(text).searched


def test_the_floats_are_those_of_the_problem_file():
    found = members(Restrictions(**SMALL))
    assert {member.family for member in found} == {"memoriser", "subset", "partition", "mixture"}
    for member in found:
        sparse, batch = pickle.loads(pickle.dumps(member)).sparse(), Batch.of(problem_from(member.problem()))
        assert np.allclose(dense(sparse), batch.learner[0]) and np.array_equal(sparse.loss, batch.loss[0])
        assert np.allclose(sparse.p, batch.p[0]) and np.allclose(sparse.prior, batch.prior[0])
        assert np.count_nonzero(batch.learner) == len(sparse.sample) <= member.outcomes


@pytest.mark.parametrize("restriction", ["deterministic", "order_free", "interpolating"])
def test_members_and_their_smaller_ones_keep_to_the_restrictions(restriction):
    restrictions = Restrictions(**SMALL, hypotheses=range(3, 20), **{restriction: True})
    found = members(restrictions, least_n=2)
    assert found
    for member in [*found, *(step for larger in found[::5] for step in smaller(larger, restrictions, 2))]:
        sparse = member.sparse()
        assert member.n >= 2 and restrictions.allows(*sparse.shape)
        rows = dense(sparse).reshape(*[member.symbols] * member.n, -1)
        examples = np.unravel_index(sparse.sample, rows.shape[:-1])
        assert {
            "deterministic": (sparse.probability == 1).all(),
            "order_free": all(np.array_equal(rows, rows.swapaxes(0, k)) for k in range(member.n)),
            "interpolating": not any(sparse.loss[sparse.hypothesis, z].any() for z in examples),
        }[restriction]


def test_whether_the_kernel_could_check_a_member_depends_on_the_claim():
    assert member_of(HALVES).checkable(relation("[gap_squared] <= [samplewise/eq-24/m=1]"))
    assert not member_of(HALVES).checkable(relation("[gap_squared] <= [samplewise/eq-36]"))


def test_shrinking_ends():
    rng = random.Random(0)
    for member in rng.sample(members(Restrictions(n=range(2, 5))), 20):
        for _ in range(200):
            steps = smaller(member, Restrictions())
            if not steps:
                break
            member = rng.choice(steps)
        assert member.n <= 2 and not steps


@pytest.mark.parametrize("learner", [[[1]], {"kind": "erm"}, {"kind": "memoriser", "points": 0}])
def test_other_problems_are_not_members(learner):
    assert member_of({"n": 1, "learner": learner}) is None
