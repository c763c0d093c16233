"""The bodies of the means in a goal, and sample points at which to compare them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from flint import fmpq

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ONE, ZERO, Term, fn, make, num, replace
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.numerics.arrays import Values
from symbolic.numerics.clouds import Cloud, meeting, unknowns
from symbolic.numerics.polynomials import Algebra, plus, times
from symbolic.provers.moves.closing import facts_on, rearranged
from symbolic.provers.moves.linearity import term_by_term
from symbolic.provers.moves.normal import Polynomial, normal_fact, normal_goal, polynomial, product_of, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.means import Mean, is_mean
from symbolic.provers.moves.topics.surely import mean_of
from symbolic.provers.steps.arithmetic import atoms

MAX_BODIES = 10
NUMBERS = [num(fmpq(*pair)) for pair in ((1, 8), (1, 4), (1, 2), (1, 1), (2, 1), (3, 1), (4, 1), (8, 1))]
"""Those that may be a factor in a relation."""


class Relation(NamedTuple):
    formula: Term
    prove: Callable[[], Theorem | None]


def distinct(terms: Sequence[Term]) -> list[Term]:
    """The first of each that algebra shows equal."""
    algebra, first = Algebra(), dict[object, Term]()
    for term in terms:
        first.setdefault(algebra.field.key(term), term)
    return [*first.values()]


class Survey:
    """The bodies of some means of one kind, as terms in one variable, and others that may lie between them."""

    def __init__(self, place: Place, mean: Mean | Weighted, means: Sequence[Term], goal: Term) -> None:
        self.place, self.mean, self.goal, self.inside = place, mean, goal, mean.inside(place)
        written = [body for term in means if self.varies(body := mean.body(term)(self.inside.x))]
        self.written = distinct(written)[:MAX_BODIES]
        more = [part for body in self.written for part in self._kin(body)]
        more += self._conditioned(more)
        self.bodies = distinct([*self.written, *filter(self._has_mean, more)])[:MAX_BODIES]

    def varies(self, term: Term) -> bool:
        return self.inside.x in term.free

    def of(self, body: Term) -> Term:
        return self.mean.of(fn(self.inside.x, body)) if self.varies(body) else body

    def expanded(self, body: Term) -> Polynomial:
        return self.place.attempt(lambda: tidied(polynomial(body, self.varies))) or {(body,): ONE}

    def averaged(self, body: Term) -> Term:
        """Its mean, multiplied out."""
        return plus([times([c, self.of(product_of(factors))]) for factors, c in self.expanded(body).items()])

    def bodies_in(self, term: Term) -> dict[Term, Term]:
        """By mean."""
        own = (atom for atom in atoms(term) if is_mean(atom) and mean_of(atom) == self.mean)
        return {atom: self.mean.body(atom)(self.inside.x) for atom in own}

    def linear(self, formula: Term) -> Relation:
        """One that holds with each mean's body in its place."""
        return Relation(formula, partial(term_by_term, self.place, formula, DIRECT))

    def integrated(self, formula: Term, pointwise: Callable[[], Theorem]) -> Relation:
        """One that follows by taking the means of both sides of a comparison."""

        def prove() -> Theorem | None:
            means = self.mean.compared(self.place, self.inside, pointwise())
            goal, back = normal_goal(self.place, formula)
            found = rearranged(self.place, goal, normal_fact(self.place, means))
            return found and back(found)

        return Relation(formula, prove)

    def is_present(self, body: Term) -> bool:
        return len(distinct([*self.bodies, ONE, body])) == len(self.bodies) + 1

    def random_parts(self, body: Term) -> list[Term]:
        return [part for part in unknowns([body]) if self.varies(part) and part.type == REAL]

    def _has_mean(self, body: Term) -> bool:
        return isinstance(self.mean, Weighted) or bool(self.place.prove(make("integrable", fn(self.inside.x, body))))

    def _kin(self, body: Term) -> Iterator[Term]:
        """The square under an absolute value or in an exponent, the root of a square, and the random numbers in it."""
        if body.op == "abs":
            yield from (body.args[0] ** 2, *map(product_of, filter(None, self.expanded(body.args[0] ** 2))))
        if body.op == "exp":
            yield from (factor for factor in factors_of(body.args[0]) if factor.op == "^" and self.varies(factor))
        for factors in self.expanded(body):
            if factors and factors[::2] == factors[1::2]:
                yield product_of(factors[::2])
        yield from self.random_parts(body)

    def _conditioned(self, parts: Sequence[Term]) -> list[Term]:
        """The written bodies with one of these conditional means for a factor, where that keeps their mean."""
        given = {u.args[1](self.inside.x): u for u in parts if uses(u, "E")}
        pairs = (
            (body, replace(body, {x: u})) for body in self.written for x, u in given.items() if x in factors_of(body)
        )
        return [new for body, new in pairs if normal_goal(self.place, self.of(new))[0] is self.of(body)]

    @cached_property
    def _facts(self) -> list[Term]:
        return [fact.conclusion for fact in facts_on(self.inside.place, unknowns(self.bodies), reach=1)]

    @cached_property
    def givens(self) -> list[Term]:
        """The comparisons that hold almost surely."""
        weight = self.mean.weight(self.inside.x) if isinstance(self.mean, Weighted) else None
        return [f for f in self._facts if is_comparison(f) and self.varies(f) and weight not in f.args]

    @cached_property
    def cloud(self) -> Cloud:
        facts = facts_on(self.place, [x for x in unknowns([self.goal]) if x.op == "var"])
        return meeting([*dict.fromkeys([*self._facts, *(f.conclusion for f in facts)])], [*self.bodies, self.goal])

    @cached_property
    def nonnegative(self) -> list[Term]:
        return [ONE, *(body for body in self.bodies if self.cloud.holds(ZERO <= body))]

    @cached_property
    def scales(self) -> list[Term]:
        """The other nonnegative constants that may be a factor in a relation."""
        names = [x for x in unknowns([*self.givens, *self.bodies]) if x.op == "var" and x.type == REAL]
        ends = [side for f in self.givens for side in f.args if not self.varies(side) and side.op != "num"]
        powers = (c for x in dict.fromkeys([*ends, *names][:4]) for c in (x, x**2))
        return [c for c in powers if self.cloud.holds(ZERO <= c)]

    def least_factor(self, small: Values, large: Values) -> Term | None:
        """The multiple c of a scale for which `small <= c*large` is sharpest, if one serves."""
        ratio, found = np.where(small > 1e-9, small / large, 0.0), []
        for scale in (ONE, *self.scales) if np.isfinite(ratio).mean() > 0.7 else ():
            values = self.cloud.of(scale)
            top = np.nanmax(np.where(ratio == 0, 0.0, ratio / values))
            c = next((c for c in NUMBERS if top <= float(c.data) * (1 + 1e-8)), None)
            if c is not None and top > 0.7 * float(c.data):
                found.append((float(c.data) * np.median(values), times([c, scale])))
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def ranges(self, u: Term) -> list[tuple[Term, Term]]:
        """The constants that are given below and above it."""
        sides = [f.args for f in self.givens if f.op != "="]
        lows = [a for a, b in sides if b is u and not self.varies(a)]
        highs = [b for a, b in sides if a is u and not self.varies(b)]
        sizes = [b for a, b in sides if a is make("abs", u) and not self.varies(b)]
        return [*((low, high) for low in lows for high in highs), *((-b, b) for b in sizes)]


def factors_of(term: Term) -> list[Term]:
    """As it is written. A divisor gives its reciprocal."""
    if term.op == "/" and term.args[0] is not ONE:
        return [*factors_of(term.args[0]), 1 / term.args[1]]
    return [factor for arg in term.args for factor in factors_of(arg)] if term.op == "*" else [term]
