"""Finds certificate files, and replays each so that a bad one never stops the others."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from symbolic.kernel.documents import load
from symbolic.kernel.limits import Rejected
from symbolic.kernel.replay import SHIPPED, Verifier, shipped_path
from symbolic.kernel.verdicts import Checked
from symbolic.settling.explaining.definitions import definitions
from symbolic.settling.explaining.identity import shown_id
from symbolic.settling.explaining.scope import scope
from symbolic.system.text import natural, plain

SUPERSEDED = SHIPPED / "superseded"
"""Released certificates of results that have been restated. They can be cited, and are listed only if named."""
_MANY = 40
_Made = TypeVar("_Made")


@dataclass(frozen=True)
class Result:
    """What the kernel said of one file."""

    path: Path
    checked: Checked | None
    message: str = ""
    """Why it is invalid."""

    @property
    def verdict(self) -> str:
        return self.checked.verdict if self.checked else "invalid"

    @property
    def id(self) -> str | None:
        id_ = shown_id(self.checked) if self.checked else self.unchecked("id")
        return id_ if isinstance(id_, str) else None

    @cached_property
    def ships(self) -> bool:
        """Is this byte for byte a certificate that ships? Only then may its own description label it."""
        twin = shipped_path(self.checked.id) if self.checked else None
        with suppress(OSError):
            return twin is not None and twin.read_bytes() == self.path.read_bytes()
        return False

    def unchecked(self, key: str) -> Any:
        """A part of the file as it stands: any JSON value, or None."""
        with suppress(Rejected):
            data = load(self.path)
            return data.get(key) if isinstance(data, dict) else None
        return None

    @cached_property
    def labels(self) -> dict[str, str]:
        about = self.unchecked("about") if self.ships else None
        return {key: plain(value) for key, value in about.items()} if isinstance(about, dict) else {}

    def record(self) -> dict[str, Any]:
        head = {"id": self.id, "path": str(self.path), "verdict": self.verdict, "ships": self.ships}
        if self.checked is None:
            return head | {"message": self.message, "statement": None, "scope": None, "scope_text": None, "assumes": []}
        claim = self.checked.claim
        found = {"statement": self.checked.statement, "scope": claim.scope, "scope_text": scope(claim).text}
        defined = [one.record() for one in definitions(claim)]
        labels = {key: self.labels[key] for key in ("name", "summary") if key in self.labels}
        return head | found | {"assumes": list(claim.assumes), "definitions": defined} | labels


def _in_folder(folder: Path, problems: list[str]) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder, onerror=lambda e: problems.append(f"{e.filename}: {e.strerror}")):
        folders[:] = [name for name in folders if not name.startswith(".") and Path(parent, name) != SUPERSEDED]
        found += [Path(parent, name) for name in names if name.lower().endswith(".json") and name[0] != "."]
    return sorted(found, key=lambda path: natural(path.with_suffix("").as_posix()))


def find(paths: Iterable[Path]) -> tuple[list[Path], list[str]]:
    """Each file once, and a message for each path that is missing, cannot be read or holds no certificate."""
    files: dict[str, Path] = {}
    problems: list[str] = []
    for path in paths:
        try:
            path.stat()
        except OSError as error:
            problems.append(f"{path}: {error.strerror}")
            continue
        found = _in_folder(path, problems) if path.is_dir() else [path]
        if not found:
            problems.append(f"{path}: this folder holds no certificate (*.json)")
        for file in found:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values()), problems


def shipped_ids() -> list[str]:
    return [path.relative_to(SHIPPED).with_suffix("").as_posix() for path in find([SHIPPED])[0]]


def replay(files: Sequence[Path], beside: Sequence[Path] = ()) -> Iterator[Result]:
    """The files may cite one another, those `beside` them, and those that ship."""
    verifier = Verifier([*files, *beside])
    return (_replayed(verifier, path) for path in files)


def without_steps(result: Result) -> Result:
    return replace(result, checked=(c := result.checked) and replace(c, proof=replace(c.proof, steps=())))


def digests(digest: Callable[[Result], _Made], files: Sequence[Path]) -> Iterator[_Made]:
    """As `replay`, but on two cores if there are many files. `digest` keeps what is needed of each result."""
    verifier = Verifier(files)

    def brief(path: Path) -> _Made:
        return digest(_replayed(verifier, path))

    if len(files) < _MANY:
        return map(brief, files)
    from symbolic.system.pool import from_both_ends

    return from_both_ends(brief, files)


def verdicts(files: Sequence[Path]) -> Iterator[Result]:
    return digests(without_steps, files)


def _replayed(verifier: Verifier, path: Path) -> Result:
    try:
        return Result(path, verifier.file(path))
    except Rejected as error:
        return Result(path, None, f"{path}: {error}")
    except Exception as error:
        return Result(path, None, f"{path}: the kernel failed on this file ({type(error).__name__}: {error})")
