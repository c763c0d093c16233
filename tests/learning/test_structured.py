"""The structured learners: their laws, their errors, and their compact instances against plain tables."""

from fractions import Fraction
from itertools import product

import pytest

import symbolic
from symbolic.kernel.limits import metered
from symbolic.kernel.verdicts import Proof, evaluator_at, judge
from symbolic.language.probability import Q, loss
from symbolic.learning.engines.plain import MemoriserForms, Plain
from symbolic.learning.formulas import claim_of
from symbolic.learning.kernel_claims import instance_of
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.values import Skipped, working_precision
from symbolic.system.fields import BadProblem

MEMORISER = {"kind": "memoriser", "points": 3}
SUBSET = {"kind": "subset", "points": 4, "size": 2}
PARTITION = {"kind": "partition", "d": 2}
CLAIM = claim_of("[gap_squared] <= 1/n")


def mixture(learner, **keys):
    return {"kind": "mixture", "learner": learner, "weight": "1/3", **keys}


@pytest.mark.parametrize(
    ("n", "learner"),
    [
        (1, MEMORISER),
        (4, MEMORISER),
        (3, {**MEMORISER, "keeps": 2}),
        (2, {**MEMORISER, "points": 16}),
        (2, mixture({**MEMORISER, "points": 16}, otherwise=5)),
        (2, mixture(MEMORISER)),
        (3, SUBSET),
        (3, {**SUBSET, "fit": "worst", "size": 3, "fixed": 1}),
        (3, {**SUBSET, "fit": "furthest", "points": 5}),
        (2, mixture(SUBSET, otherwise=0)),
        (1, PARTITION),
        (2, PARTITION),
        (2, mixture(PARTITION)),
    ],
)
def test_the_kernels_instance_has_the_learners_rows_and_losses(n, learner):
    problem = problem_from({"n": n, "learner": learner})
    evaluator = evaluator_at(CLAIM, instance_of(problem, CLAIM))
    assert all(map(evaluator.holds, CLAIM.given))
    rows, losses, points = evaluator.value(Q), evaluator.value(loss), range(len(problem.p))
    for place, sample in enumerate(product(points, repeat=n)):
        assert list(map(rows.at(place).at, range(problem.hypothesis_count))) == problem.learner.row(sample)
    assert [tuple(map(losses.at(w).at, points)) for w in range(problem.hypothesis_count)] == list(problem.loss)


@pytest.mark.parametrize(
    ("n", "learner", "name", "exact"),
    [
        (3, MEMORISER, "gap", Fraction(2, 3) ** 3),
        (3, {**MEMORISER, "keeps": 1}, "gap", Fraction(2, 9)),
        (3, mixture(MEMORISER, otherwise=0), "gap", Fraction(2, 3) ** 3 / 3),
        (3, mixture(MEMORISER), "gap", Fraction(2, 3) ** 3 / 3),
        (3, {**MEMORISER, "points": 34}, "gap_squared", Fraction(33**2 + 99 * 32**2 + 33 * 32 * 31**2, 34**4)),
        (2, SUBSET, "gap", Fraction(1, 2)),
        (2, {**SUBSET, "fit": "worst"}, "gap", Fraction(-1, 2)),
        (5, {**SUBSET, "points": 8, "size": 4, "fit": "furthest", "fixed": 1}, "gap_squared", Fraction(139, 640)),
    ],
)
def test_known_values(n, learner, name, exact):
    assert symbolic.bounds({"n": n, "learner": learner}, only=[name])[name].value.exact == exact


@pytest.mark.parametrize(("n", "points", "keeps"), [(1, 1, 1), (2, 4, 2), (3, 2, 3), (3, 3, 1), (4, 3, 2)])
def test_the_memorisers_closed_forms_agree_with_enumeration(n, points, keeps):
    problem = problem_from({"n": n, "learner": {**MEMORISER, "points": points, "keeps": keeps}})
    for part in MemoriserForms.PARTS:
        with working_precision():
            closed, listed = (engine(problem).plan(part, 0).run() for engine in (MemoriserForms, Plain))
        assert float(closed.lo) == pytest.approx(float(listed.lo), abs=1e-15), part


def test_the_kernel_does_not_visit_every_pair_of_a_memoriser():
    problem = problem_from({"n": 3, "learner": {**MEMORISER, "points": 16}})
    with metered(16**3 * problem.hypothesis_count // 5):
        assert judge(CLAIM, Proof("counterexample", witness=instance_of(problem, CLAIM))) == "refuted"


def test_an_instance_that_would_be_too_long_is_skipped():
    with pytest.raises(Skipped, match="too large"):
        instance_of(problem_from({"n": 100, "learner": MEMORISER}), CLAIM)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"learner": "memoriser"}, "learner: the key 'points' is missing"),
        ({"learner": {**MEMORISER, "kind": "memorizer"}}, "did you mean 'memoriser'"),
        ({"learner": {**MEMORISER, "keeps": 3}}, "learner.keeps: 3 is beyond"),
        ({"learner": {**MEMORISER, "points": 1000}, "n": 100_000}, "learner: its table of losses would pass"),
        ({"learner": MEMORISER, "p": [1]}, "p: the memoriser learner fixes its own"),
        ({"learner": MEMORISER, "range": [0, "1/2"]}, "range: the memoriser learner's loss is 0 or 1"),
        ({"learner": MEMORISER, "prior": [1]}, "prior: expected 7 entries"),
        ({"learner": {**SUBSET, "size": 5}}, "learner.size: 5 is beyond"),
        ({"learner": {**SUBSET, "fixed": 3}}, "learner.fixed: 3 is beyond"),
        ({"learner": {**SUBSET, "fit": "farthest"}}, "learner.fit: .*did you mean 'furthest'"),
        ({"learner": mixture("erm")}, "learner.learner: a mixture takes"),
        ({"learner": mixture({"points": 3})}, "learner.learner: the key 'kind' is missing"),
        ({"learner": mixture({**PARTITION, "d": 5})}, "learner.learner: its table of losses would pass"),
        ({"learner": mixture(SUBSET, weight=1)}, "learner.weight: expected a probability"),
        ({"learner": mixture(SUBSET, otherwise=6)}, "learner.otherwise: 6 is beyond"),
        ({"learner": mixture(SUBSET, otherwise="uniform")}, 'learner.otherwise: expected "prior"'),
    ],
)
def test_errors_name_the_place(keys, message):
    with pytest.raises(BadProblem, match=message):
        problem_from({"n": 2, **keys})
