"""A search over a claim's own numbers, positions and prior, beside the problem."""

import json
from fractions import Fraction

import pytest

import symbolic
from symbolic.learning.questions import typed
from symbolic.refuters.problems.parameters import choices

LINEAR = "E(R - r_S) <= I(W; S)/lam + lam/({}*n)"
SMALL = {"n": "..2", "symbols": 2, "hypotheses": 2, "timeout": 0.001, "jobs": 1}


def test_the_values_meet_the_givens_and_the_plainest_come_first():
    question = typed("[gap] <= a + b", ["0 < a < 1", "b > 2/a"])
    found = [
        [Fraction(str(x.data)) for x in choice.values()] for choice in choices(question.claim, question.parameters)
    ]
    assert len(found) > 50
    assert all(0 < a < 1 and b > 2 / a for a, b in found)
    assert found[0] == [Fraction(1, 2), 10]


def test_the_witness_has_the_parameter_and_the_certificate_replays(tmp_path):
    found = symbolic.search(LINEAR.format(9), "lam > 0", **SMALL)
    assert found.verdict == "refuted"
    problem = dict(found.witness)
    lam = Fraction(problem.pop("lam"))
    table = symbolic.bounds(problem, only=["gap", "mi"])
    assert lam > 0
    assert float(table["gap"]) > float(table["mi"]) / lam + lam / (9 * problem["n"])
    (tmp_path / "false.json").write_text(found.certificate)
    assert symbolic.verify(tmp_path / "false.json")[0]["verdict"] == "refuted"


def test_a_true_bound_survives_and_its_closest_case_has_the_parameter():
    found = symbolic.search(LINEAR.format(8), "lam > 0", **SMALL | {"n": 1})
    assert (found.verdict, found.survived) == ("unknown", True)
    assert 0.99 < found.factor <= 1 + 1e-6
    assert Fraction(found.closest["parameters"]["lam"]) > 0


@pytest.mark.parametrize(
    ("claim", "given", "integers", "names"),
    [
        ("I(W; Z[i] | Z[1..i-1]) <= I(W; Z[i])", ["1 <= i <= n"], "i", {"i"}),
        ("E(R - r_S) <= KL(Q || law(W))/lam + lam/(8*n)", ["distribution Q", "lam > 2*n"], (), {"Q", "lam"}),
        (LINEAR.format(80), ["setting standard", "lam = sqrt(8*n)", "I(W; S) < c", "c > 0"], (), {"c"}),
        ("E(R) <= c*I(W; J | T)/n", ["E(r_S) = 0", "1/2 < c < 2/3"], (), {"c"}),
    ],
)
def test_each_kind_of_given(claim, given, integers, names):
    found = symbolic.search(claim.replace("I(W; S)/lam", "I(W; S)/(2*lam)"), given, integers, **SMALL)
    assert found.verdict == "refuted", json.dumps(found.record())
    assert found.witness.keys() - {"n", "p", "loss", "learner", "prior"} == names


@pytest.mark.parametrize(
    ("claim", "given", "message"),
    [
        ("[gap] <= c", ["c > 1", "c < 0"], "no value of c"),
        ("[gap] <= KL(P || Q)", ["distribution P, Q"], "one prior"),
        ("[gap] <= lam", [], "--given"),
    ],
)
def test_what_cannot_be_searched_is_refused(claim, given, message):
    with pytest.raises(ValueError, match=message):
        symbolic.search(claim, given, **SMALL)


def test_prove_refutes_where_a_given_needs_a_proof_at_the_witness():
    given = ["setting standard", "s > 0", "forall w: subgaussian(loss(w, Z[1]), s)"]
    assert symbolic.prove("abs(E(R - r_S)) <= sqrt(s^2*I(W; S)/n)", given, timeout=30).verdict == "refuted"
