"""Draws batches of small problems, whose learners are whole tables."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from symbolic.refuters.problems.batch import Batch, Flags, Floats, Integers
from symbolic.refuters.problems.restrictions import Restrictions

Shape = tuple[int, int, int]
"""n, the number of symbols and the number of hypotheses."""


@lru_cache(maxsize=8)
def samples(n: int, symbols: int) -> Integers:
    """(K^n, n), in lexicographic order."""
    return np.arange(symbols**n)[:, None] // symbols ** np.arange(n)[::-1] % symbols


@lru_cache(maxsize=8)
def frequencies(n: int, symbols: int) -> Floats:
    """(K^n, K): the share of each symbol in each sample."""
    return np.asarray((samples(n, symbols)[:, :, None] == np.arange(symbols)).mean(axis=1))


@lru_cache(maxsize=8)
def sorted_places(n: int, symbols: int) -> Integers:
    """The index of each sample once it is sorted."""
    return np.asarray(np.sort(samples(n, symbols), axis=1) @ symbols ** np.arange(n)[::-1])


def normalised(weights: Floats) -> Floats:
    """Laws along the last axis, uniform where there is no weight."""
    weights = np.where(weights.sum(axis=-1, keepdims=True) > 0, weights, 1.0)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def one_hot(choices: Integers, size: int) -> Floats:
    return np.asarray(choices[..., None] == np.arange(size), dtype=np.float64)


def either(first: Flags, one: Floats, other: Floats) -> Floats:
    """For each problem, its part of `one` or of `other`."""
    return np.where(first.reshape(-1, *[1] * (other.ndim - 1)), one, other)


def scales(rng: Generator, count: int, least: float, greatest: float) -> Floats:
    """(count, 1, 1), with uniform logarithms."""
    return np.exp(rng.uniform(np.log(least), np.log(greatest), (count, 1, 1)))


def joined(batches: list[Batch]) -> Batch:
    parts = zip(*((b.p, b.loss, b.learner, b.prior) for b in batches), strict=True)
    return Batch(batches[0].n, *map(np.concatenate, parts))


def outcomes(batch: Batch) -> Floats:
    """(B, K^n, H): the joint law of the sample and the hypothesis."""
    return np.asarray(batch.p[:, samples(*batch.shape[:2])].prod(axis=2)[:, :, None] * batch.learner)


def overfitted_loss(batch: Batch) -> Floats:
    """The loss with the largest gap: 1 at the symbols that are rarer in the sample when the hypothesis is chosen."""
    excess = outcomes(batch).transpose(0, 2, 1) @ (batch.p[:, None, :] - frequencies(*batch.shape[:2]))
    return (excess > 0).astype(np.float64)


def restricted(batch: Batch, restrictions: Restrictions) -> Batch:
    """Problems of the class that are near these. Those in the class stay as they are."""
    n, symbols, hypotheses = batch.shape
    loss, learner = batch.loss.round() if restrictions.zero_one else batch.loss, batch.learner
    if restrictions.order_free:
        learner = learner[:, sorted_places(n, symbols)]
    if restrictions.interpolating:
        loss = _fittable(loss, frequencies(n, symbols))
        fits = frequencies(n, symbols) @ loss.transpose(0, 2, 1) == 0
        kept = learner * fits
        learner = normalised(np.where(kept.any(axis=2, keepdims=True), kept, fits))
    if restrictions.deterministic:
        learner = one_hot(learner.argmax(axis=2), hypotheses)
    return replace(batch, loss=loss, learner=learner)


def _fittable(loss: Floats, shares: Floats) -> Floats:
    """Sets losses to 0 until each sample has a hypothesis without error."""
    loss, rows = loss.copy(), np.arange(len(loss))
    while len(rows):
        risks = shares @ loss[rows].transpose(0, 2, 1)
        least = risks.min(axis=2)
        worst = least.argmax(axis=1)
        best = risks[np.arange(len(rows)), worst].argmin(axis=1)
        loss[rows, best] *= shares[worst] == 0
        rows = rows[least.max(axis=1) > 0]
    return loss


@dataclass(frozen=True)
class _Setting:
    """All of a batch but its learners and priors."""

    rng: Generator
    n: int
    p: Floats
    loss: Floats

    @property
    def samples(self) -> Integers:
        return samples(self.n, self.p.shape[1])

    @property
    def size(self) -> tuple[int, int, int]:
        return len(self.p), len(self.samples), self.loss.shape[1]

    @property
    def risks(self) -> Floats:
        return frequencies(self.n, self.p.shape[1]) @ self.loss.transpose(0, 2, 1)

    def by_key(self, keys: Integers) -> Floats:
        """Deterministic learners that see only the sample's key. Half of them output the key itself."""
        count, _, hypotheses = self.size
        keys = np.broadcast_to(keys, self.size[:2])
        mapped = np.take_along_axis(self.rng.integers(hypotheses, size=(count, keys.max() + 1)), keys, axis=1)
        return one_hot(np.where(self.rng.random((count, 1)) < 0.5, keys % hypotheses, mapped), hypotheses)

    def positions(self) -> Integers:
        """(B, n): 1 at the positions that a learner looks at, which are all, or a first few."""
        count = len(self.p)
        return (np.arange(self.n) < self.rng.integers(1, 2 * self.n + 1, (count, 1))).astype(np.int64)


