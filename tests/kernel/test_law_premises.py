"""The check of the laws on random instances would notice a missing premise."""

import random
from contextlib import suppress

from symbolic.kernel.laws import statement
from tests.kernel.random_checks import check_formula
from tests.kernel.test_instances import ON_FINITE_SPACES, parts

UNNOTICED = {(f"{op}-{case}", k) for op in ("series", "product") for case in ("empty", "last") for k in (0, 1)}
UNNOTICED |= {("list-entry", 1), *(("list-equal", k) for k in range(4))}
UNNOTICED |= {("stirling-below", 0), ("integer-induction", 0), ("integer-induction", 2)}
"""The last is the step of the induction, which every half-line meets. The others say that a number is an integer."""
UNNOTICED |= {("integrable-dominated", 1), ("integrable-dominated", 2), ("mean-limit", 1), ("sup-upper", 1)}
"""Only an infinite space needs these: see test_measure_laws.py."""


def test_a_law_without_one_of_its_premises_fails_on_a_random_instance():
    unnoticed = set()
    for name in ON_FINITE_SPACES:
        premises, conclusion = parts(statement(name))
        for k in range(len(premises)):
            with suppress(AssertionError):
                check_formula(premises[:k] + premises[k + 1 :], conclusion, random.Random(name), 25)
                unnoticed.add((name, k))
    assert unnoticed == UNNOTICED
