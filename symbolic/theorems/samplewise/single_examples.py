"""Corollary 1 at m = 1, where the subsets are single examples."""

from itertools import combinations

import numpy as np

from symbolic.kernel.claims import Instance
from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import Definition, Term, eq, fn, forall, var
from symbolic.kernel.types import REAL, arrow
from symbolic.kernel.verdicts import Proof
from symbolic.language.functions import absolute, indicator, total
from symbolic.language.probability import H, Q, Z, count, i, loss, numbers, p, s, size, w, z
from symbolic.provers.entries import Built, Entries
from symbolic.provers.steps.statements import stated
from symbolic.theorems.crosschecks import finite
from symbolic.theorems.crosschecks.source import Ints, Source
from symbolic.theorems.measurements import Simulated, measure

ENTRIES = Entries()

_EXAMPLES, _SYMBOLS = 5, 8
# A half and its complement have the same squared gap on every sample, so only those that hold 0 are listed.
_HALVES = [
    [int(x in half) for x in range(_SYMBOLS)] for half in combinations(range(_SYMBOLS), _SYMBOLS // 2) if 0 in half
]


def _witness() -> Instance:
    """The learner draws uniformly among the halves that split the sample most unevenly."""
    counts, v = var("counts", arrow(Z, REAL)), var("v", H)
    tilt = Definition("tilt", (loss, counts, w), absolute(total(z, counts(z) * (2 * loss(w, z) - 1))))
    best = Definition("best", (loss, counts, w), indicator(forall(v, tilt(loss, counts, v) <= tilt(loss, counts, w))))
    row = Definition("row", (loss, counts), fn(w, best(loss, counts, w) / total(v, best(loss, counts, v))))
    values: dict[Term, Table] = {
        p: fn(z, 1 / size(Z)),
        loss: tuple(map(numbers, _HALVES)),
        Q: fn(s, row(loss, fn(z, count(i, eq(s(i), z))))),
    }
    return Instance(values, {"N": _EXAMPLES, "Z": _SYMBOLS, "H": len(_HALVES)})


def _learn(source: Source, samples: Ints) -> Ints:
    losses = np.array(_HALVES, dtype=np.int64)
    tilts = np.abs(sum(2 * losses.T[column] - 1 for column in samples.T))
    return losses[source.choice((tilts == tilts.max(axis=1, keepdims=True)).astype(np.int64), len(samples))]


@ENTRIES.add(
    "samplewise/cor-1/m=1",
    "Corollary 1, its edge case m = 1",
    "(24) with subsets of one example",
    of="samplewise/cor-1",
    note="The corollary's statement puts no condition on m, but its proof and the text around it say m >= 2, and the "
    "paper itself argues that m = 1 cannot work. This shows only that the condition is needed.",
)
def single_examples() -> Built:
    claim = stated("given setting standard; E((R - r_S)^2) <= 1/n + 2*(sum(sqrt(I(W; Z[i])), i, 1, n)/n)")
    (squared_gap, bound), witness = claim.conclusion.args, _witness()
    run = finite.experiment(finite.Problem(_EXAMPLES, np.ones(_SYMBOLS, dtype=np.int64), _learn), finite.gap_squared)
    evidence = measure(witness, "the witness", {"left side": Simulated(squared_gap, run), "right side": bound})
    return Built(claim, Proof("counterexample", witness=witness), evidence)
