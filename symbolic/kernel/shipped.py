"""What ships beside the kernel: certificates, and the definitions that a statement may use by name alone."""

import json
from functools import cache
from pathlib import Path

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.limits import metered
from symbolic.kernel.terms import Definition
from symbolic.kernel.text import Reader
from symbolic.kernel.vocabulary import WORDS

_PACKAGE = Path(__file__).parent.parent
SHIPPED = _PACKAGE / "certificates" if (_PACKAGE / "certificates").is_dir() else _PACKAGE.parent / "certificates"
"""Inside the package when it is installed, and beside it in a checkout."""


@cache
def library() -> dict[str, Definition]:
    reader, path = Reader([], DEFINITIONS | WORDS), SHIPPED / "library/definitions.jsonl"
    with metered():  # so that no certificate pays for it
        entries = map(json.loads, path.read_text("utf-8").splitlines() if path.exists() else [])
        return {
            entry["name"]: reader.define(entry["name"], [*map(Reader([], {}).term, entry["parameters"])], entry["body"])
            for entry in entries
            if entry["name"] not in WORDS
        }


def is_shipped(definition: Definition) -> bool:
    return definition.name not in WORDS and library().get(definition.name) == definition
