"""Use one shipped claim in the proof of another."""

from functools import cache

from symbolic.kernel.replay import Verifier, shipped_path
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import cite
from symbolic.provers.entries import Entry

_VERIFIER = Verifier()
UNWRITTEN: dict[str, Entry] = {}
"""By id, the lemmas that `generate` is about to write. They serve until they ship."""


@cache
def lemma(entry: Entry) -> Theorem:
    """The entry's claim as a theorem, proved afresh."""
    return cite(_VERIFIER.document(entry.document(entry.build())))


@cache
def library(name: str) -> Theorem:
    """The lemma `library/name`. Its statement never changes, so the proof that ships will serve if there is one."""
    path = shipped_path(f"library/{name}")
    return cite(_VERIFIER.file(path)) if path else lemma(UNWRITTEN[f"library/{name}"])
