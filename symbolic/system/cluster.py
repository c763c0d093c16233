"""The client of a Dask cluster. Functions, tasks and results travel as bytes, which the scheduler never opens."""

import logging
import math
import pickle
import re
import secrets
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from symbolic.system.children import EngineStopped
from symbolic.system.packing import pack
from symbolic.system.release import __version__
from symbolic.system.starting import pipe

TRIES = 3
"""For a task that is lost."""
CONNECT_SECONDS = 10.0
EMPTY_SECONDS = 60.0
"""For how long a cluster may have no worker."""
_CHECK_SECONDS = 1.0
_LOGGER = "distributed.client"
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[A-Za-z0-9_.-]+|\[[0-9A-Fa-f:.]+\]):([0-9]{1,5})")


class WorkersError(ValueError):
    """The tasks cannot be run as asked."""


class Lost(EngineStopped):
    """The cluster gave up on a task, which may well succeed if it is started again."""


def _entry(wanted: str) -> Callable[..., bytes | str]:
    """What a worker is sent. A closure travels by value, so it runs whichever version the worker has, if any."""

    def boundcert(*payload: Any) -> bytes | str:
        from importlib.metadata import version

        try:
            found = version("boundcert")
        except ImportError:
            return "no boundcert"
        if found != wanted:
            return f"boundcert {found}"
        if not payload:
            return b""
        from symbolic.system.serving import serve

        return serve(*payload)

    return boundcert


def _opened(reply: bytes | str, who: str) -> bytes:
    if isinstance(reply, str):
        raise WorkersError(f"{who} has {reply}, and this is boundcert {__version__}: install the same version on each")
    return reply


class Cluster:
    """A connection to the scheduler at an address that the user gave. Dask's own default is never used."""

    def __init__(self, address: str) -> None:
        match = _ADDRESS.fullmatch(address.strip()) if isinstance(address, str) else None
        if match is None or not 0 < int(match[1]) < 2**16:
            raise WorkersError(f"expected a scheduler's address such as tcp://HOST:8786, and found {address!r}")
        try:
            import distributed
        except ImportError:
            raise WorkersError("a scheduler needs Dask, which is not installed: add boundcert's extra `dask`") from None
        self.address, self._entry = match[0], _entry(__version__)
        self._threads, self._checked, self._staffed = 0, float("-inf"), time.monotonic()
        self._client: Any = None
        logging.getLogger(_LOGGER).addFilter(self._is_critical)
        try:
            with self.asking():
                self._client = distributed.Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
                replies = self._client.run(self._entry, on_error="ignore")
            for worker, reply in replies.items():
                _opened(reply, f"the worker {worker}")
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """The scheduler cancels whatever this client still wants."""
        with suppress(Exception):
            self._client.close(timeout=2)
        logging.getLogger(_LOGGER).removeFilter(self._is_critical)

    def _is_critical(self, record: logging.LogRecord) -> bool:
        """While the connection is open, its failures are raised, and need no traceback in the log."""
        return record.levelno >= logging.CRITICAL

    @contextmanager
    def asking(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise WorkersError(f"the scheduler at {self.address} does not answer ({cause})") from None

    def room(self) -> int:
        """How many tasks to keep there: two a thread, so that no thread waits for the network.

        Raises if the scheduler is gone, or has had no worker for too long.
        """
        if (now := time.monotonic()) >= self._checked + _CHECK_SECONDS:
            with self.asking():
                if self._client.status != "running":
                    raise OSError("the connection was lost")
                threads = self._client.sync(self._client.scheduler.ncores, callback_timeout=EMPTY_SECONDS)
            if self._threads or threads:
                self._staffed = now
            self._threads, self._checked = sum(threads.values()), now
            if now > self._staffed + EMPTY_SECONDS:
                raise WorkersError(f"the scheduler at {self.address} has had no worker for {EMPTY_SECONDS:g} s")
        return 2 * max(1, self._threads)

    def starter(self, function: Callable[[Any], object], memory: int | None = None) -> Callable[[Any], "Remote"]:
        """What starts `function` on a task, in a child of some worker that may add `memory` bytes."""
        # A task and not scattered data: the scheduler can then restore it when the workers that hold it are lost.
        shared = self._submit(bytes, _pickled(function))
        return lambda task: Remote(self, self._submit(self._entry, shared, _pickled(task), memory))

    def _submit(self, function: Callable[..., object], *arguments: object) -> Any:
        with self.asking(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, key=f"boundcert-{secrets.token_hex(16)}")


def _pickled(value: object) -> bytes:
    try:
        return pack(value)
    except Exception as error:
        raise WorkersError(f"the work cannot be sent to a cluster, since it does not pickle: {error}") from None


class Remote:
    """A task on the cluster, which is awaited and stopped like a `Child`."""

    def __init__(self, cluster: Cluster, future: Any) -> None:
        self._cluster, self._future = cluster, future
        self.used, self.due = 0.0, math.inf
        self.pipe, bell = pipe()

        def ring(_: object) -> None:
            with bell, suppress(OSError):
                bell.send(None)

        future.add_done_callback(ring)

    def ready(self) -> bool:
        return bool(self.pipe.poll())

    def stop(self) -> None:
        if self._future is not None:
            future, self._future = self._future, None
            self.pipe.close()
            with suppress(Exception):  # The scheduler may be gone.
                future.release()

    def wait(self) -> Any:
        """The result, or the task's exception, or `EngineStopped` if its process or its worker was lost."""
        try:
            result, error, self.used = pickle.loads(_opened(self._reply(), "a worker"))
        finally:
            self.stop()
        if error is not None:
            raise error
        return result

    def _reply(self) -> Any:
        from distributed import KilledWorker

        seconds = 5 * _CHECK_SECONDS
        while True:
            try:
                return self._future.result(timeout=seconds)
            except TimeoutError:  # Its worker went just after it finished, and it runs again.
                self._cluster.room()
                seconds *= 2
            except (KilledWorker, CancelledError, OSError) as error:
                raise Lost(f"the cluster dropped it ({type(error).__name__})") from None
            except Exception as error:
                raise WorkersError(f"a worker could not start the task: {type(error).__name__}: {error}") from None
