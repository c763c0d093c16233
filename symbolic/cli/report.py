"""Replay certificates and write a referee's report, as one HTML page."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from symbolic import __version__
from symbolic.cli.outcome import Failure, Status
from symbolic.cli.output import add_force, print_json, warn
from symbolic.system import kinds
from symbolic.system.outputs import Outputs


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="files or folders, such as one that `check` wrote (default: those that ship)",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the folder for index.html, errata.md and errata.tex"
    )
    add_force(parser)


def run(arguments: Namespace) -> Status:
    from symbolic.kernel.replay import SHIPPED
    from symbolic.report.ledger import BadLedger
    from symbolic.report.page.document import PAGE, report
    from symbolic.report.page.entries import entries
    from symbolic.report.page.manuscripts import read_record
    from symbolic.settling.replaying import find
    from symbolic.system.progress import progress
    from symbolic.system.text import counted, plain

    paths = list(dict.fromkeys(arguments.paths)) or [SHIPPED]
    try:
        records = {path: record for path in paths if (record := read_record(path))}
    except ValueError as error:
        raise Failure(str(error)) from None
    # A manuscript may have no settled claim, and so no certificate.
    files, problems = find(path for path in paths if path not in records or find([path])[0])
    if problems:
        raise Failure("\n".join(problems))
    outputs = Outputs([*files, *(folder / kinds.RECORD_NAME for folder in records)], arguments.force)
    for name, kind in kinds.REPORT.items():
        outputs.reserve(arguments.out / name, kind)
    found = []
    with progress(shown=len(files) > 1 and not arguments.json) as advance:
        for entry in entries(files):
            found.append(entry)
            advance(entry.result.path.name, len(found), len(files))
    try:
        texts = report(found, list(records.values()), __version__)
    except BadLedger as error:
        raise Failure(str(error)) from None
    texts |= {name: kinds.sealed(text) for name, text in texts.items() if name != PAGE}
    outputs.write({arguments.out / name: text.encode(errors="backslashreplace") for name, text in texts.items()})
    for entry in found:
        if entry.result.message:
            warn(f"invalid: {entry.result.message}")
    page, tally = str(arguments.out / PAGE), Counter(entry.result.verdict for entry in found)
    if arguments.json:
        print_json({"page": page, "files": [str(arguments.out / name) for name in texts], "verdicts": dict(tally)})
    else:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common())
        print(f"{counted(len(found), 'certificate')}{counts and ': '}{counts}.")
        print(f"Wrote {plain(page)}, with errata.md and errata.tex beside it.")
    return Status.FALSE if tally["invalid"] else Status.OK
