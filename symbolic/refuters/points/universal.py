"""Givens about all real numbers, read through their instances."""

from contextlib import suppress

from flint import arb, fmpq

from symbolic.kernel.terms import Term, conjuncts, opened, replace
from symbolic.numerics.numeric import rational
from symbolic.refuters.points.balls import Balls, TooCostly, size
from symbolic.refuters.points.problem import gaps, magnitude
from symbolic.refuters.points.zeros import flat_points

_EXPONENTS = (*range(9), 12, 20, 40)
_FARTHEST = 5000
_REFINEMENTS = 20


def critical_instances(formula: Term) -> list[Term]:
    """At the points where a margin is flat, which is where it is least."""
    t, body = opened(formula.args[0], "#t")
    points = [point for margin in gaps([body]) if t in margin.free for point in flat_points(margin, t)]
    return [part for point in points for part in conjuncts(replace(body, {t: point}))]


def broken_instance(formula: Term, balls: Balls) -> Term | None:
    """An instance that fails at the point, from a grid that is refined around each dip of a margin."""
    t, body = opened(formula.args[0], "#t")

    far = max((abs(magnitude(balls.of(x))) for x in formula.free), default=0)
    exponents = {*_EXPONENTS, *(min(far, _FARTHEST) * k // 2 + 4 for k in range(1, 7))}
    grid = sorted({fmpq(0), *(sign * fmpq(2) ** (way * k) for sign in (1, -1) for way in (1, -1) for k in exponents)})

    def at(value: fmpq) -> Balls:
        balls.meter.charge(size(body), balls.precision)
        return balls.extended(t, value)

    def height(margin: Term, value: fmpq) -> arb:
        ball = at(value).of(margin)
        return ball.mid() if rational(ball) is not None else arb("inf")

    with suppress(TooCostly):
        for value in sorted(grid, key=fmpq.height_bits):
            if at(value).holds(body) is False:
                return formula.args[0](value)
        for margin in gaps([body]):
            heights = [height(margin, value) for value in grid]
            for k in range(1, len(grid) - 1):
                if heights[k - 1] > heights[k] < heights[k + 1]:
                    lo, hi = grid[k - 1], grid[k + 1]
                    for _ in range(_REFINEMENTS):
                        left, right = lo + (hi - lo) * fmpq(7, 16), lo + (hi - lo) * fmpq(9, 16)
                        lo, hi = (lo, right) if height(margin, left) < height(margin, right) else (left, hi)
                    if at(lo).holds(body) is False:
                        return formula.args[0](lo)
    return None
