import json
import math
import random
import re
from pathlib import Path

import numpy as np
import pytest
from flint import arb, fmpq

from symbolic.learning.catalogue import entries as catalogue
from symbolic.learning.engines.by_types import ByTypes, floats, supersample
from symbolic.learning.engines.by_types.counts import Types, likely
from symbolic.learning.engines.laws import relative_entropy
from symbolic.learning.engines.plain import Plain
from symbolic.learning.engines.planner import Planner
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.values import Value, working_precision

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases/problems.jsonl").read_text().splitlines()]
ORDER_FREE = [case for case in CASES if problem_from(case["problem"]).learner.order_free]
CMI = "I(W; J | T)"
ALL_BITS = "subsets(E(sqrt(2*I(W; J[u] @ T, J[~u])/m)), u, m)"


def coin(n, learner, **changes):
    return problem_from({"n": n, "p": ["1/3", "2/3"], "loss": [[0, 1], [1, 0]], "learner": learner, **changes})


def gibbs(beta):
    return {"kind": "gibbs", "beta": beta}


def evaluate(engine, name):
    """A formula of the catalogue, which must have exactly one part, with the rest left to Python."""
    family, _, size = name.partition("/m=")
    formula, m = (catalogue.FAMILIES[family] if size else catalogue.find(name)).formula, int(size or 0)
    part = max((part for part in ByTypes.PARTS if part in formula), key=len)
    plan = engine.plan(part, m)
    if plan.seconds > 0.3:
        return None
    outer = re.sub(r"(L|n)\^2", r"(\1*\1)", formula.replace(part, "x"))
    names = {"x": plan.run(), "L": Value.of(engine.problem.width), "n": Value.of(engine.problem.n)}
    return eval(outer, {**names, "sqrt": Value.sqrt, "log": lambda x: Value.of(x).log()})


@pytest.mark.parametrize("case", ORDER_FREE, ids=lambda case: case["id"])
def test_reference_values_are_enclosed_tightly(case):
    engine = ByTypes(problem_from(case["problem"]))
    values = {name: evaluate(engine, name) for name in case["values"]}
    assert any(values.values())
    with working_precision():
        for name, value in values.items():
            if value and case["values"][name] == "inf":
                assert value.infinite, name
            elif value:
                assert value.ball.overlaps(arb(case["values"][name]) * arb(1, 1e-24)), name
                assert value.ball.rad() < 5e-10 * max(1, float(engine.problem.width) ** 2), name


def random_problem(seed):
    generator = random.Random(seed)
    symbols, hypotheses = generator.randint(1, 4), generator.randint(1, 4)

    def law(length):
        masses = [generator.choice((0, 1, 2, 5, 7, 10**400 if seed % 7 == 0 else 3)) for _ in range(length)]
        masses[generator.randrange(length)] += 1
        return [fmpq(mass, sum(masses)) for mass in masses]

    function = {"kind": "function", "function": lambda _: law(hypotheses), "order_free": True}
    data = {
        "n": generator.randint(1, (4, 5, 3, 2)[symbols - 1]),
        "p": law(symbols),
        "prior": law(hypotheses),
        "loss": [[fmpq(generator.randrange(3), 2) for _ in range(symbols)] for _ in range(hypotheses)],
        "learner": ("erm", function, gibbs(generator.choice((4, -3, 5000, "-1e9", "1e-12"))))[seed % 3],
    }
    return problem_from(data)


@pytest.mark.parametrize("seed", range(45))
def test_every_part_agrees_with_the_exact_engine(seed):
    problem = random_problem(seed)
    fast, exact = ByTypes(problem), Plain(problem)
    for part in ByTypes.PARTS:
        for m in range(1, problem.n + 1) if part.endswith(", m)") else [0]:
            reference = exact.plan(part, m) if part in Plain.PARTS else None
            reference = reference or Planner(problem, engines=False).formula(re.sub(r"\bm\b", str(m), part))
            found, true = fast.plan(part, m).run(), reference.run()
            assert found.ball.overlaps(true.ball) and found.infinite == true.infinite, (part, m)
            assert found.infinite or found.ball.rad() < 1e-9, (part, m)


def test_dropping_unlikely_levels_changes_nothing(monkeypatch):
    def values():
        engine = ByTypes(coin(380, gibbs(3), p=["2/5", "3/5"]))
        return [engine.plan(part, 378).run().ball for part in ByTypes.PARTS if "J" in part]

    assert likely(378, 12 / 25).start > 0 and likely(378, 12 / 25).stop < 378
    dropped = values()
    monkeypatch.setattr(supersample, "likely", lambda trials, _: range(trials + 1))
    assert all(a.overlaps(b) and a > 0 for a, b in zip(dropped, values(), strict=True))


def test_divergences_summed_in_pieces_are_the_same(monkeypatch):
    problem = coin(6, gibbs(3), p=["1/2", "1/3", "1/6"], loss=[[0, 1, 1], [1, 0, "1/2"]])
    whole = ByTypes(problem).supersample.root_divergence(5)
    monkeypatch.setattr(supersample, "_CHUNK", 1)
    assert ByTypes(problem).supersample.root_divergence(5).ball.overlaps(whole.ball)


