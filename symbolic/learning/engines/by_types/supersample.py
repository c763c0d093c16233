"""The law of W given a supersample, and the informations about many bits at once.

A pair is pure if its symbols are equal, and else mixed; its order does not matter. The law of W given T depends only on
the type d of the mixed pairs and the type b of the pure ones. Level s holds the supersamples with s mixed pairs, as an
array over (hypothesis, d, b). Level 0 is the learner, and one more mixed pair averages two laws of the level below.
An example that is known to be selected acts as a pure pair, so the same levels serve when some bits are given.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import combinations, islice
from math import comb

import numpy as np
from flint import arb, fmpq

from symbolic.learning.engines.by_types.counts import Types, likely
from symbolic.learning.engines.by_types.floats import Floats, Indices, divergence, entropy, information, mean
from symbolic.learning.engines.by_types.sample import Sample
from symbolic.learning.values import Value

_CHUNK = 1 << 16


class Profile:
    """For each level, a mean over d at each b. Levels are computed when first needed, and kept."""

    def __init__(self, make: Callable[[], Iterator[Floats]]) -> None:
        self._make = make
        self._rest: Iterator[Floats] | None = None
        self.done: list[Floats] = []

    def through(self, level: int) -> list[Floats]:
        rest, self._rest = self._rest, None  # A generator that is interrupted cannot go on.
        if rest is None:
            rest, self.done = self._make(), []
        self.done.extend(islice(rest, max(0, level + 1 - len(self.done))))
        self._rest = rest
        return self.done


class Supersample:
    """For a problem with at least two symbols."""

    def __init__(self, sample: Sample) -> None:
        self.sample, self.n, self.error = sample, sample.n, sample.error
        p = sample.p
        pure = sum((x * x for x in p), fmpq(0))
        self.pairs = list(combinations(range(len(p)), 2))
        self.pure = Types([x * x / pure for x in p], self.n)
        self.mixed = Types([2 * p[x] * p[y] / (1 - pure) for x, y in self.pairs], self.n)
        self._split = Types([pure, 1 - pure], self.n)
        self._chance = float(arb(1 - pure))
        self.pure_weights = lru_cache(128)(self.pure.weights)
        self.root_informations = Profile(self._root_informations)
        self.root_divergences = Profile(self._root_divergences)

    def levels(self) -> Iterator[Floats]:
        level = self.sample.law(self.n)[:, None, :]
        for s in range(self.n):
            yield level
            level = np.add(*self._parents(level, s))
            level *= 0.5
        yield level

    def average(self, pairs: int, function: Callable[[Floats, int], Floats], levels: Iterator[Floats]) -> Floats:
        """The mean over the types of so many pairs. `function(level, s)` gives values with (d, b) as last axes."""
        kept = likely(pairs, self._chance)
        means = [
            mean(function(level, s), self.mixed.weights(s), self.pure_weights(pairs - s))
            for s, level in islice(enumerate(levels), kept.start, kept.stop)
        ]
        return mean(np.stack(means, axis=-1), self._split.weights(pairs)[kept.start : kept.stop])

    @cached_property
    def cmi_by_entropies(self) -> Value:
        """H(W | T) - H(W | S). It is quick, but its error does not shrink with its value."""
        given_supersample = self.average(self.n, lambda level, _: entropy(level), self.levels())
        given_sample = mean(entropy(self.sample.law(self.n)), self.sample.types.weights(self.n))
        return self.error.entropy(float(given_supersample)) - self.error.entropy(float(given_sample))

    def cmi_by_chain_rule(self) -> Value:
        """Free of cancellation. Divided by n, it is a mean of divergences."""
        informations = self.average(self.n, lambda level, _: level, self._informations())
        return self.error.mean(float(informations) / self.n) * self.n

    def root_information(self, m: int) -> Value:
        """E sqrt(I(W; m bits @ T, the other bits) / m)."""
        return self.error.root(self._given_other_bits(self.root_informations, m) / float(np.sqrt(m)))

    def root_divergence(self, m: int) -> Value:
        """E sqrt(KL(W @ T, J || W @ T, all bits but m))."""
        return self.error.root(self._given_other_bits(self.root_divergences, m))

    def _given_other_bits(self, profile: Profile, m: int) -> float:
        """Of the m pairs s are mixed, and b is the sum of the pure ones and the n - m other examples."""
        kept = likely(m, self._chance)
        values, others = profile.through(kept[-1]), self.sample.types.weights(self.n - m)
        places = self.pure.sums(m - kept.start, self.n - m)
        means = [mean(values[s][places[: self.pure.count(m - s)]], self.pure_weights(m - s), others) for s in kept]
        return float(mean(np.array(means), self._split.weights(m)[kept.start : kept.stop]))

    def _blocks(self, s: int) -> Iterator[tuple[int, int, int]]:
        """Level s + 1 lists the d by their first kind of pair (x, y). Without that pair, they end level s."""
        for index, (x, y) in enumerate(self.pairs):
            yield x, y, comb(s + len(self.pairs) - index - 1, s)

    def _parents(self, level: Floats, s: int) -> tuple[Floats, Floats]:
        """For each entry of the next level, the two entries of level s that one of its mixed pairs can select."""
        sides = [
            [self.pure.adding(level[..., -length:, :], [z], self.n - s) for z in (x, y)]
            for x, y, length in self._blocks(s)
        ]
        left, right = (
            sides[0] if len(sides) == 1 else (np.concatenate(side, axis=-2) for side in zip(*sides, strict=True))
        )
        return left, right

    def _informations(self) -> Iterator[Floats]:
        """I(W; J @ T) at each level: that about one bit, and the mean of that about the rest given the bit."""
        found: Floats = np.zeros((1, self.pure.count(self.n)))
        for s, level in enumerate(self.levels()):
            yield found
            if s < self.n:
                found = information(self._parents(level, s)) + np.add(*self._parents(found, s)) / 2

    def _root_informations(self) -> Iterator[Floats]:
        for s, found in enumerate(self._informations()):
            yield mean(np.sqrt(found).T, self.mixed.weights(s))

    def _root_divergences(self) -> Iterator[Floats]:
        selected = np.ones((1, 1))  # The law of the type that the mixed pairs select, for each d.
        for s, level in enumerate(self.levels()):
            d, a = np.nonzero(selected)
            weights = self.mixed.weights(s)[d] * selected[d, a]
            yield self._sum_roots(level, self.pure.sums(s, self.n - s), d, a, weights)
            following, start = np.zeros((self.mixed.count(s + 1), self.pure.count(s + 1))), 0
            for x, y, length in self._blocks(s):
                for z in (x, y):
                    following[start : start + length, self.pure.after(z, s)] += selected[-length:] / 2
                start += length
            selected = following

    def _sum_roots(self, level: Floats, places: Indices, d: Indices, a: Indices, weights: Floats) -> Floats:
        """Halves the list of (d, a) until its divergences fit the cache."""
        if len(d) > 1 and len(d) * level[:, 0].size > _CHUNK:
            halves = slice(len(d) // 2), slice(len(d) // 2, None)
            first, second = (self._sum_roots(level, places, d[half], a[half], weights[half]) for half in halves)
            return first + second
        rows = self.sample.law(self.n).take(places[a], axis=1)
        return mean(np.sqrt(divergence(rows, level.take(d, axis=1))).T, weights)
