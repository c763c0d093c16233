"""Learners: each gives the law of the hypothesis for a training set.

A new kind is a subclass here and a line in `reading.KINDS`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, product
from math import factorial
from typing import Any, ClassVar, TypeVar

from flint import arb, fmpq

Row = list[fmpq | arb]
"""An entry is an `fmpq` if it is rational, and else a ball at the current precision."""
Matrix = Sequence[Sequence[fmpq]]
_Item = TypeVar("_Item")
_ZERO = fmpq(0)


class Learner(ABC):
    kind: ClassVar[str]

    @property
    def order_free(self) -> bool:
        """Whether the row depends only on how often each symbol occurs."""
        return False

    @abstractmethod
    def row(self, sample: tuple[int, ...]) -> Row: ...

    def row_of_counts(self, counts: Sequence[int]) -> Row:
        """Only for a learner that is order-free."""
        return self.row(tuple(z for z, count in enumerate(counts) for _ in range(count)))


@dataclass(frozen=True)
class Table(Learner):
    """One row a training set, in lexicographic order."""

    kind = "table"
    rows: Matrix
    n: int
    symbol_count: int

    @cached_property
    def order_free(self) -> bool:
        samples = product(range(self.symbol_count), repeat=self.n)
        return all(row == self.rows[self._place(sorted(s))] for s, row in zip(samples, self.rows, strict=True))

    def row(self, sample: tuple[int, ...]) -> Row:
        return list(self.rows[self._place(sample)])

    def _place(self, sample: Sequence[int]) -> int:
        place = 0
        for z in sample:
            place = place * self.symbol_count + z
        return place


@dataclass(frozen=True)
class Function(Learner):
    """Rows are remembered, so that a function which answers differently the second time still defines one learner.

    With `sorts`, the function sees each sample sorted, which makes the learner order-free whatever it does.
    """

    kind = "function"
    function: Callable[[tuple[int, ...]], Sequence[fmpq]]
    sorts: bool = False
    _rows: dict[tuple[int, ...], Sequence[fmpq]] = field(default_factory=dict, repr=False, compare=False)

    @property
    def order_free(self) -> bool:
        return self.sorts

    def row(self, sample: tuple[int, ...]) -> Row:
        seen = tuple(sorted(sample) if self.sorts else sample)
        if seen not in self._rows:
            self._rows[seen] = self.function(seen)
        return list(self._rows[seen])


@dataclass(frozen=True)
class _ByRisk(Learner):
    """A learner that sees only the empirical risks."""

    loss: Matrix

    @property
    def order_free(self) -> bool:
        return True

    def row(self, sample: tuple[int, ...]) -> Row:
        return self.row_of_counts([sample.count(z) for z in range(len(self.loss[0]))])

    def row_of_counts(self, counts: Sequence[int]) -> Row:
        seen = [(z, int(count)) for z, count in enumerate(counts) if count]
        n = sum(count for _, count in seen)
        return self._row_of_risks([sum((losses[z] * count for z, count in seen), _ZERO) / n for losses in self.loss])

    @abstractmethod
    def _row_of_risks(self, risks: list[fmpq]) -> Row: ...


@dataclass(frozen=True)
class Erm(_ByRisk):
    kind = "erm"

    def _row_of_risks(self, risks: list[fmpq]) -> Row:
        least = min(risks)
        share = fmpq(1, risks.count(least))
        return [share if risk == least else _ZERO for risk in risks]


@dataclass(frozen=True)
class Gibbs(_ByRisk):
    kind = "gibbs"
    prior: Sequence[fmpq]
    beta: fmpq

    def _row_of_risks(self, risks: list[fmpq]) -> Row:
        exponents = {w: -self.beta * risk for w, risk in enumerate(risks) if self.prior[w]}
        top = max(exponents.values())
        if all(exponent == top for exponent in exponents.values()):
            return list(self.prior)
        weights = {w: arb(exponent - top).exp() * self.prior[w] for w, exponent in exponents.items()}
        total = sum(weights.values())
        return [weights[w] / total if w in weights else _ZERO for w in range(len(risks))]


class Lazy(Sequence[_Item]):
    """A sequence whose length is known before its items are made."""

    def __init__(self, length: int, make: Callable[[], Sequence[_Item]]) -> None:
        self._length, self._make = length, make

    @cached_property
    def _items(self) -> Sequence[_Item]:
        return self._make()

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __iter__(self) -> Iterator[_Item]:
        return iter(self._items)


@dataclass(frozen=True)
class Partition(Learner):
    """A uniform partition of 2^d points into blocks of n, with the sample as a block unless it has duplicates."""

    kind = "partition"
    n: int
    d: int

    @property
    def order_free(self) -> bool:
        return True

    @cached_property
    def count(self) -> int:
        blocks = (1 << self.d) // self.n
        return int(factorial(1 << self.d) // (factorial(self.n) ** blocks * factorial(blocks)))

    @cached_property
    def partitions(self) -> list[tuple[tuple[int, ...], ...]]:
        """In lexicographic order, with each block sorted."""
        return list(self._split(tuple(range(1 << self.d))))

    def losses(self) -> Matrix:
        """The xor of all bits of the block that holds z."""
        bits = (_ZERO, fmpq(1))
        rows = []
        for blocks in self.partitions:
            parity = {z: sum(x.bit_count() for x in block) % 2 for block in blocks for z in block}
            rows.append(tuple(bits[parity[z]] for z in range(1 << self.d)))
        return rows

    def row(self, sample: tuple[int, ...]) -> Row:
        if len(set(sample)) < self.n:
            return [fmpq(1, self.count)] * self.count
        block = tuple(sorted(sample))
        allowed = [block in blocks for blocks in self.partitions]
        share = fmpq(1, sum(allowed))
        return [share if has_block else _ZERO for has_block in allowed]

    def _split(self, points: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], ...]]:
        if self.n == 1 or not points:
            yield tuple((z,) for z in points)
            return
        for others in combinations(points[1:], self.n - 1):
            for blocks in self._split(tuple(z for z in points[1:] if z not in others)):
                yield ((points[0], *others), *blocks)
