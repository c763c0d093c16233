"""Chains of estimates. Instances of the givens rule out each step that gives away too much."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import logic
from symbolic.kernel.terms import Term, make, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves.estimates import steps
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, LONG, SHORT, Step, move
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms
from symbolic.system.budget import tick

WIDTH = {SHORT: 10, LONG: 60, LONG + 1: 400}
"""How many goals a search looks at, by effort."""
MAX_COST = 6.0


@dataclass(eq=False)
class _Node:
    goal: Term
    cost: float = 0.0
    origin: "tuple[_Node, int, Step] | None" = None
    """The goal before, the side that was changed, and how."""
    link: Theorem | None = None
    is_dead: bool = False

    def path(self) -> Iterator["_Node"]:
        yield self
        if self.origin:
            yield from self.origin[0].path()


def _distance(place: Place, goal: Term) -> float:
    """A guess at the steps that are left. An atom is cheap if both sides have it, or a fact does."""
    told = place.remembered("told", lambda: {*atoms(*filter(is_comparison, place.facts))})
    left, right = ({atom for atom in atoms(side) if atom.op != "var"} for side in goal.args)
    strange = sum(0.4 if atom in told else 1.0 for atom in left ^ right)
    return 0.8 * strange + 0.2 * len(left & right) + 0.01 * sum(1 for _ in subterms([goal]))


@move("< <= =", rank=70, effort=SHORT)
def by_chain(place: Place, goal: Term, effort: int) -> Theorem | None:
    if not is_comparison(goal) or all(atom.op == "var" for atom in atoms(goal)):
        return None
    order, seen, aiming = count(), {goal}, place.aiming(goal)
    queue, width, best = [(0.0, next(order), _Node(goal))], WIDTH[effort], (_distance(place, goal), goal)
    while queue and width:
        tick()
        node = heappop(queue)[-1]
        if any(each.is_dead for each in node.path()) or not place.plausible(node.goal):
            continue
        width -= 1
        if node.origin:
            found = place.prove(node.goal, DIRECT) or (_near(place, node, effort))
            if found and (result := _unwound(place, node, found)):
                return result
            if found:
                continue
            best = min(best, (_distance(place, node.goal), node.goal), key=lambda pair: pair[0])
        for side in (0, 1) if width else ():
            for step in steps(aiming, node.goal.args[side], None if goal.op == "=" else side == 0):
                new = make(goal.op, *(step.new if k == side else old for k, old in enumerate(node.goal.args)))
                if new not in seen and node.cost + step.cost <= MAX_COST:
                    seen.add(new)
                    child = _Node(new, node.cost + step.cost, (node, side, step))
                    heappush(queue, (0.6 * child.cost + _distance(place, new), next(order), child))
    place.shared.leave(place, best[1])
    return None


def _near(place: Place, node: _Node, effort: int) -> Theorem | None:
    """A long search gives its first steps a short one of their own, which may go under binders."""
    return place.prove(node.goal, SHORT) if effort > LONG and node.cost <= 1.2 else None


def _unwound(place: Place, node: _Node, found: Theorem) -> Theorem | None:
    """The first goal, from a proof of this one. A step that cannot be proved is not tried again."""
    for each in reversed([*node.path()]):
        if each.origin and not each.link:
            each.link = place.attempt(each.origin[2].prove)
            if each.link is None:
                place.note("no proof of the step to", each.goal)
                each.is_dead = True
                return None
    for each in node.path():
        if each.origin and each.link:
            found = _before(each.origin[0].goal, each.origin[1], each.link, found)
    return found


def _before(goal: Term, side: int, link: Theorem, found: Theorem) -> Theorem:
    if link.conclusion.op == "=":
        return rewriting.transported(found, rewriting.congruent(goal, {side: link}))
    return rewriting.chained(found, link) if side else rewriting.chained(link, found)


@move("<=", rank=38, effort=DIRECT)
def same_operation(place: Place, goal: Term, effort: int) -> Theorem | None:
    """Two values of one monotone operation, from their arguments."""
    a, b = goal.args
    if (a.op, a.data) != (b.op, b.data) or all(atom.op == "var" for atom in atoms(goal)):
        return None
    differing = [k for k, (x, y) in enumerate(zip(a.args, b.args, strict=True)) if x is not y]
    current, found = a, None
    for k in differing:
        if not (slope := next(slopes(place, current, k), None)):
            return None
        inner = make("<=", *(a.args[k], b.args[k])[:: 1 if slope.rises else -1])
        link = slope.carry(place.require(inner, effort))
        current, found = link.conclusion.args[1], rewriting.chained(found, link) if found else link
    return found and logic(goal, [found])