def _laws(rng: Generator, count: int, size: int) -> Floats:
    """Uniform, random, and with some very rare symbols."""
    power = rng.choice([0.0, 0.0, 0.0, 0.3, 1.0, 1.0, 4.0], (count, 1))
    return normalised(rng.exponential(size=(count, size)) ** power)


def _losses(rng: Generator, count: int, symbols: int, hypotheses: int) -> Floats:
    size = (count, hypotheses, symbols)
    same = np.arange(hypotheses)[:, None] % symbols == np.arange(symbols)
    kinds = (same, ~same, rng.random(size), rng.random(size) < 0.5, rng.random(size) < rng.random((count, 1, 1)))
    return np.choose(rng.choice([0, 1, 2, 3, 3, 4], (count, 1, 1)), kinds).astype(np.float64)


def _least(scores: Floats) -> Floats:
    return normalised((scores <= scores.min(axis=2, keepdims=True) + 1e-12).astype(np.float64))


def _constant(s: _Setting) -> Floats:
    count, rows, hypotheses = s.size
    law = either(s.rng.random(count) < 0.3, np.eye(hypotheses)[:1], _laws(s.rng, count, hypotheses))
    return np.repeat(law[:, None, :], rows, axis=1)


def _deterministic(s: _Setting) -> Floats:
    return s.by_key(np.arange(len(s.samples)))


def _copy(s: _Setting) -> Floats:
    return s.by_key(s.samples.T[s.rng.integers(s.n, size=len(s.p))])


def _parity(s: _Setting) -> Floats:
    count, symbols = s.p.shape
    modulus = s.rng.choice([2, symbols, symbols, s.size[2]], (count, 1))
    signs = np.where(s.rng.random((count, s.n)) < 0.25, -1, 1)
    return s.by_key((s.positions() * signs) @ s.samples.T % modulus)


def _counting(s: _Setting) -> Floats:
    """Sees how often one symbol occurs, as `and`, `or` and a majority do."""
    return s.by_key(s.positions() @ (s.samples.T == 0))


def _extreme(s: _Setting) -> Floats:
    return _least(-np.abs(s.risks - (s.loss * s.p[:, None, :]).sum(axis=2)[:, None, :]))


def _gibbs(s: _Setting) -> Floats:
    count = len(s.p)
    return normalised(np.exp(scales(s.rng, count, 0.01, 30) * s.rng.choice([-1, -1, 1], (count, 1, 1)) * s.risks))


def _random(s: _Setting) -> Floats:
    return normalised(s.rng.exponential(size=s.size) ** scales(s.rng, len(s.p), 0.3, 5))


def _blended(s: _Setting, share: Floats) -> Floats:
    """A learner that looks at the data with this probability."""
    kinds = (_deterministic(s), _copy(s), _parity(s), _counting(s), _least(s.risks))
    return np.asarray(
        share * np.choose(s.rng.integers(len(kinds), size=share.shape), kinds) + (1 - share) * _constant(s)
    )


LEARNERS: dict[str, Callable[[_Setting], Floats]] = {
    "constant": _constant,
    "copy": _copy,
    "parity": _parity,
    "counting": _counting,
    "deterministic": _deterministic,
    "ERM": lambda s: _least(s.risks),
    "anti-ERM": lambda s: _least(-s.risks),
    "largest gap": _extreme,
    "Gibbs": _gibbs,
    "nearly independent": lambda s: _blended(s, scales(s.rng, len(s.p), 1e-4, 0.5)),
    "noisy": lambda s: _blended(s, 1 - scales(s.rng, len(s.p), 1e-3, 0.5)),
    "random": _random,
}


def drawn(family: str, shape: Shape, count: int, rng: Generator) -> Batch:
    """Problems with learners of one family, and with data, losses and priors of every kind."""
    n, symbols, hypotheses = shape
    setting = _Setting(rng, n, _laws(rng, count, symbols), _losses(rng, count, symbols, hypotheses))
    batch = Batch(n, setting.p, setting.loss, LEARNERS[family](setting), _laws(rng, count, hypotheses))
    blind = family not in ("ERM", "anti-ERM", "largest gap", "Gibbs")
    return replace(
        batch,
        loss=either((rng.random(count) < 0.3) & blind, overfitted_loss(batch), batch.loss),
        prior=either(rng.random(count) < 0.3, outcomes(batch).sum(axis=1), batch.prior),
    )
