"""Random changes to problems, at many scales: the steps of a local optimisation."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from symbolic.refuters.problems.batch import Batch, Floats
from symbolic.refuters.problems.dense import joined, normalised, one_hot, outcomes, overfitted_loss, scales

_NEGLIGIBLE = 1e-9
"""A smaller probability becomes 0, so that every problem can be written with fractions of a dozen digits."""


def _some(rng: Generator, count: int, size: int) -> Floats:
    """(count, size, 1): 1 at one place of each problem, and at a random share of the others."""
    others = rng.random((count, size, 1)) < scales(rng, count, 0.1 / size, 2)
    return np.maximum(one_hot(rng.integers(size, size=count), size)[:, :, None], others)


def _law(weights: Floats) -> Floats:
    law = normalised(weights)
    return normalised(np.where(law < _NEGLIGIBLE, 0, law))


def _shaken(rng: Generator, laws: Floats) -> Floats:
    noise = rng.standard_normal(laws.shape) * scales(rng, len(laws), 1e-3, 2) * _some(rng, *laws.shape[:2])
    return _law(laws * np.exp(noise))


def _shake_learner(b: Batch, rng: Generator) -> Batch:
    return replace(b, learner=_shaken(rng, b.learner))


def _shake_data(b: Batch, rng: Generator) -> Batch:
    return replace(b, p=_shaken(rng, b.p[:, None])[:, 0])


def _shake_prior(b: Batch, rng: Generator) -> Batch:
    return replace(b, prior=_shaken(rng, b.prior[:, None])[:, 0])


def _temper_data(b: Batch, rng: Generator) -> Batch:
    return replace(b, p=_law(b.p ** rng.choice([0, 0.5, 0.8, 1.25, 2], (len(b), 1))))


def _redirect(b: Batch, rng: Generator) -> Batch:
    """Moves some rows towards one hypothesis each, or all the way."""
    count, rows, hypotheses = b.learner.shape
    share = np.minimum(1, scales(rng, count, 0.01, 50)) * _some(rng, count, rows)
    corner = one_hot(rng.integers(hypotheses, size=(count, rows)), hypotheses)
    return replace(b, learner=_law(b.learner * (1 - share) + corner * share))


def _rescale(b: Batch, rng: Generator) -> Batch:
    """Makes the learner depend less on the data, or more, in the same direction."""
    mean = outcomes(b).sum(axis=1, keepdims=True)
    return replace(b, learner=_law(np.maximum(0, mean + scales(rng, len(b), 0.1, 4) * (b.learner - mean))))


def _shake_loss(b: Batch, rng: Generator) -> Batch:
    noise = rng.standard_normal(b.loss.shape) * scales(rng, len(b), 0.01, 10)
    return replace(b, loss=np.clip(b.loss + noise * _some(rng, len(b), b.loss[0].size).reshape(noise.shape), 0, 1))


def _overfit(b: Batch, rng: Generator) -> Batch:
    b = _redirect(b, rng)
    return replace(b, loss=overfitted_loss(b))


def _fit_prior(b: Batch, rng: Generator) -> Batch:
    b = _shake_learner(b, rng)
    return replace(b, prior=_law(outcomes(b).sum(axis=1)))


def _shake_all(b: Batch, rng: Generator) -> Batch:
    return _shake_data(_shake_learner(b, rng), rng)


_Move = Callable[[Batch, Generator], Batch]
_MOVES: tuple[_Move, ...] = (
    _shake_learner,
    _redirect,
    _shake_loss,
    _shake_data,
    _rescale,
    _overfit,
    _temper_data,
    _shake_all,
)


def neighbours(batch: Batch, copies: int, rng: Generator, with_prior: bool) -> Batch:
    """`copies` for each move and problem. Entry i comes from problem i modulo the length of the batch."""
    repeated = batch[np.tile(np.arange(len(batch)), copies)]
    return joined([move(repeated, rng) for move in moves(with_prior)])


def moves(with_prior: bool) -> tuple[_Move, ...]:
    return (*_MOVES, _shake_prior, _fit_prior) if with_prior else _MOVES
