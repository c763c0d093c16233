"""Measures each reader and command at one size and at ten times that size.

Each measurement is a new process, which first does the job at a tiny size so that imports are not counted. Exits with
status 1 if ten times the input takes over twenty times the processor time or the memory.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path

MOST_GROWTH = 20
FLOOR_SECONDS, FLOOR_MEGABYTES = 0.02, 5
"""Smaller measurements are noise, and count as this much."""

Job = Callable[[], object]


def _saved(name: str, text: str) -> Path:
    Path(name).write_text(text)
    return Path(name)


def _command(*arguments: object, status: int = 0) -> Job:
    from symbolic.cli import main

    def run() -> None:
        with open(os.devnull, "w") as sink, redirect_stdout(sink), redirect_stderr(sink):
            found = main([*map(str, arguments)])
        if found != status:
            sys.exit(f"{arguments} ended with status {found}")

    return run


def _claims(size: int, line: str) -> Path:
    return _saved("claims.jsonl", "".join(line.replace("#", str(k + 1)) + "\n" for k in range(size)))


def _read_claims(size: int, line: str) -> Job:
    from symbolic.settling.questions import file_names, read_file

    path = _claims(size, line)
    return lambda: file_names(read_file(path))


def _balanced(size: int, term: str, first: int = 1) -> str:
    if size == 1:
        return term.replace("#", str(first))
    return f"({_balanced(size // 2, term, first)} + {_balanced(size - size // 2, term, first + size // 2)})"


def _claim(size: int) -> Job:
    from symbolic.language.reading import read_claim

    return lambda: read_claim(f"{_balanced(size, 'exp(#*x)')} > 0")


def _expression(size: int) -> Job:
    from symbolic.learning.formulas import formula

    return lambda: formula(_balanced(size, "E(#*R)"))


def _certificate(name: str, steps: int, shift: int) -> str:
    squares = [f"(^ (- x {shift + k}) 2)" for k in range(steps)]
    proof = {"method": "derivation", "steps": [{"rule": "sign", "goal": f"(<= 0 {s})", "form": s} for s in squares]}
    claim = {"variables": ["x"], "conclusion": f"(<= 0 {squares[-1]})"}
    return json.dumps({"format": 1, "id": name, "claim": claim, "proof": proof})


def _certificates(count: int, steps: int, *command: str) -> Job:
    folder = tempfile.mkdtemp(dir=".")
    for k in range(count):
        _saved(f"{folder}/{k}.json", _certificate(f"square-{k}", steps, k))
    return _command(*command, folder)


def _problem(size: int) -> Job:
    rng = random.Random(0)
    rows = [[f"{k}/16", f"{16 - k}/16"] for k in rng.choices(range(17), k=10 ** len(str(size - 1)))]
    loss = [[z % 2 for z in range(10)], [z // 5 for z in range(10)]]
    problem = {"n": len(str(size - 1)), "p": ["1/10"] * 10, "loss": loss, "learner": rows}
    return _command("bounds", _saved("problem.json", json.dumps(problem)), "--only", "gap,xu-raginsky")


def _runs(size: int) -> Job:
    bit = random.Random(0).getrandbits
    with open("runs.csv", "w") as file:
        file.write("run,pair,trained,loss0,loss1\n")
        file.writelines(f"{k // 100},{k % 100},{bit(1)},{bit(1)},{bit(1)}\n" for k in range(max(size, 400)))
    return _command("estimate", "runs.csv", "--independent")


def _cut_problem(size: int) -> Job:
    from symbolic.learning.problems.problem_files import load_problem

    path = _saved("problem.json", '{"n": "' + '\\"' * size)

    def read() -> None:
        with suppress(ValueError):
            load_problem(path)

    return read


def _manuscript(displays: int) -> Path:
    display = "% boundcert: x > 0\n\\begin{equation} \\half{x} \\ge # x \\label{eq:#} \\end{equation}\n"
    text = "".join(display.replace("#", str(k + 1)) + "If $x$ is \\emph{small} then " * 20 for k in range(displays))
    return _saved("paper.tex", "\\newcommand{\\half}[1]{\\frac{#1}{2}}\n" + text)


def _read_manuscript(displays: int) -> Job:
    from symbolic.checking.manuscript import read_manuscript

    path = _manuscript(displays)
    return lambda: len(read_manuscript(path).links) == displays or sys.exit("a display was not read")


def _check(displays: int) -> Job:
    return _command("check", _manuscript(displays), "--out", tempfile.mkdtemp(dir="."), status=1)


_GOOD = '{"id": "c#", "claim": "x^2 >= #*x"}'
CASES: dict[str, tuple[int, Callable[[int], Job]]] = {
    "read a claims file: lines": (5000, lambda size: _read_claims(size, _GOOD)),
    "read a claims file: lines, all bad": (5000, lambda size: _read_claims(size, _GOOD[:-1] + "]")),
    "prove --file: claims": (10, lambda size: _command("prove", "--file", _claims(size, _GOOD), status=1)),
    "read a claim: terms": (120, _claim),
    "read an expression: terms": (120, _expression),
    "verify: steps": (500, lambda size: _certificates(1, size, "verify")),
    "verify: certificates": (200, lambda size: _certificates(size, 1, "verify")),
    "bounds: rows of the table": (10_000, _problem),
    "bounds: escapes in a string that never ends": (2000, _cut_problem),
    "estimate: rows of CSV": (30_000, _runs),
    "read a manuscript: displays": (100, _read_manuscript),
    "check: displays": (20, _check),
    "report: certificates": (50, lambda size: _certificates(size, 1, "report", "--out", "report")),
}
"""The smaller size, and what makes the job of a given size."""


def _used() -> tuple[float, float]:
    own, children = resource.getrusage(resource.RUSAGE_SELF), resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = own.ru_utime + own.ru_stime + children.ru_utime + children.ru_stime
    return seconds, max(own.ru_maxrss, children.ru_maxrss) * (1 if sys.platform == "darwin" else 1024) / 1e6


def _measure_here(name: str, size: int) -> list[float]:
    """Processor seconds, the peak megabytes, and how many of those the job added."""
    from symbolic.system.owning import own

    own()  # as a command does, so that children are forks of this process and their time is counted
    make = CASES[name][1]
    make(2)()
    job = make(size)
    before = _used()
    job()
    seconds, peak = _used()
    return [seconds - before[0], peak, peak - before[1]]


def measure(name: str, size: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, Path(__file__).resolve(), name, "--here", str(size)]
        result = subprocess.run(list(map(str, command)), cwd=folder, check=True, stdout=subprocess.PIPE)
    return list(json.loads(result.stdout))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a part of the names of the cases to run")
    parser.add_argument("--here", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        print(json.dumps(_measure_here(options.only, options.here)))
        return 0
    if not (names := [name for name in CASES if options.only in name]):
        parser.error(f"the cases are: {'; '.join(CASES)}")
    missed = []
    print(
        "| Job: what grows | Size | CPU seconds | At ten times | Ratio | Peak MB | At ten times |\n" + "|---" * 7 + "|"
    )
    for name in names:
        size = CASES[name][0]
        (seconds, peak, added), (seconds10, peak10, added10) = measure(name, size), measure(name, 10 * size)
        times = f"{seconds:.3f} | {seconds10:.3f} | {seconds10 / seconds:.1f}"
        print(f"| {name} | {size:,} | {times} | {peak:.0f} | {peak10:.0f} |", flush=True)
        if max(seconds10 / max(seconds, FLOOR_SECONDS), added10 / max(added, FLOOR_MEGABYTES)) > MOST_GROWTH:
            missed.append(name)
    for name in missed:
        print(f"grows too fast: {name}", file=sys.stderr)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
