"""The laws of the gap, and bounds that hold with probability 1 - delta, each with the chance that it fails.

For a loss in [0, 1] and a fixed hypothesis, E exp(2n (R - r_S)^2) <= 2 sqrt(n) (Maurer 2004; a test sums the cases
n < 8, which that note leaves out). Markov's inequality then gives the PAC-Bayes bound after a change of measure, and
the single-draw bound after reweighting by prior/Q. The prior is the problem's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import comb
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.engines import samples
from symbolic.learning.engines.engine import Plan
from symbolic.learning.engines.laws import is_zero, relative_entropy
from symbolic.learning.engines.plain import partition_risks
from symbolic.learning.problems.learners import Lazy, Partition
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import INFINITY, ZERO, Skipped, Value, total, working_precision

if TYPE_CHECKING:
    from symbolic.learning.engines.planner import Planner

Atoms = list[tuple[Value, Value]]
"""Rising values, each with its probability. Values that enclosures cannot tell apart are one atom."""
MAX_SECONDS = 20
_PASSES = 6
"""The work for one training set, in units of listing it."""


class Tails(NamedTuple):
    single_draw: Atoms
    """The law of R - r_S."""
    given_sample: Atoms
    """The law of E[R - r_S | S]."""


class _Case(NamedTuple):
    chance: Value
    gap: Value
    cost: Value
    """What the bound charges: the divergence from the prior, or the logarithm of the ratio to it."""


def _gaps(problem: Problem) -> Iterator[tuple[samples.TrainingSet, list[tuple[int, fmpq]]]]:
    """Each training set, with the gap of each hypothesis that it can give."""
    risks = [sum(p * loss for p, loss in zip(problem.p, row, strict=True)) for row in problem.loss]
    for training in samples.training_sets(problem):
        seen = [(z, fmpq(count, problem.n)) for z, count in enumerate(training.counts) if count]
        possible = (w for w, chance in enumerate(training.row) if not is_zero(chance))
        yield training, [(w, risks[w] - sum(share * problem.loss[w][z] for z, share in seen)) for w in possible]


def _has_closed_forms(problem: Problem) -> bool:
    """A partition problem's prior is `Lazy` exactly when it is the default, which is uniform."""
    return isinstance(problem.learner, Partition) and isinstance(problem.prior, Lazy)


def _closed(problem: Problem, law: Callable[[Problem, bool], partition_risks.ExactLaw]) -> Iterator[_Case]:
    """Without duplicates, a sample leaves one partition in C(N - 1, n - 1), and with them it leaves all."""
    for duplicates in (True, False):
        cost = Value.of(1 if duplicates else comb(len(problem.p) - 1, problem.n - 1)).log()
        yield from (_Case(Value.of(chance), Value.of(gap), cost) for gap, chance in law(problem, duplicates))


def _draws(problem: Problem) -> Iterator[_Case]:
    if _has_closed_forms(problem):
        yield from _closed(problem, partition_risks.partition_law)
        return
    for training, gaps in _gaps(problem):
        for w, gap in gaps:
            chance, prior = Value.of(training.row[w]), problem.prior[w]
            yield _Case(chance * training.weight, Value.of(gap), (chance / prior).log() if prior else INFINITY)


def _means(problem: Problem) -> Iterator[_Case]:
    if _has_closed_forms(problem):
        yield from _closed(problem, partition_risks.partition_law_given_sample)
        return
    for training, gaps in _gaps(problem):
        same = len({gap for _, gap in gaps}) == 1
        mean = Value.of(gaps[0][1]) if same else total(Value.of(training.row[w]) * gap for w, gap in gaps)
        yield _Case(Value.of(training.weight), mean, relative_entropy(zip(training.row, problem.prior, strict=True)))


def _merged(cases: Iterable[_Case]) -> Atoms:
    atoms: Atoms = []
    with working_precision():
        for chance, value, _ in sorted(cases, key=lambda case: case.gap.ball.mid().fmpq()):
            last = atoms[-1][0] if atoms else INFINITY
            if last.exact is not None and value.exact is not None:
                joined = last if last.exact == value.exact else None
            else:
                joined = Value(last.ball.union(value.ball)) if last.ball.overlaps(value.ball) else None
            atoms.append((value, chance) if joined is None else (joined, atoms.pop()[1] + chance))
    return atoms


