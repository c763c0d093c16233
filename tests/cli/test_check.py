import json
import shutil
from pathlib import Path

import pytest

from symbolic import tactics
from symbolic.settling import runner
from symbolic.settling.searches import running
from symbolic.settling.searches.result import Search

TRUE, FALSE = {"id": "true", "claim": "x^2 + 1 > 0"}, {"id": "false", "claim": "x^2 >= x", "given": ["x > 0"]}
ERM = {"n": 2, "p": ["1/2", "1/2"], "loss": [[0, 1], [1, 0]], "learner": "erm"}
SURVIVES, SMALL = {"expect": "survives"}, {"symbols": 2, "hypotheses": 2}
OUT = Path("c-certificates")


@pytest.fixture
def check(run):
    def command(*claims, flags=("--json",)):
        tables = ("[[claim]]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in c.items()) for c in claims)
        Path("c.toml").write_text("".join(tables))
        result = run("check", "c.toml", *flags)
        result.rows = {row["id"]: row for row in result.records or () if "id" in row}
        return result

    return command


def value(id_, claim, **changes):
    Path(f"{id_}.problem").write_text(json.dumps(ERM | changes))
    return {"id": id_, "claim": claim, "problem": f"{id_}.problem"}


def kept():
    return sorted(path.name for path in OUT.glob("*.json"))


def edit(path, change):
    path.write_text(json.dumps(change(json.loads(path.read_text()))))


def test_a_failure_is_named_with_its_place_and_outranks_what_is_open(check, run):
    result = check(TRUE, FALSE, value("open", "[gap] <= 1", n=30), flags=())
    assert result.status == 1
    assert "c.toml:4: false: refuted\n    read as: for all real x; given x > 0; x^2 >= x\n    counterexample: x = " in (
        result.out
    )
    assert "3 claims: 1 proved, 1 refuted, 1 unknown." in result.out
    verified = run("verify", OUT, "--json")
    assert (verified.status, [row["verdict"] for row in verified.records]) == (0, ["refuted", "proved"])
    head, *rows = map(json.loads, (OUT / "check.jsonl").read_text().splitlines())
    assert (head["finished"], head["status"]) == (True, 1)
    assert [row["certificate"] for row in rows] == ["true.json", "false.json", None]


def test_an_unreadable_claim_is_bad_input_and_the_others_still_run(check):
    result = check({"id": "bad", "claim": "f(x) > 0"}, TRUE)
    assert (result.status, result.rows["bad"]["verdict"], result.rows["true"]["verdict"]) == (2, "error", "proved")


@pytest.mark.forks
def test_an_unchanged_claim_is_replayed_even_if_it_is_renamed_or_respelt(check, monkeypatch):
    check(TRUE, FALSE)
    monkeypatch.setattr(runner, "_searched", lambda *_: pytest.fail("it was proved again"))
    result = check(FALSE | {"id": "true"}, {"id": "new", "claim": "x² + 1 > 0"})
    assert [(row["verdict"], row["replayed"]) for row in result.rows.values()] == [("refuted", True), ("proved", True)]
    assert result.rows["true"]["witness"]
    assert kept() == ["new.json", "true.json"]


def test_a_stored_proof_does_not_count_for_a_changed_claim(check):
    assert check(FALSE | {"given": ["x > 1"]}, value("v", "[gap] = 1/4")).status == 0
    rows = check(FALSE, value("v", "[gap] = 1/4", n=4)).rows
    assert [(row["verdict"], row["replayed"]) for row in rows.values()] == [("refuted", False)] * 2


def test_a_stored_certificate_that_does_not_replay_is_made_again(check, run):
    claims = TRUE, FALSE, value("v", "[gap] = 1/3")
    check(*claims)
    for name in ("false.json", "v.json"):
        edit(OUT / name, lambda data: data | {"proof": {"method": "derivation"}})
    (OUT / "true.json").write_text('{"format": 1, "i')
    rows = check(*claims).rows.values()
    assert [row["verdict"] for row in rows if not row["replayed"]] == ["proved", "refuted", "refuted"]
    assert (kept(), run("verify", OUT).status) == (["false.json", "true.json", "v.json"], 0)


def test_only_its_own_files_are_replaced_or_deleted(check, write):
    check(FALSE)
    shutil.copy(OUT / "false.json", OUT / "copy.json")
    mine = write(f"{OUT}/true").read_text()
    (OUT / "notes.json").write_text("not JSON")
    result = check(TRUE)
    assert kept() == ["copy.json", "notes.json", "true.json", "true~2.json"]
    assert (OUT / "true.json").read_text() == mine
    assert "did not write copy.json, notes.json and true.json" in result.err


def test_an_id_cannot_leave_the_folder_or_hide(check):
    check(TRUE | {"id": "../up"}, TRUE | {"id": "A"}, TRUE | {"id": "a"})
    names = sorted(name.lower() for name in kept())  # the first to finish gets the plain name
    assert names == ["_._up.json", "a.json", "a~2.json"]


def test_nothing_to_check_is_no_success_and_leaves_no_old_verdict(check):
    assert (check().status, OUT.exists()) == (2, False)
    check(TRUE)
    result = check()
    assert (result.status, kept()) == (2, [])
    assert "nothing to check" in result.err


def test_an_emptied_manuscript_loses_no_certificate(run):
    paper, text = Path("paper.tex"), "% boundcert\n\\[ x^2 \\ge 0 \\]"
    for content, status in ((text, 0), ("", 2), ("", 2)):
        paper.write_text(content)
        assert (run("check", paper, "--out", OUT).status, kept()) == (status, ["display-1.json"])
    paper.write_text(text)
    assert "0 new, 1 replayed" in run("check", paper, "--out", OUT).out


def test_a_folder_serves_one_manuscript(check, run):
    check(TRUE)
    shutil.copy("c.toml", "d.toml")
    result = run("check", "d.toml", "--out", OUT)
    assert (result.status, kept()) == (2, ["true.json"])
    assert "holds the certificates of c.toml" in result.err
    (OUT / "check.jsonl").write_text('{"id": "mine"}\n')
    assert (check(TRUE).status, (OUT / "check.jsonl").read_text()) == (2, '{"id": "mine"}\n')


def test_values_are_settled_by_the_kernel_or_stay_unknown_with_an_enclosure(check):
    claims = [
        value("exact", "[gap] = 1/4"),
        value("wide", "[gap] = 3/4", loss=[[0, 3], [3, 0]], range=[0, 3]),
        value("random", "R - r_S <= 1/3"),
        value("pole", "1/([gap] - 1/4) >= 0"),
        value("inapplicable", "[gap] <= [ecmi-interpolating]"),
        value("large", "[gap] <= 1", n=25),
    ]
    rows = check(*claims).rows
    assert [row["verdict"] for row in rows.values()] == ["proved", "proved", "refuted", "undefined", *["unknown"] * 2]
    assert rows["random"]["sides"][0]["exact"] == "1/2"
    assert rows["large"]["sides"][0]["exact"] == "676039/8388608"  # binomial(24, 12)/2^25
    assert [row["replayed"] for row in check(*claims[:3]).rows.values()] == [True] * 3


def test_a_refuted_bound_fails_whatever_is_expected_and_is_replayed_within_its_restrictions(check, run, monkeypatch):
    bound = {"id": "b", "search": "[gap] <= 1/100", "expect": "survives", "n": 1, "timeout": 60}
    first = check(bound)
    assert (first.status, first.rows["b"]["witness"]["n"]) == (1, 1)
    assert first.rows["b"]["statement"] == run("verify", OUT, "--json").records[0]["statement"]
    empty = Search(plan={"finished": False, "parts": []})
    monkeypatch.setattr(running, "run", lambda *_, **__: empty)
    assert check(bound).rows["b"] == first.rows["b"] | {"replayed": True}
    assert (check(bound | {"n": "2.."}).rows["b"]["verdict"], kept()) == ("unknown", [])


@pytest.mark.parametrize(
    ("expect", "finished", "warnings", "status"),
    [({}, True, [], 3), (SURVIVES, True, [], 0), (SURVIVES, False, [], 3), (SURVIVES, True, ["a task was lost"], 3)],
)
def test_a_survivor_passes_only_if_expected_and_really_searched(
    check, run, monkeypatch, expect, finished, warnings, status
):
    found = Search(read_as="[gap] <= 1", plan={"finished": finished, "parts": []}, warnings=warnings)
    monkeypatch.setattr(running, "run", lambda *_, **__: found)
    result = check({"id": "b", "search": "[gap] <= 1"} | expect)
    assert (result.status, result.rows["b"]["verdict"]) == (status, "unknown")
    Path("p.tex").write_text(f"% boundcert: search{'; expect survives' * len(expect)}\n\\[ I(W; S) \\le n \\]\n")
    result = run("check", "p.tex")
    assert (result.status, "Checked 1 of 1 display." in result.out) == (status, True)


def test_a_bound_with_a_large_counterexample_is_refuted_however_short_the_timeout(check):
    result = check({"id": "b", "search": "[gap_squared] <= 5/(2*n)", "timeout": 0.001} | SURVIVES)
    assert (result.status, result.rows["b"]["witness"]["learner"]["kind"]) == (1, "memoriser")


@pytest.mark.parametrize(
    ("bound", "sizes", "message"),
    [
        (
            "[gap_squared] <= 3/n",
            {"n": 8, "symbols": "3..", "hypotheses": "4.."},
            "closed forms show",
        ),
        ("[gap] <= 1 + 1/2^(400*n)", SMALL | {"n": "2..3"}, "too large for floats at n = 3"),
        ("[gap] < [gap] + 1e-40", SMALL | {"n": 1}, "the kernel did not confirm"),
    ],
)
def test_a_bound_in_doubt_does_not_survive(check, bound, sizes, message):
    result = check({"id": "b", "search": bound, "timeout": 0.001} | sizes | SURVIVES)
    assert (result.status, result.rows["b"]["survived"]) == (3, False)
    assert message in result.rows["b"]["message"]


def test_a_survivor_has_the_same_record_for_any_timeout_and_jobs(check):
    bound = {"id": "b", "search": "[gap] <= sqrt(I(W; S)/(2*n))", "n": 1} | SMALL | SURVIVES
    first = check(bound | {"timeout": 0.001}, flags=("--json", "--jobs", "1"))
    assert (first.status, first.rows["b"]["plan"]["finished"]) == (0, True)
    assert check(bound | {"timeout": 0.5}).rows == first.rows


def test_a_value_is_shown_with_the_statement_that_the_kernel_checked(check, run):
    claims = value("holds", "[gap] = 1/4"), value("random", "R - r_S <= 1/3")
    for rows in (check(*claims).rows, check(*claims).rows):  # new, and then replayed
        verified = {row["id"]: row["statement"] for row in run("verify", OUT, "--json").records}
        assert {name: row["statement"] for name, row in rows.items()} == verified


def test_a_supplied_certificate_is_replayed_against_its_pin_and_kept_with_what_it_cites(check, run):
    square = tactics.number(2) * tactics.number(2) > 3
    first = tactics.theorem("mine/first", square)(lambda P: P.show(square))
    second = tactics.theorem("mine/second", square)(lambda P: P.apply(first))
    first.save("proofs/first.json")
    second.save("proofs/second.json")
    claim = {"id": "t", "certificate": "proofs/second.json"}
    assert check(claim | {"statement": f" {second.statement}\n"}).status == 0
    assert (kept(), run("verify", OUT).status) == (["mine_first.json", "mine_second.json"], 0)
    pinned = check(claim | {"statement": "1 > 2"})
    assert (pinned.status, pinned.rows["t"]["verdict"], kept()) == (1, "invalid", [])
    Path("proofs/first.json").unlink()
    assert "cannot cite" in check(claim).rows["t"]["message"]
    assert check(claim | {"certificate": "proofs/first.json"}).status == 2


def test_a_manuscript_is_checked_link_by_link(run):
    unmarked, unreadable = "\\[ a = b \\]\n", "% boundcert:\n\\[ \\int f \\le 1 \\]\n"
    chain = "% boundcert: x > 0\n\\begin{align}\nx &< x + 1 \\\\\n&\\le 2x \\label{eq:wrong}\n\\end{align}\n"
    Path("part.tex").write_text(chain)
    Path("p.tex").write_text(unmarked + unreadable + "\\input{part}\n")
    result = run("check", "p.tex")
    assert result.status == 1
    assert "part.tex:4: eq:wrong: refuted" in result.out
    assert "Checked 1 of 3 displays.\n2 links: 1 proved, 1 refuted.\nNot checked: 1 marked place" in result.out
    Path("part.tex").write_text(chain.replace("x > 0", "x > 1"))
    result = run("check", "p.tex", "--json")
    assert (result.status, result.records[-1]["counts"]) == (3, {"proved": 2, "unreadable": 1})
    Path("p.tex").write_text(unmarked)
    result = run("check", "p.tex")
    assert (result.status, list(Path("p-certificates").glob("*.json"))) == (2, [])
    assert "checked 0 of 1 display," in result.err
