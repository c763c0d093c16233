"""The readers of JSON, of terms and of a certificate's parts: what each accepts, and why it refuses the rest."""

import json
import re
from pathlib import Path

import pytest
from flint import fmpq

from symbolic.kernel import documents
from symbolic.kernel.certificate import _keys, read_claim, read_proof
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.laws import statement
from symbolic.kernel.limits import MAX_BITS, MAX_DEPTH, Rejected
from symbolic.kernel.replay import Verifier
from symbolic.kernel.terms import fn, make, num, shannon, var
from symbolic.kernel.text import Reader, quoted, read_number, read_tree, read_type
from symbolic.kernel.types import BOOL, REAL, Type, arrow, product
from symbolic.language.writer import certificate
from tests.kernel.oracle import read

x, k = var("x"), var("k")


def refused(cause):
    return pytest.raises(Rejected, match=re.escape(cause))


def test_text_is_read_as_the_term_that_it_spells():
    f = var("f", arrow(REAL, REAL, REAL))
    terms = {
        "-3/6": num(fmpq(-1, 2)),
        "(- pi e)": make("pi") - make("e"),
        "(: x Bool)": var("x", BOOL),
        "(information (A B) (C))": shannon("information", "AB", "C"),
        "(series k Real (* k x) 1 k)": make("series", fn(k, k * x), 1, k),
        "(forall x Bool x)": make("forall", fn(var("b", BOOL), var("b", BOOL))),
        "(sum (: g (-> A Real)))": make("sum", var("g", arrow(Type("A"), REAL))),
        "(@ (: f (-> Real (-> Real Real))) 1 x)": f(1, x),
        "(fn k Real x)": fn(k, x),
    }
    assert {text: read(text) for text in terms} == terms
    assert read_type(read_tree("(-> (* A 'B) Real)")) == arrow(product(Type("A"), Type("'B")), REAL)


BAD_TERMS = {
    "x)": "was not opened",
    "x (": "not one whole term",
    "x y": "not one whole term",
    "()": "does not start with an operator",
    "((+) 1)": "does not start with an operator",
    "true": "cannot be a name",
    "x$": "cannot be a name",
    "(: (x) Real)": "cannot be a name",
    "(: true Real)": "cannot be a name",
    "(: x $)": "cannot be a name",
    "(: x (-> Real))": "is not a type",
    "(: x (+ Real Real))": "is not a type",
    "(: x Real Real)": "not an operator with 3",
    "(entropy A)": "not an operator with 1",
    "(fn x Real x x)": "not an operator with 4",
    "(fn x Real)": "not an operator with 2",
    "(unknown x Real x)": "not an operator with 3",
    "(@ x)": "@ takes",
    "1/0": "not an integer or a fraction",
}


@pytest.mark.parametrize("text", BAD_TERMS)
def test_a_bad_term_is_refused_for_its_own_cause(text):
    with refused(BAD_TERMS[text]):
        read(text)


def test_text_may_reach_its_limits_but_not_pass_them():
    assert str(read_tree("(" * MAX_DEPTH + ")" * MAX_DEPTH)).count("[") == MAX_DEPTH
    with refused("brackets are nested"):
        read_tree("(" * (MAX_DEPTH + 1) + ")" * (MAX_DEPTH + 1))
    assert read_number("1".rjust(MAX_BITS, "0")) == 1
    with refused("within the limit on size"):
        read_number("1".rjust(MAX_BITS + 1, "0"))
    assert (quoted("a" * 58), quoted("a" * 59)) == (repr("a" * 58), "'" + "a" * 56 + "...")


@pytest.mark.parametrize("name", ["exp", "size", "E"])
def test_a_name_cannot_get_a_second_meaning(name):
    with refused("already has a meaning"):
        Reader([], DEFINITIONS).define(name, [x], "x")


def test_an_unknown_law_is_refused():
    with refused("there is no law 'wishful'"):
        statement("wishful")


BAD_JSON = {
    '{"a": [1, ': "column 11: the file ends too early",
    '{"a": [1,': "column 10: the file ends too early",
    '{"a": "b': "the file ends too early",
    '{"a" 1}': "column 6: Expecting ':'",
    "1" * 19: "too long",
    "[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1): "nested more than",
}


