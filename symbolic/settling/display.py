"""An answer as text."""

from collections.abc import Iterable, Iterator
from typing import Any

from symbolic.settling.answer import Answer
from symbolic.system.text import MEANINGS, plain, shortened, side_text

_LONGEST_VALUE = 400


def point_lines(point: dict[str, Any]) -> Iterator[str]:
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


def in_full(found: Answer) -> str:
    lines = [f"Read as: {found.read_as}"] if found.read_as else []
    lines.append(f"Verdict: {found.verdict} in {found.seconds:.2f} s ({MEANINGS[found.verdict]})")
    lines += [f"Large means: at least {found.threshold}"] if found.threshold else []
    title = "Counterexample" if found.verdict == "refuted" else "A point with no value"
    lines += _section(title, point_lines(found.witness or {}))
    lines += _section("The sides", map(side_text, found.sides))
    lines += _section(
        "Why" if found.witness is not None else "Proof", (f"{n}. {s}" for n, s in enumerate(found.steps, 1))
    )
    lines += _section("The givens can be met", filter(None, [", ".join(point_lines(found.example or {}))]))
    return _joined([*lines, *_section("Still open", found.open), *_section("Tried", found.tried)])


def in_brief(found: Answer) -> str:
    details = [found.message or found.read_as or ""]
    details += [f"at {', '.join(point_lines(found.witness))}"] if found.witness else []
    details += [f"large means at least {found.threshold}"] if found.threshold else []
    details += [f"still open: {'; '.join(found.open)}"] if found.open else []
    rows = (f"  {row}" for detail in details for row in detail.splitlines())
    return _joined([f"{plain(found.id)}: {found.verdict} in {found.seconds:.2f} s", *rows])
