"""Cases: on the condition of an `if`, and on the two values of `abs`, `max` and `min`."""

from collections.abc import Iterator

from symbolic.kernel.logic import assume, at_types, discharge, law, logic, use
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import ZERO, Term, fn, fresh, negation, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.provers.context import conjuncts, gap
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, ROUTINE, move
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import symmetric
from symbolic.provers.tactics import substituted
from symbolic.system.budget import Stuck

MAX_CONDITIONS = 6


def branch(choice: Term, fact: Theorem) -> Theorem:
    """`choice = a branch of it`, from its condition or the negation of that."""
    name = "if-true" if fact.conclusion is choice.args[0] else "if-false"
    return use(at_types(law(name), {"'A": choice.type}), choice.args, [fact])


def after(place: Place, goal: Term, equation: Theorem, effort: int) -> Theorem:
    """The goal, from a proof of it with the right side of the equation for the left. May raise `Stuck`."""
    old, new = equation.conclusion.args
    x = fresh("x", old.type, [goal, new])
    pattern = fn(x, replace(goal, {old: x}))
    if not (found := deepening(place, pattern(new), effort)):
        raise Stuck("a case is open")
    return substituted(found, symmetric(equation), pattern)


@move("< <= =", rank=42)
def by_conditions(place: Place, goal: Term, effort: int) -> Theorem | None:
    choices = [atom for atom in atoms(goal) if atom.op == "if"]
    for choice in choices:
        if fact := place.prove(choice.args[0]) or place.prove(negation(choice.args[0])):
            return after(place, goal, branch(choice, fact), effort)
    if effort == ROUTINE or not 0 < len(choices) <= MAX_CONDITIONS:
        return None
    sides = (choices[0].args[0], negation(choices[0].args[0]))
    parts = [after(place.assuming(side), goal, branch(choices[0], assume(side)), effort) for side in sides]
    return logic(goal, [*map(discharge, sides, parts)])


def _pieces(term: Term) -> list[Theorem]:
    """`condition => term = value`, for each of its two values."""
    names = {
        "abs": ("abs-positive", "abs-negative"),
        "max": ("max-left", "max-right"),
        "min": ("min-left", "min-right"),
    }
    return [use(law(name), term.args) for name in names[term.op]]


def coefficient(goal: Term, part: Term) -> tuple[Term, Term] | None:
    """The c and the rest with which the right side less the left is `rest - c*part`, if it is linear in the part."""
    parts = tidied(polynomial(goal.args[0] - goal.args[1], lambda term: part in subterms([term])))
    if (part,) not in parts or parts.keys() - {(), (part,)}:
        return None
    return parts[(part,)], tidied({(): -parts.get((), ZERO)}).get((), ZERO)


def _outermost(term: Term) -> Iterator[Term]:
    if term.op in ("+", "-", "*", "/", "neg", "<", "<="):
        for arg in term.args:
            yield from _outermost(arg)
    else:
        yield term


@move("< <=", rank=60, effort=DIRECT)
def by_both_values(place: Place, goal: Term, effort: int) -> Theorem | None:
    """An `abs`, `max` or `min` that must meet the goal with each of its two values gives way to each."""
    for term in dict.fromkeys(_outermost(goal)):
        if term.op in ("abs", "max", "min") and any(atom.op != "var" for atom in atoms(term)):
            found = coefficient(goal, term)
            if found and place.prove(found[0] <= 0 if term.op == "min" else ZERO <= found[0]):
                pieces = _pieces(term)
                sides = [piece.conclusion.args[0] for piece in pieces]
                equations = [use(piece, facts=[assume(side)]) for piece, side in zip(pieces, sides, strict=True)]
                cases = [after(place, goal, equation, effort) for equation in equations]
                (strict,) = conjuncts(negation(sides[0]))
                weak = discharge(strict, sign(sides[1], gap(strict), [assume(strict)]))
                return logic(goal, [*map(discharge, sides, cases), weak])
    return None
