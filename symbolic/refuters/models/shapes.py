"""Closed forms for unknown functions of real numbers: a line, and one bend."""

from collections.abc import Callable, Sequence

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


def height(bend: str, coefficient: Callable[[str], float], xs: Sequence[float]) -> float:
    """`exact.py` writes the same formula as a term."""
    line = coefficient("constant") + sum([coefficient(f"slope {k}") * x for k, x in enumerate(xs)])
    if bend == "corner":
        return line + coefficient("bend") * abs(xs[0] - coefficient("place"))
    if bend == "square":
        return line + coefficient("bend") * sum([x * x for x in xs])
    return coefficient("constant") + coefficient("bend") * min(1.0, max(0.0, xs[0])) if bend == "step" else line
