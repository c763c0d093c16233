"""The partition learner given the whole supersample, for n >= 2.

Read each pair whose bit is unknown as an edge between points. A selection has no duplicates if each edge picks a point
of its own. A tree then leaves out any one of its points; a component with one cycle uses all its points, in two ways;
any other component forces a duplicate, and W is then uniform. So only the sizes of the trees and the number of cycles
matter. Two different selected sets can both be blocks of W only if they are disjoint, which takes 2n different points.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import comb, prod
from typing import NamedTuple

from flint import fmpq

from symbolic.learning.engines import laws
from symbolic.learning.engines.plain.partition_risks import no_duplicates
from symbolic.learning.values import Value, total

_FULL = 0
"""In place of the size of a tree: the points that are sure to be selected."""


class Shape(NamedTuple):
    trees: tuple[int, ...]
    """The sizes, in order, of the trees that have an edge."""
    full: int
    """The number of points that every selection without duplicates uses."""
    cycles: int


class Graphs:
    def __init__(self, points: int, n: int) -> None:
        self._points, self._n = points, n
        self._block = fmpq(1, comb(points - 1, n - 1))
        self._second_block = fmpq(1, comb(points - n - 1, n - 1))

    def _edges(self, shape: Shape) -> Iterator[tuple[int, int, int | None]]:
        """Ways to add an edge: their number, and the sizes of the trees at its ends (None for the same tree twice)."""
        counts = Counter(shape.trees)
        counts[1] = self._points - shape.full - sum(shape.trees)
        for a, count in counts.items():
            yield count * a * a, a, None
            yield 2 * count * a * shape.full, a, _FULL
            for b, other in counts.items():
                yield count * a * (other - (a == b)) * b, a, b

    def _shapes(self, edges: int, known: int) -> dict[Shape, fmpq]:
        """The chance of each shape that allows a selection, when `known` other examples are given."""
        ways = {Shape((), known, 0): 1}
        for _ in range(edges):
            grown: defaultdict[Shape, int] = defaultdict(int)
            for shape, before in ways.items():
                for count, a, b in self._edges(shape):
                    if count:
                        grown[_joined(shape, a, b)] += before * count
            ways = grown
        each = no_duplicates(self._points, known) / self._points ** (2 * edges)
        return {shape: each * count for shape, count in ways.items()}

    def divergences(self, m: int) -> list[tuple[fmpq, list[tuple[fmpq, Value]]]]:
        """Each kind of (T, J[~u]) that leaves information: its chance, and the law of KL(W @ T, J || W @ T, J[~u])."""
        kinds: defaultdict[tuple[int, int], fmpq] = defaultdict(fmpq)
        for shape, chance in self._shapes(m, self._n - m).items():
            kinds[prod(shape.trees), shape.cycles] += chance
        return [(chance, self._divergences(sets, fmpq(2**cycles, 2**m))) for (sets, cycles), chance in kinds.items()]

    def _divergences(self, sets: int, each: fmpq) -> list[tuple[fmpq, Value]]:
        """For bits that select each of some sets with the chance `each`, and else a duplicate."""
        if sets == 2**self._n:
            return [(fmpq(1), Value.of(2).log() * (self._n - self._second_block))]
        duplicate, some = 1 - sets * each, sets * self._block
        found = [(1 - duplicate, -Value.of(duplicate * self._block + each).log())]
        if duplicate:
            mean = (duplicate * some + sets * each, duplicate * (1 - some))
            found.append((duplicate, laws.relative_entropy(zip((some, 1 - some), mean, strict=True))))
        return found

    def one_bit(self) -> Value:
        """E(sqrt(2*I(W; J[i] @ T))). An edge within one tree selects the same sets with either bit."""
        n = self._n
        kinds: defaultdict[tuple[int, int, int], fmpq] = defaultdict(fmpq)
        for shape, chance in self._shapes(n - 1, 0).items():
            sets = prod(shape.trees)
            for count, a, b in self._edges(shape):
                if count and b is not None:
                    first, second = sorted((sets // a, sets // b if b else 0))
                    kinds[first, second, shape.cycles] += chance * count
        roots = ((2 * self._bit(*kind)).sqrt() * chance for kind, chance in kinds.items())
        return total(roots) / self._points**2

    def _bit(self, first: int, second: int, cycles: int) -> Value:
        """The information in a bit whose values leave `first` and `second` sets to select, none of them the same."""
        if first + second == 2**self._n:
            return Value.of(2).log() * Value.of(1 - self._second_block)
        each = fmpq(2**cycles, 2 ** (self._n - 1))
        uniform = (first * self._block, second * self._block, 1 - (first + second) * self._block)
        joint = {
            (family, bit): ((1 - sets * each) * mass + (sets * each if family == bit else 0)) / 2
            for bit, sets in enumerate((first, second))
            for family, mass in enumerate(uniform)
        }
        return laws.information(joint)


def _joined(shape: Shape, a: int, b: int | None) -> Shape:
    trees = list(shape.trees)
    for size in (a, b or 0):
        if size > 1:
            trees.remove(size)
    if b:
        return Shape(tuple(sorted((*trees, a + b))), shape.full, shape.cycles)
    return Shape(tuple(trees), shape.full + a, shape.cycles + (b is None))
