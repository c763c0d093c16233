"""Inequalities beyond Shannon's: add one or two copies of variables, and solve the larger linear program."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, count
from typing import NamedTuple

from flint import fmpq

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.entropy import copy, copy_facts
from symbolic.kernel.logic import discharge
from symbolic.kernel.terms import Term
from symbolic.kernel.theorem import Theorem
from symbolic.provers.context import Context
from symbolic.provers.entropy import shannon
from symbolic.provers.entropy.basic import Basic, elemental
from symbolic.provers.entropy.forms import Form, Space, blocks_of, sets_of, unions
from symbolic.provers.entropy.program import Row, contradiction
from symbolic.system.budget import Stuck, tick

FEWEST = 4
"""For fewer variables, Shannon's inequalities are all that there are."""
MOST = {1: 6, 2: 5}
"""The most variables, for one copy and for two."""


class Step(NamedTuple):
    """Copy the blocks `originals` over the blocks `over`, given which the copies ignore all of `blocks`."""

    blocks: tuple[int, ...]
    originals: tuple[int, ...]
    over: tuple[int, ...]
    start: int
    """The first bit that is not in use."""

    @property
    def copies(self) -> tuple[int, ...]:
        found, bit = [], self.start
        for original in self.originals:
            found.append((1 << original.bit_count()) - 1 << bit)
            bit += original.bit_count()
        return tuple(found)

    @property
    def after(self) -> tuple[int, ...]:
        return (*self.blocks, *self.copies)

    @property
    def rows(self) -> list[Row]:
        apart = Basic(sum(self.copies), sum(self.blocks) - sum(self.over), sum(self.over))
        forms: list[Form] = [{key: fmpq(c) for key, c in apart.form.items()}]
        for old, new in zip(unions(self.originals)[1:], unions(self.copies)[1:], strict=True):
            forms += [{old | shared: fmpq(1), new | shared: fmpq(-1)} for shared in unions(self.over)]
        return [Row("=", form) for form in forms]


def _steps(blocks: tuple[int, ...], size: int, start: int) -> Iterator[Step]:
    for shared in range(2, len(blocks) - 1):
        for over in combinations(blocks, shared):
            for originals in combinations([block for block in blocks if block not in over], size):
                yield Step(blocks, originals, over, start)


def _plans(blocks: tuple[int, ...], copies: int, start: int) -> Iterator[list[Step]]:
    yield from ([step] for step in _steps(blocks, copies, start))
    if copies == 2:
        plans = [[s, t] for s in _steps(blocks, 1, start) for t in _steps(s.after, 1, sum(s.after).bit_length())]
        yield from sorted(plans, key=lambda plan: (plan[1].originals != plan[0].copies, len(plan[1].over)))


def prove(space: Space, facts: Sequence[Theorem], goal: Term, copies: int) -> Theorem:
    if goal.op not in ("<", "<=") or not sets_of([(denied := shannon.denial(space, goal)).form]):
        raise Stuck(f"{goal} is not a linear inequality between entropies")
    rows = [denied, *(shannon.row(space, fact.conclusion) for fact in facts if is_comparison(fact.conclusion))]
    blocks = tuple(blocks_of(sets_of(row.form for row in rows)))
    if FEWEST <= len(blocks) <= MOST[copies]:
        for plan in _plans(blocks, copies, len(space.names)):
            with suppress(Stuck):
                contradiction([*rows, *(row for step in plan for row in step.rows)], [elemental(plan[-1].after)])
                return _carried_out(space, facts, goal, plan)
            tick()
    raise Stuck("no copy helps")


def _carried_out(space: Space, facts: Sequence[Theorem], goal: Term, plan: Sequence[Step]) -> Theorem:
    if not plan:
        return shannon.prove(space, facts, goal)
    step, copies = plan[0], dict[str, str]()
    for name in (name for original in step.originals for name in space.members(original)):
        candidates = (f"{name}_{k}" if "_" not in name else f"{name}{k}" for k in count(1))
        copies[name] = next(new for new in candidates if new not in (*space.names, *copies.values()))
    larger, over = Space([*space.names, *copies.values()]), space.members(sum(step.over))
    others = space.members(sum(step.blocks) - sum(step.over) - sum(step.originals))
    formula, whole = copy_facts(copies, over, others), set(unions(step.after))
    new = [fact for part, fact in Context().assuming(formula).facts.items() if whole.issuperset(larger.sets([part]))]
    return copy(discharge(formula, _carried_out(larger, [*facts, *new], goal, plan[1:])), copies, over, others)
