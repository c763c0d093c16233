"""Compute the true gap and every bound for a finite learning problem."""

import re
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from symbolic.cli.outcome import Failure, Status
from symbolic.cli.output import add_force, print_json, saved_first, warn
from symbolic.learning.results import DEFAULT_BUDGET, DEFAULT_DELTA, Bounds, Quantity
from symbolic.system import kinds
from symbolic.system.outputs import Outputs, Refused
from symbolic.system.stops import stops_deferred

if TYPE_CHECKING:
    from symbolic.report.sweeps import Sweep

_SWEEP_FILES = {".csv": kinds.SWEEP_CSV, ".tex": kinds.SWEEP_LATEX} | dict.fromkeys(
    (".png", ".pdf", ".svg"), kinds.FIGURE
)
_QUIET_SECONDS = 3


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("problem", nargs="?", type=Path, metavar="PROBLEM", help="a JSON or TOML file")
    add("--only", action="append", metavar="NAME,...", help="just these quantities, and those you define")
    add("--define", action="append", default=[], metavar="NAME=EXPR", help="a formula of your own; may be repeated")
    add("--bounds", action="append", default=[], metavar="NAME=WHAT", help="it bounds gap, abs(gap) or gap_squared")
    add("--delta", default=DEFAULT_DELTA, metavar="P", help="the tail bounds' failure probability (default: 1/20)")
    budget = f"processor seconds for one table (default: {DEFAULT_BUDGET:g})"
    add("--budget", "--timeout", type=float, default=DEFAULT_BUDGET, metavar="S", help=budget)
    add("--sweep", metavar="n=1..20", help="a table at each value of n, beta or d; also 10..100:10 or 1/2,1,2")
    out = f"the certificate; with --sweep, any number of {', '.join(_SWEEP_FILES)} files"
    add("--out", action="append", default=[], type=Path, metavar="FILE", help=out)
    add("--all", action="store_true", help="show every subset size, and in a sweep every quantity")
    add("--list", action="store_true", help="print the catalogue of quantities")
    add_force(parser)
    parser.epilog = "Example: boundcert bounds problem.json --define 'mine=sqrt(I(W;S)/n)' --bounds mine=gap"


def run(arguments: Namespace) -> Status:
    if arguments.list == (arguments.problem is not None):
        raise Failure("give either a problem file or --list, as in: boundcert bounds problem.json")
    if arguments.list:
        return _list(arguments)
    return (_single if arguments.sweep is None else _sweep)(arguments, _reserved(arguments))


@contextmanager
def _bad_input(place: object = None) -> Iterator[None]:
    from symbolic.system.fields import BadProblem

    try:
        yield
    except BadProblem as error:
        raise Failure(f"{place}: {error}" if place else str(error)) from None


def _reserved(arguments: Namespace) -> Outputs:
    if arguments.sweep is None and len(arguments.out) > 1:
        raise Failure("--out: one table has one certificate; only --sweep writes several files")
    outputs = Outputs([arguments.problem], arguments.force)
    for out in arguments.out:
        if arguments.sweep is None and out.suffix.lower() in _SWEEP_FILES:
            raise Failure(f"--out {out}: a certificate is JSON; for a {out.suffix} file, add --sweep, as in n=1..20")
        if arguments.sweep is not None and out.suffix.lower() not in _SWEEP_FILES:
            raise Failure(f"--out {out}: a sweep has no certificate; end the name in {', '.join(_SWEEP_FILES)}")
        outputs.reserve(out, _SWEEP_FILES.get(out.suffix.lower(), kinds.CERTIFICATE))
    return outputs


def _only(arguments: Namespace) -> list[str] | None:
    if arguments.only is None:
        return None
    names = [name.strip() for names in arguments.only for name in names.split(",") if name.strip()]
    if not names:
        raise Failure("--only: name a quantity, such as gap")
    return names


def _definitions(arguments: Namespace) -> list[Quantity]:
    """A name ends at the first `=`, unless that belongs to a subset size, as in `mine/m=2=...`."""
    found = []
    for definition in arguments.define:
        parts = re.fullmatch(r"([^=]*/m=[0-9]+\s*|[^=]*)=(.*)", definition, re.DOTALL)
        if not parts:
            raise Failure(f"--define {definition}: write NAME=EXPR, as in 'mine=sqrt(I(W;S)/n)'")
        found.append(Quantity(parts[1].strip(), parts[2].strip()))
    for pair in arguments.bounds:
        name, _, target = (part.strip() for part in pair.rpartition("="))
        if not any(entry.name == name for entry in found):
            raise Failure(f"--bounds {pair}: write NAME=WHAT with a name from --define, as in mine=gap")
        found = [replace(entry, bounds=target) if entry.name == name else entry for entry in found]
    return found


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int], None]]:
    """A terminal gets a bar. A log gets a line before long work, and otherwise one every few seconds."""
    from symbolic.system.progress import progress

    last = time.monotonic()
    with progress(log=True) as advance:

        def report(name: str, done: int, total: int) -> None:
            nonlocal last
            if sys.stderr.isatty() or name.endswith(" s)") or time.monotonic() - last > _QUIET_SECONDS:
                last = time.monotonic()
                advance(name, done, total)

        yield report


