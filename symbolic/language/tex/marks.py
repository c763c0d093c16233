"""The comments that mark a display, and what they say."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from symbolic.language.syntax.parsing import is_declaration
from symbolic.language.syntax.vocabulary import LETTER_NAMES
from symbolic.language.tex.macros import Macros
from symbolic.language.tex.tokens import Refused, Stream, Token, quoted, spell, tokenize

_MARK = re.compile(r"%+\s*boundcert(\s+define)?\s*(?::(.*))?", re.IGNORECASE | re.DOTALL)
_HEAD = re.compile(r"%+[\s!#@*]*(?:([A-Za-z]+[-_ ]?[A-Za-z]+)(?:\s+\w+)?\s*:|([A-Za-z]+))")
_CLAUSE = re.compile(r"(integers?|define|search)(?![A-Za-z])\s*:?(.*)", re.IGNORECASE | re.DOTALL)
_AS_COMMAND = {"in": r"\in", **dict.fromkeys(("inf", "infty", "infinity", "oo"), r"\infty")}
_WORD = re.compile(r"\\(?:math|text|operatorname)[a-z]*\s*\{[^{}]*\}|\[[a-z][\w/=.-]+\]|\\[A-Za-z]+|[A-Za-z]+")


@dataclass
class Mark:
    given: list[str] = field(default_factory=list)
    integers: list[str] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    search: bool = False
    expect: str | None = None
    any_words: bool = False
    """Whether the words in the display are to be left out, whatever they say."""


def is_mark(comment: Token) -> bool:
    """Also true of a near miss, so that it is reported."""
    head = _HEAD.match(comment.text[:200])
    words = (head[1] or head[2]).lower() if head else ""
    return any(SequenceMatcher(None, word, "boundcert").ratio() > 0.8 for word in {words, words.partition(" ")[0]})


def is_shared(mark: Token) -> bool:
    """Whether it defines symbols for the rest of the manuscript, or seems meant to."""
    return bool(re.match(r"[^:]{0,40}[-_\s]def[a-z]*\b", mark.text, re.IGNORECASE))


def read_marks(comments: Iterable[Token], macros: Macros) -> Mark:
    mark = Mark()
    for comment in comments:
        found = _MARK.fullmatch(comment.text.strip())
        if not found:
            raise Refused(
                f"{quoted(comment.text)} is not a mark; type `% boundcert:` or `% boundcert define:`", comment
            )
        text = (found[2] or "").strip()
        if "%" in text:
            raise Refused("a mark cannot hold a `%`; put a remark on a line of its own", comment)
        if text.endswith((";", ",", " and")):
            raise Refused("this mark seems to go on; end it here, and start each line with `% boundcert:`", comment)
        for clause in _clauses(macros.expanded(Stream(tokenize(text, comment.file, comment.line)))):
            keyword = _CLAUSE.fullmatch(clause)
            word, rest = (keyword[1].lower(), keyword[2].strip()) if keyword else ("", clause)
            if word == "search" and not rest and not found[1]:
                mark.search = True
            elif re.fullmatch(r"expect[\s:=]+survives", clause) and not found[1]:
                mark.expect = "survives"
            elif re.fullmatch(r"ignore\s+words", clause, re.IGNORECASE) and not found[1]:
                mark.any_words = True
            elif word == "define" or found[1]:
                mark.definitions.append(_latex(rest if word == "define" else clause))
            elif word.startswith("integer") and rest:
                mark.integers += [name.strip() for name in re.split(r",(?![^{]*\})", rest)]
            else:
                mark.given.append(clause if is_declaration(clause) else _latex(clause))
    return mark


def _clauses(tokens: Iterable[Token]) -> list[str]:
    """A semicolon in brackets, as in `I(X;Y)`, parts nothing."""
    clauses: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
        if token.text == ";" and depth <= 0:
            clauses.append([])
        elif token.text != "$":
            clauses[-1].append(token)
    return [text for text in map(spell, clauses) if text]


def _latex(text: str) -> str:
    """A mark is LaTeX like its display, but `sigma`, `in` and `inf` need no backslash.

    It is not typeset, so `2e-10` is a power of ten, which the point in `2.0e-10` says to the reader of claims.
    """
    text = re.sub(r"(?<![\w.^])([2-9]|[1-9][0-9]+)(?=[eE][-+][0-9]{2})", r"\1.0", text)
    return _WORD.sub(
        lambda word: _AS_COMMAND.get(word[0], f"\\{word[0]}" if word[0] in LETTER_NAMES else word[0]), text
    )
