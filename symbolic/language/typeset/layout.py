"""Lays out what was read. A bracket goes only where the layout itself groups, as a fraction bar does.

A big operator takes the product to its right. So it is bracketed before another factor, and so is a body with a sign.
"""

import re

from symbolic.language.typeset.boxes import (
    BREAK,
    FIRST_BREAK,
    THIN,
    Box,
    element,
    fenced,
    infix,
    leaf,
    row,
    upright,
    word,
)
from symbolic.language.typeset.names import Names, type_box
from symbolic.language.typeset.reading import Node, NotTypeset, mark, product, read, split

Row = tuple[Node, ...]
_RELATIONS = {"<": "<", "<=": "≤", "=": "=", ">=": "≥", ">": ">", "!=": "≠", "=>": "⟹", "->": "↦"}
_FENCES = {"abs": ("|", "|"), "size": ("|", "|"), "floor": ("⌊", "⌋"), "ceil": ("⌈", "⌉")}
_ONE = Node("number", "1")


def _bare(node: Node) -> Row:
    """Without the brackets that only group."""
    return node.parts if node.kind == "group" and mark(",") not in node.parts else (node,)


def _factors(node: Node) -> list[Node]:
    return list(node.parts) if node.kind == "product" else [node]


class Layout:
    def __init__(self, context: str, expression: bool = False) -> None:
        """`context` is all the text that is shown together. For `expression`, see `read`."""
        self.names, self._expression = Names(context), expression
        self._big = ("sum", "prod", "avg", "pairs") if expression else ("sum", "prod")

    def text(self, text: str) -> Box:
        return self._row(read(text, self._expression))

    def _row(self, parts: Row) -> Box:
        boxes = []
        for at, part in enumerate(parts):
            first = at == 0 or parts[at - 1].kind == "mark"
            boxes.append(_mark(part.text, first) if part.kind == "mark" else self._node(part))
        return row(boxes)

    def _node(self, node: Node) -> Box:
        match node.kind:
            case "number":
                digits, _, exponent = node.text.partition("e")
                if exponent:
                    return fenced(self.text(f"{digits}*10^({exponent})"))
                return leaf("mn", digits)
            case "name":
                return self.names.box(node.text)
            case "quantity":
                return word(node.text)
            case "type":
                return type_box(node)
            case "group":
                return fenced(self._row(node.parts))
            case "list":
                return fenced(self._row(node.parts), "[", "]")
            case "index":
                return self._index(*node.parts)
            case "^":
                return self._power(*node.parts)
            case "call":
                return self._call(node)
        return self._product(_factors(node))

    def _is_big(self, node: Node) -> bool:
        return node.kind == "call" and node.text in self._big

    def _product(self, given: list[Node]) -> Box:
        factors: list[Node] = []
        for factor in given:
            inner = _bare(factor)
            factor = inner[0] if len(inner) == 1 and inner[0].kind == "/" else factor
            if factor.kind == "/" and self._is_big(factor.parts[0]):
                factors += [Node("/", parts=(_ONE, factor.parts[1])), factor.parts[0]]
            else:
                factors.append(factor)
        factors[:-1] = [Node("group", parts=(f,)) if self._is_big(f) else f for f in factors[:-1]]
        boxes: list[Box] = []
        for at, factor in enumerate(factors):
            if factor.kind == "/":
                box = element("mfrac", *(self._row(_bare(part)) for part in factor.parts))
            else:
                box = self._node(factor)
            if at:
                dot = self._needs_dot(factors[at - 1], factor, box)
                # Only a visible sign may start a line.
                boxes += [BREAK, infix("⋅")] if dot or min(box.width, boxes[-1].width) > 14 else [THIN]
            boxes.append(box)
        return row(boxes)

    def _needs_dot(self, left: Node, right: Node, after: Box) -> bool:
        """Where factors side by side would read as a number, a word or an application, or bars could pair otherwise."""
        left, right = (node.parts[0] if node.kind == "^" else node for node in (left, right))
        start = after.start
        if right.kind in ("/", "quantity") or start in "0123456789|":
            return True
        if any(node.kind == "name" and self.names.is_word(node.text) for node in (left, right)):
            return True
        return left.text in ("abs", "size") or (left.kind in ("name", "index") and start == "(")

    def _power(self, base: Node, exponent: Node) -> Box:
        power = self._row(_bare(exponent))
        if base.kind == "group":
            return fenced(self._row(base.parts), power=power)
        box = self._node(base)
        if base.kind in ("name", "number", "quantity") and "'" not in base.text:
            return element("msup", box, power)
        if base.kind == "call" and base.text in _FENCES:
            left, right = _FENCES[base.text]
            return fenced(self._row(base.parts), left, right, power)
        if base.kind == "index" and box.width < 12:
            return element("msup", box, power)
        return fenced(box, power=power)

    def _index(self, base: Node, indices: Node) -> Box:
        inside = self._row(indices.parts)
        if base == _ONE:
            return row([upright("𝟙"), fenced(inside, "[", "]")])
        if base.kind == "name" and self.names.is_letter(base.text) and indices.parts:
            first = indices.parts[0]
            position = first.kind in ("name", "number") and re.fullmatch(r"[ijk]?[0-9]*", first.text)
            if (position or base.text in ("S", "T", "J", "Z")) and inside.width < 14 and not inside.tall:
                return element("msub", self._node(base), inside)
        plain = base.kind == "name" and base.text not in self.names.called
        return row([self._node(base), fenced(inside, *("()" if plain else "[]"))])

    def _call(self, node: Node) -> Box:
        name, parts = node.text, node.parts
        arguments = split(parts, ",")
        if self._is_big(node):
            return self._big_operator(name, arguments)
        if name in _FENCES:
            left, right = _FENCES[name]
            return fenced(self._row(parts), left, right)
        if name == "sqrt":
            return element("msqrt", self._row(parts))
        if name == "binomial" and len(arguments) == 2:
            return fenced(element("mfrac", *map(self._row, arguments), attributes='linethickness="0"'))
        if name == "factorial":
            simple = len(parts) == 1 and parts[0].kind in ("name", "number")
            sign = leaf("mo", "!", 'form="postfix" lspace="0" rspace="0"')
            return row([self._row(parts) if simple else fenced(self._row(parts)), sign])
        if name.rstrip("~") in ("E", "Pr", "I", "KL"):
            return self._probability(name, parts)
        head = element("msub", upright("log"), leaf("mn", "2")) if name == "log2" else self.names.box(name)
        return row([head, fenced(self._row(parts))])

    def _probability(self, name: str, parts: Row) -> Box:
        stem = name.rstrip("~")
        head = operator(name)
        if stem == "KL" and len(laws := split(parts, "||")) == 2:
            is_law = mark("@") in laws[1] or (self._expression and laws[1] == (Node("name", "W"),))
            other = self._law(laws[1]) if is_law else self._row(laws[1])
            return row([head, fenced(row([self._law(laws[0]), _mark("||", False), other]))])
        if stem == "I" and len(sides := split(parts, "@")) == 2:
            return row([element("msup", head, self._row(sides[1])), fenced(self._row(sides[0]))])
        is_short = stem == "E" and len(split(split(parts, "|")[0], ",")) == 1
        return row([head, fenced(self._row(parts), *("[]" if is_short else "()"))])

    def _law(self, parts: Row) -> Box:
        return element("msub", upright("ℙ"), self._row(tuple(mark("|") if p == mark("@") else p for p in parts)))

    def _big_operator(self, name: str, arguments: list[Row]) -> Box:
        body, *limits = arguments
        sign = leaf("mo", "∏" if name == "prod" else "∑", 'form="prefix" lspace="0"')
        if name == "avg" and len(limits) == 1:
            sum_ = self._big_operator("sum", [body, limits[0], (_ONE,), (Node("name", "n"),)])
            return row([self.text("1/n"), THIN, sum_])
        if name == "pairs" and len(limits) == 2:
            head = element("munder", sign, self._row((*limits[0], mark("!="), *limits[1])))
        elif len(limits) == 3:
            head = element("munderover", sign, self._row((*limits[0], mark("="), *limits[1])), self._row(limits[2]))
        elif len(limits) == 1:
            under = limits[0]
            if name == "sum" and (pairs := _over_pairs(body, under)):
                body, under = pairs
            head = element("munder", sign, self._row(under))
        else:
            raise NotTypeset
        inside = self._row(body)
        breaks = [BREAK] if inside.width > 20 else []
        return row([head, *breaks, inside if len(body) == 1 else fenced(inside)])


