"""Spends a budget of processor time on quantities: what matters most first, and nothing that is out of reach."""

import math
from collections.abc import Callable
from typing import Self, TypeVar

from symbolic.learning.values import Skipped, working_precision
from symbolic.system import clock
from symbolic.system.alarm import Alarm, Rang

SHARE = 1 / 4
"""The most of the budget that may go to one quantity which was not asked for by name."""
MEMBER_SHARE = 1 / 20
"""The same for a subset size between the extremes, since there are many."""
GRACE = 1 / 4
"""The part of the budget by which running work may overrun it, since estimates are rough."""
_Result = TypeVar("_Result")


def _duration(seconds: float) -> str:
    for unit, length in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.3g} {unit}" if seconds / length < 1000 else "thousands of years"
    return f"{seconds:.3g} s"


class Budget:
    """A context manager. Outside its block, work that has started is not stopped."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self._start, self._stopped = seconds, clock.now(), False
        self._alarm = Alarm((1 + GRACE) * seconds)

    def __enter__(self) -> Self:
        self._alarm.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._alarm.__exit__()

    @property
    def left(self) -> float:
        return self.seconds - (clock.now() - self._start)

    def admit(self, estimate: float, share: float) -> None:
        """Raises `Skipped` unless there is time for work of this estimated length, within its share of the budget."""
        if math.isinf(estimate):
            raise Skipped("out of reach: too large for any method here")
        if estimate > self.seconds * share:
            reason = f"out of reach: it would take about {_duration(estimate)}"
            if estimate > 86_400:
                raise Skipped(reason)
            more = f" --budget {math.ceil(1.5 * estimate)}" if 1.5 * estimate > self.seconds else ""
            raise Skipped(f"{reason}; use{more if share == 1 else f'{more} --only NAME'}")
        if estimate > self.left:
            raise self._spent()

    def run(self, work: Callable[[], _Result]) -> _Result:
        """Work that was cut short may have left shared tables half made, so nothing runs after it."""
        if self._stopped or self.left <= 0:
            raise self._spent()
        try:
            with working_precision():
                return self._alarm.guarding(work)
        except Rang:
            self._stopped = True
            raise self._spent() from None
        except MemoryError:
            self._stopped = True
            raise Skipped("out of memory") from None

    def _spent(self) -> Skipped:
        return Skipped(f"the budget of {self.seconds:g} s ran out; raise --budget, or use --only")
