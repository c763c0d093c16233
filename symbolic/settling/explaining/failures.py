"""Where a refuted conclusion fails: the part that is false, and the element or the outcome at which it is."""

from collections.abc import Iterator
from contextlib import suppress

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.evaluator import Evaluator, Table
from symbolic.kernel.limits import TooLarge, spend
from symbolic.kernel.notation import is_indicator, outcome
from symbolic.kernel.printer import Printer, bound_name
from symbolic.kernel.terms import ONE, RELATIONS, ZERO, Term, conjuncts, fn, make, num, var
from symbolic.kernel.types import BOOL, REAL, Type
from symbolic.kernel.values import Undecided, is_zero

_INTEGERS = (*range(13), -1, -2)


def chains(formula: Term) -> Iterator[list[Term]]:
    """The sides of each comparison of numbers in a formula. Those of `a < b <= c` come as one list."""
    sides: list[Term] = []
    for part in conjuncts(formula):
        is_comparison = part.op in RELATIONS and part.args[0].type == REAL
        if is_comparison and sides and sides[-1] is part.args[0]:
            sides.append(part.args[1])
            continue
        if sides:
            yield sides
        sides = list(part.args) if is_comparison else []
        if part.op in ("or", "not", "=>"):
            yield from (chain for arg in part.args for chain in chains(arg))
    if sides:
        yield sides


def _almost_sure(formula: Term) -> tuple[Term, Term] | None:
    """The weight and the indicator of `Pr(EVENT) = 1`. Under `mean` every outcome has some weight."""
    if formula.op != "=" or formula.args[1] is not ONE:
        return None
    mean = formula.args[0]
    if (mean.op != "mean" and mean.data != DEFINITIONS["E"]) or (function := mean.args[-1]).op != "fn":
        return None
    weight = fn(var("o", function.type.parts[0]), ONE) if mean.op == "mean" else mean.args[0]
    return (weight, function) if is_indicator(function.args[0]) else None


class Failure:
    """`formula` is a part of a false conclusion that is false too, with the values that `at` describes.

    The evaluator is given those values, and the printer their names.
    """

    def __init__(self, conclusion: Term, evaluator: Evaluator, printer: Printer) -> None:
        self._evaluator, self._printer = evaluator, printer
        self._chosen: list[Term] = []
        self.formula = conclusion
        while (inner := self._narrowed(self.formula)) is not None:
            self.formula = inner

    def _narrowed(self, formula: Term) -> Term | None:
        if formula.op == "and":
            parts = conjuncts(formula)
            false = next(part for part in parts if not self._evaluator.holds(part))
            is_chain = [len(chain) for chain in chains(formula)] == [len(parts) + 1]
            return None if is_chain and not _almost_sure(false) else false
        if formula.op == "=>":
            return formula.args[1]
        if formula.op == "forall" and (type_ := formula.args[0].type.parts[0]).finite:
            x = self._variable(type_)
            return self._at_first(x, formula.args[0](x), ONE)
        if formula.op == "forall" and type_ == REAL:
            return self._at_an_integer(self._variable(Type("N")).data, formula.args[0])
        if found := _almost_sure(formula):
            weight, indicator = found
            points = weight.type.parts[0]
            x = outcome(weight) if points.finite else var("#", points)
            if x in self._chosen or not any(x in term.free for term in self._printer.names):
                x = self._variable(x.type)
            return self._at_first(x, indicator(x).args[0], weight(x))
        return None

    def _variable(self, type_: Type) -> Term:
        return var(bound_name(type_, self._printer.taken), type_)

    def _size(self, type_: Type) -> int:
        if (size := self._evaluator.size(type_)) is None:
            raise TooLarge(f"the type {type_} has too many elements to list")
        return size

    def _at_an_integer(self, name: str, body: Term) -> Term | None:
        """Gives the name the first small integer at which the body is false."""
        for k in _INTEGERS:
            with suppress(Undecided):
                if not self._evaluator.holds(body(k)):
                    self._choose(x := var(name), num(k))
                    return body(x)
        return None

    def _choose(self, x: Term, value: Table) -> None:
        self._evaluator.assign(x, value)
        self._printer.taken.add(x.data)
        self._chosen.append(x)

    def _at_first(self, x: Term, formula: Term, weight: Term) -> Term | None:
        """Gives `x` the first value that has some weight and makes the formula false."""
        broken = self._evaluator.value(fn(x, weight * make("if", formula, ZERO, ONE)))
        for position in range(self._size(x.type)):
            spend(1)
            if not is_zero(broken.at(position)):
                self._choose(x, position)
                return formula
        return None

    @property
    def at(self) -> dict[str, str]:
        """Elements count from 0, as in tables.

        An outcome is its number `o`. That of a setting is shown by the random variables that the formula reads.
        """
        named: dict[Term, None] = {}
        seen, todo = set[Term](), [self.formula]
        unnamed = {x for x in self._chosen if x.data == "#" and x not in self._printer.names}
        while todo:
            term = todo.pop()
            if term in seen or term.free.isdisjoint({*self._chosen} - unnamed):
                continue
            seen.add(term)
            name = self._printer.names.get(term, "")
            if name.isidentifier() or (term.op == "var" and not name):
                named[term] = None
            elif term.op == "var":
                todo += [part for part in self._printer.names if part.free == {term} and part is not term]
            else:
                todo += reversed(term.args)
        value = self._evaluator.value
        labels = {term: self._printer.text(term) for term in named} | dict.fromkeys(unnamed, "o")
        return dict(sorted((label, self._element(value(term), term.type)) for term, label in labels.items()))

    def _element(self, position: int, type_: Type) -> str:
        if not type_.parts:
            return str(bool(position)).lower() if type_ == BOOL else str(position)
        (first, second), base = type_.parts, self._size(type_.parts[1])
        if type_.name == "*":
            return f"({self._element(position // base, first)}, {self._element(position % base, second)})"
        places = reversed(range(self._size(first)))
        return f"[{', '.join(self._element(position // base**place % base, second) for place in places)}]"
