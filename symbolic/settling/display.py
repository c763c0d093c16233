"""An answer as text."""

import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from symbolic.settling.outcome import Outcome
from symbolic.settling.searches.display import problem_file, statement_lines
from symbolic.system.text import MEANINGS, assignments, plain, shortened, side_text

_LONGEST_VALUE = 400
_LONGEST_LINE = 240


def is_problem(witness: dict[str, Any]) -> bool:
    """The value of a variable is always text."""
    return isinstance(witness.get("n"), int)


def verdict_text(found: Outcome) -> str:
    return f"{found.verdict} in {found.seconds:.2f} s{reach(found.verdict, found.scope)}"


def reach(verdict: str, scope: str | None) -> str:
    return ", for finite spaces" if verdict in ("proved", "conditional") and scope == "general" else ""


def _side_text(side: dict[str, str]) -> str:
    """An enclosure is shown by its middle, unless the exact value is a whole number."""
    if "lo" in side and "/" in side.get("exact", "/"):
        side = side | {"decimal": f"{(Decimal(side['lo']) + Decimal(side['hi'])) / 2:.12g}"}
    return side_text(side)


def point_lines(point: dict[str, Any]) -> Iterator[str]:
    if is_problem(point):
        yield json.dumps(point)
        return
    for name, value in point.items():
        if isinstance(value, dict):
            yield from (f"Pr({name} = {row}) = {p}" for row, p in value.items())
        else:
            yield shortened(f"{name} = {value}", _LONGEST_VALUE)


def _section(title: str, rows: Iterable[str]) -> list[str]:
    body = [f"  {row}" for row in rows]
    return ["", title, *body] if body else []


def _joined(lines: Iterable[str]) -> str:
    return "\n".join(plain(part) for line in lines for part in line.split("\n"))


def in_full(found: Outcome) -> str:
    lines = [f"Read as: {found.read_as}"] if found.read_as else []
    if found.lines and len(found.read_as or "") > _LONGEST_LINE:
        lines = ["Read as:", *statement_lines(found)]
    lines.append(f"Verdict: {verdict_text(found)} ({MEANINGS[found.verdict]})")
    lines += [f"It assumes: {', '.join(found.assumes)}"] if found.assumes else []
    lines += [found.message] if found.message else []
    lines += [f"Large means: at least {found.threshold}"] if found.threshold else []
    title = "Counterexample" if found.verdict == "refuted" else "A point with no value"
    witness = found.witness or {}
    lines += _section(title, problem_file(witness).split("\n") if is_problem(witness) else point_lines(witness))
    at = f" at the outcome {assignments(found.outcome)}" if found.outcome else ""
    lines += _section(f"The sides{at}", map(_side_text, found.sides)) or (["", f"It fails{at}"] if at else [])
    lines += _section(
        "Why" if found.witness is not None else "Proof", (f"{n}. {s}" for n, s in enumerate(found.steps, 1))
    )
    lines += _section("The givens can be met", filter(None, [", ".join(point_lines(found.example or {}))]))
    lines += [*_section("Still open", found.open), *_section("It is proved with one more given", found.suffices)]
    return _joined([*lines, *_section("Tried", found.tried)])


def in_brief(found: Outcome) -> str:
    details = [found.read_as or ""] * (found.verdict != "error") + [found.message or ""]
    details += [f"at {', '.join(point_lines(found.witness))}"] if found.witness else []
    details += [f"large means at least {found.threshold}"] if found.threshold else []
    details += [f"still open: {'; '.join(found.open)}"] if found.open else []
    details += [f"proved with one more given: {given}" for given in found.suffices]
    rows = (f"  {row}" for detail in details for row in detail.splitlines())
    return _joined([f"{plain(found.id)}: {verdict_text(found)}", *rows])
