"""Cases at the edges of the definitions: an empty sum, a binomial coefficient that is zero, a power of zero."""

from collections.abc import Iterator

from symbolic.kernel.terms import ZERO, Term
from symbolic.kernel.theorem import Theorem
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.signs import evident
from symbolic.provers.sums.shapes import parts_of
from symbolic.provers.tactics import cases
from symbolic.system.budget import Stuck


def _edges(goal: Goal) -> Iterator[tuple[Term, Term]]:
    for atom in parts_of(goal.term, "binomial"):
        yield from ((ZERO, atom.args[1]), (atom.args[1], atom.args[0]))
    for atom in (*parts_of(goal.term, "series"), *parts_of(goal.term, "product")):
        yield goal.context.algebra.tidy(atom.args[1] - 1), atom.args[2]
    for atom in parts_of(goal.term, "^"):
        if goal.context.algebra.of(atom.args[0]).constant == 0:
            yield atom.args[1], ZERO


@method(1)
def by_edge_cases(goal: Goal) -> Theorem:
    for low, high in _edges(goal):
        if not evident(goal.context, low <= high) and not evident(goal.context, high < low):
            return cases(goal.context, low <= high, goal.formula, goal.prove)
    raise Stuck("no edge is in doubt")
