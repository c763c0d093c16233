"""Rewrites the table that ends docs/bounds.md from the catalogue."""

from pathlib import Path

from symbolic.learning.catalogue.selection import listing
from symbolic.learning.results import DEFAULT_DELTA
from symbolic.learning.table import read_delta

PAGE = Path(__file__).parents[1] / "docs" / "bounds.md"
HEAD = "| Name | Bounds | Formula | Conditions, or the definition | Source |\n|---|---|---|---|---|\n"


def main() -> None:
    rows = []
    for entry in listing(read_delta(DEFAULT_DELTA)):
        code = [f"`{cell}`" if cell else "" for cell in (entry.name, entry.bounds, entry.formula)]
        cells = [*code, entry.conditions.replace("*", r"\*"), entry.source]
        rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n")
    PAGE.write_text(PAGE.read_text(encoding="utf-8").partition(HEAD)[0] + HEAD + "".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
