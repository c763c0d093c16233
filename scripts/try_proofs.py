"""Builds the entries of some modules and replays each, taking what it cites from other modules on trust.

Usage: uv run python scripts/try_proofs.py MODULE [PART-OF-ID...] [--show]

This is for writing proofs, and gives no verdict: only `boundcert generate` replays what a proof cites.
"""

import argparse
import sys
import time
import traceback
from importlib import import_module

from symbolic.kernel.documents import parse
from symbolic.kernel.replay import Verifier
from symbolic.kernel.verdicts import Checked
from symbolic.language.writer import dumps, in_order
from symbolic.provers.entries import Entry
from symbolic.provers.steps.argument import Unproved


class _Trusting(Verifier):
    def __init__(self, promised: list[Checked]) -> None:
        super().__init__()
        self._promised = {checked.id: checked for checked in promised}

    def cited(self, id_: str, hash_: str) -> Checked:
        return self._promised[id_]


def _try(entry: Entry, show: bool) -> None:
    start = time.process_time()
    built = entry.build()
    text, middle = dumps(entry.document(built)), time.process_time()
    steps = in_order(built.proof.steps)
    checked = _Trusting([step.arguments["cited"] for step in steps if step.rule == "cite"]).document(parse(text))
    times = f"built in {middle - start:.2f} s, replayed in {time.process_time() - middle:.2f} s"
    print(f"ok {entry.id}: {built.proof.method}, {len(steps)} steps, {len(text) // 1000} kB, {times}")
    if show:
        print(checked.statement, end="\n\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", help="such as symbolic/theorems/library/means.py")
    parser.add_argument("ids", nargs="*")
    parser.add_argument("--show", action="store_true", help="print each statement")
    arguments, failures = parser.parse_args(), 0
    for entry in import_module(arguments.module.removesuffix(".py").replace("/", ".")).ENTRIES:
        if not arguments.ids or any(part in entry.id for part in arguments.ids):
            try:
                _try(entry, arguments.show)
            except Exception as error:
                failures += 1
                frames = list(traceback.extract_tb(error.__traceback__))
                frames = [f for f in frames if "library" in f.filename or "papers" in f.filename][-2:] + (
                    [] if isinstance(error, Unproved) else frames[-3:]
                )
                places = "".join(f"\n  at {frame.filename}:{frame.lineno}" for frame in frames)
                print(f"FAILED {entry.id}: {type(error).__name__}: {error}{places}")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
