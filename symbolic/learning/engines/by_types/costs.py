"""Estimates of seconds and memory, from counts alone."""

from collections.abc import Callable
from math import exp, inf, lgamma

from flint import arb

from symbolic.learning.engines import samples
from symbolic.learning.engines.by_types.counts import likely
from symbolic.learning.engines.by_types.sample import Sample
from symbolic.learning.problems.learners import Erm, Gibbs

MEMORY = 1.5e9
"""Bytes."""
_ADD, _DIVERGENCE, _CALL, _BALL = 2e-9, 8e-9, 2e-6, 6e-7
"""Seconds for an entry of a sum, an entry of a divergence, a call of NumPy, and an operation of Arb."""


def _types(size: int, kinds: int) -> float:
    return exp(min(lgamma(size + kinds) - lgamma(size + 1) - lgamma(kinds), 100))


def _spread(levels: range) -> range:
    """At most 64 levels that stand for all."""
    return levels[:: len(levels) // 64 + 1]


def _sum(levels: range, cost: Callable[[int], float]) -> float:
    return sum(map(cost, _spread(levels))) * len(levels) / len(_spread(levels)) if levels else 0.0


class Costs:
    """Each estimate is for the work beyond the rows. It is infinite if that and the rows would not fit in memory."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.n, self.k = sample, sample.n, len(sample.p)
        self.h = float(min(sample.problem.hypothesis_count, 10**30))
        self.mixed = self.k * (self.k - 1) // 2
        self.chance = float(arb(1 - sum(p * p for p in sample.p)))
        self.types = _types(self.n, self.k)
        self._held = self.types * (170 * self.h + 60 * len(sample.problem.p) + 200) + 100 * self.h * self.k + 1e8

    def _within(self, floats: float, seconds: float) -> float:
        return seconds if self._held + 8 * floats <= MEMORY else inf

    def rows(self) -> float:
        if "rows" in vars(self.sample):
            return 0.0
        by_risk = isinstance(self.sample.problem.learner, Erm | Gibbs)
        each = self.h * (2 * min(self.k, self.n) + 10) + self.k + (0 if by_risk else self.n / 4)
        return self._within(0, _BALL * (self.types * each + 5 * self.k * self.n))

    def risks(self) -> float:
        return self._within(0, 2 * samples.cost(self.sample.problem))

    def law(self, m: int) -> float:
        start = min((size for size in self.sample.laws if size >= m), default=self.n)
        return _sum(range(m, start), lambda size: self.k * (_ADD * self.h * _types(size, self.k) + 2 * _CALL))

    def information(self, m: int) -> float:
        return self.law(0) + self.law(m) + _DIVERGENCE * (self.h + self.k) * _types(m, self.k)

    def given_others(self, m: int) -> float:
        entries = _types(m, self.k) * _types(self.n - m, self.k)
        return self._within(
            entries * (3 * self.h + 3), self.law(self.n - m) + _DIVERGENCE * entries * (self.h + self.k)
        )

    def _cases(self, count: int) -> float:
        return _types(count, self.mixed + self.k)

    def given_pairs(self, count: int) -> float:
        each = 2**count * (20 * _CALL + _DIVERGENCE * self.h * (1 + _types(count, self.k) / 4))
        return self._within(self._cases(count) * (80 + 2 * self.h), self.law(count) + self._cases(count) * each)

    def given_nothing(self, count: int) -> float:
        terms = float(2 * self.k**2) ** count
        return self._within(terms * self.h * 20, self.law(count) + terms * (5 * _CALL + _BALL * self.h))

    def _states(self, s: int) -> float:
        return _types(s, max(self.mixed, 1)) * _types(self.n - s, self.k)

    def _levels(self, levels: range, extra: Callable[[int], float], floats: Callable[[int], float]) -> float:
        """Making these levels, with `extra` seconds and `floats` more memory at each."""
        if not levels:
            return 0.0

        def seconds(s: int) -> float:
            return 2 * _ADD * self.h * self._states(s) + (5 * self.mixed + 5) * _CALL + extra(s)

        def memory(s: int) -> float:
            return (9 * self.h + 8) * self._states(s) + 7 * self.mixed * _types(s, max(self.mixed, 1)) + floats(s)

        peak = max(map(memory, (*_spread(levels), levels[-1])))
        return self._within(peak + 128 * self.types + 4 * self.mixed * self.n, _sum(levels, seconds))

    def _weights(self, s: int) -> float:
        entries = self.mixed * _types(s, max(self.mixed, 1)) + self.k * _types(self.n - s, self.k)
        return 3 * _DIVERGENCE * entries + (5 * (self.mixed + self.k) + 30) * _CALL

    def _average(self, pairs: int, each: Callable[[int], float], floats: Callable[[int], float]) -> float:
        kept = likely(pairs, self.chance)
        return self._levels(range(kept.stop), lambda s: each(s) + self._weights(s) if s in kept else 0, floats)

    def cmi_by_entropies(self) -> float:
        return self._average(self.n, lambda s: _DIVERGENCE * self.h * self._states(s), lambda _: 0)

    def given_supersample(self, count: int) -> float:
        cases = self._cases(count)

        def each(s: int) -> float:
            return cases * (1 << count) * (_DIVERGENCE * self.h * self._states(s) + 10 * _CALL)

        def floats(s: int) -> float:
            return cases * (80 + 2 * self.h + self._states(s) / 128) + 4 * self.h * self._states(s)

        return self._average(self.n - count, each, floats)

    def chain_rule(self, m: int, done: int) -> float:
        """The levels that m pairs need, of which the first `done` are there."""
        levels = range(done, likely(m, self.chance).stop)

        def each(s: int) -> float:
            return 3 * _DIVERGENCE * self.h * self._states(s) + self._weights(s)

        return self._levels(levels, each, lambda _: self._profile(m))

    def divergences(self, m: int, done: int) -> float:
        def selections(s: int) -> float:
            return _types(s, max(self.mixed, 1)) * _types(s, self.k)

        def each(s: int) -> float:
            possible = min(selections(s), _types(s, max(2 * self.mixed, 1)))
            return _DIVERGENCE * (selections(s) + possible * (self.h + 1) * _types(self.n - s, self.k)) + self._weights(
                s
            )

        def floats(s: int) -> float:
            return 7 * selections(s + 1) + 3 * _types(s, self.k) * _types(self.n - s, self.k) + self._profile(m)

        return self._levels(range(done, likely(m, self.chance).stop), each, floats)

    def _profile(self, m: int) -> float:
        """The floats that the two profiles keep."""
        return 2 * _sum(range(likely(m, self.chance).stop), lambda s: _types(self.n - s, self.k))

    def given_other_bits(self, m: int) -> float:
        kept, others = likely(m, self.chance), _types(self.n - m, self.k)
        seconds = _sum(kept, lambda s: 2 * _ADD * _types(m - s, self.k) * others + 10 * _CALL)
        return self._within(4 * _types(m - kept.start, self.k) * others + self._profile(m), seconds)
