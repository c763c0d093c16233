"""What Theorem III.1 and its proof say of the construction, by enumeration at small sizes."""

from collections.abc import Mapping
from fractions import Fraction

from flint import fmpq

from symbolic.kernel.terms import Term, conjunction, eq, implies
from symbolic.kernel.verdicts import Proof
from symbolic.language.functions import absolute, at_least, binomial, differs, indicator, log, series
from symbolic.language.probability import STANDARD, Z, average, i, n, size
from symbolic.provers.entries import Built, Entries
from symbolic.provers.steps.statements import stated
from symbolic.theorems.crosschecks import finite
from symbolic.theorems.crosschecks.partition import construction, quarter_loss
from symbolic.theorems.measurements import Simulated, measure
from symbolic.theorems.samplewise import partition_problem as problem
from symbolic.theorems.samplewise.partition_problem import BLOCKS, block, distinct, j, label, members, parity, xor
from symbolic.theorems.samplewise.supersample_bounds import BOUNDS

ENTRIES = Entries()
E, Pr, I, surely = STANDARD.E, STANDARD.Pr, STANDARD.I, STANDARD.surely
S, W, R, r, gap = STANDARD.S, STANDARD.W, STANDARD.R, STANDARD.r, STANDARD.gap

_THEOREM = "samplewise/thm-III.1"
_QUARTER = fmpq(1, 4)
_ONE_SIDED, _TWO_SIDED = Pr(at_least(gap, _QUARTER)), Pr(at_least(absolute(gap), _QUARTER))

_RUN = construction(2, 3)
_REACHES = finite.gap_at_least(Fraction(1, 4))
_RISKS = {
    "E R": Simulated(E(R), finite.experiment(_RUN, finite.population_risk)),
    "E r_S": Simulated(E(r), finite.experiment(_RUN, finite.empirical_risk)),
}
_UPPER_TAIL = {"P(R - r_S >= 1/4)": Simulated(_ONE_SIDED, finite.experiment(_RUN, _REACHES))}
_DUPLICATES = {"P(duplicates)": Simulated(1 - Pr(distinct(S)), finite.experiment(_RUN, finite.duplicates))}


def _enumerated(
    conclusion: Term | str,
    quantities: Mapping[str, Term | Simulated],
    method: str = "derivation",
    d: int = 3,
    loss: Term = problem.PARITY_LOSS,
) -> Built:
    instance = problem.instance(2, d, loss)
    if isinstance(conclusion, str):
        conclusion = stated(
            f"given setting standard with any loss; given setting listed_construction; {conclusion}"
        ).conclusion
    evidence = measure(instance, f"n = 2, d = {d}", quantities)
    return Built(problem.claim_about(instance, conclusion), Proof(method), evidence)


@ENTRIES.add(
    "samplewise/thm-III.1-a/n2-d3",
    "Theorem III.1(a), one instance",
    "at n = 2, d = 3, the KL is log 7 with probability 7/8",
    of="samplewise/thm-III.1-a",
    note="This is the value at one size. That it grows with d is a separate claim.",
)
def divergence_is_large() -> Built:
    conclusion = """(forall w in H: P_W[w] = 1/size(H))
        and Pr(distinct(S) => D(Q[S], P_W) = log(binomial(size(Z) - 1, n - 1))) = 1 and Pr(distinct(S)) = 7/8"""
    value = log(binomial(size(Z) - 1, n - 1))
    return _enumerated(conclusion, {"KL without duplicates": value, "I(W; S)": I(W, S), **_DUPLICATES})


@ENTRIES.add(
    "samplewise/thm-III.1-b/n2-d3",
    "Theorem III.1(b), one instance",
    "at n = 2, d = 3, W is independent of each example",
    of="samplewise/thm-III.1-b",
    note="Independence is stated as a mutual information of exactly 0.",
)
def independent_of_each_example() -> Built:
    return _enumerated("forall i in N: I(W; Z[i]) = 0", {"mean of I(W; Z_i)": average(i, I(W, S(i)))})


@ENTRIES.add(
    "samplewise/thm-III.1-c/n2-d3",
    "Theorem III.1(c), one instance",
    "at n = 2, d = 3, the expected gap is 0: both risks are 4/7",
    of="samplewise/thm-III.1-c",
)
def expected_gap_is_zero() -> Built:
    return _enumerated(
        "E(R - r_S) = 0 and E(R) = E(r_S) and E(r_S) = 4/7",
        {"E(R - r_S)": Simulated(E(gap), finite.experiment(_RUN, finite.gap)), **_RISKS},
    )


