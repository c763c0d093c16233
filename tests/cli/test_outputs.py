"""No command loses a file, or a result that it has finished."""

import json
import os
import shutil
import signal
import subprocess
import sys
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

import pytest

from symbolic import tactics
from symbolic.cli.program import COMMANDS
from symbolic.kernel.replay import SHIPPED
from symbolic.learning import table
from symbolic.settling import runner
from symbolic.settling.answer import Answer

SGLD = {"N": 2, "K": 2, "T": 1, "eta": 1, "sigma": 1, "data": {"values": [-1, 1]}, "loss": "1/(1 + (z - theta)^2)"}
INPUTS = {
    "claims.jsonl": '{"id": "package", "claim": "x > 0"}\n',
    "problem.json": json.dumps({"n": 1, "p": ["1/2", "1/2"], "loss": [[0, 1], [1, 0]], "learner": {"kind": "erm"}}),
    "paper.tex": "\\input{part}\n",
    "part.tex": "% boundcert:\n$$ x > 0 $$\n",
    "sgld.json": json.dumps(SGLD),
    "proof.json": (SHIPPED / "library/table-law.json").read_text(),
}
SEARCH = "search [gap]<=0 --jobs 1 --n 1 --symbols 2 --hypotheses 2"
SWEEP = "bounds problem.json --only gap --sweep n=1..2"
WRITERS = [
    ("prove x>0 --out out/a.json", [], ["a.json"]),
    ("prove --file claims.jsonl --out out", ["claims.jsonl"], ["package.json"]),
    ("bounds problem.json --only gap --out out/a.json", ["problem.json"], ["a.json"]),
    (f"{SWEEP} --out out/a.csv --out out/a.tex --out out/a.svg", ["problem.json"], ["a.csv", "a.tex", "a.svg"]),
    (f"{SEARCH} --out out/a.json --witness out/b.json", [], ["a.json", "b.json"]),
    ("sgld sgld.json --runs 40 --jobs 1 --out out/a.csv --out out/a.png", ["sgld.json"], ["a.csv", "a.png"]),
    ("check paper.tex --out out", ["paper.tex", "part.tex"], ["check.jsonl"]),
    ("report proof.json --out out", ["proof.json"], ["index.html", "errata.md", "errata.tex"]),
    ("generate library/size-positive --out out", [], ["library/size-positive.json"]),
]
"""A command, its inputs, and the files that it writes in `out`."""
each_writer = pytest.mark.parametrize(("command", "inputs", "names"), WRITERS, ids=[c[:36] for c, *_ in WRITERS])
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, signals and a shell")


@pytest.fixture(autouse=True)
def _inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in INPUTS.items():
        Path(name).write_text(text)


def files(folder="."):
    return {path.as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_every_flag_that_names_a_path_is_an_input_or_is_tried_here():
    read = {"--file", "--context"}
    for name in COMMANDS:
        import_module(f"symbolic.cli.{name}").configure(parser := ArgumentParser())
        flags = {a.option_strings[0] for a in parser._actions if a.option_strings and a.type is Path} - read
        assert flags <= {word for command, *_ in WRITERS if command.startswith(name) for word in command.split()}
        assert ("--force" in parser.format_usage()) == bool(flags)


@posix
@each_writer
def test_neither_an_input_nor_a_strangers_file_is_replaced(run, command, inputs, names):
    Path("stranger").write_text('{"name": "mine", "version": "1.0"}\n')
    for path in (Path("out", name) for name in names):
        path.parent.mkdir(parents=True, exist_ok=True)
        for victim in [*inputs, "stranger"]:
            for link in (path.hardlink_to, path.symlink_to):
                link(Path(victim).resolve())
                before, done = files(), run(*command.split())
                assert (done.status, done.out, files()) == (2, "", before)
                assert f"{path}: " in done.err and "--force" in done.err
                assert ("an input of this run" in done.err) == (victim in inputs)
                path.unlink()


@posix
@each_writer
def test_force_replaces_a_strangers_file_and_a_second_run_needs_none(run, command, inputs, names):
    paths = [Path("out", name) for name in names]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
        path.chmod(0o600)
    assert run(*command.split(), "--force").status in (0, 1)
    assert run(*command.split()).status in (0, 1)
    assert all(path.read_bytes() != b"mine" and path.stat().st_mode & 0o777 == 0o600 for path in paths)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a place that even root cannot write")
@each_writer
def test_an_unwritable_place_is_found_before_the_work(run, command, inputs, names):
    done = run(*command.replace(" out", " /proc/out").split())
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert "/proc takes no new file" in done.err


class Unplugged:
    """A standard output that stops the command at its first word."""

    def write(self, _):
        raise KeyboardInterrupt

    def flush(self):
        pass


@each_writer
def test_results_are_saved_before_they_are_printed(run, monkeypatch, command, inputs, names):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Unplugged())
        assert run(*command.split()).status == 130
    assert files("out").keys() >= {f"out/{name}" for name in names}


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_during_a_write_waits_for_it(run, monkeypatch, name):
    number = getattr(signal, name, None) or pytest.skip(f"there is no {name}")
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(number))
    before = signal.signal(number, signal.SIG_DFL)
    try:
        assert run("report", "proof.json", "--out", "out").status == 128 + number
    finally:
        assert signal.signal(number, before) == signal.SIG_DFL
    assert sorted(os.listdir("out")) == ["errata.md", "errata.tex", "index.html"]


