"""Evaluates a relation on problems, for one job of a task, and keeps the account."""

from collections.abc import Callable
from typing import Any

import numpy as np

from symbolic.refuters.problems.account import Account, Closest, Tally
from symbolic.refuters.problems.batch import Batch, Sides, Sparse
from symbolic.refuters.problems.candidates import Candidate
from symbolic.refuters.problems.climbing import closeness
from symbolic.refuters.problems.closed_forms import Giant
from symbolic.refuters.problems.dense import joined
from symbolic.refuters.problems.floats import Compiled
from symbolic.refuters.problems.rounding import DENOMINATORS, on_grid, written

_CLOSE_ENOUGH = 0.02
"""The share of its distance from a tie that the closest case may give up for simpler fractions."""


class Probe:
    def __init__(self, claim: Compiled, account: Account, choice: int = 0) -> None:
        """`choice` says which values the parameters have in `claim`."""
        self.account, self._choice = account, choice
        self.candidates: list[Candidate] = []
        self._claim = claim
        self._blind = claim.without_information if claim.uses_information else None
        self._best: tuple[float, Batch, str] | None = None
        self._counted = False

    def tables(self, batch: Batch, families: list[str]) -> Sides:
        """The batch holds equally many problems of each family, one family after another."""
        sides = self._sides(batch, families)
        near, each = closeness(sides), len(batch) // len(families)
        best = int(near.argmax())
        if near[best] > (self._best[0] if self._best else -np.inf):
            self._best = near[best], batch[[best]], families[best // each]
        if sides.broken.any() and not self.candidates:
            row = int(np.where(sides.broken, near, -np.inf).argmax())
            exact, problem = self._rounded(batch[[row]])
            if exact.broken.any():
                first = int(exact.broken.argmax())
                margin = float(exact.margin[first])
                self.candidates.append(Candidate(problem(first), margin, families[row // each], self._choice))
            else:
                self.account.unconfirmed += not self._counted
                self._counted = True
        return sides

    def structured(self, sparse: Sparse, problem: dict[str, Any], family: str) -> None:
        sides = self._sides(sparse, [family])
        self._offer(sides, 0, problem, family)
        if sides.broken[0]:
            self.candidates.append(Candidate(problem, float(sides.margin[0]), family, self._choice))

    def giant(self, giant: Giant) -> None:
        if giant.breaks(self._claim.relation):
            self.account.giant = self.account.giant or giant.problem()

    def finish(self) -> None:
        """Writes the closest table in fractions, with the sides that it has then."""
        if self._best is not None:
            _, batch, family = self._best
            sides, problem = self._rounded(batch)
            near = closeness(sides)
            first = int((near >= near.max() - _CLOSE_ENOUGH * abs(near.max())).argmax())
            self._offer(sides, first, problem(first), family)

    def _rounded(self, one: Batch) -> tuple[Sides, Callable[[int], dict[str, Any]]]:
        """The sides on each grid, coarsest first, and a way to write the problem on one of them."""
        grids = joined([on_grid(one, denominator) for denominator in DENOMINATORS])
        return self._claim.sides(grids), lambda i: written(grids[[i]], DENOMINATORS[i], self._claim.uses_prior)

    def _offer(self, sides: Sides, row: int, problem: dict[str, Any], family: str) -> None:
        if sides.defined[row]:
            candidate = Candidate(problem, float(sides.margin[row]), family, self._choice)
            left, right, near = (float(x[row]) for x in (sides.left, sides.right, closeness(sides)))
            self.account.offer(Closest(candidate, left, right, near))
        self._note_factor(sides)

    def _note_factor(self, sides: Sides) -> None:
        if len(factors := sides.factor[sides.factor > -np.inf]):
            self.account.raise_factor(float(factors.max()))

    def _sides(self, problems: Batch | Sparse, families: list[str]) -> Sides:
        account, sides = self.account, self._claim.sides(problems)
        for family in families:
            account.count(family, Tally(len(sides.margin) // len(families), *((x, x) for x in problems.shape)))
        account.undefined += int((~sides.defined).sum())
        self._note_factor(sides)
        if self._blind is not None and not account.broke_without_information:
            blind = self._blind.sides(problems)
            account.held_without_information |= bool((blind.defined & sides.defined).any())
            account.broke_without_information = bool((blind.broken & sides.defined).any())
        return sides
