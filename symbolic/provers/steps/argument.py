"""A proof as an author writes it: facts shown one after another, and chains of comparisons."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Self, TypeAlias

from symbolic.kernel.claims import Claim
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, discharge, generalize, logic
from symbolic.kernel.meaning import expand
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import Definition, Operand, Term, as_term, conjunction, conjuncts, make
from symbolic.kernel.theorem import Theorem
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.abbreviations import written_out
from symbolic.provers.steps.closing import algebra_for
from symbolic.provers.steps.instances import conclusion_of
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.messages import readable
from symbolic.provers.steps.rules import rewrite
from symbolic.provers.steps.scope import Scope, split
from symbolic.provers.steps.search import Search
from symbolic.provers.steps.texts import read_step
from symbolic.provers.steps.unfolding import spelled_out, unfolded, with_indicators

Written: TypeAlias = "Operand | str"
Cases: TypeAlias = "str | Iterable[Term | str]"
By: TypeAlias = "Lemma | Sequence[Lemma]"
Unfold: TypeAlias = "Definition | str | Sequence[Definition | str]"


class Unproved(Exception):
    """A step did not go through. The message shows the open goal and what differs."""


class Argument:
    """Every fact shown stays known, and settles later side conditions without being named.

    A fact holds for all values of its free variables, except those of the claim and of the assumptions in force.
    """

    def __init__(self, claim: Claim, routine: Sequence[Lemma], monotone: Sequence[Lemma]) -> None:
        self.claim = claim
        self._scope = Scope(routine, monotone, fixed=frozenset(claim.variables)).assuming(*claim.hypotheses)
        self._shown: list[tuple[Lemma, Theorem]] = []
        """Each fact of the innermost block, with its theorem before it was generalised."""
        self.library: Sequence[tuple[Lemma, str]] | None = None
        """The lemmas that the search may use unasked, with their roles. None stands for all that ship."""

    @property
    def scope(self) -> Scope:
        return self._scope

    def keep(self, theorem: Theorem) -> Lemma:
        """A fact that was proved elsewhere."""
        return self._keep(Lemma(theorem), theorem)

    def term(self, term: Written) -> Term:
        """In the form that the rules know. A text may use the names of the claim."""
        return expand(written_out(read_step(term, self.claim) if isinstance(term, str) else as_term(term)))

    def read(self, by: By) -> tuple[Lemma, ...]:
        lemmas = (by,) if isinstance(by, Lemma) else by
        return tuple(x(**{k: self.term(text) for k, text in x.texts.items()}) if x.texts else x for x in lemmas)

    def given(self, formula: Term | str, *names: str) -> Lemma:
        """A given, or the assumption of this name, as a lemma. `names` are for its leading variables."""
        formula = self.term(self.claim.assumes.get(formula, formula) if isinstance(formula, str) else formula)
        if formula not in {*self.claim.hypotheses}:
            raise Unproved(f"{formula} is not among the givens")
        return Lemma(assume(formula), names)

    def know(self, *lemmas: Lemma) -> None:
        """From now on, use these for side conditions without their being named."""
        self._scope = self._scope.knowing(*self.read(lemmas))

    def show(self, goal: Term | str, by: By = (), unfold: Unfold = (), cases: Cases = ()) -> Lemma:
        """Prove one formula. `unfold` names definitions to spell out, and `cases` conditions to split on."""
        return self._keep(Lemma(theorem := self._prove(self.term(goal), by, unfold, cases)), theorem)

    def apply(self, lemma: Lemma, by: By = ()) -> Lemma:
        """The conclusion of a lemma whose variables all have values, or get them from the facts."""
        lemma, *others = (*self.read(lemma), *self.read(by))
        search = Search(self._scope, (lemma, *others))
        theorem = conclusion_of(search, lemma)
        if theorem is None:
            raise Unproved(_report(f"cannot apply {lemma}", search))
        return self._keep(Lemma(theorem), theorem)

    def calc(self, start: Written) -> Chain:
        return Chain(self, self.term(start))

    @contextmanager
    def assuming(self, *formulas: Term | str) -> Iterator[Lemma]:
        """After the block, each fact shown in it has the formulas as premises. It yields them as one lemma."""
        outer, shown, premises = self._scope, self._shown, [*map(self.term, formulas)]
        self._scope, self._shown = outer.assuming(*premises), []
        facts = [*map(assume, premises)]
        try:
            yield Lemma(facts[0] if len(facts) == 1 else logic(conjunction(premises), facts))
        finally:
            inner, self._scope, self._shown = self._shown, outer, shown
        for lemma, theorem in inner:
            for premise in reversed(premises):
                theorem = discharge(premise, theorem) if premise in theorem.hypotheses else theorem
            self._keep(lemma, theorem)

    def finish(self) -> Theorem:
        """The claim's conclusion, from the last fact shown."""
        last, claim = [lemma for lemma, _ in self._shown[-1:]], self.claim
        if not claim.defined:
            return self._prove(claim.goal, last, (), ())
        goals = {goal: with_indicators(goal) for goal in (*claim.domain, expand(claim.conclusion))}
        parts = {goal: self._prove(plain, last, (), ()) for goal, plain in goals.items()}
        return logic(claim.goal, [x if x.conclusion is goal else algebra(goal, x) for goal, x in parts.items()])

    def _keep(self, lemma: Lemma, theorem: Theorem) -> Lemma:
        facts = tuple(fact for fact in self._scope.facts if fact is not lemma)
        self._shown = [*(pair for pair in self._shown if pair[0] is not lemma), (lemma, theorem)]
        variables = sorted(theorem.conclusion.free - self._scope.fixed, key=lambda x: str(x.data))
        for variable in reversed(variables):
            theorem = generalize(variable, theorem)
        lemma.become(theorem, [variable.data for variable in variables])
        self._scope = replace(self._scope, facts=facts).knowing(lemma)
        return lemma

    def _prove(self, goal: Term, by: By, unfold: Unfold, cases: Cases) -> Theorem:
        names, conditions = _names(unfold), [*map(self.term, [cases] if isinstance(cases, str) else cases)]
        search = Search(self._scope, self.read(by), names)
        found = search.by_cases(goal, conditions)
        if found is None and names:
            search = Search(self._scope, tuple(_spelled(search.by, names)), names)
            found = search.by_cases(spelled_out(goal, names), [spelled_out(c, names) for c in conditions])
            found = found and algebra(goal, found, unfolding=names)
        if found is None:
            raise Unproved(_report(f"cannot show {readable(goal)}", search))
        return found


