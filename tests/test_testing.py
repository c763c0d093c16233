import subprocess
import sys

import pytest

import symbolic
from symbolic.settling import runner
from symbolic.testing import assert_proved, assert_refuted

SUITE = """
import pytest
from symbolic.testing import assert_proved, assert_refuted

@pytest.mark.parametrize("label", ["a/b", "a::b"])
def test_two(label, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert_proved("x^2 >= 0", timeout=60)
    assert_refuted("x^2 > 0", timeout=60)

def test_false():
    assert_proved("x != 7", timeout=60)
"""


@pytest.mark.parametrize(
    ("check", "claim", "given", "shown"),
    [
        (assert_proved, "x != 7", (), r"verdict is refuted(?s:.*)Counterexample\n  x = 7"),
        (assert_proved, "x > 5", ["x > 1", "x < 0"], "verdict is vacuous"),
        (assert_refuted, "x^2 >= 0", (), "verdict is proved"),
        (assert_refuted, "x/x = 1", (), "verdict is undefined"),
    ],
)
def test_another_verdict_fails(check, claim, given, shown):
    with pytest.raises(AssertionError, match=shown):
        check(claim, given, timeout=60)


@pytest.mark.parametrize("check", [assert_proved, assert_refuted])
def test_unknown_fails_and_bad_input_is_no_verdict(check, monkeypatch):
    with pytest.raises(ValueError, match="claim"):
        check("x >= ")
    monkeypatch.setattr(runner, "answer", lambda question, timeout: symbolic.Answer(question.id))
    with pytest.raises(AssertionError, match="verdict is unknown"):
        check("x^2 >= 0")


def pytest_in(folder, *flags):
    command = [sys.executable, "-m", "pytest", "-q", *flags]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def test_the_plugin_collects_certificates_from_xdist_workers(tmp_path):
    (tmp_path / "test_mine.py").write_text(SUITE)
    done = pytest_in(tmp_path, "-n", "2", "-W", "error", "--boundcert-out=out/proofs")
    assert "1 failed, 2 passed" in done.stdout and "x = 7" in done.stdout and "_expect" not in done.stdout
    records = symbolic.verify(tmp_path / "out/proofs")
    assert sorted((record["id"].partition("-")[0], record["verdict"]) for record in records) == [
        ("test_false", "refuted"),
        *[("test_two", "proved")] * 2,
        *[("test_two", "refuted")] * 2,
    ]


def test_the_plugin_loads_nothing_else_and_refuses_a_file_as_its_folder(tmp_path):
    loaded = "import sys\ndef test(): assert 'pytest_boundcert' in sys.modules and 'symbolic' not in sys.modules"
    (tmp_path / "test_other.py").write_text(loaded)
    assert pytest_in(tmp_path).returncode == 0
    assert "test_other.py is not a folder" in pytest_in(tmp_path, "--boundcert-out=test_other.py").stderr
