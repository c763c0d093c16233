"""Makes a world meet the givens: each comparison that fails is solved for one of the cells that it reads."""

import math
from collections.abc import Callable, Hashable, Iterator
from zlib import crc32

from symbolic.kernel.terms import Term
from symbolic.kernel.types import REAL
from symbolic.refuters.models.conditions import Condition, parts
from symbolic.refuters.models.elements import FAILURES
from symbolic.refuters.models.floats import Env
from symbolic.refuters.models.kinds import Range, arguments, head
from symbolic.refuters.models.reals import fraction
from symbolic.refuters.models.worlds import COEFFICIENT, MASS, SIZE, Cell, World

_PASSES, _REPAIRS, _CELLS, _REDRAWS = 5, 40, 5, 6
_LARGEST, _LARGEST_SIZE = 2000.0, 10


def is_number(cell: Cell) -> bool:
    """Whether it holds a real value of a variable, and not a mass, a size or an element."""
    return cell[0] == COEFFICIENT or (isinstance(cell[0], Term) and arguments(cell[0].type)[1] == REAL)


def allowed(world: World, cell: Cell) -> Range:
    return Range(1e-3) if cell[0] == MASS else world.kinds.range(cell[0])


def repaired(world: World) -> World | None:
    """A copy that meets the givens. The same world always gives the same copy."""
    repair = _Repair(world.copy())
    try:
        for _ in range(_PASSES):
            before = repair.count
            if not all(map(repair.meets, world.kinds.givens)):
                return None
            if repair.count == before:
                if repair.world.is_rough:  # a far point of a given says nothing of other values
                    return repair.world.copy()
                return repair.world
    except FAILURES:
        pass
    return None


def root(function: Callable[[float], float], start: float) -> float | None:
    """By secants, which step back towards the last point from where the function has no value."""
    try:
        x, y = start, function(start)
    except FAILURES:
        return None
    ahead = start + max(abs(start), 1) / 4
    for _ in range(24):
        try:
            there = function(ahead)
        except FAILURES:
            ahead = (x + ahead) / 2
            continue
        if there == y:
            return None
        x, y, ahead = ahead, there, ahead - there * (ahead - x) / (there - y)
        if abs(ahead - x) <= 1e-13 * (1 + abs(x)):
            return ahead
        if not abs(ahead) < 1e7:
            return None
    return None


