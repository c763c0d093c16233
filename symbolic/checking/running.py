"""One run of `check`: read the manuscript, settle each claim, and bring the folder up to date."""

import json
import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from symbolic.checking.claims import settled
from symbolic.checking.entries import FAILED, Contents, Entry
from symbolic.checking.folder import Folder
from symbolic.checking.record import Record, Row, way_to
from symbolic.kernel.certificate import claim_hash
from symbolic.language.proofs import MAX_PROOF_BYTES, read_proof
from symbolic.language.syntax.remarks import cites_a_fact
from symbolic.settling.outcome import Outcome
from symbolic.system.files import read_text
from symbolic.system.stops import stops_deferred
from symbolic.system.text import plain, shortened

__all__ = ["Contents", "Row", "Run", "passes", "read", "run", "status"]

_DETAILS = ("message", "witness", "sides", "outcome", "threshold", "tried", "open", "suffices", "scope", "assumes")


@dataclass(frozen=True)
class Run:
    head: Row
    rows: list[Row] = field(default_factory=list)
    others: Sequence[str] = ()
    """The files in the folder that `report` would read, and that `check` did not write."""


def read(path: Path) -> Contents:
    """Raises `OSError`, or `ValueError` with the place and the cause."""
    if path.suffix.lower() == ".toml":
        from symbolic.checking.claim_list import read_list

        return Contents(path, read_list(path))
    if path.suffix.lower() in (".tex", ".ltx"):
        return _from_tex(path)
    if path.suffix.lower() in (".proof", ".txt"):
        steps = read_proof(read_text(path, MAX_PROOF_BYTES), str(path))
        return Contents(
            path, [Entry(s.id, "inequality", str(path), s.line, None, s.claim, s.given, by=s.by) for s in steps]
        )
    advice = "; for claims in JSON, use `boundcert prove --file`" if path.suffix.startswith(".json") else ""
    raise ValueError(f"{path}: name a .tex file, a .toml list of claims or a .proof file{advice}")


def _from_tex(path: Path) -> Contents:
    from symbolic.checking.manuscript import read_manuscript

    found = read_manuscript(path)
    names = [shortened(plain(link.label), 150) or f"display-{link.display}" for link in found.links]
    totals, seen, entries = Counter(names), Counter[str](), []
    for name, link in zip(names, found.links, strict=True):
        seen[name] += 1
        entry = Entry(
            name if totals[name] == 1 else f"{name}/link-{seen[name]}",
            "search" if link.kind == "search" else "inequality",
            str(link.file),
            link.line,
            link.label or None,
            link.claim,
            link.given,
            link.integers,
            expect=link.expect,
            ignored=link.ignored,
            display=link.display,
        )
        entries.append(entry)
    unreadable = [
        (
            Entry(part.label or f"line-{part.line}", "inequality", str(part.file), part.line, part.label or None),
            Outcome(verdict="unreadable", message=part.reason),
        )
        for part in found.unreadable
    ]
    unmarked = [Entry("", "inequality", str(part.file), part.line, part.label or None) for part in found.unmarked]
    return Contents(path, entries, unreadable, found.displays, unmarked, found.files, found.missing)


def run(
    contents: Contents,
    out: Path,
    timeout: float,
    jobs: int | None = None,
    progress: Callable[[str, int, int], None] = lambda *_: None,
    force: bool = False,
) -> Run:
    """A certificate is written as soon as it is there, and none is deleted before the end."""
    folder = Folder(out, contents, force)
    entries = [replace(entry, timeout=entry.timeout or timeout) for entry in contents.entries]
    rows = {id(entry): _row(entry, Outcome(verdict="interrupted"), folder) for entry in entries}
    rows |= {id(entry): _row(entry, found, folder) for entry, found in contents.unreadable}
    _hold(contents, folder, [*rows.values()])
    _recorded(contents, folder, [*rows.values()], finished=False)
    done = 0
    try:
        with closing(settled(entries, folder.stored, jobs)) as results:
            for entry, found in results:
                if found.verdict == "error" and contents.displays is not None:
                    found = replace(found, verdict="unreadable")
                with stops_deferred():
                    rows[id(entry)] = _row(entry, found, folder)
                progress(entry.id, done := done + 1, len(entries))
    except BaseException:
        with suppress(OSError):  # The first cause is the one to tell.
            _recorded(contents, folder, [*rows.values()], finished=False)
        raise
    with stops_deferred():
        _hold(contents, folder, [*rows.values()])
        folder.sweep()
        head = _recorded(contents, folder, [*rows.values()], finished=True)
    return Run(head, [*rows.values()], folder.others())


