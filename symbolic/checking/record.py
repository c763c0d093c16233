"""What the record of the last run says: whose folder this is, and which certificates may still be needed."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from symbolic.checking.entries import Contents, Entry
from symbolic.kernel.certificate import claim_hash
from symbolic.kernel.documents import load
from symbolic.kernel.limits import Rejected
from symbolic.settling.reading import question_hashes
from symbolic.system.files import read_text
from symbolic.system.kinds import RECORD_NAME

"""Not `*.json`, which `verify` would take for a certificate."""
_MOST_BYTES = 1 << 28

Row = dict[str, Any]


def default_folder(manuscript: Path) -> Path:
    return manuscript.with_name(f"{manuscript.stem}-certificates")


def way_to(manuscript: Path, folder: Path) -> str | None:
    """It stays true when both are moved or cloned together. There is none from another drive."""
    with suppress(ValueError):
        return Path(os.path.relpath(manuscript.parent.resolve() / manuscript.name, folder.resolve())).as_posix()
    return None


@dataclass(frozen=True)
class Record:
    head: Row = field(default_factory=dict)
    rows: Sequence[Row] = ()

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Empty if there is none. Raises `ValueError` if it is damaged."""
        path = folder / RECORD_NAME
        if not path.is_file() or not (text := read_text(path, _MOST_BYTES).strip()):
            return cls()
        with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
            head, *rows = map(json.loads, filter(str.strip, text.splitlines()))
            found = cls(head, rows)
            texts = head["manuscript"], head.get("source") or "", *found.names, *head.get("missing", ())
            if all(isinstance(text, str) for text in texts):
                return found
        raise ValueError(f"{path}: this is no record of `check`; give another --out, or pass --force to replace it")

    @property
    def held(self) -> set[str]:
        return set(self.head.get("held", ()))

    @property
    def names(self) -> set[str]:
        """Of all its certificates."""
        return self.held | {name for row in self.rows for name in (row["certificate"], *row.get("cited", ())) if name}

    @property
    def gaps(self) -> Counter[str]:
        """What could not be read, by what does not change when lines move."""
        unread = (row for row in self.rows if row.get("verdict") == "unreadable")
        return Counter([*self.head.get("missing", ()), *(f"{r.get('label')}: {r.get('message')}" for r in unread)])

    def other_owner(self, folder: Path, contents: Contents, hashes: dict[str, str]) -> str | None:
        """The manuscript that the folder serves, if not this one. `hashes` are of its certificates, by name."""
        if not self.head:
            return None
        path, same_name = contents.path, self.head["manuscript"] == contents.path.name
        if source := self.head.get("source"):
            owner = Path(os.path.normpath(folder.resolve() / source))
            if owner.is_file():
                return None if owner.samefile(path) else way_to(owner, Path()) or str(owner)
            moved = same_name and (not hashes or _same(folder, default_folder(path)))
            return None if moved or self._resembles(contents, hashes) else f"{owner.name}, which was {owner}"
        if not same_name:
            return str(self.head["manuscript"])
        if not hashes or _same(folder, default_folder(path)):
            return None
        # Version 0.1 kept only the paths as they were typed, from a working folder that it did not keep.
        typed = next((file for row in self.rows if (file := Path(str(row.get("file")))).name == path.name), None)
        inside = folder.resolve().is_relative_to(path.parent.resolve())
        if typed and _same(typed, path) and (inside or len(typed.parts) > 1):
            return None
        if typed and typed.is_file() and not _same(typed, path) and not inside:
            return str(typed)
        return None if self._resembles(contents, hashes) else f"another {path.name}"

    def _resembles(self, contents: Contents, hashes: dict[str, str]) -> bool:
        """Whether the manuscript still makes most of the claims that have certificates here."""
        made = {hash_ for entry in contents.entries for hash_ in _claim_hashes(entry)}
        typed = {(entry.kind, _unspaced(entry.claim)) for entry in contents.entries if entry.kind != "inequality"}
        alike = {row["certificate"] for row in self.rows if (row.get("kind"), _unspaced(row.get("read_as"))) in typed}
        cited = {name for row in self.rows for name in row.get("cited", ())}
        still = [name in alike or hash_ in made for name, hash_ in hashes.items() if name not in cited]
        return 2 * sum(still) > len(still)


def _claim_hashes(entry: Entry) -> list[str]:
    if entry.kind != "certificate":
        return question_hashes(entry.question)
    with suppress(Rejected):
        if entry.path and isinstance(found := load(entry.path), dict):
            return [claim_hash(found.get("claim"))]
    return []


def _unspaced(text: object) -> str:
    return "".join(str(text).split())


def _same(one: Path, other: Path) -> bool:
    return os.path.exists(one) and os.path.exists(other) and one.samefile(other)
