"""Reads a printed statement as a person would, and evaluates it in `Fraction`. It imports nothing of the product.

`None` is "no value". Either side can decide `and`, `or` and `=>`, one false case decides `forall`, a definition means
its body, and a relation after a bar is an event. A conclusion that is one chain needs all its sides.
A `forall` over the reals is taken at `REALS`.
"""

import itertools
import math
import operator
import re
from fractions import Fraction
from functools import cache

from lark import Lark, Token

REALS = [Fraction(k, 2) for k in range(-8, 13)]
PARSER = Lark(
    r"""
    ?term: "forall" head ":" term -> forall | head "->" term -> function
         | "if" implied "then" implied "else" term -> choice | implied
    head: NAME ["in" simple_type]
    ?implied: either | either "=>" implied -> implies
    ?either: both | both "or" both -> or_
    ?both: denied | denied ("and" denied)+ -> and_
    ?denied: relation | "not" sum -> not_ | relation "almost surely" -> surely
    ?relation: sum | sum (RELATION sum)+ -> chain
    ?sum: product | sum "+" product -> add | sum "-" product -> sub
    ?product: signed | product "*" signed -> mul | product "/" signed -> div
    ?signed: power | "-" power -> neg
    ?power: atom | atom "^" atom -> pow
    ?atom: NUMBER -> number | NAME -> name | "(" term ")" | "(" term "," term ")" -> pair | "ind(" term ")" -> indicator
         | atom "[" term ("," term)* "]" -> index | NAME "(" term ("," term)* ")" -> call
         | FOLD term "," NAME "in" simple_type ")" -> fold | FOLD term "," head "," term "," term ")" -> series
         | "size(" type ")" -> size | MEAN term [BAR term] ")" -> mean
    ?type: simple_type | simple_type "->" type -> arrow | simple_type "*" simple_type -> times
    ?simple_type: NAME -> base | "(" type ")"
    BAR: "|" | "@"
    FOLD.2: "sum(" | "prod("
    MEAN.2: "E(" | "Pr("
    RELATION: "<=" | ">=" | "!=" | "<" | ">" | /=(?!>)/
    NAME: /(?!(forall|if|then|else|almost|or|and|not|in)\b|(sum|prod|size|E|Pr|ind)\()[A-Za-z]\w*/
    NUMBER: /[0-9]+(\.[0-9]+)?/
    %ignore " "
    """,
    start=["term", "type"],
    parser="lalr",
)
RELATIONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne, ">": operator.gt}
RELATIONS[">="] = operator.ge
FUNCTIONS = {
    "abs": abs,
    "min": min,
    "max": max,
    "floor": lambda x: Fraction(math.floor(x)),
    "integer": lambda x: x.denominator == 1,
    "fst": operator.itemgetter(0),
    "snd": operator.itemgetter(1),
    "dist": lambda table: all(p >= 0 for p in table.values()) and sum(table.values()) == 1,
}


@cache
def parse(text, start="term"):
    return PARSER.parse(text, start=start)


class Table(dict):
    """A function on a finite type."""

    def __hash__(self):
        return hash(tuple(self.items()))

    def __call__(self, argument):
        return self[argument()] if argument() is not None else None


def elements(type_, sizes):
    if type_ is None:
        return REALS
    if type_.data == "base":
        (name,) = type_.children
        return {"Real": REALS, "Bool": [False, True]}.get(name) or list(range(sizes[name]))
    left, right = (elements(part, sizes) for part in type_.children)
    if type_.data == "times":
        return list(itertools.product(left, right))
    return [Table(zip(left, values, strict=True)) for values in itertools.product(right, repeat=len(left))]


def every(values):
    values = list(values)
    return False if any(value is False for value in values) else None if None in values else True


def denial(value):
    return None if value is None else not value


class Statement:
    def __init__(self, text):
        *lines, conclusion = re.split(r"\n(?!and )", text)
        self.conclusion = PARSER.parse(conclusion.replace("\n", " "), start="term")
        self.kinds, self.given, self.definitions = {}, [], {}
        self.large = self.threshold = self.weight = self.asked = None
        self.total, self.varying = False, []
        for line in lines:
            self._read(line)

    def _read(self, line):
        if line.startswith("for all "):
            for part in line.removeprefix("for all ").split("; "):
                kind, names = re.fullmatch(r"(\w+) (.*?)(?: in .*)?", part).groups()
                if kind != "finite":
                    self.kinds |= dict.fromkeys(names.split(", "), kind)
        elif found := re.fullmatch(r"given large\((\w+)\) \(from (.*) on\)(.*)", line):
            self.large, self.threshold = found[1], parse(found[2])
            varying = re.search(r"while (.*) may vary", found[3])
            self.varying = varying[1].split(", ") if varying else []
        elif line == "given setting standard with any loss":
            self.kinds |= {"p": "table", "Q": "table"}
        elif line in ("given finite", "where n = size(N), and Z[i] is S[i]"):
            pass
        elif line.startswith("where the setting gives "):
            self.given.append(parse(line.removeprefix("where the setting gives ")))
        elif line.startswith("given "):
            self.given.append(parse(re.sub(r" \((so that|the givens) [^()]*\)$", "", line.removeprefix("given "))))
        elif found := re.fullmatch(r"where the conclusion counts as having a value only if (.*)", line):
            self.asked = parse(found[1])
        elif "is an unknown real" in line:
            self.total = True
        elif found := re.fullmatch(r"where \(S, W\) has weight (.*)", line):
            self.weight = parse(found[1])
        else:
            name, parameters, body = re.fullmatch(r"where (\w+)\(([^()]*)\) = (.*)", line).groups()
            self.definitions[name] = [text.split()[0] for text in parameters.split(", ")], parse(body)

    def at(self, values, sizes=(), unknown=0):
        """Whether the givens are met, the conclusion's value, and whether the threshold is passed."""
        model = Model(self, dict(sizes), Fraction(unknown) if self.total else None)
        scope = {name: (lambda value=value: value) for name, value in values.items()}
        model.scope = scope
        whole = all(values[name].denominator == 1 for name, kind in self.kinds.items() if kind == "integer")
        met = whole and all(model.value(given, scope) is True for given in self.given)
        start = self.threshold and model.value(self.threshold, scope)
        counts = self.asked is None or model.value(self.asked, scope)
        return (
            met,
            model.value(self.conclusion, scope) if counts else None,
            start is None or start <= values[self.large],
        )


