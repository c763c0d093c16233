"""Proves one step from the lemmas that the author names, and its side conditions from what is known."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from symbolic.kernel.logic import assume, discharge, generalize, logic
from symbolic.kernel.terms import TRUE, Term, negation
from symbolic.kernel.theorem import Theorem
from symbolic.provers.steps.arithmetic import Algebra
from symbolic.provers.steps.closing import by_denial, by_scalars, closed
from symbolic.provers.steps.instances import by_conclusion
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.messages import readable
from symbolic.provers.steps.parts import by_parts
from symbolic.provers.steps.rules import by_rewriting, by_rewritten_facts
from symbolic.provers.steps.scope import Scope, split

FUEL = 9
"""How many lemmas may be chained, each for a premise of the last."""


@dataclass(frozen=True)
class Search:
    scope: Scope
    by: tuple[Lemma, ...] = ()
    unfolding: tuple[str, ...] = ()
    hard: bool = True
    """Whether comparisons may be taken apart, and handed to the scalar prover. Side conditions are tried without."""
    fuel: int = FUEL
    rewrites: bool = True
    open_goals: list[tuple[Search, Term]] = field(default_factory=list, compare=False)
    """The parts that failed, innermost first."""
    notes: list[str] = field(default_factory=list, compare=False)

    def prove(self, goal: Term) -> Theorem | None:
        scope, key = self.scope, (goal, self.by, self.unfolding, self.hard, self.rewrites)
        if goal in scope.proved or scope.failed.get(key, 0) >= self.fuel:
            return scope.proved.get(goal)
        scope.failed[key] = FUEL + 1  # A goal must not become its own premise.
        found = self._introduce(goal) if goal.op in ("forall", "=>", "and") else self._attempt(goal)
        if found is None and goal.op == "and" and self.hard:
            found = closed(self, goal)
        scope.failed[key] = self.fuel
        if found is not None:
            scope.proved[goal] = found
        elif self.hard and goal.op not in ("forall", "=>", "and") and not (goal.op == "=" and goal.args[0].type.parts):
            self.open_goals.append((self, goal))
        return found

    def routinely(self, goal: Term) -> Theorem | None:
        return Search(self.scope, hard=False, fuel=self.fuel - 1).prove(goal)

    def assuming(self, formula: Term) -> Search:
        """An assumption also rewrites, unless it only orders two numbers."""
        new = [Lemma(part) for part in split(assume(formula)) if part.conclusion.op not in ("<", "<=", "def")]
        return replace(self, scope=self.scope.assuming(formula), by=(*self.by, *(new if self.hard else ())))

    def by_cases(self, goal: Term, conditions: Sequence[Term]) -> Theorem | None:
        if not conditions:
            return self.prove(goal)
        parts = []
        for case in (conditions[0], negation(conditions[0])):
            inner = replace(self, scope=self.scope.assuming(case), by=(*self.by, Lemma(assume(case))))
            if (found := inner.by_cases(goal, conditions[1:])) is None:
                self.notes.append(f"this is the case {readable(case)}")
                return None
            parts.append(discharge(case, found))
        return logic(goal, parts)

    def variable_for(self, function: Term, *beside: Term) -> Term:
        wished = (x for lemma in self.by for term in lemma.values.values() for x in term.free)
        return self.scope.variable_for(function, beside, wished)

    def _introduce(self, goal: Term) -> Theorem | None:
        first = goal.args[0]
        if goal.op == "forall":
            found = self.prove(first(x := self.variable_for(first)))
            return found and generalize(x, found)
        if goal.op == "=>":
            found = self.assuming(first).prove(goal.args[1])
            return found and discharge(first, found)
        parts = [part] if (part := self.prove(first)) else []
        return logic(goal, [*parts, last]) if parts and (last := self.prove(goal.args[1])) else None

    def _attempt(self, goal: Term) -> Theorem | None:
        if goal is TRUE or (goal.op in ("=", "<=") and goal.args[0] is goal.args[1]):
            return Algebra((), (), ()).step(goal)
        found = by_conclusion(self, goal) or closed(self, goal)
        if found or not self.hard:
            return found
        found = (by_rewriting(self, goal) or by_rewritten_facts(self, goal)) if self.rewrites else None
        return found or by_parts(self, goal) or by_denial(self, goal) or by_scalars(self, goal)
