"""Encloses a formula's derivative far out in one variable u, by following each step's order of growth in t = |u|.

Plain intervals cannot bound u/sqrt(1 + u^2) or u^2 exp(-u^2) there: one factor has no bound, and the other vanishes.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from symbolic.training.sgld.formulas import Formula
from symbolic.training.sgld.model import Floats
from symbolic.training.sgld.slopes.jets import RULES, Jet
from symbolic.training.sgld.slopes.spans import ONE, REALS, TINY, UNIT, ZERO, Span

_DECAY = 16.0
"""A vanishing exponential counts as t to minus this power."""


@dataclass(frozen=True)
class _Order:
    """A number of `factor` times t^power. The span of t starts at 1 or above."""

    factor: Span
    power: Floats | float
    t: Span

    def plain(self, span: Span) -> "_Order":
        return _Order(span, 0.0, self.t)

    def over(self, power: Floats | float = 0.0) -> Span:
        """Divided by that power of t."""
        ends = np.array([end ** (self.power - power) for end in (self.t.lo, self.t.hi)])
        return self.factor * Span.around(ends.min(axis=0), np.maximum(ends.max(axis=0), TINY))

    def __neg__(self) -> "_Order":
        return _Order(-self.factor, self.power, self.t)

    def __add__(self, other: "_Order") -> "_Order":
        power = np.where(other.factor.size == 0, self.power, np.maximum(self.power, other.power))
        power = np.where(self.factor.size == 0, other.power, power)
        return _Order(self.over(power) + other.over(power), power, self.t)

    def __mul__(self, other: "_Order") -> "_Order":
        return _Order(self.factor * other.factor, self.power + other.power, self.t)

    def __pow__(self, exponent: float) -> "_Order":
        if exponent * 16 % 1:  # Sums of such powers would be rounded.
            return self.plain(self.over() ** exponent)
        return _Order(self.factor**exponent, self.power * exponent, self.t)

    def exp(self) -> "_Order":
        """For c > 0, t^m exp(-c t^k) peaks where t^k = m/(c k)."""
        c, k, t = -self.factor.hi, np.asarray(self.power), self.t
        peak = np.clip((_DECAY / (c * k)) ** (1 / k), t.lo, t.hi)
        most = np.maximum(2 * np.exp(_DECAY * np.log(peak) - c * peak**k), TINY)  # The 2 is for rounding.
        vanishes = (c > 0) & (k > 0) & np.isfinite(most)
        factor = Span.around(np.zeros_like(most), most).where(vanishes, self.over().positive(np.exp))
        return _Order(factor, np.where(vanishes, -_DECAY, 0.0), t)


_Pair = tuple[_Order, _Order]
"""A value and its derivative."""


def far_slope(formula: Formula, given: Mapping[int, Jet]) -> Span:
    """As the last slope of an `Enclosure`. On each box, u is the one given step whose slope is not 0."""
    far = {at: jet.slope.nonzero & (abs(jet.value).lo >= 1) for at, jet in given.items()}
    t = ONE
    for at, jet in given.items():
        t = abs(jet.value).where(far[at], t)
    plain = _Order(ONE, 0.0, t).plain
    steps: dict[int, _Pair] = {}
    for at in formula.needed(len(formula.steps) - 1, given):
        op, arguments, _ = formula.steps[at]
        if at in given:
            value = given[at].value
            steps[at] = (
                _Order(Span.at(np.sign(value.lo)).where(far[at], value), 1.0 * far[at], t),
                plain(given[at].slope),
            )
        elif (number := formula.numbers[at]) is not None:
            steps[at] = plain(Span.at(number)), plain(ZERO)
        elif len(arguments) == 1:
            steps[at] = _unary(op, *steps[arguments[0]])
        elif op == "^":
            steps[at] = _typed_power(steps[arguments[0]], steps[arguments[1]], formula.numbers[arguments[1]])
        else:
            steps[at] = _binary(op, *steps[arguments[0]], *steps[arguments[1]])
    return steps[len(formula.steps) - 1][1].over()


def _unary(op: str, a: _Order, da: _Order) -> _Pair:
    if op == "neg":
        return -a, -da
    if op == "exp":
        return a.exp(), a.exp() * da
    if op == "sqrt":
        return _power(a, da, 0.5)
    jet = RULES[op](Jet(a.over(), ONE))
    value = _Order(abs(a.factor), a.power, a.t) if op == "abs" else a.plain(jet.value)
    return value, (a**-1 if op == "log" else a.plain(jet.slope)) * da


def _power(a: _Order, da: _Order, exponent: float) -> _Pair:
    return a**exponent, a.plain(Span.at(exponent)) * a ** (exponent - 1) * da


def _typed_power(base: _Pair, exponent: _Pair, fixed: float | None) -> _Pair:
    if fixed is not None:
        return _power(*base, fixed)
    found, positive = _unary("exp", *_binary("*", *exponent, *_unary("log", *base))), base[0].factor.lo > 0
    value, slope = (replace(part, factor=part.factor.where(positive)) for part in found)
    return value, slope


def _binary(op: str, a: _Order, da: _Order, b: _Order, db: _Order) -> _Pair:
    if op in ("-", "/"):
        other = (-b, -db) if op == "-" else _power(b, db, -1.0)
        return _binary("+" if op == "-" else "*", a, da, *other)
    if op == "+":
        return a + b, da + db
    if op == "*":
        return a * b, da * b + a * db
    if op not in ("min", "max"):
        return a.plain(REALS), a.plain(REALS)
    lead = ((b + -a) if op == "min" else (a + -b)).factor  # positive where a is taken
    first = a.plain(ONE.where(lead.lo > 0, ZERO.where(lead.hi < 0, UNIT)))
    second = a.plain(ZERO.where(lead.lo > 0, ONE.where(lead.hi < 0, UNIT)))
    return first * a + second * b, first * da + second * db
