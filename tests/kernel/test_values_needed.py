"""Which terms of a claim need a value, and what the statement says of that."""

from pathlib import Path

import pytest

from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.replay import Verifier
from symbolic.kernel.statements import TOTAL
from symbolic.kernel.terms import FALSE, TRUE, make
from symbolic.kernel.text import Reader
from symbolic.kernel.values import Undecided
from tests.kernel.test_replay import about_x, assume, document

MISLEADING = Path(__file__).parents[1] / "cases/misleading"
RIGHT = {
    "or-given": ("proved", "given not (x = 0) (so that each part of the givens has a value)"),
    "and-guard-given": ("proved", "given 0 < x (so that each part of the givens has a value)"),
    "or-conclusion": ("invalid", "does not need"),
    "def-fn-undefined": ("invalid", "does not need"),
    "event-conditioning": ("refuted", "E(Pr(W = w @ W = w)) = 1"),
    "large-entropy-tie-proved": ("invalid", "the threshold may use only"),
    "large-entropy-tie-vacuous": ("invalid", "the threshold may use only"),
    "large-and-refuted": ("invalid", "value for x is not a constant"),
    "large-bounded-proved": ("invalid", "the givens bound n"),
    "threshold-hidden-definition": ("proved", "where log10(x) = 1000*x"),
    "unused-type": ("proved", TOTAL),
    "kl-infinite": ("proved", TOTAL),
    "instance-undefined-value": ("invalid", "is false"),
    "instance-infinite-kl": ("invalid", "is false"),
    "instance-line-breaks": (
        "proved",
        "x = 2 and x < 3 and x < 4 and x < 5 and x < 6 and x < 7 and x < 8 and x < 9 => x < 10",
    ),
    "event-conditioning-bit": ("refuted", "E(Pr(J[i] @ J[i])) = 1"),
    "event-conditioning-classifier": ("refuted", "where given(mu, X, x) = y in O -> mu[y]*ind(X[y] = x)/Pr(mu, X, x)"),
    "chain-by-substitution": ("invalid", "is false"),
    "chain-by-substitution-proved": ("invalid", "which the claim does not give"),
    "def-types-hidden-proved": ("proved", "where at any types, D(x in A, y in B) = size(A)"),
    "random-real-collide": ("invalid", "both a variable and a named random variable"),
    "unwritten-h": ("refuted", "given not (h(p) + 1 = 0) (so that each part of the givens has a value)"),
    "threshold-undefined": ("invalid", "is false"),
    "keyword-variable": ("refuted", '"not" - x < 0'),
    "type-random-collide": ("invalid", "both a type and a variable"),
    "type-variable-collide": ("invalid", "both a type and a variable"),
    "type-sample-collide": ("refuted", "E(size(S), (s, w) ~ standard(p, Q)) = n"),
    "type-n-collide": ("refuted", "size(n) = size(N)"),
    "total-kl-determined": ("proved", "where h(x) = -(x*log(x)) - (1 - x)*log(1 - x)"),
    "null-conditioning": ("proved", "where given(mu, X, x) = y in O -> mu[y]*ind(X[y] = x)/Pr(mu, X, x)"),
    "family-E": ("refuted", 'E("E"[X]) = E(X)'),
    "functions-none": ("invalid", "is not among the variables"),
    "indep-constant-family": (
        "vacuous",
        "for all finite O; distribution mu on O; table X in O -> Real -> Real; integer i",
    ),
    "infinite-kl-in-definition": ("undefined", "where an infinite divergence or sup has no value"),
    "loss-definition": ("refuted", "forall w in H: forall z in Z: loss[w, z] = loss(w, z)"),
    "parameter-Z": ("refuted", "where agree(Z in N -> Z) = Pr((forall i in N: Z[i] = s[i]), (s, w) ~ standard(p, Q))"),
    "sum-where-vacuous": ("vacuous", "given sum_where((t in Real -> 1), (t in Real -> t = 1/2)) = 1"),
    "dim-universal": ("proved", "given finite"),
    "family-index-is-definition": ("proved", "for all finite O; distribution mu on O; table X in O -> Real -> Real"),
    "wrapped-law-refuted": ("refuted", "given finite_same(scaled_law(1, P), scaled_law(1, Q))"),
    "integer-in-definition": (
        "proved",
        "where at any types, d(x in Integer) = (forall y in Integer: forall v in Integer: y = v) and "
        "(exists t in Real: integer(t) and 0 <= t and t <= 1 and t = 1)",
    ),
    "bound-is-type": ("refuted", "forall u in (A -> Bool): forall x in A: u[x]"),
    "untyped-index": ("proved", "forall s in (Real -> Real): (forall t in Real: s[t] = 0) => s[1/2] = 0"),
    "neq-chain": ("proved", "0 != 1 and 1 != 0"),
    "undefined-forall": ("undefined", "where the conclusion counts as having a value only if forall t: not (t^2 = 0)"),
}


