"""Many seeded points at once, in floats. They steer the search, and never decide anything.

Each largest part of a formula that is neither arithmetic nor logic is an unknown of its own.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import Term
from symbolic.kernel.types import BOOL, REAL
from symbolic.numerics.arrays import FUNCTIONS, Values, times
from symbolic.system.budget import tick

_ROUNDING, _CLEARLY = 1e-10, 1e-6
_FIRST, _KEPT, _CHILDREN, _GENERATIONS = 3000, 150, 4, 30
_LOGIC = ("not", "and", "or", "=>", "if", "integer", "true", "false")


def _is_known(term: Term) -> bool:
    is_logic = term.op in _LOGIC and term.type in (REAL, BOOL)
    return term.op == "num" or term.op in FUNCTIONS or is_logic or is_comparison(term)


def unknowns(terms: Iterable[Term]) -> list[Term]:
    found = (each for term in terms for each in (unknowns(term.args) if _is_known(term) else [term]))
    return list(dict.fromkeys(found))


class Cloud:
    """An unknown condition holds where its column is positive. Callers silence NumPy's warnings."""

    def __init__(self, columns: dict[Term, Values], size: int) -> None:
        self.columns, self.size, self._values = columns, size, dict(columns)

    def at(self, rows: Values) -> "Cloud":
        return Cloud({x: column[rows] for x, column in self.columns.items()}, len(rows))

    def with_columns(self, columns: dict[Term, Values]) -> "Cloud":
        return Cloud(self.columns | columns, self.size)

    def of(self, term: Term) -> Values:
        if term not in self._values:
            self._values[term] = self._computed(term)
        return self._values[term]

    def _computed(self, term: Term) -> Values:
        if not _is_known(term):
            return np.full(self.size, np.nan)
        if not term.args:
            return np.full(self.size, float(term.data) if term.op == "num" else FUNCTIONS[term.op]())
        if term.op == "if":
            return np.where(self.miss(term.args[0]) == 0, *map(self.of, term.args[1:]))
        return (times if term.op == "*" else FUNCTIONS[term.op])(*map(self.of, term.args))

    def excess(self, formula: Term) -> Values:
        """By how much the left side of a comparison is the larger, against their sizes. It is below 1, or NaN."""
        a, b = map(self.of, formula.args)
        return (a - b) / (0.01 + np.abs(a) + np.abs(b))

    def miss(self, formula: Term, truth: bool = True) -> Values:
        """How far each point is from giving the formula this truth value. It is 0 where it does."""
        op, args = formula.op, formula.args
        if op == "not":
            return self.miss(args[0], not truth)
        if op in ("and", "or", "=>"):
            first, second = self.miss(args[0], truth != (op == "=>")), self.miss(args[1], truth)
            return first + second if truth == (op == "and") else np.minimum(first, second)
        if op in ("<", "<="):
            excess = self.excess(formula) * (1 if truth else -1) + _ROUNDING * (1 if (op == "<") == truth else -1)
            return np.where(np.isnan(excess), 1.0, np.maximum(excess, 0.0))
        return np.where(self._is_true(formula) == truth, 0.0, 0.5)

    def _is_true(self, formula: Term) -> Values:
        if is_comparison(formula):
            return np.abs(self.excess(formula)) < _ROUNDING
        if formula.op == "integer":
            return self.of(formula.args[0]) % 1 == 0
        return np.full(self.size, formula.op == "true") if _is_known(formula) else self.of(formula) > 0

    def holds(self, formula: Term) -> bool:
        """A comparison, at every point where floats can tell, and that is most."""
        excess = self.excess(formula)
        return bool(np.isfinite(excess).mean() > 0.7 and not (excess > 1e-8).any())


