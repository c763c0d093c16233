"""Local search: many tables walk at once, each keeping the changes that do not make it much worse."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from symbolic.refuters.tables.tables import Array, Tables

MAX_WEIGHT = 10**4


def rewired(rng: Generator, tables: Tables) -> Tables:
    """One variable becomes a parity of the bits of the outcome's number, or a simple function of other variables."""
    count, variables, size = tables.values.shape
    each, target = np.arange(count), rng.integers(0, variables, count)
    own = tables.values[each, target]
    a, b = (tables.values[each, rng.integers(0, variables, count)] for _ in range(2))
    parity = np.bitwise_count(np.arange(size) & rng.integers(0, size, (count, 1))).astype(np.int64) % 2
    options = [0 * own, parity, parity, (2 * own + parity) % 8, own // 2, own ^ parity, a, a ^ b, a ^ own, a & b]
    values = tables.values.copy()
    values[each, target] = np.choose(rng.integers(0, len(options), (count, 1)), options)
    return Tables(values, tables.weights)


def nudged(rng: Generator, tables: Tables) -> Tables:
    """One value changes, or one weight."""
    count, variables, size = tables.values.shape
    values, weights = tables.values.copy(), tables.weights.copy()
    each, outcome, moved = np.arange(count), rng.integers(0, size, (count,)), rng.random(count) < 0.5
    letters = rng.integers(0, int(tables.values.max()) + 1, (count,))
    values[each[moved], rng.integers(0, variables, (count,))[moved], outcome[moved]] = letters[moved]
    scaled = np.round((weights[each, outcome] + 0.3) * np.exp(rng.normal(0, 0.6, count)))
    weights[each[~moved], outcome[~moved]] = np.clip(scaled, outcome == 0, MAX_WEIGHT)[~moved]
    return Tables(values, weights)


def walk(
    rng: Generator,
    tables: Tables,
    change: Callable[[Generator, Tables], Tables],
    cost: Callable[[Tables], Array],
    steps: int,
) -> Iterator[Tables]:
    """Yields the tables that reach a cost of 0."""
    costs = cost(tables)
    heat = 10 ** rng.uniform(-3.5, -0.5, len(costs))
    for step in range(steps):
        trial = change(rng, tables)
        new = cost(trial)
        if (new <= 0).any():
            yield trial.take(new <= 0)
        kept = new <= costs + heat * (1 - step / steps) * rng.exponential(size=len(costs))
        values = np.where(kept[:, None, None], trial.values, tables.values)
        tables = Tables(values, np.where(kept[:, None], trial.weights, tables.weights))
        costs = np.where(kept, new, costs)
