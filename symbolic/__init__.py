"""Proof-checked information-theoretic generalization bounds. Only the names in `__all__` are public."""

import os
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

from symbolic.learning.results import DEFAULT_BUDGET, DEFAULT_DELTA, Bounds, Quantity
from symbolic.settling.answer import DEFAULT_TIMEOUT, Answer, Formula
from symbolic.settling.searches.result import DEFAULT_SEARCH_TIMEOUT, Search
from symbolic.system.release import __version__
from symbolic.training.results import DEFAULT_CONFIDENCE, Estimates
from symbolic.training.sgld.result import SgldEstimates
from symbolic.training.sgld.tracker import Tracker

__all__ = [
    "Answer",
    "Bounds",
    "Estimates",
    "Quantity",
    "Search",
    "Tracker",
    "__version__",
    "bounds",
    "estimate",
    "prove",
    "record",
    "search",
    "sgld",
    "verify",
]


def prove(
    claim: Formula,
    given: Formula | Sequence[Formula] = (),
    integers: Formula | Sequence[Formula] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Answer:
    """Settle one inequality or identity, as `boundcert prove` does, in a child process.

    It takes text or SymPy relations. Raises `ValueError`, with the place and the cause, if the claim cannot be read.
    """
    from symbolic.settling.questions import Question
    from symbolic.settling.runner import answer

    found = answer(Question.from_python(claim, given, integers), timeout)
    if found.verdict == "error":
        raise ValueError(found.message)
    return found


def bounds(
    problem: str | os.PathLike[str] | Mapping[str, Any],
    *,
    only: str | Sequence[str] | None = None,
    define: Mapping[str, str] | Sequence[Quantity] | Quantity = (),
    delta: str | float | Fraction = DEFAULT_DELTA,
    budget: float = DEFAULT_BUDGET,
    certify: bool = False,
) -> Bounds:
    """The true gap and every bound, as `boundcert bounds` gives them, for a file or a dict with the same keys.

    In a dict, `learner` may be a function from a training set to a row. Raises `ValueError` for bad input.
    """
    from symbolic.learning.problems.problem_files import load_problem
    from symbolic.learning.problems.reading import problem_from
    from symbolic.learning.table import tabulate

    data = load_problem(Path(problem)) if isinstance(problem, str | os.PathLike) else problem
    if isinstance(only, str):
        only = [name.strip() for name in only.split(",")]
    if isinstance(define, Mapping):
        define = [Quantity(name, formula) for name, formula in define.items()]
    entries = [define] if isinstance(define, Quantity) else list(define)
    if not all(isinstance(entry, Quantity) for entry in entries):
        raise ValueError("define: expected a dict from names to formulas, or a list of symbolic.Quantity")
    return tabulate(problem_from(data), only, entries, delta, budget, certify)


def search(
    claim: str,
    given: str | Sequence[str] = (),
    integers: str | Sequence[str] = (),
    *,
    timeout: float = DEFAULT_SEARCH_TIMEOUT,
    n: int | str | range | None = None,
    symbols: int | str | range | None = None,
    hypotheses: int | str | range | None = None,
    deterministic: bool = False,
    order_free: bool = False,
    zero_one: bool = False,
    interpolating: bool = False,
    seed: int = 0,
    jobs: int | None = None,
) -> Search:
    """Look for a finite learning problem that breaks the claim, as `boundcert search` does, in child processes.

    Raises `ValueError` for bad input. Ctrl-C ends the search, and gives its result so far with `interrupted` set.
    """
    from symbolic.refuters.problems.restrictions import Restrictions
    from symbolic.settling.searches.running import asking, run, sizes

    allowed = sizes(n, "n"), sizes(symbols, "symbols"), sizes(hypotheses, "hypotheses")
    restrictions = Restrictions(*allowed, deterministic, order_free, zero_one, interpolating)
    return run(asking(claim, given, integers, restrictions), timeout, seed, jobs)


def estimate(
    runs: str | os.PathLike[str] | Mapping[str, Any],
    *,
    confidence: float = DEFAULT_CONFIDENCE,
    range: Sequence[float] = (0, 1),
    independent: bool = False,
) -> Estimates:
    """The gap and its bounds with confidence intervals, as `boundcert estimate` gives them. They are statistical.

    `runs` is a file, or a dict with `losses`, `mask` and perhaps `group`. Without `group`, it must come from `record`,
    or `independent` must say that every run drew a fresh supersample. Raises `ValueError` for bad input.
    """
    from symbolic.training.recorded.method import estimate_runs
    from symbolic.training.recorded.reading import load_runs

    if independent not in (True, False):
        raise ValueError(f"independent: expected True or False, not {independent!r}")
    return estimate_runs(load_runs(runs if isinstance(runs, Mapping) else Path(runs), range, independent), confidence)


def record(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    n: int = 100,
    runs: int = 300,
    loss: Callable[[Any, Any], Any] | None = None,
    seed: int = 0,
) -> dict[str, Any]:
    """Train copies of anything with `fit` and `predict` on `n` examples each, and give the arrays for `estimate`.

    Each run draws a fresh supersample with replacement, so the population is uniform on the rows of `X`.
    `loss(true, predicted)` gives one value an example; a classifier's default is 0-1.
    Ctrl-C or an error gives the runs that finished, with a warning.
    """
    from symbolic.system.progress import progress
    from symbolic.training.recorded.recording import record_runs

    with progress() as show:
        return record_runs(estimator, X, y, n, runs, loss, seed, show)


def sgld(
    config: str | os.PathLike[str] | Mapping[str, Any],
    *,
    seed: int = 0,
    confidence: float = 0.95,
    jobs: int | None = 1,
    scheduler: str | None = None,
    allow_code: bool = False,
) -> SgldEstimates:
    """Run SGLD and estimate its gap and bounds, as `boundcert sgld` does, for a file or a dict with the same keys.

    Raises `ValueError` for bad input. Ctrl-C gives the result of the runs that finished, with `interrupted` set.
    """
    from symbolic.training.sgld.config import config_from, load_config
    from symbolic.training.sgld.running import run

    if isinstance(config, str | os.PathLike):
        return run(load_config(Path(config), allow_code=allow_code), seed, confidence, jobs, scheduler)
    return run(config_from(config, allow_code=allow_code), seed, confidence, jobs, scheduler)


def verify(*paths: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """Replay files and folders (default: the certificates that ship), and give the records of `verify --json`.

    Raises `FileNotFoundError` if a path is missing or holds no certificate.
    """
    from symbolic.kernel.replay import SHIPPED
    from symbolic.report.records import Records
    from symbolic.settling.replaying import find, replay

    files, problems = find([*map(Path, paths)] or [SHIPPED])
    if problems:
        raise FileNotFoundError("; ".join(problems))
    return Records(replay(files))
