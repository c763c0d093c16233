"""Take logarithms of both sides, or undo them."""

from math import lcm

from symbolic.kernel.logic import discharge, logic
from symbolic.kernel.terms import ZERO, Term, make, negation, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp, log
from symbolic.numerics.polynomials import coefficients, monomials, power, times
from symbolic.provers.citing import library
from symbolic.provers.context import Context, gap
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.signs import nonnegative
from symbolic.provers.scalar.simplify import simplified
from symbolic.provers.tactics import instance, last_conjunct
from symbolic.system.budget import Stuck

MAX_POWER = 16


def _order(goal: Goal, small: Term, large: Term) -> Term:
    return make("<" if goal.strict else "<=", small, large)


def logs_in_order(context: Context, small: Term, large: Term, strict: bool) -> Theorem:
    return last_conjunct(instance(context, library("log-increasing" if strict else "log-monotone"), small, large))


@method(35)
def by_products(goal: Goal) -> Theorem:
    """A constant plus rational multiples of logarithms compares two products."""
    return _by_exponentials(goal, anything=False)


@method(68)
def by_exponentials(goal: Goal) -> Theorem:
    """The same with any term for the constant, if exponentials are under the logarithms already."""
    logarithms = [atom for atom in goal.atoms.values() if atom.op == "log"]
    if all(part.op != "exp" for part in subterms(logarithms)):
        raise Stuck("exponentials would only add atoms")
    return _by_exponentials(goal, anything=True)


def _by_exponentials(goal: Goal, anything: bool) -> Theorem:
    context, algebra, rest = goal.context, goal.context.algebra, goal.poly
    weights = {}
    for index, atom in goal.atoms.items():
        parts = coefficients(rest, index)
        if atom.op == "log" and len(parts) == 2 and parts[1].is_constant():
            weights[atom.args[0]], rest = parts[1].leading_coefficient(), parts[0]
    scale = lcm(*(int(weight.q) for weight in weights.values()))
    constant = algebra.term(rest * scale)
    if (
        not weights
        or bool(constant.free) != anything
        or any(abs(weight) * scale > MAX_POWER for weight in weights.values())
    ):
        raise Stuck("this is not a sum of logarithms")
    large, small = (times(power(u, int(w * scale * d)) for u, w in weights.items() if w * d > 0) for d in (1, -1))
    large = large if constant is ZERO else large * exp(constant)
    inner = context.add(goal.prove(context, ZERO < small))
    inner = inner.add(goal.prove(inner, _order(goal, small, large)))
    ordered = logs_in_order(inner, small, large, goal.strict)
    inner, equation = simplified(inner, gap(ordered.conclusion))
    return inner.sign(goal.formula, (gap(ordered.conclusion) - gap(equation.conclusion)) / scale, [ordered, equation])


@method(55)
def by_logarithms_of_powers(goal: Goal) -> Theorem:
    """Logarithms come before derivatives when there are powers with variable exponents on one side only."""
    powers = {i for i, atom in goal.atoms.items() if atom.op == "exp" and any(t.op == "log" for t in subterms([atom]))}
    if not powers or len({tuple(pair for pair in m if pair[0] in powers) for m in monomials(goal.poly)}) > 2:
        raise Stuck("the powers do not form two products")
    return by_logarithms(goal)


@method(70)
def by_logarithms(goal: Goal) -> Theorem:
    """Where one side is a product of exponentials or factorials, compare the logarithms of the two sides."""
    context, algebra = goal.context, goal.context.algebra
    for index, atom in reversed(goal.atoms.items()):
        parts = coefficients(goal.poly, index)
        plain = atom.op == "exp" and all(t.op != "log" for t in subterms([atom])) and len(monomials(goal.poly)) > 2
        if atom.op not in ("exp", "factorial") or not atom.free or sum(not p.is_zero() for p in parts) != 2:
            continue
        a, b = algebra.term(goal.poly - parts[0]), algebra.term(-parts[0])
        large, small = (a, b) if nonnegative(context, a, strict=True) else (algebra.tidy(-b), algebra.tidy(-a))
        if (plain and goal.depth < 3) or not context.plausible(make("and", ZERO < small, ZERO < large)):
            continue
        inner = context.add(goal.prove(context, make("and", ZERO < small, ZERO < large)))
        logs = goal.prove(inner, _order(goal, log(small), log(large)))
        denial = negation(_order(goal, small, large))
        against = logs_in_order(inner.assuming(denial), large, small, not goal.strict)
        ordered = logic(denial.args[0], [logs, discharge(denial, against)])
        return inner.sign(goal.formula, gap(ordered.conclusion), [ordered])
    raise Stuck("no side is a product")
