"""Two roots whose squares add up to one, such as sqrt(p) and sqrt(1 - p), are rational functions of one variable."""

from functools import reduce
from itertools import combinations

from symbolic.kernel.logic import assume, discharge, use
from symbolic.kernel.terms import ZERO, Term, eq, fn, implies, num, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.numerics.polynomials import solved, variables
from symbolic.provers.context import Context
from symbolic.provers.scalar import radicals
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.polynomial_facts import is_algebraic, knowing
from symbolic.provers.scalar.signs import evident, require
from symbolic.provers.tactics import cases, closed, new_variable, substituted
from symbolic.system.budget import Stuck


def _hidden(formula: Term, x: Term) -> bool:
    """Is x under a function other than ring arithmetic?"""
    arithmetic = ("var", "+", "-", "*", "/", "^", "neg")
    return any(x in part.free and part.type == REAL and part.op not in arithmetic for part in subterms([formula]))


def _on_circle(goal: Goal, sine: Term, cosine: Term, x: Term, start: Term, rate: Term) -> Theorem:
    """The variable x is `start + sine^2 / rate`. The new one is the tangent of half the angle."""
    context = goal.context
    t, tangent = new_variable(context, "t", goal.term), sine / (1 + cosine)
    values = {sine: 2 * t / (1 + t**2), cosine: (1 - t**2) / (1 + t**2)}
    values[x] = start + values[sine] ** 2 / rate
    about = [fact for fact in context.numeric if x in fact.conclusion.free]
    facts = [fact for fact in about if not _hidden(replace(fact.conclusion, {sine: t, cosine: t}), x)]
    premises = [replace(fact.conclusion, values) for fact in facts]
    inner = context.without(x).assuming(ZERO <= t, t <= 1)
    useful = [premise for premise in premises if not evident(inner, premise)]

    def direct(known: Context, formula: Term) -> Theorem:
        # The roots are gone for good, so this does not count towards the depth.
        return goal.solver(reduce(knowing, map(assume, useful), known), formula, goal.depth)

    def inside(known: Context, formula: Term) -> Theorem:
        """Away from the ends, more factors of the facts are positive."""
        return cases(known, t < 1, formula, lambda c, f: cases(c, ZERO < t, f, direct), direct)

    theorem = (inside if useful else direct)(inner, replace(goal.formula, values))
    for premise in reversed(premises):
        theorem = discharge(premise, theorem)
    below = context.sign(tangent <= 1, (1 - sine + cosine) / (1 + cosine), [goal.prove(context, sine <= 1)])
    theorem = use(closed(theorem, t, ZERO <= t, t <= 1), [tangent], [require(context, ZERO <= tangent), below])
    holes: dict[Term, Term] = {}
    for old in values:
        holes[old] = new_variable(context, "u", goal.term, *holes.values())
    pattern = replace(implies(*(fact.conclusion for fact in facts), goal.formula), holes)
    filled = {holes[old]: replace(value, {t: tangent}) for old, value in values.items()}
    for old, hole in holes.items():
        equation = radicals.equal(context, eq(filled.pop(hole), old))
        theorem = substituted(theorem, equation, fn(hole, replace(pattern, filled)))
        filled[hole] = old
    return use(theorem, facts=facts)


@method(39)
def by_half_angle(goal: Goal) -> Theorem:
    atoms = list(goal.atoms.values())
    roots = [atom for atom in atoms if atom.op == "sqrt" and atom.free]
    for sine, cosine in combinations(roots, 2) if is_algebraic(atoms) else ():
        if goal.context.algebra.of(sine.args[0] + cosine.args[0]).constant == 1:
            for x in variables(sine):
                others = [atom for atom in atoms if x in atom.free and atom not in (x, sine, cosine)]
                if (line := solved(sine.args[0], x)) and not others:
                    return _on_circle(goal, sine, cosine, x, line[1], num(line[0]))
    raise Stuck("no two roots lie on a circle")
