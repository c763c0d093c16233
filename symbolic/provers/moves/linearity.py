"""Compares two sides term by term: each is gathered into one sum or mean, and the search goes on inside."""

from collections.abc import Iterator
from typing import NamedTuple

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ONE, ZERO, Term, fn, make
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves.binders import Average, Binder, binder_of
from symbolic.provers.moves.closing import rearranged
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import polynomial, product_of
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import congruent
from symbolic.system.budget import Stuck


class Gathered(NamedTuple):
    """A term is the sum of these multiples of an average at these functions, and the rest."""

    parts: list[tuple[Term, Term]]
    rest: Term

    def at(self, x: Term) -> Term:
        return plus([times([c, f(x)]) for c, f in self.parts])


def gathered(term: Term, average: Average) -> Gathered:
    """Of a product of several such averages, the last is taken."""
    own = [atom for atom in atoms(term) if binder_of(atom) == average]
    parts, rest = [], []
    for monomial, c in polynomial(term, lambda part: any(atom in own for atom in atoms(part))).items():
        if chosen := [k for k, factor in enumerate(monomial) if factor in own][-1:]:
            others = monomial[: chosen[0]] + monomial[chosen[0] + 1 :]
            parts.append((times([c, product_of(others)]), average.body(monomial[chosen[0]])))
        else:
            rest.append(times([c, product_of(monomial)]))
    return Gathered(parts, plus([part for part in rest if part is not ZERO]))


def averages_in(term: Term) -> list[Average]:
    return [found for found in dict.fromkeys(map(binder_of, atoms(term))) if isinstance(found, Average)]


def _ways(place: Place, goal: Term, average: Average) -> Iterator[tuple[Gathered, Gathered, list[Theorem]]]:
    """With the rests apart, and then with them spread over the terms."""
    left, right = (gathered(side, average) for side in goal.args)
    if left.parts or right.parts:
        yield left, right, []
    if (left.parts or right.parts) and left.rest is not right.rest and average.shares:
        total = average.total(place)
        one, size = total.conclusion.args
        place.require(ZERO < size)
        shares = (side.rest if size is ONE else side.rest / size for side in (left, right))
        constant = average.body(one)
        spread = [
            [*side.parts, *[(c, constant)] * (side.rest is not ZERO)]
            for side, c in zip((left, right), shares, strict=True)
        ]
        yield Gathered(spread[0], ZERO), Gathered(spread[1], ZERO), [total]


def _term_by_term(place: Place, goal: Term, average: Average, effort: int) -> Theorem | None:
    inside = average.inside(place)
    for left, right, totals in _ways(place, goal, average):
        rests = make(goal.op, left.rest, right.rest)
        pointwise = make("=" if goal.op == "=" else "<=", left.at(inside.x), right.at(inside.x))
        if not place.plausible(rests) or (effort and not inside.place.plausible(pointwise)):
            continue
        if not (outside := place.prove(rests, min(effort, DIRECT))):
            continue
        if not (found := deepening(inside.place, pointwise, effort)):
            continue
        facts = [average.compared(place, inside, found), outside]
        if facts[0].conclusion is goal:
            return facts[0]
        for side in (left, right):
            facts.append(average.combined(place, fn(inside.x, side.at(inside.x)), side.parts))
            if totals and side.parts and side.parts[-1][1] is average.body(totals[0].conclusion.args[0]):
                facts.append(congruent(side.parts[-1][0] * totals[0].conclusion.args[0], {1: totals[0]}))
        if result := rearranged(place, goal, *facts):
            return result
    return None


def _is_size(term: Term) -> bool:
    return term.op == "sum" and term.args[0].op == "fn" and term.args[0].args[0] is ONE


@move("< <= =", rank=50, effort=DIRECT)
def term_by_term(place: Place, goal: Term, effort: int) -> Theorem | None:
    for average in averages_in(goal) if is_comparison(goal) else ():
        if all(_is_size(atom) for atom in atoms(goal) if binder_of(atom) == average):
            continue
        if found := place.attempt(lambda: _term_by_term(place, goal, average, effort)):  # noqa: B023
            return found
    return None


def under(place: Place, binder: Binder, goal: Term, effort: int) -> Theorem:
    """A comparison of two values of one operator, from that of their bodies. May raise `Stuck`."""
    inside = binder.inside(place)
    found = deepening(inside.place, make(goal.op, *(binder.body(side)(inside.x) for side in goal.args)), effort)
    if found is None:
        raise Stuck("the bodies do not compare")
    return binder.compared(place, inside, found)


@move("<= =", rank=35, effort=DIRECT)
def same_binder(place: Place, goal: Term, effort: int) -> Theorem | None:
    binder = binder_of(goal.args[0])
    return under(place, binder, goal, effort) if binder and binder == binder_of(goal.args[1]) else None
