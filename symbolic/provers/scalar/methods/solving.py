"""Solve a fact for what stands under its exponential, logarithm or root, so that it bounds a variable."""

from collections.abc import Iterator
from contextlib import suppress

from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import discharge, logic
from symbolic.kernel.terms import ZERO, make, negation
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp
from symbolic.numerics.polynomials import coefficients, solved
from symbolic.provers.context import Context, at_least_zero, gap
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.methods.logarithms import logs_in_order
from symbolic.provers.scalar.signs import cancelled, factored, nonnegative, require
from symbolic.provers.scalar.simplify import simplified
from symbolic.provers.tactics import instance
from symbolic.system.budget import Stuck

_FUNCTIONS = ("exp", "log", "sqrt")


def _sides(context: Context, fact: Theorem) -> Iterator[Theorem]:
    """The fact as `atom <= value` or `value <= atom`, for each of those functions that it is linear in."""
    algebra, ratio = context.algebra, context.algebra.of(gap(fact.conclusion))
    for index, atom in algebra.atoms(ratio.top).items():
        parts = coefficients(ratio.top, index)
        if atom.op in _FUNCTIONS and atom.free and len(parts) == 2 and not parts[0].is_zero():
            for direction in (1, -1):
                weight = algebra.tidy(direction * algebra.term(parts[1]) / algebra.term(ratio.bottom))
                if positive := nonnegative(context, weight, strict=True):
                    inner = context.add(positive)
                    value = inner.algebra.tidy(-algebra.term(parts[0]) / algebra.term(parts[1]))
                    order = make(fact.conclusion.op, *(value, atom)[::direction])
                    if not atom.free <= value.free:
                        yield inner.sign(order, gap(fact.conclusion) / weight, [fact])


def _inverted(context: Context, order: Theorem) -> Theorem:
    (a, b), strict = order.conclusion.args, order.conclusion.op == "<"
    if "sqrt" in (a.op, b.op) and not {"exp", "log"} & {a.op, b.op}:
        inner, equation = simplified(context.add(order), b**2 - a**2)
        form = (b - a) * ((b - a) + 2 * a) - gap(equation.conclusion)
        return inner.sign(
            at_least_zero(equation.conclusion.args[0], strict), form, [require(context, ZERO <= a), order, equation]
        )
    if "exp" in (a.op, b.op):
        positive = context.add(order)
        if not nonnegative(context, a, strict=True):
            raise Stuck("the smaller side is not positive")
        positive = positive.add(positive.sign(ZERO < b, gap(order.conclusion) + a, [require(context, ZERO < a)]))
        logs = logs_in_order(positive, a, b, strict)
        inner, equation = simplified(positive, gap(logs.conclusion))
        result = at_least_zero(equation.conclusion.args[0], strict)
        return inner.sign(result, gap(logs.conclusion) - gap(equation.conclusion), [logs, equation])
    low, high = (side.args[0] if side.op == "log" else exp(side) for side in (a, b))
    denial = negation(make(order.conclusion.op, low, high))
    against = logs_in_order(context.assuming(denial), high, low, not strict)
    undone = [instance(context, "log-exp", side) for side in (a, b) if side.op != "log"]
    flipped = context.convert(make(against.conclusion.op, b, a), against, undone)
    return logic(denial.args[0], [order, discharge(denial, flipped)])


@method(58)
def by_solving_facts(goal: Goal) -> Theorem:
    context = goal.context
    for fact in goal.context.numeric:
        formula = fact.conclusion
        atoms = context.algebra.atoms(context.algebra.of(gap(formula)).top) if formula.op in ("<", "<=") else {}
        related = [atom for atom in atoms.values() if atom.op in _FUNCTIONS and atom.free & goal.term.free]
        rest = context.dropping(formula)
        if related and not nonnegative(rest, gap(formula), formula.op == "<"):
            lean = cancelled(context, fact)
            for order in _sides(context, lean):
                with suppress(Stuck, Rejected):
                    rest = rest.add(_inverted(rest, order), lean)
                    context = rest.dropping(formula)
    if context.facts.keys() <= goal.context.facts.keys():
        raise Stuck("no fact can be solved")
    return goal.prove(context, goal.formula)


@method(12)
def by_cancelling_facts(goal: Goal) -> Theorem:
    """A product of known sign, all of whose factors but one are positive, gives the sign of that one."""
    context = goal.context
    for fact in goal.context.numeric:
        formula = fact.conclusion
        if formula.op in ("<", "<=") and formula.free & goal.term.free:
            factors = goal.context.algebra.factors(goal.context.algebra.of(gap(formula)))[1]
            unknown = factored(context.dropping(formula), gap(formula)).unknown if len(factors) > 1 else []
            if len(unknown) == 1 and any(solved(unknown[0], x) for x in unknown[0].free):
                context = context.add(cancelled(context, fact))
    if context is goal.context:
        raise Stuck("no fact has a factor to cancel")
    return goal.solver(context, goal.formula, goal.depth)
