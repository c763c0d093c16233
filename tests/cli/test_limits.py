"""Input just past a limit of docs/limits.md is refused, and the message names the limit."""

import json
import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8")
COIN = {"n": 2, "p": ["1/2", "1/2"], "loss": [[0, 1], [1, 0]], "learner": "erm"}
CHAIN = {"N": 2, "T": 1, "eta": 1, "sigma": 1, "model": {"name": "gaussian-mean"}}


def saved(name, content):
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    return name


def blank(name, size):
    with open(name, "wb") as file:
        file.truncate(size)
    return name


def nested(depth):
    for k in range(depth):
        saved(f"part{k}.tex", f"\\input{{part{k + 1}}}")
    saved(f"part{depth}.tex", "% boundcert\n\\[ 1 < 2 \\]")
    return "part0.tex"


CASES = [
    ("a claim", "# characters;", lambda k: ["prove", "x" + " " * (k - 3) + ">0"]),
    ("a claim", "# givens", lambda k: ["prove", "x > 0", *["--given=x > 1"] * k]),
    ("a claim", "# nested brackets", lambda k: ["prove", "(" * k + "x" + ")" * k + " > 0"]),
    ("a claim", "a depth of #", lambda k: ["prove", " + ".join("x" * k) + " > 0"]),
    ("a claim", "# characters in a name", lambda k: ["prove", "x" * k + " > 0"]),
    ("a claim", "an exponent of #", lambda k: ["prove", f"1e{k} > 0"]),
    ("a pasted statement", "# characters", lambda k: ["prove", "for all real x; x > 0".ljust(k - 1) + "0"]),
    ("a claims file", "# bytes", lambda k: ["prove", "--file", blank("claims.jsonl", k)]),
    ("a manuscript", "# bytes", lambda k: ["check", blank("paper.tex", k)]),
    ("a manuscript", "# deep", lambda k: ["check", nested(k)]),
    ("a TOML list", "# bytes", lambda k: ["check", blank("claims.toml", k)]),
    ("a TOML list", "# claims", lambda k: ["check", saved("claims.toml", "[[claim]]\n" * k)]),
    ("a proof in text", "# bytes", lambda k: ["check", blank("long.proof", k)]),
    ("a proof in text", "# claims", lambda k: ["check", saved("long.proof", "1 < 2\n" * k)]),
    ("a problem", "# bytes", lambda k: ["bounds", blank("p.json", k)]),
    ("a problem", "# examples", lambda k: ["bounds", saved("p.json", COIN | {"n": k})]),
    (
        "a problem",
        "# points of a structured",
        lambda k: ["bounds", saved("p.json", {"n": 1, "learner": {"kind": "memoriser", "points": k}})],
    ),
    ("a problem", "# points of a sweep", lambda k: ["bounds", saved("p.json", COIN), "--sweep", f"n=1..{k}"]),
    ("an SGLD config", "# for each of", lambda k: ["sgld", saved("c.json", CHAIN | {"T": k})]),
    ("an SGLD config", "# chains;", lambda k: ["sgld", saved("c.json", CHAIN | {"chains": k})]),
    ("data and recorded runs", "# bytes of CSV", lambda k: ["estimate", blank("runs.csv", k)]),
    ("a certificate", "# bytes", lambda k: ["verify", blank("proof.json", k)]),
    ("a certificate", "a depth of #", lambda k: ["verify", saved("proof.json", "[" * k + "]" * k)]),
]


@pytest.mark.parametrize(("row", "words", "command"), CASES, ids=[f"{row}: {words}" for row, words, _ in CASES])
def test_input_past_a_limit_is_refused(run, row, words, command):
    cell = re.search(rf"(?m)^\| {row} \| (.*) \|$", PAGE)[1]
    limit = int(re.search(words.replace("#", r"(\d+(?:,\d{3})*)"), cell)[1].replace(",", ""))
    result = run(*command(limit + 1), "--json")
    (record,) = result.records
    assert (record["verdict"], result.status) == (("invalid", 1) if row == "a certificate" else ("error", 2))
    assert re.search(rf"\b{limit}\b", record["message"].replace(",", ""))
