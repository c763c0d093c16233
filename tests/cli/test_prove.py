import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

CASES = Path(__file__).parent.parent / "cases"
RIGHT = {"true": {"proved"}, "false": {"refuted", "undefined"}, "undefined": {"undefined", "refuted"}}
RIGHT |= {"vacuous": {"vacuous"}, "ambiguous": {"error"}}


def save(lines, name="claims.jsonl"):
    Path(name).write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
    return name


@pytest.mark.parametrize(
    ("arguments", "verdict", "status"),
    [
        (["-x^2 <= 0"], "proved", 0),
        (["-h<=0", "--given", "-h<-1"], "proved", 0),
        (["--given=-1<x", "log(1+x) <= x"], "proved", 0),
        (["n^2 + m^2 >= n", "--integers", "n,m"], "proved", 0),
        (["n^2 >= n"], "refuted", 1),
        (["x/x = 1"], "undefined", 1),
        (["x = 0", "--given", "x > 1", "--given", "x < 1"], "vacuous", 1),
        (["x +* 1 > 0"], "error", 2),
        (["x > 0", "--timeout", "1e-9"], "unknown", 3),
    ],
)
def test_each_verdict_has_its_status(run, arguments, verdict, status):
    result = run("prove", *arguments, "--json", "--out", "proof.json")
    assert ([record["verdict"] for record in result.records], result.status) == ([verdict], status)
    replayed = run("verify", "proof.json", "--json").records
    assert [record["verdict"] for record in replayed] == [verdict] * (status < 2)


def test_a_counterexample_prints_with_both_sides(run):
    out = run("prove", "x^2 <= x + 1", "--given", "x = 3").out
    assert "given x = 3; x^2 <= x + 1" in out
    assert "Counterexample\n  x = 3\n" in out
    assert "left side: x^2 = 9\n  right side: x + 1 = 4" in out


def test_a_witness_reads_back_and_breaks_the_claim(run):
    (found,) = run("prove", "x < 1", "--given", "x^2 = 2", "--json").records
    assert run("prove", f"{found['witness']['x']} = sqrt(2)").status == 0


def test_a_distribution_is_a_table(run):
    (found,) = run("prove", "H(X,Y) <= H(X)", "--json").records
    assert len(found["witness"]["X,Y"]) > 1


@pytest.mark.parametrize(
    "claim", ["9^9^9^9 < 0", "factorial(10^12) < 0", "(" * 30_000 + "1" + ")" * 30_000 + "<0"], ids=len
)
def test_huge_false_claims_are_not_proved(run, claim):
    (found,) = run("prove", claim, "--json", "--timeout", 2).records
    assert found["verdict"] in ("refuted", "unknown", "error")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "either a claim or --file"),
        (["1 > 0", "--file", "a"], "either a claim or --file"),
        (["--file", "a", "--given", "x > 0"], "in each line"),
        (["--file", "missing.jsonl"], "missing.jsonl: No such file"),
        (["1 > 0", "--timeout", "0"], "--timeout"),
        (["1 > 0", "--out", "."], "name a file"),
        (["__import__('os').mkdir('made') > 0"], ""),
    ],
)
def test_bad_input_names_the_cause(run, arguments, cause):
    result = run("prove", *arguments)
    assert (result.status, result.out, os.listdir()) == (2, "", [])
    assert cause in result.err


def test_a_file_runs_past_bad_lines_and_writes_only_in_its_folder(run):
    lines = [{"id": "../a", "claim": "1 > 0"}, "{", {"id": "b", "claim": "1 <"}]
    lines += [{"id": "c", "claim": "2 > 1"}, {"id": "c", "claim": "1 > 2"}]
    result = run("prove", "--file", save(lines), "--out", "out", "--json")
    assert [r["verdict"] for r in result.records] == ["proved", "error", "error", "proved", "refuted"]
    assert result.status == 2
    assert result.records[2]["message"].startswith("claims.jsonl, line 3: ")
    assert sorted(os.listdir()) == ["claims.jsonl", "out"]
    written = {r["path"]: r["verdict"] for r in result.records if "path" in r}
    assert written == {r["path"]: r["verdict"] for r in run("verify", "out", "--json").records}
    assert len(written) == 3
    assert run("prove", "--file", save(lines[3:])).status == 1


