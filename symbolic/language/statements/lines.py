"""Cuts a statement into its lines, also where they were joined by semicolons or spaces, or broken anew."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice

MAX_CUTS = 300
"""At how many places the start of the conclusion is looked for."""
KINDS = "real|integer|Boolean|random|event|vector|function|distribution|table|element|type|finite"
_START = re.compile(rf"\s*(?:for all (?:(?:{KINDS})\b[^:;\n]*|\([^;\n]*)[;\n]|for size\(|(?:given|assuming|where,?) )")
_KEYWORD = r"for all |given |assuming |where,? "


def is_statement(text: str) -> bool:
    return bool(_START.match(_spaced(text))) and bool(split(r"[;\n]", text.strip())[1:])


def _spaced(text: str) -> str:
    """A statement that was copied from a page may have no-break spaces."""
    return re.sub(r"[^\S\n]", " ", text)


def is_of_statement(given: str) -> bool:
    """Whether a given looks like a line or a declaration that only a printed statement has."""
    kinds = rf"for all (?:{KINDS})|table|element|type|finite|given|where|assuming|setting(?! standard| supersample)"
    return bool(re.match(rf"\s*(?:{kinds}) ['\w]", given))


def _depths(text: str) -> list[int]:
    return list(accumulate((c in "([{") - (c in ")]}") for c in text))


def outside_brackets(pattern: str, text: str) -> Iterator[re.Match[str]]:
    depths = _depths(text)
    return (found for found in re.finditer(pattern, text) if not depths[found.start()])


def split(pattern: str, text: str) -> list[str]:
    """At each match that no bracket holds."""
    places = [0, *(end for found in outside_brackets(pattern, text) for end in found.span()), len(text)]
    return [text[start:end] for start, end in zip(places[::2], places[1::2], strict=True)]


def layouts(text: str, at_spaces: bool) -> Iterator[list[list[str]]]:
    """The ways to take a text as lines, of which the last is the conclusion. Those of each list are equally likely.

    No keyword marks the conclusion. It starts at a line break, or else at a semicolon, or else perhaps at a space.
    """
    text = _spaced(text).strip()
    keyword = f"for size\\(|with |{_KEYWORD}" if text.startswith("for size(") else _KEYWORD
    *lines, last = split(rf";?\s+(?=(?:{keyword.replace(' ', chr(92) + 's')}))", text)
    if not re.match(keyword.replace(" ", r"\s"), last):
        yield [[" ".join(part.split()) for part in (*lines, last)]]
        return
    for pattern in (r";?\s*\n\s*", r";\s+", r"\s+")[: 2 + at_spaces]:
        cuts = islice(outside_brackets(pattern, last), MAX_CUTS)
        yield [[" ".join(part.split()) for part in (*lines, last[: c.start()], last[c.end() :])] for c in cuts]
