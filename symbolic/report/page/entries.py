"""Replays certificates, and keeps of each what the page shows."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from symbolic.kernel.limits import Rejected
from symbolic.report.claim import record
from symbolic.report.page.cards import Card, card
from symbolic.report.places import short_names, without_folders
from symbolic.settling.explaining.identity import citation
from symbolic.settling.replaying import Result, digests, without_steps


@dataclass(frozen=True)
class Entry:
    result: Result
    """Without the proof's steps."""
    details: dict[str, Any] = field(default_factory=dict)
    """What `show --json` prints, as plain text. Empty if it is past the limits."""
    card: Card | None = None
    cites: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """The id and the claim's hash of each certificate that the proof cites, and its name."""


def _entry(result: Result) -> Entry:
    checked = result.checked
    if checked is None:
        return Entry(result)
    details, typeset = {}, None
    with suppress(Rejected, RecursionError):
        details = record(result, every_step=False)
    with suppress(Rejected, RecursionError):
        typeset = card(checked, details)
    cited = (step.arguments["cited"] for step in checked.proof.steps if step.rule == "cite")
    cites = {(c.id, c.hash): citation(c, checked) for c in cited}
    return Entry(without_steps(result), json.loads(json.dumps(details)), typeset, cites)


def entries(files: Sequence[Path]) -> Iterator[Entry]:
    return digests(_entry, files)


class Anchors:
    """Each certificate's place and name on the page. Only one that ships is found by its id alone."""

    def __init__(self, results: Iterable[Result]) -> None:
        results = list(results)
        self.files = short_names(str(result.path) for result in results if not result.ships)
        self.shipped: dict[str, Result] = {}
        self._anchors: dict[Path, str] = {}
        self._claims: dict[tuple[str, str], Result] = {}
        for number, result in enumerate(sorted(results, key=lambda result: not result.ships), 1):
            is_first = result.ships and self.shipped.setdefault(str(result.id), result) is result
            self._anchors[result.path] = str(result.id) if is_first else f"file-{number}"
            if result.checked and result.verdict in ("proved", "conditional"):
                self._claims.setdefault((result.checked.id, result.checked.hash), result)

    def of(self, result: Result) -> str:
        return self._anchors[result.path]

    def name(self, result: Result) -> str:
        return str(result.id) if result.ships else self.files[str(result.path)]

    def message(self, result: Result) -> str:
        return without_folders(result.message, self.files)

    def cited(self, citation: tuple[str, str]) -> Result | None:
        return self._claims.get(citation)