@pytest.mark.parametrize("text", BAD_JSON, ids=lambda text: text[:10])
def test_bad_json_is_refused_for_its_own_cause(text):
    with refused(BAD_JSON[text]):
        documents.parse(text)


def test_json_may_reach_its_limits():
    for text in ("9" * 18, "[" * MAX_DEPTH + "]" * MAX_DEPTH, json.dumps([[]] * 300), json.dumps('"' + "[" * 300)):
        assert documents.parse(text) == json.loads(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
def test_a_file_is_read_whole_in_each_encoding_up_to_the_limit(tmp_path, monkeypatch, encoding):
    path = tmp_path / "a.json"
    size = path.write_bytes(("\ufeff" * ("16" in encoding) + '["σ"]').encode(encoding))
    monkeypatch.setattr(documents, "MAX_FILE_BYTES", size)
    assert documents.load(path) == ["σ"]
    monkeypatch.setattr(documents, "MAX_FILE_BYTES", size - 1)
    with refused("larger than the limit"):
        documents.load(path)


def test_a_folder_or_a_locked_file_is_refused(tmp_path, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    with refused("not a regular file"):
        documents.load(tmp_path)
    (tmp_path / "a.json").touch()
    with monkeypatch.context() as patch, refused("cannot be read: Permission denied"):
        patch.setattr(Path, "open", locked)
        documents.load(tmp_path / "a.json")


def values(*variables):
    return {"witness": {"values": [{"variable": variable, "value": "1"} for variable in variables]}}


def after_one_step(index):
    return {"steps": [{"rule": "assume", "formula": "(true)"}, {"rule": "logic", "goal": "(true)", "facts": [index]}]}


@pytest.mark.parametrize(
    ("proof", "cause"),
    [
        (values("1"), "witness: 1 is not a variable"),
        (values("(: x Bool)"), "not a variable with a name of its own"),
        (values("x", "x"), "x has two values"),
        (after_one_step(-1), "step 1 (logic): -1 is not the number of an earlier step"),
        (after_one_step(1), "1 is not the number of an earlier step"),
        (after_one_step(False), "expected an integer"),
        ({"steps": [{"rule": "trust"}]}, "step 0: there is no rule 'trust'"),
        ({"steps": [{"rule": "assume"}]}, "the key 'formula' is missing"),
        ({"verdict": "proved"}, "the key 'verdict' is not known"),
    ],
)
def test_a_bad_proof_is_refused_with_its_place(proof, cause):
    with refused(cause):
        read_proof({"method": "derivation", **proof}, Reader([x], {}), None)


def test_an_assumption_has_a_name_that_cannot_pass_for_a_line_of_the_statement():
    with refused("cannot name an assumption"):
        read_claim({"conclusion": "(true)", "assumes": {"a: true\nb": "(false)"}})


def test_a_step_may_use_shared_terms_and_splits():
    step = {"rule": "sign", "goal": "(<= 0 (* #0 #0))", "splits": ["(<= #0 0)", None, None]}
    proof = read_proof({"method": "derivation", "terms": ["(exp x)"], "steps": [step]}, Reader([x], {}), None)
    assert proof.steps[0].conclusion is (0 <= make("exp", x) * make("exp", x))


def test_a_step_needs_the_parameters_of_its_rule_that_have_no_default():
    assert _keys(lambda goal, facts=(): None) == ("rule goal", "facts")


def test_a_table_holds_positions_and_terms():
    witness = {"values": [{"variable": "x", "value": [1, ["1"]]}]}
    proof = read_proof({"method": "counterexample", "witness": witness}, Reader([x], {}), None)
    assert proof.witness.values == {x: (1, (num(1),))}


def test_a_variable_named_pi_is_not_the_constant():
    claim = {"variables": ["(: pi Real)"], "conclusion": "(< 3 (: pi Real))"}
    proof = {"method": "counterexample", "witness": {"values": [{"variable": "(: pi Real)", "value": "3"}]}}
    checked = Verifier().document({"format": 1, "id": "pi", "claim": claim, "proof": proof})
    assert checked.verdict == "refuted" and certificate("pi", checked.claim, checked.proof)["claim"] == claim
    with pytest.raises(Rejected, match="both a variable and a constant"):
        read_claim({**claim, "conclusion": "(= (: pi Real) pi)"})
