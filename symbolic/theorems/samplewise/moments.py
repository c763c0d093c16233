"""The scalar step in the remark on higher moments."""

from symbolic.kernel.claims import Claim
from symbolic.kernel.terms import Term
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import at_least, between, reals
from symbolic.provers.building import derived
from symbolic.provers.citing import library
from symbolic.provers.context import Context
from symbolic.provers.entries import Built, Entries
from symbolic.provers.scalar.auto import solve
from symbolic.provers.tactics import instance

ENTRIES = Entries()
g, k = reals("g k")


@ENTRIES.add(
    "samplewise/higher-moments/step",
    "end of Section V",
    "a higher power of a gap in [-1, 1] is at most its square",
    of="samplewise/higher-moments",
)
def higher_moments() -> Built:
    def prover(context: Context, goal: Term) -> Theorem:
        return solve(context.add(instance(context, library("power-of-small"), k, g, by=solve)), goal, 2)

    return derived(Claim(g**k <= g**2, (g, k), (between(-1, g, 1), at_least(k, 2)), (k,)), {g: 1, k: 3}, prover=prover)
