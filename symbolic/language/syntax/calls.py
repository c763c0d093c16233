"""Words with their arguments, and the values of the claim's own functions."""

from typing import NoReturn

from symbolic.language.syntax.binders import Binder, as_binder, is_pattern
from symbolic.language.syntax.dots import Run
from symbolic.language.syntax.grammar import Node
from symbolic.language.syntax.means import Means
from symbolic.language.syntax.phrases import Phrase
from symbolic.language.syntax.shapes import bracket, is_subscript, items, leaves, spelled_out, unbraced
from symbolic.language.syntax.source import two_ways
from symbolic.language.syntax.tokens import SEPARATORS
from symbolic.language.syntax.vocabulary import ARITY, CONDITIONAL, DEFINITIONS, FUNCTIONS, MEANS, RANDOM

_SAME = {"ln": "log", "√": "sqrt"}
_FORMS = {
    "sum": "sum(term, k, first, last)",
    "prod": "prod(term, k, first, last)",
    "log": "log(x)` or `log(x)/log(base)",
    "binomial": "binomial(n, k)",
    "kl": "kl(p, q)",
    "min": "min(a, b)",
    "max": "max(a, b)",
    "large": "large(n)",
}
_BINDING = {"sum": 1, "prod": 1, "avg": 1, "subsets": 1, "mean": 1, "integrable": 1, "pairs": 2, "sup": 64, "inf": 64}
"""How many of the arguments after the first may be variables."""


def arguments(call: Node) -> list[Node]:
    """What the brackets of a call hold, with the separators."""
    group = unbraced(call.parts[1])
    return items(group) if group.kind == "group" else [group]


