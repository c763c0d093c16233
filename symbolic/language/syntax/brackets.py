"""Checks that brackets match, and decides what each bar is: an LALR grammar cannot tell if `|` opens or closes."""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

from symbolic.language.syntax.source import MAX_BARS, Source, Token, two_ways
from symbolic.language.syntax.vocabulary import CONDITIONAL, DIVERGENCES, ENDS_OPERAND, STARTS_OPERAND

_BREAKS = {
    "RELATION",
    "LAW",
    "COMMA",
    "SEPARATOR",
    "COLON",
    "IN",
    "OVER",
    "AND",
    "OR",
    "IMPLIES",
    "IFF",
    "THEN",
    "ELSE",
}
_FENCES = {"|": "abs", "||": "norm"}
_MIDDLE = re.compile(r"\\(?:mid|parallel|[Bb]igg?m)|[∣∥]")
_Way = tuple[bool, ...]


class Level(NamedTuple):
    """A pair of brackets, or the whole string, by the positions of its tokens."""

    opening: int
    closing: int
    inside: list[int]
    """Without what inner brackets hold."""


def levels(source: Source, tokens: list[Token]) -> list[Level]:
    """Inner ones first, and last the whole string, which opens at -1."""
    found: list[Level] = []
    open_: list[tuple[int, list[int]]] = [(-1, [])]
    for k, token in enumerate(tokens):
        if token.type != "CLOSE":
            open_[-1][1].append(k)
            open_ += [(k, [])] if token.type in ("OPEN", "FENCE") else []
            continue
        if len(open_) == 1:
            source.refuse(token.start, token.end, "this bracket was never opened; remove it, or type its partner")
        start, inside = open_.pop()
        interval = start > 0 and tokens[start - 1].type == "IN" and {tokens[start].value, token.value} <= {"(", "["}
        if tokens[start].value != token.value and not interval:
            source.refuse(tokens[start].start, token.end, "these brackets do not match; close each with its own kind")
        found.append(Level(start, k, inside))
    if len(open_) > 1:
        token = tokens[open_[-1][0]]
        source.refuse(token.start, token.end, "this bracket is never closed; remove it, or type its partner")
    return [*found, Level(-1, len(tokens), open_[0][1])]


def pair_bars(source: Source, tokens: list[Token], found: list[Level], caller: str = "") -> None:
    """Give each `BAR` its type, in place. `caller` is the word whose rules hold outside all brackets."""
    openings = {level.closing: level.opening for level in found}
    for level in found:
        bars = [k for k in level.inside if tokens[k].type == "BAR"]
        if len(bars) > MAX_BARS:
            source.refuse(tokens[bars[0]].start, tokens[bars[-1]].end, f"the limit is {MAX_BARS} bars; type `abs(x)`")
        if not bars:
            continue
        word = _caller(tokens, level.opening, openings) or caller
        if word == "kl_inverse" and len(bars) == 1:
            tokens[bars[0]].type, tokens[bars[0]].value = "SEPARATOR", "||"
        elif word in DIVERGENCES:
            _mark_against(tokens, bars)
        elif word in CONDITIONAL:
            _mark_given(source, tokens, level.inside)
        for part in _parts(tokens, level.inside):
            _pair(source, tokens, part)


def _caller(tokens: list[Token], opening: int, openings: dict[int, int]) -> str:
    """The word that takes the bracket, perhaps after its scripts, or as one of them."""
    k = opening - 1
    while k >= 0 and (tokens[k].type, tokens[k].value) == ("OPEN", "{"):
        k -= 1
    k -= k >= 0 and tokens[k].type == "SUB"
    while k >= 0 and tokens[k].type not in ("FUNCTION", "BIG"):
        start = openings.get(k, k)
        k = start - 2 if start and tokens[start - 1].type in ("SUB", "POWER") else -1
    return tokens[k].value.rstrip("~") if k >= 0 else ""


def _parts(tokens: list[Token], inside: list[int]) -> list[list[int]]:
    """The bars between each two signs that no pair of bars can hold."""
    runs = (run for breaks, run in groupby(inside, lambda k: tokens[k].type in _BREAKS) if not breaks)
    return [bars for run in runs if (bars := [k for k in run if tokens[k].type == "BAR"])]


def _mark_against(tokens: list[Token], bars: list[int]) -> None:
    double = [k for k in bars if tokens[k].value == "||"]
    twins = [a for a, b in pairwise(bars) if b == a + 1]
    if len(double) == 1:
        tokens[double[0]].type = "SEPARATOR"
    elif not double and len(twins) == 1 and (len(bars) == 2 or tokens[twins[0]].end == tokens[twins[0] + 1].start):
        tokens[twins[0]].type, tokens[twins[0]].value, tokens[twins[0] + 1].type = "SEPARATOR", "||", "SKIPPED"


