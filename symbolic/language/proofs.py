"""Reads a proof in text: a list of claims, each with the lemmas that give it. docs/proofs.md is the manual."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, NoReturn

from symbolic.language.statements.lines import split
from symbolic.system.text import shortened

MAX_CLAIMS = 500
_LABEL = r"[A-Za-z][\w./-]{0,99}"
_LABELLED = re.compile(rf"({_LABEL}):(?:\s+|$)(.*)")
_RELATION = r"<=(?!>)|>=|(?<![<>!=:])=(?![>=])|(?<![<-])<(?![<=])|(?<![=>-])>(?!=)|≤|≥|\\[lg]eq?\b"
_USE = re.compile(rf"({_LABEL})(?:\s*\((.*)\))?")
_ARGUMENT = re.compile(r"(\w+)\s*=\s*(\S.*)")
_QUANTIFIERS = re.compile(r"(?:\s*(?:forall|∀|\\forall)[^:]*:)*")


class Use(NamedTuple):
    """An earlier claim by its label, or a certificate that ships by its id; and values for some of its variables."""

    name: str
    values: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Step:
    line: int
    label: str
    claim: str
    given: tuple[str, ...]
    by: tuple[Use, ...] = ()


class _Line(NamedTuple):
    number: int
    text: str
    indented: bool


def _lines(text: str) -> list[_Line]:
    """Without comments. An indented line that starts nothing new goes on from the one before."""
    found: list[_Line] = []
    for number, raw in enumerate(text.splitlines(), 1):
        if line := re.sub(r"(^|\s)#.*", "", raw).strip():
            indented = raw[0].isspace()
            if found and indented and not re.match(rf"(given|by)\s|{_RELATION}", line):
                found[-1] = found[-1]._replace(text=f"{found[-1].text} {line}")
            else:
                found.append(_Line(number, line, indented))
    return found


def read_proof(text: str, file: str) -> list[Step]:
    """Raises `ValueError` with the line and the cause. The formulas stay text."""
    steps: list[Step] = []
    given: tuple[str, ...] = ()

    def refuse(cause: str) -> NoReturn:
        raise ValueError(f"{file}:{line.number}: {cause}")

    for line in _lines(text):
        keyword, rest = (*line.text.split(maxsplit=1), "")[:2]
        if keyword == "given" and not line.indented:
            given = (*given, *split(r";\s*", rest))
        elif keyword in ("given", "by"):
            if not steps or not rest:
                refuse(f"type a claim before this line, and what it needs after `{keyword}`")
            last = steps.pop()
            more = split(r";\s*", rest) if keyword == "given" else []
            uses = [_use(each, refuse) for each in split(r",\s*", rest)] if keyword == "by" else []
            steps.append(replace(last, given=(*last.given, *more), by=(*last.by, *uses)))
        elif re.match(_RELATION, line.text):
            if not steps:
                refuse("this goes on from the claim before it, and there is none; type its left side")
            steps.append(Step(line.number, "", f"{_last_side(steps[-1].claim, refuse)} {line.text}", steps[-1].given))
        else:
            label, claim = found.groups() if (found := _LABELLED.fullmatch(line.text)) else ("", line.text)
            if label and any(step.label == label for step in steps):
                refuse(f"an earlier claim is called {label} too; rename one")
            steps.append(Step(line.number, label, claim, given))
        if len(steps) > MAX_CLAIMS:
            refuse(f"the limit is {MAX_CLAIMS} claims; split the proof")
    if not steps:
        raise ValueError(f"{file}: it holds no claim; type one a line")
    return steps


def _use(text: str, refuse: Callable[[str], NoReturn]) -> Use:
    if not (found := _USE.fullmatch(text.strip())):
        refuse(f"type a label or an id in place of {shortened(text, 40)!a}, as in `by library/hoeffding(a = 0)`")
    values = [_ARGUMENT.fullmatch(each.strip()) for each in split(r",\s*", found[2])] if found[2] else []
    if not all(values):
        refuse(f"type each value for {found[1]} with its name, as in `{found[1]}(sigma = 1/2)`")
    return Use(found[1], tuple((value[1], value[2]) for value in values if value))


def _last_side(claim: str, refuse: Callable[[str], NoReturn]) -> str:
    """What a line that starts with a relation goes on from, under the same quantifiers."""
    start = found.end() if (found := _QUANTIFIERS.match(claim)) else 0
    sides = split(_RELATION, claim[start:])
    if len(sides) < 2 or split(r"=>|⇒|\b(?:and|or|not|surely)\b|\\[A-Za-z{]|[{}$]", claim[start:])[1:]:
        refuse("this can go on only from a relation in plain text; type its left side too")
    return f"{claim[:start]} {sides[-1].strip()}".strip()
