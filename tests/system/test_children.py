import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from symbolic.system import children, clock, libraries, starting, usage
from symbolic.system.children import Child, EngineStopped, OutOfMemory, OutOfTime, run
from symbolic.system.scheduler import readable

linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc")


@pytest.fixture(scope="module", params=["fork", "server", "spawn"])
def method(request):
    if request.param != "spawn" and not hasattr(os, "fork"):
        pytest.skip("it needs fork")
    with pytest.MonkeyPatch.context() as patch, closing(starting._Kept()) as kept:
        patch.setitem(starting._kept, os.getpid(), kept)
        patch.setattr(libraries, "_expected", {})
        patch.setattr(starting, "_may_fork", lambda: request.param == "fork")
        if request.param == "spawn":
            patch.setattr(starting.multiprocessing, "get_start_method", lambda _: "spawn")
        yield request.param


def burner(seconds):
    """A closure, since a new interpreter cannot import this file."""

    def burn(*_):
        end = time.thread_time() + seconds
        while time.thread_time() < end:
            pass

    return burn


def test_a_long_result_comes_back_from_another_process(method):
    pid, data = run(lambda: (os.getpid(), b"x" * 3_000_000), 30)
    assert pid != os.getpid() and data == b"x" * 3_000_000
    if method == "spawn":
        assert run(os.getpid, 30) == pid
    else:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_an_exception_comes_back(method):
    with pytest.raises(ZeroDivisionError):
        run(lambda: 1 / 0, 30)


def test_an_exception_that_cannot_be_pickled_is_still_named(method):
    class Local(Exception):
        pass

    def fail():
        error = Local("cause")
        error.held = (k for k in ())
        raise error

    with pytest.raises(EngineStopped, match="Local: cause"):
        run(fail, 30)


def test_a_child_works_in_the_present_folder(method, tmp_path, monkeypatch):
    run(int, 30)
    monkeypatch.chdir(tmp_path)
    assert run(Path.cwd, 30) == Path.cwd()


def test_the_time_cap_holds_in_c_code(method):
    with Child(lambda send: (send(os.getpid()), sum(range(10**14))), 0.1, None) as child:
        pid = next(messages := child.messages())
        with pytest.raises(OutOfTime):
            next(messages)
    assert child.used > 0.1
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_time_without_the_processor_does_not_count(method):
    assert run(lambda: time.sleep(0.6) or "answer", 0.2) == "answer"


@linux
def test_a_child_that_is_kept_from_the_processor_still_answers(method):
    def suspended(send):
        send(os.getpid())
        os.kill(os.getpid(), signal.SIGSTOP)
        return "answer"

    with Child(suspended, 0.2, None) as child:
        pid = next(child.messages())
        while ") T " not in Path(f"/proc/{pid}/stat").read_text():
            time.sleep(0.01)
        assert not readable([child], time.monotonic() + 0.5)
        os.kill(pid, signal.SIGCONT)
        assert child.wait() == "answer"


def test_a_child_that_does_nothing_is_stopped_in_the_end(method, monkeypatch):
    monkeypatch.setattr(children, "STUCK_SECONDS", 0.1)
    with pytest.raises(OutOfTime, match="did nothing"):
        run(lambda: time.sleep(600), 0.1)


def test_descendants_count_but_their_start_does_not(method):
    burn, start = burner(0.1), clock.now()
    child = Child(lambda _: (burn(), run(burn, 30)), 30, None)
    child.wait()
    assert 0.2 <= child.used < 0.3 and clock.now() - start >= child.used


def test_a_descendant_cannot_outrun_the_cap(method):
    with pytest.raises(OutOfTime, match=r"0\.1 s"):
        run(lambda: run(lambda: sum(range(10**14)), 1000), 0.1)


def test_a_deadline_means_the_same_in_a_child(method):
    with clock.paused():
        clock.advance(1000)
        assert clock.now() <= run(clock.now, 30) <= clock.now()


def test_a_library_counts_against_no_cap_and_is_loaded_once(method, tmp_path, monkeypatch):
    name, log = f"slow_library_{method}", tmp_path / "log"
    burn = "end = time.thread_time() + 0.3\nwhile time.thread_time() < end: pass"
    (tmp_path / f"{name}.py").write_text(
        f"import time\n{burn}\nheld = bytes(2**27)\nopen({str(log)!r}, 'a').write('.')"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(libraries, "_expected", {})
    for _ in range(4):
        run(lambda: libraries.load(name), 0.1, memory=2**26)
    assert len(log.read_text()) == (1 if method == "spawn" else 2)  # by the first child, and by the process that forks


def test_the_memory_cap(method):
    assert run(lambda: len(b"x" * 2**24), 30, memory=2**26) == 2**24
    with pytest.raises(OutOfMemory):
        run(lambda: [b"x" * 2**27, time.sleep(600)], 30, memory=2**26)
    assert run(lambda: len(bytes(2**28)), 30) == 2**28


def test_a_crash_is_reported_and_spoils_nothing(method):
    with pytest.raises(EngineStopped, match="status 7"):
        run(lambda: os._exit(7), 30)
    assert [run(lambda k=k: 1 // k, 30) for k in (1, -1)] == [1, -1]


def test_a_helper_that_was_killed_is_replaced(method):
    if method == "fork":
        pytest.skip("there is no helper")
    pid = run(os.getpid if method == "spawn" else os.getppid, 30)
    kept = starting._kept[os.getpid()]
    helper = kept.interpreters.idle[-1] if method == "spawn" else kept.server()
    assert helper.process.pid == pid
    helper.process.kill()
    helper.process.wait()
    assert run(lambda: 1, 30) == 1


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf")])
def test_a_cap_must_be_a_positive_number(seconds):
    with pytest.raises(ValueError, match="caps"):
        run(time.time, seconds)


@linux
@pytest.mark.forks
def test_both_ways_to_measure_a_process_agree():
    with Child(lambda send: (burner(0.05)(), send(os.getpid()), time.sleep(600)), 30, None) as child:
        pid = next(child.messages())
        ours, theirs = usage._from_proc(pid), usage._from_psutil(pid)
    assert ours.seconds >= 0.03 and ours == pytest.approx(theirs, rel=0.1, abs=0.02)


@pytest.mark.forks
def test_ctrl_c_during_a_fork_is_not_lost_and_leaves_no_child():
    # Python ignores an exception in a fork hook. Hooks cannot be removed, hence the separate process.
    script = """
import os, signal, time
from symbolic.system.children import Child
from symbolic.system.owning import own
own()
signal.signal(signal.SIGINT, signal.default_int_handler)
os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.SIGINT))
try:
    Child(lambda _: time.sleep(60), 60, None).stop()
except KeyboardInterrupt:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        print("interrupted, with no child")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60, check=True)
    assert (done.stdout, done.stderr) == ("interrupted, with no child\n", "")
