"""What is known at one place in a proof, and the way to prove something there."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import assume, discharge, generalize, logic, use
from symbolic.kernel.printer import bound_name
from symbolic.kernel.terms import TRUE, Term, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import Type
from symbolic.provers.context import conjuncts
from symbolic.provers.moves import table, words
from symbolic.provers.moves.index import Index
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.rewriting import symmetric, transported
from symbolic.system.budget import Stuck, tick

Oracle = Callable[[Sequence[Term], Sequence[Term], Term], bool]
"""Takes variables beyond the claim's, assumptions and a formula. False if an instance of the givens breaks it."""
MAX_NESTING = 36
_T = TypeVar("_T")


@dataclass
class Shared:
    """What all the places of one search have in common."""

    oracle: Oracle = lambda *_: True
    proved: dict[Term, list[Theorem]] = field(default_factory=dict)
    left: dict[int, tuple[Place, Term]] = field(default_factory=dict)
    """Where the latest chain of estimates came nearest to an end, for each depth in the proof."""
    spent: dict[tuple[Term, frozenset[Term]], float] = field(default_factory=dict)
    """The seconds in which the scalar prover did not show a goal from some facts. Infinite if it gave up sooner."""
    nesting: int = 0
    asking: int = 0
    trace: bool = field(default_factory=lambda: os.environ.get("BOUNDCERT_DEBUG") == "moves")

    def leave(self, place: Place, goal: Term) -> None:
        self.left[self.nesting] = place, goal

    def nearest(self) -> list[tuple[Place, Term]]:
        """What the outermost chain left, if there was one. The inner ones are about steps that may not serve."""
        return [self.left[depth] for depth in sorted(self.left)[:1]]


