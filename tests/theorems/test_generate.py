import json
import os
import subprocess
import sys

import pytest

from symbolic.kernel.claims import Claim
from symbolic.kernel.logic import use
from symbolic.kernel.replay import SHIPPED, Verifier
from symbolic.kernel.scalar import sign
from symbolic.kernel.verdicts import Proof
from symbolic.language.functions import reals
from symbolic.provers.citing import lemma
from symbolic.provers.entries import Built, Entry
from symbolic.theorems import evidence
from symbolic.theorems import generate as module
from symbolic.theorems.crosschecks.partition import groups
from symbolic.theorems.derivations import parity
from symbolic.theorems.generate import GenerationFailed, generate

x, y = reals("x y")


def square(factor=2, records=None):
    claim = Claim(factor * x * y <= x**2 + y**2, (x, y))
    return Built(claim, Proof("derivation", [sign(2 * x * y <= x**2 + y**2, (x - y) ** 2)]), records or {})


def swapped():
    step = use(lemma(SQUARE), [y, x])
    return Built(Claim(step.conclusion, (x, y)), Proof("derivation", [step]))


SQUARE = Entry("library/test-square", "square", "a square", square)
SWAPPED = Entry("library/test-swapped", "swapped", "cites the square", swapped)


@pytest.fixture
def ship(monkeypatch):
    return lambda *entries: monkeypatch.setattr(module, "all_entries", lambda: list(entries))


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_a_full_run_makes_what_is_cited_first_and_writes_the_ledger(ship, tmp_path):
    ship(SWAPPED, SQUARE)
    calls = []
    checked = generate([], tmp_path, lambda *call: calls.append(call))
    assert [(c.id, c.verdict) for c in checked] == [(SQUARE.id, "proved"), (SWAPPED.id, "proved")]
    assert [(id_, total) for id_, _, total in calls] == [(SWAPPED.id, 2), (SQUARE.id, 2)]
    files = contents(tmp_path)
    lists = {"ledger.toml", "library/definitions.jsonl", "library/index.jsonl"}
    assert set(files) == {f"{SQUARE.id}.json", f"{SWAPPED.id}.json", *lists}
    assert json.loads(files[f"{SQUARE.id}.json"])["evidence"]["z3"][0]["answer"].startswith("unsat")
    assert Verifier(tmp_path.rglob("*.json")).file(tmp_path / f"{SWAPPED.id}.json").verdict == "proved"


def test_a_cited_claim_is_written_only_if_it_is_missing(ship, tmp_path):
    ship(SQUARE, SWAPPED)
    generate([], tmp_path / "all")
    assert [c.id for c in generate([SWAPPED.id], tmp_path / "one")] == [SQUARE.id, SWAPPED.id]
    assert [c.id for c in generate([SWAPPED.id], tmp_path / "one")] == [SWAPPED.id]
    assert contents(tmp_path / "one/library").items() < contents(tmp_path / "all/library").items()
    assert sorted(contents(tmp_path / "one")) == [f"{SQUARE.id}.json", f"{SWAPPED.id}.json"]


def test_the_definitions_are_written_alone_on_request(tmp_path):
    assert generate(["library/definitions"], tmp_path) == []
    assert contents(tmp_path) == {"library/definitions.jsonl": (SHIPPED / "library/definitions.jsonl").read_text()}


def wrong_formula():
    """(8) in place of (7): the second group is drawn as if the first had been put back."""
    point = {parity.n: 2, parity.N0: 2, parity.N1: 2}
    record = evidence.monte_carlo("both odd", parity.mean() ** 2, point, groups(2, 2, 2, lambda a, b: a * b % 2))
    return square(records={"monte_carlo": [record]})


def interrupted():
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (lambda: square(3), GenerationFailed, "library/test-bad: proof: the proof does not end"),
        (wrong_formula, GenerationFailed, "library/test-bad: both odd: the exact value 0.444444 is outside"),
        (lambda: square(records={"values": [{"value": 0.5}]}), GenerationFailed, "float"),
        (interrupted, KeyboardInterrupt, None),
    ],
)
def test_a_failed_run_changes_no_file(ship, tmp_path, build, error, message):
    ship(SQUARE, Entry("library/test-bad", "bad", "fails", build))
    (tmp_path / "library").mkdir()
    old = (SHIPPED / "subset/eq-38.json").read_text()
    (tmp_path / f"{SQUARE.id}.json").write_text(old)
    with pytest.raises(error, match=message):
        generate([], tmp_path)
    assert contents(tmp_path) == {f"{SQUARE.id}.json": old}


def test_z3_catches_a_false_step_that_a_faulty_kernel_accepts(ship, tmp_path, monkeypatch):
    monkeypatch.setattr("symbolic.kernel.replay.judge", lambda *_: "proved")
    ship(Entry("library/test-bad", "bad", "false", lambda: square(3)))
    with pytest.raises(GenerationFailed, match="Z3 contradicts"):
        generate([], tmp_path)
    assert contents(tmp_path) == {}


@pytest.mark.parametrize("seed", ["1", "2"])
def test_the_shipped_text_does_not_depend_on_the_hash_seed_or_the_selection(tmp_path, seed):
    ids = ["samplewise/eq-7/n4-8-8", *(["samplewise/construction/n4-d4"] if seed == "1" else [])]
    script = "import sys, pathlib, symbolic.theorems.generate as g; g.generate(sys.argv[2:], pathlib.Path(sys.argv[1]))"
    subprocess.run(
        [sys.executable, "-c", script, tmp_path, *ids], env=os.environ | {"PYTHONHASHSEED": seed}, check=True
    )
    assert contents(tmp_path) == {f"{id_}.json": (SHIPPED / f"{id_}.json").read_text() for id_ in ids}
