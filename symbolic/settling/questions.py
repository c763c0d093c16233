"""Claims as typed: one at a time, or a file of them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from symbolic.language.statements import is_statement
from symbolic.settling.facts import Fact
from symbolic.settling.keys import known_key, meant_key
from symbolic.system.files import read_text
from symbolic.system.outputs import folded
from symbolic.system.text import plain, shortened

if TYPE_CHECKING:
    from symbolic.language.proofs import Use
    from symbolic.learning.problems.problem import Problem
    from symbolic.refuters.problems.restrictions import Restrictions

MAX_FILE_BYTES = 50_000_000
_WINDOW = 1024
_LONGEST_WORD = 16
"""A word or an escape of JSON that is cut off is reported at its start."""
_BETWEEN = re.compile(r"(?:[\s,\ufeff\x1a]|(?:#|//|```).*)*+")
"""What may stand between two objects: spaces, commas, marks left by joining files, comments and Markdown's fences."""
_NAME = re.compile(r"(?:\{.{0,200}?\}|[^,;\s])+")
_AFTER = re.compile(r"[^\S\n]*(?:[\n{#\x1a]|//|,[^\S\n]*[\n{#/])")


def lost_backslash(text: str) -> str | None:
    """What double quotes have made of `\\frac`, `\\beta` or the like. A statement holds lines, and no LaTeX."""
    found = re.search(r"[\b\f]\w*|[\r\t\n](?:frac|ight|imes|ext|heta|au|anh|ho|eq?|u)(?![A-Za-z])", text)
    return json.dumps(found[0]) if found and not is_statement(text) else None


def _texts(key: str, value: object) -> tuple[str, ...]:
    texts = [] if value is None else [value] if isinstance(value, str) else value
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise ValueError(f'"{key}" must be a string or a list of strings')
    return tuple(text for text in texts if text.strip())


@dataclass(frozen=True)
class Question:
    id: str
    claim: str = ""
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    place: str = ""
    """The file and the line."""
    error: str = ""
    """Why that line holds no claim."""
    restrictions: Restrictions | None = None
    """The claim is about all learning problems, and only a counterexample of this class is sought."""
    problem: Problem | None = None
    """The claim is about this learning problem."""
    timeout: float | None = None
    """In place of the run's."""
    by: tuple[Use, ...] = ()
    """The lemmas to try first."""
    facts: tuple[Fact, ...] = ()

    @classmethod
    def of(cls, id_: str, claim: object, given: object, integers: object, place: str = "") -> Self:
        if not isinstance(claim, str):
            raise ValueError('"claim" is missing' if claim is None else '"claim" must be a string')
        names = (name for text in _texts("integers", integers) for name in _NAME.findall(text))
        return cls(id_, claim, _texts("given", given), tuple(dict.fromkeys(names)), place)

    @classmethod
    def from_python(cls, claim: object, given: object, integers: object) -> Self:
        """Each part may be text or come from SymPy."""
        lists = (value if isinstance(value, list | tuple) else [value] for value in (given, integers))
        parts = [claim, *chain.from_iterable(lists)]
        if any(isinstance(part, bool) or hasattr(part, "free_symbols") for part in parts):
            from symbolic.settling.from_sympy import as_text

            claim, given, integers = as_text(claim, given, integers)
        return cls.of("claim", claim, given, integers)


class _Object(list[tuple[str, Any]]):
    """The keys and values of a JSON object, repeats included."""


_DECODER = json.JSONDecoder(object_pairs_hook=_Object)


def _fields(entry: _Object) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for spelling, value in entry:
        if key := known_key(spelling):
            if key in fields:
                raise ValueError(f'the key "{key}" appears twice')
            fields[key] = dict(value) if isinstance(value, _Object) else value
    return fields


def _check_other_keys(entry: _Object, has_claim: bool) -> None:
    """A given under a key that is misspelt would be dropped, and another claim settled."""
    for spelling, value in entry:
        if not known_key(spelling) and (key := meant_key(spelling, value, has_claim)):
            typed = json.dumps(shortened(spelling, 40))
            raise ValueError(f'the key {typed} is not read; type "{key}" for it, or "note" if it is only a remark')


