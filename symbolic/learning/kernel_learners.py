"""Structured learners as kernel terms, so that an instance does not list a row for each training set.

A row is a definition of what the learner sees of the sample. The kernel then computes it once for all samples that
look alike.
"""

from itertools import product
from typing import NamedTuple

from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import Definition, Term, eq, fn, forall, implies, negation, num, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import absolute, both, choose, either, indicator, total
from symbolic.language.probability import SAMPLE, H, Q, Z, count, i, loss, p, prior, s, size, w, z
from symbolic.learning.problems.learners import Partition
from symbolic.learning.problems.problem import Problem
from symbolic.learning.problems.structured import Memoriser, Mixture, Structured, Subset

_v, _y, _fallback, _kept = var("v", H), var("y", Z), var("fallback", H), var("kept", H)
_counts, _block = var("counts", arrow(Z, REAL)), var("block", arrow(H, Z, Z))
_holds, _keep = var("holds", arrow(H, SAMPLE)), var("keep", arrow(SAMPLE, H))
_COUNTED = fn(z, count(i, eq(s(i), z)))


class _Row(NamedTuple):
    tables: dict[Term, Table]
    """The loss, and the tables that the terms below use."""
    seen: dict[Term, Term]
    """The variables of `chance`, and their values for the sample `s`."""
    chance: Term
    """Of the hypothesis `w`."""


def entries(problem: Problem, learner: Structured) -> int:
    """How many numbers `values_of` lists, or some larger number if they are far too many."""
    pure, points = learner.learner if isinstance(learner, Mixture) else learner, len(problem.p)
    if isinstance(pure, Memoriser):
        return int(points ** min(problem.n, 64)) + 2 * pure.count
    return pure.count * points * (2 if isinstance(pure, Partition) else 1)


def values_of(learner: Structured) -> dict[Term, Table]:
    """The values of `p`, `loss` and `Q`, after the tables that they use. They may use `prior` too."""
    pure = learner.learner if isinstance(learner, Mixture) else learner
    if isinstance(pure, Memoriser):
        tables, seen, chance = _memoriser(pure)
    else:
        tables, seen, chance = _subset(pure) if isinstance(pure, Subset) else _partition(pure)
    if isinstance(learner, Mixture):
        if learner.fallback is None:
            seen, otherwise = {**seen, prior: prior}, prior(w)
        else:
            tables[_fallback] = learner.fallback
            seen, otherwise = {**seen, _fallback: _fallback}, indicator(eq(w, _fallback))
        chance = num(learner.weight) * chance + num(1 - learner.weight) * otherwise
    row = Definition(learner.kind, tuple(seen), fn(w, chance))
    return {p: fn(z, 1 / size(Z)), **tables, Q: fn(s, row(*seen.values()))}


def _memoriser(learner: Memoriser) -> _Row:
    """`holds(w)` is a sample with the symbols of the set `w`, and `keep(s)` the set that is kept of `s`."""
    n, points = learner.n, learner.points
    padded = ((held + held[:1] * n)[:n] for held in learner.sets)
    holds = tuple(sum(x * points**place for place, x in enumerate(held[::-1])) for held in padded)
    empty, keep = var("empty", H), tuple(map(learner.hypothesis, product(range(points), repeat=n)))
    unseen = either(eq(w, empty), forall(i, negation(eq(_holds(w, i), z))))
    tables: dict[Term, Table] = {empty: 0, _holds: holds, _keep: keep, loss: fn(w, fn(z, indicator(unseen)))}
    return _Row(tables, {_kept: _keep(s)}, indicator(eq(w, _kept)))


def _subset(learner: Subset) -> _Row:
    gap = total(z, _counts(z) * (learner.size - learner.points * loss(w, z)))
    score = Definition("fit", (loss, _counts, w), {"best": gap, "worst": -gap, "furthest": absolute(gap)}[learner.fit])
    best = Definition("fittest", (loss, _counts, w), forall(_v, score(loss, _counts, _v) <= score(loss, _counts, w)))
    chance = choose(best(loss, _counts, w), 1 / count(_v, best(loss, _counts, _v)), 0)
    return _Row({loss: _losses(learner)}, {loss: loss, _counts: _COUNTED}, chance)


def _partition(learner: Partition) -> _Row:
    """`block(w, z)` is the least point in the block of `z`."""
    firsts = ({x: block[0] for block in blocks for x in block} for blocks in learner.partitions)
    table = tuple(tuple(first[x] for x in sorted(first)) for first in firsts)
    together = implies(both(_counts(z) > 0, _counts(_y) > 0), eq(_block(w, z), _block(w, _y)))
    repeats = negation(forall(z, _counts(z) <= 1))
    allowed = Definition("allowed", (_block, _counts, w), either(repeats, forall(z, forall(_y, together))))
    chance = choose(allowed(_block, _counts, w), 1 / count(_v, allowed(_block, _counts, _v)), 0)
    return _Row({loss: _losses(learner), _block: table}, {_block: _block, _counts: _COUNTED}, chance)


def _losses(learner: Subset | Partition) -> Table:
    return tuple(tuple(map(num, row)) for row in learner.losses())