@dataclass(eq=False)
class Place:
    """Immutable but for what it remembers. Its facts and its goals have the transparent words spelled out."""

    shared: Shared
    index: Index
    """The quantified facts, and then the library."""
    fixed: frozenset[Term]
    """The variables in use."""
    facts: dict[Term, Theorem] = field(default_factory=dict)
    hypotheses: frozenset[Term] = frozenset()
    points: tuple[Term, ...] = ()
    assumed: tuple[Term, ...] = ()
    """These two hold the variables and the assumptions that the proof has added to the claim's."""
    targets: tuple[Term, ...] = ()
    """Terms from which a lemma may take values that matching leaves open."""
    _memory: dict[Hashable, Any] = field(default_factory=dict)
    _failed: dict[Term, int] = field(default_factory=dict)

    def remembered(self, key: Hashable, compute: Callable[[], _T]) -> _T:
        if key not in self._memory:
            self._memory[key] = compute()
        return self._memory[key]  # type: ignore[no-any-return]

    def guarded(self, key: Hashable, meanwhile: _T, compute: Callable[[], _T]) -> _T:
        """As `remembered`, for work that may ask for its own result, and then gets `meanwhile`."""
        if key not in self._memory:
            self._memory[key] = meanwhile
            try:
                found = compute()
            finally:
                del self._memory[key]
            self._memory[key] = found
        return self._memory[key]  # type: ignore[no-any-return]

    def _with(self, **changes: Any) -> Place:
        return Place(**{**vars(self), "_memory": {}, "_failed": {}, **changes})

    def knowing(self, *theorems: Theorem) -> Place:
        """Conjunctions are split, also under quantifiers, and each part brings its consequences."""
        place = self._with(
            hypotheses=self.hypotheses.union(*(theorem.hypotheses for theorem in theorems)),
            fixed=self.fixed.union(*(theorem.conclusion.free for theorem in theorems)),
        )
        new = [part for theorem in theorems for part in place._parts(words.opened(theorem))]
        while new := [fact for fact in {f.conclusion: f for f in new}.values() if fact.conclusion not in place.facts]:
            general = [(Lemma(fact), None) for fact in new if fact.conclusion.op in ("forall", "=>")]
            index = Index(general, place.index) if general else place.index
            place = place._with(facts=place.facts | {fact.conclusion: fact for fact in new}, index=index)
            new = [part for fact in new for more in place._consequences(fact) for part in place._parts(more)]
        return place

    def with_lemmas(self, *lemmas: Lemma) -> Place:
        hypotheses = self.hypotheses.union(*(lemma.theorem.hypotheses for lemma in lemmas))
        return self._with(index=Index(((lemma, None) for lemma in lemmas), self.index), hypotheses=hypotheses)

    def assuming(self, *formulas: Term) -> Place:
        return self.remembered(
            ("assuming", formulas),
            lambda: self._with(assumed=(*self.assumed, *formulas)).knowing(*map(assume, formulas)),
        )

    def without(self, formula: Term) -> Place:
        """For a move that has drawn all it can from this fact."""
        return self._with(facts={other: fact for other, fact in self.facts.items() if other is not formula})

    def aiming(self, *targets: Term) -> Place:
        """The same place, with the same memory."""
        return Place(**{**vars(self), "targets": targets})

    def point(self, type_: Type) -> tuple[Term, Place]:
        """A new variable, and the place where it is in use."""
        x = var(bound_name(type_, {"o", *(y.data for y in self.fixed)}), type_)  # a lemma takes `o` for its outcome
        return x, self.using(x)

    def using(self, x: Term) -> Place:
        """Where this new variable is in use."""
        return self.remembered(x, lambda: self._with(fixed=self.fixed | {x}, points=(*self.points, x)))

    def plausible(self, formula: Term) -> bool:
        return self.remembered(("plausible", formula), lambda: self.shared.oracle(self.points, self.assumed, formula))

    def known(self, goal: Term) -> Theorem | None:
        found = (theorem for theorem in self.shared.proved.get(goal, ()) if theorem.hypotheses <= self.hypotheses)
        return self.facts.get(goal) or next(found, None)

    def prove(self, goal: Term, effort: int = table.ROUTINE) -> Theorem | None:
        """By the first move that serves. Raises `Stuck` only when time is up."""
        if found := self.known(goal):
            return found
        shared, before = self.shared, self._failed.get(goal, -1)
        if before >= effort or shared.nesting >= MAX_NESTING:
            return None
        self._failed[goal] = table.LONGEST if effort else effort  # A goal must not become its own premise.
        shared.nesting += 1
        try:
            found = self._by_moves(goal, effort)
            before = effort
        finally:
            shared.nesting -= 1
            self._failed[goal] = before
        if found:
            shared.proved.setdefault(goal, []).append(found)
        return found

    def require(self, goal: Term, effort: int = table.DIRECT) -> Theorem:
        """Raises `Stuck` if there is no proof, which ends the move in hand and no more."""
        if found := self.prove(goal) or self.prove(goal, effort):
            return found
        raise Stuck(f"cannot show {goal}" if self.shared.trace else "a premise is open")

    def attempt(self, run: Callable[[], _T]) -> _T | None:
        """None if it is stuck, or the kernel rejects a step."""
        try:
            return run()
        except (Stuck, Rejected, RecursionError) as error:
            tick()
            self.note("gave up:", error)
            return None

    def note(self, *parts: object) -> None:
        if self.shared.trace:
            print("  " * self.shared.nesting, *(str(part)[:300] for part in parts))

    def _by_moves(self, goal: Term, effort: int) -> Theorem | None:
        tick()
        if equation := self._plainer(goal):
            found = self.prove(equation.conclusion.args[1], effort)
            return found and transported(found, equation)
        if effort:
            self.note(f"[{effort}]", goal)
            if not self.plausible(goal):
                return None
        for move in table.move.of(goal, effort):
            if found := self.attempt(lambda: move(self, goal, effort)):  # noqa: B023
                if found.conclusion is not goal or not found.hypotheses <= self.hypotheses:
                    raise AssertionError(f"{move.__name__} did not prove {goal}")
                if effort:
                    self.note("by", move.__name__)
                return found
        return None

    def _plainer(self, formula: Term) -> Theorem | None:
        found = (self.attempt(partial(rule, self, formula)) for rule in table.plainer.of(formula))
        return self.remembered(("plainer", formula), lambda: next(filter(None, found), None))

    def _through(self, fact: Theorem, inner: Callable[[Place, Theorem], Iterator[Theorem]]) -> Iterator[Theorem]:
        """What `inner` gives for the body of a quantified fact, quantified again."""
        formula = fact.conclusion
        if formula.op == "forall":
            x, place = self.point(formula.args[0].type.parts[0])
            yield from (generalize(x, part) for part in place._through(use(fact, [x]), inner))
        elif formula.op == "=>":
            guards = [*conjuncts(formula.args[0])]
            premise = (
                assume(guards[0]) if guards == [formula.args[0]] else logic(formula.args[0], [*map(assume, guards)])
            )
            facts = self.facts | {guard: assume(guard) for guard in guards}
            place = self._with(facts=facts, hypotheses=self.hypotheses.union(guards))
            yield from (discharged(part, *guards) for part in place._through(use(fact, facts=[premise]), inner))
        else:
            yield from inner(self, fact)

    def _parts(self, fact: Theorem) -> Iterator[Theorem]:
        def split(place: Place, body: Theorem) -> Iterator[Theorem]:
            parts = [*conjuncts(body.conclusion)]
            if parts == [body.conclusion]:
                equation = place._plainer(body.conclusion)
                yield transported(body, symmetric(equation)) if equation else body
            else:
                yield from (each for part in parts if part is not TRUE for each in place._parts(logic(part, [body])))

        found = [*self._through(fact, split)]
        return iter([fact] if [part.conclusion for part in found] == [fact.conclusion] else found)

    def _consequences(self, fact: Theorem) -> Iterator[Theorem]:
        def drawn(place: Place, body: Theorem) -> Iterator[Theorem]:
            for rule in table.consequence.of(body.conclusion):
                yield from map(words.opened, place.attempt(lambda: [*rule(place, body)]) or ())  # noqa: B023

        return self._through(fact, drawn)


def discharged(theorem: Theorem, *premises: Term) -> Theorem:
    for premise in reversed(premises):
        theorem = discharge(premise, theorem)
    return theorem
