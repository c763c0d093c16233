"""Replay certificates and print the verdicts."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from symbolic.cli.outcome import Status
from symbolic.cli.output import print_json, warn

if TYPE_CHECKING:
    from symbolic.settling.replaying import Result


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="files or folders (default: those that ship)"
    )
    parser.add_argument("--all", action="store_true", help="list the library's lemmas too")


def run(arguments: Namespace) -> Status:
    from symbolic.kernel.replay import SHIPPED
    from symbolic.settling.replaying import find, verdicts
    from symbolic.system.progress import progress

    files, problems = find(arguments.paths or [SHIPPED])
    results = []
    with progress(shown=len(files) > 1 and not arguments.json) as advance:
        for result in verdicts(files):
            results.append(result)
            advance(result.path.name, len(results), len(files))
            if arguments.json:
                print_json(result.record())
    if results and not arguments.json:
        _print(results, arguments.all)
    for problem in problems:
        warn(problem)
    if problems:
        return Status.BAD_INPUT
    return Status.OK if all(result.checked for result in results) else Status.FALSE


def _print(results: "list[Result]", lemmas: bool) -> None:
    from symbolic.report.tables import print_findings, print_results
    from symbolic.system.terminal import console

    out = console()
    print_results(out, results, lemmas)
    shipped = {str(result.id): result for result in results if result.ships}
    if len(shipped) > 1:
        from symbolic.report import ledger

        try:
            items = ledger.read()
        except ledger.BadLedger as error:
            warn(str(error))
            return
        standings = [ledger.Standing(item, shipped) for item in items]
        print_findings(out, standings)
        out.print(ledger.coverage(standings))
        out.print("`boundcert ledger` lists them, and `boundcert show ID` gives the exact statement of a claim.")
