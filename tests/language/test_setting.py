"""Claims in the scope of a learning problem."""

import json
from pathlib import Path

import pytest
from flint import fmpq

from symbolic.kernel.limits import Rejected
from symbolic.kernel.replay import Verifier
from symbolic.kernel.terms import num, var
from symbolic.kernel.verdicts import Proof
from symbolic.language.probability import STANDARD, N, loss_in
from symbolic.language.reading import Unreadable, read_as, read_claim
from symbolic.language.writer import certificate
from symbolic.learning.formulas import CATALOGUE
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.questions import question_of

LINES = (Path(__file__).parents[1] / "cases" / "steps.jsonl").read_text("utf-8").splitlines()
STEPS = [case for case in map(json.loads, LINES) if case["tier"] == "learning"]
SHORT = {"std": "setting standard", "sup": "setting supersample"}
FIRST = {"n": 3, "p": ["1/3", "2/3"], "loss": [[0, 1], [1, 0]], "learner": [[1, 0]] * 4 + [[0, 1]] * 4}
"""W is the first example, so positions matter."""


def read(line):
    claim, *given = line.split(" ;; ")
    return read_claim(claim, [SHORT.get(text, text) for text in given], scope=CATALOGUE)


def verdict(claim, method, problem, **values):
    """What the kernel makes of this witness."""
    question = question_of(claim).at({var(name): num(fmpq(value)) for name, value in values.items()})
    proof = Proof(method, witness=question.instance(problem_from(problem)))
    try:
        return Verifier().document(certificate("a", claim, proof)).verdict
    except Rejected:
        return None


@pytest.mark.parametrize("case", STEPS, ids=lambda case: case["id"])
def test_a_step_is_read_and_its_witness_is_accepted(case):
    claim = read_claim(case["claim"], case["given"], case["integers"], scope=CATALOGUE)
    assert claim.defined
    assert loss_in(0, 1) in claim.given
    assert "given setting " in read_as(claim)
    assert {x.data for x in question_of(claim).points} == set(case["integers"])
    if witness := case.get("witness"):
        values = {x.data: witness[x.data] for x in question_of(claim).parameters}
        problem = {key: value for key, value in witness.items() if key not in (*values, "i")}
        method, expected = ("counterexample", "refuted") if case["truth"] == "false" else ("no-value", "undefined")
        assert verdict(claim, method, problem, **values) == expected


@pytest.mark.parametrize(
    ("typed", "same"),
    [
        ("[gap] <= [xu-raginsky] ;; std", "E(R - r_S) <= sqrt(I(W; S)/(2*n)) ;; std"),
        ("[gap] <= L^2*n ;; sup", "E(R - r_S) <= n ;; sup"),
        ("R(W) <= r_S(W) ;; std", "R <= r_S ;; std"),
        ("I(W; Z[1..n]) >= 0 ;; std", "I(W; S) >= 0 ;; std"),
        ("forall i: 1 <= i <= n => I(W; Z[i]) <= 1 ;; std", "forall k in N: I(W; Z[k]) <= 1 ;; std"),
        ("I(W; Z[k]) <= 1 ;; std", "I(W; Z[k]) <= 1 ;; std ;; 1 <= k <= n"),
        ("I(W; Z[k]) <= k ;; std", "I(W; Z[k]) <= k ;; std ;; 1 <= k <= n"),
        ("E(R) <= 1/n ;; std ;; integers n ;; random W ;; function loss", "E(R) <= 1/n ;; std"),
        ("[gap] <= 1 ;; std ;; forall w, z: 0 <= loss(w, z) <= 1", "[gap] <= 1 ;; std"),
        ("[ecmi-interpolating] >= 0 ;; sup", "avg(I(Lambda[i]; J[i]), i)/log(2) >= 0 ;; sup ;; E(r_S) = 0"),
        (r"\mathbb{E}[R] \le \sum_{i=1}^n I(W; Z_i) ;; std", "E(R) <= sum(I(W; Z[k]), k, 1, n) ;; std"),
    ],
)
def test_two_ways_to_type_one_claim(typed, same):
    assert read(typed) == read(same)


