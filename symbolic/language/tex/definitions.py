"""Reads one definition of a macro, in any of the ways that LaTeX and its packages have."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from symbolic.language.tex.tokens import Stream, Token, braced, spell, tokenize

_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_DEFS = (r"\def", r"\gdef", r"\edef", r"\xdef")
_SIMPLE = {*_COMMANDS, *_DEFS, r"\let", r"\DeclareMathOperator", r"\DeclarePairedDelimiter"}
_OPAQUE = re.compile(
    r"\\(?:(?:New|Renew|Provide|Declare)\w*(?:Document|Math)Command|(?:re)?new\w*command\w+|provide(?:commandx|robustcmd)"
    r"|(?:re)?newrobustcmd|DeclarePairedDelimiterX(?:PP)?|DeclareMath(?:Symbol|Accent|Delimiter)|[rR]e[dD]eclareMathOperator"
    r"|[gex]?(?:app|pre)to|x?(?:patch|appto|preto)cmd|g@addto@macro|letcs|pgfmath(?:set|truncate)macro|(?:math)?chardef"
    r"|protected@[ex]def|foreach|@t?for|futurelet|g?undef|new(?:count|dimen|length|toks)|(?:cs|tl)_(?:g?set|new|g?put)\w*:\w*)"
)
_COPY = re.compile(r"\\(?:let|(?:New|Renew|Declare)CommandCopy|LetLtxMacro)")
_BY_NAME = re.compile(r"\\(?:@namedef|cs[gex]?def|csg?undef|cslet(?:cs)?|cs[gex]?(?:app|pre)to)")
"""These take the name without its backslash."""
_GLOBAL = re.compile(r"\\(?:(?:cs|protected@)?[gx](?:def|undef|appto|preto)|g@addto@macro|(?:cs|tl)_(?:g|new).*)")
_PREFIXES = (r"\global", r"\long", r"\protected", r"\outer")


@dataclass(frozen=True)
class Macro:
    body: Sequence[Token] = ()
    arguments: int = 0
    default: Sequence[Token] | None = None
    """Of an optional first argument."""
    paired: bool = False
    """A pair of delimiters, which may be given a star or a size."""
    primitive: bool = False
    """The body is the meaning that a command had before any definition."""
    doubt: str = ""
    """Why the macro cannot be expanded."""
    others: tuple[Sequence[Token], ...] = ()
    """The other bodies that a doubted macro may have."""
    delimiter: str = ""
    """The token that ends its last argument, if one does."""
    packaged: bool = False
    """Whether a class or a package defined it."""

    @property
    def bodies(self) -> tuple[Sequence[Token], ...]:
        return () if self.primitive and not self.others else (self.body, *self.others)

    @property
    def meaning(self) -> tuple[int, str, str]:
        return self.arguments, spell(self.default or ()), spell(self.body)


class Definition(NamedTuple):
    command: Token
    name: str
    macro: Macro
    everywhere: bool
    """Whether it outlasts its group."""


@lru_cache(maxsize=4096)
def is_definer(text: str) -> bool:
    return text in _SIMPLE or any(kind.fullmatch(text) for kind in (_OPAQUE, _COPY, _BY_NAME))


def read_definition(token: Token, stream: Stream, known: Mapping[str, Macro]) -> Definition | None:
    """The definition that `token` starts, if it starts one."""
    everywhere = False
    taken: list[Token] = []
    while token.text in _PREFIXES or (taken and token.text in (" ", r"\expandafter")):
        everywhere |= token.text == r"\global"
        token = stream.next() or token._replace(text="%")
        taken.append(token)
    if not is_definer(token.text):
        stream.push(taken)
        return None
    stream.take("*")
    indirect = stream.take(r"\expandafter")
    name = _name(token, stream, known)
    opaque = f"its definition ({token.place}) is not a simple one"
    macro = Macro(doubt=opaque) if indirect else _macro(token, stream, known, opaque)
    return Definition(token, name, macro, everywhere or bool(_GLOBAL.fullmatch(token.text)))


def spelt_name(letters: Sequence[Token], known: Mapping[str, Macro]) -> str:
    """The command that `\\csname` makes."""
    return "\\" + "".join(spell(known[part.text].body if part.text in known else [part]) for part in letters)


def _name(token: Token, stream: Stream, known: Mapping[str, Macro]) -> str:
    if _BY_NAME.fullmatch(token.text):
        return spelt_name(stream.argument(), known)
    return spelt_name(stream.until(r"\endcsname"), known) if stream.take(r"\csname") else spell(stream.argument())


def _macro(token: Token, stream: Stream, known: Mapping[str, Macro], opaque: str) -> Macro:
    if token.text in _COMMANDS:
        digit, default = spell(stream.optional() or ()) or "0", stream.optional()
        body = stream.argument()
        return Macro(body, int(digit), default) if re.fullmatch("[0-9]", digit) else Macro(body, doubt=opaque)
    if token.text in _DEFS:
        pattern = [part for part in stream.until("{") if part.text[0] != "%"]
        body, count = stream.until("}"), sum(part.text == "#" for part in pattern)
        simple = "".join(part.text for part in pattern).lstrip() == "".join(f"#{k + 1}" for k in range(count))
        eager = token.text in (r"\edef", r"\xdef") and any(part.text in known for part in body)
        delimiter = pattern[-1].text if count and pattern[-2:][0].text != "#" else ""
        return Macro(body, count) if simple and not eager else Macro(body, doubt=opaque, delimiter=delimiter)
    if _COPY.fullmatch(token.text):
        stream.take("=")
        meaning = stream.argument()
        return known.get(spell(meaning), Macro(meaning, primitive=True))
    if token.text == r"\DeclareMathOperator":
        return Macro([token._replace(text=r"\operatorname"), *braced(stream.argument(), token)])
    if token.text == r"\DeclarePairedDelimiter":
        left, right = spell(stream.argument()), spell(stream.argument())
        return Macro(list(tokenize(rf"\left{left} #1\right{right} ", token.file)), 1, paired=True)
    code = stream.peek_arguments()
    for _ in code:
        stream.next()
    return Macro(code, doubt=opaque)
