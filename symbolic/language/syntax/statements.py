"""One whole string: the conclusion, a given, or a term."""

from itertools import chain
from typing import NamedTuple

from symbolic.language.syntax.calls import arguments
from symbolic.language.syntax.expressions import Expressions, outside
from symbolic.language.syntax.grammar import UNEXPECTED, Node
from symbolic.language.syntax.phrases import Phrase
from symbolic.language.syntax.shapes import as_call, unbraced, with_ranges


class Formula(NamedTuple):
    phrase: Phrase
    free: set[str]


class Statements(Expressions):
    def _whole(self, tree: Node) -> Node:
        first, *rest = tree.parts
        if first.kind == "law" and first.parts[1].value == "indep" and [mark.value for mark in rest[::2]] == ["|"]:
            given = rest[1].parts if rest[1].kind == "facts" else rest[1:]
            parts = [*first.parts, rest[0], *given]
            marked = [part._replace(kind="COMMA", value=",") if part.kind in ("LAW", "AND") else part for part in parts]
            return as_call(tree, "indep", marked)
        for mark in rest[:1]:
            self.refuse(mark, UNEXPECTED.get(mark.kind, r"type `\frac{a}{b}` or `\binom{n}{k}`"))
        return first

    def _checked(self, phrase: Phrase) -> Formula:
        for name in sorted(set(self.free).intersection(chain(*self.signed.values()))):
            self.refuse(self.free[name], outside(name))
        used, self.used = self.used, set()
        return Formula(phrase, used)

    def conclusion(self, tree: Node, relation: bool) -> Formula:
        """Without `relation` it may be any term."""
        node = self._whole(tree)
        parts = node.parts if node.kind == "facts" else [node]
        self.check_commas(parts)
        for comma in (mark for mark in parts[1::2] if mark.value == ","):
            cause = "a claim is one relation or chain; type each condition as a given"
            self.refuse(comma, cause if relation else "type one expression, with a decimal point in numbers")
        if node.kind == "member" and node.parts[2].kind == "SET" and node.parts[2].value in "RZN":
            self.refuse(node, "a claim is a relation; type `x = floor(x)` to say that x is an integer")
        return self._checked(self.condition(node) if relation else self.term(node))

    def _for_each(self, node: Node) -> Node:
        """The given `a_i \\le 1, i = 1, \\dots, n` is about each i."""
        parts = with_ranges(node.parts) if node.kind == "facts" else []
        if len(parts) != 3 or len(node.parts) == 3 or parts[1].value != "," or parts[2].kind != "member":
            return node
        body, comma, member = parts
        if (i := member.parts[0].value) in self.usage.numbers:
            self.refuse(member, f"{i} is also free elsewhere; type `forall {i}: ...`, and a given for the free one")
        header = Node("header", [member], member.start, member.end)
        return Node("trailing", [body, comma._replace(kind="TRAILING", value="forall"), header], node.start, node.end)

    def givens(self, tree: Node) -> tuple[list[Formula], list[Phrase]]:
        """The formulas, and the variables that are said to be large."""
        self.given = True
        node = self._for_each(self._whole(tree))
        formulas, large = [], []
        for subjects, fact in self.facts(node.parts if node.kind == "facts" and not self.context.printed else [node]):
            if subjects or fact.kind != "call" or [part.value for part in fact.parts[0].parts] != ["large"]:
                found = self.each(subjects, fact)
                free = self._checked(found[0]).free
                names = [{name.value} for name in (*subjects, fact.parts[0])] if subjects else []
                names = names if len(names) == len(found) else [set()] * len(found)
                shared = free.difference(*names)
                formulas += [Formula(phrase, shared | name) for phrase, name in zip(found, names, strict=True)]
                continue
            name, *rest = arguments(fact)
            if rest:
                self.misused(fact, "large")
            self.variable(name)
            large.append(self._checked(self.term(unbraced(name))).phrase)
        return [formula for formula in formulas if formula.phrase.op != "true" or self.context.printed], large
