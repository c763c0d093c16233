"""Spells a relation out, for one n, as a list of steps on arrays. Equal parts become one step.

The outcomes are a product of axes. The first lists the pairs of a sample and a hypothesis. The unused half of a pair,
`G`, and a bit, `J`, have an axis each, since they are independent of all else. A step spans only the axes it needs.
"""

from collections.abc import Iterable, Mapping
from functools import reduce
from math import isfinite, isinf
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from symbolic.kernel.terms import FALSE, ONE, TRUE, Term, conjuncts, negation, num
from symbolic.kernel.types import Type
from symbolic.language.probability import SUPERSAMPLE, N, prior
from symbolic.learning.engines.binders import FOLDS, SUM, bits_of, terms
from symbolic.learning.engines.listing.outcomes import positions
from symbolic.learning.engines.shapes import BINDERS, PLACED, Shape, is_random, shape
from symbolic.learning.values import Skipped
from symbolic.refuters.problems.rounded import OPERATORS, PARTIAL, RELATIONS, Rounded, exactly, rounded, whole

MAX_STEPS = 20_000
_MAX_AXES = 28
LISTED = 1
"""The bit of the first axis."""
GUARDED = "guarded"
"""The `data` of an operator whose last argument says at which outcomes it needs a value."""


class OutOfReach(Skipped):
    """The relation may well have a value at these sizes."""


class Overflow(OutOfReach):
    """Floats cannot hold a part of it."""


class Step(NamedTuple):
    """`op` is an operator of `rounded`, a `constant`, or a method of `outcomes.Outcomes`."""

    op: str
    args: tuple[int, ...]
    data: Any
    axes: int
    """A bit for each axis that the result spans."""
    varies: bool
    """Whether the result differs between problems of one shape."""


class Link(NamedTuple):
    """One relation of a chain, with the steps that give its sides and the probabilities of their outcomes."""

    op: str
    left: int
    right: int
    mass: int | None


def premise_and_conclusion(relation: Term) -> tuple[Term, Term]:
    """What a problem must meet to be searched, and what is claimed of it."""
    if relation.op == "=>" and not is_random(relation.args[0]):
        return relation.args[0], relation.args[1]
    return TRUE, relation


