"""The pieces of a search's work, and how each is done. Tasks and results pickle."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from symbolic.kernel.terms import Term
from symbolic.refuters.problems.account import Account
from symbolic.refuters.problems.candidates import Candidate
from symbolic.refuters.problems.climbing import OBJECTIVES, climb
from symbolic.refuters.problems.closed_forms import Giant
from symbolic.refuters.problems.dense import LEARNERS, Shape, drawn, joined, restricted
from symbolic.refuters.problems.floats import Compiled
from symbolic.refuters.problems.probe import Probe
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.structured import Member
from symbolic.system import clock

OPTIMISED = "locally optimised"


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


@dataclass(frozen=True)
class Result:
    account: Account
    candidates: list[Candidate]
    seconds: float = 0.0
    """Of processor time."""


def perform(task: Task) -> Result:
    """Apart from the seconds, the result depends on the task alone."""
    started, claim, account, candidates = clock.now(), Compiled(task.relation), Account(), list[Candidate]()
    for job in task.jobs:
        probe = Probe(claim, account)
        if isinstance(job, Tables):
            _search_tables(job, probe, task.restrictions, claim.uses_prior)
        elif isinstance(job, Member):
            probe.structured(job.sparse(), job.problem(), job.family)
        else:
            probe.giant(job)
        probe.finish()
        candidates += probe.candidates
    return Result(account, candidates, clock.now() - started)


def _search_tables(job: Tables, probe: Probe, restrictions: Restrictions, with_prior: bool) -> None:
    rng, objective = np.random.default_rng(job.seed), OBJECTIVES[job.objective]
    batch = restricted(joined([drawn(family, job.shape, job.draws, rng) for family in LEARNERS]), restrictions)
    scores = objective(probe.tables(batch, list(LEARNERS)))
    best = scores.reshape(-1, job.draws).argmax(axis=1) + job.draws * np.arange(len(LEARNERS))
    best = best[np.argsort(-scores[best], kind="stable")[: job.width]]
    steps = climb(
        batch[best],
        scores[best],
        lambda tried: objective(probe.tables(tried, [OPTIMISED])),
        restrictions,
        rng,
        steps=job.steps,
        width=job.width,
        with_prior=with_prior,
    )
    while not probe.candidates and next(steps, None) is not None:
        pass
