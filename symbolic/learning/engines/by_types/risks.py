"""Means over the types of sample in rationals and balls, so that what is rational comes out exact."""

from typing import NamedTuple

from flint import fmpq

from symbolic.learning.engines.laws import relative_entropy
from symbolic.learning.engines.samples import training_sets
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import ZERO, Number, Value, working_precision


class Moments(NamedTuple):
    empirical: Value
    population: Value
    gap: Value
    gap_abs: Value
    gap_squared: Value


def moments(problem: Problem) -> Moments:
    zero = fmpq(0)
    population = [sum(p * loss for p, loss in zip(problem.p, row, strict=True)) for row in problem.loss]
    sums: list[Number] = [zero] * len(Moments._fields)
    with working_precision():
        for drawn in training_sets(problem):
            seen = [(z, count) for z, count in enumerate(drawn.counts) if count]
            means: list[Number] = [zero] * len(sums)
            for mass, losses, risk in zip(drawn.row, problem.loss, population, strict=True):
                if mass == 0:
                    continue
                empirical = sum((losses[z] * count for z, count in seen), zero) / problem.n
                gap = risk - empirical
                values = (empirical, risk, gap, abs(gap), gap * gap)
                means = [old + mass * value for old, value in zip(means, values, strict=True)]
            sums = [old + drawn.weight * value for old, value in zip(sums, means, strict=True)]
    return Moments(*map(Value.of, sums))


def root_divergence_from_prior(problem: Problem) -> Value:
    """E sqrt(KL(W @ S || prior) / 2)."""
    mean = ZERO
    for drawn in training_sets(problem):
        divergence = relative_entropy(zip(drawn.row, problem.prior, strict=True))
        if divergence.infinite:
            return divergence
        mean += (divergence / 2).sqrt() * drawn.weight
    return mean
