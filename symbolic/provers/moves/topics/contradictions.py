"""Arguments by contradiction: the other facts prove the opposite of a given about sums or means."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import discharge, logic
from symbolic.kernel.terms import Term
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves.closing import about
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import SHORT, head, move
from symbolic.provers.moves.topics.chances import Draw, law_of, opposite
from symbolic.provers.moves.topics.means import Mean, certain_event
from symbolic.provers.steps.arithmetic import atoms

MAX_DENIED = 3


def _suspects(place: Place) -> Iterator[Theorem]:
    """The facts that bound a mean, and the bound that being subgaussian puts on a variance."""
    for formula, fact in place.facts.items():
        if is_comparison(formula) and certain_event(formula) is None and any(map(law_of, atoms(formula))):
            yield fact
        elif head(formula) == "any_subgaussian":
            draw = Draw.at(place, Mean(formula.args[0].type.parts[0]))
            variance = draw.variance(formula.args[0](draw.outcome))
            yield from (each for each in about(place, variance) if each.conclusion.args[0] is variance)


@move("false", rank=72, effort=SHORT)
def against_a_mean(place: Place, goal: Term, effort: int) -> Theorem | None:
    for fact in () if place.assumed else _suspects(place):
        formula, (a, b) = fact.conclusion, fact.conclusion.args
        for denial in (a < b, b < a) if formula.op == "=" else (opposite(formula),):
            if found := place.without(formula).prove(denial, effort - 1):
                return logic(goal, [found, fact])
    return None


def _is_plain(term: Term) -> bool:
    return all(atom.op == "var" for atom in atoms(term))


def _ties(place: Place, goal: Term) -> list[Term]:
    """The givens that compare more than numbers with the goal's numbers. Lower bounds come first."""
    ties = [f for f in place.facts if f.op in ("<", "<=") and f.free & goal.free and not _is_plain(f)]
    return sorted(ties, key=lambda f: _is_plain(f.args[1]))


@move("< <=", rank=36, effort=SHORT)
def by_contraposition(place: Place, goal: Term, effort: int) -> Theorem | None:
    """For a claim about plain numbers, in which the moves about sums and means would find nothing to work on."""
    if place.assumed or place.shared.nesting > 1 or not _is_plain(goal):
        return None
    for given in _ties(place, goal)[:MAX_DENIED]:
        inner = place.remembered(("without", given), partial(place.without, given)).assuming(opposite(goal))
        if found := deepening(inner, opposite(given), effort):
            return logic(goal, [discharge(opposite(goal), found), place.facts[given]])
    return None
