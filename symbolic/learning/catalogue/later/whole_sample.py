"""Measures that need the learner's whole row for each training set."""

from collections import Counter
from collections.abc import Callable
from math import comb, inf

from flint import arb, fmpq

from symbolic.learning.catalogue.later.example_laws import example_laws, method
from symbolic.learning.engines import samples
from symbolic.learning.engines.engine import Plan
from symbolic.learning.engines.laws import is_zero, relative_entropy
from symbolic.learning.problems.learners import Partition, Row
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import Number, Value, total, working_precision

_MOST_STORED = 10**7


def maximal_leakage(problem: Problem) -> Plan:
    """log sum_w max_s P(w|s)."""
    learner = problem.learner
    if isinstance(learner, Partition):
        # The sum is 1 over the share of the partitions that have a given block.
        return Plan(0, lambda: Value.of(comb((1 << learner.d) - 1, learner.n - 1)).log(), "by symmetry")

    def run() -> Value:
        greatest: Row = [fmpq(0)] * len(problem.loss)
        for drawn in samples.training_sets(problem):
            greatest = list(map(_larger, greatest, drawn.row))
        return total(greatest).log()

    return _plan(problem, samples.cost(problem), run)


def lautum_information(problem: Problem) -> Plan:
    """The divergence from the product of the laws of W and S to their joint law."""

    def run() -> Value:
        marginal: Row = [fmpq(0)] * len(problem.loss)
        for drawn in samples.training_sets(problem):
            marginal = [mass + drawn.weight * chance for mass, chance in zip(marginal, drawn.row, strict=True)]
        return total(
            relative_entropy(zip(marginal, drawn.row, strict=True)) * drawn.weight
            for drawn in samples.training_sets(problem)
        )

    return _plan(problem, 3 * samples.cost(problem), run)


def leave_one_out_information(problem: Problem) -> Plan:
    """I(W; U | Z_1..Z_{n+1}), where the learner gets all examples but the one at the uniform position U."""
    size = problem.n + 1

    def run() -> Value:
        rows = {drawn.order or drawn.counts: drawn.row for drawn in samples.training_sets(problem)}
        return total(
            _spread([(fmpq(ways, size), rows[rest]) for rest, ways in _without_one(draw).items()]) * draw.weight
            for draw in samples.draws(problem, size)
        )

    seconds = samples.cost(problem)
    if seconds == inf or samples.count(problem, problem.n) * problem.hypothesis_count > _MOST_STORED:
        return _plan(problem, inf, run)
    choices = min(size, len(problem.p)) if problem.learner.order_free else size
    each = 3e-5 + choices * (1e-5 + 4e-6 * problem.hypothesis_count)
    return _plan(problem, 2 * seconds + samples.count(problem, size) * each, run)


def interpolates(problem: Problem) -> bool:
    """Whether the empirical risk is always the least that the range allows."""
    if isinstance(problem.learner, Partition):
        return False  # A constant sample may get any partition, and some block is odd.
    return all(
        is_zero(mass) or not loss
        for law in example_laws(problem)
        for row, losses in zip(law.joint, law.loss, strict=True)
        for mass, loss in zip(row, losses, strict=True)
    )


def _plan(problem: Problem, seconds: float, work: Callable[[], Value]) -> Plan:
    def run() -> Value:
        with working_precision():
            return work()

    return Plan(seconds, run, method(problem))


def _larger(a: Number, b: Number) -> Number:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def _without_one(draw: samples.Draw) -> dict[tuple[int, ...], int]:
    """What may be left, as an order or else as counts, and in how many ways."""
    counts, order = draw.counts, draw.order
    if order is None:
        return {(*counts[:z], times - 1, *counts[z + 1 :]): times for z, times in enumerate(counts) if times}
    return Counter(order[:u] + order[u + 1 :] for u in range(len(order)))


def _spread(mixture: list[tuple[fmpq, Row]]) -> Value:
    """The information that a draw from a mixture has about its component."""
    if len(mixture) == 1:
        return Value.of(0)
    mean = [sum(share * row[w] for share, row in mixture) for w in range(len(mixture[0][1]))]
    return relative_entropy((share * row[w], share * mass) for share, row in mixture for w, mass in enumerate(mean))
