"""A verdict is right for the statement that is printed beside it, as a reader with no access to the kernel takes it."""

import itertools
import os
import random
from collections import Counter
from fractions import Fraction

import pytest

from tests.kernel import drawn_claims
from tests.kernel.drawn_claims import NUMBERS, point
from tests.kernel.printed import Statement

DRAWS = int(os.environ.get("BOUNDCERT_DRAWS", 1))
"""A multiple of the usual number of claims."""
LARGE = [Fraction(k) for k in (1, 10, 11, 100, 10**6)]
IN_N = {"n": lambda n: n, "(/ 1 n)": lambda n: 1 / n, "(* 2 n)": lambda n: 2 * n}


def points(rng, statement):
    """For `large`, what may vary also takes values that move with n."""
    for _ in range(40):
        values, sizes = point(rng, list(statement.kinds))
        for n in LARGE if statement.large else [None]:
            moving = [name for name in statement.varying if statement.kinds.get(name) == "real"]
            moved = {name: rng.choice([*NUMBERS, *(f(n) for f in IN_N.values())]) for name in moving}
            yield values | moved | ({"n": n} if n else {}), sizes


def disagreement(rng, text, verdict, witness=(), sizes=()):
    statement = Statement(text)
    unknowns = (0, 7, -3) if statement.total else (0,)
    if verdict in ("refuted", "undefined"):
        if any(isinstance(value, str) and name not in statement.varying for name, value in witness.items()):
            return "a fixed variable moves with n"
        for n, unknown in itertools.product(LARGE if statement.large else [None], unknowns):
            values = {name: IN_N[value](n) if isinstance(value, str) else value for name, value in witness.items()}
            met, value, passed = statement.at(values | ({"n": n} if n else {}), sizes, unknown)
            if passed and (not met or value is not (False if verdict == "refuted" else None)):
                return f"at the witness, the givens are {met} and the conclusion is {value}"
        return None
    for (values, at_sizes), unknown in itertools.product(points(rng, statement), unknowns):
        met, value, passed = statement.at(values, at_sizes, unknown)
        if met and passed and (verdict == "vacuous" or value is not True):
            return f"the givens are met at {values}, where the conclusion is {value}"
    if verdict == "proved" and statement.large:
        n, names = LARGE[-1], [name for name in statement.varying if statement.kinds.get(name) == "real"]
        rows = itertools.product([*NUMBERS, *(f(n) for f in IN_N.values())], repeat=len(names))
        if not any(statement.at(witness | dict(zip(names, row, strict=True)) | {"n": n}, sizes)[0] for row in rows):
            return "the givens are not met at a large n"
    elif verdict == "proved" and not statement.at(witness, sizes)[0]:
        return "the givens are not met at the witness"
    return None


@pytest.mark.parametrize(
    ("draw", "count", "kinds"),
    [
        (drawn_claims.about_numbers, 300, {"proved", "refuted", "undefined", "vacuous"}),
        (drawn_claims.about_learning, 40, {"refuted", "undefined"}),
        (drawn_claims.about_large, 150, {"proved", "refuted", "vacuous"}),
    ],
)
def test_the_verdict_is_right_for_the_printed_statement(draw, count, kinds):
    seen = Counter()
    for seed in range(count * DRAWS):
        rng, judged = random.Random(seed), set()
        for checked, witness, sizes in drawn_claims.verdicts(rng, draw(rng)):
            if (checked.verdict, checked.statement) not in judged or checked.verdict in ("refuted", "undefined"):
                judged.add((checked.verdict, checked.statement))
                found = disagreement(rng, checked.statement, checked.verdict, witness, sizes)
                assert found is None, f"seed {seed}: {checked.verdict}, but {found}\n{checked.statement}"
                seen[checked.verdict] += 1
    assert all(seen[kind] >= 3 for kind in kinds), seen


ZERO, ONE, TEN = Fraction(0), Fraction(1), Fraction(10)
MISLEADING = [
    ("for all real x\ngiven x = 0 or 1/x > 0\nx != 0", "proved", {"x": ONE}),
    ("for all real x\nx = 0 or x/x = 1", "undefined", {"x": ZERO}),
    ("where total(f in Real -> Real) = sum(f[k], k, 1, 3)\ntotal((t -> 1/t)) = 11/6", "undefined", {}),
    ("for all real x\n0/0 = 0", "proved", {"x": ONE}),
    ("for all real n\ngiven n <= 10\ngiven large(n) (from 10 on)\n10 <= n", "proved", {"n": TEN}),
    ("for all real n, x\ngiven x > 0 and n > 0\ngiven large(n) (from 1 on)\n1/n < x", "refuted", {"x": "(/ 1 n)"}),
]


@pytest.mark.parametrize(("text", "verdict", "witness"), MISLEADING)
def test_the_reader_notices_a_verdict_that_is_wrong_for_its_statement(text, verdict, witness):
    assert disagreement(random.Random(0), text, verdict, witness)
