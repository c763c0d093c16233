"""Put a value or a bound in the place of a sum or a factorial, and finish with what is left."""

from collections import defaultdict
from contextlib import suppress
from functools import partial

from symbolic.kernel.logic import discharge, logic
from symbolic.kernel.terms import ZERO, Operand, Term, make, negation, num, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import log
from symbolic.numerics.polynomials import Monomial, coefficients, monomials, plus
from symbolic.provers.citing import library
from symbolic.provers.context import Context, at_least_zero, gap
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.signs import evident, require
from symbolic.provers.scalar.simplify import simplified
from symbolic.provers.sums.shapes import counts
from symbolic.provers.sums.steps import in_simplest_form
from symbolic.provers.tactics import Prover, instance, last_conjunct
from symbolic.system.budget import Stuck, limited, remaining

REAL_SHARE = 0.8


def cited(context: Context, name: str, *terms: Operand, by: Prover = require) -> Theorem:
    """The relation that a lemma states, without the conditions under which it has a value."""
    return last_conjunct(instance(context, library(name), *terms, by=by))


def rewritten(goal: Goal, equation: Theorem) -> Theorem:
    """Prove the goal with the atom on the left of the equation replaced."""
    atom, value = equation.conclusion.args
    result = goal.solver(goal.context, replace(goal.formula, {atom: value}), goal.depth)
    return goal.context.convert(goal.formula, result, [equation])


def weight(goal: Goal, index: int) -> tuple[int, Term]:
    """The sign and the size of the coefficient of an atom in which the goal is linear."""
    algebra, parts = goal.context.algebra, coefficients(goal.poly, index)
    for direction in (1, -1) if len(parts) == 2 else ():
        size = algebra.term(direction * parts[1])
        if evident(goal.context, ZERO <= size):
            return direction, size
    raise Stuck("the goal does not plainly move one way with the atom")


def after_paying(goal: Goal, size: Term, bound: Theorem) -> Theorem:
    """Prove what is left of the goal when a nonnegative multiple of a known inequality is taken away."""
    context, part = goal.context, size * gap(bound.conclusion)
    rest = context.algebra.tidy(goal.term - part)
    result = as_products(context, at_least_zero(rest, goal.strict), goal.prove)
    return context.sign(goal.formula, part + rest, [bound, result, require(context, ZERO <= size)])


def sides(context: Context, term: Term, ops: tuple[str, ...]) -> tuple[Term, Term] | None:
    """(small, large), if the term is the difference of two positive multiples of products of such atoms."""
    algebra = context.algebra
    ratio = algebra.of(term)
    groups: dict[Monomial, list[Term]] = defaultdict(list)
    for monomial, c in monomials(ratio.top).items():
        word = tuple((i, e) for i, e in monomial if algebra.field.atoms[i].op in ops and algebra.field.atoms[i].free)
        groups[word].append(num(c) * algebra.monomial(monomial))
    if len(groups) == 2:
        a, b = (plus(group) / algebra.term(ratio.bottom) for group in groups.values())
        for small, large in ((algebra.tidy(-a), algebra.tidy(b)), (algebra.tidy(-b), algebra.tidy(a))):
            if evident(context, ZERO < small) and evident(context, ZERO < large):
                return small, large
    return None


def by_their_logarithms(context: Context, goal: Term, small: Term, large: Term, by: Prover) -> Theorem:
    """A comparison whose gap is `large - small`, from the same comparison of their logarithms."""
    logs, order = by(context, make(goal.op, log(small), log(large))), make(goal.op, small, large)
    name = "log-monotone" if goal.op == "<" else "log-increasing"
    against = instance(context.assuming(negation(order)), library(name), large, small)
    return context.sign(goal, gap(order), [logic(order, [logs, discharge(negation(order), against)])])


def over_the_reals(context: Context, goal: Term, by: Prover) -> Theorem:
    """Where the goal counts nothing, forget the sums and factorials, and at first that variables are integers."""
    if counts(goal):
        return by(context, goal)
    plain = Context({formula: fact for formula, fact in context.facts.items() if not counts(formula)})
    real = Context({formula: fact for formula, fact in plain.facts.items() if formula.op != "integer"})
    if any(part.op == "log" and part.free for part in subterms([goal])) and real.plausible(goal):
        with limited(REAL_SHARE * remaining()), suppress(Stuck):
            return by(real, goal)
    return by(plain, goal)


def as_products(context: Context, goal: Term, by: Prover) -> Theorem:
    """Prove an inequality, by logarithms if its sides are products of powers."""
    inner, equation = simplified(context, gap(goal))
    simpler, real = make(goal.op, 0, equation.conclusion.args[0]), partial(over_the_reals, by=by)
    with suppress(Stuck):
        if pair := sides(inner, gap(simpler), ("exp",)):
            result = by_their_logarithms(inner, simpler, *pair, partial(in_simplest_form, by=real))
            return inner.sign(goal, gap(equation.conclusion) + gap(simpler), [equation, result])
    return real(context, goal)
