"""A Dask worker's side. Dask cannot stop a thread, so each task runs in a child, which ends when it is cancelled."""

import pickle
import time

from distributed import get_worker

from symbolic.system.children import LONGEST_SECONDS, Child, EngineStopped
from symbolic.system.packing import Shared
from symbolic.system.scheduler import readable
from symbolic.system.starting import Interpreters

_WATCH_SECONDS = 0.2
_INTERPRETERS = Interpreters()
"""A worker has threads, and a task may be the user's code, so nothing here forks."""


def serve(shared: bytes, task: bytes, memory: int | None) -> bytes:
    """The pickled triple of a result, an exception and the processor seconds."""
    worker = get_worker()
    state = worker.state.tasks[worker.get_current_task()]
    function = Shared(packed=shared)
    with Child(lambda _: function(pickle.loads(task)), LONGEST_SECONDS, memory, _INTERPRETERS.start) as child:
        try:
            while not readable([child], time.monotonic() + _WATCH_SECONDS):
                if state.state == "cancelled" or worker.status.name in ("closing", "closed"):
                    raise EngineStopped("it was cancelled")
            return pickle.dumps((child.wait(), None, child.used))
        except Exception as error:
            return pickle.dumps((None, error, child.used))
