"""Vectors as the search sees them: functions of a coordinate, which meet in sums over the coordinates."""

from collections.abc import Iterable, Sequence

from symbolic.kernel.normal_form import Ratio
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, make, negation, var
from symbolic.kernel.types import REAL, Type, arrow
from symbolic.language.functions import sqrt
from symbolic.numerics.polynomials import Algebra
from symbolic.provers.moves.closing import algebra_at
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.steps.arithmetic import atoms

DIM = Type("Dim")
VECTOR = arrow(DIM, REAL)
AXIS = var("the axis", DIM)
"""It is free in no goal and no fact."""


def is_dot(term: Term) -> bool:
    return term.op == "sum" and term.args[0].type == VECTOR


def is_norm(term: Term) -> bool:
    return term.op == "sqrt" and (pair := factors(term.args[0])) is not None and pair[0] is pair[1]


def dot(u: Term, v: Term) -> Term:
    return make("sum", fn(AXIS, u(AXIS) ** 2 if u is v else u(AXIS) * v(AXIS)))


def norm(u: Term) -> Term:
    return sqrt(dot(u, u))


def factors(term: Term) -> tuple[Term, Term] | None:
    """The two vectors of a dot product."""
    if not is_dot(term) or term.loose:
        return None
    body = term.args[0](AXIS)
    if body.op == "^" and body.args[1].op == "num" and body.args[1].data == 2:
        return fn(AXIS, body.args[0]), fn(AXIS, body.args[0])
    return (fn(AXIS, body.args[0]), fn(AXIS, body.args[1])) if body.op == "*" else None


def written(terms: Iterable[Term]) -> list[Term]:
    """The vectors in the dot products and the norms of the terms."""
    return [*dict.fromkeys(u for atom in atoms(*terms) for u in factors(atom) or ())]


def parts_of(u: Term) -> dict[Term, Term]:
    """The vectors of which it is written as a linear combination, with their coefficients."""
    parts = tidied(polynomial(u(AXIS), lambda part: AXIS in part.free))
    if any(len(monomial) != 1 for monomial in parts):
        return {u: ONE}
    return {fn(AXIS, monomial[0]): c for monomial, c in parts.items()}


class Span:
    """Linear algebra on vectors, with coefficients that are terms."""

    def __init__(self, place: Place, vectors: Sequence[Term]) -> None:
        self._place, self._parts = place, {u: parts_of(u) for u in vectors}
        known = algebra_at(place, *(c for parts in self._parts.values() for c in parts.values()))
        self._ring = Algebra(fact.conclusion for fact in known.facts)

    def _reduced(self, u: Term, rows: Sequence[tuple[Term, dict[object, Ratio]]]) -> dict[object, Ratio]:
        """The vector less a combination of the rows. The key `(v,)` counts how often v is in it."""
        row: dict[object, Ratio] = {part: self._ring.of(c) for part, c in self._parts[u].items()}
        row[(u,)] = Ratio.of(1)
        for pivot, other in rows:
            if pivot in row:
                c = -row[pivot] * Ratio(other[pivot].bottom, other[pivot].top)
                row |= {key: row.get(key, Ratio.of(0)) + c * value for key, value in other.items()}
                row = {key: value for key, value in row.items() if not value.top.is_zero()}
        return row

    def _pivot(self, row: dict[object, Ratio]) -> Term | None:
        """A part whose coefficient is known not to be 0."""
        parts = sorted((key for key in row if isinstance(key, Term)), key=lambda key: row[key].constant is None)
        tops = ((part, self._ring.term(row[part].top)) for part in parts)
        return next((part for part, c in tops if c.op == "num" or self._place.prove(negation(eq(c, ZERO)))), None)

    def _rows(self, vectors: Iterable[Term]) -> dict[Term, tuple[Term, dict[object, Ratio]]]:
        rows: dict[Term, tuple[Term, dict[object, Ratio]]] = {}
        for u in vectors:
            row = self._reduced(u, [*rows.values()])
            if (pivot := self._pivot(row)) is not None:
                rows[u] = (pivot, row)
        return rows

    def basis(self, vectors: Iterable[Term]) -> list[Term]:
        """Each that is no combination of those before it."""
        return [*self._rows(vectors)]

    def combination(self, u: Term, vectors: Sequence[Term]) -> dict[Term, Term] | None:
        """The coefficients by which some of the vectors make up u."""
        if u in vectors:
            return {u: ONE}
        row = self._reduced(u, [*self._rows(vectors).values()])
        if any(isinstance(key, Term) for key in row):
            return None
        return {v: self._ring.fraction(-row[(v,)]) for v in vectors if (v,) in row}
