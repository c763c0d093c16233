"""Reads the ledger, and says how far replayed certificates settle each of its items."""

import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from symbolic.kernel.replay import SHIPPED
from symbolic.settling.replaying import Result, verdicts
from symbolic.system.text import counted
from symbolic.theorems.corrections import AGAINST, CORRECTIONS, Correction

LEDGER = SHIPPED / "ledger.toml"
DEFINITION, NOT_CHECKED = "a definition", "not checked"


class BadLedger(Exception):
    pass


@dataclass(frozen=True)
class Item:
    id: str
    name: str
    subject: str
    kind: str
    reason: str = ""
    certificate: str = ""
    related: Sequence[str] = ()
    steps: Sequence[str] = ()
    """The items that its printed proof goes through."""
    only: str = ""
    """What its certificate is restricted to, if that is less than the printed item."""

    @property
    def certificates(self) -> list[str]:
        return [*filter(None, [self.certificate]), *self.related]


@dataclass(frozen=True)
class Standing:
    item: Item
    results: Mapping[str, Result]
    """By id. A certificate that is not among them counts for nothing."""
    items: Mapping[str, Item] = field(default_factory=dict)

    @property
    def settled(self) -> bool:
        """Algebra never settles a general statement, and one instance can only refute it, or give an example."""
        own = self.results.get(self.item.certificate)
        checked = own.checked if own else None
        if checked is None or self.item.kind == "definition":
            return False
        if checked.claim.scope == "instance":
            return checked.verdict == ("proved" if self.item.kind == "example" else "refuted")
        return self.item.kind == "scalar" or checked.claim.scope in ("general", "universal")

    @property
    def status(self) -> str:
        if self.settled:
            return self.results[self.item.certificate].verdict
        against = (found.severity for found in self.findings if found.severity in AGAINST)
        return DEFINITION if self.item.kind == "definition" else next(against, NOT_CHECKED)

    @property
    def only(self) -> str:
        return self.item.only if self.settled else ""

    @property
    def findings(self) -> list[Correction]:
        """The errata on it that the results support, the gravest first."""
        return [found for found in supported(self.results) if self.item.id in found.items]

    @property
    def steps(self) -> dict[str, str]:
        """The status of each step of the printed proof that claims something."""
        found = {id_: Standing(self.items[id_], self.results).status for id_ in self.item.steps}
        return {id_: status for id_, status in found.items() if status != DEFINITION}

    @property
    def open_steps(self) -> dict[str, list[str]]:
        """The steps that are not proved, by their status."""
        found: dict[str, list[str]] = {}
        for id_, status in self.steps.items():
            if status not in ("proved", "conditional"):
                found.setdefault(status, []).append(id_)
        return found

    @property
    def proof(self) -> str | None:
        """The printed proof `fails` if a step is refuted, and `holds` if all are proved. None if there is none."""
        statuses = set(self.steps.values())
        if not statuses:
            return None
        statuses.add(self.status)
        if "refuted" in statuses:
            return "fails"
        if statuses <= {"proved", "conditional"}:
            return "conditional" if "conditional" in statuses else "holds"
        return NOT_CHECKED

    @property
    def related(self) -> dict[str, str]:
        """The verdicts of its steps, instances and variants."""
        ids = self.item.related if self.settled else self.item.certificates
        return {id_: self.results[id_].verdict for id_ in ids if id_ in self.results}

    def record(self) -> dict[str, Any]:
        return {
            "id": self.item.id,
            "name": self.item.name,
            "subject": self.item.subject,
            "status": self.status,
            "only": self.only or None,
            "findings": [
                {"severity": found.severity, "brief": found.brief, "certificate": found.shown_by}
                for found in self.findings
            ],
            "proof": self.proof,
            "steps": [{"id": id_, "status": status} for id_, status in self.steps.items()],
            "reason": None if self.settled else self.item.reason or None,
            "certificate": self.item.certificate if self.settled else None,
            "related": [{"id": id_, "verdict": verdict} for id_, verdict in self.related.items()],
        }


def supports(results: Mapping[str, Result], needs: Mapping[str, str]) -> bool:
    return all(id_ in results and results[id_].verdict == verdict for id_, verdict in needs.items())


def supported(results: Mapping[str, Result]) -> list[Correction]:
    """`results` are shipped certificates, by id."""
    return [found for found in CORRECTIONS if supports(results, found.needs(found.problem[0]))]


def read(path: Path = LEDGER) -> list[Item]:
    try:
        return [Item(**fields) for fields in tomllib.loads(path.read_text("utf-8"))["item"]]
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise BadLedger(f"{path}: the ledger cannot be read ({cause}); `boundcert generate` writes it") from None


def replayed(items: Sequence[Item]) -> list[Standing]:
    every = {item.id: item for item in read()}
    steps = [every[id_] for item in items for id_ in item.steps]
    wanted = {item.id for item in (*items, *steps)}
    behind = [id_ for found in CORRECTIONS if wanted.intersection(found.items) for id_ in found.needs(found.problem[0])]
    ids = list(dict.fromkeys([*(id_ for item in (*items, *steps) for id_ in item.certificates), *behind]))
    results = dict(zip(ids, verdicts([SHIPPED / f"{id_}.json" for id_ in ids]), strict=True))
    return [Standing(item, results, every) for item in items]


def coverage(standings: Sequence[Standing]) -> str:
    counts = Counter(standing.status for standing in standings)
    in_part = sum(s.status == NOT_CHECKED and bool({*s.related.values()} - {"invalid"}) for s in standings)
    restricted = sum(bool(standing.only) for standing in standings)
    settled = f"{sum(s.settled for s in standings)} of {len(standings)} settled in this run"
    parts = [
        settled + f" ({restricted} of those in a restricted form)" * bool(restricted),
        *(f"{counts[status]} {status}" for status in AGAINST if counts[status]),
        counted(counts[DEFINITION], "definition"),
        f"{counts[NOT_CHECKED]} not checked",
    ]
    return (
        f"Results and displayed formulas: {', '.join(parts)}"
        f" ({in_part} of those with a certificate for a step, an instance or a variant)."
    )
