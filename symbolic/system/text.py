"""Wording that the commands share, text from files made safe to print, and the order of ids."""

import json
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction

MEANINGS = {
    "proved": "the kernel replayed a complete proof",
    "refuted": "the kernel checked a counterexample that meets the givens",
    "undefined": "the kernel checked a point that meets the givens, at which a side has no value",
    "vacuous": "the kernel checked that the givens contradict each other",
    "conditional": "the proof replays, but rests on named assumptions",
    "unknown": "no proof and no counterexample within the limits",
    "invalid": "the certificate does not check, which says nothing about its claim",
}
SIDES = {"left": "left side", "middle": "in between", "right": "right side"}
_LONGEST_EXACT = 60
_LATEX = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]`"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
}


def plain(value: object) -> str:
    """Any JSON value on one line, with control characters spelt out."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def latex_words(text: str) -> str:
    """Characters outside ASCII are spelt out, since pdfLaTeX stops at most of them."""
    escaped = "".join(_LATEX.get(c, c) for c in plain(text).encode("ascii", "backslashreplace").decode())
    return re.sub("-(?=-)", "-{}", escaped)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 4].rstrip() + " ..."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def natural(text: str) -> list[str]:
    """A sort key that puts `eq-2` before `eq-10`, and an id just before its variants."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), text).split("/")


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest ids, after a space, or nothing if none is near."""
    from difflib import get_close_matches

    ids = sorted(set(known), key=natural)
    near = [id_ for id_ in ids if f"/{word.lower()}/" in f"/{id_.lower()}/"][:6] or get_close_matches(word, ids)
    return f" Did you mean {', '.join(near)}?" if near else ""


def side_values(side: Mapping[str, str]) -> tuple[str, str]:
    """The exact value and the decimal, each empty if it would say nothing more. A long exact value says too much."""
    exact, about = side.get("exact", ""), side.get("decimal", "")
    if re.fullmatch(r"-?\d+/\d+", exact) and re.fullmatch(r"[-\d.]+", about) and Fraction(exact) == Fraction(about):
        about = about.rstrip("0")
    is_long = len(exact) > _LONGEST_EXACT and bool(about)
    return "" if is_long or exact == side["side"] else exact, about


def side_text(side: Mapping[str, str]) -> str:
    """A side of a claim with its value. A number that the claim spells out is printed as it stands."""
    label, (exact, about) = f"{SIDES[side['label']]}: " if "label" in side else "", side_values(side)
    if side.get("exact") == side["side"] and re.fullmatch(r"[-0-9./]+", side["side"]):
        return label + side["side"]
    return label + side["side"] + (exact and f" = {exact}") + (about and f", about {about}")


def assignments(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def listed(items: Iterable[str]) -> str:
    *rest, last = items
    return f"{', '.join(rest)} and {last}" if rest else last
