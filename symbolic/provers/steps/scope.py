"""What is known at one place in a proof about sums, and what has been tried there."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from symbolic.kernel.logic import assume, logic
from symbolic.kernel.printer import bound_name
from symbolic.kernel.terms import Term, conjuncts, fresh, var
from symbolic.kernel.theorem import Theorem
from symbolic.provers.steps.lemmas import Lemma


def split(theorem: Theorem) -> list[Theorem]:
    parts = conjuncts(theorem.conclusion)
    return [logic(part, [theorem]) for part in parts] if len(parts) > 1 else [theorem]


@dataclass(frozen=True)
class Scope:
    routine: Sequence[Lemma]
    """Library theorems that settle side conditions without being named."""
    monotone: Sequence[Lemma]
    """Library theorems that take a comparison apart."""
    facts: tuple[Lemma, ...] = ()
    fixed: frozenset[Term] = frozenset()
    """The variables of the claim and of the hypotheses. No fact is about all their values."""
    proved: dict[Term, Theorem] = field(default_factory=dict)
    failed: dict[Hashable, int] = field(default_factory=dict)
    """With the most fuel that was tried."""
    bounds: dict[Term, list[Theorem]] = field(default_factory=dict)

    def knowing(self, *lemmas: Lemma) -> Scope:
        facts = [
            part
            for lemma in lemmas
            for part in (map(Lemma, split(lemma.theorem)) if lemma.theorem.conclusion.op == "and" else [lemma])
        ]
        proved = self.proved | {fact.theorem.conclusion: fact.theorem for fact in facts}
        return replace(self, facts=(*facts[::-1], *self.facts), proved=proved, failed={}, bounds={})

    def assuming(self, *formulas: Term) -> Scope:
        fixed = self.fixed.union(*(formula.free for formula in formulas))
        return replace(self.knowing(*(Lemma(assume(formula)) for formula in formulas)), fixed=fixed)

    def variable_for(self, function: Term, beside: Iterable[Term] = (), wished: Iterable[Term] = ()) -> Term:
        """A variable to open a binder with: one that the author's lemmas mention, or else a conventional one."""
        type_, terms = function.type.parts[0], [function, *beside]
        taken = {x.data for term in (*terms, *self.fixed) for x in term.free}
        names = sorted(x.data for x in wished if x.type == type_ and x.data not in taken)
        if not names and type_.name == "O":
            return fresh("o", type_, [*terms, *self.fixed])
        return var(names[0] if names else bound_name(type_, taken), type_)
