"""Rewrites a goal with the author's lemmas."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from symbolic.kernel.reduction import Reducer
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import FALSE, TRUE, Term, eq, negation, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import Algebra
from symbolic.provers.steps.closing import closed
from symbolic.provers.steps.instances import completed, instance
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.matching import Match
from symbolic.provers.steps.messages import readable
from symbolic.provers.steps.scope import split

if TYPE_CHECKING:
    from symbolic.provers.steps.search import Search

_PASSES = 3


def rewrite(search: Search, term: Term) -> Theorem | None:
    """`term = other`, by one pass with the author's lemmas."""
    rules = [(Match(lemma), part) for lemma in search.by for part in lemma.shape.parts]
    return rewriting.rewritten(term, partial(_rewrite_at, search, rules), partial(_under, search, term))


def _under(search: Search, whole_term: Term, function: Term) -> Term:
    ground = (lemma.theorem.conclusion for lemma in search.by)
    return search.variable_for(function, whole_term, *ground)


def _rewrite_at(search: Search, rules: Sequence[tuple[Match, Term]], term: Term) -> Theorem | None:
    for start, part in rules:
        backwards = start.lemma.backwards
        for pattern in [part.args[backwards]] if part.op == "=" else _asserted(part, term):
            seed = None if start.is_flexible(pattern) else start.extended(pattern, term)
            for match in islice(completed(search, seed), 1) if seed else ():
                if match.filled(pattern) is term and (found := instance(search, match)):
                    fact = next(fact for fact in split(found) if fact.conclusion is match.filled(part))
                    if part.op != "=":
                        wanted = negation(term) if part.op == "not" else term
                        return rewriting.truth_value(Algebra((), (), ()).step(wanted, fact) or fact)
                    if fact.conclusion.args[0] is not fact.conclusion.args[1]:
                        return rewriting.symmetric(fact) if backwards else fact
    return None


def by_rewriting(search: Search, goal: Term) -> Theorem | None:
    """Rewrite the whole goal, or one side, and try to close what is left."""
    for places in (None, (0,), (1,)) if goal.op in ("=", "<", "<=") else (None,):
        equation, current = None, goal
        for _ in range(_PASSES if search.by else 0):
            if (step := _rewrite_sides(search, current, places)) is None:
                break
            equation, current = rewriting.transitive(equation, step) if equation else step, step.conclusion.args[1]
            if found := _reduced(current, partial(closed, replace(search, open_goals=[]))):
                return rewriting.transported(found, equation)
        if equation is None and places is None:
            break
        if equation and places is None:
            search.notes.append(f"rewriting gives {readable(current)}")
            rest = replace(search, rewrites=False, open_goals=[])
            if found := _reduced(current, rest.prove):
                return rewriting.transported(found, equation)
    return None


def by_rewritten_facts(search: Search, goal: Term) -> Theorem | None:
    """The equations among the author's lemmas rewrite the inequalities among them."""
    equations = tuple(lemma for lemma in search.by if lemma.shape.parts[0].op == "=")
    quiet, facts = replace(search, by=equations, open_goals=[], notes=[]), []
    for fact in (lemma.theorem for lemma in search.by if equations and lemma.theorem.conclusion.op in ("<", "<=")):
        if step := _rewrite_sides(quiet, fact.conclusion, None):
            facts.append(Lemma(rewriting.transported(fact, rewriting.symmetric(step))))
    return closed(replace(quiet, by=tuple(facts)), goal) if facts else None


def _rewrite_sides(search: Search, goal: Term, places: Sequence[int] | None) -> Theorem | None:
    quiet = replace(search, open_goals=[])
    if places is None and goal.op not in ("=", "<", "<="):
        return rewrite(quiet, goal)
    changed = {k: found for k in places or (0, 1) if (found := rewrite(quiet, goal.args[k]))}
    return rewriting.congruent(goal, changed) if changed else None


def _reduced(goal: Term, prove: Callable[[Term], Theorem | None]) -> Theorem | None:
    """A condition that became true or false is taken out first."""
    conditions = (part.args for part in subterms([goal]) if part.op in ("if", "not", "and", "or", "=>", "="))
    if not any(arg in (TRUE, FALSE) for args in conditions for arg in args):
        return prove(goal)
    found = prove(Reducer(())(goal))
    return found and algebra(goal, found)


def _asserted(part: Term, term: Term) -> list[Term]:
    """A fact that is not an equation rewrites its formula to true or false."""
    formula = part.args[0] if part.op == "not" else part
    if term.type != BOOL or formula in (TRUE, FALSE):
        return []
    return [formula, eq(*formula.args[::-1])] if formula.op == "=" else [formula]
