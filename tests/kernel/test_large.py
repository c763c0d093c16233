"""Claims about all large n: what is fixed first, and whether the givens can be met there."""

from contextlib import suppress
from dataclasses import replace

import pytest

from symbolic.kernel.certificate import read_claim
from symbolic.kernel.claims import Instance
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import assume
from symbolic.kernel.printer import show
from symbolic.kernel.replay import Verifier
from symbolic.kernel.statements import statement
from symbolic.kernel.terms import num
from symbolic.kernel.verdicts import Proof, along_growth, at_witness, met_without_end
from symbolic.language.writer import certificate
from symbolic.provers.context import Context
from symbolic.provers.scalar.growth import shown
from symbolic.system.budget import Stuck, counted
from tests.kernel.test_replay import assume as assume_step
from tests.kernel.test_replay import document, sign

F = "(: f (-> Z Real))"


def claim_of(given, variables=(), conclusion="(<= 10 n)"):
    data = {"variables": ["n", "x", "y", *variables], "given": given, "large": "n", "conclusion": conclusion}
    return read_claim(data)


@pytest.mark.parametrize(
    ("given", "variables", "order"),
    [
        (["(and (< 0 x) (< 0 n))"], [], "for fixed x, y"),
        (["(and (< 0 x) (< x n))"], [], "for fixed y, while x may vary with n"),
        (["(or (< 0 x) (< 0 n))"], [], "for fixed y, while x may vary with n"),
        (["(< y x)", "(< x n)"], [], "while x, y may vary with n"),
        (["(< n (entropy (A)))", "(< (entropy (A B)) y)"], [], "for fixed x, while y, A, B may vary with n"),
        (["(< n (entropy (A)))", "(< (entropy (B)) y)"], [], "for fixed x, y, B, while A may vary with n"),
        (["(< n (sum z Z 1))", "(< (sum z Z 1) y)"], [F], "for fixed x, while Z, y, f may vary with n"),
        (["(< (sum z Z 1) y)"], [F], "for fixed Z, x, y, f"),
    ],
)
def test_the_statement_gives_the_order_of_the_quantifiers(given, variables, order):
    assert f"\ngiven large(n), {order}\n" in statement(claim_of(given, variables)[0])


def derived(given, growth=(), variables=(), threshold="10", values=(), sizes=()):
    """`10 <= n`, with the givens met at n = 10, and with whatever the prover can show along the growth."""
    claim, reader = claim_of(given, variables)
    point = {reader.term(x): reader.term(v) for x, v in {"n": "10", "x": "10", "y": "10", **dict(values)}.items()}
    growth = {reader.term(x): reader.term(value) for x, value in dict(growth).items()}
    proof = Proof("derivation", [assume(claim.goal)], Instance(point, dict(sizes)), reader.term(threshold), growth)
    steps = []
    with suppress(Rejected, Stuck), counted(0.2):  # the kernel must say what is wrong
        for formula in along_growth(claim, proof):
            steps.append(shown(Context(), at_witness(claim, proof, formula)))
    return Verifier().document(certificate("large", claim, replace(proof, steps=[*steps, *proof.steps])))


NOT_SHOWN = "given n >= 10 (the givens are not shown to be met at arbitrarily large n)"


@pytest.mark.parametrize("given", ["(< 1 n)", "(<= x n)", "(< 0 (/ 1 n))", "(!= n 3)", "(<= x 10)"])
def test_intervals_show_that_simple_givens_stay_met(given):
    assert "given large(n) (from 10 on)" in derived([given]).statement


@pytest.mark.parametrize(
    "given",
    [
        "(<= n x)",
        "(<= (* n n) 100)",
        "(or (<= n 10) (< x 0))",
        "(!= n 30)",
        "(or (= n 3) (<= n 10))",
        "(not (> n 30))",
        "(not (and (< 0 x) (< 30 n)))",
    ],
)
def test_without_that_or_a_growth_the_statement_claims_only_the_threshold(given):
    text = derived([given]).statement
    assert NOT_SHOWN in text
    assert "large(n)" not in text


def test_a_growth_shows_that_the_givens_are_met_without_end():
    assert "given large(n) (from 10 on)" in derived(["(<= n x)"], {"n": "n", "x": "(* 2 n)"}).statement


@pytest.mark.parametrize(
    ("given", "growth", "cause"),
    [
        ("(<= (* n n) 100)", {"n": "10"}, "cannot decide"),
        ("(<= (* n n) 100)", {"n": "n"}, "cannot decide"),
        ("(<= n x)", {"n": "n"}, "cannot decide"),
        ("(<= n x)", {"x": "n"}, "for its large variable"),
        ("(<= n x)", {"n": "n", "x": "n", "y": "n"}, "those tied to it"),
        ("(<= n x)", {"n": "n", "x": "(* n y)"}, "may use only n"),
        ("(<= n x)", {"n": "n", "x": "(+ n (entropy (A)))"}, "may use only n"),
        ("(<= n x)", {"n": "n", "(+ x 1)": "n"}, "those tied to it"),
        ("(<= n 10)", {}, "the givens bound n"),
        ("(and (<= x 10) (<= n x))", {}, "the givens bound n"),
    ],
)
def test_givens_that_end_are_not_passed_off_as_endless(given, growth, cause):
    with pytest.raises(Rejected, match=cause):
        derived([given], growth)


