"""Write the polynomial in the distances of its atoms from their bounds, and see only nonnegative coefficients."""

from contextlib import suppress
from math import comb

from flint import fmpq

from symbolic.kernel.limits import Rejected
from symbolic.kernel.terms import Term, num
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.numeric import Point
from symbolic.numerics.polynomials import Poly, coefficients, plus, power, times
from symbolic.provers.context import Context
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.methods.bisection import cut
from symbolic.provers.tactics import cases
from symbolic.system.budget import Stuck, tick

MAX_TERMS = 400
MAX_PIECES = 120
MAX_LEVELS = 24


@method(10)
def by_corners(goal: Goal) -> Theorem:
    """On a bounded range these are Bernstein's coefficients, and on a half line Taylor's."""
    atoms = [(i, atom) for i, atom in goal.atoms.items() if atom.free]
    budget = [MAX_TERMS]

    def written(poly: Poly, rest: list[tuple[int, Term]]) -> Term:
        budget[0] -= 1
        term = goal.context.algebra.term(poly)
        if budget[0] < 0 or (not rest and not goal.context.enclosure.of(term).nonnegative):
            raise Stuck("a coefficient is negative")
        if not rest or poly.is_zero():
            return term
        atom, parts = rest[0][1], coefficients(poly, rest[0][0])
        lo, hi = (None if end[0] else end[1] for end in goal.context.enclosure.of(atom))
        degree = len(parts) - 1
        if lo is None and hi is None:
            if any(not part.is_zero() for part in parts[1::2]):
                raise Stuck(f"{atom} has no bound")
            pieces = [(part, power(atom, k)) for k, part in enumerate(parts)]
        else:
            start, way = fmpq(hi if lo is None else lo), -1 if lo is None else 1
            distance = atom if start == 0 and way > 0 else atom - num(start) if way > 0 else num(start) - atom
            taylor = [
                way**k * sum(comb(j, k) * start ** (j - k) * parts[j] for j in range(k, degree + 1))
                for k in range(degree + 1)
            ]
            pieces = [(c, power(distance, k)) for k, c in enumerate(taylor)]
            if lo is not None and hi is not None and lo < hi:
                pieces = [
                    (
                        sum(comb(degree - j, k - j) * (hi - lo) ** (j - degree) * taylor[j] for j in range(k + 1)),
                        power(distance, k) * power(num(hi) - atom, degree - k),
                    )
                    for k in range(degree + 1)
                ]
        return plus([times([written(c, rest[1:]), basis]) for c, basis in pieces if not c.is_zero()])

    try:
        return goal.context.sign(goal.formula, written(goal.poly, atoms))
    except Rejected:
        raise Stuck("the coefficients do not show a strict sign") from None


def _subdivided(goal: Goal, sizes: range) -> Theorem:
    """On small enough pieces, a positive polynomial has positive coefficients."""
    unknowns, budget = list(goal.atoms.values()), [MAX_PIECES]
    if len(unknowns) not in sizes or any(x.op != "var" for x in unknowns):
        raise Stuck("the term is not a polynomial in so many variables")

    def piece(context: Context, level: int) -> Theorem:
        tick()
        with suppress(Stuck):
            return by_corners(goal.within(context))
        budget[0] -= 1
        centre = Point({x: cut(context.enclosure.of(x)) for x in unknowns})
        if budget[0] < 0 or level > MAX_LEVELS or centre.sign(goal.term) < 0:
            raise Stuck("the pieces do not get positive coefficients")
        x = unknowns[level % len(unknowns)]
        return cases(context, x <= num(centre.values[x]), goal.formula, lambda inner, _: piece(inner, level + 1))

    return piece(goal.context, 0)


@method(26)
def by_intervals_of_one_variable(goal: Goal) -> Theorem:
    return _subdivided(goal, range(1, 2))


@method(82)
def by_cells(goal: Goal) -> Theorem:
    return _subdivided(goal, range(2, 4))
