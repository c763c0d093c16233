"""Closes a goal that needs no more taking apart: by algebra, arithmetic or truth tables."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import assume, discharge, logic
from symbolic.kernel.scalar import whole
from symbolic.kernel.terms import FALSE, ZERO, Term, eq, implies, negation, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.provers.steps.arithmetic import Algebra, by_intervals
from symbolic.provers.steps.instances import bounds, is_numeric, named_facts
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.scope import split
from symbolic.provers.steps.unfolding import unfolded

if TYPE_CHECKING:
    from symbolic.provers.steps.search import Search


def algebra_for(search: Search, *terms: Term) -> Algebra:
    parts = [term for term in subterms(terms) if term.args]
    bottoms = dict.fromkeys(t.args[1] for t in parts if t.op == "/" and not t.args[1].loose)
    nonzero = (_nonzero(search, bottom) for bottom in bottoms if bottom.op != "num")
    weights = [t.args[0] for t in parts if t.op == "def" and t.data.name == "E" and not t.args[0].loose]
    totals = (_total(search, weight) for weight in dict.fromkeys(weights) if search.hard)
    result = Algebra(tuple(filter(None, nonzero)), (), search.unfolding)
    for total in filter(None, totals):
        with suppress(Rejected):
            more = replace(result, equations=(*result.equations, total))
            result = more if more.sums else result
    return result


def _nonzero(search: Search, term: Term) -> Theorem | None:
    return search.routinely(ZERO < term) or search.scope.proved.get(negation(eq(term, 0)))


def _total(search: Search, weight: Term) -> Theorem | None:
    fact = search.routinely(DEFINITIONS["dist"](weight))
    return fact and split(unfolded(fact, ("dist",)))[1]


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
