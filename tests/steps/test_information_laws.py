"""The laws of information need their givens: without one, each fails on a small instance."""

from dataclasses import replace
from fractions import Fraction

import pytest

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import FALSE, ONE, TRUE
from symbolic.language.probability import numbers
from symbolic.provers.steps.statements import counterexample
from symbolic.theorems.library import entropy, information, subset_information, supermodular

# The outcome is two fair bits.
FAIR = numbers([Fraction(1, 4)] * 4)
FIRST, SECOND, PARITY, CONSTANT = (0, 0, 1, 1), (0, 1, 0, 1), (0, 1, 1, 0), (0, 0, 0, 0)
COPIES = tuple((bit, bit) for bit in FIRST)
BOTH = (TRUE, TRUE)

NEEDED = [
    (entropy.entropy_processing, 1, {"X": CONSTANT, "Y": FIRST}),
    (entropy.entropy_submodular, 1, {"X": CONSTANT, "Y": FIRST, "G": FIRST, "U": FIRST}),
    (entropy.entropy_submodular, 2, {"X": FIRST, "Y": CONSTANT, "G": FIRST, "U": FIRST}),
    (entropy.entropy_submodular, 3, {"X": CONSTANT, "Y": CONSTANT, "G": CONSTANT, "U": FIRST}),
    (information.data_processing, 1, {"X": FIRST, "Y": SECOND, "U": FIRST}),
    (information.data_processing_first, 1, {"X": SECOND, "Y": FIRST, "U": FIRST}),
    (information.data_processing_given, 2, {"X": CONSTANT, "Y": PARITY, "U": SECOND, "G": FIRST, "o": 0}),
    (information.information_independent, 1, {"X": FIRST, "Y": FIRST}),
    (information.conditioning_independent, 1, {"X": FIRST, "Y": FIRST, "G": FIRST}),
    (information.conditioning_further, 1, {"X": PARITY, "Y": FIRST, "U": SECOND, "G": CONSTANT}),
    (information.conditioning_further, 2, {"X": FIRST, "Y": FIRST, "U": CONSTANT, "G": FIRST}),
    (subset_information.information_superadditive, 1, {"X": FIRST, "V": COPIES, "u": BOTH}),
    (subset_information.information_roots, 1, {"X": FIRST, "V": COPIES, "m": ONE}),
    (supermodular.han, 0, {"f": numbers([1, 1, 1, 1]), "u": BOTH}),
    (supermodular.han, 1, {"f": numbers([0, 1, 1, 1]), "u": BOTH}),
    (
        subset_information.information_supermodular,
        1,
        {"X": FIRST, "V": COPIES, "t": (FALSE, FALSE), "u": (TRUE, FALSE), "k": 1},
    ),
]


@pytest.mark.parametrize(("statement", "dropped", "tables"), NEEDED, ids=[f"{s.id}-{k}" for s, k, _ in NEEDED])
def test_a_given_is_needed(statement, dropped, tables):
    claim, tables = statement.claim, {"mu": FAIR, **tables}
    weaker = replace(claim, given=claim.given[:dropped] + claim.given[dropped + 1 :])
    sizes = {name: 4 if name == "O" else 2 for name in claim.types}
    refuted = counterexample(weaker, Instance({x: tables[x.data] for x in claim.variables}, sizes))
    assert refuted.proof.method == "counterexample"
