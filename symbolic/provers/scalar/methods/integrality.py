"""Floors and alternating signs become integer variables, and an integer above -1 is nonnegative."""

from math import lcm

from symbolic.kernel.logic import use
from symbolic.kernel.terms import ZERO, Term, make, num
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import integer
from symbolic.provers.context import Context, gap
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.signs import evident, require
from symbolic.provers.sums.estimates import cited, rewritten
from symbolic.provers.sums.shapes import integer_variables, parts_of
from symbolic.provers.sums.steps import next_up
from symbolic.provers.tactics import abstracted, instance, new_variable
from symbolic.system.budget import Stuck


def _about_floor(context: Context, atom: Term) -> list[Theorem]:
    """The floor of a fraction p/q of integers leaves a remainder of at most q - 1."""
    x, algebra = atom.args[0], context.algebra
    below, above = (instance(context, name, x) for name in ("floor-below", "floor-above"))
    facts, ratio = [require(context, integer(atom)), below, above], algebra.of(x)
    q = algebra.term(ratio.bottom * lcm(*(int(c.q) for c in ratio.top.coeffs())))
    p = algebra.tidy(q * x)
    if all(evident(context, formula) for formula in (integer(p), integer(q), ZERO < q)):
        positive = require(context, ZERO < q)
        strict = context.sign(p < q * (atom + 1), q * gap(above.conclusion), [above, positive])
        facts[1] = context.sign(q * atom <= p, q * gap(below.conclusion), [below, positive])
        facts[2] = use(next_up(context, p, q * (atom + 1)), facts=[strict])
    for end, side in zip(context.enclosure.of(atom), (-1, 1), strict=True):
        facts += [] if end[0] else [context.sign(num(end[1]) <= atom if side < 0 else atom <= num(end[1]))]
    return facts


@method(4)
def by_naming_floors(goal: Goal) -> Theorem:
    context, atoms = goal.context, parts_of(goal.term, "floor")
    if not atoms:
        raise Stuck("there is no floor")
    names: dict[Term, Term] = {}
    for atom in dict.fromkeys([*atoms, *(a for f in context.facts for a in parts_of(f, "floor"))]):
        names[atom] = new_variable(context, "m", goal.term, *names.values())
    facts = [*context.facts.values(), *(fact for atom in names for fact in _about_floor(context, atom))]
    return abstracted(facts, goal.formula, names, lambda inner, formula: goal.solver(inner, formula, goal.depth))


@method(0)
def by_clearing_denominators(goal: Goal) -> Theorem:
    """A fact such as `0 < k/n` is a bound on an integer, and so can be rounded."""
    context, algebra, found = goal.context, goal.context.algebra, []
    for fact in context.numeric if integer_variables(goal) else ():
        formula = fact.conclusion
        if formula.op in ("<", "<=") and all(map(context.is_integer, formula.free)):
            ratio = algebra.of(gap(formula))
            if ratio.top.total_degree() == 1 and not ratio.bottom.is_one():
                top, bottom = algebra.term(ratio.top), algebra.term(ratio.bottom)
                cleared = make(formula.op, 0, top)
                if evident(context, integer(top)) and not evident(context, cleared):
                    found.append(context.sign(cleared, bottom * gap(formula), [fact, require(context, ZERO < bottom)]))
    if not found:
        raise Stuck("no fact has a denominator to clear")
    return goal.solver(context.add(*found), goal.formula, goal.depth)


@method(9)
def by_parity(goal: Goal) -> Theorem:
    for atom in parts_of(goal.term, "^"):
        if atom.args[0] is num(-1):
            return rewritten(goal, cited(goal.context, "alternating-sign", atom.args[1]))
    raise Stuck("no sign alternates")


@method(17)
def by_rounding(goal: Goal) -> Theorem:
    """Only for a linear goal, whose other facts may leave it short by less than 1."""
    context, term = goal.context, goal.term
    if goal.strict or goal.poly.total_degree() != 1 or len(goal.variables) < 2:
        raise Stuck("rounding does not help")
    require(context, integer(term))
    above = context.convert(num(-1) < term, goal.prove(context, ZERO < term + 1))
    return use(next_up(context, num(-1), term), facts=[above])
