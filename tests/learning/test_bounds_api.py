import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import pytest

import symbolic
from symbolic.learning.engines.schedule import Budget
from symbolic.learning.results import Enclosure
from symbolic.learning.values import Skipped
from symbolic.learning.wording import decimal

MAJORITY = {"n": 3, "p": ["2/3", "1/3"], "loss": [[0, 1], [1, 0]], "learner": lambda s: [int(sum(s) < 2), sum(s) // 2]}


def test_a_function_is_a_learner():
    table = symbolic.bounds(MAJORITY, only="gap, xu-raginsky", define={"twice": "2*[gap]"})
    assert [*table] == ["gap", "xu-raginsky", "twice"]
    assert table["twice"].value.exact == Fraction(32, 81) == 2 * table.truths["gap"].exact
    assert table["xu-raginsky"].holds and float(table["gap"]) == 16 / 81


def test_functions_of_the_problem_are_entries():
    mine = [
        symbolic.Quantity("rational", lambda problem: problem.p[1] * problem.learner([0, 1, 1])[1] / 2, "gap"),
        symbolic.Quantity("formula", lambda problem: f"[rational] + {len(problem.loss)}/n", "gap"),
        symbolic.Quantity("pair", lambda problem: (Fraction(1, 10), 1), "gap"),
        symbolic.Quantity("float", lambda problem: 16 / 81 - 1e-15, "gap"),
    ]
    table = symbolic.bounds(MAJORITY, only=[], define=mine)
    assert [row.value.exact for row in table.values()] == [Fraction(1, 6), Fraction(5, 6), None, None]
    assert [row.holds for row in table.values()] == [False, True, None, None]


@pytest.mark.parametrize("define", [{"mi": "1"}, {"a": 1}, ["a=1"], {"a": lambda _: None}, {"a": lambda _: (2, 1)}])
def test_bad_definitions(define):
    with pytest.raises(ValueError, match=r"defin|result of a"):
        symbolic.bounds(MAJORITY, define=define)


def test_importing_loads_nothing_slow():
    code = "import sys, symbolic; print({'flint', 'numpy', 'rich'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_budget_keeps_its_larger_part_for_what_is_named():
    Budget(1000).admit(600, share=1)
    with pytest.raises(Skipped, match="use --only NAME"):
        Budget(1000).admit(600, share=1 / 4)
    with pytest.raises(Skipped, match="use --budget 3000"):
        Budget(1000).admit(2000, share=1)


def test_nothing_runs_after_work_that_was_cut_short():
    def endless():
        while True:
            pass

    def cut_short():
        with Budget(0.02) as budget:
            for work in (endless, lambda: 1):
                with pytest.raises(Skipped, match="ran out"):
                    budget.run(work)

    cut_short()
    with ThreadPoolExecutor() as pool:
        pool.submit(cut_short).result()


@pytest.mark.skipif(not hasattr(time, "pthread_getcpuclockid"), reason="no clock shows another thread")
def test_a_budget_leaves_out_the_time_of_other_threads():
    def burn():
        while time.thread_time() < 0.2:
            pass

    with Budget(0.1) as budget, ThreadPoolExecutor() as pool:
        budget.run(lambda: pool.submit(burn).result())
        assert budget.run(lambda: 1) == 1


@pytest.mark.parametrize(
    ("lo", "hi", "text"),
    [
        ("0.12345671", "0.12345672", "0.123457"),
        ("0.12345649999", "0.12345650001", "0.1234565"),
        ("0.12341", "0.12344", "0.1234"),
        ("0.1231", "0.1239", "[0.123, 0.124]"),
        ("-1e-40", "1e-40", "[-1e-40, 1e-40]"),
        ("inf", "inf", "inf"),
    ],
)
def test_only_decided_digits_are_shown(lo, hi, text):
    assert decimal(Enclosure(Decimal(lo), Decimal(hi))) == text


def test_a_long_fraction_is_written_in_full():
    assert Enclosure(Decimal(0), Decimal(1), Fraction(1, 10**5000)).record()["exact"] == "1/1" + "0" * 5000
