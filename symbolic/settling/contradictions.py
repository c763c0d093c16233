"""Finds a contradiction by proving, from all the givens but one, that this one fails.

The others have instances as a rule, and these show which denial is worth an attempt, and guide it.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symbolic.kernel.claims import Claim
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, logic, use
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import FALSE, ONE, TRUE, ZERO, Term, conjuncts, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.provers.moves import index, words
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.place import Place, Shared
from symbolic.provers.moves.topics.means import certain_event
from symbolic.refuters.models import Models
from symbolic.system.budget import Stuck, limited, remaining, tick

_SUBGAUSSIAN = ("subgaussian", "any_subgaussian")


def by_denial(claim: Claim, effort: int) -> Theorem:
    """Raises `Stuck` if there is no proof."""
    givens = [part for given in claim.given for part in conjuncts(expand(given))]
    facts = [logic(part, [assume(whole)]) for whole in claim.hypotheses for part in conjuncts(whole)]
    suspects = [fact for fact in facts if fact.conclusion in givens and _can_be_denied(fact.conclusion)]
    for suspect in sorted(suspects, key=_rank):
        tick()
        others = tuple(given for given in givens if given is not suspect.conclusion)
        if (models := Models(replace(claim, given=others, conclusion=TRUE))).has_instances:
            start = Place(Shared(models.plausible), index.shipped(), frozenset(claim.variables))
            place = start.knowing(*(fact for fact in facts if fact is not suspect))
            spelled = words.opened(suspect, {*words.TRANSPARENT, *_SUBGAUSSIAN})
            with suppress(Stuck), limited(remaining() / 2):
                return _denied(place, spelled, [ONE, -ONE, ZERO, *claim.integers], effort)
    raise Stuck("no given is denied by the others")


def _can_be_denied(formula: Term) -> bool:
    if formula.op == "def":
        return formula.data.name in _SUBGAUSSIAN
    if formula.op == "forall":
        return not any(part.op in ("integrable", "measurable") for part in subterms([formula]))
    return is_comparison(formula) and certain_event(formula) is None


def _rank(fact: Theorem) -> tuple[bool, int]:
    """The denial of a strict relation is a weak one, as most lemmas are. Bounds on mere parameters come last."""
    formula = fact.conclusion
    return formula.op != "<" or formula.depth < 3, -formula.depth


def _denied(place: Place, suspect: Theorem, values: list[Term], effort: int) -> Theorem:
    """What else the suspect says, such as that its means exist, may be used against its comparisons."""
    parts = [*_parts(place, suspect, values)]
    place = place.knowing(*(part for part in parts if not is_comparison(part.conclusion)))
    for fact in (part for part in parts if is_comparison(part.conclusion)):
        a, b = fact.conclusion.args
        for denial in {"<": [b <= a], "<=": [b < a], "=": [b < a, a < b]}[fact.conclusion.op]:
            if place.plausible(denial) and (found := deepening(place, denial, effort)):
                return logic(FALSE, [fact, found])
    raise Stuck("the given is not denied")


def _parts(place: Place, fact: Theorem, values: list[Term]) -> Iterator[Theorem]:
    """Its conjuncts, with these values for its quantifiers."""
    formula = fact.conclusion
    if formula.op == "and":
        yield from (each for part in formula.args for each in _parts(place, logic(part, [fact]), values))
    elif formula.op == "=>" and (guard := place.prove(formula.args[0])):
        yield from _parts(place, use(fact, facts=[guard]), values)
    elif formula.op == "forall" and formula.args[0].type.parts[0] == REAL:
        yield from (each for value in values for each in _parts(place, use(fact, [value]), values))
    else:
        yield fact
