"""The values of terms in floats.

A number is a float, an element of a type variable is its position, a pair is a tuple, and a function is a callable.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import lru_cache
from itertools import product
from typing import Any, TypeAlias

from symbolic.kernel.types import BOOL, REAL, Type

Value: TypeAlias = Any
Sizes: TypeAlias = tuple[tuple[str, int], ...]
MAX_ELEMENTS = 1024
FAILURES = (ArithmeticError, ValueError, LookupError)
"""What evaluation raises where a term has no value, floats cannot tell, or a change of size has removed an element."""


class Unclear(ArithmeticError):
    """Floats cannot tell."""


def is_tie(a: float, b: float) -> bool:
    return abs(a - b) <= 1e-11 * (1 + abs(a) + abs(b))


class Table:
    """An element of a finite type of functions. Each is made once, so it is equal only to itself."""

    def __init__(self, entries: Mapping[Value, Value]) -> None:
        self.entries = entries

    def __call__(self, x: Value) -> Value:
        return self.entries[x]

    def __repr__(self) -> str:
        return repr([*self.entries.values()])


class Entries(tuple[Value, ...]):
    """The function of a list."""

    def __call__(self, k: float) -> Value:
        if not 1 <= k <= len(self):
            raise Unclear
        return self[int(k) - 1]


class Weights(dict[Value, float]):
    """A function that holds only its values other than 0."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__

    def __call__(self, x: Value) -> float:
        return self.get(x, 0.0)


def is_list(type_: Type) -> bool:
    return (
        type_.name == "*" and type_.parts[0] == REAL and type_.parts[1].name == "->" and type_.parts[1].parts[0] == REAL
    )


def is_discrete(type_: Type) -> bool:
    """Whether it is finite once each type variable has a size."""
    return all(map(is_discrete, type_.parts)) if type_.parts else type_ != REAL


def elements(type_: Type, size: Callable[[str], int]) -> tuple[Value, ...]:
    """In the order of the kernel's positions."""
    if type_.parts:
        return _compound(type_, tuple((name, size(name)) for name in sorted(type_.variables)))
    if type_ == REAL:
        raise Unclear
    return (False, True) if type_ == BOOL else tuple(range(size(type_.name)))


@lru_cache(maxsize=2**12)
def _compound(type_: Type, sizes: Sizes) -> tuple[Value, ...]:
    first, second = (elements(part, dict(sizes).__getitem__) for part in type_.parts)
    if (len(first) * len(second) if type_.name == "*" else len(second) ** len(first)) > MAX_ELEMENTS:
        raise Unclear
    if type_.name == "*":
        return tuple(product(first, second))
    return tuple(Table(dict(zip(first, values, strict=True))) for values in product(second, repeat=len(first)))


def key(value: Value, type_: Type, size: Callable[[str], int]) -> Hashable:
    """Equal for values that differ only by rounding. A function's key is the tuple of its values' keys."""
    if not type_.parts:
        return round(value, 10) + 0.0 if type_ == REAL else value  # type: ignore[no-any-return]
    first, second = type_.parts
    if is_list(type_) and isinstance(value[1], Entries):
        return tuple([key(entry, second.parts[1], size) for entry in value[1]])
    if type_.name == "*":
        return key(value[0], first, size), key(value[1], second, size)
    return tuple([key(value(x), second, size) for x in elements(first, size)])


def element(value: Value, type_: Type, size: Callable[[str], int]) -> Value:
    """The element of a discrete type that equals this value, which may hold any callable."""
    if not type_.parts or isinstance(value, Table):
        return value
    first, second = type_.parts
    if type_.name == "*":
        return element(value[0], first, size), element(value[1], second, size)
    position, results = 0, elements(second, size)
    for x in elements(first, size):
        position = position * len(results) + results.index(element(value(x), second, size))
    return elements(type_, size)[position]


class Mixture:
    """A weighted sum of points. A law is linear, so its mean of `Mixture.point` lists its masses."""

    def __init__(self, parts: Iterable[tuple[Value, float]]) -> None:
        self.parts = list(parts)

    @staticmethod
    def point(x: Value) -> "Mixture":
        return Mixture([(x, 1.0)])

    def __add__(self, other: "Mixture | float") -> "Mixture":
        return Mixture(self.parts + other.parts) if isinstance(other, Mixture) else self

    def __mul__(self, factor: float) -> "Mixture":
        return Mixture([(x, weight * factor) for x, weight in self.parts])

    def __truediv__(self, divisor: float) -> "Mixture":
        return self * (1 / divisor)

    __radd__, __rmul__ = __add__, __mul__
