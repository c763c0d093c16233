"""Local optimisation of many problems at once, without derivatives, since the sides have roots, steps and corners."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from symbolic.refuters.problems.batch import Batch, Floats, Sides
from symbolic.refuters.problems.dense import joined, restricted
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.variation import neighbours

_FLOOR = 1e-7


def closeness(sides: Sides) -> Floats:
    """The margin as a share of the sides, from -1 to 1. A tie of two sides that vanish counts as far."""
    with np.errstate(all="ignore"):
        slack = _FLOOR + 10 * sides.tolerance
        share = (sides.margin - slack) / (np.abs(sides.left) + np.abs(sides.right) + slack)
    return np.where(sides.defined & np.isfinite(share), share, -np.inf)


def _ratio(sides: Sides) -> Floats:
    """The factor, which sees every outcome, unless there is none or both sides vanish."""
    factor = np.where(np.isfinite(sides.factor), sides.factor, 0)
    return np.where(factor > 0, (factor - 1) / (np.abs(factor) + 1), closeness(sides))


def _margin(sides: Sides) -> Floats:
    """Less the tolerance, so that a climb gains nothing from rounding errors."""
    return sides.margin - np.where(sides.defined, sides.tolerance, 0)


OBJECTIVES: dict[str, Callable[[Sides], Floats]] = {"ratio": _ratio, "margin": _margin}
"""A tie that is only approached as both sides vanish shows in the ratio. The margin also moves where a side is 0."""


def climb(
    start: Batch,
    scores: Floats,
    score: Callable[[Batch], Floats],
    restrictions: Restrictions,
    rng: Generator,
    *,
    steps: int,
    width: int,
    with_prior: bool,
) -> Iterator[Batch]:
    """Yields the climbers after each step, in which each move is tried about `width` times.

    The worse half is dropped three times on the way, and the others get its tries.
    """
    climbers = start
    for step in range(1, steps + 1):
        count = len(climbers)
        tried = restricted(neighbours(climbers, max(1, width // count), rng, with_prior), restrictions)
        table = np.concatenate([score(tried), scores]).reshape(-1, count)
        best = table.argmax(axis=0) * count + np.arange(count)  # a tie moves on, which crosses a plateau
        if step % max(1, steps // 4) == 0:
            best = best[np.argsort(-table.ravel()[best], kind="stable")[: (count + 1) // 2]]
        climbers, scores = joined([tried, climbers])[best], table.ravel()[best]
        yield climbers