@pytest.mark.parametrize("path", sorted(MISLEADING.glob("*.json")), ids=lambda path: path.stem)
def test_a_certificate_that_would_mislead_is_invalid_or_says_what_it_checked(path):
    verdict, text = RIGHT[path.stem]
    if verdict == "invalid":
        with pytest.raises(Rejected, match=text):
            Verifier().file(path)
    else:
        checked = Verifier().file(path)
        assert checked.verdict == verdict
        assert text in checked.statement.split("\n")


def value_at_zero(conclusion, **more):
    """What the kernel accepts of a conclusion and of its negation at x = 0, where they need values."""
    found = set()
    tries = {False: (conclusion, "counterexample"), None: (conclusion, "no-value")}
    for value, (formula, method) in (tries | {True: (f"(not {conclusion})", "counterexample")}).items():
        try:
            Verifier().document(about_x(formula, method, at={"x": "0"}, defined=True, **more))
        except Rejected:
            continue
        found.add(value)
    (value,) = found
    return value


PARTS = {True: "(= x 0)", False: "(< 1 x)", None: "(< 0 (/ 1 x))"}


@pytest.mark.parametrize("a", PARTS)
@pytest.mark.parametrize("b", PARTS)
def test_either_side_decides_a_connective(a, b):
    def both(a, b):
        return False if a is False or b is False else a and b and True

    def denied(a):
        return None if a is None else not a

    expected = {"and": both(a, b), "or": denied(both(denied(a), denied(b))), "=>": denied(both(a, denied(b)))}
    left, right = PARTS[a], f"(not (not {PARTS[b]}))"
    assert {op: value_at_zero(f"({op} {left} {right})") for op in expected} == expected


def test_a_chain_needs_all_its_sides_only_as_the_whole_conclusion():
    chain = "(and (< 1 x) (< x (/ 1 x)))"
    assert Verifier().document(about_x(chain, "no-value", at={"x": "0"}, defined=True)).verdict == "undefined"
    assert value_at_zero(f"(or (false) {chain})") is False


def test_going_on_past_what_is_undecided_counts_as_work():
    term = Reader([], {}).term("(< (series k Real k 1/2 1) 0)")
    for _ in range(60):
        term = make("or", term, term)
    with pytest.raises(Rejected, match="limit on work"), metered(100_000):
        Evaluator({}).holds(term)


def test_one_false_case_decides_forall():
    assert value_at_zero("(forall c Bool (< 0 (if c (/ 1 x) -1)))") is False
    assert value_at_zero("(forall c Bool (< 0 (if c 1 (/ 1 x))))") is None


def test_a_function_needs_a_value_only_where_it_is_used():
    inverse = {"name": "inverse", "parameters": ["a"], "body": "(fn t Real (/ a t))"}
    more = {"definitions": [inverse]}
    assert value_at_zero("(= 1 (@ (inverse 1) 1))", **more) is True
    assert value_at_zero("(= 1 (@ (inverse 1) x))", **more) is None
    assert value_at_zero("(= 1 (@ (if (= x 0) (inverse 1) (inverse 2)) 1))", **more) is True


def about_laws(conclusion, method, p, q, **more):
    witness = {"sizes": {"Z": 2}, "values": [{"variable": "p", "value": p}, {"variable": "q", "value": q}]}
    variables = ["(: p (-> Z Real))", "(: q (-> Z Real))"]
    return document(conclusion, method, witness=witness, variables=variables, **more)


def test_a_claim_with_types_can_assert_values_and_an_outcome_of_weight_zero_needs_none():
    positive = "(< 0 (KL p (fn z Z z) q))"
    infinite = about_laws(positive, "no-value", ["1", "0"], ["0", "1"], defined=True)
    checked = Verifier().document(infinite)
    assert (checked.verdict, TOTAL in checked.statement) == ("undefined", False)
    assert Verifier().document(about_laws(positive, "counterexample", ["1", "0"], ["1", "0"], defined=True))
    for wrong in (
        about_laws(positive, "no-value", ["1", "0"], ["1", "0"], defined=True),
        about_laws(positive, "no-value", ["1", "0"], ["0", "1"]),
    ):
        with pytest.raises(Rejected, match="is false"):
            Verifier().document(wrong)


