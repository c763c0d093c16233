"""Bounds on a whole sum over a range, used on a comparison that is linear in it, or anywhere in a chain."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from symbolic.kernel.normal_form import Ratio
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, make, num, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp
from symbolic.numerics.polynomials import Algebra, coefficients, over, plus
from symbolic.provers.context import gap
from symbolic.provers.moves.binders import binder_of
from symbolic.provers.moves.closing import by_scalars, facts_on, rearranged
from symbolic.provers.moves.linearity import averages_in, gathered, term_by_term
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import polynomial
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, Step, move
from symbolic.provers.moves.topics.cases import after, coefficient
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.steps.arithmetic import atoms
from symbolic.system.budget import Stuck

Bounds = Callable[[Place, Series, Term], Iterable[Step]]
"""Steps up from the sum of a function."""


def factors_of(body: Term, x: Term) -> tuple[Term, ...]:
    """Of a body in normal form."""
    parts = polynomial(body, lambda part: x in part.free)
    return next(iter(parts)) if [*parts.values()] == [ONE] else ()


def cancelling(ring: Algebra, term: Term, slack: Term) -> dict[Term, Term]:
    """For each atom of the same degree in both, the multiple of the slack that cancels its highest power."""
    own, other, found = ring.of(term), ring.of(slack), {}
    for index, atom in ring.atoms(own.top).items():
        a, b = coefficients(own.top, index), coefficients(other.top, index)
        if len(a) == len(b) > 1:
            top, bottom = (
                -ring.of(ring.term(a[-1]) * ring.term(other.bottom)),
                ring.of(ring.term(b[-1]) * ring.term(own.bottom)),
            )
            found[atom] = ring.fraction(top * Ratio(bottom.bottom, bottom.top))
    return found


def multiple_of(place: Place, c: Term, fact: Theorem) -> Theorem | None:
    """That this multiple of the fact's gap is 0, or routinely nonnegative."""
    part = c * gap(fact.conclusion)
    if fact.conclusion.op == "=":
        return sign(eq(0, part), facts=[fact])
    positive = place.prove(ZERO <= c)
    return positive and sign(ZERO <= part, facts=[fact, positive])


def following(place: Place, goal: Term, *facts: Theorem) -> Theorem:
    """The goal is a linear combination of the facts. Raises `Stuck` if not."""
    if found := rearranged(place, goal, *facts):
        return found
    raise Stuck("the facts do not add up to the goal")


def by_bounding(bounds: Bounds, place: Place, goal: Term, effort: int, then: Place | None = None) -> Theorem | None:
    """All sums over one range go to the smaller side, as one. What is left may be shown at a place with fewer facts."""
    for series in (average for average in averages_in(goal) if isinstance(average, Series)):
        left, right = (gathered(side, series) for side in goal.args)
        whole = left._replace(parts=[*left.parts, *((-c, f) for c, f in right.parts)])
        k = series.inside(place).x
        function = fn(k, whole.at(k))
        for step in bounds(place, series, function) if whole.parts else ():
            rest = make(goal.op, left.rest + step.new, right.rest)
            found = deepening(then or place, rest, effort) if place.plausible(rest) else None
            if found and (link := place.attempt(step.prove)):
                return following(place, goal, found, link, series.combined(place, function, whole.parts))
    return None


def as_steps(bounds: Bounds, place: Place, term: Term, up: bool) -> Iterator[Step]:
    """A step down is one up from the opposite sum."""
    series, f = Series(*term.args[1:]), term.args[0]
    if up:
        yield from bounds(place, series, f)
        return
    k = series.inside(place).x

    def prove(step: Step) -> Theorem | None:
        found, opposite = step.prove(), series.combined(place, fn(k, -f(k)), [(num(-1), f)])
        return found and following(place, -step.new <= term, found, opposite)

    for step in bounds(place, series, fn(k, -f(k))):
        yield Step(-step.new, "<=", partial(prove, step), step.cost)


def added_up(place: Place, series: Series, pointwise: Theorem, *parts: Term) -> list[Theorem]:
    """A comparison inside, summed, and its right side as the sums of these functions. May raise `Stuck`."""
    found = series.compared(place, series.inside(place), pointwise)
    return [found, series.combined(place, series.body(found.conclusion.args[1]), [(ONE, f) for f in parts])]


def as_one_sum(place: Place, term: Term) -> Iterator[tuple[Series, Term]]:
    """The term as the sum of a function over a range. What stands outside of sums is shared out among the terms."""
    for series in (average for average in averages_in(term) if isinstance(average, Series)):
        whole, k = gathered(term, series), series.inside(place).x
        if whole.parts and (whole.rest is ZERO or place.prove(ZERO < series.count)):
            yield series, fn(k, plus([whole.at(k), over(whole.rest, series.count)]))


@move("< <= =", rank=57, effort=DIRECT)
def with_its_definition(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A name for a sum gives way to the sum."""
    for formula, fact in place.facts.items():
        name, value = formula.args if formula.op == "=" else (ZERO, ZERO)
        if name in goal.free - value.free and any(atom.op == "series" for atom in atoms(value)):
            return after(place.remembered(("without", formula), partial(place.without, formula)), goal, fact, effort)
    return None


@move("<=", rank=48, effort=DIRECT)
def by_their_ratio(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A bound on the difference of the logarithms of two averages is one on their ratio, which holds term by term."""
    logs = [part for part in subterms([goal]) if part.op == "log" and not part.loose and binder_of(part.args[0])]
    if len(logs) != 2 or binder_of(logs[0].args[0]) != binder_of(logs[1].args[0]):
        return None
    for top, bottom in (logs, logs[::-1]):
        size, rest = coefficient(goal, top) or (ZERO, ZERO)
        if place.prove(ZERO < size):
            apart = Algebra([ZERO < size]).tidy(rest / size - bottom)
            ratio = top.args[0] <= exp(apart) * bottom.args[0]
            found = None if bottom in subterms([apart]) else term_by_term(place, ratio, effort)
            return found and by_scalars(place, goal, facts_on(place, [goal], [found]), effort)
    return None
