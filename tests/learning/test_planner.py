"""The meaning alone gives the reference values, and every engine agrees with it."""

import json
import random
import re
from fractions import Fraction
from pathlib import Path

import pytest
from flint import arb, fmpq

from symbolic.learning.catalogue import entries as catalogue
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.engines import planner
from symbolic.learning.engines.engine import Engine, Plan
from symbolic.learning.engines.planner import BadDefinition, Planner
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.values import Skipped, Value, working_precision

LINES = (Path(__file__).parents[1] / "cases" / "problems.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
XOR = problem_from(CASES["xor"]["problem"])


@pytest.mark.parametrize("name", [name for name in CASES if name != "partition-n2-d3"])
def test_the_meaning_alone_gives_the_reference_values(name):
    case = CASES[name]
    meaning = Planner(problem_from(case["problem"]), engines=False)
    for quantity, expected in case["values"].items():
        value = meaning.plan(catalogue.find(quantity)).run()
        with working_precision():
            assert abs(value.ball - arb(expected)) < 1e-23, quantity
        if case["exact"]:
            assert (None if value.exact is None else str(value.exact)) == case["exact"].get(quantity), quantity


def _law(rng, size):
    weights = [rng.choice([0, 1, 2, 5]) for _ in range(size)]
    weights[rng.randrange(size)] += 1
    return [str(Fraction(weight, sum(weights))) for weight in weights]


def random_problem(seed):
    rng = random.Random(seed)
    n, k = [(1, 3), (2, 3), (3, 2), (2, 2)][seed % 4]
    a, b = rng.choice([(0, 1), (-1, 2), (1, 3)])
    loss = [[rng.choice([a, b, f"{2 * a + b}/3"]) for _ in range(k)] for _ in range(2)]
    loss.append(loss[0] if seed % 2 else [rng.choice([a, b]) for _ in range(k)])
    learners = [[_law(rng, 3) for _ in range(k**n)], "erm", {"kind": "gibbs", "beta": rng.choice([3, -2, "1/2"])}]
    p = _law(rng, k) if k == 3 else rng.choice([["1/3", "2/3"], ["4/5", "1/5"]])
    return {"n": n, "p": p, "loss": loss, "range": [a, b], "prior": _law(rng, 3), "learner": learners[seed % 3]}


PARTITIONS = [{"n": n, "learner": {"kind": "partition", "d": d}} for n, d in [(1, 2), (2, 2)]]
MEMORISER = {"n": 2, "learner": {"kind": "memoriser", "points": 2}}


def test_every_part_of_every_engine_agrees_with_its_meaning():
    compared = set()
    for data in [*map(random_problem, range(12)), *PARTITIONS, MEMORISER]:
        problem = problem_from(data)
        meaning, engines = Planner(problem, engines=False), Planner(problem).engines
        for engine in engines:
            for part in engine.PARTS:
                for m in range(1, problem.n + 1) if re.search(r"\bm\b", part) else [int(part.startswith("subsets"))]:
                    if (plan := engine.plan(part, m)) is None:
                        continue
                    with working_precision():
                        found, expected = plan.run(), meaning.formula(re.sub(r"\bm\b", str(m), part)).run()
                    where = (type(engine).__name__, part, m, data)
                    assert found.ball.overlaps(expected.ball), where
                    assert found.infinite == expected.infinite, where
                    assert found.infinite or found.ball.rad() + expected.ball.rad() < 1e-5, where
                    compared.add((type(engine), part))
    assert compared == {(type(engine), part) for engine in engines for part in engine.PARTS}


def _with_engine(monkeypatch, offers):
    """A planner whose engines offer one part each: (text, seconds, result, whether in floats)."""
    kinds, calls = ([], []), []
    for number, (text, seconds, result, floats) in enumerate(offers):

        def plan(_, part, m, number=number, seconds=seconds, result=result):
            def run():
                calls.append((number, m))
                if result is None:
                    raise Skipped("gave up")
                return Value.of(result)

            return Plan(seconds, run, f"engine {number}")

        kinds[floats].append(type("Offer", (Engine,), {"PARTS": [text], "plan": plan}))
    monkeypatch.setattr(planner, "standard_engines", lambda: kinds)
    return Planner(problem_from({**CASES["xor"]["problem"], "n": 1000, "learner": "erm"})), calls


def test_a_part_is_found_inside_a_formula_and_computed_once(monkeypatch):
    made, calls = _with_engine(monkeypatch, [("I(W; S)", 3, 5, False)])
    plan = made.formula("I(W; S)^2 + [mi] + sum(k*I(W; S), k, 1, 10)")
    assert 3 <= plan.seconds < 3.1
    assert plan.run().exact == 25 + 5 + 55 * 5
    assert (calls, made.formula("[mi]").seconds, made.formula("[mi]").method) == ([(0, 0)], 0, "engine 0")


def test_a_part_is_found_at_any_size_and_under_any_names(monkeypatch):
    made, calls = _with_engine(monkeypatch, [("subsets(sqrt(I(W; Z[u])/(2*m)), u, m)", 1, 7, False)])
    assert made.formula("sum(subsets(sqrt(I(W; Z[v])/(2*k)), v, k), k, n - 2, n)").run().exact == 21
    assert calls == [(0, 998), (0, 999), (0, 1000)]


@pytest.mark.parametrize(("seconds", "expected"), [(0.1, 1), (5, 2)])
def test_exact_arithmetic_is_preferred_while_it_is_cheap(monkeypatch, seconds, expected):
    made, _ = _with_engine(monkeypatch, [("I(W; S)", seconds, 1, False), ("I(W; S)", 0.001, 2, True)])
    assert made.formula("[mi]").run().exact == expected


def test_the_next_plan_runs_if_one_gives_up_unless_it_is_far_slower(monkeypatch):
    made, _ = _with_engine(monkeypatch, [("I(W; S)", 0.1, None, False), ("I(W; S)", 1, 2, False)])
    assert made.formula("[mi]").run().exact == 2
    made, _ = _with_engine(monkeypatch, [("I(W; S)", 0.1, None, False), ("I(W; S)", 1000, 2, False)])
    with pytest.raises(Skipped, match="gave up"):
        made.formula("[mi]").run()


def test_quantities_name_each_other():
    computed = Quantity("c", "1", compute=lambda made: made.formula("2*[gap_abs]"))
    assert Planner(XOR, [Quantity("a", "[c] + [b]"), Quantity("b", "n"), computed]).formula("[a]").run().exact == fmpq(
        5, 2
    )


def test_a_cycle_or_an_unknown_name_is_an_error():
    extra = [Quantity("a", "1 + [b]"), Quantity("b", None, compute=lambda made: made.formula("E(R*[a])"))]
    with pytest.raises(BadDefinition, match="a -> b -> a"):
        Planner(XOR, extra).plan(extra[0])
    with pytest.raises(BadDefinition, match="no quantity is called nothing"):
        Planner(XOR).formula("[nothing]")


def test_a_quantity_that_does_not_apply_is_skipped_where_it_is_named():
    with pytest.raises(Skipped, match="no pair"):
        Planner(problem_from(random_problem(0))).formula("1 + [mi_pairs]")
