"""A contradiction from products of facts and squares, with the weights from a linear or a semidefinite program."""

from collections.abc import Callable
from contextlib import suppress
from itertools import combinations, islice, product
from typing import Any

from flint import fmpq

from symbolic.kernel.logic import discharge, logic
from symbolic.kernel.terms import FALSE, make, negation, num
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.linear import combination
from symbolic.numerics.polynomials import Poly, plus, times
from symbolic.numerics.semidefinite import Block, vanishing
from symbolic.provers.context import Context
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.polynomial_facts import Known, System, is_algebraic
from symbolic.system.budget import Stuck

MAX_COLUMNS = 2500
MAX_BLOCKS = 150
MAX_BASIS = 36
SMALL_PROGRAM, LARGE_PROGRAM = 500, 2500
"""Unknowns in a semidefinite program."""


def refute(context: Context) -> Theorem:
    """`false`, by every search here in turn."""
    if context.enclosure.empty:
        return context.sign(FALSE)
    system = System(context)
    with suppress(Stuck):
        return _by_products(context, system, 1, 2)
    algebraic = is_algebraic(list(system.atoms.values()))
    with suppress(Stuck):
        return _by_squares(context, system, range(2 * algebraic), SMALL_PROGRAM)
    with suppress(Stuck):
        return _by_products(context, system, 3, 4)
    return _by_squares(context, system, range(5 * algebraic), LARGE_PROGRAM)


def _by_products(context: Context, system: System, *counts: int) -> Theorem:
    """From products of so many facts, and squares of binomials."""
    for count in counts:
        degree = system.top + max(0, count - 2)
        zeros = system.zeros(degree, 2) if count > 1 else system.equations
        chosen = [*zeros, *_positives(system, count, degree)]
        columns: list[dict[Any, fmpq]] = [dict(k.poly.terms()) for k in chosen]
        for column, k in zip(columns, chosen, strict=True):
            column.update({"strict": fmpq(1)} if k.op == "<" else {})
        try:
            weights = combination(columns, {"strict": fmpq(1)}, free=len(zeros))
        except Stuck:
            if len(chosen) >= MAX_COLUMNS:
                break
            continue
        return context.sign(FALSE, plus([times([num(w), chosen[j].term]) for j, w in weights.items()]), system.support)
    raise Stuck("no products of the facts contradict each other")


