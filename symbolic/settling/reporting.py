"""How a child fills in an outcome: a field at a time, so that a verdict stands if there is no time to describe it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from symbolic.kernel.statements import lines
from symbolic.kernel.terms import subterms
from symbolic.kernel.verdicts import Checked
from symbolic.language.reading import read_as
from symbolic.settling.certifying import Certified, Offer, first_certified
from symbolic.settling.explaining import values
from symbolic.settling.explaining.formulas import printed
from symbolic.settling.explaining.outline import sentences
from symbolic.settling.questions import Question
from symbolic.settling.reading import WITNESSES, Reading, read
from symbolic.system import libraries
from symbolic.system.budget import Stuck
from symbolic.system.children import Send

Offers = Callable[[Reading], Iterable[Offer]]


@dataclass(frozen=True)
class Progress:
    fields: dict[str, Any] = field(default_factory=dict)
    """New values for fields of the outcome."""
    tried: str | None = None
    attempt: tuple[int, str] | None = None
    """The number and the name of an attempt that starts now."""
    until: float | None = None
    """When the next report is due, by `system.clock`."""


def reported_reading(question: Question, send: Send) -> Reading | None:
    try:
        reading = read(question)
    except ValueError as error:
        send(Progress({"verdict": "error", "message": str(error)}))
    except Stuck as error:
        send(Progress({"message": f"there is no certificate: {error}"}))
    else:
        send(Progress({"read_as": reading.read_as, "scope": reading.claim.scope, "lines": lines(reading.claim)}))
        return reading
    return None


def report_offers(question: Question, offers: Offers, send: Send) -> None:
    """Reads the claim, and reports the first offer that settles it. Raises if there is none."""
    if (reading := reported_reading(question, send)) is not None:
        report(reading, first_certified(reading, offers(reading)), send)


def report(reading: Reading, certified: Certified, send: Send) -> None:
    for fields in _fields(reading, certified):
        send(Progress(fields))


def _fields(reading: Reading, certified: Certified) -> Iterator[dict[str, Any]]:
    text, checked = certified
    claim, fails = checked.claim, checked.verdict in ("refuted", "undefined")
    if checked.verdict == "vacuous" and any(term.op in ("e", "pi") for term in subterms(claim.given)):
        from symbolic.settling.constants import variable_meant

        if cause := variable_meant(claim):
            yield {"verdict": "error", "message": cause}
            return
    verdict: dict[str, Any] = {"verdict": checked.verdict, "certificate": text, "statement": checked.statement}
    verdict |= {"scope": claim.scope, "assumes": list(claim.assumes), "open": [], "lines": lines(claim, checked.proof)}
    if claim != reading.claim:  # What is shown is what was checked, down to its spelling.
        verdict["read_as"] = read_as(claim)
    if fails and reading.of_problems:
        libraries.load(WITNESSES)
        from symbolic.settling import problem_witnesses

        yield verdict | {"witness": problem_witnesses.witness(certified) or values.witness(checked) or None}
        if checked.verdict == "refuted":
            yield problem_witnesses.failure(certified, reading.question.problem) or _evaluated(checked)
        return
    yield verdict
    point = values.witness(checked) if claim.types else values.point(checked)
    if checked.verdict != "vacuous":
        yield {"witness": point} if fails else {"example": point or None}
    if checked.proof.threshold is not None:
        yield {"threshold": printed(checked.proof.threshold)}
    if claim.instance is None:
        yield _evaluated(checked)
        yield {"steps": sentences(checked)}


def _evaluated(checked: Checked) -> dict[str, Any]:
    return {key: value for key, value in values.evaluated(checked).items() if value}
