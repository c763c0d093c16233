"""Local search for the least margin, measured against a part of the claim, so that it cannot shrink with the sides.

Against the effect of a constant, the margin says by how much that constant could change before the claim fails.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress

from flint import fmpq

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ONE, Term, conjuncts, make, num, replace, subterms
from symbolic.numerics.numeric import rational
from symbolic.provers.context import gap, is_unequal
from symbolic.refuters.points.balls import Balls, TooCostly
from symbolic.refuters.points.drawing import Drawing
from symbolic.refuters.points.places import FARTHEST, Between, Spot
from symbolic.refuters.points.problem import HOLDS, OUTSIDE, Problem, Reading
from symbolic.refuters.points.shortening import convergents, rounded

_OUTSIDE = 1e9
_STARTS = 12
_Vector = list[float]


class _Found(Exception):
    def __init__(self, spot: Spot) -> None:
        self.spot = spot


def _summands(term: Term) -> list[Term]:
    if term.op in ("+", "-", "neg"):
        return [part for arg in term.args for part in _summands(arg)]
    if term.op in ("*", "/") and not term.args[1].free:
        return _summands(term.args[0])
    return _summands(term.args[1]) if term.op == "*" and not term.args[0].free else [term]


def _yardsticks(margin: Term) -> list[Term]:
    """The likeliest first: the effect of each odd-looking constant, then the parts that are added up."""
    parts = list(subterms([margin]))
    counting = {arg for t in parts if t.op in ("^", "series", "product", "binomial") for arg in t.args[1:]}
    literals = [t for t in parts if t.op == "num" and t.data.height_bits() > 1 and (t.data.q > 1 or t not in counting)]
    literals.sort(key=lambda t: -t.data.height_bits())
    effects = [replace(margin, {c: num(c.data * (1 + fmpq(1, 2**30)))}) - margin for c in literals[:3]]
    added = sorted({part: None for part in _summands(margin) if part.free}, key=lambda part: -len(part.free))
    found = [*effects[:1], *added[:1], ONE, *effects[1:], *added[1:6]]
    favourite = effects[:1] if literals and literals[0].data.height_bits() > 5 else []
    return [stick for other in found for stick in (*favourite, other)]


def _objectives(problem: Problem) -> list[tuple[Term, Term]]:
    found: list[list[tuple[Term, Term]]] = []
    for formula in (part for whole in (problem.conclusion, *problem.domain) for part in conjuncts(whole)):
        margin = gap(formula) if is_comparison(formula) else gap(formula.args[0]) if is_unequal(formula) else ONE
        if margin.free and margin.op != "var" and formula.op != "=":
            sticks = _yardsticks(margin) if formula not in problem.domain else [ONE]
            found.append([(make("abs", margin), stick) for stick in sticks])
    return [own[k] for k in range(max(map(len, found), default=0)) for own in found if k < len(own)] or [(ONE, ONE)]


def _shortfall(problem: Problem, balls: Balls) -> float:
    """How far the point is from meeting the givens."""
    total = 0.0
    for formula in (*problem.given, *problem.implied):
        if not balls.holds(formula):
            share = math.nan
            if is_comparison(formula):
                a, b = map(balls.of, formula.args)
                share = float(abs(a - b) / (abs(a) + abs(b) + (not (a * b > 0))))
            total += share if math.isfinite(share) else 2
    return total


def _log_ratio(problem: Problem, balls: Balls, margin: Term, yardstick: Term) -> float:
    problem.meter.charge(25, balls.precision)
    return float((balls.of(margin) / abs(balls.of(yardstick))).log())


def _score(problem: Problem, reading: Reading, margin: Term, yardstick: Term) -> float:
    with suppress(TooCostly):
        if reading.outcome == OUTSIDE and reading.balls.values:
            return _OUTSIDE * (1 + _shortfall(problem, reading.balls))
        if reading.outcome == HOLDS:
            score = _log_ratio(problem, reading.balls, margin, yardstick)
            return min(score, _OUTSIDE / 4) if math.isfinite(score) else _OUTSIDE / 2
    return math.inf


def _simplex(f: Callable[[_Vector], float], start: _Vector, steps: int) -> _Vector:
    """Nelder and Mead's method. It is written out since importing SciPy takes longer than the whole search."""
    n = len(start)
    corners = [start, *([u + (1 + abs(u) / 4) * (i == k) for i, u in enumerate(start)] for k in range(n))]
    scored = [(f(corner), corner) for corner in corners]
    for _ in range(steps):
        scored.sort()
        (least, best), (most, worst) = scored[0], scored[-1]
        if max(abs(a - b) for a, b in zip(best, worst, strict=True)) < 1e-9 or not most - least > 1e-7:
            break
        centre = [sum(corner[i] for _, corner in scored[:-1]) / n for i in range(n)]
        mirrored = _along(f, centre, worst, -1)
        if mirrored[0] < least:
            scored[-1] = min(mirrored, _along(f, centre, worst, -2.5))
        elif mirrored[0] < scored[-2][0]:
            scored[-1] = mirrored
        elif (inner := _along(f, centre, worst, -0.5 if mirrored[0] < most else 0.5))[0] < min(most, mirrored[0]):
            scored[-1] = inner
        else:
            scored[1:] = [_along(f, best, corner, 0.5) for _, corner in scored[1:]]
    return min(scored)[1]