def _positives(system: System, count: int, degree: int) -> list[Known]:
    products = system.products(count, degree, MAX_COLUMNS)
    halves = system.words(degree // 2)[: 12 if count > 1 else 40]
    present = {exponents for k in (*products, *system.equations) for exponents in k.poly.monoms()}
    pairs = [(a, b) for a, b in combinations(halves, 2) if (a.poly * b.poly).monoms()[0] in present]
    roots = halves[1:] + [Known("", a.term - s * b.term, a.poly - s * b.poly) for a, b in pairs for s in (1, -1)]
    squares = [(Known("<=", root.term**2, root.poly**2), 2 * system.degree(root.poly)) for root in roots]
    factors = [(a, system.degree(a.poly)) for a in products[: 1 if count == 1 else 1 + len(system.signs)]]
    scaled = (a.times(square) for a, first in factors for square, second in squares if first + second <= degree)
    found = [*products, *islice(scaled, MAX_COLUMNS)]
    by_constants = (a.times(c) for a in (found if count > 1 else found[:1]) for c in system.constant_signs)
    return [*found, *islice(by_constants, MAX_COLUMNS)]


def _leading(system: System, poly: Poly) -> Poly:
    """A monomial of the highest degree, with the most deeply nested atoms."""
    nested = list(system.atoms)[::-1]
    exponents = max(poly.monoms(), key=lambda e: (sum(e), [e[i] for i in nested]))
    return poly.context().from_dict({exponents: 1})


def _by_squares(context: Context, system: System, excesses: range, most: int) -> Theorem:
    """From products of facts times sums of squares, in degrees that exceed the facts' own by so much."""
    system = system.in_roots(context)
    leading = [_leading(system, k.poly) for k in system.equations]
    for excess, count in product(excesses, (1, 2) if most == SMALL_PROGRAM else (1, 3)):
        degree = system.top + excess
        bases = [
            tuple(w.poly for w in system.words(half, 1) if not any((w.poly % m).is_zero() for m in leading))
            for half in range(degree // 2 + 1)
        ]
        if len(bases[-1]) > 2 * MAX_BASIS:
            break
        factors = system.products(count, degree, MAX_BLOCKS, repeat=False)
        if count > 1 and len(factors) <= 1 + len(system.signs):
            continue
        factors += [a.times(c) for a in factors[: 1 + len(system.signs)] for c in system.constant_signs]
        plain = len(factors)
        factors += [k.times(k) for k in system.signs if k.op == "<" and 2 * system.degree(k.poly) <= degree]
        factors = [_scaled(k) for k in factors]
        blocks = [Block(j, k.poly, bases[(degree - system.degree(k.poly)) // 2]) for j, k in enumerate(factors[:plain])]
        blocks = [b for b in blocks if len(b.basis) > 1 or factors[b.label].op != "<"]
        blocks += [Block(j, k.poly, (system.one.poly,), counted=True) for j, k in enumerate(factors) if k.op == "<"]
        if sum(len(b.basis) ** 2 for b in blocks) > 6 * most:
            continue
        zeros = [_scaled(k) for k in system.zeros(degree, 2)]
        with suppress(Stuck):
            squares, weights = vanishing(blocks, [k.poly for k in zeros], most)
            parts = [times([num(w), context.algebra.term(root) ** 2, factors[j].term]) for j, w, root in squares]
            parts += [num(w) * k.term for w, k in zip(weights, zeros, strict=True) if w]
            return context.sign(FALSE, plus(parts), system.support)
    raise Stuck("no sums of squares make the facts contradict each other")


def _scaled(known: Known) -> Known:
    size = max(map(abs, known.poly.coeffs()), default=fmpq(1))
    return Known(known.op, times([num(1 / size), known.term]), known.poly / size)


def _by_contradiction(goal: Goal, search: Callable[[Context], Theorem]) -> Theorem:
    denial = negation(goal.formula)
    context = goal.context.assuming(denial)
    absurd = context.sign(FALSE) if context.enclosure.empty else search(context)
    return logic(goal.formula, [discharge(denial, absurd)])


def _by_algebra(goal: Goal, excesses: range, most: int) -> Theorem:
    if not is_algebraic(list(goal.atoms.values())):
        raise Stuck("the atoms are related by more than algebra")
    return _by_contradiction(goal, lambda context: _by_squares(context, System(context), excesses, most))


@method(15)
def single_facts(goal: Goal) -> Theorem:
    return _by_contradiction(goal, lambda context: _by_products(context, System(context), 1))


@method(30)
def few_products(goal: Goal) -> Theorem:
    return _by_contradiction(goal, lambda context: _by_products(context, System(context), 2))


@method(31)
def squares_alone(goal: Goal) -> Theorem:
    """With no facts but the equations of the goal's own roots, the program is small even for many atoms."""
    if not is_algebraic(list(goal.atoms.values())):
        raise Stuck("the atoms are related by more than algebra")

    def search(context: Context) -> Theorem:
        system = System(context, [context.facts[make("<=" if goal.strict else "<", goal.term, 0)]])
        system.signs = system.signs[:1]
        return _by_squares(context, system, range(1), LARGE_PROGRAM)

    return _by_contradiction(goal, search)


@method(36)
def few_squares(goal: Goal) -> Theorem:
    return _by_algebra(goal, range(3), SMALL_PROGRAM)


@method(90)
def many_products(goal: Goal) -> Theorem:
    return _by_contradiction(goal, lambda context: _by_products(context, System(context), 3, 4))


@method(92)
def many_squares(goal: Goal) -> Theorem:
    return _by_algebra(goal, range(5), LARGE_PROGRAM)
