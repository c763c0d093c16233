"""Proves a whole claim: its conditions for having a value, and then its conclusion."""

from collections.abc import Sequence

from symbolic.kernel.claims import Claim
from symbolic.kernel.logic import assume, logic
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import FALSE, Term
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves import index, table, words
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.place import Oracle, Place, Shared
from symbolic.provers.steps.lemmas import Lemma
from symbolic.system.budget import Stuck


class Open(Stuck):
    def __init__(self, goal: Term) -> None:
        super().__init__("a goal is left")
        self.goal = goal


def prepare() -> None:
    """What every search needs, so that no claim's time pays for it."""
    table.load()
    index.shipped()


def shown(place: Place, goal: Term, effort: int) -> Theorem:
    """A goal that may hold any words. Raises `Open` if there is no proof."""
    found = deepening(place, words.plain(goal), effort)
    if found is None:
        raise Open(goal)
    return words.folded(goal, found)


class Prover:
    """It keeps what it has found from one effort to the next."""

    def __init__(self, claim: Claim, oracle: Oracle | None = None, lemmas: Sequence[Lemma] = ()) -> None:
        shared = Shared(oracle) if oracle else Shared()
        start = Place(shared, index.shipped(), frozenset(claim.variables))
        self.claim, self._domain = claim, dict[Term, Theorem]()
        self.place = start.with_lemmas(*map(index.spelled, lemmas)).knowing(*map(assume, claim.hypotheses))

    def derivation(self, effort: int) -> Theorem:
        for condition in self.claim.domain:
            if condition not in self._domain:
                self._domain[condition] = found = shown(self.place, condition, effort)
                self.place = self.place.knowing(found)
        return logic(
            self.claim.goal, [*self._domain.values(), shown(self.place, expand(self.claim.conclusion), effort)]
        )

    def contradiction(self, effort: int) -> Theorem:
        return shown(self.place, FALSE, effort)
