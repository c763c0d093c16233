"""The joint law of the hypothesis and one example, at each position, and the laws of losses that it determines."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from weakref import WeakKeyDictionary

from flint import fmpq

from symbolic.learning.engines import samples
from symbolic.learning.engines.engine import Plan
from symbolic.learning.engines.laws import Law, image, is_zero
from symbolic.learning.problems.learners import Matrix, Partition
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import ZERO, Number, Value, total, working_precision


@dataclass(frozen=True)
class ExampleLaw:
    """`joint[w][z]`, for the hypotheses and symbols of positive probability. The loss is rescaled to [0, 1].

    Use it at the working precision.
    """

    joint: Sequence[Sequence[Number]]
    p: Sequence[fmpq]
    loss: Matrix

    @cached_property
    def marginal(self) -> list[Number]:
        return [sum(row) for row in self.joint]

    @cached_property
    def cells(self) -> list[tuple[Number, Number]]:
        """The mass of each (w, z) under the joint law, and under the product of the marginals."""
        return [
            (mass, whole * chance)
            for row, whole in zip(self.joint, self.marginal, strict=True)
            for mass, chance in zip(row, self.p, strict=True)
        ]

    @cached_property
    def losses(self) -> Law:
        """The law of the losses on the example and on a fresh one."""
        law: defaultdict[tuple[fmpq, fmpq], Number] = defaultdict(fmpq)
        for row, losses in zip(self.joint, self.loss, strict=True):
            fresh = image(dict(enumerate(self.p)), losses.__getitem__)
            for trained, mass in image(dict(enumerate(row)), losses.__getitem__).items():
                for other, chance in fresh.items() if not is_zero(mass) else ():
                    law[trained, other] += mass * chance
        return dict(law)

    def with_bit(self, seen: Callable[[fmpq, fmpq], object]) -> Law:
        """The joint law of a function of the pair's two losses, and the bit that selects one."""
        law: defaultdict[tuple[object, int], Number] = defaultdict(fmpq)
        for (trained, other), mass in self.losses.items():
            law[seen(trained, other), 0] += mass / 2
            law[seen(other, trained), 1] += mass / 2
        return dict(law)


_KNOWN: WeakKeyDictionary[Problem, list[ExampleLaw]] = WeakKeyDictionary()


def example_laws(problem: Problem) -> list[ExampleLaw]:
    """One for each position, or one for all if the learner is order-free. They are kept as long as the problem."""
    if problem not in _KNOWN:
        with working_precision():
            _KNOWN[problem] = _compute(problem)
    return _KNOWN[problem]


def positions(problem: Problem) -> int:
    return 1 if problem.learner.order_free else problem.n


def method(problem: Problem) -> str:
    return "by types" if problem.learner.order_free else "over the training sets"


def loss_pairs_cost(problem: Problem) -> float:
    """Roughly the seconds for the law of a pair's losses at one position."""
    if isinstance(problem.learner, Partition):
        return 0
    return 2e-5 * sum(len(set(row)) ** 2 for row in problem.loss)


def mean_plan(problem: Problem, measure: Callable[[ExampleLaw], Value], seconds_each: float = 0) -> Plan:
    """The mean over the positions of a measure. For the partition learner, it must be 0 under independence."""
    if isinstance(problem.learner, Partition):
        # The permutations that fix a partition take any point to any other, so one example tells nothing.
        return Plan(0, lambda: ZERO, "by symmetry")

    def run() -> Value:
        laws = example_laws(problem)
        with working_precision():
            return total(map(measure, laws)) / len(laws)

    cells = len(problem.loss) * len(problem.p)
    sums = samples.count(problem, problem.n) * len(problem.loss) * 1e-6 * (problem.n if positions(problem) > 1 else 3)
    seconds = positions(problem) * (seconds_each + 2e-5 * cells)
    if problem not in _KNOWN:
        seconds += samples.cost(problem) + sums
    return Plan(seconds if cells * positions(problem) < 10**7 else inf, run, method(problem))


def _compute(problem: Problem) -> list[ExampleLaw]:
    n, symbols = problem.n, samples.support(problem)
    # Sums of whole weights need no long greatest common divisors.
    scale = fmpq(samples.denominator(problem)) ** n if samples.weight_bits(problem, n) <= samples.EXACT_BITS else 1
    sums: list[list[list[Number]]] = [
        [[fmpq(0)] * len(problem.p) for _ in problem.loss] for _ in range(positions(problem))
    ]
    for drawn in samples.training_sets(problem):
        weight = drawn.weight * scale
        if drawn.order is None:
            places = [(sums[0], z, times) for z, times in enumerate(drawn.counts) if times]
        else:
            places = [(table, z, 1) for table, z in zip(sums, drawn.order, strict=True)]
        for w, chance in enumerate(drawn.row):
            if not is_zero(chance):
                mass = weight * chance
                for table, z, times in places:
                    table[w][z] += mass * times
    whole = scale * (n // len(sums))
    used = [w for w, row in enumerate(sums[0]) if not all(map(is_zero, row))]
    p = [problem.p[z] for z in symbols]
    loss = [tuple((problem.loss[w][z] - problem.range[0]) / problem.width for z in symbols) for w in used]
    return [ExampleLaw([[table[w][z] / whole for z in symbols] for w in used], p, loss) for table in sums]
