"""(51), the bound on one cross term in the proof of Theorem A.2."""

import numpy as np

from symbolic.kernel.claims import Claim
from symbolic.kernel.terms import Term, eq, var
from symbolic.kernel.verdicts import Proof
from symbolic.language.functions import indicator, pair, sqrt
from symbolic.language.probability import LAWS, PROBLEM, SUPERSAMPLE, i, loss_in
from symbolic.provers.entries import Built, Entries
from symbolic.theorems.crosschecks import finite
from symbolic.theorems.crosschecks.check import Draws, bounded
from symbolic.theorems.measurements import Simulated, measure
from symbolic.theorems.samplewise.ghost_gap import CROSS_TERM
from symbolic.theorems.samplewise.pairs import XOR

ENTRIES = Entries()
E, I = SUPERSAMPLE.E, SUPERSAMPLE.I
T, J, W = SUPERSAMPLE.T, SUPERSAMPLE.J, SUPERSAMPLE.W

_PAIRS = ((0, 1), (0, 1))


def _cross_term_at_pairs(runs: finite.Runs) -> Draws:
    """The first cross term, or 0 if the supersample is not `_PAIRS`."""
    on_pairs = np.take_along_axis(runs.losses, runs.supersample.reshape(len(runs.losses), -1), axis=1)
    differences = (on_pairs[:, 1::2] - on_pairs[:, ::2]) * (2 * runs.bits - 1)
    return bounded((runs.supersample == _PAIRS).all(axis=(1, 2)) * differences.prod(axis=1) / 2, -1 / 2, 1 / 2)


@ENTRIES.add(
    "samplewise/eq-51",
    "(51)",
    "given the supersample, a cross term is at most sqrt(2 I(W; J_i))",
    of="samplewise/thm-A.2",
    note="The inner mean is the f of (49). It depends on J_i through its conditioning too, so it need not average to 0 "
    "over an independent J_i. This is one step of the proof, and does not refute Theorem A.2.",
)
def cross_term() -> Built:
    f = E(CROSS_TERM, given=pair(W, pair(J(i), T)))
    conclusion = SUPERSAMPLE.surely(E(f, given=T) <= sqrt(2 * I(W, J(i), given=T)))
    claim = Claim(conclusion, (*PROBLEM, i), (*LAWS, loss_in(0, 1)))
    pairs = var("pairs", T.type)
    there = SUPERSAMPLE.at(T, pairs)
    simulated = finite.experiment(finite.from_tables(*XOR), _cross_term_at_pairs)
    quantities: dict[str, Term | Simulated] = {
        "left side": there.E(f),
        "right side": sqrt(2 * there.I(W, J(i))),
        "left side times P(T)": Simulated(E(indicator(eq(T, pairs)) * f), simulated),
    }
    evidence = measure(XOR.instance({i: 0, pairs: _PAIRS}), f"the witness, T = {_PAIRS}", quantities)
    return Built(claim, Proof("counterexample", witness=XOR.instance({i: 0})), evidence)
