"""Encloses a formula and its derivative in one direction over boxes, which may be unbounded.

Far out, the chain rule multiplies a factor that vanishes by one that has no bound, as in the derivative of
1/(1 + exp(u)) or exp(-u^2). The ratio of each derivative to its value stays bounded there, so it is enclosed too.
At a kink the enclosure holds both sides, and so the slope that `Formula.gradient` takes.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from symbolic.numerics.arrays import FUNCTIONS
from symbolic.training.sgld.formulas import Formula
from symbolic.training.sgld.slopes.spans import ONE, REALS, UNIT, ZERO, Span

_DEPTH = 5
"""How far into a quotient's two sides a common factor is looked for."""


class Jet(NamedTuple):
    """At every point, slope = value * ratio for some ratio in its span. A span of all reals promises nothing."""

    value: Span
    slope: Span
    ratio: Span = REALS

    def tightened(self) -> "Jet":
        slope = self.slope & _times(self.ratio, self.value)
        ratio = self.ratio & (slope / self.value).where(self.value.nonzero)
        return Jet(self.value, slope, ZERO.where(slope.size == 0, ratio))

    def __neg__(self) -> "Jet":
        return Jet(-self.value, -self.slope, self.ratio)


def _times(ratio: Span, factor: Span) -> Span:
    return (ratio * factor).where(~ratio.whole)


def _sum(a: Jet, b: Jet) -> Jet:
    value = a.value + b.value
    alike = ((a.value.lo >= 0) & (b.value.lo >= 0)) | ((a.value.hi <= 0) & (b.value.hi <= 0))

    def part(one: Jet, other: Jet) -> Span:
        share = (ONE / (ONE + other.value / one.value)).where(one.value.nonzero) & UNIT.where(alike)
        return (one.slope / value) & _times(one.ratio, share)

    return Jet(
        value, a.slope + b.slope, (part(a, b) + part(b, a)).where(value.nonzero, (a.ratio | b.ratio).where(alike))
    )


def _product(a: Jet, b: Jet) -> Jet:
    if a is b:
        return _power(a, 2)
    return Jet(a.value * b.value, a.slope * b.value + a.value * b.slope, a.ratio + b.ratio)


def _power(a: Jet, exponent: float) -> Jet:
    factor = Span.at(exponent)
    return Jet(a.value**exponent, factor * a.value ** (exponent - 1) * a.slope, _times(a.ratio, factor))


def _least(a: Jet, b: Jet) -> Jet:
    first, second = a.value.hi < b.value.lo, b.value.hi < a.value.lo
    slope, ratio = (x.where(first, y.where(second, x | y)) for x, y in zip(a[1:], b[1:], strict=True))
    return Jet(Span(np.minimum(a.value.lo, b.value.lo), np.minimum(a.value.hi, b.value.hi)), slope, ratio)


def _abs(a: Jet) -> Jet:
    return Jet(
        abs(a.value),
        a.slope.where(a.value.lo > 0, (-a.slope).where(a.value.hi < 0, a.slope | -a.slope | ZERO)),
        a.ratio,
    )


def _flattening(a: Jet, derivative: Span) -> Span:
    """The slope of f(a), for an f with |a f'(a)| <= sqrt(|f'(a)|): tanh, erf, erfc, and exp where a <= 0."""
    root = derivative**0.5
    return (derivative * a.slope) & _times(a.ratio, root | -root)


def _exp(a: Jet) -> Jet:
    value = a.value.positive(np.exp)
    return Jet(value, _flattening(a, value).where(a.value.hi <= 0, value * a.slope), a.slope)


def _log(a: Jet) -> Jet:
    return Jet(abs(a.value).monotone(np.log), (a.slope / a.value) & a.ratio)


def _tanh(a: Jet) -> Jet:
    return Jet(a.value.monotone(np.tanh), _flattening(a, abs(a.value).positive(lambda x: np.cosh(x) ** -2.0)))


def _erf_slope(a: Jet) -> Span:
    return _flattening(a, abs(a.value).positive(lambda x: 2 / math.sqrt(math.pi) * np.exp(-x * x)))


