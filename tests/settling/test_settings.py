"""Claims about learning problems, and other claims with types, through `prove` and `check`."""

import json

import pytest

import symbolic
from symbolic.kernel.limits import Rejected
from symbolic.kernel.replay import Verifier, shipped_path
from symbolic.settling import runner
from symbolic.settling.certifying import certify
from symbolic.settling.questions import Question, read_file
from symbolic.settling.reading import read

FALSE, SETTING = "E(R - r_S) <= 0.9*sqrt(I(W; S)/(2*n))", "setting standard"
UNDEFINED = "E(R - r_S) <= sqrt((E(KL(W @ S || prior)) + log(n))/(2*(n - 1)))"


@pytest.fixture(scope="module")
def refuted():
    return symbolic.prove(FALSE, SETTING, timeout=60)


def test_the_witness_of_a_false_bound_is_a_problem_that_breaks_it(refuted):
    assert (refuted.verdict, refuted.scope) == ("refuted", "general")
    values = symbolic.bounds(refuted.witness, only="gap,xu-raginsky")
    assert float(values["gap"]) > 0.9 * float(values["xu-raginsky"])
    assert [side["label"] for side in refuted.sides] == ["left", "right"]
    assert float(refuted.sides[0]["lo"]) == pytest.approx(float(values["gap"]))


def test_a_noted_problem_is_shown_only_if_it_is_the_checked_witness(refuted):
    document = json.loads(refuted.certificate)
    document["about"]["problem"] = json.dumps(refuted.witness | {"p": [1, 0]})
    found = runner.offered(Question("a", FALSE, (SETTING,)), lambda _: [json.dumps(document)], 60)
    assert found.verdict == "refuted" and "learner" not in found.witness and "size(N)" in found.witness


def test_a_side_with_no_value_on_some_problem_is_undefined():
    found = symbolic.prove(UNDEFINED, SETTING, timeout=60)
    assert (found.verdict, found.witness["n"]) == ("undefined", 1)


def test_the_claims_own_numbers_meet_their_givens_and_join_the_witness():
    found = symbolic.prove("E(R - r_S) <= c/n", [SETTING, "0 < c < 1/4", "n >= 2"], timeout=60)
    assert (found.verdict, found.witness["c"]) == ("refuted", "1/10") and found.witness["n"] >= 2


def test_a_bound_for_the_unit_range_fails_on_a_wider_one():
    found = symbolic.prove(
        "E(R - r_S) <= sqrt(I(W; S)/(2*n))", [SETTING, "forall w, z: 0 <= loss(w, z) <= 2"], timeout=60
    )
    assert (found.verdict, found.witness["range"]) == ("refuted", [0, 2])


@pytest.mark.parametrize(
    ("claim", "given", "verdict", "scope"),
    [
        ("E(X)^2 <= E(X^2)", "random X", "proved", "universal"),
        ("E(E(X | Y)) = E(X)", "random X, Y", "proved", "general"),
        ("dot(u, v) <= norm(u)*norm(v)", "vector u, v", "proved", "universal"),
        ("f(x) <= f(y)", "function f", "refuted", "universal"),
    ],
)
def test_the_scope_says_which_spaces_a_verdict_covers(claim, given, verdict, scope):
    found = symbolic.prove(claim, given, timeout=60)
    assert (found.verdict, found.record()["scope"]) == (verdict, scope)


def test_a_pasted_statement_gets_the_verdict_of_the_certificate_that_ships():
    shipped = Verifier().file(shipped_path("library/mean-monotone"))
    found = symbolic.prove(shipped.statement, timeout=60)
    assert (found.verdict, found.statement) == ("proved", shipped.statement)
    changed = shipped.statement.replace("<=", "<")
    with pytest.raises(Rejected, match="another claim"):
        certify(read(Question("a", changed)), found.certificate)


def test_a_statement_in_a_file_may_have_a_line_that_looks_like_an_escape(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"claim": "for\xa0all real u\ngiven u > 1\nu > 0"}))
    assert runner.answer(read_file(path)[0], 60).verdict == "proved"
