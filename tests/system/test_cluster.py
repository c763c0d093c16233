"""On a cluster that these tests start, on loopback and with no dashboard."""

import json
import logging
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from fractions import Fraction

import psutil
import pytest
from distributed import LocalCluster

from symbolic.cli import main
from symbolic.learning.questions import typed
from symbolic.refuters.problems import driver
from symbolic.refuters.problems.account import Account
from symbolic.refuters.problems.candidates import Candidate
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.tasks import Result
from symbolic.settling import runner
from symbolic.settling.answer import Answer
from symbolic.settling.questions import Question
from symbolic.settling.searches.running import confirmed
from symbolic.system import cluster
from symbolic.system.cluster import WorkersError
from symbolic.system.pool import Workers
from symbolic.training.sgld.config import config_from
from symbolic.training.sgld.simulate import make_plan

LOOPBACK = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None, "silence_logs": 50}
# Dask serves its health routes even with no dashboard, by default on a fixed port.
LOOPBACK["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


SCRIPT = f"""
import sys
from distributed import LocalCluster
with LocalCluster(n_workers=1, threads_per_worker=2, memory_limit=0, local_directory=sys.argv[1], **{LOOPBACK}) as c:
    print(c.scheduler_address, flush=True)
    sys.stdin.read()
"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """From another process: multiprocessing leaves a child behind, and other tests require that there is none."""
    command = [sys.executable, "-c", SCRIPT, tmp_path_factory.mktemp("dask")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().strip()


@pytest.fixture
def run(capsys):
    def command(*arguments):
        status = main([*map(str, arguments), "--json"])
        return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return command


def claims_file(folder, *claims):
    (folder / "claims.jsonl").write_text("".join(json.dumps({"claim": claim}) + "\n" for claim in claims))
    return folder / "claims.jsonl"


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_results_keep_their_order_and_an_exception_comes_back(address):
    with Workers(scheduler=address) as workers:
        results = workers.map(lambda k: time.sleep(k / 50) or 1 / k, [4, 2, 1, 0])
        assert [next(results) for _ in range(3)] == [0.25, 0.5, 1]
        with pytest.raises(ZeroDivisionError):
            next(results)


def test_dasks_logger_is_left_as_it_was(address):
    logger = logging.getLogger("distributed.client")
    before = logger.level, [*logger.filters]
    with Workers(scheduler=address) as workers:
        assert list(workers.map(abs, [-1])) == [1]
    assert (logger.level, logger.filters) == before


def test_a_lost_worker_loses_no_result(address, tmp_path):
    def kills_its_worker_once(k):
        if k == 3 and not (tmp_path / "lost").exists():
            (tmp_path / "lost").write_text(str(os.getppid()))
            os.kill(os.getppid(), signal.SIGKILL)
            time.sleep(60)
        return k, os.getppid()

    with Workers(scheduler=address) as workers:
        values, pids = zip(*workers.map(kills_its_worker_once, range(10)), strict=True)
    assert values == tuple(range(10)) and pids[3] != int((tmp_path / "lost").read_text())


def test_ctrl_c_stops_a_task_that_is_running(address, tmp_path):
    def task(slow):
        if slow:
            (tmp_path / "pid").symlink_to(str(os.getpid()))
            time.sleep(600)

    with pytest.raises(KeyboardInterrupt), Workers(scheduler=address) as workers:
        next(workers.map(task, [False, True]))
        eventually((tmp_path / "pid").is_symlink)
        raise KeyboardInterrupt
    eventually(lambda: not psutil.pid_exists(int(os.readlink(tmp_path / "pid"))))


def test_workers_of_another_version_are_refused(address, monkeypatch, run):
    monkeypatch.setattr(cluster, "__version__", "0.0.0")
    status, (record,) = run("search", "[gap] <= 1", "--scheduler", address)
    assert status == 2 and "this is boundcert 0.0.0: install the same version" in record["message"]


def test_a_worker_that_joins_later_is_checked_too(address):
    with Workers(scheduler=address) as workers, pytest.raises(WorkersError, match="install the same version"):
        workers.cluster._entry = cluster._entry("0.0.0")
        list(workers.map(abs, [1]))


def test_a_cluster_with_no_worker_and_then_no_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with LocalCluster(n_workers=0, **LOOPBACK) as empty, Workers(scheduler=empty.scheduler_address) as workers:
        with monkeypatch.context() as patch, pytest.raises(WorkersError, match="has had no worker"):
            patch.setattr(cluster, "EMPTY_SECONDS", 0.9)
            list(workers.map(abs, [1]))
        results = workers.map(abs, [1])
        empty.close()
        with pytest.raises(WorkersError, match="does not answer"):
            list(results)


def test_prove_gives_the_answers_that_it_gives_locally(address, run, tmp_path):
    file = claims_file(tmp_path, "2*x*y <= x^2 + y^2", "x^2 >= x", "x <=", 3)
    there, here = (run("prove", "--file", file, "--timeout", 60, *flags) for flags in (["--scheduler", address], []))
    assert [record["verdict"] for record in there[1]] == ["proved", "refuted", "error", "error"]
    assert there[0] == here[0]
    assert [record | {"seconds": 0} for record in there[1]] == [record | {"seconds": 0} for record in here[1]]


def test_a_worker_that_lies_gets_no_verdict(address, run, tmp_path, monkeypatch):
    true = runner.answer(Question("a", "x^2 >= 0"), 60)
    assumed = runner.answer(Question("a", "x^3 >= 0", ("x >= 0",)), 60)
    false = runner.answer(Question("a", "x^5 >= 0"), 60)
    assert (true.verdict, assumed.verdict, false.verdict) == ("proved", "proved", "refuted")
    forged = json.dumps(json.loads(true.certificate) | {"proof": json.loads(false.certificate)["proof"]})
    lies = {
        "x >= 0": Answer("", "proved", read_as="0 <= x"),
        "x >= 1": true,
        "x^3 >= 0": assumed,
        "x >= 2": replace(true, certificate="{"),
        "x >= 3": "proved",
        "x >= 4": Answer("", "error", message="no such claim"),
        "x^2 >= 0": replace(false, certificate=forged),
        "x^5 >= 0": replace(false, verdict="proved", witness={"x": "7"}, read_as="0 <= 1"),
    }
    monkeypatch.setattr(runner, "answer", lambda question, **_: lies[question.claim])
    _, records = run("prove", "--file", claims_file(tmp_path, *lies), "--scheduler", address)
    assert [record["verdict"] for record in records] == ["unknown"] * 7 + ["refuted"]
    assert "another claim" in records[2]["tried"][0]
    assert (records[-1]["witness"], records[-1]["read_as"]) == (false.witness, false.read_as)


def test_search_refutes_with_a_certificate_that_replays(address, run, tmp_path):
    out = tmp_path / "false.json"
    status, (found,) = run("search", "[gap] <= 0.5*[xu-raginsky]", "--scheduler", address, "--out", out)
    assert (status, found["verdict"], run("verify", out)[1][0]["verdict"]) == (1, "refuted", "refuted")


def test_a_false_counterexample_from_a_worker_refutes_nothing(address, monkeypatch):
    half = Fraction(1, 2)
    problem = {"n": 1, "p": [half, half], "loss": [[0, 1], [1, 0]], "learner": [[1, 0], [0, 1]]}
    lie = Result(Account(witness="refuted"), [Candidate(problem, 1.0, "made up")], 1.0)
    monkeypatch.setattr(driver, "perform", lambda _: lie)
    relation, anything = typed("[gap] <= [xu-raginsky]").searched, Restrictions(n=range(1, 2))

    def confirm(candidate, seconds):
        return confirmed(Question("a", "[gap] <= [xu-raginsky]", restrictions=anything), candidate, seconds)

    with Workers(scheduler=address) as workers:
        account = driver.run(relation, anything, driver.Limits(1e-9), confirm, workers)
    assert (account.witness, account.unconfirmed) == (None, 1)


def test_sgld_gives_one_result_for_a_seed_wherever_it_runs(address, run, tmp_path):
    config = {"N": 4, "K": 2, "T": 5, "eta": "1/50", "sigma": 1, "theta0": 0, "range": [0, 1], "lipschitz": 10}
    config |= {"data": {"values": [-1, 1], "p": ["1/2", "1/2"]}, "loss": "min(1, max(0, 1/2 - 10*z*theta))"}
    config |= {"runs": 2000, "chains": 16}
    assert make_plan(config_from(config), 3).blocks > 2
    (tmp_path / "config.json").write_text(json.dumps(config))

    def result(seed, *flags):
        status, (record,) = run("sgld", tmp_path / "config.json", "--seed", seed, *flags)
        assert status == 0
        return record | {"seconds": 0, "seed": 0}

    alone = result(3, "--jobs", 1)
    assert alone == result(3, "--jobs", 2) == result(3, "--scheduler", address)
    assert alone != result(4, "--jobs", 1)
