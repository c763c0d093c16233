"""How near many candidates come to meeting formulas, in floats. This steers the search, and decides nothing."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from symbolic.kernel.terms import ONE, Term
from symbolic.numerics import arrays
from symbolic.refuters.tables.tables import Array

TOLERANCE = 1e-11


def _cleaned(value: Array) -> Array:
    return np.where(abs(value) < TOLERANCE, 0.0, value)


_OPERATIONS: dict[str, Callable[..., Any]] = arrays.FUNCTIONS | {
    "*": arrays.times,
    "/": lambda a, b: a / _cleaned(b),
    "^": lambda a, b: np.power(_cleaned(a), b),
    "sqrt": lambda a: np.sqrt(_cleaned(a)),
    "log": lambda a: np.log(_cleaned(a)),
    "floor": lambda a: np.floor(a + TOLERANCE),
}


class Scores:
    """For arrays of values of the entropies and the variables."""

    def __init__(self, values: Mapping[Term, Array]) -> None:
        self._values: dict[Term, Any] = dict(values)

    def value(self, term: Term) -> Any:
        if term not in self._values:
            if term.op in _OPERATIONS:
                self._values[term] = _OPERATIONS[term.op](*map(self.value, term.args))
            else:
                self._values[term] = np.float64(float(term.data) if term.op == "num" else np.nan)
        return self._values[term]

    def shortfall(self, formula: Term, wanted: bool = True) -> Any:
        """At most 0 where the formula has the wanted truth value, and else how far it is from that."""
        op, args = formula.op, formula.args
        if op == "not":
            return self.shortfall(args[0], not wanted)
        if op in ("and", "or", "=>"):
            parts = self.shortfall(args[0], wanted != (op == "=>")), self.shortfall(args[1], wanted)
            return np.maximum(*parts) if wanted == (op == "and") else np.minimum(*parts)
        if op == "forall":
            ends = [self.shortfall(args[0](k * ONE / d), wanted) for k in (-1, 0, 1, 10) for d in (1, 10)]
            return reduce(np.maximum if wanted else np.minimum, ends)
        if op in ("true", "false"):
            return float((op == "true") != wanted)
        if op == "integer":
            excess = abs(self.value(args[0]) - np.round(self.value(args[0])))
        else:
            excess = self.value(args[0]) - self.value(args[1])
            excess = abs(excess) if op == "=" else excess
        excess = excess + (TOLERANCE if op == "<" else -TOLERANCE)
        return np.nan_to_num(excess if wanted else -excess, nan=1e6, posinf=1e6, neginf=-1e6)
