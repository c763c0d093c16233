"""Donsker and Varadhan's inequality, with a test function that is gathered from the goal or tilted at will."""

from collections.abc import Iterator
from typing import NamedTuple

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, generalize, use
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import ZERO, Term, fn, fresh, replace
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import exp, log, reals
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import by_numbers, rearranged
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import normal_fact, polynomial, tidied
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT, SHORT, move
from symbolic.provers.moves.topics.divergences.laws import as_mean, function_under, points
from symbolic.provers.moves.topics.divergences.offers import restored
from symbolic.provers.moves.topics.divergences.reading import Divergence, near
from symbolic.provers.moves.topics.divergences.variational import exponents, inequality
from symbolic.provers.moves.topics.solving import cancelled, logarithm
from symbolic.provers.steps.arithmetic import atoms

_m, _c = reals("m c")


def _divergences(place: Place, goal: Term) -> list[Divergence]:
    found = near(place.aiming(goal)) if is_comparison(goal) else []
    return [own for own in found if own.kind == "KL"]


class Gathered(NamedTuple):
    """A comparison is `0 <= scale*(KL - the mean of the function + room)`."""

    scale: Term
    function: Term
    room: Term
    means: list[Term]


def gathered(gap: Term, own: Divergence) -> Gathered | None:
    """None unless the gap is linear in the divergence and in the means under its first law."""
    first = own.laws[0]
    functions = {atom: function for atom in atoms(gap) if (function := function_under(first, atom)) is not None}
    parts = tidied(polynomial(gap, lambda part: any(atom is own.term or atom in functions for atom in atoms(part))))
    scale, rest = parts.pop((own.term,), ZERO), parts.pop((), ZERO)
    if scale is ZERO or not parts or any(len(monomial) > 1 or monomial[0] not in functions for monomial in parts):
        return None
    y = fresh("#y", points(first), [gap, first])
    body = plus([times([cancelled(-c / scale), functions[mean](y)]) for (mean,), c in parts.items()])
    return Gathered(scale, fn(y, body), cancelled(rest / scale), [mean for (mean,) in parts])


def concluded(place: Place, goal: Term, own: Divergence, found: Gathered, moment: Theorem) -> Theorem | None:
    """The goal, from `log(moment) <= room`."""
    first = own.laws[0]
    spare = own.term - first(found.function) + found.room
    small = rearranged(place, ZERO <= spare, inequality(place, own, found.function).prove(), moment)
    scaled = small and sign(ZERO <= found.scale * spare, facts=[small, place.require(ZERO < found.scale)])
    same = [as_mean(place, first, mean) for mean in found.means]
    frozen = replace(goal, {e.conclusion.args[0]: e.conclusion.args[1] for e in same})
    result = scaled and (rearranged(place, frozen, scaled) or place.knowing(scaled).prove(frozen, DIRECT))
    return result and restored(result, goal, same)


@move("<=", rank=37, effort=DIRECT)
def by_its_moment(place: Place, goal: Term, effort: int) -> Theorem | None:
    """What is left is a bound on the exponential moment of the function that was gathered."""
    for own in _divergences(place, goal):
        found = gathered(goal.args[1] - goal.args[0], own) if own.term in atoms(goal) else None
        if found and place.plausible(ZERO < found.scale):
            logarithm = inequality(place, own, found.function).formula.args[1].args[1]
            if place.plausible(logarithm <= found.room) and (
                bound := _moment_bound(place, logarithm, found.room, effort)
            ):
                return concluded(place.aiming(goal), goal, own, found, bound)
    return None


def _moment_bound(place: Place, logarithm: Term, room: Term, effort: int) -> Theorem | None:
    if found := place.prove(logarithm <= room, DIRECT):
        return found
    if not (found := deepening(place, logarithm.args[0] <= exp(room), effort)):
        return deepening(place, logarithm <= room, effort)
    return cited(place, scalar_rule(log(_m) <= _c, ZERO < _m, _m <= exp(_c)), found, m=logarithm.args[0], c=room)


def _at_each_tilt(place: Place, own: Divergence, fact: Theorem) -> Iterator[Theorem]:
    """From a bound on a moment for all t, one on the mean under the first law for all t."""
    t, inner = place.point(REAL)
    body, guards = fact.conclusion.args[0](t), list[Term]()
    while body.op == "=>":
        guards, body = [*guards, body.args[0]], body.args[1]
    if body.op not in ("<", "<="):
        return
    for function in exponents(own.laws[1], atoms(body.args[0])):
        there = inner.assuming(*guards).knowing(use(fact, [t], [*map(assume, guards)]))
        offer, bound = inequality(there, own, function), body.args[1]
        room = bound if body.args[0].op == "log" else logarithm(bound)
        mean, moment = offer.formula.args[0], offer.formula.args[1].args[1]
        found = rearranged(there, mean <= own.term + room, offer.prove(), there.require(moment <= room))
        yield from [generalize(t, discharged(normal_fact(there, found), *guards))] if found else ()


@move("< <=", rank=38, effort=SHORT)
def by_the_best_tilt(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The scalar prover chooses t."""
    general = [fact for f, fact in place.facts.items() if f.op == "forall" and f.args[0].type.parts[0] == REAL]
    for own in _divergences(place, goal) if general else ():
        if found := [each for fact in general for each in _at_each_tilt(place, own, fact)]:
            inner = place.knowing(*found)
            return by_numbers(inner, goal, effort) or inner.prove(goal, DIRECT)
    return None
