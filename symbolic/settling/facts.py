"""The claims that a proof in text has settled so far. Later ones may cite their certificates."""

from collections.abc import Sequence
from typing import NamedTuple

from symbolic.kernel.certificate import claim_hash
from symbolic.kernel.limits import Rejected
from symbolic.kernel.replay import MAX_CITATION_DEPTH, Verifier
from symbolic.kernel.verdicts import Checked
from symbolic.language.writer import Document


class Fact(NamedTuple):
    certificate: Document
    claim: str
    given: tuple[str, ...]
    """These two are as typed."""


class Citing(Verifier):
    """Replays a fact where it is cited, no deeper than files may cite one another."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        super().__init__()
        self._facts = {(f.certificate["id"], claim_hash(f.certificate["claim"])): f.certificate for f in facts}
        self._depth = 0

    def cited(self, id_: str, hash_: str) -> Checked:
        if (document := self._facts.pop((id_, hash_), None)) is None:
            return super().cited(id_, hash_)
        if self._depth > MAX_CITATION_DEPTH // 2:
            raise Rejected(f"more than {MAX_CITATION_DEPTH // 2} claims rest each on the one before")
        self._depth += 1
        checked = self.document(document)
        self._depth -= 1
        return checked
