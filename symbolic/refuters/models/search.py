"""Looks for a world in which the givens hold and the conclusion fails: it draws some, and climbs from the best."""

import math
from collections.abc import Iterator
from itertools import count, islice
from random import Random
from typing import NamedTuple

from symbolic.kernel.meaning import expand
from symbolic.refuters.models.conditions import Condition, parts
from symbolic.refuters.models.elements import FAILURES, Value, is_tie
from symbolic.refuters.models.floats import Env
from symbolic.refuters.models.kinds import Kinds
from symbolic.refuters.models.nearness import distance
from symbolic.refuters.models.reals import fraction
from symbolic.refuters.models.repair import allowed, is_number, repaired
from symbolic.refuters.models.spaces import new_world
from symbolic.refuters.models.worlds import MASS, SIZE, Cell, Style, World

NO_VALUE = -2.0
"""The margin of a world in which the conclusion has no value."""
_TIE = 0.75
"""The margin where the sides are equal. It is poor, or every climb would end at a case of equality."""
_FIRST = [Style("zero", 1, 1), Style("one", 1, 1), *[Style("plain", size, size) for size in (1, 1, 1, 2, 2, 2, 2, 2)]]
_SMALL = [
    Style("simple", 2, 1),
    Style("simple", 2, 2),
    Style("wide", 2, 2),
    Style("simple", 3, 2),
    Style("uneven", 2, 2),
]
_LARGER = [
    Style("simple", 3, 3),
    Style("wide", 2, 4),
    Style("wide", 3, 2),
    Style("simple", 4, 2),
    Style("simple", 2, 6),
]
_DRAWS, _PATIENCE, _WORK, _PARTS = 15, 20, 1500, 400


class Trial(NamedTuple):
    margin: float
    """By how much the conclusion holds: up to 1, or 2 if its event never happens. It fails if this is negative."""
    drawn: World
    world: World
    """The drawn one, made to meet the givens."""


def _margin(condition: Condition, world: World, env: Env) -> float:
    try:
        a, b = condition.left(world, env), condition.right(world, env)
    except FAILURES:
        if condition.is_probe:
            return _TIE
        raise
    if b - a > 1e-9 and (far := distance(condition, world, env)) is not None:
        return 1 + far
    if is_tie(a, b):
        return -1e-3 if condition.relation == "<" and not world.is_rough else _TIE
    if abs(a - b) < (1e-4 if world.is_rough else 1e-7) * (abs(a) + abs(b)) or abs(a - b) < 1e-7:
        return _TIE
    return float((-abs(a - b) if condition.relation == "=" else b - a) / (abs(a) + abs(b)))


