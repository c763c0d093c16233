"""Run `prove` on files of model-labelled claims, and print which are settled, wrong and unknown."""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from symbolic.settling.answer import DEFAULT_TIMEOUT
from symbolic.settling.questions import read_file
from symbolic.settling.runner import answers
from symbolic.system.owning import own

RIGHT = {
    "true": {"proved"},
    "false": {"refuted", "undefined"},
    "undefined": {"undefined", "refuted"},
    "vacuous": {"vacuous"},
    "ambiguous": {"error"},
}
"""A claim that is false in one place may have no value in another, and then either verdict is right."""


def grade(truth: str, verdict: str) -> str:
    return "settled" if verdict in RIGHT[truth] else verdict if verdict in ("unknown", "error") else "wrong"


def main() -> int:
    own()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--only", default="", metavar="ID,...", help="only the ids or tiers that hold one of these")
    parser.add_argument("--timeout", type=float, default=DEFAULT_TIMEOUT)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    wrong = 0
    for path in arguments.files:
        labels = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]
        cases = [
            (question, label)
            for question, label in zip(read_file(path), labels, strict=True)
            if any(word in f"{question.id} {label.get('tier', '')}" for word in arguments.only.split(","))
        ]
        if not cases:
            continue
        counts = Counter[str]()
        found = answers([question for question, _ in cases], arguments.timeout, arguments.jobs)
        for (_, label), answer in zip(cases, found, strict=True):
            result = grade(label["truth"], answer.verdict)
            counts[result] += 1
            note = "" if result == "settled" else answer.message or "; ".join(t for t in answer.tried if "(" in t)
            print(f"{result:8}{answer.verdict:10}{answer.seconds:6.2f} s  {answer.id}  {note}", flush=True)
        print(f"{path}: {len(cases)} claims, {', '.join(f'{n} {result}' for result, n in counts.most_common())}")
        wrong += counts["wrong"]
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
