"""Reads an expression about a learning problem. docs/expressions.md is the manual."""

from collections.abc import Callable, Container

from symbolic.language.syntax import Unreadable, parse_term
from symbolic.language.syntax.phrases import Phrase
from symbolic.language.syntax.source import Source
from symbolic.learning.expressions.notation import TOO_DEEP, Notation
from symbolic.learning.expressions.positions import check_positions, least_n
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


def _read(source: Source, names: Container[str] | None, read: Callable[[Notation, Phrase], Node], wanted: str) -> Node:
    if not source.text.strip():
        source.refuse(0, 0, f"this is empty; type {wanted}")
    phrase = parse_term(source.text, ["setting supersample"], label=source.label).claim
    try:
        node = read(Notation(names), phrase)
    except RecursionError:
        source.refuse(0, len(source.text), TOO_DEEP)
    check_positions(source, node)
    return node
