"""Tells givens that contradict each other from givens about a variable that was called `e` or `pi`."""

import dataclasses
from contextlib import suppress

from symbolic.kernel.claims import Claim
from symbolic.kernel.limits import Rejected
from symbolic.kernel.terms import Term, fresh, make, replace, subterms
from symbolic.kernel.types import REAL
from symbolic.kernel.verdicts import Proof
from symbolic.language.syntax.constants import variable_or_constant
from symbolic.language.syntax.vocabulary import CONSTANTS
from symbolic.settling.attempts import Search
from symbolic.system.budget import Stuck, counted, limited, remaining

_SECONDS = 2


def variable_meant(claim: Claim) -> str | None:
    """For a claim whose givens cannot be met: why it is refused, unless no value of its constants would help."""
    # Nobody takes the base of `e^x` for a variable.
    kept = {t: t for t in subterms(claim.given) if t.op == "^" and t.args[0].op == "e" and (t.free or t.loose)}
    free: dict[Term, Term] = {make(name): fresh(f"{name}_0", REAL, claim.variables) for name in CONSTANTS}
    given = tuple(replace(formula, kept | free) for formula in claim.given)
    used = {constant: name for constant, name in free.items() if any(name in formula.free for formula in given)}
    if not used:
        return None
    variables = (*claim.variables, *used.values())
    if _contradictory(dataclasses.replace(claim, conclusion=make("<", 1, 0), given=given, variables=variables)):
        return None
    name = next(iter(used)).op
    return f"the givens contradict each other if {name} is the constant, so {variable_or_constant(name)}"


def _contradictory(claim: Claim) -> bool:
    with counted(_SECONDS):
        for attempt in Search(claim).attempts():
            with suppress(Stuck, Rejected), limited(attempt.share * remaining()):
                if isinstance(proof := attempt.run(), Proof):
                    return proof.method == "contradiction"
    return False
