"""The outcomes of positive probability, over only the variables that an expression needs.

The supersample is held as the examples Z, the unused halves G of the pairs, and the bits J. All are independent, and
W depends on Z alone. The examples that are not needed are summed out, by types if the learner is order-free.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise, product
from math import comb, exp, inf, lcm, lgamma, log, perm
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from symbolic.learning.engines.laws import is_zero
from symbolic.learning.engines.listing.columns import Codes, Masses, objects
from symbolic.learning.problems.learners import Gibbs, Partition, Row
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import Number, Skipped

MAX_OUTCOMES = 4 * 10**6
"""About a gigabyte."""
_KEPT = 10**6
"""How many outcomes of finished laws are remembered."""
Atom = tuple[str, int]
"""`Z`, `G` or `J` with a position from 0, or `W` or `r_S` with 0."""


class Scope(NamedTuple):
    """A set of variables, with a bit for each position. Whatever holds `r_S` holds `W` too."""

    W: int = 0
    r_S: int = 0
    Z: int = 0
    G: int = 0
    J: int = 0

    def __or__(self, other: "Scope") -> "Scope":
        return Scope(*(a | b for a, b in zip(self, other, strict=True)))

    def atoms(self) -> list[Atom]:
        return [(kind, i) for kind, bits in zip(self._fields, self, strict=True) for i in positions(bits)]

    def independent_of(self, other: "Scope") -> bool:
        shared = any(a & b for a, b in zip(self, other, strict=True))
        return not (shared or (self.W and other.Z) or (self.Z and other.W))


def positions(bits: int) -> list[int]:
    return [i for i, bit in enumerate(reversed(f"{bits:b}")) if bit == "1"]


@dataclass(frozen=True)
class Factor:
    """The joint law of some atoms, up to a constant. Masses are whole numbers where that is short enough."""

    atoms: dict[Atom, Codes]
    masses: Masses
    exact: bool


def _factor(atoms: Sequence[Atom], law: dict[tuple[int, ...], Number]) -> Factor:
    masses: list[Any] = list(law.values())
    exact = all(isinstance(mass, fmpq) for mass in masses)
    if exact:
        scale = 1
        for denominator in {int(mass.q) for mass in masses}:
            if (scale := lcm(scale, denominator)).bit_length() * len(masses) > 2**30:
                break
        else:
            masses = [int(mass.p) * (scale // int(mass.q)) for mass in masses]
    table = np.array(list(law), dtype=np.int64).reshape(len(law), len(atoms))
    return Factor({atom: table[:, k] for k, atom in enumerate(atoms)}, objects(masses), exact)


class Space:
    """The product of independent factors."""

    def __init__(self, factors: Sequence[Factor]) -> None:
        self.exact = all(factor.exact for factor in factors)
        self.masses = objects([1])
        self._places: dict[Atom, tuple[Codes, int]] = {}
        for factor in factors:
            self._places |= {atom: (codes, len(self.masses)) for atom, codes in factor.atoms.items()}
            self.masses = np.multiply.outer(factor.masses, self.masses).ravel()
        self.size = len(self.masses)

    def __getitem__(self, atom: Atom) -> Codes:
        codes, stride = self._places[atom]
        return np.tile(np.repeat(codes, stride), self.size // (stride * len(codes)))


class Subspace(Space):
    """Some of the outcomes of a space."""

    def __init__(self, whole: Space, rows: Codes) -> None:
        self.exact, self.masses, self.size = whole.exact, whole.masses[rows], len(rows)
        self._whole, self._rows = whole, rows

    def __getitem__(self, atom: Atom) -> Codes:
        return self._whole[atom][self._rows]


def _size(logarithm: float) -> float:
    return exp(logarithm) if logarithm < 100 else inf


def _types(count: int, kinds: int) -> Iterator[tuple[int, ...]]:
    for bars in combinations(range(count + kinds - 1), kinds - 1):
        yield tuple(b - a - 1 for a, b in pairwise((-1, *bars, count + kinds - 1)))


class Outcomes:
    """Makes the spaces of one problem. The atom `r_S` is a place in `risks`."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.support = [z for z, mass in enumerate(problem.p) if mass]
        self.risks: dict[fmpq, int] = {}
        self._laws: dict[Scope, Factor] = {}
        self._rows: dict[tuple[int, ...], list[tuple[int, Number]]] = {}

    @cached_property
    def slowness(self) -> float:
        """The cost of arithmetic on masses, against that on short whole numbers."""
        bits = self.problem.n * max(mass.height_bits() for mass in self.problem.p)
        return float((5 if isinstance(self.problem.learner, Gibbs) else 1) + (bits / 1000) ** 1.5)

    def size(self, scope: Scope) -> float:
        """The number of outcomes, or more. It is infinite if they are too many to list."""
        k, free = log(len(self.support)), scope.Z.bit_count() + scope.G.bit_count()
        learned = log(self.problem.hypothesis_count) + scope.r_S * self._log_rest(scope) if scope.W else 0
        size = _size(free * k + scope.J.bit_count() * log(2) + learned)
        n, points = self.problem.n, len(self.support)
        if size < inf and scope.W and scope.Z.bit_count() == n and isinstance(self.problem.learner, Partition):
            distinct = perm(points, n) / points**n  # Such a sample allows few partitions.
            size *= 1 - distinct + distinct / comb(points - 1, n - 1)
        return size if size <= MAX_OUTCOMES else inf

    def law_seconds(self, scope: Scope) -> float:
        """The time to sum the learner's rows into the law of W and the examples in scope."""
        if not scope.W or _learned(scope) in self._laws:
            return 0
        samples = scope.Z.bit_count() * log(len(self.support)) + self._log_rest(scope)
        cells = _size(samples + log(self.problem.hypothesis_count))
        each = (4e-6 + 1e-6 * len(self.problem.p) + 1e-7 * scope.Z.bit_count()) * (1 + scope.r_S + self.slowness / 5)
        return cells * each if cells <= 10 * MAX_OUTCOMES else inf

    def _log_rest(self, scope: Scope) -> float:
        rest, k = self.problem.n - scope.Z.bit_count(), len(self.support)
        return lgamma(rest + k) - lgamma(rest + 1) - lgamma(k) if self.problem.learner.order_free else rest * log(k)

    def space(self, scope: Scope) -> Space:
        if self.size(scope) + self.law_seconds(scope) == inf:
            raise Skipped("there are too many outcomes to list")
        symbol: dict[tuple[int, ...], Number] = {(z,): self.problem.p[z] for z in self.support}
        bit: dict[tuple[int, ...], Number] = {(0,): fmpq(1), (1,): fmpq(1)}
        free = Scope(Z=0 if scope.W else scope.Z, G=scope.G, J=scope.J)
        factors = [_factor([atom], bit if atom[0] == "J" else symbol) for atom in free.atoms()]
        return Space([*factors, self._law(_learned(scope))] if scope.W else factors)

    def _law(self, scope: Scope) -> Factor:
        if scope not in self._laws:
            law: defaultdict[tuple[int, ...], Number] = defaultdict(fmpq)
            for seen, sample, counts, weight in self._samples(positions(scope.Z)):
                for w, mass in self._row(sample, counts):
                    risk = (self._risk(w, counts),) if scope.r_S else ()
                    law[w, *risk, *seen] += weight * mass
            if sum(len(known.masses) for known in self._laws.values()) > _KEPT:
                self._laws.clear()
            self._laws[scope] = _factor(scope.atoms(), law)
        return self._laws[scope]

    def _samples(self, places: list[int]) -> Iterator[tuple[tuple[int, ...], tuple[int, ...], Counter[int], fmpq]]:
        """The examples at these places, the sample (empty if order does not matter), its counts, and the mass."""
        n, rest = self.problem.n, self.problem.n - len(places)
        if not self.problem.learner.order_free:
            for sample in product(self.support, repeat=n):
                counts = Counter(sample)
                yield tuple(sample[i] for i in places), sample, counts, self._mass(counts)
            return
        for others in _types(rest, len(self.support)):
            ways, left = 1, rest
            for count in others:
                ways, left = ways * comb(left, count), left - count
            for seen in product(self.support, repeat=len(places)):
                counts = Counter({z: count for z, count in zip(self.support, others, strict=True) if count})
                counts.update(seen)
                yield seen, (), counts, ways * self._mass(counts)

    def _mass(self, counts: Counter[int]) -> fmpq:
        mass = fmpq(1)
        for z, count in counts.items():
            mass *= self.problem.p[z] ** count
        return mass

    def _row(self, sample: tuple[int, ...], counts: Counter[int]) -> list[tuple[int, Number]]:
        key, learner = sample or tuple(counts[z] for z in range(len(self.problem.p))), self.problem.learner
        if key not in self._rows:
            row: Row = learner.row(key) if sample else learner.row_of_counts(key)
            if len(self._rows) * len(row) > _KEPT:
                self._rows.clear()
            self._rows[key] = [(w, mass) for w, mass in enumerate(row) if not is_zero(mass)]
        return self._rows[key]

    def _risk(self, w: int, counts: Counter[int]) -> int:
        losses = self.problem.loss[w]
        risk = sum((losses[z] * count for z, count in counts.items()), fmpq(0)) / self.problem.n
        return self.risks.setdefault(risk, len(self.risks))


def _learned(scope: Scope) -> Scope:
    return scope._replace(G=0, J=0)
