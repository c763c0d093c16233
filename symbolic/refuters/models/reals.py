"""Real numbers in floats: the operators, and samples of the line for quantifiers, suprema and normal means."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from itertools import product

from symbolic.kernel.terms import Term, subterms
from symbolic.kernel.types import REAL, Type
from symbolic.refuters.models.elements import FAILURES, Unclear, Value, elements, is_discrete, is_tie
from symbolic.refuters.models.worlds import World

_NOISE = 1e-14
_PROBES = (
    (
        0.0,
        1.0,
        -1.0,
        0.5,
        -0.5,
        2.0,
        -2.0,
        0.2,
        -0.2,
        4.0,
        -4.0,
        0.01,
        -0.01,
        1e-6,
        -1e-6,
        12.0,
        -12.0,
        100.0,
        -100.0,
        1e4,
        -1e4,
    ),
    (0.0, 0.5, 1.0, -1.0, 8.0, -8.0),
    (0.5, -1.0),
)
"""Fewer under each further quantifier."""
_ALONG = ((0.0, 1.0, -1.0, 1e4, -1e4), (0.0, 4.0, -4.0), (0.5,))
"""The same, along each of a few directions of a vector."""
_LADDER = [step * 10.0**power for power in range(-6, 7) for step in (1, 3)]
_GRID = sorted([0.0, *_LADDER, *(-x for x in _LADDER)])
_GOLDEN = (3 - math.sqrt(5)) / 2


def _cleaned(x: float) -> float:
    return 0.0 if -_NOISE < x < _NOISE else x


def _whole(x: float) -> int:
    if not is_tie(x, round(x)) or abs(x) > 170:
        raise Unclear
    return round(x)


OPERATORS: dict[str, Callable[..., Value]] = {
    "/": lambda a, b: a / _cleaned(b),
    "^": lambda a, b: math.pow(_cleaned(a), b),
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "log": lambda x: math.log(_cleaned(x)),
    "sqrt": lambda x: math.sqrt(_cleaned(x)),
    "erfc": math.erfc,
    "floor": lambda x: float(round(x) if is_tie(x, round(x)) else math.floor(x)),
    "factorial": lambda n: float(math.factorial(_whole(n))),
    "binomial": lambda n, k: float(math.comb(_whole(n), _whole(k))) if k >= 0 else 0.0,
    "integer": lambda x: is_tie(x, round(x)),
    "<": lambda a, b: a < b and not is_tie(a, b),
    "<=": lambda a, b: a <= b or is_tie(a, b),
    "=": lambda a, b: a == b or is_tie(a, b),
    "not": operator.not_,
    "fst": operator.itemgetter(0),
    "snd": operator.itemgetter(1),
}


def fraction(x: float, largest: int = 10**6) -> Fraction | None:
    """The fraction that this is but for rounding, if its denominator is not larger."""
    near = Fraction(x).limit_denominator(largest)
    return near if abs(near - x) <= 2e-14 * max(abs(x), 1) * (1 + 10**6 / near.denominator**2) else None


def probes(type_: Type, size: Callable[[str], int], depth: int) -> list[Value]:
    """Some values of a type that holds real numbers."""
    if is_discrete(type_):
        return [*elements(type_, size)]
    if type_ == REAL:
        return [*_PROBES[min(depth, 2)]]
    first, second = type_.parts
    if type_.name == "*":
        return [*product(probes(first, size, depth + 1), probes(second, size, depth + 1))]
    if second != REAL or not is_discrete(first):
        raise Unclear
    axes, line = elements(first, size), _ALONG[min(depth, 2)]
    directions = [[1.0] * len(axes), *([float(j == k) for j in range(len(axes))] for k in range(len(axes)))]
    vectors = dict.fromkeys(tuple(t * x for x in row) for row in directions for t in line)
    return [dict(zip(axes, vector, strict=True)).__getitem__ for vector in vectors]


def peak(function: Callable[[float], float]) -> tuple[float, float]:
    """Where it is greatest, and its value there, which is infinite if it is still rising far out."""

    def height(x: float) -> float:
        try:
            return function(x)
        except FAILURES:
            return -math.inf

    heights = [*map(height, _GRID)]
    top = max(range(len(_GRID)), key=lambda k: (heights[k], -abs(_GRID[k])))
    best, highest = _GRID[top], heights[top]
    if highest == -math.inf:
        raise Unclear
    if top in (0, len(_GRID) - 1):
        return best, highest if highest - heights[1 if top == 0 else -2] < 1e-5 else math.inf
    low, high = _GRID[top - 1], _GRID[top + 1]
    for _ in range(40):
        x = best + _GOLDEN * (high - best if high - best > best - low else low - best)
        if (there := height(x)) > highest:
            low, high = (best, high) if x > best else (low, best)
            best, highest = x, there
        else:
            low, high = (low, x) if x > best else (x, high)
    return best, highest


def is_smooth(term: Term) -> bool:
    return not any(part.op in ("if", "abs", "min", "max", "floor", "def") and part.loose for part in subterms([term]))


def normal_mean(world: World, function: Callable[[float], Value]) -> float:
    """By the trapezoid rule, which converges fast on a smooth function."""
    world.base.is_rough = True
    values = [function(k / 2) * math.exp(-k * k / 8) for k in range(-24, 25)]
    if not isinstance(values[0], float) or abs(values[0]) + abs(values[-1]) > 1e-8 * sum(map(abs, values)):
        raise Unclear
    return float(sum(values) / math.sqrt(8 * math.pi))
