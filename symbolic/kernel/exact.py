"""Exact arithmetic on rationals. The size of a result is bounded before it is computed."""

import operator
from collections.abc import Callable
from typing import TypeAlias

from flint import fmpq, fmpz

from symbolic.kernel.limits import MAX_BITS, spend

Rational: TypeAlias = "int | fmpq"


def bits(value: Rational) -> int:
    return value.bit_length() if isinstance(value, int) else int(value.height_bits())


def charge(*values: Rational) -> None:
    """Count the work of arithmetic on long numbers."""
    for value in values:
        if (size := value.bit_length() if isinstance(value, int) else value.height_bits()) > 512:
            spend(size >> 6)


def whole(value: Rational) -> int | None:
    return int(value.numerator) if value.denominator == 1 else None


def _power(base: Rational, exponent: Rational) -> "Rational | None":
    if isinstance(exponent, int) and exponent == 2:
        return base * base
    base, top, degree = fmpq(base), int(exponent.numerator), int(exponent.denominator)
    if (base == 0 and top < 0) or (base < 0 and degree > 1):
        return None
    if base in (0, 1) or (base == -1 and degree == 1):
        return 1 if top == 0 or (base == -1 and top % 2 == 0) else base
    if degree > bits(base) or bits(base) * abs(top) > 2 * MAX_BITS * degree:
        return None
    root = fmpq(base.p.root(degree), base.q.root(degree)) if degree > 1 else base
    return root**top if root**degree == base else None


def _factorial(value: Rational) -> "Rational | None":
    n = whole(value)
    return None if n is None or n < 0 or n * n.bit_length() > 2 * MAX_BITS else int(fmpz.fac_ui(n))


def _binomial(top: Rational, bottom: Rational) -> "Rational | None":
    n, k = whole(top), whole(bottom)
    if n is None or k is None or n < 0:
        return None
    k = min(k, n - k)
    if k < 0:
        return 0
    if min(n, k * n.bit_length()) > MAX_BITS:
        return None
    spend(k * n.bit_length() >> 6)
    return int(fmpz(n - k + 1).rising(k) // fmpz.fac_ui(k))


_OPERATIONS: dict[str, Callable[..., "Rational | None"]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: fmpq(a) / b if b else None,
    "neg": operator.neg,
    "^": _power,
    "sqrt": lambda a: _power(a, fmpq(1, 2)),
    "abs": abs,
    "min": min,
    "max": max,
    "floor": lambda a: int(fmpq(a).floor()),
    "factorial": _factorial,
    "binomial": _binomial,
    "exp": lambda a: None if a else 1,
    "erfc": lambda a: None if a else 1,
    "log": lambda a: 0 if a == 1 else None,
}


def fold(op: str, *values: Rational) -> "Rational | None":
    """The exact value. None if it is undefined, irrational or too large, or the operator is not arithmetic."""
    if op not in _OPERATIONS:
        return None
    charge(*values)
    result = _OPERATIONS[op](*values)
    size = 0 if result is None else result.bit_length() if isinstance(result, int) else result.height_bits()
    if size > 512:
        spend(size >> 6)
    return result if size <= MAX_BITS else None
