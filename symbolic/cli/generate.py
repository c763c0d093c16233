"""Derive and prove the papers' claims, and write the certificates."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from symbolic.cli.outcome import Failure, Status
from symbolic.cli.output import add_force, print_json
from symbolic.system.text import counted, plain


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="an id, or a prefix such as samplewise (default: all)")
    parser.add_argument("--out", type=Path, default=Path("certificates"), metavar="DIR", help="default: certificates/")
    add_force(parser)


def run(arguments: Namespace) -> Status:
    from symbolic.system.progress import progress
    from symbolic.theorems.generate import GenerationFailed, UnknownId, generate

    out = arguments.out
    try:
        with progress(log=True) as advance:
            written = generate(arguments.ids, out, advance, arguments.force)
    except UnknownId as error:
        raise Failure(str(error)) from None
    except GenerationFailed as error:
        raise Failure(str(error), Status.FALSE) from None
    if arguments.json:
        for checked in written:
            print_json({"id": checked.id, "path": str(out / f"{checked.id}.json"), "verdict": checked.verdict})
    else:
        print(f"Wrote {counted(len(written), 'certificate') if written else 'the lists'} to {plain(str(out))}.")
    return Status.OK
