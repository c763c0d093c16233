"""The folder that holds a manuscript's certificates and the record of the last run."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from symbolic.checking.entries import Contents
from symbolic.checking.record import Record, Row
from symbolic.kernel.certificate import claim_hash
from symbolic.kernel.documents import load
from symbolic.kernel.limits import Rejected
from symbolic.language.writer import Document, dumps
from symbolic.settling.replaying import find
from symbolic.system import kinds
from symbolic.system.outputs import Outputs, folded

_KEPT = kinds.Kind(
    "a certificate that `check` kept",
    lambda data: re.match(r'\s*(\{\s*"format"|\Z)', text := kinds.as_text(data)) or kinds.KEPT_AS in text,
)
"""Also if it is damaged."""


class Folder:
    """Only files that `check` wrote are replaced or deleted, and only `sweep` loses a certificate.

    Unless `force` is set, raises `ValueError` if the folder serves another manuscript, or its record is damaged.
    """

    def __init__(self, path: Path, contents: Contents, force: bool = False) -> None:
        inputs = [contents.path, *contents.files, *(entry.path for entry in contents.entries if entry.path)]
        self.path, self._outputs = path, Outputs(inputs, force)
        self._outputs.reserve_folder(path)
        self._outputs.reserve(path / kinds.RECORD_NAME, kinds.RECORD)
        try:
            self.last = Record.read(path)
        except ValueError:
            if not force:
                raise
            self.last = Record()
        self._earlier: dict[str, Document | None] = {}
        """What earlier runs left and this one has not kept, by name. None is for a damaged file."""
        self._held: set[str] = set()
        self._names: dict[str, str] = {}
        self._hashes: set[str] = set()
        files, listed = sorted(path.iterdir()) if path.is_dir() else [], self.last.names
        protected = {os.path.realpath(file) for file in inputs}
        for file in files:
            is_regular = file.is_file() and not file.is_symlink()
            if file.suffix == ".json" and is_regular and os.path.realpath(file) not in protected:
                self._read(file, file.name in listed)
        self._taken = {folded(file.name) for file in files if file.name not in self._earlier}
        hashes = {name: _hash(data) for name, data in self._earlier.items() if data}
        if not force and (owner := self.last.other_owner(path, contents, hashes)):
            raise ValueError(
                f"{path} holds the certificates of {owner}; give another --out, or pass --force to replace them"
            )
        self.stored: dict[str, list[Document]] = {}
        for name, hash_ in hashes.items():
            self.stored.setdefault(hash_, []).append(self._earlier[name] or {})

    def _read(self, file: Path, listed: bool) -> None:
        try:
            data = load(file)
        except Rejected:
            with suppress(OSError):
                if listed and _KEPT.describes(file):
                    self._earlier[file.name] = None
            return
        about = data.get("about") if isinstance(data, dict) else None
        if isinstance(about, dict) and about.get(kinds.KEPT_AS) == file.name:
            self._earlier[file.name] = data

    def hold(self, needed: Callable[[str, str], bool]) -> None:
        """Leaves in place the earlier certificates whose name and id pass the test."""
        found = {name for name, data in self._earlier.items() if data and needed(name, str(data.get("id")))}
        self._held |= found
        self._taken |= set(map(folded, found))

    @property
    def held(self) -> list[str]:
        return sorted(self._held)

    def keep(self, text: str, id_: str | None = None) -> str:
        """Writes a certificate that the kernel has replayed, under a new id if one is given. Returns its file name."""
        data = json.loads(text)
        data["id"] = id_ or data["id"]
        if (identity := dumps(_marked(data, None))) not in self._names:
            self._hashes.add(_hash(data))
            self._names[identity] = self._released(data, renamed=id_ is not None) or self._stored_anew(data)
        return self._names[identity]

    def _released(self, data: Document, renamed: bool) -> str | None:
        """A held file that is this certificate serves as it is, although displays may have new numbers."""
        for name in sorted(self._held, key=lambda name: name != next(_names(data["id"]))):
            old = self._earlier[name] or {}
            if old | ({"id": data["id"]} if renamed else {}) == _marked(data, name):
                self._held.remove(name)
                del self._earlier[name]
                return name
        return None

    def _stored_anew(self, data: Document) -> str:
        name = next(name for name in _names(data["id"]) if folded(name) not in self._taken)
        self._taken.add(folded(name))
        for twin in [other for other in self._earlier if folded(other) == folded(name)]:
            if (old := self._earlier.pop(twin)) and _hash(old) not in self._hashes:
                self._put_aside(old, name)
            if twin != name:
                self._outputs.remove(self.path / twin, _KEPT)
        self._write(name, dumps(_marked(data, name)), _KEPT)
        return name

    def _put_aside(self, data: Document, name: str) -> None:
        """Its claim may yet come up under another id, and the run may be interrupted before it does."""
        used = self._taken | set(map(folded, self._earlier))
        aside = next(other for other in _names(name.removesuffix(".json")) if folded(other) not in used)
        self._write(aside, dumps(_marked(data, aside)), _KEPT)
        self._earlier[aside] = data

    def sweep(self) -> None:
        """Deletes the certificates of earlier runs that this run neither kept nor holds."""
        for name in self._earlier.keys() - self._held:
            self._outputs.remove(self.path / name, _KEPT)

    def others(self) -> list[str]:
        """The files that `verify` reads in this folder, and that this run neither kept nor holds."""
        names = (file.relative_to(self.path).as_posix() for file in find([self.path])[0])
        ours = {*self._names.values(), *self._held}
        return [name for name in names if name not in ours]

    def record(self, head: Row, rows: Sequence[Row]) -> None:
        self._write(kinds.RECORD_NAME, "".join(json.dumps(row) + "\n" for row in (head, *rows)), kinds.RECORD)

    def _write(self, name: str, text: str, kind: kinds.Kind) -> None:
        path = self.path / name
        if not path.is_file() or path.read_bytes() != text.encode():
            self._outputs.write({path: text}, kind)


def _hash(data: Document) -> str:
    return claim_hash(data.get("claim"))


def _marked(data: Document, name: str | None) -> dict[str, Any]:
    about = data["about"] if isinstance(data.get("about"), dict) else {}
    about = {key: value for key, value in about.items() if key != kinds.KEPT_AS}
    return (
        {"format": data.get("format"), "id": data.get("id"), "about": None}
        | data
        | {"about": about | {kinds.KEPT_AS: name}}
    )


def _names(id_: str) -> Iterator[str]:
    stem = re.sub(r"^\.|[^\w.,=+@-]+", "_", id_).encode()[:150].decode(errors="ignore")
    yield f"{stem}.json"
    yield from (f"{stem}~{copy}.json" for copy in count(2))
