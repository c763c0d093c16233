"""Runs a relation's steps on problems, and says beforehand what that takes."""

from collections.abc import Iterable, Mapping
from math import prod
from typing import Any, NamedTuple

import numpy as np

from symbolic.kernel.terms import Term
from symbolic.kernel.types import Type
from symbolic.refuters.problems.batch import Batch, Flags, Sides, Sparse
from symbolic.refuters.problems.margins import sides_of
from symbolic.refuters.problems.outcomes import Outcomes
from symbolic.refuters.problems.rounded import OPERATORS, PARTIAL, Rounded, exactly
from symbolic.refuters.problems.steps import GUARDED, LISTED, Step, Steps

_MAY_FAIL = PARTIAL | {"from_prior", "between"}
_WITH_ERRORS = ("mean", "loss", "population_risk", "empirical_risk", "log_ratio", "from_prior", "between")
_EFFORT = {"ranked": 8.0, "joined": 1.5, "compact": 1.5, "log_ratio": 2.0, "from_prior": 2.0, "mean": 1.0, "^": 1.0}
"""Tens of nanoseconds for an entry, roughly. Other steps take `_PLAIN`."""
_PLAIN = 0.3
_SCRATCH = 6
"""How many arrays one step may make on its way."""


class Needs(NamedTuple):
    """For one problem."""

    effort: float
    largest: int
    """The entries of the largest array."""
    memory: int
    """Bytes at the peak."""


class Shared(NamedTuple):
    """What is the same for all problems of one shape."""

    results: dict[int, Any]
    failures: list[tuple[int, Flags]]
    """The outcomes at which a step has no value, each with the axes of that step."""


class Program:
    def __init__(self, relation: Term, sizes: Mapping[Type, int]) -> None:
        made = Steps(relation, sizes)
        self._n, self._steps, self._axes, self._links, self._met = made.n, made.steps, made.axes, made.links, made.met
        wanted = {made.met} | {place for link in self._links for place in link[1:] if isinstance(place, int)}
        varying = [place for place, step in enumerate(self._steps) if step.varies]
        fixed = [place for place, step in enumerate(self._steps) if not step.varies]
        self._kept = (wanted | {arg for place in varying for arg in self._steps[place].args}).difference(varying)
        self._whole = self._schedule(range(len(self._steps)), wanted)
        self._fixed, self._varying = self._schedule(fixed, self._kept), self._schedule(varying, wanted | self._kept)

    def __len__(self) -> int:
        return len(self._steps)

    def _schedule(self, places: Iterable[int], kept: set[int]) -> dict[int, list[int]]:
        """The steps in order, each with the results that are not needed after it."""
        schedule: dict[int, list[int]] = {place: [] for place in places}
        last = {arg: place for place in schedule for arg in (place, *self._steps[place].args)}
        for arg, place in last.items():
            if arg not in kept:
                schedule[place].append(arg)
        return schedule

    def needs(self, symbols: int, hypotheses: int, outcomes: int | None) -> Needs:
        """`outcomes` is the length of a sparse problem's lists."""
        listed = symbols**self._n * hypotheses if outcomes is None else outcomes
        lengths = [{"listed": listed, "G": symbols, "J": 2}[name] for name, _ in self._axes]
        sizes = [prod(length for k, length in enumerate(lengths) if step.axes >> k & 1) for step in self._steps]
        held = sum(sizes[place] for place in self._kept) * 3 if outcomes is None else 0
        effort, peak, largest = _PLAIN * listed, 0, listed
        stored = [size * _arrays(step, hypotheses) for size, step in zip(sizes, self._steps, strict=True)]
        for place, done in (self._varying if outcomes is None else self._whole).items():
            step = self._steps[place]
            size = max(sizes[arg] for arg in (place, *step.args))
            effort += size * (hypotheses if step.op in ("laws", "between") else _EFFORT.get(step.op, _PLAIN))
            held += stored[place]
            peak, largest = max(peak, held + stored[place] + _SCRATCH * size), max(largest, size)
            held -= sum(stored[arg] for arg in done)
        return Needs(effort, largest, 8 * (peak + 3 * listed + symbols * hypotheses))

    def shared(self, batch: Batch) -> Shared:
        shared = Shared({}, [])
        with np.errstate(all="ignore"):
            self._run(self._fixed, Outcomes(batch[:1], self._axes), *shared)
        return shared

    def sides(self, problems: Batch | Sparse, shared: Shared | None) -> Sides:
        outcomes = Outcomes(problems, self._axes)
        results, failures = (dict(shared.results), list(shared.failures)) if shared else ({}, [])
        defined = np.ones(outcomes.width, dtype=np.bool_)
        with np.errstate(all="ignore"):
            for failure in failures:
                defined &= _avoided(outcomes, *failure)
            for place, done in (self._varying if shared else self._whole).items():
                failures = []
                self._run({place: done}, outcomes, results, failures)
                for failure in failures:
                    defined &= _avoided(outcomes, *failure)
            defined &= np.ravel(results[self._met].value) > 0
            links = [
                (link.op, results[link.left], results[link.right], None if link.mass is None else results[link.mass])
                for link in self._links
            ]
            return sides_of(links, defined)

    def _run(
        self,
        schedule: dict[int, list[int]],
        outcomes: Outcomes,
        results: dict[int, Any],
        failures: list[tuple[int, Flags]],
    ) -> None:
        for place, done in schedule.items():
            step = self._steps[place]
            args = [results[arg] for arg in step.args]
            if step.data is GUARDED:
                result = OPERATORS["if"](args[-1], OPERATORS[step.op](*args[:-1]), exactly(0))
            elif step.op in OPERATORS:
                result = OPERATORS[step.op](*args)
            else:
                result = step.data if step.op == "constant" else getattr(outcomes, step.op)(step, *args)
            if step.op in _MAY_FAIL and not (finite := np.isfinite(result.value + result.error)).all():
                failures.append((step.axes, ~finite))
                result = Rounded(np.where(finite, result.value, 0.0), np.where(finite, result.error, 0.0))
            results[place] = result
            for arg in done:
                del results[arg]


def _arrays(step: Step, hypotheses: int) -> int:
    """How many numbers the result holds for each outcome."""
    if step.op == "laws":
        return hypotheses
    return 2 if step.op in OPERATORS or step.op in _WITH_ERRORS else 1


def _avoided(outcomes: Outcomes, axes: int, failed: Flags) -> Any:
    """For each problem, whether these outcomes all have probability 0."""
    met = failed & (outcomes.mass(Step("mass", (), None, axes | LISTED, True)) > 0) if axes else failed
    met = np.atleast_1d(met)
    return ~met.reshape(-1, met.shape[-1]).any(axis=0)
