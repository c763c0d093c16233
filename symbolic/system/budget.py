"""How a search gives up. With no time limit set, nothing here reads the clock, so a search is deterministic."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from symbolic.system import clock

TICK = 0.002
"""About the seconds between two calls of `tick`."""
_LEAST_SHARE = 1 / 8


class Stuck(Exception):
    """This method found no proof. The claim may still be true."""


class _Clock(threading.local):
    deadline = math.inf
    whole = 0.0
    """The seconds of the outermost limit."""
    cuts = 0
    ticks: int | None = None
    """While it is set, time is counted in calls of `tick`."""
    latest = math.inf
    """The time limit around counted work, which still ends it."""


_CLOCK = _Clock()


def _now() -> float:
    return clock.now() if _CLOCK.ticks is None else _CLOCK.ticks * TICK


def tick() -> None:
    if _CLOCK.ticks is not None:
        _CLOCK.ticks += 1
    if overdue():
        _CLOCK.cuts += 1
        raise Stuck("out of time")


def overdue() -> bool:
    """For a solver that asks whether to stop. Its own time limit would be of elapsed time."""
    late = _CLOCK.latest < math.inf and clock.now() > _CLOCK.latest
    return late or (_CLOCK.deadline < math.inf and _now() > _CLOCK.deadline)


def is_timed() -> bool:
    return _CLOCK.deadline < math.inf and _CLOCK.ticks is None


def cuts() -> int:
    """How often time has run out. If this has not changed, a search that failed would fail again."""
    return _CLOCK.cuts


def remaining() -> float:
    return _CLOCK.deadline - _now()


def share(fraction: float) -> float:
    """That part of the time left. Shares of shares soon get too short for any work to finish, so there is a least."""
    return max(fraction * remaining(), _LEAST_SHARE * _CLOCK.whole if is_timed() else -math.inf)


@contextmanager
def limited(seconds: float) -> Iterator[None]:
    """Within this block, `tick` gives up after that much processor time, or sooner if an outer block says so."""
    outer = _CLOCK.deadline
    if outer == math.inf:
        _CLOCK.whole = seconds
    _CLOCK.deadline = min(outer, _now() + seconds)
    try:
        yield
    finally:
        _CLOCK.deadline = outer


@contextmanager
def counted(seconds: float) -> Iterator[None]:
    """Like `limited`, by a clock that counts work, so that every machine finds the same proof."""
    outer = _CLOCK.deadline, _CLOCK.ticks, _CLOCK.latest
    if is_timed():
        _CLOCK.latest = _CLOCK.deadline
    _CLOCK.deadline, _CLOCK.ticks = seconds, 0
    try:
        yield
    finally:
        _CLOCK.deadline, _CLOCK.ticks, _CLOCK.latest = outer


@contextmanager
def unlimited() -> Iterator[None]:
    """For a short piece of work whose result is kept, and so must not depend on the time that was left."""
    outer = _CLOCK.deadline, _CLOCK.ticks, _CLOCK.latest, _CLOCK.whole
    _CLOCK.deadline, _CLOCK.ticks, _CLOCK.latest = math.inf, None, math.inf
    try:
        yield
    finally:
        _CLOCK.deadline, _CLOCK.ticks, _CLOCK.latest, _CLOCK.whole = outer
