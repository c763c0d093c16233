import json
import random
import re
from fractions import Fraction
from itertools import product
from math import inf
from pathlib import Path

import pytest
from flint import arb, fmpq

from symbolic.learning.catalogue import entries as catalogue
from symbolic.learning.engines.plain import PartitionForms, Plain, partition_law, partition_law_given_sample, parts
from symbolic.learning.problems.learners import Partition
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.values import Skipped, Value, working_precision

CASES = Path(__file__).parents[1] / "cases"
PROBLEMS = [json.loads(line) for line in (CASES / "problems.jsonl").read_text().splitlines()]
CONSTRUCTION = json.loads((CASES / "partition.json").read_text())["construction"]


def partition(n, d):
    return problem_from({"n": n, "learner": {"kind": "partition", "d": d}})


def quantity(engine, name):
    """A catalogue formula, with each costly part computed by the engine."""
    family, _, size = name.partition("/m=")
    formula = (catalogue.FAMILIES[family] if size else catalogue.find(name)).formula.replace(", u, 1)", ", u, m)")
    for part in sorted(parts.EVERY, key=len, reverse=True):
        formula = formula.replace(part, f"part{parts.EVERY.index(part)}")
    names = {"L": Value.of(engine.problem.width), "n": Value.of(engine.problem.n), "sqrt": Value.sqrt}
    names |= {"log": lambda x: Value.of(x).log(), "square": lambda x: x * x}
    for index in re.findall(r"part(\d+)", formula):
        names[f"part{index}"] = engine.plan(parts.EVERY[int(index)], int(size or 1)).run()
    return eval(re.sub(r"(\w)\^2", r"square(\1)", formula), names)


def assert_matches(value, decimal, exact, name):
    with working_precision():
        assert abs(value.ball - arb(decimal)) <= abs(arb(decimal)) * 1e-24 + 1e-35, name
    assert exact is None or str(value.exact) == exact, name


def assert_agree(first, second):
    for part in parts.EVERY:
        for m in range(1, first.problem.n + 1) if part.startswith("subsets") else [0]:
            a, b = first.plan(part, m).run(), second.plan(part, m).run()
            assert a.exact == b.exact and a.ball.overlaps(b.ball), (part, m)
            assert a.infinite or a.ball.rad() + b.ball.rad() < 1e-30, (part, m)


@pytest.mark.parametrize("case", PROBLEMS, ids=lambda case: case["id"])
def test_cases(case):
    problem = problem_from(case["problem"])
    for engine in [Plain(problem), *[PartitionForms(problem)] * (problem.learner.kind == "partition")]:
        for name, decimal in case["values"].items():
            assert_matches(quantity(engine, name), decimal, case["exact"].get(name), name)


@pytest.mark.parametrize("seed", range(4))
def test_an_order_free_learner_has_the_same_values_when_its_order_is_not_used(seed):
    rng = random.Random(seed)
    n, p = [(4, ["1/3", "2/3"]), (3, ["1/2", "1/3", 0, "1/6"])][seed % 2]
    data = {"n": n, "p": p, "loss": [[f"{rng.randrange(3)}/2" for _ in p] for _ in range(4)]}
    erm = problem_from(data | {"learner": "erm"})
    ordered = problem_from(data | {"learner": lambda sample: [str(x) for x in erm.learner.row(sample)]})
    assert_agree(Plain(erm), Plain(ordered))


@pytest.mark.parametrize("size", [(1, 1), (1, 2), (2, 2), (4, 3)])
def test_closed_forms_agree_with_the_sums(size):
    problem = partition(*size)
    forms, plain = PartitionForms(problem), Plain(problem)
    for part in parts.EVERY:
        for m in range(1, min(size[0], 2) + 1) if part.startswith("subsets") else [0]:
            closed, summed = forms.plan(part, m), plain.plan(part, m)
            if closed and summed.seconds < 0.7:
                a, b = closed.run(), summed.run()
                assert a.exact == b.exact and a.ball.overlaps(b.ball) and a.ball.rad() < 1e-30, (part, m)