def _mark_given(source: Source, tokens: list[Token], inside: list[int]) -> None:
    """Of an odd number of bars, one stands between two operands with whole pairs on both sides."""
    for bars in _parts(tokens, inside):
        single = [k for k in bars if tokens[k].value == "|"]
        if len(single) % 2 == 0:
            for first, second in zip(single[::2], single[1::2], strict=True):
                follows = tokens[first - 1].type in ("NAME", "CLOSE") and not _is_script(tokens, first - 1)
                if follows and tokens[second + 1].type in ("NAME", "OPEN", "NUMBER"):
                    cause = "type one `|` and commas between the conditions, or `abs(x)` for an absolute value"
                    source.refuse(tokens[first].start, tokens[second].end, cause)
            continue
        middle = [k for k in single if _MIDDLE.search(source.text, tokens[k].start, tokens[k].end)]
        fitting = [k for k in (middle if len(middle) == 1 else single[::2]) if _separates(source, tokens, bars, k)]
        if len(fitting) != 1:
            cause = "type `abs(x)` for an absolute value, and one `|` between an expression and what is given"
            source.refuse(tokens[single[0]].start, tokens[single[-1]].end, cause)
        tokens[fitting[0]].type = "SEPARATOR"


def _is_script(tokens: list[Token], k: int) -> bool:
    return tokens[k].argument or tokens[k].value == "{"


def _separates(source: Source, tokens: list[Token], bars: list[int], bar: int) -> bool:
    after = tokens[bar + 1].type if bar + 1 < len(tokens) else ""
    if tokens[bar - 1].type not in (*ENDS_OPERAND, "BAR", "SURELY") or after in ("", "CLOSE", "POWER"):
        return False
    tokens[bar].type = "SEPARATOR"
    sides = [k for k in bars if k < bar], [k for k in bars if k > bar]
    fits = all(not side or _pairings(source, tokens, side, strained=False) for side in sides)
    tokens[bar].type = "BAR"
    return fits


def _pair(source: Source, tokens: list[Token], bars: list[int]) -> None:
    start, end = tokens[bars[0]].start, tokens[bars[-1]].end
    ways = _pairings(source, tokens, bars, strained=False) or _pairings(source, tokens, bars, strained=True)
    if not ways:
        cause = "these bars do not pair; type `abs(x)` or `norm(u)`. A condition is read only in `E`, "
        source.refuse(start, end, f"{cause}`Pr`, `I` and the like, and the binary relative entropy is `kl(p, q)`")
    if len(ways) > 1:
        readings = []
        for way in ways[:2]:
            between = [source.excerpt(tokens[a].end, tokens[b].start) for a, b in pairwise(bars)]
            marks = (f" {_FENCES[tokens[k].value]}(" if opens else ") " for k, opens in zip(bars, way, strict=True))
            readings.append("".join(a + b for a, b in zip(marks, [*between, ""], strict=True)).strip())
        source.refuse(start, end, two_ways(*readings))
    for k, opens in zip(bars, ways[0], strict=True):
        tokens[k].type, tokens[k].value = "FENCE" if opens else "CLOSE", _FENCES[tokens[k].value]


def _pairings(source: Source, tokens: list[Token], bars: list[int], strained: bool) -> list[_Way]:
    """Up to two ways to say which bars open.

    It is strained to open a bar straight after an operand and before a sign or a bar: nobody reads `|x| - 2|y|` with
    `|-2|` in it.
    """
    ways: dict[tuple[str, bool], list[_Way]] = {("", False): [()]}
    for k in bars:
        before = tokens[k - 1].type if k else ""
        after = tokens[k + 1].type if k + 1 < len(tokens) else ""
        kind = _FENCES[tokens[k].value][0]
        longer: dict[tuple[str, bool], list[_Way]] = {}
        for (open_, closed), found in ways.items():
            follows_operand = closed if before == "BAR" else before in ENDS_OPERAND
            if after in STARTS_OPERAND or (after in ("SIGN", "BAR") and (strained or not follows_operand)):
                longer.setdefault((open_ + kind, False), []).extend((*way, True) for way in found[:2])
            if open_.endswith(kind) and follows_operand:
                longer.setdefault((open_[:-1], True), []).extend((*way, False) for way in found[:2])
        if len(ways := longer) > 2 * MAX_BARS:
            source.refuse(tokens[bars[0]].start, tokens[k].end, "these bars pair in many ways; type `abs` and `norm`")
    return ways.get(("", True), [])
