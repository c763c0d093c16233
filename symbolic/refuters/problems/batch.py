"""Learning problems in floats, with a loss in [0, 1], and what a relation comes to on them.

A sample's index is its place in lexicographic order: the first example is the leading digit in base K.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import working_precision

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Batch:
    """B problems with n examples, K symbols and H hypotheses."""

    n: int
    p: Floats
    """(B, K)"""
    loss: Floats
    """(B, H, K)"""
    learner: Floats
    """(B, K^n, H)"""
    prior: Floats
    """(B, H)"""

    def __len__(self) -> int:
        return len(self.p)

    def __getitem__(self, rows: slice | NDArray[Any] | list[int]) -> "Batch":
        return Batch(self.n, self.p[rows], self.loss[rows], self.learner[rows], self.prior[rows])

    @property
    def shape(self) -> tuple[int, int, int]:
        """n, K and H."""
        return self.n, self.loss.shape[2], self.loss.shape[1]

    @staticmethod
    def of(problem: Problem) -> "Batch":
        """One small problem."""
        with working_precision():
            rows = [problem.learner.row(sample) for sample in np.ndindex(*[len(problem.p)] * problem.n)]
        tables = problem.p, [list(row) for row in problem.loss], rows, problem.prior
        return Batch(problem.n, *(np.array([table], dtype=object).astype(np.float64) for table in tables))


@dataclass(frozen=True, eq=False)
class Sparse:
    """One large problem. Its learner is listed where it is positive, and each (sample, hypothesis) at most once."""

    n: int
    p: Floats
    """(K,)"""
    loss: Floats
    """(H, K)"""
    prior: Floats
    """(H,)"""
    sample: Integers
    hypothesis: Integers
    probability: Floats
    """Of the hypothesis, given the sample."""

    @property
    def shape(self) -> tuple[int, int, int]:
        """n, K and H."""
        return self.n, self.loss.shape[1], self.loss.shape[0]


@dataclass(frozen=True, eq=False)
class Sides:
    """An entry for each problem, taken at its worst outcome and at the worst link of a chain."""

    left: Floats
    right: Floats
    margin: Floats
    """By how much the relation fails: negative where it holds with room, and -inf where it is not `defined`."""
    tolerance: Floats
    """How much of the margin rounding might explain."""
    defined: Flags
    """Whether the givens hold, and every side is defined and finite at every outcome of positive probability."""
    broken: Flags
    """Whether the margin exceeds the tolerance, or is within it and the relation is strict (`<`, `>`, `!=`)."""
    factor: Floats
    """The least factor on the larger side with which it holds: -inf if nothing bounds it below, inf if none does.

    It is NaN for `=` and `!=`, and where the relation is not `defined`.
    """
