"""The steps that need the problems: their variables, means, informations and divergences.

An array has the independent axes in reverse, then the listed outcomes, then the problems, so that NumPy's broadcasting
lines them up. At an outcome of probability 0 a value means nothing.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import rel_entr

from symbolic.refuters.problems import groups
from symbolic.refuters.problems.batch import Batch, Floats, Integers, Sparse
from symbolic.refuters.problems.groups import Groups, Labels, looked_up
from symbolic.refuters.problems.rounded import EPSILON, Rounded, exactly
from symbolic.refuters.problems.steps import Step

_TINY = 1e-300
"""Added to a probability that may be 0, before it divides."""
_SAME_LOSS = 1e-13


def _noise(terms: int) -> float:
    """The relative error of a sum of positive terms. Equal terms all round the same way, so it grows linearly."""
    return EPSILON * (8 + terms / 8)


def _problems_last(array: Floats) -> Floats:
    return np.ascontiguousarray(array.reshape(len(array), -1).T)


@dataclass(eq=False)
class Outcomes:
    """Each public method but `shape` takes a step, and the results of that step's arguments."""

    problems: Batch | Sparse
    axes: list[tuple[str, int]]

    def __post_init__(self) -> None:
        problems = self.problems
        self._n, self._symbols, self._hypotheses = problems.shape
        tables = problems.p, problems.loss, problems.prior
        dense = isinstance(problems, Batch)
        self._p, self._loss, self._prior = (_problems_last(table if dense else table[None]) for table in tables)
        self.width = self._p.shape[1]
        listed = problems.learner.shape[1] * self._hypotheses if isinstance(problems, Batch) else len(problems.sample)
        self._lengths = [{"listed": listed, "G": self._symbols, "J": 2}[name] for name, _ in self.axes]

    def shape(self, axes: int) -> tuple[int, ...]:
        return tuple(self._lengths[k] if axes >> k & 1 else 1 for k in reversed(range(axes.bit_length())))

    @cached_property
    def _listed(self) -> tuple[Integers, Integers]:
        if isinstance(self.problems, Sparse):
            return np.asarray(self.problems.sample, np.int64), np.asarray(self.problems.hypothesis, np.int64)
        return np.divmod(np.arange(self._lengths[0]), self._hypotheses)

    def _symbol(self, i: int) -> Integers:
        leading: Integers = self._listed[0] // self._symbols ** (self._n - 1 - i)
        return leading - leading // self._symbols * self._symbols

    @cached_property
    def _listed_mass(self) -> Floats:
        if isinstance(self.problems, Sparse):
            mass = np.array(self.problems.probability, dtype=np.float64)[:, None]
            for i in range(self._n):
                mass *= self._p.take(self._symbol(i), axis=0)
            return mass
        samples = self._p
        for _ in range(1, self._n):
            samples = (samples[:, None] * self._p).reshape(-1, self.width)
        learner = _problems_last(self.problems.learner).reshape(len(samples), -1, self.width)
        return (samples[:, None] * learner).reshape(-1, self.width)

    def mass(self, step: Step) -> Floats:
        mass = self._listed_mass
        for k in range(1, step.axes.bit_length()):
            if step.axes >> k & 1:
                law = self._p if self.axes[k][0] == "G" else np.full((2, 1), 0.5)
                mass = law.reshape(*self.shape(1 << k), -1) * mass
        return mass

    def hypothesis(self, _: Step) -> Labels:
        return Labels(self._listed[1][:, None], self._hypotheses)

    def sample(self, _: Step) -> Labels:
        return groups.modest(Labels(self._listed[0][:, None], self._symbols**self._n))

    def example(self, step: Step) -> Labels:
        return Labels(self._symbol(step.data)[:, None], self._symbols)

    def independent(self, step: Step) -> Labels:
        shape = self.shape(step.axes)
        return Labels(np.arange(shape[0]).reshape(*shape, 1), shape[0])

    def half(self, _: Step, side: Rounded, bit: Labels, used: Labels, unused: Labels) -> Labels:
        return Labels(np.where(bit.codes == side.value, used.codes, unused.codes), self._symbols)

    def nothing(self, _: Step) -> Labels:
        return Labels(np.zeros((1, 1), dtype=np.int64), 1)

    def number(self, _: Step, labels: Labels) -> Rounded:
        return exactly(labels.codes)

    def coded(self, step: Step, x: Rounded) -> Labels:
        return Labels(np.atleast_2d(x.value).astype(np.int64), step.data)

    def probability(self, step: Step, labels: Labels) -> Rounded:
        value = looked_up(self._p if step.data == "p" else self._prior, labels.codes)
        return Rounded(value, EPSILON * value)

    def entry(self, _: Step, hypothesis: Labels, example: Labels) -> Integers:
        """The place in the table of losses."""
        return hypothesis.codes * self._symbols + example.codes

    def loss(self, _: Step, entry: Integers) -> Rounded:
        value = looked_up(self._loss, entry)
        return Rounded(value, EPSILON * value)

    def loss_ranks(self, _: Step) -> Labels:
        return groups.ranked(Rounded(self._loss, _SAME_LOSS))

    def loss_labels(self, _: Step, entry: Integers, ranks: Labels) -> Labels:
        return Labels(looked_up(ranks.codes, entry), ranks.bound)

    def population_risk(self, _: Step) -> Rounded:
        risks = np.einsum("hkb,kb->hb", self._loss.reshape(-1, *self._p.shape), self._p)
        value = risks.take(self._listed[1], axis=0)
        return Rounded(value, _noise(self._symbols) * value)

    def empirical_risk(self, _: Step) -> Rounded:
        total: Any
        if isinstance(self.problems, Sparse):
            rows = self._listed[1] * self._symbols
            total = sum(self._loss.take(rows + self._symbol(i), axis=0) for i in range(self._n))
        else:
            total = by_symbol = self._loss.reshape(-1, *self._p.shape).swapaxes(0, 1).reshape(self._symbols, -1)
            for _i in range(1, self._n):
                total = (total[:, None] + by_symbol).reshape(-1, by_symbol.shape[1])
        value = total.reshape(-1, self.width) / self._n
        return Rounded(value, _noise(self._n) * value)

    def ranked(self, _: Step, x: Rounded) -> Labels:
        return groups.ranked(x)

    def joined(self, _: Step, a: Labels, b: Labels) -> Labels:
        return groups.joined(a, b)

    def compact(self, _: Step, labels: Labels) -> Labels:
        return groups.compact(labels)

    def groups(self, step: Step, labels: Labels) -> Groups:
        return Groups(labels, self.shape(step.axes))

    def coarser(self, step: Step, cells: Groups, labels: Labels) -> Groups:
        return cells.coarser(labels, self.shape(step.axes))

    def apart(self, _: Step) -> None:
        """In place of groups that have one member each."""

    def merged(self, _: Step, mass: Floats, cells: Groups) -> Floats:
        return cells.sums(mass)

    def mean(self, _: Step, x: Rounded, mass: Floats, given: Groups, labels: Labels) -> Rounded:
        total, terms = given.sums(mass) + _TINY, mass * x.value
        value = given.sums(terms) / total
        error = given.sums(mass * x.error) + _noise(len(given.codes)) * given.sums(np.abs(terms, out=terms))
        return Rounded(looked_up(value, labels.codes), looked_up(error / total, labels.codes))

    def _mean_log(self, mass: Floats, ratio: Floats, given: Groups, labels: Labels) -> Rounded:
        """An information or a divergence. Its error stays where the value is 0, so that a root of it is not trusted."""
        ratio += _TINY
        np.log(ratio, out=ratio)
        ratio *= mass
        value = given.sums(ratio) / (given.sums(mass) + _TINY)
        value[value < 2 * EPSILON] = 0
        value = looked_up(value, labels.codes)
        return Rounded(value, _noise(max(len(mass), self._lengths[0])) * (1 + value))

    def log_ratio(
        self, _: Step, mass: Floats, cells: Groups | None, more: Groups, few: Groups, less: Groups, *given: Any
    ) -> Rounded:
        mass = mass.reshape(-1, self.width)
        ratio = _conditional(mass, cells, more)
        ratio /= _conditional(mass, few, less) + _TINY
        return self._mean_log(mass, ratio, *given)

    def from_prior(
        self, _: Step, mass: Floats, cells: Groups | None, given: Groups, by_hypothesis: Groups, labels: Labels
    ) -> Rounded:
        mass = mass.reshape(-1, self.width)
        ratio = np.where(mass > 0, _conditional(mass, cells, given) / by_hypothesis.spread(self._prior), 1.0)
        return self._mean_log(mass, ratio, given, labels)

    def laws(self, step: Step, mass: Floats, given: Labels, hypothesis: Labels) -> Floats:
        """For each hypothesis, a table of its probability given each label."""
        both = Labels(hypothesis.codes * given.bound + given.codes, hypothesis.bound * given.bound)
        joint = Groups(both, self.shape(step.axes)).sums(mass).reshape(hypothesis.bound, given.bound, -1)
        laws: Floats = joint / (joint.sum(axis=0) + _TINY)
        return laws

    def between(self, _: Step, first: Floats, second: Floats, a: Labels, b: Labels) -> Rounded:
        terms = (rel_entr(looked_up(p, a.codes), looked_up(q, b.codes)) for p, q in zip(first, second, strict=True))
        value = np.maximum(sum(terms), 0)
        return Rounded(value, _noise(self._lengths[0]) * (1 + value))


def _conditional(mass: Floats, fine: Groups | None, coarse: Groups) -> Floats:
    """At each outcome, the probability of its fine group given its coarse one."""
    total = coarse.totals(mass)
    total += _TINY
    result: Floats = (mass if fine is None else fine.spread(fine.sums(mass))) / total
    return result