def _question(entry: object, name: str, place: str) -> Question:
    try:
        if isinstance(entry, Exception):
            raise entry
        if not isinstance(entry, _Object):
            raise ValueError('expected an object such as {"id": "a", "claim": "x^2 >= 0"}')
        fields = _fields(entry)
        id_ = fields.get("id")
        if isinstance(id_, list | dict):
            raise ValueError('"id" must be a string or a number')
        name = name if id_ is None or id_ == "" else id_ if isinstance(id_, str) else json.dumps(id_)
        _check_other_keys(entry, "claim" in fields)
        question = Question.of(name, fields.get("claim"), fields.get("given"), fields.get("integers"), place)
        for text in (question.claim, *question.given):
            if re.search("[\ud800-\udfff]", text):
                raise ValueError("this is not UTF-8 text; save the file as UTF-8")
            if escape := lost_backslash(text):
                raise ValueError(f"{escape} holds a JSON escape; write a LaTeX backslash twice")
    except ValueError as error:
        return Question(name, place=place, error=str(error))
    return question


def _decoded(text: str) -> object:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        advice = "; write a LaTeX backslash twice" if "escape" in error.msg else ""
        return ValueError(f"not valid JSON at column {error.colno}: {error.msg}{advice}")
    except RecursionError:
        return ValueError("the JSON is nested too deeply")
    except ValueError as error:
        return ValueError(f"not valid JSON: {shortened(plain(str(error)), 80)}")


def _object_at(text: str, start: int) -> tuple[object, int] | None:
    """The object that starts there, on however many lines, and its end. A stray brace must not cut off a given."""
    size = _WINDOW  # an error counts the lines before it, so decoding the whole text for each bad line is quadratic
    while text[start] == "{":
        try:
            entry, length = _DECODER.raw_decode(text[start : start + size])
        except json.JSONDecodeError as error:
            cut = error.pos > size - _LONGEST_WORD or error.msg.startswith("Unterminated")
            if not cut or start + size >= len(text):
                break
            size *= 4
        except (ValueError, RecursionError):
            break
        else:
            return (entry, start + length) if _AFTER.match(text, start + length) else None
    return None


def _entries(text: str) -> Iterator[tuple[int, object]]:
    """Each object with the number of its line. Where none starts, the rest of the line is one bad entry."""
    text = re.sub(r"\r\n?", "\n", text).rstrip()
    if re.match(r"\s*\[\s*[{\]]", text) and text.endswith("]"):
        text = text[:-1].replace("[", " ", 1)
    text += "\n"
    line, last, end = 1, 0, 0
    while (gap := _BETWEEN.match(text, end)) and (start := gap.end()) < len(text):
        line, last = line + text.count("\n", last, start), start
        if whole := _object_at(text, start):
            entry, end = whole
        else:
            begin, end = max(end, text.rfind("\n", 0, start) + 1), text.index("\n", start)
            entry = _decoded(text[begin:end])
        yield line, entry


def read_file(path: Path) -> list[Question]:
    """JSON Lines, or one JSON array. Raises `ValueError` only if the whole file is of no use."""
    text = read_text(path, MAX_FILE_BYTES, "surrogateescape")
    questions = [_question(entry, f"line-{line}", f"{path}, line {line}") for line, entry in _entries(text)]
    if not questions:
        raise ValueError(f"{path}: the file holds no claim")
    return questions


def file_names(questions: list[Question]) -> list[str]:
    """A different name for each certificate, also where case is ignored: `<id>.json` if that is a plain file name."""
    stems = []
    for question in questions:
        stem = re.sub(r"[^\w.,=+@()' -]", "_", question.id).encode()[:200].decode(errors="ignore")
        stems.append("_" + stem[1:] if stem.startswith(".") else stem)
    names: dict[int, str] = {}
    taken: dict[str, int] = {}
    for index in sorted(range(len(stems)), key=lambda i: stems[i] != questions[i].id):
        key = folded(stems[index])
        taken[key] = taken.get(key, 0) + 1
        names[index] = f"{stems[index]}{f'~{taken[key]}' if taken[key] > 1 else ''}.json"
    return [names[index] for index in range(len(stems))]
