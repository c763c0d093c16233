"""Arithmetic, as it is written: nothing is simplified, so every domain condition stays."""

import re
from collections import defaultdict
from itertools import pairwise

from flint import fmpq, fmpz

from symbolic.language.syntax.applications import application
from symbolic.language.syntax.calls import Calls, arguments
from symbolic.language.syntax.context import Context
from symbolic.language.syntax.dots import Run
from symbolic.language.syntax.grammar import UNEXPECTED, Node
from symbolic.language.syntax.numerals import SEPARATORS
from symbolic.language.syntax.phrases import Phrase
from symbolic.language.syntax.products import (
    check_neighbours,
    doubtful_names,
    flattened,
    grouped,
    is_function,
    operand_of,
)
from symbolic.language.syntax.shapes import (
    bracket,
    is_subscript,
    items,
    leading,
    mentions,
    starts_with_bracket,
    unbraced,
)
from symbolic.language.syntax.source import Place, Source, two_ways
from symbolic.language.syntax.usage import Usage, unknown_function
from symbolic.language.syntax.vocabulary import ARITY, CONSTANTS


def outside(name: str) -> str:
    return (
        f"{name} is outside the sum, mean or supremum here, which ends at the next `+` or `-`; "
        f"put the whole term in brackets, or rename {name}"
    )


