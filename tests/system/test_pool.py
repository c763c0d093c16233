import os
import signal
import socket
import sys
import time
from itertools import count, islice

import pytest

from symbolic.system import cluster
from symbolic.system.cluster import WorkersError
from symbolic.system.pool import Caps, Workers


@pytest.mark.parametrize("jobs", [1, 3])
def test_results_keep_their_order_and_an_exception_waits_for_its_turn(jobs):
    def inverse(k):
        time.sleep(k / 100)
        return 1 / k

    with Workers(jobs) as workers:
        results = workers.map(inverse, [4, 2, 1, 0, 1])
        assert list(islice(results, 3)) == [0.25, 0.5, 1]
        with pytest.raises(ZeroDivisionError):
            next(results)


@pytest.mark.parametrize("jobs", [1, 2])
def test_only_one_job_runs_in_this_process(jobs):
    with Workers(jobs) as workers:
        assert list(workers.map(lambda _: os.getpid() == int(_), [os.getpid()])) == [jobs == 1]


def test_few_tasks_are_taken_ahead_of_a_slow_one():
    tasks = count()
    with Workers(2) as workers:
        assert next(workers.map(lambda k: time.sleep(0 if k else 0.5) or k, tasks)) == 0
    assert next(tasks) <= 8


def test_a_killed_child_loses_no_result(tmp_path):
    def dies_once(k):
        if k == 1 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return k

    with Workers(2) as workers:
        assert list(workers.map(dies_once, range(4))) == [0, 1, 2, 3]
    assert (tmp_path / "died").exists()


def test_a_task_that_always_dies_is_an_error():
    with Workers(2) as workers, pytest.raises(WorkersError, match="task 1 was lost 3 times"):
        list(workers.map(os._exit, [7]))


def test_ctrl_c_leaves_no_child(tmp_path):
    def task(slow):
        if slow:
            (tmp_path / "pid").symlink_to(str(os.getpid()))
            time.sleep(600)
        while not (tmp_path / "pid").is_symlink():
            time.sleep(0.01)

    with pytest.raises(KeyboardInterrupt), Workers(2) as workers:
        next(workers.map(task, [False, True]))
        raise KeyboardInterrupt
    with pytest.raises(ProcessLookupError):
        os.kill(int(os.readlink(tmp_path / "pid")), 0)


@pytest.mark.parametrize("jobs", [0, -1, 65, 1.5])
def test_a_bad_number_of_jobs(jobs):
    with pytest.raises(WorkersError, match="from 1 to 64"):
        Workers(jobs)


@pytest.fixture
def no_dask(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)


@pytest.mark.parametrize("address", ["", " ", "tcp://", ":1", "name", "name:0", "name:70000", "http://name:1"])
def test_no_part_of_an_address_has_a_default(address, no_dask):
    with pytest.raises(WorkersError, match="expected a scheduler's address"), Workers(scheduler=address):
        pass


@pytest.fixture
def silent():
    """The address of a socket of this test's own, at which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"


def test_without_dask_the_extra_is_named(silent, no_dask):
    with pytest.raises(WorkersError, match="extra `dask`"), Workers(scheduler=silent):
        pass


def test_a_scheduler_that_does_not_answer(silent, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with pytest.raises(WorkersError, match=f"{silent} does not answer"), Workers(scheduler=silent):
        pass


def test_tasks_run_together_only_while_their_memory_fits():
    started = []

    def tasks():
        for need in (600, 600, 2000, 100):
            started.append(need)
            yield need

    with Workers(4) as workers:
        outcomes = workers.as_finished(abs, tasks(), Caps(60, 1000 * 2**20, lambda need: need * 2**20))
        assert (next(outcomes), started) == ((0, 600), [600, 600])
        assert list(outcomes) == [(1, 600), (2, 2000), (3, 100)]
