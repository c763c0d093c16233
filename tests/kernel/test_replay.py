"""Whole certificates: verdicts, citations, the text format, and files that are bad or hostile."""

import json
import random

import pytest

from symbolic.kernel import replay, statements
from symbolic.kernel.certificate import claim_hash, read_claim
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.laws import LAWS, statement
from symbolic.kernel.limits import MAX_FILE_BYTES, Rejected, metered
from symbolic.kernel.printer import show
from symbolic.kernel.replay import Verifier
from symbolic.kernel.terms import fn, make, var
from symbolic.kernel.text import Reader
from symbolic.language.writer import Writer, certificate, dumps
from tests.kernel.oracle import random_term, read


def document(conclusion, method, steps=(), at=None, id_="a", threshold=None, witness=None, **claim):
    proof = {"method": method, "steps": list(steps)}
    if at is not None:
        witness = {"values": [{"variable": name, "value": value} for name, value in at.items()], **(witness or {})}
    proof |= {key: value for key, value in (("witness", witness), ("threshold", threshold)) if value is not None}
    return {"format": 1, "id": id_, "claim": {"conclusion": conclusion, **claim}, "proof": proof}


def assume(formula):
    return {"rule": "assume", "formula": formula}


def sign(goal, *facts):
    return {"rule": "sign", "goal": goal, "facts": list(facts)}


def cite(cited):
    return {"rule": "cite", "cited": {"id": cited["id"], "hash": claim_hash(cited["claim"])}}


def about_x(*args, **more):
    return document(*args, **{"variables": ["x"], **more})


def law_of(table):
    return {"distribution": {"variables": ["A", "B"], "table": table}}


POSITIVE = "(< 0 x)"
FROM_ONE = [assume("(<= 1 x)"), sign(POSITIVE, 0)]
SQUARE = about_x("(<= 0 (^ x 2))", "derivation", [sign("(<= 0 (^ x 2))")], id_="square")
CONDITIONAL = about_x(POSITIVE, "derivation", FROM_ONE, {"x": "1"}, id_="if", assumes={"big": "(<= 1 x)"})
REFUTED = about_x(POSITIVE, "counterexample", at={"x": "0"}, id_="no")
LARGE = about_x(POSITIVE, "derivation", FROM_ONE, {"x": "1"}, id_="large", large="x", threshold="1")
NEVER_SMALL = [
    assume("(<= 5 x)"),
    sign("(<= 5 x)", 0),
    {"rule": "logic", "goal": "(not (< x 5))", "facts": [1]},
    {"rule": "discharge", "formula": "(<= 5 x)", "premise": 2},
    {"rule": "generalize", "variable": "x", "premise": 3},
]
INDEPENDENT = "(<= (information (A) (B)) 0)"
P = "(: p (-> Z Real))"
COIN = {"sizes": {"Z": 2}, "values": [{"variable": "p", "value": ["1/2", "1/2"]}]}
INSTANCE = document("(dist p)", "derivation", id_="coin", variables=[P], instance=COIN)

