"""The base of the step from a tree to a phrase: places, names, bound variables and subscripts."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile
from typing import Any, NoReturn

from flint import fmpq

from symbolic.kernel.limits import Rejected
from symbolic.kernel.text import read_name
from symbolic.language.syntax.context import Context
from symbolic.language.syntax.grammar import UNEXPECTED, Node, parse
from symbolic.language.syntax.names import NO_NAME, SIGNED
from symbolic.language.syntax.numerals import SEPARATORS
from symbolic.language.syntax.phrases import LOGIC, Phrase
from symbolic.language.syntax.roles import settled
from symbolic.language.syntax.shapes import as_call, bracket, items, leaves, spelled_out, unbraced
from symbolic.language.syntax.source import MAX_PARTS, Place, Source
from symbolic.language.syntax.tokens import Scanner
from symbolic.language.syntax.usage import Usage
from symbolic.language.syntax.vocabulary import CONSTANTS, LETTER_NAMES, MEANS, PREDICATES, TOKENS, UPRIGHT

_LABEL = re.compile(r"[A-Za-z]{2,}")
RENAME = "a variable cannot be called true or false, or be over 64 characters; rename it"
INFINITE = "infinity is not a number; leave this bound out, or type a finite limit such as `n`"


class Reader:
    """Reads one string. The method `_kind` of a subclass reads the nodes of that kind."""

    def __init__(self, source: Source, context: Context, usage: Usage) -> None:
        self.source, self.context, self.usage = source, context, usage
        self.scope: list[str] = []
        """The bound variables."""
        self.drawn: list[str] = []
        """Those of them that a mean draws."""
        self.local: set[int] = set()
        """Where the uses of bound variables start."""
        self.free: dict[str, Node] = {}
        self.used: set[str] = set()
        """The free names since this was last emptied."""
        self.sides: set[int] = set()
        """Where the names start that are a whole side of a given."""
        self.doubtful: set[int] = set()
        """Where the names start that may be a function or a word."""
        self.opened: list[str] = []
        """The words whose brackets are open."""

    def place(self, node: Node) -> Place:
        return Place(self.source, node.start, node.end)

    def refuse(self, node: Node, cause: str) -> NoReturn:
        self.place(node).refuse(cause)

    def defer(self, node: Node, cause: str) -> Phrase:
        """Refuse, unless the rest of the claim shows more. Until then a number stands in."""
        self.usage.deferred.append((self.place(node), cause))
        return self.integer(node, 1)

    def typed(self, node: Node) -> str:
        return self.source.excerpt(node.start, node.end)

    def phrase(self, node: Node, op: str, *parts: Phrase, value: Any = None, marks: Iterable[str] = ()) -> Phrase:
        phrase = Phrase(op, parts, value, self.place(node), tuple(marks))
        if phrase.size > MAX_PARTS:
            self.refuse(node, f"the limit is {MAX_PARTS} parts, with chains spelled out; type something shorter")
        return phrase

    def call(self, node: Node, word: str, *parts: Phrase, marks: Iterable[str] | None = None) -> Phrase:
        return self.phrase(node, "call", *parts, value=word, marks="," * (len(parts) - 1) if marks is None else marks)

    def integer(self, node: Node, value: int) -> Phrase:
        return self.phrase(node, "num", value=fmpq(value))

    def joined(self, node: Node, parts: Iterable[Phrase], op: str = "and") -> Phrase:
        found = [*parts]
        return found[0] if len(found) == 1 else self.phrase(node, op if found else "true", *found)

    def term(self, node: Node) -> Phrase:
        """Of any kind."""
        self.usage.work += 1
        if self.usage.work > MAX_PARTS:
            self.refuse(node, f"the limit is {MAX_PARTS} parts, with lists spelled out; type something shorter")
        read = getattr(self, f"_{node.kind.lower()}", None)
        if read is None:
            self.refuse(node, UNEXPECTED.get(node.kind, "this cannot come here; add brackets"))
        phrase: Phrase = read(node)
        return phrase

    def number(self, node: Node) -> Phrase:
        """What goes into arithmetic: perhaps a vector or a law too."""
        phrase = self.term(node)
        if phrase.op in ("true", "false") and node.kind == "NAME":
            self.refuse(node, RENAME)
        if phrase.op in ("name", "index") and (head := next(p for p in phrase.walk() if p.op != "index")).op == "name":
            self.usage.found.numbers.add(head.value)
        if phrase.op == "infinity":
            self.refuse(node, INFINITE)
        if phrase.op == "tuple":
            self.refuse(node, f"only a known function takes a list; {SEPARATORS}")
        weight = phrase.value == "iid" and phrase.marks == (",",)  # the kernel's `iid(p, S)`
        if phrase.op in LOGIC or (phrase.op == "call" and phrase.value in PREDICATES and not weight):
            self.refuse(node, "a relation is not a number; type `ind(RELATION)`, or `Pr(RELATION)` for its probability")
        return phrase

    def variable(self, node: Node) -> str:
        """The name in a place where only a name may stand."""
        node = unbraced(node)
        if node.kind != "NAME" or node.value[0] == "'":
            self.refuse(node, "type the name of one variable here")
        if node.value in CONSTANTS and node.value not in self.context.kinds and not node.lowered[1]:
            cause = f"{node.value} is a constant, and cannot be a variable; rename it, as in `{node.value}_0`"
            self.refuse(node, f"{cause}, or declare it, as in `real {node.value}`")
        if SIGNED.search(self.source.text, node.start, node.end) and not self.context.kind(node.value, node.stem):
            cause = f"type `max(x, 0)` for a positive part, or declare the name, as in `real {self.typed(node)}`"
            self.refuse(node, f"this can be read in two ways; {cause}")
        if NO_NAME in node.value:
            self.defer(node, "a subscript holds only letters, digits, `+`, `-` and commas; type a simpler name")
        elif node.value not in CONSTANTS and node.value[0] != '"':
            try:
                read_name(node.value)
            except Rejected:
                self.refuse(node, RENAME)
        for index in sorted(node.indices):
            self.usage.subscripts.setdefault(index, self.place(node))
        return node.value.strip('"')

    def named(self, node: Node) -> Phrase:
        return self.phrase(node, "quoted" if unbraced(node).value[:1] == '"' else "name", value=self.variable(node))

    @contextmanager
    def binding(self, names: Iterable[Node], drawn: bool = False) -> Iterator[None]:
        depths = len(self.scope), len(self.drawn)
        for node in names:
            name = self.variable(node)
            if drawn and name in ("W", "S") and self.context.setting and not self.context.printed:
                self.refuse(
                    node, f"the risks depend on the setting's {name}; draw another name, such as `{name.lower()}`"
                )
            self.usage.bound.setdefault(name, self.place(node))
            self.usage.alone.add(name)
            self.local.add(unbraced(node).start)
            self.scope.append(name)
            self.drawn += [name] * drawn
        yield
        del self.scope[depths[0] :], self.drawn[depths[1] :]

    @contextmanager
    def inside(self, word: str) -> Iterator[None]:
        self.opened.append(word)
        yield
        self.opened.pop()

    def limiting(self, *limits: Phrase) -> None:
        """Note that the names in these limits, alone or in sums and differences, are integers."""
        for limit in limits:
            if limit.op in ("+", "-"):
                self.limiting(*limit.parts)
            elif limit.op == "name" and limit.value not in self.scope and limit.value not in self.context.kinds:
                self.usage.limits.setdefault(limit.value, limit.place)

    def may_be_random(self, name: str, stem: str = "") -> bool:
        """Under a mean a capital needs no declaration."""
        return self.context.is_random(name, stem) or (name[0].isupper() and not self.context.kind(name, stem))

    def is_fixed(self, name: str) -> bool:
        """Whether it is bound or declared, so that a summation sign would not bind it."""
        return name in self.scope or name in self.context.kinds or name in self.context.integers

    def fresh(self, node: Node, letter: str) -> Phrase:
        """A name for a variable that the text binds without naming it."""
        while letter in self.usage.spelled or letter in self.context.kinds:
            letter += "'"
        return self.phrase(node, "name", value=letter)

    def _name(self, node: Node) -> Phrase:
        constant = node.value in CONSTANTS and (node.value not in self.context.kinds or "rm" in self.typed(node))
        if constant and node.value in self.usage.known.families and node.value not in self.context.kinds:
            self.refuse(node, f"{node.value} is both a constant and a family; rename the family, or type `exp(x)`")
        if constant or node.value in ("true", "false"):
            return self.phrase(node, node.value)
        if law := self._law_of(node):
            return law
        if below := self.indices(node):
            family = node._replace(value=node.stem, indices=frozenset())
            return self.indexed(node, self._use(family), below)
        if "vector" in self.context.kinds.get(node.stem, "") and not self.is_fixed(node.value):
            name = self.typed(node)
            cause = f"this may be a coordinate of the vector {node.stem}, and those are not read"
            self.defer(node, f"{cause}; for another name declare it, as in `vector {name}` or `real {name}`")
        return self._use(node)

    def _use(self, node: Node) -> Phrase:
        phrase = self.named(node)
        name = phrase.value
        if name in self.scope:
            self.local.add(node.start)
        else:
            self.usage.numbers.setdefault(name, self.place(node))
            self.free.setdefault(name, node)
            self.used.add(name)
        if node.start not in self.doubtful:
            self.usage.alone.add(name)
            if node.start not in self.sides:
                self.usage.computed.add(name)
        if "h" in takewhile(lambda word: word not in MEANS, reversed(self.opened)):
            self.usage.entropy_of.setdefault(name, self.place(node))
        else:
            self.usage.outside_entropy.add(name)
        return phrase

    def indexed(self, node: Node, family: Phrase, parts: list[Node]) -> Phrase:
        """`parts` are the indices, with their separators."""
        found: list[Phrase] = []
        opened, self.opened = self.opened, []
        for mark, part in zip([",", *(mark.value for mark in parts[1::2])], parts[::2], strict=True):
            if mark not in (",", ":", "..") or (mark != "," and found[-1].op == "range"):
                self.refuse(node, "type indices with commas between, as in `a[i, k]`, or a list such as `X[1..n]`")
            index = self.term(part)
            found.append(index if mark == "," else self.phrase(node, "range", found.pop(), index))
            self.usage.found.positions.update(leaf.value for leaf in leaves(part) if leaf.kind == "NAME")
        self.opened = opened
        self.usage.found.typed = True
        self.usage.found.families.update([family.value] if family.op == "name" else [])
        return self.phrase(node, "index", family, *found)

    def subscript(self, node: Node) -> list[Node]:
        """What the subscript of a name holds, with the separators. `ij` is `i, j`."""
        words = {name: "real" for name in (*self.scope, *self.context.integers) if name[1:]}
        context = replace(self.context, kinds={**words, **self.context.kinds})
        scanner = Scanner(self.source, context, span=node.lowered, subscript=True)
        tokens = settled(self.source, scanner.tokens, self.context, self.usage.spelled, caller="law")
        parts = parse(self.source, tokens).parts
        return spelled_out(items(parts[0]) if len(parts) == 1 and bracket(parts[0]) == "{" else parts)

    def indices(self, node: Node) -> list[Node]:
        """The subscript of a name, if it is an index and not a part of the name."""
        if bound := sorted(node.indices.intersection(self.scope)):
            return self._bound_indices(node, bound[0])
        if not node.stem:
            return []
        known, context = self.usage.known, self.context
        self.usage.consulted = True
        text = self.source.text[slice(*node.lowered)]
        words = [word for word in _LABEL.findall(text) if word not in LETTER_NAMES and word not in ("ldots", "dots")]
        if not all(context.is_integer(c) or c in known.positions for word in words for c in word):
            return []
        listed = NO_NAME in node.value and (":" in text or ".." in text)
        integer = known.typed and node.value not in context.kinds and any(map(context.is_integer, node.indices))
        return self.subscript(node) if listed or integer or node.stem in known.families else []

    def _bound_indices(self, node: Node, index: str) -> list[Node]:
        text = self.source.text[slice(*node.lowered)]
        if index in self.drawn or not node.stem or text in TOKENS or ("_" in text and not self.source.latex):
            self.refuse(node, sequence(index))
        if (
            word := UPRIGHT.fullmatch(text.removeprefix("{").removesuffix("}" * (text[0] == "{")))
        ) and index not in word.groups():
            return []
        parts = self.subscript(node)
        names = [leaf for part in parts for leaf in leaves(part) if leaf.kind == "NAME"]
        if not any(name.value in self.scope or name.indices.intersection(self.scope) for name in names):
            self.refuse(node, sequence(index))
        self.usage.consulted = True
        for name in names if any(word not in LETTER_NAMES for word in _LABEL.findall(text)) else []:
            if not (self.is_fixed(name.value) or name.stem or name.value in self.usage.known.bound):
                self.defer(node, sequence(index))
        return parts

    def _law_of(self, node: Node) -> Phrase | None:
        """`P_{W|S}` is `law(W | S)`."""
        if node.stem != "P" or node.value in self.context.kinds or self.context.printed:
            return None
        letters = re.sub(r"\\(?:mid|middle|vert|[a-z]*dots[a-z]?|hat|tilde|bar)\b", "", self.typed(node))[1:]
        first = re.search(r"[A-Za-z]+", letters)
        if not first:
            return None
        random = self.context.is_random(first[0]) or all(map(self.context.is_random, first[0]))
        wanted = self.opened[-1:] in (["KL"], ["chi2"], ["renyi"], ["TV"], ["hellinger2"], ["density"])
        if not random and not (wanted and first[0].isupper() and "P" not in self.context.kinds):
            return None
        return self.term(as_call(node, "law", self.subscript(node)))


def sequence(index: str) -> str:
    return (
        f"the subscript holds {index}, which varies, so this is a sequence and not one number; type an index in "
        f"square brackets, as in `a[{index}]`, a function of {index}, or a name without {index}"
    )
