"""Symbols that the author defines. Each stands for its value in brackets, unlike a macro."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from symbolic.language.syntax.names import NO_NAME
from symbolic.language.syntax.source import MAX_LENGTH, Source, Token, Unreadable
from symbolic.language.syntax.tokens import Scanner
from symbolic.language.syntax.vocabulary import CALLS, FUNCTIONS, LETTER_NAMES, LETTERS, SIZE
from symbolic.language.tex.tokens import Refused, quoted

MAX_DEPTH = 20
"""Definitions within definitions."""
MAX_SYMBOLS = 200
_LONGEST_POWER = 40

_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_FONT = rf"\\(?:math(?!op)[a-z]+|text[a-z]*|operatorname\*?|bm|boldsymbol)\s*(?:{_GROUP}|\\?\w)|\{{\\rm\b[^{{}}]*\}}"
_LETTER = rf"(?:{_FONT}|\\(?:{'|'.join(sorted(LETTER_NAMES))})(?![A-Za-z])|[A-Za-z{''.join(LETTERS)}])"
_ACCENTED = rf"\\(?:(?:wide)?(?:hat|tilde)|bar|overline|vec|dot|check)(?![A-Za-z])\s*(?:{_GROUP}|{_LETTER})"
_SCRIPT = rf"\s*(?:{_GROUP}|{_LETTER}|\\[A-Za-z]+|\w)"
_STAR = r"(?:\*|\\(?:star|ast|prime)(?![A-Za-z]))"
_DECORATION = rf"(?:\s*_{_SCRIPT}|'|\^\s*(?:{_STAR}|\{{\s*{_STAR}+\s*\}}))"
_WORDS = "|".join(sorted(word for word in (*FUNCTIONS, *CALLS, "loss") if word[1:]))
_BINDER = re.compile(r"sum|prod|avg|pairs|subsets|sup|inf|(?:max|min)\W*(?:limits)?_|sim|bigc|forall|exists|[∑∏∼~∀∃]")
_PIECE = re.compile(
    rf"(?:{_WORDS})(?=\s*\()|\b(?:and|or|not|forall|exists|Rademacher|prior)\b|\[[a-z]{{3}}[\w/=.-]*\]|[0-9.]+[eE][-+]?[0-9]+"
    rf"|(?P<name>(?:{_ACCENTED}|{_LETTER}){_DECORATION}*)(?:(?P<power>\^{_SCRIPT})(?P<late>_{_SCRIPT}))?"
    rf"|(?:{SIZE.pattern})?(?P<sign>\\[A-Za-z]+|\\?.)",
    re.DOTALL,
)


class _Piece(NamedTuple):
    text: str
    key: str
    """The same for every spelling, and empty for a space."""
    name: bool = False


class Symbol(NamedTuple):
    typed: str
    parameters: tuple[str, ...]
    value: str


Symbols = Mapping[tuple[str, ...], Symbol]
"""By the keys of the symbol's pieces, without its parameters."""


@lru_cache(maxsize=4096)
def _tokens(name: str) -> list[Token]:
    try:
        return Scanner(Source("", f"${name}$")).tokens
    except Unreadable:
        return []


def _key(name: str) -> str:
    tokens = _tokens(name)
    plain = len(tokens) == 1 and NO_NAME not in tokens[0].value and not _is_operator(name)
    return tokens[0].value if plain else re.sub(r"[{}\s]", "", name)


def _is_operator(name: str) -> bool:
    """Whether it is spelled like a name, but is a word such as `\\mathbb{E}`."""
    return any(token.type != "NAME" and token.value in CALLS for token in _tokens(name)[:1])


def _pieces(text: str) -> list[_Piece]:
    pieces = []
    for found in _PIECE.finditer(text):
        if found["name"]:
            name = found["name"] + (found["late"] or "")
            pieces += [_Piece(name, _key(name), True), *_pieces(found["power"] or "")]
        else:
            key = found["sign"] or found[0]
            pieces.append(_Piece(found[0], "" if re.fullmatch(r"\s|~|\\[,;: ]", key) else key.replace(r"\mid", "|")))
    return pieces


