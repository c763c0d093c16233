"""Seeded points that meet a list of formulas, at many scales and close to the boundaries."""

import random
from collections.abc import Iterator, Sequence

from flint import fmpq

from symbolic.kernel.enclosure import Enclosure, is_comparison
from symbolic.kernel.terms import Term
from symbolic.kernel.types import REAL
from symbolic.numerics.numeric import Point, rational
from symbolic.numerics.polynomials import solved

_UNITS = [fmpq(10) ** (exponent - 3) for exponent in (-1, 0, 0, 0, 1, 1, 2, -2, -4, 3, 6)]


def _scale(rng: random.Random) -> fmpq:
    return rng.choice(_UNITS) * rng.randint(100, 1000)


def _draw(rng: random.Random, lo: fmpq | None, hi: fmpq | None) -> fmpq:
    if lo is None and hi is None:
        return rng.choice((-1, 1)) * _scale(rng)
    if lo is None or hi is None:
        return hi - _scale(rng) if lo is None else lo + _scale(rng)
    share = fmpq(rng.randint(1, 996), 997) / rng.choice((1, 1, 1, 1, 10, 1000))
    return lo + (hi - lo) * (share if rng.random() < 0.5 else 1 - share)


def points(formulas: Sequence[Term], unknowns: Sequence[Term], tries: int, seed: int = 0) -> Iterator[Point]:
    """Each variable is drawn between the bounds that the earlier ones give it. Only arithmetic is checked."""
    rng = random.Random(seed)
    unknowns = [x for x in unknowns if x.type == REAL]
    comparisons = [formula for formula in formulas if is_comparison(formula)]
    integers = {formula.args[0] for formula in formulas if formula.op == "integer"}
    enclosure = Enclosure(comparisons)
    ranges = {x: [None if end[0] else end[1] for end in enclosure.of(x)] for x in unknowns}
    bounds = {
        x: [(f.op, *line) for f in comparisons if x in f.free and (line := solved(f.args[1] - f.args[0], x))]
        for x in unknowns
    }
    bounds = {x: [bound for bound in each if bound[2].op != "num"] for x, each in bounds.items()}
    for _ in range(tries):
        values: dict[Term, fmpq] = {}
        for x in rng.sample(unknowns, len(unknowns)):
            lo, hi = ranges[x]
            for op, slope, root in bounds[x]:
                if root.free <= values.keys() and (end := rational(Point(values).of(root))) is not None:
                    lo = lo if slope < 0 and op != "=" else end if lo is None else max(lo, end)
                    hi = hi if slope > 0 and op != "=" else end if hi is None else min(hi, end)
            value = _draw(rng, lo, hi)
            values[x] = fmpq(value.round()) if x in integers else value
        point = Point(values)
        if point.allows(reversed(formulas)):
            yield point
