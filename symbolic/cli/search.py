"""Look for a finite learning problem that breaks a proposed bound."""

import json
import sys
from argparse import ArgumentParser, Namespace
from math import ceil
from pathlib import Path

from symbolic.cli.outcome import Failure, Status
from symbolic.cli.output import add_force, print_json, saved_first, warn
from symbolic.settling.searches.result import DEFAULT_SEARCH_TIMEOUT
from symbolic.system import kinds
from symbolic.system.outputs import Outputs

_OUTPUTS = {"out": kinds.CERTIFICATE, "witness": kinds.WITNESS}
_SIZES = {
    "n": "sample sizes, such as 3, 2..4, ..4 or 2..",
    "symbols": "alphabet sizes",
    "hypotheses": "numbers of hypotheses",
}
_CLASSES = {
    "deterministic": "only learners that give one hypothesis for each training set",
    "order_free": "only learners that ignore the order of the examples",
    "zero_one": "only losses that are 0 or 1",
    "interpolating": "only problems with no training error",
}
_LOG_SECONDS = 10


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("claim", metavar="CLAIM", help="a relation about every problem with a loss in [0, 1]")
    parser.add_argument(
        "--given",
        action="append",
        default=[],
        metavar="G",
        help="a condition or a declaration, such as 'lam > 0' or 'distribution Q'; repeat for more",
    )
    parser.add_argument("--integers", action="append", default=[], metavar="k,m", help="the parameters that are whole")
    parser.add_argument(
        "--timeout",
        type=float,
        default=DEFAULT_SEARCH_TIMEOUT,
        metavar="S",
        help="processor seconds for each job; the plan comes first, however short this is (default: %(default)g)",
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="write the certificate of a refutation")
    parser.add_argument("--witness", type=Path, metavar="FILE", help="write the problem, which `bounds` reads")
    add_force(parser)
    parser.add_argument("--seed", type=int, default=0, metavar="K", help="of the random problems (default: 0)")
    parser.add_argument("--jobs", type=int, metavar="N", help="processes (default: one a core)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="search on this scheduler's Dask cluster")
    group = parser.add_argument_group("restrictions")
    for name, text in _SIZES.items():
        group.add_argument(f"--{name}", metavar="A..B", help=text)
    for name, text in _CLASSES.items():
        group.add_argument(f"--{name.replace('_', '-')}", action="store_true", help=text)
    parser.epilog = "Example: boundcert search '[gap] <= sqrt(I(W; S)/(3*n))'"


def run(arguments: Namespace) -> Status:
    from symbolic.refuters.problems.account import Account
    from symbolic.refuters.problems.restrictions import Restrictions
    from symbolic.settling.searches import display, running
    from symbolic.system.progress import progress

    outputs = Outputs(force=arguments.force)
    paths = {flag: path for flag in _OUTPUTS if (path := getattr(arguments, flag)) is not None}
    for flag, path in paths.items():
        outputs.reserve(path, _OUTPUTS[flag])

    with progress(log=True) as show:
        logged = 0

        def report(account: Account) -> None:
            nonlocal logged
            if sys.stderr.isatty() or account.seconds >= logged + _LOG_SECONDS:
                logged = int(account.seconds)
                searched = f"{account.problems:,} problems searched"
                if account.tasks < account.planned:
                    show(f"tasks of the plan; {searched}", account.tasks, account.planned)
                else:
                    total = ceil(arguments.timeout)
                    show(f"seconds; {searched}", min(int(account.each_job), total), total)

        try:
            sizes = [running.sizes(getattr(arguments, name), f"--{name}") for name in _SIZES]
            restrictions = Restrictions(*sizes, **{name: getattr(arguments, name) for name in _CLASSES})  # type: ignore[arg-type]
            found = running.run(
                running.asking(arguments.claim, arguments.given, arguments.integers, restrictions),
                arguments.timeout,
                arguments.seed,
                arguments.jobs,
                report,
                arguments.scheduler,
            )
        except ValueError as error:
            raise Failure(str(error)) from None

    texts = {}
    if found.witness is not None and found.certificate is not None:
        problem = json.loads(json.loads(found.certificate)["about"]["problem"])
        texts = {"out": found.certificate, "witness": display.problem_file(problem) + "\n"}
    with saved_first(outputs, {path: texts[flag] for flag, path in paths.items() if texts}):
        if arguments.json:
            print_json(found.record())
        else:
            print(display.in_full(found), flush=True)
        for warning in found.warnings:
            warn(warning)
        for path in paths.values() if not texts else ():
            warn(f"there is no counterexample, so {path} was not written")
    return Status.FALSE if texts else Status.INTERRUPTED if found.interrupted else Status.UNSETTLED