def with_definitions(symbols: Symbols, definitions: Sequence[str]) -> Symbols:
    """`f(x) = ...` is a function if the value holds each of its parameters, and otherwise one symbol."""
    result = dict(symbols)
    for text in definitions:
        found = re.fullmatch(rf"((?:[^={{}}]|{_GROUP})+?)(?::?=|\\coloneqq|\\triangleq)(.+)", text[: MAX_LENGTH + 1])
        head = [piece for piece in _pieces(found[1]) if piece.key] if found else []
        if not found or not head or len(text) > MAX_LENGTH or not (head[0].name or head[0].key[0] == "\\"):
            raise Refused(f"{quoted(text)} is not a definition; type `SYMBOL = VALUE`")
        keys, value = tuple(piece.key for piece in head), found[2].strip()
        if len(keys) > 1 and keys[-1] not in (")", "]", "|", r"\}"):
            raise Refused(rf"{quoted(found[1])} is not one symbol; type a word as in `\mathrm{{gap}}`")
        names, inside = {piece.key for piece in _pieces(value) if piece.name}, keys[2:-1]
        called = keys[1:2] == ("(",) and inside and set(inside[::2]) <= names and set(inside[1::2]) <= {","}
        result[keys[:1] if called else keys] = Symbol(found[1].strip(), inside[::2] if called else (), value)
        if len(result) > MAX_SYMBOLS:
            raise Refused(f"the limit is {MAX_SYMBOLS} defined symbols")
    return result


def is_defined(name: str, symbols: Symbols) -> bool:
    return (name,) in symbols or (_key(name),) in symbols


def _parts(text: str, symbols: Symbols) -> Iterator[tuple[_Piece, Symbol | None, list[str]]]:
    """The pieces of the text, where each use of a symbol is one piece, with the symbol and its arguments."""
    pieces = _pieces(text)
    solid = [k for k, piece in enumerate(pieces) if piece.key]
    keys = tuple(pieces[k].key for k in solid)
    lengths = sorted({len(head) for head in symbols}, reverse=True)
    at = done = 0
    while at < len(solid):
        head = next((keys[at : at + n] for n in lengths if keys[at : at + n] in symbols), ())
        start, symbol, arguments = solid[at], symbols.get(head), []
        at += len(head) or 1
        if symbol and symbol.parameters:
            cuts = _argument_ends(keys, at)
            if len(cuts) != len(symbol.parameters) + 1:
                raise Refused(f"{quoted(symbol.typed)} is used without its arguments in parentheses")
            spans = pairwise(cuts)
            arguments = ["".join(piece.text for piece in pieces[solid[a] + 1 : solid[b]]) for a, b in spans]
            at = cuts[-1] + 1
        if symbol and (r"\var" in pieces[start].text) != (r"\var" in symbol.typed) and len(head) == 1:
            raise Refused(f"{quoted(pieces[start].text)} may or may not be {quoted(symbol.typed)}; type the same one")
        if symbol and not arguments and keys[at : at + 3 : 2] in (("(", ")"), ("(", ",")):
            raise Refused(rf"{quoted(symbol.typed)} is not defined as a function; type `\cdot` for a product")
        if not symbol and pieces[start].name:
            _check_index(pieces[start], symbols)
        yield from ((space, None, []) for space in pieces[done:start])
        yield pieces[start], symbol, arguments
        done = solid[at - 1] + 1


def _argument_ends(keys: Sequence[str], start: int) -> list[int]:
    cuts, depth = [start], 0
    for k in range(start, len(keys) if keys[start : start + 1] == ("(",) else 0):
        depth += (keys[k] in ("(", "[", "{")) - (keys[k] in (")", "]", "}"))
        if not depth:
            return [*cuts, k]
        if depth == 1 and keys[k] == ",":
            cuts.append(k)
    return []


def _check_index(piece: _Piece, symbols: Symbols) -> None:
    """Beside `a_n = 1/n`, `a_{n+1}` is not a free variable."""
    stem, below = piece.key.partition("_")[0], piece.text.partition("_")[2]
    if _is_operator(piece.text) or ":" in below:
        for inner in (inner for inner in _pieces(below) if (inner.key,) in symbols):
            raise Refused(f"the value of {quoted(inner.text)} cannot be put into {quoted(piece.text)}; write it out")
    for head, symbol in symbols.items() if "_" in piece.key else ():
        base, _, index = head[0].rpartition("_")
        if base and f"{piece.key}_".startswith(f"{base}_") and index in _names(symbol, symbols):
            cause = f"only {quoted(symbol.typed)} is defined; define this too, or use a function such as `{stem}(n)`"
            raise Refused(f"{quoted(piece.text)}: {cause}")


def _names(symbol: Symbol, symbols: Symbols) -> set[str]:
    """What the value holds, also through other symbols, apart from parameters."""
    found: set[str] = set()
    pending, left = [symbol], dict(symbols)
    while pending:
        current = pending.pop()
        found |= {piece.key for piece in _pieces(current.value)} - set(current.parameters)
        pending += [left.pop(head) for head in [*left] if found.issuperset(head)]
    return found


