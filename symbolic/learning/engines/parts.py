"""Finds the engines that offer a part of a formula."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from flint import fmpq

from symbolic.kernel.exact import fold
from symbolic.learning.engines.engine import Engine
from symbolic.learning.expressions.binding import number
from symbolic.learning.expressions.reading import read_quantity
from symbolic.learning.expressions.tree import Node

_SIZE = 918273645546372819
"""Stands for m while a part is read."""


@cache
def _read(part: str) -> Node:
    return read_quantity(re.sub(r"\bm\b", str(_SIZE), part))


def _sized(node: Node, m: int) -> Node:
    if node.op == "num":
        return number(m) if node.data == _SIZE else node
    return Node(node.op, tuple(_sized(arg, m) for arg in node.args), node.data)


def normal(node: Node, n: int) -> Node:
    """An equal tree, in which different ways to type the same part mostly coincide."""
    op, args = node.op, tuple(normal(arg, n) for arg in node.args)
    if op == "n":
        return number(n)
    if op in ("+", "-", "*", "/", "neg", "^") and all(arg.op == "num" for arg in args):
        exact = fold(op, *(arg.data for arg in args))
        if exact is not None:
            return number(exact)
    if op == "sum" and args[1:] == (number(1), number(n)):
        return Node("*", (number(n), Node("avg", args[:1], node.data)))
    if op == "/" and args[1].op == "num" and args[1].data:
        op, args = "*", (args[0], number(1 / args[1].data))
    if op == "*" and args[1].op == "num":
        args = args[::-1]
    if op == "^" and args[1] == number(fmpq(1, 2)):
        op, args = "sqrt", args[:1]
    if op == "example" and args[1] == Node("J", args[:1]):
        op, args = "Z", args[:1]
    return args[1] if op == "*" and args[0] == number(1) else Node(op, args, node.data)


def at_size(text: str, m: int, n: int) -> Node:
    """The normal tree of a built-in formula in the subset size m. Its text is read only once for all sizes."""
    return normal(_sized(_read(text), m), n)


class Offers:
    def __init__(self, engines: Sequence[Engine], n: int) -> None:
        self._engines, self._n = engines, n
        self._by_size: dict[int, dict[Node, list[tuple[Engine, str]]]] = {}

    def of(self, node: Node) -> Iterator[tuple[Engine, str, int]]:
        """Each engine that has this closed tree, with its text and its subset size."""
        node, m = normal(node, self._n), 0
        if node.op == "subsets":
            size = node.args[1]
            if size.op != "num" or size.data.q != 1 or not 1 <= size.data <= self._n:
                return
            m = int(size.data.p)
        if m not in self._by_size:
            self._by_size[m] = {}
            for engine in self._engines:
                for part in engine.PARTS:
                    if part.startswith("subsets") == bool(m):
                        tree = at_size(part, m, self._n)
                        self._by_size[m].setdefault(tree, []).append((engine, part))
        yield from ((engine, part, m) for engine, part in self._by_size[m].get(node, ()))