@pytest.mark.parametrize("case", CONSTRUCTION, ids=lambda case: f"{case['n']}-{case['d']}")
def test_the_construction_at_large_sizes(case):
    problem = partition(case["n"], case["d"])
    for name in ("mi", "empirical_risk", "gap_abs", "gap_squared"):
        assert_matches(quantity(PartitionForms(problem), name), case["values"][name], case["exact"].get(name), name)
    law = partition_law(problem)
    tail = Value.of(sum(mass for gap, mass in law if gap >= fmpq(1, 4)))
    assert_matches(tail, case["values"]["one_sided"], case["exact"].get("one_sided"), "one_sided")
    for each in (law, partition_law_given_sample(problem)):
        assert sum(mass for _, mass in each) == 1 and sum(gap * mass for gap, mass in each) == 0


def test_the_mean_gap_given_the_sample():
    expected = [(fmpq(-3, 10), fmpq(1, 2)), (0, fmpq(1, 8)), (fmpq(2, 5), fmpq(3, 8))]
    assert partition_law_given_sample(partition(2, 3)) == expected


def test_what_is_out_of_reach_is_said_at_once():
    problem = partition(16, 16)
    assert all(Plain(problem).plan(part, 1).seconds == inf for part in parts.EVERY)
    assert PartitionForms(problem).plan(parts.LOSSES_ALL, 0) is None
    with pytest.raises(Skipped):
        partition_law(problem)


def test_closed_forms_leave_other_learners_and_priors_alone():
    assert PartitionForms(problem_from(PROBLEMS[0]["problem"])).plan(parts.GAP, 0) is None
    problem = problem_from({"n": 2, "learner": {"kind": "partition", "d": 2}, "prior": [1, 0, 0]})
    assert PartitionForms(problem).plan(parts.FROM_PRIOR, 0) is None
    assert Plain(problem).plan(parts.FROM_PRIOR, 0).run().infinite


def test_a_tiny_information_is_told_from_zero():
    tiny = fmpq(1, 10**45)
    rows = [[str(fmpq(1, 2) + sign * tiny) for sign in signs] for signs in ((1, -1), (-1, 1))]
    engine = Plain(problem_from({"n": 1, "p": ["1/2", "1/2"], "loss": [[0, 1], [1, 0]], "learner": rows}))
    assert float(engine.plan(parts.SAMPLE, 0).run().lo) == pytest.approx(2e-90, rel=1e-12, abs=0)


@pytest.mark.parametrize(("beta", "p"), list(product(["1e6", "1e90"], [["1/3", "2/3"], [0, 1]])))
def test_a_very_cold_gibbs_learner_is_enclosed(beta, p):
    data = {"n": 3, "p": p, "loss": [[0, 1], [1, 0]]}
    cold = Plain(problem_from(data | {"learner": {"kind": "gibbs", "beta": beta}}))
    erm = Plain(problem_from(data | {"learner": "erm"}))
    for part in parts.EVERY:
        found, limit = cold.plan(part, 2).run(), float(erm.plan(part, 2).run())
        assert float(found.lo) - 1e-12 <= limit <= float(found.hi) + 1e-12, part


def assert_graphs_agree(points, n):
    """The graph forms hold for any block size, so they can be checked on blocks of three."""
    everything = list(Partition(n, 0)._split(tuple(range(points))))

    def learner(sample):
        allowed = [len(set(sample)) < n or sample in blocks for blocks in everything]
        return [Fraction(int(one), sum(allowed)) for one in allowed]

    data = {"n": n, "p": [f"1/{points}"] * points, "loss": [[0] * points] * len(everything)}
    problem = problem_from(data | {"learner": {"kind": "function", "function": learner, "order_free": True}})
    forms, plain = PartitionForms(problem), Plain(problem)
    for part in (*parts.OF_EXAMPLES, *parts.OF_SUBSETS_OF_BITS, parts.BIT_ALL, parts.BITS_OWN):
        for m in {parts.size(part, m, n) for m in range(1, n + 1)} if part not in (parts.ONE, parts.ONE_ROOT) else ():
            closed, summed = forms._run(part, m), plain.plan(part, m).run()
            assert closed.ball.overlaps(summed.ball) and closed.ball.rad() + summed.ball.rad() < 1e-30, (part, m)


def test_closed_forms_for_blocks_of_three():
    assert_graphs_agree(6, 3)
