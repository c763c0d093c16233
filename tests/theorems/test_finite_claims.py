"""The claims about finite types: their statements, verdicts and values."""

import json
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from symbolic.kernel.limits import Rejected
from symbolic.kernel.statements import statement
from symbolic.kernel.terms import TRUE, num
from symbolic.kernel.verdicts import Proof, judge
from symbolic.language.probability import STANDARD
from symbolic.theorems.crosschecks import finite
from symbolic.theorems.crosschecks.check import Disagreement
from symbolic.theorems.crosschecks.partition import construction
from symbolic.theorems.measurements import Simulated, measure
from symbolic.theorems.samplewise import cross_term, orders, partition_enumerated, partition_problem, single_examples
from symbolic.theorems.subset import general_prior, subgaussian_steps

CASES = Path(__file__).parents[1] / "cases"
MODULES = (partition_enumerated, orders, cross_term, single_examples, general_prior, subgaussian_steps)
ENTRIES = {entry.id: entry for module in MODULES for entry in module.ENTRIES}
PINNED = json.loads((CASES / "finite-statements.json").read_text())
PROBLEMS = {c["id"]: c["values"] for c in map(json.loads, (CASES / "problems.jsonl").read_text().splitlines())}
CONSTRUCTION = json.loads((CASES / "partition.json").read_text())["construction"]
AT_2_3 = next(case["values"] for case in CONSTRUCTION if (case["n"], case["d"]) == (2, 3))

VALUES = {
    "samplewise/thm-III.1-a/n2-d3": [AT_2_3["kl"], AT_2_3["mi"], AT_2_3["rho"]],
    "samplewise/thm-III.1-b/n2-d3": [PROBLEMS["partition-n2-d3"]["mi_individual"]],
    "samplewise/thm-III.1-c/n2-d3": [
        PROBLEMS["partition-n2-d3"][k] for k in ("gap", "population_risk", "empirical_risk")
    ],
    "samplewise/risks-half/n2-d3": [AT_2_3["empirical_risk"]] * 2,
    "samplewise/thm-III.1-d/n2-d3": [AT_2_3["one_sided"]],
    "samplewise/thm-III.1-d/two-sided/n2-d3": [AT_2_3["one_sided"], AT_2_3["two_sided"]],
    "samplewise/thm-III.1-d/repaired/n2-d3": [AT_2_3["one_sided_quarter_loss"]],
    "samplewise/thm-III.1/g2/n2-d3": [AT_2_3["gap_squared"]],
    "samplewise/eq-13-15/n2-d3": [AT_2_3["empirical_risk"]] * 2,
    "samplewise/sec-IV/vanish/n2-d2": [PROBLEMS["partition-n2-d2"][f"samplewise/eq-{k}"] for k in (17, 19, 20)],
    "samplewise/remark-2/reversed": ["0.361679", "0.328452", "0.311402"],
    "samplewise/remark-3/reversed": ["1.432043", "1.373948", "1.358793"],
    "samplewise/eq-51": ["0.25000000", "0", "0.01562500"],
    "samplewise/cor-1/m=1": ["0.21718750", "0.20000000"],
    "subset/eq-11": ["0.18750000", "0.1471762528"],
    "subset/prop-1-ii/step": ["5.8159178767", "4.4816890703"],
    "subset/prop-2-ii/step": ["2.5112769993", "2.1170000166"],
    "subset/remark-1/not-implied": ["3.7621956911", "1.6487212707"],
}


@cache
def built(id_):
    return ENTRIES[id_].build()


@pytest.mark.parametrize("id_", ENTRIES)
def test_statement_and_verdict(id_):
    claim, proof = built(id_).claim, built(id_).proof
    assert statement(claim, proof).splitlines() == PINNED[id_]["statement"]
    assert (judge(claim, proof), claim.scope) == (PINNED[id_]["verdict"], PINNED[id_]["scope"])


@pytest.mark.parametrize("id_", ENTRIES)
def test_values_agree_with_the_reference_to_its_last_place(id_):
    for record, expected in zip(built(id_).evidence["values"], VALUES[id_], strict=True):
        places = len(expected.partition(".")[2])
        assert abs(Fraction(record["value"]) - Fraction(expected)) <= (Fraction(1, 10**places) if places else 0)


def test_a_wrong_quantity_is_caught_by_its_simulation():
    wrong = Simulated(STANDARD.E(STANDARD.gap**2), finite.experiment(construction(2, 3), finite.gap_abs))
    with pytest.raises(Disagreement):
        measure(partition_problem.instance(2, 3), "", {"wrong": wrong})


def labels(*rows):
    return {partition_problem.label: tuple(tuple(map(num, row)) for row in rows)}


@pytest.mark.parametrize(
    ("change", "hypotheses"),
    [
        (labels([0, 0, 1, 1], [0, 1, 0, 1], [0, 1, 1, 1]), 3),  # a block of three
        (labels([0, 0, 1, 1], [0, 1, 0, 1], [1, 0, 1, 0]), 3),  # one partition twice, numbered in two ways
        (labels([0, 0, 1, 1], [0, 1, 0, 1]), 2),  # one is missing
        ({partition_problem.parity: tuple(map(num, [0, 1, 1, 1]))}, 3),
    ],
)
def test_the_givens_refuse_a_table_that_is_not_the_construction(change, hypotheses):
    good = partition_problem.instance(2, 2)
    assert judge(partition_problem.claim_about(good, TRUE), Proof("derivation")) == "proved"
    bad = replace(good, values={**good.values, **change}, sizes={**good.sizes, "H": hypotheses})
    with pytest.raises(Rejected, match=r"(label|parity|factorial).* is false"):
        judge(partition_problem.claim_about(bad, TRUE), Proof("derivation"))


@pytest.mark.parametrize("id_", ["subset/prop-1-ii/step", "subset/prop-2-ii/step", "subset/remark-1/not-implied"])
def test_a_subgaussian_condition_is_not_taken_on_trust(id_):
    with pytest.raises(Rejected, match="needs a proof"):
        judge(built(id_).claim, replace(built(id_).proof, steps=()))
