"""Under a time limit, parts of a search are tried again with more time. This keeps what each try found.

With no time limit nothing is kept, so that one proof cannot depend on those made before it.
"""

import math
import threading
from collections.abc import Callable

from symbolic.kernel.terms import Term
from symbolic.kernel.theorem import Theorem
from symbolic.provers.context import Context
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import LAST_RESORT, Method
from symbolic.system.budget import Stuck, cuts, is_timed, remaining

MAX_KEPT = 5000


class _Kept(threading.local):
    def __init__(self) -> None:
        self.proved: dict[Term, list[Theorem]] = {}
        self.failed: dict[tuple[Term, frozenset[Term]], tuple[int, str]] = {}
        self.useless: dict[tuple[Method, Term, Term | None, frozenset[Term]], float] = {}


_KEPT = _Kept()


def forget() -> None:
    _KEPT.proved.clear()
    _KEPT.failed.clear()
    _KEPT.useless.clear()


def remembered(context: Context, formula: Term, depth: int, solve: Callable[[Context, Term, int], Theorem]) -> Theorem:
    if remaining() == math.inf:
        return solve(context, formula, depth)
    if len(_KEPT.proved) + len(_KEPT.failed) > MAX_KEPT:
        forget()
    if formula in _KEPT.proved:
        hypotheses = frozenset[Term]().union(*(fact.hypotheses for fact in context.facts.values()))
        for theorem in _KEPT.proved[formula]:
            if theorem.hypotheses <= hypotheses:
                return theorem
    key, before = (formula, frozenset(context.facts)), cuts()
    if key in _KEPT.failed and _KEPT.failed[key][0] >= depth:
        raise Stuck(_KEPT.failed[key][1])
    try:
        theorem = solve(context, formula, depth)
    except Stuck as error:
        if cuts() == before and remaining() > 0:
            _KEPT.failed[key] = (depth, str(error))
        raise
    _KEPT.proved.setdefault(formula, []).append(theorem)
    return theorem


def applied(rank: int, method: Method, goal: Goal) -> Theorem:
    """A goal that ran out of time is tried again, but not by the methods that had failed within theirs."""
    if not is_timed():
        return method(goal)
    key, before = (method, goal.formula, goal.written, frozenset(goal.context.facts)), cuts()
    if _KEPT.useless.get(key, -math.inf) >= goal.depth:
        raise Stuck("this method has failed here before")
    try:
        return method(goal)
    except Stuck:
        if cuts() == before and remaining() > 0:
            _KEPT.useless[key] = math.inf if rank >= LAST_RESORT else goal.depth
        raise
