"""The record that `check` leaves in its folder. It gives places and reasons; verdicts come only from the replay."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from symbolic.report.page.entries import Entry
from symbolic.report.page.tones import tone
from symbolic.report.places import short_names, without_folders
from symbolic.settling.replaying import Result
from symbolic.system.files import read_text
from symbolic.system.kinds import KEPT_AS, RECORD_NAME
from symbolic.system.text import counted, plain

_MOST_BYTES = 50_000_000
_UNSETTLED = {"unknown": "unknown", "error": "not read", "unreadable": "not read", "interrupted": "not reached"}
_NOT_CHECKED = ("not read", "not reached", "not checked", "invalid")


@dataclass(frozen=True)
class Record:
    folder: Path
    head: dict[str, Any]
    claims: Sequence[dict[str, Any]]


@dataclass(frozen=True)
class Link:
    number: int
    title: str
    """Its file, line and label."""
    read_as: str
    ignored: Sequence[str]
    """Words of the text that are no part of the claim as it was read."""
    verdict: str
    message: str
    entry: Entry | None

    @property
    def is_in_part(self) -> bool:
        """Its verdict is about less than the author wrote."""
        return bool(self.ignored and self.entry and self.entry.result.checked)

    @property
    def tone(self) -> str:
        """An invalid certificate leaves its claim open."""
        return "open" if self.verdict == "invalid" or self.is_in_part else tone(self.verdict)


@dataclass(frozen=True)
class Manuscript:
    name: str
    coverage: str
    links: Sequence[Link]
    unmarked: Sequence[str]
    """The file, line and label of each display that has no mark."""
    left_over: Sequence[Result]
    """Certificates that `check` wrote and the record does not name. The text may have changed since."""


def read_record(folder: Path) -> Record | None:
    """None if the folder has none. Raises `OSError`, or `ValueError` with the place and the cause."""
    path = folder / RECORD_NAME
    if not path.is_file():
        return None
    rows = []
    for number, line in enumerate(read_text(path, _MOST_BYTES).split("\n"), 1):
        if line.strip():
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                row = None
            if not isinstance(row, dict):
                raise ValueError(f"{path}, line {number}: this is not a JSON object; run `boundcert check` again")
            rows.append(row)
    if not rows or rows[0].get("format") != 1:
        raise ValueError(f"{path}, line 1: this is not a record of format 1; run `boundcert check` again")
    return Record(folder, rows[0], rows[1:])


def _text(row: Mapping[str, Any], key: str) -> str:
    value = row.get(key)
    return "" if value is None else value if isinstance(value, str) else plain(value)


def _outcome(claim: Mapping[str, Any], entry: Entry | None) -> tuple[str, str, Entry | None]:
    recorded, message = _text(claim, "verdict"), _text(claim, "message")
    if entry is None:
        if claim.get("survived") is True and "plan" not in claim:
            return "unknown", "A search of unstated extent found no counterexample, which is no proof.", None
        if recorded in _UNSETTLED or (recorded == "invalid" and not claim.get("certificate")):
            return _UNSETTLED.get(recorded, "not checked"), message, None
        return "not checked", "Its certificate is not in the folder.", None
    checked = entry.result.checked
    if checked is None:
        return "invalid", "Its certificate does not check.", entry
    if recorded != checked.verdict or claim.get("hash", checked.hash) != checked.hash:
        return "not checked", "Its certificate is not the one that `boundcert check` left here.", None
    return checked.verdict, "", entry


def _listed(row: Mapping[str, Any], key: str) -> list[Any]:
    value = row.get(key)
    return value if isinstance(value, list) else [] if value is None else [value]


def _coverage(record: Record, links: Sequence[Link]) -> str:
    """From the links, where the record says which display each is in."""
    head, said = record.head, []
    finished, total, checked = head.get("finished") is True, head.get("displays"), head.get("displays_checked")
    displays: dict[str, bool] = {}
    for claim, link in zip(record.claims, links, strict=True):
        if display := _text(claim, "display"):
            displays[display] = displays.get(display, True) and link.verdict not in _NOT_CHECKED
    if not finished:
        reached = sum(link.verdict != "not reached" for link in links)
        extent = f"after {reached} of {counted(len(links), 'claim')}" if links else "before it recorded any claim"
        said.append(f"The run of check was interrupted {extent}.")
    if total is not None and (displays or finished):
        said.append(
            f"{sum(displays.values()) if displays else plain(checked)} of {plain(total)} displays were checked."
        )
        if "unchecked" not in head and total != checked:
            said.append("This record does not name any that have no mark; run check again to have them named.")
    if missing := [without_folders(plain(name), {}) for name in _listed(head, "missing")]:
        said.append(f"Not read, with any displays in them: {', '.join(missing)}.")
    return " ".join(said)


def _manuscript(record: Record, by_path: Mapping[str, Entry], is_whole: bool) -> Manuscript:
    head, name = record.head, _text(record.head, "manuscript")
    unmarked = [row for row in _listed(head, "unchecked") if isinstance(row, dict) and is_whole]
    files = short_names((_text(row, "file") for row in (*record.claims, *unmarked)), name)

    def title(row: Mapping[str, Any], otherwise: str) -> str:
        label = _text(row, "label") or (_text(row, "id") if head.get("displays") is None else "")
        if link := re.search(r"/link-(\d+)\Z", _text(row, "id")) if head.get("displays") is not None else None:
            label = f"{label}{label and ', '}link {link[1]}"
        place = ":".join(filter(None, [files[_text(row, "file")], _text(row, "line")])) or otherwise
        return f"{place} ({label})" if label else place

    links = []
    for number, claim in enumerate(record.claims, 1):
        verdict, message, entry = _outcome(claim, by_path.get(_certificate(record, claim)))
        words = [plain(word) for word in _listed(claim, "ignored")]
        place, read_as = title(claim, f"claim {number}"), _text(claim, "read_as")
        links.append(Link(number, place, read_as, words, verdict, without_folders(message, files), entry))
    folder = os.path.realpath(record.folder)
    named = {link.entry.result.path.name for link in links if link.entry}
    named |= {plain(cited) for claim in record.claims for cited in _listed(claim, "cited")}
    beside = (entry.result for path, entry in by_path.items() if os.path.dirname(path) == folder)
    return Manuscript(
        without_folders(name, {}) or os.path.basename(folder),
        _coverage(record, links) if is_whole else "Only some of its certificates were given.",
        links,
        [title(row, "a display") for row in unmarked],
        [result for result in beside if result.path.name not in named and _is_kept(result)],
    )


def _is_kept(result: Result) -> bool:
    about = result.unchecked("about")
    return isinstance(about, dict) and about.get(KEPT_AS) == result.path.name


def _certificate(record: Record, claim: Mapping[str, Any]) -> str:
    return os.path.normpath(os.path.join(os.path.realpath(record.folder), _text(claim, "certificate")))


def manuscripts(records: Sequence[Record], entries: Sequence[Entry]) -> list[Manuscript]:
    """Those of the records, and of any record that lies beside a certificate and names it."""
    by_path = {os.path.join(os.path.realpath(e.result.path.parent), e.result.path.name): e for e in entries}
    found = [_manuscript(record, by_path, is_whole=True) for record in records]
    known = {os.path.realpath(record.folder) for record in records}
    for folder in dict.fromkeys(map(os.path.dirname, by_path)):
        record = None
        with suppress(OSError, ValueError):  # nobody asked for this record
            record = None if folder in known else read_record(Path(folder))
        if record:
            named = [claim for claim in record.claims if claim.get("certificate")]
            given = [claim for claim in named if _certificate(record, claim) in by_path]
            is_whole = len(given) == len(named)
            found.append(_manuscript(record if is_whole else replace(record, claims=given), by_path, is_whole))
    return [text for number, text in enumerate(found) if number < len(records) or text.links or text.left_over]
