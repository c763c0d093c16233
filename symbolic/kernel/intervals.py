"""Intervals with exact ends, each open or closed, finite or not.

Arb only bounds a function at one rational point. An operator that may be outside its domain gives `EVERYTHING`,
which is sound because its value there is some real number.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from flint import arb, ctx, fmpq

from symbolic.kernel.exact import Rational, fold
from symbolic.kernel.limits import MAX_BITS, spend

End: TypeAlias = "tuple[int, fmpq, int]"
"""(infinite, value, side): `infinite` is the sign of an infinite end, and `side` points inward from an open end.
So ends compare as tuples."""

_0 = fmpq(0)
BOTTOM: End = (-1, _0, 1)
TOP: End = (1, _0, -1)
AT_ZERO: End = (0, _0, 0)
ABOVE_ZERO: End = (0, _0, 1)


def _flip(end: End) -> End:
    return (-end[0], -end[1], -end[2])


def _below(ball: arb, side: int) -> End:
    """A lower end for every number in the ball."""
    if not ball.is_finite():
        return BOTTOM
    low = ball.lower()
    mantissa, exponent = low.man_exp()
    if exponent > MAX_BITS:
        return (0, fmpq(2) ** MAX_BITS, 1) if mantissa > 0 else BOTTOM
    if exponent < -2 * MAX_BITS:
        return ABOVE_ZERO if mantissa > 0 else (0, -(fmpq(2) ** -MAX_BITS), 1)
    return (0, low.fmpq(), side)


def _short(end: End) -> End:
    """Round a lower end down if it has grown long."""
    size = end[1].height_bits()
    if size <= 4 * ctx.prec:
        return end
    spend(size >> 8)
    return _below(arb(end[1]), end[2])


def _times(a: End, b: End) -> tuple[int, fmpq, bool]:
    """The product of two ends, and whether it is open."""
    if a == AT_ZERO or b == AT_ZERO:
        return (0, _0, False)
    if a[0] or b[0]:
        sign = (a[0] or a[1]) * (b[0] or b[1])
        return (1 if sign > 0 else -1 if sign < 0 else 0, _0, True)
    return (0, a[1] * b[1], bool(a[2] or b[2]))


class Interval(NamedTuple):
    lo: End
    hi: End

    @property
    def positive(self) -> bool:
        return self.lo > AT_ZERO

    @property
    def nonnegative(self) -> bool:
        return self.lo >= AT_ZERO

    @property
    def nonzero(self) -> bool:
        return self.lo > AT_ZERO or self.hi < AT_ZERO

    @property
    def value(self) -> fmpq | None:
        """The number, if the interval is one point."""
        return self.lo[1] if self.lo == self.hi else None


EVERYTHING = Interval(BOTTOM, TOP)
NONNEGATIVE = Interval(AT_ZERO, TOP)
POSITIVE = Interval(ABOVE_ZERO, TOP)


def point(value: Rational) -> Interval:
    return Interval((0, fmpq(value), 0), (0, fmpq(value), 0))


def around(ball: arb) -> Interval:
    return Interval(_below(ball, 0), _flip(_below(-ball, 0)))


def meet(a: Interval, b: Interval) -> Interval:
    return Interval(max(a.lo, b.lo), min(a.hi, b.hi))


def hull(a: Interval, b: Interval) -> Interval:
    return Interval(min(a.lo, b.lo), max(a.hi, b.hi))


def neg(a: Interval) -> Interval:
    return Interval(_flip(a.hi), _flip(a.lo))


def add(a: Interval, b: Interval) -> Interval:
    def low(x: End, y: End) -> End:
        return BOTTOM if x[0] or y[0] else _short((0, x[1] + y[1], x[2] or y[2]))

    return Interval(low(a.lo, b.lo), _flip(low(_flip(a.hi), _flip(b.hi))))


def mul(a: Interval, b: Interval) -> Interval:
    if a.nonnegative and b.nonnegative:
        corners = [_times(a.lo, b.lo), _times(a.hi, b.hi)]
    else:
        corners = [_times(x, y) for x in a for y in b]
    lo = min((infinite, value, int(is_open)) for infinite, value, is_open in corners)
    hi = min((-infinite, -value, int(is_open)) for infinite, value, is_open in corners)
    return Interval(_short(lo), _flip(_short(hi)))


def inverse(a: Interval) -> Interval:
    if not a.positive:
        return neg(inverse(neg(a))) if a.nonzero else EVERYTHING
    lo = ABOVE_ZERO if a.hi[0] else (0, 1 / a.hi[1], -a.hi[2])
    return Interval(lo, (0, 1 / a.lo[1], -a.lo[2]) if a.lo[1] != 0 else TOP)


def absolute(a: Interval) -> Interval:
    return Interval(max(a.lo, _flip(a.hi), AT_ZERO), max(a.hi, _flip(a.lo)))


def _image(op: str, ball: Callable[[arb], arb], end: End) -> Interval:
    """Ends on both sides of a strictly increasing function at a finite end, open if that end is."""
    exact, side = fold(op, end[1]), abs(end[2])
    if exact is not None:
        return Interval((0, fmpq(exact), side), (0, fmpq(exact), -side))
    spend((ctx.prec >> 4) + (ctx.prec**2 >> 14 if op == "erfc" else 0))
    value = ball(arb(end[1]))
    return Interval(_below(value, side), _flip(_below(-value, side)))


def _rising(op: str, ball: Callable[[arb], arb], a: Interval, limits: Interval, cap: int) -> Interval:
    """A function that rises strictly through `limits` on the whole line. It is evaluated only between -cap and cap."""
    least, most = (0, fmpq(-cap), 0), (0, fmpq(cap), 0)
    lo = limits.lo if a.lo < least else _image(op, ball, min(a.lo, most)).lo
    return meet(Interval(lo, limits.hi if a.hi > most else _image(op, ball, max(a.hi, least)).hi), limits)


def exp(a: Interval) -> Interval:
    return _rising("exp", arb.exp, a, POSITIVE, MAX_BITS // 2)


def erfc(a: Interval) -> Interval:
    return _rising("erfc", lambda t: (-t).erfc(), neg(a), Interval(ABOVE_ZERO, (0, fmpq(2), -1)), 400)


def log(a: Interval) -> Interval:
    if not a.positive:
        return EVERYTHING
    lo = _image("log", arb.log, a.lo).lo if a.lo[1] != 0 else BOTTOM
    return Interval(lo, TOP if a.hi[0] else _image("log", arb.log, a.hi).hi)


def sqrt(a: Interval) -> Interval:
    if not a.nonnegative:
        return EVERYTHING
    return Interval(_image("sqrt", arb.sqrt, a.lo).lo, TOP if a.hi[0] else _image("sqrt", arb.sqrt, a.hi).hi)


def x_log_x(a: Interval) -> Interval:
    """`x log x`, which is 0 at 0 and falls up to 1/4."""
    if not a.nonnegative or a.lo[1] != 0 or a.hi[1:] == (0, 0):
        return mul(a, log(a))
    quarter: End = (0, fmpq(1, 4), 0)
    edge = point(min(a.hi, quarter)[1])
    near = Interval(mul(edge, log(edge)).lo, _flip(a.lo))
    return hull(near, x_log_x(Interval(quarter, a.hi))) if a.hi > quarter else near


def floor(a: Interval) -> Interval:
    lo = a.lo if a.lo[0] else (0, fmpq(a.lo[1].floor()), 0)
    return Interval(lo, a.hi if a.hi[0] else (0, fmpq(a.hi[1].ceil() - 1 if a.hi[2] else a.hi[1].floor()), 0))


def _natural_power(a: Interval, k: int) -> Interval:
    if k % 2 and not a.nonnegative:
        below = neg(_natural_power(meet(neg(a), NONNEGATIVE), k))
        return below if a.hi <= AT_ZERO else hull(below, _natural_power(meet(a, NONNEGATIVE), k))
    result, base = point(1), absolute(a)
    spend((8 + (ctx.prec >> 6)) * k.bit_length())
    for digit in f"{k:b}":
        result = mul(result, result)
        result = mul(result, base) if digit == "1" else result
    return result


def power(a: Interval, b: Interval) -> Interval:
    k = b.value
    if k is not None and k.q == 1 and k.height_bits() <= 64:
        result = _natural_power(a, abs(int(k.p)))
        return result if k >= 0 else inverse(result)
    if a.positive:
        return exp(mul(b, log(a)))
    if a.nonnegative and b.positive:
        return Interval(AT_ZERO, power(meet(a, POSITIVE), b).hi) if a.hi > AT_ZERO else a
    return EVERYTHING


OPERATIONS: dict[str, Callable[..., Interval]] = {
    "+": add,
    "-": lambda a, b: add(a, neg(b)),
    "*": mul,
    "/": lambda a, b: mul(a, inverse(b)),
    "neg": neg,
    "^": power,
    "abs": absolute,
    "min": lambda a, b: Interval(min(a.lo, b.lo), min(a.hi, b.hi)),
    "max": lambda a, b: Interval(max(a.lo, b.lo), max(a.hi, b.hi)),
    "exp": exp,
    "log": log,
    "sqrt": sqrt,
    "erfc": erfc,
    "floor": floor,
    "pi": lambda: around(arb.pi()),
}
