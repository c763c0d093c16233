"""The value of a SymPy expression at a point: exactly, and as decimal text that is the same on every machine."""

from collections.abc import Mapping
from fractions import Fraction

import mpmath
import sympy as sp

DIGITS = 50
_WORKING_DIGITS = (100, 200, 400, 800, 1600, 3200)

Point = Mapping[sp.Symbol, int | Fraction | sp.Rational]


class PrecisionError(ValueError):
    """The expression has no real value at the point, or its digits could not be confirmed."""


def exact(expression: sp.Expr, point: Point) -> sp.Expr:
    """Substitute the point, and write out each finite sum and product term by term.

    SymPy's own summation is avoided: it gets some binomial sums wrong, and reads a reversed range as a negative sum.
    """
    missing = expression.free_symbols - set(point)
    if missing:
        raise PrecisionError(f"the point gives no value for {', '.join(sorted(map(str, missing)))}")
    return _written_out(expression, {s: sp.Rational(v.numerator, v.denominator) for s, v in point.items()})


def _written_out(expression: sp.Expr, point: dict[sp.Symbol, sp.Expr]) -> sp.Expr:
    if not expression.args:
        return point.get(expression, expression)
    if isinstance(expression, sp.Sum | sp.Product):
        *inner, (index, first, last) = expression.limits
        body = expression.func(expression.function, *inner) if inner else expression.function
        first, last = _written_out(first, point), _written_out(last, point)
        if not (first.is_Integer and last.is_Integer):
            raise PrecisionError(f"{index} runs from {first} to {last}, which are not both integers")
        terms = [_written_out(body, {**point, index: sp.Integer(i)}) for i in range(first, last + 1)]
        return sp.Add(*terms) if isinstance(expression, sp.Sum) else sp.Mul(*terms)
    value = expression.func(*(_written_out(argument, point) for argument in expression.args))
    if value.is_finite is False or value is sp.nan or value.is_real is False:
        raise PrecisionError(f"{expression} has no real value at the point")
    return value


def decimal(expression: sp.Expr, point: Point, digits: int = DIGITS) -> str:
    """The value to `digits` significant digits, once two working precisions round to the same text."""
    value = exact(expression, point)
    if value == 0:
        return "0"
    # Long rationals must not be rounded away at both precisions, as the 1 + 10^-400 under a logarithm would be.
    longest = max((max(abs(a.p), a.q).bit_length() // 3 for a in value.atoms(sp.Rational)), default=0)
    previous = None
    for working in _WORKING_DIGITS:
        with mpmath.workdps(digits + longest + working):
            number = _number(value)
            usable = number != 0 and isinstance(number, mpmath.mpf) and mpmath.isfinite(number)
            text = str(mpmath.nstr(number, digits, strip_zeros=False)) if usable else None
        if text is not None and text == previous:
            return text
        previous = text
    raise PrecisionError(f"no two working precisions agree on {digits} digits of {expression}")


def _number(value: sp.Expr) -> mpmath.mpf:
    """Evaluate a constant with mpmath at its current precision."""
    if value.is_Rational:
        return mpmath.mpf(value.p) / value.q
    if value in (sp.E, sp.pi):
        return +(mpmath.e if value is sp.E else mpmath.pi)
    arguments = [_number(argument) for argument in value.args]
    if value.is_Add:
        return mpmath.fsum(arguments)
    if value.is_Mul:
        return mpmath.fprod(arguments)
    functions = {sp.Pow: mpmath.power, sp.exp: mpmath.exp, sp.log: mpmath.log, sp.Abs: mpmath.fabs}
    if value.func not in functions:
        raise PrecisionError(f"cannot evaluate {value}")
    try:
        return functions[value.func](*arguments)
    except ZeroDivisionError:
        return mpmath.nan
