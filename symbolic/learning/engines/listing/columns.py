"""A random variable as a column: a small whole number for each outcome, and the value that each number stands for.

Arithmetic is then done once for each combination of values that occurs, and never on one that does not.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symbolic.learning.engines.arithmetic import Undecided
from symbolic.learning.engines.logarithms import Logarithms
from symbolic.learning.values import Value

Codes: TypeAlias = NDArray[np.int64]
Masses: TypeAlias = NDArray[np.object_]


def objects(items: Sequence[Any]) -> Masses:
    return np.fromiter(items, dtype=object, count=len(items))


@dataclass(frozen=True)
class Groups:
    """The outcomes, grouped by the values of some columns. Groups are numbered in lexicographic order."""

    codes: Codes
    members: Codes
    """One outcome of each group."""

    @staticmethod
    def by(columns: Iterable[Codes], size: int) -> "Groups":
        key, span = np.zeros(size, dtype=np.int64), 1
        for codes in columns:
            width = int(codes.max()) + 1
            if span * width >= 2**62:
                key, span = np.unique(key, return_inverse=True)[1], size
            key, span = key * width + codes, span * width
        if span <= 4 * size:
            present = np.zeros(span, dtype=bool)
            present[key] = True
            key = (np.cumsum(present) - 1)[key]
        else:
            key = np.unique(key, return_inverse=True)[1]
        members = np.empty(int(key.max()) + 1, dtype=np.int64)
        members[key] = np.arange(size)
        return Groups(key, members)

    def sums(self, masses: Masses) -> Masses:
        result = np.zeros(len(self.members), dtype=object)
        np.add.at(result, self.codes, masses)
        return result


def runs(codes: Codes) -> list[slice]:
    """Where each value stands in a sorted column."""
    return [slice(a, b) for a, b in pairwise([0, *(np.flatnonzero(np.diff(codes)) + 1).tolist(), len(codes)])]


def _identity(value: Any) -> Hashable:
    """Equal only for values that are certainly equal."""
    if isinstance(value, Logarithms):
        return frozenset(value.form.items())
    if isinstance(value, Value) and value.exact is not None:
        return (value.exact.p, value.exact.q)
    return float(value) if isinstance(value, Value) and value.infinite else id(value)


@dataclass(frozen=True)
class Column:
    codes: Codes
    values: Sequence[Any]
    """`Value`s, or for a divergence the laws of W."""

    @staticmethod
    def of(codes: Codes, values: Sequence[Any]) -> "Column":
        """With equal values merged."""
        places: dict[Hashable, int] = {}
        merged = [places.setdefault(_identity(value), len(places)) for value in values]
        return Column(np.array(merged, dtype=np.int64)[codes], list(dict(zip(merged, values, strict=True)).values()))

    def labels(self) -> Codes:
        """Numbers that are equal exactly where the values are."""
        if any(value.exact is None for value in self.values):
            ordered = sorted(self.values, key=lambda value: value.ball.mid() if value.exact is None else value.exact)
            if not all(a.number < b.number for a, b in pairwise(ordered)):
                raise Undecided("enclosures cannot decide whether two values of a random variable are equal")
        return self.codes


def from_codes(function: Callable[..., Any], columns: Sequence[Codes]) -> Column:
    groups = Groups.by(columns, len(columns[0]))
    combinations = zip(*(codes[groups.members].tolist() for codes in columns), strict=True)
    return Column.of(groups.codes, [function(*combination) for combination in combinations])


def combine(function: Callable[..., Any], columns: Sequence[Column]) -> Column:
    def at(*codes: int) -> Any:
        return function(*(column.values[code] for column, code in zip(columns, codes, strict=True)))

    return from_codes(at, [column.codes for column in columns])
