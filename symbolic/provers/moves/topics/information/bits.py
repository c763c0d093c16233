"""Identities that hold for either value of a bit, such as the one that selects an example from its pair."""

from symbolic.kernel.logic import assume, discharge, logic
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import Term, fn, fresh, negation, replace
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL
from symbolic.provers.steps.rewriting import symmetric, truth_value
from symbolic.provers.steps.unfolding import spelled_out
from symbolic.provers.tactics import substituted

SELECTED = ["selected"]


def unselected(term: Term) -> Term:
    """With `T[i, J[i]]` for each example of the selected half."""
    return spelled_out(term, SELECTED)


def by_cases(identity: Term, bit: Term) -> Theorem:
    """By algebra, for each value if the thing is a bit. May raise `Rejected`."""
    if bit.type != BOOL:
        return algebra(identity, unfolding=SELECTED)
    plain, x = unselected(identity), fresh("x", BOOL, [identity, bit])
    pattern, cases = fn(x, replace(plain, {bit: x})), []
    for case in (bit, negation(bit)):
        value = symmetric(truth_value(assume(case)))
        cases.append(discharge(case, substituted(algebra(pattern(value.conclusion.args[0])), value, pattern)))
    return algebra(identity, logic(plain, cases), unfolding=SELECTED)
