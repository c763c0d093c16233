"""Tries the methods in turn, each within its share of the work, and has the kernel confirm what they find."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from typing import NamedTuple

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.terms import Term, conjuncts
from symbolic.kernel.verdicts import Proof, judge
from symbolic.refuters.points import counting, descent, models, simple, universal
from symbolic.refuters.points.balls import Meter
from symbolic.refuters.points.drawing import Drawing
from symbolic.refuters.points.places import Between, Spot, bits
from symbolic.refuters.points.problem import FAILS, NO_VALUE, OUTSIDE, UNCLEAR, Problem, Reading
from symbolic.refuters.points.shortening import fixed, length, shortened, terms
from symbolic.system.budget import Stuck, limited, remaining


class Effort(NamedTuple):
    work: int
    """For one round of all the methods, in the units of `Meter`."""
    rounds: int
    """At the top effort with a time limit, the rounds go on until time is up."""
    longest_sum: int
    kernel_work: int
    """For one candidate."""
    refusals: int
    """How many candidates the kernel may turn down in one method."""


EFFORTS = (
    Effort(6000, 1, 24, 40_000, 1),
    Effort(200_000, 1, 160, 2_000_000, 3),
    Effort(600_000, 8, 450, 24_000_000, 6),
)
_SHORTENING_WORK = 1_000_000
_MOST_INSTANCES = 40
_READABLE = 4
"""Characters for each variable."""


class Search:
    def __init__(self, claim: Claim, effort: int) -> None:
        self.level, self.effort = effort, EFFORTS[effort]
        self.problem = Problem(claim, Meter(self.effort.longest_sum, self.effort.longest_sum**2))
        self._refused: set[tuple[Term, ...]] = set()

    def run(self) -> Proof | None:
        for formula in self.problem.universal:
            if not self.level:
                return None  # the given would need a proof
            self.problem.implied += universal.critical_instances(formula)
        if not self.problem.variables:
            return self._closed()
        for seed in count() if self.level == 2 and remaining() < math.inf else range(self.effort.rounds):
            for share, spots in self._methods(seed):
                if proof := self._first(spots, share * self.effort.work):
                    return proof
        return None

    def _closed(self) -> Proof | None:
        """The kernel's precision goes further than the search's, so it is asked unless the claim clearly holds."""
        reading = self.problem.read({}, ties=True)
        doubtful = reading.outcome in (UNCLEAR, OUTSIDE) or reading.balls.tied
        return self._confirmed({}) if reading.hit or (doubtful and self.level) else None

    def _methods(self, seed: int) -> Iterator[tuple[float, Iterator[Spot]]]:
        problem, thorough, several = self.problem, self.level > 0, len(self.problem.variables) > 1
        if not seed:
            yield 0.08 if thorough else 0.4, simple.spots(problem, thorough)
        drawing = Drawing(problem, 10 * seed + self.level, thorough)
        yield 0.12 if thorough else 0.3, islice(drawing.corners(), None if several else 20 * self.level + 4)
        if problem.integers and thorough and (several or not seed):
            problem.meter.longest *= 1 if several else 20  # strides make few long sums
            yield 0.2 if several else 2, counting.spots(problem, drawing, 150 * self.level**4)
            problem.meter.longest = self.effort.longest_sum
        yield 0.15 if thorough else 0.3, drawing.samples()
        if thorough:
            yield 0.65, descent.spots(problem, drawing, 40 * self.level)
        if thorough and not seed:
            yield math.inf, models.spots(problem, 0.6 * self.level**2)

    def _first(self, spots: Iterator[Spot], work: float) -> Proof | None:
        meter, refusals = self.problem.meter, 0
        end = meter.spent + work
        for spot in spots:
            exact = not any(isinstance(place, Between) for place in spot.values())
            ties = exact and refusals < self.effort.refusals
            reading = self.problem.read(spot, ties)
            small = all(bits(place) < 8 for place in spot.values())
            if (reading.hit or (reading.outcome == UNCLEAR and ties and small)) and self._meets_universal(reading):
                if proof := self._best(spot, reading, spots):
                    return proof
                refusals += 1
            if meter.spent > end or refusals >= 2 * self.effort.refusals:
                break
        return None

    def _meets_universal(self, reading: Reading) -> bool:
        """An instance that fails is kept, to rule out other points cheaply."""
        for formula in self.problem.universal:
            if (instance := universal.broken_instance(formula, reading.balls)) is not None:
                if len(self.problem.implied) < _MOST_INSTANCES:
                    self.problem.implied += conjuncts(instance)
                return False
        return True

    def _best(self, spot: Spot, reading: Reading, others: Iterator[Spot]) -> Proof | None:
        """The simplest witness that the kernel accepts. If this one stays long, the method's next few are tried."""
        problem, exact = self.problem, fixed(spot, reading)
        if exact is None or not reading.hit:
            return None if exact is None else self._confirmed(exact)
        best = self._shortened(spot, exact, ties=True)
        end = problem.meter.spent + self.effort.work / 4
        with suppress(Stuck):  # out of time, but with a witness
            other = spot
            while len(spot) > 1 and length(best) > _READABLE * len(spot) and problem.meter.spent < end:
                if problem.read(other, ties=False).hit:
                    other = descent.pinned(problem, descent.deepened(problem, other))
                    again = problem.read(other, ties=False)
                    if again.hit and (fixed_other := fixed(other, again)) and self._meets_universal(again):
                        best = min(best, self._shortened(other, fixed_other, ties=True), key=length)
                other = next(others, spot)
        proof = self._confirmed(best)
        if proof is None and problem.read(exact, ties=False).hit:  # the tie that was reached is hard to prove
            return self._confirmed(self._shortened(spot, exact, ties=False))
        return proof or self._confirmed(exact)

    def _shortened(self, spot: Spot, exact: Spot, ties: bool) -> Spot:
        end = self.problem.meter.spent + _SHORTENING_WORK

        def accepts(other: Spot) -> bool:
            if self.problem.meter.spent > end:
                return False
            reading = self.problem.read(other, ties)
            return reading.hit and self._meets_universal(reading)

        return shortened(self.problem, spot, exact, accepts)

    def _confirmed(self, spot: Spot) -> Proof | None:
        claim, values = self.problem.claim, terms(spot)
        key = tuple(values[x] for x in claim.variables)
        if key in self._refused:
            return None
        self._refused.add(key)
        reading = self.problem.read(spot, ties=True)
        witness = Instance(dict(zip(claim.variables, key, strict=True)))
        for method in [reading.outcome] if reading.hit else [FAILS, NO_VALUE]:
            proof = Proof(method, [], witness)
            with suppress(Rejected), metered(self.effort.kernel_work):
                judge(claim, proof)
                return proof
            if self.level and reading.hit:
                from symbolic.provers.building import supported  # it loads the whole prover

                with suppress(Rejected, Stuck), limited(remaining() * 0.7), metered(self.effort.kernel_work):
                    proof = supported(claim, proof)
                    judge(claim, proof)
                    return proof
        return None
