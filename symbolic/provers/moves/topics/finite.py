"""Sums over a finite type, and means under a table of weights. The kernel's `algebra` knows that they are linear."""

from collections.abc import Sequence
from dataclasses import dataclass

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.logic import discharge, generalize
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, Term, eq, fn, make, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import Type
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves.binders import Average, Binder, Inside
from symbolic.provers.moves.matches import applied, concluded
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, binder
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.lemmas import law

_SUM_MONO = law("sum-mono")


class _Tabled(Average):
    def combined(self, place: Place, function: Term, parts: Sequence[tuple[Term, Term]]) -> Theorem:
        return algebra(eq(self.of(function), plus([times([c, self.of(f)]) for c, f in parts])))

    def _sides(self, inside: Inside, pointwise: Theorem) -> Term:
        return make(pointwise.conclusion.op, *(self.of(fn(inside.x, side)) for side in pointwise.conclusion.args))


@dataclass(frozen=True)
class Sum(_Tabled):
    type: Type

    @property
    def shares(self) -> bool:
        """No claim can speak of the number of coordinates, or of the examples that could be drawn."""
        return self.type.name not in ("Dim", "Z")

    def of(self, function: Term) -> Term:
        return make("sum", function)

    def inside(self, place: Place) -> Inside:
        return Inside(*place.point(self.type))

    def keeps(self, place: Place, inside: Inside, pointwise: Theorem) -> Theorem:
        return concluded(place, _SUM_MONO, self._sides(inside, pointwise), DIRECT, generalize(inside.x, pointwise))

    def total(self, place: Place) -> Theorem:
        return rewriting.reflexive(self.of(fn(var("x", self.type), 1)))


@dataclass(frozen=True)
class Weighted(_Tabled):
    weight: Term
    position = 1

    def of(self, function: Term) -> Term:
        return DEFINITIONS["E"](self.weight, function)

    def inside(self, place: Place) -> Inside:
        x, inner = place.point(self.weight.type.parts[0])
        return Inside(x, inner.assuming(ZERO < self.weight(x)))

    def keeps(self, place: Place, inside: Inside, pointwise: Theorem) -> Theorem:
        everywhere = generalize(inside.x, discharge(ZERO < self.weight(inside.x), pointwise))
        name = "mean-congruent" if pointwise.conclusion.op == "=" else "mean-monotone"
        return concluded(place, name, self._sides(inside, pointwise), DIRECT, everywhere)

    def total(self, place: Place) -> Theorem:
        return applied(place, "mean-constant", mu=self.weight, a=1)


@binder("sum E")
def tabled(term: Term) -> Binder:
    return Sum(term.args[0].type.parts[0]) if term.op == "sum" else Weighted(term.args[0])
