import pytest

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.terms import eq, forall, num, shannon
from symbolic.kernel.verdicts import Proof
from symbolic.language.functions import binomial, log, reals
from symbolic.numerics.z3_bridge import Answer
from symbolic.theorems.crosschecks.spot_checks import INSTANCES, Contradicted, spot_checks

x, y, n, k, N = reals("x y n k N")
DERIVED = Proof("derivation")


def ratio(top):
    return Claim(eq(binomial(N, n) / k, binomial(top, n - 1)), (N, n, k), (eq(N, n * k), n >= 1, k >= 1), (N, n, k))


@pytest.mark.parametrize("claim", [Claim(log(1 + x) <= x, (x,), (x > -1,)), ratio(N - 1)])
def test_a_true_step_holds_at_different_instances(claim):
    records = spot_checks(claim, DERIVED)
    assert len({record["instance"] for record in records}) == INSTANCES
    assert {record["answer"] for record in records} == {Answer.HOLDS}


@pytest.mark.parametrize("claim", [Claim(log(1 + x) <= x / 2, (x,), (x > 0,)), ratio(N), Claim(x <= x**2, (x,))])
def test_a_false_step_is_caught(claim):
    with pytest.raises(Contradicted):
        spot_checks(claim, DERIVED)


def test_instances_meet_the_givens_and_leave_polynomial_variables_free():
    claim = Claim(y * log(x) >= 0, (x, y), (x > 100, x < 101, y >= 0))
    assert spot_checks(claim, DERIVED) == [{"instance": "x = 201/2, all real y", "answer": Answer.HOLDS}]


def test_a_large_variable_starts_at_its_threshold():
    claim = Claim(n**2 >= 500 * n, (n,), integers=(n,), large=n)
    assert spot_checks(claim, Proof("derivation", threshold=num(500)))[0]["instance"] == "n = 501"
    with pytest.raises(Contradicted):
        spot_checks(claim, Proof("derivation", threshold=num(400)))


def test_a_witness_is_checked():
    claim = Claim(x <= x**2, (x,))
    records = spot_checks(claim, Proof("counterexample", witness=Instance({x: num(1) / 2})))
    assert records == [{"instance": "x = 1/2", "answer": Answer.FAILS}]
    with pytest.raises(Contradicted):
        spot_checks(claim, Proof("counterexample", witness=Instance({x: num(2)})))


@pytest.mark.parametrize("given", [x**2 < 0, forall(y, x <= y**2)])
def test_nothing_is_said_to_hold_when_z3_was_not_asked(given):
    (record,) = spot_checks(Claim(x <= 0, (x,), (given,)), DERIVED)
    assert record["answer"].startswith("not asked")


def test_only_claims_about_numbers_are_checked():
    assert spot_checks(Claim(shannon("entropy", "X") >= 0), DERIVED) == []
