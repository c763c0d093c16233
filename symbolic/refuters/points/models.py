"""Points from Z3, for claims that are algebraic."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from flint import fmpq

from symbolic.kernel.terms import Term, conjunction, make, num, subterms
from symbolic.refuters.points.places import Place, Spot
from symbolic.refuters.points.problem import Problem
from symbolic.system import children, libraries
from symbolic.system.budget import remaining

_NOT_ALGEBRAIC = ("exp", "log", "erfc", "factorial", "binomial", "series", "product", "floor")
_DIGITS = 60
_Z3 = "symbolic.numerics.z3_bridge"
_Number = tuple[str, list[str]]
"""A rational that is the number or close to it, and the coefficients of a polynomial that it is a root of."""


def _model(variables: list[Term], given: list[Term], goal: Term) -> list[_Number] | None:
    libraries.load(_Z3)
    import z3

    from symbolic.numerics.z3_bridge import NotPolynomial, Translation

    def described(value: Any) -> _Number:
        if z3.is_algebraic_value(value):
            return value.approx(_DIGITS).as_string(), [c.as_string() for c in value.poly()]
        return value.as_string(), []

    translation = Translation(z3.Context())
    try:
        broken = z3.And(translation.of(conjunction(given)), z3.Not(translation.of(goal)))
        model = translation.solve(broken)[1]
    except (NotPolynomial, z3.Z3Exception):
        return None
    if model is None:
        return None
    return [described(model.eval(translation.of(x), model_completion=True)) for x in variables]


def _closed_form(near: fmpq, coefficients: list[fmpq]) -> Place:
    if len(coefficients) == 3:
        middle = -coefficients[1] / coefficients[2] / 2
        root = make("sqrt", middle**2 - coefficients[0] / coefficients[2])
        if middle == 0:
            return root if near > 0 else -root
        return num(middle) + root if near > middle else num(middle) - root
    if coefficients and not any(coefficients[1:-1]):
        root = make("^", abs(coefficients[0] / coefficients[-1]), fmpq(1, len(coefficients) - 1))
        return root if near > 0 else -root
    return near


def _algebraic(part: Term) -> bool:
    return not part.free or not (part.op in _NOT_ALGEBRAIC or (part.op == "^" and part.args[1].free))


def spots(problem: Problem, seconds: float) -> Iterator[Spot]:
    seconds = min(seconds, remaining() / 2)
    if seconds <= 0 or not all(map(_algebraic, subterms([*problem.given, *problem.implied, problem.conclusion]))):
        return
    given = [formula for formula in (*problem.given, *problem.implied) if formula.op != "integer"]
    libraries.expect(_Z3)
    try:
        numbers = children.run(partial(_model, problem.variables, given, problem.claim.goal), seconds)
    except (children.EngineStopped, OSError):
        return
    if numbers is not None:
        pairs = list(zip(problem.variables, numbers, strict=True))
        yield {x: fmpq(near) for x, (near, _) in pairs}
        yield {x: _closed_form(fmpq(near), [*map(fmpq, polynomial)]) for x, (near, polynomial) in pairs}
