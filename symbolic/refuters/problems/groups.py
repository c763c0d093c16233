"""Outcomes grouped by the values of random variables, for many problems at once.

The last axis of every array is the problem, and has length 1 if all problems agree.
"""

from functools import cached_property
from math import prod
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csc_array

from symbolic.refuters.problems.batch import Floats, Integers
from symbolic.refuters.problems.rounded import Rounded

_SLACK = 4
"""How many labels for each outcome are put up with, to save a sort."""


class Labels(NamedTuple):
    """A code below `bound` at each outcome. Within a problem, equal codes mean equal values."""

    codes: Integers
    bound: int


def _by_problem(array: Any) -> Any:
    return np.ascontiguousarray(array.reshape(-1, array.shape[-1]).T)


def _numbered(order: Integers, rises: Any, shape: tuple[int, ...]) -> Labels:
    """From each problem's sorted order, and where the value rises along it."""
    problems = len(order)
    ranks = np.zeros(order.shape, dtype=np.int64)
    np.cumsum(rises, axis=1, out=ranks[:, 1:])
    codes = np.empty(order.size, dtype=np.int64)
    codes[order * problems + np.arange(problems)[:, None]] = ranks
    return Labels(codes.reshape(shape), int(ranks[:, -1].max()) + 1)


def compact(labels: Labels) -> Labels:
    """The same groups, numbered without gaps."""
    codes, bound = labels
    size = prod(codes.shape[:-1])
    if codes.shape[-1] == 1 and bound <= _SLACK * size:
        seen = np.zeros(bound, dtype=np.bool_)
        seen[codes] = True
        ranks = np.cumsum(seen) - 1
        return Labels(ranks[codes], int(ranks[-1]) + 1)
    rows, bits = _by_problem(codes), size.bit_length()
    if bound << bits < 2**63:  # Sorting values is several times as fast as sorting their places.
        packed = (rows << bits | np.arange(size)).astype(np.int32 if bound << bits < 2**31 else np.int64, copy=False)
        packed.sort(axis=1)
        order, ordered = (packed & (1 << bits) - 1).astype(np.int64, copy=False), packed >> bits
    else:
        order = np.argsort(rows, axis=1)
        ordered = np.take_along_axis(rows, order, axis=1)
    return _numbered(order, ordered[:, 1:] != ordered[:, :-1], codes.shape)


def modest(labels: Labels) -> Labels:
    """The same groups, with a bound not far above the number of outcomes."""
    return compact(labels) if labels.bound > _SLACK * prod(labels.codes.shape[:-1]) else labels


def joined(a: Labels, b: Labels) -> Labels:
    return modest(Labels(a.codes * b.bound + b.codes, a.bound * b.bound))


def ranked(x: Rounded) -> Labels:
    """Labels for real values. Those that differ only by rounding share one."""
    value = np.atleast_1d(x.value)
    rows, errors = _by_problem(value), _by_problem(np.broadcast_to(x.error, value.shape))
    order = np.argsort(rows, axis=1)
    ordered, slack = (np.take_along_axis(array, order, axis=1) for array in (rows, errors))
    return _numbered(order, np.diff(ordered, axis=1) > slack[:, 1:] + slack[:, :-1], value.shape)


def looked_up(table: Any, codes: Integers) -> Any:
    """Each problem's entries of a table with a row for each code."""
    problems = table.shape[1]
    if codes.shape[-1] == 1:
        return table.take(codes[..., 0], axis=0)
    return table.take(codes * problems + np.arange(problems))


class Groups:
    """Labels on a flat list of outcomes, made ready for sums."""

    def __init__(self, labels: Labels, shape: tuple[int, ...]) -> None:
        """`shape` is that of the outcomes, without the problems."""
        width = labels.codes.shape[-1]
        self.codes, self.bound = np.broadcast_to(labels.codes, (*shape, width)).reshape(-1, width), labels.bound
        self._flat = (self.codes * width + np.arange(width) if width > 1 else self.codes).ravel()

    @cached_property
    def _matrix(self) -> Any:
        size = len(self._flat)
        return csc_array((np.ones(size), self._flat, np.arange(size + 1)), shape=(self.bound, size))

    def sums(self, x: Floats) -> Floats:
        """From a row for each outcome to a row for each group."""
        problems = x.shape[-1]
        x = x.reshape(-1, problems)
        result: Floats
        if self.bound == 1:
            result = np.einsum("ij->j", x)[None]
        elif self.codes.shape[1] == problems:
            result = np.bincount(self._flat, x.ravel(), self.bound * problems).reshape(-1, problems).astype(np.float64)
        else:
            result = self._matrix @ x
        return result

    def spread(self, table: Floats) -> Floats:
        """From a row for each group to a row for each outcome."""
        if self.codes.shape[1] == 1:
            return table.take(self._flat, axis=0)
        return table.take(self._flat).reshape(self.codes.shape)

    def totals(self, x: Floats) -> Floats:
        """The sum over each outcome's group. It is a single row if there is one group."""
        return self.sums(x) if self.bound == 1 else self.spread(self.sums(x))

    def coarser(self, labels: Labels, shape: tuple[int, ...]) -> "Groups":
        """These groups, grouped by labels that they decide. Both must be the same in all problems."""
        codes = np.zeros((self.bound, 1), dtype=np.int64)
        codes[self._flat] = Groups(labels, shape).codes
        return Groups(Labels(codes, labels.bound), (self.bound,))
