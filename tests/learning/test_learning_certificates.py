"""Certificates of a problem's values. The values are the reference cases' or closed forms, never an engine's."""

import json
from decimal import Decimal
from pathlib import Path

import pytest
from flint import arb, fmpq

from symbolic.kernel.limits import Rejected
from symbolic.kernel.replay import Verifier
from symbolic.kernel.verdicts import Proof
from symbolic.language.writer import certificate, dumps
from symbolic.learning.catalogue.entries import find
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.certificates import certify
from symbolic.learning.formulas import claim_of
from symbolic.learning.kernel_claims import instance_of
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.values import INFINITY, Skipped, Value, working_precision

LINES = (Path(__file__).parent.parent / "cases" / "problems.jsonl").read_text().splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
XOR = CASES["xor"]["problem"]
FIRST = {"n": 2, "p": ["1/3", "2/3"], "loss": [[0, 1], [1, 0]], "learner": [[1, 0], [1, 0], [0, 1], [0, 1]]}
"""W is the first example, so positions matter."""
SOME = ["gap", "gap_squared", "mi", "cmi", "samplewise/eq-17", "subset/eq-5/m=1"]


def reference(case, name):
    if name in case["exact"]:
        return Value.of(fmpq(case["exact"][name]))
    middle = fmpq(*Decimal(case["values"][name]).as_integer_ratio())
    with working_precision():
        return Value(arb(middle, abs(middle) / 10**23)) if middle else Value.of(0)


def certified(case, names, **options):
    values = {find(name): reference(case, name) for name in names}
    return certify(problem_from(case["problem"]), values, find, **options)


def own(problem, formula, value, name="mine"):
    return certify(problem_from(problem), {Quantity(name, formula): Value.of(value)}, find)


def smallest(kind):
    of_kind = (c for c in CASES.values() if isinstance(d := c["problem"]["learner"], dict) and d["kind"] == kind)
    return min(
        (c for c in of_kind if c["problem"]["n"] > 1),
        key=lambda c: len(problem_from(c["problem"]).p) ** c["problem"]["n"],
    )


def test_every_quantity_of_a_table_replays_from_a_file(tmp_path):
    document, replayed, left_out = certified(CASES["xor"], CASES["xor"]["values"])
    assert (replayed, left_out) == (list(CASES["xor"]["values"]), {})
    (tmp_path / "xor.json").write_text(dumps(document))
    checked = Verifier().file(tmp_path / "xor.json")
    assert (checked.verdict, checked.claim.scope) == ("proved", "instance")
    for text in ("with mi = I(W; S)", "with cmi = E~(I~(W; J @ T))", "\nand gap_squared = 1/8", "Q = [[1, 0], [0, 1]"):
        assert text in checked.statement


@pytest.mark.parametrize(("kind", "names"), [("erm", SOME), ("gibbs", SOME), ("partition", ["gap_squared", "mi"])])
def test_each_kind_of_learner_replays(kind, names):
    assert certified(smallest(kind), names).replayed == names


def test_a_python_learner_is_stated_as_a_table():
    problem = XOR | {"learner": lambda sample: [1 - sum(sample) % 2, sum(sample) % 2]}
    assert "Q = [[1, 0], [0, 1], [0, 1], [1, 0]]" in Verifier().document(own(problem, "[gap]", 0).document).statement


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("E(loss(W, Z[2])) - 2*E(loss(W, Z[1]))", "4/9"),
        ("E(loss(W, Z[n]))", "4/9"),
        ("sum(i*E(loss(W, Z[i])), i, 1, n)", "8/9"),
        ("sum(Pr(Z[i] = Z[i + 1]), i, 1, n - 1)", "5/9"),
        ("E(loss(W, T[1, 1 - J[1]])) + E(loss(W, T[1, J[1]]))", "4/9"),
        ("E(J[1]*loss(W, T[1, 0]))", "2/9"),
        ("E(E(r_S | Z[1])^2)", "1/18"),
        ("E(KL(W @ Z[1] || prior))/log(2)", "1"),
        ("Pr(KL(W @ S || W @ Z[2]) > 1)", "1/3"),
        ("[gap]/[population_risk]", "1/2"),
    ],
)
def test_a_formula_replays_at_its_value_and_at_no_other(formula, value):
    assert own(FIRST, formula, fmpq(value)).replayed == ["mine"]
    with pytest.raises(Rejected, match="value of mine is wrong"):
        own(FIRST, formula, fmpq(value) + fmpq(1, 10**40))