ACCEPTED = [
    (SQUARE, "proved"),
    (CONDITIONAL, "conditional"),
    (REFUTED, "refuted"),
    (LARGE, "proved"),
    (INSTANCE, "proved"),
    (about_x(POSITIVE, "derivation", FROM_ONE, {"x": "pi"}, given=["(>= x 1)"]), "proved"),
    (about_x("(= (/ x x) 1)", "no-value", at={"x": "0"}), "undefined"),
    (about_x("(= (* 0 (log x)) 0)", "no-value", at={"x": "-1"}), "undefined"),
    (
        about_x(POSITIVE, "contradiction", [assume("(< (exp x) 0)"), sign("(false)", 0)], given=["(< (exp x) 0)"]),
        "vacuous",
    ),
    (about_x("(< x 5)", "counterexample", NEVER_SMALL, large="x", threshold="5"), "refuted"),
    (document(INDEPENDENT, "counterexample", witness=law_of({"0,0": "1/2", "1,1": "1/2", "0,1": "0"})), "refuted"),
    (document("(< (sum z Z (@ p z)) 1)", "counterexample", variables=[P], witness=COIN), "refuted"),
]
REFUSED = [
    (about_x(POSITIVE, "trust-me"), "method must be"),
    (about_x(POSITIVE, "derivation"), "does not end"),
    (about_x(POSITIVE, "derivation", [*FROM_ONE, sign("(<= 0 1)")], {"x": "1"}, given=["(<= 1 x)"]), "does not end"),
    (about_x(POSITIVE, "derivation", FROM_ONE), "does not give"),
    (about_x(POSITIVE, "derivation", FROM_ONE, given=["(<= 1 x)"]), "must give a term"),
    (about_x(POSITIVE, "derivation", FROM_ONE, {"x": "1"}, given=["(<= 1 x)", "(< x 0)"]), "x < 0 is false"),
    (about_x("(<= 0 (abs (log x)))", "derivation", [sign("(<= 0 (abs (log x)))")]), "does not end at 0 < x and"),
    (about_x(POSITIVE, "derivation", [{"rule": "use", "premise": 0}]), "earlier step"),
    (about_x(POSITIVE, "derivation", [assume(POSITIVE), {"rule": "use", "premise": -1}]), "earlier step"),
    (about_x(POSITIVE, "derivation", [{"rule": "sorry"}]), "no rule"),
    (about_x(POSITIVE, "contradiction", [assume("(false)")]), "does not give"),
    (about_x(POSITIVE, "counterexample", at={"x": "1"}), "is false"),
    (about_x(POSITIVE, "counterexample", at={"x": "y"}), "not a constant"),
    (about_x(POSITIVE, "counterexample", at={"x": "-1/2"}, integers=["x"]), "integer.* is false"),
    (about_x(POSITIVE, "counterexample", at={"x": "0"}, given=["(= (* x (log x)) 0)"]), "0 < x is false"),
    (about_x(POSITIVE, "counterexample", [assume("(not (< 0 1))")], {"x": "1"}), "is false"),
    (about_x("(= (/ x x) 1)", "counterexample", at={"x": "0"}), "is false"),
    (about_x("(= (/ x x) 2)", "no-value", at={"x": "1"}), "is false"),
    (about_x(POSITIVE, "derivation", FROM_ONE, {"x": "1"}, threshold="1"), "exactly when"),
    (about_x(POSITIVE, "derivation", FROM_ONE, {"x": "1"}, large="x", threshold="x"), "threshold may use"),
    (about_x(POSITIVE, "derivation", variables=["x", "y"], given=["(< x y)"], large="x", threshold="y"), "may use"),
    (about_x(POSITIVE, "counterexample", at={"x": "0"}, large="x", threshold="0"), "for nothing else"),
    (about_x("(< x 5)", "counterexample", large="x", threshold="5"), "cannot decide"),
    (document(INDEPENDENT, "counterexample"), "no distribution"),
    (document(INDEPENDENT, "counterexample", witness=law_of({"0,0": "1/2", "1,0": "1/2"})), "is false"),
    (document(INDEPENDENT, "counterexample", witness=law_of({"0,0": "1/2", "1,1": "1/3"})), "not a joint"),
    (document(INDEPENDENT, "counterexample", witness=law_of({"0,0": "2", "1,1": "-1"})), "not a joint"),
    (document("(dist p)", "counterexample", variables=[P], instance=COIN), "is false"),
    (document("(dist p)", "counterexample", variables=[P], witness={**COIN, "sizes": {"Z": 0}}), "at least one"),
    (document("(dist p)", "derivation", variables=[P], instance={**COIN, "sizes": {"Z": 3}}), "does not fit"),
    (document(POSITIVE, "counterexample", at={"x": "0"}), "not among the variables"),
    (about_x(POSITIVE, "counterexample", variables=["(: x Bool)", "x"]), "different names"),
    (document("true", "counterexample", variables=["(: true Bool)"], at={"true": "(false)"}), "cannot be a name"),
    (about_x(POSITIVE, "counterexample", variables=["x", "y\ngiven"]), "cannot be a name"),
    (about_x(POSITIVE, "counterexample", variables=["x", "х"]), "cannot be a name"),
    (about_x(POSITIVE, "counterexample", assumes={"a\nb": POSITIVE}), "cannot name"),
    (about_x(POSITIVE, "counterexample", variables=[f"x{k}" for k in range(1001)]), "more than 1000"),
    *(({**SQUARE, "id": id_}, "printable") for id_ in ("", "a\n", "\x1b[2J", "a\u202e", "\ud800", "a" * 201)),
    ({**SQUARE, "verdict": "proved"}, "not known"),
    ({**SQUARE, "format": 2, "new": 1}, "this is format 2"),
    ({**SQUARE, "format": True}, "expected an integer"),
]


