"""The plan of a search, and the endless work beyond it.

Both follow from the claim, the restrictions and the seed, by counts alone: no clock and no number of jobs has a part.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as changed
from heapq import merge
from itertools import accumulate, chain, count
from math import inf
from typing import Any

from symbolic.kernel.terms import Term, replace
from symbolic.learning.values import Skipped
from symbolic.refuters.problems import closed_forms, structured
from symbolic.refuters.problems.floats import Compiled
from symbolic.refuters.problems.parameters import NO_PARAMETERS, Choice
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.table_sizes import CALL_WORK, COSTLIEST, Priced, Size, sizes
from symbolic.refuters.problems.tasks import Task

_ROUNDS = 3
"""Of tables, in the plan."""
_FIRST_SIZES = 12
_FIRST_WORK, _MOST_WORK = 2e6, 6e7
"""Of a job on tables, and of a task, in the units of `Compiled.cost`."""
_FEW_EXAMPLES, _FIRST_CHOICES = 4, 30
_CHILD_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Plan:
    tasks: list[Task]
    parts: list[dict[str, Any]]
    """What it holds: each `part`, its `count`, and the least and greatest `n` and `symbols`."""
    sizes: list[Size]
    """Of the tables beyond it."""
    seed: int
    unreached: list[int]
    """Each n that belongs in it, and at which the claim cannot be evaluated in floats."""

    def beyond(self) -> Iterator[Task]:
        """It has no end if any table fits."""
        rounds = (_round(self.sizes, self.seed, lap) for lap in (count(_ROUNDS) if self.sizes else ()))
        return _bundled(self.tasks[0], chain.from_iterable(rounds))


def planned(
    relation: Term, restrictions: Restrictions, seed: int = 0, choices: tuple[Choice, ...] = NO_PARAMETERS
) -> Plan:
    """Likely breaks come first. The first choice sets the sizes. Raises `ValueError` if there is nothing to search."""
    empty, relation = Task(relation, restrictions, (), 0, choices), replace(relation, choices[0])
    try:
        claim = Compiled(relation)
    except Skipped as skipped:
        raise ValueError(f"the search cannot evaluate this claim: {skipped.reason}") from None
    ordered = sizes(claim, restrictions)
    first, *later = ([*_round(ordered, seed, lap)] for lap in range(_ROUNDS))
    edges = _edges(ordered)
    tables = [*chain(*later), *(size.job(_FIRST_WORK, (seed, 0, *size.shape), "ratio") for size in edges)]
    members = [(member, member.checkable(relation)) for member in structured.members(restrictions, claim.least_n)]
    # What the kernel cannot check comes last. It refutes nothing, but a bound that it breaks has not survived.
    checkable = [*_priced(claim, (member for member, fits in members if fits), inf)]
    larger = [*_priced(claim, (member for member, fits in members if member.extreme and not fits), COSTLIEST)]
    if not first and not checkable:
        cause = ""
        try:
            claim.memory(max(claim.least_n, restrictions.n.start), restrictions.symbols[0], restrictions.hypotheses[0])
        except Skipped as skipped:
            cause = f": {skipped.reason}"
        raise ValueError(f"no problem of the allowed sizes both gives the claim a meaning and is small enough{cause}")
    giants = closed_forms.giants(relation, restrictions, claim.least_n)
    jobs = [*first, *_in_turns(tables, checkable), *larger, *(Priced(giant, _FIRST_WORK, 0) for giant in giants)]
    shapes = {
        "tables": [size.shape[:2] for size in (*ordered[: _sizes_in(_ROUNDS - 1)], *edges)],
        "structured learners": [
            (job.n, job.symbols) for job, *_ in (*checkable, *larger) if isinstance(job, structured.Member)
        ],
        "closed forms": [(giant.n, giant.symbols) for giant in giants],
    }
    parts = [_part(name, found) for name, found in shapes.items() if found]
    return Plan([*_bundled(empty, jobs)], parts, ordered, seed, sorted(claim.overflows))


def ordered_for(relation: Term, choices: tuple[Choice, ...]) -> tuple[Choice, ...]:
    """The first of them is one that gives the relation a meaning on few examples, if any does."""
    for n in range(1, _FEW_EXAMPLES + 1) if choices[1:] else ():
        for place, choice in enumerate(choices[:_FIRST_CHOICES]):
            with suppress(Skipped):
                if Compiled(replace(relation, choice)).cost(n, 2, 2) < inf:
                    return (choice, *choices[:place], *choices[place + 1 :])
    return choices


def _part(name: str, shapes: Sequence[tuple[int, int]]) -> dict[str, Any]:
    n, symbols = ([min(column), max(column)] for column in zip(*shapes, strict=True))
    return {"part": name, "count": len(shapes), "n": n, "symbols": symbols}


def _sizes_in(lap: int) -> int:
    return _FIRST_SIZES << min(lap, 10)


def _round(ordered: Sequence[Size], seed: int, lap: int) -> Iterator[Priced]:
    """Each round takes in more sizes, and gives each size more work than it had in the round before."""
    for place, size in enumerate(ordered[: _sizes_in(lap)]):
        if lap > 3 and place >= 24 and (place + lap) % 4:
            continue  # large sizes take turns, since a climb gets furthest on small ones
        work = min(_MOST_WORK, _FIRST_WORK * 2 ** min(lap, 20) / (1 + place / 12))
        yield size.job(work, (seed, lap, place), "ratio" if (lap + place) % 3 < 2 else "margin")


def _edges(ordered: Sequence[Size]) -> list[Size]:
    """The first size with each n, each number of symbols and each number of hypotheses that the rounds leave out."""
    seen, found = set[tuple[int, int]](), []
    for place, size in enumerate(ordered):
        if place >= _sizes_in(_ROUNDS - 1) and not seen.issuperset(enumerate(size.shape)):
            found.append(size)
        seen.update(enumerate(size.shape))
    return found


def _priced(claim: Compiled, members: Iterable[structured.Member], dearest: float) -> Iterator[Priced]:
    for member in members:
        size = member.n, member.symbols, member.hypotheses, member.outcomes
        if (cost := claim.cost(*size)) < dearest:
            entries = member.outcomes + member.hypotheses * member.symbols
            work = CALL_WORK + claim.overhead(*size[:3]) + cost + 20 * entries
            yield Priced(member, work, claim.memory(*size) + 100 * entries)


def _in_turns(*streams: Sequence[Priced]) -> Iterator[Priced]:
    """The streams get equal shares of the work."""
    with_totals = (zip(accumulate(job.work for job in stream), stream, strict=True) for stream in streams)
    return (job for _, job in merge(*with_totals, key=lambda pair: pair[0]))


def _bundled(model: Task, jobs: Iterable[Priced]) -> Iterator[Task]:
    """Tasks grow, so that an early break is reported at once, and a long search starts few processes."""

    def task() -> Task:
        memory = _CHILD_BYTES + max(priced.memory for priced in group)
        return changed(model, jobs=tuple(priced.job for priced in group), memory=memory)

    group, work, before = list[Priced](), 0.0, 0.0
    for priced in jobs:
        group.append(priced)
        work += priced.work
        if work >= min(before / 4, _MOST_WORK):
            yield task()
            group, work, before = [], 0.0, before + work
    if group:
        yield task()
