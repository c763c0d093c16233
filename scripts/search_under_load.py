"""Runs the searches of docs/prove.md with a very short timeout, idle and beside busy processes.

Exits with status 1 if the verdict, the counterexample, the survival or the plan differs, or is not the documented one.
Run it on an otherwise idle machine; `taskset -c 0,1` keeps it to two cores.
"""

import argparse
import json
import subprocess
import sys
from contextlib import ExitStack
from typing import Any

from benchmark_search import TARGETS

REFUTED, SURVIVED, NEITHER = "refuted", "survived", "unknown, not survived"
CLAIMS = {text: REFUTED for text, _ in TARGETS.values()} | {
    "[gap] <= sqrt(I(W; S)/(3*n))": REFUTED,
    "R - r_S <= 1/2": REFUTED,
    "[gap_squared] <= 2.75/n": REFUTED,
    "[gap_squared] <= 3/n": NEITHER,
    "[gap] <= 5/sqrt(n)": NEITHER,
    "[gap] <= sqrt(I(W; S)/(2*n))": SURVIVED,
}
_MAIN = "import sys; from symbolic.cli import main; sys.exit(main())"


def searched(claim: str, timeout: float) -> dict[str, Any]:
    command = [sys.executable, "-c", _MAIN, "search", claim, "--timeout", str(timeout), "--json"]
    return dict(json.loads(subprocess.run(command, capture_output=True, check=False).stdout))


def outcome(found: dict[str, Any]) -> str:
    return REFUTED if found["verdict"] == REFUTED else SURVIVED if found["survived"] else NEITHER


def under_load(claim: str, timeout: float, busy: int) -> dict[str, Any]:
    with ExitStack() as running:
        for _ in range(busy):
            process = running.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            running.callback(process.kill)
        return searched(claim, timeout)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--busy", type=int, default=4, help="busy processes (default: %(default)s)")
    parser.add_argument("--timeout", type=float, default=0.1)
    parser.add_argument("--only", default="", metavar="TEXT", help="only the claims that hold this text")
    arguments = parser.parse_args()
    print("| Claim | Idle | Seconds | Loaded | Seconds | As documented, and the same |")
    print("|---" * 6 + "|")
    met = []
    for claim in (claim for claim in CLAIMS if arguments.only in claim):
        idle, loaded = searched(claim, arguments.timeout), under_load(claim, arguments.timeout, arguments.busy)
        same = all(idle[key] == loaded[key] for key in ("verdict", "witness", "survived", "plan"))
        met.append(same and outcome(idle) == CLAIMS[claim])
        cells = (f"{outcome(found)} | {found['seconds']:.1f}" for found in (idle, loaded))
        shown = claim.replace("|", r"\|")
        print(f"| `{shown}` | {' | '.join(cells)} | {'yes' if met[-1] else 'NO'} |", flush=True)
    return 0 if met and all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
