"""Structured learners on large alphabets, in growing size, as far as the kernel could check one as a witness."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, product
from math import comb, factorial, perm, prod
from typing import Any

import numpy as np

from symbolic.kernel.terms import Term
from symbolic.learning.engines import kernel_work
from symbolic.learning.problems.learners import Partition
from symbolic.learning.problems.problem import Problem
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.problems.structured import Memoriser, Mixture, Pure, Structured, Subset, chances
from symbolic.refuters.problems.batch import Sparse
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.system.fields import BadProblem

MAX_WORK = 14_000_000
"""Estimated units of the kernel's work for one witness. It leaves room, since the estimate is rough."""
MAX_SAMPLES, MAX_OUTCOMES, MAX_LOSSES = 280_000, 450_000, 700_000
MAX_N, MAX_SUBSETS = 8, 130
_POINTS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 28, 36, 48, 64, 100, 160)
_WEIGHTS = ("1/2", "1/16")
_MIXED_SAMPLES = 5_000
"""Only problems with at most this many samples are also tried in mixtures."""
_DELAY = 200
"""A mixture or another milder learner waits for the extreme ones that are this many times as large."""


@dataclass(frozen=True)
class Member:
    n: int
    described: Mapping[str, Any]
    """The learner, as in a problem file."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Member, (self.n, self.described)

    def problem(self) -> dict[str, Any]:
        return {"n": self.n, "learner": deepcopy(dict(self.described))}

    @cached_property
    def _read(self) -> Problem:
        return problem_from(self.problem())

    @property
    def _learner(self) -> Structured:
        learner = self._read.learner
        if not isinstance(learner, Structured):
            raise TypeError(f"the {learner.kind} learner is not structured")
        return learner

    @property
    def _pure(self) -> Pure:
        return self._learner.learner if isinstance(self._learner, Mixture) else self._learner

    @property
    def family(self) -> str:
        return self._learner.kind

    @property
    def symbols(self) -> int:
        return len(self._read.p)

    @property
    def hypotheses(self) -> int:
        return self._read.hypothesis_count

    @property
    def samples(self) -> int:
        return int(self.symbols**self.n)

    @property
    def extreme(self) -> bool:
        """Whether it is the most extreme of its kind: it keeps everything, or splits the symbols evenly."""
        learner = self.described
        return set(learner) <= {"kind", "points", "d"} or (
            learner["kind"] == "subset" and _complements_tie(learner["points"], learner["size"], learner["fit"])
        )

    @cached_property
    def outcomes(self) -> int:
        """How many pairs of a sample and a hypothesis have positive probability, or somewhat more."""
        learner, everything = self._learner, self.samples * self.hypotheses
        if not isinstance(learner, Mixture):
            return _outcomes(learner, self.n)
        return everything if learner.fallback is None else _outcomes(learner.learner, self.n) + self.samples

    def sparse(self) -> Sparse:
        learner, shape = self._learner, (self.symbols,) * self.n
        seen = np.indices(shape).reshape(self.n, -1)
        if isinstance(pure := self._pure, Memoriser):
            seen[pure.keeps :] = seen[0]
        sorted_place = np.ravel_multi_index(tuple(np.sort(seen, axis=0)), shape)
        _, which, row_of = np.unique(sorted_place, return_index=True, return_inverse=True)
        rows = [chances(learner, tuple(sample)) for sample in seen.T[which].tolist()]
        lengths = np.array([len(row) for row in rows])
        sample = np.repeat(np.arange(self.samples), lengths[row_of])
        entry = np.cumsum(lengths)[row_of][sample] - np.cumsum(lengths[row_of])[sample] + np.arange(len(sample))
        return Sparse(
            self.n,
            np.full(self.symbols, 1 / self.symbols),
            np.array([list(map(bool, row)) for row in pure.losses()], dtype=np.float64),
            np.full(self.hypotheses, 1 / self.hypotheses),
            sample,
            np.array([w for row in rows for w in row], dtype=np.int64)[entry],
            np.array([float(chance) for row in rows for chance in row.values()])[entry],
        )

    def meets(self, restrictions: Restrictions) -> bool:
        """It errs only towards no: a learner that is deterministic or interpolates by accident may be left out."""
        learner = self._learner
        interpolates = isinstance(learner, Memoriser) and learner.keeps == self.n
        interpolates |= isinstance(learner, Subset) and _avoids_every_sample(learner, self.n)
        return (
            restrictions.allows(self.n, self.symbols, self.hypotheses)
            and (isinstance(learner, Memoriser) or not restrictions.deterministic)
            and (learner.order_free or not restrictions.order_free)
            and (interpolates or not restrictions.interpolating)
        )

    def checkable(self, relation: Term | None = None) -> bool:
        """Whether the kernel should manage it as a witness against the relation."""
        if self.samples > MAX_SAMPLES or self.hypotheses * self.symbols > MAX_LOSSES:
            return False
        if not isinstance(self._pure, Memoriser) and self.hypotheses > MAX_SUBSETS:
            return False
        return self.outcomes <= MAX_OUTCOMES and (relation is None or self.work(relation) <= MAX_WORK)

    def work(self, relation: Term) -> int:
        """Roughly the kernel's work on the outcomes, the samples, the losses and the different rows."""
        n, symbols, hypotheses = self.n, self.symbols, self.hypotheses
        on_outcomes = kernel_work.estimate(self._read, relation) * self.outcomes // (self.samples * hypotheses)
        rows = 0 if isinstance(self._pure, Memoriser) else comb(n + symbols - 1, n) * hypotheses * (symbols + 30)
        on_samples = self.samples * (n + 20 + kernel_work.restrictions(relation, n) * n * symbols)
        return on_outcomes + on_samples + hypotheses * symbols * (n + 3) + rows


