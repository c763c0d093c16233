"""Ball arithmetic for the search: its work is counted, long sums are kept, and a near tie is read as a tie."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache

from flint import arb

from symbolic.kernel import limits
from symbolic.kernel.terms import Term, make, opened, subterms
from symbolic.numerics.balls import NAN
from symbolic.numerics.numeric import Point
from symbolic.refuters.points.places import Between, Place
from symbolic.system.budget import tick

_opened = lru_cache(maxsize=2**10)(opened)


class TooCostly(Exception):
    """The point is not worth the work that it needs."""


@dataclass
class Meter:
    """A unit of work is about one operation at low precision."""

    longest: int
    """How many terms a sum may have."""
    longest_shared: int
    """The same for a sum whose terms are the same at every point, and so are added only once."""
    spent: float = 0
    sums: dict[Hashable, list[arb]] = field(default_factory=dict)

    def charge(self, operations: int, precision: int) -> None:
        tick()
        self.spent += operations * (1 + (precision / 1000) ** 1.5)


@lru_cache(maxsize=2**12)
def size(*terms: Term) -> int:
    return sum(1 for _ in subterms(terms))


def guarded_range(formula: Term) -> tuple[Term, Term] | None:
    """The limits, if this `forall` is over the integers between two."""
    k, body = _opened(formula.args[0])
    guards: list[Term] = []
    while body.op == "=>" and len(guards) < 3:
        guards, body = [*guards, body.args[0]], body.args[1]
    if [guard.op for guard in guards] != ["integer", "<=", "<="] or k is not guards[2].args[0]:
        return None
    return guards[1].args[0], guards[2].args[1]


class Balls(Point):
    def __init__(self, meter: Meter, precision: int) -> None:
        super().__init__({}, precision)
        self.meter = meter
        self.tied = False
        """Has `holds` taken two overlapping balls to be equal?"""

    def put(self, x: Term, place: Place, whole: bool = False) -> None:
        with limits.precision(self.precision):
            if isinstance(place, Between):
                value = self._between(place)
                value = (value + 0.5).mid().floor() if whole else value.mid()
            else:
                value = self.of(place) if isinstance(place, Term) else arb(place)
        self.values[x] = value

    def extended(self, x: Term, place: Place, whole: bool = False) -> "Balls":
        other = Balls(self.meter, self.precision)
        other.values = dict(self.values)
        other.put(x, place, whole)
        return other

    def _between(self, place: Between) -> arb:
        position = arb(place.position)
        if place.lo is None:
            return position.sinh() if place.hi is None else self.of(place.hi) - position.exp()
        lo = self.of(place.lo)
        return lo + (position.exp() if place.hi is None else (self.of(place.hi) - lo) / (1 + (-position).exp()))

    def holds(self, formula: Term) -> bool | None:
        """None if it is not clear. Of a `forall`, only the ends of a range of integers are looked at."""
        op, args = formula.op, formula.args
        if op in ("<", "<=", "="):
            sign = self._compare(self.of(args[0]), self.of(args[1]))
            return None if sign is None else op != "<" if sign == 0 else sign > 0 and op != "="
        if op == "integer":
            ball = self.of(args[0])
            if not ball.is_finite() or ball.is_integer():
                return ball.is_integer() or None
            with limits.precision(self.precision):
                sign = self._compare(ball, (ball + 0.5).mid().floor())
            return None if sign is None else sign == 0
        if op == "forall":
            return self._throughout(formula)
        if op not in ("not", "and", "or", "=>"):
            return self.truth(formula)
        first = self.holds(args[0])
        if op in ("not", "=>") and first is not None:
            first = not first
        decisive = op != "and"
        if op == "not" or first is decisive:
            return first
        second = self.holds(args[1])
        return None if first is None and second is not decisive else second

    def _compare(self, a: arb, b: arb) -> int | None:
        difference = b - a
        if not difference.contains(0) or difference.is_zero():
            return 1 if difference > 0 else -1 if difference < 0 else 0
        if not difference.rad() * arb(2) ** (self.precision // 2) < 1 + abs(a):
            return None
        self.tied = True
        return 0

    def _integers(self, first: Term, last: Term) -> range | None:
        a, b = self.of(first), self.of(last)
        if not (a.is_finite() and b.is_finite()):
            return None
        if not abs(a) + abs(b) < 2**60:
            raise TooCostly
        lo, hi = a.unique_fmpz(), b.unique_fmpz()
        return None if lo is None or hi is None else range(int(lo), int(hi) + 1)

    def _throughout(self, formula: Term) -> bool | None:
        limits = guarded_range(formula)
        indices = self._integers(*limits) if limits else None
        if indices is None:
            return None
        k, body = _opened(formula.args[0])
        ends = {*indices[: self._looked_at()], *indices[-self._looked_at() :]}
        self.meter.charge(len(ends) * size(body), self.precision)
        return all(self.extended(k, index).holds(body) is not False for index in ends)

    def _looked_at(self) -> int:
        """How many integers at each end of a range stand for all of it."""
        return 4

    def _range(self, term: Term) -> arb:
        indices = self._integers(*term.args[1:])
        if indices is None:
            return NAN
        function, adding = term.args[0], term.op == "series"
        shared = not function.free and not term.args[1].free
        if len(indices) > (self.meter.longest_shared if shared else self.meter.longest):
            raise TooCostly
        precision = 256 if shared and (self.precision < 256 or len(indices) > 500) else self.precision
        partial = [arb(int(not adding))]
        if shared:
            partial = self.meter.sums.setdefault((term.op, function, indices.start, precision), partial)
        k, body = _opened(function)
        with limits.precision(precision):
            for index in indices[len(partial) - 1 :]:
                self.meter.charge(3 + size(body), precision)
                inner = Balls(self.meter, precision)
                inner.values = {**self.values, k: arb(index)}
                partial.append(partial[-1] + inner._of(body) if adding else partial[-1] * inner._of(body))
        return partial[len(indices)]


class SecondLook(Balls):
    """For a point that was not clear: a floor may be at its jump, and a term deep in a sum may have no value."""

    at_jump = False

    def _looked_at(self) -> int:
        return self.meter.longest

    def _of(self, term: Term) -> arb:
        if term.op == "floor" and self.holds(make("integer", term.args[0])):
            self.at_jump = True
            return (self._of(term.args[0]) + 0.5).mid().floor()
        return super()._of(term)
