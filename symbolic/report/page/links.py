"""Where else on the page a certificate or a row is spoken of."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from symbolic.report.errata import Erratum
from symbolic.report.page.manuscripts import Manuscript
from symbolic.report.page.papers import Paper


class Links:
    """Each is an anchor and its text."""

    def __init__(self, papers: Sequence[Paper], errata: Sequence[Erratum], texts: Sequence[Manuscript]) -> None:
        self.rows: dict[Path, dict[str, str]] = defaultdict(dict)
        self.errata: dict[Path, dict[str, str]] = defaultdict(dict)
        self.of_item: dict[str, dict[str, str]] = defaultdict(dict)
        for number, erratum in enumerate(errata, 1):
            link = {f"erratum-{number}": f"{erratum.place} ({erratum.severity})"}
            for result in erratum.certificates.values():
                self.errata[result.path] |= link
            for id_ in erratum.items:
                self.of_item[id_] |= link
        for paper in papers:
            for item in (standing.item for standing in paper.standings):
                for id_ in paper.shipped.keys() & item.certificates:
                    self.rows[paper.shipped[id_].path][f"item:{item.id}"] = item.name
                if item.certificate in paper.shipped:
                    self.errata[paper.shipped[item.certificate].path] |= self.of_item[item.id]
        for number, text in enumerate(texts, 1):
            for claim in text.links:
                if claim.entry:
                    self.rows[claim.entry.result.path][f"link-{number}-{claim.number}"] = claim.title