def test_an_interrupted_sweep_saves_its_finished_points_but_not_over_an_earlier_one(run, monkeypatch):
    assert run(*SWEEP.split(), "--out", "whole.csv").status == 0
    whole, tabulate = Path("whole.csv").read_text(), table.tabulate

    def first_only(problem, *rest, **options):
        if problem.n > 1:
            raise KeyboardInterrupt
        return tabulate(problem, *rest, **options)

    monkeypatch.setattr(table, "tabulate", first_only)
    done = run(*SWEEP.split(), "--out", "whole.csv", "--out", "new.csv")
    assert (done.status, Path("whole.csv").read_text()) == (130, whole)
    assert Path("new.csv").read_text() == Path("whole.partial.csv").read_text() == whole.partition("\n2,")[0] + "\n"
    assert "after 1 of 2 values of n" in done.err


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("redirection", "status", "said"),
    [
        (">&-", 141, ""),
        ("<&- >&- 2>&-", 141, ""),
        ("<&- 2>&-", 0, ""),
        ("2>/dev/full", 0, ""),
        (">/dev/full", 2, "boundcert: standard output: No space left on device\n"),
    ],
)
def test_a_closed_or_full_stream_costs_no_work(redirection, status, said):
    ids = ["a", "b/c"] if "2>" in redirection else ["a", "b_c"]  # The first pair gives a warning.
    Path("claims.jsonl").write_text("".join(json.dumps({"id": id_, "claim": "1 > 0"}) + "\n" for id_ in ids))
    command = f'"$0" -m symbolic prove --file claims.jsonl --timeout 100 --out out {redirection}'
    done = subprocess.run(["sh", "-c", command, sys.executable], capture_output=True, text=True)
    assert (done.returncode, done.stderr, sorted(os.listdir("out"))) == (status, said, ["a.json", "b_c.json"])
    assert "boundcert:" not in done.stdout


def test_a_line_keeps_its_old_certificate_only_if_it_is_of_the_same_claim(run, monkeypatch):
    ids = ["slow", "changed", "misread", "broken", "misspelt", "gone", "comment"]
    Path("claims.jsonl").write_text("".join(json.dumps({"id": id_, "claim": "x^2 >= 0"}) + "\n" for id_ in ids))
    assert run("prove", "--file", "claims.jsonl", "--out", "out", "--timeout", 100).status == 0
    shutil.copy("out/slow.json", "out/copy.json")
    Path("claims.jsonl").write_text(
        '{"id": "slow", "claim": "x² ≥ 0"}\n{"id": "changed", "claim": "x^2 >= 1"}\n{"id": "misread", "claim": 3}\n'
        '{"id": "broken", "claim": "x^2 >= 0"\n{"id": "misspelt", "claim": "x > 0", "claim": "x > 1"}\n'
        '# {"id": "comment", "claim": "x^2 >= 0"}\n{"id": "copy"}\n',
        "utf-8",
    )

    def unsettled(questions, *_):
        yield from enumerate(Answer(q.id, "error" if q.error else "unknown") for q in questions)

    monkeypatch.setattr(runner, "as_finished", unsettled)
    done = run("prove", "--file", "claims.jsonl", "--out", "out")
    assert sorted(os.listdir("out")) == ["comment.json", "copy.json", "gone.json", "slow.json"]
    assert (done.status, done.err.count("deleted")) == (2, 4)


def test_a_line_that_finished_behind_a_slow_one_is_saved(run, monkeypatch):
    def second_only(questions, *_):
        yield 1, runner.answer(questions[1], 100)
        raise KeyboardInterrupt

    Path("claims.jsonl").write_text('{"id": "slow", "claim": "2 > 0"}\n{"id": "quick", "claim": "1 > 0"}\n')
    monkeypatch.setattr(runner, "as_finished", second_only)
    assert (run("prove", "--file", "claims.jsonl", "--out", "out").status, os.listdir("out")) == (130, ["quick.json"])


def test_a_certificate_that_prove_did_not_write_under_that_name_is_the_users(run):
    Path("out").mkdir()
    shutil.copy("proof.json", "out/package.json")
    assert run("prove", "--file", "claims.jsonl", "--out", "out").status == 2
    assert Path("out/package.json").read_text() == INPUTS["proof.json"]


def test_a_theorem_is_saved_only_over_a_certificate():
    theorem = tactics.lemma("library/size-positive")
    with pytest.raises(OSError, match=r"paper\.tex: this file exists, and is not a certificate.*force=True"):
        theorem.save("paper.tex")
    assert Path("paper.tex").read_text() == INPUTS["paper.tex"]
    theorem.save("proof.json")
    theorem.save("paper.tex", force=True)
    assert Path("paper.tex").read_text() == Path("proof.json").read_text() != INPUTS["proof.json"]


@pytest.mark.parametrize("name", ["errata.md", "errata.tex"])
def test_errata_are_the_users_once_reworded(run, name):
    command, path = ("report", "proof.json", "--out", "out"), Path("out", name)
    assert run(*command).status == 0
    text = path.read_text("utf-8")
    path.write_bytes(text.replace("\n", " \r\n").encode("utf-8-sig"))
    assert run(*command).status == 0
    path.write_text(text + "Dear authors, ...\n", "utf-8")
    assert run(*command).status == 2 and "Dear authors" in path.read_text("utf-8")
