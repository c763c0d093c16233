"""The learner's rows at each type of sample, and the informations that need no supersample."""

from functools import cached_property

import numpy as np
from flint import arb, fmpq

from symbolic.learning.engines.by_types.counts import Types
from symbolic.learning.engines.by_types.floats import ErrorBound, Floats, divergence, floored, mean
from symbolic.learning.engines.samples import support
from symbolic.learning.problems.learners import Row
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import Value, working_precision

_KEPT = 10**7
"""If the laws given 0, 1, ..., n examples have more entries than this together, most are not kept."""


class Sample:
    """Symbols of probability 0 are left out, and the others are numbered anew. Laws lie along the first axis."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.n = problem, problem.n
        self.symbols = support(problem)
        self.p = [problem.p[z] for z in self.symbols]
        self.types = Types(self.p, self.n)
        self.laws: dict[int, Floats] = {}

    @cached_property
    def error(self) -> ErrorBound:
        return ErrorBound.of(self.n, len(self.p), self.problem.hypothesis_count)

    @cached_property
    def loss(self) -> list[list[fmpq]]:
        return [[row[z] for z in self.symbols] for row in self.problem.loss]

    @cached_property
    def rows(self) -> list[Row]:
        counts = np.zeros((self.types.count(self.n), len(self.problem.p)), np.int64)
        counts[:, self.symbols] = self.types.counts(self.n).T
        with working_precision():
            return [self.problem.learner.row_of_counts(row.tolist()) for row in counts]

    @cached_property
    def constant(self) -> bool:
        """Whether the learner certainly ignores the sample, so that every information is 0."""
        first, *others = self.rows
        return all(a == b for row in others for a, b in zip(first, row, strict=True))

    @cached_property
    def chances(self) -> Floats:
        with working_precision():
            return np.array([float(arb(p)) for p in self.p])

    def law(self, m: int) -> Floats:
        """The law of W given m examples, at each of their types."""
        if not self.laws:
            with working_precision():
                self.laws[self.n] = np.array([[floored(arb(mass)) for mass in row] for row in self.rows]).T.copy()
        start = min(size for size in self.laws if size >= m)
        law = self.laws[start]
        for size in range(start, m, -1):
            above, law = law, self.chances[0] * self.types.adding(law, [0], size)
            for z in range(1, len(self.p)):
                law += self.chances[z] * self.types.adding(above, [z], size)
            if size <= 3 or self.laws[self.n].size * self.n <= _KEPT:
                self.laws[size - 1] = law
        return law

    def information(self, m: int) -> Value:
        """I(W; Z_1, ..., Z_m)."""
        return self.error.mean(float(mean(divergence(self.law(m), self.law(0)), self.types.weights(m))))

    def root_given_others(self, m: int) -> Value:
        """E sqrt(I(W; m examples @ the others))."""
        informations = mean(self._from_others(m), self.types.weights(m))
        return self.error.root(float(mean(np.sqrt(informations), self.types.weights(self.n - m))))

    def root_divergence_from_others(self) -> Value:
        """E sqrt(KL(W @ S || W @ all examples but one))."""
        roots = np.sqrt(self._from_others(1))
        return self.error.root(float(mean(roots, self.types.weights(self.n - 1), self.types.weights(1))))

    def _from_others(self, m: int) -> Floats:
        """KL(W @ S || W @ the others), by the type of the others and then that of the m examples."""
        rows = self.law(self.n).take(self.types.sums(self.n - m, m), axis=1)
        return divergence(rows, self.law(self.n - m)[:, :, None])
