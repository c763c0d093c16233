"""Lists of random things, as in `I(A; B | C)`, where papers write `XY` for `X, Y` and `X^n` for `X[1..n]`."""

from itertools import pairwise

from symbolic.language.syntax.grammar import Node
from symbolic.language.syntax.means import Means
from symbolic.language.syntax.phrases import Phrase
from symbolic.language.syntax.shapes import bracket, items, leaves, spelled_out, unbraced
from symbolic.language.syntax.source import two_ways
from symbolic.language.syntax.vocabulary import RISKS

_NAMES = "type the names of random variables with commas between, or `h(p)` for the binary entropy"


class Things(Means):
    def tupled(self, node: Node, parts: list[Phrase]) -> Phrase:
        """What one pair of round brackets makes of a list."""
        ranged = parts[0].op == "index" and any(part.op == "range" for part in parts[0].parts)
        return self.phrase(node, "tuple", *parts) if parts[1:] or (ranged and bracket(node) != "{") else parts[0]

    def apart(self, node: Node) -> list[Node]:
        """An item of a list, or the items that it runs together, with commas. They must go into no arithmetic."""
        parts = spelled_out([node])
        letters = parts[::2]
        if not parts[1:] or (self.context.kinds and not all(self.may_be_random(x.value, x.stem) for x in letters)):
            return [node]
        self.usage.consulted = True
        numbers = any({x.value, x.stem} & self.usage.known.numbers or x.value[0].islower() for x in letters)
        if numbers or not (self.source.latex or self.source.unicode):
            names = [*map(self.typed, letters)]
            self.defer(node, f"{two_ways(', '.join(names), '*'.join(names))}: commas list random variables")
        return parts

    def thing(self, node: Node) -> Phrase:
        if node.kind != "power" or node.parts[0].kind != "NAME" or self.context.printed:
            return self.term(node)
        name, _, last = node.parts
        self.usage.consulted = True
        varies = any(leaf.kind == "NAME" for leaf in leaves(last)) and self.may_be_random(name.value, name.stem)
        varies = varies and not (self.context.setting and name.value in RISKS)
        typeset = self.source.latex or self.source.unicode
        if not name.stem and (
            name.value in self.usage.known.families or (varies and typeset and self._is_only_raised(name))
        ):
            span = [Node("NUMBER", [], last.start, last.end, "1"), Node("COLON", [], last.start, last.end, ":"), last]
            return self.indexed(node, self.term(name), span)
        if varies:
            first = self.source.excerpt(*name.lowered).strip("{}") if name.stem else "1"
            end = self.typed(unbraced(last))
            self.defer(node, two_ways(f"{name.stem or name.value}[{first}..{end}]", f"({self.typed(name)})^({end})"))
            return self.term(name)
        return self.term(node)

    def _is_only_raised(self, name: Node) -> bool:
        pairs = (pair for scanner in self.usage.scanners for pair in pairwise([*scanner.tokens, scanner.tokens[0]]))
        return all(after.type == "POWER" for token, after in pairs if token.value == name.value)

    def random(self, node: Node) -> Phrase:
        """An argument of `H`, `I`, `indep` or `markov`, where a bare name is a random variable."""
        if bracket(node) in ("(", "{") and all(part.kind == "COMMA" for part in items(node)[1::2]):
            return self.tupled(node, self.listed([x for part in items(node) for x in self.apart(part)], self.random)[0])
        if node.kind == "NAME" and not self.context.kind(node.value, node.stem) and not self.indices(node):
            self.usage.random.setdefault(self.variable(node), self.place(node))
            self.local.update([node.start] * (node.value in self.scope))
            return self.named(node)
        phrase = self.thing(node)
        self.usage.found.typed = True
        random = any(leaf.kind == "NAME" and self.may_be_random(leaf.value) for leaf in leaves(node))
        if not (random or phrase.op == "index" or self.context.kinds or self.context.printed):
            self.refuse(node, _NAMES)
        return phrase