class Expressions(Calls):
    def __init__(self, source: Source, context: Context, usage: Usage) -> None:
        super().__init__(source, context, usage)
        self.signed: dict[int, set[str]] = defaultdict(set)
        """The variables of signs such as a sum's, whose reach is not marked by brackets, by where it ends."""

    def _number(self, node: Node) -> Phrase:
        digits, _, exponent = node.value.partition("e")
        whole, _, places = digits.partition(".")
        return self.phrase(node, "num", value=fmpz(whole + places) * fmpq(10) ** (int(exponent or 0) - len(places)))

    def _infinity(self, node: Node) -> Phrase:
        return self.phrase(node, "infinity")

    def _named(self, node: Node) -> Phrase:
        return self.phrase(node, "named", value=node.value)

    def _complement(self, node: Node) -> Phrase:
        return self.phrase(node, "complement", self.term(node.parts[1]))

    def _folded(self, node: Node, found: list[tuple[str, Phrase | Run]], word: str) -> Phrase:
        """The terms of a sum or the factors of a product, from the left."""
        total = None
        for op, each in found:
            part = self.call(node, word, *each) if isinstance(each, Run) else each
            total = part if total is None else self.phrase(node._replace(end=part.place.end), op, total, part)
        assert total is not None
        return total

    def _sum(self, node: Node) -> Phrase:
        signs = ["+", *(sign.value for sign in node.parts[1::2])]
        for sign, part in zip(signs, node.parts[::2], strict=True):
            self._check_braces(part, ("sum",) if sign == "-" else ())
        whole = self._folded(node, self.undotted(node.parts[::2], signs, "+", self.number), "sum")
        self._check_later_terms(node)
        return whole

    def _check_later_terms(self, node: Node) -> None:
        """In `\\sum_i a_i - b_i` the last name is hardly meant as one number. It is in a claim about numbers alone."""
        for term in node.parts[:-1:2] if self.usage.found.typed else ():
            for index in sorted(self.signed.get(term.end, ())):
                for name, use in self.free.items():
                    if term.end <= use.start < node.end and index in use.indices and not self.context.kind(name):
                        self.defer(use, outside(index))

    def _product(self, node: Node) -> Phrase:
        return self._grouped(node._replace(parts=grouped(self.source, flattened(node))))

    _signed = _run = _big = _product

    def _grouped(self, node: Node) -> Phrase:
        pieces = node.parts
        if len(pieces) == 1:
            return self.term(pieces[0])
        for k, (left, right) in enumerate(pairwise(pieces)):
            if left.kind == "mean":
                self._check_after_mean(left, pieces[k + 1 :])
            if not {left.kind, right.kind} & {"TIMES", "SIGN", "DOTS"}:
                check_neighbours(self.source, pieces[:k], left, right)
                factor = self._is_quantity(right) or bracket(leading(right)) == "<"
                for name in [] if factor else doubtful_names(self.source, left, right):
                    self._doubt(name, left, right)
        factors, ops, negations = [], [], {}
        op, signs = "*", 0
        for piece in pieces:
            if piece.kind == "TIMES":
                op = piece.value
            elif piece.kind == "SIGN":
                signs += piece.value == "-"
            else:
                self._check_braces(piece, ("sum", "product") if op == "/" else ("sum",))
                if piece.kind == "ranged" and op == "/":
                    self._check_tail(piece)
                factors.append(piece)
                ops.append(op)
                negations[piece.start], op, signs = signs, "*", 0

        def read(piece: Node) -> Phrase:
            factor = self.number(piece)
            for _ in range(negations[piece.start]):
                factor = self.phrase(piece, "neg", factor)
            return factor

        return self._folded(node, self.undotted(factors, ops, "*", read), "prod")

    def _doubt(self, name: Node, left: Node, right: Node) -> None:
        """Note a name that may be a function or a word, and no factor."""
        place = Place(self.source, left.start, right.end)
        if self.context.kind(name.value, name.stem).endswith("function") and starts_with_bracket(right):
            place.refuse(f"type the arguments in round brackets straight after the function, as in `{name.value}(x)^2`")
        if self.context.kind(name.value, name.stem) == "distribution" and starts_with_bracket(right):
            place.refuse(f"{name.value} is a law; type `Pr(C, x ~ {name.value})` for a probability")
        if bracket(right) and items(right)[1:] and items(right)[1].kind != "OVER":
            place.refuse(unknown_function(name.value))
        found = application(self.source, name, left, right) if starts_with_bracket(right) else None
        if self.indices(name):
            name, found = name._replace(value=name.stem), found and found._replace(name=name.stem)
        if name.kind == "NAMED":
            self.usage.applications += [found] if found and found.needless else []
        elif name.value not in CONSTANTS or name.value in self.context.kinds:
            self.doubtful.add(name.start)
            self.usage.applied.setdefault(name.value, place)
            self.usage.applications += [found] if found else []
        elif found and name.start == left.start and left.kind == "NAME" and found.inside.kind == "NAME":
            self.usage.applications.append(found)

    def _is_quantity(self, node: Node) -> bool:
        """Whether it is `[gap]`, perhaps raised, which after a number is a factor."""
        node = node.parts[0] if node.kind == "power" else node
        return self.context.setting and bracket(node) == "[" and bool(re.fullmatch(r"\[\w{3,}\]", self.typed(node)))

    def _check_braces(self, node: Node, kinds: tuple[str, ...]) -> None:
        if bracket(node) == "{" and unbraced(node).kind in kinds:
            inside = self.typed(unbraced(node))
            self.refuse(node, f"TeX does not print braces, so {two_ways(f'({inside})', inside)}")

    def _signed_exponent(self, node: Node) -> Phrase:
        exponent = self.number(node.parts[1])
        return self.phrase(node, "neg", exponent) if node.parts[0].value == "-" else exponent

    def _check_operand(self, node: Node, mark: str) -> None:
        """The base of a power, or what a factorial sign follows."""
        operand = node.parts[0]
        self._check_braces(operand, ("sum", "product", "run", "signed"))
        if operand.kind == "call":
            head, group = operand.parts
            function, simple = head.parts[0].value, items(group)[0].kind in ("NAME", "NUMBER")
            typeset_log = self.source.latex and function in ("log", "ln") and not simple
            if function == "E" and self.source.latex and not self.context.setting:
                self._check_raised_mean(node, head, group, mark)
            if typeset_log or function == "√" or bracket(unbraced(group)) in ("", "{"):
                name, inside = self.typed(head), self.source.excerpt(group.parts[1].start, group.parts[1].end)
                self.refuse(node, two_ways(f"({name}({inside})){mark}", f"{name}(({inside}){mark})"))
        if operand.kind == "root" and operand.parts[1].kind != "group":
            inside = self.typed(operand.parts[1])
            self.refuse(node, two_ways(f"(\\sqrt{{{inside}}}){mark}", f"\\sqrt{{{inside}{mark}}}"))

    def _check_raised_mean(self, node: Node, head: Node, group: Node, mark: str) -> None:
        """The brackets may be the mean's own, or only group what is raised. One factor needs no square ones."""
        first, *rest = items(unbraced(group))
        if not rest and (bracket(unbraced(group)) == "(" or first.kind in ("sum", "product", "run", "signed")):
            name, inside = self.typed(head), self.typed(first)
            self.refuse(node, two_ways(f"({name}[{inside}]){mark}", f"{name}[({inside}){mark}]"))

    def _check_after_mean(self, mean: Node, rest: list[Node]) -> None:
        """In `\\mathbb{E}(X - a)(Y - b)` the mean may go on."""
        head, group = mean.parts
        factors = [piece for piece in rest if piece.kind not in ("TIMES", "SIGN")]
        grouping = bracket(unbraced(group)) == "(" and len(items(unbraced(group))) == 1
        if grouping and any(not is_function(piece, means=True) and self.varies(piece, head) for piece in factors):
            name, first, more = (
                self.typed(head),
                self.typed(group),
                self.source.excerpt(rest[0].start, rest[-1].end),
            )
            self.refuse(mean._replace(end=rest[-1].end), two_ways(f"{name}[{first}] {more}", f"{name}[{first} {more}]"))

    def _power(self, node: Node) -> Phrase:
        base, _, exponent = node.parts
        self._check_operand(node, self.source.excerpt(node.parts[1].start, node.end))
        if unbraced(exponent).value == "c" and self.context.kind(base.value, base.stem) == "event":
            return self.phrase(node, "not", self.term(base))
        if exponent.kind == "factorial":
            a, b = self.typed(base), self.typed(exponent.parts[0])
            self.refuse(node, two_ways(f"{a}^({b}!)", f"({a}^{b})!"))
        if base.kind == "NAME" and base.value not in CONSTANTS:
            self.check_label(exponent)
        return self.phrase(node, "^", self.number(base), self.number(exponent))

    def _factorial(self, node: Node) -> Phrase:
        if node.parts[0].kind == "factorial":
            self.refuse(node, "the double factorial is not read; type it with `prod`, or `(n!)!` for a repeated one")
        self._check_operand(node, "!")
        return self.call(node, "factorial", self.number(node.parts[0]))

    def _tensor(self, node: Node) -> Phrase:
        self.usage.found.typed = True
        return self.call(node, node.parts[1].value, *map(self.number, node.parts[::2]))

    _inner = _tensor

    def _stacked(self, node: Node, op: str, top: Node, bottom: Node) -> Phrase:
        parts = self.number(top), self.number(bottom)
        return self.phrase(node, op, *parts) if op == "/" else self.call(node, op, *parts)

    def _group(self, node: Node) -> Phrase:
        first, *rest = items(node)
        if len(rest) == 2 and rest[0].kind == "OVER":
            if bracket(node) != "{" and "left" not in self.typed(node.parts[0]):
                self.refuse(node, r"in TeX this reaches past the brackets; type `\frac{a}{b}` or `\binom{n}{k}`")
            return self._stacked(node, rest[0].value, first, rest[1])
        for mark in rest[::2]:
            if mark.kind != "COMMA":
                self.refuse(mark, UNEXPECTED.get(mark.kind, "type one fraction in each pair of braces"))
        if bracket(node) == "<":
            if len(rest) != 2:
                self.refuse(node, r"type an inner product as `\langle u, v \rangle`, and a mean as `E(X)`")
            return self.word(node, "dot", items(node))
        if rest and bracket(node) != "(":
            self.refuse(node, f"only a known function takes a list; {SEPARATORS}")
        if self._is_quantity(node):
            return self.phrase(node, "named", value=self.typed(first))
        if bracket(node) in ("[", "\\{") and first.kind == "NAME":
            cause = "this may be an argument or an integer part; type `floor(x)`, or `*( )` for a product"
            self.refuse(node, cause + ". A named quantity needs a setting" * (len(first.value) > 2))
        return self.tupled(node, self.listed(items(node), self.term)[0])

    def _fence(self, node: Node) -> Phrase:
        opening, inside, closing = node.parts
        word = closing.value
        if opening.value == "abs" and inside.kind == "fence" and inside.parts[0].value == "abs":
            word, inside = "norm", inside.parts[1]
        if word == "norm" and not any("vector" in kind for kind in self.context.kinds.values()):
            self.refuse(node, "a norm is not an absolute value; type `|x|` for a number, or declare it: `vector x`")
        return self.call(node, word, self.number(inside))

    def _stack(self, node: Node) -> Phrase:
        top, bottom = (re.sub(r"\\mathrm|[{}\s]", "", self.typed(part)) for part in node.parts[1:])
        if node.parts[0].value == "/" and re.fullmatch(r"d(\^\d)?\\?[A-Za-z]*/d\\?[A-Za-z]+(\^\d)?", f"{top}/{bottom}"):
            self.refuse(node, "this may be a derivative; work it out, or type the quotient with `/` and `*`")
        return self._stacked(node, node.parts[0].value, *node.parts[1:])

    def _root(self, node: Node) -> Phrase:
        return self.call(node, "sqrt", self.number(node.parts[1]))

    def _nth_root(self, node: Node) -> Phrase:
        degree, *rest = items(node.parts[1])
        if rest:
            self.refuse(node.parts[1], r"type one degree, as in `\sqrt[3]{x}`")
        base = self.number(node.parts[2])
        return self.phrase(node, "^", base, self.phrase(node, "/", self.integer(node, 1), self.number(degree)))

    def _head(self, node: Node) -> Phrase:
        """A function's name with no operand. In plain text it is a variable, as only pi and e are reserved."""
        word, *scripts = node.parts
        signs = ("-", "+", "*") if word.value == "log" else ("-", "+")  # `log* n` is the iterated logarithm
        negated = ARITY.get(word.value) == 1 and self.source.text[node.end :].lstrip().startswith(signs)
        if (
            negated
            or self.source.latex
            or not self.source.text.isascii()
            or [s.parts[0].kind for s in scripts] not in ([], ["POWER"])
        ):
            self.misused(node, word.value)
        variable = self._name(word._replace(kind="NAME"))
        return self.phrase(node, "^", variable, self.number(scripts[0].parts[1])) if scripts else variable

    def _applied(self, node: Node) -> Phrase:
        head, operand = node.parts
        if operand.kind == "ranged":
            self._check_tail(operand)
        return self.function(node, head, [operand])

    def _call(self, node: Node) -> Phrase:
        head, group = node.parts
        self._check_braces(group, ("sum",))
        if items(group)[1:] and items(group)[1].kind == "OVER":
            return self.function(node, head, [group])
        return self.function(node, head, arguments(node))

    def _mean(self, node: Node) -> Phrase:
        head, operand = node.parts
        if operand.kind != "power":
            return self._call(node)
        group, mark, exponent = operand.parts
        self._check_raised_mean(node, head, group, self.source.excerpt(mark.start, node.end))
        return self.phrase(
            node, "^", self._call(Node("call", [head, group], node.start, group.end)), self.number(exponent)
        )

    def _ranged(self, node: Node) -> Phrase:
        big, body = node.parts
        word = big.parts[0].value
        self._check_braces(body.parts[0], ("sum",))
        if word == "E":
            self.signed[node.end].update(part.parts[0].value for part in self.below(big) if part.kind == "law")
            self._check_later_means(node)
            return self.function(node, big, [body])
        self.signed[node.end].update(map(self.variable, self.bound_by(node)))
        if word != "sum":
            self._check_tail(node)
        return self.over(node)

    def _check_later_means(self, node: Node) -> None:
        """A mean that is itself random may be meant inside a mean without brackets, or as a factor beside it."""
        big, body = node.parts
        for factor in body.parts[1:] if all(part.kind != "law" for part in self.below(big)) else []:
            if is_function(mean := operand_of(factor), means=True) and self.may_be_conditional(mean):
                first = self.source.excerpt(body.start, factor.start)
                name, more = self.typed(big), self.source.excerpt(factor.start, node.end)
                self.refuse(node, two_ways(f"{name}[{first}] {more}", f"{name}[{first} {more}]"))

    def _check_tail(self, node: Node) -> None:
        """A last factor that does not vary may be meant inside or outside. Only in a plain sum is that the same."""
        big, body = node.parts
        tail = body.parts[-1]
        if big.parts[0].value == "E":
            varies = self.varies(tail, big, surely=True)
        else:
            self.usage.consulted = True
            sign = operand_of(tail) if self.usage.known.typed else tail  # a claim about numbers alone keeps its reading
            inner = self.bound_by(sign) if sign.kind == "ranged" and sign.parts[0].parts[0].value != "E" else []
            names = {self.variable(name) for name in self.bound_by(node)} - {self.variable(name) for name in inner}
            varies = any(mentions(tail, name) or is_subscript(tail, name) for name in names)
        if len(body.parts) > 1 and not varies:
            cut = body.parts[-2].start if body.parts[-2].kind == "TIMES" else tail.start
            inside, outside = self.source.excerpt(node.start, cut), self.source.excerpt(cut, node.end)
            self.refuse(node, two_ways(f"({inside}) {outside}", f"{self.typed(big)} ({self.typed(body)})"))
