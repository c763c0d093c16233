"""Compare an exact value with the mean of a simulation, by an interval that is valid at every number of draws."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from symbolic.theorems.crosschecks.source import Floats, Source

MISS = Decimal("0.000001")
"""The chance, at most, that an interval misses the true mean."""

_ROUNDING_SLACK = 1e-9


class Disagreement(Exception):
    """An exact value lies outside the interval of its simulation."""


@dataclass(frozen=True)
class Draws:
    """Independent draws of one quantity, with a subgaussian constant that is known before drawing."""

    values: Floats
    scale: float
    method: str


Experiment = Callable[[Source, int], Draws]


def bounded(values: ArrayLike, low: float = 0, high: float = 1) -> Draws:
    """Draws of a quantity that always lies in [low, high]."""
    array = np.asarray(values, dtype=np.float64)
    if not np.all((array >= low - _ROUNDING_SLACK) & (array <= high + _ROUNDING_SLACK)):
        raise ValueError(f"a draw lies outside its stated range [{low}, {high}]")
    return Draws(array, (high - low) / 2, "Hoeffding")


def cross_check(
    name: str, exact: Fraction | int | str, experiment: Experiment, *, seed: int = 0, draws: int = 50_000
) -> dict[str, int | str]:
    """Run the experiment and return its record, or raise `Disagreement`. `exact` is a rational or decimal text.

    The interval is rounded outward to the second digit of its half-width, far above any difference between machines.
    """
    if draws < 1:
        raise ValueError(f"{name}: the number of draws must be positive, not {draws}")
    result = experiment(Source(seed), draws)
    if result.values.shape != (draws,) or not np.all(np.isfinite(result.values)):
        raise ValueError(f"{name}: the experiment must give {draws} finite numbers")
    mean = math.fsum(result.values.tolist()) / draws
    radius = result.scale * math.sqrt(2 * math.log(2 / MISS) / draws) + _ROUNDING_SLACK * (1 + abs(mean))
    step = Decimal(1).scaleb(Decimal(radius).adjusted() - 1)
    low = Decimal(mean - radius).quantize(step, ROUND_FLOOR)
    high = Decimal(mean + radius).quantize(step, ROUND_CEILING)
    if not Fraction(low) <= Fraction(exact) <= Fraction(high):
        raise Disagreement(
            f"{name}: the exact value {float(Fraction(exact)):.6g} is outside [{low:f}, {high:f}], "
            f"the interval from {draws} draws with seed {seed}"
        )
    return {
        "name": name,
        "seed": seed,
        "draws": draws,
        "method": result.method,
        "confidence": str(1 - MISS),
        "estimate": f"{Decimal(mean).quantize(step) + 0:f}",
        "low": f"{low + 0:f}",
        "high": f"{high + 0:f}",
    }
