"""The real operators on arrays of floats. Outside its domain an operator gives NaN or an infinity.

Callers silence NumPy's warnings.
"""

from collections.abc import Callable
from functools import cache
from math import log, pi, sqrt
from typing import Any, NamedTuple

import numpy as np

from symbolic.system import libraries

Values = Any
"""Floats, or arrays of them that broadcast."""


class Operator(NamedTuple):
    value: Callable[..., Values]
    slopes: tuple[Callable[..., Values], ...]
    """The derivative in each argument, from the arguments and the value y. Some operators have none."""


@cache
def _special() -> Any:
    """It is slow to import, and few claims need it."""
    libraries.load("scipy.special")
    import scipy.special

    return scipy.special


def times(a: Values, b: Values) -> Values:
    """A product in which 0 beats infinity and NaN."""
    product = a * b
    return np.where((a == 0) | (b == 0), 0.0, product) if np.isnan(product).any() else product


def _share(ahead: Values, behind: Values) -> Values:
    """1 where the first is the greater, 0 where it is the less, and 1/2 at a tie."""
    return 0.5 * (ahead > behind) + 0.5 * (ahead >= behind)


_ROWS: dict[str, tuple[Callable[..., Values], ...]] = {
    "pi": (lambda: np.float64(np.pi),),
    "e": (lambda: np.float64(np.e),),
    "+": (np.add, lambda a, b, y: 1.0, lambda a, b, y: 1.0),
    "-": (np.subtract, lambda a, b, y: 1.0, lambda a, b, y: -1.0),
    "*": (np.multiply, lambda a, b, y: b, lambda a, b, y: a),
    "/": (np.divide, lambda a, b, y: 1 / b, lambda a, b, y: -y / b),
    "^": (lambda a, b: a**b, lambda a, b, y: times(b, a ** (b - 1)), lambda a, b, y: times(y, np.log(a))),
    "min": (np.minimum, lambda a, b, y: _share(b, a), lambda a, b, y: _share(a, b)),
    "max": (np.maximum, lambda a, b, y: _share(a, b), lambda a, b, y: _share(b, a)),
    "neg": (np.negative, lambda a, y: -1.0),
    "abs": (np.abs, lambda a, y: np.sign(a)),
    "exp": (np.exp, lambda a, y: y),
    "log": (np.log, lambda a, y: 1 / a),
    "log2": (np.log2, lambda a, y: 1 / (a * log(2))),
    "sqrt": (np.sqrt, lambda a, y: 0.5 / y),
    "sinh": (np.sinh, lambda a, y: np.cosh(a)),
    "cosh": (np.cosh, lambda a, y: np.sinh(a)),
    "tanh": (np.tanh, lambda a, y: 1 - y * y),
    "erf": (lambda a: _special().erf(a), lambda a, y: 2 / sqrt(pi) * np.exp(-a * a)),
    "erfc": (lambda a: _special().erfc(a), lambda a, y: -2 / sqrt(pi) * np.exp(-a * a)),
    "floor": (np.floor, lambda a, y: 0.0),
    "ceil": (np.ceil, lambda a, y: 0.0),
    "factorial": (lambda n: np.where(n >= 0, _special().gamma(n + 1), np.nan),),
    "binomial": (lambda n, k: _special().binom(n, k),),
    "h": (lambda p: _special().entr(p) + _special().entr(1 - p),),
    "kl": (lambda p, q: _special().rel_entr(p, q) + _special().rel_entr(1 - p, 1 - q),),
}
OPERATORS = {name: Operator(value, tuple(slopes)) for name, (value, *slopes) in _ROWS.items()}
FUNCTIONS = {name: row.value for name, row in OPERATORS.items()}
