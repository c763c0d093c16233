"""Lemmas about integers that simplification itself rests on, so their proofs are spelled out."""

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.logic import logic
from symbolic.kernel.scalar import compute
from symbolic.kernel.terms import ZERO, Term, num, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Proof
from symbolic.language.functions import factorial
from symbolic.provers.context import Context
from symbolic.provers.entries import Built, Entries
from symbolic.provers.tactics import induction, instance

ENTRIES = Entries()
n = var("n")


@ENTRIES.add("library/factorial-positive", "Factorials", "a factorial is at least 1")
def factorial_positive() -> Built:
    claim = Claim(1 <= factorial(n), (n,), (ZERO <= n,), (n,))

    def step(context: Context, goal: Term) -> Theorem:
        k = goal.args[1].args[0].args[0]
        return context.sign(goal, (k + 1) * factorial(k) - 1, equations=[instance(context, "factorial-next", k)])

    context = Context().assuming(*claim.hypotheses)
    result = induction(context, n, 0, claim.conclusion, lambda _, goal: compute(goal), step)
    whole = logic(claim.goal, [result, *context.facts.values()])
    return Built(claim, Proof("derivation", [whole], Instance({n: num(0)})))
