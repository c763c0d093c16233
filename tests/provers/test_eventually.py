"""Claims about all large n get the right verdict from a certificate that replays."""

import pytest

from symbolic.kernel.replay import Verifier
from symbolic.language.reading import read_claim
from symbolic.language.writer import certificate
from symbolic.settling import eventually
from symbolic.system.budget import Stuck

CASES = {
    "a late crossing": ("log(n)^3 <= sqrt(n)", [], "proved"),
    "its converse": ("log(n)^3 >= sqrt(n)", [], "refuted"),
    "a threshold in a parameter": ("1/n <= t", ["t > 0"], "proved"),
    "a parameter within slow bounds": ("log(n)/n <= t", ["t > 0"], "proved"),
    "a witness that grows with n": ("k^2 <= n", ["1 <= k <= n"], "refuted"),
    "a bounded n": ("n <= 0", ["n <= 100"], "vacuous"),
    "a given that fails in the end": ("n <= 0", ["n <= 10*log(n)"], "vacuous"),
    "a parameter that shares a given with n": ("t < n", ["t > 0, n > 0"], "proved"),
    "a variable that must grow with n": ("1/m <= 1/100", ["m >= n"], "proved"),
    "no value": ("log(5 - n) <= 1", [], "undefined"),
}


@pytest.mark.parametrize("name", CASES)
def test_the_verdict(name):
    text, given, verdict = CASES[name]
    claim = read_claim(text, [*given, "large(n)"], ["n"])
    checked = Verifier().document(certificate("test", claim, eventually.settle(claim)))
    assert checked.verdict == verdict
    assert "large(n)" in checked.statement


@pytest.mark.parametrize("given", ["n = 2^d", "n = 2*d", "n = d^2 + 1"])
def test_givens_that_only_some_n_meet(given):
    claim = read_claim("n >= 10", [given, "large(n)"], ["n", "d"])
    checked = Verifier().document(certificate("test", claim, eventually.settle(claim)))
    assert (checked.verdict, "large(n)" in checked.statement) == ("proved", True)


def test_a_claim_that_holds_for_every_other_n_is_not_settled():
    with pytest.raises(Stuck):
        eventually.settle(read_claim("(-1)^n >= 0", ["large(n)"], ["n"]))