class _Breeder:
    """Breeds points toward those that meet the facts, and that break the goal if there is one."""

    def __init__(self, facts: Sequence[Term], others: Iterable[Term], goal: Term | None) -> None:
        self.facts, self.goal, self.rng = facts, goal, np.random.default_rng(0)
        self.unknowns = unknowns([*facts, *others])
        self.whole = {fact.args[0] for fact in facts if fact.op == "integer"}
        self.solved = [*self._solvable()]

    def _solvable(self) -> Iterator[tuple[Term, Term]]:
        """For each equation an unknown in which it is linear, and which no earlier equation has."""
        cloud, used = self._random(8), set(self.whole)
        for fact in (fact for fact in self.facts if fact.op == "=" and is_comparison(fact)):
            own = unknowns([fact])
            linear = (x for x in own if x not in used and _is_met(self._solution(cloud, fact, x), fact))
            if (x := next(linear, None)) is not None:
                yield fact, x
            used.update(own)

    def _solution(self, cloud: Cloud, equation: Term, x: Term) -> Cloud:
        """The secant's root, in the unknown or else in its reciprocal."""
        gap = equation.args[1] - equation.args[0]
        one, two = (cloud.with_columns({x: np.full(cloud.size, value)}).of(gap) for value in (1.0, 2.0))
        found = cloud.with_columns({x: 1 - one / (two - one)})
        return found if _is_met(found, equation) else cloud.with_columns({x: 1 / (1 + one / (two - one) / 2)})

    def _drawn(self, size: int) -> Values:
        rng, kind = self.rng, self.rng.random(size)
        sizes = np.where(kind < 0.45, rng.random(size), np.exp(rng.normal(0.0, 1.7, size)))
        return np.where(kind > 0.96, rng.integers(0, 3, size), sizes) * np.where(rng.random(size) < 0.3, -1, 1)

    def _random(self, size: int) -> Cloud:
        return Cloud({x: self._drawn(size) for x in self.unknowns}, size)

    def _children(self, parents: Cloud) -> Cloud:
        """The parents come first, unchanged."""
        cloud, rng = parents.at(np.tile(np.arange(parents.size), _CHILDREN + 1)), self.rng
        steps, columns = 10 ** rng.uniform(-2, 0, cloud.size), {}
        for x, old in cloud.columns.items():
            kind = np.where(np.arange(cloud.size) < parents.size, 1.0, rng.random(cloud.size))
            near = np.where(kind < 0.55, old * np.exp(steps * rng.normal(size=cloud.size)), old)
            columns[x] = np.clip(np.where(kind < 0.12, self._drawn(cloud.size), near), -1e3, 1e3)
        return Cloud(columns, cloud.size)

    def _misses(self, cloud: Cloud) -> Values:
        total = sum((cloud.miss(fact) for fact in self.facts), np.zeros(cloud.size))
        if self.goal is None:
            return total
        short = np.maximum(_CLEARLY - cloud.excess(self.goal), 0.0)
        return 3 * total + np.where(np.isnan(short), 2.0, short)

    def bred(self, wanted: int) -> Cloud:
        cloud = self._random(_FIRST)
        for _ in range(_GENERATIONS):
            tick()
            cloud = cloud.with_columns({x: np.round(cloud.of(x)) for x in self.whole if x in cloud.columns})
            for equation, x in self.solved:
                cloud = self._solution(cloud, equation, x)
            misses = self._misses(cloud)
            found = cloud.at(np.flatnonzero(misses == 0))
            if found.size >= wanted:
                break
            order = np.lexsort((self.rng.random(cloud.size), misses))
            cloud = self._children(cloud.at(order[: max(_KEPT, found.size)]))
        return found


def _is_met(cloud: Cloud, equation: Term) -> bool:
    return bool((np.abs(cloud.excess(equation)) < _ROUNDING).mean() > 0.3)


def meeting(facts: Sequence[Term], terms: Iterable[Term]) -> Cloud:
    """Points that meet the facts, with values for the terms. There may be none."""
    return _Breeder(facts, terms, None).bred(1000)


def breaking(goal: Term, facts: Sequence[Term], terms: Iterable[Term]) -> Cloud:
    """Those at which a comparison clearly fails."""
    return _Breeder(facts, [goal, *terms], goal).bred(25)


def needed(goal: Term, facts: Sequence[Term], offered: Sequence[Term], most: int) -> list[int] | None:
    """The positions of a few offered comparisons, with which no point seems to break the goal. Earlier is better."""
    chosen: list[int] = []

    def against(positions: Iterable[int]) -> Cloud:
        return breaking(goal, [*facts, *(offered[k] for k in positions)], offered)

    with np.errstate(all="ignore"):
        if offered and against(range(len(offered))).size:
            return None
        while (cloud := against(chosen)).size:
            shares = [(cloud.miss(formula) > 0).mean() * 0.97**k for k, formula in enumerate(offered)]
            if len(chosen) == 2 * most or not any(shares):
                return None
            chosen.append(int(np.argmax(shares)))
        for k in sorted(chosen[:-1], reverse=True):
            if not against(rest := [other for other in chosen if other != k]).size:
                chosen = rest
    return chosen if len(chosen) <= most else None
