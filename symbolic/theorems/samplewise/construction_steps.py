"""The steps about real numbers in the proof of Theorem III.1, and in what the paper draws from it."""

import sympy as sp

from symbolic.kernel.claims import Claim
from symbolic.kernel.terms import Term, eq, fn, num, replace
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import both, log, reals
from symbolic.language.reading import read_claim
from symbolic.numerics.sympy_bridge import to_term
from symbolic.provers.building import derived, refuted
from symbolic.provers.context import Context
from symbolic.provers.entries import Built, Entries
from symbolic.provers.scalar.auto import solve
from symbolic.provers.tactics import substituted
from symbolic.theorems import evidence
from symbolic.theorems.derivations import construction, partition
from symbolic.theorems.scalar_steps import plain_step, regardless, step

ENTRIES = Entries()

k, m, R, r, n, d, one_sided = reals("k m R r n d one_sided")
_HALF = num(1) / 2
_RISKS = ("1/4 <= R <= 3/4", "r*(1 - r) = 0")
_RISKS_NOTE = "R is the population risk, and r is the empirical risk, which is 0 or 1 on a sample without duplicates."


@ENTRIES.add(
    "samplewise/variance/step",
    "after (15)",
    "the variances and covariances add up to at most n/(4N) + delta",
    of="samplewise/variance",
    note="This is the display's inequality, not its equality. k is N/n, V is the variance of one parity, m is its "
    "mean, and c is the covariance of two, which Lemma 1 bounds.",
)
def variance() -> Built:
    given = ["2 <= k", "0 <= V <= 1/4", "0 < delta", "0 <= m <= 1", "c <= delta*m^2"]
    conclusion = "(k - 1)*V/k^2 + (k - 1)*(k - 2)*c/k^2 <= 1/(4*k) + delta"
    return plain_step(conclusion, given, k=4, V="1/4", c=0, m="1/2", delta="1/4")


@ENTRIES.add(
    "samplewise/two-sided",
    "end of the proof of (d)",
    "a risk in [1/4, 3/4] is at least 1/4 away from 0 and from 1",
    of="samplewise/thm-III.1-d",
    note=_RISKS_NOTE,
)
def two_sided() -> Built:
    return plain_step("1/4 <= abs(R - r)", _RISKS, R="1/2", r=1)


@ENTRIES.add(
    "samplewise/two-sided/one-sided",
    "end of the proof of (d), one-sided",
    "a risk R in [1/4, 3/4] and a risk r of 0 or 1 have R - r >= 1/4, the event of (d)",
    of="samplewise/thm-III.1-d",
    note=f"{_RISKS_NOTE} This is about the step from the absolute value to (d), and not about the theorem.",
)
def without_absolute_value() -> Built:
    return refuted(read_claim("1/4 <= R - r", _RISKS), {R: _HALF, r: 1})


@ENTRIES.add(
    "samplewise/thm-III.1/g2",
    "after Theorem III.1, algebra",
    "if (c) and (d) hold, two conditional means of the gap put its mean square at 1/16 or more",
    of="samplewise/thm-III.1",
    note="P is the probability that the gap is at least 1/4, a is its mean on that event, and b its mean off it; a gap "
    "of mean 0 has P < 1. The left side is at most the expected squared gap by Jensen's inequality, which is not "
    "part of this certificate. (c) and (d) are premises here.",
)
def squared_gap() -> Built:
    given = ["1/2 <= P", "P < 1", "1/4 <= a", "P*a + (1 - P)*b = 0"]
    return plain_step("1/16 <= P*a^2 + (1 - P)*b^2", given, P="1/2", a="1/4", b="-1/4")


@ENTRIES.add(
    "samplewise/thm-III.1-d/n2",
    "Against the printed loss in (d), algebra",
    "for the construction at n = 2, the gap reaches 1/4 with probability < 1/2, whatever d is",
    of="samplewise/thm-III.1-d",
    note="There are k = 2^d/2 blocks, and one_sided is P(R - r_S >= 1/4). At n = 2 the empirical risk is 0 or 1, and "
    "the event needs it to be 0. The assumption bounds one_sided by the counting formula for that chance, 1 - E r_S.",
)
def pairs() -> Built:
    zero_risk = sp.factor(sp.combsimp(1 - construction.empirical_risk().subs(partition.n, 2)))
    claim = Claim(one_sided < _HALF, (k, one_sided), (k >= 1,), (k,), {"zero-risk": one_sided <= to_term(zero_risk)})
    forms = {"one_sided": construction.one_sided(), "P(r_S = 0)": zero_risk}
    values = [
        record for blocks in (2, 4, 8) for record in evidence.values(forms, {partition.n: 2, partition.k: blocks})
    ]
    records = {"derivation": evidence.derivation({"P(r_S = 0)": zero_risk}), "values": values}
    return derived(claim, {k: 4, one_sided: num(12) / 35}, evidence=records)


@ENTRIES.add(
    "samplewise/kl-large-d/difference",
    "proof of (a), line 5",
    "line 4 exceeds line 5 by log n, less at most n(n - 1)/(2^d - n + 1)",
    of="samplewise/kl-large-d",
    note="So as d grows the difference tends to log n, and the approximation is right to leading order in d.",
)
def large_d() -> Built:
    N = 2**d
    difference = n * log(N - n + 1) - (n - 1) * log(n) - log(N) - ((n - 1) * (d * log(2)) - n * log(n))
    conclusion = both(log(n) - n * (n - 1) / (N - n + 1) <= difference, difference <= log(n))

    def prover(context: Context, goal: Term) -> Theorem:
        logarithm = solve(context, eq(log(N), d * log(2)))
        facts = [context.facts[n >= 1], context.facts[n <= N]]
        pattern = fn(m, replace(goal, {d * log(2): m}))
        return substituted(regardless(facts, pattern(log(N)), N), logarithm, pattern)

    return step(conclusion, [n >= 1, n <= N], {n: 2, d: 10}, prover)
