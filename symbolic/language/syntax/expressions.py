"""From the tree of an expression to a term, as written: nothing is simplified, so every domain condition stays."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import NoReturn

from flint import fmpq, fmpz

from symbolic.kernel.limits import Rejected
from symbolic.kernel.terms import Term, fn, make, num, shannon, var
from symbolic.kernel.text import read_name
from symbolic.language.syntax.applications import application
from symbolic.language.syntax.brackets import NORM
from symbolic.language.syntax.glued import holds_index
from symbolic.language.syntax.grammar import Node
from symbolic.language.syntax.products import check_neighbours, doubtful_names, flattened, grouped
from symbolic.language.syntax.shapes import bracket, items, leaves, mentions, starts_with_bracket, unbraced
from symbolic.language.syntax.source import Place, Source, two_ways
from symbolic.language.syntax.tokens import SEPARATORS
from symbolic.language.syntax.usage import Usage
from symbolic.language.syntax.vocabulary import ARITY, CONSTANTS

_SAME = {"ln": "log", "√": "sqrt"}
_FORMS = {
    "sum": "sum(term, k, first, last)",
    "prod": "prod(term, k, first, last)",
    "log": "log(x)` or `log(x)/log(base)",
    "binomial": "binomial(n, k)",
    "kl": "kl(p, q)",
    "min": "min(a, b)",
    "max": "max(a, b)",
    "H": "H(X)`, `H(X,Y|Z)`, or for the binary entropy `h(p)",
    "I": "I(X;Y)` or `I(X;Y,Z|W)",
    "indep": "indep(X, Y, (Z,W))",
    "markov": "markov(X, Y, (Z,W))",
    "large": "large(n)",
}


class Expressions:
    """Reads the expressions of one string. The method `_kind` reads the nodes of that kind."""

    def __init__(self, source: Source, usage: Usage) -> None:
        self.source, self.usage = source, usage
        self.scope: list[str] = []
        """The bound variables."""
        self.free: dict[str, Node] = {}
        self.signed: set[str] = set()
        """The indices of summation signs, whose reach is not marked by brackets."""
        self.sides: set[int] = set()
        """Where the names start that are a whole side of a given."""
        self._doubtful: set[int] = set()
        self._entropies = 0
        """How many binary entropies are open."""

    def place(self, node: Node) -> Place:
        return Place(self.source, node.start, node.end)

    def refuse(self, node: Node, cause: str) -> NoReturn:
        self.place(node).refuse(cause)

    def typed(self, node: Node) -> str:
        return self.source.excerpt(node.start, node.end)

    def misused(self, node: Node, function: str) -> NoReturn:
        self.refuse(node, f"type `{_FORMS.get(function, f'{function}(x)')}`")

    def term(self, node: Node) -> Term:
        read = getattr(self, f"_{node.kind.lower()}", None)
        if read is None:
            self.refuse(node, "a number must stand here; type one relation a string, without brackets around it")
        try:
            term: Term = read(node)
        except Rejected as error:
            self.refuse(node, f"{error}; type something smaller")
        return term

    def variable(self, node: Node) -> str:
        """The name in a place where only a name may stand."""
        node = unbraced(node)
        if node.kind != "NAME":
            self.refuse(node, "type the name of one variable here")
        if node.value in CONSTANTS:
            self.refuse(
                node, f"{node.value} is a constant, and cannot be a variable; rename it, as in `{node.value}_0`"
            )
        try:
            read_name(node.value)
        except Rejected:
            self.refuse(node, "a variable cannot be called true or false, or be over 64 characters; rename it")
        for index in sorted(node.indices):
            if index in self.scope:
                self.refuse(node, sequence(index))
            self.usage.subscripts.setdefault(index, self.place(node))
        return node.value

    @contextmanager
    def binding(self, node: Node) -> Iterator[Term]:
        name = self.variable(node)
        self.usage.bound.setdefault(name, self.place(node))
        self.usage.alone.add(name)
        self.scope.append(name)
        yield var(name)
        self.scope.pop()

    def _number(self, node: Node) -> Term:
        digits, _, exponent = node.value.partition("e")
        whole, _, places = digits.partition(".")
        return num(fmpz(whole + places) * fmpq(10) ** (int(exponent or 0) - len(places)))

    def _name(self, node: Node) -> Term:
        if node.value in CONSTANTS:
            return make(node.value)
        name = self.variable(node)
        if name not in self.scope:
            self.usage.numbers.setdefault(name, self.place(node))
            self.free.setdefault(name, node)
        if node.start not in self._doubtful:
            self.usage.alone.add(name)
            if node.start not in self.sides:
                self.usage.computed.add(name)
        if self._entropies:
            self.usage.entropy_of.setdefault(name, self.place(node))
        else:
            self.usage.outside_entropy.add(name)
        return var(name)

    def _infinity(self, node: Node) -> Term:
        self.refuse(node, "infinity is not a number; leave this bound out, or type a finite limit such as `n`")

    def _sum(self, node: Node) -> Term:
        total = self.term(node.parts[0])
        for sign, part in zip(node.parts[1::2], node.parts[2::2], strict=True):
            if sign.value == "-":
                self._check_braces(part, ("sum",))
            total = make(sign.value, total, self.term(part))
        return total

    def _product(self, node: Node) -> Term:
        return self._grouped(node._replace(parts=grouped(self.source, flattened(node))))

    _signed = _run = _big = _product

    def _grouped(self, node: Node) -> Term:
        pieces = node.parts
        for k, (left, right) in enumerate(pairwise(pieces)):
            if not {left.kind, right.kind} & {"TIMES", "SIGN"}:
                check_neighbours(self.source, pieces[:k], left, right)
                for name in doubtful_names(self.source, left, right):
                    self._doubt(name, left, right)
        product, op, signs = None, "*", 0
        for piece in pieces:
            if piece.kind == "TIMES":
                op = piece.value
            elif piece.kind == "SIGN":
                signs += piece.value == "-"
            else:
                self._check_braces(piece, ("sum", "product") if op == "/" else ("sum",) if len(pieces) > 1 else ())
                if piece.kind == "ranged" and op == "/":
                    self._check_tail(piece)
                factor = self.term(piece)
                for _ in range(signs):
                    factor = -factor
                product, op, signs = factor if product is None else make(op, product, factor), "*", 0
        assert product is not None
        return product

    def _doubt(self, name: Node, left: Node, right: Node) -> None:
        """Note a name that may be a function or a word, and no factor."""
        found = application(self.source, name, left, right) if starts_with_bracket(right) else None
        if name.value not in CONSTANTS:
            self._doubtful.add(name.start)
            self.usage.applied.setdefault(name.value, Place(self.source, left.start, right.end))
            self.usage.applications += [found] if found else []
        elif found and name.start == left.start and left.kind == "NAME" and found.inside.kind == "NAME":
            self.usage.applications.append(found)

    def _check_braces(self, node: Node, kinds: tuple[str, ...]) -> None:
        if bracket(node) == "{" and unbraced(node).kind in kinds:
            inside = self.typed(unbraced(node))
            self.refuse(node, f"TeX does not print braces, so {two_ways(f'({inside})', inside)}")

    def _signed_exponent(self, node: Node) -> Term:
        exponent = self.term(node.parts[1])
        return -exponent if node.parts[0].value == "-" else exponent

    def _check_operand(self, node: Node, mark: str) -> None:
        """The base of a power, or what a factorial sign follows."""
        operand = node.parts[0]
        self._check_braces(operand, ("sum", "product", "run", "signed"))
        if operand.kind == "call":
            head, group = operand.parts
            function, simple = head.parts[0].value, items(group)[0].kind in ("NAME", "NUMBER")
            typeset_log = self.source.latex and function in ("log", "ln") and not simple
            if typeset_log or function == "√" or bracket(unbraced(group)) in ("", "{"):
                name, inside = self.typed(head), self.source.excerpt(group.parts[1].start, group.parts[1].end)
                self.refuse(node, two_ways(f"({name}({inside})){mark}", f"{name}(({inside}){mark})"))
        if operand.kind == "root" and operand.parts[1].kind != "group":
            inside = self.typed(operand.parts[1])
            self.refuse(node, two_ways(f"(\\sqrt{{{inside}}}){mark}", f"\\sqrt{{{inside}{mark}}}"))

    def _power(self, node: Node) -> Term:
        base, _, exponent = node.parts
        self._check_operand(node, self.source.excerpt(node.parts[1].start, node.end))
        if exponent.kind == "factorial":
            a, b = self.typed(base), self.typed(exponent.parts[0])
            self.refuse(node, two_ways(f"{a}^({b}!)", f"({a}^{b})!"))
        if base.kind == "NAME" and base.value not in CONSTANTS:
            self._check_label(exponent)
        return self.term(base) ** self.term(exponent)

    def _check_label(self, exponent: Node) -> None:
        inner = unbraced(exponent)
        if inner is not exponent and bracket(inner) == "(" and items(inner)[0].kind in ("NAME", "NUMBER"):
            self.refuse(exponent, "this may be a label or a derivative; type a subscript, or a power without `( )`")

    def _factorial(self, node: Node) -> Term:
        if node.parts[0].kind == "factorial":
            self.refuse(node, "the double factorial is not read; type it with `prod`, or `(n!)!` for a repeated one")
        self._check_operand(node, "!")
        return make("factorial", self.term(node.parts[0]))

    def _group(self, node: Node) -> Term:
        first, *rest = items(node)
        if len(rest) == 2 and rest[0].kind == "OVER":
            if bracket(node) != "{" and "left" not in self.typed(node.parts[0]):
                self.refuse(node, r"in TeX this reaches past the brackets; type `\frac{a}{b}` or `\binom{n}{k}`")
            return make(rest[0].value, self.term(first), self.term(rest[1]))
        if rest:
            self.refuse(node, f"only a known function takes a list; {SEPARATORS}")
        if bracket(node) in ("[", "\\{") and first.kind == "NAME":
            self.refuse(node, "this may be an argument or an integer part; type `floor(x)`, or `*( )` for a product")
        return self.term(first)

    def _fence(self, node: Node) -> Term:
        opening, inside, closing = node.parts
        if opening.value == "abs" and inside.kind == "fence" and inside.parts[0].value == "abs":
            self.refuse(node, NORM)
        return make(closing.value, self.term(inside))

    def _stack(self, node: Node) -> Term:
        top, bottom = (re.sub(r"\\mathrm|[{}\s]", "", self.typed(part)) for part in node.parts[1:])
        if node.parts[0].value == "/" and re.fullmatch(r"d(\^\d)?\\?[A-Za-z]*/d\\?[A-Za-z]+(\^\d)?", f"{top}/{bottom}"):
            self.refuse(node, "this may be a derivative; work it out, or type the quotient with `/` and `*`")
        return make(node.parts[0].value, self.term(node.parts[1]), self.term(node.parts[2]))

    def _root(self, node: Node) -> Term:
        return make("sqrt", self.term(node.parts[1]))

    def _nth_root(self, node: Node) -> Term:
        degree, *rest = items(node.parts[1])
        if rest:
            self.refuse(node.parts[1], r"type one degree, as in `\sqrt[3]{x}`")
        return self.term(node.parts[2]) ** (1 / self.term(degree))

    def _head(self, node: Node) -> Term:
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
        return variable ** self.term(scripts[0].parts[1]) if scripts else variable

    def _scripts(self, head: Node) -> tuple[Node | None, Node | None]:
        scripts = {script.parts[0].kind: script.parts[1] for script in head.parts[1:]}
        if len(scripts) < len(head.parts) - 1:
            self.refuse(head, "type at most one subscript and one superscript")
        return scripts.get("SUB"), scripts.get("POWER")

    def _applied(self, node: Node) -> Term:
        head, operand = node.parts
        if operand.kind == "ranged":
            self._check_tail(operand)
        return self._function(node, head, [operand])

    def _call(self, node: Node) -> Term:
        head, group = node.parts
        self._check_braces(group, ("sum",))
        if items(group)[1:] and items(group)[1].kind == "OVER":
            return self._function(node, head, [group])
        return self._function(node, head, arguments(node))

    def _function(self, node: Node, head: Node, parts: list[Node]) -> Term:
        name = _SAME.get(head.parts[0].value, head.parts[0].value)
        self.usage.functions.setdefault(head.parts[0].value, self.place(head))
        base, power = self._scripts(head)
        if base is not None and head.parts[0].value != "log":
            self.refuse(head, f"only `log` takes a subscript; type `{_FORMS.get(name, f'{name}(x)')}`")
        if name in ("indep", "markov", "large"):
            self.refuse(node, f"this is not a number; type `{_FORMS[name]}` as a given of its own")
        value = self._information(node, name, parts) if name in ("H", "I") else self._numeric(node, name, parts)
        if base is not None and (radix := self.term(base)) is not make("e"):
            value = make("log2", *value.args) if radix is num(2) else value / make("log", radix)
        if power is None:
            return value
        self._check_label(power)
        if unbraced(power).kind == "signed":
            self.refuse(head, f"this may be an inverse function; type `({name}(x))^(-1)` for the reciprocal")
        return value ** self.term(power)

    def _numeric(self, node: Node, name: str, parts: list[Node]) -> Term:
        args, separators = parts[::2], {part.value for part in parts[1::2]}
        fits = len(args) == ARITY[name] if name in ARITY else len(args) > 1
        if not fits or not separators <= ({",", "||"} if name == "kl" else {","}):
            self.misused(node, name)
        if name in ("sum", "prod"):
            return self._over("series" if name == "sum" else "product", *args)
        if name == "h":
            return self._binary_entropy(node, args[0])
        if name in ARITY:
            return make(name, *map(self.term, args))
        commas = [self.source.text[part.start - 1 : part.end + 4] for part in parts[1::2]]
        for part, comma in zip(parts[1::2], commas, strict=True):
            thousands = comma[2:5].isdigit() and not comma[5:].isdigit()
            if len(args) > 2 and comma[:3:2].isdigit() and (thousands or any(c[2] == " " for c in commas)):
                self.refuse(part, f"put a space after each comma of the list; {SEPARATORS}")
        value = self.term(args[0])
        for arg in args[1:]:
            value = make(name, value, self.term(arg))
        return value

    def _binary_entropy(self, node: Node, argument: Node) -> Term:
        if argument.kind == "sum":
            self.usage.entropy_of_sum = self.usage.entropy_of_sum or self.place(node)
        self._entropies += 1
        inside = self.term(argument)
        self._entropies -= 1
        return make("h", inside)

    def _over(self, op: str, body: Node, index: Node, first: Node, last: Node) -> Term:
        letter = self.variable(index)
        for leaf in leaves(body):
            if leaf.kind == "NAME" and self.typed(leaf) == leaf.value and holds_index(leaf.value, letter, body):
                self.usage.indexed.setdefault(leaf.value, (letter, self.place(leaf)))
        with self.binding(index) as k:
            function = fn(k, self.term(body))
        return make(op, function, self.term(first), self.term(last))

    def _limits(self, node: Node) -> tuple[Node, Node, Node]:
        """The index of a summation sign, and its first and last values."""
        big, body = node.parts
        below, above = self._scripts(big)
        parts = [] if below is None else unbraced(below).parts
        relations = [part.value for part in parts if part.kind == "RELATION"]
        if relations == ["="] and above is not None:
            return parts[0], parts[2], above
        if relations == ["<=", "<="] and above is None:
            return parts[2], parts[0], parts[4]
        for index in [] if below is None else leaves(below):
            for leaf in leaves(body):
                if index.kind == "NAME" and index.value in leaf.indices:
                    self.refuse(leaf, sequence(index.value))
        return self.refuse(big, r"type both limits, as in `\sum_{k=1}^{n}`")

    def _ranged(self, node: Node) -> Term:
        big, body = node.parts
        index, first, last = self._limits(node)
        self.signed.add(self.variable(index))
        self._check_braces(body.parts[0], ("sum",))
        if big.parts[0].value == "product":
            self._check_tail(node)
        return self._over(big.parts[0].value, body, index, first, last)

    def _check_tail(self, node: Node) -> None:
        """A last factor without the index may be meant inside or outside. Only in a plain sum is that the same."""
        big, body = node.parts
        index, tail = self.variable(self._limits(node)[0]), body.parts[-1]
        again = tail.kind == "ranged" and self.variable(self._limits(tail)[0]) == index
        if (
            len(body.parts) > 1
            and (again or not mentions(tail, index))
            and not any(index in x.indices for x in leaves(tail))
        ):
            cut = body.parts[-2].start if body.parts[-2].kind == "TIMES" else tail.start
            inside, outside = self.source.excerpt(node.start, cut), self.source.excerpt(cut, node.end)
            self.refuse(node, two_ways(f"({inside}) {outside}", f"{self.typed(big)} ({self.typed(body)})"))

    def _information(self, node: Node, name: str, parts: list[Node]) -> Term:
        groups, marks = [self.random(parts[0])], ""
        for separator, part in zip(parts[1::2], parts[2::2], strict=True):
            if separator.kind == "COMMA":
                groups[-1] += self.random(part)
            else:
                groups, marks = [*groups, self.random(part)], marks + separator.value
        if marks not in (("", "|") if name == "H" else (";", ";|")):
            self.misused(node, name)
        if len(names := {name for group in groups for name in group}) > 1 or name == "I":
            (self.usage.joint if name == "H" else self.usage.related).update(names)
        return shannon("entropy" if name == "H" else "information", *groups)

    def random(self, node: Node) -> list[str]:
        """One random variable, or a tuple of them."""
        if bracket(node) in ("(", "{") and all(part.kind == "COMMA" for part in items(node)[1::2]):
            return [name for part in items(node)[::2] for name in self.random(part)]
        if node.kind != "NAME":
            self.refuse(
                node, "type the names of random variables with commas between, or `h(p)` for the binary entropy"
            )
        self.usage.random.setdefault(self.variable(node), self.place(node))
        return [node.value]


def arguments(call: Node) -> list[Node]:
    """What the brackets of a call hold, with the separators."""
    group = unbraced(call.parts[1])
    return items(group) if group.kind == "group" else [group]


def sequence(index: str) -> str:
    return (
        f"the subscript holds {index}, which varies, so this is a sequence and not one number; "
        f"type a formula in {index}, or write the terms out, as in `a_1 + a_2 + a_3`"
    )
