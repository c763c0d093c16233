"""Takes a comparison apart, along the shape that its sides share."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from symbolic.kernel.logic import logic
from symbolic.kernel.terms import ZERO, Term, eq, implies
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.instances import used
from symbolic.provers.steps.matching import Match
from symbolic.provers.steps.scope import split

if TYPE_CHECKING:
    from symbolic.provers.steps.search import Search


def by_parts(search: Search, goal: Term) -> Theorem | None:
    if goal.op not in ("=", "<="):
        return None
    a, b = goal.args
    if a.type.name == "->":
        found = search.prove(eq(a(x := search.variable_for(a, b)), b(x)))
        return found and rewriting.extensional(x, found)
    for lemma in search.scope.monotone:
        part = lemma.shape.parts[-1]
        match = Match(lemma).extended(part, goal) if part.op == goal.op else None
        if match and not match.missing and match.filled(part) is goal:
            facts: list[Theorem] = []
            for premise in map(match.filled, match.shape.premises):
                is_side = premise.op == "def" or premise.args[0] is ZERO
                if not (fact := (search.routinely(premise) if is_side else None) or search.prove(premise)):
                    break
                facts.append(fact)
            else:
                return split(used(match, facts))[-1]
    if found := _same_shape(search if goal.op == "=" else replace(search, open_goals=[]), a, b):
        return found if goal.op == "=" else logic(goal, [found])
    if a.type == BOOL and (forward := search.prove(implies(a, b))) and (backward := search.prove(implies(b, a))):
        return rewriting.equivalent(forward, backward)
    return None


def _same_shape(search: Search, a: Term, b: Term) -> Theorem | None:
    if (a.op, a.data) != (b.op, b.data) or not a.args or [x.type for x in a.args] != [y.type for y in b.args]:
        return None
    equations = {}
    for place, (x, y) in enumerate(zip(a.args, b.args, strict=True)):
        if x is not y:
            found = _same_shape(search, x, y) if (a.op, place) == ("@", 0) else search.prove(eq(x, y))
            if found is None:
                return None
            equations[place] = found
    return rewriting.congruent(a, equations)