class Steps:
    """Raises `Skipped` if the relation has no meaning at these sizes, or is too long."""

    def __init__(self, relation: Term, sizes: Mapping[Type, int]) -> None:
        self.n, self._sizes = sizes[N], sizes
        self.steps: list[Step] = []
        self.axes: list[tuple[str, int]] = [("listed", 0)]
        self._places: dict[Step, int] = {}
        self._numbers: dict[tuple[Term, int | None], int] = {}
        self._terms = 0
        self._guard: int | None = None
        premise, conclusion = premise_and_conclusion(relation)
        with np.errstate(all="ignore"):
            self.met = self._number(premise)
            """The step that says whether a problem meets the premise."""
            if self.steps[self.met].op == "constant" and not self.steps[self.met].data.value:
                raise Skipped(f"the givens fail when n is {self.n}")
            self.links = [*map(self._link, conjuncts(conclusion))]

    def _link(self, formula: Term) -> Link:
        found = shape(formula)
        op, sides = (found.op, found.args) if found.op in RELATIONS else (">=", (formula, ONE))
        left, right = map(self._number, sides)
        axes = self._span([left, right])
        return Link(op, left, right, self._mass(axes) if axes else None)

    def _span(self, places: Iterable[int]) -> int:
        return reduce(or_, (self.steps[place].axes for place in places), 0)

    def _add(self, op: str, *args: int, data: Any = None, axes: int | None = None, varies: bool = False) -> int:
        varies = varies or any(self.steps[arg].varies for arg in args)
        step = Step(op, args, data, self._span(args) if axes is None else axes, varies)
        if step not in self._places:
            if len(self.steps) == MAX_STEPS:
                raise OutOfReach(f"too large: it takes more than {MAX_STEPS:,} steps when n is {self.n}")
            self._places[step] = len(self.steps)
            self.steps.append(step)
        return self._places[step]

    def _constant(self, x: Rounded) -> int:
        return self._add("constant", data=Rounded(np.float64(x.value), np.float64(x.error)))

    def _apply(self, op: str, *args: int) -> int:
        if op not in OPERATORS:
            raise Skipped(f"{op} cannot be evaluated in floats")
        if all(self.steps[arg].op == "constant" for arg in args):
            operands = [self.steps[arg].data for arg in args]
            result = OPERATORS[op](*operands)
            if isfinite(result.value):
                return self._constant(result)
            if self._guard is None:
                if isinf(result.value) and op != "kl" and operands[0].value:
                    raise Overflow(f"a part of it is too large for floats when n is {self.n}")
                raise Skipped(f"a part of it is undefined when n is {self.n}")
        if self._guard is not None and op in PARTIAL:
            return self._add(op, *args, self._guard, data=GUARDED)
        return self._add(op, *args)

    def _whole(self, term: Term, what: str) -> int:
        step = self.steps[self._under(None, term)]
        if step.op != "constant":
            raise Skipped(f"{what} may depend only on n")
        if not isfinite(value := float(whole(step.data))):
            raise Skipped(f"{what} is not an integer when n is {self.n}")
        return int(value)

    def _under(self, guard: int | None, term: Term) -> int:
        """A number that needs a value only where the guard holds, or with None everywhere."""
        outer, self._guard = self._guard, guard
        try:
            return self._number(term)
        finally:
            self._guard = outer

    def _number(self, term: Term) -> int:
        key = term, self._guard
        if key not in self._numbers:
            self._numbers[key] = self._new_number(term)
        return self._numbers[key]

    def _new_number(self, term: Term) -> int:
        op, args, data = found = shape(term)
        if op in ("n", "L"):
            return self._constant(exactly(self.n if op == "n" else 1))
        if op == "num":
            if abs(data) > 2**1000:
                raise Overflow("a number in it is too large for floats")
            value = np.float64(int(data.p) / int(data.q))
            return self._constant(exactly(value) if data.q == 1 and abs(value) < 2**53 else rounded(value))
        if op == "W" or op in PLACED:
            return self._add("number", *self._parts(term))
        if op in ("R", "r_S"):
            return self._add("population_risk" if op == "R" else "empirical_risk", axes=LISTED, varies=True)
        if op == "loss":
            return self._add("loss", self._entry(found), varies=True)
        if op in ("p", "prior"):
            return self._add("probability", self._code(args[0]), data=op, varies=True)
        if op == "if":
            return self._choice(*args)
        if op in BINDERS:
            return self._binder(found)
        if op in ("E", "KL"):
            return self._mean(*args) if op == "E" else self._divergence(*args)
        if op == "I":
            return self._information(*args)
        return self._apply(op, *map(self._number, args))

    def _choice(self, condition: Term, then: Term, otherwise: Term) -> int:
        holds = self._number(condition)
        if self.steps[holds].op == "constant":
            return self._number(then if self.steps[holds].data.value else otherwise)
        guards = [holds, self._apply("not", holds)]
        if self._guard is not None:
            guards = [self._apply("min", self._guard, guard) for guard in guards]
        return self._apply("if", holds, *map(self._under, guards, (then, otherwise)))

    def _binder(self, binder: Shape) -> int:
        each, (op, empty) = terms(binder, self._sizes, self._whole), FOLDS.get(binder.op, SUM)
        if self._terms + each.count > MAX_STEPS:
            raise OutOfReach(f"too large: its sums have more than {MAX_STEPS:,} terms when n is {self.n}")
        self._terms += int(each.count)
        if not each.count:
            return self._number(num(empty))
        total = reduce(lambda a, b: self._apply(op, a, b), map(self._number, each))
        mean = binder.op == "subsets" and each.count > 1
        return self._apply("/", total, self._number(num(int(each.count)))) if mean else total

    def _atom(self, name: str, i: int = 0) -> int:
        if name in ("W", "Z"):
            return self._add("hypothesis" if name == "W" else "example", data=i, axes=LISTED)
        if (name, i) not in self.axes:
            if len(self.axes) == _MAX_AXES:
                raise OutOfReach(f"too large: the supersample has too many outcomes when n is {self.n}")
            self.axes.append((name, i))
        return self._add("independent", axes=1 << self.axes.index((name, i)))

    def _half(self, where: Term, i: int, side: Term) -> int:
        if where.type == N and side is negation(SUPERSAMPLE.J(where)):
            return self._atom("G", i)
        bit = self._apply("bit", self._number(side))
        return self._add("half", bit, *(self._atom(name, i) for name in "JZG"))

    def _entry(self, loss: Shape) -> int:
        return self._add("entry", *map(self._code, loss.args))

    def _code(self, term: Term) -> int:
        """A hypothesis or an example, as labels that are its own number."""
        if shape(term).op in ("W", *PLACED):
            return self._parts(term)[0]
        return self._add("coded", self._number(term), data=self._sizes[term.type])

    def _parts(self, variable: Term) -> list[int]:
        """The labels that a variable consists of."""
        op, args, _ = found = shape(variable)
        if not is_random(variable):
            return []
        if op == "tuple":
            return [part for arg in args for part in self._parts(arg)]
        if op == "W":
            return [self._atom("W")]
        if op in PLACED:
            places = positions(bits_of(args[0], self.n, self._whole))
            if op in ("Z", "J"):
                return [self._atom(op, i) for i in places]
            return [self._half(args[0], i, side) for i in places for side in args[1:] or (FALSE, TRUE)]
        if op == "loss":
            return [self._add("loss_labels", self._entry(found), self._add("loss_ranks", varies=True))]
        value = self._under(None, variable)
        return [self._add("ranked", value)] if self.steps[value].axes else []

    def _labels(self, parts: Iterable[int]) -> int:
        """One label for all the parts. Those that are the same in every problem are joined first."""
        found = set(parts)
        if self.n > 1 and len(examples := {part for part in found if self.steps[part].op == "example"}) == self.n:
            found = found - examples | {self._add("sample", axes=LISTED)}
        kinds = [[part for part in sorted(found) if self.steps[part].varies == varies] for varies in (False, True)]
        joined = [reduce(self._join, kind) for kind in kinds if kind]
        return reduce(self._join, joined) if joined else self._add("nothing")

    def _join(self, a: int, b: int) -> int:
        return self._add("joined", a, b)

    def _mass(self, axes: int) -> int:
        return self._add("mass", axes=axes | LISTED, varies=True)

    def _groups(self, labels: int, axes: int) -> int:
        return self._add("groups", labels, axes=axes | LISTED)

    def _mean(self, x: Term, given: Term) -> int:
        value, labels = self._under(None, x), self._labels(self._parts(given))
        if not self.steps[value].axes:
            return value
        axes = self._span([value, labels])
        return self._add("mean", value, self._mass(axes), self._groups(labels, axes), labels, axes=self._span([labels]))

    def _information(self, a: Term, b: Term, given: Term) -> int:
        first, second, known = (set(self._parts(side)) for side in (a, b, given))
        if any(self.steps[part].varies for part in second):
            first, second = second, first
        return self._log_ratio(first, second | known, known, known)

    def _divergence(self, given: Term, other: Term) -> int:
        w, more = self._atom("W"), set(self._parts(given))
        if other is prior:
            labels, hypothesis = self._labels(more), self._labels({w})
            mass, (cells, groups, by_w) = self._cells(self._labels(more | {w}), [labels, hypothesis])
            return self._add("from_prior", mass, cells, groups, by_w, labels, axes=self._span([labels]))
        if (less := set(self._parts(other))) <= more:
            return self._log_ratio({w}, more, less, more)
        sides = [self._labels(side) for side in (more, less)]
        laws = [self._add("laws", self._mass(self._span([side])), side, w) for side in sides]
        return self._add("between", *laws, *sides, axes=self._span(sides))

    def _log_ratio(self, x: set[int], more: set[int], less: set[int], given: set[int]) -> int:
        """The mean of log(P(x | more) / P(x | less)), given one of the two. `more` holds `less`."""
        labels, few = self._labels(given), self._labels(x | less)
        every = self._join(few, self._labels(more - less)) if self.steps[few].varies else self._labels(x | more)
        mass, groups = self._cells(every, [self._labels(more), few, self._labels(less), labels])
        return self._add("log_ratio", mass, *groups, labels, axes=self._span([labels]))

    def _cells(self, every: int, coarser: list[int]) -> tuple[int, list[int]]:
        """Masses, and their groups by each of the labels. Where all problems allow, alike outcomes are merged first."""
        axes = self._span([every]) | LISTED
        if self.steps[every].varies:
            return self._mass(axes), [self._groups(labels, axes) for labels in (every, *coarser)]
        cells = self._groups(self._add("compact", every), axes)
        groups = [self._add("coarser", cells, labels) for labels in coarser]
        return self._add("merged", self._mass(axes), cells), [self._add("apart"), *groups]