@pytest.mark.parametrize(
    ("given", "unit", "width"),
    [
        ("E(r_S) = 0", True, "1"),
        ("0 <= loss(W, Z[1]) <= 1/2", True, "1"),
        ("forall w: E(loss(w, Z[1])) <= 1/2", True, "1"),
        ("forall w, z: loss(W, z) <= loss(w, z)", True, "1"),
        ("forall w, z: a <= loss(w, z) <= b", False, "b - a"),
        ("forall w, z: b >= loss(w, z) >= 0", False, "b"),
        ("forall w, z: abs(loss(w, z)) <= 2", False, "4"),
        ("forall w, z: 0 <= loss(w, z) <= L", False, "L"),
        ("forall w, z: loss(w, z) >= 0", False, None),
        ("forall w: subgaussian(loss(w, Z[1]), s)", False, None),
    ],
)
def test_the_range_of_the_loss(given, unit, width):
    assert (loss_in(0, 1) in read(f"[gap] <= 1 ;; std ;; {given}").given) == unit
    if width is None:
        with pytest.raises(Unreadable, match="needs the width L"):
            read(f"[gap] <= [xu-raginsky] ;; std ;; {given}")
    else:
        assert read(f"R <= L ;; std ;; {given}").formulas == read(f"R <= {width} ;; std ;; {given}").formulas


def test_a_bound_name_does_not_capture_the_range():
    given = " ;; std ;; forall w, z: 0 <= loss(w, z) <= b"
    assert read("sum(L, b, 2, 3) >= 0" + given) == read("sum(b, k, 2, 3) >= 0" + given)


def test_the_letter_l_is_a_variable_once_a_given_has_it():
    assert var("L") in read("E(R) <= L ;; std ;; L > 0").variables


def test_the_settings_variables_give_way_to_the_users():
    claim = read("E(loss(W, Z[1]) + loss(W, Z[n])) <= p*Q*i1*number*position*prior ;; std ;; real prior")
    assert STANDARD.weight.args[0] not in claim.variables
    ones = dict.fromkeys(("p", "Q", "i1", "number", "position"), 1)
    assert verdict(claim, "counterexample", FIRST, **ones, prior="4/10") == "refuted"
    assert verdict(claim, "counterexample", FIRST, **ones, prior="4/9") is None


def test_a_free_hypothesis_and_a_free_example_are_the_first():
    assert verdict(read("loss(w, z) = R(w) ;; std"), "counterexample", FIRST) == "refuted"
    assert verdict(read("loss(w, z) = R(w) - 2/3 ;; std"), "counterexample", FIRST) is None


@pytest.mark.parametrize(
    ("given", "positions"),
    [
        ("i != k", "ik"),
        ("1 <= i <= n", "ik"),
        ("2 <= i <= n", "k"),
        ("i != k ;; k <= 3", ""),
        ("i < k", ""),
        ("real i", "k"),
    ],
)
def test_a_free_name_that_is_only_a_position_is_no_number(given, positions):
    claim = read(f"I(Z[i]; Z[k]) > 0 ;; std ;; {given}")
    assert "".join(x.data for x in claim.variables if x.type == N) == positions
    values = {name: value for name, value in {"i": 2, "k": 3}.items() if name not in positions}
    assert verdict(claim, "counterexample", FIRST, **values) == "refuted"


def test_a_variable_may_have_the_name_of_a_learners_parameter():
    gibbs = FIRST | {"n": 1, "learner": {"kind": "gibbs", "beta": 2}}
    assert verdict(read("[gap] <= beta ;; std"), "counterexample", gibbs, beta=0) == "refuted"


