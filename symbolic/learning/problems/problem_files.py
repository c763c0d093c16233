"""Reads a problem file, JSON or TOML, keeping its decimals exact."""

import json
import re
import tomllib
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from symbolic.learning.problems.reading import KEYS
from symbolic.system.fields import BadProblem, shown, text_of

MAX_FILE_BYTES = 50_000_000
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
"""One that never ends matches too, or each quote in it would start a new search to the end of the line."""
_COMMENT = re.compile(rf"({_STRING})|(?://|#|```).*|/\*(?s:.*?)(?:\*/|\Z)")
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")
_BARE_FRACTION = re.compile(r"""(?<![\w"'./])[-+]?[0-9.]{1,40} ?/ ?[0-9]{1,40}(?![\w"'/])""")


def load_problem(path: Path) -> dict[str, Any]:
    """The keys of the file, for `problem_from`. Raises `BadProblem` with the path, the place and the cause.

    The content decides the format. A record whose key `problem` holds the problem, as in a list of cases, is read too.
    """
    text = text_of(path, MAX_FILE_BYTES)
    try:
        data = _parsed(re.sub(r"\r\n?", "\n", text))
    except RecursionError:
        raise BadProblem(f"{path}: the brackets are nested too deeply") from None
    except (ValueError, ArithmeticError) as error:
        raise BadProblem(f"{path}: {error if isinstance(error, ValueError) else 'a number is too large'}") from None
    inner = data.get("problem")
    if not isinstance(inner, dict) or "learner" in data:
        return data
    for key in data:
        if key != "problem" and (near := get_close_matches(key.strip().lower()[:100], KEYS, 1, 0.8)):
            raise BadProblem(f"{path}: the key {shown(key)} stands beside the problem; put {shown(near[0])} inside it")
    return inner


def _parsed(text: str) -> dict[str, Any]:
    bare = _blanked(_COMMENT, text)
    if not bare.strip():
        raise ValueError("the file holds no problem")
    if re.match(r'\s*(\{|\[\s*[\[{"\d\]])', bare):
        return _json(_blanked(_LAST_COMMA, bare))
    try:
        return tomllib.loads(re.sub(r"(?m)^```.*", "", text), parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        raise ValueError(f"not valid TOML: {error}{_advice(text, int(line[1])) if line else ''}") from None


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Spaces for each match outside a string, so that lines and columns stay as they are."""
    return pattern.sub(lambda found: found[1] or re.sub(r".", " ", found[0]), text)


def _json(text: str) -> dict[str, Any]:
    try:
        data = json.loads(text, parse_float=Decimal, parse_int=Decimal, parse_constant=str, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        cause = "a file holds one problem, and more follows it" if error.msg == "Extra data" else error.msg
        cause = "the file ends too early" if error.pos >= len(text.rstrip()) else cause
        place = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"not valid JSON at {place}: {cause}{_advice(text, error.lineno)}") from None
    if isinstance(data, list) and len(data) == 1:
        data = data[0]
    if not isinstance(data, dict):
        raise ValueError("the file must hold one object with keys, and this is a list")
    return data


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise ValueError(f"the key {shown(key)} appears twice in one object")
        result[key] = value
    return result


def _advice(text: str, number: int) -> str:
    line = text.split("\n")[number - 1]
    if fraction := _BARE_FRACTION.search(re.sub(_STRING, "", line)):
        return f'; put a fraction in quotes, as in "{fraction[0]}"'
    if re.search("[“”‘’]|: *'|^[ {]*'", line):
        return '; use straight double quotes (")'
    return "; replace the no-break spaces by plain ones" if "\xa0" in line else ""
