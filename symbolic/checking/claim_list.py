"""Reads a TOML list of claims."""

import re
import tomllib
from dataclasses import fields, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from symbolic.checking.entries import Entry
from symbolic.learning.problems.problem import Problem
from symbolic.learning.problems.problem_files import load_problem
from symbolic.learning.problems.reading import problem_from
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.settling.keys import meant_key
from symbolic.settling.questions import Question, lost_backslash
from symbolic.settling.runner import check_timeout
from symbolic.settling.searches.running import sizes
from symbolic.system.fields import check_keys, nearest, refuse, shown
from symbolic.system.files import read_text

MAX_FILE_BYTES = 5_000_000
MAX_CLAIMS = 10_000
_RESTRICTIONS = {field.name: isinstance(field.default, bool) for field in fields(Restrictions)}
"""Whether each is true or false, and not a range of sizes."""
_KEYS = {
    "certificate": ("certificate", "statement"),
    "search": ("search", "expect", "timeout", *_RESTRICTIONS),
    "value": ("problem", "claim", "timeout"),
    "inequality": ("claim", "given", "integers", "timeout"),
}
"""An entry is of the first kind whose first key it has."""
_COMMON = ("id", "note")
_HEADER = re.compile(r"""[ \t]*\[\[[ \t]*["']?claim["']?[ \t]*\]\]""")
_QUOTES = "put LaTeX in single quotes, as in '\\frac{1}{2}'"


def read_list(path: Path) -> list[Entry]:
    """Raises `ValueError` with the file, the line and the cause. The claims' own texts are read later."""
    text = re.sub(r"\r\n?", "\n", read_text(path, MAX_FILE_BYTES)).rstrip("\x1a")
    try:
        tables = _tables(text)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    starts = [number for number, line in enumerate(text.split("\n"), 1) if _HEADER.match(line)]
    entries: dict[str, Entry] = {}
    for index, table in enumerate(tables):
        line = starts[index] if len(starts) == len(tables) else None
        entry = Entry(f"claim-{index + 1}", "inequality", str(path), line)
        try:
            entry = replace(entry, id=_id(table.get("id", entry.id)))
            if entry.id in entries:
                refuse("", "an earlier claim has this id")
            entries[entry.id] = _entry(entry, table, path.parent)
        except ValueError as error:
            raise ValueError(f"{entry.place}: {entry.id}: {error}") from None
    return list(entries.values())


def _tables(text: str) -> list[dict[str, Any]]:
    try:
        data = tomllib.loads(re.sub(r"(?m)^```.*", "", text), parse_float=Decimal)  # as pasted from Markdown
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"not valid TOML: {error}{_advice(text, str(error))}") from None
    except RecursionError:
        raise ValueError("the brackets are nested too deeply") from None
    except ArithmeticError:
        raise ValueError("a number is too large") from None
    tables = data.get("claim", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        refuse("", "start each claim with the line [[claim]], in double brackets")
    for key in data.keys() - {"claim"}:
        if isinstance(data[key], list | dict) and key not in ("given", "integers"):
            refuse("", f"unknown key {shown(key)}; {nearest(key, ['claim'])}")
        refuse("", f"the key {shown(key)} stands above the first [[claim]], so it belongs to no claim")
    if len(tables) > MAX_CLAIMS:
        refuse("", f"the file holds more than the limit of {MAX_CLAIMS:,} claims")
    return tables


def _advice(text: str, error: str) -> str:
    number = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(number[1]) - 1] if number else ""
    if re.match(r"\s*\{", text):
        return "; for claims in JSON, use `boundcert prove --file`"
    if re.search("[“”‘’]", line):
        return "; use straight quotes"
    if "\xa0" in line:
        return "; replace the no-break spaces by plain ones"
    return (
        f"; {_QUOTES}" if "\\" in line else '; put a fraction in quotes, as in "1/3"' * bool(re.search(r"\d/\d", line))
    )


def _id(value: object) -> str:
    text = str(value).strip() if type(value) in (str, int, Decimal) else ""
    if not 0 < len(text) <= 200 or not text.isprintable():
        refuse("id", "expected 1 to 200 printable characters")
    return text


def _text(table: dict[str, Any], key: str) -> str:
    if key not in table:
        refuse("", f"the key {shown(key)} is missing")
    if not isinstance(table[key], str) or not table[key].strip():
        refuse(key, f"expected text in quotes, and found {shown(table[key])}")
    # A statement holds no LaTeX, and one of its lines may well start with `e` or `u`.
    return str(table[key]) if key == "statement" else _unescaped(table[key], key)


def _unescaped(text: str, key: str) -> str:
    if escape := lost_backslash(text):
        refuse(key, f"{escape} holds a TOML escape; {_QUOTES}")
    return text


def _entry(entry: Entry, table: dict[str, Any], folder: Path) -> Entry:
    known = [*_COMMON, *(key for keys in _KEYS.values() for key in keys)]
    for key, value in table.items():
        if key not in known and (meant := meant_key(key, value, "claim" in table)):
            refuse("", f"unknown key {shown(key)}; did you mean {shown(meant)}?")
    check_keys(table, "", (), known)
    kind = next((kind for kind, keys in _KEYS.items() if keys[0] in table), None)
    if kind is None:
        refuse("", "give one of the keys claim, search and certificate")
    for key in table:
        if key not in (*_COMMON, *_KEYS[kind]):
            owner = next(keys[0] for keys in reversed(_KEYS.values()) if key in keys)
            refuse(
                "",
                f"{shown(key)} does not go with {shown(_KEYS[kind][0])}"
                + f"; it is for {shown(owner)}" * (owner != key),
            )
    entry = replace(entry, kind=kind, timeout=_timeout(table.get("timeout")))
    if kind == "certificate":
        pinned = _text(table, "statement") if "statement" in table else ""
        return replace(entry, claim=pinned, path=folder / _text(table, "certificate"))
    if kind == "search":
        if (expect := table.get("expect")) not in (None, "survives"):
            refuse("expect", f'a search cannot prove a bound, so the only value is "survives", not {shown(expect)}')
        return replace(entry, claim=_text(table, "search"), expect=expect, restrictions=_restrictions(table))
    if kind == "value":
        return replace(entry, claim=_text(table, "claim"), problem=_problem(table["problem"], folder))
    question = Question.of(entry.id, _text(table, "claim"), table.get("given"), table.get("integers"))
    given = tuple(_unescaped(text, "given") for text in question.given)
    return replace(entry, claim=question.claim, given=given, integers=question.integers)


def _timeout(value: object) -> float | None:
    if value is None:
        return None
    if type(value) not in (int, Decimal):
        refuse("timeout", f"expected a number of seconds, and found {shown(value)}")
    return check_timeout(float(Decimal(str(value))))


def _restrictions(table: dict[str, Any]) -> Restrictions:
    found: dict[str, Any] = {}
    for key, is_flag in _RESTRICTIONS.items():
        if key in table:
            if is_flag and not isinstance(table[key], bool):
                refuse(key, f"expected true or false, and found {shown(table[key])}")
            found[key] = table[key] if is_flag else sizes(table[key], key)
    return Restrictions(**found)


def _problem(value: object, folder: Path) -> Problem:
    if not isinstance(value, str | dict):
        refuse("problem", f"expected the name of a file or a table, and found {shown(value)}")
    data = load_problem(folder / value) if isinstance(value, str) else value
    try:
        return problem_from(data)
    except ValueError as error:
        refuse(str(folder / value) if isinstance(value, str) else "problem", str(error))
