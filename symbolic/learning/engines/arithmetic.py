"""The operators of claims, on `Value`s. A relation is 1 or 0. Where there is no value, `Skipped` says why."""

import operator
from collections.abc import Callable, Sequence
from functools import partial

from flint import arb, fmpq

from symbolic.kernel.exact import fold
from symbolic.learning.engines import curves, logarithms
from symbolic.learning.engines.kl_inverse import kl_inverse
from symbolic.learning.values import INFINITY, ZERO, Skipped, Value, total
from symbolic.numerics import balls

ONE = Value.of(1)
_MAX_BITS = 2**22
"""A longer rational is kept only as a ball."""
_RELATIONS = {"<": (-1,), "<=": (-1, 0), "=": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
"""The signs of the left side minus the right at which each holds."""


class Undecided(Skipped):
    """Balls are too coarse to tell, though exact arithmetic might."""


def _undefined(what: str) -> Skipped:
    return Skipped(f"undefined: {what}")


def _sign(x: Value, question: str) -> int:
    if x.number == 0:
        return 0
    if x.number > 0 or x.number < 0:
        return 1 if x.number > 0 else -1
    raise Undecided(f"enclosures cannot decide {question}")


def _total(values: Sequence[Value]) -> Value:
    try:
        return total(values)
    except ValueError as error:
        raise _undefined(str(error)) from None


def integer(x: Value, what: str) -> int:
    if not _is_integer(x, what).exact:
        raise _undefined(f"{what} is not an integer")
    return int(x.number.p)


def _is_integer(x: Value, what: str = "a number") -> Value:
    if x.exact is None and not x.infinite and x.ball.contains_integer():
        raise Undecided(f"enclosures cannot decide whether {what} is an integer")
    return ONE if x.exact is not None and x.exact.q == 1 else ZERO


def _floor(x: Value) -> Value:
    if x.exact is not None:
        return Value.of(fmpq(x.exact.floor()))
    if x.infinite:
        return x
    found = x.ball.floor().unique_fmpz() if abs(x.ball) < 2**200 else None
    return Value(x.ball.floor()) if found is None else Value.of(fmpq(found))


def _enclosed(op: str, *values: Value) -> Value:
    """For an operator that has a value everywhere."""
    ball = balls.OPERATORS[op](*(value.ball for value in values))
    is_whole = ball.is_integer() and abs(ball) < 2**200
    return Value.of(fmpq(ball.unique_fmpz()) if is_whole else ball)


class Arithmetic:
    """Use it at the working precision. With `cancels`, sums of logarithms are kept exactly, which is slower."""

    def __init__(self, cancels: bool = False) -> None:
        self.cancels = cancels
        self._operators: dict[str, Callable[..., Value]] = {
            **{op: partial(_enclosed, op) for op in balls.OPERATORS},
            "e": ONE.exp,
            "not": lambda x: ONE - x,
            "integer": _is_integer,
            "+": operator.add,
            "-": lambda a, b: ZERO if a is b and a.ball.is_finite() else a - b,
            "*": operator.mul,
            "/": self._divide,
            "neg": operator.neg,
            "abs": lambda x: INFINITY if x.infinite else abs(x),
            "exp": lambda x: (x if x.ball > 0 else ZERO) if x.infinite else x.exp(),
            "log": self._log,
            "log2": self._log2,
            "min": lambda a, b: self._extreme(a, b, least=True),
            "max": lambda a, b: self._extreme(a, b, least=False),
            "floor": _floor,
            "ceil": lambda x: -_floor(-x),
            "factorial": lambda n: self._counting("factorial", n),
            "binomial": lambda n, k: self._counting("binomial", n, k),
            "h": self._entropy,
            "kl": self._divergence,
            "kl_inverse": self._inverse,
        }

    def apply(self, op: str, *values: Value, nonnegative: bool = False) -> Value:
        """`nonnegative` is a promise about the first operand, whose ball may reach below 0 all the same."""
        if curves.has_curve(values):
            return curves.operate(op, values)
        if self.cancels and (known := logarithms.operate(op, *values)) is not None:
            return known
        try:
            if op in _RELATIONS:
                result = self._compare(op, *values)
            elif op in ("^", "sqrt"):
                result = self._power(values[0], values[1] if op == "^" else Value.of(fmpq(1, 2)), nonnegative)
            else:
                result = self._operators[op](*values)
        except ValueError as error:
            raise _undefined(str(error)) from None
        if result.exact is not None and result.exact.height_bits() > _MAX_BITS:
            return Value(result.ball)
        return checked(result)

    def weighted(self, weights: Sequence[fmpq | arb], values: Sequence[Value]) -> Value:
        """The sum of the values times weights that are known to be positive."""
        if curves.has_curve(values):
            return curves.weighted(weights, values)
        if infinite := [value for value in values if value.exact is None and value.infinite]:
            return _total(infinite)
        if self.cancels and all(isinstance(weight, fmpq) for weight in weights):
            forms = [form for value in values if (form := logarithms.form_of(value)) is not None]
            if len(forms) == len(values):
                return logarithms.combination(zip(weights, forms, strict=True))
        products = (w * value.number for w, value in zip(weights, values, strict=True) if value.exact != 0)
        return checked(Value.of(sum(products, fmpq(0))))

    def _compare(self, op: str, a: Value, b: Value) -> Value:
        if a is b or (a.infinite and b.infinite and (a.ball > 0) == (b.ball > 0)):
            sign = 0
        else:
            sign = _sign(self.apply("-", a, b), f"a comparison ({op}) whose sides are equal or nearly so")
        return ONE if sign in _RELATIONS[op] else ZERO

    def _divide(self, a: Value, b: Value) -> Value:
        if not _sign(b, "whether a divisor is 0"):
            raise _undefined("a division by 0")
        if a.infinite and not b.infinite:
            return a if b.number > 0 else -a
        return ONE if a is b and not a.infinite else ZERO if a.exact == 0 else a / b

    def _log(self, x: Value) -> Value:
        if (sign := _sign(x, "whether the argument of a logarithm is positive")) <= 0:
            raise _undefined(f"the logarithm of {'a negative number' if sign else 0}")
        return x.log()

    def _log2(self, x: Value) -> Value:
        if x.exact is not None and x.exact > 0 and int(x.exact.p * x.exact.q).bit_count() == 1:
            return Value.of(x.exact.p.bit_length() - x.exact.q.bit_length())
        return self.apply("/", self.apply("log", x), self.apply("log", Value.of(2)))

    def _extreme(self, a: Value, b: Value, least: bool) -> Value:
        if a is b or a.number <= b.number or b.number <= a.number:
            return a if bool(a.number <= b.number) == least else b
        return Value(a.ball.min(b.ball) if least else a.ball.max(b.ball))

    def _power(self, x: Value, y: Value, nonnegative: bool) -> Value:
        if y.infinite:
            raise _undefined("an infinite exponent")
        if x.exact is not None and y.exact is not None and (exact := fold("^", x.exact, y.exact)) is not None:
            return Value.of(exact)
        if y.exact is not None and y.exact.q == 1:
            k = int(y.exact.p)
            if k < 0:
                return self._divide(ONE, self._power(x, -y, nonnegative))
            if k <= 1 or x.infinite:
                return ONE if k == 0 else x if k % 2 else INFINITY
            if x.ball.contains(0):  # Arb's power of such a ball is NaN.
                most = abs(x.ball).upper() ** k if k < 2**200 else arb.nan()
                return Value(most.union(-most if k % 2 else arb(0)))
            size = abs(x.ball) ** y.ball
            return Value(-size if k % 2 and x.ball < 0 else size)
        if nonnegative and x.exact is None and x.ball.contains(0) and y.ball > 0:
            return Value.of(x.ball.upper() ** y.ball * arb(0.5, 0.5)) if x.ball.upper() > 0 else ZERO
        sign = _sign(x, "whether the argument of a root or a power is negative")
        if sign < 0:
            if y.exact is None and y.ball.contains_integer():
                raise Undecided("enclosures cannot decide whether the exponent of a negative number is an integer")
            raise _undefined("a root or a fractional power of a negative number")
        if sign == 0 or x.infinite:
            if _sign(y, "the sign of an exponent") > 0:
                return x
            return self._divide(ONE, x)
        return ONE if x.exact == 1 else x.sqrt() if y.exact == fmpq(1, 2) else Value(x.ball**y.ball)

    def _counting(self, op: str, *values: Value) -> Value:
        n, *rest = (integer(value, f"an argument of {op}") for value in values)
        if n < 0:
            raise _undefined(f"{op} of a negative number")
        if (exact := fold(op, n, *rest)) is not None:
            return Value.of(exact)
        return Value(balls.OPERATORS[op](*map(arb, (n, *rest))))

    def _both(self, p: Value, name: str) -> tuple[Value, Value]:
        both = p, self.apply("-", ONE, p)
        if any(_sign(x, f"whether an argument of {name} is in [0, 1]") < 0 for x in both):
            raise _undefined(f"an argument of {name} is outside [0, 1]")
        return both

    def _x_log(self, x: Value, y: Value) -> Value:
        return ZERO if x.exact == 0 else self.apply("*", x, self.apply("log", y))

    def _entropy(self, p: Value) -> Value:
        return self.apply("neg", self.apply("+", *(self._x_log(x, x) for x in self._both(p, "h"))))

    def _divergence(self, p: Value, q: Value) -> Value:
        pairs = [(x, y) for x, y in zip(self._both(p, "kl"), self._both(q, "kl"), strict=True) if x.exact != 0]
        if any(y.exact == 0 for _, y in pairs):
            raise _undefined("kl(p, q) where it would be infinite")
        parts = [self._x_log(x, self._divide(x, y)) for x, y in pairs]
        return ZERO if p is q else self.weighted([fmpq(1)] * len(parts), parts)

    def _inverse(self, p: Value, most: Value) -> Value:
        self._both(p, "kl_inverse")
        if _sign(most, "whether the second argument of kl_inverse is negative") < 0:
            raise _undefined("the second argument of kl_inverse is negative")
        return kl_inverse(p, most)


def checked(value: Value) -> Value:
    """The value, unless its ball says nothing."""
    if value.exact is None and not value.ball.is_finite() and not value.infinite:
        raise Undecided("a number is too large or too small to enclose, or multiplies infinity by nearly 0")
    return value
