"""The ledger's items for the papers in a report, sorted into the lines of the first screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from symbolic.kernel.replay import SHIPPED
from symbolic.report import ledger
from symbolic.report.headlines import Headline, headlines
from symbolic.report.ledger import Standing
from symbolic.settling.explaining.identity import TITLES
from symbolic.settling.replaying import Result

_VARIANTS = {"repaired": "repaired", "sharper": "sharpened"}


@dataclass(frozen=True)
class Paper:
    key: str
    standings: Sequence[Standing]
    shipped: Mapping[str, Result]
    whole: bool
    """Were all its certificates given? If not, only the items that they bear on are here."""

    @property
    def title(self) -> str:
        return TITLES.get(self.key, self.key)

    @cached_property
    def lines(self) -> list[Headline]:
        return headlines(self.standings)

    def others(self, status: str) -> list[Standing]:
        """The items that no line speaks for."""
        covered = {id_ for line in self.lines for id_ in line.items}
        return [s for s in self.standings if s.status == status and s.item.id not in covered]

    def variants(self, standing: Standing) -> dict[str, Result]:
        """Its repaired and its sharpened form, where they hold and are not its own certificate."""
        ids = {word: f"{standing.item.id}/{kind}" for kind, word in _VARIANTS.items()}
        found = {word: self.shipped.get(id_) for word, id_ in ids.items() if id_ != standing.item.certificate}
        return {
            word: result for word, result in found.items() if result and result.verdict in ("proved", "conditional")
        }

    def reason(self, standing: Standing) -> str:
        """Why no certificate settles an item."""
        own = standing.item.certificate
        return (
            "its certificate was not given, or is invalid" if own and own not in self.shipped else standing.item.reason
        )


def papers(results: Sequence[Result], shipped: Mapping[str, Result]) -> list[Paper]:
    """Raises `ledger.BadLedger`. The ledger is not read for a user's files alone."""
    if not shipped:
        return []
    items = {item.id: item for item in ledger.read()}
    paths = {result.path.resolve() for result in results}
    found = []
    for key in dict.fromkeys(id_.partition("/")[0] for id_ in items):
        own = [item for id_, item in items.items() if id_.startswith(f"{key}/")]
        missing = {id_ for item in own for id_ in item.certificates} - shipped.keys()
        whole = all((SHIPPED / f"{id_}.json").resolve() in paths for id_ in missing)
        if shown := [item for item in own if whole or shipped.keys() & item.certificates]:
            found.append(Paper(key, [Standing(item, shipped, items) for item in shown], shipped, whole))
    return found
