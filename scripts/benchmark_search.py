"""Times `search` to a witness that the kernel has checked, beside plain random sampling in the same run.

The baseline has the search's evaluator and sizes, and draws every law uniformly from its simplex and every loss
uniformly from [0, 1]. Its clock stops at the first problem that is broken in floats, with no shrinking and no kernel.
Times are CPU seconds, children included. Exits with status 1 if the search misses a target.
"""

import argparse
import os
import sys
import time
from itertools import cycle

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

import resource

import numpy as np

from symbolic.kernel.terms import Term
from symbolic.learning.questions import typed
from symbolic.refuters.problems import driver
from symbolic.refuters.problems.batch import Batch
from symbolic.refuters.problems.candidates import Candidate
from symbolic.refuters.problems.floats import Compiled
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.table_sizes import sizes
from symbolic.settling.questions import Question
from symbolic.settling.searches.running import confirmed
from symbolic.system import clock
from symbolic.system.owning import own
from symbolic.system.pool import Workers

_DIFFERENCE = "(loss(W,T[{0},J[{0}]]) - loss(W,T[{0},1-J[{0}]]))"
TARGETS = {
    "squared (1)": ("[gap_squared] <= 1/(4*n) + [samplewise/eq-1]", 30),
    "0.99 Xu-Raginsky": ("[gap] <= 0.99*[xu-raginsky]", 30),
    "subset (11)": ("[gap] <= [subset/eq-11]", 30),
    "(19) <= (20)": ("[samplewise/eq-19] <= [samplewise/eq-20]", 30),
    "(19) >= (20)": ("[samplewise/eq-19] >= [samplewise/eq-20]", 30),
    "(53) <= (54)": ("[samplewise/eq-53] <= [samplewise/eq-54]", 30),
    "(53) >= (54)": ("[samplewise/eq-53] >= [samplewise/eq-54]", 30),
    "(51)": (f"E({_DIFFERENCE.format(1)} * {_DIFFERENCE.format(2)} | T)/n <= sqrt(2*I(W; J[1] @ T))", 30),
    "(24) at m = 1": ("[gap_squared] <= [samplewise/eq-24/m=1]", 120),
    "5/(2n)": ("[gap_squared] <= 5/(2*n)", 120),
}
"""Each claim, and the seconds within which it must fall."""
BASELINE_SHAPES, BASELINE_WORK = 48, 1e6


def by_sampling(relation: Term, seconds: float, seed: int) -> float | None:
    claim, rng, started = Compiled(relation), np.random.default_rng(seed), time.process_time()
    for n, symbols, hypotheses in cycle(size.shape for size in sizes(claim, Restrictions())[:BASELINE_SHAPES]):
        if time.process_time() - started > seconds:
            break
        count = max(1, min(2000, int(BASELINE_WORK / claim.cost(n, symbols, hypotheses))))
        p, prior = rng.dirichlet(np.ones(symbols), count), rng.dirichlet(np.ones(hypotheses), count)
        learner = rng.dirichlet(np.ones(hypotheses), (count, symbols**n))
        if claim.sides(Batch(n, p, rng.random((count, hypotheses, symbols)), learner, prior)).broken.any():
            return time.process_time() - started
    return None


def compare(name: str, baseline_seconds: float, seed: int) -> bool:
    text, limit = TARGETS[name]
    relation, started, found = typed(text).searched, clock.now(), []

    def confirm(candidate: Candidate, seconds: float) -> object:
        found.append(candidate.family)
        return confirmed(Question(name, text, restrictions=Restrictions()), candidate, seconds)

    account = driver.run(relation, Restrictions(), driver.Limits(limit), confirm, Workers(), seed)
    checked, plain = clock.now() - started, by_sampling(relation, baseline_seconds, seed)
    if account.witness is None:
        print(f"| {name} | missed |", flush=True)
        return False
    ratio = (baseline_seconds if plain is None else plain) / checked
    baseline = f"none in {baseline_seconds:g} | > {ratio:.2g}" if plain is None else f"{plain:.2f} | {ratio:.2g}"
    print(f"| {name} | {found[-1]} | {checked:.2f} | {account.seconds:.1f} | {baseline} |", flush=True)
    return True


def main() -> int:
    own()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline-seconds", type=float, default=30, help="when random sampling gives up")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", action="append", choices=list(TARGETS))
    arguments = parser.parse_args()
    print("| Claim | Family | Search | Search, wall | Random sampling | Sampling / search |")
    print("|---" * 6 + "|")
    met = [compare(name, arguments.baseline_seconds, arguments.seed) for name in arguments.only or TARGETS]
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"\nThe largest child took {peak:.0f} MB.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
