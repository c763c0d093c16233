"""A sum or product that only approaches its bound: induction works once an estimate of its tail is added."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from flint import fmpq

from symbolic.kernel.terms import ZERO, Term, fn, make, num, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import maximum
from symbolic.numerics.numeric import Point
from symbolic.provers.context import Context
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.signs import require
from symbolic.provers.sums.estimates import weight
from symbolic.provers.sums.recurrences import FAR, Recurrence, recurrences, starts
from symbolic.provers.sums.steps import ascending, peeled
from symbolic.system.budget import Stuck, tick

MAX_PEELED = 100
MAX_ORDER = 8
MAX_TRIED = 3
DISTANT = 2**30


def _near(value: float, denominator: int) -> fmpq:
    return fmpq(*Fraction(value).limit_denominator(denominator).as_integer_ratio())


def _tails(k: Term, loss: Term) -> Iterator[Term]:
    """Terms in k that may exceed all that is lost from k on."""
    here, further = (Point({k: fmpq(at)}, 512).of(loss).log() for at in (DISTANT, 2 * DISTANT))
    order = float(here - further) / math.log(2) - 1
    if any(part.op == "^" and part.args[0] is num(-1) for part in subterms([loss])):
        yield maximum(loss, 0)  # where signs alternate, each loss is made good by the next gain
    if 0.01 < order < MAX_ORDER and abs(float(p := _near(order, 100)) - order) < 1e-5:
        size = math.exp(float(here) + (float(p) + 1) * math.log(DISTANT)) / float(p)
        yield from ((k + shift) * loss / num(p) for shift in range(2, 5) if p.q == 1)  # exact for 1/(k (k + 1) ...)
        for c in (_near(size, 1000), _near(1.1 * size, 1000), _near(2 * size, 1000)):
            yield from (num(c) / (k + num(shift)) ** num(p) for shift in (0, 1, fmpq(1, 2)))
    for c in (fmpq(1), fmpq(3, 2), fmpq(2), fmpq(4), fmpq(16)):
        yield num(c) * (loss if order >= MAX_ORDER else (k + 1) * loss)


def _plans(term: Term, n: Term, start: int, recurrence: Recurrence) -> Iterator[tuple[int, Term]]:
    """How many values to leave out, and the tail that makes the induction work from there."""
    _, k, scale, change = recurrence
    points = [Point({n: fmpq(start + i), k: fmpq(start + i)}) for i in (*range(MAX_PEELED), *FAR)]
    for tail in _tails(k, -change):
        step, good = change + scale * tail - fn(k, tail)(k + 1), None
        for count, point in reversed(list(enumerate(points))):
            tick()
            if point.sign(step) < 0 or point.sign(tail) < 0 or not point.of(step).is_finite():
                break
            good = count
        for count in range(MAX_PEELED if good is None else good, MAX_PEELED):
            if points[count].sign(term - tail) >= 0:
                yield count, fn(k, tail)
                break


def _follow(goal: Goal, size: Term, start: Term, recurrence: Recurrence, count: int, tail: Term) -> Theorem:
    (n,) = goal.variables
    stronger, scale = fn(n, goal.term / size - tail(n)), fn(recurrence.k, recurrence.scale)

    def beyond(context: Context, formula: Term) -> Theorem:
        facts = [goal.prove(context, make(formula.op, 0, tail(n))), require(context, ZERO < size)]
        facts.append(ascending(context, stronger, num(start.data + count), n, "<=", goal.prove, scale))
        return context.sign(formula, size * (stronger(n) + tail(n)), facts)

    return peeled(goal.context, n, start, count, goal.formula, goal.prove, beyond)


@method(8)
def by_tail(goal: Goal) -> Theorem:
    ranges = [index for index, atom in goal.atoms.items() if atom.op in ("series", "product")]
    if not ranges or len(goal.variables) != 1:
        raise Stuck("this is not a sum or a product in one variable")
    (n,), (_, size) = goal.variables, weight(goal, ranges[0])
    for start in starts(goal.context, n):
        for recurrence in list(recurrences(goal.context, goal.term / size, n, start))[:1] if not start.free else ():
            plans = _plans(goal.term / size, n, int(start.data), recurrence)
            for plan in sorted(plans, key=lambda plan: plan[0] // 25)[:MAX_TRIED]:
                with suppress(Stuck):
                    return _follow(goal, size, start, recurrence, *plan)
    raise Stuck("no estimate of the tail works")
