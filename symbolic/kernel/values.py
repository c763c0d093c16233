"""Real values during evaluation: a rational, or else a term. Terms are compared by enclosure and by normal form."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, repeat
from typing import Any, TypeAlias

from flint import fmpq

from symbolic.kernel.enclosure import DEFAULT_PRECISION, Enclosure
from symbolic.kernel.exact import Rational, bits, charge, fold, whole
from symbolic.kernel.limits import MAX_BITS, MAX_PRECISION, Rejected, TooLarge, spend
from symbolic.kernel.normal_form import Field
from symbolic.kernel.terms import ZERO, Term, as_term, joined, make

Value: TypeAlias = Any
_SHORT = 2**64
_PRECISIONS = (DEFAULT_PRECISION, 256, 1024, 4096, MAX_PRECISION)


class Undecided(Rejected):
    """Evaluation cannot tell. If a proof of `formula` would settle it, that is given."""

    def __init__(self, message: str, formula: Term | None = None) -> None:
        super().__init__(message)
        self.formula = formula


def is_zero(value: Value) -> bool:
    """Is this the rational 0? A term might be zero too."""
    return type(value) is not Term and not value


def sign_of(value: Value) -> int:
    if type(value) is not Term:
        return 1 if value > 0 else -1 if value < 0 else 0
    for precision in _PRECISIONS:
        interval = Enclosure(precision=precision).of(value)
        if interval.nonzero or interval.value is not None:
            return 1 if interval.positive else -1 if interval.nonzero else 0
        if precision == _PRECISIONS[1]:
            with suppress(TooLarge):
                if Field(precision=precision).of(value).top.is_zero():
                    return 0
    raise Undecided(f"the sign of {value} is not clear at {MAX_PRECISION} bits: it may be zero, or have no value")


def compare(a: Value, b: Value) -> int:
    if type(a) is Term or type(b) is Term:
        return 0 if a is b else sign_of(as_term(a) - b)
    charge(a, b)
    return 0 if a == b else 1 if a > b else -1


def _floor(value: Term) -> int:
    for precision in _PRECISIONS:
        lo, hi = Enclosure(precision=precision).of(value)
        if not lo[0] and not hi[0] and hi[1] - lo[1] < 1:
            candidate = int(hi[1].floor())
            return candidate if compare(value, candidate) >= 0 else candidate - 1
    raise Undecided(f"the integer part of {value} is not clear")


def integer_value(value: Value) -> int | None:
    """The integer that this is, or None if it is certainly not one."""
    if type(value) is not Term:
        return whole(value)
    below = _floor(value)
    return below if compare(value, below) == 0 else None


def operate(op: str, *values: Value) -> Value:
    if values and Term not in (type(values[0]), type(values[-1])) and (exact := fold(op, *values)) is not None:
        return exact
    if op in ("*", "/") and (is_zero(values[0]) or (op == "*" and is_zero(values[1]))):
        return 0
    if op in ("floor", "abs", "min", "max", "sqrt") and not any(as_term(value).free for value in values):
        with suppress(Undecided):
            if op == "floor":
                return _floor(values[0])
            if op in ("min", "max"):
                return values[(compare(*values) > 0) == (op == "min")]
            direction = sign_of(values[0])
            if op == "abs" or direction == 0:
                return operate("*", direction, values[0])
    return make(op, *values)


def weighted_sum(pairs: Iterable[tuple[Value, Value]]) -> Value:
    """The sum of weight * value, with like terms collected."""
    rational: Value = 0
    like: dict[Term, Value] = {}
    for weight, value in pairs:
        if type(weight) is Term:
            weight, value = 1, operate("*", weight, value)
        if type(value) is Term:
            like[value] = _bounded(like.get(value, 0) + weight)
        elif value:
            charge(weight, value)
            rational = _bounded(rational + weight * value)
    terms = [term if weight == 1 else as_term(weight) * term for term, weight in like.items() if weight]
    return joined("+", [*terms, as_term(rational)] if rational else terms, ZERO) if terms else rational


def total(values: Iterable[Value]) -> Value:
    """The sum. Short rationals, which are the common case, are added here at once."""
    result: Value = 0
    rest = iter(values)
    for value in rest:
        if type(value) is int and -_SHORT < value < _SHORT:
            result += value
        elif type(value) is fmpq and (longer := value + result).height_bits() < 512:
            result = longer
        else:
            return weighted_sum(zip(repeat(1), chain((result, value), rest)))
    return result


def _bounded(value: Rational) -> Rational:
    if (size := bits(value)) > 512:
        spend(size >> 6)
        if size > MAX_BITS:
            raise TooLarge("an exact sum has passed the limit on the size of a number")
    return value
