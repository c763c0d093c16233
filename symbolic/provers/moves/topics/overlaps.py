"""Which conditions can hold together. Sample points show that some can, and the scalar prover that others cannot."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import follows, generalize, logic, use
from symbolic.kernel.terms import FALSE, TRUE, Term, negation, replace, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.numerics.numeric import Point
from symbolic.numerics.polynomials import variables
from symbolic.provers.context import is_unequal
from symbolic.provers.moves.closing import facts_on
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT, ROUTINE
from symbolic.provers.moves.topics.chances import opposite
from symbolic.provers.scalar.samples import points
from symbolic.provers.steps.arithmetic import atoms, is_atom
from symbolic.provers.steps.instances import is_numeric
from symbolic.system.budget import Stuck, tick

MAX_CONDITIONS = 7
TRIES = 30
ROUGH = 100
"""Bits. A point that was rounded onto a boundary must not pass for one that is strictly within."""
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
        self._names = {atom: var(f"_{k}") for k, atom in enumerate(atoms(*arithmetic, *self._known))}
        self._sampled: dict[Case, bool] = {}

    def cases(self, within: Term = TRUE, chosen: Case = (), sampled: bool = False) -> Iterator[Case]:
        """Those that are not shown impossible, or only those that have a sample point. Each decides every condition."""
        tick()
        if follows(FALSE, [within, *chosen, *(reason.conclusion for reason in self.reasons)]):
            return
        arithmetic = tuple(filter(_is_arithmetic, chosen))
        if sampled and arithmetic and not self._has_point(arithmetic):
            return
        if reason := self._against(arithmetic):
            self.reasons.append(reason)
        elif len(chosen) == len(self.conditions):
            yield chosen
        else:
            for side in (condition := self.conditions[len(chosen)], opposite(condition)):
                yield from self.cases(within, (*chosen, side), sampled)

    def allows(self, formula: Term) -> bool:
        """Whether it is seen to hold somewhere. That takes no proof."""
        return not self.place.plausible(negation(formula)) or next(self.cases(formula, (), True), None) is not None

    def exclude(self, formula: Term) -> None:
        """Finds the reasons why the formula cannot hold. May raise `Stuck`."""
        if self.allows(formula) or next(self.cases(formula), None) is not None:
            raise Stuck("a case is left")

    def _has_point(self, case: Case) -> bool:
        if case not in self._sampled:
            formulas = [replace(formula, self._names) for formula in (*case, *self._known)]
            strict = [formula for formula in formulas if formula.op in ("<", "not")]
            found = (Point(point.values, ROUGH) for point in points(formulas, variables(*formulas), TRIES))
            self._sampled[case] = any(all(map(point.truth, strict)) for point in found)
        return self._sampled[case]

    def _against(self, case: Case) -> Theorem | None:
        """That the last condition of the case cannot hold with some of the others."""
        if not case or self._has_point(case):
            return None
        smaller = ((*others, case[-1]) for size in range(len(case)) for others in combinations(case[:-1], size))
        least = next(part for part in smaller if not self._has_point(part))
        found = self._in_general(least) or _impossible(self.place, least)
        return found or (_impossible(self.place, case) if least != case else None)

    def _in_general(self, case: Case) -> Theorem | None:
        """With a variable for each root, logarithm and exponential that two conditions share, if that is enough."""
        parts = [term for condition in case for term in _functions(condition)]
        place, names = self.place, {}
        for term in dict.fromkeys(term for term in parts if parts.count(term) > 1):
            names[term], place = place.point(REAL)
        general = tuple(replace(condition, names) for condition in case)
        if not names or self._has_point(general) or not (found := _impossible(place, general)):
            return None
        for term, name in names.items():
            found = use(generalize(name, found), [term])
        return found


def _functions(term: Term) -> list[Term]:
    if term.op in ("sqrt", "log", "exp"):
        return [term]
    return [] if is_atom(term) else [*dict.fromkeys(part for arg in term.args for part in _functions(arg))]


def _impossible(place: Place, case: Case) -> Theorem | None:
    """The scalar prover takes a goal apart further than it does a fact, so the largest condition is denied."""
    largest = sorted(case, key=lambda condition: -condition.depth)[:2]
    for effort, denied in product((ROUTINE, DIRECT), largest):
        others = [condition for condition in case if condition is not denied]
        if found := (place.assuming(*others) if others else place).prove(opposite(denied), effort):
            return discharged(found, *others)
    return None


def entailed(place: Place, formula: Term) -> Theorem:
    """A combination of conditions, since no case breaks it. May raise `Stuck`."""
    overlaps = Overlaps(place, [formula])
    overlaps.exclude(negation(formula))
    return logic(formula, overlaps.reasons)
