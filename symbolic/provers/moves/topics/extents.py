"""Finds the interval in which a random quantity almost surely lies. Whoever uses it proves it."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ONE, ZERO, Term, make
from symbolic.language.functions import absolute, sqrt
from symbolic.provers.moves.closing import facts_on
from symbolic.provers.moves.topics.chances import TWO, Draw, tidy
from symbolic.provers.moves.topics.solving import is_zero


class Extent(NamedTuple):
    low: Term | None = None
    high: Term | None = None

    def __add__(self, other: "Extent") -> "Extent":  # type: ignore[override]
        return Extent(*(None if a is None or b is None else tidy(a + b) for a, b in zip(self, other, strict=True)))

    def otherwise(self, other: "Extent") -> "Extent":
        return Extent(*(b if a is None else a for a, b in zip(self, other, strict=True)))


def extent(draw: Draw, term: Term) -> Extent:
    def compute() -> Extent:
        constant, scale, quantity = draw.affine(term)
        if scale is ZERO:
            return Extent(constant, constant)
        own = _from_facts(draw, quantity).otherwise(_from_parts(draw, quantity))
        return Extent(constant, constant) + scaled(draw, scale, own)

    return draw.place.remembered(("extent", draw.law, term), compute)


def scaled(draw: Draw, scale: Term, ends: Extent) -> Extent:
    low, high = (None if end is None else tidy(scale * end) for end in ends)
    if draw.place.prove(ZERO <= scale):
        return Extent(low, high)
    return Extent(high, low) if draw.place.prove(scale <= 0) else _within(absolute(scale), _size(draw, ends))


def _size(draw: Draw, ends: Extent) -> Term | None:
    low, high = ends
    if low is None or high is None:
        return None
    return high if is_zero(low + high) or draw.place.prove(-low <= high) else make("max", absolute(low), absolute(high))


def _within(a: Term | None, b: Term | None) -> Extent:
    return Extent() if a is None or b is None else Extent(tidy(-a * b), tidy(a * b))


def _gaps(draw: Draw, gap: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Nonnegative affine terms, from one such term. A bound on a size or on a square gives two."""
    constant, scale, quantity = draw.affine(gap)
    yield constant, scale, quantity
    is_square = quantity.op == "^" and quantity.args[1] is TWO
    if scale.op == "num" and scale.data < 0 and (quantity.op == "abs" or is_square):
        size = tidy(-constant / scale)
        size = sqrt(size) if is_square else size
        yield from (draw.affine(size + sign * quantity.args[0]) for sign in (1, -1))


def _from_facts(draw: Draw, quantity: Term) -> Extent:
    formulas = [fact.conclusion for fact in facts_on(draw.inside, [quantity], reach=1)]
    sides = [f.args[::way] for f in formulas if is_comparison(f) for way in (1, -1)[: 1 + (f.op == "=")]]
    found = Extent()
    for constant, scale, other in (gap for a, b in sides if draw.varies(b - a) for gap in _gaps(draw, b - a)):
        for sign in (1, -1):
            if scale.op == "num" and scale is not ZERO and is_zero(other - sign * quantity):
                end = tidy(-sign * constant / scale)
                found = found.otherwise(Extent(end, None) if sign * scale.data > 0 else Extent(None, end))
    return found


def _from_parts(draw: Draw, quantity: Term) -> Extent:
    op, args = quantity.op, quantity.args
    if op in ("+", "-"):
        constant, parts = draw.parts(quantity)
        return reduce(Extent.__add__, (extent(draw, c * part) for c, part in parts), Extent(constant, constant))
    if op == "if" and args[1:] == (ONE, ZERO):
        return Extent(ZERO, ONE)
    if op == "abs" or (op == "^" and args[1] is TWO):
        size = _size(draw, _of_factor(draw, args[0]))
        return Extent(ZERO, size if size is None or op == "abs" else size**2)
    if op == "*":
        first, second = (_of_factor(draw, arg) for arg in args)
        if all(ends.low is not None and draw.place.prove(ZERO <= ends.low) for ends in (first, second)):
            return Extent(
                *(None if a is None or b is None else tidy(a * b) for a, b in zip(first, second, strict=True))
            )
        return _within(_size(draw, first), _size(draw, second))
    return Extent(ZERO, None) if op in ("exp", "sqrt") else Extent()


def _of_factor(draw: Draw, factor: Term) -> Extent:
    return extent(draw, factor) if draw.varies(factor) else Extent(factor, factor)
