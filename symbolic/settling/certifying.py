"""The only way to a verdict: the kernel replays a certificate's text, which must be about the claim that was read."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from symbolic.kernel.documents import parse
from symbolic.kernel.limits import MAX_FILE_BYTES, Rejected
from symbolic.kernel.verdicts import Checked, Proof, met_without_end
from symbolic.language.sameness import same_claim
from symbolic.language.statements import is_statement
from symbolic.language.statements.reading import keeps_threshold
from symbolic.language.writer import certificate, dumps
from symbolic.settling import finite_spaces
from symbolic.settling.facts import Citing
from symbolic.settling.reading import Reading
from symbolic.system.budget import Stuck
from symbolic.system.text import plain, shortened


@dataclass(frozen=True)
class Narrowed:
    """A proof about the claim as it reads on finite spaces."""

    proof: Proof


Offer = Proof | Narrowed | str
"""A proof, or the text of a certificate from elsewhere."""


@dataclass(frozen=True)
class AtProblem(Proof):
    """A proof whose witness is a learning problem. The certificate notes the problem as a file would hold it."""

    problem: dict[str, Any] = field(default_factory=dict)


class Certified(NamedTuple):
    text: str
    checked: Checked


def certificate_id(reading: Reading) -> str:
    return shortened(plain(reading.question.id), 200)


def certify(reading: Reading, offer: Offer) -> Certified:
    """Raises `Rejected` unless the offer settles this claim."""
    if isinstance(offer, Narrowed):
        return certify(reading.on_finite_spaces or reading, offer.proof)
    if isinstance(offer, Proof):
        about = {"problem": json.dumps(offer.problem)} if isinstance(offer, AtProblem) else None
        offer = dumps(certificate(certificate_id(reading), reading.settled(offer.method), offer, about))
    if len(offer) > MAX_FILE_BYTES:
        raise Rejected("the certificate is too long")
    checked = Citing(reading.question.facts).document(parse(offer))
    if checked.claim.scope != reading.claim.scope:
        reading = reading.on_finite_spaces or reading
    claim = reading.settled(checked.proof.method)
    if checked.claim != claim and not same_claim(checked.claim, claim):
        raise Rejected("the certificate is about another claim")
    if is_statement(text := reading.question.claim) and not keeps_threshold(text, checked.statement):
        raise Rejected("the certificate has another threshold, or another order of its variables")
    if reading.narrowed and (objection := finite_spaces.objection(reading.claim, checked.proof.method)):
        raise Rejected(objection)
    if not met_without_end(checked.claim, checked.proof):
        raise Rejected("the givens are not shown to be met at large values")
    return Certified(offer, checked)


def first_certified(reading: Reading, offers: Iterable[Offer]) -> Certified:
    """Raises the kernel's first objection if it accepts none, and `Stuck` if there are none."""
    objection: Exception | None = None
    for offer in offers:
        try:
            return certify(reading, offer)
        except Rejected as error:
            objection = objection or error
    raise objection or Stuck("there is no certificate")
