"""Run a finite learning problem: draw a sample, or a supersample and its bits, then draw a hypothesis.

Risks are kept as integers over one denominator, so an event such as gap >= 1/4 is decided exactly.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from symbolic.theorems.crosschecks.check import Draws, Experiment, bounded
from symbolic.theorems.crosschecks.source import Ints, Source

Row = Sequence[Fraction | int]

_LARGEST = 2**50


@dataclass(frozen=True)
class Problem:
    """Samples of n symbols, drawn in proportion to `weights`, and losses in [0, 1] that are multiples of 1/unit.

    `learn` takes samples, one a row, and draws a hypothesis for each. It returns each hypothesis's loss on every
    symbol, times `unit`.
    """

    n: int
    weights: Ints
    learn: Callable[[Source, Ints], Ints]
    unit: int = 1

    @property
    def denominator(self) -> int:
        """A common denominator of all risks."""
        return self.n * self.unit * int(self.weights.sum())


@dataclass(frozen=True)
class Runs:
    """Independent runs. `losses` is in multiples of 1/unit, and the risks are numerators over `denominator`."""

    supersample: Ints
    bits: Ints
    sample: Ints
    losses: Ints
    population: Ints
    empirical: Ints
    held_out: Ints
    denominator: int


def _whole(name: str, rows: Sequence[Row], width: int) -> tuple[Ints, int]:
    """A table of numbers in [0, 1], as integers over their common denominator."""
    if not rows or any(len(row) != width or not all(0 <= entry <= 1 for entry in row) for row in rows):
        raise ValueError(f"{name}: each row needs {width} numbers in [0, 1]")
    unit = math.lcm(*(entry.denominator for row in rows for entry in row))
    if unit > _LARGEST:
        raise ValueError(f"{name}: the common denominator is too large to simulate")
    return np.array([[int(entry * unit) for entry in row] for row in rows], dtype=np.int64), unit


def from_tables(n: int, p: Row, loss: Sequence[Row], learner: Sequence[Row]) -> Problem:
    """A problem from p[z], loss[w][z] and learner[s][w], with the samples s in lexicographic order."""
    if n < 1 or len(learner) != len(p) ** n:
        raise ValueError(f"learner: needs one row for each sample of {n} >= 1 symbols out of {len(p)}")
    for name, rows in (("p", [p]), ("learner", learner)):
        if any(sum(row) != 1 for row in rows):
            raise ValueError(f"{name}: probabilities must add up to 1")
    losses, unit = _whole("loss", loss, len(p))
    laws, _ = _whole("learner", learner, len(loss))
    places = len(p) ** np.arange(n - 1, -1, -1, dtype=np.int64)

    def learn(source: Source, samples: Ints) -> Ints:
        return losses[source.choice(laws[samples @ places], len(samples))]

    return Problem(n, _whole("p", [p], len(p))[0][0], learn, unit)


def run(problem: Problem, source: Source, count: int) -> Runs:
    """Draw n pairs and n fair bits, and train on the half that the bits pick, which is an i.i.d. sample."""
    if problem.denominator > _LARGEST:
        raise ValueError("the common denominator of the risks is too large to simulate")
    supersample = source.choice(problem.weights, count, problem.n, 2)
    bits = (source.uniform(count, problem.n) < 0.5).astype(np.int64)
    sample = np.where(bits, supersample[..., 1], supersample[..., 0])
    unused = np.where(bits, supersample[..., 0], supersample[..., 1])
    losses = problem.learn(source, sample)
    empirical, held_out = (
        np.take_along_axis(losses, half, axis=1).sum(axis=1) * problem.weights.sum() for half in (sample, unused)
    )
    population = losses @ problem.weights * problem.n
    return Runs(supersample, bits, sample, losses, population, empirical, held_out, problem.denominator)


def experiment(problem: Problem, statistic: Callable[[Runs], Draws]) -> Experiment:
    """The experiment that runs the problem and scores each run."""
    return lambda source, count: statistic(run(problem, source, count))


def population_risk(runs: Runs) -> Draws:
    """R."""
    return bounded(runs.population / runs.denominator)


def empirical_risk(runs: Runs) -> Draws:
    """r_S."""
    return bounded(runs.empirical / runs.denominator)


def gap(runs: Runs) -> Draws:
    """R - r_S."""
    return bounded((runs.population - runs.empirical) / runs.denominator, -1, 1)


def gap_abs(runs: Runs) -> Draws:
    """|R - r_S|."""
    return bounded(np.abs(gap(runs).values))


def gap_squared(runs: Runs) -> Draws:
    """(R - r_S)^2."""
    return bounded(np.square(gap(runs).values))


def supersample_gap(runs: Runs) -> Draws:
    """The risk on the unused half of the supersample, less r_S."""
    return bounded((runs.held_out - runs.empirical) / runs.denominator, -1, 1)


def gap_at_least(threshold: Fraction, *, two_sided: bool = False) -> Callable[[Runs], Draws]:
    """The indicator that R - r_S, or its absolute value, reaches the threshold."""

    def statistic(runs: Runs) -> Draws:
        gaps = runs.population - runs.empirical
        return bounded((np.abs(gaps) if two_sided else gaps) >= math.ceil(threshold * runs.denominator))

    return statistic


def has_duplicates(samples: Ints) -> NDArray[np.bool_]:
    """Whether each row repeats a symbol."""
    return np.asarray((np.diff(np.sort(samples, axis=1), axis=1) == 0).any(axis=1))


def duplicates(runs: Runs) -> Draws:
    """The indicator that the sample repeats a symbol."""
    return bounded(has_duplicates(runs.sample))
