"""From the sides of a relation at every outcome, to how near each problem comes to breaking it."""

from typing import Any

import numpy as np

from symbolic.refuters.problems.batch import Flags, Floats, Sides
from symbolic.refuters.problems.rounded import Rounded

_CAUTION = 2
"""The tolerance, as a multiple of the estimated error."""


def sides_of(links: list[tuple[str, Rounded, Rounded, Floats | None]], defined: Flags) -> Sides:
    """A link is a relation, its sides, and the probabilities of the outcomes if the sides are random."""
    rows = np.array([_worst(*link, len(defined)) for link in links])
    worst = rows[0] if len(rows) == 1 else np.take_along_axis(rows, rows[:, :1].argmax(axis=0)[None], axis=0)[0]
    _, left, right, margin, tolerance, _ = worst
    defined = defined & np.isfinite(rows[:, :5]).all(axis=(0, 1))
    factor = np.where(defined, np.fmax.reduce(rows[:, 5]), np.nan)
    return Sides(left, right, np.where(defined, margin, -np.inf), tolerance, defined, defined & (worst[0] > 0), factor)


def _worst(op: str, left: Rounded, right: Rounded, mass: Floats | None, problems: int) -> Floats:
    """Rows: a score that is positive if the relation is broken, the sides, the margin, the tolerance and the factor."""
    small, large = (right, left) if op in (">", ">=") else (left, right)
    margin, tolerance = small.value - large.value, _CAUTION * (left.error + right.error)
    factor: Any = np.nan
    if op in ("=", "!="):
        margin = np.abs(margin) if op == "=" else -np.abs(margin)
    else:
        hopeless = (margin > tolerance) & (large.value >= -large.error)
        ratio = (small.value - small.error) / (large.value + large.error)
        factor = np.where(large.value > large.error, ratio, np.where(hopeless, np.inf, -np.inf))
    score = margin + tolerance + 1e-300 if op in ("<", ">", "!=") else margin - tolerance
    columns = [score, left.value, right.value, margin, tolerance]
    if mass is not None:
        possible = mass > 0
        place = np.where(possible, score, -np.inf).reshape(-1, problems).argmax(axis=0)
        index = (*np.unravel_index(place, mass.shape[:-1]), np.arange(problems))
        columns = [np.broadcast_to(column, mass.shape)[index] for column in columns]
        factor = np.where(possible, factor, -np.inf).reshape(-1, problems).max(axis=0)
    rows = np.empty((6, problems))
    for row, column in zip(rows, (*columns, factor), strict=True):
        row[:] = np.ravel(column)
    return rows
