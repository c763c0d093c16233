"""Remarks 2 and 3: with the mean outside the root, more conditioning can give a smaller bound."""

from fractions import Fraction
from itertools import pairwise, product

from symbolic.kernel.claims import Claim
from symbolic.kernel.terms import conjunction
from symbolic.kernel.verdicts import Proof
from symbolic.language.functions import above
from symbolic.language.probability import LAWS, PROBLEM, Tables, loss_in
from symbolic.provers.entries import Built, Entries
from symbolic.theorems.measurements import measure
from symbolic.theorems.samplewise.supersample_bounds import BOUNDS

ENTRIES = Entries()
_NOTE = (
    "This confirms the remark's caution that the order might fail with the mean outside the root. "
    "It says nothing of the order with the mean inside."
)


def _decreasing(examples: int, *equations: int) -> Built:
    """The examples are fair bits, the hypothesis is the product of the first two, and the loss is 1 if they differ."""
    learner = [[0, 1] if s[0] and s[1] else [1, 0] for s in product((0, 1), repeat=examples)]
    instance = Tables(examples, [Fraction(1, 2)] * 2, [[0, 1], [1, 0]], learner).instance()
    bounds = {f"({number})": BOUNDS[number] for number in equations}
    conclusion = conjunction(above(first, second) for first, second in pairwise(bounds.values()))
    claim = Claim(conclusion, PROBLEM, (*LAWS, loss_in(0, 1)), instance=instance)
    return Built(claim, Proof("derivation"), measure(instance, f"n = {examples}, W = Z_1 and Z_2", bounds))


@ENTRIES.add(
    "samplewise/remark-2/reversed",
    "Remark 2, one instance",
    "on one problem, (19) > (20) > (21)",
    of="samplewise/remark-2",
    note=_NOTE,
)
def remark_2() -> Built:
    return _decreasing(2, 19, 20, 21)


@ENTRIES.add(
    "samplewise/remark-3/reversed",
    "Remark 3, one instance",
    "on one problem, the right sides have (53) > (54) > (55)",
    of="samplewise/remark-3",
    note=_NOTE,
)
def remark_3() -> Built:
    return _decreasing(3, 53, 54, 55)
