"""Points that break a claim about numbers, and points that meet its givens. The kernel has checked each one.

Effort 0 takes some 20 ms and effort 1 about half a second. Effort 2 goes on until time is up, or a few seconds.
"""

from dataclasses import replace

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.limits import Rejected
from symbolic.kernel.terms import FALSE, random_variables
from symbolic.kernel.types import REAL
from symbolic.kernel.verdicts import Proof
from symbolic.refuters.points.search import Search
from symbolic.system.budget import Stuck


def counterexample(claim: Claim, effort: int) -> Proof:
    """A proof by the method `counterexample` or `no-value`, or `Stuck`."""
    numbers = all(x.type == REAL for x in claim.variables) and not claim.types and not random_variables(claim.formulas)
    if not numbers or claim.large is not None:
        raise Stuck("a single point can refute only a claim about all values of some numbers")
    try:
        proof = Search(claim, effort).run()
    except Rejected as error:  # a limit of the kernel, such as the size of a number
        raise Stuck(str(error)) from error
    if proof is None:
        raise Stuck("no point was found that meets the givens and breaks the claim")
    return proof


def example(claim: Claim, effort: int) -> Instance:
    """A point that meets the givens, or `Stuck`. For a large variable, put its threshold among the givens."""
    try:
        return counterexample(replace(claim, conclusion=FALSE, large=None), effort).witness or Instance()
    except Stuck as error:
        raise Stuck("no point was found that meets the givens") from error
