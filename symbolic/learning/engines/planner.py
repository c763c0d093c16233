"""Chooses how to compute each quantity of a problem, and says beforehand what that will cost."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cached_property, partial
from math import inf
from typing import Any, TypeVar

from flint import fmpq

from symbolic.kernel.limits import TooLarge
from symbolic.kernel.terms import Term
from symbolic.learning.catalogue import entries as catalogue
from symbolic.learning.catalogue.later import Marginals
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.engines.arithmetic import Arithmetic, Undecided
from symbolic.learning.engines.by_types import ByTypes
from symbolic.learning.engines.engine import Engine, Plan
from symbolic.learning.engines.listing.meaning import Meaning
from symbolic.learning.engines.parts import at_size, normal
from symbolic.learning.engines.plain import MemoriserForms, PartitionForms, Plain
from symbolic.learning.engines.ways import CHEAP, Ways
from symbolic.learning.engines.work import seconds
from symbolic.learning.formulas import formula
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import Skipped, Value, working_precision

MAX_NESTING = 24
"""How long a chain of quantities that name each other may be."""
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
        self._ways = Ways(self, self.engines, self.engines[len(exact) :], Arithmetic())
        self._terms: dict[str, Term] = {}
        self._computed: dict[Quantity, tuple[Value, str]] = {}
        self._open: list[str] = []

    def find(self, name: str) -> Quantity:
        found = self._extra.get(name) or catalogue.find(name)
        if found is None:
            raise BadDefinition(f"no quantity is called {name}")
        return found

    def plan(self, quantity: Quantity) -> Plan:
        if quantity.compute is None:
            return self.inside(quantity, lambda: self._plan(self.term_of(quantity)))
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

    def expression(self, term: Term) -> Plan:
        """For a term that is not random."""
        with _evaluating():
            return self._plan(normal(term, self.problem.n))

    def worst_outcome(self, sides: Sequence[Term], badness: Callable[..., float]) -> tuple[list[Value], dict[str, Any]]:
        """The values of random terms, and the outcome, where `badness` of those values is greatest."""
        with _evaluating():
            terms = [normal(term, self.problem.n) for term in sides]
            return Meaning(self.problem, self._cancelling).worst_outcome(terms, badness)

    def term_of(self, quantity: Quantity) -> Term:
        if quantity.formula is None:
            raise BadDefinition(f"{quantity.name} has no formula")
        if quantity.formula not in self._terms and (found := catalogue.family_of(quantity)):
            self._terms[quantity.formula] = at_size(*found, self.problem.n)
        return self._read(quantity.formula)

    def _read(self, text: str) -> Term:
        if text not in self._terms:
            self._terms[text] = normal(formula(text), self.problem.n)
        return self._terms[text]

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

    def _plan(self, term: Term) -> Plan:
        with _evaluating():
            if len(self._open) <= 1:
                self._ways.forget_estimates()
            work = self._ways.work(term)
        methods = sorted({method for _, method in work.values() if method})
        return Plan(seconds(work), partial(self._run, term, seconds(work)), ", ".join(methods) or "arithmetic")

    @cached_property
    def _cancelling(self) -> Ways:
        return Ways(self, [], [], Arithmetic(cancels=True))

    def _run(self, term: Term, estimate: float) -> Value:
        if estimate == inf:
            raise Skipped("there are too many outcomes or terms to list")
        with _evaluating():
            try:
                value = self._ways.value(term)
            except Undecided:
                if not self._can_cancel(term):
                    raise
                return self._cancelling.value(term)
            if _looks_rational(value):
                with suppress(Skipped):
                    if self._can_cancel(term) and (again := self._cancelling.value(term)).exact is not None:
                        return again
            return value

    def _can_cancel(self, term: Term) -> bool:
        """Whether a second evaluation, with exact logarithms, is cheap."""
        return seconds(self._cancelling.work(term)) <= CHEAP


@contextmanager
def _evaluating() -> Iterator[None]:
    try:
        with working_precision():
            yield
    except (RecursionError, TooLarge):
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
