"""The partition learner given two pairs of the supersample.

Only three things matter about the four points: which are equal, which are odd, and which share a block of W.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from math import perm, prod

from flint import fmpq

from symbolic.learning.engines import laws
from symbolic.learning.engines.laws import Law
from symbolic.learning.engines.plain.partition_risks import mean_sign, no_duplicates
from symbolic.learning.values import Value, total

Pattern = tuple[int, ...]
_BITS = tuple(product((0, 1), repeat=2))


def _patterns(length: int) -> list[Pattern]:
    """Each way to split items into classes, which are numbered as they first occur."""
    found: list[Pattern] = [()]
    for _ in range(length):
        found = [(*start, last) for start in found for last in range(max(start, default=-1) + 2)]
    return found


class FourPoints:
    def __init__(self, points: int, n: int) -> None:
        self._points, self._n = points, n
        self._sign = cache(mean_sign)
        distinct = no_duplicates(points, n - 2, 2)
        self._apart = 1 - distinct
        self._together = self._apart + distinct * fmpq(points - 1, n - 1)

    def _placings(self, equal: Pattern) -> Iterator[tuple[Pattern, dict[Pattern, fmpq]]]:
        """Each way for the different points to share blocks, with its joint mass with each value of the two bits."""
        count, n = max(equal) + 1, self._n
        for blocks in _patterns(count):
            ways = perm(self._points // n, max(blocks) + 1) * prod(perm(n, blocks.count(b)) for b in set(blocks))
            if ways:
                chance = fmpq(ways, 4 * perm(self._points, count))
                yield blocks, {(i, k): chance * self._density(equal[i], equal[2 + k], blocks) for i, k in _BITS}

    def _density(self, first: int, second: int, blocks: Pattern) -> fmpq:
        """Of W given two trained points, against the uniform law."""
        return fmpq(1) if first == second else self._together if blocks[first] == blocks[second] else self._apart

    def _parities(self, blocks: Pattern, odd: Pattern) -> Iterator[tuple[Pattern, fmpq]]:
        """The law of the parities of the blocks that hold the points, from the mean sign of each union of them."""
        choices = list(product((0, 1), repeat=max(blocks) + 1))
        signs = {}
        for union in choices:
            inside = [parity for block, parity in zip(blocks, odd, strict=True) if union[block]]
            draws = self._n * sum(union) - len(inside)
            rest = self._sign(self._points - len(odd), self._points // 2 - sum(odd), draws)
            signs[union] = (-1) ** sum(inside) * rest
        for parities in choices:
            terms = ((-1) ** sum(map(min, union, parities)) * sign for union, sign in signs.items())
            yield parities, sum(terms, fmpq(0)) / len(choices)

    def hypotheses(self) -> Iterator[tuple[fmpq, Law]]:
        """Each kind of (T[i], T[k]): its probability, and the law of the bits and all that W tells of them."""
        for equal in _patterns(4):
            joint = {(blocks, j): mass for blocks, masses in self._placings(equal) for j, mass in masses.items()}
            yield no_duplicates(self._points, max(equal) + 1) * fmpq(self._points) ** (max(equal) - 3), joint

    def losses(self) -> Iterator[tuple[fmpq, Law]]:
        """Each kind of (T[i], T[k]): its probability, and the law of the four losses and the two bits."""
        half = self._points // 2
        for equal in _patterns(4):
            count, placings = max(equal) + 1, list(self._placings(equal))
            for odd in product((0, 1), repeat=count):
                if ways := perm(half, sum(odd)) * perm(half, count - sum(odd)):
                    joint: defaultdict[tuple[Pattern, Pattern], fmpq] = defaultdict(fmpq)
                    for blocks, masses in placings:
                        for (parities, chance), (j, mass) in product(self._parities(blocks, odd), masses.items()):
                            joint[tuple(parities[blocks[point]] for point in equal), j] += chance * mass
                    yield fmpq(ways, self._points**4), joint


def mean_root(kinds: list[tuple[fmpq, Law]]) -> Value:
    """E(sqrt(2*I)), for the information of each kind's joint law."""
    return total((2 * laws.information(joint)).sqrt() * chance for chance, joint in kinds)


def mixture(kinds: list[tuple[fmpq, Law]]) -> Law:
    mixed: defaultdict[object, fmpq] = defaultdict(fmpq)
    for chance, joint in kinds:
        for outcome, mass in joint.items():
            mixed[outcome] += chance * mass
    return mixed


def first_pair(kinds: list[tuple[fmpq, Law]]) -> list[tuple[fmpq, Law]]:
    """The same kinds of losses, with only the first pair's losses and bit."""
    return [(chance, laws.image(joint, lambda outcome: (outcome[0][:2], outcome[1][0]))) for chance, joint in kinds]
