"""The table that `bounds` prints."""

import re
from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table

from symbolic.learning.results import TRUTHS, Bounds, Enclosure, Law, Row
from symbolic.learning.wording import decimal, families, tightness, with_fraction
from symbolic.system.terminal import table, text
from symbolic.system.text import counted, shortened

_FIRST = " (for the first size)"
_SHORT_LAW = 5
_ROOM_FOR_NOTES = 100
LAWS = {"single_draw": "R - r_S", "given_sample": "E[R - r_S | S]"}
SECTIONS = {
    "defined": "Your quantities",
    "not a bound": "Not bounds: these can lie below the truth",
    "catalogue": "Risks and informations",
}


def print_bounds(out: Console, found: Bounds, every: bool) -> None:
    """Unless `every` is set, a family in the subset size m is shown by its tightest member."""
    out.print(text(found.about, "bold"))
    computed = [row for row in found.values() if row.value]
    for target in TRUTHS:
        if rows := [row for row in computed if row.bounds == target]:
            _print_group(out, found, target, rows, every)
    for kind, title in (*SECTIONS.items(), ("tail", f"The tail, at delta = {found.delta}")):
        if rows := [row for row in computed if row.kind == kind and not row.bounds]:
            made = _table(title, ratio=False)
            for row in rows:
                _add(out, made, row, [], row.description)
            out.print("", made)
    for name, law in found.laws.items():
        out.print(text(f"The law of {LAWS[name]}: {_law(law)}"))
    if found.laws_skipped:
        out.print(text(f"The laws of the tail were skipped: {found.laws_skipped}"))
    _print_reasons(out, "Skipped", [(row, row.skipped) for row in found.values() if row.skipped])
    _print_reasons(out, "Not in the certificate", [(row, row.not_replayed) for row in computed if row.not_replayed])
    out.print()
    if not every and any(len(members) > 1 for members in families(row for row in computed if row.bounds).values()):
        out.print("Each family in the subset size m is shown by its tightest member; --all shows the others.")
    replayed = sum(row.replayed for row in computed)
    if replayed:
        rest = len(computed) - replayed
        out.print(f"The kernel replayed {counted(replayed, 'value')}; {rest or 'none'} only enclosed.")
        out.print("`boundcert verify FILE` prints the statement that it checked.")
    elif computed:
        hint = "" if any(row.not_replayed for row in computed) else " --out FILE has it replay what it can."
        out.print(f"Every value is only enclosed: the kernel replayed none.{hint}")


def _table(title: str, ratio: bool) -> Table:
    made = table(title, "Value", *(["/ truth"] if ratio else []), "Check", "", wide="")
    made.columns[0].max_width, made.columns[0].min_width = 44, 26
    made.columns[1].max_width = 26
    return made


def _add(out: Console, made: Table, row: Row, ratios: list[str], note: str) -> None:
    style = "bold red" if row.holds is False else "bold" if row.kind == "defined" else ""
    note = shortened(note, 120) if out.width >= _ROOM_FOR_NOTES or note != row.description else ""
    cells = row.name, with_fraction(row.value) if row.value else "", *ratios, check(row)
    made.add_row(*(text(cell, style) for cell in cells), text(note, style or "dim"))


def _print_group(out: Console, found: Bounds, target: str, rows: Sequence[Row], every: bool) -> None:
    truth = found.truths.get(target)
    made = _table(f"Bounds on {target}", ratio=True)
    source = found.get(TRUTHS[target])
    checked = "" if not truth else "replayed" if source and source.replayed else "enclosed"
    made.add_row("the truth", with_fraction(truth) if truth else "out of reach", "", checked, style="green")
    groups = [[row] for row in rows] if every else list(families(rows).values())
    for row, *others in sorted(groups, key=lambda members: tightness(members[0])):
        note = f"best of {len(others) + 1} sizes" if others else row.description
        _add(out, made, row, [ratio(row, truth)], remark(row, truth, note))
    out.print("", made)


def check(row: Row) -> str:
    return "replayed" if row.replayed else "trusted" if "on trust" in row.method else "enclosed"


def remark(row: Row, truth: Enclosure | None, otherwise: str) -> str:
    if row.kind == "defined" and row.holds is None:
        return "too close to tell" if truth else "not compared"
    return "BELOW THE TRUTH" if row.holds is False else otherwise


def ratio(row: Row, truth: Enclosure | None) -> str:
    if not truth or not row.value or not (truth.lo > 0 and 0 < float(truth) and truth.hi < truth.lo * 1001 / 1000):
        return ""
    times = float(row) / float(truth)
    return f"{times:.3f}" if 0.1 <= times < 10 else f"{times:.3g}"


def _law(law: Law) -> str:
    if len(law) > _SHORT_LAW:
        return f"{len(law)} values from {decimal(law[0][0], 4)} to {decimal(law[-1][0], 4)}; --json lists them"
    return ", ".join(f"{_brief(value)} with probability {_brief(chance)}" for value, chance in law)


def _brief(value: Enclosure) -> str:
    return with_fraction(value).rpartition(" = ")[2]


def _print_reasons(out: Console, title: str, reasons: Sequence[tuple[Row, str]]) -> None:
    """One line a reason. The members of a family whose reasons differ only in a figure share their first one's."""
    groups: dict[tuple[str, str], list[Row]] = {}
    wording: dict[tuple[str, str], str] = {}
    for row, reason in reasons:
        key = next(iter(families([row]))), re.split(r"[0-9]|thousands", reason)[0]
        groups.setdefault(key, []).append(row)
        if wording.setdefault(key, reason) != reason and not wording[key].endswith(_FIRST):
            wording[key] += _FIRST
    lines: dict[str, list[str]] = {}
    for key, rows in groups.items():
        lines.setdefault(wording[key], []).append(rows[0].name if len(rows) == 1 else f"{key[0]}/m={_sizes(rows)}")
    if lines:
        out.print("", text(title, "bold"), sep="\n")
    for reason, names in lines.items():
        out.print(Padding(text(f"{', '.join(names)}: {reason}"), (0, 0, 0, 2), expand=False))


def _sizes(rows: Sequence[Row]) -> str:
    """As in `2..5,9`."""
    sizes = {int(row.name.rpartition("=")[2]) for row in rows}
    firsts, lasts = (sorted(m for m in sizes if m + step not in sizes) for step in (-1, 1))
    return ",".join(f"{a}..{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))


def print_catalogue(out: Console, entries: Sequence[dict[str, str | None]]) -> None:
    for entry in entries:
        out.print(text(f"{entry['name']}  ", "bold").append_text(text(entry["description"], "not bold")))
        for key in ("bounds", "formula", "conditions", "source"):
            if entry[key]:
                out.print(text(f"  {key:<11}{entry[key]}"), soft_wrap=True)
