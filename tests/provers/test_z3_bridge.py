import pytest
import z3
from flint import fmpq

from symbolic.kernel.terms import eq, forall, make, num
from symbolic.language.functions import between, differs, exp, floor, integer, log, product, reals, series, sqrt
from symbolic.numerics.z3_bridge import Answer, NotPolynomial, ask, satisfiable

x, y, k = reals("x y k")
HOLDS, FAILS, TIE = Answer.HOLDS, Answer.FAILS, Answer.TIE


@pytest.mark.parametrize(
    ("given", "conclusion", "answer"),
    [
        ([], 2 * x * y <= x**2 + y**2, HOLDS),
        ([], 3 * x * y <= x**2 + y**2, FAILS),
        ([], eq(x / x, 1), FAILS),
        ([1 / x < 5], differs(1 / x, 0), HOLDS),
        ([eq(x, 0)], eq(x**-2, 0), FAILS),
        ([eq(x, 0)], eq(x**0, 1), HOLDS),
        ([], sqrt(x) >= 0, FAILS),
        ([x >= 0], eq(sqrt(x) ** 2, x), HOLDS),
        ([eq(x, 8)], eq(x ** fmpq(-2, 3), fmpq(1, 4)), HOLDS),
        ([], make("=>", x > 0, sqrt(x) > 0), HOLDS),
        ([], make("and", make("=>", x > 0, sqrt(x) > 0), x >= 0), FAILS),
        ([integer(x), eq(x, 1)], eq(x / 2, fmpq(1, 2)), HOLDS),
        ([eq(x, fmpq(3, 2))], eq(floor(x) / 2, fmpq(1, 2)), HOLDS),
        ([eq(x, fmpq(1, 3))], eq(3 * x, 1), HOLDS),
        ([], eq(series(x / k, k, 1, 3), 11 * x / 6), HOLDS),
        ([], eq(series(x / k, k, 0, 3), 11 * x / 6), FAILS),
        ([], eq(product(x, k, 3, 1), 1), HOLDS),
        ([x > 0], x * log(2) < x * fmpq(7, 10), HOLDS),
        ([between(1, x, 2)], x * log(2) < x * fmpq(69, 100), FAILS),
        ([], eq(x * log(fmpq(4, 3)), x * (2 * log(2) - log(3))), HOLDS),
        ([], eq(exp(1) * exp(2), exp(3)), TIE),
        ([], exp(num(2) ** -52) <= 1 + num(2) ** -52, FAILS),
        ([], eq(0 * log(-1), 0), FAILS),
    ],
)
def test_answers(given, conclusion, answer):
    assert ask(given, conclusion, z3.Context()) == answer


def test_a_given_without_a_value_is_not_met():
    assert not satisfiable([eq(1 / x, 0)], z3.Context())
    assert satisfiable([eq(1 / x, 2)], z3.Context())


def test_the_resource_limit_gives_unknown(monkeypatch):
    monkeypatch.setattr("symbolic.numerics.z3_bridge.RLIMIT", 10)
    assert ask([], 2 * x * y <= x**2 + y**2, z3.Context()) == Answer.UNKNOWN


@pytest.mark.parametrize("formula", [exp(x) > 0, x**100000 >= 0, series(k, k, 1, x) >= 0, forall(y, x <= y**2)])
def test_only_polynomials_are_sent(formula):
    with pytest.raises(NotPolynomial):
        ask([], formula, z3.Context())