class Chain(Lemma):
    """`calc(a).eq(b).le(c, by=lemma)` is the fact `a <= c`. Each link takes the options of `Argument.show`."""

    def __init__(self, argument: Argument, start: Term) -> None:
        super().__init__(rewriting.reflexive(start))
        self._argument, self._so_far = argument, self.theorem

    @property
    def last(self) -> Term:
        return self._so_far.conclusion.args[1]

    def eq(self, term: Written, by: By = (), unfold: Unfold = (), cases: Cases = ()) -> Self:
        return self._link(self._argument._prove(make("=", self.last, self._argument.term(term)), by, unfold, cases))

    def le(self, term: Written, by: By = (), unfold: Unfold = (), cases: Cases = ()) -> Self:
        return self._link(self._argument._prove(self.last <= self._argument.term(term), by, unfold, cases))

    def lt(self, term: Written, by: By = (), unfold: Unfold = (), cases: Cases = ()) -> Self:
        return self._link(self._argument._prove(self.last < self._argument.term(term), by, unfold, cases))

    def rewrite(self, *by: Lemma) -> Self:
        """Go on to whatever one pass with these equations gives."""
        search = Search(self._argument._scope, self._argument.read(by))
        if (step := rewrite(search, self.last)) is None:
            raise Unproved(_report(f"nothing rewrites in {readable(self.last)}", search))
        return self._link(step)

    def _link(self, step: Theorem) -> Self:
        known = self._so_far.conclusion
        is_start = known.op == "=" and known.args[0] is known.args[1]
        self._so_far = step if is_start else rewriting.chained(self._so_far, step)
        self._argument._keep(self, self._so_far)
        return self


def _names(unfold: Unfold) -> tuple[str, ...]:
    items = [unfold] if isinstance(unfold, Definition | str) else unfold
    return tuple(item if isinstance(item, str) else item.name for item in items)


def _spelled(lemmas: Iterable[Lemma], names: Sequence[str]) -> Iterator[Lemma]:
    for lemma in lemmas:
        theorem = unfolded(lemma.theorem, names)
        if len(conjuncts(theorem.conclusion)) > 1:
            yield from map(Lemma, split(theorem))
        else:
            new = Lemma(theorem, lemma.names, lemma.label)(
                **{k: spelled_out(v, names) for k, v in lemma.values.items()}
            )
            yield new.reversed if lemma.backwards else new


def _report(headline: str, search: Search) -> str:
    lines = [headline]
    for goal, inner in {goal: inner for inner, goal in search.open_goals[:2]}.items():
        lines.append(f"  open: {readable(goal)}")
        lines += [f"    {line}" for line in algebra_for(inner, goal).difference(goal)] if is_comparison(goal) else []
    return "\n".join([*lines, *(f"  note: {note}" for note in list(dict.fromkeys(search.notes))[:8])])
