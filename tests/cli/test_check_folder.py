"""What `check` keeps in its folder, and whose folder that is."""

import json
import shutil
from pathlib import Path

import pytest

from symbolic import tactics
from symbolic.checking import running

OLD = Path(__file__).parents[1] / "released" / "0.1.0" / "outputs" / "checked"
"""Of a/main.tex, with the two displays of `PAIR`."""
PAIR = r"x^2 \ge 0", "y > 0"
UNREADABLE = r"\ldots \ldots"


def paper(name, *parts):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    lines = (part if part.startswith(r"\input") else f"% boundcert:\n\\[ {part} \\]" for part in parts)
    Path(name).write_text("\n".join(lines) + "\n")


def kept(folder="c"):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.json")}


def record(folder="c"):
    return [json.loads(line) for line in Path(folder, "check.jsonl").read_text().splitlines()]


@pytest.fixture
def check(run):
    def command(name="main.tex", out="c", *flags):
        done = run("check", name, "--out", out, "--json", "--timeout", 100, *flags)
        done.replayed = [row["replayed"] for row in done.records if row.get("certificate")]
        return done

    return command


def test_a_missing_input_loses_nothing_although_the_displays_get_new_numbers(check):
    paper("part.tex", "1 > 0")
    paper("main.tex", r"\input{part}", "2 > 0")
    check()
    before = kept()
    Path("part.tex").rename("away")
    for _ in range(2):
        done = check()
        assert done.status == 3 and kept()["display-1.json"] == before["display-1.json"] and len(kept()) == 2
        assert record()[0]["held"] == ["display-1.json"] and "did not write" not in done.err
    Path("away").rename("part.tex")
    assert (check().replayed, kept(), record()[0]["held"]) == ([True, True], before, [])


def test_an_unreadable_display_holds_its_certificate_and_no_stale_one(check):
    paper("main.tex", r"1 > 0 \label{a}", r"0 > 1 \label{b}", "0 > 2")
    check()
    paper("main.tex", UNREADABLE + r"\label{a}", r"3 > 1 \label{b}", "0 > 2")
    check()
    assert (sorted(kept()), record()[0]["held"]) == (["a.json", "b.json", "display-3.json"], ["a.json"])
    paper("main.tex", UNREADABLE + r"\label{a}", r"3 > 1 \label{b}")
    check()
    assert sorted(kept()) == ["a.json", "b.json"]
    paper("main.tex", r"1 > 0 \label{a}", r"3 > 1 \label{b}")
    assert check().replayed == [True, True]


def test_the_copy_of_a_supplied_certificate_outlasts_the_original(check):
    tactics.lemma("library/size-positive").save("proof.json")
    Path("main.toml").write_text('[[claim]]\ncertificate = "proof.json"\n')
    check("main.toml")
    before = kept()
    Path("proof.json").unlink()
    assert [(check("main.toml").status, kept()) for _ in range(2)] == [(2, before)] * 2 and before


def test_an_interrupted_run_loses_nothing_and_records_what_it_checked(check, monkeypatch):
    paper("main.tex", "1 > 0", "2 > 0")
    check()
    paper("main.tex", "3 > 0", "1 > 0", "2 > 0")
    Path("main.tex").write_text(Path("main.tex").read_text() + "\\[ a = b \\label{free} \\]\n")
    settle = running.settled

    def second_only(entries, *rest):
        yield from settle(entries[1:2], *rest)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(running, "settled", second_only)
        assert check().status == 130
    head, *rows = record()
    assert (head["finished"], head["displays_checked"], head["displays"]) == (False, 1, 4)
    assert head["unchecked"] == [{"file": "main.tex", "line": 7, "label": "free"}]
    assert [(row["display"], row["verdict"]) for row in rows] == [(1, "interrupted"), (2, "proved"), (3, "interrupted")]
    assert check().replayed == [False, True, True]
    assert sorted(kept()) == [f"display-{number}.json" for number in (1, 2, 3)]


@pytest.mark.parametrize("old", [False, True])
def test_two_manuscripts_of_one_name_do_not_share_a_folder(check, monkeypatch, old):
    paper("a/main.tex", *PAIR)
    paper("b/main.tex", PAIR[0], "1 > 0")
    shutil.copytree(OLD, "c") if old else check("a/main.tex")
    before = kept(), record()
    done = check("b/main.tex")
    assert done.status == 2 and "holds the certificates of a" in done.err and "--force" in done.err
    with monkeypatch.context() as patch:
        patch.chdir("b")
        assert check("main.tex", "../c").status == 2
    Path("a").rename("moved")
    assert (check("b/main.tex").status, kept(), record()) == (2, *before)
    assert check("moved/main.tex").replayed == [True, True]
    assert (check("b/main.tex", "c", "--force").status, check("b/main.tex").status) == (0, 0)


def test_a_folder_of_version_0_1_serves_its_manuscript_however_that_was_edited(check):
    shutil.copytree(OLD, "c")
    paper("a/main.tex", "1 > 0")
    assert (check("a/main.tex").status, list(kept())) == (0, ["display-1.json"])


def test_a_folder_goes_with_its_paper_and_its_record_has_no_absolute_path(check, tmp_path):
    paper("one/src/main.tex", "1 > 0", r"\input{absent}", UNREADABLE)
    check(tmp_path / "one/src/main.tex", tmp_path / "one/c")
    assert tmp_path.name not in Path("one/c/check.jsonl").read_text()
    shutil.copytree("one", "two")
    paper("two/src/main.tex", "2 > 0")
    assert check("two/src/main.tex", "two/c").status == 0
    Path("two/src/main.tex").rename("two/src/final.tex")
    assert check("two/src/final.tex", "two/c").replayed == [True]


def test_a_users_file_in_the_place_of_a_kept_one_stays(check):
    paper("main.tex", "1 > 0")
    check()
    Path("c/display-1.json").write_text('{"accuracy": 0.9}')
    check()
    assert kept()["display-1.json"] == b'{"accuracy": 0.9}' and len(kept()) == 2


def test_the_documented_workflow_saves_the_folder_when_check_fails():
    page = (Path(__file__).parents[2] / "docs" / "check.md").read_text("utf-8")
    steps = page.partition("```yaml")[2].partition("```")[0].split("\n- ")
    later = steps[next(k for k, step in enumerate(steps) if "boundcert check" in step) :]
    assert any("actions/cache/save@" in step and "if: always()" in step for step in later)


def test_a_list_that_has_moved_is_known_by_its_claims_and_not_by_their_ids(check):
    problem = 'problem = {n = 1, p = ["1/2", "1/2"], loss = [[0, 1], [1, 0]], learner = "erm"}'
    for folder, claim in {"a": "[gap] >= 0", "b": "[gap] <= 1"}.items():
        Path(folder).mkdir()
        Path(folder, "main.toml").write_text(f'[[claim]]\n{problem}\nclaim = "{claim}"\n')
    check("a/main.toml")
    Path("a").rename("moved")
    assert (check("b/main.toml").status, check("moved/main.toml").replayed) == (2, [True])
