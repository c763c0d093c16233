"""Reads the fields of a problem: exact numbers, lists and distributions, each with its place for errors."""

import re
import reprlib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from math import isfinite
from numbers import Rational, Real
from pathlib import Path
from typing import Any, NoReturn

from flint import fmpq, fmpz

from symbolic.system.files import read_text

MAX_DIGITS = 1000
"""The longest number, and the largest decimal exponent."""
FLOAT_SLACK = fmpq(1, 10**6)
"""How far from 1 a distribution of Python floats may sum, before it is rescaled. Single precision needs this much."""

_DECIMAL = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE](?P<exponent>[-+]?[0-9]+))?"


class BadProblem(ValueError):
    """The message names the place and the cause."""


def refuse(place: str, cause: str) -> NoReturn:
    raise BadProblem(f"{place}: {cause}" if place else cause)


def text_of(path: Path, limit: int, place: str = "") -> str:
    """Without the end-of-file mark that some Windows programs add."""
    try:
        return read_text(path, limit).rstrip("\x1a")
    except OSError as error:
        refuse(place, f"{path}: the file cannot be read: {error.strerror}")
    except ValueError as error:
        refuse(place, str(error))


def shown(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, Mapping | list | tuple):
        return "an object" if isinstance(value, Mapping) else "a list"
    text = str(value) if isinstance(value, Decimal | fmpq | Fraction) else reprlib.repr(value)
    return text if len(text) <= 40 else f"{text[:37]}..."


def nearest(word: object, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or else the first few."""
    names = list(known)
    folded = {name.lower(): name for name in names}
    near = get_close_matches(str(word).strip().lower()[:100], folded, 1)
    if near:
        return f"did you mean {shown(folded[near[0]])}?"
    return f"use {', '.join(names[:12])}{', ...' if len(names) > 12 else ''}"


def check_keys(data: Mapping[Any, Any], place: str, required: Sequence[str], optional: Sequence[str] = ()) -> None:
    known = dict.fromkeys([*required, *optional])
    for key in data:
        if key not in known:
            refuse(place, f"unknown key {shown(key)}; {nearest(key, known)}")
    for key in required:
        if key not in data:
            refuse(place, f"the key {shown(key)} is missing")


def number(value: object, place: str) -> fmpq:
    """A Python float stands for the short fraction that rounds to it, such as 1/3, or else for its decimal."""
    if isinstance(value, fmpq | fmpz):
        return fmpq(value)
    if isinstance(value, Rational) and not isinstance(value, bool):
        return fmpq(int(value.numerator), int(value.denominator))
    if _is_float(value):
        rounded = float(value)  # type: ignore[arg-type]
        if not isfinite(rounded):
            refuse(place, f"{rounded} is not a finite number")
        short = Fraction(rounded).limit_denominator(10**6)
        return number(short if float(short) == rounded else str(value), place)
    if not isinstance(value, str | Decimal):
        refuse(place, f'expected a number, such as 1, 0.25 or "1/3", and found {shown(value)}')
    text = "".join(" " if c.isspace() else c for c in str(value)).replace("−", "-").replace("⁄", "/")
    if len(text) > 2 * MAX_DIGITS:
        refuse(place, f"{shown(value)} is too long; the limit is {2 * MAX_DIGITS} characters")
    top, slash, bottom = text.partition("/")
    denominator = _decimal(bottom, value, place) if slash else fmpq(1)
    if not denominator:
        refuse(place, f"{shown(value)} divides by zero")
    return _decimal(top, value, place) / denominator


def _is_float(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, Rational)


def _decimal(text: str, value: object, place: str) -> fmpq:
    match = re.fullmatch(_DECIMAL, text.strip())
    if not match:
        hint = "use a decimal point, and no separators" if "," in text else 'write one such as 1, 0.25 or "1/3"'
        refuse(place, f"{shown(value)} is not a finite number; {hint}")
    if abs(int(match["exponent"] or 0)) > MAX_DIGITS:
        refuse(place, f"the exponent of {shown(value)} is beyond the limit of {MAX_DIGITS}")
    return number(Fraction(match[0]), place)


def whole(value: object, place: str, least: int, most: int) -> int:
    found = number(value, place)
    if found.q != 1 or found < least:
        refuse(place, f"expected a whole number, at least {least}, and found {shown(value)}")
    if found > most:
        refuse(place, f"{shown(found)} is beyond the limit of {most:,}")
    return int(found.p)


def items(value: Any, place: str, length: int | None = None, each: str = "") -> Sequence[Any]:
    """A list that is not empty. `each` says what its `length` counts."""
    if not isinstance(value, list | tuple) and not getattr(value, "ndim", 0):
        refuse(place, f"expected a list, and found {shown(value)}")
    if length is not None and len(value) != length:
        refuse(place, f"expected {length} {'entry' if length == 1 else 'entries'} ({each}), and found {len(value)}")
    if not len(value):
        refuse(place, "the list is empty")
    return list(value)


def names(value: object, place: str) -> tuple[str, ...]:
    found: dict[str, int] = {}
    for index, name in enumerate(items(value, place)):
        if isinstance(name, bool) or not isinstance(name, str | int | Decimal) or not str(name).strip():
            refuse(f"{place}[{index}]", f"expected a name, and found {shown(name)}")
        if found.setdefault(_name(name), index) != index:
            refuse(f"{place}[{index}]", f"the name {shown(name)} is used twice")
    return tuple(found)


def _name(name: object) -> str:
    return unicodedata.normalize("NFC", str(name).strip())


class Axis:
    """The symbols or the hypotheses. Where they have names, an object with those keys may stand for a list."""

    def __init__(self, noun: str, length: int, known: tuple[str, ...] | None) -> None:
        self.noun, self.length, self.names = noun, length, known

    def entries(self, value: object, place: str, default: int | None = None) -> list[tuple[Any, str]]:
        """Each entry with its place. An object may leave names out only if there is a `default`."""
        if not isinstance(value, Mapping) or self.names is None:
            found = items(value, place, self.length, f"one for each {self.noun}")
            return [(entry, f"{place}[{index}]") for index, entry in enumerate(found)]
        keyed = {_name(key): entry for key, entry in value.items()}
        if len(keyed) < len(value):
            refuse(place, f"a {self.noun} is named twice")
        check_keys(keyed, place, self.names if default is None else (), self.names)
        return [(keyed.get(name, default), f"{place}.{name}") for name in self.names]

    def distribution(self, value: object, place: str) -> tuple[fmpq, ...]:
        entries = self.entries(value, place, default=0)
        found = [number(*entry) for entry in entries]
        for chance, (entry, where) in zip(found, entries, strict=True):
            if chance < 0:
                refuse(where, f"the probability {shown(entry)} is negative")
        total = sum(found, fmpq(0))
        if total == 1:
            return tuple(found)
        if abs(total - 1) <= FLOAT_SLACK and any(_is_float(entry) for entry, _ in entries):
            return tuple(chance / total for chance in found)
        hint = '; decimals are exact, so write a third as "1/3"' if abs(total - 1) <= fmpq(1, 100) else ""
        refuse(place, f"the probabilities sum to {shown(total)}, not 1{hint}")
