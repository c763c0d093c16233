"""Seeded spots, built one variable at a time: on boundaries and corners, and at every scale between them."""

import random
from collections.abc import Iterator
from contextlib import suppress

from symbolic.kernel.terms import Term
from symbolic.refuters.points.balls import Balls, TooCostly
from symbolic.refuters.points.places import FARTHEST, Between, Place, Spot
from symbolic.refuters.points.problem import Problem, gaps
from symbolic.refuters.points.simple import SIMPLE
from symbolic.refuters.points.zeros import zeros

_TRIES = 8
_SPREADS = (1, 1, 1, 2, 2, 2, 4, 4, 8, 20, 80)


class Drawing:
    def __init__(self, problem: Problem, seed: int, thorough: bool) -> None:
        self.problem, self.rng, self.thorough = problem, random.Random(seed), thorough
        self._limits = {x: problem.limits(x) for x in problem.variables}
        self._edges = {x: problem.edges(x) for x in problem.variables}
        self._landmarks = {x: problem.landmarks(x, thorough) for x in problem.variables}

    def corners(self) -> Iterator[Spot]:
        """Each variable is on a boundary or a landmark, or has a simple value."""
        while True:
            yield self.spot(self.rng.choice((0.4, 0.7, 0.95)), exact=True)

    def samples(self) -> Iterator[Spot]:
        while True:
            yield self.spot(self.rng.choice((0, 0, 0.3, 0.6)) if self.problem.variables[1:] else 0)

    def spot(self, pinned: float, exact: bool = False) -> Spot:
        """`pinned` is the chance that a variable is put on a mark. The spot may still miss a given."""
        problem, rng = self.problem, self.rng
        order = sorted(problem.variables, key=lambda x: rng.random() - 0.7 * (x in problem.integers))
        spread = rng.choice(_SPREADS) * (12 if self.thorough and rng.random() < 0.05 else 1)
        spot: Spot = {}
        balls = Balls(problem.meter, problem.precision({}) + 4 * spread)
        for x in order:
            known = {*spot, x}
            limits = [formula for formula in self._limits[x] if formula.free <= known]
            roots = [root for g in gaps(f for f in limits if f.op == "=") for root in zeros(g, x)]
            marks = [*self._edges[x], *(mark for mark in self._landmarks[x] if rng.random() < 0.4)]
            marks = self._sorted([mark for mark in marks if mark.free <= known], balls)
            pin = rng.random() < pinned
            for attempt in range(_TRIES):
                problem.meter.charge(10 + 4 * len(limits), balls.precision)
                if roots or (pin and marks and attempt < _TRIES // 2):
                    spot[x] = rng.choice(roots or marks)
                else:
                    spot[x] = self._exact(marks) if exact else self._between(marks, spread)
                with suppress(TooCostly):
                    moved = balls.extended(x, spot[x], x in problem.integers)
                    if all(moved.holds(formula) is not False for formula in limits):
                        break
            with suppress(TooCostly):
                balls.put(x, spot[x], x in problem.integers)
        return spot

    def _sorted(self, marks: list[Term], balls: Balls) -> list[Term]:
        """Those that have a value, each value once."""
        self.problem.meter.charge(4 * len(marks), balls.precision)
        found: list[Term] = []
        with suppress(TooCostly):
            for mark in sorted((m for m in marks if balls.of(m).is_finite()), key=lambda m: balls.of(m).mid()):
                if not found or not balls.of(found[-1]).overlaps(balls.of(mark)):
                    found.append(mark)
        return found

    def _exact(self, marks: list[Term]) -> Place:
        rng = self.rng
        if not marks or rng.random() < 0.6:
            return SIMPLE[int(len(SIMPLE) * rng.random() ** 2)]
        k = rng.randrange(len(marks))
        if k and rng.random() < 0.5:
            return (marks[k - 1] + marks[k]) / 2
        return rng.choice((marks[k] + 1, marks[k] - 1, 2 * marks[k]))

    def _between(self, marks: list[Term], spread: int) -> Between:
        ends, k = [None, *marks, None], self.rng.randrange(len(marks) + 1)
        position = self.rng.gauss(0, self.rng.choice((spread, spread, 1.5)))
        return Between(ends[k], ends[k + 1], max(-FARTHEST, min(FARTHEST, position)))
