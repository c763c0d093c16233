"""Closes a goal that needs no more taking apart: by algebra, arithmetic or truth tables."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import assume, discharge, logic
from symbolic.kernel.scalar import whole
from symbolic.kernel.terms import FALSE, ZERO, Term, eq, implies, negation
from symbolic.kernel.theorem import Theorem
from symbolic.provers.steps.arithmetic import Algebra, algebra_about, by_intervals
from symbolic.provers.steps.instances import bounds, is_numeric, named_facts
from symbolic.provers.steps.lemmas import Lemma

if TYPE_CHECKING:
    from symbolic.provers.steps.search import Search


def algebra_for(search: Search, *terms: Term) -> Algebra:
    laws = search.routinely if search.hard else lambda _: None
    return algebra_about(terms, partial(_nonzero, search), laws, search.unfolding)


def _nonzero(search: Search, term: Term) -> Theorem | None:
    return search.routinely(ZERO < term) or search.scope.proved.get(negation(eq(term, 0)))


def closed(search: Search, goal: Term) -> Theorem | None:
    """By algebra, intervals, a linear combination or truth tables."""
    if (search.hard or goal.op == "=") and (found := algebra_for(search, goal).step(goal)):
        return found
    named = named_facts(search, goal, search.hard)
    algebra = algebra_for(search, goal, *(fact.conclusion for fact in named)) if named else None
    if algebra and (found := next(filter(None, (algebra.step(goal, fact) for fact in named)), None)):
        return found
    if not is_comparison(goal):
        return _by_logic(search, goal, named)
    facts = [fact for fact in named if is_comparison(fact.conclusion)]
    if algebra and facts and goal.op != "<" and (found := algebra.linear(goal, facts)):
        return found
    facts += (f for f in bounds(search, [goal, *(fact.conclusion for fact in facts)]) if is_comparison(f.conclusion))
    if found := by_intervals(goal, facts):
        return found
    if facts and goal.op != "<" and (found := (algebra or algebra_for(search, goal)).linear(goal, facts)):
        return found
    return _by_logic(search, goal, [*named, *facts])


def _by_logic(search: Search, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    known = [fact.theorem for fact in search.scope.facts if fact.theorem.conclusion.op != "forall"]
    with suppress(Rejected):
        if goal.op == "integer":
            return whole(goal.args[0], [*facts, *bounds(search, [goal])])
        return logic(goal, [*facts, *known])
    return None


def by_scalars(search: Search, goal: Term) -> Theorem | None:
    if not is_numeric(goal) and goal is not FALSE:
        return None
    named = [fact for fact in named_facts(search, goal, True) if is_numeric(fact.conclusion)]
    formulas = [goal, *(fact.conclusion for fact in named)]
    return algebra_for(search, *formulas).scalar(goal, [*named, *bounds(search, formulas)])


def by_denial(search: Search, goal: Term) -> Theorem | None:
    if goal.op == "not":
        inner = replace(search, scope=search.scope.assuming(goal.args[0]), by=(*search.by, Lemma(assume(goal.args[0]))))
        found = inner.prove(FALSE)
        return found and logic(goal, [discharge(goal.args[0], found)])
    if goal.op == "or":
        found = search.prove(goal.args[0]) or search.prove(implies(negation(goal.args[0]), goal.args[1]))
        return found and logic(goal, [found])
    return None
