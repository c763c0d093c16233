"""Relations, chains, intervals, and the words of logic that join them."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from symbolic.language.syntax.constants import constant_alone
from symbolic.language.syntax.grammar import UNEXPECTED, Node
from symbolic.language.syntax.numerals import SEPARATORS
from symbolic.language.syntax.phrases import LOGIC, Phrase
from symbolic.language.syntax.reader import INFINITE, RENAME, Reader
from symbolic.language.syntax.shapes import as_call, bracket, integer_range, items, leading, trailing, unbraced
from symbolic.language.syntax.source import two_ways
from symbolic.language.syntax.spaces import UNKNOWN_SET
from symbolic.language.syntax.vocabulary import CONSTANTS, LAWS, PREDICATES

Fact = tuple[list[Node], Node]
"""A relation, after the names that share it: `a, b > 0` is about a too."""
_NOT_A_RELATION = "this is not a relation; type one of < <= = >= > != between two sides"
_WEDGE = "type `min(a, b)` or `max(a, b)` for numbers, and `and` or `or` between conditions"


def shared_by(subjects: list[Node], fact: Node) -> list[Node]:
    """The relation about each of its subjects."""
    return [*(x if x.kind == "DOTS" else fact._replace(parts=[x, *fact.parts[1:]]) for x in subjects), fact]


class Conditions(Reader):
    _shared = False
    guarding = False
    """Whether a guard of bound variables is being read."""
    given = False
    """Whether this is a given, which says nothing about a constant alone."""

    def condition(self, node: Node) -> Phrase:
        phrase = self.term(node)
        head = phrase.parts[0] if phrase.op == "index" else phrase
        named = head.op == "name" and self._may_hold(head.value)
        other = head.op in ("apply", "quoted", "if") or (
            head.op == "call" and head.value in (*PREDICATES, "fst", "snd")
        )
        if not (phrase.op in LOGIC or named or other):
            words = self.given and node.kind in ("run", "NAME") and not self.source.latex
            self.refuse(node, _NOT_A_RELATION + ", or a declaration such as `random X, Y`" * words)
        return phrase

    def _may_hold(self, name: str, stem: str = "") -> bool:
        """Whether a name may be a condition. Under a mean a capital needs no declaration."""
        kind = self.context.kind(name, stem)
        capital = not kind and name[0].isupper() and bool(self.opened)
        return (
            self.context.printed
            or kind in ("event", "Boolean")
            or capital
            or name in ("true", "false")
            or name[0] == '"'
        )

    def _chain(self, node: Node) -> Phrase:
        relations = [part.value for part in node.parts[1::2]]
        if relations.count("!=") > 1:
            self.refuse(node, "this may or may not say that all sides differ; type each `!=` in a string of its own")
        equal = set(relations) <= {"=", "!="}
        sides = [self._side(side, equal) for side in node.parts[::2]]
        links = []
        for op, (a, b), (left, right) in zip(relations, pairwise(sides), pairwise(node.parts[::2]), strict=True):
            for end, other in ((a, b), (b, a)):
                if "infinity" in (end.op, end.op == "neg" and end.parts[0].op) and (equal or other.op != "call"):
                    end.refuse(INFINITE)
            links.append(self.phrase(left._replace(end=right.end), op, a, b))
        return self.joined(node, links)

    def _side(self, node: Node, equal: bool) -> Phrase:
        if node.kind == "signed" and [part.kind for part in node.parts] == ["SIGN", "INFINITY"]:
            end = self.term(node.parts[1])
            return self.phrase(node, "neg", end) if node.parts[0].value == "-" else end
        if node.value in ("true", "false") and not (self.context.kinds or self.context.printed):
            self.refuse(node, RENAME)
        return self.term(node) if equal or node.kind == "INFINITY" else self.number(node)

    def _law(self, node: Node) -> Phrase:
        left, sign, right = node.parts
        if sign.value == "indep":
            return self.term(as_call(node, "indep", [left, sign._replace(kind="COMMA", value=","), right]))
        return self.phrase(node, sign.value, self.term(left), self.law(right, sign))

    def law(self, node: Node, sign: Node | None = None) -> Phrase:
        """What follows `~` or `<<`. As the `sign` of a relation between numbers, these would say nothing exact."""
        with self.inside("KL"):
            phrase = self.term(node)
        words = [part.value for part in phrase.walk() if part.op in ("name", "call")]
        numbers = not any(word in LAWS or self.context.kind(word) not in ("", "real", "integer") for word in words)
        if numbers and not self.context.printed and phrase.op != "apply" and not set(words) & set(self.scope):
            declare = f"declare the law, as in `distribution {self.typed(node) if node.kind == 'NAME' else 'P'}`"
            self.refuse(sign or node, f"between numbers {UNEXPECTED['LAW']}, or {declare}" if sign else declare)
        if phrase.op == "^":
            self.refuse(node, "the power of a law is not read; type the givens `iid(Z[i])` and `Z[1] ~ P`")
        return phrase

    def _member(self, node: Node) -> Phrase:
        subject, _, where = node.parts
        x = self.number(subject)
        if ends := integer_range(where):
            first, last = (self.number(end) if end else self.integer(where, 1) for end in ends)
            self.limiting(first, last)
            return self.within(node, first, x, last)
        if (
            where.kind == "power"
            and where.parts[0].value == "R"
            and "vector" in self.context.kind(subject.value, subject.stem)
        ):
            return self.phrase(node, "true")
        if where.kind == "SET" or (where.kind == "NAME" and where.value in ("Real", "Integer")):
            return self._in_set(node, x, where)
        if bracket(where) == "\\{" and all(part.kind == "COMMA" for part in items(where)[1::2]):
            return self.joined(node, (self.phrase(node, "=", x, self.number(y)) for y in items(where)[::2]), "or")
        if bracket(where) not in ("(", "[") or [part.kind for part in items(where)[1::2]] != ["COMMA"]:
            self.refuse(where, r"type an interval such as `[0, 1)`, or a set such as `\{0, 1\}` or `\{1, \dots, n\}`")
        low, _, high = items(where)
        links = []
        for end, mark, sign in ((low, where.parts[0], "-"), (high, where.parts[2], "+")):
            signs = [part.value for part in end.parts] if end.kind == "signed" else ["+", end.value]
            if signs != [sign, "inf"] or mark.value != "(":
                sides = (self.number(end), x) if end is low else (x, self.number(end))
                links.append(self.phrase(node, "<" if mark.value == "(" else "<=", *sides))
        return self.joined(node, links)

    def within(self, node: Node, first: Phrase, k: Phrase, last: Phrase, whole: bool = False) -> Phrase:
        """That k is an integer from first to last. An index is an integer without that being said."""
        self.usage.consulted = True
        links = self.phrase(node, "and", self.phrase(node, "<=", first, k), self.phrase(node, "<=", k, last))
        if whole or (k.op == "name" and (k.value in self.usage.known.positions or self.context.is_integer(k.value))):
            return links
        return self.phrase(node, "and", self.call(node, "integer", k), links)

    def _in_set(self, node: Node, x: Phrase, where: Node) -> Phrase:
        if where.value == "N":
            cause = "the natural numbers start at 0 or at 1; list the integer, and type `n >= 0` or `n >= 1`"
            self.refuse(where, cause)
        if where.value.endswith("_set"):
            if not (self.guarding and x.op == "name" and x.value in self.scope):
                self.refuse(where, UNKNOWN_SET)
            self.usage.spaces.append((where.value, x))
        elif where.value in ("R", "Real") and x.op not in ("name", *CONSTANTS):
            self.refuse(where, "every expression is real; type a relation")
        return self.call(node, "integer", x) if where.value in ("Z", "Integer") else self.phrase(node, "true")

    def check_commas(self, parts: list[Node]) -> None:
        for comma in parts[1::2]:
            if self.source.text[comma.start - 1 : comma.end + 1 : 2].isdigit() and comma.value == ",":
                self.source.refuse(comma.start - 1, comma.end + 1, SEPARATORS)

    def facts(self, parts: list[Node], header: bool = False) -> list[Fact]:
        """Each relation of a list. `parts` has the separators too. In a `header` any name may stand alone."""
        self.check_commas(parts)
        self._check_wedges(parts)
        for left, comma, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            shared = left.kind == "chain" and left.parts[-1].kind == "NAME" and comma.value == ","
            if shared and self.opened and not header:  # `Pr(X <= a, Y <= b)` says nothing of a alone.
                shared = self.may_be_random(left.parts[-1].value, left.parts[-1].stem)
            if shared and (right.kind == "NAME" or (right.kind == "chain" and right.parts[0].kind == "NAME")):
                a, b = self.typed(left), self.typed(right)
                first, second = left.parts[-1], right.parts[0] if right.parts else right
                if right.parts and self.typed(first) == self.typed(second):
                    continue  # Both readings of `0 < x, x < 1` say the same.
                before, after = self.source.excerpt(left.start, first.start), self.source.excerpt(second.end, right.end)
                both = " and ".join(f"{before} {self.typed(name)} {after}".strip() for name in (first, second))
                cause = two_ways(f"{a} and {b}", both) if right.parts else f"type each relation in full, as in `{both}`"
                self.source.refuse(left.start, right.end, cause)
        found: list[Fact] = []
        names: list[Node] = []
        for fact in parts[::2]:
            name = fact.kind == "NAME" and (header or not self._may_hold(fact.value, fact.stem))
            if (name or fact.kind == "DOTS") and fact is not parts[-1]:
                names.append(fact)
            else:
                found, names = [*found, (names, fact)], []
        return found

    def _check_wedges(self, parts: list[Node]) -> None:
        """`a \\wedge b` is also the smaller of two numbers."""
        for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            if sign.value in ("wedge", "vee"):
                a, b = (
                    (left.parts[-1] if left.kind == "chain" else None),
                    (right.parts[0] if right.kind == "chain" else None),
                )
                bare = [
                    side for side in (left, right) if side.kind == "NAME" and not self._may_hold(side.value, side.stem)
                ]
                numeral = any(side and "NUMBER" == trailing(side).kind == leading(side).kind for side in (a, b))
                if bare or "NUMBER" in (left.kind, right.kind) or (a and b and not numeral):
                    self.refuse(sign, f"this can be read in two ways; {_WEDGE}")

    def each(self, subjects: list[Node], fact: Node) -> list[Phrase]:
        if subjects and (fact.kind not in ("chain", "member", "law") or fact.parts[0].kind != "NAME"):
            self.refuse(subjects[0], "only names can share a relation, as in `a, b > 0`; type each relation in full")
        facts = shared_by(subjects, fact)
        for each in facts if self.given and not self.opened else []:
            self.sides.update(side.start for side in map(unbraced, unbraced(each).parts[::2]) if side.kind == "NAME")
            constant = constant_alone(self.source, each) if unbraced(each).kind in ("chain", "member") else None
            if constant and constant.value not in self.context.kinds:
                self.usage.constants.setdefault(constant.value, self.place(each))
        with self.sharing(subjects):
            return [self.condition(each) for each in facts]

    @contextmanager
    def sharing(self, subjects: list[Node]) -> Iterator[None]:
        """A shared relation is read once for each name, so one within another would double at each depth."""
        if subjects and self._shared:
            self.refuse(subjects[0], "this is inside a relation that names share; type each relation in full")
        shared, self._shared = self._shared, self._shared or bool(subjects)
        yield
        self._shared = shared

    def formula(self, node: Node) -> Phrase:
        """A condition that may be a list."""
        parts = node.parts if node.kind == "facts" else [node]
        return self.joined(node, (formula for fact in self.facts(parts) for formula in self.each(*fact)))

    def _facts(self, node: Node) -> Phrase:
        return self.formula(node)

    def _operands(self, node: Node) -> list[Phrase]:
        for part in node.parts[::2]:
            commas = [mark for mark in part.parts[1::2] if mark.value == ","] if part.kind == "facts" else []
            if commas and not (self.scope and node.kind == "implication"):
                self.refuse(commas[0], "this comma may part two givens; type `and`, or each given by itself")
            name = part.kind == "NAME" and not self._may_hold(part.value, part.stem)
            if node.kind == "implication" and (name or part.kind in ("NUMBER", "sum", "product", "run", "signed")):
                self.refuse(node.parts[1], UNEXPECTED["IMPLIES"])
        return [self.formula(part) for part in node.parts[::2]]

    def _disjunction(self, node: Node) -> Phrase:
        self._check_wedges(node.parts)
        return self.phrase(node, "or", *self._operands(node))

    def _implication(self, node: Node) -> Phrase:
        last = node.parts[2]
        if last.kind == "implication" and self.typed(node.parts[1]) != "=>":
            a, b, c = map(self.typed, (node.parts[0], *last.parts[::2]))
            self.refuse(node, two_ways(f"({a} => {b}) and ({b} => {c})", f"{a} => ({b} => {c})"))
        return self.phrase(node, "=>", *self._operands(node))

    def _equivalence(self, node: Node) -> Phrase:
        return self.joined(node, (self.phrase(node, "<=>", *pair) for pair in pairwise(self._operands(node))))

    def _negation(self, node: Node) -> Phrase:
        return self.phrase(node, "not", self.formula(node.parts[1]))

    def _surely(self, node: Node) -> Phrase:
        return self.phrase(node, "surely", self.formula(node.parts[0]))

    def _choice(self, node: Node) -> Phrase:
        return self.phrase(node, "if", self.condition(node.parts[1]), *map(self.term, node.parts[3::2]))
