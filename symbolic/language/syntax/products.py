"""Groups the factors of a product: how far a function without brackets, a slash and a summation sign reach."""

from symbolic.language.syntax.grammar import Node
from symbolic.language.syntax.shapes import bracket, is_integer, items, leading, starts_with_bracket, trailing, unbraced
from symbolic.language.syntax.source import Source, two_ways
from symbolic.language.syntax.vocabulary import LETTER_NAMES, MEANS

_OPERATORS = ("TIMES", "SIGN")


def flattened(node: Node) -> list[Node]:
    """The factors, operators and signs of a product, in order."""
    if node.kind in ("product", "signed", "run"):
        return [piece for part in node.parts for piece in flattened(part)]
    return [node]


def grouped(source: Source, pieces: list[Node]) -> list[Node]:
    """Give each function its operand (`applied`) and each summation sign its body (`ranged`), from the right."""
    done: list[Node] = []  # last piece first
    for piece in reversed(pieces):
        has_operand = bool(done) and done[-1].kind not in _OPERATORS
        if piece.kind == "big":
            if not has_operand:
                source.refuse(piece.start, piece.end, "type the term after this, in brackets if it has a sign")
            if piece.parts[0].value == "E" and _is_bracketed(done[-1]):
                done.append(Node("mean", [piece, done[-1]], piece.start, done.pop().end))
                continue
            body = Node("grouped", done[::-1], done[-1].start, done[0].end)
            done = [Node("ranged", [piece, body], piece.start, body.end)]
        elif piece.kind == "head" and has_operand:
            operand = done.pop()
            _check_reach(source, piece, operand, done[:-3:-1])
            done.append(Node("applied", [piece, operand], piece.start, operand.end))
        else:
            done.append(piece)
    return done[::-1]


def _is_bracketed(node: Node) -> bool:
    return bracket(unbraced(node.parts[0] if node.kind == "power" else node)) in ("(", "[", "\\{")


def is_function(node: Node, means: bool = False) -> bool:
    """Whether a factor starts with a function's name, or with that of a mean."""
    node = node.parts[0] if node.kind == "power" else node
    word = node.parts[0].parts[0].value if node.kind in ("applied", "call", "ranged", "mean") else ""
    return word in MEANS if means else word not in ("", "√", "sqrt")


def operand_of(node: Node) -> Node:
    """A factor without the functions that take it with no brackets."""
    while node.kind == "applied" and not is_function(node, means=True):
        node = node.parts[1]
    return node


def _check_reach(source: Source, head: Node, operand: Node, rest: list[Node]) -> None:
    """A function takes one factor. But people read `log 2x` and `log x/2` in two ways."""
    name, root = source.excerpt(head.start, head.end), head.parts[0].value == "√"
    if not rest or (rest[0].kind == "TIMES" and (rest[0].value == "*" or root)):
        return
    following = rest[1] if rest[0].kind == "TIMES" else rest[0]
    if not is_function(following) and not (root and following.kind == "applied"):
        first, more = source.excerpt(operand.start, operand.end), source.excerpt(rest[0].start, following.end)
        more = more if rest[0].kind == "TIMES" else f"*{more}"
        source.refuse(head.start, following.end, two_ways(f"{name}({first}){more}", f"{name}({first}{more})"))


def check_neighbours(source: Source, before: list[Node], left: Node, right: Node) -> None:
    """Refuse two factors side by side that may not be a product. `before` is what precedes them."""
    a, b = source.excerpt(left.start, left.end), source.excerpt(right.start, right.end)
    last, first = trailing(left), leading(right)
    if last.kind == "indicator" and bracket(first) == "(" and items(first)[0].kind == "NAME":
        source.refuse(left.start, right.end, f"type a condition, as in `ind({b[1:-1]} > 0)`, or `*` for a product")
    if first.kind == "SIGN":
        cause = "TeX does not print braces, so this may be a sum or a product; put the sign before them, or type `( )`"
        source.refuse(left.start, right.end, cause)
    operators = [piece for piece in before[-4:] if piece.kind != "SIGN"]
    if operators and operators[-1].kind == "TIMES" and operators[-1].value == "/":
        top = source.excerpt(before[0].start, operators[-1].start)
        source.refuse(before[0].start, right.end, two_ways(f"{top}/({a}*{b})", f"({top}/{a})*{b}"))
    stacked = first.parts[1:] if first.kind == "stack" and first.parts[0].value == "/" else []
    if bracket(first) == "{" and items(first)[1].value == "/":
        stacked = items(first)[::2]
    if is_integer(last) and stacked and all(map(is_integer, stacked)):
        source.refuse(left.start, right.end, two_ways(f"{a} + {b}", f"{a}*{b}"))
    if first.kind == last.kind == "NUMBER":
        cause = f"two numbers stand side by side; type `{a}*{b}`, `{a} + {b}` for a mixed number, or `{a}{b}`"
        source.refuse(left.start, right.end, cause)
    if right.kind == "NUMBER" and not source.latex:
        source.refuse(left.start, right.end, two_ways(f"{a}*{b}", f"{a}^{b}"))
    if bracket(right) == "(" and left.end < right.start and len(items(right)) == 1 and items(right)[0].kind == "NUMBER":
        source.refuse(right.start, right.end, f"this may be an equation's number; remove it, or type `{a}*{b}`")
    if left.kind == "power" and not source.latex and left.end == right.start:
        exponent = left.parts[2]
        while exponent.kind in ("signed_exponent", "power"):
            exponent = exponent.parts[-1]
        if exponent.kind == "NAME" or (exponent.kind == "NUMBER" and not starts_with_bracket(right)):
            raised = source.excerpt(left.parts[2].start, left.end)
            whole = f"{source.excerpt(left.start, left.parts[0].end)}^({raised}*{b})"
            source.refuse(left.start, right.end, two_ways(f"{a}*{b}", whole))


def _is_word(node: Node) -> bool:
    stem = node.value.partition("_")[0].rstrip("'0123456789")
    return node.kind == "NAME" and len(stem) > 1 and stem not in LETTER_NAMES


def _is_operator(source: Source, node: Node) -> bool:
    return source.text.startswith(r"\operatorname", node.start)


def doubtful_names(source: Source, left: Node, right: Node) -> list[Node]:
    """The names in two neighbours that could be a function, an operator or a word: `f(x)`, `sin x`, `1 bit`."""
    left = unbraced(left)
    base = unbraced(left.parts[0]) if left.kind == "power" else left
    names = []
    if starts_with_bracket(right):
        base = base.parts[0] if base.kind == "index" else base
        names += [base, left.parts[2]] if left.kind == "power" else [base]
    elif _is_word(base) or (base is left and base.value in ("E", "Delta")) or _is_operator(source, base):
        names.append(base)
    if _is_word(right) and left.end < right.start:
        names.append(right)
    return [name for name in names if name.kind in ("NAME", "NAMED")]