@ENTRIES.add(
    "samplewise/risks-half/n2-d3",
    "after (14)",
    "at n = 2, d = 3, the expected risks are 1/2",
    of="samplewise/thm-III.1-c",
    note="The claim asks only that one of the two be 1/2. Both are 4/7, so (c), which needs them equal, is unharmed.",
)
def risks_are_half() -> Built:
    return _enumerated("E(r_S) = 1/2 or E(R) = 1/2", _RISKS, "counterexample")


@ENTRIES.add(
    "samplewise/thm-III.1-d/n2-d3",
    "Theorem III.1(d), for the printed loss",
    "at n = 2, d = 3, the gap is at least 1/4 with probability at least 1/2",
    of="samplewise/thm-III.1-d",
    note="The probability is 12/35. This is about the printed construction at one size: the proof takes d large, and "
    "the theorem asks only that some construction exist. See the two-sided and repaired variants.",
)
def one_sided() -> Built:
    return _enumerated("Pr(R - r_S >= 1/4) >= 1/2", _UPPER_TAIL, "counterexample")


@ENTRIES.add(
    "samplewise/thm-III.1-d/two-sided/n2-d3",
    "Theorem III.1(d), two-sided",
    "at n = 2, d = 3, the absolute gap is at least 1/4 with probability 24/35",
    of="samplewise/thm-III.1-d",
    note="The printed event has no absolute value. This is the event that the last line of the proof leads to.",
)
def two_sided() -> Built:
    both_tails = finite.experiment(_RUN, finite.gap_at_least(Fraction(1, 4), two_sided=True))
    return _enumerated(
        "Pr(R - r_S >= 1/4) = 12/35 and Pr(abs(R - r_S) >= 1/4) = 24/35 and Pr(abs(R - r_S) >= 1/4) >= 1/2",
        {**_UPPER_TAIL, "P(|R - r_S| >= 1/4)": Simulated(_TWO_SIDED, both_tails)},
    )


@ENTRIES.add(
    "samplewise/thm-III.1-d/repaired/n2-d3",
    "Theorem III.1(d), repaired",
    "at n = 2, d = 3, with another loss, (c) and (d) hold as printed",
    of="samplewise/thm-III.1-d",
    note="In place of (12), the loss is 1 on the first quarter of the blocks. The learner is the same, and (a) and (b) "
    "do not involve the loss.",
)
def repaired() -> Built:
    simulated = Simulated(_ONE_SIDED, finite.experiment(construction(2, 3, quarter_loss), _REACHES))
    return _enumerated(
        "E(R - r_S) = 0 and Pr(R - r_S >= 1/4) >= 1/2", {"P(R - r_S >= 1/4)": simulated}, loss=problem.QUARTER_LOSS
    )


@ENTRIES.add(
    "samplewise/thm-III.1/g2/n2-d3",
    "after Theorem III.1",
    "at n = 2, d = 3, the expected squared gap is at least 1/16",
    of=_THEOREM,
)
def squared_gap_is_large() -> Built:
    simulated = Simulated(E(gap**2), finite.experiment(_RUN, finite.gap_squared))
    return _enumerated("E((R - r_S)^2) >= 1/16", {"E(R - r_S)^2": simulated})


@ENTRIES.add(
    "samplewise/eq-13-15/n2-d3",
    "(13)-(15)",
    "at n = 2, d = 3, both risks are the printed sums of parities",
    of=_THEOREM,
    note="As in the paper, (13) and (15) are about training sets without duplicates.",
)
def risks_as_parities() -> Built:
    part, own = block(label, W, j), xor(parity, members(S))
    every = series(xor(parity, part), j, 0, BLOCKS - 1)
    others = series(indicator(differs(part, members(S))) * xor(parity, part), j, 0, BLOCKS - 1)
    parts = [
        implies(distinct(S), eq(r, own)),
        eq(R, every / BLOCKS),
        implies(distinct(S), eq(R, n / size(Z) * own + n / size(Z) * others)),
    ]
    return _enumerated(conjunction(map(surely, parts)), _RISKS)


@ENTRIES.add(
    "samplewise/sec-IV/vanish/n2-d2",
    "Section IV",
    "at n = 2, d = 2, the bounds (17), (19) and (20) are 0 on the construction",
    of=_THEOREM,
)
def bounds_vanish() -> Built:
    bounds = {f"({number})": BOUNDS[number] for number in (17, 19, 20)}
    return _enumerated(conjunction(eq(bound, 0) for bound in bounds.values()), bounds, d=2)
