"""The parts of the catalogue's formulas that types give."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

import numpy as np
from flint import fmpq

from symbolic.learning.engines.by_types.bits import Bits
from symbolic.learning.engines.by_types.costs import Costs
from symbolic.learning.engines.by_types.risks import Moments, moments, root_divergence_from_prior
from symbolic.learning.engines.by_types.sample import Sample
from symbolic.learning.engines.by_types.supersample import Supersample
from symbolic.learning.engines.engine import Engine, Plan
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import ZERO, Value

_Work: TypeAlias = tuple[float, Callable[[], Value]]
_Part: TypeAlias = Callable[["ByTypes", int], _Work]

_LOOSE, _SECOND_TRY = 2e-10, 10.0
"""If the root of cmi/n has a larger radius than the first, and the chain rule takes fewer seconds, it is used."""


def _moment(name: str) -> _Part:
    return lambda self, _: (0.0 if "moments" in vars(self) else self.costs.risks(), lambda: getattr(self.moments, name))


def _then(part: _Part, finish: Callable[[Value, int, int], Value]) -> _Part:
    """`finish` takes the value, n and m."""

    def work(self: "ByTypes", m: int) -> _Work:
        seconds, run = part(self, m)
        return seconds, lambda: finish(run(), self.problem.n, m)

    return work


def _pairs(part: _Part) -> _Part:
    """All ordered pairs give the same value."""
    summed = _then(part, lambda value, n, _: value * (n * (n - 1)))
    return lambda self, m: summed(self, m) if self.problem.n > 1 else (0.0, lambda: ZERO)


def _root(part: _Part, factor: fmpq | int) -> _Part:
    return _then(part, lambda value, _, __: (value * factor).sqrt())


def _times_root(part: _Part, factor: fmpq | int) -> _Part:
    return _then(part, lambda value, _, __: value * Value.of(factor).sqrt())


def _examples(count: int) -> _Part:
    return lambda self, _: self.examples(count)


def _bits(count: int, of_losses: bool, given_all: bool, rooted: bool) -> _Part:
    return lambda self, _: self.bits(count, of_losses, given_all, rooted)


def _losses(count: int) -> _Part:
    return lambda self, _: self.informative(
        self.costs.given_nothing(count), lambda: Bits(self.sample, count, of_losses=True).given_nothing()
    )


def _parts() -> dict[str, _Part]:
    half = fmpq(1, 2)
    parts: dict[str, _Part] = {
        "E(R - r_S)": _moment("gap"),
        "E(abs(R - r_S))": _moment("gap_abs"),
        "E((R - r_S)^2)": _moment("gap_squared"),
        "E(r_S)": _moment("empirical"),
        "E(R)": _moment("population"),
        "E(sqrt(KL(W @ S || prior)/2))": lambda self, _: (
            self.costs.risks(),
            lambda: root_divergence_from_prior(self.problem),
        ),
        "I(W; S)": lambda self, _: self.examples(self.problem.n),
        "avg(I(W; Z[i]), i)": _examples(1),
        "avg(sqrt(I(W; Z[i])/2), i)": _root(_examples(1), half),
        "pairs(I(W; Z[i], Z[k]), i, k)": _pairs(_examples(2)),
        "pairs(sqrt(2*I(W; Z[i], Z[k])), i, k)": _pairs(_root(_examples(2), 2)),
        "subsets(sqrt(I(W; Z[u])/(2*m)), u, m)": _then(
            lambda self, m: self.examples(m), lambda value, _, m: (value / (2 * m)).sqrt()
        ),
        "subsets(sqrt(I(W; Z[u])/m), u, m)": _then(
            lambda self, m: self.examples(m), lambda value, _, m: (value / m).sqrt()
        ),
        "subsets(E(sqrt(I(W; Z[u] @ Z[~u])/(2*m))), u, m)": _then(
            lambda self, m: self.informative(self.costs.given_others(m), lambda: self.sample.root_given_others(m)),
            lambda value, _, m: value / Value.of(2 * m).sqrt(),
        ),
        "subsets(E(sqrt(KL(W @ S || W @ Z[~u])/2)), u, 1)": _times_root(
            lambda self, _: self.informative(self.costs.given_others(1), self.sample.root_divergence_from_others), half
        ),
        "I(W; J | T)": lambda self, _: self.informative(self.costs.cmi_by_entropies(), lambda: self.cmi),
        "subsets(E(sqrt(2*I(W; J[u] @ T, J[~u])/m)), u, m)": _times_root(lambda self, m: self.root_information(m), 2),
        "subsets(E(sqrt(2*KL(W @ T, J || W @ T, J[~u]))), u, m)": _times_root(
            lambda self, m: self.root_divergence(m), 2
        ),
        "avg(sqrt(2*I(W; J[i] | T[i])), i)": _root(_bits(1, of_losses=False, given_all=False, rooted=False), 2),
        "avg(I(Lambda[i]; J[i] | T), i)": _bits(1, of_losses=True, given_all=True, rooted=False),
        "avg(sqrt(2*I(Lambda[i]; J[i])), i)": _root(_losses(1), 2),
        "pairs(sqrt(2*I(Lambda[i], Lambda[k]; J[i], J[k])), i, k)": _pairs(_root(_losses(2), 2)),
    }
    for of_losses, one, two in ((False, "W", "W"), (True, "Lambda[i]", "Lambda[i], Lambda[k]")):
        for given_all, pair, pairs in ((False, "T[i]", "T[i], T[k]"), (True, "T", "T")):
            single, double = (_times_root(_bits(count, of_losses, given_all, rooted=True), 2) for count in (1, 2))
            parts[f"avg(E(sqrt(2*I({one}; J[i] @ {pair}))), i)"] = single
            parts[f"pairs(E(sqrt(2*I({two}; J[i], J[k] @ {pairs}))), i, k)"] = _pairs(double)
    return parts


_PARTS = _parts()


class ByTypes(Engine):
    """Risks are rationals or balls. Informations are floats with the error bound of `floats`."""

    PARTS = tuple(_PARTS)

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.sample = Sample(problem)
        self._bits: dict[tuple[int, bool, bool], tuple[Value, Value]] = {}

    def plan(self, part: str, m: int) -> Plan | None:
        if part not in _PARTS or not self.problem.learner.order_free:
            return None
        if part.endswith(", m)") and not 1 <= m <= self.problem.n:
            return None
        seconds, run = _PARTS[part](self, m)

        def quietly() -> Value:
            with np.errstate(under="ignore"):
                return run()

        return Plan(seconds, quietly, "by types")

    @cached_property
    def costs(self) -> Costs:
        return Costs(self.sample)

    @cached_property
    def moments(self) -> Moments:
        return moments(self.problem)

    @cached_property
    def supersample(self) -> Supersample:
        return Supersample(self.sample)

    def informative(self, seconds: float, run: Callable[[], Value]) -> _Work:
        """Work whose value is exactly 0 if the learner ignores the sample, as it does when there is one symbol."""
        return self.costs.rows() + seconds, lambda: ZERO if self.sample.constant else run()

    def examples(self, count: int) -> _Work:
        return self.informative(self.costs.information(count), lambda: self.sample.information(count))

    @cached_property
    def cmi(self) -> Value:
        quick, n = self.supersample.cmi_by_entropies, self.problem.n
        if (quick / n).sqrt().ball.rad() > _LOOSE and self.costs.chain_rule(n, 0) < _SECOND_TRY:
            return self.supersample.cmi_by_chain_rule()
        return quick

    def root_information(self, m: int) -> _Work:
        done = len(self.supersample.root_informations.done) if "supersample" in vars(self) else 0
        seconds = self.costs.chain_rule(m, done) + self.costs.given_other_bits(m)
        return self.informative(seconds, lambda: self.supersample.root_information(m))

    def root_divergence(self, m: int) -> _Work:
        done = len(self.supersample.root_divergences.done) if "supersample" in vars(self) else 0
        seconds = self.costs.divergences(m, done) + self.costs.given_other_bits(m)
        return self.informative(seconds, lambda: self.supersample.root_divergence(m))

    def bits(self, count: int, of_losses: bool, given_all: bool, rooted: bool) -> _Work:
        def run() -> Value:
            if key not in self._bits:
                bits = Bits(self.sample, count, of_losses)
                same = count, bits.merges, given_all
                if same not in self._bits:
                    self._bits[same] = bits.given_supersample(self.supersample) if given_all else bits.given_pairs()
                self._bits[key] = self._bits[same]
            return self._bits[key][rooted]

        key = count, of_losses, given_all
        if key in self._bits:
            return 0.0, run
        seconds = self.costs.given_supersample(count) if given_all else self.costs.given_pairs(count)
        return self.informative(seconds, run)
