"""What `verify` and `show` say of a general claim."""

from symbolic.kernel.replay import SHIPPED


def said(done):
    return " ".join(done.out.split())


def test_general_is_worded_from_the_claim(run):
    assert "general (for all finite sets)" in said(run("show", "library/tower"))
    assert "every n" not in said(run("verify", SHIPPED / "library" / "tower.json"))
    assert "every n" in said(run("verify", SHIPPED / "samplewise" / "eq-1.json"))


def test_an_outline_names_the_lemmas_and_keeps_the_short_forms(run):
    (found,) = run("show", "--json", "samplewise/thm-V.1").records
    steps = found["outline"]["steps"]
    assert "I(W; Z[i], Z[k])" in steps[-1]["shows"] and steps[-1]["shows"].endswith("/n^2")
    assert len(steps) <= 12 and any("samplewise/lemma-2" in step["cites"] for step in steps)
