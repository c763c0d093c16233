"""Which conditions can hold together. Sample points show that some can, and the scalar prover that others cannot."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import follows, logic
from symbolic.kernel.terms import FALSE, TRUE, Term, negation, replace, var
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import variables
from symbolic.provers.context import is_unequal
from symbolic.provers.moves.closing import facts_on
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT
from symbolic.provers.moves.topics.chances import opposite
from symbolic.provers.scalar.samples import points
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.instances import is_numeric
from symbolic.system.budget import Stuck, tick

MAX_CONDITIONS = 7
TRIES = 30
Case = tuple[Term, ...]
"""Conditions, or their opposites, that hold together."""
_CONNECTIVES = ("not", "and", "or", "=>")


def conditions_of(*formulas: Term) -> list[Term]:
    """What the connectives join. Of a strict comparison, it is the opposite."""
    found: list[Term] = []
    for formula in formulas:
        if formula.op in _CONNECTIVES:
            found += conditions_of(*formula.args)
        elif formula not in (TRUE, FALSE):
            found.append(opposite(formula) if formula.op == "<" else formula)
    return [*dict.fromkeys(found)]


def _is_arithmetic(formula: Term) -> bool:
    return (is_comparison(formula) or is_unequal(formula)) and is_numeric(formula)


class Overlaps:
    def __init__(self, place: Place, formulas: Sequence[Term]) -> None:
        """Raises `Stuck` if the formulas have too many conditions."""
        own = {*conditions_of(*formulas)}
        logical = {f: fact for f, fact in place.facts.items() if f.op != "forall" and own & {*conditions_of(f)}}
        self.place, self.conditions = place, conditions_of(*formulas, *logical)
        if len(self.conditions) > MAX_CONDITIONS:
            raise Stuck("there are too many conditions")
        self.reasons = [*logical.values()]
        """They rule out every case that is left out."""
        arithmetic = [*filter(_is_arithmetic, self.conditions)]
        self._known = [fact.conclusion for fact in facts_on(place, arithmetic)]
        self._names = {atom: var(f"v{k}") for k, atom in enumerate(atoms(*arithmetic, *self._known))}
        self._sampled: dict[Case, bool] = {}

    def cases(self, within: Term = TRUE, chosen: Case = ()) -> Iterator[Case]:
        """Those that are not shown impossible, with a truth value for every condition."""
        tick()
        if follows(FALSE, [within, *chosen, *(reason.conclusion for reason in self.reasons)]):
            return
        if reason := self._against(tuple(filter(_is_arithmetic, chosen))):
            self.reasons.append(reason)
        elif len(chosen) == len(self.conditions):
            yield chosen
        else:
            for side in (condition := self.conditions[len(chosen)], opposite(condition)):
                yield from self.cases(within, (*chosen, side))

    def _has_point(self, case: Case) -> bool:
        if case not in self._sampled:
            formulas = [replace(formula, self._names) for formula in (*case, *self._known)]
            strict = [formula for formula in formulas if formula.op in ("<", "not")]
            found = points(formulas, variables(*formulas), TRIES)
            self._sampled[case] = any(all(map(point.truth, strict)) for point in found)
        return self._sampled[case]

    def _against(self, case: Case) -> Theorem | None:
        """That the last condition of the case cannot hold with some of the others."""
        if not case or self._has_point(case):
            return None
        smaller = ((*others, case[-1]) for size in range(len(case)) for others in combinations(case[:-1], size))
        least = next(part for part in smaller if not self._has_point(part))
        return _impossible(self.place, least) or (_impossible(self.place, case) if least != case else None)


def _impossible(place: Place, case: Case) -> Theorem | None:
    """The scalar prover takes a goal apart further than it does a fact, so the largest condition is denied."""
    for denied in sorted(case, key=lambda condition: -condition.depth)[:2]:
        others = [condition for condition in case if condition is not denied]
        if found := (place.assuming(*others) if others else place).prove(opposite(denied), DIRECT):
            return discharged(found, *others)
    return None


def entailed(place: Place, formula: Term) -> Theorem:
    """A combination of conditions, since no case breaks it. May raise `Stuck`."""
    overlaps = Overlaps(place, [formula])
    if next(overlaps.cases(negation(formula)), None) is not None:
        raise Stuck("a case may break it")
    return logic(formula, overlaps.reasons)