@pytest.mark.parametrize(("data", "verdict"), ACCEPTED)
def test_a_verdict_survives_writing_and_reading(data, verdict):
    checked = Verifier().document(data)
    again = Verifier().document(json.loads(dumps(certificate("a", checked.claim, checked.proof))))
    assert (checked.verdict, again.verdict, again.claim) == (verdict, verdict, checked.claim)


@pytest.mark.parametrize(("data", "cause"), REFUSED)
def test_a_bad_certificate_is_rejected(data, cause):
    with pytest.raises(Rejected, match=cause):
        Verifier().document(data)


def test_the_statement_shows_what_the_claim_rests_on():
    assert Verifier().document(CONDITIONAL).statement == "for all real x\nassuming big: 1 <= x\n0 < x"
    assert Verifier().document(LARGE).statement == "for all real x\ngiven large(x) (from 1 on)\n0 < x"
    assert (
        Verifier().document(INSTANCE).statement
        == f"for size(Z) = 2\nwith p = [1/2, 1/2], in Z -> Real\n{statements.TOTAL}\ndist(p)"
    )


def test_a_definition_that_is_used_at_another_type_says_so():
    """Else `count(q)` would read as size(N), which it is not."""
    variables = ["(: p (-> N Real))", "(: q (-> Z Real))"]
    bodies = {"count": "(sum i N 1)", "twice": "(* 2 (count f))"}
    definitions = [{"name": k, "parameters": ["(: f (-> N Real))"], "body": body} for k, body in bodies.items()]
    for name, head in [("p", "where"), ("q", "where at any types,")]:
        claim, _ = read_claim(
            {"variables": variables, "definitions": definitions, "conclusion": f"(< 0 (twice {name}))"}
        )
        expected = f"\n{head} count(f in N -> Real) = size(N)\n{head} twice(f in N -> Real) = 2*count(f)\n"
        assert expected in statements.statement(claim)


def test_terms_survive_writing_and_different_terms_print_differently():
    rng, x = random.Random(1), var("x")
    terms = {random_term(rng, 3, "+ - * / ^ neg exp", "xt") for _ in range(1500)}
    assert len({show(term) for term in terms}) == len(terms)
    terms |= {make("series", fn(x, term), 0, x) for term in terms}
    for term in [*terms, *map(statement, LAWS), *(d.body for d in DEFINITIONS.values())]:
        assert Reader([], DEFINITIONS).term(Writer([]).term(term)) is term


def test_a_condition_on_other_outcomes_takes_no_short_form():
    variables = [P, "(: Q (-> (-> N Z) (-> H Real)))", "(: mu (-> O Real))", "(: X (-> O Bool))"]
    other = "(< 0 (E (given mu X (true)) (fn o O 1)))"
    claim, _ = read_claim({"variables": variables, "given": ["(dist (standard p Q))"], "conclusion": other})
    assert statements.statement(claim).endswith("0 < E(1, x ~ given(mu, X, true))")


def both_settings(conclusion):
    variables = [P, "(: q (-> Z Real))", "(: Q (-> (-> N Z) (-> H Real)))"]
    claim, _ = read_claim({"variables": variables, "given": ["(dist (standard p Q))"], "conclusion": conclusion})
    return statements.statement(claim)


PLAIN, PAIRED = "(* (-> N Z) H)", "(* (* (-> N (-> Bool Z)) (-> N Bool)) H)"


def test_two_settings_have_different_short_forms():
    text = both_settings(f"(= (E (standard p Q) (fn o {PLAIN} 1)) (E (supersample p Q) (fn o {PAIRED} 1)))")
    assert text.endswith("\nE(1) = E~(1)")
    assert "\nwhere (S, W) has weight prod(p[Z[i]], i, 1, n)*Q[S, W]\n" in text
    assert "where under a mark ~, ((T, J), W) has weight" in text
    assert "prod(prod(p[T[i, b]], b in Bool), i, 1, n)*prod(1/2, i, 1, n)*Q[S, W], S = (i in N -> T[i, J[i]])\n" in text


