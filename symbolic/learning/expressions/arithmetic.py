"""Reads arithmetic with the reader of claims, so that both have the same conventions and refuse the same things.

That reader builds kernel terms. Each part that has been read stands in them as a variable, and is put back here.
"""

from itertools import pairwise
from typing import Any

from symbolic.kernel.terms import Term, var
from symbolic.language.syntax.expressions import Expressions
from symbolic.language.syntax.grammar import Node as Syntax
from symbolic.language.syntax.source import Source
from symbolic.language.syntax.usage import Usage
from symbolic.learning.expressions.tree import Node

MAX_DEPTH = 100
"""Operations within operations. Each term of a sum is one deeper than the next."""
MAX_SIZE = 20_000
"""Nodes in a tree, once its abbreviations are spelled out."""
TOO_DEEP = f"the limit is {MAX_DEPTH} operations within each other; type fewer, or `sum(term, k, first, last)`"


class Arithmetic(Expressions):
    def __init__(self, source: Source) -> None:
        super().__init__(source, Usage())
        self._parts: list[Node] = []
        self._measures: dict[int, tuple[Node, int, int]] = {}
        """By identity: a node, which is kept alive here, its depth and its size."""

    def build(self, at: Syntax, op: str, *args: Node, data: Any = None) -> Node:
        """A node, if it is within the limits."""
        measures = [self._measures[id(arg)] for arg in args]
        depth, size = 1 + max((m[1] for m in measures), default=0), 1 + sum(m[2] for m in measures)
        if depth > MAX_DEPTH:
            self.refuse(at, TOO_DEEP)
        if size > MAX_SIZE:
            self.refuse(at, f"the limit is {MAX_SIZE} parts, with abbreviations spelled out; type something shorter")
        node = Node(op, args, data, (at.start, at.end))
        self._measures[id(node)] = node, depth, size
        return node

    def stand_in(self, part: Node) -> Term:
        self._parts.append(part)
        return var(str(len(self._parts) - 1))

    def term(self, node: Syntax) -> Term:
        term = super().term(node)
        return self.stand_in(self._tree(node, term)) if term.args else term

    def number(self, node: Syntax) -> Node:
        return self._tree(node, self.term(node))

    def _tree(self, at: Syntax, term: Term) -> Node:
        if term.op == "var":
            return self._parts[int(term.data)]
        if term.depth > MAX_DEPTH:
            self.refuse(at, TOO_DEEP)
        return self.build(at, term.op, *(self._tree(at, arg) for arg in term.args), data=term.data)

    def chain(self, node: Syntax, sides: list[Node]) -> Node:
        """The relations between neighbouring sides, joined from the right by `and`."""
        relations = [part.value for part in node.parts[1::2]]
        if relations.count("!=") > 1:
            self.refuse(node, "this may or may not say that all sides differ; type one `!=`")
        *links, whole = (self.build(node, op, *pair) for op, pair in zip(relations, pairwise(sides), strict=True))
        for link in reversed(links):
            whole = self.build(node, "and", link, whole)
        return whole
