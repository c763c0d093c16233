"""Cases: on the condition of an `if`, and on the sign of what is under an absolute value."""

from symbolic.kernel.logic import assume, at_types, discharge, law, logic, use
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import Term, fn, fresh, make, negation, replace
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves.logic import deepening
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


@move("< <=", rank=60, effort=DIRECT)
def by_both_signs(place: Place, goal: Term, effort: int) -> Theorem | None:
    """`abs(a) <= b`, from `a <= b` and `-a <= b`."""
    a, b = goal.args
    if a.op != "abs" or all(atom.op == "var" for atom in atoms(a)):
        return None
    parts = [deepening(place, make(goal.op, a.args[0], b), effort)]
    parts += [deepening(place, make(goal.op, -a.args[0], b), effort)] if parts[0] else []
    if not all(parts):
        return None
    cases = []
    for name, part in zip(("abs-positive", "abs-negative"), filter(None, parts), strict=True):
        rule = use(law(name), a.args)
        side = rule.conclusion.args[0]
        x = fresh("x", a.type, [goal])
        equation = symmetric(use(rule, facts=[assume(side)]))
        cases.append(discharge(side, substituted(part, equation, fn(x, make(goal.op, x, b)))))
    weak = sign(a.args[0] <= 0, facts=[assume(a.args[0] < 0)])
    return logic(goal, [*cases, discharge(a.args[0] < 0, weak)])
