"""The operators of claims on arrays of floats, each with an estimate of its rounding error.

Numbers within their errors of each other count as equal. Where there is no value, the result is not finite. Call these
with NumPy's warnings off.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from symbolic.numerics.arrays import FUNCTIONS

EPSILON = 2.0**-51
RELATIONS = ("<", "<=", "=", "!=", ">=", ">")
PARTIAL = {*FUNCTIONS, "bit"} - {"+", "-", "*", "neg", "abs", "min", "max", "floor", "ceil"}
"""The operators that may be undefined, or may overflow at a modest argument."""


class Rounded(NamedTuple):
    """Arrays or NumPy scalars. The error broadcasts to the shape of the value."""

    value: Any
    error: Any


def exactly(value: Any) -> Rounded:
    return Rounded(np.asarray(value, dtype=np.float64), np.float64(0))


def rounded(value: Any, inherited: Any = 0.0) -> Rounded:
    """The result of one more operation."""
    error = np.abs(value)
    error *= EPSILON
    error += inherited
    return Rounded(value, error)


def _product(a: Rounded, b: Rounded) -> Rounded:
    return rounded(a.value * b.value, a.error * (np.abs(b.value) + b.error) + b.error * np.abs(a.value))


def _quotient(a: Rounded, b: Rounded) -> Rounded:
    room = np.abs(b.value) - b.error
    value = a.value / np.where(room > 0, b.value, np.nan)
    return rounded(value, (a.error + np.abs(value) * b.error) / room)


def _within(x: Rounded, low: float, high: float) -> Rounded:
    """Moved onto an end of the interval if it is that but for rounding, and NaN if it is outside."""
    inside = np.where(x.value - x.error <= low, low, np.where(x.value + x.error >= high, high, x.value))
    outside = (x.value + x.error < low) | (x.value - x.error > high)
    return Rounded(np.where(outside, np.nan, inside), x.error + np.abs(inside - x.value))


def _smooth(function: Callable[..., Any], *args: Rounded) -> Rounded:
    """The error is how far the value moves when each argument does, inside the function's domain."""
    values = [arg.value for arg in args]
    value = function(*values)
    error: Any = 0.0
    for k, arg in enumerate(args):
        if np.any(arg.error):
            ends = (function(*values[:k], arg.value + step, *values[k + 1 :]) for step in (arg.error, -arg.error))
            low, high = (np.abs(end - value) for end in ends)
            error = error + np.maximum(np.where(low < np.inf, low, 0), np.where(high < np.inf, high, 0))
    return rounded(value, error + 4 * EPSILON * np.abs(value))


def _root(x: Rounded) -> Rounded:
    value, most = np.sqrt(np.maximum(x.value, 0)), np.sqrt(x.value + x.error)
    return rounded(np.where(most >= 0, value, np.nan), 2 * x.error / (value + most + 1e-300))


def _snapped(x: Rounded) -> Rounded:
    """Exactly an integer, where it is one but for rounding."""
    nearest = np.rint(x.value)
    whole = np.abs(x.value - nearest) <= x.error
    return Rounded(np.where(whole, nearest, x.value), np.where(whole, 0.0, x.error))


def whole(x: Rounded) -> Any:
    """The integer, and NaN where there is none."""
    value = _snapped(x).value
    return np.where(value == np.rint(value), value, np.nan)


def _power(x: Rounded, y: Rounded) -> Rounded:
    y = _snapped(y)
    if y.value.ndim == 0 and y.value == 2:
        return rounded(x.value * x.value, x.error * (2 * np.abs(x.value) + x.error))
    zero = np.abs(x.value) <= x.error
    return _smooth(np.power, Rounded(np.where(zero, 0.0, x.value), x.error * (1 + zero)), y)


def _log(function: Callable[[Any], Any], x: Rounded) -> Rounded:
    room = x.value - x.error
    return rounded(function(np.where(room > 0, x.value, np.nan)), 2 * x.error / room)


def _natural(x: Rounded) -> Any:
    value = whole(x)
    return np.where(value >= 0, value, np.nan)


def _counted(value: Any) -> Rounded:
    return rounded(np.rint(value), np.where(value < 2**36, 0.0, 1e-12 * value))


def _binomial(n: Rounded, k: Rounded) -> Rounded:
    top, chosen = _natural(n), whole(k)
    return _counted(np.where((chosen < 0) | (chosen > top), 0 * top, FUNCTIONS["binomial"](top, chosen)))


def _on_probabilities(function: Callable[..., Any], *args: Rounded) -> Rounded:
    value, error = _smooth(function, *(_within(arg, 0, 1) for arg in args))
    return Rounded(np.maximum(value, 0), error + 4 * EPSILON)


def _compare(op: str, a: Rounded, b: Rounded) -> Rounded:
    excess, slack = a.value - b.value, a.error + b.error
    below, above = excess < -slack, excess > slack
    holds = below if op in ("<", ">=") else above if op in (">", "<=") else below | above
    return exactly(holds if op in ("<", ">", "!=") else ~holds)


def _bit(x: Rounded) -> Rounded:
    value = whole(x)
    return exactly(np.where((value == 0) | (value == 1), value, np.nan))


OPERATORS: dict[str, Callable[..., Rounded]] = {
    **{name: partial(_smooth, function) for name, function in FUNCTIONS.items()},
    "bit": _bit,
    "not": lambda x: exactly(1 - x.value),
    "if": lambda c, a, b: Rounded(np.where(c.value, a.value, b.value), np.where(c.value, a.error, b.error)),
    "integer": lambda x: exactly(np.isfinite(whole(x))),
    "+": lambda a, b: rounded(a.value + b.value, a.error + b.error),
    "-": lambda a, b: rounded(a.value - b.value, a.error + b.error),
    "*": _product,
    "/": _quotient,
    "^": _power,
    "sqrt": _root,
    "neg": lambda x: Rounded(-x.value, x.error),
    "abs": lambda x: Rounded(np.abs(x.value), x.error),
    "min": lambda a, b: Rounded(np.minimum(a.value, b.value), np.maximum(a.error, b.error)),
    "max": lambda a, b: Rounded(np.maximum(a.value, b.value), np.maximum(a.error, b.error)),
    "log": partial(_log, np.log),
    "log2": partial(_log, np.log2),
    "floor": lambda x: exactly(np.floor(_snapped(x).value)),
    "ceil": lambda x: exactly(np.ceil(_snapped(x).value)),
    "factorial": lambda x: _counted(FUNCTIONS["factorial"](_natural(x))),
    "binomial": _binomial,
    **{name: partial(_on_probabilities, FUNCTIONS[name]) for name in ("h", "kl")},
    **{op: partial(_compare, op) for op in RELATIONS},
}
"""A row of its own gives an operator a quicker or a sharper estimate, or a rule for ties."""
