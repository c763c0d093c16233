"""Evaluates the terms of one problem that are not random: each once, and in the quickest way that there is."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from operator import or_
from typing import NamedTuple, Protocol, TypeVar

from flint import fmpq

from symbolic.kernel.terms import Term
from symbolic.kernel.types import BOOL, Type
from symbolic.language.probability import H, N, Z
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.engines import curves
from symbolic.learning.engines.arithmetic import Arithmetic, integer
from symbolic.learning.engines.binders import FOLDS, is_symmetric, terms
from symbolic.learning.engines.engine import Engine, Plan
from symbolic.learning.engines.listing.meaning import Meaning, below
from symbolic.learning.engines.optimum import supremum
from symbolic.learning.engines.parts import Offers
from symbolic.learning.engines.shapes import AVERAGES, BINDERS, Shape, inside, is_fixed, is_random, shape
from symbolic.learning.engines.work import SLOW_STEPS, Work, repeated, seconds
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import Skipped, Value

CHEAP = 0.5
"""Seconds that are worth spending on a part to have it exact or tight, when floats would be quicker."""
PATIENCE = 10.0
"""Seconds that a second choice may take beyond the estimate for the first, once that has given up."""
_NEVER_NEGATIVE = {"I", "KL", "n", "L", "p", "prior", "pi", "e", "abs", "sqrt", "exp", "cosh", "erfc"}
_NEVER_NEGATIVE |= {"h", "kl", "kl_inverse"}
_Made = TypeVar("_Made")


class Names(Protocol):
    """Whoever knows the named quantities."""

    problem: Problem

    def find(self, name: str) -> Quantity: ...
    def term_of(self, quantity: Quantity) -> Term: ...
    def plan(self, quantity: Quantity) -> Plan: ...
    def inside(self, quantity: Quantity, make: Callable[[], _Made]) -> _Made: ...


class _Way(NamedTuple):
    work: Work
    run: Callable[[], Value]
    handicap: float = 0.0
    """Seconds that count against it when a way is chosen."""


class Ways:
    def __init__(
        self, names: Names, engines: Sequence[Engine], floats: Sequence[Engine], arithmetic: Arithmetic
    ) -> None:
        problem = names.problem
        self.arithmetic = arithmetic
        self.sizes: Mapping[Type, int] = {N: problem.n, Z: len(problem.p), H: problem.hypothesis_count}
        self._names, self._problem, self._floats = names, problem, floats
        self._offers = Offers(engines, problem.n)
        self._meaning = Meaning(problem, self)
        self._values: dict[Term, Value] = {}
        self._methods: dict[Term, set[str]] = {}
        self._known_ways: dict[Term, list[_Way]] = {}
        self._signs: dict[Term, bool] = {}

    def forget_estimates(self) -> None:
        self._known_ways.clear()

    def shape(self, term: Term) -> Shape:
        """A choice that the sizes decide is made at once, since the other branch may have no meaning."""
        found = shape(term)
        if found.op == "if" and is_fixed(found.args[0]) and seconds(self.work(found.args[0])) <= CHEAP:
            return Shape("same", (found.args[1 if self.value(found.args[0]).exact else 2],))
        return found

    def work(self, term: Term) -> Work:
        if term in self._values:
            return {method: (0.0, method) for method in self._methods[term]}
        return self._ways(term)[0].work

    def value(self, term: Term) -> Value:
        if term.op == "num":
            return Value.of(term.data)
        if term not in self._values:
            ways = self._ways(term)
            ways = [way for way in ways if seconds(way.work) <= seconds(ways[0].work) + PATIENCE]
            for way in ways:
                try:
                    self._values[term] = way.run()
                except Skipped:
                    if way is ways[-1]:
                        raise
                else:
                    self._methods[term] = {method for _, method in way.work.values()}
                    self._known_ways.pop(term, None)
                    break
        return self._values[term]

    def whole(self, term: Term, what: str) -> int:
        if is_random(term):
            raise Skipped(f"{what} may not be random")
        if term.op != "num" and seconds(self.work(term)) > CHEAP:
            raise Skipped(f"{what} takes too long to compute")
        return integer(self.value(term), what)

    def operation(self, found: Shape) -> Callable[..., Value]:
        if found.op == "same":
            return lambda value: value
        if found.op in ("loss", "p", "prior"):
            return partial(_entry, getattr(self._problem, found.op))
        if found.op == "optimum":
            return partial(supremum, *found.data)
        promise = found.op in ("sqrt", "^") and self._is_nonnegative(found.args[0])
        return partial(self.arithmetic.apply, found.op, nonnegative=promise)

    def _is_nonnegative(self, term: Term) -> bool:
        """Whether the form of the term shows that it is not negative."""
        if term not in self._signs:
            self._signs[term] = term.type == BOOL or self._looks_nonnegative(shape(term))
        return self._signs[term]

    def _looks_nonnegative(self, found: Shape) -> bool:
        op, args, data = found
        if op == "named":
            quantity = self._names.find(data)
            return quantity.compute is None and self._is_nonnegative(self._names.term_of(quantity))
        if op == "num":
            return bool(data >= 0)
        if op == "^" and args[1].op == "num" and (args[1].data / 2).q == 1:
            return True
        if op in ("R", "r_S", "loss"):
            return bool(self._problem.range[0] >= 0)
        if op in ("+", "*", "/", "min", "max", "if"):
            return (any if op == "max" else all)(map(self._is_nonnegative, args))
        if op in ("E", "^", *BINDERS):
            return self._is_nonnegative(inside(found)[0])
        return op in _NEVER_NEGATIVE

    def _ways(self, term: Term) -> list[_Way]:
        """The best first."""
        if term not in self._known_ways:
            found = self.shape(term)
            # A family has a part for each subset size, and they share one allowance.
            cheap = CHEAP / max(1, self._problem.n / 4) if found.op == "subsets" else CHEAP
            ways = [self._from_meaning(term, found)._replace(handicap=cheap / 10)]
            for engine, plan in self._offers.of(found) if found.op in (*AVERAGES, *BINDERS) else ():
                ways.append(_Way({term: (plan.seconds, plan.method)}, plan.run, cheap * (engine in self._floats)))
            self._known_ways[term] = sorted(ways, key=lambda way: seconds(way.work) + way.handicap)
        return self._known_ways[term]

    def _from_meaning(self, term: Term, found: Shape) -> _Way:
        op, args, data = found
        if op in ("num", "n", "L"):
            return _Way({}, lambda: Value.of({"n": self._problem.n, "L": self._problem.width}.get(op, data)))
        if op == "parameter":
            return _Way({}, partial(curves.parameter, data))
        if op == "named":
            return self._named(self._names.find(data))
        if op in AVERAGES:
            return _Way(self._meaning.work(found), partial(self._meaning.value, found))
        if op in BINDERS:
            return self._binder(found)
        own: Work = {term: (SLOW_STEPS.get(op, 1e-4), "")}
        work = reduce(or_, map(self.work, args), own)
        if op == "if":
            return _Way(work, lambda: self.value(args[1 if self.value(args[0]).exact else 2]))
        return _Way(work, lambda: self.operation(found)(*map(self.value, args)))

    def _named(self, quantity: Quantity) -> _Way:
        if quantity.compute is not None:
            plan = self._names.plan(quantity)
            return _Way({quantity: (plan.seconds, plan.method)}, plan.run)
        term = self._names.term_of(quantity)
        return _Way(self._names.inside(quantity, partial(self.work, term)), partial(self.value, term))

    def _binder(self, binder: Shape) -> _Way:
        each, apply = terms(binder, self.sizes, self.whole), self.arithmetic.apply
        if each.count and is_symmetric(binder) and self._problem.learner.order_free:
            n, first = self._problem.n, next(each.ends())
            times = Value.of({"sum": n, "pairs": n * (n - 1), "subsets": 1}[binder.op])
            return _Way(self.work(first), lambda: apply("*", times, self.value(first)))

        def run() -> Value:
            values = [self.value(term) for term in each]
            if binder.op in FOLDS:
                op, empty = FOLDS[binder.op]
                return reduce(partial(apply, op), values) if values else Value.of(empty)
            weight = fmpq(1, len(values) if binder.op == "subsets" else 1)
            return self.arithmetic.weighted([weight] * len(values), values)

        ends = [self.work(end) | {(binder, k): (1e-4, "")} for k, end in enumerate(each.ends())]
        return _Way(repeated(binder, each.count, ends), run)


def _entry(table: Sequence[Sequence[fmpq]], *places: Value) -> Value:
    for place in places:
        table = table[below(len(table), place, "a hypothesis or an example")]
    return Value.of(table)
