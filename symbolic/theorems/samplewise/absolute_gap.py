"""Section VI: if the empirical risk is never above the population risk, the absolute gap has a sample-wise bound."""

from symbolic.kernel.terms import ZERO, eq, forall, implies, num
from symbolic.language.functions import absolute, both, sqrt
from symbolic.language.probability import STANDARD, average, i
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import sigma
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.samplewise.expected_gap import FIRST, GIVEN, eq_1

ENTRIES = Theorems()
E, o, gap = STANDARD.E, STANDARD.outcome, STANDARD.gap
_possible = ZERO < STANDARD.weight(o)
_bound = average(i, sqrt(2 * sigma**2 * STANDARD.I(STANDARD.W, STANDARD.S(i))))


@ENTRIES.state(
    "samplewise/conclusion/abs",
    "Section VI",
    "if the empirical risk is never above the population risk, the absolute gap is the gap, and (1) bounds it",
    both(eq(E(absolute(gap)), E(gap)), E(absolute(gap)) <= _bound),
    [*GIVEN, forall(o, implies(_possible, STANDARD.r <= STANDARD.R))],
    example=FIRST.instance({sigma: num(1) / 2}),
    note="The paper says that sample-wise bounds then exist, and names none. We take (1), with its givens.",
)
def absolute_gap(P: Argument) -> None:
    with P.assuming(_possible):
        P.show(eq(absolute(gap), gap), by=P.show(STANDARD.r <= STANDARD.R))
    same = P.show(eq(E(absolute(gap)), E(gap)))
    P.calc(E(absolute(gap))).rewrite(same).le(absolute(E(gap))).le(_bound, by=eq_1)
    P.show(P.claim.conclusion)
