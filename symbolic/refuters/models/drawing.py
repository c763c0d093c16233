"""The numbers from which worlds are drawn: few and simple, so that ties and extremes are common."""

from random import Random

from symbolic.refuters.models.kinds import Range

_SMALL = (0.0, 1.0, -1.0, 2.0, -2.0, 0.5, 3.0)
_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0, 0.1, 0.9)
_UNEVEN = tuple(k / 8 for k in range(-15, 16) if k % 4)
_WIDE = (0.0, 1.0, -1.0, 0.1, -0.1, 0.01, 4.0, -4.0, 10.0, -10.0, 100.0)
_POOLS: dict[str, list[tuple[float, ...]]] = {
    "zero": [(0.0,)],
    "one": [(1.0,)],
    "plain": [(0.0,), (0.0, 1.0), (1.0,), (0.0, 1.0, 2.0, 0.5)],
    "simple": [(0.0, 1.0), (-1.0, 1.0), _SMALL, _SMALL, _SHARES],
    "uneven": [_UNEVEN, _UNEVEN, _UNEVEN, tuple(map(abs, _UNEVEN)), _SHARES],
    "wide": [(0.0, 1.0), (-1.0, 1.0), _SMALL, _SHARES, _WIDE, _WIDE],
}
_MASSES: dict[str, list[tuple[float, ...]]] = {
    "zero": [(1.0,)],
    "one": [(1.0,)],
    "plain": [(1.0,), (0.0, 1.0)],
    "simple": [(1.0,), (1.0, 1.0, 2.0, 3.0), (0.0, 1.0), (0.0, 1.0, 1.0, 3.0, 9.0)],
    "uneven": [(1.0, 2.0, 3.0, 5.0), (1.0, 2.0, 7.0, 15.0)],
    "wide": [(1.0,), (0.0, 1.0), (1.0, 3.0, 9.0), (0.0, 1.0, 9.0, 99.0), (1.0, 999.0)],
}
"""Before they are scaled to add up to 1."""


def number(style: str, of_variable: Random, of_cell: Random, allowed: Range) -> float:
    """All the cells of a variable draw from one pool."""
    pool = of_variable.choice(_POOLS[style])
    if inside := [x for x in pool if x in allowed]:
        is_narrowed = len(inside) == 1 < len(pool)
        return of_cell.choice([*inside, _within(allowed, of_cell)] if is_narrowed else inside)
    return _within(allowed, of_cell if len(pool) > 1 else None)


def _within(allowed: Range, random: Random | None) -> float:
    low, high = allowed.low, allowed.high
    steps = (0.0, 1.0, 0.5, 2.0, 0.25)
    near = [0.0, 1.0, *(low + step for step in steps), *(high - step for step in steps), (low + high) / 2]
    inside = [x for x in near if x in allowed and abs(x) < 1e18] or [0.0]
    return random.choice(inside) if random else inside[0]


def mass(style: str, of_variable: Random, of_cell: Random) -> float:
    return of_cell.choice(of_variable.choice(_MASSES[style]))


def integer(largest: int, of_cell: Random, allowed: Range) -> float:
    """One of the least that are allowed and not negative, and more often a large one of those."""
    first = int(min(max(allowed.low, 0), allowed.high))
    inside = [k for k in range(first, max(largest, first + (largest > 1)) + 1) if k in allowed] or [first + 1]
    return float(of_cell.choice([*inside, *inside[1:], *inside[2:]]))
