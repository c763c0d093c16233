"""A proof by the steps of the library, from the lemmas that a question names and the facts before it."""

from functools import cached_property

from symbolic.kernel.certificate import read_claim
from symbolic.kernel.claims import Instance
from symbolic.kernel.documents import load
from symbolic.kernel.replay import shipped_path
from symbolic.kernel.verdicts import Proof
from symbolic.language.proofs import Use, bound_names, read_value
from symbolic.provers.building import supported
from symbolic.provers.steps.argument import Unproved
from symbolic.provers.steps.examples import example
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.matching import Match
from symbolic.provers.steps.written import cited, derived, leading
from symbolic.provers.trimming import trimmed
from symbolic.refuters import points
from symbolic.settling.reading import Reading
from symbolic.system.budget import Stuck

RECENT = 8
"""How many of the facts before a claim are tried without being named."""


class ByLemmas:
    """Raises `ValueError` if a lemma cannot be used as the question says."""

    def __init__(self, reading: Reading) -> None:
        self._claim, self._question = reading.claim, reading.question
        self._facts = {fact.certificate["id"]: fact for fact in reading.question.facts}
        self._names = bound_names(self._question.claim, self._question.given)
        self._missing = [
            use.name for use in self._question.by if not (use.name in self._facts or shipped_path(use.name))
        ]
        self._named = [self._lemma(use) for use in self._question.by if use.name not in self._missing]
        self._failures: list[Unproved] = []
        self._derived = False

    def open_parts(self) -> list[str]:
        if self._derived:
            return ["that some instance meets the givens"]
        guided = self._failures and (self._question.by or self._facts)
        goals = _left(str(self._failures[0])) if guided else ["the relation"]
        return [*(f"{name}, which it rests on" for name in self._missing), *goals]

    def _lemma(self, use: Use) -> Lemma:
        if (fact := self._facts.get(use.name)) is not None:
            lemma = cited(use.name, fact.certificate["claim"], bound_names(fact.claim, fact.given))
        else:
            data = load(path) if (path := shipped_path(use.name)) else {}
            claim = read_claim(data["claim"])[0]
            if data["proof"]["method"] != "derivation" or claim.instance or claim.large is not None:
                raise ValueError(f"{use.name} cannot be cited: it is not proved for all values of its variables")
            lemma = cited(use.name, data["claim"])
        bound = leading(self._claim, self._names)[0]
        values = {name: read_value(text, self._claim, bound, f"{name} of {use.name}") for name, text in use.values}
        try:
            return Match(lemma(**values)).lemma
        except TypeError as error:
            raise ValueError(str(error)) from None

    @cached_property
    def _earlier(self) -> list[Lemma]:
        named = {use.name for use in self._question.by}
        return [self._lemma(Use(name)) for name in [*self._facts][-RECENT:] if name not in named]

    @property
    def usable(self) -> list[Lemma]:
        return [*self._named, *self._earlier]

    def proof(self) -> Proof:
        claim = self._claim
        try:
            result = derived(claim, self._names, self._named, self._earlier, self._failures)
        except Unproved:
            raise Stuck from None
        self._derived = True
        if claim.types or claim.scope == "universal":
            witness, support = example(claim, Instance())
            return Proof("derivation", trimmed([*support, result]), witness)
        met = supported(claim, Proof("derivation", [], points.example(claim, 1) if claim.hypotheses else Instance()))
        return Proof("derivation", [*met.steps, *trimmed([result])], met.witness if claim.hypotheses else None)


def _left(report: str) -> list[str]:
    """The goals of a step that failed, and what its lemmas lacked."""
    first, *more = (line.strip() for line in report.split("\n"))
    goals = [line.removeprefix("open: ") for line in more if line.startswith("open: ") and line != "open: false"]
    notes = [line.removeprefix("note: ") for line in more if line.startswith("note: ")]
    return [*(goals or [first.removeprefix("cannot show ")]), *notes[:3]]
