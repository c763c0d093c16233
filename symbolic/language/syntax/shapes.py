"""Questions about how a tree looks on the page."""

from collections.abc import Iterator

from symbolic.language.syntax.grammar import Node

_LINES = ("sum", "product", "signed", "run")


def items(group: Node) -> list[Node]:
    """What a pair of brackets holds, with the separators."""
    return group.parts[1].parts


def bracket(node: Node) -> str:
    """The bracket that opens a group, or nothing."""
    return node.parts[0].value if node.kind == "group" else ""


def unbraced(node: Node) -> Node:
    """Without the braces that TeX does not print."""
    while bracket(node) == "{" and len(items(node)) == 1:
        node = items(node)[0]
    return node


def leading(node: Node) -> Node:
    """What is printed first on the line: a sign, a bracket's group, a fraction, a name and so on."""
    node = unbraced(node)
    return leading(node.parts[0]) if node.kind in ("power", "factorial", *_LINES) else node


def trailing(node: Node) -> Node:
    """The factor that is printed last."""
    node = unbraced(node)
    return trailing(node.parts[-1]) if node.kind in _LINES else node


def starts_with_bracket(node: Node) -> bool:
    return bracket(leading(node)) not in ("", "{")


def is_integer(node: Node) -> bool:
    return unbraced(node).kind == "NUMBER" and unbraced(node).value.isdigit()


def leaves(node: Node) -> Iterator[Node]:
    todo = [node]
    while todo:
        node = todo.pop()
        todo += reversed(node.parts)
        if not node.parts:
            yield node


def mentions(node: Node, name: str) -> bool:
    return any(leaf.kind == "NAME" and leaf.value == name for leaf in leaves(node))
