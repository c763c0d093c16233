"""Shannon's basic inequalities: which ones to offer to a linear program, and how to join them again."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, combinations
from operator import or_
from typing import NamedTuple

from flint import fmpq

from symbolic.kernel import entropy
from symbolic.kernel.terms import shannon
from symbolic.kernel.theorem import Theorem
from symbolic.provers.entropy.forms import Space, blocks_of, unions
from symbolic.system.budget import tick

SMALL = 5
"""With this many variables, the whole program is as quick as any part of it."""
LARGEST = 11
MAX_FAMILY = 1500
MAX_PAIRED = 70


class Basic(NamedTuple):
    """`0 <= I(a; b | given)`. With a equal to b, that is `0 <= H(a | given)`."""

    a: int
    b: int
    given: int

    @property
    def form(self) -> dict[int, int]:
        a, b, c = self
        found = {a | c: 1, c: -1} if a == b else {a | c: 1, b | c: 1, a | b | c: -1, c: -1}
        found.pop(0, None)
        return found

    def theorem(self, space: Space) -> Theorem:
        op, groups = ("entropy", self[1:]) if self.a == self.b else ("information", self)
        return entropy.shannon(shannon(op, *(space.members(group) for group in groups if group)))


def _between(s: int, t: int) -> Basic:
    """Monotonicity if one set holds the other, and else submodularity."""
    a, b = sorted((s & ~t, t & ~s))
    return Basic(a or b, b, s & t)


@lru_cache(maxsize=16)
def elemental(blocks: tuple[int, ...]) -> list[Basic]:
    """These imply all the others."""
    found = [Basic(a, a, sum(blocks) - a) for a in blocks]
    for a, b in combinations(blocks, 2):
        found += [Basic(a, b, given) for given in unions([c for c in blocks if c not in (a, b)])]
    return found


def _within(family: set[int], blocks: Sequence[int]) -> list[Basic]:
    """Inequalities among the sets of a family: one variable adds less to a larger set, and never less than nothing."""
    found = []
    for block in blocks:
        tick()
        bases = sorted((s for s in family if not s & block and s | block in family), key=lambda s: (s.bit_count(), s))
        for k, base in enumerate(bases):
            covers: list[int] = []
            for larger in bases[k + 1 :]:
                if base & larger == base and not any(cover & larger == cover for cover in covers):
                    covers.append(larger)
            found += [_between(base | block, cover) for cover in covers or [base]]
    return found


def selections(sets: Sequence[int], complete: bool = True) -> Iterator[list[Basic]]:
    """Growing lists of inequalities for a problem about these sets. If `complete`, the last implies all others."""
    blocks = blocks_of(sets)
    if len(blocks) > SMALL:
        pairs = list(combinations([0, *sets], 2)) if len(sets) <= MAX_PAIRED else []
        direct = [_between(s, t) for s, t in pairs]
        near = {0, *blocks, *sets}
        chained = [_along(near, order) for order in (blocks, blocks[::-1])]
        wider = near.union(*((s | t, s & t) for s, t in pairs))
        size = 0
        for family in (chained[0], chained[0] | chained[1], _along(wider, blocks) | chained[1]):
            if size < len(family) <= min(MAX_FAMILY, 0.6 * 2 ** len(blocks)):
                size = len(family)
                yield list(dict.fromkeys([*_within(family, blocks), *direct]))
    if len(blocks) <= (LARGEST if complete else SMALL):
        yield elemental(tuple(blocks))


def _along(family: set[int], order: Sequence[int]) -> set[int]:
    """The sets that the chain rule meets, when it takes the variables in this order."""
    return family.union(*((s & start, s | start) for start in accumulate(order, or_) for s in family))


def _joined(first: Basic, second: Basic) -> Basic | None:
    """Their sum, if the chain rule makes it one term."""
    total = dict(first.form)
    for key, c in second.form.items():
        total[key] = total.get(key, 0) + c
    added = [key for key, c in total.items() if c > 0]
    if len(added) not in (1, 2):
        return None
    taken = [key for key, c in total.items() if c < 0]
    candidate = _between(added[0], added[1] if added[1:] else max(taken, default=0))
    return candidate if candidate.form == {key: c for key, c in total.items() if c} else None


def shortened(weights: dict[Basic, fmpq]) -> dict[Basic, fmpq]:
    """The same sum in fewer terms."""
    todo, done = dict(weights), dict[Basic, fmpq]()
    while todo:
        first, weight = todo.popitem()
        keys = first.form.keys()
        for second, other in done.items():
            if other == weight and not keys.isdisjoint(second.form) and (both := _joined(first, second)):
                del done[second]
                todo[both] = todo.get(both, 0) + done.pop(both, 0) + weight
                break
        else:
            done[first] = weight
    return dict(sorted(done.items()))
