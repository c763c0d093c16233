"""Fills in dots where one index evidently runs in steps of 1: `a_1 + \\dots + a_n`, `X_1, \\dots, X_n`."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from symbolic.language.syntax.binders import Binders
from symbolic.language.syntax.conditions import shared_by
from symbolic.language.syntax.grammar import Node
from symbolic.language.syntax.phrases import Phrase
from symbolic.language.syntax.shapes import leaves
from symbolic.language.syntax.vocabulary import ADVICE

_Position = tuple[str, int]
"""A name, or none, plus a whole number."""


class Run(NamedTuple):
    term: Phrase
    variable: Phrase
    first: Phrase
    last: Phrase

    @property
    def indexes(self) -> bool:
        """Whether what runs is the index of a family."""
        return any(part.op == "index" and self.variable in part.parts[1:] for part in self.term.walk())


def _position(phrase: Phrase) -> _Position | None:
    if phrase.op == "num" and phrase.value.q == 1:
        return "", int(phrase.value)
    if phrase.op in ("+", "-") and phrase.parts[0].op == "name" and (step := _position(phrase.parts[1])):
        return None if step[0] else (phrase.parts[0].value, step[1] if phrase.op == "+" else -step[1])
    return (phrase.value, 0) if phrase.op == "name" else None


def _common(a: Phrase, b: Phrase, hole: Phrase, pairs: set[tuple[Phrase, Phrase]]) -> Phrase:
    """The two with `hole` where they differ. What they have there goes into `pairs`."""
    if a == b:
        return a
    if (_position(a) and _position(b)) or (a.op, a.value, a.marks, len(a.parts)) != (
        b.op,
        b.value,
        b.marks,
        len(b.parts),
    ):
        pairs.add((a, b))
        return hole
    return replace(a, parts=tuple(_common(x, y, hole, pairs) for x, y in zip(a.parts, b.parts, strict=True)))


def _place_in(run: Run, term: Phrase) -> Phrase | None:
    """The index at which the run would have this term."""
    pairs: set[tuple[Phrase, Phrase]] = set()
    _common(run.term, term, run.variable, pairs)
    return next((b for a, b in pairs if a == run.variable and _position(b)), None) if len(pairs) == 1 else None


class Dots(Binders):
    def _dots(self, node: Node) -> Phrase:
        self.refuse(node, ADVICE["..."])

    def undotted(
        self, nodes: list[Node], marks: list[str], joint: str, read: Callable[[Node], Phrase]
    ) -> list[tuple[str, Phrase | Run]]:
        """Each item or run, after its mark. `marks` has one before each node, and a run is joined by `joint`."""
        found: list[tuple[str, Phrase | Run]] = []
        for k, (mark, node) in enumerate(zip(marks, nodes, strict=True)):
            if node.kind == "DOTS":
                if not 0 < k < len(nodes) - 1 or {mark, marks[k + 1]} != {joint} or isinstance(found[-1][1], Run):
                    self._dots(node)
                self._note_families(nodes[k - 1], nodes[k + 1])
            elif k and nodes[k - 1].kind == "DOTS":
                self._extend(found, nodes[k - 1], read(node), joint)
            else:
                found.append((mark, phrase := read(node)))
                if found[1:] and isinstance(run := found[-2][1], Run) and mark == joint and _place_in(run, phrase):
                    self.defer(node, "end the dots with their last term, as in `a_1 + \\dots + a_n`")
        return found

    def each(self, subjects: list[Node], fact: Node) -> list[Phrase]:
        """`a_1, \\dots, a_n > 0` is about each member from the first to the last."""
        if fact.kind not in ("chain", "member", "law") or all(subject.kind != "DOTS" for subject in subjects):
            return super().each(subjects, fact)
        facts, formulas = shared_by(subjects, fact), []
        with self.sharing(subjects):
            found = self.undotted(facts, [","] * len(facts), ",", self.condition)
        for _, each in found:
            if isinstance(each, Run):
                guard = self.within(fact, each.first, each.variable, each.last, whole=each.indexes)
                each = self.phrase(fact, "forall", each.variable, self.phrase(fact, "=>", guard, each.term))
            formulas.append(each)
        return formulas

    def _note_families(self, before: Node, after: Node) -> None:
        names = [{(leaf.stem, leaf.value) for leaf in leaves(node) if leaf.stem} for node in (before, after)]
        self.usage.found.families.update({stem for stem, _ in names[0] - names[1]} & {stem for stem, _ in names[1]})

    def _extend(self, found: list[tuple[str, Phrase | Run]], dots: Node, end: Phrase, joint: str) -> None:
        """Replace the terms before the dots by the run from them to `end`."""
        mark, start = found.pop()
        assert isinstance(start, Phrase)
        pairs: set[tuple[Phrase, Phrase]] = set()
        index = self.fresh(dots, "i")
        run = Run(_common(start, end, index, pairs), index, *next(iter(pairs), (start, end)))
        low, high = _position(run.first), _position(run.last)
        evident = run.indexes
        rising = low and high and (low[1] < high[1] if low[0] == high[0] else bool(high[0]))
        while low and mark == joint and found and isinstance(term := found[-1][1], Phrase):
            if not (earlier := _place_in(run, term)):
                break
            rising = rising and _position(earlier) == (low[0], low[1] - 1)
            mark, run, low, evident = found.pop()[0], run._replace(first=earlier), _position(earlier), True
        if len(pairs) == 1 and rising and evident and (mark == joint or joint == ","):
            self.limiting(run.first, run.last)
            found.append((mark, run))
        else:
            found.append((mark, self.defer(dots, ADVICE["..."])))

    def listed(self, parts: list[Node], read: Callable[[Node], Phrase]) -> tuple[list[Phrase], list[str]]:
        """A list and its separators. A run of a family's members is that family over a range."""
        found = self.undotted(parts[::2], [",", *(mark.value for mark in parts[1::2])], ",", read)
        return [self._members(parts[0], each) for _, each in found], [mark for mark, _ in found[1:]]

    def _members(self, node: Node, run: Phrase | Run) -> Phrase:
        if isinstance(run, Phrase):
            return run
        if run.term.op != "index" or [*run.term.walk()].count(run.variable) != 1 or run.variable not in run.term.parts:
            return self.defer(node, "only the members of a family make a list; type one such as `X[1..n]`")
        span = self.phrase(node, "range", run.first, run.last)
        return replace(run.term, parts=tuple(span if part == run.variable else part for part in run.term.parts))