def test_zero_over_zero_is_proved_only_where_the_statement_says_what_it_means():
    steps = [{"rule": "compute", "goal": "(= (/ 0 0) 0)"}]
    assert TOTAL in Verifier().document(document("(= (/ 0 0) 0)", "derivation", steps, defined=False)).statement
    for more in ({}, {"defined": True, "variables": ["(: a A)"]}):
        with pytest.raises(Rejected, match="does not end at"):
            Verifier().document(document("(= (/ 0 0) 0)", "derivation", steps, **more))


def test_a_guarded_given_does_not_give_the_conditions_of_its_parts():
    given = ["(or (= x 0) (> (/ 1 x) 0))"]
    with pytest.raises(Rejected, match="which the claim does not give"):
        steps = [assume("(not (= x 0))")]
        Verifier().document(about_x("(!= x 0)", "derivation", steps, {"x": "1"}, given=given, defined=True))
    refutation = about_x("(!= x 0)", "counterexample", at={"x": "0"}, given=given, defined=True)
    assert Verifier().document(refutation).statement == "for all real x\ngiven x = 0 or 1/x > 0\nx != 0"


@pytest.mark.parametrize("given", ["(and (< 0 (/ 1 x)) (< 1 2))", "(forall c Bool (=> c (< 0 (/ 1 x))))"])
@pytest.mark.parametrize("flag", [{}, {"defined": True}])
def test_conditions_that_a_true_given_entails_are_not_printed(given, flag):
    checked = Verifier().document(about_x("(< x 0)", "counterexample", at={"x": "1"}, given=[given], **flag))
    assert checked.statement.count("given") == 1


def test_nor_are_those_that_the_givens_entail_together():
    given = ["(> x 0)", "(or (> (log x) 1) (< (log x) -1))", "(or (< (/ 1 x) 0) (< 0 (/ 1 x)))"]
    assert Verifier().document(about_x("(< x 0)", "counterexample", at={"x": "9"}, given=given)).claim.unwritten == []


def test_a_given_whose_antecedent_may_have_no_value_is_met_where_its_consequent_holds():
    given = ["(=> (< 0 (/ 1 x)) (<= 0 x))"]
    assert Verifier().document(about_x("(< 0 x)", "counterexample", at={"x": "0"}, given=given, defined=True))


def test_what_is_undecided_is_not_settled_by_a_side_that_does_not_decide():
    unclear = Reader([], {}).term("(< 0 (/ 1 0))")
    for formula in (make("or", unclear, FALSE), make("and", unclear, TRUE), make("=>", unclear, FALSE)):
        with pytest.raises(Undecided):
            Evaluator({}).holds(formula)


def test_a_total_claim_prints_no_condition_and_may_be_about_values_that_are_undefined():
    instance = {"sizes": {"Z": 1}, "values": [{"variable": "x", "value": "(/ 0 0)"}, {"variable": "z", "value": 0}]}
    claim = {"variables": ["x", "(: z Z)"], "given": ["(or (= x 0) (< 0 (/ 1 x)))"], "instance": instance}
    checked = Verifier().document(document("(= x 0)", "derivation", **claim))
    assert (checked.verdict, checked.statement.count("given")) == ("proved", 1)


def test_a_refutation_may_have_a_conclusion_whose_parts_all_have_values():
    checked = Verifier().document(about_x("(or (= x 0) (< (/ 1 x) 0))", "counterexample", at={"x": "1"}))
    assert checked.statement == "for all real x\nx = 0 or 1/x < 0"


def test_undefined_needs_no_further_line_where_every_reading_agrees():
    assert Verifier().document(about_x("(< 0 (/ 1 x))", "no-value", at={"x": "0"})).statement.count("\n") == 1


def test_a_given_is_not_met_through_an_antecedent_that_has_no_value():
    given = ["(=> (= (* 0 (log x)) 1) (false))"]
    with pytest.raises(Rejected, match="is false"):
        Verifier().document(about_x("(< 0 x)", "counterexample", at={"x": "-1"}, given=given, defined=True))


def test_the_flag_is_true_or_false():
    with pytest.raises(Rejected, match="defined: expected true or false"):
        Verifier().document(about_x("(< 0 x)", "counterexample", at={"x": "0"}, defined=1))
