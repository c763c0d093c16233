"""Many small joint distributions at once, in arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from symbolic.kernel.claims import Distribution

Array: TypeAlias = NDArray[Any]
_PLACE_BITS = 24


class Tables(NamedTuple):
    """`values[t, v, k]` is the value of variable v at outcome k of table t, and `weights[t, k]` its whole weight."""

    values: Array
    weights: Array

    @staticmethod
    def uniform(values: Array) -> "Tables":
        return Tables(values, np.ones((len(values), values.shape[2]), np.int64))

    def take(self, chosen: Sequence[int] | Array) -> "Tables":
        return Tables(self.values[chosen], self.weights[chosen])

    def entropies(self, sets: Sequence[int]) -> Array:
        """One row a set, one column a table. Outcomes are told apart by a hash, which is enough for a search."""
        count, variables, size = self.values.shape
        keys = [pow(0x9E3779B1, 7 * v + 3, 2**40 - 87) for v in range(variables)]
        hashed = [(self.values[:, v].astype(np.int64) * keys[v]) << _PLACE_BITS for v in range(variables)]
        p = (self.weights / self.weights.sum(1, keepdims=True)).ravel()
        places = np.arange(count * size).reshape(count, size)
        found = np.empty((len(sets), count))
        for row, mask in enumerate(sets):
            packed = np.sort(sum((hashed[v] for v in range(variables) if mask >> v & 1), places), axis=1).ravel()
            codes, first = packed >> _PLACE_BITS, np.ones(count * size, bool)
            first[1:] = codes[1:] != codes[:-1]
            first[::size] = True
            starts = np.flatnonzero(first)
            mass = np.add.reduceat(p[packed & (1 << _PLACE_BITS) - 1], starts)
            found[row] = np.bincount(starts // size, -mass * np.log(np.maximum(mass, 1e-300)), count)
        return np.where(found < 1e-14, 0.0, found)

    def times(self, other: "Tables") -> "Tables":
        """Each variable becomes a pair, from independent draws of the two tables."""
        values = self.values[:, :, :, None] * (other.values.max() + 1) + other.values[:, :, None, :]
        weights = self.weights[:, :, None] * other.weights[:, None, :]
        return Tables(values.reshape(*values.shape[:2], -1), weights.reshape(len(weights), -1))

    def compact(self, index: int) -> "Tables":
        """One table, with each outcome once and the values of each variable numbered from 0."""
        kept = self.weights[index] > 0
        values = np.array([np.unique(row[kept], return_inverse=True)[1] for row in self.values[index]])
        outcomes, where = np.unique(values, axis=1, return_inverse=True)
        weights = np.zeros(outcomes.shape[1], np.int64)
        np.add.at(weights, where.ravel(), self.weights[index][kept])
        return Tables(outcomes[None], weights[None] // np.gcd.reduce(weights))

    def distribution(self, names: Sequence[str]) -> Distribution:
        """Of the first table, which must be compact."""
        weights = self.weights[0].tolist()
        total, outcomes = sum(weights), self.values[0].T.tolist()
        law = {tuple(map(str, outcome)): fmpq(weight, total) for outcome, weight in zip(outcomes, weights, strict=True)}
        return Distribution(tuple(names), law)
