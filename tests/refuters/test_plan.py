from functools import cache
from itertools import islice

import pytest

from symbolic.learning.engines.planner import Planner
from symbolic.learning.problems.learners import Partition
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.problems.structured import Memoriser
from symbolic.learning.questions import typed
from symbolic.refuters.problems import closed_forms, exactly, structured
from symbolic.refuters.problems.closed_forms import Giant
from symbolic.refuters.problems.floats import Compiled
from symbolic.refuters.problems.plan import planned
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.tasks import Tables, perform

FREE = Restrictions()
HALVES = {"n": 5, "learner": {"kind": "subset", "points": 8, "size": 4, "fit": "furthest", "fixed": 1}}


def relation(text):
    return typed(text).searched


@cache
def plan_of(text, restrictions=FREE):
    return planned(relation(text), restrictions)


def jobs(plan, kind):
    return [job for task in plan.tasks for job in task.jobs if isinstance(job, kind)]


def first_candidate(text):
    return next(
        found for task in plan_of(text, Restrictions(n=range(1, 4))).tasks for found in perform(task).candidates
    )


@pytest.mark.parametrize(
    "text",
    [
        "[gap_squared] <= 1/(4*n) + [samplewise/eq-1]",
        "[gap] <= 0.99*[xu-raginsky]",
        "[gap] <= [subset/eq-11]",
        "[samplewise/eq-19] <= [samplewise/eq-20]",
        "[samplewise/eq-19] >= [samplewise/eq-20]",
        "[samplewise/eq-53] <= [samplewise/eq-54]",
        "[samplewise/eq-53] >= [samplewise/eq-54]",
        "[mi] <= n*[mi_individual]",
    ],
)
def test_the_plan_breaks_false_claims_in_fractions(text):
    assert exactly.breaks(relation(text), problem_from(first_candidate(text).problem), 60)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("[gap_squared] <= 2.75/n", {"n": 4, "learner": {"kind": "memoriser", "points": 22}}),
        ("[gap_squared] <= [samplewise/eq-24/m=1]", HALVES),
    ],
)
def test_the_plan_holds_large_counterexamples_that_the_kernel_can_check(text, problem):
    (member,) = (job for job in jobs(plan_of(text), structured.Member) if job.problem() == problem)
    assert member.checkable(relation(text)) and Compiled(relation(text)).sides(member.sparse()).broken[0]


def test_the_plan_has_every_structured_learner_and_every_extent_of_tables_and_says_so():
    plan = plan_of("[gap_squared] <= 2.75/n")
    members, shapes = jobs(plan, structured.Member), {job.shape for job in jobs(plan, Tables)}
    assert members == structured.members(FREE)
    assert {*map(frozenset, zip(*shapes, strict=True))} == {
        *map(frozenset, zip(*(size.shape for size in plan.sizes), strict=True))
    }
    assert [part["count"] for part in plan.parts] == [len(shapes), len(members), len(jobs(plan, Giant))]
    seeds = [job.seed for job in jobs(plan, Tables)]
    seeds += [job.seed for task in islice(plan.beyond(), 20) for job in task.jobs]
    assert len(set(seeds)) == len(seeds)


def test_what_floats_reach_and_the_kernel_does_not_comes_after_the_rest():
    text = "[gap_squared] <= 5/(2*n) + [samplewise/eq-22]/1000 + [samplewise/eq-1]/1000"
    members = jobs(plan_of(text, Restrictions(n=range(4, 5))), structured.Member)
    checkable = [member.checkable(relation(text)) for member in members]
    assert checkable == sorted(checkable, reverse=True) and checkable[0] and not checkable[-1]


@pytest.mark.parametrize(
    ("text", "broken"),
    [
        ("[gap_squared] <= 3/n", True),
        ("[gap] <= 5/sqrt(n)", True),
        ("E(abs(R - r_S)) <= 4*log(n + 1)/n", True),
        ("[gap_squared] <= 20/n + [samplewise/eq-1]", True),
        ("abs([gap]) <= [xu-raginsky]", False),
        ("[gap_squared] <= [samplewise/eq-5]", False),
        ("[gap_squared] <= [samplewise/eq-22]", False),
        ("[gap] = [population_risk] - [empirical_risk]", False),
    ],
)
def test_closed_forms_break_false_rates_and_no_true_bound(text, broken):
    giants = closed_forms.giants(relation(text), FREE, 1)
    assert giants and any(giant.breaks(relation(text)) for giant in giants) is broken


@pytest.mark.parametrize("learner", [Memoriser(3, 4, 3), Partition(2, 2)])
@pytest.mark.parametrize("side", ["[gap_squared]", "[xu-raginsky] + n*[gap_abs]"])
def test_closed_forms_agree_with_enumeration(learner, side):
    giant, tree = Giant(learner), relation(f"{side} <= 0").args[0]
    listed = Planner(problem_from(giant.problem()), engines=False).expression(tree).run()
    assert float(giant.evaluation(tree)()) == pytest.approx(float(listed))


@pytest.mark.parametrize(
    ("restriction", "kinds"),
    [
        ({"deterministic": True}, {"memoriser"}),
        ({"interpolating": True}, {"memoriser"}),
        ({"symbols": range(1, 500)}, {"memoriser"}),
        ({"n": range(256, 300)}, {"partition"}),
        ({"hypotheses": range(1, 100)}, set()),
    ],
)
def test_closed_forms_keep_to_the_restrictions(restriction, kinds):
    restrictions = Restrictions(**restriction)
    giants = closed_forms.giants(relation("[gap] <= 1/n"), restrictions, 1)
    assert {giant.learner.kind for giant in giants} == kinds
    assert all(giant.n in restrictions.n and giant.symbols in restrictions.symbols for giant in giants)


@pytest.mark.parametrize(("term", "unreached"), [("1/2^(400*n)", [3, 4]), ("1/(n - 1) + log(n - 2) + 0^(2 - n)", [])])
def test_a_size_that_floats_cannot_reach_is_told_from_one_without_a_value(term, unreached):
    claim = Compiled(relation(f"[gap] <= 1 + {term}"))
    assert [n for n in range(1, 5) if claim.cost(n, 2, 2) and n in claim.overflows] == unreached
