import csv
import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CASES = [
    json.loads(line)
    for name in ("problems", "later-problems")
    for line in (ROOT / "tests" / "cases" / f"{name}.jsonl").read_text().splitlines()
]
XOR = {"n": 2, "p": ["1/2", "1/2"], "loss": [[0, 1], [0, 0]], "learner": [[1, 0], [0, 1], [0, 1], [1, 0]]}
ERM = {"n": 3, "p": ["2/3", "1/3"], "loss": [[0, 1], [1, 0]], "learner": {"kind": "erm"}}
GIBBS = ERM | {"learner": {"kind": "gibbs", "beta": 4}}
NO_BOUNDS = r"gap.*|.*_risk|mi|mi_.*|cmi|subset/eq-11|samplewise/eq-24/m=1"
ON_SQUARE = r"samplewise/eq-(5|22|24/m=.*|36|5[3-7])"
ON_GAP = r"subset/eq-(5/.*|10/.*|11/true-prior|12/.*)|ecmi-.*|single-loss-fast|gibbs-exact"


@pytest.fixture
def bounds(run):
    def command(problem, *flags):
        Path("p.json").write_text(json.dumps(problem))
        result = run("bounds", "p.json", *flags)
        result.values = result.records[0].get("quantities") if result.records else None
        return result

    return command


def target(name):
    kinds = ((NO_BOUNDS, None), (ON_SQUARE, "gap_squared"), (ON_GAP, "gap"), (".*", "abs(gap)"))
    return next(kind for pattern, kind in kinds if re.fullmatch(pattern, name))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reference_values(bounds, case):
    result = bounds(case["problem"], "--json")
    assert result.status == 0
    error = Fraction(1, 10 ** (24 if "exact" in case else 19))
    for name, text in case["values"].items():
        found = result.values[name]
        assert "skipped" not in found, name
        assert found.get("bounds") == target(name), name
        assert found["replayed"] is False
        if text == "inf":
            assert (found["lo"], found["hi"]) == ("inf", "inf"), name
            continue
        lo, value, hi = Fraction(found["lo"]), Fraction(text), Fraction(found["hi"])
        assert lo - error * abs(value) <= value <= hi + error * abs(value), name
        assert hi - lo < 1e-9, name
    assert {name: result.values[name].get("exact") for name in case.get("exact", {})} == case.get("exact", {})


def test_only_takes_names_with_signs_and_whole_families(bounds):
    result = bounds(XOR, "--only", "samplewise/eq-2/m=1, gap_squared", "--only", "subset/eq-5", "--json")
    assert [*result.values] == ["samplewise/eq-2/m=1", "gap_squared", "subset/eq-5/m=1", "subset/eq-5/m=2"]
    assert result.values["gap_squared"]["exact"] == "1/8"


def test_what_does_not_apply_is_skipped_without_failing(bounds):
    result = bounds(ERM | {"n": 1}, "--only", "mi_pairs,gibbs-exact,samplewise/eq-2/m=2", "--json")
    assert result.status == 0
    assert [bool(entry["skipped"]) for entry in result.values.values()] == [True] * 3


def test_definitions_build_on_each_other(bounds):
    flags = ["--define", "a/m=2=Pr(Z[1] = Z[2])", "--define", "b = [a/m=2] + [samplewise/eq-24/m=1]/n"]
    assert bounds(XOR, "--only", "b", *flags, "--json").values["b"]["exact"] == "3/4"


@pytest.mark.parametrize(
    ("formula", "what", "holds", "status"),
    [("1/9", "gap_squared", False, 1), ("1/8", "gap_squared", True, 0), ("-1e-40", "abs(gap)", False, 1)],
)
def test_a_users_bound_is_compared_with_the_truth(bounds, formula, what, holds, status):
    flags = ["--only", "mine", "--define", f"mine={formula}", "--bounds", f"mine={what}"]
    result = bounds(XOR, *flags, "--json")
    assert (result.status, result.values["mine"]["holds"], result.values["mine"]["bounds"]) == (status, holds, what)
    assert ("BELOW THE TRUTH" in bounds(XOR, *flags).out) is not holds


