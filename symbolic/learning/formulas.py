"""Formulas about a learning problem, as kernel terms on the supersample's weight."""

from collections.abc import Container

from symbolic.kernel.terms import Term, var
from symbolic.language.probability import width
from symbolic.learning.expressions.reading import read_quantity, read_relation
from symbolic.learning.expressions.tree import Node
from symbolic.learning.kernel_terms import _Translator


class _Named(_Translator):
    def term(self, node: Node) -> Term:
        return named(node.data) if node.op == "named" else super().term(node)


def named(name: str) -> Term:
    """The variable that stands for a named quantity."""
    return var(f"[{name}]")


def name_of(term: Term) -> str | None:
    return term.data[1:-1] if term.op == "var" and term.data.startswith("[") else None


def formula(text: str, names: Container[str] | None = None, label: str = "the expression") -> Term:
    """One number, which is not random. `names` may stand in brackets; with None, any name may."""
    return _Named(True, width).term(read_quantity(text, names, label))


def relation(text: str, names: Container[str] | None = None, label: str = "the claim") -> Term:
    """A relation or a chain. The outcome is free in it if a side is random."""
    return _Named(True, width).term(read_relation(text, names, label))
