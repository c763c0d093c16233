"""The method for one variable, called on its own: its proofs replay, and it refuses near misses."""

import pytest

from symbolic.kernel.replay import Verifier
from symbolic.kernel.terms import ONE, num
from symbolic.language.functions import exp, log, reals, sqrt
from symbolic.language.reading import read_claim
from symbolic.language.writer import certificate
from symbolic.provers.building import derived
from symbolic.provers.context import Context
from symbolic.provers.scalar import auto
from symbolic.provers.scalar.curves.infinity import determinate, limit_of
from symbolic.provers.scalar.curves.pieces import Piece, value
from symbolic.provers.scalar.curves.zeros import crossings, touches
from symbolic.provers.scalar.methods import in_order
from symbolic.provers.scalar.methods.one_variable import by_pieces
from symbolic.provers.scalar.slopes import with_x_log_x
from symbolic.system.budget import Stuck

(x,) = reals("x")
TRUE = {
    "two tight ends": ("exp(x) <= 1 + (e-1)*x", "0 <= x <= 1"),
    "a tangency and a tight end": ("exp(x) <= 1 + x + (e-2)*x^2", "x <= 1"),
    "an irrational tangency": ("x^x >= exp(-1/e)", "x > 0"),
    "singular ends and symmetry": ("h(x) >= 4*log(2)*x*(1-x)", "0 <= x <= 1"),
    "sharp at infinity": ("(1 + 1/x)^(x + 1/2) > e", "x > 0"),
    "a limit that needs a conjugate": ("erfc(x) >= (sqrt(x^2+2) - x)*exp(-x^2)/sqrt(pi)", "x >= 0"),
    "growth": ("log(x)^3 <= sqrt(x)", "x >= 10^9"),
    "a range from a given that is not linear": ("exp(x) <= 1 + 2*x", "x^2 <= x"),
    "a range with an unnamed end": ("x <= 2", "x + exp(x) <= 5"),
    "slopes that never get simpler": ("x^x + (1-x)^(1-x) >= sqrt(2)", "0 < x < 1"),
}
FALSE = {
    "strict at a tangency": ("log(x) < x/e", "x > 0"),
    "just past the end": ("exp(x) <= 1 + x + x^2", "x <= 1.794"),
    "only far out": ("(1 + 1/x)^x <= 2.718281828", "x > 0"),
    "only between two places of the grid": ("exp(x) >= 3*x - 0.295836", "x > 0"),
}


@pytest.fixture(autouse=True)
def only_this_method(monkeypatch):
    monkeypatch.setattr(auto, "in_order", lambda: [entry for entry in in_order() if entry[1] is by_pieces])


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_gets_a_certificate_that_replays(name):
    text, given = TRUE[name]
    claim = read_claim(text, [given], [])
    built = derived(claim, {x: 10**9 if name == "growth" else num(1) / 2})
    assert Verifier().document(certificate("test", built.claim, built.proof)).verdict == "proved"


@pytest.mark.parametrize("name", FALSE)
def test_a_near_miss_gets_no_proof(name):
    text, given = FALSE[name]
    claim = read_claim(text, [given], [])
    with pytest.raises(Stuck):
        auto.solve(Context().assuming(*claim.hypotheses), claim.goal)


def test_zeros_are_named_exactly():
    positive = Piece(x, num(0), None)
    assert list(touches(positive, x / exp(ONE) - log(x))) == [exp(ONE)]
    assert list(touches(positive, x / 2 - log(x))) == []
    assert list(crossings(positive, x**2 - 3)) == [sqrt(3)]


def test_a_zero_without_a_name_is_fenced_in():
    low, high = crossings(Piece(x, None, None), x + exp(x) - 5)
    assert value(low + exp(low)) < 5 < value(high + exp(high))
    assert value(high - low) < 1e-5


def test_growths_cancel_before_a_limit_is_taken():
    context, term = Context().assuming(1 <= x), log(3 * x + 1) - log(x) + x / (2 * x + 1)
    assert limit_of(term, x) is None
    assert value(limit_of(determinate(context, term, x), x) - log(3) - num(1) / 2).contains(0)
    with pytest.raises(Stuck):
        determinate(context, x - log(x), x)


@pytest.mark.parametrize("term", [x * log(0 * x), x * log(x - x), x * log(x / 0)])
def test_a_logarithm_without_a_value_is_left_alone(term):
    assert with_x_log_x(Context().assuming(0 < x), term) is term
