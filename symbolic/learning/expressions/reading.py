"""Reads an expression about a learning problem. docs/expressions.md is the manual."""

from collections.abc import Callable, Container

from symbolic.language.syntax.applications import check_needless
from symbolic.language.syntax.grammar import Node as Syntax
from symbolic.language.syntax.grammar import parse
from symbolic.language.syntax.source import Source, Unreadable
from symbolic.learning.expressions.arithmetic import TOO_DEEP
from symbolic.learning.expressions.notation import Notation
from symbolic.learning.expressions.positions import check_positions, least_n
from symbolic.learning.expressions.tokens import scan
from symbolic.learning.expressions.tree import Node

__all__ = ["Unreadable", "least_n", "read_quantity", "read_relation"]


def read_quantity(text: str, names: Container[str] | None = None, label: str = "the expression") -> Node:
    """One number, which is not random. `names` may stand in brackets; with None, any name may.

    Raises `Unreadable`, with a message that starts with `label` and the column.
    """
    return _read(Source(label, text), names, Notation.quantity, "an expression such as `E(R - r_S)`")


def read_relation(text: str, names: Container[str] | None = None, label: str = "the claim") -> Node:
    """A relation or a chain, whose sides may be random. Otherwise as `read_quantity`."""
    return _read(Source(label, text), names, Notation.relation, "a relation such as `[gap] <= sqrt(I(W; S)/n)`")


def _read(source: Source, names: Container[str] | None, read: Callable[[Notation, Syntax], Node], wanted: str) -> Node:
    tokens = scan(source)
    if not tokens:
        source.refuse(0, 0, f"this is empty; type {wanted}")
    depth = 0
    for token in tokens:
        depth += (token.type in ("OPEN", "FENCE")) - (token.type == "CLOSE")
        if token.type in ("FORALL", "IN", "AND", "IMPLIES", "COLON") or (not depth and token.type == "COMMA"):
            cause = f"type just {wanted}, with a decimal point in numbers and `;` between the sides of an information"
            source.refuse(token.start, token.end, cause)
        if not depth and token.type == "SEPARATOR":
            source.refuse(token.start, token.end, "this goes only inside a function, as in `I(W; J[1] @ T)`")
    notation = Notation(source, names)
    try:
        node = read(notation, parse(source, tokens).parts[0])
    except RecursionError:
        source.refuse(0, len(source.text), TOO_DEEP)
    check_needless(notation.usage.applications)
    check_positions(source, node)
    return node
