"""The library's lemmas that the search uses unasked, by the heads of what they conclude about."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from symbolic.kernel.certificate import claim_hash, read_claim
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.shipped import SHIPPED
from symbolic.kernel.terms import Term
from symbolic.language.writer import Document
from symbolic.provers.moves import words
from symbolic.provers.moves.table import head
from symbolic.provers.steps.abbreviations import for_proofs, opened
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.foundations import promised, routine
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.matching import is_unknown, spine

ROLES = ("routine", "rewrite", "estimate", "goal")
"""A lemma of any role proves a goal that matches its conclusion, and a `routine` one does so for side conditions.

A `routine` comparison is also known of each atom that matches one of its own. A `rewrite` takes its left side to its
right in the normal form. Either side of an `estimate` may stand for the other in a chain.
"""


class Pattern(NamedTuple):
    lemma: Lemma
    part: Term
    """A conjunct of the lemma's conclusion."""
    term: Term
    """The part of it to match."""
    role: str | None = None


class Index:
    """Immutable. A lemma whose role is None has every role but `rewrite`."""

    def __init__(self, lemmas: Iterable[tuple[Lemma, str | None]] = (), outer: Index | None = None) -> None:
        self._outer, self._patterns = outer, defaultdict[tuple[str, str], list[Pattern]](list)
        for lemma, role in lemmas:
            for part in lemma.shape.parts:
                sides = part.args if is_comparison(part) else ()
                uses = {
                    "goal": [part],
                    "routine": [part] * (role in ("routine", None)),
                    "atom": atoms(*sides) * (role in ("routine", None)),
                    "estimate": [*sides] * (role in ("estimate", None)),
                    "rewrite": [*part.args[:1]] * (role == "rewrite" and part.op == "="),
                }
                for use, terms in uses.items():
                    for term in terms:
                        if not is_unknown(spine(term)[0]) and term.op != "num":
                            self._patterns[use, head(term)].append(Pattern(lemma, part, term, role))

    def find(self, use: str, term: Term) -> list[Pattern]:
        """What may match the term: as a `goal`, a `routine` goal, an `atom`, or for an `estimate` or a `rewrite`."""
        return [*self._patterns.get((use, head(term)), ()), *(self._outer.find(use, term) if self._outer else ())]


def spelled(lemma: Lemma) -> Lemma:
    """In the words that the search uses."""
    theorem = words.opened(lemma.theorem)
    if theorem is lemma.theorem:
        return lemma
    return Lemma(theorem, lemma.names, lemma.label)(**{name: words.plain(x) for name, x in lemma.values.items()})


def _cited(id_: str, data: Document) -> Lemma:
    claim = read_claim(data)[0]
    theorem = for_proofs(promised(id_, claim_hash(data), claim), claim, opened(claim))
    return spelled(Lemma(theorem, [variable.data for variable in claim.variables], id_))


@cache
def lemma(name: str) -> Lemma:
    """The lemma `library/name`, as it ships."""
    return _cited(f"library/{name}", json.loads((SHIPPED / f"library/{name}.json").read_bytes())["claim"])


@cache
def roles() -> dict[str, str]:
    """By name. A certificate has its role among the notes `about` it, which bear on no verdict."""
    texts = (path.read_bytes() for path in sorted((SHIPPED / "library").rglob("*.json")))
    documents = (json.loads(text) for text in texts if b'"role"' in text)
    return {data["id"].removeprefix("library/"): data["about"]["role"] for data in documents}


@cache
def shipped() -> Index:
    return Index([*((each, "routine") for each in routine()), *((lemma(name), role) for name, role in roles().items())])