def _hold(contents: Contents, folder: Folder, rows: Sequence[Row]) -> None:
    """Holds the certificates that may belong to what cannot be read, until all can be read again."""
    last, gaps = folder.last, Record({"missing": contents.missing}, rows).gaps
    # A file that has gone may change what any display means. One with no display is empty or cut short.
    if set(contents.missing) - set(last.head.get("missing", ())) or contents.displays == 0:
        folder.hold(lambda *_: True)
    elif gaps - last.gaps:
        read = {row["label"] for row in rows} - {row["label"] for row in rows if row["verdict"] == "unreadable"}
        folder.hold(lambda _, id_: id_.partition("/link-")[0] not in read)
    needed = last.held if gaps else set()
    if any(entry.path and not entry.path.is_file() for entry in contents.entries):  # Our copy may be the last one.
        needed |= Record(last.head, [row for row in last.rows if row.get("kind") == "certificate"]).names
    folder.hold(lambda name, _: name in needed)


def _recorded(contents: Contents, folder: Folder, rows: Sequence[Row], finished: bool) -> Row:
    """Writes the record, and gives its head."""
    displays = {row["display"] for row in rows if "display" in row}
    displays -= {row.get("display") for row in rows if row["verdict"] in ("interrupted", "unreadable")}
    unmarked = [{"file": entry.file, "line": entry.line, "label": entry.label} for entry in contents.unmarked]
    head: Row = {
        "format": 1,
        "manuscript": contents.path.name,
        "source": way_to(contents.path, folder.path),
        "finished": finished,
        "displays": contents.displays,
        "displays_checked": None if contents.displays is None else len(displays),
        "unchecked": unmarked,
        "missing": list(contents.missing),
        "held": folder.held,
        "counts": dict(Counter(row["verdict"] for row in rows)),
        "status": status(rows) if finished else 3,
    }
    home = contents.path.parent
    folder.record(
        head | {"unchecked": [_lasting(row, home) for row in unmarked]}, [_lasting(row, home) for row in rows]
    )
    return head


def _lasting(row: Row, home: Path) -> Row:
    """Without what would change a committed record: whether a certificate was there already, and where the paper is."""
    row = {key: value for key, value in row.items() if key != "replayed"}
    if home.is_absolute() and "message" in row:
        row["message"] = row["message"].replace(os.path.join(home, ""), "")
    if (file := Path(row["file"])).is_absolute():
        row["file"] = way_to(file, home) or file.name
    return row


def _row(entry: Entry, found: Outcome, folder: Folder) -> Row:
    row: Row = {"id": entry.id, "kind": entry.kind, "file": entry.file, "line": entry.line, "label": entry.label}
    row |= {"verdict": found.verdict, "read_as": found.read_as, "certificate": None}
    if found.certificate:  # Others cite a supplied certificate by its own id.
        row["certificate"] = folder.keep(found.certificate, None if entry.kind == "certificate" else entry.id)
        row["hash"] = claim_hash(json.loads(found.certificate)["claim"])
    if entry.display is not None:
        row["display"] = entry.display
    # A proof has done without what the words cite. A counterexample may break it.
    if ignored := [words for words in entry.ignored if found.verdict != "proved" or not cites_a_fact(words)]:
        row["ignored"] = ignored
    if found.cited:
        row["cited"] = [*map(folder.keep, found.cited)]
    if entry.kind == "certificate" and found.certificate:
        row["assumes"] = found.assumes
    if entry.kind in ("value", "search"):
        row |= found.filled("statement")
    if found.plan and found.verdict == "unknown":  # Counts beyond the plan vary, and would change a committed record.
        row |= found.filled("survived", "plan")
    row |= {"expect": entry.expect} if entry.expect else {}
    return row | found.filled(*_DETAILS) | {"replayed": found.replayed}


def passes(row: Row) -> bool:
    survives = row["verdict"] == "unknown" and row.get("expect") == "survives" and row.get("survived") is True
    return row["verdict"] == "proved" or survives


def status(rows: Sequence[Row]) -> int:
    verdicts = {row["verdict"] for row in rows if not passes(row)}
    if not rows or "error" in verdicts:
        return 2
    return 1 if verdicts.intersection(FAILED) else 3 if verdicts else 0
