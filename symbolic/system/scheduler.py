"""Keeps several tasks running, here or on a cluster, and collects their outcomes."""

import math
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from multiprocessing import connection
from typing import Any, Protocol, TypeVar

from symbolic.system.messages import EngineStopped

_S = TypeVar("_S")
_WAKE_SECONDS = 1.0


class Running(Protocol):
    """A `Child`, or a task on a cluster."""

    pipe: connection.Connection
    due: float
    """When `ready` should be called even if the pipe is silent, by `time.monotonic`."""

    def ready(self) -> bool: ...
    def wait(self) -> Any: ...
    def stop(self) -> None: ...


_R = TypeVar("_R", bound=Running)


def readable(children: Iterable[_R], deadline: float = math.inf) -> list[_R]:
    """Those that are ready, as soon as any is; or none, once `time.monotonic` reaches the deadline."""
    watched = list(children)
    while not (found := [child for child in watched if child.ready()]) and (now := time.monotonic()) < deadline:
        due = min(deadline, now + _WAKE_SECONDS, *(child.due for child in watched))
        connection.wait([child.pipe for child in watched], max(0, due - now))
    return found


def schedule(
    start: Callable[[_S], Running],
    tasks: Iterable[_S],
    jobs: Callable[[], int],
    ahead: float = math.inf,
    tries: int = 1,
    share: Callable[[_S], float] = lambda _: 0,
) -> Generator[tuple[int, Any], None, None]:
    """Each task's index with its result or its exception, as it finishes. None runs on when this is closed.

    For each job, at most `ahead` tasks are taken from the oldest unfinished one on. A lost task has `tries` starts.
    Tasks run together only while their shares of the memory add up to at most 1.
    """
    running: dict[Running, tuple[int, _S, int]] = {}
    waiting, count, taken = enumerate(tasks), 0, None
    try:
        while True:
            room, oldest = jobs(), min((index for index, _, _ in running.values()), default=count)
            while len(running) < room and count - oldest < ahead * room and (taken := taken or next(waiting, None)):
                if running and share(taken[1]) + sum(share(task) for _, task, _ in running.values()) > 1:
                    break
                running[start(taken[1])] = *taken, 1
                count, taken = count + 1, None
            if not running:
                return
            for process in readable(running, time.monotonic() + _WAKE_SECONDS):
                try:
                    outcome = process.wait()
                except Exception as error:
                    outcome = error
                index, task, started = running.pop(process)
                if isinstance(outcome, EngineStopped) and started < tries:
                    running[start(task)] = index, task, started + 1
                else:
                    yield index, outcome
    finally:
        for process in running:
            process.stop()


def in_order(finished: Generator[tuple[int, _S], None, None]) -> Generator[_S, None, None]:
    done: dict[int, _S] = {}
    given = 0
    with closing(finished):
        for index, outcome in finished:
            done[index] = outcome
            while given in done:
                yield done.pop(given)
                given += 1
