"""The values of a witness as a reader takes them: by outcome, by member of a family, or by formula."""

from collections.abc import Iterator
from itertools import count, product

from flint import fmpq

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.evaluator import Table
from symbolic.kernel.printed import Printed, form, leaf, listed
from symbolic.kernel.printer import Printer
from symbolic.kernel.terms import Term, conjuncts, make, num, replace, subterms, var
from symbolic.kernel.types import REAL, Type

Row = tuple[Printed, Printed]
_OUTCOMES = ("'O", "O")
_INDICES, _ARGUMENTS = "kji", "xyzuvw"
_LISTED = 9
"""A function on at most this many points has a row for each."""


class Tables:
    """Outcomes, axes and the elements of a type count from 0."""

    def __init__(self, claim: Claim, instance: Instance) -> None:
        self._claim, self._instance = claim, instance
        self._helpers = {x: table for x, table in instance.values.items() if x not in claim.variables}
        self._elements = {x: var(f"#{k}", x.type) for x, k in self._helpers.items() if isinstance(k, int)}
        self._outcome = next((Type(name) for name in _OUTCOMES if name in instance.sizes), None)
        weights = (x for x in claim.variables if x.type.parts == (self._outcome, REAL))
        self._weight = next(
            (x for x in weights if x.type.parts[0].finite and DEFINITIONS["dist"](x) in claim.given), None
        )
        among = (term for term in subterms(claim.given) if term.op == "def" and term.data.name.endswith("_among"))
        self._independent = {x for term in among for x in term.args[1].free if x.type.parts[:1] == (self._outcome,)}
        """No finite space holds the whole of these families. They are continued by fresh copies of one member."""
        self._named: dict[Term, None] = {}
        """The helpers that are left in formulas."""

    def rows(self) -> Iterator[Row]:
        yield from self._spaces()
        for x in self._claim.variables:
            if x is not self._weight and x in self._instance.values:
                yield from self._variable(x, self._instance.values[x])
        yield from ((_name(x), self._table(self._helpers[x])) for x in [*self._named])

    def _spaces(self) -> Iterator[Row]:
        instance, outcome = self._instance, self._outcome
        if outcome and (self._weight is not None or not outcome.finite):
            size = instance.sizes[outcome.name]
            weights = instance.weights.get(outcome.name) or [fmpq(1, size)] * size
            yield leaf("word", "outcomes"), self._table(tuple(range(size)))
            table = tuple(map(num, weights)) if self._weight is None else instance.values[self._weight]
            yield leaf("word", "probabilities"), self._table(table)
        else:
            outcome = None
        for name, size in sorted(instance.sizes.items()):
            if Type(name) != outcome:
                yield form("size({})", leaf("type", name)), self._table(size)
                if name in instance.weights:
                    yield (
                        form("probabilities({})", leaf("type", name)),
                        self._table((*map(num, instance.weights[name]),)),
                    )

    def _variable(self, x: Term, table: Table) -> Iterator[Row]:
        if not isinstance(table, Term) or table.op != "fn":
            yield from self._entries(x, _name(x), x.type, table)
            return
        outcome = [var("#o", self._outcome)] if self._outcome and x.type.parts[0] == self._outcome else []
        body, indices = table(*outcome), list[Term]()
        while body.type.parts[:1] == (REAL,) and body.type.name == "->" and not self._is_argument(x, body.type):
            indices.append(self._fresh(_INDICES, REAL, indices))
            body = body(indices[-1])
        cases, otherwise = self._cases(body, indices)
        heads = [form("{}[{}]", _name(x), at) for at, _ in cases]
        for head, (_, value) in zip(heads, cases, strict=True):
            yield from self._member(x, head, value, outcome)
        head = form("{}[{}]", _name(x), listed(map(_name, indices))) if indices else _name(x)
        if cases and x in self._independent:
            yield form("any other {}", head), form("an independent copy of {}", heads[-1])
        elif cases and cases[-1][1] is otherwise:
            yield form("any other {}", head), heads[-1]
        else:
            yield from self._member(x, form("any other {}", head) if cases else head, otherwise, outcome)

    def _cases(self, body: Term, points: list[Term]) -> tuple[list[tuple[Printed, Term]], Term]:
        """The arguments and the values in `if x = 1 and y = 2 then .. else ..`, and the value at all others."""
        cases = []
        while body.op == "if" and all(self._fixes(part, points) for part in conjuncts(body.args[0])):
            cases.append((listed(self._argument(y, conjuncts(body.args[0])) for y in points), body.args[1]))
            body = body.args[2]
        return cases, body

    def _fixes(self, condition: Term, points: list[Term]) -> bool:
        if condition.op != "=" or not (condition.args[1].op == "num" or condition.args[1] in self._elements):
            return False
        part = condition.args[0]
        while part.op in ("@", "fst", "snd"):
            part = part.args[0]
        return part in points

    def _argument(self, y: Term, equations: list[Term]) -> Printed:
        """A number, or the entries of a vector or a list."""
        values = tuple(each.args[1] for each in equations if y in each.free and each.args[0].op != "fst")
        if not any(y in each.free for each in equations):
            return _name(y)
        return self._table(values if y.type.parts else values[0])

    def _is_argument(self, x: Term, type_: Type) -> bool:
        """Whether a function takes this one in round brackets. Only the axis of its value can follow."""
        rest = type_.parts[1]
        return x in self._claim.functions and (rest.name != "->" or rest.parts[0] == Type("Dim"))

    def _member(self, x: Term, head: Printed, value: Term, outcome: list[Term]) -> Iterator[Row]:
        helper = value.args[0] if outcome and value.op == "@" and value.args[1] is outcome[0] else value
        if helper in self._helpers:
            yield from self._entries(x, head, helper.type, self._helpers[helper])
        elif x in self._claim.functions and value.op == "fn":
            points: list[Term] = []
            for type_ in _factors(value.type.parts[0]):
                points.append(self._fresh(_ARGUMENTS, type_, points))
            cases, otherwise = self._cases(value(_paired(value.type.parts[0], iter(points))), points)
            yield from ((form("{}({})", head, at), self._table(self._helpers.get(v, v))) for at, v in cases)
            head = form("{}({})", head, listed(map(_name, points)))
            yield form("any other {}", head) if cases else head, self._table(otherwise)
        else:
            yield head, self._table(value)

    def _entries(self, x: Term, head: Printed, type_: Type, table: Table) -> Iterator[Row]:
        sizes = [self._instance.sizes.get(part.name, 0) for part in _factors(type_.parts[0])] if type_.parts else []
        if x in self._claim.functions and isinstance(table, tuple) and all(sizes) and len(table) <= _LISTED:
            for point, entry in zip(product(*map(range, sizes)), table, strict=True):
                yield form("{}({})", head, listed(map(self._table, point))), self._table(entry)
        else:
            yield head, self._table(table)

    def _fresh(self, letters: str, type_: Type, others: list[Term]) -> Term:
        taken = {x.data for x in (*self._instance.values, *others)}
        names = (f"{letter}{number or ''}" for number in count() for letter in letters)
        return var(next(name for name in names if name not in taken), type_)

    def _table(self, table: Table) -> Printed:
        if isinstance(table, tuple):
            return form("[{}]", listed(map(self._table, table)))
        if isinstance(table, int):
            return leaf("number", str(table))
        self._named |= {x: None for x in self._helpers if x in table.free and x not in self._elements}
        shown = replace(table, self._elements)
        printer = Printer([shown])
        printer.names |= {element: leaf("number", element.data[1:]) for element in self._elements.values()}
        return printer.table(shown)


def _name(x: Term) -> Printed:
    return leaf("name", x.data)


def _is_tuple(type_: Type) -> bool:
    """Whether it is a pair, and not a list with its length."""
    return type_.name == "*" and (type_.parts[0], type_.parts[1].name, *type_.parts[1].parts[:1]) != (REAL, "->", REAL)


def _factors(type_: Type) -> list[Type]:
    """The types of a function's arguments, which it takes as one tuple."""
    return [each for part in type_.parts for each in _factors(part)] if _is_tuple(type_) else [type_]


def _paired(type_: Type, points: Iterator[Term]) -> Term:
    return make("pair", *(_paired(part, points) for part in type_.parts)) if _is_tuple(type_) else next(points)
