"""One claim in full: as a record, and that record in the terminal."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from symbolic.settling.explaining import outline, values
from symbolic.settling.explaining.sentences import Citation
from symbolic.settling.replaying import Result
from symbolic.system.terminal import text, verdict
from symbolic.system.text import MEANINGS, assignments, counted, plain, shortened, side_text

_EVIDENCE = {"derivation": "Derived by SymPy", "values": "Values", "z3": "Z3", "monte_carlo": "Monte Carlo"}
_MOST_LINES, _LONGEST_LINE, _LONGEST_VALUE = 40, 1000, 240


def record(result: Result, every_step: bool) -> dict[str, Any]:
    found = result.record()
    if checked := result.checked:
        found |= {"witness": values.witness(checked)} | values.evaluated(checked)
        steps = outline.outline(checked)
        found |= {"steps": [step.sentence for step in steps], "outline": outline.record(checked, steps)}
        found["outline"] |= outline.every_step(checked) if every_step else {}
        found |= {key: result.unchecked(key) for key in ("about", "evidence")}
    return found


def _section(out: Console, title: str, rows: Iterable[Text]) -> None:
    if body := list(rows):
        out.print()
        out.print(text(title, "bold"))
        for row in body:
            out.print(Padding(row, (0, 0, 0, 2), expand=False))


def _free_text(value: Any) -> list[Text]:
    """Any JSON value, as a bounded number of bounded lines."""

    def fields(entry: Any) -> list[str]:
        return [f"{plain(k)}: {plain(v)}" for k, v in entry.items()] if isinstance(entry, dict) else [plain(entry)]

    rows = ["; ".join(fields(entry)) for entry in value] if isinstance(value, list) else fields(value)
    rest = [f"and {len(rows) - _MOST_LINES} more; --json prints them all"] if len(rows) > _MOST_LINES else []
    return [text(shortened(row, _LONGEST_LINE)) for row in [*rows[:_MOST_LINES], *rest]]


def _cut(line: str, full: bool) -> Text:
    """For a line that gives a variable its value, which may be a long table."""
    if full or len(line) <= _LONGEST_VALUE:
        return text(line)
    return text(shortened(line, _LONGEST_VALUE)) + text(" (--full prints the rest)", "dim")


def _proof(out: Console, found: dict[str, Any], full: bool) -> None:
    proof = found["outline"]
    title = {"refuted": "Counterexample", "undefined": "A point with no value"}.get(found["verdict"])
    witness = (_cut(f"{name} = {value}", full) for name, value in found["witness"].items())
    _section(out, title or "A point that meets the givens", witness)
    _section(out, "It fails at", [_cut(assignments(found["outcome"]), full)] if found["outcome"] else [])
    _section(out, "The sides, as the kernel evaluates them", (text(side_text(s)) for s in found["sides"]))
    rows = [text(f"{n}. {step}") for n, step in enumerate(found["steps"], 1)]
    if (total := proof["checked_steps"]) and not full:
        rows.append(text(f"The kernel checked {counted(total, 'step')}; --full prints each.", "dim"))
    _section(out, "Proof outline", rows)
    cited = {piece.id: piece for step in found["steps"] for piece in step.pieces if isinstance(piece, Citation)}
    _section(out, "To see a lemma, show its id", (text(f"{id_}: {name}") for id_, name in cited.items()))
    if full and total:
        rules = ", ".join(f"{count} {rule}" for rule, count in proof["rules"].items())
        _section(out, "Every step", [text(f"{counted(total, 'checked step')}: {rules}."), *map(_step, proof["steps"])])


def _step(step: dict[str, Any]) -> Text:
    premises = f", from {', '.join(map(str, step['from']))}" if step["from"] else ""
    case = f", if {' and '.join(step['if'])}" if step["if"] else ""
    return text(f"{step['step']}. {step['shows']}{case}") + text(f"  [by {step['by']}{premises}]", "dim")


def _definitions(defined: list[dict[str, str]]) -> Iterator[Text]:
    for one in defined:
        yield Text.assemble(text(one["name"], "bold"), text(f": {one['about']}"))
        yield text(f"  {one['definition']}")


def print_definition(out: Console, found: dict[str, Any]) -> None:
    out.print(text(found["id"], "bold"))
    _section(out, "Definition", _definitions([found]))
    _section(out, "It uses", _definitions(found["definitions"]))


def print_claim(out: Console, found: dict[str, Any], full: bool) -> None:
    out.print(text(found["id"] if found["ships"] else found["path"], "bold"))
    if found["ships"]:
        out.print(text(f"{found['name']}: {found['summary']}"))
    elif found["verdict"] != "invalid":
        out.print("This file is not one of the certificates that ship with boundcert.")
    out.print(Text.assemble("Verdict: ", verdict(found["verdict"]), f" ({MEANINGS[found['verdict']]})"))
    if found["verdict"] == "invalid":
        out.print(text(found["message"]), soft_wrap=True)
        return
    out.print(text(f"Scope: {found['scope']} ({found['scope_text']})"))
    out.print(text(f"Assumes: {', '.join(found['assumes']) or 'nothing beyond the rules of the kernel'}"))
    *setting, conclusion = re.split(r"\n(?!and )", found["statement"])
    rows = [_cut(line, full) if line.startswith("with ") else text(line) for line in setting]
    _section(out, "Statement", [*rows, text(conclusion, "bold")])
    _section(out, "Definitions of the library", _definitions(found["definitions"]))
    _proof(out, found, full)
    if found["about"] is not None:
        title = "Description" if found["ships"] else "What the file says of itself"
        _section(out, f"{title} (not checked)", _free_text(found["about"]))
    evidence = found["evidence"]
    if isinstance(evidence, dict) and evidence.keys() <= _EVIDENCE.keys():
        for key, value in evidence.items():
            _section(out, f"{_EVIDENCE[key]} (recorded evidence, not replayed)", _free_text(value))
    elif evidence is not None:
        _section(out, "Recorded evidence (not replayed)", _free_text(evidence))


def print_item(out: Console, found: dict[str, Any]) -> None:
    """An item of the ledger that has no certificate of its own."""
    out.print(text(found["id"], "bold"))
    out.print(text(f"{found['name']}: {found['subject']}"))
    why = found["reason"] or (f"by {found['certificate']}" if found["certificate"] else "it claims nothing")
    only = f", {found['only']}" if found["only"] else ""
    out.print(Text.assemble("Status: ", verdict(found["status"]), text(f"{only} ({why})")))
    _section(out, "Errata", (text(f"{one['severity']}: {one['brief']}.") for one in found["findings"]))
    related = (Text.assemble(text(other["id"]), ": ", verdict(other["verdict"])) for other in found["related"])
    _section(out, "Certificates of its steps, instances and variants", related)
