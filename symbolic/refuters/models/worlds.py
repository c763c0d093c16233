"""One small instance of a claim, in floats. Its values are kept in cells, each drawn when it is first read."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any, NamedTuple, Protocol, TypeAlias

from symbolic.kernel.terms import Term
from symbolic.kernel.types import BOOL, REAL, Type
from symbolic.kernel.vocabulary import VECTOR
from symbolic.refuters.models import drawing, shapes
from symbolic.refuters.models.elements import FAILURES, Unclear, Value, Weights, elements, is_discrete, key
from symbolic.refuters.models.kinds import Kinds, Range, arguments
from symbolic.system.budget import tick

Cell: TypeAlias = tuple[Any, ...]
"""A variable and the keys of its arguments, or a tag and what it is about."""
MASS, SIZE, COEFFICIENT, BEND = "mass", "size", "coefficient", "bend"
OUTCOMES = "outcomes"
"""What the masses of a space are about, if no given says how it is built. None of them is drawn as 0."""


@dataclass(frozen=True)
class Style:
    numbers: str
    """The name of a pool in `drawing`."""
    size: int
    """Of the largest type, and of the outcomes if no given says how they are built."""
    integer: int
    bowl: int | None = None
    """For strong convexity: the closed form at this position is the square, and any other is the gradient of that."""


class Space(Protocol):
    weights: Weights
    """Of the outcomes, which are 0, 1, ..."""
    factors: list[tuple[float, ...]]
    """The weight of each outcome is the product of these."""

    def member(self, world: World, x: Term, outcome: int, indices: tuple[float, ...]) -> Value: ...


class Engine(NamedTuple):
    """What a world needs of the modules that compute in it."""

    space: Callable[[World], Space]
    value: Callable[[Term, World], Value]


class World:
    def __init__(self, kinds: Kinds, style: Style, seed: int, engine: Engine) -> None:
        self.kinds, self.style, self.seed, self._engine = kinds, style, seed, engine
        self.definitions = {} if seed % 5 == 4 else kinds.tight if seed % 5 in (1, 3) else kinds.definitions
        """A definition may hold only at some indices, so a few worlds do without."""
        self.cells: dict[Cell, Value] = {}
        self.points: dict[Term, Value] = {}
        """The values of variables beyond the claim's."""
        self.memory: dict[Hashable, Value] = {}
        self.reads: dict[Cell, None] | None = None
        """While it is set, it collects the cells that are read."""
        self.asked: dict[Term, set[tuple[float, ...]]] = {}
        """Meanwhile this collects the indices at which each family is read."""
        self.is_rough = False
        """Whether some value may be far less accurate than a float."""
        self.work = 0
        self._base: World | None = None
        self._space: tuple[Space, dict[Cell, None]] | None = None
        self._drawn: dict[Cell, Value] = {}

    def copy(self) -> World:
        other = copy(self)
        other.cells, other.memory, other.is_rough = dict(self.cells), {}, False
        return other

    def reduced(self, run: Callable[[World], object]) -> World:
        """A copy with only the cells that `run` reads. Any other will be 0, or as near as its range allows."""
        other = self.copy()
        other.asked = {}
        other.cells = {cell: other.cells[cell] for cell in other.traced(lambda: run(other))}
        other.style, other._drawn = replace(self.style, numbers="zero"), {}
        return other

    def at(self, x: Term, value: Value) -> World:
        """The same cells, with one more point."""
        other = copy(self)
        other.points, other.memory, other._base = {**self.points, x: value}, {}, self.base
        return other

    @property
    def base(self) -> World:
        """The world without points, which computes and remembers whatever does not depend on them."""
        return self._base or self

    def on(self, space: Space) -> World:
        """The same cells, on another space."""
        other = copy(self)
        other._space, other.memory = (space, {}), {}
        return other

    def spend(self) -> None:
        base = self.base
        base.work += 1
        if not base.work % 512:
            tick()

    def random(self, *about: object) -> Random:
        names = [part.data if isinstance(part, Term) else part for part in about]
        return Random(f"{self.seed}{names}")

    def read(self, cell: Cell) -> Value:
        if self.reads is not None:
            self.reads[cell] = None
        found = self.cells.get(cell)
        if found is None:
            if cell not in self._drawn:
                self._drawn[cell] = self.draw(cell, self.random(*cell))
            found = self.cells[cell] = self._drawn[cell]
        return found

    def write(self, cell: Cell, value: Value) -> None:
        self.cells[cell] = value
        self.memory.clear()
        if self._space and cell in self._space[1]:
            self._space = None

    def traced(self, run: Callable[[], object]) -> dict[Cell, None]:
        """The cells that it reads, in order, whether or not it succeeds."""
        outer, self.reads = self.reads, {}
        self.memory.clear()
        try:
            run()
        except FAILURES:
            pass
        finally:
            found, self.reads = self.reads, outer
        return found

    def draw(self, cell: Cell, random: Random) -> Value:
        x, style = cell[0], self.style
        if x == SIZE:
            if style.numbers == "zero":
                return 1
            most = style.size if cell[1] in ("O", "'O") else min(style.size, 2 if style.size < 4 else 3)
            return max(random.randint(1, most), random.randint(1, most), most > 1 and cell[1] not in ("Dim", "N") and 2)
        if x in (BEND, COEFFICIENT) and style.bowl is not None:
            return self._of_a_bowl(cell, style.bowl)
        if x == BEND:
            return random.choice(shapes.BENDS[: 1 if style.size == 1 else None])
        if x == MASS:
            return drawing.mass(style.numbers, self.random(*cell[:2]), random) or float(cell[1] == OUTCOMES)
        if x == COEFFICIENT:
            return drawing.number(style.numbers, random, random, Range())
        if x in self.kinds.integers:
            return drawing.integer(style.integer, random, self.kinds.range(x))
        if (result := arguments(x.type)[1]) == REAL:
            return drawing.number(style.numbers, self.random(x), random, self.kinds.range(x))
        return random.choice(self.elements(result)[: 1 if style.numbers == "zero" else None])

    def _of_a_bowl(self, cell: Cell, position: int) -> Value:
        is_square = cell[1] in [f for f in self.kinds.claim.functions if f in self.kinds.formulas][position:][:1]
        if cell[0] == BEND:
            return "square" if is_square else "none"
        return ({"bend": 1.0} if is_square else {"slope 0": 2.0}).get(cell[-1], 0.0)

    def size(self, name: str) -> int:
        return len(self.space.weights) if name in ("O", "'O") else int(self.read((SIZE, name)))

    def elements(self, type_: Type) -> tuple[Value, ...]:
        return elements(type_, self.size)

    def key(self, value: Value, type_: Type) -> Hashable:
        return key(value, type_, self.size)

    @property
    def space(self) -> Space:
        if self._space is None:
            outer, self.reads = self.reads, {}
            try:
                self.memory.clear()
                self._space = self._engine.space(self), self.reads
            finally:
                self.reads = outer
        if self.reads is not None:
            self.reads.update(self._space[1])
        return self._space[0]

    @property
    def span(self) -> tuple[int, int]:
        """Outside these indices, a family of which a given speaks without end repeats its last member."""
        if "span" not in self.memory:
            largest = max([self.read((n,)) for n in self.kinds.claim.integers], default=self.style.integer)
            wider = self.seed % 3 == 2
            self.memory["span"] = 1 - wider, int(min(max(largest, 1), 6)) + wider
        return self.memory["span"]  # type: ignore[no-any-return]

    def masses(self, about: Cell, points: tuple[Value, ...], positive: bool = False) -> Weights:
        """A distribution on the points."""
        drawn = [self.read((MASS, *about, x)) for x in points]
        drawn = [mass or 1.0 for mass in drawn] if positive or not any(drawn) else drawn
        total = sum(drawn)
        return Weights({x: mass / total for x, mass in zip(points, drawn, strict=True) if mass})

    def measure(self, type_: Type) -> Weights:
        """The weights under which `mean` is taken."""
        if type_ == self.kinds.outcome:
            return self.space.weights
        points = self.elements(type_)
        if not type_.parts and type_.name.startswith("'"):
            return self.masses((type_.name,), points, True)
        if type_.name == "->" and not type_.finite:
            raise Unclear
        if type_.name == "*":
            first, second = map(self.measure, type_.parts)
            return Weights({(a, b): first[a] * second[b] for a, b in points})
        return Weights(dict.fromkeys(points, 1 / len(points)))

    def value(self, x: Term) -> Value:
        if x in self.points:
            return self.points[x]
        if not x.type.parts:
            return self.read((x,)) if x.type == REAL else self.entry(x, ())
        if (found := self.memory.get(x)) is None:
            found = self.memory[x] = self._function(x)
        return found

    def _function(self, x: Term) -> Value:
        kinds = self.kinds
        if x is kinds.weight:
            return self.space.weights
        if x in self.definitions:
            return self._engine.value(self.definitions[x], self)
        if not kinds.is_random(x):
            return self._indexed(x, kinds.indices(x), (), lambda indices: self.entry(x, indices))
        count, member = kinds.indices(x), self.space.member
        return lambda outcome: self._indexed(x, count, (), partial(member, self, x, outcome))

    def _indexed(self, x: Term, count: int, indices: tuple[float, ...], then: Callable[[Any], Value]) -> Value:
        if not count:
            if self.reads is not None:
                self.asked.setdefault(x, set()).add(indices)
            return then(indices)
        return lambda k: self._indexed(x, count - 1, (*indices, self.index(x, k)), then)

    def index(self, x: Term, k: float) -> float:
        if x in self.kinds.endless:
            interval = self.kinds.intervals.get(x)
            first, last = [self._engine.value(end, self) for end in interval] if interval else self.span
            if not first <= k <= last:
                return float(last)
        return round(k, 10) + 0.0

    def entry(self, x: Term, taken: tuple[Value, ...]) -> Value:
        """The value of a variable at its first arguments, which are given by their keys."""
        takes, result = arguments(x.type)
        if len(taken) == len(takes):
            if result not in (REAL, BOOL) and not is_discrete(result):
                raise Unclear
            found = self.read((x, *taken))
            return found if result == REAL or found in self.elements(result) else self.elements(result)[0]
        type_ = takes[len(taken)]
        if x in self.kinds.distributions and len(taken) == len(takes) - 1:
            return self.masses((x, *taken), self.elements(type_))
        if is_discrete(type_):
            return lambda y: self.entry(x, (*taken, y))
        if x in self.kinds.formulas:
            return self._by_formula(x, taken, type_)
        return lambda y: self.entry(x, (*taken, self.key(y, type_)))

    def _by_formula(self, x: Term, taken: tuple[Value, ...], type_: Type) -> Value:
        later, result = arguments(x.type)[0][len(taken) + 1 :], arguments(x.type)[1]
        if len(later) > 1 or result != REAL:
            raise Unclear
        if not later and type_ in (REAL, VECTOR):
            return self._shape(x, taken, None if type_ == REAL else self.elements(type_.parts[0]))

        def at(argument: Value) -> Value:
            discrete, numbers = shapes.coordinates(argument, type_, self.elements)
            if later:
                return lambda j: self._shape(x, (*taken, *discrete, j)).height(numbers)
            return self._shape(x, (*taken, *discrete)).height(numbers)

        return at

    def _shape(self, x: Term, about: tuple[Value, ...], axes: tuple[Value, ...] | None = None) -> shapes.Shape:
        return shapes.Shape(partial(self.read, (BEND, x)), lambda name: self.read((COEFFICIENT, x, about, name)), axes)
