"""Quantifiers and functions, with their variables, patterns, types and guards."""

from typing import NamedTuple

from symbolic.language.syntax.conditions import Conditions, Fact
from symbolic.language.syntax.grammar import FORALL, Node
from symbolic.language.syntax.phrases import Phrase
from symbolic.language.syntax.shapes import bracket, is_subscript, items, leaves, mentions, unbraced, with_ranges
from symbolic.language.syntax.vocabulary import ADVICE, CONSTANTS


class Binder(NamedTuple):
    pattern: Node
    type: Node | None = None

    @property
    def names(self) -> list[Node]:
        return [leaf for leaf in leaves(self.pattern) if leaf.kind == "NAME"]


def is_pattern(node: Node) -> bool:
    node = unbraced(node)
    if bracket(node) == "(" and items(node)[1:]:
        return all(part.kind == "COMMA" for part in items(node)[1::2]) and all(map(is_pattern, items(node)[::2]))
    return node.kind == "NAME"


def _is_type(node: Node) -> bool:
    if node.kind in ("arrow", "product"):
        return all(mark.value in ("->", "*") for mark in node.parts[1::2]) and all(map(_is_type, node.parts[::2]))
    return node.kind == "NAME" or (bracket(node) == "(" and len(items(node)) == 1 and _is_type(items(node)[0]))


def as_binder(node: Node) -> Binder | None:
    """A pattern, or `pattern in TYPE`."""
    member = node.parts[0] if node.kind == "arrow" else node
    if member.kind != "member":
        return Binder(node) if is_pattern(node) else None
    pattern, _, type_ = member.parts
    type_ = type_ if member is node else node._replace(parts=[type_, *node.parts[1:]], start=type_.start)
    return Binder(pattern, type_) if is_pattern(pattern) and _is_type(type_) else None


def _starts(formula: Phrase, index: str) -> bool:
    """Whether a relation in the formula bounds the index from below, or it is said to be any integer."""
    for part in formula.walk():
        above = part.parts[1:] if part.op in ("<", "<=") else part.parts[:1] if part.op in (">", ">=") else ()
        sides = part.parts if part.op == "=" or (part.op, part.value) == ("call", "integer") else above
        if any((side.op, side.value) == ("name", index) for side in sides):
            return True
    return False


