"""The kinds of file that the product writes, and how each is known by its content."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from symbolic.system.figures import is_our_figure

MARK = "Written by boundcert"
"""In a comment on the first line of a text that has no other sign of being ours."""
RECORD_NAME = "check.jsonl"
KEPT_AS = "kept_by_check_as"
"""A key of a certificate's `about` that holds the file's own name. A copy under another name is its author's."""
_MOST_BYTES = 1 << 26


@dataclass(frozen=True)
class Kind:
    name: str
    """Completes "this file is not ..."."""
    test: Callable[[bytes], object]
    """Of the file's first 64 MB. It may raise `ValueError` for no."""

    def describes(self, path: Path) -> bool:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES)
        try:
            return bool(self.test(data))
        except (ValueError, RecursionError):
            return False


def as_text(data: bytes) -> str:
    """As it was written, before an editor or Git changed the encoding or the ends of lines."""
    return data.decode(json.detect_encoding(data), "replace").replace("\r\n", "\n")


def _starts(pattern: str) -> Callable[[bytes], object]:
    return lambda data: re.match(pattern, as_text(data[:8192]))


def sealed(text: str) -> str:
    """Puts a checksum after the mark and the version, so that the text is its reader's once they reword it."""
    return re.sub(rf"\A\S+ {MARK} \S+", lambda mark: f"{mark[0]} [{_checksum(text)}]", text)


def _checksum(text: str) -> str:
    """Blind to spacing, which editors and hooks change unasked."""
    return hashlib.sha256("".join(text.split()).encode(errors="backslashreplace")).hexdigest()[:12]


def _errata(unmarked: str) -> Kind:
    def test(data: bytes) -> object:
        if seal := re.match(rf"(\S+ {MARK} \S+) \[(\w+)\]", text := as_text(data)):
            return seal[2] == _checksum(seal[1] + text[seal.end() :])
        return re.match(unmarked, text)

    return Kind("a list of errata as `report` wrote it", test)


def _is_certificate(data: bytes) -> bool:
    found = json.loads(data)
    shape = {"format": int, "id": str, "claim": dict, "proof": dict}
    return isinstance(found, dict) and all(isinstance(found.get(key), type_) for key, type_ in shape.items())


def _is_record(data: bytes) -> bool:
    head = json.loads(as_text(data).partition("\n")[0])
    return isinstance(head, dict) and {"format", "manuscript", "finished"} <= head.keys()


def _is_witness(data: bytes) -> object:
    """A problem that the user typed is not ours, so the layout counts: a line a key, or a line a row of a table."""
    entry = r'  "\w+": (?:\[\n(?:    \[.*\],?\n)++  \]|[^\n]*[^\n,\[{])'
    layout = re.fullmatch(rf"\{{\n(?:{entry},\n)*+{entry}\n\}}\n", as_text(data))
    found = json.loads(data)
    if not layout or not {"n", "learner"} <= found.keys():
        return False
    return {"p", "loss"} <= found.keys() if isinstance(found["learner"], list) else len(found) == 2


def _is_sweep_latex(data: bytes) -> object:
    """Nothing but our tables: a manuscript that one was pasted into is not ours."""
    title = r"% (?:Bounds on |Other quantities).*\n"
    table = r"\\begin\{tabular\}\{r+\}\n\\hline\n\$.*\\\\\n\\hline\n(?:\$.*\\\\\n)++\\hline\n\\end\{tabular\}\n*"
    return re.fullmatch(f"(?:{title}{table})+", as_text(data))


# The errata of version 0.1 have no mark, and start in one of these ways.
_NO_ERRATA = r"The replayed certificates support no erratum\.\n\Z"
_PAPER = r"Comments on: .*\n\nWe worked from a text extraction of one version of the paper"
_OWN = "Claims that do not hold as stated"

CERTIFICATE = Kind("a certificate", _is_certificate)
RECORD = Kind("a record of `check`", _is_record)
WITNESS = Kind("a counterexample that `search` wrote", _is_witness)
LEDGER = Kind("a ledger that `generate` wrote", _starts(r"#.*boundcert generate"))
DEFINITIONS = Kind("the definitions that `generate` wrote", _starts(r'\{"name": "\w+", "parameters": '))
INDEX = Kind("the index that `generate` wrote", _starts(r'\{"id": "[^"]+", "name": '))
SWEEP_CSV = Kind("the table of a sweep", _starts(r"\w+,name,bounds,value,lo,hi,exact,holds,skipped\n"))
SWEEP_LATEX = Kind("the table of a sweep", _is_sweep_latex)
CURVES_CSV = Kind("a table that `sgld` wrote", _starts(r"quantity,step,estimate,lo,hi,interval,confidence\n"))
FIGURE = Kind("a figure that boundcert drew", is_our_figure)
PAGE = Kind(
    "a page that `report` wrote",
    _starts(r'(?s)<!DOCTYPE html>\n.*(?:<meta name="generator" content="boundcert|: a boundcert report</title>)'),
)
ERRATA_MARKDOWN = _errata(rf"{_NO_ERRATA}|## {_PAPER}|## {_OWN}\n\n### 1\. ")
ERRATA_LATEX = _errata(rf"{_NO_ERRATA}|\\subsection\*\{{\\raggedright (?:{_PAPER}|{_OWN}\}}\n)")
REPORT = {"index.html": PAGE, "errata.md": ERRATA_MARKDOWN, "errata.tex": ERRATA_LATEX}
