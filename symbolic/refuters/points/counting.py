"""Integers in order: one by one at first, then in longer and longer strides, and then the gaps."""

import math
from collections.abc import Iterator
from itertools import count, islice

from flint import fmpq

from symbolic.numerics.numeric import rational
from symbolic.refuters.points.drawing import Drawing
from symbolic.refuters.points.places import Spot
from symbolic.refuters.points.problem import OUTSIDE, Problem

_MISSES = 12
_FIRST = 40


def _distances(consecutive: int) -> Iterator[int]:
    distance = min(consecutive, _FIRST)
    yield from range(1, distance)
    while distance < 2**130:
        yield distance
        distance = distance * 3 // 2 + 1 if distance < 2**24 else distance * 16 + 1
    yield from range(_FIRST, consecutive)


def spots(problem: Problem, drawing: Drawing, consecutive: int) -> Iterator[Spot]:
    """From a corner, one integer moves each way until it leaves the givens."""
    integers = [x for x in problem.variables if x in problem.integers]
    alone = len(problem.variables) == 1
    for k in range(1) if alone else count():
        n = integers[k % len(integers)]
        starts = ((spot, problem.read(spot, ties=True)) for spot in islice(drawing.corners(), 20))
        spot, reading = next(((s, r) for s, r in starts if r.outcome != OUTSIDE), (None, None))
        if spot is None or reading is None:
            yield drawing.spot(0)
            continue
        start = (rational(reading.balls.of(n)) or fmpq(0)).round()
        for direction in (-1, 1):
            misses, too_far = 0, math.inf
            for distance in _distances(consecutive if alone else consecutive // 20):
                if distance > too_far:
                    continue
                moved = spot | {n: fmpq(start + direction * distance)}
                outcome = problem.read(moved, ties=distance < consecutive).outcome
                misses = misses + 1 if outcome == OUTSIDE else 0
                if misses == _MISSES:
                    too_far = distance
                yield moved
