"""Remove a square root: make it the variable, or move it to one side and square."""

from contextlib import suppress

from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import discharge, logic
from symbolic.kernel.terms import FALSE, ZERO, Term, make
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import coefficients, solved, variables
from symbolic.provers.context import Context, at_least_zero, gap
from symbolic.provers.scalar import radicals
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.polynomial_facts import is_algebraic
from symbolic.provers.tactics import abstracted, cases, new_variable
from symbolic.system.budget import Stuck


def by_root_as_variable(goal: Goal) -> Theorem:
    """If a root's argument is linear in a variable that is under no other function, the root takes its place."""
    context = goal.context
    for atom in goal.atoms.values():
        relation = radicals.relation(context, atom)
        for x in variables(atom) if relation else ():
            others = [a for a in goal.atoms.values() if a is not atom and a is not x and x in a.free]
            if relation and solved(relation.conclusion.args[1], x) and not any(map(radicals.root_of, others)):
                sign = context.sign(at_least_zero(atom, context.enclosure.of(atom).positive))
                s = new_variable(context, "s", goal.term)
                facts = [relation, sign, *context.numeric]
                return abstracted(facts, goal.formula, {atom: s}, goal.prove)
    raise Stuck("no root can take the place of a variable")


def compared_by_squares(goal: Goal, context: Context, small: Term, large: Term) -> Theorem:
    """`0 <= large - small`, from `0 <= large` and the same order between the squares."""
    squares = large**2 - small**2
    facts = [goal.prove(context, ZERO <= large), goal.prove(context, at_least_zero(squares, goal.strict))]
    denial = make("<=" if goal.strict else "<", large, small)
    excess = small - large
    absurd = context.assuming(denial).sign(FALSE, squares + excess * (excess + 2 * large), facts)
    order = logic(make("<" if goal.strict else "<=", small, large), [discharge(denial, absurd)])
    return context.sign(goal.formula, gap(order.conclusion), [order])


def by_squaring(goal: Goal) -> Theorem:
    context, algebra = goal.context, goal.context.algebra
    roots = [(i, atom) for i, atom in goal.atoms.items() if atom.op == "sqrt"]
    varying = [(i, atom) for i, atom in roots if atom.free]
    if not varying and not all(atom.op == "var" or radicals.root_of(atom) for atom in goal.atoms.values()):
        raise Stuck("a constant root is not what makes this hard")
    for index, atom in (varying or roots)[::-1][:2]:
        parts = coefficients(goal.poly, index)
        if len(parts) == 2 and radicals.relation(context, atom):
            with suppress(Stuck):
                return _sum_of_two(goal, context, algebra.term(parts[0]), algebra.term(parts[1]) * atom)
    raise Stuck("squaring does not help")


def _sum_of_two(goal: Goal, context: Context, a: Term, b: Term) -> Theorem:
    """Whichever of the two is negative must be the smaller in size."""
    signs = context.signs(a), context.signs(b)
    for first, second, own in ((a, b, signs[0]), (b, a, signs[1])):
        if own == {-1}:
            return compared_by_squares(goal, context, -first, second)

    def both_signs(inner: Context, _: Term) -> Theorem:
        return cases(
            inner,
            at_least_zero(b, goal.strict),
            goal.formula,
            lambda c, formula: c.sign(formula, a + b),
            lambda c, _: compared_by_squares(goal, c, -b, a),
        )

    return cases(context, ZERO <= a, goal.formula, both_signs, lambda c, _: compared_by_squares(goal, c, -a, b))


def _without_roots(goal: Goal) -> Theorem:
    with suppress(Stuck, Rejected):
        return by_root_as_variable(goal)
    return by_squaring(goal)


@method(29)
def by_one_squaring(goal: Goal) -> Theorem:
    """If the monomials hold only two different products of square roots, one squaring removes them all."""
    roots = {i: atom for i, atom in goal.atoms.items() if atom.op == "sqrt"}
    products = {tuple(exponents[i] for i in roots) for exponents in goal.poly.monoms()}
    varying = any(atom.free for atom in roots.values())
    if len(products) != 2 or not varying or not is_algebraic(list(goal.atoms.values())):
        raise Stuck("one squaring does not remove every root")
    return by_squaring(goal)


@method(40)
def among_polynomials(goal: Goal) -> Theorem:
    if not is_algebraic(list(goal.atoms.values())):
        raise Stuck("slopes come first when other functions share the variables")
    return _without_roots(goal)


@method(75)
def among_other_functions(goal: Goal) -> Theorem:
    if is_algebraic(list(goal.atoms.values())):
        raise Stuck("this was tried already")
    return _without_roots(goal)