def substituted(text: str, symbols: Symbols, depth: int = 0) -> str:
    """The text with each symbol's value in its place, at every depth."""
    if depth > MAX_DEPTH:
        raise Refused("a symbol is defined by itself, or through too many others")
    return _replaced(text, symbols, depth) if symbols else text


def _replaced(text: str, symbols: Symbols, depth: int | None) -> str:
    """With no `depth`, the values are put in as they are."""
    parts = list(_parts(text, symbols))
    solid = [k for k, part in enumerate(parts) if part[0].key]
    texts, size = [piece.text for piece, _, _ in parts], len(text)
    for at, k in enumerate(solid):
        _, symbol, arguments = parts[k]
        if not symbol:
            continue
        if arguments and (hidden := _names(symbol, symbols).intersection(symbol.parameters)):
            cause = f"{quoted(min(hidden))} is also in a symbol that it uses; make that a function too"
            raise Refused(f"the parameter of {quoted(symbol.typed)} is unclear: {cause}")
        value = _applied(symbol, arguments)
        value = value if depth is None else substituted(value, symbols, depth + 1)
        before = [parts[j][0] for j in solid[max(at - 2, 0) : at]]
        keys = ["", "", *(piece.key for piece in before)][-2:]
        after = parts[solid[at + 1]][0].key if at + 1 < len(solid) else ""
        raised = keys[1] == "^" or (keys == ["^", "{"] and after == "}")
        factor = _ends_in_name([parts[j][0] for j in solid[max(at - _LONGEST_POWER, 0) : at]])
        texts[k] = f"{{{value}}}" if raised else (r" \cdot " if factor else "") + f"{{({value})}}"
        operand = keys[1][:1] == "\\" and keys[1][1:] in FUNCTIONS - {"sqrt"}
        if operand and after == "^" and not symbol.typed.endswith((")", "]")) and at + 2 < len(solid):
            _bracket_power(texts, k, solid[at + 2])
        size += len(texts[k])
        if size > MAX_LENGTH:
            raise Refused(f"with its symbols written out, this is past the limit of {MAX_LENGTH:,} characters")
    return "".join(texts).strip()


def _ends_in_name(before: list[_Piece]) -> bool:
    """Whether a name comes last, perhaps with a power. Before a bracket it would be taken for a function."""
    keys = ["", "", *(piece.key for piece in before)]
    last = len(keys) - 1
    depth = int(keys[last] == "}")
    while depth and last > 2:
        last -= 1
        depth += (keys[last] == "}") - (keys[last] == "{")
    last = last - 2 if keys[last - 1] == "^" else len(keys) - 1
    named = last > 1 and before[last - 2].name and keys[last - 1] not in ("^", "_")
    named = named and not _is_operator(before[last - 2].text)
    return named and keys[last] not in FUNCTIONS - {"h", "H", "I"}


def _bracket_power(texts: list[str], base: int, exponent: int) -> None:
    """`\\log v^2` is the logarithm of a square, which `\\log (a+b)^2` would leave open."""
    if texts[exponent].isdigit():
        texts[base], texts[exponent] = f"({texts[base]}", f"{texts[exponent]})"


def _applied(symbol: Symbol, arguments: Sequence[str]) -> str:
    if not arguments:
        return symbol.value
    pieces = _pieces(symbol.value)
    own = {piece.key for piece in pieces if piece.name} - set(symbol.parameters)
    used = {piece.key for argument in arguments for piece in _pieces(argument)}
    if own & used and _BINDER.search(symbol.value):
        raise Refused(f"an argument of {quoted(symbol.typed)} may be caught by the sum in it; rename the index")
    if any(set(key.split("_")[1:]) & set(symbol.parameters) for key in own):
        raise Refused(f"a parameter of {quoted(symbol.typed)} is a subscript; type a formula in it")
    typed = {piece.key: piece.text for piece in pieces}
    pairs = zip(symbol.parameters, arguments, strict=True)
    return _replaced(symbol.value, {(name,): Symbol(typed[name], (), value) for name, value in pairs}, None)


def outlines(text: str, symbols: Symbols, stand_in: str) -> list[str]:
    """The text with a name for each symbol, and likewise each value that it uses.

    Brackets would settle what is unclear in `\\log 2v`, so each of these has to be readable as well.
    """
    found: dict[str, str] = {}
    pending = [text]
    while pending:
        if (current := pending.pop()) not in found:
            parts = list(_parts(current, symbols))
            found[current] = "".join(f" {stand_in} " if symbol else piece.text for piece, symbol, _ in parts)
            pending += [inner for _, symbol, arguments in parts if symbol for inner in (symbol.value, *arguments)]
    return list(found.values())
