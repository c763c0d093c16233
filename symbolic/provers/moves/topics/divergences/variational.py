"""Donsker and Varadhan's inequality, where the goal or a fact has the moment of the test function."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, fresh, make, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import log, reals
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import in_normal_form, rearranged
from symbolic.provers.moves.estimates import steps
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, SHORT, Step, estimate, move
from symbolic.provers.moves.topics.chances import tidy
from symbolic.provers.moves.topics.divergences.laws import E, as_mean, drawn, integrand, points, thawed
from symbolic.provers.moves.topics.divergences.offers import Offer, offered, with_equal
from symbolic.provers.moves.topics.divergences.reading import Divergence, closed_parts, divergences, near
from symbolic.provers.moves.topics.information.comparing import by_known_numbers
from symbolic.provers.moves.topics.sources import facts_using
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import chained, transitive

(_m,) = reals("m")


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


def _originals(place: Place, information: Term, o: Term) -> dict[Term, Term]:
    """Each random thing that a fact gives the law of one side of the information, with that side."""
    sides, found = information.args[1:], dict[Term, Term]()
    for formula in (fact.conclusion for fact in facts_using(place, "finite_same")):
        pair = [sampled[1] for law in formula.args if (sampled := drawn(law))] if uses(formula, "finite_same") else []
        for copy, side in permutations(pair, 2):
            found |= {copy(o): side(o)} if side in sides and copy not in sides else {}
    return found


def _at_copies(place: Place, own: Divergence, moment: Term) -> Iterator[Offer]:
    """The inequality for an information, if the moment is of independent copies of its sides."""
    mu, o = own.term.args[0], fresh("#o", own.term.args[0].type.parts[0], [moment, own.term])
    body = moment.args[1](o) if uses(moment, "E") and moment.args[0] is mu else ZERO
    if body.op == "exp" and (joint := replace(body, _originals(place, own.term, o))) is not body:
        for function in exponents(own.laws[0], [E(mu, fn(o, joint))]):
            offer = inequality(place, own, function)
            same = eq(offer.formula.args[1].args[1].args[0], moment)
            if place.plausible(same):
                yield with_equal(place, offer, same)


def _with_moments(place: Place) -> list[tuple[Divergence, Offer]]:
    """The inequality, for each KL divergence and each moment under its second law that are in hand."""

    def collect() -> Iterator[tuple[Divergence, Offer]]:
        for own in (own for own in near(place) if own.kind == "KL"):
            yield from ((own, _in_own_terms(place, own, f)) for f in exponents(own.laws[1], closed_parts(place)))
        for own in divergences(place.targets) if facts_using(place, "finite_same") else ():
            moments = closed_parts(place) if uses(own.term, "I") else []
            yield from ((own, offer) for moment in moments for offer in _at_copies(place, own, moment))

    return place.remembered(("with moments", place.targets), lambda: [*collect()])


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
