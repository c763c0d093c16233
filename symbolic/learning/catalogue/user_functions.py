"""Quantities that users give as Python functions of the problem."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import inf
from numbers import Rational, Real

from flint import arb, fmpq

from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.engines.engine import Plan
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import INFINITY, Value, working_precision
from symbolic.system.fields import number, refuse

FLOAT_ERROR = 1e-12
"""What a float result is taken to be off by, absolutely and relatively, so that rounding fails no tight bound."""


def fraction(rational: fmpq) -> Fraction:
    return Fraction(int(rational.p), int(rational.q))


class PlainProblem:
    """A problem in Python's own numbers. Symbols and hypotheses are numbered from 0."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.n, self.symbols, self.hypotheses = problem.n, problem.symbols, problem.hypotheses
        self.p, self.range = tuple(map(fraction, problem.p)), tuple(map(fraction, problem.range))

    @cached_property
    def loss(self) -> tuple[tuple[Fraction, ...], ...]:
        return tuple(tuple(map(fraction, row)) for row in self._problem.loss)

    @cached_property
    def prior(self) -> tuple[Fraction, ...]:
        return tuple(map(fraction, self._problem.prior))

    def learner(self, sample: Sequence[int]) -> tuple[Fraction | float, ...]:
        """The law of the hypothesis. An irrational probability is a float."""
        if len(sample) != self.n or not all(z in range(len(self.p)) for z in sample):
            raise ValueError(f"a training set is {self.n} numbers from 0 to {len(self.p) - 1}")
        with working_precision():
            row = self._problem.learner.row(tuple(map(int, sample)))
        return tuple(fraction(chance) if isinstance(chance, fmpq) else float(chance) for chance in row)


def from_function(entry: Quantity, function: Callable[[PlainProblem], object], problem: Problem) -> Quantity:
    """`entry`, with the formula or the value that the function gives for this problem."""
    result = function(PlainProblem(problem))
    if isinstance(result, str):
        return replace(entry, formula=result)
    value = _value(result, f"the result of {entry.name}")
    return replace(entry, compute=lambda _: Plan(0, lambda: value, "your function, taken on trust"))


def _value(result: object, place: str) -> Value:
    with working_precision():
        if isinstance(result, tuple | list) and len(result) == 2:
            lo, hi = (_value(end, place) for end in result)
            if lo.ball > hi.ball:
                refuse(place, "the pair (lo, hi) is in the wrong order")
            return lo if lo.exact is not None and lo.exact == hi.exact else Value(lo.ball.union(hi.ball))
        if isinstance(result, Real) and not isinstance(result, Rational):
            if result == inf:
                return INFINITY
            return Value(arb(number(result, place)) + arb(0, FLOAT_ERROR * (1 + abs(float(result)))))
        return Value.of(number(result, place))
