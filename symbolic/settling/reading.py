"""From a question to the one claim that the kernel will judge."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from symbolic.kernel.certificate import claim_hash
from symbolic.kernel.claims import Claim
from symbolic.kernel.limits import Rejected
from symbolic.kernel.verdicts import Proof
from symbolic.language.printed import claim_printer
from symbolic.language.reading import Scope, Unreadable, read_as, read_claim
from symbolic.language.statements import is_statement
from symbolic.language.syntax import parse_claim
from symbolic.language.writer import certificate
from symbolic.settling import finite_spaces
from symbolic.settling.questions import Question
from symbolic.system import libraries
from symbolic.system.budget import Stuck

PROBLEMS = "symbolic.settling.problems"
"""For `libraries`. Only a claim about one learning problem loads it."""
WITNESSES = "symbolic.settling.problem_witnesses"
LIBRARY = "symbolic.kernel.shipped:library"
MOVES = "symbolic.provers.moves.proving:prepare"
_FINITE = re.compile(r"(?:\A|[;\n])\s*(?:given finite\s*[;\n]|(?:for all )?finite \w)")
"""In a whole statement, the given `finite` or a finite type."""


@dataclass(frozen=True)
class Reading:
    question: Question
    claim: Claim
    read_as: str

    @cached_property
    def narrowed(self) -> bool:
        """Whether it was asked about all spaces, and could be read only about finite ones."""
        question = self.question
        if not self.claim.defined or self.claim.scope != "general" or question.restrictions:
            return False
        if is_statement(question.claim):
            return not _FINITE.search(question.claim)
        return not parse_claim(question.claim, question.given, question.integers).finite

    @cached_property
    def on_finite_spaces(self) -> "Reading | None":
        """The same question with the given `finite`, if it is about all spaces and that makes a difference."""
        question = self.question
        if self.claim.scope == "universal" and self.claim.defined and not is_statement(question.claim):
            with suppress(Unreadable, Rejected):
                claim = read_claim(question.claim, [*question.given, "finite"], question.integers)
                return Reading(question, claim, read_as(claim)) if claim.scope == "general" else None
        return None

    @property
    def of_problems(self) -> bool:
        """Whether it may be about learning problems. To know for sure takes their engines, which are slow to load."""
        return self.claim.types == ["H", "N", "Z"]

    def settled(self, method: str) -> Claim:
        """The claim of a certificate with this method."""
        return finite_spaces.as_proved(self.claim) if self.narrowed and method == "derivation" else self.claim

    @property
    def hashes(self) -> list[str]:
        """Those that a certificate of it may have."""
        own = [*dict.fromkeys(hash_of(self.settled(method)) for method in ("counterexample", "derivation"))]
        return own + (self.on_finite_spaces.hashes if self.on_finite_spaces else [])


def read(question: Question) -> Reading:
    """Raises `ValueError` if it cannot be read, and `Stuck` if it is past the kernel's reach."""
    if question.error:
        raise ValueError(question.error)
    try:
        if question.problem:
            libraries.load(PROBLEMS)
            from symbolic.settling import problems

            claim = problems.read(question.claim, question.problem)
            return Reading(question, claim, claim_printer(claim).text(claim.conclusion))
        if is_statement(question.claim):
            libraries.load(LIBRARY)
        if question.restrictions:
            from symbolic.learning.formulas import claim_of

            claim = claim_of(question.claim, given=question.given, integers=question.integers)
        else:
            claim = read_claim(question.claim, question.given, question.integers, quantities=_catalogue)
        return Reading(question, claim, read_as(claim))
    except (Unreadable, Rejected) as error:
        raise ValueError(str(error)) from None


def _catalogue() -> Scope:
    libraries.load("symbolic.learning.formulas")
    from symbolic.learning.formulas import CATALOGUE

    return CATALOGUE


def hash_of(claim: Claim) -> str:
    """What a certificate of exactly this claim has as its hash."""
    return claim_hash(certificate("claim", claim, Proof("derivation"))["claim"])


def question_hashes(question: Question) -> list[str]:
    """There are none if it cannot be read."""
    with suppress(ValueError, Rejected, Stuck, RecursionError):
        return read(question).hashes
    return []
