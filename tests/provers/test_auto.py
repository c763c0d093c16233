"""The automatic prover's theorems replay as certificates, and it proves nothing false."""

import pytest

from symbolic.kernel.claims import Claim
from symbolic.kernel.replay import Verifier
from symbolic.kernel.terms import eq, num
from symbolic.language.functions import absolute, between, binomial, erfc, exp, factorial, log, reals, series, sqrt
from symbolic.language.writer import certificate
from symbolic.provers.building import derived
from symbolic.system.budget import Stuck

x, y, n, k = reals("x y n k")
TRUE = {
    "square": ((x + y) ** 2 <= 2 * x**2 + 2 * y**2, ()),
    "corners": (x * y + (1 - x) * (1 - y) <= 1, (between(0, x, 1), between(0, y, 1))),
    "roots": (sqrt(x + y) <= sqrt(x) + sqrt(y), (0 <= x, 0 <= y)),
    "cases": (absolute(x + y) <= absolute(x) + absolute(y), ()),
    "tangent": (1 + x <= exp(x), ()),
    "logarithms": (log(x) < log(x + y), (0 < x, 0 < y)),
    "factors of an equation": (x <= 1, (eq(x * (1 - x), 0),)),
    "recurrence": (eq((n + 1) * factorial(n), factorial(n + 1)), (0 <= n,)),
    "binomial": (eq(binomial(n + 1, 1), n + 1), (0 <= n,)),
    "induction": (eq(series(k, k, 1, n), n * (n + 1) / 2), (0 <= n,)),
    "a quotient that vanishes at an end": ((1 - x / n) ** n <= exp(-x), (between(0, x, n), 1 <= n)),
    "a scaled argument": (erfc(x / (y * sqrt(2))) <= exp(-(x**2) / (2 * y**2)), (0 <= x, 0 < y)),
    "a shifted argument": (2 + (x - y) ** 2 <= exp(x - y) + exp(y - x), ()),
}
FALSE = {
    "square": ((x + y) ** 2 <= num(1999) / 1000 * (x**2 + y**2), ()),
    "strict at the tangent": (1 + x < exp(x), ()),
    "no value at zero": (eq(x / x, 1), ()),
    "induction": (eq(series(k, k, 1, n), n * (n - 1) / 2), (0 <= n,)),
    "a quotient that vanishes at an end": (0 < (1 - x / n) ** n, (between(0, x, n), 1 <= n)),
    "a scale of either sign": (1 <= exp(x / y), (0 <= x, 1 <= y**2)),
}


def build(conclusion, given):
    return derived(Claim(conclusion, (x, y, n), given, (n,)), {x: 1, y: 1, n: 1})


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_gets_a_certificate_that_replays(name):
    built = build(*TRUE[name])
    assert Verifier().document(certificate("test", built.claim, built.proof)).verdict == "proved"


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_gets_no_proof(name):
    with pytest.raises(Stuck):
        build(*FALSE[name])


def test_a_witness_that_breaks_a_given_is_refused():
    with pytest.raises(Stuck, match="at the witness"):
        derived(Claim(0 < x, (x,), (1 < x,)), {x: 0})