QUICK = """
    adaptive-step-telescope optimise-lambda tv-hellinger-constant log-tangent-strict bennett-to-bernstein pinsker-kernel
    bernoulli-poisson-mgf pinsker-refined-unordered inverse-root-sum stirling-margin log-two-digits
    hoeffding-sample-size han-three cmi-without-markov reported-truncated-binomial-sum reported-zero-divisor-model
"""


def load(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def test_a_share_of_the_cases_settles_and_replays(run):
    by_id = {case["id"]: case for case in [*load("claims"), *load("reported")]}
    cases = [*(by_id[id_] for id_ in QUICK.split()), *load("traps")[::4], *load("typed")[::4]]
    records = run("prove", "--file", save(cases), "--out", "out", "--json", "--timeout", 60).records
    for case, record in zip(cases, records, strict=True):
        assert record["verdict"] in RIGHT[case["truth"]], record
    replayed = {record["id"]: record["verdict"] for record in run("verify", "out", "--json").records}
    assert replayed == {record["id"]: record["verdict"] for record in records if record["verdict"] != "error"}


@pytest.mark.forks
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_the_command(tmp_path, number):
    """Every child holds the pipe `alive`, which ends only when the last has gone."""
    path = save([{"claim": "x > 0"}] * 2, tmp_path / "claims.jsonl")
    alive, held = os.pipe()
    program = (
        "import os, sys, time; from symbolic.cli import main; from symbolic.settling.attempts import Search;"
        f"Search.attempts = lambda *_: os.write({held}, b'.') and time.sleep(600); sys.exit(main())"
    )
    command = [sys.executable, "-c", program, "prove", "--file", path, "--timeout", "600"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, pass_fds=[held]) as process, open(alive, "rb") as pipe:
        os.close(held)
        assert pipe.read(1) == b"."
        process.send_signal(number)
        assert set(pipe.read()) <= set(b".")
        expected = (130, b"boundcert: interrupted\n") if number == signal.SIGINT else (-number, b"")
        assert (process.wait(), process.stderr.read()) == expected


def test_a_refuted_setting_is_saved_again_and_replayed_by_check(run):
    claim = {"id": "half", "claim": "E(R - r_S) <= 1/4", "given": ["setting standard"]}
    for _ in range(2):
        (found,) = run("prove", "--file", save([claim]), "--out", "out", "--json").records
        assert (found["verdict"], found["path"]) == ("refuted", str(Path("out/half.json")))
    assert '"learner": [' in run("prove", claim["claim"], "--given", "setting standard").out
    Path("c.toml").write_text("[[claim]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in claim.items()))
    rows = [run("check", "c.toml", "--json").records[0] for _ in range(2)]
    assert [(row["witness"], row["replayed"]) for row in rows] == [(found["witness"], False), (found["witness"], True)]


def test_a_proof_about_entropies_says_that_it_is_for_finite_spaces(run):
    assert ", for finite spaces (" in run("prove", "I(X;Y) <= H(X)").out
    assert "finite" not in run("prove", "x <= x^2 + 1").out


def test_a_typed_claim_may_cite_a_theorem_that_ships(run):
    claim = "E((R - r_S)^2) <= 1/n + pairs(sqrt(2*I(W; Z[i], Z[k])), i, k)/n^2"
    done = run("prove", claim, "--given", "setting standard", "--by", "samplewise/thm-V.1", "--timeout", 30, "--json")
    assert (done.status, done.records[0]["verdict"], done.records[0]["scope"]) == (0, "proved", "general")
    missing = run("prove", claim, "--given", "setting standard", "--by", "samplewise/thm-V.9")
    assert missing.status == 2 and "--by: no earlier claim or lemma" in missing.err


def test_a_claim_about_numbers_loads_only_what_it_needs():
    code = "import sys; from symbolic.cli import main; main(); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code, "prove", "x^2 >= 0"], capture_output=True, text=True, check=True, timeout=300
    )
    loaded = set(done.stdout.split())
    assert {"proved", "symbolic.settling.runner"} <= loaded
    heavy = ("language.typeset", "learning.problems", "learning.catalogue", "learning.engines", "settling.lemmas")
    assert not loaded & {"numpy", "sympy", "z3", *(f"symbolic.{name}" for name in heavy)}
