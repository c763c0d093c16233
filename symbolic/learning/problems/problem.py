"""A finite learning problem. Symbols and hypotheses are numbered from 0, and every number is exact."""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import fmpq

from symbolic.learning.problems.learners import Learner, Partition


@dataclass(frozen=True, eq=False)
class Problem:
    """`reading.problem_from` makes and checks one. `loss[w][z]` lies in `range`."""

    n: int
    p: Sequence[fmpq]
    loss: Sequence[Sequence[fmpq]]
    range: tuple[fmpq, fmpq]
    prior: Sequence[fmpq]
    learner: Learner
    symbols: tuple[str, ...] | None = None
    hypotheses: tuple[str, ...] | None = None

    @property
    def hypothesis_count(self) -> int:
        """`len(loss)`, except that it also works for more partitions than `len` can count."""
        return self.learner.count if isinstance(self.learner, Partition) else len(self.loss)

    @property
    def width(self) -> fmpq:
        return self.range[1] - self.range[0]