def test_a_setting_about_another_law_takes_no_short_form():
    assert " ~ supersample(q, Q))" in both_settings(f"(= 1 (E (supersample q Q) (fn o {PAIRED} 1)))")


def test_the_outcome_of_one_setting_is_not_mistaken_for_that_of_the_other():
    inner = f"(E (supersample p Q) (fn v {PAIRED} (if (= (snd v) (snd o)) 1 0)))"
    assert both_settings(f"(= 1 (E (standard p Q) (fn o {PLAIN} {inner})))").endswith(
        "E(Pr(w = W, ((s, u), w) ~ supersample(p, Q)))"
    )


def verifier(folder, *documents):
    paths = [folder / f"{index}.json" for index in range(len(documents))]
    for path, data in zip(paths, documents, strict=True):
        path.write_text(json.dumps(data))
    return Verifier(paths)


def citing(cited, **more):
    steps = [cite(cited), {"rule": "use", "premise": 0, "terms": ["x"]}]
    return about_x(SQUARE["claim"]["conclusion"], "derivation", steps, **more)


def test_a_citation_is_replayed(tmp_path):
    assert verifier(tmp_path, SQUARE).document(citing(SQUARE)).verdict == "proved"
    with pytest.raises(Rejected, match="does not check"):
        verifier(tmp_path, {**SQUARE, "proof": {"method": "derivation"}}).document(citing(SQUARE))


def test_a_cited_assumption_stays_a_premise(tmp_path):
    with pytest.raises(Rejected, match="does not end"):
        verifier(tmp_path, CONDITIONAL).document(citing(CONDITIONAL))
    data = citing(CONDITIONAL)
    data["claim"]["conclusion"] = f"(=> (<= 1 x) {POSITIVE})"
    assert verifier(tmp_path, CONDITIONAL).document(data).verdict == "proved"


@pytest.mark.parametrize(
    ("present", "cited", "cause"),
    [
        (REFUTED, SQUARE, "no such certificate"),
        (SQUARE, {**SQUARE, "id": "../pyproject"}, "no such certificate"),
        (SQUARE, {**SQUARE, "id": "a\0"}, "no such certificate"),
        (SQUARE, {**REFUTED, "id": "square"}, "not the one that was cited"),
        (citing(SQUARE, id_="square"), SQUARE, "cycle"),
        *((cited, cited, "not a proved claim") for cited in (REFUTED, LARGE, INSTANCE)),
    ],
)
def test_a_bad_citation_is_rejected(tmp_path, present, cited, cause):
    with pytest.raises(Rejected, match=cause):
        verifier(tmp_path, present).document(citing(cited))


BAD_FILES = {
    "ends too early": json.dumps(SQUARE)[:-9].encode(),
    "nested more than": b"[" * 100_000,
    "larger than the limit": b" " * (MAX_FILE_BYTES + 1),
    "'1.0' is a float": b'{"format": 1.0}',
    "'NaN' is a float": b'{"evidence": NaN}',
    "appears twice": b'{"claim": 1, "claim": 2}',
    "too long": b'{"format": ' + b"1" * 5000 + b"}",
    "not UTF-8": b'{"id": "\xff"}',
    "expected an object": b"[]",
    "is missing": b"{}",
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_rejected(tmp_path, cause):
    path = tmp_path / "bad.json"
    path.write_bytes(BAD_FILES[cause])
    with pytest.raises(Rejected, match=cause):
        Verifier().file(path)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "(",
        ")",
        "()",
        "x y",
        "((+) 1)",
        "(+ 1)",
        "1/0",
        "1.5",
        "1e9",
        "²",
        "#0",
        "(: x)",
        "(sum x Real x)",
        "(@ x 1)",
        "(entropy A)",
        "(entropy ())",
        "(neg " * 300 + "x" + ")" * 300,
        "9" * 100_000,
    ],
    ids=lambda text: text[:14],
)
def test_a_bad_term_is_rejected(text):
    with pytest.raises(Rejected):
        read(text)


