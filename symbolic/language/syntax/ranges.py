"""Signs with a range under them: sums, products, suprema, unions."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

from symbolic.language.syntax.conditions import Fact
from symbolic.language.syntax.dots import Dots
from symbolic.language.syntax.glued import holds_index
from symbolic.language.syntax.grammar import Node
from symbolic.language.syntax.phrases import Phrase
from symbolic.language.syntax.shapes import (
    bracket,
    integer_range,
    is_subscript,
    items,
    leaves,
    mentions,
    unbraced,
    with_ranges,
)
from symbolic.language.syntax.source import two_ways
from symbolic.language.syntax.vocabulary import CONSTANTS, INDEXED

_LIMITS = r"type both limits, as in `\sum_{k=1}^{n}`"
_EXTREMES = ("sup", "inf")


class Range(NamedTuple):
    """The limits are read late, within the variables before this one."""

    variable: Node
    limits: Callable[[], tuple[Phrase, Phrase]]
    whole: bool = True
    """Whether the limits are integers, which those of `\\max_{1 \\le i \\le n}` need not be."""


def _relations(node: Node) -> list[str]:
    return [mark.value for mark in node.parts[1::2]] if node.kind == "chain" else []


def _constrains(condition: Node, variable: Node) -> bool:
    """Whether each relation bounds the variable. Else another name may be meant to vary, as x is in {y : y = x^2}."""
    if condition.kind in ("chain", "member"):
        return "=" not in _relations(condition) and mentions(condition, variable.value)
    return all(_constrains(part, variable) for part in condition.parts)


class Ranges(Dots):
    def scripts(self, head: Node) -> tuple[Node | None, Node | None]:
        scripts = {script.parts[0].kind: script.parts[1] for script in head.parts[1:]}
        if len(scripts) < len(head.parts) - 1:
            self.refuse(head, "type at most one subscript and one superscript")
        return scripts.get("SUB"), scripts.get("POWER")

    def below(self, head: Node) -> list[Node]:
        """What the subscript of a sign holds, with the separators."""
        script = self.scripts(head)[0]
        while script and bracket(script) == "{" and len(items(script)) == 1:
            script = items(script)[0]
        return [] if script is None else items(script) if bracket(script) == "{" else [script]

    def between(self, index: Node, first: Node | None, last: Node, strict: tuple[bool, bool] = (False, False)) -> Range:
        def limits() -> tuple[Phrase, Phrase]:
            one = self.integer(index, 1)
            low, high = self.number(first) if first else one, self.number(last)
            low = self.phrase(index, "+", low, one) if strict[0] else low
            high = self.phrase(index, "-", high, one) if strict[1] else high
            inner = any(
                part.place.start in self.local for end in (low, high) for part in end.walk() if part.op == "name"
            )
            self.usage.found.ranges.setdefault(unbraced(index).value, set()).add(None if inner else (low, high))
            return low, high

        return Range(index, limits)

    def _evident(self, big: Node, index: Node, others: list[Node], body: Node) -> Range:
        """The one range that the index, or else the one it is compared with, has elsewhere in the claim."""
        self.usage.consulted = True
        known = self.usage.known.ranges
        found = next((known[name.value] for name in (index, *others) if name.value in known), set())
        examples = any(leaf.stem in INDEXED and index.value in leaf.indices for leaf in leaves(body))
        if not found and self.context.setting and examples:
            found = {(self.integer(index, 1), self.term(Node("NAME", [], index.start, index.start, "n")))}
        ends = next(iter(found)) if len(found) == 1 else None
        if not ends or any(part.value in self.scope for end in ends for part in end.walk() if part.op == "name"):
            ends = (self.defer(big, _LIMITS),) * 2
        return Range(index, lambda: ends, whole=False)

    def _ranges(self, big: Node, body: Node) -> tuple[list[Range], list[Fact]] | None:
        """The integer ranges under a sign, and the conditions on them. None if it has some other variable."""
        parts, above = with_ranges(self.below(big)), self.scripts(big)[1]
        count = 0
        while parts[count + 1 :] and (parts[count].kind, parts[count + 1].kind) == ("NAME", "COMMA"):
            count += 2
        if not parts or any(mark.kind not in ("COMMA", "COLON") for mark in parts[1::2]):
            self.refuse(big, _LIMITS)
        names, fact = parts[:count:2], parts[count]
        rest: list[Fact] = [([], part) for part in parts[count + 2 :: 2]]
        sides = fact.parts[::2]
        if _relations(fact) == ["="] and above:
            return [self.between(name, sides[1], above) for name in (*names, sides[0])], rest
        if above:
            self.refuse(big, _LIMITS)
        if fact.kind == "member" and (ends := integer_range(sides[1])):
            return [self.between(name, *ends) for name in (*names, sides[0])], rest
        counts = big.parts[0].value in ("sum", "prod")
        if not counts and not any(leaf.kind == "NAME" and is_subscript(body, leaf.value) for leaf in leaves(fact)):
            return None
        chained = None if names else self._chained(parts, rest)
        return chained or self._bare(big, body, names, fact, rest)

    def _chained(self, parts: list[Node], rest: list[Fact]) -> tuple[list[Range], list[Fact]] | None:
        """Indices between their limits: `1 <= i <= n`, `1 <= i, j <= n`, `1 <= i < j <= n`, `1 <= i != j <= n`."""
        sides, relations = parts[0].parts[::2], _relations(parts[0])
        if rest and parts[1].kind == "COMMA" and relations == _relations(parts[2]) == ["<="]:
            names = sides[1], parts[2].parts[0]
            return [self.between(name, sides[0], parts[2].parts[2]) for name in names], rest[1:]
        if relations == ["<=", "!=", "<="]:
            apart = parts[0]._replace(parts=parts[0].parts[2:5])
            return [self.between(name, sides[0], sides[3]) for name in sides[1:3]], [([], apart), *rest]
        if len(relations) not in (2, 3) or not set(relations) <= {"<", "<="}:
            return None
        strict = [relation == "<" for relation in relations]
        ranges = [self.between(sides[1], sides[0], sides[-1], (strict[0], strict[-1]))._replace(whole=any(strict))]
        ranges += [self.between(name, sides[1], sides[3], (strict[1], strict[2])) for name in sides[2:-1]]
        return ranges, rest

    def _bare(
        self, big: Node, body: Node, names: list[Node], fact: Node, rest: list[Fact]
    ) -> tuple[list[Range], list[Fact]] | None:
        """Indices without limits: `i`, `i: C`, `i \\ne k`, `i < k`."""
        counts = big.parts[0].value in ("sum", "prod")
        compared = [side for side in fact.parts[::2] if side.kind == "NAME"] if fact.kind == "chain" else []
        if fact.kind == "NAME":
            self.usage.consulted = True
            bounded = any(len(guard.parts) == 5 and guard.parts[2].value == fact.value for _, guard in rest)
            known = self.usage.known
            points = not any(is_subscript(body, x.value) or x.value in known.numbers for x in (*names, fact))
            everywhere = not counts or (points and known.typed)
            if bounded or (everywhere and not any(name.value in known.ranges for name in (*names, fact))):
                return None
            names = [*names, fact]
        elif len(fact.parts) == 3 and compared and (fact.parts[1].value == "!=" or len(compared) == 2) and not names:
            names, rest = [name for name in compared if not self.is_fixed(name.value)], [([], fact), *rest]
            inner = all(name.value in self.scope or is_subscript(body, name.value) for name in compared)
            if not names or not (inner or (fact.parts[1].value == "!=" and len(names) == 1)):
                self.refuse(big, _LIMITS)
        elif counts or fact.kind != "chain" or fact.parts[1].value not in (">", ">="):
            self.refuse(big, _LIMITS)
        else:
            return None
        return [self._evident(big, name, compared, body) for name in names], rest

    def _set_builder(self, big: Node, body: Node) -> tuple[list[Node], Node] | None:
        """For `\\sup\\{q : C\\}`: what a subscript would hold, and the term."""
        group = body.parts[0] if len(body.parts) == 1 else body
        parts = items(group) if big.parts[0].value in _EXTREMES and bracket(group) == "\\{" else []
        if big.parts[1:] or not parts[2:] or parts[1].kind != "COLON":
            return None
        variable = parts[0].parts[0] if parts[0].kind == "member" else parts[0]
        if variable.kind != "NAME":
            return None
        if "_" in variable.value or not _constrains(group, variable):
            self.refuse(group, r"put what varies under the sign, as in `\sup_{1 \le i \le n} x_i`")
        self._check_parameters(group, variable)
        return parts, variable

    def _check_parameters(self, group: Node, variable: Node) -> None:
        """In {y : 0 <= y <= x <= 1} x may be meant to vary too, unless it stands elsewhere."""
        for name in [] if self.context.setting else leaves(group):
            x = name.value
            if name.kind != "NAME" or name.stem or x in (variable.value, *CONSTANTS, *self.usage.known.bound):
                continue
            if not (self.is_fixed(x) or self.may_be_random(x) or self.is_outside(x, group)):
                cause = f"{x} stands only here, and may or may not be meant to vary too"
                self.defer(name, f"{cause}; put all that varies under the sign, or type the given `real {x}`")

    def bound_by(self, node: Node) -> list[Node]:
        """The variables of a sign with its term."""
        big, body = node.parts
        if not (built := self._set_builder(big, body)) and (found := self._ranges(big, body)):
            return [each.variable for each in found[0]]
        parts, body = built or (self.below(big), body)
        cut = next((k for k, part in enumerate(parts) if part.kind == "COLON"), len(parts))
        return [name for binder in self.header(parts[:cut], body, node)[0] for name in binder.names]

    def over(self, node: Node) -> Phrase:
        big, body = node.parts
        word = big.parts[0].value
        if not (built := self._set_builder(big, body)) and (found := self._ranges(big, body)):
            read = self._extreme_of if word in _EXTREMES and found[0][1:] else self.counted
            return read(node, word, body, *found)
        parts, body = built or (self.below(big), body)
        cut = next((k for k, part in enumerate(parts) if part.kind == "COLON"), len(parts))
        binders, guards = self.header(parts[:cut], body, node)
        for _, fact in guards:
            name = fact.parts[2].value if len(fact.parts) == 5 else ""
            if name and name in "ijklmn" and not self.context.kind(name) and not self.context.is_integer(name):
                self.refuse(fact, two_ways(rf"{name} \in \{{a, \dots, b\}}", rf"{name} \in [a, b]"))
        if parts[2:cut] and parts[cut - 1].kind == "NAME" and _relations(parts[cut - 3]) == ["="]:
            self.refuse(parts[cut - 1], r"this may be a variable or a value; type a range such as `k = 1, \dots, n`")
        guards += self.facts(parts[cut + 1 :]) if parts[cut:] else []
        with self.inside(word), self.binding(name for binder in binders for name in binder.names):
            inside = self.condition(body) if word in ("forall", "exists") else self.number(body)
            guard = self.guard(big, guards)
        if word in _EXTREMES and guard:
            return self._jointly(node, word, inside, [*map(self.binder, binders)], *guard)
        for binder in reversed(binders):
            inside, guard = self.ranging(node, word, inside, self.binder(binder), guard), []
        return inside

    def _jointly(self, node: Node, word: str, body: Phrase, binders: list[Phrase], condition: Phrase) -> Phrase:
        """One sign for all the variables. Of nested ones, the inner would be taken to have a value at each outer."""
        self.usage.found.typed = True
        return self.call(node, word, body, *binders, condition, marks="," * len(binders) + ":")

    def _extreme_of(self, node: Node, word: str, body: Node, ranges: list[Range], guards: list[Fact]) -> Phrase:
        """Over several indices."""
        indices, bounds = [self.named(each.variable) for each in ranges], []
        with ExitStack() as stack:
            for k, (index, limits, whole) in zip(indices, ranges, strict=True):
                first, last = limits()
                self.limiting(*(first, last) * whole)
                bounds.append(self.within(node, first, k, last))
                stack.enter_context(self.binding([index]))
            inside, guard = self.number(body), self.guard(node, guards)
        if guard or any(k in bound.walk() for j, k in enumerate(indices) for bound in bounds[j + 1 :]):
            return self._jointly(node, word, inside, indices, self.joined(node, [*bounds, *guard]))
        for k, bound in zip(reversed(indices), reversed(bounds), strict=True):
            inside = self.ranging(node, word, inside, k, [bound])
        return inside

    def ranging(self, node: Node, word: str, body: Phrase, binder: Phrase, guard: list[Phrase]) -> Phrase:
        self.usage.found.typed = True
        if word not in ("forall", "exists"):
            return self.call(node, word, body, binder, *guard, marks=",:"[: 1 + len(guard)])
        body = self.phrase(node, "=>" if word == "forall" else "and", *guard, body) if guard else body
        return self.phrase(node, word, binder, body)

    def _has_plain_limits(self, big: Node) -> bool:
        """As in `\\sum_{k=1}^n` and `\\sum_{1 \\le k \\le n}`, which in a claim about numbers alone leave n real."""
        first, *rest = self.below(big)
        return not rest and _relations(first) in (["="], ["<=", "<="])

    def counted(self, node: Node, word: str, body: Node, ranges: list[Range], guards: list[Fact]) -> Phrase:
        (index, limits, whole), *rest = ranges
        k = self.named(index)
        for leaf in [] if self.context.setting else leaves(body):
            if leaf.kind == "NAME" and self.typed(leaf) == leaf.value and holds_index(leaf.value, k.value, body):
                self.usage.indexed.setdefault(leaf.value, (k.value, self.place(leaf)))
        with self.binding([index]):
            if rest:
                inside, guard = self.counted(node, word, body, rest, guards), []
            else:
                inside = self.condition(body) if word in ("forall", "exists") else self.number(body)
                guard = self.guard(node, guards)
        first, last = limits()
        self.limiting(
            *(side for each in guard if each.op == "!=" and k in each.parts for side in each.parts if side != k)
        )
        if word in ("sum", "prod") and not guard:
            self.limiting(*(first, last) * (node.kind == "ranged" and not self._has_plain_limits(node.parts[0])))
            return self.call(node, word, inside, k, first, last)
        self.limiting(*(first, last) * (whole or word in ("sum", "prod")))
        condition = self.joined(node, [self.within(node, first, k, last), *guard])
        return self.ranging(node, word, inside, k, [condition])
