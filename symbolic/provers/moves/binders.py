"""Operators that take a body: sums, means and suprema. The search goes under them all in one way."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from symbolic.kernel.terms import Term
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves import table
from symbolic.provers.moves.place import Place
from symbolic.provers.steps import rewriting


class Inside(NamedTuple):
    x: Term
    """A new variable for the binder's."""
    place: Place
    """With what holds of it."""


class Binder(ABC):
    """One operator with its weight, range or condition. A subclass is a frozen dataclass, so that two compare."""

    position = 0
    """Of the body, among a term's arguments."""

    @abstractmethod
    def of(self, function: Term) -> Term: ...

    @abstractmethod
    def inside(self, place: Place) -> Inside: ...

    @abstractmethod
    def keeps(self, place: Place, inside: Inside, pointwise: Theorem) -> Theorem:
        """From `a <= b` or `a = b` inside, the same of their values under this operator. May raise `Stuck`."""

    def body(self, term: Term) -> Term:
        return term.args[self.position]

    def compared(self, place: Place, inside: Inside, pointwise: Theorem) -> Theorem:
        """As `keeps`, which an equation that holds everywhere does not need."""
        if pointwise.conclusion.op == "=" and pointwise.hypotheses <= place.hypotheses:
            equation = rewriting.extensional(inside.x, pointwise)
            return rewriting.congruent(self.of(equation.conclusion.args[0]), {self.position: equation})
        return self.keeps(place, inside, pointwise)


class Average(Binder):
    """A linear one."""

    @property
    def shares(self) -> bool:
        """Whether it may help to share a constant out among its terms."""
        return True

    @abstractmethod
    def combined(self, place: Place, function: Term, parts: Sequence[tuple[Term, Term]]) -> Theorem:
        """`of(function) = c1*of(f1) + ...`, up to algebra on the right. May raise `Stuck`.

        By algebra alone, the function is `c1*f1 + ...` for these pairs. One f may be the constant 1.
        """

    @abstractmethod
    def total(self, place: Place) -> Theorem:
        """`of(1) = value`. May raise `Stuck`."""


def binder_of(term: Term) -> Binder | None:
    return next(filter(None, (recognise(term) for recognise in table.binder.of(term))), None)
