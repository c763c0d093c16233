"""Shares tasks among processes, here or on a cluster."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import Any, NamedTuple, Self, TypeVar

from symbolic.system import starting
from symbolic.system.children import LONGEST_SECONDS, Child, EngineStopped, Send, cores, run
from symbolic.system.cluster import TRIES, Cluster, WorkersError
from symbolic.system.confinement import Job
from symbolic.system.packing import Shared, pack_foreign
from symbolic.system.scheduler import Running, in_order, schedule
from symbolic.system.starting import Interpreters

_S = TypeVar("_S")
_T = TypeVar("_T")
_Outcomes = Generator[tuple[int, Any], None, None]
MAX_JOBS = 64
"""On one machine."""
_AHEAD = 4
"""Tasks taken and not yet given back, for each that can run at a time."""


class Caps(NamedTuple):
    """For each task. Those that run on one machine also share `memory`, by what each `needs`."""

    seconds: float
    memory: int
    needs: Callable[[Any], int]


class Workers:
    """A context manager. No task that it started runs on after it.

    `jobs` is the number of tasks at a time: by default one a core, or what the cluster has room for. One job and no
    scheduler means this process. `foreign` says that the tasks run the user's code, which may not survive a fork.
    Raises `WorkersError`, a `ValueError` with a message for the user.
    """

    def __init__(self, jobs: int | None = None, scheduler: str | None = None, foreign: bool = False) -> None:
        if jobs is not None and (not isinstance(jobs, int) or jobs < 1 or (scheduler is None and jobs > MAX_JOBS)):
            allowed = f"from 1 to {MAX_JOBS}" if scheduler is None else "at least 1"
            raise WorkersError(f"the number of jobs must be {allowed}")
        self._jobs, self._scheduler, self._foreign, self._open = jobs, scheduler, foreign, ExitStack()
        self.cluster: Cluster | None = None

    def __enter__(self) -> Self:
        if self._scheduler is not None:
            self.cluster = self._open.enter_context(closing(Cluster(self._scheduler)))
        return self

    def __exit__(self, *_: object) -> None:
        self.cluster = None
        self._open.close()

    @property
    def jobs(self) -> int:
        room = self.cluster.room() if self.cluster else cores()  # asked in any case, to notice a cluster that is gone
        return self._jobs or room

    def map(self, function: Callable[[_S], _T], tasks: Iterable[_S]) -> Generator[_T, None, None]:
        """The results in order. A task's exception is raised in its turn.

        A task whose process is lost runs again, so `function` should depend on the task alone. Results must pickle, and
        the function and the tasks must suit cloudpickle.
        """
        return self._open.enter_context(closing(_raising(self.in_order(function, tasks))))

    def in_order(
        self, function: Callable[[_S], _T], tasks: Iterable[_S], caps: Caps | None = None
    ) -> Generator[_T | Exception, None, None]:
        """Each task's result or exception. There may be no end to the tasks."""
        return in_order(self.as_finished(function, tasks, caps, _AHEAD))

    def as_finished(
        self, function: Callable[[_S], _T], tasks: Iterable[_S], caps: Caps | None = None, ahead: float = math.inf
    ) -> Generator[tuple[int, _T | Exception], None, None]:
        """Each task's index with its result or exception, as soon as it is there. A lost task gives `EngineStopped`."""
        if self.cluster is not None:
            there = function if caps is None else partial(_capped, function, caps)
            outcomes = self._scheduled(self.cluster.starter(there), tasks, ahead)
        elif self._scheduler is not None:
            raise RuntimeError("Workers with a scheduler must be used in a `with` block")
        elif caps is not None:
            start = partial(_child, Shared(function), seconds=caps.seconds, memory=caps.memory)
            outcomes = schedule(start, tasks, lambda: self.jobs, ahead, TRIES, lambda t: caps.needs(t) / caps.memory)
        elif self.jobs == 1:
            outcomes = _here(function, tasks)
        elif self._foreign:
            outcomes = self._apart(function, tasks, ahead)
        else:
            outcomes = self._scheduled(partial(_child, Shared(function)), tasks, ahead)
        return self._open.enter_context(closing(outcomes))

    def _apart(self, function: Callable[[_S], _T], tasks: Iterable[_S], ahead: float) -> _Outcomes:
        """In interpreters of its own. What cannot be sent to one runs here, with the same results."""
        with closing(Interpreters()) as interpreters:
            try:
                shared = Shared(packed=pack_foreign(function))
                Child(lambda _: callable(shared), LONGEST_SECONDS, None, interpreters.start).wait()
            except Exception:
                outcomes = _here(function, tasks)
            else:
                outcomes = self._scheduled(partial(_child, shared, start=interpreters.start), tasks, ahead)
            yield from outcomes

    def _scheduled(self, start: Callable[[_S], Running], tasks: Iterable[_S], ahead: float) -> _Outcomes:
        return schedule(start, tasks, lambda: self.jobs, ahead, TRIES)


def _child(
    function: Shared,
    task: object,
    seconds: float = LONGEST_SECONDS,
    memory: int | None = None,
    start: Callable[[Job], starting.Process] = starting.start,
) -> Child:
    return Child(lambda _: function(task), seconds, memory, start)


def _capped(function: Callable[[_S], _T], caps: Caps, task: _S) -> _T:
    return run(partial(function, task), caps.seconds, caps.memory)


def _here(function: Callable[[_S], object], tasks: Iterable[_S]) -> _Outcomes:
    for index, task in enumerate(tasks):
        try:
            outcome = function(task)
        except Exception as error:
            outcome = error
        yield index, outcome


def _raising(outcomes: Generator[_T | Exception, None, None]) -> Generator[_T, None, None]:
    with closing(outcomes):
        for number, outcome in enumerate(outcomes, 1):
            if isinstance(outcome, EngineStopped):
                raise WorkersError(f"task {number} was lost {TRIES} times: {outcome}")
            if isinstance(outcome, Exception):
                raise outcome
            yield outcome


def from_both_ends(function: Callable[[_S], _T], items: Sequence[_S]) -> Iterator[_T]:
    """The results in order. A child works back from the end, and this process goes on until it meets the child's work.

    Neighbouring items share work, so neither repeats much of the other's. If the child fails, nothing is lost.
    """
    last: list[_T] = []
    child = None
    with ExitStack() as stack:
        with suppress(Exception):
            if cores() > 1:
                backwards = partial(_backwards, function, items)
                child = stack.enter_context(Child(backwards, LONGEST_SECONDS, None))
        for index, item in enumerate(items):
            with suppress(Exception):
                last += child.received() if child else []
            back = len(items) - 1 - index
            yield last[back] if back < len(last) else function(item)


def _backwards(function: Callable[[_S], object], items: Sequence[_S], send: Send) -> None:
    for item in reversed(items):
        send(function(item))
