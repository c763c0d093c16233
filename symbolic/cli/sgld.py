"""Run SGLD, and estimate its gap and bounds with confidence intervals."""

import sys
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from symbolic.cli.outcome import Failure, Status
from symbolic.cli.output import add_force, print_json, saved_first, warn
from symbolic.system import kinds
from symbolic.system.outputs import Outputs
from symbolic.system.stops import stops_deferred
from symbolic.training.results import DEFAULT_CONFIDENCE
from symbolic.training.sgld.result import SgldEstimates

_FILES = (".csv", ".png", ".pdf", ".svg")
_LOG_SECONDS = 3


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("config", type=Path, metavar="CONFIG", help="a JSON or TOML file")
    add("--seed", type=int, default=0, metavar="K", help="of the simulation (default: 0)")
    together = "that all the intervals hold together (default: %(default)g)"
    add("--confidence", type=float, default=DEFAULT_CONFIDENCE, metavar="C", help=together)
    add("--runs", type=int, metavar="R", help="outer draws, in place of the config's")
    add("--chains", type=int, metavar="M", help="chains for each outer draw, in place of the config's")
    out = f"the curves, as {', '.join(_FILES)}; may be repeated"
    add("--out", action="append", default=[], type=Path, metavar="FILE", help=out)
    add_force(parser)
    add("--all", action="store_true", help="print E(U - pi)^2 at every step")
    add("--jobs", type=int, metavar="N", help="processes (default: one a core)")
    add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster of this scheduler")
    add("--allow-code", action="store_true", help="let the config run the Python code that it names")
    parser.epilog = "Example: boundcert sgld examples/digits.toml --out digits.png --out digits.csv"


def run(arguments: Namespace) -> Status:
    outputs = Outputs([arguments.config], arguments.force)
    for out in arguments.out:
        if out.suffix.lower() not in _FILES:
            raise Failure(f"--out {out}: end the name in {', '.join(_FILES)}; for JSON, use --json")

    from contextlib import redirect_stdout

    from symbolic.system.fields import BadProblem
    from symbolic.system.progress import progress
    from symbolic.training.sgld import running
    from symbolic.training.sgld.config import load_config

    last = time.monotonic()

    def report(runs: int) -> None:
        nonlocal last
        if sys.stderr.isatty() or time.monotonic() - last > _LOG_SECONDS:
            last = time.monotonic()
            show("runs", runs, config.runs)

    place = ""
    try:
        with redirect_stdout(sys.stderr), progress(log=True) as show:  # A user's model may print.
            sizes = {"runs": arguments.runs, "chains": arguments.chains}
            config = load_config(arguments.config, allow_code=arguments.allow_code, **sizes)
            outputs.protect(config.inputs)
            for out in arguments.out:
                outputs.reserve(out, kinds.CURVES_CSV if out.suffix.lower() == ".csv" else kinds.FIGURE)
            place = f"{arguments.config}: "
            found = running.run(
                config, arguments.seed, arguments.confidence, arguments.jobs, arguments.scheduler, report
            )
    except ValueError as error:
        raise Failure(f"{place if isinstance(error, BadProblem) else ''}{error}") from None

    with stops_deferred(), saved_first(outputs, {out: _content(found, out) for out in arguments.out}):
        if arguments.json:
            print_json(found.record())
            for warning in found.warnings:
                warn(warning)
        else:
            print(found.text(arguments.all), flush=True)
    return Status.INTERRUPTED if found.interrupted else Status.OK


def _content(found: SgldEstimates, out: Path) -> str | bytes:
    if (kind := out.suffix.lower()[1:]) == "csv":
        return found.csv()

    from symbolic.training.sgld.figure import as_figure

    return as_figure(found, kind)