def doubled(start, times, step="(+ v v)"):
    """A short text for a term with 2^times leaves."""
    return f"(@ (fn v Real {step}) " * times + start + ")" * times


def computed(goal):
    return document("(true)", "derivation", [{"rule": "compute", "goal": goal}])


def identity(form):
    return document("(true)", "derivation", [{**sign("(<= 0 1)"), "form": form}])


def nested_calls(times):
    body = "(@ f (@ f v))"
    twice = {"name": "twice", "parameters": ["(: f (-> Real Real))"], "body": f"(fn v Real {body})"}
    data = computed(f"(< (@ {'(twice ' * times}(fn v Real (+ v 1)){')' * times} 0) 0)")
    return {**data, "proof": {**data["proof"], "definitions": [twice]}}


def all_of(pattern):
    return "(* {} (* {} (* {} {})))".format(*(pattern.replace("?", name) for name in "abcd"))


HOSTILE = {
    "shared subterms under a binder": computed(f"(< (series k Real {doubled('k', 90)} 1 2) 0)"),
    "calls that double": nested_calls(60),
    "a long sum": computed("(< (series k Real k 1 20000000) 0)"),
    "long numbers that cancel": computed("(< 0 (series k Real (floor (/ (^ 3 90000) (+ k (^ 5 90000)))) 1 100000))"),
    "a tower": computed("(= (^ 9 (^ 9 (^ 9 9))) (factorial (^ 9 9)))"),
    "a power of a polynomial": identity("(^ (+ a (+ b (+ c (+ d 1)))) 1000)"),
    "a dense quotient": identity(f"(/ {all_of('(- (^ (exp ?) 400) 1)')} {all_of('(+ (exp ?) 1)')})"),
    "a common denominator": identity("(series k Real (/ (exp k) (+ k (^ 3 100000))) 1 499)"),
    "the logarithm of a long number": identity("(log (+ (^ 10 70000) 37))"),
    "a chain of splits": document("(true)", "derivation", [{**sign(POSITIVE), "splits": ["(<= x 0)"] * 20_000}]),
    "a statement that doubles": document(f"(< {doubled('1', 90)} 0)", "counterexample"),
    "a statement of long numbers": document(f"(< {doubled('7' * 70_000, 16)} 0)", "counterexample"),
    "many outcomes": document("(< (E (fn o O 1) (fn o O 1)) 0)", "counterexample", witness={"sizes": {"O": 200_000}}),
    "a huge type": document("(forall s (-> Z Z) (false))", "counterexample", witness={"sizes": {"Z": 10**17}}),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_costly_work_is_stopped(monkeypatch, name):
    monkeypatch.setattr(replay, "metered", lambda: metered(300_000))
    with pytest.raises(Rejected) as error:
        Verifier().document(HOSTILE[name])
    assert len(str(error.value)) < 20_000
    assert not any(cause in str(error.value) for cause in ("takes (", "bracket", "whole term"))  # it was well formed


def test_a_citation_stays_among_the_certificates_and_within_its_depth(tmp_path, monkeypatch):
    chain = [SQUARE]
    for k in range(3):
        steps = [cite(chain[-1]), {"rule": "use", "premise": 0, "terms": ["x"]}]
        chain.append(about_x(SQUARE["claim"]["conclusion"], "derivation", steps, id_=f"link{k}"))
    for data in chain:
        (tmp_path / f"{data['id']}.json").write_text(json.dumps(data))
    monkeypatch.setattr(replay, "SHIPPED", tmp_path)
    monkeypatch.setattr(replay, "MAX_CITATION_DEPTH", 2)
    assert replay.shipped_path(f"../{tmp_path.name}/square") is None
    assert Verifier().file(tmp_path / "link1.json").verdict == "proved"
    with pytest.raises(Rejected, match="more than 2 deep"):
        Verifier().file(tmp_path / "link2.json")
    (tmp_path / "other.json").write_text(json.dumps(SQUARE))
    with pytest.raises(Rejected, match="not the one that was cited"):
        Verifier().cited("other", claim_hash(SQUARE["claim"]))


def test_a_replayed_claim_can_be_cited_without_a_file():
    verifier = Verifier()
    checked = verifier.document({**SQUARE, "id": "a" * 200})
    assert verifier.cited(checked.id, checked.hash) is checked
