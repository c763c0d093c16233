"""Informations about the bits of one or two pairs, held by W or by its losses on those pairs."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations_with_replacement, product
from math import fsum, prod
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq

from symbolic.learning.engines.by_types.floats import FLOOR, Floats, Indices, information, mean
from symbolic.learning.engines.by_types.sample import Sample
from symbolic.learning.engines.by_types.supersample import Supersample
from symbolic.learning.values import Value, working_precision


class _Case(NamedTuple):
    """The symbols of the pairs, up to order."""

    chance: float
    selections: list[tuple[int, ...]]
    merge: tuple[Indices, Indices] | None
    """The hypotheses sorted by their losses, and where each run of equal losses starts. None if all differ."""


class Bits:
    def __init__(self, sample: Sample, count: int, of_losses: bool) -> None:
        self.sample, self.count, self.of_losses = sample, count, of_losses

    @cached_property
    def _labels(self) -> Indices:
        """The losses by (hypothesis, symbol), with a small number for each value."""
        numbers: dict[fmpq, int] = {}
        return np.array([[numbers.setdefault(loss, len(numbers)) for loss in row] for row in self.sample.loss])

    @cached_property
    def _cases(self) -> list[_Case]:
        """The bit of a pure pair tells nothing, so such a pair offers one choice."""
        p, cases = self.sample.p, []
        for pairs in combinations_with_replacement(combinations_with_replacement(range(len(p)), 2), self.count):
            selections = list(product(*(sorted(set(pair)) for pair in pairs)))
            if len(selections) > 1:
                chance = len(set(pairs)) * len(selections) * prod(p[x] * p[y] for x, y in pairs)
                with working_precision():
                    cases.append(_Case(float(arb(chance)), selections, self._merge(pairs)))
        return cases

    def _merge(self, pairs: Sequence[tuple[int, ...]]) -> tuple[Indices, Indices] | None:
        if not self.of_losses:
            return None
        losses = self._labels[:, [z for pair in pairs for z in pair]]
        order = np.lexsort(losses.T)
        starts = np.flatnonzero(np.diff(losses[order], axis=0, prepend=-1).any(axis=1))
        return None if len(starts) == len(order) else (order, starts)

    @property
    def merges(self) -> bool:
        """Whether the losses can tell less than W does."""
        return any(case.merge for case in self._cases)

    def _means(self, laws: Floats, size: int) -> Floats:
        """The mean information and the mean root over the pairs, with the rest of a type of this size given."""
        runs = [self._cases[start : start + 256] for start in range(0, len(self._cases), 256)]
        return _halves([self._run(run, laws, size) for run in runs])

    def _run(self, cases: list[_Case], laws: Floats, size: int) -> Floats:
        sums = np.zeros((2, *laws.shape[1:-1], self.sample.types.count(size - self.count)))
        for chance, selections, merge in cases:
            seen = np.add.reduceat(laws[merge[0]], merge[1], axis=0) if merge else laws
            found = information([self.sample.types.adding(seen, selection, size) for selection in selections])
            sums[0] += chance * found
            sums[1] += chance * np.sqrt(found)
        return sums

    def given_pairs(self) -> tuple[Value, Value]:
        """The mean of the information given the pairs of these bits, and the mean of its root."""
        return self._enclose(self._means(self.sample.law(self.count), self.count)[:, 0])

    def given_supersample(self, supersample: Supersample) -> tuple[Value, Value]:
        """The same, given every pair."""
        n, levels = self.sample.n, supersample.levels()
        return self._enclose(supersample.average(n - self.count, lambda level, s: self._means(level, n - s), levels))

    def _enclose(self, means: Floats) -> tuple[Value, Value]:
        return self.sample.error.mean(float(means[0])), self.sample.error.root(float(means[1]))

    def given_nothing(self) -> Value:
        """I(losses; bits). The floor is added once more, since a rare symbol can make a mass underflow."""
        sample, labels = self.sample, self._labels.T.tolist()
        terms: defaultdict[tuple[int, ...], list[list[float]]] = defaultdict(lambda: [[] for _ in range(2**self.count)])
        for pairs in product(product(range(len(sample.p)), repeat=2), repeat=self.count):
            symbols = [z for pair in pairs for z in pair]
            chance = prod(sample.chances[z] for z in symbols)
            cells = [terms[losses] for losses in zip(*(labels[z] for z in symbols), strict=True)]
            for bits, selection in enumerate(product(*pairs)):
                law = chance * sample.types.adding(sample.law(self.count), selection, self.count)[:, 0]
                for cell, mass in zip(cells, law.tolist(), strict=True):
                    cell[bits].append(mass)
        laws = np.array([[fsum(masses) + FLOOR for masses in cell] for cell in terms.values()])
        # With one outcome to a column, the long sum over outcomes is left to `mean`.
        found = information([law[None, :] for law in laws.T])
        return sample.error.mean(float(mean(found, np.ones(len(found)))))


def _halves(terms: list[Floats]) -> Floats:
    """A sum with few roundings."""
    middle = len(terms) // 2
    return _halves(terms[:middle]) + _halves(terms[middle:]) if middle else terms[0]
