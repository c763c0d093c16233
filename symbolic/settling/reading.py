"""From a question to the one claim that the kernel will judge."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from symbolic.kernel.certificate import claim_hash
from symbolic.kernel.claims import Claim
from symbolic.kernel.limits import Rejected
from symbolic.kernel.verdicts import Proof
from symbolic.language.reading import Unreadable, read_as, read_claim
from symbolic.language.writer import certificate
from symbolic.settling.questions import Question
from symbolic.system import libraries
from symbolic.system.budget import Stuck

PROBLEMS = "symbolic.settling.problems"
"""For `libraries`. Only a claim about learning problems loads it."""


@dataclass(frozen=True)
class Reading:
    question: Question
    claim: Claim
    read_as: str
    typed: Any = None
    """Of a claim about learning problems, what their engines take."""


def read(question: Question) -> Reading:
    """Raises `ValueError` if it cannot be read, and `Stuck` if it is past the kernel's reach."""
    if question.error:
        raise ValueError(question.error)
    try:
        if question.restrictions or question.problem:
            libraries.load(PROBLEMS)
            from symbolic.settling import problems

            return Reading(question, *problems.read(question))
        claim = read_claim(question.claim, question.given, question.integers)
        return Reading(question, claim, read_as(claim))
    except (Unreadable, Rejected) as error:
        raise ValueError(str(error)) from None


def hash_of(claim: Claim) -> str:
    """What a certificate of exactly this claim has as its hash."""
    return claim_hash(certificate("claim", claim, Proof("derivation"))["claim"])


def question_hash(question: Question) -> str | None:
    """None if it cannot be read."""
    with suppress(ValueError, Rejected, Stuck, RecursionError):
        return hash_of(read(question).claim)
    return None
