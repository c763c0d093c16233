"""A claim that ships, as data: what it is called, and how to build its proof. It holds no verdict."""

import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib import import_module
from typing import NamedTuple

from symbolic.kernel.claims import Claim
from symbolic.kernel.terms import Definition
from symbolic.kernel.verdicts import Proof
from symbolic.language.writer import Document, certificate


@dataclass(frozen=True)
class Built:
    claim: Claim
    proof: Proof
    evidence: Document = field(default_factory=dict)


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    """As the paper prints it, such as `Theorem III.1(d)` or `(51)`."""
    summary: str
    """The claim in a few words."""
    build: Callable[[], Built]
    of: str = ""
    """The id of the result that this is a step or a variant of."""
    note: str = ""
    """How the claim departs from the printed one, and what it does not show."""
    role: str = ""
    """How the search uses a lemma unasked: one of `moves.index.ROLES`."""

    @property
    def about(self) -> Document:
        about = {"source": self.id.partition("/")[0], "name": self.name, "summary": self.summary}
        return about | {key: value for key in ("of", "note", "role") if (value := getattr(self, key))}

    def document(self, built: Built) -> Document:
        return certificate(self.id, built.claim, built.proof, self.about, built.evidence)


class Explained(NamedTuple):
    about: str
    """One sentence, which is shown beside the definition."""
    abbreviation: bool = False
    """Proofs spell it out."""


class Entries:
    """The entries of one module, in order. An entry comes after those that it cites."""

    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self.explained: dict[Definition, Explained] = {}
        """The definitions that ship. A statement only names them."""

    def explain(self, definition: Definition, about: str) -> Definition:
        self.explained[definition] = Explained(about)
        return definition

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries)

    def add(
        self, id_: str, name: str, summary: str, of: str = "", note: str = "", role: str = ""
    ) -> Callable[[Callable[[], Built]], Entry]:
        """Decorates the function that builds the claim and its proof."""

        def register(build: Callable[[], Built]) -> Entry:
            self._entries.append(Entry(id_, name, summary, build, of, note, role))
            return self._entries[-1]

        return register


def entries_of(package: str) -> Iterator[Entries]:
    """The `ENTRIES` of each module of a package."""
    for module in sorted(info.name for info in pkgutil.iter_modules(import_module(package).__path__)):
        yield getattr(import_module(f"{package}.{module}"), "ENTRIES", Entries())
