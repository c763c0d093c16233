"""Closed forms for the memoriser, from the law of the number of different symbols that it keeps."""

from functools import cached_property, partial
from math import comb

from flint import fmpq, fmpz

from symbolic.learning.engines.engine import Engine, Plan
from symbolic.learning.engines.plain import parts
from symbolic.learning.problems.structured import Memoriser
from symbolic.learning.values import Value, total

_MAX_N = 200


class MemoriserForms(Engine):
    PARTS = (*parts.RISKS, parts.SAMPLE, parts.ONE, parts.ONE_ROOT)

    def plan(self, part: str, m: int) -> Plan | None:
        learner = self.problem.learner
        if not isinstance(learner, Memoriser) or part not in self.PARTS or learner.n > _MAX_N:
            return None
        seconds = 1e-5 * learner.n * min(learner.keeps, learner.points)
        return Plan(seconds, partial(_Forms(learner).value, part), "a closed form")


class _Forms:
    def __init__(self, learner: Memoriser) -> None:
        self._n, self._points, self._keeps = learner.n, learner.points, learner.keeps

    @cached_property
    def _sizes(self) -> dict[int, fmpq]:
        """The law of the size of the set."""
        points, keeps = self._points, self._keeps
        return {
            size: fmpq(fmpz.stirling_s2(keeps, size) * fmpz.fac_ui(size) * comb(points, size), points**keeps)
            for size in range(1, min(keeps, points) + 1)
        }

    @cached_property
    def _risks(self) -> list[tuple[fmpq, fmpq, fmpq]]:
        """R, r_S and their probability. Only the examples that are not kept can have a loss."""
        rest, law = self._n - self._keeps, []
        for size, chance in self._sizes.items():
            risk = 1 - fmpq(size, self._points)
            for errors in range(rest + 1):
                binomial = comb(rest, errors) * risk**errors * (1 - risk) ** (rest - errors)
                law.append((risk, fmpq(errors, self._n), chance * binomial))
        return law

    def value(self, part: str) -> Value:
        points, sizes = self._points, self._sizes.items()
        if part in parts.RISKS:
            return Value.of(sum((_of_risks(part, R, r) * chance for R, r, chance in self._risks), fmpq(0)))
        if part == parts.SAMPLE:  # the entropy of W, which is uniform given its size
            return total(Value.of(comb(points, size) / chance).log() * chance for size, chance in sizes)
        # Given W, an example that was kept is uniform on W. The others are independent of W.
        one = total(Value.of(fmpq(points, size)).log() * chance for size, chance in sizes)
        term = one if part == parts.ONE else (one * Value.of(fmpq(1, 2))).sqrt()
        return term * Value.of(fmpq(self._keeps, self._n))


def _of_risks(part: str, population: fmpq, empirical: fmpq) -> fmpq:
    gap = population - empirical
    return {
        parts.GAP: gap,
        parts.GAP_ABS: abs(gap),
        parts.GAP_SQUARED: gap**2,
        parts.EMPIRICAL: empirical,
        parts.POPULATION: population,
    }[part]
