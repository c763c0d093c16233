"""The sizes at which tables are tried, and what a given amount of work buys at each."""

from dataclasses import dataclass
from itertools import product
from math import log2
from typing import NamedTuple

from symbolic.refuters.problems.dense import LEARNERS, Shape
from symbolic.refuters.problems.floats import Compiled
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.tasks import Job, Tables
from symbolic.refuters.problems.variation import moves

LARGEST_TABLE = 2**15
"""Entries of a learner."""
COSTLIEST = 2e7
"""Of one problem, in the units of `Compiled.cost`."""
CALL_WORK = 1e5
"""What an evaluation costs, however short the claim and small the batch."""
_BATCH_ENTRIES = 2**19
_MOST_STEPS = 240


class Priced(NamedTuple):
    job: Job
    work: float
    """An estimate, in the units of `Compiled.cost`."""
    memory: int
    """An estimate, in bytes."""


@dataclass(frozen=True)
class Size:
    """A shape, and what the claim takes there."""

    shape: Shape
    cost: float
    overhead: float
    memory: int
    moves: int

    def job(self, work: float, seed: tuple[int, ...], objective: str) -> Priced:
        """At least one problem of each family, however little the work."""
        cost, room = self.cost, _BATCH_ENTRIES // _entries(self.shape)
        draws = max(1, int(min(work / 3 / cost, room, 6000) / len(LEARNERS)))
        width = max(1, int(min(work / 60 / cost, room, 400) / self.moves))
        step = width * self.moves * cost + self.overhead
        steps = min(_MOST_STEPS, int(work * 2 / 3 / step))
        at_once = max(draws * len(LEARNERS), width * self.moves)
        return Priced(
            Tables(self.shape, seed, objective, draws, steps, width),
            (draws + 1) * len(LEARNERS) * cost + 3 * self.overhead + steps * step,
            min(self.memory, int(16 * cost * at_once)) + 48 * _entries(self.shape) * at_once,
        )


def sizes(claim: Compiled, restrictions: Restrictions) -> list[Size]:
    """With the small and the cheap first."""
    found: list[tuple[float, Shape, float]] = []
    last = 0  # the rank of the greatest n that has a shape
    for ranked in product(
        enumerate(_lengths(restrictions.n, claim.least_n, (0, 1, 2, 3, 4, 5, 7, 9, 11))),
        enumerate(_lengths(restrictions.symbols, 2, (0, 1, 2, 3, 4, 6, 10, 14))),
        enumerate(_lengths(restrictions.hypotheses, 2, (0, 1, 2, 4, 6, 14))),
    ):
        ranks, (n, symbols, hypotheses) = zip(*ranked, strict=True)
        if found and ranks[0] > last + 2:
            break
        shape = n, symbols, hypotheses
        small = claim.least_n <= n <= 64 and _entries(shape) <= 4 * LARGEST_TABLE
        small = small and symbols**n * hypotheses <= LARGEST_TABLE
        if small and (cost := claim.cost(*shape) + 6 * _entries(shape)) <= COSTLIEST:
            found.append((ranks[0] / 2 + ranks[1] + ranks[2] + log2(cost) / 2, shape, cost))
            last = ranks[0]
    kinds = len(moves(claim.uses_prior))
    return [
        Size(shape, cost, CALL_WORK + claim.overhead(*shape), claim.memory(*shape), kinds)
        for _, shape, cost in sorted(found)
    ]


def _lengths(allowed: range, least: int, offsets: tuple[int, ...]) -> list[int]:
    return sorted({min(max(allowed.start, least) + offset, allowed[-1]) for offset in offsets})


def _entries(shape: Shape) -> int:
    """Of the arrays that drawing or changing one problem takes."""
    n, symbols, hypotheses = shape
    return int(symbols**n * (n + symbols + hypotheses) + symbols * hypotheses)
