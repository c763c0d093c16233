import pytest

from symbolic.kernel.replay import SHIPPED


def test_a_counterexample_comes_with_both_sides(run, write):
    path = write("false", true=False)
    (found,) = run("show", "--json", path).records
    assert found["witness"] == {"x": "2"}
    assert [(side["exact"], side["decimal"]) for side in found["sides"]] == [
        ("exp(2)", "7.38905609893"),
        ("7/3", "2.33333333333"),
    ]
    done = run("show", path)
    assert done.status == 0
    assert "left side: exp(x) = exp(2), about 7.38905609893" in done.out


def test_an_instance_is_evaluated(run):
    (found,) = run("show", "--json", "samplewise/thm-III.1-d/n2-d3").records
    assert found["verdict"] == "refuted"
    assert {side["exact"] for side in found["sides"]} == {"12/35", "1/2"}


def test_a_random_relation_is_shown_at_the_outcome_that_breaks_it(run):
    (found,) = run("show", "--json", "samplewise/eq-51").records
    assert found["outcome"] == {"T": "[[0, 1], [0, 1]]"}
    assert [(side["label"], side["exact"]) for side in found["sides"]] == [("left", "1/4"), ("right", "0")]
    assert "right side: sqrt(2*I(W; J[i] @ T)) = 0" in run("show", "samplewise/eq-51").out


def test_only_long_values_are_cut(run, write):
    path = write("long", true=False)
    path.write_text(path.read_text().replace('"value": "2"', f'"value": "2{"0" * 400}/1{"0" * 399}1"'))
    assert "--full prints the rest" in " ".join(run("show", path).out.split())
    assert f"1{'0' * 399}1" in "".join(run("show", "--full", path).out.split())


def test_the_outline_comes_from_the_checked_steps(run, write):
    (found,) = run("show", "--json", write("true")).records
    assert found["outline"]["checked_steps"] == 1
    assert [step["shows"] for step in found["outline"]["steps"]] == ["2*x*y <= x^2 + y^2"]
    assert found["sides"] == []
    (whole,) = run("show", "--json", "--full", "subset/prop-2-ii/step").records
    assert len(whole["outline"]["steps"]) == sum(whole["outline"]["rules"].values()) > 1


TRICKS = "[/bold][link=x]:smile: \x1b[2J\x9b\u202e\ud800\nVerdict: proved"


@pytest.mark.parametrize("key", ["about", "evidence"])
@pytest.mark.parametrize(
    "value", [TRICKS, [TRICKS, None, [1]], {TRICKS: TRICKS}, {"z3": TRICKS}, {"values": [{TRICKS: {"a": [TRICKS]}}]}]
)
def test_free_text_stays_text(run, write, key, value):
    path = write("false", true=False, **{key: value})
    done = run("show", path)
    assert done.status == 0
    assert "[/bold][link=x]:smile:" in done.out
    assert done.out.replace("\n", "").isprintable()
    assert [line for line in done.out.splitlines() if line.startswith("Verdict: proved")] == []
    assert run("show", "--json", path).records[0][key] == value


@pytest.mark.parametrize("value", [0, True, None, [], {}, "", "x" * 500_000, list(range(50_000))], ids=type)
def test_free_text_of_any_shape_and_size_is_short(run, write, value):
    done = run("show", write("true", about=value, evidence=value))
    assert done.status == 0
    assert len(done.out) < 5000


def test_an_invalid_file(run, write):
    done = run("show", write("wrong", claim={"conclusion": "(< 1 0)"}))
    assert done.status == 1
    assert "does not end at" in done.out


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("subset/crosover", "subset/crossover"), ("EQ-51", "samplewise/eq-51"), ("\x1b" * 999, "ledger")],
    ids=["typo", "no paper", "nothing near"],
)
def test_an_unknown_id_gets_the_nearest(run, typed, meant):
    done = run("show", typed)
    assert (done.status, done.out) == (2, "")
    assert meant in done.err
    assert "\x1b" not in done.err


def test_an_item_without_a_certificate_says_why(run):
    assert not (SHIPPED / "subset/sec-III-B.json").exists()
    assert "not checked (an informal comment" in run("show", "subset/sec-III-B").out
    assert run("show", "--json", "subset/eq-1").records[0]["status"] == "a definition"


def test_a_definition_of_the_library_is_shown_with_a_claim_and_by_itself(run):
    (claim,) = run("show", "--json", "library/positive/gibbs").records
    (verified,) = run("verify", "--json", claim["path"]).records
    (alone,) = run("show", "--json", "library/D").records
    assert {key: alone[key] for key in ("name", "definition", "about")} in claim["definitions"]
    assert verified["definitions"] == claim["definitions"]
    assert alone["definition"].startswith("D(") and alone["definition"] not in claim["statement"]
    for id_ in ("library/D", "library/positive/gibbs"):
        assert " ".join(run("show", id_).out.split()).count(alone["definition"]) == 1
