"""The lines of a printed statement, each as a label and its mathematics. A line that cannot be read stays text."""

import re
from html import escape

from symbolic.kernel.statements import TOTAL
from symbolic.language.typeset.boxes import BREAK, FIRST_BREAK, Box, html, infix, leaf, row, upright, word
from symbolic.language.typeset.layout import Layout, operator
from symbolic.language.typeset.names import type_box
from symbolic.language.typeset.reading import NotTypeset, read_type
from symbolic.system.text import plain

_LONGEST = 20_000
"""A longer line stays text."""
_LONG_VALUE = 240
_SETS = {"real": "ℝ", "integer": "ℤ", "Boolean": "Bool"}
_COMMA, _SEMICOLON = (leaf("mo", sign, 'lspace="0" rspace="0.4em"') for sign in ",;")


def as_text(text: str) -> str:
    return f'<code class="ts-text">{escape(plain(text))}</code>'


def formula(text: str, layout: Layout) -> str:
    try:
        return html(layout.text(text)) if len(text) <= _LONGEST else as_text(text)
    except NotTypeset:
        return as_text(text)


def statement(text: str) -> str:
    layout = Layout(text)
    *setting, conclusion = re.split(r"\n(?!and )", text)
    lines = [_line(line, layout) for line in setting]
    lines.append(_row("then" * bool(setting), formula(conclusion.replace("\n", " "), layout), " ts-conclusion"))
    return f'<div class="ts-statement">{"".join(lines)}</div>'


def _row(label: str, body: str, kind: str = "") -> str:
    head = f'<span class="ts-label">{escape(label)}</span>' if label else ""
    return f'<div class="ts-line{kind}">{head}<div class="ts-body">{body}</div></div>'


def _line(line: str, layout: Layout) -> str:
    label = "for all" if line.startswith("for all ") else re.split("[ ,]", line)[0]
    rest = line[len(label) :].lstrip(", ")
    if label == "with" and len(rest) > _LONG_VALUE:
        name, _, value = rest.partition(" = ")
        summary = f"{formula(name, layout)} (a long value)"
        typeset = _body(label, rest, layout) if value[0] != "[" else as_text(rest)
        return _row(label, f"<details><summary>{summary}</summary>{typeset}</details>")
    return _row(label, _body(label, rest, layout))


def _body(label: str, text: str, layout: Layout) -> str:
    try:
        return html(_box(label, text, layout)) if len(text) <= _LONGEST else as_text(text)
    except NotTypeset:
        return as_text(text)


def _box(label: str, text: str, layout: Layout) -> Box:
    if label == "for all":
        first, *rest = (_declaration(part, layout) for part in text.split("; "))
        return row([first, *(row([_SEMICOLON, FIRST_BREAK, box]) for box in rest)])
    if label == "with":
        value, _, type_ = text.rpartition(", in ")
        return row([layout.text(value), _COMMA, FIRST_BREAK, word("in "), type_box(read_type(type_))])
    if label == "assuming":
        name, _, assumed = text.partition(": ")
        return row([word(f"{name}: "), FIRST_BREAK, layout.text(assumed)])
    if label == "given" and (found := re.fullmatch(r"(large\(\S+?\))(?: \(from (.*) on\))?(, .*)?", text)):
        start = [FIRST_BREAK, word(" (from "), layout.text(found[2]), word(" on)")] if found[2] else []
        return row([layout.text(found[1]), *start, *_prose(found[3] or "")])
    if label == "given" and (found := re.fullmatch(r"(.*)( \((?:so that each|the givens are) [^()]*\))", text)):
        return row([layout.text(found[1]), *_prose(found[2])])
    if found := re.fullmatch(r"(the conclusion counts as .*? only if )(.*)", text):
        return row([*_prose(found[1]), layout.text(found[2])])
    if f"{label} {text}" == TOTAL:
        return row(_prose(text))
    return _where(text, layout) if label == "where" else layout.text(text)


def _prose(text: str) -> list[Box]:
    return [box for part in re.findall(r"\s*\S+\s*", text) for box in (BREAK, word(part))]


def _declaration(text: str, layout: Layout) -> Box:
    found = re.fullmatch(r"(\(.*\)|finite-valued random|\w+) (.*)", text)
    if not found:
        raise NotTypeset
    kind, names = found.groups()
    if kind in ("type", "finite"):
        return row([word(f"{kind} "), type_box(read_type(names))])
    if kind == "finite-valued random":
        return row([word(f"{kind} "), BREAK, layout.text(names)])
    if kind in _SETS:
        return row([layout.text(names), infix("∈"), upright(_SETS[kind])])
    return row([layout.text(names), infix("∈"), type_box(read_type(kind[1:-1]))])


def _where(text: str, layout: Layout) -> Box:
    if found := re.fullmatch(r"(under [^(]*, )?(\([A-Z(), ]*\)) has weight (.*)", text):
        marked = [row([operator(name), _COMMA]) for name in re.findall(r"\w+~", found[1] or "")]
        under = [word("under "), *marked[:-1], word("and "), marked[-1], FIRST_BREAK] if marked else []
        return row([*under, layout.text(found[2]), word(" has weight "), FIRST_BREAK, layout.text(found[3])])
    head, _, body = text.partition(" = ")
    start = []
    if found := re.fullmatch(r"(at any types with )(.*\)), ([^ (]+\([^()]*\))", head):
        start, head = [word(found[1]), BREAK, layout.text(found[2]), _COMMA, FIRST_BREAK], found[3]
    return row([*start, layout.text(head), FIRST_BREAK, infix("≔"), BREAK, layout.text(body)])
