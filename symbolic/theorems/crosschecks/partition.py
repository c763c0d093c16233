"""Random partitions: the learner of the sample-wise paper's Theorem III.1, and the groups of bits of its Lemma 1."""

from collections.abc import Callable

import numpy as np

from symbolic.theorems.crosschecks.check import Draws, Experiment, bounded
from symbolic.theorems.crosschecks.finite import Problem, has_duplicates
from symbolic.theorems.crosschecks.source import Ints, Source


def parity_loss(blocks: Ints) -> Ints:
    """The xor of all bits of each block. The axes are run, block and point."""
    return np.asarray(np.bitwise_count(np.bitwise_xor.reduce(blocks, axis=2)) % 2, dtype=np.int64)


def quarter_loss(blocks: Ints) -> Ints:
    """1 on the first quarter of the blocks, ordered by least element."""
    ranks = blocks.min(axis=2).argsort(axis=1).argsort(axis=1)
    return np.asarray(4 * ranks < blocks.shape[1], dtype=np.int64)


def construction(n: int, d: int, loss: Callable[[Ints], Ints] = parity_loss) -> Problem:
    """The learner that draws a uniform partition of 2^d points, with the sample as a block unless it has duplicates."""
    size = 2**d
    if n < 1 or d < 0 or size % n:
        raise ValueError(f"blocks of {n} do not partition 2^{d} points")

    def learn(source: Source, samples: Ints) -> Ints:
        count = len(samples)
        first = np.zeros((count, size), dtype=np.bool_)
        np.put_along_axis(first, samples, ~has_duplicates(samples)[:, None], axis=1)
        order = source.orders(count, size, first)
        losses = np.empty_like(order)
        np.put_along_axis(losses, order, np.repeat(loss(order.reshape(count, -1, n)), n, axis=1), axis=1)
        return losses

    return Problem(n, np.ones(size, dtype=np.int64), learn)


def has_given_block(n: int, k: int) -> Experiment:
    """Whether a uniform partition into k blocks of n has a given block. Its mean is 1 over the support ratio."""

    def simulate(source: Source, count: int) -> Draws:
        return bounded(source.orders(count, n * k).reshape(count, k, n).max(axis=2).min(axis=1) < n)

    return simulate


def groups(n: int, zeros: int, ones: int, event: Callable[[Ints, Ints], Ints], *, put_back: bool = False) -> Experiment:
    """Draw two groups of n bits, and score an event of their numbers of ones.

    With `put_back`, the first group is returned before the second is drawn.
    """
    if n < 1 or min(zeros, ones) < 0 or zeros + ones < 2 * n:
        raise ValueError(f"{zeros} zeros and {ones} ones do not fill two groups of {n}")

    def simulate(source: Source, count: int) -> Draws:
        bits = source.orders(count, zeros + ones) < ones
        again = source.orders(count, zeros + ones) < ones if put_back else bits
        return bounded(event(bits[:, :n].sum(axis=1), again[:, n : 2 * n].sum(axis=1)))

    return simulate
