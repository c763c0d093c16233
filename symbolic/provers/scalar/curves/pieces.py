"""Open intervals with exact ends, and what a term's values look like along one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from flint import arb, fmpq

from symbolic.kernel.logic import logic
from symbolic.kernel.terms import Term, eq
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.numeric import Point, rational
from symbolic.provers.context import Context
from symbolic.provers.tactics import cases, closed, instance
from symbolic.system.budget import Stuck, tick

PRECISION = 320
_TWO = fmpq(2)
_SMALL = [_TWO**-k for k in (150, 80, 45, 30, 22, 17, 14, 12, 10, 9, 8, 7, 6)]
_STEPS = [_TWO**k * m / 4 for k in range(-5, 5) for m in ((4, 5, 6, 7) if -3 < k < 3 else (4, 6))]
_LARGE = [_TWO**k for k in (*range(5, 12), *range(12, 32, 2), 36, 42, 50, 64, 90, 128, 200)]


def value(constant: Term) -> arb:
    return Point({}, PRECISION).of(constant)


def position(constant: Term) -> fmpq:
    found = constant.data if constant.op == "num" else rational(value(constant))
    if found is None:
        raise Stuck(f"{constant} is out of range")
    return found


def short(number: fmpq, error: fmpq) -> fmpq:
    """A dyadic number with few digits, within the error."""
    unit = _TWO ** (int(error.p.bit_length()) - int(error.q.bit_length()))
    return (number / unit).round() * unit


@dataclass(frozen=True)
class Piece:
    """`low < x < high`, where the ends are constants, and None is infinite. A side is -1 for low and 1 for high."""

    x: Term
    low: Term | None
    high: Term | None

    def end(self, side: int) -> Term | None:
        return self.low if side < 0 else self.high

    def limits(self, included: int = 0) -> list[Term]:
        """The conditions on x. The end on the side `included` belongs to the piece."""
        x, low, high = self.x, self.low, self.high
        return [
            *([] if low is None else [low <= x if included < 0 else low < x]),
            *([] if high is None else [x <= high if included > 0 else x < high]),
        ]

    @cached_property
    def context(self) -> Context:
        return Context().assuming(*self.limits())

    def general(self, theorem: Theorem, included: int = 0) -> Theorem:
        return closed(theorem, self.x, *self.limits(included))

    @cached_property
    def grid(self) -> list[Point]:
        """From left to right, and dense near the ends."""
        steps = [*_SMALL, *_STEPS, *_LARGE]
        if self.low is not None and self.high is not None:
            low, high = position(self.low), position(self.high)
            width = high - low
            steps = [width * share for share in (*_SMALL, *(fmpq(k, 32) for k in range(1, 17)))]
            places = [
                short(end + side * d, min(d, width / 8) / 8) for end, side in ((low, 1), (high, -1)) for d in steps
            ]
            places += [s * d for d in (*_STEPS, *_LARGE) for s in (1, -1) if width > 16 and low < s * d < high]
        elif self.low is not None:
            places = [short(position(self.low) + d, d / 16) for d in steps]
        elif self.high is not None:
            places = [short(position(self.high) - d, d / 16) for d in steps]
        else:
            places = [fmpq(0), *steps, *(-d for d in steps)]
        return [Point({self.x: place}, PRECISION) for place in sorted(set(places))]

    def signs(self, term: Term) -> list[tuple[fmpq, int]]:
        """The places of the grid at which the term's sign is certain."""
        tick()
        return [(point.values[self.x], sign) for point in self.grid if (sign := point.sign(term))]

    def sign(self, term: Term) -> int:
        """0 unless the term seems to keep one sign."""
        found = {sign for _, sign in self.signs(term)}
        return found.pop() if len(found) == 1 else 0

    def changes(self, *terms: Term) -> list[tuple[fmpq, fmpq]]:
        """Pairs of places between which one of the terms changes its sign, from left to right."""
        rows = map(self.signs, terms)
        return sorted((a, b) for row in rows for (a, s), (b, t) in pairwise(row) if s != t)

    def short_of(self, changes: Sequence[tuple[fmpq, fmpq]], side: int) -> fmpq:
        """A place between one end and all the changes, which keeps a little distance from them."""
        nearest = changes[0][0] if side < 0 else max(after for _, after in changes)
        places = [place for point in self.grid[::side] if side * ((place := point.values[self.x]) - nearest) >= 0]
        return places[min(2, len(places) - 1)]

    def parts(self, cuts: Sequence[Term]) -> list[Piece]:
        ends = [self.low, *cuts, self.high]
        return [Piece(self.x, low, high) for low, high in pairwise(ends)]

    def at(self, term: Term, place: fmpq) -> arb:
        return Point({self.x: place}, PRECISION).of(term)


def by_parts(
    context: Context,
    goal: Term,
    parts: Sequence[Piece],
    inside: Callable[[Context, Piece], Theorem],
    at_cut: Callable[[Context, Term], Theorem],
) -> Theorem:
    """The goal from its proofs on neighbouring pieces, and where x equals an end that two of them share."""
    first, x, cut = parts[0], parts[0].x, parts[0].high
    if len(parts) == 1 or cut is None:
        return inside(context, first)

    def on(inner: Context, _: Term) -> Theorem:
        return at_cut(inner.add(logic(eq(x, cut), [inner.facts[x <= cut], inner.facts[cut <= x]])), goal)

    def onward(inner: Context, _: Term) -> Theorem:
        return cases(inner, cut < x, goal, lambda c, _: by_parts(c, goal, parts[1:], inside, at_cut), on)

    return cases(context, x < cut, goal, lambda c, _: inside(c, first), onward)


def carried(context: Context, piece: Piece, theorem: Theorem) -> Theorem:
    """A theorem about the piece, in a context that puts x there."""
    return instance(context, piece.general(theorem), piece.x)
