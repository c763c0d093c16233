import json
import math
from fractions import Fraction
from pathlib import Path

import pytest

from symbolic.theorems.crosschecks.check import Disagreement, cross_check
from symbolic.theorems.crosschecks.gaussian import Step, gaussian_prior, mixture_prior

POINTS = json.loads((Path(__file__).parents[1] / "cases/gaussian-kl.json").read_text())["points"]


def step(x, bit):
    """A batch of 2 with |zeta| = 5 and sigma = 1/2, and the step size that gives this x."""
    return Step([1, -2], ([4, 1], [1, -3]), [[2, 7]], math.sqrt(2 * x) / 5, 0.5, bit)


# A float cannot hold an estimate of 1e-400.
@pytest.mark.parametrize("case", [case for case in POINTS if case["pi"] != "1e-400"])
def test_cases(case):
    taken, estimate = step(float(Fraction(case["x"])), case["U"]), float(Fraction(case["pi"]))
    cross_check("gaussian", case["f"], gaussian_prior(taken, estimate))
    cross_check("mixture", case["m"], mixture_prior(taken, estimate))


def test_wrong_formulas_are_caught():
    with pytest.raises(Disagreement):
        cross_check("no square on U - pi", "0.5", gaussian_prior(step(1, 1), 0.5))
    with pytest.raises(Disagreement):
        cross_check("the bound is not the KL", "0.37988549", mixture_prior(step(1, 1), 0.5))


def test_bad_steps():
    with pytest.raises(ValueError, match="coordinates"):
        Step([0], ([1], [1, 2]), [], 1, 1, 0)
    with pytest.raises(ValueError, match="positive sigma"):
        Step([0], ([1], [2]), [], 1, 0, 0)
    with pytest.raises(ValueError, match="estimate"):
        mixture_prior(step(1, 0), 2)
