import random
from contextlib import suppress

import pytest
from flint import fmpq

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.enclosure import Enclosure
from symbolic.kernel.limits import Rejected
from symbolic.kernel.printer import show
from symbolic.kernel.terms import forall, make, num, var
from symbolic.kernel.verdicts import Checked, Proof, judge
from symbolic.language.functions import exp, log, sqrt
from symbolic.language.probability import LAWS, PROBLEM, STANDARD, N, Q, Z, loss, p
from symbolic.settling.explaining.numbers import tidy
from symbolic.settling.explaining.values import evaluated

HALF, THIRD = num(1) / 2, num(1) / 3


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-(HALF * log(HALF) + HALF * log(HALF)), "log(2)"),
        (log(num(12)) - log(num(3)) - log(num(2)), "log(2)"),
        (-(THIRD * log(THIRD) + 2 * THIRD * log(2 * THIRD)), "log(3) - 2*log(2)/3"),
        (log(num(8)) / log(num(2)), "3"),
        (exp(9 * sqrt(THIRD) ** 2 / 2), "exp(3/2)"),
        (sqrt(num(9) / 4) + exp(num(1)) - exp(num(1)), "3/2"),
        (log(num(30)), "log(30)"),
    ],
)
def test_a_value_is_written_as_a_person_would(value, text):
    assert show(tidy(value)) == text


def test_tidying_keeps_the_value():
    rng, compared = random.Random(0), 0

    def term(depth):
        op = rng.choice(["+", "-", "*", "/", "^", "neg", "log", "log", "sqrt", "abs", "exp"])
        if not depth:
            return num(rng.randint(-2, 9)) / rng.choice([1, 1, 2, 4, 9])
        if op == "^":
            return term(depth - 1) ** rng.randint(-2, 4)
        return make(op, *(term(rng.randrange(depth)) for _ in range(2 if op in "+-*/" else 1)))

    for _ in range(1500):
        value, middle = term(4), None
        with suppress(Rejected):
            lo, hi = Enclosure(precision=128).of(value)
            middle = float(lo[1]) if not (lo[0] or hi[0]) and hi[1] - lo[1] < fmpq(1, 10**20) else None
        if middle is not None:
            compared += 1
            assert float(Enclosure(precision=128).of(tidy(value))[0][1]) == pytest.approx(middle), show(value)
    assert compared > 700


def refuted(conclusion):
    """On two examples, of which the second symbol is never drawn."""
    rows = tuple((num(1), num(0)) if sample < 4 else (num(0), num(1)) for sample in range(9))
    values = {p: (THIRD, num(0), 2 * THIRD), Q: rows, loss: ((num(0), num(5), num(0)), (num(0), num(5), num(1)))}
    claim, proof = (
        Claim(conclusion, PROBLEM, LAWS),
        Proof("counterexample", [], Instance(values, {"N": 2, "Z": 3, "H": 2})),
    )
    found = evaluated(Checked("mine", "", claim, proof, judge(claim, proof), ""))
    return found["outcome"], [(side["label"], side["exact"]) for side in found["sides"]]


def test_the_outcome_has_some_probability_and_breaks_the_relation():
    i, W, S = var("i", N), STANDARD.W, STANDARD.S
    assert refuted(STANDARD.surely(forall(i, loss(W, S(i)) <= HALF))) == (
        {"S": "[2, 0]", "W": "1", "i": "0"},
        [("left", "1"), ("right", "1/2")],
    )


def test_only_the_part_that_fails_is_shown():
    z = var("z", Z)
    true, chain = num(0) < 7, make("and", num(0) <= p(z), p(z) <= HALF)
    assert refuted(make("and", true, forall(z, chain))) == (
        {"z": "2"},
        [("left", "0"), ("middle", "2/3"), ("right", "1/2")],
    )
