"""The pieces of a search's work, and how each is done. Tasks and results pickle."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

import numpy as np

from symbolic.kernel.terms import Term, replace
from symbolic.language.probability import prior
from symbolic.learning.values import Skipped
from symbolic.refuters.problems.account import Account
from symbolic.refuters.problems.batch import Batch, Floats
from symbolic.refuters.problems.candidates import Candidate
from symbolic.refuters.problems.climbing import OBJECTIVES, climb
from symbolic.refuters.problems.closed_forms import Giant
from symbolic.refuters.problems.dense import LEARNERS, Shape, drawn, joined, restricted
from symbolic.refuters.problems.floats import Compiled
from symbolic.refuters.problems.parameters import NO_PARAMETERS, Choice
from symbolic.refuters.problems.probe import Probe
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.structured import Member
from symbolic.system import clock

OPTIMISED = "locally optimised"
_FOR_DRAWS, _FOR_TUNING, _FOR_MEMBERS = 4, 12, 3
"""How many choices of the parameters are tried on drawn tables, on optimised ones, and on a structured learner."""


@dataclass(frozen=True)
class Tables:
    """Draws problems of one shape from each family, and climbs from the best."""

    shape: Shape
    seed: tuple[int, ...]
    objective: str
    draws: int
    steps: int
    width: int


Job: TypeAlias = Tables | Member | Giant


@dataclass(frozen=True)
class Task:
    relation: Term
    restrictions: Restrictions
    jobs: tuple[Job, ...]
    memory: int
    """An estimate, in bytes."""
    choices: tuple[Choice, ...] = NO_PARAMETERS
    """For the parameters that are free in the relation."""


@dataclass(frozen=True)
class Result:
    account: Account
    candidates: list[Candidate]
    seconds: float = 0.0
    """Of processor time."""


class _Probes:
    """Those of one job: one for each choice of the parameters that it tries."""

    def __init__(self, task: Task, compiled: dict[int, Compiled], account: Account) -> None:
        self._task, self._compiled, self._account = task, compiled, account
        self.made: dict[int, Probe] = {}

    @property
    def candidates(self) -> list[Candidate]:
        return [candidate for probe in self.made.values() for candidate in probe.candidates]

    def some(self, count: int, size: tuple[int, ...], rng: np.random.Generator) -> Iterator[Probe]:
        """At random, among those that give the claim a meaning at this size. It ends once there is a candidate."""
        choices = self._task.choices
        order = rng.permutation(len(choices))[: 4 * count].tolist() if choices[1:] else []
        usable = (choice for choice in dict.fromkeys([*order, 0]) if self._fits(choice, size))
        for choice in islice(usable, count):
            if not self.candidates:
                yield self.at(choice)

    def at(self, choice: int) -> Probe:
        if choice not in self.made:
            self.made[choice] = Probe(self._claim(choice), self._account, choice)
        return self.made[choice]

    def _claim(self, choice: int) -> Compiled:
        if choice not in self._compiled:
            self._compiled[choice] = Compiled(replace(self._task.relation, self._task.choices[choice]))
        return self._compiled[choice]

    def _fits(self, choice: int, size: tuple[int, ...]) -> bool:
        """The plan has its prices from the first choice, so no other may cost far more."""
        with suppress(Skipped):
            return not choice or self._claim(choice).cost(*size) < 4 * self._claim(0).cost(*size)
        return False


def perform(task: Task) -> Result:
    """Apart from the seconds, the result depends on the task alone."""
    started, compiled, account, candidates = clock.now(), dict[int, Compiled](), Account(), list[Candidate]()
    for job in task.jobs:
        probes = _Probes(task, compiled, account)
        if isinstance(job, Tables):
            _search_tables(job, probes, task)
        elif isinstance(job, Member):
            size, sparse = (job.n, job.symbols, job.hypotheses, job.outcomes), job.sparse()
            for probe in probes.some(_FOR_MEMBERS, size, np.random.default_rng(size)):
                probe.structured(sparse, job.problem(), job.family)
        else:
            probes.at(0).giant(job)
        for probe in probes.made.values():
            probe.finish()
        candidates += probes.candidates
        if task.choices[1:]:
            compiled.clear()  # each remembers arrays
    return Result(account, candidates, clock.now() - started)


def _search_tables(job: Tables, probes: _Probes, task: Task) -> None:
    """With parameters, the climb goes on from its end at the values that suit its problems best."""
    rng, objective, restrictions = np.random.default_rng(job.seed), OBJECTIVES[job.objective], task.restrictions
    laps = 2 if task.choices[1:] else 1
    draws = max(1, job.draws // laps)

    def suited(batch: Batch, families: list[str], count: int) -> tuple[Probe, Floats] | None:
        scored = [(probe, objective(probe.tables(batch, families))) for probe in probes.some(count, job.shape, rng)]
        return max(scored, key=lambda pair: pair[1].max(), default=None)

    def climbed(probe: Probe, start: Batch, scores: Floats) -> Batch:
        steps = climb(
            start,
            scores,
            lambda tried: objective(probe.tables(tried, [OPTIMISED])),
            restrictions,
            rng,
            steps=job.steps // laps,
            width=job.width,
            with_prior=prior in task.relation.free,
        )
        while not probes.candidates and (climbers := next(steps, None)) is not None:
            start = climbers
        return start

    batch = restricted(joined([drawn(family, job.shape, draws, rng) for family in LEARNERS]), restrictions)
    if found := suited(batch, list(LEARNERS), _FOR_DRAWS):
        probe, scores = found
        best = scores.reshape(-1, draws).argmax(axis=1) + draws * np.arange(len(LEARNERS))
        best = best[np.argsort(-scores[best], kind="stable")[: job.width]]
        batch = climbed(probe, batch[best], scores[best])
    if laps > 1 and (found := suited(batch, [OPTIMISED], _FOR_TUNING)):
        climbed(found[0], batch, found[1])
