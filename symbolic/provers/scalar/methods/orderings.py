"""Put the variables in order, and write the polynomial in their successive differences."""

from itertools import pairwise

from symbolic.kernel.terms import Term, num
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import Poly, plus, power, times
from symbolic.provers.context import Context
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.tactics import cases
from symbolic.system.budget import Stuck, tick

MAX_ATOMS = 5
MAX_CASES = 130

Plan = Term | tuple[Term, "Plan", "Plan"]
"""A form with nonnegative coefficients, or a condition with a plan for when it holds and one for when it does not."""


def _plan(poly: Poly, parts: dict[int, Term], rounds: int, budget: list[int]) -> Plan:
    """The polynomial is in nonnegative parts. Each round orders them, and goes on with their differences."""

    def ordered(chain: list[int], rest: list[int], place: int) -> Plan:
        if rest and place < len(chain):
            before = ordered([*chain[:place], rest[0], *chain[place:]], rest[1:], 0)
            return parts[rest[0]] <= parts[chain[place]], before, ordered(chain, rest, place + 1)
        if rest:
            return ordered([*chain, rest[0]], rest[1:], 0)
        values, differences = list(poly.context().gens()), dict(parts)
        for low, high in pairwise(chain):
            values[high] += values[low]
            differences[high] = parts[high] - parts[low]
        return _plan(poly.compose(*values), differences, rounds - 1, budget)

    tick()
    budget[0] -= 1
    if all(c > 0 for c in poly.coeffs()):
        return plus(
            [times([num(c), *(power(parts[i], int(k)) for i, k in enumerate(e) if k)]) for e, c in poly.terms()]
        )
    if not rounds or budget[0] < 0:
        raise Stuck("a difference has a negative coefficient")
    return ordered([], list(parts), 0)


@method(35)
def by_differences(goal: Goal) -> Theorem:
    atoms = goal.atoms
    signed = all(atom.free and goal.context.enclosure.of(atom).nonnegative for atom in atoms.values())
    if not signed or not 2 <= len(atoms) <= MAX_ATOMS or sum(goal.poly.coeffs()) < 0 or len(goal.poly) > 200:
        raise Stuck("the term is not a polynomial in a few nonnegative atoms")

    def follow(context: Context, plan: Plan) -> Theorem:
        if isinstance(plan, Term):
            return context.sign(goal.formula, plan)
        condition, yes, no = plan
        return cases(context, condition, goal.formula, lambda c, _: follow(c, yes), lambda c, _: follow(c, no))

    return follow(goal.context, _plan(goal.poly, atoms, 3, [MAX_CASES]))
