"""Induction on an integer variable: the term at k + 1 is at least a positive multiple of the term at k."""

from contextlib import suppress
from functools import partial

from symbolic.kernel.terms import Term, fn
from symbolic.kernel.theorem import Theorem
from symbolic.provers.context import Context
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.sums.estimates import as_products
from symbolic.provers.sums.recurrences import Recurrence, exceptions, recurrences, sound, starts
from symbolic.provers.sums.shapes import counts, integer_variables, parts_of, recurs
from symbolic.provers.sums.steps import ascending, peeled
from symbolic.system.budget import Stuck

LEAST_DEPTH = 5
MAX_TRIED = 3


def _follow(goal: Goal, n: Term, start: Term, recurrence: Recurrence, count: int) -> Theorem:
    def beyond(context: Context, formula: Term) -> Theorem:
        first, scale = context.algebra.tidy(start + count), fn(recurrence.k, recurrence.scale)
        return ascending(context, fn(n, goal.term), first, n, formula.op, partial(as_products, by=goal.prove), scale)

    return peeled(goal.context, n, start, count, goal.formula, goal.prove, beyond)


def _induction(goal: Goal, nested: bool) -> Theorem:
    """A `nested` induction has a step that still holds a sum or a factorial."""
    plans = []
    for n in integer_variables(goal) if goal.depth >= LEAST_DEPTH else ():
        for start in starts(goal.context, n) if recurs(goal.term, n) else ():
            for recurrence in recurrences(goal.context, goal.term, n, start):
                if counts(recurrence.change) != nested:
                    continue
                count = exceptions(recurrence.context, sound(recurrence, goal.strict), recurrence.k, start)
                if count is not None:
                    plans.append((n, start, recurrence, count))
    for plan in sorted(plans, key=lambda plan: plan[3] > 0)[:MAX_TRIED]:
        with suppress(Stuck):
            return _follow(goal, *plan)
    raise Stuck("no induction works")


@method(6)
def by_induction(goal: Goal) -> Theorem:
    if not counts(goal.term):
        raise Stuck("nothing is counted")
    return _induction(goal, nested=False)


@method(10)
def by_nested_induction(goal: Goal) -> Theorem:
    if not counts(goal.term) or parts_of(goal.term, "binomial"):
        raise Stuck("nothing is counted, or a binomial coefficient may be zero")
    return _induction(goal, nested=True)


@method(32)
def by_induction_on_exponent(goal: Goal) -> Theorem:
    """Only for a base that stays the same: otherwise the step is no simpler than the goal."""
    powers = [atom for atom in goal.atoms.values() if atom.op in ("exp", "^")]
    if counts(goal.term) or not any(_fixed_base(goal, atom, n) for atom in powers for n in integer_variables(goal)):
        raise Stuck("no integer is an exponent")
    return _induction(goal, nested=False)


def _fixed_base(goal: Goal, atom: Term, n: Term) -> bool:
    algebra = goal.context.algebra
    return n in atom.args[-1].free and n not in algebra.tidy(fn(n, atom.args[-1])(n + 1) - atom.args[-1]).free
