"""Families of distributions that tend to meet conditional independences exactly."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np
from numpy.random import Generator

from symbolic.refuters.tables.tables import Array, Tables

MAX_SUBSETS = 512
MAX_OUTCOMES = 2500
ODDS = np.array([1, 1, 1, 2, 3, 3, 9, 99])
"""Against a biased bit being 1."""


def digits(base: int, count: int) -> Array:
    """One row a digit, one column a number."""
    return np.arange(base**count) // base ** np.arange(count)[:, None] % base


def biased(rng: Generator, count: int, bits: int) -> Array:
    """The weights of the outcomes of independent bits."""
    odds = rng.choice(ODDS, (count, bits, 1))
    return np.where(digits(2, bits), 1, odds).prod(1)  # type: ignore[no-any-return]


def _placed(variables: int, rows: Array, weights: Array | None = None) -> Tables:
    """The rows on each subset of the variables. The others are constant."""
    subsets = list(islice(combinations(range(variables), len(rows)), MAX_SUBSETS))
    values = np.zeros((len(subsets), variables, rows.shape[1]), np.int64)
    for table, subset in zip(values, subsets, strict=True):
        table[list(subset)] = rows
    return Tables.uniform(values) if weights is None else Tables(values, np.tile(weights, (len(values), 1)))


def shared(variables: int, weights: list[int]) -> Tables:
    """Some variables are one and the same, with these weights."""
    outcomes = np.arange(len(weights))
    parts = [_placed(variables, np.tile(outcomes, (k, 1)), np.array(weights)) for k in range(1, variables + 1)]
    return Tables(*map(np.concatenate, zip(*parts, strict=True)))


def parities(variables: int) -> Iterator[Tables]:
    """Independent bits and their sum."""
    for bits in range(2, min(variables, 11)):
        yield _placed(variables, np.vstack([digits(2, bits), digits(2, bits).sum(0) % 2]))


def codes(variables: int) -> Iterator[Tables]:
    """Values of a random polynomial: any k of them are independent, and fix the others."""
    for length in range(4, min(variables, 8) + 1):
        prime = next(p for p in (3, 5, 7) if p >= length - 1)
        for k in range(2, length - 1):
            if prime**k <= MAX_OUTCOMES:
                matrix = np.vstack([np.vander(np.arange(length - 1), k), np.eye(1, k, dtype=np.int64)])
                yield _placed(variables, matrix @ digits(prime, k) % prime)


def linear(rng: Generator, count: int, variables: int, prime: int, sources: int, width: int) -> Tables:
    """Each variable is up to `width` linear functions of independent uniform sources."""
    matrix = rng.integers(0, prime, (count, variables, width, sources))
    matrix *= rng.random((count, variables, width, 1)) < rng.uniform(0.4, 1.2, (count, 1, 1, 1))
    return Tables.uniform((matrix @ digits(prime, sources) % prime * prime ** np.arange(width)[:, None]).sum(2))


def functions(rng: Generator, count: int, variables: int, sources: int, letters: int, fair: bool) -> Tables:
    """Each variable is any function of some of a few independent bits."""
    size = 2**sources
    seen = np.arange(size) & rng.integers(0, size, (count, variables, 1))
    values = np.take_along_axis(rng.integers(0, letters, (count, variables, size)), seen, 2)
    values = np.where(rng.random((count, variables, 1)) < 0.25, seen, values)
    return Tables.uniform(values) if fair else Tables(values, biased(rng, count, sources))


def scattered(rng: Generator, count: int, variables: int, size: int, letters: int, heaviest: int) -> Tables:
    """A few outcomes, with no structure."""
    weights = np.exp(rng.uniform(0, np.log(heaviest + 1), (count, size))).astype(np.int64)
    return Tables(rng.integers(0, letters, (count, variables, size)), weights)
