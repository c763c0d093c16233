"""Results go to standard output, and everything else to standard error."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from symbolic.system.outputs import Outputs
from symbolic.system.text import plain


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def warn(message: str) -> None:
    print("boundcert:", "\n".join(map(plain, message.split("\n"))), file=sys.stderr)


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="let an output replace an input, or a file of another kind"
    )


@contextmanager
def saved_first(outputs: Outputs, texts: Mapping[Path, str | bytes]) -> Iterator[None]:
    """Writes the files, and then runs the block that prints. If either fails, the results still reach the other."""
    try:
        outputs.write(texts)
    except OSError:
        with suppress(OSError):
            yield
        raise
    yield
