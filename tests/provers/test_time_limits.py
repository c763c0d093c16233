"""How a timed search spends its processor time."""

import time

import pytest

from symbolic.kernel.terms import ZERO, make, num, var
from symbolic.numerics import linear
from symbolic.provers.context import Context
from symbolic.provers.scalar import auto, memory
from symbolic.provers.scalar.doubts import fails_nearby
from symbolic.provers.scalar.goals import Goal
from symbolic.system import budget, clock
from symbolic.system.budget import Stuck, limited, remaining, share, tick

x, y = var("x"), var("y")


def goal(term, *facts, strict=False, depth=3):
    return Goal(Context().assuming(*facts), term, strict, depth, auto.solve)


def test_only_processor_time_runs_out():
    with limited(0.1):
        time.sleep(0.15)
        tick()
        with clock.paused(), pytest.raises(Stuck):
            clock.advance(0.1)
            tick()


def test_counted_work_ends_with_the_time_limit_around_it():
    with limited(100), budget.counted(1):
        tick()
        with clock.paused(), pytest.raises(Stuck):
            clock.advance(100)
            tick()
    tick()


def test_a_linear_program_stops_by_the_same_clock(monkeypatch):
    rows = [{j: 1.0 + (i * j) % 7 for j in range(12)} for i in range(12)]
    program = [1.0] * 12, [(1.0 + i, 100.0) for i in range(12)], rows, True, {"presolve": "off"}
    assert linear.cheapest(*program) is not None
    monkeypatch.setattr(linear, "overdue", lambda: True)
    assert linear.cheapest(*program) is None


def test_shares_of_shares_do_not_vanish():
    with limited(800), limited(share(0.5)), limited(share(0.1)):
        assert 99 < remaining() <= 100
    with budget.counted(800), limited(share(0.5)), limited(share(0.1)):
        assert remaining() == pytest.approx(40)


def test_a_goal_that_fails_only_on_a_tie_is_noticed():
    facts = ZERO < x, x < 1, ZERO < y, y * y <= x * x
    assert fails_nearby(goal(x - y, *facts, strict=True))
    assert not fails_nearby(goal(x - y, *facts))


def test_no_true_goal_is_doubted_outside_its_facts():
    assert not fails_nearby(goal(x * x - x, make("integer", x)))
    assert not fails_nearby(goal(make("log", x), num(1) <= x))


def test_a_method_is_tried_again_only_deeper_or_after_it_ran_out_of_time():
    calls = []

    def fails(goal):
        calls.append(goal.depth)
        with limited(-1 if len(calls) == 1 else 100):
            tick()
        raise Stuck("no")

    with limited(100):
        for depth in (3, 3, 3, 2, 4):
            with pytest.raises(Stuck):
                memory.applied(30, fails, goal(x, depth=depth))
    assert calls == [3, 3, 4]