def _status(tables: Mapping[str, Bounds], named: bool) -> Status:
    """Skipping is no failure, unless the quantity applies and was asked for by name. The keys are places in a sweep."""
    failed: dict[str, list[str]] = {}
    missing: dict[str, str] = {}
    for place, table in tables.items():
        for row in table.values():
            if row.holds is False:
                failed.setdefault(f"{row.name} is certainly below {row.bounds}", []).append(place)
            elif row.skipped and row.applies and (named or row.kind == "defined"):
                missing.setdefault(row.name, f"{row.name} was skipped{place}: {row.skipped}")
    for message, (first, *others) in failed.items():
        warn(message + first + (f" and {len(others)} more" if others else ""))
    for message in [*missing.values()][:5]:
        warn(message)
    empty = not named and not any(row.value for table in tables.values() for row in table.values())
    return Status.FALSE if failed else Status.UNSETTLED if missing or empty else Status.OK


def _single(arguments: Namespace, outputs: Outputs) -> Status:
    from symbolic.kernel.limits import Rejected
    from symbolic.learning.problems.problem_files import load_problem
    from symbolic.learning.problems.reading import problem_from
    from symbolic.learning.table import tabulate

    only, define = _only(arguments), _definitions(arguments)
    with _bad_input():
        data = load_problem(arguments.problem)
    with _bad_input(arguments.problem):
        problem = problem_from(data)
    try:
        with _bad_input(), _progress() as report:
            certify = bool(arguments.out)
            table = tabulate(problem, only, define, arguments.delta, arguments.budget, certify, progress=report)
    except Rejected as error:
        raise Failure(f"{error}; this is a fault in boundcert", Status.FALSE) from None
    with saved_first(outputs, {arguments.out[0]: table.certificate} if table.certificate else {}):
        if arguments.json:
            print_json(table.record() | ({"certificate": str(arguments.out[0])} if table.certificate else {}))
        else:
            from symbolic.learning.display import print_bounds
            from symbolic.system.terminal import console

            print_bounds(console(), table, arguments.all or only is not None)
    status = _status({"": table}, only is not None)
    if arguments.out and not table.certificate:
        warn(f"no value is within the kernel's limits, so {arguments.out[0]} was not written")
        return status or Status.UNSETTLED
    return status


def _sweep(arguments: Namespace, outputs: Outputs) -> Status:
    from symbolic.learning.problems.problem_files import load_problem
    from symbolic.learning.problems.sweeps import problem_at, read_sweep
    from symbolic.learning.table import tabulate
    from symbolic.report.sweeps import Sweep, print_sweep
    from symbolic.system.terminal import console

    only, define = _only(arguments), _definitions(arguments)
    with _bad_input():
        parameter, values = read_sweep(arguments.sweep)
        data = load_problem(arguments.problem)
    with _bad_input(arguments.problem):
        for value in values:
            problem_at(data, parameter, value)
    tables: dict[Fraction, Bounds] = {}
    interrupted = False
    try:
        with _bad_input(), _progress() as report:

            def step(place: str, name: str, *_: int) -> None:
                report(f"{place}: {name}", len(tables), len(values))

            limits = arguments.delta, arguments.budget
            for value in values:
                problem, progress = problem_at(data, parameter, value), partial(step, f"{parameter} = {value}")
                tables[Fraction(str(value))] = tabulate(problem, only, define, *limits, laws=False, progress=progress)
    except KeyboardInterrupt:
        if not tables:
            raise
        interrupted = True
    sweep = Sweep(parameter, tables, arguments.all or only is not None)
    with ExitStack() as stack:
        with stops_deferred():
            paths = [_for_a_part(out, outputs) for out in arguments.out] if interrupted else arguments.out
            files = {path: _as_file(sweep, path.suffix.lower()[1:]) for path in paths if path}
            stack.enter_context(saved_first(outputs, files))
        if arguments.json:
            for point, table in tables.items():
                print_json({parameter: str(point), **table.record()})
        else:
            print_sweep(console(), sweep)
    if interrupted:
        saved = f", which are in {', '.join(map(str, files))}" if files else ""
        warn(f"interrupted after {len(tables)} of {len(values)} values of {parameter}{saved}")
        return Status.INTERRUPTED
    return _status({f" at {parameter} = {point}": table for point, table in tables.items()}, only is not None)


def _as_file(sweep: "Sweep", kind: str) -> str | bytes:
    from symbolic.report.sweeps import as_csv, as_latex

    if kind in ("csv", "tex"):
        return as_csv(sweep) if kind == "csv" else as_latex(sweep)

    from symbolic.report.plots import as_figure

    return as_figure(sweep, kind)


def _for_a_part(out: Path, outputs: Outputs) -> Path | None:
    """Part of a sweep does not replace an earlier one, which may be whole."""
    if not out.is_file() or not out.stat().st_size:
        return out
    beside = out.with_suffix(f".partial{out.suffix}")
    try:
        outputs.reserve(beside, _SWEEP_FILES[out.suffix.lower()])
    except Refused as error:
        warn(str(error))
        return None
    return beside


def _list(arguments: Namespace) -> Status:
    from symbolic.learning.catalogue.selection import listing
    from symbolic.learning.display import print_catalogue
    from symbolic.learning.table import read_delta
    from symbolic.system.terminal import console

    with _bad_input():
        entries = listing(read_delta(arguments.delta))
    keys = ("name", "bounds", "formula", "description", "conditions", "source")
    records = [{key: getattr(entry, key) for key in keys} for entry in entries]
    if arguments.json:
        for record in records:
            print_json(record)
    else:
        print_catalogue(console(), records)
    return Status.OK