def test_a_growth_is_proved_from_the_first_index_for_each_given_that_it_moves():
    claim, reader = claim_of(["(<= n x)", "(< 0 y)"])
    proof = Proof("derivation", growth={reader.term("n"): reader.term("(* 2 n)")})
    assert [show(formula) for formula in along_growth(claim, proof)] == [
        "forall t: integer(t) => 1 <= t => t <= 2*t",
        "forall t: integer(t) => 1 <= t => 2*t <= x",
    ]
    with pytest.raises(Rejected, match="only a derivation has a growth"):
        along_growth(claim, replace(proof, method="counterexample"))


def test_givens_that_bound_n_are_vacuous_and_say_large():
    steps = [assume_step("(<= n 5)"), assume_step("(<= 10 n)"), sign("(false)", 0, 1)]
    data = document("(< n 0)", "contradiction", steps, variables=["n"], given=["(<= n 5)"], large="n", threshold="10")
    checked = Verifier().document(data)
    assert (checked.verdict, "given large(n) (from 10 on)" in checked.statement) == ("vacuous", True)


def test_intervals_pass_over_integrality_and_say_nothing_of_truth_values():
    def statement_given(given, **more):
        steps, at = [assume_step("(<= 10 n)")], {"n": "10"}
        data = document("(<= 10 n)", "derivation", steps, at, threshold="10", variables=["n"], large="n", given=given)
        return Verifier().document(data | {"claim": data["claim"] | more}).statement

    assert "large(n)" in statement_given(["(< 1 n)"], integers=["n"])
    assert NOT_SHOWN in statement_given(["(!= (< n 30) (false))"])


def test_without_a_large_variable_a_type_may_have_the_name_of_a_variable():
    assert read_claim({"variables": ["Z", F], "conclusion": "(< 0 Z)"})[0].types == ["Z"]


def test_without_a_given_about_n_no_witness_is_needed_to_go_on():
    steps = [assume_step("(<= 10 n)")]
    data = document("(<= 10 n)", "derivation", steps, {"n": "10"}, threshold="10", variables=["n"], large="n")
    assert met_without_end(Verifier().document(data).claim, Proof("derivation"))


def test_a_witness_about_numbers_needs_no_sizes_and_those_that_it_has_are_not_read():
    data = document("(< 0 x)", "counterexample", at={"x": "0"}, witness={"sizes": {"Z": 2}}, variables=["x"])
    assert Verifier().document(data).verdict == "refuted"


def test_a_named_random_variable_needs_a_distribution():
    with pytest.raises(Rejected, match="no distribution"):
        Verifier().document(document("(< (entropy (A)) 0)", "counterexample", witness={}))


TYPED = {"variables": [F], "values": {"f": "(fn z Z 1)"}, "sizes": {"Z": 2}}


def test_types_and_a_large_variable_meet_in_a_derivation():
    assert (
        "given large(n) (from 10 on), for fixed Z, x, y, f" in derived(["(< 0 (sum z Z (@ f z)))"], **TYPED).statement
    )
    assert NOT_SHOWN in derived(["(< 1 n)"], **TYPED).statement
    assert "given large(n) (from 10 on)" in derived(["(< 0 n)"], {"n": "n"}, **TYPED).statement


@pytest.mark.parametrize("threshold", ["(sum z Z 1)", "(sum z Y 1)", "(entropy (A))"])
def test_a_threshold_uses_no_type_that_varies_or_that_the_claim_lacks(threshold):
    with pytest.raises(Rejected, match="the threshold may use only"):
        derived(["(<= n (* 5 (sum z Z 1)))"], threshold=threshold, **TYPED)


def typed_refutation(values, proved):
    """With f = 1 on two points, `n < sum(f) + x` fails from 3 on, if x is at most 1."""
    claim, reader = claim_of(["(<= x n)"], [F], "(< n (+ (sum z Z (@ f z)) x))")
    point = {reader.term(x): reader.term(v) for x, v in {"f": "(fn z Z 1)", "y": "0", **values}.items()}
    steps = [shown(Context(), reader.term(f"(forall n Real (=> (<= 3 n) {text}))")) for text in proved]
    return Verifier().document(
        certificate("large", claim, Proof("counterexample", steps, Instance(point, {"Z": 2}), num(3)))
    )


def test_types_and_a_large_variable_meet_in_a_refutation():
    assert typed_refutation({"x": "1"}, ["(<= 1 n)", "(not (< n 3))"]).verdict == "refuted"
    assert typed_refutation({"x": "(neg n)"}, ["(<= (neg n) n)", "(not (< n (+ 2 (neg n))))"]).verdict == "refuted"


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"x": "2"}, "cannot decide"),
        ({"x": "1", "n": "3"}, "for nothing else"),
        ({"x": "1", "y": "n"}, "not a constant, and no conjunct of a given ties it to n"),
        ({"x": "(+ n y)"}, "x is not a constant$"),
        ({}, "a value to each variable"),
    ],
)
def test_a_refutation_with_types_must_hold_at_all_large_values(values, cause):
    with pytest.raises(Rejected, match=cause):
        typed_refutation(values, ["(<= 1 n)", "(<= 2 n)", "(not (< n 3))"])


def test_types_and_named_random_variables_meet_in_a_claim():
    def refutation(table):
        claim = {"variables": [F], "conclusion": "(< (entropy (A)) (sum z Z (@ f z)))"}
        witness = {"sizes": {"Z": 2}, "values": [{"variable": "f", "value": ["1/4", "1/4"]}]}
        witness |= {"distribution": {"variables": ["A"], "table": table}}
        return {"format": 1, "id": "both", "claim": claim, "proof": {"method": "counterexample", "witness": witness}}

    assert Verifier().document(refutation({"0": "1/2", "1": "1/2"})).verdict == "refuted"
    with pytest.raises(Rejected, match="is false"):
        Verifier().document(refutation({"0": "1"}))
