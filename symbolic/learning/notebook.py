"""The table of `bounds` in Jupyter."""

from symbolic.language.typeset.cells import folded, markup, output, table, tag
from symbolic.learning.display import LAWS, SECTIONS, check, ratio, remark
from symbolic.learning.results import TRUTHS, Bounds, Row
from symbolic.learning.wording import tightness, with_fraction


def _value(row: Row) -> str:
    return with_fraction(row.value) if row.value else ""


def _bounds_on(found: Bounds, target: str, rows: list[Row]) -> str:
    truth = found.truths.get(target)
    body: list[list[str]] = [[tag("em", "the truth"), with_fraction(truth) if truth else "out of reach", "", "", ""]]
    for row in sorted(rows, key=tightness):
        note = remark(row, truth, row.description)
        body.append(
            [row.name, _value(row), ratio(row, truth), check(row), tag("b", note) if row.holds is False else note]
        )
    return table((markup("Bounds on ", tag("code", target)), "Value", "/ truth", "Check", ""), body)


def bounds_html(found: Bounds) -> str:
    computed = [row for row in found.values() if row.value]
    parts: list[str] = [tag("p", tag("strong", found.about))]
    for target in TRUTHS:
        if rows := [row for row in computed if row.bounds == target]:
            parts.append(_bounds_on(found, target, rows))
    for kind, title in (*SECTIONS.items(), ("tail", f"The tail, at delta = {found.delta}")):
        others = (row for row in computed if row.kind == kind and not row.bounds)
        parts.append(
            table((title, "Value", "Check", ""), ((r.name, _value(r), check(r), r.description) for r in others))
        )
    for name, law in found.laws.items():
        title = markup("The law of ", tag("code", LAWS[name]))
        parts.append(folded(title, table(("Value", "Probability"), ([*map(with_fraction, entry)] for entry in law))))
    skipped = [(row.name, row.skipped) for row in found.values() if row.skipped]
    skipped += [("the laws of the tail", found.laws_skipped)] if found.laws_skipped else []
    left_out = [(row.name, row.not_replayed) for row in computed if row.not_replayed]
    for title, reasons in (("Skipped", skipped), ("Not in the certificate", left_out)):
        parts.append(folded(f"{title} ({len(reasons)})", table(("Quantity", "Why"), reasons)))
    replayed = sum(row.replayed for row in computed)
    statement = markup(" ", tag("code", "boundcert verify FILE"), " prints the statement that it checked.")
    count = f"The kernel replayed {replayed} of these {len(computed)} values."
    return output(*parts, tag("p", count, statement if replayed else ""))
