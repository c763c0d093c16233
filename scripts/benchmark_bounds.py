"""Times `cmi` of a Gibbs learner by types, as a ratio to plain NumPy enumeration in the same run, with peak memory.

`uv run --with dit python scripts/benchmark_bounds.py` adds dit. Exits with status 1 if a target is missed, or if a
baseline lies outside the enclosure at its own n.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from typing import NamedTuple

import numpy as np

from symbolic.learning.engines.by_types import ByTypes
from symbolic.learning.engines.by_types.floats import Floats
from symbolic.learning.problems.reading import problem_from

BETA = 4
SIZES = {2: {"dit": 5, "numpy": 10, "types": 5000}, 3: {"dit": 3, "numpy": 7, "types": 60}}
"""The n of each method, by the number of symbols."""
WIDTH, MEGABYTES = 1e-9, 2000


class Run(NamedTuple):
    value: float
    width: float
    seconds: float
    megabytes: float


def gibbs_rows(symbols: int, n: int) -> Floats:
    """One row a training set. Symbols are uniform, and hypothesis w has loss 0 at symbol w and 1 elsewhere."""
    samples = np.array(list(product(range(symbols), repeat=n)))
    weights = np.exp(-BETA * (samples[:, :, None] != np.arange(symbols)).mean(axis=1))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def by_numpy(symbols: int, n: int) -> tuple[float, float]:
    """H(W | T) - H(W | S), from every supersample and mask."""
    rows, places = gibbs_rows(symbols, n), symbols ** np.arange(n)
    masks = np.array(list(product((0.0, 1.0), repeat=n))).T
    columns, entropy, count = rows.T.copy(), 0.0, symbols**n
    digits = (np.arange(count)[:, None] // places % symbols * places).astype(float)
    left, right = (digits @ (1 - masks)).astype(np.intp), (digits @ masks).astype(np.intp)
    for first in left:
        for start in range(0, count, 128):
            laws = columns.take(first + right[start : start + 128], axis=1).mean(axis=2)
            entropy -= (laws * np.log(laws)).sum()
    return entropy / count**2 + (rows * np.log(rows)).sum() / count, 0.0


def by_dit(symbols: int, n: int) -> tuple[float, float]:
    """From the joint law of W, J and T."""
    dit = import_module("dit")
    rows = dict(zip(product(range(symbols), repeat=n), gibbs_rows(symbols, n), strict=True))
    law = {}
    for t, pairs in enumerate(product(product(range(symbols), repeat=2), repeat=n)):
        for j, sample in enumerate(product(*pairs)):
            law.update({(w, j, t): mass / (2 * symbols**2) ** n for w, mass in enumerate(rows[sample])})
    joint = dit.Distribution(list(law), list(law.values()))
    return float(dit.multivariate.coinformation(joint, [[0], [1]], [2]) * np.log(2)), 0.0


def by_types(symbols: int, n: int) -> tuple[float, float]:
    loss = [[int(w != z) for z in range(symbols)] for w in range(symbols)]
    data = {"n": n, "p": [f"1/{symbols}"] * symbols, "loss": loss, "learner": {"kind": "gibbs", "beta": BETA}}
    plan = ByTypes(problem_from(data)).plan("I(W; J | T)", 0)
    if plan is None:
        sys.exit("types do not apply to the Gibbs learner")
    value = plan.run()
    return float(value), 2 * float(value.ball.rad())


METHODS: dict[str, Callable[[int, int], tuple[float, float]]] = {"numpy": by_numpy, "dit": by_dit, "types": by_types}


def measure(method: str, symbols: int, n: int) -> Run:
    """In a new process with one thread. The seconds are CPU time, without imports."""
    command = [sys.executable, __file__, "--one", method, str(symbols), str(n)]
    threads = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | threads) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{method} failed with {symbols} symbols at n = {n}")
    value, width, seconds = json.loads(output)
    return Run(value, width, seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def compare(symbols: int) -> list[str]:
    """Prints a row for each method, and returns what was missed."""
    methods = [method for method in METHODS if method != "dit" or find_spec("dit")]
    runs = {method: measure(method, symbols, SIZES[symbols][method]) for method in methods}
    missed = []
    for method, run in runs.items():
        n, ratio = SIZES[symbols][method], run.seconds / runs["numpy"].seconds
        width = f"{run.width:.1e}" if run.width else "no bound"
        print(f"| {symbols} | {method} | {n} | {run.seconds:.2f} | {ratio:.3f} | {run.megabytes:.0f} | {width} |")
        if method != "types":
            middle, allowed = by_types(symbols, n)
            if not abs(run.value - middle) <= allowed / 2:
                missed.append(f"{method} gives {run.value} at n = {n}, and types give {middle}")
        elif not (ratio <= 1 and run.width <= WIDTH and run.megabytes <= MEGABYTES):
            missed.append(f"the target is missed with {symbols} symbols")
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--one", nargs=3, metavar=("METHOD", "SYMBOLS", "N"), help="print one value, width and time")
    if one := parser.parse_args().one:
        if one[0] == "dit":
            import_module("dit.multivariate")
        start = time.process_time()
        result = METHODS[one[0]](int(one[1]), int(one[2]))
        print(json.dumps([*result, time.process_time() - start]))
        return 0
    if not find_spec("dit"):
        print("dit is not installed, so it is left out", file=sys.stderr)
    print("| Symbols | Method | n | CPU seconds | Ratio to NumPy | Peak MB | Width |\n|---|---|---|---|---|---|---|")
    missed = [line for symbols in SIZES for line in compare(symbols)]
    for line in missed:
        print(line, file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
