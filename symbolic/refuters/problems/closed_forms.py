"""Structured learners too large to list, on which a claim is evaluated by the closed forms of `bounds`.

The kernel cannot check one, so none refutes anything. They keep a false rate, such as `[gap_squared] <= 10/n`, from
passing as a survivor.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from symbolic.kernel.terms import Term
from symbolic.learning.engines.arithmetic import Arithmetic
from symbolic.learning.engines.engine import Plan
from symbolic.learning.engines.parts import Offers, normal
from symbolic.learning.engines.plain import MemoriserForms, PartitionForms
from symbolic.learning.engines.shapes import AVERAGES, BINDERS, Shape, is_random, shape
from symbolic.learning.problems.learners import Lazy, Partition
from symbolic.learning.problems.problem import Problem
from symbolic.learning.problems.structured import Memoriser
from symbolic.learning.values import Skipped, Value, working_precision
from symbolic.refuters.problems.restrictions import ANY, Restrictions

_MEMORISER_N, _POINTS = (2, 4, 8, 16, 50, 200), 2**14
_PARTITION_N, _D = (2, 4, 8, 16, 64, 256), 16
_MOST_SECONDS = 0.1
"""For one part, by the engine's estimate, which is the same on every machine."""


@dataclass(frozen=True)
class Giant:
    learner: Memoriser | Partition

    @property
    def n(self) -> int:
        return self.learner.n

    @property
    def symbols(self) -> int:
        return self.learner.points if isinstance(self.learner, Memoriser) else 1 << self.learner.d

    def problem(self) -> dict[str, Any]:
        size = {"points": self.symbols} if isinstance(self.learner, Memoriser) else {"d": self.learner.d}
        return {"n": self.n, "learner": {"kind": self.learner.kind, **size}}

    def breaks(self, relation: Term) -> bool | None:
        """None if a side has no value, or enclosures cannot tell the sides apart."""
        with suppress(Skipped), working_precision():
            return bool(self.evaluation(relation)().exact == 0)
        return None

    def evaluation(self, relation: Term) -> Callable[[], Value]:
        """Raises `Skipped` unless each part of the relation has a quick closed form."""
        unlisted: Sequence[Any] = Lazy(0, tuple)  # No closed form reads the losses or the prior.
        p = Lazy(self.symbols, lambda: (fmpq(1, self.symbols),) * self.symbols)
        problem = Problem(self.n, p, unlisted, (fmpq(0), fmpq(1)), unlisted, self.learner)
        offers, apply = Offers([PartitionForms(problem), MemoriserForms(problem)], self.n), Arithmetic().apply

        def made(term: Term) -> Callable[[], Value]:
            op, args, data = found = shape(term)
            if op in ("num", "n", "L"):
                return lambda: Value.of({"n": self.n, "L": 1}.get(op, data))
            if op in (*AVERAGES, *BINDERS):
                return _offered(offers, found).run
            parts = [*map(made, args)]
            if op == "if":
                return lambda: parts[1 if parts[0]().exact else 2]()
            return lambda: apply(op, *(part() for part in parts))

        if is_random(relation):
            raise Skipped("closed forms give only means")
        return made(normal(relation, self.n))


def _offered(offers: Offers, found: Shape) -> Plan:
    for _, plan in offers.of(found):
        if plan.seconds <= _MOST_SECONDS:
            return plan
    raise Skipped("a part has no quick closed form")


def giants(relation: Term, restrictions: Restrictions, least_n: int) -> list[Giant]:
    """Those of the class at which the relation has closed forms."""
    if restrictions.hypotheses[-1] < ANY[-1] or restrictions.hypotheses.start > _POINTS:
        return []
    points = min(_POINTS, restrictions.symbols[-1])
    learners: list[Memoriser | Partition] = [Memoriser(n, points, n) for n in _MEMORISER_N]
    if not restrictions.deterministic and not restrictions.interpolating:
        learners += [Partition(n, _D) for n in _PARTITION_N]
    found = []
    for giant in map(Giant, learners):
        allowed = giant.n in restrictions.n and giant.symbols in restrictions.symbols
        if allowed and giant.n >= least_n and giant.symbols >= restrictions.hypotheses.start:
            with suppress(Skipped):
                giant.evaluation(relation)
                found.append(giant)
    return found
