"""Reads the body of a mean as a function of the two things of an information, each at an outcome of its own."""

from collections.abc import Iterator
from typing import NamedTuple

from symbolic.kernel.logic import discharge, generalize
from symbolic.kernel.reduction import Reducer
from symbolic.kernel.terms import FALSE, TRUE, ZERO, Term, eq, fn, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, REAL
from symbolic.language.functions import indicator
from symbolic.numerics.polynomials import Algebra
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import head
from symbolic.provers.moves.topics.chances import Draw, cite, means_in
from symbolic.provers.moves.topics.determination import is_determined, moved, together
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.given import condition_of
from symbolic.provers.moves.topics.information.bits import by_cases, unselected
from symbolic.provers.moves.topics.information.quantities import (
    I,
    Quantity,
    components,
    outcome_for,
)
from symbolic.provers.steps import rewriting


class Split(NamedTuple):
    """A quantity on two outcomes, which sees the first only through X and the second only through Y."""

    first: Draw
    second: Draw
    """Inside the first."""
    X: Term
    Y: Term

    @staticmethod
    def of(place: Place, weight: Term, X: Term, Y: Term) -> "Split":
        first = Draw.at(place, Weighted(weight))
        return Split(first, Draw.at(first.inside, first.law), X, Y)

    @property
    def weight(self) -> Term:
        return self.first.mean(ZERO).args[0]

    def separated(self, body: Term) -> Term | None:
        """From a body at the second outcome."""
        place, v = self.second.inside, self.second.outcome
        found = moved(place, self.X, body, v, self.first.outcome)
        return found if is_determined(place, self.Y, fn(v, found)) else None

    def is_mixed(self, term: Term) -> bool:
        return self.first.varies(term) and self.second.varies(term)

    def function(self, quantity: Term) -> Term:
        return self.first.function(self.second.function(quantity))

    def at_each(self, fact: Theorem) -> Theorem:
        """From a fact at the first outcome, that it holds at all of positive weight."""
        return generalize(self.first.outcome, discharge(ZERO < self.weight(self.first.outcome), fact))

    def cite(self, name: str, quantity: Term, *facts: Theorem, **values: Term) -> Theorem:
        F = self.function(quantity)
        return cite(self.first.place, f"decoupled/{name}", *facts, mu=self.weight, X=self.X, Y=self.Y, F=F, **values)


def _multiple(term: Term, of: list[Term]) -> Term:
    """The term as a multiple of one of the things, if it is one."""
    ring = Algebra()
    for thing in (thing for thing in of if thing.type == REAL):
        c = ring.of(term).top.leading_coefficient() / ring.of(thing).top.leading_coefficient() if term.free else 0
        if ring.tidy(term - c * thing) is ZERO:
            return c * thing
    return term


def _spellings(split: Split, body: Term) -> Iterator[Term]:
    """As it is; with the selected examples spelled out; and by the two values of a bit."""
    plain, bit = unselected(body), split.Y(split.second.outcome)
    yield from dict.fromkeys([plain, body] if bit.type.parts[1:] == (BOOL,) else [body, plain])
    if bit.type == BOOL:
        known = components(split.X(split.second.outcome))
        no, yes = (_multiple(Reducer(())(replace(plain, {bit: value})), known) for value in (FALSE, TRUE))
        yield no + indicator(bit) * (yes - no)


class Separated(NamedTuple):
    """A mean's body on two outcomes."""

    mean: Term
    quantity: Term
    spelling: Term
    """The body as the quantity has it."""

    def same(self, split: Split) -> list[Theorem]:
        """That the mean is that of the spelling, if they differ."""
        v, body = split.second.outcome, split.second.body(self.mean)
        if body is self.spelling:
            return []
        same = rewriting.extensional(v, by_cases(eq(body, self.spelling), split.Y(v)))
        return [rewriting.congruent(self.mean, {1: same})]


def separated(split: Split, mean: Term) -> Separated | None:
    for spelling in _spellings(split, split.second.body(mean)):
        if (quantity := split.separated(spelling)) is not None and split.is_mixed(quantity):
            return Separated(mean, quantity, spelling)
    return None


def _sides(target: Quantity) -> list[tuple[Term, Term]]:
    """An entropy is what its thing tells about the whole outcome."""
    if target.first is target.second:
        return [(target.first, fn(o := outcome_for(target.weight), o))]
    return [(target.first, target.second), (target.second, target.first)]


def splits(place: Place, target: Quantity) -> Iterator[Split]:
    """What is known goes with the thing that is held fixed."""
    condition = condition_of(target.weight)
    known = [*target.parts[2:], *([] if condition.o is None else [condition.known])]
    for X, Y in _sides(target):
        split = Split.of(place, target.weight, together([X, *known], condition.outcomes), Y)
        if not known or place.plausible(I(target.weight, split.X, Y) <= target.term):
            yield split


def bodies(split: Split, goal: Term) -> list[Term]:
    """The goal's means, and the mean of each difference of two that it has."""
    means = [mean for mean in means_in(split.first.law, goal) if not has_information(mean)]
    differences = [t for t in subterms([goal]) if t.op == "-" and all(arg in means for arg in t.args)]
    return [*means, *(split.first.mean(split.first.body(t.args[0]) - split.first.body(t.args[1])) for t in differences)]


def has_information(term: Term) -> bool:
    return any(head(part) == "I" for part in subterms([term]))