class Binders(Conditions):
    def type(self, node: Node) -> Phrase:
        if not _is_type(node):
            self.refuse(node, "type the name of a type, as in `Real`, `N -> Z` or `Z * H`")
        if node.kind == "NAME":
            return self.phrase(node, "type", value=node.value.strip('"'))
        if node.kind == "group":
            return self.type(items(node)[0])
        *rest, whole = map(self.type, node.parts[::2])
        for part in reversed(rest):
            whole = self.phrase(node, f"type{node.parts[1].value}", part, whole)
        return whole

    def binder(self, binder: Binder) -> Phrase:
        node = unbraced(binder.pattern)
        if node.kind == "NAME":
            pattern = self.named(node)
        else:
            pattern = self.phrase(node, "tuple", *(self.binder(Binder(part)) for part in items(node)[::2]))
        return self.phrase(node, "in", pattern, self.type(binder.type)) if binder.type else pattern

    def header(self, parts: list[Node], body: Node, whole: Node | None = None) -> tuple[list[Binder], list[Fact]]:
        """The variables and the guards in a list such as `s, t > 0`. A name that is also outside `whole` is free."""
        parts = [each for part in parts for each in (part.parts if part.kind == "facts" else [part])]
        binders: dict[str, Binder] = {}
        guards: list[Fact] = []
        for subjects, fact in self.facts(with_ranges(parts), header=True):
            for dots in (subject for subject in subjects if subject.kind == "DOTS"):
                self.refuse(dots, r"type a range in steps of 1, as in `k = 1, \dots, n`")
            binder = as_binder(fact)
            guards += [] if binder else [(subjects, fact)]
            binder = binder or Binder(self._subject(fact, body, whole))
            for each in (*(Binder(name, binder.type) for name in subjects), binder):
                binders[" ".join(name.value for name in each.names)] = each
        return [*binders.values()], guards

    def _subject(self, fact: Node, body: Node, whole: Node | None) -> Node:
        """The variable that a guard is about."""
        sides = fact.parts[::2] if fact.kind in ("chain", "member") else [fact]
        if len(sides) == 3:
            indexes = is_subscript(body, sides[1].value)
            ends = [end.value for end in sides[::2] if end.kind == "NAME" and not self.is_fixed(end.value)]
            if whole:
                ends = [end for end in ends if mentions(body, end) and not self.is_outside(end, whole)]
            if not any(is_subscript(body, end) if indexes else True for end in ends):
                sides = sides[1:2]
        names = [leaf for leaf in leaves(sides[0]) if leaf.kind == "NAME" and leaf.value not in CONSTANTS]
        if len(sides) > 2 or not (sides[0].kind == "NAME" or (sides[0].kind == "fence" and len(names) == 1)):
            self.refuse(fact, r"name the variable first, as in `\sup_{t: 0 < t < b}`" if whole else FORALL)
        return names[0] if names else sides[0]

    def is_outside(self, name: str, node: Node) -> bool:
        return any(
            token.value == name and (scanner.source is not self.source or not node.start <= token.start < node.end)
            for scanner in self.usage.scanners
            for token in scanner.tokens
        )

    def guard(self, node: Node, guards: list[Fact]) -> list[Phrase]:
        """Nothing, or one condition."""
        guarding, self.guarding = self.guarding, True
        found = [formula for fact in guards for formula in self.each(*fact) if formula.op != "true"]
        self.guarding = guarding
        return [self.joined(node, found)] if found else []

    def _quantifier(self, node: Node) -> Phrase:
        word, (header, link, body) = node.parts[0], node.parts[1].parts
        if link.kind == "FURTHER":
            body = Node("quantifier", [link, body], link.start, body.end)
        return self._quantified(node, word.value, header, body)

    def _trailing(self, node: Node) -> Phrase:
        body, word, header = node.parts
        if body.kind in ("facts", "disjunction") or word.value == "exists":
            self.refuse(node, FORALL if word.value == "forall" else "type `exists t: CONDITION`")
        return self._quantified(node, word.value, header, body)

    def _quantified(self, node: Node, word: str, header: Node, body: Node) -> Phrase:
        binders, guards = self.header(header.parts, body)
        names = [name for binder in binders for name in binder.names]
        with self.binding(names):
            guard = self.guard(header, guards)
            formula = self.formula(body)
        used = {part.value for part in formula.walk() if part.op in ("name", "quoted")}
        for name in [] if self.context.printed else names:
            if self.variable(name) not in used:
                self.refuse(name, f"{name.value} does not occur in the relation; type the variable that it is about")
            if [(each.value, each.parts[0].value) for each in guard] != [("integer", name.value)]:
                self.usage.quantified.setdefault(name.value, self.place(name))
        formula = self.phrase(node, "=>" if word == "forall" else "and", *guard, formula) if guard else formula
        for name in (name for binder in binders if not binder.type for name in binder.names):
            if is_subscript(body, name.value) and not _starts(formula, name.value):
                self._check_all_integers(word, name)
        for binder in reversed(binders):
            formula = self.phrase(node, word, self.binder(binder), formula)
        return formula

    def _check_all_integers(self, word: str, index: Node) -> None:
        """An index without a first value may be meant over the range that it has elsewhere.

        That a given holds at all integers is harmless, and in plain text so is a claim that says it.
        """
        harmless = word == "forall" and not self.opened and (self.given or not self.source.latex)
        if harmless or self.context.printed or self.context.setting:
            return
        self.usage.consulted = True
        if (i := index.value) in self.usage.known.ranges:
            self.refuse(
                index,
                f"this can be read in two ways, over all integers or over the range that {i} has elsewhere; "
                f"type `{word} {i} in [n]: ...` for 1 to n, or `{word} {i} in Integer: ...`",
            )

    def _arrow(self, node: Node) -> Phrase:
        binder = as_binder(node.parts[0])
        if not binder or not binder.type:
            self.refuse(node.parts[1], ADVICE["->"])
        with self.binding(binder.names):
            return self.phrase(node, "fn", self.binder(binder), self.term(node.parts[2]))
