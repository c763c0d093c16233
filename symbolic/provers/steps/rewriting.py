"""Equal parts make equal wholes: the steps that carry an equation into a term, under binders too."""

from collections.abc import Callable, Mapping
from functools import cache

from symbolic.kernel.logic import assume, at_types, generalize, law, logic, use
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import FALSE, TRUE, Term, eq, fn, fresh, implies, make, rebuild
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import reals
from symbolic.provers.tactics import closed, substituted

Rule = Callable[[Term], Theorem | None]
"""Gives `term = other`, if it applies to the term."""


def reflexive(term: Term) -> Theorem:
    return use(at_types(law("reflexive"), {"'A": term.type}), [term])


def symmetric(equation: Theorem) -> Theorem:
    a = equation.conclusion.args[0]
    x = fresh("x", a.type, [a])
    return substituted(reflexive(a), equation, fn(x, eq(x, a)))


def transitive(first: Theorem, second: Theorem) -> Theorem:
    """From `a ~ b` and `b = c` conclude `a ~ c`."""
    relation = first.conclusion
    x = fresh("x", relation.args[1].type, [relation])
    return substituted(first, second, fn(x, rebuild(relation, [relation.args[0], x])))


@cache
def _chain_rule(first: str, second: str) -> Theorem:
    x, y, z = reals("x y z")
    links = [make(first, x, y), make(second, y, z)]
    theorem = sign(make("<" if "<" in (first, second) else "<=", x, z), (y - x) + (z - y), [*map(assume, links)])
    return generalize(x, generalize(y, closed(theorem, z, *links)))


def chained(first: Theorem, second: Theorem) -> Theorem:
    """From `a ~ b` and `b ~ c`, each one of `=`, `<=` and `<`."""
    left, right = first.conclusion, second.conclusion
    if right.op == "=":
        return transitive(first, second)
    return use(_chain_rule(left.op, right.op), [*left.args, right.args[1]], [first, second])


def transported(theorem: Theorem, equation: Theorem) -> Theorem:
    """From `Q` and `P = Q` conclude `P`."""
    x = fresh("x", TRUE.type, [])
    return substituted(theorem, symmetric(equation), fn(x, x))


def extensional(variable: Term, equation: Theorem) -> Theorem:
    """From `a = b`, that they are the same function of the variable."""
    functions = [fn(variable, side) for side in equation.conclusion.args]
    general = at_types(law("extensional"), dict(zip(("'A", "'B"), functions[0].type.parts, strict=True)))
    return use(general, functions, [generalize(variable, equation)])


def congruent(term: Term, equations: Mapping[int, Theorem]) -> Theorem:
    """The term equals itself with these arguments rewritten."""
    result, args = reflexive(term), list(term.args)
    for place, equation in equations.items():
        args[place] = x = fresh("x", args[place].type, [term, *args])
        result = substituted(result, equation, fn(x, eq(term, rebuild(term, args))))
        args[place] = equation.conclusion.args[1]
    return result


def equivalent(forward: Theorem, backward: Theorem) -> Theorem:
    return use(law("equivalent"), forward.conclusion.args, [forward, backward])


def truth_value(fact: Theorem) -> Theorem:
    """`P = true` from `P`, and `P = false` from `not P`."""
    formula = fact.conclusion
    a, b = (formula.args[0], FALSE) if formula.op == "not" else (formula, TRUE)
    return equivalent(logic(implies(a, b), [fact]), logic(implies(b, a), [fact]))


def rewritten(term: Term, rule: Rule, variable_for: Callable[[Term], Term]) -> Theorem | None:
    """One pass from the outside in. What the rule gives is not rewritten again. None if nothing changes."""
    done: dict[tuple[Term, bool], Theorem | None] = {}

    def visit(part: Term, applied: bool = False) -> Theorem | None:
        if (part, applied) not in done:
            done[part, applied] = rule(part) or inside(part, applied)
        return done[part, applied]

    def inside(part: Term, applied: bool) -> Theorem | None:
        if part.type.name == "->" and not applied:
            x = variable_for(part)
            found = visit(part(x))
            return found and extensional(x, found)
        equations = {k: e for k, arg in enumerate(part.args) if (e := visit(arg, part.op == "@" and k == 0))}
        return congruent(part, equations) if equations else None

    return visit(term)
