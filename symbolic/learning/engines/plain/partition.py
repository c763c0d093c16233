"""Closed forms for the partition learner, at sizes whose partitions cannot be listed."""

from functools import cache, cached_property, partial
from math import exp, inf, sqrt

from flint import fmpq, fmpz

from symbolic.learning.engines import laws
from symbolic.learning.engines.engine import Engine, Plan
from symbolic.learning.engines.laws import Law
from symbolic.learning.engines.plain import partition_pairs as four
from symbolic.learning.engines.plain import partition_risks as risks
from symbolic.learning.engines.plain import parts
from symbolic.learning.engines.plain.partition_graphs import Graphs
from symbolic.learning.problems.learners import Lazy, Partition
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import ZERO, Value, total

_VANISHING = (parts.GAP, parts.ONE, parts.ONE_ROOT, parts.BIT_OWN, parts.BIT_OWN_MEAN, parts.LOSS, parts.LOSS_OWN)
"""W is independent of any one example."""
_ONLY_TWO_PAIRS = (parts.BITS_ALL, parts.LOSSES_ALL, parts.LOSS_ALL, parts.LOSS_ALL_MEAN)
"""Known only if the supersample has at most two pairs."""
_MAX_EDGES = 40


class PartitionForms(Engine):
    PARTS = parts.EVERY

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._points, self._n = len(problem.p), problem.n
        self._divergences = cache(lambda m: self._graphs.divergences(m))

    def plan(self, part: str, m: int) -> Plan | None:
        problem, n = self.problem, self._n
        if not isinstance(problem.learner, Partition) or part not in self.PARTS:
            return None
        if part in _VANISHING or (n == 1 and part not in parts.RISKS):
            return Plan(0.0, lambda: ZERO, "a closed form")
        size = parts.size(part, m, n)
        if not 1 <= size <= n or (part in _ONLY_TWO_PAIRS and n > 2):
            return None
        if part == parts.FROM_PRIOR and not isinstance(problem.prior, Lazy) and len(set(problem.prior)) > 1:
            return None
        return Plan(self._seconds(part, size), partial(self._run, part, size), "a closed form")

    def _seconds(self, part: str, size: int) -> float:
        n = self._n
        if part == parts.GAP_ABS:
            seconds = risks.law_seconds(self._points, n)
            return seconds if seconds <= risks.MAX_SECONDS else inf
        rational: float = 2e-5 + (n * self._points.bit_length()) ** 1.5 * 4e-10
        if part in parts.OF_SUBSETS_OF_BITS or part == parts.BIT_ALL:
            edges = n if part == parts.BIT_ALL else size
            return exp(3 * sqrt(edges)) * (2e-6 + rational / 20) if edges <= _MAX_EDGES else inf
        return rational * (3000 if "Lambda" in part else 200 if part in parts.OF_TWO_BITS else 3)

    @cached_property
    def _graphs(self) -> Graphs:
        return Graphs(self._points, self._n)

    @cached_property
    def _losses(self) -> list[tuple[fmpq, Law]]:
        return list(four.FourPoints(self._points, self._n).losses())

    def _run(self, part: str, m: int) -> Value:
        term = self._term(part, m)
        return term * (self._n * (self._n - 1)) if part in parts.OVER_PAIRS else term

    def _term(self, part: str, m: int) -> Value:
        """All positions are alike, so one term of the part stands for the others."""
        points, n = self._points, self._n
        match part:
            case parts.EMPIRICAL | parts.POPULATION:
                return Value.of(risks.mean_risk(points, n))
            case parts.GAP_SQUARED:
                return Value.of(risks.gap_squared(points, n))
            case parts.GAP_ABS:
                return Value.of(sum(abs(gap) * mass for gap, mass in risks.partition_law(self.problem)))
            case parts.SAMPLE | parts.TWO:
                return self._about(m)
            case parts.TWO_ROOT | parts.SUBSET | parts.SUBSET_HALF:
                factor = {parts.TWO_ROOT: fmpq(2), parts.SUBSET: fmpq(1, m)}.get(part, fmpq(1, 2 * m))
                return (self._about(m) * Value.of(factor)).sqrt()
            case parts.SUBSET_GIVEN_REST:
                return _root_of_mean(self._from_rest(m), fmpq(1, 2 * m))
            case parts.FROM_REST | parts.FROM_PRIOR:
                return _mean_of_root(self._from_rest(m), fmpq(1, 2))
            case parts.ALL_BITS:
                return _mean([(chance, _mean(law)) for chance, law in self._divergences(m)])
            case parts.BITS_GIVEN_REST:
                return _root_of_mean(self._divergences(m), fmpq(2, m))
            case parts.FROM_OTHER_BITS:
                return _mean_of_root(self._divergences(m), fmpq(2))
            case parts.BIT_ALL:
                return self._graphs.one_bit()
            case parts.BITS_OWN | parts.BITS_ALL:
                return four.mean_root(list(four.FourPoints(points, n).hypotheses()))
            case parts.LOSSES_OWN | parts.LOSSES_ALL:
                return four.mean_root(self._losses)
            case parts.LOSSES:
                return (2 * laws.information(four.mixture(self._losses))).sqrt()
            case parts.LOSS_ALL:
                return four.mean_root(four.first_pair(self._losses))
            case parts.LOSS_ALL_MEAN:
                return total(laws.information(joint) * chance for chance, joint in four.first_pair(self._losses))
        raise ValueError(f"no closed form for {part}")

    def _one_block(self, known: int) -> tuple[fmpq, fmpq]:
        """The chance that W has these many different points in one block: if W is uniform, and if they are trained."""
        others = max(known - 1, 0)
        uniform = fmpq(fmpz.bin_uiui(self._n - 1, others), fmpz.bin_uiui(self._points - 1, others))
        return uniform, uniform + (1 - uniform) * risks.no_duplicates(self._points, self._n - known, known)

    def _about(self, m: int) -> Value:
        """I(W; Z[u])."""
        uniform, trained = self._one_block(m)
        return _binary_divergence(trained, uniform) * Value.of(risks.no_duplicates(self._points, m))

    def _from_rest(self, m: int) -> "Divergences":
        """KL(W @ S || W @ Z[~u]), which is 0 if Z[~u] has duplicates."""
        points, known = self._points, self._n - m
        uniform, trained = self._one_block(known)
        distinct = risks.no_duplicates(points, m, known)
        ratio = uniform * fmpz.bin_uiui(points - 1, self._n - 1) / trained
        law = [(distinct, Value.of(ratio).log()), (1 - distinct, _binary_divergence(uniform, trained))]
        return [(risks.no_duplicates(points, known), law)]


Divergences = list[tuple[fmpq, list[tuple[fmpq, Value]]]]
"""The chance of each value of a condition, and the law of a divergence given it."""


def _binary_divergence(p: fmpq, q: fmpq) -> Value:
    return laws.relative_entropy([(p, q), (1 - p, 1 - q)])


def _mean(law: list[tuple[fmpq, Value]]) -> Value:
    return total(value * mass for mass, value in law)


def _root_of_mean(divergences: Divergences, factor: fmpq) -> Value:
    return total((_mean(law) * factor).sqrt() * chance for chance, law in divergences)


def _mean_of_root(divergences: Divergences, factor: fmpq) -> Value:
    return total((value * factor).sqrt() * (chance * mass) for chance, law in divergences for mass, value in law)
