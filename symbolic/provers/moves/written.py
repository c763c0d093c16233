"""The search as one step of a written proof."""

from symbolic.kernel.terms import Term
from symbolic.provers.moves import index
from symbolic.provers.moves.index import Index, spelled
from symbolic.provers.moves.place import Place, Shared
from symbolic.provers.moves.proving import shown
from symbolic.provers.moves.table import SHORT
from symbolic.provers.steps.argument import Argument, By, Unproved
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.messages import readable
from symbolic.system.budget import Stuck, counted

MOST_SECONDS = 200
"""By the clock that counts work. Only a guard against a search that would not end."""


def place_of(argument: Argument, *terms: Term) -> Place:
    """Where the argument stands. The variables of the terms are in use there."""
    scope, library = argument.scope, argument.library
    lemmas = [*((lemma, "routine") for lemma in scope.routine), *((spelled(x), role) for x, role in library or ())]
    fixed = scope.fixed.union(*(term.free for term in terms))
    start = Place(Shared(), index.shipped() if library is None else Index(lemmas), fixed)
    return start.knowing(*(fact.theorem for fact in reversed(scope.facts)))


def settle(argument: Argument, goal: Term | str, by: By = (), effort: int = SHORT) -> Lemma:
    """As `Argument.show`, by the search. It may use the lemmas named, and those of the argument's library."""
    formula, lemmas = argument.term(goal), [*map(spelled, argument.read(by))]
    place = place_of(argument, formula, *(value for lemma in lemmas for value in lemma.values.values()))
    try:
        with counted(MOST_SECONDS):
            return argument.keep(shown(place.with_lemmas(*lemmas), formula, effort))
    except Stuck:
        left = "".join(f"\n  open: {readable(goal)}" for _, goal in place.shared.nearest())
        raise Unproved(f"cannot show {readable(formula)}{left}") from None
