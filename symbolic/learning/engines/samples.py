"""The training sets of positive probability, with their weights: one for each type if the learner ignores order."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from math import comb, inf, lcm

from flint import arb, fmpq, fmpz

from symbolic.learning.problems.learners import Row
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import Number, working_precision

EXACT_BITS = 20_000
"""Weights are rational while their common denominator has at most this many bits, and balls after that."""
_MOST_CELLS = 10**12


@dataclass(frozen=True)
class Draw:
    """One sequence of examples, or all those of one type. `weight` is their total probability."""

    weight: Number
    counts: tuple[int, ...]
    order: tuple[int, ...] | None
    """None for a whole type."""

    @property
    def sample(self) -> tuple[int, ...]:
        """The examples; for a type, in sorted order."""
        if self.order is not None:
            return self.order
        return sum(((z,) * count for z, count in enumerate(self.counts) if count), ())


@dataclass(frozen=True)
class TrainingSet(Draw):
    row: Row


def support(problem: Problem) -> list[int]:
    return [z for z, mass in enumerate(problem.p) if mass]


def denominator(problem: Problem) -> int:
    """Its nth power is a common denominator of the weights of n examples."""
    return lcm(*(int(mass.q) for mass in problem.p))


def weight_bits(problem: Problem, size: int) -> int:
    return size * (denominator(problem) - 1).bit_length()


def draws(problem: Problem, size: int) -> Iterator[Draw]:
    """The law of `size` independent examples."""
    symbols, by_types = support(problem), problem.learner.order_free
    exact = weight_bits(problem, size) <= EXACT_BITS
    if by_types:
        for parts in _compositions(size, len(symbols)):
            placed = dict(zip(symbols, parts, strict=True))
            counts = tuple(placed.get(z, 0) for z in range(len(problem.p)))
            yield Draw(_weight(problem, counts, exact, whole_type=True), counts, None)
        return
    weights: dict[tuple[int, ...], Number] = {}
    for order in product(symbols, repeat=size):
        counts = tuple(map(order.count, range(len(problem.p))))
        if counts not in weights:
            weights[counts] = _weight(problem, counts, exact, whole_type=False)
        yield Draw(weights[counts], counts, order)


def training_sets(problem: Problem) -> Iterator[TrainingSet]:
    learner = problem.learner
    for draw in draws(problem, problem.n):
        with working_precision():
            row = learner.row_of_counts(draw.counts) if draw.order is None else learner.row(draw.order)
        yield TrainingSet(draw.weight, draw.counts, draw.order, row)


def count(problem: Problem, size: int) -> float:
    """How many draws of this size there are; infinite if that is far out of reach."""
    symbols = len(support(problem))
    if problem.learner.order_free:
        found = comb(size + symbols - 1, size) if min(size, symbols - 1) <= 64 else inf
    else:
        found = symbols ** min(size, 64)
    return float(found) if found <= _MOST_CELLS else inf


def cost(problem: Problem) -> float:
    """Roughly the seconds that `training_sets` takes, with a few operations on each entry of each row."""
    if problem.hypothesis_count > _MOST_CELLS:
        return inf
    n, symbols, kind = problem.n, len(problem.p), problem.learner.kind
    bits = weight_bits(problem, n)
    weight = 1.5e-8 * bits if bits <= EXACT_BITS else 2e-5
    entry = 3e-6 + 1e-6 * min(n, symbols)
    call = 5e-5 + 1e-7 * n if kind == "function" else 0
    return count(problem, n) * (1.5e-5 + 1e-6 * symbols + weight + call + entry * problem.hypothesis_count)


def _compositions(total: int, parts: int) -> Iterator[list[int]]:
    end = total + parts - 1
    for bars in combinations(range(end), parts - 1):
        yield [right - left - 1 for left, right in pairwise((-1, *bars, end))]


def _weight(problem: Problem, counts: tuple[int, ...], exact: bool, whole_type: bool) -> Number:
    seen = [(mass, times) for mass, times in zip(problem.p, counts, strict=True) if times]
    placed = 0
    if exact:
        top = bottom = fmpz(1)
        for mass, times in seen:
            placed += times
            top *= mass.p**times * (fmpz.bin_uiui(placed, times) if whole_type else 1)
            bottom *= mass.q**times
        return fmpq(top, bottom)
    with working_precision():
        ball = arb(1)
        for mass, times in seen:
            placed += times
            ball *= arb(mass) ** times * (arb.bin_uiui(placed, times) if whole_type else 1)
        return ball
