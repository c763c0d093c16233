import os
import pickle
from dataclasses import replace

import pytest

from symbolic.learning.problems.reading import problem_from
from symbolic.learning.questions import typed
from symbolic.refuters.problems import driver
from symbolic.refuters.problems.account import Account
from symbolic.refuters.problems.batch import Batch
from symbolic.refuters.problems.candidates import Candidate
from symbolic.refuters.problems.floats import Compiled
from symbolic.refuters.problems.plan import planned
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.tasks import Result, perform
from symbolic.system import clock
from symbolic.system.pool import Workers

TINY = Restrictions(n=range(1, 2), symbols=range(2, 3), hypotheses=range(2, 3))
TRUE = "[gap] <= [xu-raginsky]"
INSTANT = 1e-6


def searched(text, restrictions=TINY, timeout=INSTANT, whole=False, confirm=lambda found, _: found, jobs=2, **options):
    limits = driver.Limits(timeout, whole)
    return driver.run(typed(text).searched, restrictions, limits, confirm, Workers(jobs), **options)


def takes(monkeypatch, seconds, candidates=()):
    """Each task finds these at once, and reports that it took so long."""
    monkeypatch.setattr(driver, "perform", lambda _: Result(Account(), list(candidates), seconds))


def test_the_account_of_a_tight_bound_is_the_same_for_any_number_of_jobs():
    account, alone = searched(TRUE), searched(TRUE, jobs=1)
    assert replace(account, seconds=0, processor=0, each_job=0) == replace(alone, seconds=0, processor=0, each_job=0)
    assert account.plan_finished and account.is_clean and account.tasks == account.planned
    assert account.witness is None and not account.too_weak
    assert 0.99 < account.factor <= 1 + 1e-6
    closest = Batch.of(problem_from(account.closest.candidate.problem))
    sides = Compiled(typed(TRUE).searched).sides(closest)
    assert (account.closest.left, account.closest.right) == pytest.approx((sides.left[0], sides.right[0]))
    assert account.closest.left > 0.99 * account.closest.right > 0
    assert all(t.n[1] <= 1 and t.symbols[1] <= 2 and t.hypotheses[1] <= 2 for t in account.families.values())


def test_the_factor_is_the_room_that_is_left():
    assert searched("[gap] <= 4*[xu-raginsky]").factor == pytest.approx(0.25, abs=0.003)


def test_a_search_that_never_needed_the_information_is_too_weak():
    assert searched("[gap_squared] <= [samplewise/eq-24/m=1]").too_weak
    assert not searched("[gap_squared] <= 1/n").too_weak


def test_a_restriction_can_save_a_claim():
    assert searched("[empirical_risk] <= 0").witness
    assert searched("[empirical_risk] <= 0", replace(TINY, interpolating=True)).witness is None


def test_the_search_goes_on_when_the_kernel_does_not_confirm():
    offered = []
    account = searched("[gap] <= 0", confirm=lambda candidate, _: offered.append(candidate))
    assert account.witness is None and account.plan_finished and not account.is_clean
    assert account.unconfirmed == len(offered) > 1


def test_a_task_pickles_and_depends_on_its_seed_alone():
    task, other = (planned(typed(TRUE).searched, TINY, seed).tasks[0] for seed in (0, 1))
    first, again = pickle.loads(pickle.dumps(perform(task))), perform(pickle.loads(pickle.dumps(task)))
    assert first.account == again.account != perform(other).account


def test_an_interrupt_keeps_the_closest_case_and_does_not_finish_the_plan():
    def interrupt(_):
        raise KeyboardInterrupt

    account = searched(TRUE, progress=interrupt)
    assert account.interrupted and account.closest and account.problems > 0 and not account.plan_finished


@pytest.mark.forks
def test_the_timeout_counts_processor_time_and_limits_what_follows_the_plan(monkeypatch):
    takes(monkeypatch, 1)
    account = searched(TRUE, timeout=12, jobs=1)
    assert account.plan_finished and account.planned < account.tasks == 12


@pytest.mark.forks
def test_a_slow_plan_is_cut_short_unless_the_bound_is_to_survive_it(monkeypatch):
    takes(monkeypatch, driver.PLAN_SECONDS / 2)
    cut, whole = searched(TRUE), searched(TRUE, whole=True)
    assert (cut.tasks, cut.plan_finished) == (2, False)
    assert (whole.tasks, whole.plan_finished) == (whole.planned, True)


@pytest.mark.forks
def test_candidates_that_the_kernel_cannot_confirm_do_not_keep_a_search_going(monkeypatch):
    takes(monkeypatch, 0, [Candidate({"n": n}, 1.0, "made up") for n in range(9)])
    offered = []

    def confirm(candidate, _):
        offered.append(candidate)
        clock.advance(driver.PLAN_SECONDS * 0.6)

    account = searched(TRUE, whole=True, confirm=confirm)
    assert (len(offered), account.unconfirmed, account.plan_finished) == (2, 9, False)


@pytest.mark.forks
def test_many_near_ties_do_not_crowd_out_a_clear_break(monkeypatch):
    clear, offered = Candidate({}, 0.1, "made up"), []
    takes(monkeypatch, 1, [*(Candidate({"n": n}, 0.0, "made up") for n in range(100)), clear])
    account = searched(TRUE, confirm=lambda found, _: offered.append(found) or (found if found == clear else None))
    assert account.witness == clear and len(offered) < 20


@pytest.mark.forks
@pytest.mark.parametrize("fail", [lambda: 1 / 0, lambda: os._exit(1)])
def test_a_task_that_fails_or_is_lost_leaves_the_plan_unfinished(monkeypatch, fail):
    second = planned(typed(TRUE).searched, TINY).tasks[1]
    monkeypatch.setattr(driver, "perform", lambda task: fail() if task == second else Result(Account(), [], 0.1))
    account = searched(TRUE, whole=True)
    assert len(account.failures) == 1 and account.tasks == account.planned and not account.plan_finished


@pytest.mark.forks
@pytest.mark.parametrize("stuck", ["planned", "perform"])
def test_a_step_that_never_ends_is_stopped(monkeypatch, stuck):
    monkeypatch.setattr(driver, "PLAN_SECONDS", 0.1)
    monkeypatch.setattr(driver, stuck, lambda *_: any(iter(bool, True)))
    account = searched(TRUE, jobs=1)
    assert account.problems == 0 and not account.plan_finished and "no answer within" in account.failures[0]


def test_sizes_that_leave_nothing_to_search_are_refused():
    with pytest.raises(ValueError, match="allowed sizes"):
        searched("I(W; Z[3]) <= 1")
