"""Reads a range of integers off the conditions on an index."""

from collections.abc import Sequence

from symbolic.kernel.terms import Term, conjunction, conjuncts, opened
from symbolic.kernel.types import REAL
from symbolic.language.functions import between, both, integer
from symbolic.provers.moves.topics.chances import tidy
from symbolic.provers.moves.topics.series import Series


def count(series: Series) -> Term:
    return tidy(series.last - series.first + 1)


def confined(k: Term, conditions: Sequence[Term]) -> tuple[Series, Term] | None:
    """The range to which the conditions confine k, and what else they say."""
    ends: dict[int, Term] = {}
    others = []
    for condition in conditions:
        side = condition.args.index(k) if condition.op in ("<", "<=") and k in condition.args else None
        if side is not None and side not in ends and k not in (end := condition.args[1 - side]).free:
            ends[side] = end if condition.op == "<=" else tidy(end + 2 * side - 1)
        elif condition is not integer(k):
            others.append(condition)
    return (Series(ends[1], ends[0]), conjunction(others)) if len(ends) == 2 and integer(k) in conditions else None


def range_of(top: Term) -> Series | None:
    """Of a supremum over the integers from one end to the other."""
    k, condition = opened(top.args[1])
    found = confined(k, conjuncts(condition)) if k.type == REAL else None
    return found[0] if found and condition is both(integer(k), between(found[0].first, k, found[0].last)) else None
