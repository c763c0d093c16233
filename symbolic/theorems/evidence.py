"""The records of a certificate's `evidence`. Each is flat, and the same on every machine."""

from collections.abc import Mapping
from fractions import Fraction

import sympy as sp

from symbolic.theorems.crosschecks.check import Experiment, cross_check
from symbolic.theorems.precision import Point, decimal

Record = dict[str, int | str]


def derivation(expressions: Mapping[str, sp.Basic]) -> list[Record]:
    """What SymPy derived, by name."""
    return [{"name": name, "expression": sp.sstr(expression)} for name, expression in expressions.items()]


def values(expressions: Mapping[str, sp.Expr], point: Point) -> list[Record]:
    """Each expression at the point, to 50 digits."""
    at = ", ".join(f"{symbol} = {value}" for symbol, value in point.items())
    return [{"name": name, "at": at, "value": decimal(form, point)} for name, form in expressions.items()]


def monte_carlo(
    name: str, expression: sp.Expr, point: Point, experiment: Experiment, *, seed: int = 0, draws: int = 50_000
) -> Record:
    """The record of a simulation whose interval holds the expression's value. Raises `Disagreement` if it does not."""
    return cross_check(name, Fraction(decimal(expression, point)), experiment, seed=seed, draws=draws)
