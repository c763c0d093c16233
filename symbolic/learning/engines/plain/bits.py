"""Informations about the bits that select the training set from the supersample."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from math import comb, prod
from typing import NamedTuple

from flint import arb, fmpq, fmpq_poly

from symbolic.learning.engines import laws
from symbolic.learning.engines.plain.channel import Channel, Groups, information
from symbolic.learning.engines.plain.slots import FREE, Key, sequences
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import Number, root


class Means(NamedTuple):
    """The mean of a random information, and that of its root."""

    plain: arb
    root: arb


class Losses:
    """What the losses at some symbols tell about the hypothesis."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    @cached_property
    def _levels(self) -> list[list[int]]:
        """The loss table, with a small integer for each value."""
        names: dict[fmpq, int] = {}
        return [[names.setdefault(loss, len(names)) for loss in row] for row in self._problem.loss]

    def groups(self, symbols: set[int]) -> Groups:
        found = defaultdict(list)
        for w, levels in enumerate(self._levels):
            found[tuple(levels[z] for z in symbols)].append(w)
        return tuple(map(tuple, found.values()))

    def about_bits(self, channel: Channel, u: Key) -> arb:
        """I(Lambda[u]; J[u]). Given W, the losses on the unused examples are independent draws."""
        slots, size = channel.slots, len(u)
        rest = (FREE,) * (slots.n - size)
        rows = [(mass, s, channel.law(slots.place(u, s, rest)).row) for mass, s in sequences(slots.symbols, size)]
        both: defaultdict[tuple[Key, Key], Number] = defaultdict(fmpq)
        for w, levels in enumerate(self._levels):
            trained: defaultdict[Key, Number] = defaultdict(fmpq)
            for mass, seen, row in rows:
                if not laws.is_zero(row[w]):
                    trained[tuple(levels[z] for z in seen)] += row[w] * mass
            unused = sequences(laws.image(slots.symbols, levels.__getitem__), size)
            for (first, mass), (chance, second) in product(trained.items(), unused):
                both[first, second] += mass * chance
        joint = {
            (tuple((b, a) if j else (a, b) for a, b, j in zip(first, second, bits, strict=True)), bits): mass / 2**size
            for (first, second), mass in both.items()
            for bits in product((0, 1), repeat=size)
        }
        return laws.information(joint).ball


def given_pairs(channel: Channel, u: Key, losses: Losses | None, whole: bool) -> Means:
    """I(W; J[u] @ T[u]), with Lambda[u] for W if there are `losses`, and with T for T[u] if `whole`."""
    slots, law, place = channel.slots, channel.law, channel.slots.place
    others = slots.n - len(u)
    draws = slots.draws(slots.pairs, others) if whole else [(fmpq(1), (FREE,) * others)]
    rests = [(arb(weight), rest) for weight, rest in draws]
    plain = rooted = arb(0)
    for mass, own in slots.draws(slots.pairs, len(u)):
        choices = slots.choices(own)
        groups = losses.groups({z for choice in choices for z in choice}) if losses else None
        if len(choices) == 1 or (groups and len(groups) == 1):
            continue
        share, chance = arb(fmpq(1, len(choices))), arb(mass)
        for weight, rest in rests:
            mean, picked = law(place(u, own, rest)), [law(place(u, choice, rest)) for choice in choices]
            if groups:
                mean, picked = mean.image(groups), [one.image(groups) for one in picked]
            found, both = information([(share, one) for one in picked], mean), weight * chance
            plain += found * both
            rooted += root(found) * both
    return Means(plain, rooted)


class GivenOtherBits:
    """Means over the subsets u of one size, given T and J[~u].

    What is known is then a key whose pair slots are the unequal pairs in u. Each key is visited once for all sizes.
    """

    def __init__(self, channel: Channel, divergence: bool) -> None:
        """The mean is of sqrt(KL(W @ T, J || W @ T, J[~u])) with `divergence`, else of sqrt(I(W; J[u] @ T, J[~u]))."""
        self._channel, self._slots, self._divergence = channel, channel.slots, divergence
        self._levels: dict[int, dict[Key, arb]] = {}

    def mean(self, m: int) -> arb:
        found, symbols = arb(0), self._slots.symbols
        for unequal in range(1, m + 1 if len(symbols) > 1 else 0):
            for known, value in self._level(unequal).items():
                # A known symbol lies outside u, or else in u, where it takes a second draw to make an equal pair.
                ways = prod((fmpq_poly([1, symbols[z]]) ** c for z, c in Counter(known).items()), start=fmpq_poly([1]))
                found += value * ways[m - unequal]
        return found / comb(self._slots.n, m)

    def _level(self, unequal: int) -> dict[Key, arb]:
        """The weighted sum over keys with this many pair slots, for each multiset of known symbols."""
        if unequal not in self._levels:
            sums: defaultdict[Key, arb] = defaultdict(arb)
            for weight, key, known in self._keys(unequal):
                sums[known] += self._root(key, unequal) * weight
            self._levels[unequal] = sums
        return self._levels[unequal]

    def _keys(self, unequal: int) -> Iterator[tuple[fmpq, Key, Key]]:
        slots = self._slots
        places = slots.subsets(unequal)
        repeats = fmpq(comb(slots.n, unequal), len(places))
        pairs = list(slots.draws(slots.unequal, unequal))
        for weight, rest in slots.draws(slots.symbols, slots.n - unequal):
            known = tuple(sorted(rest))
            for mass, own in pairs:
                chance = weight * mass * repeats
                yield from ((chance, slots.place(u, own, rest), known) for u in places)

    def _root(self, key: Key, unequal: int) -> arb:
        if not self._divergence:
            return root(self._channel.remaining(key))
        law = self._channel.law
        mean = law(key)
        logs = mean.logs()
        return sum(root(law(s).divergence(mean, logs)) * ways for ways, s in self._slots.selections(key)) / 2**unequal


def all_bits(channel: Channel) -> arb:
    """I(W; J | T)."""
    slots = channel.slots
    return sum(channel.remaining(key) * weight for weight, key in slots.draws(slots.pairs, slots.n))
