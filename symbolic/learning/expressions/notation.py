"""Reads the names and functions of a learning problem, and checks the kind of each part."""

from collections.abc import Container
from typing import NoReturn

from symbolic.kernel.terms import Term, make
from symbolic.language.syntax.grammar import Node as Syntax
from symbolic.language.syntax.shapes import bracket, items, unbraced
from symbolic.language.syntax.source import Source
from symbolic.language.syntax.vocabulary import CONSTANTS
from symbolic.learning.expressions import advice
from symbolic.learning.expressions.arithmetic import Arithmetic
from symbolic.learning.expressions.tokens import AGAINST, CALLED, INDEXED, MARK
from symbolic.learning.expressions.tree import Node, kind

_LEAVES = ("n", "L", "W", "R", "r_S")
_WHOLE = {"S": "Z", "T": "T", "J": "J"}
_RESERVED = {*_LEAVES, *_WHOLE, *INDEXED, *CALLED, *CONSTANTS, "prior"}
_Lists = list[list[Syntax]]


def _bare(node: Syntax) -> Syntax:
    while bracket(node) in ("(", "{") and len(items(node)) == 1:
        node = items(node)[0]
    return node


def _split(parts: list[Syntax]) -> tuple[_Lists, tuple[str, ...]]:
    """The lists that commas join, and the marks between them."""
    lists, marks = [[parts[0]]], []
    for mark, part in zip(parts[1::2], parts[2::2], strict=True):
        if mark.kind != "COMMA":
            lists.append([])
            marks.append(mark.value)
        lists[-1].append(part)
    return lists, tuple(marks)


def _source_of_chance(node: Node) -> Node:
    """The first part of a random number that is random by itself."""
    inner = [] if node.op in ("E", "I", "KL", "loss") else [arg for arg in node.args if arg.random]
    return _source_of_chance(inner[0]) if inner else node


