"""One claim of a manuscript, and all that a manuscript holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from symbolic.language.proofs import Use
from symbolic.learning.problems.problem import Problem
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.settling.outcome import Outcome
from symbolic.settling.questions import Question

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
    by: tuple[Use, ...] | None = None
    """For a claim of a proof in text, the lemmas that it names."""

    @property
    def place(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"

    @property
    def question(self) -> Question:
        restrictions = self.restrictions if self.kind == "search" else None
        typed = Question(self.id, self.claim, self.given, self.integers, by=self.by or ())
        return replace(typed, restrictions=restrictions, problem=self.problem, timeout=self.timeout)


@dataclass(frozen=True)
class Contents:
    path: Path
    entries: Sequence[Entry]
    unreadable: Sequence[tuple[Entry, Outcome]] = ()
    displays: int | None = None
    """None for a list of claims."""
    unmarked: Sequence[Entry] = ()
    files: Sequence[Path] = ()
    """Those that were read."""
    missing: Sequence[str] = ()
    """The names of the files that were asked for and not read."""