def _along(f: Callable[[_Vector], float], a: _Vector, b: _Vector, share: float) -> tuple[float, _Vector]:
    point = [u + share * (v - u) for u, v in zip(a, b, strict=True)]
    return f(point), point


def _minimised(start: Spot, score: Callable[[Spot], float], steps: int, reach: float) -> Spot:
    loose = {x: place for x, place in start.items() if isinstance(place, Between)}

    def moved(vector: _Vector) -> Spot:
        pairs = zip(loose.items(), vector, strict=True)
        return start | {x: place._replace(position=max(-reach, min(reach, u))) for (x, place), u in pairs}

    positions = [place.position for place in loose.values()]
    return moved(_simplex(lambda v: score(moved(v)), positions, steps * len(loose))) if loose else start


def deepened(problem: Problem, spot: Spot) -> Spot:
    """From a hit, to one that fails by more and is at a more ordinary scale, so that it bears rounding."""
    margin, yardstick = _objectives(problem)[0]

    def score(other: Spot) -> float:
        reading = problem.read(other, ties=False)
        if not reading.hit:
            return math.inf
        depth = _log_ratio(problem, reading.balls, margin, yardstick)
        scale = sum(abs(place.position) for place in other.values() if isinstance(place, Between))
        return scale / 2 - (depth if math.isfinite(depth) else 0)

    with suppress(TooCostly):
        return _minimised(spot, score, 40, FARTHEST)
    return spot


def _until_hit(problem: Problem, margin: Term, yardstick: Term) -> Callable[[Spot], float]:
    def score(spot: Spot) -> float:
        reading = problem.read(spot, ties=False)
        if reading.hit:
            raise _Found(spot)
        return _score(problem, reading, margin, yardstick)

    return score


def pinned(problem: Problem, spot: Spot) -> Spot:
    """From a hit, each variable in turn gets a round value, and those after it move to find a hit again."""
    score = _until_hit(problem, *_objectives(problem)[0])
    for x in [x for x, place in spot.items() if isinstance(place, Between)][:-1]:
        value = rational(problem.read(spot, ties=False).balls.of(x)) or fmpq(0)
        for simple in dict.fromkeys([fmpq(1), *rounded(value, 1), *rounded(value, 2)[:1]]):
            try:
                _minimised(spot | {x: simple}, score, 20, FARTHEST)
            except _Found as found:
                spot = found.spot
                break
    return spot


def _descend(problem: Problem, drawing: Drawing, margin: Term, yardstick: Term, steps: int, reach: float) -> Spot:
    score, samples = _until_hit(problem, margin, yardstick), drawing.samples()
    start = min((next(samples) for _ in range(drawing.rng.choice((2, _STARTS, _STARTS)))), key=score)
    return _minimised(start, score, steps, reach)


def _snapped(problem: Problem, spot: Spot) -> Spot:
    """The nearest simple rationals, in case the margin only touches zero there."""
    balls, result = problem.read(spot, ties=False).balls, dict(spot)
    for x, place in spot.items():
        if isinstance(place, Between):
            value = rational(balls.of(x)) or fmpq(0)
            near = (c for c in convergents(value) if abs(c - value) * c.q**2 < fmpq(1, 200))
            result[x] = next(near, value)
    return result


def spots(problem: Problem, drawing: Drawing, steps: int) -> Iterator[Spot]:
    """Where each run ends."""
    objectives = _objectives(problem)
    while True:
        for margin, yardstick in objectives:
            try:
                reach = drawing.rng.choice((30, 30, 30, 150, 150, FARTHEST if steps > 50 else 400))
                end = _descend(problem, drawing, margin, yardstick, steps, reach)
            except _Found as found:
                yield found.spot
            else:
                if all(abs(place.position) < 12 for place in end.values() if isinstance(place, Between)):
                    yield _snapped(problem, end)
                else:
                    yield end
