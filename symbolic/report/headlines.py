"""One line for each result of a paper, with one standing: the gravest finding on it, or else its status."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from symbolic.report.ledger import Standing
from symbolic.theorems.corrections import SEVERITIES, Correction

FAILED = ("refuted", "undefined", "vacuous")
_NUMBERED = re.compile(r"(Theorem|Lemma|Proposition|Corollary|Remark) [A-Z0-9.]+")
_HELD = {"proved": "proved", "conditional": "proved under named assumptions"}


@dataclass(frozen=True)
class Headline:
    standing: Standing
    findings: Sequence[Correction]

    @property
    def word(self) -> str:
        return self.findings[0].severity if self.findings else self.standing.status

    @property
    def statement(self) -> str:
        """What is left of a result with a finding."""
        held, only = _HELD.get(self.standing.status), self.standing.only
        start = f"{only[0].upper()}{only[1:]}, the" if only else "The"
        return f"{start} statement is {held}." if held and self.findings else ""

    @property
    def items(self) -> set[str]:
        """The ids in the ledger that it speaks for."""
        return {self.standing.item.id, *(id_ for found in self.findings for id_ in found.items)}


def _rank(line: Headline) -> int:
    return -1 if line.word in FAILED else SEVERITIES.index(line.word) if line.findings else len(SEVERITIES)


def headlines(standings: Sequence[Standing]) -> list[Headline]:
    """The results with a finding, whatever else fails, and the numbered results. The gravest come first."""
    lines = [Headline(s, [found for found in s.findings if found.result == s.item.id]) for s in standings]
    covered = {id_ for line in lines if line.findings for id_ in line.items}

    def is_listed(line: Headline) -> bool:
        item = line.standing.item
        is_numbered = _NUMBERED.fullmatch(item.name) is not None and item.id.count("/") == 1
        return bool(line.findings) or (item.id not in covered and (is_numbered or line.word in FAILED))

    return sorted(filter(is_listed, lines), key=_rank)
