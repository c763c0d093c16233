"""Checks every general claim and every `algebra` step of some certificates on seeded random instances.

Usage: uv run python -m scripts.check_on_instances [PATH...] [--instances 3] [--seed 0]

The evaluator is that of the tests, not the kernel's. It fails if anything is false, and lists the claims for which it
found no instance that meets the givens.
"""

import argparse
import random
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

from symbolic.kernel.replay import SHIPPED
from symbolic.settling.replaying import find, replay


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[SHIPPED])
    parser.add_argument("--instances", type=int, default=3, help="for each step; a claim gets three times as many")
    parser.add_argument("--seed", type=int, default=0)
    arguments, checks = parser.parse_args(), import_module("tests.kernel.random_checks")
    files, problems = find(arguments.paths)
    tally: Counter[str] = Counter()
    for result in replay(files):
        if (checked := result.checked) is None:
            problems.append(result.message)
            continue
        rng = random.Random(f"{arguments.seed} {checked.id}")
        steps = [(f"step {k}", step) for k, step in enumerate(checked.proof.steps) if step.rule == "algebra"]
        for place, step in [*steps, *([("claim", None)] if checks.is_general(checked) else [])]:
            try:
                if step:
                    met = checks.check_algebra(step, rng, arguments.instances)
                elif not (met := checks.check_claim(checked, rng, 3 * arguments.instances)):
                    print(f"{checked.id}: no instance within reach meets the givens", flush=True)
                tally[f"{place.split()[0]}s {'that hold' if met else 'with no instance'}"] += 1
            except AssertionError as error:
                print(f"FALSE {checked.id}, {place}: {error}", flush=True)
                tally["false"] += 1
    print(*(f"{count} {what}" for what, count in sorted(tally.items())), *problems, sep="\n")
    return int(bool(problems or tally["false"]))


if __name__ == "__main__":
    sys.exit(main())
