"""A closer look at a goal before the slow methods start. A false one would use up their whole share of the time."""

import random

from flint import fmpq

from symbolic.kernel.terms import Term
from symbolic.numerics.numeric import Point
from symbolic.provers.scalar.goals import Goal

_STARTS, _MOVES = 3, 40


def fails_nearby(goal: Goal) -> bool:
    """Descends from the lowest sample points, and looks for one that certainly meets the facts and breaks the goal."""
    facts, formula, draw = list(goal.context.facts), goal.formula, random.Random(0)
    points = [point for point in goal.context.points(goal.term) if point.of(goal.term).is_finite()]
    for point in sorted(points, key=lambda point: point.of(goal.term).mid())[: _STARTS if goal.term.free else 0]:
        for _ in range(_MOVES):
            other = _moved(point, draw)
            if other.of(goal.term) < point.of(goal.term) and all(other.truth(fact) for fact in facts):
                point = other
                if point.truth(formula) is False:
                    return True
    return False


def _moved(point: Point, draw: random.Random) -> Point:
    """One variable takes a step, or the value of another, since strict goals often fail only where two are equal."""
    unknowns: list[Term] = list(point.values)
    x, y = draw.choice(unknowns), draw.choice(unknowns)
    if x is not y and draw.random() < 0.3:
        both = fmpq((point.values[y] * 2**20).round(), 2**20)  # exact as a ball, so that the tie is certain
        return point.moved(x, both).moved(y, both)
    step = fmpq(draw.choice((-1, 1)), 2 ** draw.randrange(5))
    return point.moved(x, point.values[x] + step * (abs(point.values[x]) if draw.random() < 0.5 else 1))