def _sinh(a: Jet) -> Jet:
    ratio = (a.slope / a.value.monotone(np.tanh)).where(a.value.nonzero)
    return Jet(a.value.monotone(np.sinh), abs(a.value).monotone(np.cosh) * a.slope, ratio)


def _cosh(a: Jet) -> Jet:
    slope, ratio = (a.value.monotone(function) * a.slope for function in (np.sinh, np.tanh))
    return Jet(abs(a.value).monotone(np.cosh), slope, ratio)


def constant(value: Span) -> Jet:
    return Jet(value, ZERO, ZERO)


RULES: dict[str, Callable[..., Jet]] = {
    **dict.fromkeys(FUNCTIONS, lambda *_: Jet(REALS, REALS)),  # Without a rule of its own, nothing is promised.
    "+": _sum,
    "-": lambda a, b: _sum(a, -b),
    "*": _product,
    "min": _least,
    "max": lambda a, b: -_least(-a, -b),
    "neg": Jet.__neg__,
    "abs": _abs,
    "exp": _exp,
    "log": _log,
    "log2": lambda a: _product(_log(a), constant(Span.at(1 / math.log(2)))),
    "sqrt": lambda a: _power(a, 0.5),
    "sinh": _sinh,
    "cosh": _cosh,
    "tanh": _tanh,
    "erf": lambda a: Jet(a.value.monotone(FUNCTIONS["erf"]), _erf_slope(a)),
    "erfc": lambda a: Jet(a.value.positive(FUNCTIONS["erfc"]), -_erf_slope(a)),
    "floor": lambda a: constant(a.value.monotone(np.floor)),
    "ceil": lambda a: constant(a.value.monotone(np.ceil)),
}


class Enclosure:
    """The steps of a formula, given some of them by position. A variable that is needed must be among those."""

    def __init__(self, formula: Formula, given: Mapping[int, Jet]) -> None:
        self._formula, self._given = formula, given
        self._jets = {at: jet.tightened() for at, jet in given.items()}

    def __getitem__(self, at: int) -> Jet:
        for k in self._formula.needed(at, self._given):
            if k not in self._jets:
                self._jets[k] = self._step(k).tightened()
        return self._jets[at]

    def _step(self, at: int) -> Jet:
        op, arguments, _ = self._formula.steps[at]
        if (number := self._formula.numbers[at]) is not None:
            return constant(Span.at(number))
        if op not in ("/", "^"):
            return RULES[op](*(self._jets[k] for k in arguments))
        a, b = (self._jets[k] for k in arguments)
        if op == "/":
            value = self._quotient(arguments[0], arguments[1], _DEPTH)
            return Jet(value, (a.slope - value * b.slope) / b.value, a.ratio - b.ratio)
        if (exponent := self._formula.numbers[arguments[1]]) is not None:
            return _power(a, exponent)
        power = _exp(_product(b, _log(a).tightened()).tightened())
        return Jet(*(part.where(a.value.lo > 0) for part in power))

    def _quotient(self, top: int, bottom: int, depth: int) -> Span:
        """Where bottom is not 0. It cancels a common factor, as in exp(u)/(1 + exp(u)), whose sides have no bound."""
        if top == bottom:
            return ONE
        found = self._jets[top].value / self._jets[bottom].value
        if not depth or np.isfinite(found.size).all():
            return found
        if (parts := self._split(top, bottom, depth)) is not None:
            return found & parts
        if (parts := self._split(bottom, top, depth)) is not None:
            return found & (ONE / parts).where(self._jets[top].value.nonzero, ONE / parts | ZERO)
        return found

    def _split(self, top: int, bottom: int, depth: int) -> Span | None:
        op, arguments, _ = self._formula.steps[top]
        if top in self._given or op not in ("+", "-", "*", "/"):
            return None
        a, b = arguments
        first = self._quotient(a, bottom, depth - 1)
        if op == "/":
            return first / self._jets[b].value
        second = self._quotient(b, bottom, depth - 1)
        if op == "*":
            return (first * self._jets[b].value) & (second * self._jets[a].value)
        return first + second if op == "+" else first - second
