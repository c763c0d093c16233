"""Donsker and Varadhan's inequality. Its test function is that of a moment in hand, or is gathered from the goal."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, generalize, use
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import ONE, ZERO, Term, fn, fresh, make, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import exp, log, reals
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import by_numbers, in_normal_form, rearranged
from symbolic.provers.moves.estimates import steps
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import normal_fact, polynomial, tidied
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT, SHORT, Step, estimate, move
from symbolic.provers.moves.topics.chances import tidy
from symbolic.provers.moves.topics.divergences.laws import as_mean, function_under, integrand, points, thawed
from symbolic.provers.moves.topics.divergences.offers import Offer, offered, restored
from symbolic.provers.moves.topics.divergences.reading import Divergence, closed_parts, near
from symbolic.provers.moves.topics.information.comparing import by_known_numbers
from symbolic.provers.moves.topics.solving import cancelled, logarithm
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import chained, transitive

_m, _c = reals("m c")


def exponents(law: Term, terms: list[Term]) -> list[Term]:
    """The functions of which one of the terms is the exponential moment under the law."""
    functions = (function for term in terms if (function := integrand(law, term)) is not None)
    bodies = ((y, function(y)) for function in functions for y in [fresh("#y", points(law), [function])])
    return [*dict.fromkeys(fn(y, body.args[0]) for y, body in bodies if body.op == "exp")]


def inequality(place: Place, own: Divergence, function: Term) -> Offer:
    return offered(place, "donsker-varadhan", own, f=function)[0]


def _in_own_terms(place: Place, own: Divergence, function: Term) -> Offer:
    """The inequality, with its mean as a claim would write it."""
    offer = inequality(place, own, function)
    mean, bound = offer.formula.args
    if (written := thawed(own.laws[0], mean)) is mean:
        return offer
    return Offer(written <= bound, lambda: transitive(as_mean(place, own.laws[0], written), offer.prove()))


def _with_moments(place: Place) -> list[tuple[Divergence, Offer]]:
    """The inequality, for each KL divergence and each moment under its second law that are in hand."""

    def collect() -> list[tuple[Divergence, Offer]]:
        pairs = (
            (own, f) for own in near(place) if own.kind == "KL" for f in exponents(own.laws[1], closed_parts(place))
        )
        return [(own, _in_own_terms(place, own, function)) for own, function in pairs]

    return place.remembered(("with moments", place.targets), collect)


def _multiple(term: Term, own: Divergence, offer: Offer) -> tuple[Term, Term] | None:
    """The factor and the rest, if the term is a multiple of the inequality's larger side plus what has neither part."""
    both = own.term, offer.formula.args[1].args[1]
    parts = tidied(polynomial(term, lambda part: not {*both}.isdisjoint(subterms([part]))))
    scale, other = (parts.pop((part,), ZERO) for part in both)
    rest = parts.pop((), ZERO)
    return (scale, rest) if scale is other is not ZERO and not parts else None


def _scaled(place: Place, offer: Offer, scale: Term, goal: Term) -> Theorem | None:
    return rearranged(place, goal, next(slopes(place, scale * offer.formula.args[0], 1)).carry(offer.prove()))


@estimate("KL finite_KL I + -")
def by_a_moment(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """The divergence gives way to the mean less the log moment. Where the two are added, that cancels."""
    for own, offer in () if up else _with_moments(place):
        mean, logarithm = offer.formula.args[0], offer.formula.args[1].args[1]
        if term is own.term:
            yield Step(mean - logarithm, "<=", partial(_scaled, place, offer, ONE, mean - logarithm <= term), 0.8)
        elif (found := _multiple(term, own, offer)) and place.prove(ZERO <= found[0]):
            new = plus([part for part in (times([found[0], mean]), found[1]) if part is not ZERO])
            yield Step(new, "<=", partial(_scaled, place, offer, found[0], new <= term), 0.3)


def _divergences(place: Place, goal: Term) -> list[Divergence]:
    found = near(place.aiming(goal)) if is_comparison(goal) else []
    return [own for own in found if own.kind == "KL"]


def _without_either(place: Place, goal: Term, own: Divergence, offer: Offer, effort: int) -> Theorem | None:
    """If the divergence and the log moment cancel, what is left is about the first law alone."""
    (small, large), gone = goal.args, {own.term, offer.formula.args[1].args[1]}
    if gone.isdisjoint(subterms([small])):
        for step in steps(place, large, False):
            if gone.isdisjoint(subterms([step.new])) and offer.formula.args[0] in atoms(step.new):
                first = deepening(place, make(goal.op, small, step.new), effort)
                return first and (last := step.prove()) and chained(first, last)
    elif (found := _multiple(large - small, own, offer)) and place.prove(ZERO <= found[0]):
        scale, rest = found
        first = deepening(place, make(goal.op, tidy(-rest), times([scale, offer.formula.args[0]])), effort)
        return first and rearranged(place, goal, first, next(slopes(place, scale * ONE, 1)).carry(offer.prove()))
    return None


@move("< <=", rank=36, effort=DIRECT)
def under_the_first_law(place: Place, goal: Term, effort: int) -> Theorem | None:
    aiming = place.aiming(goal)
    pairs = _with_moments(aiming) if is_comparison(goal) else []
    return next(filter(None, (_without_either(aiming, goal, *pair, max(effort, SHORT)) for pair in pairs)), None)


@move("< <=", rank=41, effort=SHORT)
def with_a_moment(place: Place, goal: Term, effort: int) -> Theorem | None:
    for _, offer in _with_moments(place.aiming(goal)) if is_comparison(goal) and effort == SHORT else ():
        moment = offer.formula.args[1].args[1].args[0]
        tangent = cited(place, scalar_rule(log(_m) <= _m - 1, ZERO < _m), place.require(ZERO < moment), m=moment)
        inner = place.knowing(offer.prove(), tangent)
        if found := in_normal_form(inner, goal, DIRECT) or by_known_numbers(inner, goal):
            return found
    return None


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
    frozen = replace(goal, dict(equation.conclusion.args for equation in same))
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
    body, guards = fact.conclusion.args[0](t), []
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