class Model:
    """A scope maps each name to a function that gives its value. `unknown` is what 1/0 stands for, if anything."""

    def __init__(self, statement, sizes, unknown):
        self.statement, self.sizes, self.unknown = statement, sizes, unknown

    def value(self, tree, scope):
        if hasattr(self, f"_{tree.data}"):
            return getattr(self, f"_{tree.data}")(scope, *tree.children)
        parts = [str(part) if isinstance(part, Token) else self.value(part, scope) for part in tree.children]
        if tree.data == "and_":
            return every(parts)
        if tree.data in ("or_", "implies"):
            return denial(every([parts[0] if tree.data == "implies" else denial(parts[0]), denial(parts[1])]))
        if tree.data == "chain" and (tree is not self.statement.conclusion or None not in parts):
            links = zip(parts[::2], parts[1::2], parts[2::2], strict=False)
            return every(None if a is None or b is None else RELATIONS[op](a, b) for a, op, b in links)
        if any(part is None for part in parts):
            return None
        if tree.data == "div" and parts[1] == 0:
            return None if self.unknown is None else parts[0] * self.unknown
        special = {"div": operator.truediv, "number": Fraction, "indicator": Fraction, "pair": lambda *both: both}
        return (special.get(tree.data) or getattr(operator, tree.data))(*parts)

    def _name(self, scope, name):
        return name == "true" if name in ("true", "false") else scope[name]()

    def _choice(self, scope, test, yes, no):
        taken = self.value(test, scope)
        return None if taken is None else self.value(yes if taken else no, scope)

    def _each(self, scope, name, values, body):
        return [self.value(body, {**scope, name: lambda x=x: x}) for x in values]

    def _forall(self, scope, head, body):
        return every(self._each(scope, head.children[0], elements(head.children[1], self.sizes), body))

    def _function(self, scope, head, body):
        return lambda argument: self.value(body, {**scope, head.children[0]: argument})

    def _index(self, scope, function, *arguments):
        result = self.value(function, scope)
        for argument in arguments:
            result = result and result(lambda argument=argument: self.value(argument, scope))
        return result

    def _call(self, scope, name, *arguments):
        later = [lambda argument=argument: self.value(argument, scope) for argument in arguments]
        if name in self.statement.definitions:
            parameters, body = self.statement.definitions[name]
            return self.value(body, self.scope | dict(zip(parameters, later, strict=True)))
        values = [value() for value in later]
        return None if None in values else FUNCTIONS[name](*values)

    def _size(self, scope, type_):
        return Fraction(len(elements(type_, self.sizes)))

    def _folded(self, kind, values):
        return None if None in values else Fraction(sum(values) if kind == "sum(" else math.prod(values))

    def _fold(self, scope, kind, body, name, type_):
        return self._folded(kind, self._each(scope, name, elements(type_, self.sizes), body))

    def _series(self, scope, kind, body, head, *limits):
        name, type_ = head.children
        if self.statement.weight and type_ is None:  # the positions of a sample
            return self._fold(scope, kind, body, name, parse("N", "type"))
        first, last = (self.value(limit, scope) for limit in limits)
        if first is None or last is None or first.denominator * last.denominator != 1:
            return self.unknown
        return self._folded(kind, self._each(scope, name, map(Fraction, range(int(first), int(last) + 1)), body))

    def _surely(self, scope, event):
        chance = self._mean(scope, "Pr(", event, None, None)
        return None if chance is None else chance == 1

    def _mean(self, scope, kind, body, bar, condition):
        outcomes = elements(parse("(N -> Z) * H", "type"), self.sizes)
        scopes = [{**scope, "S": lambda s=s: s, "Z": lambda s=s: s, "W": lambda w=w: w} for s, w in outcomes]
        if condition is not None:
            is_event = bar == "|" and condition.data in ("chain", "and_", "or_", "not_", "implies")
            wanted = True if is_event else self.value(condition, scope)
            scopes = [inner for inner in scopes if self.value(condition, inner) == wanted]
        weighted = [(weight, inner) for inner in scopes if (weight := self.value(self.statement.weight, inner))]
        values, mass = [self.value(body, inner) for _, inner in weighted], sum(weight for weight, _ in weighted)
        if None in values or (condition is not None and not mass):
            return None if self.unknown is None else Fraction(0)
        total = sum((weight * value for (weight, _), value in zip(weighted, values, strict=True)), Fraction(0))
        return total if condition is None else total / mass
