"""One claim of a manuscript, and what `check` says of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from symbolic.learning.problems.problem import Problem
from symbolic.refuters.problems.restrictions import Restrictions

FAILED = ("refuted", "undefined", "vacuous", "invalid")


@dataclass(frozen=True)
class Entry:
    id: str
    kind: str
    """`inequality`, `value`, `search` or `certificate`."""
    file: str
    line: int | None = None
    label: str | None = None
    claim: str = ""
    """For a certificate, the statement that it must have, if any."""
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    timeout: float | None = None
    problem: Problem | None = None
    restrictions: Restrictions = field(default_factory=Restrictions)
    expect: str | None = None
    path: Path | None = None
    """Of a certificate."""
    ignored: tuple[str, ...] = ()
    display: int | None = None
    """Its number among the displays of a LaTeX manuscript."""

    @property
    def place(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Finding:
    """A verdict other than `unknown`, `invalid`, `error` and `unreadable` is the kernel's, from `certificate`."""

    verdict: str = "unknown"
    read_as: str | None = None
    details: dict[str, Any] = field(default_factory=dict)
    """More keys for the record, such as `message`, `witness` and `sides`."""
    certificate: str | None = None
    """JSON text."""
    cited: tuple[str, ...] = ()
    """The texts of the certificates that it needs, apart from those that ship."""
    replayed: bool = False
    """The certificate was there already."""


@dataclass(frozen=True)
class Contents:
    path: Path
    entries: Sequence[Entry]
    unreadable: Sequence[tuple[Entry, Finding]] = ()
    displays: int | None = None
    """None for a list of claims."""
    unmarked: Sequence[Entry] = ()
    files: Sequence[Path] = ()
    """Those that were read."""
    missing: Sequence[str] = ()
    """The names of the files that were asked for and not read."""
