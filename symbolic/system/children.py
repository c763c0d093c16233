"""Runs a function in a child process, under caps on processor time and memory that hold even inside a C library."""

import math
import os
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Self, TypeVar

from symbolic.system import clock, libraries, starting, usage
from symbolic.system.confinement import Job
from symbolic.system.confinement import Send as Send
from symbolic.system.messages import EngineStopped as EngineStopped
from symbolic.system.messages import Message, tell
from symbolic.system.scheduler import readable

_T = TypeVar("_T")
DEFAULT_MEMORY = 2**30
LONGEST_SECONDS = 1e6
STUCK_SECONDS = 300.0
"""A child that uses no processor for this long, on top of its limit, is stuck. No other limit is of elapsed time."""
_LOOK_SECONDS = 0.25
_LEAST_LOOK_SECONDS = 0.02


class OutOfTime(EngineStopped):
    pass


class OutOfMemory(EngineStopped):
    pass


class Child:
    """A process that runs `function(send)`. What it sends, returns or raises must pickle.

    It may or may not be a fork. So the function must suit cloudpickle, rely on no state of this process, and leave none
    in its own. `seconds` are on `clock`, and are enforced while the child is awaited. `memory` is the bytes that it may
    add to what it starts with; None is for a child that only waits for its own children.
    """

    def __init__(
        self,
        function: Callable[[Send], object],
        seconds: float,
        memory: int | None,
        start: Callable[[Job], starting.Process] = starting.start,
    ) -> None:
        if not 0 < seconds <= LONGEST_SECONDS or (memory is not None and memory <= 0):
            raise ValueError(f"the caps must be positive, and the time at most {LONGEST_SECONDS:.0f} s")
        self.limit = seconds
        """It may be moved."""
        self.used = 0.0
        """The processor seconds of the child and its descendants, without start-up. They also advance `clock`."""
        self.result: Any = None
        self.due = math.inf
        self._job = Job(function, memory, clock.now())
        self._inbox = deque[Any]()
        self._last: Message | None = None
        self._error: Exception | None = None
        self._ended, self._resident, self._seen, self._idle = False, math.inf, -1.0, 0.0
        self._plan_look()
        self._process = start(self._job)
        self.pipe = self._process.pipe

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Ends the child, if it has not ended."""
        if not self._ended:
            self._measure()
            self._end(EngineStopped("the child process was stopped"))

    def messages(self) -> Iterator[Any]:
        """What the child sends. Then this sets `result`, or raises the child's exception or `EngineStopped`."""
        while readable([self]) and self._inbox:
            yield self._inbox.popleft()
        if self._error is not None:
            raise self._error

    def received(self) -> Iterator[Any]:
        """What the child has sent so far. This does not wait."""
        while self.ready() and self._inbox:
            yield self._inbox.popleft()

    def wait(self) -> Any:
        with self:
            for _ in self.messages():
                pass
        return self.result

    def ready(self) -> bool:
        """Has it sent something, or ended? This does not wait."""
        while not self._inbox and not self._ended:
            if self.used > self.limit:
                self._end(OutOfTime(f"no answer within {self.limit:g} s of processor time"))
                break
            try:
                data = self.pipe.recv_bytes() if self.pipe.poll() else None
            except (EOFError, OSError):
                self._lost()
                break
            if data is not None:
                self._take(pickle.loads(data))
            elif time.monotonic() >= self.due:
                self._look()
            else:
                return False
        return True

    @property
    def _loading(self) -> bool:
        return self._last is None or self._last.kind == "loading"

    def _take(self, message: Message) -> None:
        if self._loading:
            with suppress(OSError):
                self._resident = usage.of(message.pid).resident
        self._last, self._idle = message, 0.0
        self._charge(message.reading - self._job.start)
        if message.kind == "sent":
            self._inbox.append(message.value)
        elif message.kind == "loaded":
            libraries.expect(message.value)
            tell("loaded", message.value)
        elif message.kind == "returned":
            self.result = message.value
            self._end(None, finished=True)
        elif message.kind == "raised" and isinstance(message.value, MemoryError):
            self._end(self._out_of_memory())
        elif message.kind == "raised":
            self._end(message.value, finished=True)

    def _measure(self) -> usage.Usage | None:
        if self._last is not None:
            with suppress(OSError):
                found = usage.of(self._last.pid)
                # A message that is waiting may say that some of this time is not to be counted.
                if not self._loading and not self.pipe.poll():
                    self._charge(self._last.reading - self._job.start + found.seconds - self._last.own)
                return found
        return None

    def _charge(self, used: float) -> None:
        if used > self.used:
            clock.advance(used - self.used)
            self.used = used

    def _look(self) -> None:
        """Idle time is counted in looks, so that it does not grow while this process is suspended too."""
        if (found := self._measure()) is not None and found.seconds > self._seen:
            self._seen, self._idle = found.seconds, 0.0
        if found is not None and not self._loading and found.resident - self._resident > (self._job.memory or math.inf):
            self._end(self._out_of_memory())
        elif self._idle > STUCK_SECONDS + self.limit:
            self._end(OutOfTime(f"the child process did nothing for {self._idle:.0f} s"))
        tell("working")  # This process may be a child too, whose descendants count.
        self._plan_look()

    def _plan_look(self) -> None:
        wait = min(_LOOK_SECONDS, max(_LEAST_LOOK_SECONDS, self.limit - self.used))
        self.due, self._idle = time.monotonic() + wait, self._idle + wait

    def _out_of_memory(self) -> OutOfMemory:
        return OutOfMemory(f"no answer within {(self._job.memory or 0) // 2**20:,} MB")

    def _lost(self) -> None:
        if status := self._end(EngineStopped("the child process ended with no answer")):
            self._error = EngineStopped(f"the child process ended with status {status} and no answer")

    def _end(self, error: Exception | None, finished: bool = False) -> int | None:
        self._ended, self._error = True, error
        return self._process.end(finished)


def run(function: Callable[[], _T], seconds: float, memory: int = DEFAULT_MEMORY) -> _T:
    """The function's result or its exception. It has stopped running when this returns or raises."""
    return Child(lambda _: function(), seconds, memory).wait()  # type: ignore[no-any-return]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