class _Repair:
    def __init__(self, world: World) -> None:
        self.world, self.count = world, 0
        self._moved: dict[Cell, tuple[Hashable, float]] = {}
        """The comparison for which a cell was last moved, and the direction. It is 0 for an equation."""

    def meets(self, formula: Term) -> bool:
        for condition, env in parts(formula, True)(self.world, ()):
            if not condition.holds(self.world, env):
                self.count += 1
                if self.count > _REPAIRS or not self._mend(condition, env):
                    return False
        return True

    def _mend(self, condition: Condition, env: Env) -> bool:
        world = self.world
        sides = [[*world.traced(lambda: side(world, env))] for side in (condition.left, condition.right)]  # noqa: B023
        is_shaped = world.style.bowl is not None
        cells = [cell for cell in dict.fromkeys(sides[0] + sides[1]) if not (is_shaped and cell[0] == COEFFICIENT)]
        if len(cells) == 1 and cells[0][0] == SIZE:
            return self._resize(condition, env, cells[0])
        movable = [*self._in_order(condition, sides, cells)[:_CELLS], *self._masses(condition, cells)]
        if any(self._solve(condition, env, cell) for cell in movable):
            return True
        return not _is_structural(condition.formula) and self._redraw(condition, env, cells)

    def _in_order(self, condition: Condition, sides: list[list[Cell]], cells: list[Cell]) -> list[Cell]:
        """A side that is one cell comes first, and then a parameter. One world in four has no such preference."""
        world, formula = self.world, condition.formula
        if formula.op not in ("<", "<=", "=") and formula.op != "def":
            return []
        numbers = [cell for cell in cells if is_number(cell)]
        numbers = [cell for cell in numbers if cell[0] not in world.kinds.integers] or numbers
        alone = [
            side[-1] for side, term in zip(sides, formula.args[-2:], strict=False) if side and head(term).op == "var"
        ]
        prefers = world.seed % 4 != 3 or condition.relation == "="

        def rank(cell: Cell) -> tuple[int, int]:
            chance = crc32(
                f"{world.seed}{getattr(cell[0], 'data', '')}{cell[1:] if cell[0] != COEFFICIENT else cell[2:]}".encode()
            )
            if not prefers:
                return 0, chance
            return (0, alone.index(cell)) if cell in alone else (1 if len(cell) == 1 else 2, chance)

        return sorted(numbers, key=rank) if formula.op != "def" or not _is_structural(formula) else []

    def _resize(self, condition: Condition, env: Env, cell: Cell) -> bool:
        """Such as the number of examples in a setting."""
        for size in range(1, _LARGEST_SIZE + 1):
            self.world.write(cell, size)
            if condition.holds(self.world, env):
                return True
        return False

    def _masses(self, condition: Condition, cells: list[Cell]) -> list[Cell]:
        """A few, if it gives a probability or a mean as a number, which a draw would seldom hit."""
        if condition.formula.op != "=" or all(side.op != "num" for side in condition.formula.args):
            return []
        masses = [cell for cell in cells if cell[0] == MASS]
        return self.world.random("masses", self.count).sample(masses, min(len(masses), 2))

    def _solve(self, condition: Condition, env: Env, cell: Cell) -> bool:
        world, start, who = self.world, self.world.read(cell), (condition, env)

        def gap(x: float) -> float:
            world.write(cell, x)
            return float(condition.right(world, env) - condition.left(world, env))

        mover, direction = self._moved.get(cell, (who, 0))
        if mover != who and direction == 0:
            return False
        edge = root(gap, start)
        for x in () if edge is None else self._near(condition, cell, start, edge):
            is_undoing = mover != who and (x - start) * direction < 0 and condition.relation != "<"
            if x in allowed(world, cell) and abs(x) <= _LARGEST and not is_undoing:
                world.write(cell, x)
                if condition.holds(world, env):
                    self._moved[cell] = who, 0 if condition.relation == "=" else x - start
                    return True
        world.write(cell, start)
        return False

    def _near(self, condition: Condition, cell: Cell, start: float, edge: float) -> Iterator[float]:
        """Simple values at the edge of the condition, or just within it."""
        if cell[0] in self.world.kinds.integers:
            yield from (float(round(edge) + step) for step in (0, 1, -1))
            return
        simple = fraction(edge, 10**6 if condition.relation == "=" else 10**4)
        if condition.relation != "<" and (simple is not None or condition.relation == "="):
            yield edge if simple is None else float(simple)
        if condition.relation == "=":
            return
        size = 10.0 ** math.floor(math.log10(abs(edge))) if abs(edge) > 1e-9 else 1.0
        is_loose = condition.relation == "<" and self.world.seed % 2 == 0
        for step in (size / 2, size / 10, size / 100) if is_loose else (size / 100,):
            for sign in (1, -1) if edge >= start else (-1, 1):
                yield round(sign * (math.floor(sign * edge / step + 1e-9) + 1) * step, 12)

    def _redraw(self, condition: Condition, env: Env, cells: list[Cell]) -> bool:
        """For a condition that no one cell solves. The last try sets all its numbers to 0."""
        world = self.world
        loose = [cell for cell in cells if cell[0] != SIZE and cell not in self._moved]
        loose = [cell for cell in loose if cell[0] not in world.kinds.integers] or loose
        random = world.random("redraw", self.count)
        for _ in range(_REDRAWS if loose else 0):
            for cell in random.sample(loose, (len(loose) + 1) // 2):
                world.write(cell, world.draw(cell, random))
            if condition.holds(world, env):
                return True
        for cell in filter(is_number, loose):
            world.write(cell, 0.0)
        return condition.holds(world, env)


def _is_structural(formula: Term) -> bool:
    """Whether it is for the space to meet it."""
    return formula.op == "def" and formula.data.name.endswith(("indep", "same"))
