"""Finds values for a lemma's unknowns. A wrong guess costs only time, since the kernel checks the instance."""

from __future__ import annotations

from itertools import count

from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import Term, fn, replace, retype, var
from symbolic.kernel.types import Type
from symbolic.provers.steps.lemmas import UNKNOWN, Lemma

_LOCAL = "!"
_names = count()


def spine(term: Term) -> tuple[Term, list[Term]]:
    arguments: list[Term] = []
    while term.op == "@":
        term, arguments = term.args[0], [term.args[1], *arguments]
    return term, arguments


def is_unknown(term: Term) -> bool:
    return term.op == "var" and term.data[0] == UNKNOWN


def _as_function(value: Term, wanted: Type) -> Term:
    """A random quantity is written with the outcome `o` free, and a lemma takes it as a function of the outcome."""
    for o in (x for x in value.free if x.data == "o"):
        of_outcome = wanted.name == "->" and wanted.parts[0] in (Type("O" + UNKNOWN), o.type)
        if (of_outcome and value.type.parts[:1] != (o.type,)) or (of_outcome and value.type.name != "->"):
            return fn(o, value)
    return value


class Match:
    """A `lenient` match passes over parts that differ, which `algebra` may yet show to be equal."""

    def __init__(self, lemma: Lemma, lenient: bool = False) -> None:
        self.lemma, self.shape, self.lenient = lemma, lemma.shape, lenient
        self.types: dict[str, Type] = {}
        self.values: dict[str, Term] = {}
        self._waiting: list[tuple[Term, Term]] = []
        for name, unknown in zip(lemma.names, self.shape.unknowns, strict=False):
            if name in lemma.values:
                value = self.values[unknown.data] = _as_function(expand(lemma.values[name]), unknown.type)
                if not self._type(unknown.type, value.type):
                    wanted = str(unknown.type.substitute(self.types)).replace(UNKNOWN, "")
                    raise TypeError(f"{name} of {lemma} has the type {wanted}, and {value} has {value.type}")

    @property
    def missing(self) -> list[Term]:
        return [unknown for unknown in self.shape.unknowns if unknown.data not in self.values]

    def is_open(self, pattern: Term) -> bool:
        return any(is_unknown(x) and x.data not in self.values for x in pattern.free)

    def is_flexible(self, pattern: Term) -> bool:
        """Whether the pattern starts with an unknown, so that it would match almost anything."""
        return is_unknown(head := spine(pattern)[0]) and head.data not in self.values

    def filled(self, pattern: Term) -> Term:
        pattern = retype(pattern, self.types) if self.types else pattern
        known = {x: self.values[x.data] for x in pattern.free if x.data in self.values}
        return replace(pattern, known) if known else pattern

    def extended(self, pattern: Term, target: Term) -> Match | None:
        """A copy under which the pattern is the target."""
        if pattern.op != target.op and not self.lenient and not is_unknown(spine(pattern)[0]) and not target.type.parts:
            return None
        new = object.__new__(Match)
        new.__dict__ = {**self.__dict__, "types": dict(self.types), "values": dict(self.values), "_waiting": []}
        return new if new._pair(pattern, target) and new._resume() else None

    def _type(self, pattern: Type, actual: Type) -> bool:
        if pattern.name.endswith(UNKNOWN):
            fits = pattern.name[0] == "'" or actual.finite
            return fits and self.types.setdefault(pattern.name, actual) == actual
        return pattern.name == actual.name and all(map(self._type, pattern.parts, actual.parts))

    def _pair(self, pattern: Term, target: Term) -> bool:
        if pattern is target:
            return True
        head, arguments = spine(pattern)
        flexible = is_unknown(head)
        if not flexible and pattern.op != target.op and "fn" not in (pattern.op, target.op):
            return self.lenient
        if not self._type(pattern.type, target.type):
            return self.lenient
        if flexible and head.data in self.values:
            return self._pair(self.filled(pattern), target)
        if flexible and all(x.op == "var" and _LOCAL in x.data for x in arguments):
            return self._abstract(head, arguments, target) or self.lenient
        if flexible:
            self._waiting.append((pattern, target))
            return True
        if "fn" in (pattern.op, target.op):
            pattern = pattern if pattern.type.parts else retype(pattern, self.types)
            name = f"{_LOCAL}{next(_names)}"
            local = self.values[UNKNOWN + name] = var(name, target.type.parts[0])
            return self._pair(pattern(var(UNKNOWN + name, pattern.type.parts[0])), target(local))
        if pattern.data != target.data:
            return self.lenient
        return all(map(self._pair, pattern.args, target.args))

    def _abstract(self, head: Term, arguments: list[Term], target: Term) -> bool:
        """Make `head` the function that gives the target at these arguments."""
        values = [self.filled(argument) for argument in arguments]
        variables = [var(f"{_LOCAL}{next(_names)}", value.type) for value in values]
        body = replace(target, dict(zip(values, variables, strict=True))) if values else target
        for variable in reversed(variables):
            body = fn(variable, body)
        if any(x.data[0] == _LOCAL for x in body.free) or not self._type(head.type, body.type):
            return False
        self.values[head.data] = body
        return True

    def _resume(self) -> bool:
        """Unknown functions of other terms wait until those terms are known, or else are matched as applications."""
        while self._waiting:
            pattern, target = waiting = min(self._waiting, key=lambda pair: self._is_stuck(pair[0]))
            self._waiting.remove(waiting)
            head, arguments = spine(pattern)
            if head.data in self.values:
                done = self._pair(pattern, target)
            elif not self._is_stuck(pattern):
                done = self._abstract(head, arguments, target)
            else:
                done = target.op == "@" and all(map(self._pair, pattern.args[::-1], target.args[::-1]))
            if not done and not self.lenient:
                return False
        return True

    def _is_stuck(self, pattern: Term) -> bool:
        return self.is_flexible(pattern) and any(map(self.is_open, spine(pattern)[1]))
