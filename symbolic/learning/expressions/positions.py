"""The positions, sides and subset sizes of an expression: which are impossible, and how many examples the rest need."""

import operator
from collections.abc import Callable, Iterator
from itertools import product

from flint import fmpq

from symbolic.language.syntax.source import Source
from symbolic.learning.expressions.tree import Node, kind

MAX_N = 2**64
"""An expression that has no meaning with this many examples has none with any."""
_MAX_CORNERS = 64
_MAX_BITS = 6


def _power(base: fmpq, exponent: fmpq) -> fmpq | None:
    return base ** int(exponent.p) if exponent.q == 1 and 0 <= exponent <= 100 else None


_OPERATIONS: dict[str, Callable[..., fmpq | None]] = {
    "^": _power,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "floor": lambda x: fmpq(x.floor()),
    "ceil": lambda x: fmpq(x.ceil()),
}
_N = Node("n")
_Known = dict[Node, fmpq]


def _value(node: Node, known: _Known) -> fmpq | None:
    """The value, if simple arithmetic on small numbers gives it."""
    if node.op == "num":
        return fmpq(node.data)
    if node.op not in _OPERATIONS:
        return known.get(node) if node.op in ("n", "index", "J") else None
    args = [_value(arg, known) for arg in node.args]
    if any(arg is None or arg.height_bits() > 1000 for arg in args) or (node.op == "/" and args[1] == 0):
        return None
    return _OPERATIONS[node.op](*args)


def _uses(node: Node, corners: list[_Known]) -> Iterator[tuple[str, Node, list[_Known]]]:
    """Each position, size and limit, with some values that n and the indices take there: the ends of their ranges."""
    if node.op in ("Z", "T", "J", "example") and kind(node.args[0]) == "number":
        yield "position", node.args[0], corners
    elif node.op == "subsets":
        yield "size", node.args[1], corners
    elif node.op in ("sum", "prod"):
        yield from (("limit", limit, corners) for limit in node.args[1:])
    for k, arg in enumerate(node.args):
        yield from _uses(arg, corners if k else _inside(node, corners))


def _inside(node: Node, corners: list[_Known]) -> list[_Known]:
    if node.op not in ("sum", "prod", "avg", "pairs"):
        return corners
    indices, found = [Node("index", data=name) for name in node.data], []
    for known in corners:
        first, last = (_value(limit, known) for limit in node.args[1:]) if node.args[1:] else (fmpq(1), known[_N])
        if first is None or last is None:
            found.append(known)
        elif last >= first + (node.op == "pairs"):
            found += [known | dict(zip(indices, ends, strict=False)) for ends in ((first, last), (last, first))]
    return found[:_MAX_CORNERS]


def _outside(node: Node, n: int) -> Iterator[tuple[str, Node, fmpq]]:
    top = {_N: fmpq(n)}
    for role, part, corners in _uses(node, [top]):
        for known in corners if any(inner.op == "index" for inner in part.walk()) else [top]:
            value = _value(part, known)
            if role != "limit" and value is not None and not (role == "position") <= value <= n:
                yield role, part, value


def least_n(node: Node) -> int:
    """The fewest examples that the positions and subset sizes need: 2 for `Z[2]` or `Z[n-1]`.

    Named quantities are not looked into, and a position such as `Z[n/2]` may fail at a larger n too.
    """
    low, high = 0, 1
    while high < MAX_N and any(_outside(node, high)):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if any(_outside(node, middle)) else (low, middle)
    return high


def check_positions(source: Source, node: Node) -> None:
    """Refuse what can be seen to be wrong without a problem. Evaluation checks the rest."""
    for role, part, _ in _uses(node, []):
        value = _value(part, {})
        if value is not None and value.q != 1:
            source.refuse(*part.place, f"a {role} is a whole number; type one")
        if value is not None and role == "position" and value < 1:
            source.refuse(*part.place, "positions count from 1; type `1` for the first, and `n` for the last")
    for role, part, value in _outside(node, MAX_N):
        beyond = "is more than n" if value > 0 else f"is less than {int(role == 'position')}"
        instead = "type one from 1 to n, with limits to suit, as in `sum(x, i, 1, n - 1)`"
        source.refuse(*part.place, f"this {role} {beyond} at some point, even for a large n; {instead}")
    for part in node.walk():
        if part.op == "example":
            _check_side(source, part.args[1])


def _check_side(source: Source, side: Node) -> None:
    bits = list({part for part in side.walk() if part.op == "J"})
    independent = len(bits) < 2 or all(bit.args[0].op == "num" for bit in bits)
    if len(bits) <= _MAX_BITS:
        # Bits at positions that may coincide are only tried at equal values.
        tried = product((0, 1), repeat=len(bits)) if independent else ([0] * len(bits), [1] * len(bits))
        for values in tried:
            value = _value(side, dict(zip(bits, map(fmpq, values), strict=True)))
            if value is not None and value not in (0, 1):
                source.refuse(*side.place, f"a side is 0 or 1, not {value}; type `0`, `1`, `J[i]` or `1-J[i]`")
