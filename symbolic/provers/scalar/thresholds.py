"""Guesses from which value of the large variable on some formulas hold."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice, product
from typing import NamedTuple

from flint import fmpq

from symbolic.kernel.analysis import differentiable
from symbolic.kernel.claims import Claim
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import ONE, Term, conjunction, implies, make, num, replace
from symbolic.language.functions import absolute, exp
from symbolic.numerics.numeric import Point, rational
from symbolic.numerics.polynomials import over, plus, power, times, variables
from symbolic.provers.context import Context, gap
from symbolic.provers.scalar import samples
from symbolic.provers.scalar.slopes import slope
from symbolic.system.budget import tick

PLACES = [
    *(1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 200, 500, 1000, 3000),
    *(10**k for k in (*range(4, 16), 18, 21, 25, 30, 40, 60, 100, 200, 300, 500)),
]
MAX_PARAMETERS = 4
LEAST_START = 20
"""From here on, even `log(log(n))` is above 1."""
_SLOW = ((), ("sqrt",), ("sqrt",) * 2, ("sqrt",) * 3, ("log",), ("log", "sqrt"), ("log", "log"))
_FACTORS = (1, 2, 4, 16, 100, 10**4, 10**6)
_EXTREMES = (fmpq(1, 10**90), fmpq(10**90), fmpq(-(10**90)), 1 - fmpq(1, 10**12), 1 + fmpq(1, 10**12))


def _point(values: dict[Term, fmpq], n: Term, place: int) -> Point:
    return Point({**values, n: fmpq(place)}, 256 + 3 * place.bit_length())


def constant(n: Term, formula: Term) -> int | None:
    """The place from which a formula in n alone seems to hold."""
    tick()
    start, confirmed = None, False
    for place in reversed(PLACES):
        truth = _point({}, n, place).truth(formula)
        if truth is False:
            break
        start, confirmed = place, confirmed or bool(truth)
    return start if confirmed or (start is not None and start < 100) else None


class Extreme(NamedTuple):
    """`size` grows near the end of the range of x on `side`. If it is small enough, x does not pass `value`."""

    x: Term
    side: int
    size: Term
    value: Term
    is_worst: bool
    """The claim seems to get steadily tighter towards this end."""

    @property
    def bound(self) -> Term:
        return self.x <= self.value if self.side > 0 else self.value <= self.x


class Slow(NamedTuple):
    """From `start` on, the claim holds while each size is at most the functions `ops` of n."""

    start: int
    ops: Sequence[str]
    extremes: Sequence[Extreme]


def _extremes(context: Context, claimed: Term, x: Term, reach: Term) -> Iterator[Extreme]:
    """The open ends of the range of x that may matter, where the size is at most `reach`."""
    is_smooth = claimed.op in ("<", "<=") and differentiable(gap(claimed), x)
    slopes = context.signs(slope(gap(claimed), x)) if is_smooth else set()
    for side in (-min(slopes),) if len(slopes) == 1 else (-1, 1):
        ends = [bound for bound in context.bounds(x, side) if not bound.end.free]
        if not ends:
            size, value = (x, reach) if side > 0 else (-x, -reach)
        elif ends[0].strict:
            end = ends[0].end
            size = ONE / context.algebra.tidy(side * (end - x))
            value = end - 1 / reach if side > 0 else plus([end, 1 / reach])
        else:
            continue
        yield Extreme(x, side, size, value, len(slopes) == 1)


def slow_bounds(claim: Claim, n: Term) -> Iterator[Slow]:
    """Beyond a threshold, parameters lie within bounds that move slowly with n. Then only n is left to vary."""
    parameters = [x for x in variables(claim.goal) if x not in claim.tied_to_large]
    context = Context().assuming(*claim.hypotheses, LEAST_START <= n)
    usual, claimed = context.points(claim.goal)[:1], expand(claim.conclusion)
    formula = implies(*(f for f in claim.hypotheses if f.op != "integer"), claim.goal)
    for ops in _SLOW if usual and 0 < len(parameters) <= MAX_PARAMETERS else ():
        reach = reduce(lambda term, op: make(op, term), ops, n)
        extremes = [extreme for x in parameters for extreme in _extremes(context, claimed, x, reach)]
        values = [[e.value for e in extremes if e.x is x] or [num(usual[0].values[x])] for x in parameters]
        corners = (replace(formula, dict(zip(parameters, row, strict=True))) for row in product(*values))
        start = constant(n, conjunction(corners))
        if start is not None:
            yield Slow(max(start, LEAST_START), ops, extremes)


class Survey:
    """Where the claim last fails, for sample values of the parameters: the variables that a threshold may use."""

    def __init__(self, claim: Claim, n: Term, goal: Term) -> None:
        tied = claim.tied_to_large
        self.n, self.goal = n, goal
        self.others = variables(*(tied - {n}))
        self.parameters = [x for x in variables(goal) if x not in tied]
        self.ties = [formula for formula in claim.hypotheses if formula.free & tied]
        givens = [formula for formula in claim.hypotheses if not formula.free & tied]
        found = samples.points(givens, variables(*givens, *self.parameters), 200)
        usual = list(islice(found, (4 if self.others else 10) if self.parameters else 1))
        moved = (point.moved(x, value) for point in usual[:2] for x in self.parameters for value in _EXTREMES)
        extreme = [point for point in moved if all(point.truth(formula) is not False for formula in givens)]
        self.failures = [(point, self._last_failure(point)) for point in (*usual, *extreme)]

    def _fails(self, point: Point, place: int) -> bool:
        tick()
        options: list[dict[Term, fmpq]] = [{}]
        if self.others:
            ties = [replace(formula, {self.n: num(place)}) for formula in self.ties]
            options = [found.values for found in islice(samples.points(ties, self.others, 24), 8)]
        points = (_point(point.values | values, self.n, place) for values in options)
        return any(p.truth(self.goal) is False and all(p.truth(f) is not False for f in self.ties) for p in points)

    def _last_failure(self, point: Point) -> int:
        return next((place for place in reversed(PLACES) if self._fails(point, place)), 0)

    def _suffices(self, floor: int, term: Term) -> bool:
        for point, last in self.failures:
            value = point.of(term)
            if not (value > last or floor > last):
                return False
        for point, _ in self.failures:
            size = rational(point.of(term))
            if size is not None and size < PLACES[-1] and self._fails(point, max(floor, int(size.floor()) + 1)):
                return False
        return True

    def _shapes(self) -> Iterator[Term]:
        """Products and sums of powers of the parameters, the simplest first, and then exponentials."""
        parameters = self.parameters[:MAX_PARAMETERS]
        sizes = [x if all(point.values[x] >= 0 for point, _ in self.failures) else absolute(x) for x in parameters]
        choices = (0, 1, -1, 2, -2, 3, -3, 4, -4)[: 9 if len(sizes) < 3 else 5]
        products = []
        for exponents in sorted(product(choices, repeat=len(sizes)), key=lambda row: sum(map(abs, row)))[1:]:
            top, bottom = (
                [power(x, e * s) for x, e in zip(sizes, exponents, strict=True) if e * s > 0] for s in (1, -1)
            )
            products.append(over(times(top), times(bottom)))
            yield products[-1]
            if len(top) + len(bottom) > 1:
                yield plus([*top, *(ONE / x for x in bottom)])
        yield from (power(ONE / (1 - x), k) for x in parameters for k in (1, 2))
        yield from (power(ONE / (x - 1), k) for x in parameters for k in (1, 2))
        yield from map(exp, products[:40])

    def constants(self) -> list[int]:
        """Thresholds without parameters, unless extreme values of those push the last failure far out."""
        lasts = [last for _, last in self.failures] or [0]
        later = [place for place in PLACES if place > max(lasts)]
        steady = max(lasts) < 10**4 or lasts.count(max(lasts)) * 2 > len(lasts)
        return later[:4:3] if steady else []

    def thresholds(self) -> Iterator[Sequence[Term]]:
        """Lower bounds for n that seem to be enough together."""
        lasts = [last for _, last in self.failures] or [0]
        floors = [place for place in PLACES if place > min(lasts)][:12]
        for shape in self._shapes():
            tick()
            for floor, factor in product(floors[:1] + floors[2::4], _FACTORS):
                if self._suffices(floor, term := times([num(factor), shape])):
                    yield [num(floor), term]
                    yield [num(4 * floor), times([num(4 * factor), shape])]
                    break