@pytest.mark.parametrize(("old", "new"), [("gap_squared 1/8", "gap_squared 1/7"), ("(<= mi ", "(<= (+ mi 1/1000000) ")])
def test_a_tampered_value_does_not_replay(old, new):
    text = dumps(certified(CASES["xor"], ["gap_squared", "mi"]).document)
    assert old in text
    with pytest.raises(Rejected, match="is false"):
        Verifier().document(json.loads(text.replace(old, new)))


@pytest.mark.parametrize(
    "formula",
    ["E(KL(W @ S || prior))", "0*E(KL(W || W @ Z[1]))", "log([gap]) - log([gap])", "[gap]/[gap]", "0*sqrt([gap] - 1)"],
)
def test_no_finite_value_is_stated_for_what_is_infinite_or_undefined(formula):
    document, replayed, left_out = own(FIRST | {"prior": [1, 0], "loss": [[0, 0], [0, 0]]}, formula, 0)
    assert (document, replayed) == (None, [])
    assert left_out["mine"].startswith("infinite")


def test_each_quantity_left_out_has_its_reason():
    values = {find("gap"): Value.of(0), Quantity("lp", None): Value.of(0), Quantity("far", "1"): INFINITY}
    values |= {find("cmi"): Value.of(0), Quantity("uses", "[lp]"): Value.of(0)}
    problem = problem_from({"n": 8, "p": [1, 0], "loss": [[0, 0]], "learner": {"kind": "erm"}})
    _, replayed, left_out = certify(problem, values, {quantity.name: quantity for quantity in values}.__getitem__)
    assert replayed == ["gap"]
    for name, reason in {"lp": "linear program", "far": "infinite", "cmi": "too large", "uses": "[lp]"}.items():
        assert reason in left_out[name]


def test_a_large_problem_has_no_certificate():
    document, _, left_out = own(XOR | {"n": 5000, "learner": {"kind": "erm"}}, "[gap]", 0)
    assert document is None
    assert left_out["mine"].startswith("too large")


def test_names_that_double_at_each_step_are_not_written_out():
    chain = {f"x{k}": Quantity(f"x{k}", f"[x{k - 1}] + [x{k - 1}]" if k else "1") for k in range(31)}
    values = {chain[f"x{k}"]: Value.of(2**k) for k in (3, 30)}
    _, replayed, left_out = certify(problem_from(XOR), values, chain.__getitem__)
    assert replayed == ["x3"]
    assert left_out["x30"].startswith("too large")


def test_names_never_clash():
    names = ["p", "S", "e", "i1", "a-b", "a/b", "2x", "σ"]
    values = {Quantity(name, f"n + {place}"): Value.of(2 + place) for place, name in enumerate(names)}
    assert certify(problem_from(XOR), values, find).replayed == names


def refutation(relation, problem):
    claim = claim_of(relation)
    proof = Proof("counterexample", witness=instance_of(problem_from(problem), claim))
    return Verifier().document(certificate("search", claim, proof))


@pytest.mark.parametrize(
    "relation",
    ["[gap_abs] <= [samplewise/eq-1]", "R <= r_S", "I(W; J[1] @ T) <= I(W; J[1] | T)", "I(W; Z[1], Z[2]) = 0"],
)
def test_a_problem_refutes_a_general_claim(relation):
    checked = refutation(relation, XOR)
    assert (checked.verdict, checked.claim.scope) == ("refuted", "general")


@pytest.mark.parametrize(
    "relation", ["abs([gap]) <= [samplewise/eq-1]", "loss(W, Z[1]) = 0", "E(KL(W || W @ S)) + 1 <= E(KL(W || W @ S))"]
)
def test_a_claim_is_not_refuted_where_it_holds_or_is_infinite(relation):
    with pytest.raises(Rejected, match="is false"):
        refutation(relation, FIRST)


def test_an_instance_needs_enough_examples():
    with pytest.raises(Skipped, match="n >= 3"):
        refutation("I(W; Z[3]) = 0", XOR)
