"""Types (how often each of several kinds occurs), their order, and their multinomial probabilities."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import comb, frexp, sqrt

import numpy as np
from flint import arb, fmpq

from symbolic.learning.engines.by_types.floats import Floats, Indices
from symbolic.learning.values import working_precision


class Types:
    """The types of any size, for kinds with the given probabilities.

    A type c has the tails t_j = c_j + c_(j+1) + ..., for j >= 1, and its place is their rank in lexicographic order.
    That does not depend on c_0, so the types of one size are the first types of the next, with one more of kind 0.
    """

    def __init__(self, probabilities: Sequence[fmpq], largest: int) -> None:
        self.probabilities, self.kinds, self._largest = probabilities, len(probabilities), largest
        self._built = -1

    def count(self, size: int) -> int:
        return comb(size + self.kinds - 1, size)

    def counts(self, size: int) -> Indices:
        """One row a kind, and one column a type."""
        return -np.diff(self._tails(size), axis=0, prepend=size, append=0)

    def after(self, kind: int, size: int) -> slice | Indices:
        """For each type of this size, its place once one more of `kind` is added."""
        if kind == 0 or self.kinds == 2:
            return slice(kind, kind + self.count(size))
        self._build(size)
        return np.asarray(self._after[kind - 1, : self.count(size)])

    def adding(self, values: Floats, kinds: Iterable[int], size: int) -> Floats:
        """From values at the types of `size` (the last axis), those at each smaller type with `kinds` added."""
        for kind in kinds:
            size -= 1
            places = self.after(kind, size)
            values = values[..., places] if isinstance(places, slice) else values.take(places, axis=-1)
        return values

    def sums(self, first: int, second: int) -> Indices:
        """The place of a + b, with a row for each type a of the first size and a column for each b of the second."""
        self._build(first + second)
        places = np.zeros((self.count(first), self.count(second)), np.int64)
        for ranks, left, right in zip(self._ranks, self._tails(first), self._tails(second), strict=True):
            places += ranks[left[:, None] + right]
        return places

    def weights(self, size: int) -> Floats:
        """size! times the product of p^c / c!, within 4 roundings for the factorial and for each kind that occurs.

        The factors come from Arb. Exponents are kept apart, so only the last step can underflow.
        """
        (mantissas, exponents), *factors = self._factors
        mantissa, exponent = np.full(self.count(size), mantissas[size]), np.full(self.count(size), exponents[size])
        for (mantissas, exponents), counts in zip(factors, self.counts(size), strict=True):
            mantissa, carry = np.frexp(mantissa * mantissas[counts])
            exponent += exponents[counts] + carry
        return np.asarray(np.ldexp(mantissa, np.maximum(exponent, -2000).astype(np.int32)))

    @cached_property
    def _factors(self) -> list[tuple[Floats, Indices]]:
        steps = range(1, self._largest + 1)
        with working_precision():
            powers = (_products(p / c for c in steps) for p in map(arb, self.probabilities))
            return [_products(map(arb, steps)), *powers]

    def _tails(self, size: int) -> Indices:
        self._build(size)
        return self._all_tails[:, : self.count(size)]

    def _build(self, size: int) -> None:
        if size <= self._built:
            return
        ranks = np.empty((self.kinds - 1, size + 2), np.int64)
        row = np.arange(size + 2)
        for j in reversed(range(self.kinds - 1)):
            ranks[j], row = row, row.cumsum()
        left = np.arange(self.count(size))
        after = left.copy()
        tails, afters = (np.empty((self.kinds - 1, len(left)), np.int64) for _ in range(2))
        for j, row in enumerate(ranks):
            tails[j] = np.searchsorted(row, left, side="right") - 1
            left -= row[tails[j]]
            after += row[tails[j] + 1] - row[tails[j]]
            afters[j] = after
        self._ranks, self._all_tails, self._after, self._built = ranks, tails, afters, size


def _products(factors: Iterable[arb]) -> tuple[Floats, Indices]:
    """The running products from 1, as mantissas and exponents. At 256 bits their radii are far below a rounding."""
    product, mantissas, exponents = arb(1), [0.5], [1]
    for factor in factors:
        product *= factor
        digits, scale = product.mid().man_exp()
        spare = max(digits.bit_length() - 64, 0)
        mantissa, exponent = frexp(int(digits) >> spare)
        mantissas.append(mantissa)
        exponents.append(exponent + spare + int(scale))
    return np.array(mantissas), np.array(exponents, np.int64)


def likely(trials: int, chance: float) -> range:
    """All values of a binomial but a mass of 2 exp(-72) < 2^-102, by Bernstein's inequality at 12 sigma + 50."""
    centre, reach = trials * chance, 12 * sqrt(trials * chance * (1 - chance)) + 52
    return range(max(0, int(centre - reach)), min(trials, int(centre + reach)) + 1)
