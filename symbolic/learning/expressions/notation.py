"""Reads the names and functions of a learning problem, and checks the kind of each part."""

from collections.abc import Container
from typing import Any, NoReturn

from flint import fmpq

from symbolic.kernel.terms import make
from symbolic.language.syntax.parsing import within_limits
from symbolic.language.syntax.phrases import RELATIONS, Phrase
from symbolic.language.syntax.vocabulary import FUNCTIONS, INDEXED, RANDOM, SETTING
from symbolic.learning.expressions import advice
from symbolic.learning.expressions.tree import Node, kind

MAX_DEPTH = 100
"""Operations within operations. Each term of a sum is one deeper than the next."""
MAX_SIZE = 20_000
"""Nodes in a tree, once its abbreviations are spelled out."""
TOO_DEEP = f"the limit is {MAX_DEPTH} operations within each other; type fewer, or `sum(term, k, first, last)`"
_LEAVES = ("n", "L", "W", "R", "r_S")
_WHOLE = {"S": "Z", "T": "T", "J": "J"}


def _source_of_chance(node: Node) -> Node:
    """The first part of a random number that is random by itself."""
    inner = [] if node.op in ("E", "I", "KL", "loss") else [arg for arg in node.args if arg.random]
    return _source_of_chance(inner[0]) if inner else node


