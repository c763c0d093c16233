"""The givens that say what names are, such as `random X, Y`, and the first line of a printed statement."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symbolic.language.syntax.binders import Binders
from symbolic.language.syntax.context import Context
from symbolic.language.syntax.grammar import parse
from symbolic.language.syntax.phrases import Declaration, Phrase
from symbolic.language.syntax.roles import settled
from symbolic.language.syntax.source import Place, Source, Token
from symbolic.language.syntax.tokens import Scanner
from symbolic.language.syntax.usage import Usage

_KINDS = {
    "random vector": r"random\s+vectors?",
    "vector function": r"vector\s+functions?",
    "random": r"random(?:\s+variables?)?",
    **{kind: f"{kind}s?" for kind in ("real", "integer", "event", "vector", "function", "distribution")},
    **{kind: kind for kind in ("Boolean", "table", "element", "type", "finite")},
}
_SPACE = r"[\s$\ufeff\u200b]"
_KIND = re.compile(
    rf"{_SPACE}*(?:{'|'.join(f'({words})' for words in _KINDS.values())})(?::\s*|\s+|(?=\\))", re.IGNORECASE
)
_SETTING = re.compile(rf"{_SPACE}*(?:setting(?::\s*|\s+)([A-Za-z][\w\s/.-]*?)|finite)[.,;]?{_SPACE}*", re.IGNORECASE)


class Declared(NamedTuple):
    declaration: Declaration
    stem: str
    """The name without its subscript, if it has one."""


def read_setting(source: Source) -> str | None:
    """The words after `setting`, or none for `finite`. None if the given is neither."""
    found = _SETTING.fullmatch(source.text) if len(source.text) < 200 else None
    return found and " ".join((found[1] or "").split())


def read_declaration(source: Source, span: tuple[int, int] | None = None, printed: bool = False) -> list[Declared]:
    """Nothing if the given is a formula, which may start with a variable that is called `real` or `random`."""
    start, end = span or (0, len(source.text))
    if not (found := _KIND.match(source.text, start, end)):
        return []
    rest = source.text[found.end() : end]
    if not span and (
        not rest.strip() or re.search(r"[<=≤≥≠∈]|(?<!-)>|\\(?:[lgn]eq?|in)\b|\bin\s*[(\[].*,|^[-+*/^]", rest)
    ):
        return []
    kind = [*_KINDS][(found.lastindex or 1) - 1]
    context = Context(declaring=True, printed=printed)
    tokens = Scanner(source, context, whole_words=True, span=(found.end(), end)).tokens
    cut = next((k for k, token in enumerate(tokens) if k and token.value in ("in", "on")), len(tokens))
    type_ = _type(source, tokens[cut + 1 :], tokens[cut]) if tokens[cut:] else None
    return [
        Declared(
            Declaration(kind, name.value.strip('"'), Place(source, name.start, name.end), indices, type_), name.stem
        )
        for name, indices in _names(source, tokens[:cut], kind)
    ]


def _type(source: Source, tokens: list[Token], word: Token) -> Phrase:
    if not tokens:
        source.refuse(word.start, word.end, "type the name of a type after this")
    context = Context(printed=True)
    tree = parse(source, settled(source, tokens, context, ()))
    return Binders(source, context, Usage()).type(tree if tree.parts[1:] else tree.parts[0])


def _names(source: Source, tokens: list[Token], kind: str) -> Iterator[tuple[Token, int]]:
    """Each name, and how many indices it is written with. Dots may stand between the members of a family."""
    shape = "".join(
        {"NAME": "n", "COMMA": ",", "AND": ",", "DOTS": "n"}.get(token.type, token.value[0]) for token in tokens
    )
    item = r"n(?:\[n(?:,n)*[\[])?"
    if not re.fullmatch(rf"{item}(?:,{item})*", shape) or any(t.type == "NUMBER" for t in tokens):
        cause = f"type the names with commas between, as in `{kind} X, Y`, and each condition as a given of its own"
        source.refuse(0, len(source.text), cause)
    for found in re.finditer(item, shape):
        if tokens[found.start()].type == "NAME":
            dotted = any(token.type == "DOTS" for token in tokens[max(found.start() - 2, 0) : found.end() + 2])
            yield tokens[found.start()], found[0].count("n") - 1 or int(dotted and bool(tokens[found.start()].stem))


def parse_header(text: str) -> list[Declaration]:
    """The declarations after `for all` in a printed statement, with semicolons between."""
    source, found = Source("claim", text), []
    for part in re.finditer(r"[^;]+", text):
        if not (declared := read_declaration(source, part.span(), printed=True)):
            source.refuse(*part.span(), "type a kind and its names, as in `real a, b` or `random X`")
        found += [each.declaration for each in declared]
    return found
