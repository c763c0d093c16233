"""The words whose arguments are checked once their kinds are known. Here only their variables are bound."""

from symbolic.language.syntax.binders import Binder, as_binder, is_pattern
from symbolic.language.syntax.grammar import Node
from symbolic.language.syntax.phrases import Phrase
from symbolic.language.syntax.shapes import is_subscript
from symbolic.language.syntax.things import Things
from symbolic.language.syntax.vocabulary import MEANS, RANDOM

_BINDING = {"avg": 1, "subsets": 1, "mean": 1, "integrable": 1, "pairs": 2} | dict.fromkeys(
    ("sum", "prod", "sup", "inf"), 64
)
"""How many of the arguments after the first may be variables."""
_BETWEEN = {"KL": "||", "chi2": "||", "TV": ",", "hellinger2": ","}
"""The mark between two laws, of which people use either."""


def _has_limits(word: str, parts: list[Node]) -> bool:
    """As in `sum(x, k in Integer, a, b)` and `iid(X[i], i, a, b)`."""
    if [mark.kind for mark in parts[1::2]] != ["COMMA"] * 3:
        return False
    return word in ("sum", "prod") or (word in ("iid", "indep") and is_subscript(parts[0], parts[2].value))


def _binders(word: str, parts: list[Node]) -> dict[int, Binder]:
    """The arguments that are variables, by where they start."""
    found: dict[int, Binder] = {}
    count = 1 if _has_limits(word, parts) else _BINDING.get(word, 0)
    for mark, part in [*zip(parts[1::2], parts[2::2], strict=True)][:count]:
        if mark.kind != "COMMA" or not (binder := as_binder(part)):
            break
        found[part.start] = binder
    return found


def _draws(word: str, parts: list[Node]) -> list[Node]:
    later = zip(parts[1::2], parts[2::2], strict=True) if word in (*MEANS, "integrable") else ()
    laws = (part for mark, part in later if mark.kind == "COMMA" and part.kind == "law")
    return [law for law in laws if law.parts[1].value == "~" and is_pattern(law.parts[0])]


class Words(Things):
    def word(self, node: Node, name: str, parts: list[Node]) -> Phrase:
        """`parts` are the arguments, with their separators."""
        word = name.rstrip("~")
        self.usage.found.typed |= word not in RANDOM
        if word == "size" and len(parts) == 1:
            return self.call(node, name, self.type(parts[0]))
        if word in ("iid", "indep") and len(parts) == 1 and parts[0].stem:
            self.usage.found.families.add(parts[0].stem)
        if word == "Normal" and len(parts) == 3:
            parts = [*parts[:2], self._without_identity(parts[2])]
        found, marks = self._arguments(word, self._conjoined(word, parts))
        names = {part.value for each in found for part in each.walk() if part.op == "name"} if word in RANDOM else set()
        if word != "H" or len(names) > 1:
            (self.usage.joint if word == "H" else self.usage.related).update(names)
        if word in _BETWEEN and marks in ([","], ["||"]):
            marks = [_BETWEEN[word]]
        return self.call(node, name, *found, marks=marks)

    def _arguments(self, word: str, parts: list[Node]) -> tuple[list[Phrase], list[str]]:
        """Limits and laws are read outside the variables, and the rest within them."""
        binders, drawn = _binders(word, parts), list[Node]()
        done = {start: self.binder(binder) for start, binder in binders.items()}
        for draw in _draws(word, parts):
            with self.binding(drawn, drawn=True):
                law = self.law(draw.parts[2])
            done[draw.start] = self.phrase(draw, "~", self.binder(Binder(draw.parts[0])), law)
            drawn += Binder(draw.parts[0]).names
        if binders and _has_limits(word, parts):
            done |= {limit.start: self.number(limit) for limit in parts[4::2]}
        bars = [part.start for part in parts if part.kind == "SEPARATOR" and word in (*MEANS, "integrable")]
        listing = 0 if word in (*RANDOM, "law") and not binders else min(bars, default=len(self.source.text))

        def read(part: Node) -> Phrase:
            if part.start in done:
                return done[part.start]
            if part.start < listing:
                return self.number(part) if word in ("E", "Var", "Cov") else self.term(part)
            return self.random(part) if word in RANDOM else self.thing(part)

        parts = [each for part in parts for each in ([part] if part.start < listing else self.apart(part))]
        bound = [name for binder in binders.values() for name in binder.names]
        with self.inside(word), self.binding(bound), self.binding(drawn, drawn=True):
            return self.listed(parts, read)

    def _conjoined(self, word: str, parts: list[Node]) -> list[Node]:
        """In `Pr(X > 0, Y > 0)` the comma means `and`."""
        ends = (k for k in range(1, len(parts), 2) if parts[k].kind != "COMMA" or parts[k + 1].kind == "law")
        end = next(ends, len(parts))
        listed = parts[:end:2]
        events = any(x.kind in ("chain", "member") or self.context.kind(x.value, x.stem) == "event" for x in listed)
        if word not in ("Pr", "ind") or end < 3 or not events or self.context.printed:
            return parts
        for loose in (part for part in listed if part.kind in ("disjunction", "implication", "quantifier")):
            self.refuse(loose, "the comma may reach into this; type `and`, with brackets")
        return [Node("facts", parts[:end], parts[0].start, parts[end - 1].end), *parts[end:]]

    def _without_identity(self, variance: Node) -> Node:
        """The variance in `\\mathcal{N}(m, v I)` is that of each coordinate."""
        *rest, last = variance.parts if variance.kind in ("run", "product") else [variance]
        if last.kind != "NAME" or (last.stem or last.value) != "I" or self.context.printed or self.is_fixed(last.value):
            return variance
        if variance.kind == "product" and rest.pop().value != "*":
            return variance
        return variance._replace(parts=rest) if rest else last._replace(kind="NUMBER", value="1")
