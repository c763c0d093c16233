"""What `E`, `I` and `KL` mean: each is computed by listing the outcomes of the variables in it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import or_
from typing import Any, Protocol

import numpy as np
from flint import fmpq

from symbolic.kernel.terms import Term
from symbolic.kernel.types import Type
from symbolic.language.probability import SUPERSAMPLE, N, prior
from symbolic.learning.engines.arithmetic import Arithmetic
from symbolic.learning.engines.binders import FOLDS, SUM, bits_of, place, terms
from symbolic.learning.engines.laws import Law
from symbolic.learning.engines.listing import conditional
from symbolic.learning.engines.listing.columns import Codes, Column, Groups, combine, from_codes
from symbolic.learning.engines.listing.outcomes import Atom, Outcomes, Scope, Space, Subspace, positions
from symbolic.learning.engines.shapes import AVERAGES, BINDERS, PLACED, Shape, components, inside, is_closed, is_random
from symbolic.learning.engines.work import SLOW_STEPS, Work, repeated
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import ZERO, Skipped, Value

METHOD = "by enumeration"
_KEPT = 4 * 10**6
"""How many entries of finished tables are remembered."""


class Numbers(Protocol):
    """Whoever evaluates the parts of a term that are not random."""

    arithmetic: Arithmetic
    sizes: Mapping[Type, int]

    def shape(self, term: Term) -> Shape: ...
    def value(self, term: Term) -> Value: ...
    def work(self, term: Term) -> Work: ...
    def whole(self, term: Term, what: str) -> int: ...
    def operation(self, found: Shape) -> Callable[..., Value]: ...


@dataclass(frozen=True)
class _Table:
    """A function of some atoms, with a row for each of their outcomes."""

    atoms: dict[Atom, Codes]
    column: Column

    def within(self, space: Space) -> Column:
        rows = len(self.column.codes)
        both = Groups.by((np.concatenate([own, space[atom]]) for atom, own in self.atoms.items()), rows + space.size)
        codes = np.empty(len(both.members), dtype=np.int64)
        codes[both.codes[:rows]] = self.column.codes
        return Column(codes[both.codes[rows:]], self.column.values)


def _law_of_w(given: Term) -> Shape:
    return Shape("law", (SUPERSAMPLE.W, given))


class Meaning:
    """Use it at the working precision."""

    def __init__(self, problem: Problem, numbers: Numbers) -> None:
        self._problem, self._numbers, self._outcomes = problem, numbers, Outcomes(problem)
        self._tables: dict[Shape, _Table] = {}
        self._scopes: dict[Term, Scope] = {}

    def value(self, average: Shape) -> Value:
        """The value of an `E`, `I` or `KL` that is not random."""
        result: Value = self._conditioned(average, Space([])).values[0]
        return result

    def worst_outcome(self, sides: Sequence[Term], badness: Callable[..., float]) -> tuple[list[Value], dict[str, Any]]:
        """The values where `badness` of them is greatest, and there the variables that decide them, by their names."""
        scope = reduce(or_, map(self._scope, sides))
        if scope.r_S:
            scope = scope._replace(Z=(1 << self._problem.n) - 1)
        space = self._outcomes.space(scope)
        columns = [self._column(side, space) for side in sides]
        rows = Groups.by((column.codes for column in columns), space.size).members
        found = {row: [column.values[column.codes[row]] for column in columns] for row in rows}
        row = max(found, key=lambda row: badness(*found[row]))
        outcome: dict[str, Any] = {"W": int(space["W", 0][row])} if scope.W else {}
        for i in positions(scope.Z & ~scope.G):
            outcome[f"Z[{i + 1}]"] = int(space["Z", i][row])
        for i in positions(scope.G):
            outcome[f"T[{i + 1}]"] = [int(_at("T", i, side, space)[row]) for side in (0, 1)]
        return found[row], outcome | {f"J[{i + 1}]": int(space["J", i][row]) for i in positions(scope.J)}

    def work(self, average: Shape) -> Work:
        if average.op == "KL":
            sides = [side for side in average.args if side is not prior]
            outcomes = self._outcomes.size(reduce(or_, map(self._scope, sides), Scope(W=1)))
            return reduce(or_, (self.work(_law_of_w(side)) for side in sides), _own(average, 2e-6 * outcomes))
        if average in self._tables or self._is_zero(average):
            return {}
        scope = reduce(or_, map(self._scope, average.args))
        size = self._outcomes.size(scope)
        work = _own(average, 3e-4 + size * self._outcomes.slowness * (1.5e-6 if average.op == "I" else 7e-7))
        work |= _own(scope._replace(G=0, J=0), self._outcomes.law_seconds(scope))
        return reduce(or_, (self._work_within(arg, size) for arg in average.args), work)

    def _work_within(self, term: Term, size: float) -> Work:
        found = self._numbers.shape(term)
        if found.op != "tuple" and not is_random(term):
            return self._numbers.work(term)
        columns = self._bits(found.args[0]).bit_count() if found.op in PLACED else 1
        step = 1e-4 + 3e-8 * size
        if found.op in SLOW_STEPS:
            step += SLOW_STEPS[found.op] * size**0.5  # many outcomes share a value
        work = _own((term, size), max(columns, 1) * step)
        if found.op in AVERAGES:
            return work | self.work(found)
        if found.op in BINDERS:
            each = terms(found, self._numbers.sizes, self._numbers.whole)
            ends = [self._work_within(end, size) | _own((term, size, k), step) for k, end in enumerate(each.ends())]
            return repeated((term, size), each.count, ends)
        return reduce(or_, (self._work_within(arg, size) for arg in found.args[found.op in PLACED :]), work)

    def _bits(self, where: Term) -> int:
        """The positions that `where` may stand for."""
        if is_random(where) or not is_closed(where):
            return (1 << self._problem.n) - 1
        return bits_of(where, self._problem.n, self._numbers.whole)

    def _scope(self, term: Term) -> Scope:
        """Variables that decide the value."""
        if not is_random(term):
            return Scope()
        if term not in self._scopes:
            found, own = self._numbers.shape(term), Scope()
            if found.op in ("W", "R", "r_S"):
                own = Scope(W=1, r_S=int(found.op == "r_S"))
            elif found.op in PLACED:
                bits = self._bits(found.args[0])
                own = {"Z": Scope(Z=bits), "J": Scope(J=bits)}.get(found.op, Scope(Z=bits, G=bits, J=bits))
            parts = found.args[-1:] if found.op in ("E", "I") else inside(found)
            self._scopes[term] = reduce(or_, map(self._scope, parts), own)
        return self._scopes[term]

    def _is_zero(self, average: Shape) -> bool:
        """Whether this is an information between plain variables that the setting makes independent."""
        if average.op != "I":
            return False
        parts = (self._numbers.shape(part) for side in average.args for part in components(side))
        if any(part.op not in ("W", "R", "r_S", "Z", "T", "J") or any(map(is_random, part.args)) for part in parts):
            return False
        a, b, given = map(self._scope, average.args)
        return a.independent_of(b | given) or b.independent_of(a | given)

    def _conditioned(self, average: Shape, space: Space) -> Column:
        if average.op == "KL":
            return combine(self._divergence, [self._law(side, space) for side in average.args])
        if self._is_zero(average):
            return _constant(ZERO, space)
        if average not in self._tables:
            table = self._table(average)
            if sum(len(known.column.codes) * (1 + len(known.atoms)) for known in self._tables.values()) > _KEPT:
                self._tables.clear()
            self._tables[average] = table
        return self._tables[average].within(space)

    def _law(self, given: Term, space: Space) -> Column:
        if given is prior:
            return _constant(dict(enumerate(self._problem.prior)), space)
        return self._conditioned(_law_of_w(given), space)

    def _divergence(self, p: Law, q: Law) -> Value:
        pairs = [(mass, q.get(w, fmpq(0))) for w, mass in p.items()]
        return ZERO if p is q else conditional.divergence(pairs, self._numbers.arithmetic)

    def _table(self, average: Shape) -> _Table:
        op, args, arithmetic = average.op, average.args, self._numbers.arithmetic
        space = self._outcomes.space(reduce(or_, map(self._scope, args)))
        given = self._groups(args[-1], space)
        results: list[Any]
        if op == "E":
            results = conditional.means(space, given, self._column(args[0], space), arithmetic)
        elif op == "I":
            a, b = (self._groups(side, space).codes for side in args[:2])
            results = conditional.informations(space, given, a, b, arithmetic)
        else:
            results = conditional.laws(space, given, space["W", 0])
        atoms = self._scope(args[-1]).atoms()
        rows = Groups.by((space[atom] for atom in atoms), space.size).members
        return _Table({atom: space[atom][rows] for atom in atoms}, Column.of(given.codes[rows], results))

    def _groups(self, variable: Term, space: Space) -> Groups:
        columns = (column for part in components(variable) for column in self._entries(part, space))
        return Groups.by((column.labels() for column in columns), space.size)

    def _entries(self, variable: Term, space: Space) -> list[Column]:
        """The numbers that a variable consists of."""
        op, args, _ = self._numbers.shape(variable)
        if op not in ("Z", "T", "J"):
            return [self._column(variable, space)]
        sides = (0, 1) if op == "T" else (0,)
        if args[0].type == N and is_random(args[0]):
            return [self._picked(op, side, args[0], space) for side in sides]
        places = positions(bits_of(args[0], self._problem.n, self._numbers.whole))
        return [_numbered(_at(op, i, side, space)) for i in places for side in sides]

    def _picked(self, kind: str, side: int, where: Term, space: Space) -> Column:
        """The variable at a position that may be random."""
        index = self._column(where, space)
        codes = np.zeros(space.size, dtype=np.int64)
        for code, value in enumerate(index.values):
            if value.exact is None or value.exact.q != 1:
                raise Skipped("undefined: an index is not an integer")
            at = _at(kind, place(int(value.exact.p), self._problem.n), side, space)
            codes = np.where(index.codes == code, at, codes)
        return _numbered(codes)

    def _column(self, term: Term, space: Space) -> Column:
        if not is_random(term):
            return _constant(self._numbers.value(term), space)
        found, problem = self._numbers.shape(term), self._problem
        op, args, _ = found
        if op == "num":
            return _constant(Value.of(found.data), space)
        if op in AVERAGES:
            return self._conditioned(found, space)
        if op in ("Z", "J"):
            return self._entries(term, space)[0]
        if op == "W":
            return _numbered(space["W", 0])
        if op == "R":
            return from_codes(lambda w: Value.of(sum(map(fmpq.__mul__, problem.p, problem.loss[w]))), [space["W", 0]])
        if op == "r_S":
            risks = list(self._outcomes.risks)
            return from_codes(lambda place: Value.of(risks[place]), [space["r_S", 0]])
        if op == "example":
            halves = [self._picked("T", side, args[0], space) for side in (0, 1)]
            return combine(lambda side, *pair: pair[below(2, side, "a side")], [self._column(args[1], space), *halves])
        if op == "if":
            return self._chosen(args, space)
        if op in BINDERS:
            return self._folded(found, space)
        columns = {arg: self._column(arg, space) for arg in dict.fromkeys(args)}
        return combine(self._numbers.operation(found), [columns[arg] for arg in args])

    def _chosen(self, args: Sequence[Term], space: Space) -> Column:
        """Each branch is evaluated only at the outcomes that take it."""
        condition = self._column(args[0], space)
        holds = np.array([bool(value.exact) for value in condition.values])[condition.codes]
        codes, values = np.zeros(space.size, dtype=np.int64), list[Value]()
        for branch, rows in zip(args[1:], map(np.flatnonzero, (holds, ~holds)), strict=True):
            if len(rows):
                column = self._column(branch, Subspace(space, rows))
                codes[rows] = column.codes + len(values)
                values += column.values
        return Column.of(codes, values)

    def _folded(self, binder: Shape, space: Space) -> Column:
        each, apply = terms(binder, self._numbers.sizes, self._numbers.whole), self._numbers.arithmetic.apply
        op, empty = FOLDS.get(binder.op, SUM)
        if not each.count:
            return _constant(Value.of(empty), space)
        result = reduce(lambda *both: combine(partial(apply, op), both), (self._column(term, space) for term in each))
        mean = binder.op == "subsets"
        return combine(lambda x: apply("/", x, Value.of(int(each.count))), [result]) if mean else result


def _own(key: Hashable, seconds: float) -> Work:
    return {key: (seconds, METHOD)}


def _constant(value: "Value | Law", space: Space) -> Column:
    return Column(np.zeros(space.size, dtype=np.int64), [value])


def _numbered(codes: Codes) -> Column:
    return from_codes(Value.of, [codes])


def _at(kind: str, i: int, side: int, space: Space) -> Codes:
    return np.where(space["J", i] == side, space["Z", i], space["G", i]) if kind == "T" else space[kind, i]


def below(count: int, value: Value, what: str) -> int:
    if value.exact is None or value.exact.q != 1 or not 0 <= value.exact < count:
        raise Skipped(f"undefined: {what} is not one of 0 to {count - 1}")
    return int(value.exact.p)