class Notation:
    def __init__(self, names: Container[str] | None) -> None:
        self.names = names
        self.bound: list[tuple[str, str]] = []
        """Each name that is bound here, outermost first, and whether it is an `index` or a `subset`."""
        self._measures: dict[int, tuple[Node, int, int]] = {}
        """By identity: a node, which is kept alive here, its depth and its size."""

    def build(self, at: Phrase, op: str, *args: Node, data: Any = None) -> Node:
        """A node, if it is within the limits."""
        measures = [self._measures[id(arg)] for arg in args]
        depth, size = 1 + max((m[1] for m in measures), default=0), 1 + sum(m[2] for m in measures)
        if depth > MAX_DEPTH:
            at.refuse(TOO_DEEP)
        if size > MAX_SIZE:
            at.refuse(f"the limit is {MAX_SIZE} parts, with abbreviations spelled out; type something shorter")
        node = Node(op, args, data, (at.place.start, at.place.end))
        self._measures[id(node)] = node, depth, size
        return node

    def quantity(self, at: Phrase) -> Node:
        if at.op in (*RELATIONS, "and"):
            at.refuse("a number is needed here; type one side, or `Pr(RELATION)` for the probability")
        return self._fixed(at, "type `E(...)` around it, or around all that holds it")

    def relation(self, at: Phrase) -> Node:
        if at.op == "and":
            *links, whole = map(self.relation, at.parts)
            for link in reversed(links):
                whole = self.build(at, "and", link, whole)
            return whole
        if at.op not in RELATIONS:
            at.refuse("this is not a relation; type one of < <= = >= > != between two sides")
        sides = [*map(self.value, at.parts)]
        if any(kind(side) != "example" for side in sides) or at.op not in ("=", "!="):
            sides = [*map(self._numeric_only, at.parts, sides)]
        return self.build(at, at.op, *sides)

    def number(self, at: Phrase) -> Node:
        return self._numeric_only(at, self.value(at))

    def value(self, at: Phrase) -> Node:
        """A part of any kind."""
        if at.op in ("name", "named", "complement"):
            return self._word_of(at)
        if at.op in ("num", "pi", "e", "neg", *"+-*/^"):
            args = [*map(self.number, at.parts)]
            if args and all(arg.op == "num" for arg in args):
                with within_limits(at.place.source):
                    if (folded := make(at.op, *(arg.data for arg in args))).op == "num":
                        return self.build(at, "num", data=folded.data)
            return self.build(at, at.op, *args, data=at.value)
        if at.op == "index" and at.parts[0].value not in INDEXED:
            at.refuse("this takes no index; type `Z[i]`, `T[i]`, `T[i,0]` or `J[i]`, or `*` for a product")
        if at.op == "index" and (name := at.parts[0].value) in INDEXED:
            return (
                self._indexed(at, name, *at.parts[1:]) if len(at.parts) <= 2 + (name == "T") else self.misused(at, name)
            )
        if at.op == "apply" and at.parts[0].value == "loss":
            return self._loss(at, *at.parts[1:]) if len(at.parts) == 3 else self.misused(at, "loss")
        if at.op == "call":
            return self._called(at, at.value)
        return at.refuse("this is no number of a learning problem; type one such as `E(R)` or `Pr(RELATION)`")

    def misused(self, at: Phrase, function: str) -> NoReturn:
        at.refuse(f"type {advice.FORMS.get(function, 'a number of a learning problem, such as `I(A; B | C)`')}")

    def _numeric_only(self, at: Phrase, part: Node) -> Node:
        if kind(part) != "number":
            at.refuse(advice.NOT_A_NUMBER[kind(part)])
        return part

    def _fixed(self, at: Phrase, instead: str) -> Node:
        number = self.number(at)
        if number.random:
            cause = f"this is random, and one number is needed here; {instead}"
            at.place.source.refuse(*_source_of_chance(number).place, cause)
        return number

    def _binding(self, body: Phrase, sort: str, *names: Phrase) -> tuple[Node, tuple[str, ...]]:
        depth = len(self.bound)
        for name in names:
            if name.op != "name" or name.value in (*SETTING, *advice.FORMS):
                name.refuse(f"type a name for the {sort} that means nothing else, such as `i`, `k` or `u`")
            if (name.value, sort) in self.bound[depth:]:
                name.refuse("type two different names, as in `pairs(x, i, k)`")
            self.bound.append((name.value, sort))
        inner = self.number(body)
        del self.bound[depth:]
        return inner, tuple(f"#{depth + k}" for k in range(len(names)))

    def _word_of(self, at: Phrase) -> Node:
        word = f"~{at.parts[0].value}" if at.op == "complement" else at.value
        if at.op == "named":
            if self.names is not None and word not in self.names:
                at.refuse(advice.unknown_quantity(word, self.names))
            return self.build(at, "named", data=word)
        for depth, (name, sort) in reversed(list(enumerate(self.bound))):
            if word == name:
                return self.build(at, sort, data=f"#{depth}")
            if word == f"~{name}":
                if sort != "subset":
                    at.refuse("`~` takes a subset; type `subsets(x, u, 1)` and `Z[~u]` for all but one")
                return self.build(at, "complement", data=f"#{depth}")
        if word in _LEAVES:
            return self.build(at, word)
        if word in _WHOLE:
            return self.build(at, _WHOLE[word], self.build(at, "all"))
        return at.refuse(advice.unknown_word(word, False, [name for name, _ in self.bound], self.names))

    def _called(self, at: Phrase, name: str) -> Node:
        lists, marks = at.lists()
        args = lists[0]
        if name in ("E", "Pr") and len(args) == 1 and marks in ((), ("|",)):
            x = self.number(args[0]) if name == "E" else self.build(at, "indicator", self.relation(args[0]))
            return self.build(at, "E", x, self._variables(at, lists[1] if marks else []))
        if name == "I" and marks[:1] == (";",) and marks[1:] in ((), ("|",), ("@",), ("|", "@")):
            a, b = (self._variables(at, side) for side in lists[:2])
            return self._mutual(at, a, b, dict(zip(marks[1:], lists[2:], strict=True)))
        if name == "H" and marks in ((), ("|",), ("@",), ("|", "@")):
            a = self._variables(at, args)
            return self._mutual(at, a, a, dict(zip(marks, lists[1:], strict=True)))
        if name == "KL" and marks.count("||") == 1 and set(marks) <= {"@", "||"}:
            cut = marks.index("||") + 1
            to_prior = [[part.value for part in side] for side in lists[cut:]] == [["prior"]]
            law = self._law(at, lists[:cut])
            return self.build(at, "KL", law, self.build(at, "prior") if to_prior else self._law(at, lists[cut:]))
        if marks:
            self.misused(at, name)
        if (name, len(args)) in (("avg", 2), ("pairs", 3)):
            body, names = self._binding(args[0], "index", *args[1:])
            return self.build(at, name, body, data=names)
        if (name, len(args)) == ("subsets", 3):
            body, names = self._binding(args[0], "subset", args[1])
            return self.build(at, name, body, self._fixed(args[2], "type a size such as `2`"), data=names)
        if name in ("sum", "prod") and len(args) == 4:
            limits = [self._fixed(limit, "type a limit such as `1` or `n`") for limit in args[2:]]
            body, names = self._binding(args[0], "index", args[1])
            return self.build(at, name, body, *limits, data=names)
        if name in FUNCTIONS - {*RANDOM, "sum", "prod"}:
            return self.build(at, name, *map(self.number, args))
        return self.misused(at, name)

    def _variables(self, at: Phrase, parts: list[Phrase]) -> Node:
        """Random variables as one flat tuple."""
        found: list[Node] = []
        for part in parts:
            if part.op in (*RELATIONS, "and"):
                part.refuse("this is an event; type a random variable, such as `J[1]`, which takes each value")
            variable = self._variables(part, [*part.parts]) if part.op == "tuple" else self.value(part)
            if not variable.random:
                part.refuse("this is not a random variable; type one such as `W`, `S`, `Z[1]`, `J[1]` or `R`")
            found += variable.args if variable.op == "tuple" else [variable]
        return self.build(at, "tuple", *found)

    def _mutual(self, at: Phrase, a: Node, b: Node, given: dict[str, list[Phrase]]) -> Node:
        averaged, fixed = (self._variables(at, given.get(mark, [])) for mark in "|@")
        information = self.build(at, "I", a, b, self.build(at, "tuple", *averaged.args, *fixed.args))
        return self.build(at, "E", information, fixed) if averaged.args else information

    def _law(self, at: Phrase, lists: list[list[Phrase]]) -> Node:
        if len(lists) > 2 or [part.value for part in lists[0]] != ["W"]:
            self.misused(at, "KL")
        return self._variables(at, lists[1] if lists[1:] else [])

    def _loss(self, at: Phrase, first: Phrase, second: Phrase) -> Node:
        hypothesis, example = self.value(first), self.value(second)
        if kind(hypothesis) != "hypothesis":
            first.refuse("the hypothesis comes first; type `loss(W, Z[i])`")
        if kind(example) != "example":
            second.refuse("a loss takes one example; type `Z[i]`, `T[i,0]` or `T[i,1]`, or `r_S` for the mean")
        return self.build(at, "loss", hypothesis, example)

    def _indexed(self, at: Phrase, name: str, position: Phrase, side: Phrase | None = None) -> Node:
        where = self.value(position)
        if kind(where) != "subset" or name == "Lambda" or side is not None:
            self._numeric_only(position, where)
        if where.random:
            position.refuse("a position cannot be random; type an index, or `T[i,J[i]]` for a random side")
        if name == "Lambda":
            examples = (self.build(at, "example", where, self.build(at, "num", data=fmpq(k))) for k in (0, 1))
            return self.build(at, "tuple", *(self.build(at, "loss", self.build(at, "W"), z) for z in examples))
        if side is None:
            return self.build(at, name, where)
        column = self.number(side)
        if column == Node("J", (where,)):
            return self.build(at, "Z", where)
        return self.build(at, "example", where, column)