def test_an_equal_irrational_bound_is_not_called_false(bounds):
    result = bounds(GIBBS, "--only", "mine", "--define", "mine=[gibbs-exact]", "--bounds", "mine=gap", "--json")
    assert (result.status, result.values["mine"]["holds"]) == (0, None)


def test_a_formula_without_a_value_is_not_settled(bounds):
    result = bounds(XOR, "--only", "mi", "--define", "a=1/[gap]", "--json")
    assert result.status == 3
    assert "skipped" in result.values["a"] and "lo" in result.values["mi"]


def test_the_table_is_sorted_by_tightness_under_the_truth(bounds):
    values = bounds(ERM, "--json").values
    out = bounds(ERM).out
    group = out[out.index("Bounds on abs(gap)") : out.index("Bounds on gap ")]
    assert re.search(r"the truth +0\.197531 = 16/81", group)
    shown = [float(values[name]["hi"]) for line in group.splitlines() if (name := line.split(" ")[0]) in values]
    assert len(shown) > 15 and shown == sorted(shown)
    assert group.count("samplewise/eq-2/") == 1 and "best of 3 sizes" in group
    assert "subset/eq-11 " in out[out.index("Not bounds") :] and "the kernel replayed none" in out


def test_the_tail_follows_delta(bounds):
    record = bounds(XOR, "--only", "markov", "--delta", "0.25", "--json").records[0]
    assert float(record["quantities"]["markov"]["hi"]) == pytest.approx(2 * 1.0887050112577373**0.5)
    law = {atom["value"]["exact"]: atom["probability"]["exact"] for atom in record["tails"]["single_draw"]}
    assert (record["tails"]["delta"], law) == ("1/4", {"-1/2": "1/4", "0": "1/2", "1/2": "1/4"})


def test_out_of_reach_is_skipped_and_unsettled(bounds):
    result = bounds(ERM | {"n": 60}, "--only", "gap", "--define", "a=I(W; J[1], Z[2] | T)", "--json")
    assert result.status == 3
    assert "out of reach" in result.values["a"]["skipped"] and "exact" in result.values["gap"]


def test_a_table_with_nothing_within_reach_is_unsettled(bounds):
    result = bounds(XOR, "--budget", "1e-9", "--json")
    assert result.status == 3 and all("--budget" in entry["skipped"] for entry in result.values.values())


def test_the_certificate_replays_and_says_what_it_leaves_out(bounds, run):
    values = bounds(XOR, "--only", "gap_squared,xu-raginsky,wasserstein", "--out", "c/x.json", "--json").values
    assert [entry["replayed"] for entry in values.values()] == [True, True, False]
    assert values["wasserstein"]["not_replayed"]
    assert run("verify", "c/x.json", "--json").records[0]["verdict"] == "proved"


def test_no_certificate_leaves_the_old_file(bounds):
    assert bounds(ERM, "--only", "gap", "--out", "x.json").status == 0
    old = Path("x.json").read_text()
    assert bounds(ERM | {"n": 40}, "--only", "gap", "--out", "x.json").status == 3
    assert Path("x.json").read_text() == old


def test_a_sweep_writes_every_kind_of_file(bounds):
    flags = ["--out", "s.csv", "--out", "s.tex", "--out", "s.png", "--define", "one_over=1/n"]
    result = bounds(ERM, "--sweep", "n=1..5:2", "--only", "gap,xu-raginsky", *flags, "--json")
    assert (result.status, [record["n"] for record in result.records]) == (0, ["1", "3", "5"])
    rows = {(row["n"], row["name"]): row for row in csv.DictReader(Path("s.csv").read_text().splitlines())}
    assert (len(rows), rows["3", "gap"]["exact"], rows["5", "one_over"]["value"]) == (9, "16/81", "0.2")
    assert r"$n$ & gap & one\_over \\" in Path("s.tex").read_text()
    assert r"$3$ & $0.1975$ & $0.3333$ \\" in Path("s.tex").read_text()
    assert Path("s.png").read_bytes().startswith(b"\x89PNG")