class Notation(Arithmetic):
    def __init__(self, source: Source, names: Container[str] | None) -> None:
        super().__init__(source)
        self.names = names
        self.bound: list[tuple[str, str]] = []
        """Each name that is bound here, outermost first, and whether it is an `index` or a `subset`."""

    def quantity(self, node: Syntax) -> Node:
        if _bare(node).kind == "chain":
            self.refuse(node, "a number is needed here; type one side, or `Pr(RELATION)` for the probability")
        return self._fixed(node, "type `E(...)` around it, or around all that holds it")

    def relation(self, node: Syntax) -> Node:
        node = _bare(node)
        if node.kind != "chain":
            self.value(node)
            self.refuse(node, "this is not a relation; type one of < <= = >= > != between two sides")
        sides = [self.value(side) for side in node.parts[::2]]
        if any(kind(side) != "example" for side in sides) or any(p.value not in ("=", "!=") for p in node.parts[1::2]):
            for part, side in zip(node.parts[::2], sides, strict=True):
                self._numeric_only(part, side)
        return self.chain(node, sides)

    def value(self, node: Syntax) -> Node:
        """A part of any kind."""
        node = _bare(node)
        if node.kind == "NAME" and node.value not in CONSTANTS:
            return self._word_of(node)
        if node.kind == "call" and len(node.parts[0].parts) == 1 and node.parts[0].parts[0].value.startswith(MARK):
            return self._called(node, node.parts[0].parts[0].value[1:], items(node.parts[1]))
        return self.number(node)

    def misused(self, node: Syntax, function: str) -> NoReturn:
        if function in advice.FORMS:
            self.refuse(node, f"type {advice.FORMS[function]}")
        super().misused(node, function)

    def _numeric_only(self, at: Syntax, part: Node) -> Node:
        if kind(part) != "number":
            self.refuse(at, advice.NOT_A_NUMBER[kind(part)])
        return part

    def _fixed(self, node: Syntax, instead: str) -> Node:
        number = self.number(node)
        if number.random:
            cause = f"this is random, and one number is needed here; {instead}"
            self.source.refuse(*_source_of_chance(number).place, cause)
        return number

    # The reader of claims calls the next five methods where it needs a number.

    def _name(self, node: Syntax) -> Term:
        if node.value in CONSTANTS:
            return make(node.value)
        return self.stand_in(self._numeric_only(node, self._word_of(node)))

    def _function(self, node: Syntax, head: Syntax, parts: list[Syntax]) -> Term:
        name = head.parts[0].value
        if name in ("indep", "markov", "large"):
            self.refuse(node, "this is read only as a given of `prove`; type a number, such as `I(A; B | C)`")
        if not name.startswith(MARK) and name not in CALLED:
            return super()._function(node, head, parts)
        if len(head.parts) > 1 or node.kind != "call":
            self.misused(node, name.removeprefix(MARK))
        return self.stand_in(self._numeric_only(node, self._called(node, name.removeprefix(MARK), parts)))

    def _over(self, op: str, body: Syntax, index: Syntax, first: Syntax, last: Syntax) -> Term:
        limits = [self._fixed(limit, "type a limit such as `1` or `n`") for limit in (first, last)]
        inner, names = self._binding(body, "index", index)
        at = body._replace(start=min(body.start, index.start), end=max(body.end, last.end))
        return self.stand_in(self.build(at, "sum" if op == "series" else "prod", inner, *limits, data=names))

    def _chain(self, node: Syntax) -> Term:
        self.refuse(node, "a relation is not a number or a random variable; type `Pr(RELATION)` for its probability")

    def _group(self, node: Syntax) -> Term:
        if any(part.kind == "SEPARATOR" for part in items(node)):
            self.refuse(node, "only a function takes such a list; type one such as `I(A; B @ G)`")
        return super()._group(node)

    def _binding(self, body: Syntax, sort: str, *names: Syntax) -> tuple[Node, tuple[str, ...]]:
        depth = len(self.bound)
        for name in map(unbraced, names):
            if name.kind != "NAME" or name.value in _RESERVED or name.value[0] in "[~":
                self.refuse(name, f"type a name for the {sort} that means nothing else, such as `i`, `k` or `u`")
            if (name.value, sort) in self.bound[depth:]:
                self.refuse(name, "type two different names, as in `pairs(x, i, k)`")
            self.bound.append((name.value, sort))
        inner = self.number(body)
        del self.bound[depth:]
        return inner, tuple(f"#{depth + k}" for k in range(len(names)))

    def _word_of(self, node: Syntax) -> Node:
        word = node.value
        if word.startswith("["):
            if self.names is not None and word[1:-1] not in self.names:
                self.refuse(node, advice.unknown_quantity(word[1:-1], self.names))
            return self.build(node, "named", data=word[1:-1])
        for depth, (name, sort) in reversed(list(enumerate(self.bound))):
            if word == name:
                return self.build(node, sort, data=f"#{depth}")
            if word == f"~{name}":
                if sort != "subset":
                    self.refuse(node, "`~` takes a subset; type `subsets(x, u, 1)` and `Z[~u]` for all but one")
                return self.build(node, "complement", data=f"#{depth}")
        if word in _LEAVES:
            return self.build(node, word)
        if word in _WHOLE:
            return self.build(node, _WHOLE[word], self.build(node, "all"))
        called = self.source.text[node.end :].lstrip().startswith(("(", "["))
        return self.refuse(node, advice.unknown_word(word, called, [name for name, _ in self.bound], self.names))

    def _called(self, node: Syntax, name: str, parts: list[Syntax]) -> Node:
        lists, marks = _split(parts)
        args = lists[0]
        if name in ("E", "Pr") and len(args) == 1 and marks in ((), ("|",)):
            x = self.number(args[0]) if name == "E" else self.build(node, "indicator", self.relation(args[0]))
            return self.build(node, "E", x, self._variables(node, lists[1] if marks else []))
        if name == "I" and marks[:1] == (";",) and marks[1:] in ((), ("|",), ("@",), ("|", "@")):
            a, b = (self._variables(node, side) for side in lists[:2])
            return self._mutual(node, a, b, dict(zip(marks[1:], lists[2:], strict=True)))
        if name == "H" and marks in ((), ("|",), ("@",), ("|", "@")):
            a = self._variables(node, args)
            return self._mutual(node, a, a, dict(zip(marks, lists[1:], strict=True)))
        if name == "KL" and marks.count(AGAINST) == 1 and set(marks) <= {"@", AGAINST}:
            cut = marks.index(AGAINST) + 1
            to_prior = [[_bare(part).value for part in side] for side in lists[cut:]] == [["prior"]]
            law = self._law(node, lists[:cut])
            return self.build(node, "KL", law, self.build(node, "prior") if to_prior else self._law(node, lists[cut:]))
        if marks:
            self.misused(node, name)
        if name in INDEXED and len(args) <= 1 + (name == "T"):
            return self._indexed(node, name, *args)
        if (name, len(args)) == ("loss", 2):
            return self._loss(node, *args)
        if (name, len(args)) in (("avg", 2), ("pairs", 3)):
            body, names = self._binding(args[0], "index", *args[1:])
            return self.build(node, name, body, data=names)
        if (name, len(args)) == ("subsets", 3):
            body, names = self._binding(args[0], "subset", args[1])
            return self.build(node, name, body, self._fixed(args[2], "type a size such as `2`"), data=names)
        return self.misused(node, name)

    def _variables(self, at: Syntax, parts: list[Syntax]) -> Node:
        """Random variables as one flat tuple."""
        found: list[Node] = []
        for part in map(_bare, parts):
            if bracket(part) == "(" and all(mark.kind == "COMMA" for mark in items(part)[1::2]):
                variable = self._variables(part, items(part)[::2])
            elif part.kind == "chain":
                self.refuse(part, "this is an event; type a random variable, such as `J[1]`, which takes each value")
            else:
                variable = self.value(part)
            if not variable.random:
                self.refuse(part, "this is not a random variable; type one such as `W`, `S`, `Z[1]`, `J[1]` or `R`")
            found += variable.args if variable.op == "tuple" else [variable]
        return self.build(at, "tuple", *found)

    def _mutual(self, at: Syntax, a: Node, b: Node, given: dict[str, list[Syntax]]) -> Node:
        averaged, fixed = (self._variables(at, given.get(mark, [])) for mark in "|@")
        information = self.build(at, "I", a, b, self.build(at, "tuple", *averaged.args, *fixed.args))
        return self.build(at, "E", information, fixed) if averaged.args else information

    def _law(self, at: Syntax, lists: _Lists) -> Node:
        if len(lists) > 2 or [_bare(part).value for part in lists[0]] != ["W"]:
            self.misused(at, "KL")
        return self._variables(at, lists[1] if lists[1:] else [])

    def _loss(self, at: Syntax, first: Syntax, second: Syntax) -> Node:
        hypothesis, example = self.value(first), self.value(second)
        if kind(hypothesis) != "hypothesis":
            self.refuse(first, "the hypothesis comes first; type `loss(W, Z[i])`")
        if kind(example) != "example":
            self.refuse(second, "a loss takes one example; type `Z[i]`, `T[i,0]` or `T[i,1]`, or `r_S` for the mean")
        return self.build(at, "loss", hypothesis, example)

    def _indexed(self, at: Syntax, name: str, position: Syntax, side: Syntax | None = None) -> Node:
        where = self.value(position)
        if kind(where) != "subset" or name == "Lambda" or side is not None:
            self._numeric_only(position, where)
        if where.random:
            self.refuse(position, "a position cannot be random; type an index, or `T[i,J[i]]` for a random side")
        if name == "Lambda":
            examples = (self.build(at, "example", where, self.number(_digit(at, column))) for column in "01")
            return self.build(at, "tuple", *(self.build(at, "loss", self.build(at, "W"), z) for z in examples))
        if side is None:
            return self.build(at, name, where)
        column = self.number(side)
        if column == Node("J", (where,)):
            return self.build(at, "Z", where)
        return self.build(at, "example", where, column)


def _digit(at: Syntax, digit: str) -> Syntax:
    return Syntax("NUMBER", [], at.start, at.end, digit)
