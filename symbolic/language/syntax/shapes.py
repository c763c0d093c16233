"""Questions about how a tree looks on the page."""

from collections.abc import Iterator
from itertools import pairwise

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
    return leading(node.parts[0]) if node.kind in ("power", "factorial", "inner", *_LINES) else node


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


def is_subscript(node: Node, name: str) -> bool:
    """Whether the name is in a subscript or an index somewhere in the node."""
    if node.kind == "index" and mentions(node.parts[1], name):
        return True
    return name in node.indices or any(is_subscript(part, name) for part in node.parts)


def spelled_out(parts: list[Node]) -> list[Node]:
    """A list with its separators, in which `ij` alone is `i, j`."""
    if len(parts) > 1 or parts[0].kind != "run" or any(part.kind != "NAME" for part in parts[0].parts):
        return parts
    comma = Node("COMMA", [], parts[0].start, parts[0].end, ",")
    return [each for letter in parts[0].parts for each in (comma, letter)][1:]


def integer_range(node: Node) -> tuple[Node | None, Node] | None:
    """The ends of `\\{a, \\dots, b\\}`, or of `[n]`, which starts at 1."""
    inside = items(node)[::2] if bracket(node) in ("[", "\\{") else []
    if bracket(node) == "[":
        return (None, inside[0]) if len(inside) == 1 else None
    if len(inside) < 3 or inside[-2].kind != "DOTS" or any(mark.kind != "COMMA" for mark in items(node)[1::2]):
        return None
    steps = pairwise(inside[:-2])
    by_one = all(
        is_integer(a) and is_integer(b) and len(b.value) < 9 and a.value == str(int(b.value or 0) - 1) for a, b in steps
    )
    return (inside[0], inside[-1]) if by_one else None


def with_ranges(parts: list[Node]) -> list[Node]:
    """A list with its separators, in which `k = 1, \\dots, n` is one item: `k \\in \\{1, \\dots, n\\}`."""
    for dots in (k for k, part in enumerate(parts[:-2]) if part.kind == "DOTS"):
        start = next((k for k in range(dots - 2, -1, -2) if parts[k].kind == "chain"), None)
        if start is None or [part.value for part in parts[start].parts[1::2]] != ["="]:
            continue
        (name, sign, first), last = parts[start].parts, parts[dots + 2]
        brace = Node("OPEN", [], first.start, first.start, "\\{")
        rest = [part._replace(kind="COMMA") if part.value == "," else part for part in parts[start + 1 : dots + 3]]
        listed = Node("items", [first, *rest], first.start, last.end)
        values = Node("group", [brace, listed, brace], first.start, last.end)
        if name.kind == "NAME" and integer_range(values):
            member = Node("member", [name, sign, values], name.start, last.end)
            return [*parts[:start], member, *with_ranges(parts[dots + 3 :])]
    return parts


def as_call(node: Node, word: str, parts: list[Node]) -> Node:
    """What the node would be if it were typed as a word with brackets. `parts` has the separators too."""
    head = Node("head", [Node("FUNCTION", [], node.start, node.start, word)], node.start, node.start)
    opening = Node("OPEN", [], node.start, node.start, "(")
    inside = Node("items", parts, parts[0].start, parts[-1].end)
    return Node("call", [head, Node("group", [opening, inside, opening], node.start, node.end)], node.start, node.end)


def as_sign(node: Node, word: str, below: Node, body: Node) -> Node:
    """What the node would be if it were typed as a sign with a subscript."""
    script = Node("script", [Node("SUB", [], below.start, below.start), below], below.start, below.end)
    big = Node("big", [Node("BIG", [], node.start, node.start, word), script], node.start, node.end)
    return Node("ranged", [big, body], node.start, node.end)
