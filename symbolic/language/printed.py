"""Walks what the kernel's printer made."""

from collections.abc import Iterable, Iterator

from symbolic.kernel.printed import Printed


def nodes(roots: Iterable[Printed]) -> Iterator[Printed]:
    todo = list(roots)
    while todo:
        yield (node := todo.pop())
        todo += node.parts
