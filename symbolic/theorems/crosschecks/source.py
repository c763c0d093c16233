"""Seeded randomness that is the same under every version of NumPy.

NumPy keeps a bit generator's raw stream fixed, but not the methods of `Generator`, so only the raw stream is used.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


class Source:
    """A stream of random arrays."""

    def __init__(self, seed: int) -> None:
        self._bits = np.random.PCG64(seed)

    def uniform(self, *shape: int) -> Floats:
        """Uniform numbers strictly between 0 and 1."""
        return ((self._bits.random_raw(shape) >> np.uint64(12)).astype(np.float64) + 0.5) / 2.0**52

    def normal(self, *shape: int) -> Floats:
        """Standard normal numbers."""
        return np.asarray(ndtri(self.uniform(*shape)), dtype=np.float64)

    def choice(self, weights: Ints, *shape: int) -> Ints:
        """Indices in proportion to the weights on the last axis. Any other axes broadcast against the shape."""
        edges = np.cumsum(weights, axis=-1)
        cuts = edges / edges[..., -1:]
        if weights.ndim == 1:
            return np.searchsorted(cuts, self.uniform(*shape), side="right").astype(np.int64)
        return np.asarray((cuts <= self.uniform(*shape, 1)).sum(axis=-1), dtype=np.int64)

    def orders(self, count: int, size: int, first: NDArray[np.bool_] | None = None) -> Ints:
        """`count` uniform orders of range(size). The entries that `first` marks in a row come before the others."""
        keys = self.uniform(count, size)
        if first is not None:
            keys -= first
        return np.argsort(keys, axis=1, kind="stable").astype(np.int64)
