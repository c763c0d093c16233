import json
import math
import random
from fractions import Fraction
from itertools import product

import pytest

from symbolic.kernel.documents import parse
from symbolic.kernel.limits import Rejected
from symbolic.kernel.replay import Verifier
from symbolic.learning.catalogue import entries as catalogue
from symbolic.learning.catalogue.later import entries
from symbolic.learning.engines.engine import Plan
from symbolic.learning.engines.planner import Planner
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.questions import question_of
from symbolic.refuters.problems import exactly
from symbolic.refuters.problems.candidates import Candidate
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.settling.certifying import first_certified
from symbolic.settling.problem_witnesses import again
from symbolic.settling.questions import Question
from symbolic.settling.reading import read
from symbolic.settling.searches import running
from symbolic.system.budget import Stuck

UNTIDY = {
    "n": 2,
    "p": ["3/11", "5/11", "3/11"],
    "loss": [["1/17", "9/10", "1/3"], ["7/9", "1/13", "1/2"], ["1/2", "2/3", "1/19"]],
    "learner": "erm",
}
COPY = {"n": 1, "p": ["1/2", "1/2"], "loss": [[0, 1], [1, 0]], "learner": [[1, 0], [0, 1]]}


def confirmed(claim, problem=UNTIDY, seconds=60, **restrictions):
    candidate = Candidate(problem, 1.0, "test")
    return running.confirmed(Question("a", claim, restrictions=Restrictions(**restrictions)), candidate, seconds)


def shape(problem):
    return problem["n"], len(problem["p"]), len(problem["loss"])


def test_a_witness_is_small_and_refutes_the_general_claim():
    found = confirmed("[gap] <= 0.1*[xu-raginsky]")
    checked = Verifier().document(parse(found.certificate))
    assert (checked.verdict, checked.claim.scope) == ("refuted", "general")
    assert shape(found.witness) == (1, 2, 2)
    assert found.witness["p"] == ["1/2", "1/2"]
    assert "/" not in json.dumps([found.witness["loss"], found.witness["learner"]])
    assert float(found.sides[1]["lo"]) == pytest.approx(0.1 * math.sqrt(math.log(2) / 2))


def test_a_tiny_mass_that_is_needed_grows():
    found = confirmed("R - r_S <= 1/4", COPY | {"p": ["1/720720", "720719/720720"]})
    assert found.witness["p"] == ["1/2", "1/2"]


def test_shrinking_keeps_the_restrictions():
    found = confirmed("[gap] <= 0.1*[xu-raginsky]", n=range(2, 3), symbols=range(3, 9), order_free=True)
    assert shape(found.witness) == (2, 3, 2)
    assert problem_from(found.witness).learner.order_free


@pytest.mark.parametrize("claim", ["[samplewise/eq-2/m=2] <= 0.01", "I(W; Z[2]) <= 0", "[mi_pairs] <= 0"])
def test_shrinking_keeps_enough_examples(claim):
    assert confirmed(claim).witness["n"] == 2


@pytest.mark.parametrize("restriction", ["deterministic", "order_free", "zero_one", "interpolating"])
def test_a_candidate_outside_the_class_is_not_confirmed(restriction):
    rows = [["1/2", "1/2"], [1, 0], [0, 1], [1, 0]]
    problem = problem_from({"n": 2, "p": ["1/2", "1/2"], "loss": [["1/2", 1], [1, 0]], "learner": rows})
    assert not exactly.meets(problem, Restrictions(**{restriction: True}))
    assert exactly.meets(problem_from(COPY), Restrictions(**{restriction: True}))


def test_a_tie_breaks_only_a_strict_claim():
    assert confirmed("[mi] < log(2)", COPY)
    assert confirmed("[mi] <= log(2)", COPY) is None
    assert confirmed("[gap] <= 1/2 - 1e-40", COPY).sides[0]["exact"] == "1/2"


@pytest.mark.parametrize(
    ("claim", "problem"),
    [
        ("[gap] <= [xu-raginsky]", COPY),
        ("[lautum] <= 1", COPY),
        ("1/E(r_S) <= -1", COPY),
        ("r_S <= 0", COPY),
        ("[samplewise/eq-2/m=3] <= -1", UNTIDY),
        ("[ecmi-interpolating] <= -1", UNTIDY),
    ],
)
def test_the_kernel_refuses_what_is_no_counterexample(claim, problem):
    reading = read(Question("a", claim, restrictions=Restrictions()))
    with pytest.raises((Rejected, Stuck)):
        first_certified(reading, again(reading, {"about": {"problem": json.dumps(problem)}}))


def test_nothing_is_confirmed_past_the_processor_time():
    assert confirmed("[gap_squared] <= 5/(2*n)", {"n": 4, "learner": {"kind": "memoriser", "points": 18}}, 0.05) is None


def test_random_sides_come_with_their_outcome():
    found = confirmed("loss(W, T[1,0]) - loss(W, T[1,1]) <= 1/10")
    outcome, loss = found.outcome, found.witness["loss"]
    first, second = (Fraction(loss[outcome["W"]][z]) for z in outcome["T[1]"])
    assert Fraction(found.sides[0]["exact"]) == first - second > Fraction(1, 10)


def test_a_chain_names_the_comparison_that_fails():
    assert confirmed("0 <= [mi] <= 0.01", COPY).sides[0]["label"] == "middle"


def test_a_structured_witness_shrinks():
    found = confirmed("[gap] <= 0.7", {"n": 2, "learner": {"kind": "memoriser", "points": 12}})
    problem = problem_from(found.witness)
    assert problem.n == 1
    assert len(problem.p) == 4


def test_the_kernel_gives_the_same_sides_as_enumeration(monkeypatch):
    claim = read(Question("a", "0 <= [gap] <= 0.1*[xu-raginsky]", restrictions=Restrictions())).claim
    question, problem = question_of(claim), problem_from(UNTIDY)
    ours = exactly.failure(question.relation, problem, claim, question.instance(problem))
    monkeypatch.setattr(Planner, "expression", lambda *_: Plan(math.inf, None, "too slow"))
    kernels = exactly.failure(question.relation, problem, claim, question.instance(problem))
    assert (kernels.link, kernels.sides[0]) == (1, ours.sides[0])
    assert float(kernels.sides[1]["lo"]) == pytest.approx(float(ours.sides[1]["lo"]))


def test_each_later_bound_has_a_formula_or_a_reason():
    without = {entry.name for entry in entries.ENTRIES if not (entry.formula or entry.name in entries.ON_UNIT_RANGE)}
    assert without == set(entries.BEYOND_FORMULAS)


@pytest.mark.parametrize(
    "name", ["total-variation", "jensen-shannon", "chi-squared", *entries.ON_UNIT_RANGE, entries.INTERPOLATING]
)
def test_formulas_agree_with_the_direct_computations(name):
    draw = random.Random(name)

    def law(size):
        weights = [draw.randint(1, 5), *(draw.randint(0, 3) for _ in range(size - 1))]
        return [f"{weight}/{sum(weights)}" for weight in weights]

    drawn = UNTIDY | {"learner": [law(3) for _ in product(range(3), repeat=2)]}
    for data in [COPY] if name.startswith(entries.INTERPOLATING) else [COPY, drawn]:
        planner = Planner(problem_from(data))
        direct = planner.plan(catalogue.find(name)).run()
        assert float(
            planner.formula(entries.ON_UNIT_RANGE.get(name, catalogue.find(name).formula)).run()
        ) == pytest.approx(float(direct), abs=1e-12)
