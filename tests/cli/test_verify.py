import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import symbolic
from symbolic.kernel.logic import use
from symbolic.kernel.replay import SHIPPED, Verifier
from symbolic.kernel.verdicts import Proof, cite
from symbolic.language.writer import certificate

WITHOUT_SOLVERS = """
import sys
sys.modules.update(dict.fromkeys(["sympy", "z3", "mpmath", "numpy", "scipy"]))
from symbolic.cli import main
sys.exit(main())
"""


def test_a_proof_and_a_refutation_both_check(run, write):
    true, false = write("true"), write("false", true=False)
    done = run("verify", "--json", true, false)
    assert done.status == 0
    assert done.records[0] == {
        "id": "true",
        "path": str(true),
        "verdict": "proved",
        "ships": False,
        "statement": Verifier().file(true).statement,
        "scope": "scalar",
        "scope_text": "about numbers only",
        "assumes": [],
        "definitions": [],
    }
    assert done.records[1]["verdict"] == "refuted"
    assert symbolic.verify(true, str(false)) == done.records


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"format": 1, "id": "a', "ends too early"),
        (b"[" * 100_000, "nested"),
        (b'{"format": 2}', "format 2"),
        (b"[]", "expected an object"),
        (b'{"id": ["a"]}', "missing"),
        (b"\xff\x00\x80", "UTF-8"),
        (b" " * 9_000_000, "larger"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_the_others_still_verify(run, write, tmp_path, content, cause):
    write("good")
    (tmp_path / "bad.json").write_bytes(content)
    done = run("verify", "--json", ".")
    assert (done.status, [record["verdict"] for record in done.records]) == (1, ["invalid", "proved"])
    assert done.records[0]["message"].startswith("bad.json: ")
    assert cause in done.records[0]["message"]
    shown = run("verify", ".")
    assert cause in shown.out
    assert "1 invalid, 1 proved" in shown.out


def test_a_crash_in_the_kernel_makes_only_that_file_invalid(run, write, monkeypatch):
    real = Verifier.file
    monkeypatch.setattr(Verifier, "file", lambda self, path: 1 / 0 if path.stem == "a" else real(self, path))
    done = run("verify", "--json", write("a"), write("b"))
    assert (done.status, [record["verdict"] for record in done.records]) == (1, ["invalid", "proved"])


def test_missing_and_empty_paths_are_bad_input(run, write, tmp_path):
    (tmp_path / "empty").mkdir()
    done = run("verify", "--json", "absent", "empty", write("good"))
    assert (done.status, [record["id"] for record in done.records]) == (2, ["good"])
    assert "absent: No such file" in done.err
    assert "empty: this folder holds no certificate" in done.err
    with pytest.raises(FileNotFoundError, match="absent"):
        symbolic.verify("absent")


def test_files_come_once_each_in_natural_order(run, write):
    for name in ("eq-10", "eq-2/step", "eq-2", ".hidden/eq-1"):
        last = write(name)
    done = run("verify", "--json", ".", last.parent.parent / "eq-2.json")
    assert [record["id"] for record in done.records] == ["eq-2", "eq-2/step", "eq-10"]


def test_a_file_cannot_borrow_a_shipped_name_or_summary(run, write, tmp_path):
    genuine = SHIPPED / "subset/eq-11.json"
    about = json.loads(genuine.read_text())["about"]
    out = run("verify", write("forged", id="subset/eq-11", about=about).name).out
    assert "2*x*y <= x^2 + y^2" in out
    assert about["name"] not in out
    assert "subset" not in out
    assert about["name"] in run("verify", shutil.copy(genuine, tmp_path)).out


@pytest.mark.parametrize("id_", ["subset/eq-11", "subset/cor-2", " Subset/eq-11", "library/tower"])
def test_another_claim_does_not_get_a_reserved_id(run, write, id_):
    path = write("forged", id=id_, about=json.loads((SHIPPED / "subset/eq-11.json").read_text())["about"])
    for command in ("verify", "show"):
        (record,) = run(command, "--json", path).records
        assert (record["id"], record["ships"], record["verdict"]) == (f"user:{id_}", False, "proved")
        assert not {"name", "summary"} & record.keys()
    assert "not one of the certificates that ship" in run("show", path).out
    assert id_ not in symbolic.verify(path)._repr_html_()


def test_a_citation_of_a_users_claim_is_not_shown_as_the_papers(run, write):
    lemma = Verifier().file(write("lemma", id="samplewise/eq-1"))
    steps = [use(cite(lemma), list(lemma.claim.variables))]
    Path("mine.json").write_text(json.dumps(certificate("mine", lemma.claim, Proof("derivation", steps))))
    (found,) = run("show", "--json", "mine.json").records
    assert found["outline"]["uses"] == ["user:samplewise/eq-1"]
    assert "by the lemma user:samplewise/eq-1" in found["steps"][0]


def test_a_shipped_claim_keeps_its_id_and_only_an_identical_copy_its_name(run, tmp_path):
    genuine = SHIPPED / "subset/eq-11.json"
    (tmp_path / "edited.json").write_text(json.dumps(json.loads(genuine.read_text()) | {"about": {"name": "(12)"}}))
    copy, edited = run("verify", "--json", shutil.copy(genuine, tmp_path), "edited.json").records
    assert (copy["id"], copy["ships"], copy["name"]) == ("subset/eq-11", True, "(11)")
    assert (edited["id"], edited["ships"], edited.get("name")) == ("subset/eq-11", False, None)


def test_a_verdict_on_an_edge_case_or_a_closed_form_is_not_the_results(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    ids = ("samplewise/thm-III.1", "samplewise/thm-III.1/n1", "subset/eq-39")
    rows = [" ".join(line.split()) for line in run("verify", *(SHIPPED / f"{id_}.json" for id_ in ids)).out.split("\n")]
    assert any(row.startswith("samplewise: Theorem III.1 missing edge condition ") for row in rows)
    assert any(row.startswith("subset: (39) refuted in closed form ") for row in rows)
    assert any(row.endswith("proved n = 1 thm-III.1/n1") for row in rows)
    assert not any("every n" in row for row in rows)


@pytest.mark.parametrize("columns", [80, 120])
def test_the_table_fits_and_says_what_is_not_checked(run, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    done = run(
        "verify", *(SHIPPED / "subset" / name for name in ("crossover.json", "eq-11.json", "prop-1-ii", "prop-2-ii"))
    )
    assert done.status == 0
    assert max(map(len, done.out.splitlines())) <= columns
    assert done.out.index("eq-11") < done.out.index("prop-1-ii/step") < done.out.index("prop-2-ii/step")
    assert "not checked (" in " ".join(done.out.split())
    assert "…" not in done.out


def test_the_verdicts_need_no_solver(run):
    command = [sys.executable, "-c", WITHOUT_SOLVERS, "verify", "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(records) == len({*SHIPPED.rglob("*.json")} - {*SHIPPED.glob("superseded/**/*.json")})
    for record in (records[0], records[-2]):  # One from each core, if there are two.
        assert run("verify", "--json", record["path"]).records == [record]
