"""From a problem in floats to problems in fractions."""

from fractions import Fraction
from typing import Any

import numpy as np

from symbolic.refuters.problems.batch import Batch, Floats

DENOMINATORS = (2, 4, 6, 12, 60, 360, 5040, 720720, 720720 * 10**3, 720720 * 10**6)
"""With many divisors, so that a uniform law stays uniform."""


def _apportioned(laws: Floats, total: int) -> Floats:
    """Whole numbers with this total, by largest remainders. A zero stays zero."""
    shares = laws / laws.sum(axis=-1, keepdims=True) * total
    whole = np.floor(shares)
    rank = np.argsort(np.argsort(np.where(laws > 0, whole - shares, 1), axis=-1, kind="stable"), axis=-1)
    return np.asarray(whole + (rank < total - whole.sum(axis=-1, keepdims=True)))


def on_grid(batch: Batch, denominator: int) -> Batch:
    """Every number becomes a multiple of 1/denominator. Zeros, ones and equal rows stay, and so every restriction."""
    p, learner, prior = (_apportioned(x, denominator) / denominator for x in (batch.p, batch.learner, batch.prior))
    return Batch(batch.n, p, (batch.loss * denominator).round() / denominator, learner, prior)


def written(batch: Batch, denominator: int, with_prior: bool) -> dict[str, Any]:
    """The first problem of a batch on that grid, in the format of a problem file."""

    def exact(values: Floats) -> list[Any]:
        if values.ndim > 1:
            return [exact(row) for row in values]
        fractions = (Fraction(round(value * denominator), denominator) for value in values.tolist())
        return [int(x) if x.denominator == 1 else str(x) for x in fractions]

    problem = {"n": batch.n, "p": exact(batch.p[0]), "loss": exact(batch.loss[0]), "learner": exact(batch.learner[0])}
    return {**problem, "prior": exact(batch.prior[0])} if with_prior else problem
