"""The problem at which the givens of the propositions are shown to hold together."""

from fractions import Fraction

from symbolic.kernel.claims import Instance
from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import FALSE, ONE, TRUE, ZERO, Term, fn, num, var
from symbolic.language.probability import Q, Tables, i, numbers, s, u
from symbolic.provers.steps.notation import a, b, sigma
from symbolic.theorems.subset.setting import M, learner, rho

_HALF, _QUARTER = Fraction(1, 2), Fraction(1, 4)
_VOTE = [[1 - _QUARTER, _QUARTER], [_HALF, _HALF], [_HALF, _HALF], [_QUARTER, 1 - _QUARTER]]
_COPY = [[1, 0], [1, 0], [0, 1], [0, 1]]
_PROBLEM = Tables(2, [_HALF, _HALF], [[0, 1], [1, 0]], _VOTE).instance()
_VALUES: dict[Term, Table] = {
    **_PROBLEM.values,
    rho: numbers([_HALF, _HALF]),
    learner: (_PROBLEM.values[Q], tuple(map(numbers, _COPY))),
    sigma: num(1) / 2,
    a: ZERO,
    b: ONE,
    M: ONE,
    u: (TRUE, FALSE),
    i: 0,
    s: (0, 0),
}


def example(*formulas: Term) -> Instance:
    """For a claim with these formulas. W guesses one of two fair bits, and each prior is uniform."""
    values = {}
    for variable in sorted({x for formula in formulas for x in formula.free}, key=lambda x: str(x.data)):
        if variable in _VALUES:
            values[variable] = _VALUES[variable]
        elif variable.data in ("prior", "q"):
            values[variable] = _uniform(variable)
    return Instance(values, {**_PROBLEM.sizes, **({"Aux": 2} if rho in values else {})})


def _uniform(table: Term) -> Term:
    if table.type.name != "->":
        return num(1) / 2
    argument = var("x", table.type.parts[0])
    return fn(argument, _uniform(table(argument)))
