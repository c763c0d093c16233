"""The real operators on balls, at the precision that is set. Outside its domain an operator gives NaN.

The kernel's other operators are abbreviations, which `kernel.meaning.expand` spells out in these.
"""

import operator
from collections.abc import Callable

from flint import arb

NAN = arb("nan")


def _power(base: arb, exponent: arb) -> arb:
    if not exponent.is_integer() or not abs(exponent) < 2**20:
        return base if base.is_zero() and exponent > 0 else base**exponent if base > 0 else NAN
    k = int(exponent.unique_fmpz())
    if not base.contains(0) or k <= 0:
        return base**k
    return base if base.is_zero() else base * abs(base).upper() ** (k - 1)


def _binomial(n: arb, k: arb) -> arb:
    if not (n.is_integer() and k.is_integer() and n >= 0):
        return NAN
    return arb(0) if k < 0 or k > n else (n + 1).gamma() / (k + 1).gamma() / (n - k + 1).gamma()


OPERATORS: dict[str, Callable[..., arb]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": lambda a, b: a if a.is_zero() else b if b.is_zero() else a * b,
    "/": operator.truediv,
    "neg": operator.neg,
    "^": _power,
    "abs": abs,
    "sqrt": lambda a: NAN if a < 0 else a.nonnegative_part().sqrt(),
    "factorial": lambda n: (n + 1).gamma() if n.is_integer() and n >= 0 else NAN,
    "binomial": _binomial,
    **{op: getattr(arb, op) for op in ("pi", "min", "max", "exp", "log", "erfc", "floor")},
    **{op: getattr(arb, op) for op in ("sinh", "cosh", "tanh", "erf")},  # tighter than what they abbreviate
}
