"""Reads printed text back, only as far as layout needs: products, fractions, powers, calls and brackets.

Everything looser than a product stays a flat row, in the printer's order and with the printer's brackets.
"""

import re
from typing import NamedTuple

NAME = r"[A-Za-z][A-Za-z0-9_']*"
_TOKEN = re.compile(rf"[0-9]+(?:\.[0-9]+)?|'?{NAME}(?:~(?=\())?|->|=>|[<>!]=|\|\||\S")
_NAMED = re.compile(r"(?<![\w)\]])\[[^\[\]]+\]")
_MARKS = {*"+-<>=,;:|@~", "<=", ">=", "!=", "=>", "->", "||", "and", "or", "not", "if", "then", "else", "forall", "in"}
_DEEPEST = 40
"""Browsers flatten markup that is nested some hundreds deep, which would change what it says."""


class NotTypeset(Exception):
    """The text is to be shown as it stands."""


class Node(NamedTuple):
    """`row`, `group`, `list`, `call`, `type` and `product` hold any number of parts; `index`, `^` and `/` hold two."""

    kind: str
    text: str = ""
    parts: tuple["Node", ...] = ()


def mark(text: str) -> Node:
    return Node("mark", text)


def split(parts: tuple[Node, ...], separator: str) -> list[tuple[Node, ...]]:
    cuts = [-1, *(at for at, part in enumerate(parts) if part == mark(separator)), len(parts)]
    return [parts[cuts[at] + 1 : cuts[at + 1]] for at in range(len(cuts) - 1)]


def read(text: str, expression: bool = False) -> tuple[Node, ...]:
    """In an `expression` about a learning problem, `[name]` is a quantity and not a list."""
    return _Reader(text, expression).row("", 0)


def read_type(text: str) -> Node:
    return _Reader(f"({text})", False).type()


class _Reader:
    def __init__(self, text: str, expression: bool) -> None:
        pattern = rf"{_NAMED.pattern}|[0-9]+e-?[0-9]+|{_TOKEN.pattern}" if expression else _TOKEN.pattern
        self.tokens: list[str] = ["", *reversed(re.findall(pattern, text))]

    def take(self) -> str:
        if not self.tokens[-1]:
            raise NotTypeset
        return self.tokens.pop()

    def skip(self, token: str) -> bool:
        return self.tokens[-1] == token and bool(self.take())

    def row(self, closer: str, depth: int) -> tuple[Node, ...]:
        parts: list[Node] = []
        while self.tokens[-1] != closer:
            if self.tokens[-1] in _MARKS:
                parts.append(mark(self.take()))
                if parts[-1].text == "in":
                    parts.append(self.type())
            elif parts and parts[-1].kind != "mark":
                raise NotTypeset
            else:
                parts.append(self.product(depth))
        if closer:
            self.take()
        return tuple(parts)

    def type(self) -> Node:
        """A name, or anything in brackets. Its parts are its tokens, without the outer brackets."""
        tokens = [self.take()]
        unclosed = tokens[0] == "("
        count = int(unclosed)
        while count:
            tokens.append(self.take())
            count += (tokens[-1] == "(") - (tokens[-1] == ")")
        return Node("type", parts=tuple(map(mark, tokens[1:-1] if unclosed else tokens)))

    def product(self, depth: int) -> Node:
        factors = [self.power(depth)]
        while self.tokens[-1] in ("*", "/"):
            divides = self.take() == "/"
            depth += divides
            factor = Node("group", parts=(mark("-"), self.power(depth))) if self.skip("-") else self.power(depth)
            factors = [Node("/", parts=(product(factors), factor))] if divides else [*factors, factor]
        return product(factors)

    def power(self, depth: int) -> Node:
        base = self.atom(depth)
        if self.skip("["):
            base = Node("index", parts=(base, Node("row", parts=self.row("]", depth + 1))))
        return Node("^", parts=(base, self.exponent(depth))) if self.skip("^") else base

    def exponent(self, depth: int) -> Node:
        exponent = self.power(depth + 1)
        if exponent.kind == "^":
            raise NotTypeset
        return exponent

    def atom(self, depth: int) -> Node:
        token = self.take()
        if depth > _DEEPEST:
            raise NotTypeset
        if token in ("(", "["):
            return Node("group" if token == "(" else "list", parts=self.row(")" if token == "(" else "]", depth + 1))
        if token[0] == "[":
            return Node("quantity", token)
        if token[0] in "0123456789":
            return Node("number", token)
        if token in _MARKS or not re.match(NAME, token):
            raise NotTypeset
        if self.tokens[-1] != "(":
            return Node("name", token)
        if token == "size":
            return Node("call", token, (self.type(),))
        self.take()
        return Node("call", token, self.row(")", depth + 1))


def product(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else Node("product", parts=tuple(factors))