def _avoids_every_sample(learner: Subset, n: int) -> bool:
    return learner.fit == "best" and not learner.fixed and learner.size + n <= learner.points


def _outcomes(learner: Pure, n: int) -> int:
    if isinstance(learner, Memoriser):
        return int(learner.points**n)
    if isinstance(learner, Partition):
        points = 1 << learner.d
        distinct = perm(points, n)
        return int(points**n - distinct) * learner.count + distinct * learner.count // comb(points - 1, n - 1)
    found = 0
    for counts in combinations_with_replacement(range(n, -1, -1), min(n, learner.points)):
        if sum(counts) == n:  # all samples with these counts, in any order, have as many fittest sets
            seen = [count for count in counts if count]
            placings = perm(learner.points, len(seen)) // prod(factorial(seen.count(count)) for count in set(seen))
            sample = tuple(z for z, count in enumerate(seen) for _ in range(count))
            free = Subset(learner.points, learner.size, learner.fit, 0)
            found += placings * factorial(n) // prod(map(factorial, seen)) * len(free.chances(sample))
    return found // 2 if learner.fixed and _complements_tie(learner.points, learner.size, learner.fit) else found


def _complements_tie(points: int, size: int, fit: str) -> bool:
    return fit == "furthest" and 2 * size == points


def member_of(problem: Mapping[str, Any]) -> Member | None:
    """None unless it is a valid problem of only `n` and a structured learner."""
    learner = problem.get("learner")
    if set(problem) != {"n", "learner"} or not isinstance(learner, Mapping):
        return None
    try:
        read = problem_from(problem)
    except BadProblem:
        return None
    return Member(read.n, learner) if isinstance(read.learner, Structured) else None


def members(restrictions: Restrictions, least_n: int = 1) -> list[Member]:
    """Roughly from the cheapest up, with the extreme ones early."""
    found = []
    for n in range(max(least_n, restrictions.n.start), min(MAX_N + 1, restrictions.n.stop)):
        for pure in _usable(n, _pure_learners(n, restrictions)):
            mixed = _usable(n, _mixtures(pure.described)) if pure.samples <= _MIXED_SAMPLES else ()
            found += [member for member in (pure, *mixed) if member.meets(restrictions)]
    return sorted(found, key=_turn)


def _turn(member: Member) -> int:
    return (member.outcomes + member.hypotheses * member.symbols) * (1 if member.extreme else _DELAY)


def smaller(member: Member, restrictions: Restrictions, least_n: int = 1) -> list[Member]:
    """The problems one step smaller or simpler, smallest first."""
    steps = [{"n": n, "learner": member.described} for n in sorted({member.n // 2, member.n - 1}) if n >= least_n]
    steps += [{"n": member.n, "learner": learner} for learner in _simpler(member.described)]
    found = [step for step in map(member_of, steps) if step and step.checkable() and step.meets(restrictions)]
    return sorted(found, key=lambda step: (step.samples, step.outcomes))


def _simpler(learner: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    if learner["kind"] == "mixture":
        yield learner["learner"]
        yield from ({**learner, "learner": inner} for inner in _simpler(learner["learner"]))
        if learner["weight"] != "1/2":
            yield {**learner, "weight": "1/2"}
        return
    yield from ({**learner, key: learner[key] - 1} for key in ("points", "size", "keeps", "d") if key in learner)
    if "size" in learner:
        yield {**learner, "points": learner["points"] - 2, "size": learner["size"] - 1}
    elif learner.get("points", 0) >= 8:
        yield {**learner, "points": learner["points"] * 3 // 4}


def _usable(n: int, learners: Iterator[dict[str, Any]]) -> Iterator[Member]:
    for learner in learners:
        member = member_of({"n": n, "learner": learner})
        if member and member.checkable():
            yield member


def _pure_learners(n: int, restrictions: Restrictions) -> Iterator[dict[str, Any]]:
    most = min(_POINTS[-1], restrictions.symbols[-1], int((MAX_SAMPLES + 0.5) ** (1 / n)))
    for points in sorted({*_POINTS, restrictions.symbols.start, most}):
        if not max(2, restrictions.symbols.start) <= points <= most:
            continue
        yield {"kind": "memoriser", "points": points}
        if n > 1 and points**n <= _MIXED_SAMPLES:
            yield {"kind": "memoriser", "points": points, "keeps": 1}
        for size, fit in product(sorted({1, points // 2, points - 1}), ("best", "worst", "furthest")):
            wanted = 2 * size in (points, points - 1) or (fit == "best") == (size > 1)
            if wanted and points <= 12:
                half = {"fixed": 1} if _complements_tie(points, size, fit) and size > 1 else {}
                yield {"kind": "subset", "points": points, "size": size, "fit": fit, **half}
    yield from ({"kind": "partition", "d": d} for d in (2, 3) if n > 1)


def _mixtures(learner: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for weight, otherwise in zip(_WEIGHTS, (0, "prior"), strict=True):
        yield {"kind": "mixture", "learner": learner, "weight": weight, "otherwise": otherwise}
