"""A proof in text: each claim is settled from the earlier ones and from named lemmas."""

import json
from pathlib import Path

import pytest

import symbolic
from symbolic.checking import running
from symbolic.kernel.replay import shipped_path
from symbolic.language.proofs import Use, read_proof

EXAMPLES = Path(__file__).parents[2] / "examples/proofs"


def checked(folder, text=None, name="mine", timeout=30):
    path = EXAMPLES / f"{name}.proof" if text is None else folder / f"{name}.proof"
    if text is not None:
        path.write_text(text, "utf-8")
    return {row["id"]: row for row in running.run(running.read(path), folder / "out", timeout).rows}


@pytest.mark.parametrize("name", ["lemma-2", "theorem-V.1"])
def test_the_papers_proofs_go_through_and_their_folder_replays(tmp_path, name):
    rows = checked(tmp_path, name=name)
    assert {row["verdict"] for row in rows.values()} == {"proved"}
    records = {record["id"]: record for record in symbolic.verify(tmp_path / "out")}
    assert {id_: record["verdict"] for id_, record in records.items()} == dict.fromkeys(rows, "proved")
    if "theorem" in rows:
        (shipped,) = symbolic.verify(shipped_path("samplewise/thm-V.1"))
        assert records["theorem"]["statement"].split("\n")[-1] == shipped["statement"].split("\n")[-1]


RISK = "given setting standard\nrisk: forall w, i: E(loss(w, Z[i])) = R(w)\n  by library/example-law\n"


def test_a_claim_uses_the_earlier_ones_unasked_and_a_second_run_only_replays(tmp_path):
    text = RISK + "twice: forall w, i: E(2*loss(w, Z[i])) = 2*R(w)\n"
    assert [(row["verdict"], row["replayed"]) for row in checked(tmp_path, text).values()] == [("proved", False)] * 2
    assert '"id": "risk"' in json.dumps(json.loads((tmp_path / "out/twice.json").read_text())["proof"])
    assert [(row["verdict"], row["replayed"]) for row in checked(tmp_path, text).values()] == [("proved", True)] * 2


def test_a_false_claim_is_no_fact(tmp_path):
    rows = checked(tmp_path, "given setting standard\nwrong: E(R) <= 1/4\nnext: E(R) <= 1/2\n  by wrong\n")
    assert [row["verdict"] for row in rows.values()] == ["refuted", "refuted"]


def test_a_fact_holds_only_under_its_own_givens(tmp_path):
    rows = checked(tmp_path, "small: x^2 <= x\n  given 0 <= x <= 1\nall: x^2 <= x\n  by small\n")
    assert [row["verdict"] for row in rows.values()] == ["proved", "refuted"]


def test_a_claim_is_not_proved_where_it_has_no_value(tmp_path):
    (row,) = checked(tmp_path, "given setting standard\n0*E(1/R) = 0\n").values()
    assert row["verdict"] == "undefined"


def test_a_step_that_is_too_large_says_what_is_open(tmp_path):
    """It is true, but no instance has a normal law."""
    text = "given random X; X ~ Normal(0, 1)\nE(abs(X)^3) <= 2\n  by library/sum-triangle\n"
    (row,) = checked(tmp_path, text, timeout=4).values()
    assert row["verdict"] == "unknown" and any("abs(X" in goal for goal in row["open"])


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        ("library/example-law(nothing = 1)", "has no variable nothing"),
        ("library/example-law(g = 1)", "has the type"),
        ("library/example-law(g = 1 +)", "g of library/example-law"),
        ("samplewise/eq-51", "cannot be cited"),
    ],
)
def test_a_lemma_that_cannot_be_used_so_is_an_error(tmp_path, use, cause):
    (row,) = checked(tmp_path, RISK.replace("library/example-law", use)).values()
    assert row["verdict"] == "error" and cause in row["message"]


def test_a_given_that_is_broken_at_a_relation_is_no_link():
    steps = read_proof("x < y\ngiven 0 <= y\n  <= 1\ny^2 <= y", "f")
    assert [(step.claim, step.given) for step in steps] == [("x < y", ()), ("y^2 <= y", ("0 <= y <= 1",))]


def test_a_chain_may_be_typeset(tmp_path):
    lines = ["given x > 0", r"top: \log(1 + xy^2) \leq xy^2", r"  = \frac{2xy^2}{2}", r"  \lt xy^2 + \sqrt{x}"]
    rows = checked(tmp_path, "\n".join(lines))
    assert [row["verdict"] for row in rows.values()] == ["proved"] * 4
    assert rows["top"]["read_as"].endswith("log(1 + x*y^2) < x*y^2 + sqrt(x)")


def test_a_side_that_binds_a_variable_of_its_own_is_the_same_in_both_links():
    lines = ["given function f; distribution P", r"0 \le \mathbb{E}_P[f]", r"  \le \mathbb{E}_{x \sim P}[f(x)^2]"]
    assert len(read_proof("\n".join(lines), "f")) == 3


def test_a_chain_is_its_links_and_the_relation_between_its_ends():
    text = "given x > 0  # a comment\nfirst: forall t: a\n  = b +\n  c\n  by library/hoeffding(a = max(1, 2))\n  < d\n"
    steps = read_proof(text + "  given y > 0; z > 0\n", "f")
    assert [(step.line, step.id, step.claim) for step in steps] == [
        (2, "first/link-1", "forall t: a = b + c"),
        (6, "first/link-2", "forall t: b + c < d"),
        (2, "first", "forall t: a < d"),
    ]
    assert {step.given for step in steps} == {("x > 0", "y > 0", "z > 0")}
    assert steps[0].by == (Use("library/hoeffding", (("a", "max(1, 2)"),)),)
    assert steps[2].by == (Use("first/link-1"), Use("first/link-2"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing\n", "f: it holds no claim"),
        ("by library/hoeffding", "f:1: this belongs to the claim before it"),
        ("a: x < 1\na: x < 2", "f:2: another claim is called a"),
        ("x < 1\n  by library/hoefding", "f:2: no earlier claim or lemma is called .* Did you mean library/hoeffding"),
        ("a: x < 1\n  by a", "no earlier claim"),
        ("x < 1\n  by library/hoeffding(1)", "with its name"),
        ("x < y\n  > z", "both up and down"),
        ("x > 0 => x < y\n  < z", "only from a relation"),
        ("given a >= 1\n  b >= 1\na >= b", "f:2: it is not clear whether this goes on"),
        ("given a >= 1\n  -b >= 1\na >= b", "f:2: it is not clear whether this goes on"),
        ("x - 1 <= x for x < 0\n  <= 0", "only from a relation"),
        ("x < y, \\forall x\n  < z", "only from a relation"),
        ("x < y \\land z < 2\n  < c", "only from a relation"),
        ("x < y != 2\n  < z", "only from a relation"),
        ("xy ≤ (x² + y²)/2\n  <= c", "f:1: `xy` would be read in two ways in this chain"),
        ("\\sum_{i=1}^n a_i \\le n a_1\n  \\le c", "f:2: .* would be read in two ways in this chain"),
        ("x < y\n  given y > 0\n  < z", "f:3: this may go on from the given or from the claim"),
        ("a: x < 1\nx < 2 by a", "f:2: type `by` and its lemmas on a line of their own"),
        ("x < y\n  by", "after `by`"),
        ("x < y\n" * 501, "the limit is 500"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_is_no_proof_is_refused_at_its_line(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_proof(text, "f")
