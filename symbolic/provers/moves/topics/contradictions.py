"""Givens about means that cannot all hold: the others prove the opposite of one of them."""

from collections.abc import Iterator

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import logic
from symbolic.kernel.terms import Term
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves.closing import about
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import SHORT, head, move
from symbolic.provers.moves.topics.chances import Draw, law_of, opposite
from symbolic.provers.moves.topics.means import Mean, certain_event
from symbolic.provers.steps.arithmetic import atoms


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
