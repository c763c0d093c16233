"""A sweep as a table in the terminal, as CSV and as LaTeX."""

import csv
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from statistics import fmean

from rich import box
from rich.console import Console

from symbolic.learning.results import TRUTHS, Bounds, Enclosure
from symbolic.learning.wording import decimal, families, tightness
from symbolic.system.terminal import WholeTable, lines, text

Series = dict[Fraction, Enclosure]
TRUTH = "truth"
TIGHTEST = 5


@dataclass(frozen=True)
class Panel:
    """Quantities on one scale."""

    title: str
    truth: Series
    series: dict[str, Series]

    @property
    def columns(self) -> list[tuple[str, Series]]:
        return [*([(TRUTH, self.truth)] if self.truth else []), *self.series.items()]


@dataclass(frozen=True)
class Sweep:
    parameter: str
    tables: Mapping[Fraction, Bounds]
    every: bool
    """If not, a panel keeps the user's own quantities and the `TIGHTEST` bounds, each family at its best size."""

    def panels(self) -> list[Panel]:
        found = [self._panel(target) for target in (*TRUTHS, None)]
        return [panel for panel in found if panel.series]

    def _panel(self, target: str | None) -> Panel:
        series: dict[str, Series] = {}
        ranks: dict[str, list[int]] = {}
        for point, table in self.tables.items():
            rows = [row for row in table.values() if row.bounds == target and row.value]
            named = {row.name: row for row in rows if self.every or row.kind == "defined"}
            if target and not self.every:
                others = families(row for row in rows if row.kind != "defined").items()
                best = {name if name == row.name else f"{name} (best m)": row for name, (row, *_) in others}
                for rank, name in enumerate(sorted(best, key=lambda name: tightness(best[name]))):
                    ranks.setdefault(name, []).append(rank)
                named |= best
            for name, row in named.items():
                if row.value:
                    series.setdefault(name, {})[point] = row.value
        ranked = sorted(ranks, key=lambda name: fmean(ranks[name]))
        kept = [*(name for name in series if name not in ranks), *ranked[:TIGHTEST]]
        truth = {
            point: table.truths[target] for point, table in self.tables.items() if target and target in table.truths
        }
        title = f"Bounds on {target}" if target else "Other quantities"
        title += f": the tightest {TIGHTEST} of {len(ranks)}" if len(ranks) > TIGHTEST else ""
        return Panel(title, truth, {name: series[name] for name in kept})

    def cells(self, panel: Panel) -> list[list[str]]:
        return [
            [str(point), *(decimal(values[point], 4) if point in values else "-" for _, values in panel.columns)]
            for point in self.tables
        ]


def print_sweep(out: Console, sweep: Sweep) -> None:
    for panel in sweep.panels():
        names, cells, across = [name for name, _ in panel.columns], sweep.cells(panel), max(1, (out.width - 8) // 12)
        out.print(text(panel.title, "bold"))
        for start in range(0, len(names), across):
            made = WholeTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
            for header in (sweep.parameter, *names[start : start + across]):
                made.add_column(lines(re.sub(r"(?<=/)| (?=\()", "\n", header)), overflow="fold")
            for point, *values in cells:
                made.add_row(*map(text, (point, *values[start : start + across])))
            out.print(made, "")
    out.print("Every value is only enclosed: the kernel replayed none. A dash marks one that was skipped.")
    if not sweep.every:
        out.print("--only chooses the quantities, and --all shows them all; a CSV file and --json always do.")


def as_csv(sweep: Sweep) -> str:
    file = io.StringIO()
    keys = [sweep.parameter, "name", "bounds", "value", "lo", "hi", "exact", "holds", "skipped"]
    writer = csv.DictWriter(file, keys, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for point, table in sweep.tables.items():
        place = point.numerator if point.denominator == 1 else float(point)
        for name, row in table.items():
            value = float(row) if row.value else ""
            writer.writerow({sweep.parameter: place, "name": name, "value": value, **row.record()})
    return file.getvalue()


def as_latex(sweep: Sweep) -> str:
    """One `tabular` a panel. It needs no package."""
    parts = []
    for panel in sweep.panels():
        parameter = r"$\beta$" if sweep.parameter == "beta" else f"${sweep.parameter}$"
        head = [parameter, *(name.replace("_", r"\_") for name, _ in panel.columns)]
        rows = [head, *([_latex_number(cell) for cell in row] for row in sweep.cells(panel))]
        first, *rest = (" & ".join(row) + r" \\" for row in rows)
        lines = f"% {panel.title}", rf"\begin{{tabular}}{{{'r' * len(head)}}}", r"\hline", first, r"\hline", *rest
        parts.append("\n".join([*lines, r"\hline", r"\end{tabular}", ""]))
    return "\n".join(parts)


def _latex_number(cell: str) -> str:
    powers = re.sub(r"e\+?(-?[0-9]+)", r" \\times 10^{\1}", cell.replace("inf", r"\infty"))
    return "--" if cell == "-" else f"${powers}$"
