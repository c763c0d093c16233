"""A claim as the search sees it: what a point must meet, what it should break, and the places worth a look."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from flint import arb

from symbolic.kernel.claims import Claim
from symbolic.kernel.enclosure import Enclosure, is_comparison
from symbolic.kernel.limits import MAX_PRECISION
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import ZERO, Term, conjuncts, num, subterms
from symbolic.provers.context import gap
from symbolic.refuters.points.balls import Balls, Meter, SecondLook, TooCostly, guarded_range, size
from symbolic.refuters.points.places import Spot, bits
from symbolic.refuters.points.zeros import flat_points, kinks, zeros

OUTSIDE, HOLDS, UNCLEAR, FAILS, NO_VALUE = "outside", "holds", "unclear", "counterexample", "no-value"
_MOST_BITS = MAX_PRECISION + 2**10


class Reading(NamedTuple):
    outcome: str
    balls: Balls

    @property
    def hit(self) -> bool:
        return self.outcome in (FAILS, NO_VALUE)


def gaps(formulas: Iterable[Term]) -> list[Term]:
    """For each comparison in the formulas, the term whose sign decides it."""
    return [gap(part) for part in subterms(formulas) if is_comparison(part) and part.free and not part.loose]


def magnitude(ball: arb) -> int:
    """About the binary logarithm of its size, or 0 if it has none."""
    if not ball.is_finite() or ball.contains(0):
        return 0
    mantissa, exponent = ball.mid().man_exp()
    return int(mantissa.bit_length() + exponent)


class Problem:
    def __init__(self, claim: Claim, meter: Meter) -> None:
        self.claim, self.meter = claim, meter
        self.variables = sorted(claim.variables, key=lambda x: (x not in claim.integers, x.data))
        self.integers = set(claim.integers)
        hypotheses = [part for formula in claim.hypotheses for part in conjuncts(formula)]
        self.universal = [f for f in hypotheses if f.op == "forall" and guarded_range(f) is None]
        self.given = [f for f in hypotheses if f not in self.universal]
        self.implied: list[Term] = []
        """Instances of the universal givens. Unlike a given, one that has no value rules nothing out."""
        self.conclusion, self.domain = expand(claim.conclusion), claim.domain
        formulas = [*self.given, *self.domain, self.conclusion]
        self._size = 20 + size(*formulas)
        balls = Balls(meter, 64)
        constants = [t for t in subterms(formulas) if t.op in ("num", "^", "exp") and not t.free and not t.loose]
        try:
            sizes = [t.data.height_bits() if t.op == "num" else abs(magnitude(balls.of(t))) for t in constants]
        except TooCostly:
            sizes = []
        self._bits = max((found for found in sizes if found < _MOST_BITS), default=0)

    def precision(self, spot: Spot) -> int:
        return 128 + self._bits + min(4 * max(map(bits, spot.values()), default=0), _MOST_BITS)

    def read(self, spot: Spot, ties: bool) -> Reading:
        """What happens at the spot. Without `ties`, a failure that rests on a tie is only `UNCLEAR`."""
        balls = Balls(self.meter, self.precision(spot))
        try:
            outcome = self._outcome(spot, balls)
            if outcome == UNCLEAR or (balls.tied and outcome != OUTSIDE):
                balls = SecondLook(self.meter, balls.precision + min(balls.precision + 600, _MOST_BITS // 4))
                outcome = self._outcome(spot, balls)
                balls.tied |= balls.at_jump
        except TooCostly:
            return Reading(OUTSIDE, Balls(self.meter, balls.precision))
        return Reading(UNCLEAR if balls.tied and not ties and outcome in (FAILS, NO_VALUE) else outcome, balls)

    def _outcome(self, spot: Spot, balls: Balls) -> str:
        self.meter.charge(self._size + 10 * len(self.implied), balls.precision)
        for x, place in spot.items():
            balls.put(x, place, x in self.integers)
        if not all(value.is_finite() for value in balls.values.values()):
            return OUTSIDE
        clear = True
        for formula in self.given:
            if (truth := balls.holds(formula)) is False:
                return OUTSIDE
            clear = clear and truth is True
        if any(balls.holds(formula) is False for formula in self.implied):
            return OUTSIDE
        for formula in (*self.domain, self.conclusion):
            balls.tied = False
            truth = balls.holds(formula)
            if truth is False and clear:
                return FAILS if formula is self.conclusion else NO_VALUE
            clear = clear and truth is True
        return HOLDS if truth else UNCLEAR

    @cached_property
    def box(self) -> dict[Term, list[Term]]:
        """The constant bounds that the givens imply for each variable."""
        comparisons = [f for f in self.given if is_comparison(f)]
        enclosure = Enclosure([*comparisons, *reversed(comparisons)])
        ends = {x: enclosure.of(x) for x in self.variables}
        found = {}
        for x, (lo, hi) in ends.items():
            found[x] = [num(end[1]) <= x for end in [lo] if not end[0] and end[1].height_bits() < 40]
            found[x] += [x <= num(end[1]) for end in [hi] if not end[0] and end[1].height_bits() < 40]
        return found

    def limits(self, x: Term) -> list[Term]:
        """The formulas that restrict x."""
        return list(dict.fromkeys(f for f in (*self.box[x], *self.given, *self.implied) if x in f.free))

    def edges(self, x: Term) -> list[Term]:
        """Where x meets the boundary of a given."""
        return _all_zeros(gaps(self.limits(x)), x)

    def landmarks(self, x: Term, thorough: bool) -> list[Term]:
        """Where the conclusion may lose its value, be tight, or turn."""
        found = [*_all_zeros(gaps(self.domain), x), ZERO]
        if thorough:
            margins = gaps([self.conclusion])
            found += _all_zeros([*margins, *(kink for margin in margins for kink in kinks(margin))], x)
            found += [point for margin in margins for point in flat_points(margin, x)]
            found += [*_all_zeros(self._jumps, x), *(y for y in self.variables if y is not x)]
        return list(dict.fromkeys(found))

    @cached_property
    def _jumps(self) -> list[Term]:
        """Terms that are zero at the first two jumps of each floor."""
        enclosure = Enclosure(bound for bounds in self.box.values() for bound in bounds)
        inner = [t.args[0] for t in subterms([self.conclusion]) if t.op == "floor" and t.free and not t.loose]
        return [term - int(enclosure.of(term).lo[1].floor() + step) for term in inner for step in (1, 2)]


def _all_zeros(terms: Iterable[Term], x: Term) -> list[Term]:
    return list(dict.fromkeys(zero for term in terms if x in term.free for zero in zeros(term, x)))
