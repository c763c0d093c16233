"""A world as an instance for the kernel, with fractions for its floats."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce

from flint import fmpq

from symbolic.kernel.claims import Instance
from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import FALSE, ONE, TRUE, ZERO, Term, conjunction, eq, fn, make, num, replace, var
from symbolic.kernel.types import BOOL, REAL, Type, arrow
from symbolic.refuters.models.elements import Unclear, Value, is_discrete, is_list
from symbolic.refuters.models.kinds import arguments
from symbolic.refuters.models.reals import fraction
from symbolic.refuters.models.worlds import BEND, COEFFICIENT, World


def rational(x: float) -> fmpq:
    near = fraction(x) or Fraction(x).limit_denominator(10**9)
    return fmpq(near.numerator, near.denominator)


def instance(world: World) -> Instance:
    """The world has noted the members of families that matter."""
    return _Writer(world).instance()


def _chain(cases: Sequence[tuple[Term, Term]], otherwise: Term) -> Term:
    result = otherwise
    for condition, value in reversed(cases if any(value is not otherwise for _, value in cases) else ()):
        result = make("if", condition, value, result)
    return result


def _total(terms: Iterable[tuple[fmpq, Term]]) -> Term:
    """Of multiples, without those that are 0."""
    result = ZERO
    for factor, term in terms:
        size = abs(factor) if result is not ZERO or (factor == -1 and term is not ONE) else factor
        part = num(size) if term is ONE else term if size == 1 else size * term
        if factor and result is ZERO:
            result = part if size == factor else -part
        elif factor:
            result = result + part if factor > 0 else result - part
    return result


class _Writer:
    def __init__(self, world: World) -> None:
        self._world, self._kinds = world, world.kinds
        self._values: dict[Term, Table] = {}
        self._names = {x.data for x in world.kinds.claim.variables} | set(world.kinds.claim.types)
        self._elements: dict[tuple[Type, int], Term] = {}

    def instance(self) -> Instance:
        claim, world = self._kinds.claim, self._world
        for x in claim.variables:
            if x not in world.definitions:
                self._values[x] = self._variable(x)
        for x in claim.variables:
            self._define(x)
        for x, formula in world.definitions.items():
            self._values[x] = self._closed(formula)
        weights = {name: self._weights(Type(name)) for name in claim.types if name.startswith("'")}
        uneven = {name: row for name, row in weights.items() if len(set(row)) > 1 or name == "'O"}
        return Instance(self._values, {name: world.size(name) for name in claim.types}, None, uneven)

    def _weights(self, type_: Type) -> tuple[fmpq, ...]:
        if type_ == self._kinds.outcome:
            return tuple(math.prod(map(rational, factors), start=fmpq(1)) for factors in self._world.space.factors)
        return tuple(map(rational, self._world.measure(type_).values()))

    def _define(self, x: Term) -> None:
        """A number that an equation gives, and that is no simple fraction, keeps its formula."""
        if x.type != REAL or fraction(self._world.value(x), 1000) is not None:
            return
        for given in self._kinds.givens:
            if given.op == "=" and x in given.args and x not in (other := given.args[given.args[0] is x]).free:
                del self._values[x]
                self._values[x] = self._closed(other)
                return

    def _closed(self, term: Term) -> Term:
        """With the values in it that are terms."""
        values = {y: value for y in term.free if isinstance(value := self._values.get(y), Term)}
        defined = {y: self._closed(self._world.definitions[y]) for y in term.free if y in self._world.definitions}
        return replace(term, values | defined)

    def _variable(self, x: Term) -> Table:
        if x is self._kinds.weight:
            return tuple(map(num, self._weights(x.type.parts[0])))
        if self._kinds.indices(x):
            return self._family(x)
        return self._table(x, self._world.value(x), x.type, ())

    def _named(self, stem: str, type_: Type, table: Table) -> Term:
        """A term for the table: one more variable, unless it is a term already."""
        if isinstance(table, Term):
            return table
        while stem in self._names:
            stem += "'"
        self._names.add(stem)
        self._values[x := var(stem, type_)] = table
        return x

    def _element(self, value: Value, type_: Type) -> Term:
        if type_ == BOOL:
            return TRUE if value else FALSE
        place = type_, self._world.elements(type_).index(value)
        if place not in self._elements:
            stem = "element" if type_.parts else type_.name.removeprefix("'").lower()
            self._elements[place] = self._named(f"{stem}_{place[1]}", *place)
        return self._elements[place]

    def _table(self, x: Term, value: Value, type_: Type, taken: tuple[Value, ...]) -> Table:
        """Of a variable's value at its first arguments."""
        world = self._world
        if type_ in (REAL, BOOL):
            return num(rational(value)) if type_ == REAL else self._element(value, BOOL)
        if type_.name != "->":
            return world.elements(type_).index(value)
        domain, result = type_.parts
        if is_discrete(domain):
            return tuple(self._table(x, value(y), result, (*taken, y)) for y in world.elements(domain))
        if x in self._kinds.formulas:
            return self._closed_form(x, type_, taken)
        y, otherwise, cases = var("y", domain), self._anything(result), []
        for at in self._arguments(x, taken):
            entry = self._table(x, world.entry(x, (*taken, at)), result, (*taken, at))
            if entry is not otherwise:
                cases.append((self._is_at(y, at), self._entry(x.data, result, entry)))
        return fn(y, _chain(cases, otherwise))

    def _entry(self, name: str, type_: Type, table: Table) -> Term:
        if isinstance(table, int):
            return self._element(self._world.elements(type_)[table], type_)
        return self._named(name, type_, table)

    def _anything(self, type_: Type) -> Term:
        if type_.name == "->":
            return fn(var("z", type_.parts[0]), self._anything(type_.parts[1]))
        return ZERO if type_ == REAL else self._element(self._world.elements(type_)[0], type_)

    def _arguments(self, x: Term, taken: tuple[Value, ...]) -> list[Value]:
        """The keys of the next argument at which the variable has been read."""
        cells = [cell[1:] for cell in self._world.cells if cell[0] is x]
        found = {keys[len(taken)] for keys in cells if len(keys) > len(taken) and keys[: len(taken)] == taken}
        return sorted(found)

    def _is_at(self, y: Term, key: Value) -> Term:
        """That a term has the value with this key."""
        type_ = y.type
        if not type_.parts:
            return eq(y, num(_of_key(key)) if type_ == REAL else self._element(key, type_))
        if is_list(type_):
            entries = (self._is_at(make("snd", y)(k), entry) for k, entry in enumerate(key, 1))
            return conjunction([eq(make("fst", y), len(key)), *entries])
        if type_.name == "*":
            return conjunction([self._is_at(make("fst", y), key[0]), self._is_at(make("snd", y), key[1])])
        axes = zip(self._world.elements(type_.parts[0]), key, strict=True)
        return conjunction(self._is_at(y(self._element(j, type_.parts[0])), entry) for j, entry in axes)

    def _family(self, x: Term) -> Term:
        """The members that have been read, of which the last stands for all the others too."""
        world, is_random = self._world, self._kinds.is_random(x)
        outcome = [var("o", x.type.parts[0])] if is_random else []
        indices = [var(f"k{k}") for k in range(self._kinds.indices(x))]
        type_, cases = x(*outcome, *indices).type, []
        for at in sorted(world.asked.get(x, [(1.0,) * len(indices)])):
            if is_random:
                values = (world.space.member(world, x, k, at) for k in world.elements(outcome[0].type))
                rows = tuple(self._table(x, value, type_, at) for value in values)
                member = self._named(_label(x, at), arrow(outcome[0].type, type_), rows)(*outcome)
            else:
                member = self._entry(_label(x, at), type_, self._table(x, world.entry(x, at), type_, at))
            cases.append((conjunction(map(self._is_at, indices, at)), member))
        return reduce(lambda body, y: fn(y, body), reversed([*outcome, *indices]), _chain(cases, cases[-1][1]))

    def _closed_form(self, x: Term, type_: Type, taken: tuple[Value, ...]) -> Term:
        """The formula of `shapes.height`, for each value of the discrete arguments and each axis of the value."""
        y = var("y", type_.parts[0])
        discrete, numbers = self._coordinates(y)
        axes = [var("j", axis) for axis in arguments(type_.parts[1])[0]]
        abouts = {cell[2] for cell in self._world.cells if cell[:2] == (COEFFICIENT, x)}
        cases = []
        for about in sorted((about for about in abouts if about[: len(taken)] == taken), key=str):
            chosen = zip([*discrete, *axes], about[len(taken) :], strict=True)
            condition = conjunction(eq(part, self._element(value, part.type)) for part, value in chosen)
            cases.append((condition, self._height(x, about, numbers)))
        body = _chain(cases[:-1], cases[-1][1] if cases else ZERO)
        return fn(y, fn(axes[0], body) if axes else body)

    def _coordinates(self, y: Term) -> tuple[list[Term], list[Term]]:
        if y.type == REAL or is_discrete(y.type):
            return ([], [y]) if y.type == REAL else ([y], [])
        if y.type.name == "*":
            parts = [make("fst", y), make("snd", y)]
        elif is_discrete(axes := y.type.parts[0]):
            parts = [y(self._element(j, axes)) for j in self._world.elements(axes)]
        else:
            raise Unclear
        found = [*map(self._coordinates, parts)]
        return [t for discrete, _ in found for t in discrete], [t for _, numbers in found for t in numbers]

    def _height(self, x: Term, about: tuple[Value, ...], numbers: list[Term]) -> Term:
        def coefficient(name: str) -> fmpq:
            return rational(self._world.read((COEFFICIENT, x, about, name)))

        bend, first = self._world.read((BEND, x)), numbers[0]
        bends = {
            "none": [],
            "corner": [make("abs", _total([(fmpq(1), first), (-coefficient("place"), ONE)]))],
            "square": [number**2 for number in numbers],
            "step": [make("min", 1, make("max", 0, first))],
        }
        slopes = [(coefficient(f"slope {k}"), number) for k, number in enumerate(numbers) if bend != "step"]
        return _total([*((coefficient("bend"), term) for term in bends[bend]), *slopes, (coefficient("constant"), ONE)])


def _of_key(key: float) -> fmpq:
    """A key has ten decimals."""
    near = Fraction(key).limit_denominator(50_000)
    return fmpq(near.numerator, near.denominator)


def _label(x: Term, keys: tuple[Value, ...]) -> str:
    parts = (f"{key:.0f}".replace("-", "m") for key in keys if isinstance(key, float))
    return "_".join([x.data[:40], *parts])
