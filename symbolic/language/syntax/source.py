"""One string of a claim, its tokens, and how a refusal points into it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, NoReturn

MAX_LENGTH = 20_000
"""Characters in one string."""
MAX_GIVENS = 200
MAX_NESTING = 60
"""Brackets within brackets."""
MAX_BARS = 200
"""Absolute-value bars that have to be paired, within one pair of brackets."""
MAX_PARTS = 100_000
"""Of a phrase, in which the middle of a chain counts twice."""
MAX_EXPONENT = 10_000
"""Of a literal such as `1e-40`."""
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\u2061\ufeff"


class Unreadable(Exception):
    """The text has no reading, or more than one. The message names the place and says what to type instead."""


@dataclass
class Token:
    """`type` is a terminal of the grammar, and `value` is the same for every spelling."""

    type: str
    value: str
    start: int
    end: int
    indices: frozenset[str] = frozenset()
    """The names that the subscript of a name may be holding."""
    stem: str = ""
    """A name without its subscript, if it has one."""
    lowered: tuple[int, int] = (0, 0)
    """Where that subscript starts and ends."""
    argument: bool = False
    """Whether a TeX command takes it, so that no bracket after it is its own."""


@dataclass(frozen=True)
class Source:
    label: str
    text: str

    @cached_property
    def latex(self) -> bool:
        return any(mark in self.text for mark in "\\${}")

    @cached_property
    def unicode(self) -> bool:
        return any(not (c.isascii() or c.isspace() or c in INVISIBLE) for c in self.text)

    def excerpt(self, start: int, end: int) -> str:
        """A part of the text, short and safe to print."""
        text = " ".join(self.text[start:end].split())
        text = text if len(text) <= 60 else f"{text[:28]} ... {text[-27:]}"
        return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)

    def refuse(self, start: int, end: int, cause: str) -> NoReturn:
        excerpt = self.excerpt(start, end)
        raise Unreadable(f"{self.label}, column {start + 1}{f', at `{excerpt}`' if excerpt else ''}: {cause}")


class Place(NamedTuple):
    source: Source
    start: int
    end: int

    def refuse(self, cause: str) -> NoReturn:
        self.source.refuse(self.start, self.end, cause)


def two_ways(first: str, second: str) -> str:
    return f"this can be read in two ways; type `{first}` or `{second}`"
