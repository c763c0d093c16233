"""Simple values first: small integers and fractions, and the constants at which the claim changes."""

from collections.abc import Iterator, Sequence

from flint import fmpq

from symbolic.kernel.terms import Term, num
from symbolic.refuters.points.balls import Balls, TooCostly
from symbolic.refuters.points.places import Place, Spot
from symbolic.refuters.points.problem import Problem

_WRITTEN = "0 1 -1 2 1/2 -2 3 -1/2 4 1/4 10 3/4 1/3 2/3 3/2 5 -3 1/10 9/10 -10 100 1/100 6 8 16 -1/10 1000 1/1000"
SIMPLE = [fmpq(text) for text in _WRITTEN.split()]
"""In the order in which a reader would like to see them."""


def _values(problem: Problem, x: Term, thorough: bool) -> list[Place]:
    marks = [mark for mark in (*problem.edges(x), *problem.landmarks(x, thorough)) if not mark.free]
    beside = [num(m.data + step) if m.op == "num" else m + 1 if step > 0 else m - 1 for m in marks for step in (1, -1)]
    places = [*map(num, SIMPLE[:5]), *marks, *beside, *map(num, SIMPLE[5:])]
    own = [formula for formula in problem.limits(x) if formula.free == {x}]
    empty, found = Balls(problem.meter, problem.precision({})), []
    for place in dict.fromkeys(places):
        try:
            balls = empty.extended(x, place)
            if balls.values[x].is_finite() and all(balls.holds(formula) is not False for formula in own):
                found.append(place.data if place.op == "num" else place)
        except TooCostly:
            continue
    return found


def _with_total(lengths: Sequence[int], total: int) -> Iterator[tuple[int, ...]]:
    if not lengths:
        yield ()
        return
    for first in range(max(0, total - sum(lengths[1:]) + len(lengths) - 1), min(total + 1, lengths[0])):
        yield from ((first, *rest) for rest in _with_total(lengths[1:], total - first))


def spots(problem: Problem, thorough: bool) -> Iterator[Spot]:
    """The diagonal of the first few values, and then all combinations by their total rank."""
    pools = [_values(problem, x, thorough) for x in problem.variables]
    if not all(pools):
        return
    lengths = [len(pool) for pool in pools]
    for total in range(sum(lengths) - len(lengths) + 1):
        for ranks in _with_total(lengths, total):
            yield {x: pool[rank] for x, pool, rank in zip(problem.variables, pools, ranks, strict=True)}
        if len(pools) > 1 and total == 1:
            for rank in range(1, 4):
                yield {x: pool[min(rank, len(pool) - 1)] for x, pool in zip(problem.variables, pools, strict=True)}
