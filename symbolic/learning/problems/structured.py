"""Learners on large alphabets that are described by a few numbers. Each fixes its own hypotheses and loss."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb

from flint import fmpq

from symbolic.learning.problems.learners import Learner, Matrix, Partition, Row

FITS = ("best", "worst", "furthest")
_BITS = (fmpq(0), fmpq(1))


class _Listed(Learner):
    """A learner whose rows are mostly 0, so that it lists the rest."""

    @property
    @abstractmethod
    def count(self) -> int:
        """The number of hypotheses."""

    @abstractmethod
    def chances(self, sample: tuple[int, ...]) -> dict[int, fmpq]:
        """The hypotheses of positive probability."""

    def row(self, sample: tuple[int, ...]) -> Row:
        row: Row = [_BITS[0]] * self.count
        for w, chance in self.chances(sample).items():
            row[w] = chance
        return row


@dataclass(frozen=True)
class Memoriser(_Listed):
    """Returns the set of symbols among the first `keeps` examples. The loss is 0 on that set, and 1 elsewhere."""

    kind = "memoriser"
    n: int
    points: int
    keeps: int

    @property
    def order_free(self) -> bool:
        return self.keeps == self.n

    @cached_property
    def count(self) -> int:
        return sum(comb(self.points, size) for size in self._sizes)

    @property
    def _sizes(self) -> range:
        return range(min(self.keeps, self.points) + 1)

    @cached_property
    def sets(self) -> dict[tuple[int, ...], int]:
        """The place of each set: by size from the empty one, and then in lexicographic order."""
        listed = (held for size in self._sizes for held in combinations(range(self.points), size))
        return {held: w for w, held in enumerate(listed)}

    def losses(self) -> Matrix:
        return [tuple(_BITS[z not in held] for z in range(self.points)) for held in self.sets]

    def hypothesis(self, sample: tuple[int, ...]) -> int:
        return self.sets[tuple(sorted(set(sample[: self.keeps])))]

    def chances(self, sample: tuple[int, ...]) -> dict[int, fmpq]:
        return {self.hypothesis(sample): _BITS[1]}


@dataclass(frozen=True)
class Subset(_Listed):
    """Chooses by its fit a set of `size` symbols that holds the first `fixed`. The loss is 1 on the set."""

    kind = "subset"
    points: int
    size: int
    fit: str
    fixed: int

    @property
    def order_free(self) -> bool:
        return True

    @cached_property
    def count(self) -> int:
        return comb(self.points - self.fixed, self.size - self.fixed)

    @cached_property
    def sets(self) -> list[frozenset[int]]:
        """In lexicographic order."""
        others = combinations(range(self.fixed, self.points), self.size - self.fixed)
        return [frozenset((*range(self.fixed), *rest)) for rest in others]

    def losses(self) -> Matrix:
        return [tuple(_BITS[z in held] for z in range(self.points)) for held in self.sets]

    def chances(self, sample: tuple[int, ...]) -> dict[int, fmpq]:
        gaps = [self.size * len(sample) - self.points * sum(map(held.__contains__, sample)) for held in self.sets]
        scores = gaps if self.fit == "best" else [-gap if self.fit == "worst" else abs(gap) for gap in gaps]
        top = max(scores)
        return _evenly(w for w, score in enumerate(scores) if score == top)


Pure = Memoriser | Subset | Partition


@dataclass(frozen=True)
class Mixture(_Listed):
    """Runs `learner` with probability `weight`. Otherwise it returns `fallback`, or without one draws from `prior`."""

    kind = "mixture"
    learner: Pure
    weight: fmpq
    fallback: int | None
    prior: Sequence[fmpq]

    @property
    def order_free(self) -> bool:
        return self.learner.order_free

    @property
    def count(self) -> int:
        return self.learner.count

    @cached_property
    def _otherwise(self) -> dict[int, fmpq]:
        law = enumerate(self.prior) if self.fallback is None else [(self.fallback, _BITS[1])]
        return {w: (1 - self.weight) * chance for w, chance in law if chance}

    def chances(self, sample: tuple[int, ...]) -> dict[int, fmpq]:
        mixed = dict(self._otherwise)
        for w, chance in chances(self.learner, sample).items():
            mixed[w] = mixed.get(w, _BITS[0]) + self.weight * chance
        return mixed


Structured = Pure | Mixture


def chances(learner: Structured, sample: tuple[int, ...]) -> dict[int, fmpq]:
    """The hypotheses of positive probability."""
    if isinstance(learner, Partition):
        return _evenly(w for w, chance in enumerate(learner.row(sample)) if chance)
    return learner.chances(sample)


def _evenly(hypotheses: Iterable[int]) -> dict[int, fmpq]:
    chosen = list(hypotheses)
    return dict.fromkeys(chosen, fmpq(1, len(chosen)))
