"""What is known at one place in a proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from symbolic.kernel import scalar
from symbolic.kernel.enclosure import Enclosure, is_comparison
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import assume, logic
from symbolic.kernel.terms import FALSE, TRUE, ZERO, Term, make, negation, num
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.numeric import Point
from symbolic.numerics.polynomials import Algebra, plus, solved, variables
from symbolic.provers.scalar import samples

SAMPLES = 40


def gap(comparison: Term) -> Term:
    """The term that a comparison says is positive, nonnegative or zero, in the form that `sign` knows it by."""
    a, b = comparison.args
    return b if a is ZERO else b - a


def at_least_zero(term: Term, strict: bool) -> Term:
    return make("<" if strict else "<=", 0, term)


def is_unequal(formula: Term) -> bool:
    return formula.op == "not" and formula.args[0].op == "=" and is_comparison(formula.args[0])


def conjuncts(formula: Term) -> Iterator[Term]:
    """Conjuncts, with negations moved inward."""
    inner = formula.args[0] if formula.op == "not" else TRUE
    if formula.op == "and":
        yield from (part for arg in formula.args for part in conjuncts(arg))
    elif inner.op in ("<", "<="):
        yield make("<=" if inner.op == "<" else "<", inner.args[1], inner.args[0])
    elif inner.op == "not":
        yield from conjuncts(inner.args[0])
    elif inner.op == "or":
        yield from (part for arg in inner.args for part in conjuncts(negation(arg)))
    elif inner.op == "and":
        yield make("or", *map(negation, inner.args))
    elif formula is not TRUE:
        yield formula


class Bound(NamedTuple):
    """A variable is on one side of `end`, by `fact`, whose gap is `scale` times the distance between them."""

    end: Term
    strict: bool
    fact: Theorem
    scale: Term


class Context:
    """Immutable. Besides the facts added, it holds the constant bounds on variables that linear facts give."""

    def __init__(self, facts: dict[Term, Theorem] | None = None) -> None:
        self.facts = facts or {}
        self.cache: dict[Any, Any] = {}

    def add(self, *theorems: Theorem) -> Context:
        facts = dict(self.facts)
        for theorem in theorems:
            for part in conjuncts(theorem.conclusion):
                if part not in facts:
                    facts[part] = theorem if part is theorem.conclusion else logic(part, [theorem])
        if len(facts) == len(self.facts):
            return self
        result = Context(facts)
        new = [f for f in facts if f not in self.facts and is_comparison(f)]
        if any(solved(gap(f), x) for f in new for x in f.free):
            result = result._tightened()._tightened()
        result.cache = {key: found for key, found in self.cache.items() if key[0] == "sign" and found}
        return result

    def assuming(self, *formulas: Term) -> Context:
        return self.add(*map(assume, formulas))

    def dropping(self, formula: Term) -> Context:
        return Context({other: theorem for other, theorem in self.facts.items() if other is not formula})

    def without(self, x: Term) -> Context:
        return Context({formula: theorem for formula, theorem in self.facts.items() if x not in formula.free})

    @cached_property
    def numeric(self) -> list[Theorem]:
        """The facts that the arithmetic rules can read, with constant bounds first."""
        found = [theorem for f, theorem in self.facts.items() if is_comparison(f) or is_unequal(f)]
        return sorted(found, key=lambda fact: not any(arg.op == "num" for arg in fact.conclusion.args))

    @cached_property
    def enclosure(self) -> Enclosure:
        return Enclosure(fact.conclusion for fact in self.numeric)

    @cached_property
    def algebra(self) -> Algebra:
        return Algebra(fact.conclusion for fact in self.numeric)

    @property
    def integers(self) -> list[Theorem]:
        return [theorem for formula, theorem in self.facts.items() if formula.op == "integer"]

    def is_integer(self, x: Term) -> bool:
        return make("integer", x) in self.facts

    def relevant(self, *terms: Term) -> list[Theorem]:
        free = frozenset[Term]().union(*(term.free for term in terms))
        return [fact for fact in self.numeric if fact.conclusion.free <= free]

    def sign(self, goal: Term, form: Term | None = None, extra: Sequence[Theorem] = (), **options: Any) -> Theorem:
        """The kernel's `sign`, from the facts about the same variables if those are enough."""
        if goal in self.facts:
            return self.facts[goal]
        if goal is FALSE and form is None:  # two bounds may clash only once the terms of the facts are evaluated
            form = ZERO * plus([gap(fact.conclusion) for fact in self.numeric if is_comparison(fact.conclusion)])
        equations = [equation.conclusion for equation in options.get("equations", ())]
        facts = self.relevant(goal, ZERO if form is None else form, *equations)
        try:
            return scalar.sign(goal, form, [*facts, *extra], **options)
        except Rejected:
            if len(facts) == len(self.numeric):
                raise
            return scalar.sign(goal, form, [*self.numeric, *extra], **options)

    def convert(self, goal: Term, premise: Theorem, equations: Sequence[Theorem] = ()) -> Theorem:
        if premise.conclusion is goal:
            return premise
        facts = self.relevant(goal, premise.conclusion, *(equation.conclusion for equation in equations))
        return scalar.convert(goal, premise, facts, tuple(equations))

    def bounds(self, x: Term, side: int) -> list[Bound]:
        """Lower bounds for `side` -1, and upper for 1. Of the rational ones, only the best."""
        found = []
        for fact in self.numeric:
            formula = fact.conclusion
            root = solved(gap(formula), x) if formula.op in ("<", "<=") and x in formula.free else None
            if root and root[0] * side < 0:
                found.append(Bound(root[1], formula.op == "<", fact, num(abs(root[0]))))
        rational = sorted((b for b in found if b.end.op == "num"), key=lambda b: (side * b.end.data, not b.strict))
        return [*(b for b in found if b.end.op != "num"), *rational[:1]]

    def points(self, *terms: Term) -> list[Point]:
        """Points that meet the facts, with values for the variables of the terms too. There may be none."""
        unknowns = tuple(variables(*self.facts, *terms))
        if ("points", unknowns) not in self.cache:
            found = samples.points(list(self.facts), unknowns, 6 * SAMPLES if unknowns else 1)
            self.cache["points", unknowns] = list(islice(found, SAMPLES))
        return self.cache["points", unknowns]  # type: ignore[no-any-return]

    def signs(self, term: Term) -> set[int]:
        """The signs that the term certainly takes at sample points."""
        return {point.sign(term) for point in self.points(term)} - {0}

    def plausible(self, formula: Term) -> bool:
        return all(point.truth(formula) is not False for point in self.points(formula))

    def _tightened(self) -> Context:
        better: dict[Term, Theorem] = {}
        for fact in self.numeric:
            formula = fact.conclusion
            for x in variables(formula) if formula.op in ("<", "<=") else ():
                if root := solved(gap(formula), x):
                    better |= self._implied_bound(fact, x, *root)
        return Context(self.facts | better) if better else self

    def _implied_bound(self, fact: Theorem, x: Term, slope: Any, root: Term) -> dict[Term, Theorem]:
        below = slope > 0
        infinite, value, side = self.enclosure.of(root)[not below]
        strict = bool(side) or fact.conclusion.op == "<"
        end, current = (0, value, strict * (1 if below else -1)), self.enclosure.of(x)[not below]
        if infinite or (end <= current if below else end >= current) or self.enclosure.empty:
            return {}
        goal = make("<" if strict else "<=", *((num(value), x) if below else (x, num(value))))
        slack = root - value if below else value - root
        return {goal: self.sign(goal, gap(fact.conclusion) / abs(slope) + slack, [fact])}