class Calls(Means):
    def misused(self, node: Node, function: str) -> NoReturn:
        self.refuse(node, f"type `{_FORMS.get(function, f'{function}(x)')}`")

    def function(self, node: Node, head: Node, parts: list[Node]) -> Phrase:
        """`parts` are the arguments, with their separators."""
        word = head.parts[0].value
        name = _SAME.get(word, word)
        self.usage.functions.setdefault(word, self.place(head))
        base, power = self.scripts(head)
        if name == "large":
            self.refuse(node, "this is not a number; type `large(n)` as a given of its own")
        if name in self.drawn or (name == "h" and name in self.scope and self.opened[-1:] in (["sup"], ["inf"])):
            self.refuse(node, f"{name} is bound here, and also a word of the language; rename the variable")
        if base is not None and word not in ("log", "renyi", *MEANS):
            self.refuse(head, f"only `log` takes a subscript; type `{_FORMS.get(name, f'{name}(x)')}`")
        if name in MEANS:
            value = self.subscripted(node, head, lambda: self.word(node, name, parts))
        elif name in FUNCTIONS and name not in RANDOM:
            value = self._numeric(node, name, parts)
        else:
            value = self.word(node, name, parts)
        if name == "log" and base is not None and (radix := self.number(base)).op != "e":
            binary = radix.op == "num" and radix.value == 2
            value = (
                self.call(node, "log2", *value.parts)
                if binary
                else self.phrase(node, "/", value, self.call(node, "log", radix))
            )
        if name == "renyi" and base is not None:
            value = self.call(node, name, self.number(base), *value.parts, marks=(",", *("||" for _ in value.marks)))
        if power is None:
            return value
        if name == "I":
            given, marks = self.listed(items(power) if bracket(power) == "{" else [power], self._thing)
            return self.call(node, name, *value.parts, *given, marks=(*value.marks, "@", *marks))
        self.check_label(power)
        if unbraced(power).kind == "signed":
            self.refuse(head, f"this may be an inverse function; type `({name}(x))^(-1)` for the reciprocal")
        return self.phrase(node, "^", value, self.number(power))

    def check_label(self, exponent: Node) -> None:
        inner = unbraced(exponent)
        if inner is not exponent and bracket(inner) == "(" and items(inner)[0].kind in ("NAME", "NUMBER"):
            self.refuse(exponent, "this may be a label or a derivative; type a subscript, or a power without `( )`")

    def _numeric(self, node: Node, name: str, parts: list[Node]) -> Phrase:
        args, marks = parts[::2], [part.value for part in parts[1::2]]
        binder = as_binder(args[1]) if args[1:] else None
        if name in ("min", "max") and marks == [",", ":"]:
            return self.word(node, "sup" if name == "max" else "inf", parts)
        if name in ("sum", "prod") and binder and (binder.type or marks == [",", ":"]):
            return self.word(node, name, parts)
        fits = len(args) == ARITY[name] if name in ARITY else len(args) > 1
        if not fits or not set(marks) <= ({",", "||"} if name == "kl" else {","}):
            self.misused(node, name)
        if name in ("sum", "prod"):
            return self.counted(node, name, args[0], [self.between(*args[1:4])], [])
        if name not in ARITY:
            return self._extreme(node, name, parts)
        if name != "h":
            return self.call(node, name, *map(self.number, args))
        if args[0].kind == "sum":
            self.usage.entropy_of_sum = self.usage.entropy_of_sum or self.place(node)
        self.opened.append(name)
        value = self.call(node, name, self.number(args[0]))
        self.opened.pop()
        return value

    def _extreme(self, node: Node, name: str, parts: list[Node]) -> Phrase:
        commas = [self.source.text[part.start - 1 : part.end + 4] for part in parts[1::2]]
        for part, comma in zip(parts[1::2], commas, strict=True):
            thousands = comma[2:5].isdigit() and not comma[5:].isdigit()
            if len(parts) > 3 and comma[:3:2].isdigit() and (thousands or any(c[2] == " " for c in commas)):
                self.refuse(part, f"put a space after each comma of the list; {SEPARATORS}")
        value = None
        for _, each in self.undotted(parts[::2], [","] * len(parts[::2]), ",", self.number):
            if isinstance(each, Run):
                guard = self.within(node, each.first, each.index, each.last, whole=is_index(each))
                each = self.ranging(node, "sup" if name == "max" else "inf", each.term, each.index, [guard])
            value = each if value is None else self.call(node, name, value, each)
        assert value is not None
        return value

    def word(self, node: Node, name: str, parts: list[Node]) -> Phrase:
        """A word whose arguments are checked once their kinds are known."""
        word = name.rstrip("~")
        self.usage.found.typed |= word not in RANDOM
        if word == "size" and len(parts) == 1:
            return self.call(node, name, self.type(parts[0]))
        if word in ("iid", "indep") and len(parts) == 1 and parts[0].stem:
            self.usage.found.families.add(parts[0].stem)
        if word == "Normal" and len(parts) == 3:
            parts = [*parts[:2], self._without_identity(parts[2])]
        binders = self._binders(word, parts)
        draws = {
            k: part
            for k, part in enumerate(parts)
            if k and word in (*MEANS, "integrable", *RANDOM, "law") and _is_draw(part)
        }
        draws = {k: draw for k, draw in draws.items() if parts[k - 1].kind == "COMMA"}
        done = {parts[k].start: self.binder(binder) for k, binder in binders.items()}
        drawn: list[Node] = []
        for draw in draws.values():
            with self.binding(drawn, drawn=True):
                law = self.law(draw.parts[2], draw.parts[1])
            done[draw.start] = self.phrase(draw, "~", self.binder(Binder(draw.parts[0])), law)
            drawn += Binder(draw.parts[0]).names
        limits = parts[4::2] if binders and len(parts) == 7 and word not in ("sup", "inf") else []
        done |= {limit.start: self.number(limit) for limit in limits}
        bar = next((part.start for part in parts if part.kind == "SEPARATOR" and word in CONDITIONAL), node.end)

        def read(part: Node) -> Phrase:
            if part.start in done:
                return done[part.start]
            if word in RANDOM and not binders:
                return self._random(part, word)
            return self._thing(part) if part.start > bar or word == "law" else self.term(part)

        self.opened.append(word)
        with (
            self.binding(name for binder in binders.values() for name in binder.names),
            self.binding(drawn, drawn=True),
        ):
            found, marks = self.listed(self._conjoined(word, parts, draws), read)
        self.opened.pop()
        if word in RANDOM and (
            len(names := {p.value for each in found for p in each.walk() if p.op == "name"}) > 1 or word != "H"
        ):
            (self.usage.joint if word == "H" else self.usage.related).update(names)
        if len(found) == 2 and marks[0] in (",", "||") and word in ("KL", "chi2", "TV", "hellinger2"):
            marks = ["||" if word in ("KL", "chi2") else ","]
        return self.call(node, name, *found, marks=marks)

    def _binders(self, word: str, parts: list[Node]) -> dict[int, Binder]:
        """The arguments that are variables, by their positions."""
        count = _BINDING.get(word, 0)
        if word in ("iid", "indep") and len(parts) == 7 and is_subscript(parts[0], parts[2].value):
            count = 1
        found: dict[int, Binder] = {}
        for k in range(2, min(len(parts), 2 * count + 1), 2):
            if parts[k - 1].kind != "COMMA" or not (binder := as_binder(parts[k])):
                break
            found[k] = binder
        return found

    def _conjoined(self, word: str, parts: list[Node], draws: dict[int, Node]) -> list[Node]:
        """In `Pr(X > 0, Y > 0)` the comma means `and`."""
        end = next((k for k in range(1, len(parts), 2) if parts[k].kind != "COMMA" or k + 1 in draws), len(parts))
        if word not in ("Pr", "ind") or end < 3 or self.context.printed:
            return parts
        if not any(
            part.kind in ("chain", "member") or self.context.kind(part.value, part.stem) == "event"
            for part in parts[:end:2]
        ):
            return parts
        if loose := [part for part in parts[:end:2] if part.kind in ("disjunction", "implication", "quantifier")]:
            self.refuse(loose[0], "the comma may reach into this; type `and`, with brackets")
        return [Node("facts", parts[:end], parts[0].start, parts[end - 1].end), *parts[end:]]

    def _without_identity(self, variance: Node) -> Node:
        """The variance in `\\mathcal{N}(m, v I)` is that of each coordinate."""
        *rest, last = variance.parts if variance.kind in ("run", "product") else [variance]
        if last.kind != "NAME" or (last.stem or last.value) != "I" or self.context.printed or self.is_fixed(last.value):
            return variance
        if variance.kind == "product" and rest.pop().value != "*":
            return variance
        return variance._replace(parts=rest) if rest else last._replace(kind="NUMBER", value="1")

    def _thing(self, node: Node) -> Phrase:
        """One item of a list of random things. Papers write `XY` for `X, Y` there, and `X^n` for `X[1..n]`."""
        letters = spelled_out([node])[::2]
        random = sum(self.may_be_random(letter.value, letter.stem) for letter in letters) if letters[1:] else 0
        if letters[1:] and (random > 1 or not self.context.kinds):
            names = [*map(self.typed, letters)]
            self.refuse(node, f"{two_ways(', '.join(names), '*'.join(names))}: commas list random variables")
        if node.kind != "power" or node.parts[0].kind != "NAME" or self.context.printed:
            return self.term(node)
        name, _, last = node.parts
        self.usage.consulted = True
        if not name.stem and name.value in self.usage.known.families:
            span = [last._replace(kind="NUMBER", value="1", parts=[]), last._replace(kind="COLON", value=":"), last]
            return self.indexed(node, self.term(name), span)
        if any(leaf.kind == "NAME" for leaf in leaves(last)) and self.may_be_random(name.value, name.stem):
            first = self.source.excerpt(*name.lowered).strip("{}") if name.stem else "1"
            listed = f"{name.stem or name.value}[{first}..{self.typed(unbraced(last))}]"
            self.defer(node, two_ways(listed, f"({self.typed(name)})^({self.typed(unbraced(last))})"))
        return self.term(node)

    def _random(self, node: Node, word: str) -> Phrase:
        """An argument of `H`, `I`, `indep` or `markov`, where a bare name is a random variable."""
        if bracket(node) in ("(", "{") and all(part.kind == "COMMA" for part in items(node)[1::2]):
            return self.tupled(node, self.listed(items(node), lambda part: self._random(part, word))[0])
        names = [leaf for leaf in leaves(node) if leaf.kind == "NAME"]
        if node.kind == "NAME" and not self.context.kind(node.value, node.stem) and not self.indices(node):
            self.usage.random.setdefault(self.variable(node), self.place(node))
            self.local.update([node.start] * (node.value in self.scope))
            return self.named(node)
        phrase = self._thing(node)
        self.usage.found.typed = True
        random = phrase.op == "index" or any(self.may_be_random(name.value) for name in names)
        if not (random or self.context.kinds or self.context.printed):
            self.refuse(
                node, "type the names of random variables with commas between, or `h(p)` for the binary entropy"
            )
        return phrase

    def tupled(self, node: Node, parts: list[Phrase]) -> Phrase:
        """What one pair of round brackets makes of a list."""
        ranged = parts[0].op == "index" and any(part.op == "range" for part in parts[0].parts)
        return self.phrase(node, "tuple", *parts) if parts[1:] or (ranged and bracket(node) != "{") else parts[0]

    def _apply(self, node: Node) -> Phrase:
        head, group = node.parts
        function = self.term(head)
        known = self.context.printed or self.context.is_function(function.value) or function.value in DEFINITIONS
        if function.op == "name" and not known:
            self.defer(head, f"{function.value} is not declared; type the given `function {function.value}`")
        self.usage.found.typed = True
        found, marks = self.listed(items(group), self.term) if group.parts[2:] else ([], [])
        if set(marks) - {","}:
            self.refuse(group, "type the arguments of a function with commas between")
        return self.phrase(node, "apply", function, *found)

    def _index(self, node: Node) -> Phrase:
        head, group = node.parts
        loose = [leaf for leaf in leaves(group) if leaf.kind == "NAME" and not self.is_fixed(leaf.value)]
        undeclared = head.kind == "NAME" and not self.context.kind(head.value, head.stem)
        if self.source.latex and loose and items(group)[0].kind != "NAME" and undeclared:
            name, inside = self.typed(head), self.typed(group.parts[1])
            self.refuse(node, f"{name} is not a known function or family; type `{name}*({inside})` for a product")
        return self.indexed(node, self.term(head), items(group))

    def _indicator(self, node: Node) -> Phrase:
        group = unbraced(node.parts[1])
        return self.word(node, "ind", items(group) if group.kind == "group" else [group])


def is_index(run: Run) -> bool:
    return any(part.op == "index" and run.index in part.parts[1:] for part in run.term.walk())


def _is_draw(node: Node) -> bool:
    return node.kind == "law" and node.parts[1].value == "~" and is_pattern(node.parts[0])