class Search:
    def __init__(self, kinds: Kinds) -> None:
        self.kinds, self._conclusion = kinds, expand(kinds.claim.conclusion)
        self._seeds, self._rounds, self._random = count(), count(), Random(0)

    def trial(self, drawn: World, careful: bool = False) -> Trial | None:
        """Only if it is `careful` does it notice every part without a value, such as one that 0 multiplies."""
        if (world := repaired(drawn)) is None:
            return None
        try:
            found = islice(parts(self._conclusion)(world, ()), _PARTS)
            margin = min([_margin(condition, world, env) for condition, env in found], default=1.0)
        except FAILURES:
            margin = math.nan
        if (careful or margin < 0 or math.isnan(margin)) and self._has_no_value(world):
            margin = NO_VALUE
        return None if math.isnan(margin) else Trial(margin, drawn, world)

    def _has_no_value(self, world: World) -> bool:
        try:
            found = (part for formula in self.kinds.claim.domain for part in islice(parts(formula)(world, ()), _PARTS))
            return any(condition.fails_clearly(world, env) for condition, env in found)
        except FAILURES:
            return False

    def read(self, world: World) -> None:
        """Evaluates all that the kernel will, so that a trace has every cell that matters."""
        for formula in (*self.kinds.givens, self._conclusion, *self.kinds.claim.domain):
            try:
                for condition, env in islice(parts(formula, formula in self.kinds.givens)(world, ()), 20 * _PARTS):
                    condition.holds(world, env)
            except FAILURES:
                continue

    def _draw(self, style: Style, careful: bool = False) -> Trial | None:
        return self.trial(new_world(self.kinds, style, next(self._seeds)), careful)

    def round(self, effort: int) -> Iterator[Trial | None]:
        """Each trial as it is made. The first round is of degenerate worlds."""
        if (number := next(self._rounds)) == 0:
            yield from (self._draw(style, True) for style in _FIRST)
            return
        styles = _LARGER if number % (4 if effort == 0 else 2) == 0 else _SMALL
        trials = []
        for k in range(_DRAWS):
            yield (trial := self._draw(styles[(k if number < 3 else number // 2) % len(styles)]))
            trials += [trial] if trial and trial.margin >= 0 else []
        if trials:
            yield from self._climb(min(trials, key=lambda t: t.margin) if number % 3 else trials[0], effort)

    def _climb(self, best: Trial, effort: int) -> Iterator[Trial | None]:
        """A larger world takes longer, so it gets fewer steps, and has to be clearly better."""
        idle, work = 0, _WORK * (1 + effort)
        while work > 0 and idle < (_PATIENCE + _extent(best.world)) * (1 + effort):
            yield (trial := self.trial(self._changed(best)))
            work -= _extent((trial or best).world)
            if trial and trial.margin < 0:
                return
            is_better = trial is not None and trial.margin < best.margin - 0.02 * (best.margin % 1 or 1)
            idle = 0 if is_better else idle + 1
            if trial and (is_better or (trial.margin <= best.margin and _extent(trial.world) <= _extent(best.world))):
                best = trial

    def _changed(self, trial: Trial) -> World:
        """A cell that a repair has set is often set back to its old value, so that its given stays tight."""
        random, drawn = self._random, trial.drawn.copy()
        cells = [*trial.world.cells]
        for cell in random.sample(cells, min(len(cells), random.choice((1, 1, 1, 2, 2, 3)))):
            value = trial.world.cells[cell]
            if is_number(cell) and cell[0] not in self.kinds.integers and random.random() < 0.15:
                factor = random.choice((2, 0.5, -1, 4, 0.25))
                for other in (other for other in cells if other[0] is cell[0] and is_number(other)):
                    _write(drawn, other, trial.world.cells[other] * factor)
            else:
                _write(drawn, cell, self._step(drawn, cell, value, trial.world))
        return drawn

    def _step(self, drawn: World, cell: Cell, value: Value, world: World) -> Value:
        random = self._random
        if cell[0] == MASS:
            return min(random.choice((0.0, 1.0, value * 2, value * 2, value * 4, value + 1, value // 2)), 4096.0)
        if cell[0] == SIZE:
            return min(max(value + random.choice((-1, 1)), 1), 4)
        if cell[0] in self.kinds.integers:
            return min(random.choice((value + 1, value + 1, value - 1, value * 2, value * 4)), 1024.0)
        if not is_number(cell) or random.random() < 0.15:
            return drawn.draw(cell, random)
        ends = allowed(drawn, cell)
        others = [x for other, x in world.cells.items() if is_number(other) and fraction(x, 1000)]
        small = 2.0 ** (math.floor(math.log2(abs(value))) - random.randint(1, 4)) if value else 0.25
        nearby = (value * 2, value / 2, -value, 0.0, value + 1, value - 1, *[value + small, value - small] * 2)
        edges = [(value + end) / 2 for end in (ends.low, ends.high) if math.isfinite(end)]
        return random.choice((*nearby, *edges, (like := random.choice(others or [1.0])), -like))


def _write(world: World, cell: Cell, value: Value) -> None:
    if not is_number(cell) or (value in allowed(world, cell) and (value == 0 or 1e-4 < abs(value) <= 1024)):
        world.write(cell, value)


def _extent(world: World) -> int:
    return len(world.cells) + (len(world.space.weights) if world.kinds.outcome else 0)
