"""A function with its arguments and scripts: those of numbers, the language's words, and the claim's own."""

from dataclasses import replace
from typing import NoReturn

from symbolic.language.syntax.binders import as_binder
from symbolic.language.syntax.dots import Run
from symbolic.language.syntax.grammar import Node
from symbolic.language.syntax.numerals import SEPARATORS
from symbolic.language.syntax.phrases import Phrase
from symbolic.language.syntax.shapes import as_sign, bracket, integer_range, is_subscript, items, leaves, unbraced
from symbolic.language.syntax.vocabulary import ARITY, DEFINITIONS, FUNCTIONS, MEANS, RANDOM
from symbolic.language.syntax.words import Words

_SAME = {"ln": "log", "√": "sqrt"}
_FORMS = {
    "sum": "sum(term, k, first, last)",
    "prod": "prod(term, k, first, last)",
    "log": "log(x)` or `log(x)/log(base)",
    "binomial": "binomial(n, k)",
    "kl": "kl(p, q)",
    "kl_inverse": "kl_inverse(p, c)",
    "min": "min(a, b)",
    "max": "max(a, b)",
    "large": "large(n)",
}


def arguments(call: Node) -> list[Node]:
    """What the brackets of a call hold, with the separators."""
    group = unbraced(call.parts[1])
    return items(group) if group.kind == "group" else [group]


def _is_range_of_index(fact: Node, term: Node) -> bool:
    """As in `\\max\\{a_i : 1 \\le i \\le n\\}`."""
    sides = fact.parts[::2]
    if fact.kind == "member":
        return is_subscript(term, sides[0].value) and integer_range(sides[1]) is not None
    return fact.kind == "chain" and [is_subscript(term, side.value) for side in sides] == [False, True, False]


class Calls(Words):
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
        if name == "I" or (name in MEANS and (name == "Pr" or unbraced(power).kind != "NUMBER")):
            return self._given(head, value, items(power) if bracket(power) == "{" else [power])
        self.check_label(power)
        if unbraced(power).kind == "signed":
            self.refuse(head, f"this may be an inverse function; type `({name}(x))^(-1)` for the reciprocal")
        return self.phrase(node, "^", value, self.number(power))

    def _given(self, head: Node, call: Phrase, parts: list[Node]) -> Phrase:
        """`\\mathbb{E}^Z` and `I^Z` are given the value of Z."""
        given, marks = self.listed([each for part in parts for each in self.apart(part)], self.thing)
        names = [next(part for part in thing.walk() if part.op != "index") for thing in given]
        drawn = call.value != "I" and (head.parts[2:] or set(call.marks) - {","})
        random = self.may_be_random if call.value == "I" else self.context.is_random
        if drawn or set(marks) - {","} or not all(x.op == "name" and random(x.value) for x in names):
            self.refuse(head, "type what is given after a bar, as in `E(X | Y)`, and a power after the brackets")
        return replace(
            call, parts=(*call.parts, *given), marks=(*call.marks, "@" if call.value == "I" else "|", *marks)
        )

    def check_label(self, exponent: Node) -> None:
        inner = unbraced(exponent)
        if inner is not exponent and bracket(inner) == "(" and items(inner)[0].kind in ("NAME", "NUMBER"):
            self.refuse(exponent, "this may be a label or a derivative; type a subscript, or a power without `( )`")

    def _numeric(self, node: Node, name: str, parts: list[Node]) -> Phrase:
        args, marks = parts[::2], [part.value for part in parts[1::2]]
        binder = as_binder(args[1]) if args[1:] else None
        if name in ("min", "max") and marks == [",", ":"]:
            return self.word(node, "sup" if name == "max" else "inf", parts)
        if name in ("min", "max") and marks == [":"] and _is_range_of_index(args[1], args[0]):
            return self.over(as_sign(node, "sup" if name == "max" else "inf", args[1], args[0]))
        if name in ("sum", "prod") and binder and (binder.type or marks == [","] or marks[-1] == ":"):
            return self.word(node, name, parts)
        fits = len(args) == ARITY[name] if name in ARITY else len(args) > 1
        if not fits or not set(marks) <= ({",", "||"} if name in ("kl", "kl_inverse") else {","}):
            self.misused(node, name)
        if name in ("sum", "prod"):
            return self.counted(node, name, args[0], [self.between(args[1], args[2], args[3])], [])
        if name not in ARITY:
            return self._extreme(node, name, parts)
        if name != "h":
            return self.call(node, name, *map(self.number, args))
        if args[0].kind == "sum":
            self.usage.entropy_of_sum = self.usage.entropy_of_sum or self.place(node)
        with self.inside(name):
            return self.call(node, name, self.number(args[0]))

    def _extreme(self, node: Node, name: str, parts: list[Node]) -> Phrase:
        commas = [self.source.text[part.start - 1 : part.end + 4] for part in parts[1::2]]
        for part, comma in zip(parts[1::2], commas, strict=True):
            thousands = comma[2:5].isdigit() and not comma[5:].isdigit()
            if len(parts) > 3 and comma[:3:2].isdigit() and (thousands or any(c[2] == " " for c in commas)):
                self.refuse(part, f"put a space after each comma of the list; {SEPARATORS}")
        value = None
        for _, each in self.undotted(parts[::2], [","] * len(parts[::2]), ",", self.number):
            if isinstance(each, Run):
                guard = self.within(node, each.first, each.variable, each.last, whole=each.indexes)
                each = self.ranging(node, "sup" if name == "max" else "inf", each.term, each.variable, [guard])
            value = each if value is None else self.call(node, name, value, each)
        assert value is not None
        return value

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
        product = self.source.latex and loose and items(group)[0].kind != "NAME"
        random = any(name.value in "WXYZ" for name in loose) and not self.context.printed
        if undeclared and (product or random):
            name, inside = self.typed(head), self.typed(group.parts[1])
            self.refuse(node, f"{name} is not a known function or family; type `{name}*({inside})` for a product")
        return self.indexed(node, self.term(head), items(group))

    def _indicator(self, node: Node) -> Phrase:
        group = unbraced(node.parts[1])
        return self.word(node, "ind", items(group) if group.kind == "group" else [group])
