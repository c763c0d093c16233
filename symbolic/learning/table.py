"""The table of one problem: every selected quantity, beside the truth."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import count

from flint import fmpq

from symbolic.learning import results
from symbolic.learning.catalogue import tails
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.catalogue.selection import Selection
from symbolic.learning.catalogue.user_functions import fraction
from symbolic.learning.engines.planner import Planner
from symbolic.learning.engines.schedule import MEMBER_SHARE, SHARE, Budget
from symbolic.learning.problems.learners import Gibbs, Partition
from symbolic.learning.problems.problem import Problem
from symbolic.learning.results import TRUTHS, Bounds, Enclosure, Law, Row
from symbolic.learning.values import Skipped, Value, working_precision
from symbolic.system.fields import number, refuse, shown

Progress = Callable[[str, int, int], None]
"""Is told what starts now, how many quantities are done, and how many there are."""


def read_delta(delta: object) -> fmpq:
    found = number(delta, "delta")
    if not 0 < found < 1:
        refuse("delta", f"expected a probability strictly between 0 and 1, and found {shown(delta)}")
    return found


def tabulate(
    problem: Problem,
    only: Sequence[str] | None = None,
    define: Sequence[results.Quantity] = (),
    delta: object = results.DEFAULT_DELTA,
    budget: float = results.DEFAULT_BUDGET,
    certify: bool = False,
    laws: bool = True,
    progress: Progress = lambda *_: None,
) -> Bounds:
    """Raises `ValueError` for bad input. The tail's laws come with its quantities, unless `laws` is false."""
    if not isinstance(budget, int | float) or not budget > 0:
        refuse("budget", f"expected a positive number of seconds, and found {shown(budget)}")
    selection = Selection(problem, only, define, read_delta(delta))
    with Budget(budget) as allowed:
        work = _Work(selection, allowed, progress)
        work.compute(laws and any(name in selection.tails for name in selection.shown))
    with working_precision():
        truths = {
            target: abs(work.values[name]) if target == "abs(gap)" else work.values[name]
            for target, name in TRUTHS.items()
            if name in work.values
        }
        rows = {name: work.row(entry, truths) for name, entry in selection.shown.items()}
        enclosed = {target: _enclosure(value) for target, value in truths.items()}
    table = Bounds(rows, enclosed, _about(problem), fraction(selection.delta), work.laws, work.laws_skipped)
    return _certified(table, selection, work.values, progress) if certify else table


class _Work:
    def __init__(self, selection: Selection, budget: Budget, progress: Progress) -> None:
        self.selection, self.budget, self.progress = selection, budget, progress
        self.planner = Planner(selection.problem, [*selection.tails.values(), *selection.defined.values()])
        truths = sorted({TRUTHS[entry.bounds] for entry in selection.shown.values() if entry.bounds})
        self.entries = {name: selection.lookup(name) for name in truths} | selection.shown
        self.values: dict[str, Value] = {}
        self.methods: dict[str, str] = {}
        self.skipped: dict[str, Row] = {}
        self.laws: dict[str, Law] = {}
        self.laws_skipped: str | None = None

    def compute(self, laws: bool) -> None:
        """The truth, then what was asked for by name, then the rest with the families last; the cheapest first."""
        asked, stages = self.selection.asked, [list[Quantity]() for _ in range(4)]
        for name, entry in self.entries.items():
            stages[0 if name in TRUTHS else 1 if name in asked else 3 if "/m=" in name else 2].append(entry)
        for stage in stages:
            if laws and stage is stages[-1]:
                self._laws()
            for entry in sorted(stage, key=self._estimate):
                self._compute(entry)

    def _estimate(self, entry: Quantity) -> float:
        try:
            return self.budget.run(partial(self.planner.plan, entry)).seconds
        except Skipped:
            return math.inf

    def _share(self, name: str) -> float:
        if name in self.selection.asked:
            return 1
        size = int(name.partition("/m=")[2] or 0)
        return MEMBER_SHARE if 2 < size < self.selection.problem.n - 1 else SHARE

    def _compute(self, entry: Quantity) -> None:
        name = entry.name
        try:
            if reason := self.budget.run(partial(entry.skip, self.selection.problem)):
                self.skipped[name] = Row(name, skipped=reason, applies=False)
                return
            plan = self.budget.run(partial(self.planner.plan, entry))  # Again: shared work may be done by now.
            self.budget.admit(plan.seconds, self._share(name))
            wait = f" (about {plan.seconds:.0f} s)" if plan.seconds >= 2 else ""
            self.progress(name + wait, len(self.values) + len(self.skipped), len(self.entries))
            value = self.budget.run(plan.run)
            if not value.ball.is_finite() and not value.infinite:
                raise Skipped("no finite enclosure was found; it may have no value")
            self.values[name], self.methods[name] = value, plan.method
        except Skipped as skip:
            self.skipped[name] = Row(name, skipped=skip.reason)

    def _laws(self) -> None:
        try:
            found = self.budget.run(partial(tails.laws, self.selection.problem))
        except Skipped as skip:
            self.laws_skipped = skip.reason
            return
        for name, law in (("single_draw", found.single_draw), ("given_sample", found.given_sample)):
            self.laws[name] = tuple((_enclosure(value), _enclosure(chance)) for value, chance in law)

    def row(self, entry: Quantity, truths: dict[str, Value]) -> Row:
        name, bounds = entry.name, entry.bounds
        if name in self.values:
            value = self.values[name]
            holds = _at_least(value, truths[bounds]) if bounds in truths else None
            row = Row(name, _enclosure(value), holds=holds, method=self.methods[name])
        else:
            row = self.skipped[name]
        description = entry.description or entry.formula or ""
        return replace(row, bounds=bounds, description=description, kind=self.selection.kind(entry))


def _at_least(bound: Value, truth: Value) -> bool | None:
    if bound.exact is not None and truth.exact is not None:
        return bool(bound.exact >= truth.exact)
    return True if bound.ball >= truth.ball else False if bound.ball < truth.ball else None


def _enclosure(value: Value) -> Enclosure:
    return Enclosure(Decimal(value.lo), Decimal(value.hi), None if value.exact is None else fraction(value.exact))


def _about(problem: Problem) -> str:
    learner, size = problem.learner, len(problem.p)
    start = f"n = {problem.n}, {size} symbol{'s' * (size != 1)}"
    if isinstance(learner, Partition):
        return f"{start}, the partition learner with d = {learner.d}"
    size, (a, b) = problem.hypothesis_count, problem.range
    beta = f" with beta = {learner.beta}" if isinstance(learner, Gibbs) else ""
    return f"{start}, {size} hypothes{'i' if size == 1 else 'e'}s, loss in [{a}, {b}], {learner.kind} learner{beta}"


def _certified(table: Bounds, selection: Selection, values: dict[str, Value], progress: Progress) -> Bounds:
    from symbolic.language.writer import dumps
    from symbolic.learning.certificates import certify

    started = count()

    def report(name: str) -> None:
        progress(f"replaying {name}", next(started), len(values))

    stated = {entry: values[name] for name, entry in selection.shown.items() if name in values}
    found = certify(selection.problem, stated, selection.lookup, report)
    rows = {
        name: replace(row, replayed=name in found.replayed, not_replayed=found.left_out.get(name))
        for name, row in table.items()
    }
    return replace(table, rows=rows, certificate=dumps(found.document) + "\n" if found.document else None)