@pytest.mark.parametrize(
    "line",
    [
        "I(W; Z[1]) = I(W; S) ;; std",
        "I(W; Z[2..n]) + I(W; Z[n]) = 0 ;; std",
        "I(W; S) = sum(I(W; Z[i] | Z[1..i-1]), i, 1, n) ;; std",
        "law(Z[1..2]) = law(Z[2..3]) ;; std",
        "forall i: i >= 2 => indep(W, Z[i]) ;; std",
        "forall i: 1 <= i < n => I(W; Z[i + 1]) = 0 ;; std",
        "exists i: E(loss(W, Z[i])) = 0 ;; std",
        "sup(E(loss(W, Z[i])), i) = 4/9 ;; std",
        "sum(E(loss(W, Z[i])), i: i != 2) = 4/9 ;; std",
        "sup(R(w), w) - E(r_S(w), w ~ prior) = 1/6 ;; std",
        "sum(E(loss(W, T[1, b])), b, 0, 1) = 4/9 ;; sup",
        "E(loss(W, T[1, J[1]*J[1]])) = 0 ;; sup",
        "E(loss(W, T[1, 0]) | J[1] = 1) = E(R) ;; sup",
        "KL(law(J[1] | W) || Bernoulli(1/2)) = 0 ;; sup",
        "law(J[1], W) = product(Bernoulli(1/2), law(W)) ;; sup",
        "TV(law(W), 0.5*prior + 0.5*law(W)) = 1/12 ;; std",
        "[cmi] <= I(W; S) ;; std",
    ],
)
def test_what_a_claim_means_at_a_problem(line):
    text, setting = line.split(" ;; ")
    assert verdict(read(line), "counterexample", FIRST) is None
    assert verdict(read(f"not ({text}) ;; {setting}"), "counterexample", FIRST) == "refuted"


@pytest.mark.parametrize(
    "line",
    [
        "forall i: 1 <= i <= n => I(W; Z[i + 1]) >= 0 ;; std",
        "forall i: i >= 2 => I(W; Z[i], Z[i + 1]) >= 0 ;; std",
        "E(loss(W, T[1, avg(J[i], i)])) >= 0 ;; sup",
        "[mi_pairs]/(n - 3) >= 0 ;; std",
    ],
)
def test_what_no_number_of_examples_gives_a_value_is_undefined(line):
    assert verdict(read(line), "no-value", FIRST) == "undefined"


@pytest.mark.parametrize(
    "line",
    [
        "sum(I(W; Z[i]), i, 1, 4) < 0 ;; std",
        "I(W; Z[n - 3]) < 0 ;; std",
        "I(W; Z[n/2]) < 0 ;; std",
        "subsets(I(W; Z[u]), u, 4) < 0 ;; std",
        "E(KL(W @ Z[2] || W @ Z[1])) < 0 ;; std",
        "E(R) < 0 ;; std ;; E(r_S) = 0",
    ],
)
def test_a_problem_that_misses_a_given_is_no_witness(line):
    assert [verdict(read(line), method, FIRST) for method in ("counterexample", "no-value")] == [None, None]


@pytest.mark.parametrize(
    ("line", "place", "advice"),
    [
        ("I(W; T) >= 0 ;; std", "T", "`setting supersample`"),
        ("E(X*R) >= 0 ;; std ;; random X", "X", "takes no more"),
        ("E(R - r_s) <= 1 ;; std", "r_s", "`r_S`"),
        ("gap <= 1 ;; std", "gap", "`[gap]`"),
        ("[wasserstein] >= 0 ;; std", "[wasserstein]", "linear program"),
        ("[ecmi-interpolating] >= 0 ;; setting supersample with any loss", "[ecmi-interpolating]", "[0, 1]"),
        ("E(R) <= n ;; std ;; real n", "n", "its own n"),
        ("E(R) <= 1/n ;; std ;; large(n)", "n", "threshold"),
        ("[gap] <= b ;; std ;; 0 <= loss(w, z) <= b", "loss(w, z)", "`forall w, z: ...`"),
        ("forall i: Z[i] = Z[i + 1] ;; std", "i + 1", "more than n"),
        ("subsets(Pr(Z[u] = Z[~u]), u, 1) = 0 ;; std", "Z[u]", "several variables"),
        ("R(Z[1]) <= 1 ;; std", "Z[1]", "a hypothesis is needed"),
    ],
)
def test_an_error_names_its_place_and_what_to_type(line, place, advice):
    with pytest.raises(Unreadable) as refusal:
        read(line)
    assert f"at `{place}`" in str(refusal.value)
    assert advice in str(refusal.value)


@pytest.mark.parametrize("line", ["x <= 1", "r_S(w) <= r_S(v) ;; std", "E(f(R)) >= 0 ;; std ;; function f"])
def test_only_a_claim_about_problems_and_numbers_is_a_question(line):
    assert question_of(read(line)) is None