def test_sweeps_over_beta_and_d(bounds):
    records = bounds(GIBBS, "--sweep", "beta=4,0", "--only", "gap", "--json").records
    assert records[0]["quantities"]["gap"]["exact"] == "0"
    assert records[1]["quantities"] == bounds(GIBBS, "--only", "gap", "--json").values
    partition = {"n": 2, "learner": {"kind": "partition", "d": 9}}
    records = bounds(partition, "--sweep", "d=2..3", "--only", "gap_squared", "--json").records
    expected = [case["exact"]["gap_squared"] for case in CASES if case["id"].startswith("partition-n2")]
    assert [record["quantities"]["gap_squared"]["exact"] for record in records] == expected


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        ({"p": ["1/2", "2/5"]}, "", "p.json: p: the probabilities sum to 9/10"),
        ({"loss": [[0, 2], [0, 0]]}, "", "p.json: loss[0][1]: 2 lies outside"),
        ({"n": 3}, "", "expected 2^3 = 8 rows"),
        ({"n": 10**30}, "", "beyond the limit"),
        ({}, "--only xu-raginski", "did you mean xu-raginsky"),
        ({}, "--only eq-17", "did you mean samplewise/eq-17"),
        ({}, "--only ,", "name a quantity"),
        ({}, "--define mine", "write NAME=EXPR"),
        ({}, "--define =1", "a name starts with"),
        ({}, "--define gap=1", "the catalogue has this name"),
        ({}, "--define markov=1", "the catalogue has this name"),
        ({}, "--define samplewise/eq-2/m=9=1", "the catalogue has this name"),
        ({}, "--define a=1 --define a=2", "an earlier definition"),
        ({}, "--define a=[a]", "the definition of 'a'"),
        ({}, "--define a=[b] --define b=1", "the definition of 'a'"),
        ({}, "--define a=sqrt(", "the definition of 'a'"),
        ({}, "--define a=R", "the definition of 'a'"),
        ({}, "--define a=1 --bounds a=risk", "it cannot bound 'risk'"),
        ({}, "--bounds a=gap", "a name from --define"),
        ({}, "--delta 1", "strictly between 0 and 1"),
        ({}, "--budget nan", "a positive number"),
        ({}, "--list", "either a problem file or --list"),
        ({}, "--out p.json", "would replace an input"),
        ({}, "--out .", "name a file"),
        ({}, "--out t.csv", "add --sweep"),
        ({}, "--sweep n=2 --out t.json", "a sweep has no certificate"),
        ({}, "--sweep n=2..3", "p.json: at n = 3: learner: expected"),
        ({}, "--sweep n=3..2", "must rise"),
        ({}, "--sweep n=1..1e99", "at most 1,000 points"),
        ({}, "--sweep bta=1", "did you mean 'beta'"),
        ({}, "--sweep beta=1", "needs the gibbs learner"),
    ],
)
def test_bad_input(bounds, change, flags, message):
    result = bounds(XOR | change, *flags.split(), "--json")
    assert (result.status, result.records[0]["verdict"]) == (2, "error")
    assert message in result.err
    assert [path.name for path in Path().iterdir()] == ["p.json"]


def test_the_manual_names_the_catalogue(run):
    shown, manual = set(), (ROOT / "docs/bounds.md").read_text("utf-8")
    for names, meaning in re.findall(r"(?m)^\| (`.*?) \| (.*) \|$", manual.partition("## The catalogue")[2]):
        spans = re.findall(r"(\d+)(?: to (\d+))?", meaning.partition("N = ")[2])
        numbers = [k for first, last in spans for k in range(int(first), int(last or first) + 1)]
        for name, dagger in re.findall(r"`(.*?)`(†?)", names):
            shown |= {(name.replace("-N", f"-{k}"), bool(dagger)) for k in numbers or [None]}
    listed = run("bounds", "--list", "--json").records
    variant = "/(conditional|violation|m=M)$"
    assert shown == {(re.sub(variant, "", entry["name"]), not entry["formula"]) for entry in listed}
