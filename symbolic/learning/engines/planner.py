"""Chooses how to compute each quantity of a problem, and says beforehand what that will cost."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cached_property, partial, reduce
from math import inf
from operator import or_
from typing import Any, NamedTuple, TypeVar

from flint import fmpq

from symbolic.learning.catalogue import entries as catalogue
from symbolic.learning.catalogue.later import Marginals
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.engines.by_types import ByTypes
from symbolic.learning.engines.engine import Engine, Plan
from symbolic.learning.engines.parts import Offers, at_size, normal
from symbolic.learning.engines.plain import MemoriserForms, PartitionForms, Plain
from symbolic.learning.expressions.binding import BINDERS, is_symmetric, terms
from symbolic.learning.expressions.meaning import Meaning
from symbolic.learning.expressions.operators import ONE, Arithmetic, Undecided, integer
from symbolic.learning.expressions.reading import read_quantity
from symbolic.learning.expressions.tree import Node
from symbolic.learning.expressions.work import Work, repeated, seconds
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import Skipped, Value, working_precision

CHEAP = 0.5
"""Seconds that are worth spending on a part to have it exact or tight, when floats would be quicker."""
PATIENCE = 10.0
"""Seconds that a second choice may take beyond the estimate for the first, once that has given up."""
MAX_NESTING = 24
"""How long a chain of quantities that name each other may be."""
_AVERAGES = ("E", "I", "KL")
_Made = TypeVar("_Made")


class BadDefinition(Skipped, ValueError):
    """A name is unknown, or is defined by itself."""


def standard_engines() -> tuple[list[type[Engine]], list[type[Engine]]]:
    """Those that work in rationals and balls, and those that work in floats."""
    return [PartitionForms, MemoriserForms, Plain, Marginals], [ByTypes]


class Planner:
    """A plan counts only work that has not been done when it is made.

    `extra` quantities come before the catalogue's. With `engines=False`, everything is computed from its meaning.
    """

    def __init__(self, problem: Problem, extra: Sequence[Quantity] = (), *, engines: bool = True) -> None:
        self.problem = problem
        self._extra = {quantity.name: quantity for quantity in extra}
        exact, floats = standard_engines() if engines else ([], [])
        self.engines = [kind(problem) for kind in (*exact, *floats)]
        self._numbers = _Numbers(self, self.engines, self.engines[len(exact) :], Arithmetic())
        self._trees: dict[str, Node] = {}
        self._computed: dict[Quantity, tuple[Value, str]] = {}
        self._open: list[str] = []

    def find(self, name: str) -> Quantity:
        found = self._extra.get(name) or catalogue.find(name)
        if found is None:
            raise BadDefinition(f"no quantity is called {name}")
        return found

    def plan(self, quantity: Quantity) -> Plan:
        if quantity.compute is None:
            return self.inside(quantity, lambda: self._plan(self.tree(quantity)))
        if quantity in self._computed:
            value, method = self._computed[quantity]
            return Plan(0.0, lambda: value, method)
        plan = self.inside(quantity, partial(quantity.compute, self))

        def run() -> Value:
            if quantity not in self._computed:
                with working_precision():
                    self._computed[quantity] = (plan.run(), plan.method)
            return self._computed[quantity][0]

        return Plan(plan.seconds, run, plan.method)

    def formula(self, text: str) -> Plan:
        return self._plan(self._read(text))

    def expression(self, node: Node) -> Plan:
        """For a tree that is not random."""
        return self._plan(normal(node, self.problem.n))

    def worst_outcome(self, nodes: Sequence[Node], badness: Callable[..., float]) -> tuple[list[Value], dict[str, Any]]:
        """The values of random trees, and the outcome, where `badness` of those values is greatest."""
        with _evaluating():
            trees = [normal(node, self.problem.n) for node in nodes]
            return Meaning(self.problem, self._cancelling).worst_outcome(trees, badness)

    def tree(self, quantity: Quantity) -> Node:
        if quantity.formula is None:
            raise BadDefinition(f"{quantity.name} has no formula")
        if quantity.formula not in self._trees and (found := catalogue.family_of(quantity)):
            self._trees[quantity.formula] = at_size(*found, self.problem.n)
        return self._read(quantity.formula)

    def _read(self, text: str) -> Node:
        if text not in self._trees:
            self._trees[text] = normal(read_quantity(text), self.problem.n)
        return self._trees[text]

    def inside(self, quantity: Quantity, make: Callable[[], _Made]) -> _Made:
        """Calls `make` on behalf of a quantity, if that applies to the problem and does not lead back to itself."""
        if reason := quantity.skip(self.problem):
            raise Skipped(reason)
        if quantity.name in self._open:
            cycle = [*self._open[self._open.index(quantity.name) :], quantity.name]
            raise BadDefinition(f"{quantity.name} is defined by itself: {' -> '.join(cycle)}")
        if len(self._open) > MAX_NESTING:
            raise BadDefinition(f"more than {MAX_NESTING} quantities are defined one by the next")
        self._open.append(quantity.name)
        try:
            return make()
        finally:
            self._open.pop()

    def _plan(self, node: Node) -> Plan:
        with _evaluating():
            if len(self._open) <= 1:
                self._numbers.forget_estimates()
            work = self._numbers.work(node)
        methods = sorted({method for _, method in work.values() if method})
        return Plan(seconds(work), partial(self._run, node, seconds(work)), ", ".join(methods) or "arithmetic")

    @cached_property
    def _cancelling(self) -> "_Numbers":
        return _Numbers(self, [], [], Arithmetic(cancels=True))

    def _run(self, node: Node, estimate: float) -> Value:
        if estimate == inf:
            raise Skipped("there are too many outcomes or terms to list")
        with _evaluating():
            try:
                value = self._numbers.value(node)
            except Undecided:
                if not self._can_cancel(node):
                    raise
                return self._cancelling.value(node)
            if _looks_rational(value):
                with suppress(Skipped):
                    if self._can_cancel(node) and (again := self._cancelling.value(node)).exact is not None:
                        return again
            return value

    def _can_cancel(self, node: Node) -> bool:
        """Whether a second evaluation, with exact logarithms, is cheap."""
        return seconds(self._cancelling.work(node)) <= CHEAP


@contextmanager
def _evaluating() -> Iterator[None]:
    try:
        with working_precision():
            yield
    except RecursionError:
        raise Skipped("the formula and those that it names are nested too deeply") from None


def _looks_rational(value: Value) -> bool:
    """Whether a ball holds a far simpler fraction than its width would explain, or is too wide to tell."""
    if value.exact is not None or not abs(value.ball) < 2**64:
        return False
    if value.ball.rad() > 1e-3:
        return True
    scale, radius = 2**200, max(float(value.ball.rad()), 1e-60)
    middle = Fraction(int((value.ball.mid() * scale).floor().mid().unique_fmpz()), scale)
    near = middle.limit_denominator(int(radius ** (-1 / 3)))
    return bool(abs(value.ball.mid() - fmpq(near.numerator, near.denominator)) < 2 * radius)


class _Way(NamedTuple):
    work: Work
    run: Callable[[], Value]
    handicap: float = 0.0
    """Seconds that count against it when a way is chosen."""


class _Numbers:
    """Evaluates closed trees that are not random, each once."""

    def __init__(
        self, planner: Planner, engines: Sequence[Engine], floats: Sequence[Engine], arithmetic: Arithmetic
    ) -> None:
        self.arithmetic = arithmetic
        self._planner, self._problem, self._floats = planner, planner.problem, floats
        self._offers = Offers(engines, self._problem.n)
        self._meaning = Meaning(self._problem, self)
        self._values: dict[Node, Value] = {}
        self._methods: dict[Node, set[str]] = {}
        self._known_ways: dict[Node, list[_Way]] = {}
        self._signs: dict[Node, bool] = {}

    def forget_estimates(self) -> None:
        self._known_ways.clear()

    def work(self, node: Node) -> Work:
        if node in self._values:
            return {method: (0.0, method) for method in self._methods[node]}
        return self._ways(node)[0].work

    def value(self, node: Node) -> Value:
        if node.op == "num":
            return Value.of(node.data)
        if node not in self._values:
            ways = self._ways(node)
            ways = [way for way in ways if seconds(way.work) <= seconds(ways[0].work) + PATIENCE]
            for way in ways:
                try:
                    self._values[node] = way.run()
                except Skipped:
                    if way is ways[-1]:
                        raise
                else:
                    self._methods[node] = {method for _, method in way.work.values()}
                    self._known_ways.pop(node, None)
                    break
        return self._values[node]

    def whole(self, node: Node, what: str) -> int:
        if node.random:
            raise Skipped(f"{what} may not be random")
        if node.op != "num" and seconds(self.work(node)) > CHEAP:
            raise Skipped(f"{what} takes too long to compute")
        return integer(self.value(node), what)

    def operation(self, node: Node) -> Callable[..., Value]:
        promise = node.op in ("sqrt", "^") and self._is_nonnegative(node.args[0])
        return partial(self.arithmetic.apply, node.op, nonnegative=promise)

    def _is_nonnegative(self, node: Node) -> bool:
        """Whether the form of the tree shows that it is not negative."""
        op, args = node.op, node.args
        if op == "named":
            if node not in self._signs:
                quantity = self._planner.find(node.data)
                self._signs[node] = quantity.compute is None and self._is_nonnegative(self._planner.tree(quantity))
            return self._signs[node]
        if op == "num":
            return bool(node.data >= 0)
        if op == "^" and args[1].op == "num" and (args[1].data / 2).q == 1:
            return True
        if op in ("R", "r_S", "loss"):
            return bool(self._problem.range[0] >= 0)
        if op in ("+", "*", "/", "min", "max"):
            return (any if op == "max" else all)(map(self._is_nonnegative, args))
        if op in ("E", "^", *BINDERS):
            return self._is_nonnegative(args[0])
        return op in ("I", "KL", "L", "pi", "e", "abs", "sqrt", "exp", "indicator", "h", "kl", "cosh", "erfc")

    def _ways(self, node: Node) -> list[_Way]:
        """The best first."""
        if node not in self._known_ways:
            # A family has a part for each subset size, and they share one allowance.
            cheap = CHEAP / max(1, self._problem.n / 4) if node.op == "subsets" else CHEAP
            ways = [self._from_meaning(node)._replace(handicap=cheap / 10)]
            for engine, part, m in self._offers.of(node) if node.op in (*_AVERAGES, *BINDERS) else ():
                with suppress(Skipped):
                    if (plan := engine.plan(part, m)) is not None:
                        ways.append(
                            _Way({node: (plan.seconds, plan.method)}, plan.run, cheap * (engine in self._floats))
                        )
            self._known_ways[node] = sorted(ways, key=lambda way: seconds(way.work) + way.handicap)
        return self._known_ways[node]

    def _from_meaning(self, node: Node) -> _Way:
        op, args = node.op, node.args
        if op in ("num", "L"):
            return _Way({}, lambda: Value.of(node.data if op == "num" else self._problem.width))
        if op == "named":
            return self._named(self._planner.find(node.data))
        if op in _AVERAGES:
            return _Way(self._meaning.work(node), partial(self._meaning.value, node))
        if op in BINDERS:
            return self._binder(node)
        own: Work = {node: (1e-4, "")}
        return _Way(reduce(or_, map(self.work, args), own), lambda: self.operation(node)(*map(self.value, args)))

    def _named(self, quantity: Quantity) -> _Way:
        if quantity.compute is not None:
            plan = self._planner.plan(quantity)
            return _Way({quantity: (plan.seconds, plan.method)}, plan.run)
        tree = self._planner.tree(quantity)
        return _Way(self._planner.inside(quantity, partial(self.work, tree)), partial(self.value, tree))

    def _binder(self, node: Node) -> _Way:
        found, apply = terms(node, self._problem.n, self.whole), self.arithmetic.apply
        if found.count and is_symmetric(node) and self._problem.learner.order_free:
            first, times = found.ends[0], Value.of(int(found.count) if node.op == "pairs" else 1)
            return _Way(self.work(first), lambda: apply("*", times, self.value(first)))

        def run() -> Value:
            values = [self.value(term) for term in found]
            if node.op == "prod":
                return reduce(partial(apply, "*"), values, ONE)
            weight = fmpq(1, len(values) if node.op in ("avg", "subsets") else 1)
            return self.arithmetic.weighted([weight] * len(values), values)

        ends = [self.work(end) | {(node, k): (1e-4, "")} for k, end in enumerate(found.ends)]
        return _Way(repeated(node, found.count, ends), run)
