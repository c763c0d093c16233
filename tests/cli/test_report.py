import html
import json
import re
from pathlib import Path

import pytest

from symbolic.kernel.replay import SHIPPED
from symbolic.report.ledger import Item


def shipped(*ids):
    return [SHIPPED / f"{id_}.json" for id_ in ids]


def page():
    return Path("out/index.html").read_text("utf-8")


def words(anchor):
    """The text of one element of the page."""
    found = re.search(rf'<(\w+) [^>]*id="{re.escape(anchor)}">(.*?)</\1>', page(), re.DOTALL)
    text = re.sub(r'<span class="ts-latex">.*?</span>|<math>.*?</math>', "", found[2])
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", text)).split())


def record(*claims, **head):
    Path("checked").mkdir(exist_ok=True)
    rows = [{"format": 1, "manuscript": "paper.tex", "finished": True, "displays": 9, "displays_checked": 4} | head]
    rows += [{"file": "paper.tex", "line": 10 + n, "label": f"eq:{n}"} | claim for n, claim in enumerate(claims, 1)]
    Path("checked/check.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))


def test_a_refuted_formula_is_on_the_first_screen_and_has_its_values(run):
    done = run("report", *shipped("samplewise/eq-51"), "--out", "out", "--json")
    assert (done.status, done.records[0]["verdicts"]) == (0, {"refuted": 1})
    assert sorted(path.name for path in Path("out").iterdir()) == ["errata.md", "errata.tex", "index.html"]
    assert words("result:samplewise/thm-A.2") == "Theorem A.2 gap in a proof The step (51) is false ( counterexample )."
    assert '<a href="#samplewise/eq-51">counterexample</a>' in page()
    assert "Only some of this paper's certificates were given" in words("verdicts")
    assert "(51)" in Path("out/errata.md").read_text("utf-8")
    assert re.search(
        r"at T = \[\[0, 1\], \[0, 1\]\] .* left side: .* = 1/4 .* right side: .* = 0 ", words("samplewise/eq-51")
    )


def test_a_result_has_one_standing_on_the_whole_page(run):
    run("report", *shipped("samplewise/sec-IV/eq-21-limit/lower-bound"), "--out", "out")
    assert words("verdicts").count("Section IV, after (21)") == 1
    for anchor in ("result:samplewise/sec-IV/eq-21-limit", "item:samplewise/sec-IV/eq-21-limit", "errata"):
        assert "false under named assumptions" in words(anchor)
    assert "not checked" not in words("item:samplewise/sec-IV/eq-21-limit")
    assert "the claim is for n = 2 only" in words("samplewise/sec-IV/eq-21-limit/lower-bound")


def test_an_item_whose_certificate_was_not_given_is_not_checked(run):
    run("report", *shipped("samplewise/lemma-1/ways"), "--out", "out")
    assert "Not checked: its certificate was not given" in words("item:samplewise/lemma-1")
    assert words("result:samplewise/lemma-1") == "Lemma 1 not checked"


def test_a_result_has_a_verdict_on_its_statement_and_one_on_its_printed_proof(run, monkeypatch):
    true, false = "samplewise/lemma-1/ways", "samplewise/eq-51"
    items = [
        Item("samplewise/a", "Lemma 9", "a result", "scalar", certificate=true, steps=["samplewise/b"]),
        Item("samplewise/b", "(9)", "its step", "general", certificate=false),
        Item("samplewise/c", "(10)", "a limit", "general", reason="it is informal"),
    ]
    monkeypatch.setattr("symbolic.report.ledger.read", lambda: items)
    run("report", *shipped(true, false), "--out", "out")
    assert words("item:samplewise/a").endswith("proved fails")
    assert "it is informal" in words("item:samplewise/c")
    for line in ("(9) refuted Counterexample . Lemma 9 proved Its printed proof has a false step", "checked: (10)"):
        assert line in words("verdicts")
    assert "Only some" not in words("verdicts")


def test_a_file_with_a_papers_id_does_not_pass_for_it(run, write):
    path = write("mine", id="samplewise/eq-51", about={"name": "(51)", "summary": "all is well"}, evidence={"z3": "ok"})
    assert run("report", path, "--out", "out").status == 0
    assert "Formal limitations" not in page()
    assert 'id="samplewise/eq-51"' not in page()
    card = words("file-1")
    assert "It is not a certificate that ships" in card
    assert card.index("(unverified text)") < card.index("all is well")
    assert "Evidence: Z3 (unverified text)" in card
    other = write("false", true=False, id="samplewise/eq-1")
    run("report", path, other, *shipped("samplewise/eq-51"), "--out", "out")
    assert words("item:samplewise/eq-51").endswith("refuted")
    assert 'href="#samplewise/eq-1"' not in page()
    assert "false.json" in words("errata")
    assert not any("samplewise/eq-1" in Path("out", name).read_text("utf-8") for name in ("errata.md", "errata.tex"))
    assert "all is well" not in words("samplewise/eq-51")


def test_an_invalid_certificate_is_shown_and_fails_the_command(run, write):
    Path("broken.json").write_text("{")
    done = run("report", "broken.json", write("good"), "--out", "out")
    assert done.status == 1
    assert "broken.json" in done.err
    assert "1 invalid certificate" in words("verdicts")
    assert "does not check" in words("file-1")


@pytest.mark.parametrize("about", [None, 3, "\ud800\u202e", [], [{}], [[1], {"a": 2}], {"name": {}}, list(range(999))])
def test_a_description_and_evidence_may_be_any_json(run, write, about):
    assert run("report", write("odd", about=about, evidence=about), "--out", "out").status == 0
    assert "\u202e" not in page()


def test_bad_input_leaves_the_last_report(run, write):
    run("report", write("good"), "--out", "out")
    before = page()
    done = run("report", "good.json", "missing", "--out", "out")
    assert (done.status, "missing" in done.err) == (2, True)
    assert run("report", "good.json", "--out", "good.json").status == 2
    record()
    Path("checked/check.jsonl").write_text('{"format": 1}\n[')
    done = run("report", "checked", "--out", "out")
    assert (done.status, "check.jsonl, line 2" in done.err) == (2, True)
    assert page() == before


def test_a_links_verdict_comes_from_the_replay_and_never_from_the_record(run, write):
    write("checked/true")
    write("checked/false", true=False)
    record(
        {"verdict": "proved", "certificate": "true.json"},
        {"verdict": "refuted", "certificate": "false.json"},
        {"verdict": "proved", "certificate": "false.json"},
        {"verdict": "proved", "certificate": "gone.json"},
        {"verdict": "proved", "certificate": "true.json", "hash": "of another claim"},
        {"verdict": "proved"},
        {"verdict": "unknown", "read_as": "x <= y"},
        {"verdict": "unreadable", "message": "a norm is not read"},
    )
    assert run("report", "checked", "--out", "out").status == 0
    verdicts = ["proved", "refuted", *["not checked"] * 4, "unknown", "not read"]
    for n, verdict in enumerate(verdicts, 1):
        assert words(f"link-1-{n}").startswith(f"paper.tex:{10 + n} (eq:{n}) {verdict} ")
    assert "x = 2" in words("link-1-2")
    assert "a norm is not read" in words("link-1-8")
    assert "4 of 9 displays were checked" in words("verdicts")


def errata():
    return Path("out/errata.md").read_text("utf-8")


def test_a_record_needs_no_certificate(run):
    record({"verdict": "unknown"}, finished=False)
    assert run("report", "checked", "--out", "out").status == 0
    assert "interrupted" in words("verdicts")


def test_an_interrupted_run_counts_only_what_it_checked(run, write):
    write("checked/true")
    done, waiting = {"verdict": "proved", "certificate": "true.json"}, {"verdict": "interrupted"}
    record(done | {"display": 1}, done | {"display": 2}, waiting | {"display": 2}, finished=False, unchecked=[])
    run("report", "checked", "--out", "out")
    assert "interrupted after 2 of 3 claims. 1 of 9 displays were checked" in words("verdicts")
    assert "paper.tex:13 (eq:3) not reached" in words("verdicts")


def test_a_record_with_no_claims_vouches_for_no_certificate(run, write):
    write("checked/false", true=False, about={"kept_by_check_as": "false.json"})
    record(finished=False, displays=50, displays_checked=50)
    run("report", "checked", "--out", "out")
    assert "50" not in words("verdicts")
    assert "Fails 0 links" in words("verdicts") and "1 certificate that the record does not name" in words("verdicts")
    assert "no erratum" in errata()


@pytest.mark.parametrize("given", ["checked", "checked/false.json", "."])
def test_dropped_words_are_shown_and_bar_an_erratum(run, write, given):
    write("checked/true")
    write("checked/false", true=False)
    record(
        {"verdict": "refuted", "certificate": "false.json", "ignored": ["for small arguments"]},
        {"verdict": "proved", "certificate": "true.json", "ignored": ["using base two"]},
    )
    assert run("report", given, "--out", "out").status == 0
    assert "no erratum" in errata()
    assert "Fails 0 links" in words("verdicts") and "Holds 0 links" in words("verdicts")
    assert "paper.tex:11 (eq:1) without “for small arguments”" in words("verdicts")


@pytest.mark.parametrize("home", ["/home/someone/my papers/", "C:\\Users\\someone\\my papers\\"])
def test_no_absolute_path_is_passed_on(run, write, tmp_path, home):
    write("checked/false", true=False)
    write("other/false", true=False)
    Path("other/broken.json").write_text("{")
    part = f"{home}parts{home[-1]}a.tex"
    record(
        {"verdict": "refuted", "certificate": "false.json", "file": part},
        {"verdict": "unreadable", "file": f"{home}paper.tex", "message": f"see {part}:3 and /home/someone/b.sty"},
    )
    run("report", tmp_path / "checked", tmp_path / "other", "--out", "out")
    assert "### 1. `parts/a.tex:11 (eq:1)`" in errata() and "### 2. `other/false.json`" in errata()
    assert "see parts/a.tex:3 and b.sty" in words("link-1-2")
    for path in Path("out").iterdir():
        assert not re.search(f"someone|{re.escape(tmp_path.name)}", path.read_text("utf-8"))


def test_each_link_of_a_display_has_its_own_title(run, write):
    write("checked/false", true=False)
    record({"verdict": "refuted", "certificate": "false.json", "id": "eq:1/link-2"})
    run("report", "checked", "--out", "out")
    assert "paper.tex:11 (eq:1, link 2)" in errata()


def test_an_erratum_keeps_its_conclusion_after_a_long_table(run):
    edited = json.loads(shipped("samplewise/thm-III.1-d/n2-d3")[0].read_text()) | {"id": "mine"}
    Path("mine.json").write_text(json.dumps(edited))
    run("report", "mine.json", "--out", "out")
    assert ">= 1/4) >= 1/2` does not hold. Left side: " in errata()


def test_from_a_manuscript_to_its_errata(run):
    displays = [
        r"\[ g \le B \label{eq:main} \]",
        "% boundcert: markov(X, Y, Z)",
        r"\[ I(X;Y) \le I(X;Z) \label{eq:turned} \]",
        "% boundcert: x > 0",
        r"\[ x^2 \ge x \quad \text{by Szabo's lemma} \]",
    ]
    Path("paper.tex").write_text("\n".join(displays))
    summary = run("check", "paper.tex", "--out", "checked", "--timeout", 120).out.partition("Checked 2 of 3")[2]
    assert "1 display with no mark.\n    paper.tex:1 (eq:main)" in summary
    assert "1 refuted, 1 refuted as read in part" in summary and "paper.tex:5: by Szabo's lemma" in summary
    run("report", "checked", "--out", "out")
    assert "1 display with no mark: paper.tex:1 (eq:main)" in words("verdicts")
    assert re.findall("### .*", errata()) == ["### 1. `paper.tex:3 (eq:turned)` (false statement)"]
    assert re.search(r"Left side: `I\(X;Y\) = [^`]{6,30}, about [\d.]+`\. Right side: `I\(X;Z\)", errata())
    assert "every n" not in page()


def test_a_step_that_cites_an_unread_fact_gets_no_erratum(run):
    claims = (r"x^2 \ge x \quad \text{by \eqref{eq:range}}", r"x^2 \ge 0 \quad \text{by Lemma 1}")
    Path("paper.tex").write_text("".join(f"% boundcert\n\\[ {claim} \\]\n" for claim in claims))
    summary = run("check", "paper.tex", "--out", "checked", "--timeout", 120).out.partition("Checked 2 of 2")[2]
    assert "1 refuted as read in part, 1 proved." in summary
    assert "eq:range" in summary and "Lemma 1" not in summary
    run("report", "checked", "--out", "out")
    assert "###" not in errata()
    assert "eq:range" in words("verdicts")


def test_a_card_leads_with_its_conclusion_and_links_to_its_names_its_row_and_its_erratum(run):
    run("report", *shipped("samplewise/eq-51", "library/positive/gibbs", "library/positive/same"), "--out", "out")
    card = re.search(r'id="samplewise/eq-51">.*?</article>', page(), re.DOTALL)[0]
    assert card.index('class="conclusion"') < card.index('class="ts-label"')
    assert {"#item:samplewise/eq-51", "#erratum-1", "#notation:given"} <= set(re.findall(r'href="([^"]*)"', card))
    assert "(51)" in words("erratum-1") and "Erratum: " in words("item:samplewise/eq-51")
    assert page().count('href="#definition:D"') == 2 and page().count('id="definition:D"') == 1
    assert "KL divergence" in words("library/positive/gibbs") and "log(" in words("definition:D")
