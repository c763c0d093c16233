"""A run of `check` as text. A line that starts with `file:line:` is one that editors and CI logs can link."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from textwrap import indent

from symbolic.checking.running import Row, Run, passes
from symbolic.settling.display import point_lines, reach
from symbolic.system.text import MEANINGS, SIDES, assignments, counted, plain, shortened, side_text

_SURVIVED = "survived a search (not proved)"
_LONGEST = 2000


def in_full(run: Run, out: Path) -> str:
    lines, explained = [], set[str]()
    for row in run.rows:
        row = row | {"read_as": _without_known(row["read_as"] or "", explained)}
        name = row["id"] if row["verdict"] != "unreadable" else row["label"]
        lines.append(
            ": ".join(filter(None, [_place(row), name, _outcome(row) + reach(row["verdict"], row.get("scope"))]))
        )
        lines += [f"    {line}" for detail in _details(row) for line in shortened(detail, _LONGEST).split("\n")]
    return "\n".join(map(plain, [*lines, "", *_summary(run, out)]))


def _without_known(read_as: str, explained: set[str]) -> str:
    """What a setting means is shown once."""
    parts = read_as.split("; ")
    kept = [part for part in parts if part not in explained]
    explained.update(part for part in parts if part.startswith("where the setting gives") or " has weight " in part)
    return "; ".join(kept)


def _place(row: Row) -> str:
    return str(row["file"]) if row["line"] is None else f"{row['file']}:{row['line']}"


def _outcome(row: Row) -> str:
    outcome = _SURVIVED if passes(row) and row["verdict"] == "unknown" else str(row["verdict"])
    return f"{outcome} as read in part" if row.get("ignored") and row["certificate"] else outcome


def _details(row: Row) -> Iterator[str]:
    if row["read_as"] and row["read_as"] != row.get("statement", "").replace("\n", "; "):
        yield f"read as: {row['read_as']}"
    for remark in row.get("ignored", ()):
        yield f"read without the words: {remark}"
    if row.get("statement"):
        yield "the kernel checked:\n" + indent(row["statement"], "  ")
    if witness := row.get("witness"):
        text = ", ".join(point_lines(witness))
        yield f"{'counterexample' if row['verdict'] == 'refuted' else 'no value at'}: {text}"
    if outcome := row.get("outcome"):
        yield f"at the outcome {assignments(outcome)}"
    sides = row.get("sides", ()) if row["verdict"] != "proved" else ()
    ends = [{_rounded(side["lo"]), _rounded(side["hi"])} for side in sides if "lo" in side]
    are_apart = len(set[str]().union(*ends)) == sum(map(len, ends)) == len(ends)
    for side in sides:
        yield _side(side, are_apart)
    if row["verdict"] == "vacuous":
        yield MEANINGS["vacuous"]
    if "threshold" in row:
        yield f"large means at least {row['threshold']}"
    if row.get("assumes"):
        yield f"it assumes: {', '.join(row['assumes'])}"
    if "message" in row:
        yield row["message"]
    if "open" in row:
        yield f"still open: {'; '.join(row['open'])}"
    yield from (f"proved with one more given: {given}" for given in row.get("suffices", ()))
    if row.get("survived") and "expect" not in row:
        in_list = row["file"].lower().endswith(".toml")
        yield "to let this pass, add " + ('expect = "survives"' if in_list else "`; expect survives` to the mark")


def _rounded(end: str) -> str:
    return f"{Decimal(end):.12g}"


def _side(side: dict[str, str], are_apart: bool) -> str:
    """An enclosure is given in full unless twelve digits are certain, and tell the sides apart."""
    named = f"{SIDES[side['label']]}: {side['side']}"
    if "skipped" in side:
        return f"{named} was skipped: {side['skipped']}"
    if "lo" not in side or len(side.get("exact", "-" * 61)) <= 60:
        about = {"decimal": f"{Decimal(side['lo']):.12g}"} if "lo" in side and "/" in side["exact"] else {}
        return side_text(side | about)
    return f"{named}, about {_rounded(side['lo'])}" if are_apart else f"{named} lies in [{side['lo']}, {side['hi']}]"


def _titled(row: Row) -> str:
    return f"{_place(row)} ({row['label']})" if row["label"] else _place(row)


def _summary(run: Run, out: Path) -> Iterator[str]:
    if run.head["displays"] is not None:
        yield f"Checked {run.head['displays_checked']} of {counted(run.head['displays'], 'display')}."
    counts = Counter(map(_outcome, run.rows))
    del counts["unreadable"]
    if counts:
        noun = "claim" if run.head["displays"] is None else "link"
        yield f"{counted(counts.total(), noun)}: {', '.join(f'{count} {name}' for name, count in counts.items())}."
    if partly := [row for row in run.rows if row.get("ignored")]:
        yield f"Read in part: {counted(len(partly), 'link')} with words that may change the meaning."
        yield from (f"    {_titled(row)}: {shortened('; '.join(row['ignored']), _LONGEST)}" for row in partly)
    if unreadable := [row for row in run.rows if row["verdict"] == "unreadable"]:
        yield f"Not checked: {counted(len(unreadable), 'marked place')} that could not be read."
        yield from (f"    {_titled(row)}" for row in unreadable)
    if unmarked := run.head.get("unchecked"):
        yield f"Not checked: {counted(len(unmarked), 'display')} with no mark."
        yield from (f"    {_titled(row)}" for row in unmarked)
    if kept := [row for row in run.rows if row["certificate"]]:
        replayed = sum(row["replayed"] for row in kept)
        yield f"Certificates in {out}: {len(kept) - replayed} new, {replayed} replayed."