def _seconds(problem: Problem) -> float:
    if _has_closed_forms(problem):
        return 2 * partition_risks.law_seconds(len(problem.p), problem.n)
    return _PASSES * samples.cost(problem)


def laws(problem: Problem) -> Tails:
    if _seconds(problem) > MAX_SECONDS:
        raise Skipped("there are too many training sets and hypotheses to list the law of the gap")
    return Tails(_merged(_draws(problem)), _merged(_means(problem)))


def _exceeds(gap: Value, level: Value) -> Value:
    """1 if the gap is above the level, 0 if not, and the whole of [0, 1] if enclosures cannot tell."""
    excess = (gap - level).number
    return ZERO if excess <= 0 else Value.of(1) if excess > 0 else Value(ZERO.ball.union(1))


def _chance(outcomes: Iterable[tuple[Value, Value]]) -> Value:
    """From the probability of each outcome, and whether the event holds there."""
    outcomes = list(outcomes)
    if all(holds.exact == 1 for _, holds in outcomes):
        return Value.of(1)
    return total(chance * holds for chance, holds in outcomes)


def _level(problem: Problem, delta: fmpq) -> Callable[[Value], Value]:
    confidence = (2 * Value.of(problem.n).sqrt() / delta).log()

    def level(cost: Value) -> Value:
        square = (cost + confidence) / (2 * problem.n)
        return ZERO if square.ball <= 0 else square.sqrt() * problem.width

    return level


def _by_cases(cases: Callable[[Problem], Iterator[_Case]], delta: fmpq, violation: bool, planner: Planner) -> Plan:
    problem = planner.problem

    def run() -> Value:
        level = _level(problem, delta)
        if violation:
            return _chance((case.chance, _exceeds(case.gap, level(case.cost))) for case in cases(problem))
        return total(case.chance * level(case.cost) for case in cases(problem))

    return Plan(_seconds(problem), run, "from the law of the gap")


def _markov_violation(formula: str, planner: Planner) -> Plan:
    bound = planner.formula(formula)

    def run() -> Value:
        level = bound.run()
        return _chance((chance, _exceeds(abs(gap), level)) for gap, chance in _merged(_draws(planner.problem)))

    return Plan(bound.seconds + _seconds(planner.problem), run, "from the law of the gap")


def entries(delta: fmpq) -> list[Quantity]:
    """The first two bounds are random, so their entries give their means."""
    pac_bayes = f"L*sqrt((KL(W @ S || prior) + log(2*sqrt(n)/({delta})))/(2*n))"
    single_draw = f"L*sqrt(max(0, log(Q(W|S)/prior(W)) + log(2*sqrt(n)/({delta})))/(2*n))"
    markov = f"sqrt([samplewise/eq-22]/({delta}))"
    holds = f"holds with probability at least {1 - delta}"

    def entry(
        name: str, formula: str | None, text: str, source: str, plan: Callable[[Planner], Plan] | None
    ) -> Quantity:
        return Quantity(name, formula, text, source, None, "" if "/" in name else holds, compute=plan)

    mcallester = "McAllester 1999, with the constant of Maurer 2004 (citations unchecked)"
    pointwise = "the samplewise paper, (4), in the pointwise form of the PAC-Bayes bound"
    pairwise = "the samplewise paper, the remark after Corollary 1"
    return [
        entry(
            "pac-bayes",
            f"E({pac_bayes})",
            "the mean of the PAC-Bayes bound on E(R - r_S | S)",
            mcallester,
            partial(_by_cases, _means, delta, False),
        ),
        entry(
            "pac-bayes/violation",
            f"Pr(E(R - r_S | S) > {pac_bayes})",
            "the probability that the PAC-Bayes bound fails",
            mcallester,
            partial(_by_cases, _means, delta, True),
        ),
        entry(
            "single-draw",
            None,
            f"the mean of the bound {single_draw} on R - r_S",
            pointwise,
            partial(_by_cases, _draws, delta, False),
        ),
        entry(
            "single-draw/violation",
            None,
            "the probability that the single-draw bound fails",
            pointwise,
            partial(_by_cases, _draws, delta, True),
        ),
        entry("markov", markov, "Markov's inequality on the pairwise bound, for abs(R - r_S)", pairwise, None),
        entry(
            "markov/violation",
            f"Pr(abs(R - r_S) > {markov})",
            "the probability that Markov's bound fails",
            pairwise,
            partial(_markov_violation, markov),
        ),
    ]
