"""A value that depends on the parameter of a `sup` or `inf` over the reals. It is kept as a formula in that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from flint import arb, fmpq

from symbolic.kernel.terms import ONE, RELATIONS, ZERO, Term, joined, make, num, var
from symbolic.learning.values import Skipped, Value

_NUMBERS = count()
_NOT_CONTINUOUS = (*RELATIONS, "not", "integer", "factorial", "binomial")


@dataclass(frozen=True, eq=False)
class Curve(Value):
    """Its ball is NaN, so that nothing can be concluded from it as from a number."""

    term: Term = ZERO
    constants: Mapping[Term, arb] = field(default_factory=dict)
    """The variables of the term that stand for irrational numbers."""


def curve_of(value: Value) -> Curve:
    if isinstance(value, Curve):
        return value
    if value.infinite:
        raise Skipped("infinite: a part inside a `sup` or `inf` over the reals")
    if value.exact is not None and value.exact.height_bits() < 1024:
        return Curve(arb.nan(), None, num(value.exact))
    constant = var(f"constant{next(_NUMBERS)}")
    return Curve(arb.nan(), None, constant, {constant: value.ball})


def parameter(variable: Term) -> Curve:
    return Curve(arb.nan(), None, variable)


def has_curve(values: Sequence[Value]) -> bool:
    return any(isinstance(value, Curve) for value in values)


def constants_of(curves: Sequence[Curve]) -> dict[Term, arb]:
    return {constant: ball for curve in curves for constant, ball in curve.constants.items()}


def operate(op: str, values: Sequence[Value]) -> Curve:
    if op in _NOT_CONTINUOUS:
        raise Skipped("inside a `sup` or `inf` over the reals, its parameter may not decide an event or be an integer")
    if op == "kl_inverse":
        raise Skipped("kl_inverse may not hold the parameter of a `sup` or `inf` around it")
    curves = [*map(curve_of, values)]
    return Curve(arb.nan(), None, make(op, *(curve.term for curve in curves)), constants_of(curves))


def weighted(weights: Sequence[fmpq | arb], values: Sequence[Value]) -> Curve:
    factors, curves = [curve_of(Value.of(weight)) for weight in weights], [*map(curve_of, values)]
    parts = [b.term if a.term is ONE else a.term * b.term for a, b in zip(factors, curves, strict=True)]
    return Curve(arb.nan(), None, joined("+", parts, ZERO), constants_of([*factors, *curves]))
