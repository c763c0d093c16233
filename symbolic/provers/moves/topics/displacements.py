"""A vector that moves by given steps is at its start plus the sum of the steps."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, arrow
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move
from symbolic.provers.moves.topics.members import (
    at_index,
    members,
    offset,
    offsets_in,
    recurrences,
    restated,
    stated,
    tidy,
    with_tidy_indices,
)
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.moves.topics.summands import following
from symbolic.provers.moves.topics.vector_equations import at_coordinate
from symbolic.provers.moves.topics.vectors import DIM, VECTOR, parts_of
from symbolic.provers.steps import rewriting


def _is_followed(place: Place, family: Term, goal: Term) -> bool:
    """Whether the goal or a given bound has it at a running index. Then the proof goes step by step."""
    bounds = [f for f in map(stated, place.facts) if f.op in ("<", "<=") and f.args[0] is not ZERO]
    vectors = (part.args[0] for part in subterms([goal, *bounds]) if part.op == "@" and part.args[1].type == DIM)
    return any(u.op == "@" and u.args[0] is family and u.args[1].loose for u in vectors)


def _displacement(place: Place, recurrence: Theorem, w: Term, m: Term, n: Term) -> Theorem | None:
    """`w[n] = w[m] + a sum`, over the indices at which the recurrence is stated. May raise `Stuck`."""
    top = offsets_in(recurrence.conclusion)[w][-1]
    j, there = place.point(DIM)
    series = Series(tidy(m + 1 - top), tidy(n - top))
    inside = k, inner = series.inside(there)
    now, before = (w(tidy(k + shift)) for shift in (top, top - 1))
    if not (each := at_index(inner, recurrence, k)) or each.conclusion.op != "=" or each.conclusion.args[0] is not now:
        return None
    parts = parts_of(each.conclusion.args[1])
    if parts.pop(before, None) is not ONE:
        return None
    step, a = plus([times([c, u(j)]) for u, c in parts.items()]), fn(k, -before(j))
    ends = series.cite(there, "series/telescope", a=a)
    summed = series.compared(there, inside, following(inner, eq(a(k) - a(k + 1), step), at_coordinate(each, j)))
    total = following(
        there, eq(w(n, j), w(m, j) + series.of(fn(k, step))), restated(with_tidy_indices(ends.conclusion), ends), summed
    )
    return rewriting.extensional(j, total)


def _moved(place: Place, recurrence: Theorem, w: Term, m: Term, n: Term) -> Place | None:
    equation = _displacement(place, recurrence, w, m, n)
    return place.without(recurrence.conclusion).knowing(equation) if equation else None


def _ends(place: Place, goal: Term, w: Term) -> Iterator[tuple[Term, Term]]:
    """An index that the goal has, after an earlier one that the goal or a fact has."""
    own, told = ([at for t in terms for family, at in members(t) if family is w] for terms in ([goal], place.facts))
    for n in (n for n in own if n.free.isdisjoint(place.points)):
        yield from ((m, n) for m in dict.fromkeys(own + told) if offset(n, m) is None and place.prove(m <= n))


@move("< <= =", rank=32, effort=DIRECT)
def as_a_sum_of_steps(place: Place, goal: Term, effort: int) -> Theorem | None:
    for recurrence in recurrences(place) if is_comparison(goal) else ():
        for w in offsets_in(recurrence.conclusion):
            if not isinstance(w, Term) or w.type != arrow(REAL, VECTOR) or _is_followed(place, w, goal):
                continue
            for m, n in _ends(place, goal, w):
                if inner := place.remembered(("moved", recurrence, m, n), partial(_moved, place, recurrence, w, m, n)):
                    return deepening(inner, goal, effort)
    return None
