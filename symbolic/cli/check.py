"""Settle every claim of a .tex manuscript, a TOML list or a proof in text, and keep the certificates."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from symbolic.cli.outcome import Failure, Status
from symbolic.cli.output import add_force, print_json, warn
from symbolic.cli.prove import check_limits
from symbolic.settling.answer import DEFAULT_TIMEOUT
from symbolic.system.kinds import RECORD_NAME
from symbolic.system.text import counted, listed


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "manuscript", type=Path, metavar="MANUSCRIPT", help="a .tex file, a .toml list or a .proof file"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="for the certificates (default: NAME-certificates beside NAME.tex)"
    )
    parser.add_argument("--timeout", type=float, default=DEFAULT_TIMEOUT, metavar="S", help="a claim (default: 10)")
    parser.add_argument("--jobs", type=int, metavar="N", help="processes (default: one a core, up to 8)")
    add_force(parser)
    parser.epilog = (
        'In a .toml file, a claim is the lines  [[claim]]  claim = "log(1+x) <= x"  given = ["x > -1"]. '
        "Exit status: 0 if all hold, 1 if one fails, 2 for bad input or no claim, 3 if one is not settled."
    )


def run(arguments: Namespace) -> Status:

    from symbolic.checking import display, running
    from symbolic.checking.record import default_folder
    from symbolic.system.progress import progress

    path = arguments.manuscript
    check_limits(arguments)
    try:
        contents = running.read(path)
        out = arguments.out or default_folder(path)
        if not contents.entries and not contents.unreadable:
            if (out / RECORD_NAME).exists():  # what an earlier run left must not stand for this text
                running.run(contents, out, arguments.timeout, force=arguments.force)
            raise Failure(f"{path}: there is nothing to check: {_emptiness(contents.displays)}")
        with progress() as show:
            found = running.run(contents, out, arguments.timeout, arguments.jobs, show, arguments.force)
    except ValueError as error:
        raise Failure(str(error)) from None
    if arguments.json:
        for record in (*found.rows, found.head | {"out": str(out)}):
            print_json(record)
    else:
        print(display.in_full(found, out), flush=True)
    if held := found.head["held"]:
        warn(f"{_some(held)} in {out} may belong to what could not be read, and will stay until it can be")
    if found.others:
        names = _some(found.others)
        warn(f"`check` did not write {names} in {out}, and left them; `verify` and `report` will read them too")
    return Status(found.head["status"])


def _some(names: Sequence[str]) -> str:
    return listed([*names[:3], *([f"{len(names) - 3} more"] if names[3:] else [])])


def _emptiness(displays: int | None) -> str:
    if displays is None:
        return "start each claim with the line [[claim]]"
    return f"checked 0 of {counted(displays, 'display')}, since none has a comment `% boundcert: GIVENS` above it"
