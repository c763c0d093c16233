"""Reads the command line, runs one command, and turns whatever stops it into an exit status."""

import argparse
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

from symbolic import __version__
from symbolic.cli.outcome import Failure, Status
from symbolic.cli.output import print_json, warn
from symbolic.cli.streams import guarded_streams
from symbolic.system.outputs import Refused
from symbolic.system.owning import own
from symbolic.system.stops import stops_as_interrupts

COMMANDS: tuple[str, ...]
COMMANDS = ("prove", "bounds", "search", "sgld", "estimate", "check", "report", "verify", "show", "lemmas", "ledger")
COMMANDS += ("generate",)
"""Modules of this package. Each has a one-line docstring, `configure(parser)` and `run(arguments) -> Status`.

All are imported at every start, so each imports what is slow to load inside `run`.
"""


class _Parser(argparse.ArgumentParser):
    def _parse_optional(self, word: str) -> Any:
        """A formula that starts with a minus sign, such as `-h<=0`, is a value: no flag holds a relation."""
        is_flag = re.fullmatch(r"-\w+|--[A-Za-z][\w-]*(=.*)?|--", word, re.DOTALL)
        return super()._parse_optional(word) if is_flag else None


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="boundcert",
        description="Proof-checked information-theoretic generalization bounds.",
        epilog="Start with `boundcert verify`.",
    )
    parser.add_argument("--version", action="version", version=f"boundcert {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"symbolic.cli.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.configure(command)
        command.add_argument("--json", action="store_true", help="print only JSON on standard output")
        command.set_defaults(run=module.run)
    return parser


def _run(arguments: argparse.Namespace) -> Status:
    try:
        return Status(arguments.run(arguments))
    except BrokenPipeError:
        raise
    except Failure as error:
        failure = error
    except Refused as error:
        failure = Failure(str(error))
    except OSError as error:
        failure = Failure(f"{error.filename2 or error.filename or 'output'}: {error.strerror or error}")
    except Exception as error:
        if os.environ.get("BOUNDCERT_DEBUG"):
            raise
        message = f"internal error: {type(error).__name__}: {error}\nSet BOUNDCERT_DEBUG=1 to see where."
        failure = Failure(message, Status.INTERNAL_ERROR)
    warn(str(failure))
    if arguments.json:
        with suppress(BrokenPipeError):
            print_json({"verdict": "error", "message": str(failure)})
    return failure.status


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        own()
    with stops_as_interrupts() as signals, guarded_streams() as stdout:
        try:
            arguments = _parser().parse_args(argv)
            stdout.stops = not getattr(arguments, "out", None)  # With files to write, the work is still of use.
            status = _run(arguments)
            stdout.flush()
        except SystemExit as leaving:  # from --help, --version or a mistake in the flags
            stdout.stops = False
            stdout.flush()
            if stdout.error is None or leaving.code:
                raise
            status = Status.OK
        except KeyboardInterrupt:
            warn("interrupted")
            status = Status.INTERRUPTED
        except BrokenPipeError:
            status = Status.BROKEN_PIPE
        if status == Status.INTERRUPTED:
            return 128 + signals[0] if signals else status
        if stdout.error is None or status in (Status.BAD_INPUT, Status.INTERNAL_ERROR):
            return status
        if stdout.has_no_reader:
            return Status.BROKEN_PIPE
        warn(f"standard output: {stdout.error.strerror}")
        return Status.BAD_INPUT
