"""Makes a counterexample as small and as plain as it will go."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import count, islice

from symbolic.kernel.terms import Term
from symbolic.refuters.models.elements import Value
from symbolic.refuters.models.reals import fraction
from symbolic.refuters.models.repair import allowed, is_number
from symbolic.refuters.models.search import NO_VALUE, Search, Trial
from symbolic.refuters.models.worlds import BEND, MASS, SIZE, Cell, World
from symbolic.system.budget import Stuck, limited, tick

_PASSES, _TRIALS, _SECONDS = 4, 600, 0.3
_MORE, _SHORT, _MEMBERS = 400, 3.5, 12
_PLAIN = (0.0, 1.0, -1.0, 2.0, 0.5, -2.0, 3.0, 4.0, 0.25)


def shrunk(search: Search, trial: Trial) -> list[Trial]:
    """Counterexamples, the plainest first. If this one stays awkward, the search goes on a little."""
    found = [_descended(search, trial), trial]
    more = islice((other for _ in count() for other in search.round(0)), _MORE)
    with suppress(Stuck), limited(_SECONDS):
        for other in more if _is_awkward(search, found[0].world) else ():
            tick()
            if other and other.margin < 0:
                found.insert(0, _descended(search, other))
                if not _is_awkward(search, found[0].world):
                    break
    return sorted(found, key=lambda each: _cost(search, each.world))


def _is_awkward(search: Search, world: World) -> bool:
    cells = world.reduced(search.read).cells
    sizes = (value for cell, value in cells.items() if cell[0] == SIZE or cell[0] in world.kinds.integers)
    return any(size > 2 for size in sizes) or any(_length(x) > _SHORT for x in cells.values() if isinstance(x, float))


def _descended(search: Search, trial: Trial) -> Trial:
    best, cost, trials = trial, _cost(search, trial.world), 0
    with suppress(Stuck), limited(_SECONDS):
        for _ in range(_PASSES):
            before = cost
            for cell in sorted(best.world.reduced(search.read).cells, key=lambda cell: _rank(best.world, cell)):
                for drawn in _candidates(best.world, cell):
                    tick()
                    trials += 1
                    found = search.trial(drawn, trial.margin == NO_VALUE) if trials < _TRIALS else None
                    if found and found.margin < 0 and (less := _cost(search, found.world)) < cost:
                        best, cost = found, less
                        break
            if cost == before:
                break
    return best


def _rank(world: World, cell: Cell) -> int:
    return 0 if cell[0] == SIZE or cell[0] in world.kinds.integers else 1 if cell[0] in (MASS, BEND) else 2


def _length(x: float) -> float:
    """About how long it is to write down."""
    exact = fraction(x)
    return 40 if exact is None else math.log2((abs(exact.numerator) + 1) * exact.denominator**1.2) + (x < 0) / 2


def _cost(search: Search, world: World) -> float:
    world = world.reduced(search.read)
    cost = 20.0 * len(world.space.weights) if world.kinds.outcome else 0.0
    for cell, value in world.cells.items():
        if cell[0] == BEND:
            cost += 3 * (value != "none")
        else:
            cost += 1 + (10 * value if cell[0] == SIZE else _length(value) if isinstance(value, float) else 0)
    return cost


def _candidates(world: World, cell: Cell) -> Iterator[World]:
    """Copies with a simpler value in the cell. A count may also fall by the loss of any one member."""
    for value in _simpler(world, cell):
        (other := world.copy()).write(cell, value)
        yield other
    if len(cell) == 1 and cell[0] in world.kinds.integers and 1 < (last := world.read(cell)) <= _MEMBERS:
        for k in range(1, int(last)):
            other = world.copy()
            other.cells = dict(_without_member(world, k))
            other.write(cell, last - 1)
            yield other


def _without_member(world: World, k: int) -> Iterator[tuple[Cell, Value]]:
    """The cells, with each later member of a family one place earlier."""
    kinds = world.kinds
    for cell, value in world.cells.items():
        x = cell[0]
        if not isinstance(x, Term) or not kinds.indices(x):
            yield cell, value
        elif (index := cell[(place := 1 + kinds.is_random(x))]) != k:
            yield (*cell[:place], index - (index > k), *cell[place + 1 :]), value


def _simpler(world: World, cell: Cell) -> Iterator[Value]:
    value = world.read(cell)
    if cell[0] == SIZE:
        yield from range(1, value)
    elif cell[0] == BEND:
        yield from ["none"] * (value != "none")
    elif cell[0] == MASS:
        yield from (x for x in dict.fromkeys((0.0, 1.0, 2.0, 3.0, 9.0, value // 2)) if x < value)
    elif cell[0] in world.kinds.integers:
        yield from (x for x in dict.fromkeys((0.0, 1.0, 2.0, value // 2, value - 1)) if 0 <= x < value)
    elif is_number(cell):
        rounded = [float(Fraction(value).limit_denominator(largest)) for largest in (1, 2, 4, 10, 100)]
        shorter = (x for x in dict.fromkeys([*_PLAIN, *rounded]) if _length(x) < _length(value))
        yield from (x for x in sorted(shorter, key=_length) if x in allowed(world, cell))
