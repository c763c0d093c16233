"""What `E`, `I` and `KL` mean: each is computed by listing the outcomes of the variables in it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import or_
from typing import Any, Protocol

import numpy as np
from flint import fmpq

from symbolic.learning.engines.laws import Law
from symbolic.learning.expressions import conditional
from symbolic.learning.expressions.binding import BINDERS, PLACED, Terms, brief, instance, is_closed, terms
from symbolic.learning.expressions.columns import Codes, Column, Groups, combine, from_codes
from symbolic.learning.expressions.operators import ONE, Arithmetic
from symbolic.learning.expressions.outcomes import Atom, Outcomes, Scope, Space, positions
from symbolic.learning.expressions.tree import Node
from symbolic.learning.expressions.work import Work, repeated
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import ZERO, Skipped, Value

METHOD = "by enumeration"
_W = Node("W")
_KEPT = 4 * 10**6
"""How many entries of finished tables are remembered."""


class Numbers(Protocol):
    """Whoever evaluates the closed parts of a tree that are not random."""

    arithmetic: Arithmetic

    def value(self, node: Node) -> Value: ...
    def work(self, node: Node) -> Work: ...
    def whole(self, node: Node, what: str) -> int: ...
    def operation(self, node: Node) -> Callable[..., Value]: ...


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


def _law_of_w(given: Node) -> Node:
    return Node("law", (_W, given))


class Meaning:
    """Use it at the working precision, on closed trees."""

    def __init__(self, problem: Problem, numbers: Numbers) -> None:
        self._problem, self._numbers, self._outcomes = problem, numbers, Outcomes(problem)
        self._tables: dict[Node, _Table] = {}

    def value(self, node: Node) -> Value:
        """The value of an `E`, `I` or `KL` that is not random."""
        result: Value = self._conditioned(node, Space([])).values[0]
        return result

    def worst_outcome(self, nodes: Sequence[Node], badness: Callable[..., float]) -> tuple[list[Value], dict[str, Any]]:
        """The values where `badness` of them is greatest, and there the variables that decide them, by their names."""
        scope = reduce(or_, map(self._scope, nodes))
        if scope.r_S:
            scope = scope._replace(Z=(1 << self._problem.n) - 1)
        space = self._outcomes.space(scope)
        columns = [self._column(node, space) for node in nodes]
        rows = Groups.by((column.codes for column in columns), space.size).members
        found = {row: [column.values[column.codes[row]] for column in columns] for row in rows}
        row = max(found, key=lambda row: badness(*found[row]))
        outcome: dict[str, Any] = {"W": int(space["W", 0][row])} if scope.W else {}
        for i in positions(scope.Z & ~scope.G):
            outcome[f"Z[{i + 1}]"] = int(space["Z", i][row])
        for i in positions(scope.G):
            outcome[f"T[{i + 1}]"] = [int(_at("T", i, side, space)[row]) for side in (0, 1)]
        return found[row], outcome | {f"J[{i + 1}]": int(space["J", i][row]) for i in positions(scope.J)}

    def work(self, node: Node) -> Work:
        if node.op == "KL":
            sides = [side for side in node.args if side.op != "prior"]
            outcomes = self._outcomes.size(reduce(or_, map(self._scope, sides), Scope(W=1)))
            return reduce(or_, (self.work(_law_of_w(side)) for side in sides), _own(node, 2e-6 * outcomes))
        if node in self._tables or self._is_zero(node):
            return {}
        scope = reduce(or_, map(self._scope, node.args))
        size = self._outcomes.size(scope)
        work = _own(node, 3e-4 + size * self._outcomes.slowness * (1.5e-6 if node.op == "I" else 7e-7))
        work |= _own(scope._replace(G=0, J=0), self._outcomes.law_seconds(scope))
        return reduce(or_, (self._work_within(arg, size) for arg in node.args), work)

    def _work_within(self, node: Node, size: float) -> Work:
        if node.op != "tuple" and not node.random:
            return self._numbers.work(node)
        columns = self._bits(node.args[0], 0).bit_count() if node.op in PLACED else 1
        step = 1e-4 + 3e-8 * size
        work = _own((node, size), max(columns, 1) * step)
        if node.op in ("E", "I", "KL"):
            return work | self.work(node)
        if node.op in BINDERS:
            found = self._terms(node)
            ends = [self._work_within(end, size) | _own((node, size, k), step) for k, end in enumerate(found.ends)]
            return repeated((node, size), found.count, ends)
        return reduce(or_, (self._work_within(arg, size) for arg in node.args[node.op in PLACED :]), work)

    def _terms(self, node: Node) -> Terms:
        return terms(node, self._problem.n, self._numbers.whole)

    def _bits(self, where: Node, depth: int) -> int:
        """The positions that `where` may stand for, under `depth` bound names."""
        n = self._problem.n
        if where.op == "positions":
            return int(where.data)
        if where.op == "all" or where.random or not is_closed(where, depth):
            return (1 << n) - 1
        return 1 << self._position(self._numbers.whole(instance(where, [0] * depth, n), "an index"))

    def _position(self, index: int) -> int:
        if not 1 <= index <= self._problem.n:
            raise Skipped(f"the index {brief(index)} is outside 1 to n, since n is {self._problem.n}")
        return index - 1

    def _scope(self, node: Node, depth: int = 0) -> Scope:
        """Variables that decide the value."""
        op, args, own = node.op, node.args, Scope()
        if not node.random:
            return own
        if op in ("W", "R", "r_S"):
            return Scope(W=1, r_S=int(op == "r_S"))
        if op in PLACED:
            bits = self._bits(args[0], depth)
            own = Scope(Z=bits) if op == "Z" else Scope(J=bits) if op == "J" else Scope(Z=bits, G=bits, J=bits)
        inner = depth + len(node.data) if op in BINDERS else depth
        parts = args[-1:] if op in ("E", "I") else args
        return reduce(or_, (self._scope(arg, depth if k else inner) for k, arg in enumerate(parts)), own)

    def _is_zero(self, node: Node) -> bool:
        """Whether this is an information between plain variables that the setting makes independent."""
        plain = ("I", "tuple", "W", "R", "r_S", "Z", "T", "J", "all", "positions", "num")
        if node.op != "I" or any(part.op not in plain for part in node.walk()):
            return False
        a, b, given = map(self._scope, node.args)
        return a.independent_of(b | given) or b.independent_of(a | given)

    def _conditioned(self, node: Node, space: Space) -> Column:
        if node.op == "prior":
            return _constant(dict(enumerate(self._problem.prior)), space)
        if node.op == "KL":
            sides = [side if side.op == "prior" else _law_of_w(side) for side in node.args]
            return combine(self._divergence, [self._conditioned(side, space) for side in sides])
        if self._is_zero(node):
            return _constant(ZERO, space)
        if node not in self._tables:
            table = self._table(node)
            if sum(len(known.column.codes) * (1 + len(known.atoms)) for known in self._tables.values()) > _KEPT:
                self._tables.clear()
            self._tables[node] = table
        return self._tables[node].within(space)

    def _divergence(self, p: Law, q: Law) -> Value:
        pairs = [(mass, q.get(w, fmpq(0))) for w, mass in p.items()]
        return ZERO if p is q else conditional.divergence(pairs, self._numbers.arithmetic)

    def _table(self, node: Node) -> _Table:
        space, arithmetic = self._outcomes.space(reduce(or_, map(self._scope, node.args))), self._numbers.arithmetic
        given = self._groups(node.args[-1], space)
        results: list[Any]
        if node.op == "E":
            results = conditional.means(space, given, self._column(node.args[0], space), arithmetic)
        elif node.op == "I":
            a, b = (self._groups(side, space).codes for side in node.args[:2])
            results = conditional.informations(space, given, a, b, arithmetic)
        else:
            results = conditional.laws(space, given, space["W", 0])
        atoms = self._scope(node.args[-1]).atoms()
        rows = Groups.by((space[atom] for atom in atoms), space.size).members
        return _Table({atom: space[atom][rows] for atom in atoms}, Column.of(given.codes[rows], results))

    def _groups(self, node: Node, space: Space) -> Groups:
        return Groups.by((column.labels() for column in self._components(node, space)), space.size)

    def _components(self, node: Node, space: Space) -> list[Column]:
        """The numbers that a variable consists of."""
        if node.op == "tuple":
            return [column for arg in node.args for column in self._components(arg, space)]
        if node.op not in ("Z", "T", "J"):
            return [self._column(node, space)]
        where = node.args[0]
        if where.random:
            return [self._picked(node.op, side, where, space) for side in ((0, 1) if node.op == "T" else (0,))]
        sides = (0, 1) if node.op == "T" else (0,)
        return [_numbered(_at(node.op, i, side, space)) for i in positions(self._bits(where, 0)) for side in sides]

    def _picked(self, kind: str, side: int, where: Node, space: Space) -> Column:
        """The variable at a position that may be random."""
        index = self._column(where, space)
        codes = np.zeros(space.size, dtype=np.int64)
        for code, value in enumerate(index.values):
            if value.exact is None or value.exact.q != 1:
                raise Skipped("undefined: an index is not an integer")
            codes = np.where(index.codes == code, _at(kind, self._position(int(value.exact.p)), side, space), codes)
        return _numbered(codes)

    def _column(self, node: Node, space: Space) -> Column:
        op, args, problem, apply = node.op, node.args, self._problem, self._numbers.arithmetic.apply
        if not node.random:
            return _constant(self._numbers.value(node), space)
        if op in ("E", "I", "KL"):
            return self._conditioned(node, space)
        if op in ("Z", "J"):
            return self._components(node, space)[0]
        if op == "W":
            return _numbered(space["W", 0])
        if op == "R":
            return from_codes(lambda w: Value.of(sum(map(fmpq.__mul__, problem.p, problem.loss[w]))), [space["W", 0]])
        if op == "r_S":
            risks = list(self._outcomes.risks)
            return from_codes(lambda place: Value.of(risks[place]), [space["r_S", 0]])
        if op == "example":
            halves = [self._picked("T", side, args[0], space) for side in (0, 1)]
            return combine(lambda side, *pair: pair[_below(2, side, "a side")], [self._column(args[1], space), *halves])
        if op == "loss":
            return combine(self._loss, [self._column(arg, space) for arg in args])
        if op in BINDERS:
            if any(limit.random for limit in args[1:]):
                raise Skipped("the limits of a sum may not be random")
            found, step = self._terms(node), partial(apply, "*" if op == "prod" else "+")
            result = _constant(ONE if op == "prod" else ZERO, space)
            for term in found:
                result = combine(step, [result, self._column(term, space)])
            mean = op in ("avg", "subsets")
            return combine(lambda x: apply("/", x, Value.of(int(found.count))), [result]) if mean else result
        if op in ("=", "!="):
            left, right = (self._components(arg, space) for arg in args)
            same = _constant(ONE if len(left) == len(right) else ZERO, space)
            for pair in zip(left, right, strict=False):
                same = combine(lambda so_far, a, b: apply("=", a, b) if so_far.exact else ZERO, [same, *pair])
            return same if op == "=" else combine(partial(apply, "not"), [same])
        columns = {arg: self._column(arg, space) for arg in dict.fromkeys(args)}
        return combine(self._numbers.operation(node), [columns[arg] for arg in args])

    def _loss(self, w: Value, z: Value) -> Value:
        row = self._problem.loss[_below(self._problem.hypothesis_count, w, "a hypothesis")]
        return Value.of(row[_below(len(row), z, "a symbol")])


def _own(key: Hashable, seconds: float) -> Work:
    return {key: (seconds, METHOD)}


def _constant(value: "Value | Law", space: Space) -> Column:
    return Column(np.zeros(space.size, dtype=np.int64), [value])


def _numbered(codes: Codes) -> Column:
    return from_codes(Value.of, [codes])


def _at(kind: str, i: int, side: int, space: Space) -> Codes:
    return np.where(space["J", i] == side, space["Z", i], space["G", i]) if kind == "T" else space[kind, i]


def _below(count: int, value: Value, what: str) -> int:
    if value.exact is None or value.exact.q != 1 or not 0 <= value.exact < count:
        raise Skipped(f"undefined: {what} is not one of 0 to {count - 1}")
    return int(value.exact.p)
