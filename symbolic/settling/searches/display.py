"""The result of a search, as text."""

import json
from collections.abc import Sequence
from decimal import Decimal
from math import ceil
from textwrap import wrap
from typing import Any

from symbolic.settling.outcome import Outcome
from symbolic.settling.searches.result import Search
from symbolic.system.text import counted, plain

_WIDTH = 110


def in_full(found: Search) -> str:
    body = unsettled(found) if found.witness is None else _refuted(found, found.witness)
    return "\n".join([f"{found.verdict}:", *statement_lines(found), "", *body])


def statement_lines(found: Outcome) -> list[str]:
    return ["  " + plain(f"{keyword} {body}".lstrip()) for keyword, body in found.lines]


def plan_text(plan: dict[str, Any]) -> str:
    """A sentence, without its capital and its full stop."""
    parts = ", ".join(map(_part, plan["parts"]))
    if plan["finished"]:
        return f"the plan was finished: {parts}"
    if not parts:
        return "no plan was made"
    return f"the plan was not finished ({plan['done']} of its {counted(plan['tasks'], 'task')} ended): {parts}"


def _part(part: dict[str, Any]) -> str:
    noun = {"tables": "tables of every family in {}", "closed forms": "closed forms of {}"}.get(part["part"], "{}")
    unit = {"tables": "size", "closed forms": "larger learner"}.get(part["part"], "structured learner")
    return f"{noun.format(counted(part['count'], unit))} (n {_span(part['n'])}, symbols {_span(part['symbols'])})"


def _span(ends: Sequence[int]) -> str:
    return " to ".join(map(str, dict.fromkeys(ends)))


def problem_file(problem: dict[str, Any]) -> str:
    """JSON with a line for each key, or for each row of a wide table."""

    def entry(key: str, value: Any) -> str:
        text = json.dumps(value)
        if len(text) > _WIDTH and isinstance(value, list) and isinstance(value[0], list):
            text = "[\n" + ",\n".join(f"    {json.dumps(row)}" for row in value) + "\n  ]"
        return f'  "{key}": {text}'

    return "{\n" + ",\n".join(entry(*item) for item in problem.items()) + "\n}"


def _refuted(found: Search, problem: dict[str, Any]) -> list[str]:
    lines = [
        f"The kernel refuted that statement with this counterexample ({found.seconds:.1f} s):",
        "",
        problem_file(problem),
        "",
    ]
    if found.outcome:
        at = ", ".join(f"{name} = {value}" for name, value in found.outcome.items())
        lines.append(f"At the outcome {at}, which has positive probability{':' if found.sides else '.'}")
    middles = [(Decimal(side["lo"]) + Decimal(side["hi"])) / 2 for side in found.sides]
    digits = next((d for d in (6, 12, 24) if len({f"{x:.{d}g}" for x in middles}) > 1), 6)
    for name, side, middle in zip(("left: ", "right:"), found.sides, middles, strict=False):
        about, exact = f"{middle:.{digits}g}", side.get("exact", "")
        value = f"is about {about}" if not 0 < len(exact) < 40 else f"= {exact}" + f", about {about}" * ("/" in exact)
        lines.append(f"  {name} {plain(side['side'])}" + ("" if side["side"] == exact else f" {value}"))
    return lines


def unsettled(found: Search) -> list[str]:
    searched = found.searched
    ended = "before the interruption, after" if found.interrupted else "in"
    lines = [f"No counterexample was confirmed {ended} {found.seconds:.1f} s. That does not show that the claim holds."]
    lines += wrap(f"T{plan_text(found.plan)[1:]}.", _WIDTH) if found.plan.get("parts") else []
    if found.plan.get("done", 0) < found.plan.get("tasks", 0) and not found.interrupted:
        lines.append("A longer timeout would get further.")
    if searched["restrictions"]:
        kept = (name if value is True else f"{name} = {value}" for name, value in searched["restrictions"].items())
        lines.append(f"Restricted to: {', '.join(kept).replace('_', '-')}.")
    if searched["families"]:
        lines += ["", *_table(searched["families"])]
    if searched["undefined"]:
        lines.append(f"On {searched['undefined']:,} of these a side is undefined or infinite, so they test nothing.")
    if case := found.closest:
        left, right = ("not finite" if case[side] is None else f"{case[side]:.6g}" for side in ("left", "right"))
        lines += ["", f"The closest case, in floats, has left side {left} and right side {right}:", ""]
        lines.append(problem_file(case["problem"] | case.get("parameters", {})))
    if found.factor is not None:
        factor = ceil(found.factor * 10**4 - 1e-5) / 10**4 if abs(found.factor) < 1e9 else found.factor
        lines += ["", f"On these problems, the least factor on the bounding side that also survives is {factor:g}."]
    return lines


def _table(families: dict[str, Any]) -> list[str]:
    sizes = ("n", "symbols", "hypotheses")
    rows: list[tuple[str, ...]] = [("Searched", "problems", *sizes)]
    for name, tally in families.items():
        spans = (_span(tally[size]) for size in sizes)
        rows.append((name, f"{tally['problems']:,}", *spans))
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]
