"""Compares each proved step of some case files with random instances, and tries to prove its false mutants.

Usage: uv run python -m scripts.mutate_steps FILE... [--only ID,...] [--seconds 1] [--most N] [--seed 0]

A mutant has its relation flipped, a constant changed, or a given dropped. It fails if a false claim is proved.
"""

import argparse
import json
import random
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

from symbolic.language.reading import read_as
from symbolic.settling.questions import read_file


def summary(counts: Counter[str]) -> str:
    false = {kind: counts[kind] for kind in ("flipped", "constant", "dropped")}
    return (
        f"{counts['proved']} proved, {counts['instances']} instances; {sum(false.values())} of {counts['mutants']} "
        f"mutants false ({', '.join(f'{n} {kind}' for kind, n in false.items())}); {counts['wrong']} wrong"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--only", default="", metavar="ID,...", help="only the ids or tiers that hold one of these")
    parser.add_argument(
        "--seconds", type=float, default=1, help="for a proof of a mutant; a true step has 5 times that"
    )
    parser.add_argument("--most", type=int, help="the number of mutants of each step (default: all)")
    parser.add_argument("--seed", type=int, default=0)
    arguments, mutants = parser.parse_args(), import_module("tests.refuters.mutants")
    total = Counter[str]()
    for path in arguments.files:
        labels = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]
        for question, label in zip(read_file(path), labels, strict=True):
            is_chosen = any(word in f"{question.id} {label.get('tier', '')}" for word in arguments.only.split(","))
            if label["truth"] != "true" or not is_chosen:
                continue
            rng = random.Random(f"{arguments.seed} {question.id}")
            counts, wrong = mutants.compared(question, rng, 5 * arguments.seconds)
            more, also = mutants.mutated(question, rng, arguments.seconds, arguments.most)
            wrong += also
            counts += more + Counter(wrong=len(wrong))
            total += counts
            print(f"{question.id}: {summary(counts)}", flush=True)
            for claim in wrong:
                print(f"  proved and false: {read_as(claim)}")
    print(f"In all: {summary(total)}")
    return 1 if total["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
