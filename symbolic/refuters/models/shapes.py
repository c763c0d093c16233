"""Closed forms for unknown functions of real numbers: a line, and one bend."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from symbolic.kernel.types import REAL, Type
from symbolic.refuters.models.elements import Unclear, Value, is_discrete, is_list

BENDS = ("none", "corner", "square", "step")


def coordinates(value: Value, type_: Type, axes: Callable[[Type], Sequence[Value]]) -> tuple[list[Value], list[Value]]:
    """The discrete parts of an argument, and its real ones."""
    if type_ == REAL:
        return [], [value]
    if is_discrete(type_):
        return [value], []
    first, second = type_.parts
    if is_list(type_) or (type_.name == "->" and not is_discrete(first)):
        raise Unclear
    if type_.name == "->":
        found = [coordinates(value(j), second, axes) for j in axes(first)]
    else:
        found = [coordinates(value[0], first, axes), coordinates(value[1], second, axes)]
    return [x for discrete, _ in found for x in discrete], [x for _, real in found for x in real]


@dataclass(frozen=True, eq=False)
class Shape:
    """A function of real coordinates. `exact.py` writes the same formula as a term."""

    bend: Callable[[], str]
    coefficient: Callable[[str], float]
    axes: Sequence[Value] | None = None
    """Those of its argument, if that is a vector."""

    def __call__(self, x: Value) -> float:
        return self.height([x] if self.axes is None else [*map(x, self.axes)])

    def height(self, xs: Sequence[float]) -> float:
        bend, constant = self.bend(), self.coefficient("constant")
        if bend == "step":
            return constant + self.coefficient("bend") * min(1.0, max(0.0, xs[0]))
        line = constant + sum([self.coefficient(f"slope {k}") * x for k, x in enumerate(xs)])
        if bend == "corner":
            return line + self.coefficient("bend") * abs(xs[0] - self.coefficient("place"))
        return line + self.coefficient("bend") * sum([x * x for x in xs]) if bend == "square" else line

    def curvatures(self) -> list[float]:
        """Numbers with the signs of its bends."""
        if self.bend() == "none":
            return [0.0]
        return [self.coefficient("bend") * sign for sign in ((1, -1) if self.bend() == "step" else (1,))]

    def slopes(self) -> list[float]:
        """Along the first coordinate, on each side of the bend. Those of a parabola are taken far out."""
        bend = self.bend()
        if bend == "step":
            return [0.0, self.coefficient("bend")]
        change = 0.0 if bend == "none" else self.coefficient("bend") * (1 if bend == "corner" else 1e6)
        return [self.coefficient("slope 0") - change, self.coefficient("slope 0") + change]

    def steepness(self) -> float:
        others = range(1, len(self.axes or ()) if self.bend() != "step" else 1)
        return math.hypot(max(map(abs, self.slopes())), *(self.coefficient(f"slope {k}") for k in others))
