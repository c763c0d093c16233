"""Makes a problem smaller, and its fractions simpler, for as long as it stays a counterexample."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations, product
from math import lcm
from typing import Any, TypeAlias

from flint import fmpq

from symbolic.kernel.terms import Term
from symbolic.learning.problems.learners import Gibbs, Table
from symbolic.learning.problems.problem import Problem
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.values import Skipped
from symbolic.refuters.problems import structured
from symbolic.refuters.problems.floats import Compiled
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.system import clock

Data: TypeAlias = dict[str, Any]
Row: TypeAlias = tuple[Fraction, ...]
DENOMINATORS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30, 50, 100, 200, 1000, 10**4, 10**6)
MAX_TABLE = 250
"""A learner with more entries than this keeps its kind."""


@dataclass(frozen=True)
class Tables:
    n: int
    p: Row
    loss: tuple[Row, ...]
    learner: tuple[Row, ...]
    prior: Row | None
    """None for the uniform one."""

    @staticmethod
    def of(problem: Problem, with_prior: bool) -> "Tables":
        def row(numbers: Sequence[fmpq]) -> Row:
            return tuple(Fraction(int(x.p), int(x.q)) for x in numbers)

        learner = (problem.learner.row(s) for s in product(range(len(problem.p)), repeat=problem.n))
        prior = row(problem.prior) if with_prior else None
        return Tables(problem.n, row(problem.p), tuple(map(row, problem.loss)), tuple(map(row, learner)), prior)

    @property
    def rows(self) -> dict[tuple[int, ...], Row]:
        return dict(zip(product(range(len(self.p)), repeat=self.n), self.learner, strict=True))

    @property
    def size(self) -> tuple[int, ...]:
        """What each step lowers, in lexicographic order."""
        laws = sum(map(_denominator, (self.p, *self.learner, self.prior or ())))
        losses = sum(x.denominator for row in self.loss for x in row)
        return self.n, len(self.p), len(self.loss), self.prior is not None, laws + losses

    def data(self) -> Data:
        tables = {"loss": [*map(_written, self.loss)], "learner": [*map(_written, self.learner)]}
        return {"n": self.n, "p": _written(self.p)} | tables | ({"prior": _written(self.prior)} if self.prior else {})


def _denominator(row: Row) -> int:
    return lcm(*(x.denominator for x in row))


def _written(row: Row) -> list[int | str]:
    return [x.numerator if x.denominator == 1 else str(x) for x in row]


def shrunk(data: Data, with_prior: bool, keeps: Callable[[Data], bool], deadline: float) -> Iterator[Data]:
    """Ever simpler tables that `keeps` accepts, until no step leads to another or `clock` passes the deadline."""
    problem = problem_from(data)
    entries = len(problem.p) ** min(problem.n, 64) * problem.hypothesis_count
    if isinstance(problem.learner, Gibbs) or (entries > MAX_TABLE and not isinstance(problem.learner, Table)):
        return
    current, tried = Tables.of(problem, with_prior), set[Tables]()
    yield current.data()
    before = None
    while current != before:
        before = current
        for step in _steps(before):
            for simpler in step(current) if current.size[:3] == before.size[:3] else ():
                if clock.now() > deadline:
                    return
                if simpler.size < current.size and simpler not in tried:
                    tried.add(simpler)
                    if keeps(simpler.data()):
                        current = simpler
                        yield current.data()
                        break


def _steps(tables: Tables) -> Iterator[Callable[[Tables], Iterator[Tables]]]:
    """Each gives alternatives, the simplest first. They apply to any problem of this shape."""
    yield from (_fewer_examples, _fewer_symbols, _fewer_hypotheses)
    yield lambda t: iter([replace(t, prior=None)])
    yield lambda t: (_rounded_all(t, d) for d in DENOMINATORS)
    yield lambda t: (replace(t, loss=tuple(_nearest(row, d) for row in t.loss)) for d in DENOMINATORS)
    yield lambda t: (replace(t, learner=tuple(_law(row, d) for row in t.learner)) for d in DENOMINATORS)
    yield lambda t: (replace(t, p=p) for p in _laws(t.p))
    yield lambda t: (replace(t, prior=prior) for prior in _laws(t.prior or ()))
    for w, z in product(range(len(tables.loss)), range(len(tables.p))):
        yield lambda t, w=w, z=z: _simpler_loss(t, w, z)  # type: ignore[misc]
    for place in range(len(tables.learner)):
        yield lambda t, place=place: _simpler_row(t, place)  # type: ignore[misc]


def _fewer_examples(t: Tables) -> Iterator[Tables]:
    """Fix one example at a symbol, or average it out."""
    rows, symbols = t.rows, range(len(t.p))
    for i in reversed(range(t.n if t.n > 1 else 0)):
        fixed = [tuple(rows[(*s[:i], z, *s[i:])] for s in product(symbols, repeat=t.n - 1)) for z in symbols]
        mean = tuple(_mixture(t.p, same) for same in zip(*fixed, strict=True))
        yield from (replace(t, n=t.n - 1, learner=learner) for learner in (*fixed, mean))


def _mixture(weights: Row, rows: Sequence[Row]) -> Row:
    return tuple(sum(map(Fraction.__mul__, weights, column), Fraction()) for column in zip(*rows, strict=True))


def _fewer_symbols(t: Tables) -> Iterator[Tables]:
    """Drop a symbol, and give its mass to all the others or to one."""
    for z in sorted(range(len(t.p)), key=t.p.__getitem__):
        if t.p[z] < 1:
            learner = tuple(row for sample, row in t.rows.items() if z not in sample)
            rest = replace(t, loss=tuple(_without(row, z) for row in t.loss), learner=learner)
            yield replace(rest, p=tuple(x / (1 - t.p[z]) for x in _without(t.p, z)))
            yield from (replace(rest, p=_merged(t.p, z, other)) for other in range(len(t.p)) if other != z)


def _fewer_hypotheses(t: Tables) -> Iterator[Tables]:
    for w, other in permutations(range(len(t.loss)), 2):
        learner = tuple(_merged(row, w, other) for row in t.learner)
        yield Tables(t.n, t.p, t.loss[:w] + t.loss[w + 1 :], learner, t.prior and _merged(t.prior, w, other))


def _without(row: Row, place: int) -> Row:
    return row[:place] + row[place + 1 :]


def _merged(row: Row, place: int, other: int) -> Row:
    return _without(tuple(x + row[place] * (k == other) for k, x in enumerate(row)), place)


def _nearest(row: Row, denominator: int) -> Row:
    return tuple(Fraction(round(x * denominator), denominator) for x in row)


def _law(row: Row, denominator: int) -> Row:
    """The nearest distribution with this denominator."""
    counts = [int(x * denominator) for x in row]
    by_remainder = sorted(range(len(row)), key=lambda k: counts[k] - row[k] * denominator)
    for k in by_remainder[: denominator - sum(counts)]:
        counts[k] += 1
    return tuple(Fraction(count, denominator) for count in counts)


def _laws(row: Row) -> Iterator[Row]:
    """With each smaller denominator: the nearest, and one in which no mass vanishes."""
    support = sum(map(bool, row))
    for d in (d for d in DENOMINATORS if d < _denominator(row)):
        yield _law(row, d)
        if d >= support:
            rest = _law(row, d - support) if d > support else row
            yield tuple((share * (d - support) + bool(x)) / d for x, share in zip(row, rest, strict=True))


def _rounded_all(t: Tables, d: int) -> Tables:
    loss, learner = tuple(_nearest(row, d) for row in t.loss), tuple(_law(row, d) for row in t.learner)
    return Tables(t.n, _law(t.p, d), loss, learner, t.prior and _law(t.prior, d))


def _fractions(x: Fraction) -> Iterator[Fraction]:
    """Its neighbours on either side, with each smaller denominator."""
    return (Fraction(int(x * d) + up, d) for d in DENOMINATORS if d < x.denominator for up in (0, 1))


def _simpler_loss(t: Tables, w: int, z: int) -> Iterator[Tables]:
    for x in _fractions(t.loss[w][z]):
        yield replace(t, loss=(*t.loss[:w], (*t.loss[w][:z], x, *t.loss[w][z + 1 :]), *t.loss[w + 1 :]))


def _simpler_row(t: Tables, place: int) -> Iterator[Tables]:
    """Equal rows change together first, which keeps a learner order-free."""
    old = t.learner[place]
    for new in _laws(old):
        yield replace(t, learner=tuple(new if row == old else row for row in t.learner))
        yield replace(t, learner=(*t.learner[:place], new, *t.learner[place + 1 :]))


def within_family(data: Data, relation: Term, restrictions: Restrictions, deadline: float) -> Iterator[Data]:
    """Ever smaller structured learners of the same kind that break the relation in floats."""
    member, compiled = structured.member_of(data), Compiled(relation)

    def keeps(other: structured.Member) -> bool:
        try:
            return clock.now() < deadline and bool(compiled.sides(other.sparse()).broken[0])
        except Skipped:
            return False

    while member and (member := next(filter(keeps, structured.smaller(member, restrictions, compiled.least_n)), None)):
        yield member.problem()