def test_a_learner_that_sees_order_gets_no_plan():
    assert ByTypes(coin(2, [[1, 0], [1, 0], [0, 1], [0, 1]])).plan(CMI, 0) is None


@pytest.mark.parametrize("problem", [coin(40, gibbs(0)), coin(40, gibbs(3), p=[0, 1])])
def test_a_learner_that_ignores_the_sample_has_exactly_no_information(problem):
    engine = ByTypes(problem)
    assert {engine.plan(part, 3).run().exact for part in ByTypes.PARTS if "I(" in part} == {0}


def test_risks_of_erm_are_exact_beyond_enumeration():
    n = 101
    risk = sum(fmpq(math.comb(n, c) * 2**c * min(c, n - c), 3**n * n) for c in range(n + 1))
    assert ByTypes(coin(n, "erm")).plan("E(r_S)", 0).run().exact == risk


@pytest.mark.parametrize("problem", [coin(12, gibbs("1e-14")), coin(600, "erm", p=["1/10", "9/10"])])
def test_roots_of_tiny_informations_stay_tight(problem):
    engine = ByTypes(problem)
    assert (engine.plan(CMI, 0).run() / problem.n).sqrt().ball < 1e-9
    assert engine.plan(ALL_BITS, 2).run().ball < 1e-9


@pytest.mark.parametrize(
    "problem", [coin(700, gibbs(40)), coin(14, "erm", p=["1/2", "1/3", "1/6"], loss=np.eye(3, dtype=int).tolist())]
)
def test_entropies_and_the_chain_rule_agree(problem):
    levels = ByTypes(problem).supersample
    first, second = levels.cmi_by_entropies.ball, levels.cmi_by_chain_rule().ball
    assert first.overlaps(second) and first > 1e-6 and max(first.rad(), second.rad()) < 5e-10


@pytest.mark.parametrize("n, symbols", [(100_000, 3), (200, 5), (50, 40)])
def test_what_would_not_fit_in_memory_costs_infinity(n, symbols):
    problem = coin(n, "erm", p=[f"1/{symbols}"] * symbols, loss=np.eye(symbols, dtype=int).tolist())
    assert {ByTypes(problem).plan(part, 2).seconds for part in ByTypes.PARTS} == {math.inf}


def test_the_logarithm_is_within_its_assumed_error():
    generator = np.random.default_rng(0)
    near_one = 1 + generator.uniform(-1, 1, 3000) * 2.0 ** -generator.integers(0, 52, 3000)
    points = np.concatenate([near_one, 2 ** generator.uniform(-310, 310, 3000)])
    with working_precision():
        for view in (points, points[::-3]):
            for x, y in zip(view.tolist(), np.log(view).tolist(), strict=True):
                assert abs(arb(x).log() - y) <= math.ulp(y) * floats.LOG_ULPS / 4


def test_the_error_bound_covers_laws_that_are_off_by_their_share():
    generator, error = random.Random(0), floats.ErrorBound(1e-9)
    for _ in range(300):
        scale = 10 ** generator.randrange(16)
        q = [generator.randrange(1, 10) * scale for _ in range(3)]
        p = [mass + generator.randrange(10) ** 3 for mass in q]
        p, q = ([fmpq(mass, sum(law)) for mass in law] for law in (p, q))
        off = (np.array([float(mass) * (1 + generator.choice((-3e-10, 3e-10))) for mass in law]) for law in (p, q))
        computed, true = float(floats.divergence(*off)), relative_entropy(zip(p, q, strict=True))
        assert error.mean(computed).ball.contains(true.ball)
        assert error.root(math.sqrt(computed)).ball.contains(true.sqrt().ball)


@pytest.mark.parametrize("p, size", [((1, 2), 700), ((1, 2, 3, 4), 7), ((1, 10**400, 10**400), 5)])
def test_weights_are_within_their_roundings(p, size):
    p = [fmpq(mass, sum(p)) for mass in p]
    types = Types(p, size)
    for counts, weight in zip(types.counts(size).T.tolist(), types.weights(size).tolist(), strict=True):
        true = math.prod(x**c / math.factorial(c) for x, c in zip(p, counts, strict=True)) * math.factorial(size)
        assert abs(fmpq(*weight.as_integer_ratio()) - true) <= true * 4 * (len(p) + 1) / 2**53 + fmpq(1, 2**1022)


@pytest.mark.parametrize("chance", [fmpq(1, 2), fmpq(1, 1000), fmpq(99, 100)])
def test_dropped_levels_have_negligible_mass(chance):
    weights, kept = Types([1 - chance, chance], 3000).weights(3000), likely(3000, float(chance))
    assert len(kept) < 1000 and weights[: kept.start].sum() + weights[kept.stop :].sum() < 2.0**-102