def operator(name: str) -> Box:
    """`E`, `Pr`, `I` or `KL`, perhaps with the `~` of a second weight."""
    stem = name.rstrip("~")
    head = upright("𝔼") if stem == "E" else leaf("mi", stem)
    return head if name == stem else element("mover", head, leaf("mo", "∼"), attributes='accent="false"')


def _over_pairs(body: Row, outer: Row) -> tuple[Row, Row] | None:
    """The summand and the range `i != k in N`, for a double sum over one type that leaves out equal indices."""
    if len(body) != 1 or body[0][:2] != ("call", "sum") or len(arguments := split(body[0].parts, ",")) != 2:
        return None
    summand, inner = arguments
    if len(outer) != 3 or inner[1:] != outer[1:]:
        return None
    differ = (outer[0], mark("!="), inner[0])
    if len(summand) == 1:
        first, *rest = _factors(summand[0])
        if rest and first == Node("index", parts=(_ONE, Node("row", parts=differ))):
            return _bare(product(rest)), (*differ, *outer[1:])
    return None


def _mark(text: str, first: bool) -> Box:
    """`first` says that no operand stands before it."""
    if text in _RELATIONS:
        return row([FIRST_BREAK, infix(_RELATIONS[text])])
    if text in ("-", "~") and first:
        return leaf("mo", "−" if text == "-" else "∁", 'form="prefix" lspace="0" rspace="0"')
    if text in ("+", "-"):
        return row([BREAK, infix("+" if text == "+" else "−")])
    if text in (",", ";", ":"):
        return row([leaf("mo", text, f'lspace="0" rspace="{0.4 if text == ":" else 0.2}em"'), BREAK])
    if text in ("|", "||", "@"):
        sign = leaf("mo", "‖" if text == "||" else text, 'form="infix" stretchy="false" lspace="0.2em" rspace="0.2em"')
        return row([BREAK, sign])
    if text in ("in", "forall"):
        return infix("∈") if text == "in" else leaf("mo", "∀", 'form="prefix" lspace="0" rspace="0"')
    return word(f"{text} ") if first else row([FIRST_BREAK, word(f" {text} ")])
