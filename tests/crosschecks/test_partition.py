import json
from fractions import Fraction as F
from pathlib import Path

import pytest

from symbolic.theorems.crosschecks import finite, partition
from symbolic.theorems.crosschecks.check import Disagreement, cross_check

CASES = json.loads((Path(__file__).parents[1] / "cases/partition.json").read_text())
VALUES = {(case["n"], case["d"]): case["values"] for case in CASES["construction"]}
ONE_SIDED = finite.gap_at_least(F(1, 4))


@pytest.mark.parametrize("size", [(2, 3), (4, 4), (8, 6), (16, 8)])
def test_construction(size):
    for name, loss, statistic in [
        ("rho", partition.parity_loss, finite.duplicates),
        ("empirical_risk", partition.parity_loss, finite.empirical_risk),
        ("gap_squared", partition.parity_loss, finite.gap_squared),
        ("one_sided", partition.parity_loss, ONE_SIDED),
        ("one_sided_quarter_loss", partition.quarter_loss, ONE_SIDED),
    ]:
        experiment = finite.experiment(partition.construction(*size, loss), statistic)
        cross_check(name, VALUES[size][name], experiment, draws=5000)


@pytest.mark.parametrize("statistic", [finite.empirical_risk, ONE_SIDED])
def test_one_half_is_caught(statistic):
    with pytest.raises(Disagreement):
        cross_check("half", F(1, 2), finite.experiment(partition.construction(2, 3), statistic))


def test_support_ratio():
    cross_check("C(7, 1)", F(1, 7), partition.has_given_block(2, 4))
    with pytest.raises(Disagreement):
        cross_check("C(8, 2)", F(1, 28), partition.has_given_block(2, 4))


@pytest.mark.parametrize("case", CASES["lemma_1"])
def test_groups(case):
    sizes = case["n"], case["N0"], case["N1"]

    def both_odd(first, second):
        return first * second % 2

    cross_check("both odd", case["both_odd"], partition.groups(*sizes, both_odd))
    cross_check("put back", F(case["mean_y"]) ** 2, partition.groups(*sizes, both_odd, put_back=True))


def test_bad_sizes():
    with pytest.raises(ValueError, match="do not partition"):
        partition.construction(3, 3)
    with pytest.raises(ValueError, match="do not fill"):
        partition.groups(3, 2, 2, min)
