"""Finds the claims that ship: the `ENTRIES` of every module in the claim packages."""

import difflib
import json
from collections.abc import Sequence
from itertools import chain

from symbolic.kernel.printer import own_definitions
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.writer import definition_entries
from symbolic.provers.entries import Entry, entries_of

PACKAGES = (
    "symbolic.theorems.library.scalar",
    "symbolic.theorems.library",
    "symbolic.theorems.library.laws",
    "symbolic.theorems.samplewise",
    "symbolic.theorems.subset",
)


class UnknownId(Exception):
    """No claim has this id, or an id that starts with it."""

    def __init__(self, id_: str, known: Sequence[str]) -> None:
        self.id = id_
        containing = [other for other in known if id_ and id_.lower() in other.lower()]
        self.nearest = list(dict.fromkeys([*sorted(containing, key=len), *difflib.get_close_matches(id_, known)]))[:3]
        hint = f"; the nearest are {', '.join(self.nearest)}" if self.nearest else ""
        super().__init__(f"no claim has the id {id_!r}{hint}")


def all_entries() -> list[Entry]:
    """By package, then by the name of the module, then in the module's order."""
    entries: dict[str, Entry] = {}
    for package in PACKAGES:
        for entry in chain.from_iterable(entries_of(package)):
            if entries.setdefault(entry.id, entry) is not entry:
                raise ValueError(f"{package}: a second claim has the id {entry.id}")
    return list(entries.values())


def definitions_text() -> str:
    """The definitions that ship, one a line, each after those that it uses."""
    explained = {d: about for package in PACKAGES for e in entries_of(package) for d, about in e.explained.items()}
    used = [d for d in own_definitions(d(*d.parameters) for d in explained) if WORDS.get(d.name) != d]
    if len({definition.name for definition in used}) < len(used):
        raise ValueError("two definitions that ship have one name")
    lines = []
    for definition, line in zip(used, definition_entries(used), strict=True):
        if definition not in explained:
            raise ValueError(f"a definition that ships uses {definition.name}, which has no explanation")
        lines.append(line | {key: value for key, value in explained[definition]._asdict().items() if value})
    return "".join(f"{json.dumps(line)}\n" for line in lines)


def select(entries: Sequence[Entry], ids: Sequence[str]) -> list[Entry]:
    """The entries that the ids name, or all if there are no ids.

    A prefix is read in whole parts if that finds anything, so that `subset/eq-3` does not bring in `subset/eq-34`.
    """
    known = [entry.id for entry in entries]
    chosen: set[str] = set()
    for id_ in ids:
        found = [other for other in known if f"{other}/".startswith(f"{id_.rstrip('/')}/")]
        found = found or [other for other in known if id_ and other.startswith(id_)]
        if not found:
            raise UnknownId(id_, known)
        chosen.update(found)
    return [entry for entry in entries if not ids or entry.id in chosen]
