"""A learner whose squared gap grows with the root of the information in a pair of examples, and not with its size."""

from fractions import Fraction
from itertools import combinations, product

from symbolic.language.probability import Tables
from symbolic.provers.entries import Built, Entries
from symbolic.provers.steps.statements import counterexample, stated

ENTRIES = Entries()
FACTOR, LEAK = 1000, Fraction(1, 10_000)


def leaking(leak: Fraction, examples: int = 2, points: int = 4) -> Tables:
    """W is half of the points. With probability `leak`, it holds all of the sample or none of it."""
    halves = [set(half) for half in combinations(range(points), points // 2)]
    learner = []
    for sample in product(range(points), repeat=examples):
        pure = [len({point in half for point in sample}) == 1 for half in halves]
        learner.append([(1 - leak) / len(halves) + leak * Fraction(fits, sum(pure)) for fits in pure])
    losses = [[int(point in half) for point in range(points)] for half in halves]
    return Tables(examples, [Fraction(1, points)] * points, losses, learner)


@ENTRIES.add(
    "samplewise/thm-V.1/root",
    "Not in the paper: a sharper V.1 without its root",
    f"the sharper bound holds with {FACTOR} times each information in place of its root",
    of="samplewise/thm-V.1",
    note="The paper does not claim this: the refutation shows that the root is needed. The first term is 1/(4n), as in "
    "the sharper theorem. Against the printed 1/n, this family needs a size that is too large to enumerate.",
)
def without_root() -> Built:
    bound = f"1/(4*n) + {FACTOR}/n^2*(pairs(I(W; Z[i], Z[k]), i, k) + sum(I(W; Z[i]), i, 1, n))"
    return counterexample(stated(f"given setting standard; E((R - r_S)^2) <= {bound}"), leaking(LEAK).instance())
