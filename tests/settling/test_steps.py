"""Model-labelled steps of proofs, from their text to the kernel's verdict. With BOUNDCERT_DRAWS=2 it runs them all."""

import json
import os
from pathlib import Path

import pytest

from symbolic.settling.questions import read_file
from symbolic.settling.runner import answers

CASES = Path(__file__).parents[1] / "cases"
FILES = [CASES / "steps.jsonl", *sorted(CASES.glob("steps-*.jsonl"))]
STEPS = [
    (question, json.loads(line))
    for path in FILES
    for question, line in zip(read_file(path), path.read_text("utf-8").splitlines(), strict=True)
]
VERDICTS = {"true": ["proved"], "false": ["refuted", "undefined"], "undefined": ["undefined"], "vacuous": ["vacuous"]}
EVERY = 8 if int(os.environ.get("BOUNDCERT_DRAWS", 1)) == 1 else 1


@pytest.mark.parametrize("tier", sorted({label["tier"] for _, label in STEPS}))
def test_each_step_gets_its_verdict(tier):
    steps = [(question, label) for question, label in STEPS if label["tier"] == tier][::EVERY]
    found = answers([question for question, _ in steps], 60, jobs=1)
    for (_, label), answer in zip(steps, found, strict=True):
        assert answer.verdict in VERDICTS[label["truth"]], label["id"]
        assert not [attempt for attempt in answer.tried if "failed with" in attempt], label["id"]
        if label["truth"] == "true" and tier in ("means", "tails") and "indep" not in f"{label['given']}":
            assert answer.scope == "universal", label["id"]
