"""Checks that brackets match, and decides what each bar is: an LALR grammar cannot tell if `|` opens or closes."""

from itertools import pairwise

from symbolic.language.syntax.source import MAX_BARS, Source, Token, two_ways
from symbolic.language.syntax.tokens import ENDS_OPERAND, STARTS_OPERAND

NORM = "a norm is not an absolute value; type `|x|` for a number, or name the norm with a variable"
_BREAKS = ("RELATION", "COMMA", "SEPARATOR", "COLON", "AND", "IN", "OVER")


def match_brackets(source: Source, tokens: list[Token]) -> None:
    """Give each `BAR` its type, in place."""
    levels: list[tuple[int, list[int]]] = [(-1, [])]
    for k, token in enumerate(tokens):
        if token.type in ("OPEN", "FENCE"):
            levels.append((k, []))
        elif token.type != "CLOSE":
            levels[-1][1].append(k)
        elif len(levels) == 1:
            source.refuse(token.start, token.end, "this bracket was never opened; remove it, or type its partner")
        else:
            start, inside = levels.pop()
            interval = start > 0 and tokens[start - 1].type == "IN" and {tokens[start].value, token.value} <= {"(", "["}
            if tokens[start].value != token.value and not interval:
                source.refuse(
                    tokens[start].start, token.end, "these brackets do not match; close each with its own kind"
                )
            while start > 0 and tokens[start - 1].value == "{" and tokens[start - 1].type == "OPEN":
                start -= 1
            caller = tokens[start - 1].value if start > 0 and tokens[start - 1].type == "FUNCTION" else ""
            _settle(source, tokens, inside, caller)
    if len(levels) > 1:
        token = tokens[levels[-1][0]]
        source.refuse(token.start, token.end, "this bracket is never closed; remove it, or type its partner")
    _settle(source, tokens, levels[0][1], "")


def _settle(source: Source, tokens: list[Token], inside: list[int], caller: str) -> None:
    bars = [k for k in inside if tokens[k].type == "BAR"]
    if caller in ("H", "I"):
        for k in bars:
            tokens[k].type = "SEPARATOR"
        return
    if caller == "kl" and len(bars) == 2 and bars[1] == bars[0] + 1:
        tokens[bars[0]].type, tokens[bars[0]].value, tokens[bars[1]].type = "SEPARATOR", "||", "SKIPPED"
        return
    for k in inside:
        if tokens[k].value == "||" and caller != "kl":
            source.refuse(tokens[k].start, tokens[k].end, NORM + "; the binary relative entropy is `kl(p, q)`")
    if len(bars) > MAX_BARS:
        source.refuse(tokens[bars[0]].start, tokens[bars[-1]].end, f"the limit is {MAX_BARS} bars; type `abs(x)`")
    part: list[int] = []
    for k in inside:
        if tokens[k].type == "BAR":
            part.append(k)
        if part and (tokens[k].type in _BREAKS or k == inside[-1]):
            _pair(source, tokens, part)
            part = []


def _pair(source: Source, tokens: list[Token], bars: list[int]) -> None:
    start, end = tokens[bars[0]].start, tokens[bars[-1]].end
    ways = _pairings(tokens, bars, strained=False) or _pairings(tokens, bars, strained=True)
    if not ways:
        source.refuse(start, end, "these bars do not pair; type `abs(x)`. A condition is read only in `H` and `I`")
    if len(ways) > 1:
        readings = []
        for way in ways[:2]:
            between = [source.excerpt(tokens[a].end, tokens[b].start) for a, b in pairwise(bars)]
            marks = (" abs(" if opens else ") " for opens in way)
            readings.append("".join(a + b for a, b in zip(marks, [*between, ""], strict=True)).strip())
        source.refuse(start, end, two_ways(*readings))
    for k, opens in zip(bars, ways[0], strict=True):
        tokens[k].type, tokens[k].value = "FENCE" if opens else "CLOSE", "abs"


def _pairings(tokens: list[Token], bars: list[int], strained: bool) -> list[tuple[bool, ...]]:
    """Up to two ways to say which bars open.

    It is strained to open a bar straight after an operand and before a sign or a bar: nobody reads `|x| - 2|y|` with
    `|-2|` in it.
    """
    ways: dict[tuple[int, bool], list[tuple[bool, ...]]] = {(0, False): [()]}
    for k in bars:
        before = tokens[k - 1].type if k else ""
        after = tokens[k + 1].type if k + 1 < len(tokens) else ""
        longer: dict[tuple[int, bool], list[tuple[bool, ...]]] = {}
        for (depth, closed), found in ways.items():
            follows_operand = closed if before == "BAR" else before in ENDS_OPERAND
            if after in STARTS_OPERAND or (after in ("SIGN", "BAR") and (strained or not follows_operand)):
                longer.setdefault((depth + 1, False), []).extend((*way, True) for way in found[:2])
            if depth and follows_operand:
                longer.setdefault((depth - 1, True), []).extend((*way, False) for way in found[:2])
        ways = longer
    return ways.get((0, True), [])
