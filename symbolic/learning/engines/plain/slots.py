"""What is known of a training set, as one slot a position, and the ways to fill slots in.

A slot is a symbol of positive probability, `FREE` for a fresh draw, or an unordered pair of two different symbols, of
which a fair bit picks one. A pair of equal symbols carries no bit, so it is just that symbol.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod

from flint import fmpq, fmpz

from symbolic.learning.problems.problem import Problem

FREE = -1
Key = tuple[int, ...]
HALF = fmpq(1, 2)


def orderings(slots: Key) -> fmpz:
    """How many sequences hold these slots."""
    return fmpz.fac_ui(len(slots)) // prod(fmpz.fac_ui(count) for count in Counter(slots).values())


class Slots:
    """For an order-free learner, a sorted key stands for all its orderings."""

    def __init__(self, problem: Problem) -> None:
        self.n = problem.n
        self.alphabet = len(problem.p)
        self.symbols = {z: mass for z, mass in enumerate(problem.p) if mass}
        self.order_free = len(self.symbols) == 1 or problem.learner.order_free

    @cached_property
    def members(self) -> dict[int, tuple[int, int]]:
        """The two symbols of each pair slot. These slots are numbered after the symbols."""
        return dict(enumerate(combinations(self.symbols, 2), self.alphabet))

    @cached_property
    def unequal(self) -> dict[int, fmpq]:
        return {slot: 2 * self.symbols[a] * self.symbols[b] for slot, (a, b) in self.members.items()}

    @cached_property
    def pairs(self) -> dict[int, fmpq]:
        """The law of the slot that a pair of the supersample makes."""
        return {z: mass * mass for z, mass in self.symbols.items()} | self.unequal

    def key(self, slots: Iterable[int]) -> Key:
        return tuple(sorted(slots) if self.order_free else slots)

    def draws(self, law: Mapping[int, fmpq], length: int) -> Iterator[tuple[fmpq, Key]]:
        """Independent draws, with their probabilities."""
        if not self.order_free:
            yield from sequences(law, length)
            return
        for slots in combinations_with_replacement(law, length):
            yield orderings(slots) * prod((law[s] ** c for s, c in Counter(slots).items()), start=fmpq(1)), slots

    def subsets(self, size: int) -> list[Key]:
        """Sets of positions, each as likely as the others."""
        return [tuple(range(size))] if self.order_free else list(combinations(range(self.n), size))

    def place(self, positions: Key, slots: Sequence[int], rest: Key) -> Key:
        """The key with `slots` at the increasing positions, and `rest` elsewhere."""
        if self.order_free:
            return tuple(sorted((*slots, *rest)))
        placed = list(rest)
        for position, slot in zip(positions, slots, strict=True):
            placed.insert(position, slot)
        return tuple(placed)

    def choices(self, slots: Key) -> list[Key]:
        """What the bits can pick from slots that are not free, each as likely as the others."""
        return list(product(*(self.members.get(slot, (slot,)) for slot in slots)))

    def step(self, key: Key) -> list[tuple[fmpq, Key]]:
        """The keys after learning a little more, with their probabilities; none if the training set is known."""
        top = max(key)
        if top >= self.alphabet:
            at = key.index(top)
            return [(HALF, self.key((*key[:at], z, *key[at + 1 :]))) for z in self.members[top]]
        if FREE not in key:
            return []
        if self.order_free:
            free = key.count(FREE)
            return [(mass, self.key(drawn + key[free:])) for mass, drawn in self.draws(self.symbols, free)]
        at = key.index(FREE)
        return [(mass, (*key[:at], z, *key[at + 1 :])) for z, mass in self.symbols.items()]

    def selections(self, key: Key) -> Iterator[tuple[int, Key]]:
        """The training sets that the bits of a key can pick, each with the number of ways."""
        if not self.order_free:
            yield from ((1, sample) for sample in self.choices(key))
            return
        known = tuple(slot for slot in key if slot < self.alphabet)
        splits = [
            [(comb(count, j), (a,) * j + (b,) * (count - j)) for j in range(count + 1)]
            for slot, count in Counter(key[len(known) :]).items()
            for a, b in [self.members[slot]]
        ]
        for split in product(*splits):
            yield prod(ways for ways, _ in split), self.key(sum((picked for _, picked in split), known))


def sequences(law: Mapping[int, fmpq], length: int) -> list[tuple[fmpq, Key]]:
    """Independent draws in every order, with their probabilities."""
    found: list[tuple[fmpq, Key]] = [(fmpq(1), ())]
    for _ in range(length):
        found = [(weight * mass, (*slots, slot)) for weight, slots in found for slot, mass in law.items()]
    return found
