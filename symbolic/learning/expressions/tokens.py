"""The tokens of claims, and those that only an expression about a learning problem has."""

import re

from symbolic.language.syntax.source import Source, Token
from symbolic.language.syntax.tokens import ENDS_OPERAND, STARTS_OPERAND, Scanner
from symbolic.language.syntax.vocabulary import SUBSCRIPTS

INDEXED = ("Z", "T", "J", "Lambda")
CALLED = ("E", "Pr", "I", "H", "KL", "loss", "avg", "pairs", "subsets")
MARK = "#"
"""Starts the value of each function above, so that the reader of claims takes none for one of its own."""
AGAINST = "against"
"""The value of the double bar in `KL`."""

_SPELLINGS = {"Λ": "Lambda", r"\Lambda": "Lambda", "𝔼": "E", r"\mathbb{E}": "E", "ℙ": "Pr", r"\Pr": "Pr"}
_WORDS = "|".join(map(re.escape, (*INDEXED, *CALLED, *_SPELLINGS, "r_S", "prior")))
_BRACKET = r"\s*(?:\\left\s*|\\[Bb]igg?l?\s*)?([(\[])"
_WORD = re.compile(rf"({_WORDS})(?![A-Za-z0-9_{''.join(SUBSCRIPTS)}])(?={_BRACKET}|)")
_NO_INDEX = ("W", "S", "R", "r_S", "[")
"""After these, a square bracket looks like an index and would be a factor. The last is a closing bracket's value."""
_NAMED = re.compile(r"\[\s*([^\W\d][\w/=.-]*)\s*\]")
_COMPLEMENT = re.compile(r"\[\s*(~\s*([^\W\d]\w*))\s*\]")


class _Scanner(Scanner):
    def _token(self) -> None:
        text, at = self.text, self.at
        last = self.tokens[-1].value if self.tokens else ""
        wanted, self._wanted = self._wanted, max(self._wanted - 1, 0)
        if found := _WORD.match(text, at):
            word = _SPELLINGS.get(found[1], found[1])
            called = found[2] == "[" if word in INDEXED else word in CALLED and bool(found[2])
            self._emit("FUNCTION" if called else "NAME", MARK * called + word, found.end())
        elif last.startswith(MARK) and (found := _COMPLEMENT.match(text, at)):
            self._emit("OPEN", "[", at + 1)
            self._add(Token("NAME", f"~{found[2]}", *found.span(1)))
        elif not last.startswith(MARK) and last not in _NO_INDEX[:-1] and (found := _NAMED.match(text, at)):
            self._emit("NAME", f"[{found[1]}]", found.end())
        elif text[at] == "[" and last in _NO_INDEX and self.tokens[-1].type != "OPEN":
            cause = "this takes no index; type `Z[i]`, `T[i]`, `T[i,0]` or `J[i]`, or `*` for a product"
            self.source.refuse(self.tokens[-1].start, at + 1, cause)
        elif text[at] == "@":
            self._emit("SEPARATOR", "@", at + 1)
        else:
            self._wanted = wanted
            super()._token()

    def _check_unequal(self) -> None:
        if not (self.tokens and self.tokens[-1].value == "["):
            super()._check_unequal()


def scan(source: Source) -> list[Token]:
    """The tokens, with each bar that means "given" or "against" as a separator. The other bars are left to pair."""
    tokens = _Scanner(source, ("n",), whole_words=True).tokens
    levels: list[tuple[str, list[int]]] = []
    for k, token in enumerate(tokens):
        if token.type in ("OPEN", "FENCE"):
            levels.append((tokens[k - 1].value if k else "", []))
        elif levels and token.type == "CLOSE":
            caller, bars = levels.pop()
            if caller == f"{MARK}KL":
                _mark_against(tokens, bars)
            bars = [bar for bar in bars if tokens[bar].type == "BAR"]
            if caller.startswith(MARK) and caller[1:] in ("E", "Pr", "I", "H"):
                _mark_given(source, tokens, bars)
            elif len(bars) % 2:
                cause = "this bar has no partner; type `abs(x)`. A condition is read only in `E`, `Pr`, `I` and `H`"
                source.refuse(tokens[bars[-1]].start, tokens[bars[-1]].end, cause)
        elif levels and (token.type == "BAR" or token.value == "||"):
            levels[-1][1].append(k)
    return tokens


def _mark_against(tokens: list[Token], bars: list[int]) -> None:
    double = [k for k in bars if tokens[k].value == "||"]
    for k in double or [k for k in bars if tokens[k + 1].type == "BAR" and tokens[k].end == tokens[k + 1].start][:1]:
        tokens[k].type, tokens[k].value = "SEPARATOR", AGAINST
        if not double:
            tokens[k + 1].type = "SKIPPED"


def _mark_given(source: Source, tokens: list[Token], bars: list[int]) -> None:
    """Of an odd number of bars, one stands between two operands with whole pairs on both sides."""

    def closes(k: int) -> bool:
        return tokens[k - 1].type in (*ENDS_OPERAND, "BAR")

    def opens(k: int) -> bool:
        return tokens[k + 1].type in (*STARTS_OPERAND, "SIGN", "BAR")

    def parts(j: int) -> bool:
        empty_pair = any(len(side) == 2 and side[1] == side[0] + 1 for side in (bars[:j], bars[j + 1 :]))
        return not empty_pair and all(map(closes, bars[max(j - 1, 0) : j + 1])) and all(map(opens, bars[j : j + 2]))

    if len(bars) % 2 == 0:
        for first, second in zip(bars[::2], bars[1::2], strict=True):
            if tokens[first - 1].type in ("NAME", "CLOSE") and tokens[second + 1].type in STARTS_OPERAND:
                cause = "type one `|` and commas between the conditions, or `abs(x)` for an absolute value"
                source.refuse(tokens[first].start, tokens[second].end, cause)
        return
    fitting = [bars[j] for j in range(0, len(bars), 2) if parts(j)]
    if len(fitting) != 1:
        cause = "type `abs(x)` for an absolute value, and one `|` between an expression and what is given"
        source.refuse(tokens[bars[0]].start, tokens[bars[-1]].end, cause)
    tokens[fitting[0]].type = "SEPARATOR"
