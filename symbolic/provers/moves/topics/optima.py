"""Guesses at the number or the vector that makes a term largest."""

from collections.abc import Iterator
from contextlib import suppress

from symbolic.kernel.terms import ZERO, Term, fn, fresh, make, replace, var
from symbolic.kernel.types import REAL
from symbolic.kernel.vocabulary import VECTOR
from symbolic.provers.moves.linearity import gathered
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.topics.finite import Sum
from symbolic.system.budget import Stuck

_AXES = VECTOR.parts[0]


def _quadratic(term: Term, x: Term) -> tuple[Term, Term] | None:
    """Its coefficients of x and of x^2."""
    parts = tidied(polynomial(term, lambda part: x in part.free))
    return (parts.get((x,), ZERO), parts.get((x, x), ZERO)) if parts.keys() <= {(), (x,), (x, x)} else None


def _radii(condition: Term, x: Term) -> Iterator[Term]:
    """The bounds that the condition puts on the norm of x."""
    j = fresh("j", _AXES, [x])
    norms = [make("sqrt", make("sum", fn(j, square))) for square in (x(j) * x(j), x(j) ** 2)]
    if condition.op == "<=" and condition.args[0] in norms:
        yield condition.args[1]


def is_a_ball(condition: Term) -> bool:
    x = fresh("x", condition.type.parts[0], [condition])
    return x.type == VECTOR and any(True for _ in _radii(condition(x), x))


def best_points(term: Term, x: Term, condition: Term) -> Iterator[Term]:
    """Where a quadratic is stationary, and where a linear form is largest on a ball."""
    with suppress(Stuck):
        if x.type == REAL and (found := _quadratic(term, x)) and found[1] is not ZERO:
            yield tidied({(): -found[0] / (2 * found[1])}).get((), ZERO)
        if x.type != VECTOR:
            return
        j, coordinate = fresh("j", _AXES, [term, x]), var("the coordinate")
        parts = gathered(term, Sum(_AXES))
        found = _quadratic(replace(parts.at(j), {x(j): coordinate}), coordinate)
        if found and x not in parts.rest.free | found[0].free | found[1].free:
            if found[1] is not ZERO:
                yield fn(j, tidied({(): -found[0] / (2 * found[1])}).get((), ZERO))
            length = make("sqrt", make("sum", fn(j, found[0] ** 2)))
            yield from (fn(j, radius / length * found[0]) for radius in _radii(condition, x))
