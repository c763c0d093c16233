"""The standard inequalities that hold among some means. Sample points show which, and proofs come on demand."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
from flint import fmpq

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ONE, ZERO, Term, fn, make, num, replace, subterms, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.numerics.arrays import Values
from symbolic.numerics.clouds import Cloud, meeting, unknowns
from symbolic.numerics.polynomials import Algebra, plus, times
from symbolic.provers.context import gap
from symbolic.provers.moves.closing import facts_on, rearranged
from symbolic.provers.moves.linearity import term_by_term
from symbolic.provers.moves.matches import instance, matches
from symbolic.provers.moves.normal import multiplied_out, polynomial, product_of, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.means import Mean
from symbolic.provers.moves.topics.surely import on_space, surely
from symbolic.provers.scalar.slopes import slope

MAX_BODIES = 10
_NUMBERS = [fmpq(1, 8), fmpq(1, 4), fmpq(1, 2), *map(fmpq, (1, 2, 3, 4, 8))]
_WEIGHTS = [num(fmpq(*pair)) for pair in ((1, 3), (2, 3), (1, 4), (3, 4))]


class Relation(NamedTuple):
    formula: Term
    prove: Callable[[], Theorem | None]


def split_square(place: Place, mean: Mean | Weighted, h: Term, f: Term, g: Term) -> Theorem:
    """`E(h)^2 <= E(f)*E(g)`, for terms in the variable inside. May raise `Stuck`."""
    return _termwise(place, mean, "split-square", h**2 <= f * g, (f, g, h))


def geometric(place: Place, mean: Mean | Weighted, h: Term, f: Term, g: Term, a: Term) -> Theorem:
    """`E(h) <= E(f)^a*E(g)^(1 - a)`, likewise."""
    facts = [place.require(ZERO < a), place.require(a < 1)]
    return _termwise(place, mean, "geometric", h <= f**a * g ** (1 - a), (f, g, h), *facts, a=a)


def _termwise(
    place: Place, mean: Mean | Weighted, name: str, each: Term, bodies: Sequence[Term], *facts: Theorem, **values: Term
) -> Theorem:
    inside = mean.inside(place)
    signs = [inside.place.require(ZERO <= body) for body in bodies[:2]]
    certain = [surely(place, mean, inside, fact) for fact in (*signs, inside.place.require(each))]
    values |= {key: fn(inside.x, body) for key, body in zip("XYZ", bodies, strict=True)}
    return on_space(place, mean, name, *facts, *certain, **values)


class Survey:
    """The bodies of some means of one kind, as terms in one variable, and others that may lie between them."""

    def __init__(self, place: Place, mean: Mean | Weighted, means: Sequence[Term], goal: Term) -> None:
        self.place, self.mean, self.goal, self.inside = place, mean, goal, mean.inside(place)
        written = [body for term in means if self.varies(body := mean.body(term)(self.inside.x))]
        self.written = self._distinct(written)[:MAX_BODIES]
        more = (part for body in self.written for part in self._kin(body))
        self.bodies = self._distinct([*self.written, *filter(self._has_mean, more)])[:MAX_BODIES]

    def varies(self, term: Term) -> bool:
        return self.inside.x in term.free

    def of(self, body: Term) -> Term:
        return self.mean.of(fn(self.inside.x, body)) if self.varies(body) else body

    def expanded(self, body: Term) -> dict[tuple[Term, ...], Term]:
        return self.place.attempt(lambda: tidied(polynomial(body, self.varies))) or {(body,): ONE}

    def _distinct(self, bodies: Sequence[Term]) -> list[Term]:
        algebra = Algebra()
        return [*{algebra.field.key(body): body for body in reversed(bodies)}.values()][::-1]

    def _has_mean(self, body: Term) -> bool:
        return isinstance(self.mean, Weighted) or bool(self.place.prove(make("integrable", fn(self.inside.x, body))))

    def _kin(self, body: Term) -> Iterator[Term]:
        """The square under an absolute value, the root of a square, and the random numbers in it."""
        if body.op == "abs":
            yield from (body.args[0] ** 2, *map(product_of, filter(None, self.expanded(body.args[0] ** 2))))
        for factors in self.expanded(body):
            if factors and factors[::2] == factors[1::2]:
                yield product_of(factors[::2])
        yield from self._random_parts(body)

    def _random_parts(self, body: Term) -> list[Term]:
        return [part for part in unknowns([body]) if self.varies(part) and part.type == REAL]

    @cached_property
    def facts(self) -> list[Term]:
        return [fact.conclusion for fact in facts_on(self.inside.place, unknowns(self.bodies), reach=1)]

    @cached_property
    def givens(self) -> list[Term]:
        """The comparisons that hold almost surely."""
        weight = self.mean.weight(self.inside.x) if isinstance(self.mean, Weighted) else None
        return [f for f in self.facts if is_comparison(f) and self.varies(f) and weight not in f.args]

    @cached_property
    def cloud(self) -> Cloud:
        facts = facts_on(self.place, [x for x in unknowns([self.goal]) if x.op == "var"])
        return meeting([*dict.fromkeys([*self.facts, *(f.conclusion for f in facts)])], [*self.bodies, self.goal])

    def relations(self) -> list[Relation]:
        """The plainest come first."""
        kinds = (self._by_lemmas, self._centred, self._of_givens, self._triples, self._pairs, self._lines)
        with np.errstate(all="ignore"):
            return [relation for kind in kinds for relation in kind()] if self.cloud.size else []

    def _linear(self, formula: Term) -> Relation:
        return Relation(formula, lambda: term_by_term(self.place, formula, DIRECT))

    def _averaged(self, body: Term) -> Term:
        return plus([times([c, self.of(product_of(factors))]) for factors, c in self.expanded(body).items()])

    def _is_present(self, body: Term) -> bool:
        return len(self._distinct([*self.bodies, ONE, body])) == len(self.bodies) + 1

    def _by_lemmas(self) -> Iterator[Relation]:
        for term in map(self.of, self.written):
            for pattern in self.place.index.find("estimate", term):
                for match in matches(self.place.aiming(self.goal), pattern, term):
                    premises = map(match.filled, match.shape.premises)
                    if all(self.place.known(premise) or self.place.plausible(premise) for premise in premises):
                        prove = partial(instance, self.place, match, DIRECT, pattern.part)
                        yield Relation(match.filled(pattern.part), prove)

    def _centred(self) -> Iterator[Relation]:
        """A covariance against the two variances."""
        roots = [u for u in self.bodies if len(self.expanded(u)) == 1 and (u.op == "if" or self._is_present(u**2))]
        for pair in (pair for pair in combinations(roots, 2) if self._is_present(times(pair))):
            u, v = (root - self.of(root) for root in pair)
            formula = self.of(u * v) ** 2 <= self.of(u**2) * self.of(v**2)
            yield Relation(formula, partial(split_square, self.place, self.mean, u * v, u**2, v**2))

    def _of_givens(self) -> Iterator[Relation]:
        """What is given, alone and in products of two."""
        gaps = [*map(gap, self.givens), *(-gap(f) for f in self.givens if f.op == "=")]
        gaps += [
            f.args[1] + u for f in self.givens if f.args[0].op == "abs" for u in (*f.args[0].args, -f.args[0].args[0])
        ]
        for body in (*gaps, *map(times, combinations(gaps[:8], 2))):
            if all(self._is_present(product_of(factors)) for factors in self.expanded(body)):
                yield self._linear(ZERO <= self._averaged(body))

    @cached_property
    def _scales(self) -> list[Term]:
        """The positive constants that may be a factor in a relation."""
        names = [x for x in unknowns([*self.givens, *self.bodies]) if x.op == "var" and x.type == REAL]
        ends = [side for f in self.givens for side in f.args if not self.varies(side) and side.op != "num"]
        powers = (c for x in dict.fromkeys([*ends, *names][:4]) for c in (x, x**2))
        return [ONE, *(c for c in powers if self.cloud.holds(ZERO <= c))]

    def _least_factor(self, small: Values, large: Values) -> Term | None:
        """The constant c for which `small <= c*large` is sharpest, if one serves."""
        ratio, found = np.where(small > 1e-9, small / large, 0.0), []
        for scale in self._scales if np.isfinite(ratio).mean() > 0.7 else ():
            values = self.cloud.of(scale)
            top = np.nanmax(np.where(ratio == 0, 0.0, ratio / values))
            c = next((c for c in _NUMBERS if top <= float(c) * (1 + 1e-8)), None)
            if c is not None and top > 0.7 * float(c):
                found.append((float(c) * np.median(values), times([num(c), scale])))
        return min(found, key=lambda pair: pair[0])[1] if found else None

    @cached_property
    def _nonnegative(self) -> list[Term]:
        return [ONE, *(body for body in self.bodies if self.cloud.holds(ZERO <= body))]

    def _pairs(self) -> Iterator[Relation]:
        """One body against a multiple of another."""
        for h, f in permutations([ONE, *self.bodies], 2):
            small, large = self.cloud.of(h), self.cloud.of(f)
            if f not in self._nonnegative or h is ONE:
                yield from [self._linear(self.of(h) <= self.of(f))] * self.cloud.holds(h <= f)
                continue
            for side, values in ((self.of(h), small), (-self.of(h), -small)):
                if (c := self._least_factor(values, large)) is not None:
                    yield self._linear(side <= times([c, self.of(f)]))

    @cached_property
    def _weights(self) -> list[Term]:
        """The exponents for Hoelder's inequality: some fractions, and what the goal and the bodies suggest."""
        parts = [t for t in subterms([self.goal, *self.bodies]) if not t.loose and not self.varies(t)]
        exponents = [t.args[1] for t in subterms([self.goal, *self.bodies]) if t.op == "^" and t.args[1] in parts]
        names = [*dict.fromkeys([*exponents, *(t for t in parts if t.op == "var" and t.type == REAL)])][:6]
        found = [*_WEIGHTS, *(a / b if b is not ONE else a for a, b in permutations([ONE, *names], 2))]
        return self._distinct(
            [a for a in found if self.cloud.holds(ZERO < a) and self.cloud.holds(a * (1 + ONE / 10**6) <= 1)]
        )

    def _triples(self) -> Iterator[Relation]:
        """Cauchy-Schwarz and Hoelder, where one body is a geometric mean of two others."""
        of = self.cloud.of
        for h in (*self.bodies, ONE):
            for f, g in combinations([body for body in self._nonnegative if body is not h], 2):
                if (c := self._least_factor(of(h) ** 2, of(f) * of(g))) is not None:
                    yield self._with_means(h, times([c, f]), g)
                    continue
                for a, (first, second) in ((a, pair) for a in self._weights for pair in ((f, g), (g, f))):
                    if _is_sharp(np.abs(of(h)), of(first) ** of(a) * of(second) ** of(1 - a)):
                        yield self._with_means(h, first, second, a)
                        break

    def _with_means(self, h: Term, f: Term, g: Term, a: Term | None = None) -> Relation:
        H, F, G = (self.mean.of(fn(self.inside.x, body)) for body in (h, f, g))
        if a is None:
            return Relation(H**2 <= F * G, partial(split_square, self.place, self.mean, h, f, g))
        return Relation(H <= F**a * G ** (1 - a), partial(geometric, self.place, self.mean, h, f, g, a))

    def _lines(self) -> Iterator[Relation]:
        """A convex or concave body against its tangent at the mean, and against its chord."""
        for body in self.written:
            parts = self._random_parts(body)
            if len(self.expanded(body)) == 1 and body not in parts and all(map(self._is_present, parts)):
                yield from self.place.attempt(lambda: [*self._tangent(body, parts)]) or ()  # noqa: B023
                yield from self._chords(body, parts[0]) if len(parts) == 1 else ()

    def _tangent(self, body: Term, parts: Sequence[Term]) -> Iterator[Relation]:
        names = {x: var(f"at#{k}") for k, x in enumerate(unknowns([body])) if x.op != "var" and x.type == REAL}
        plain, means = replace(body, names), {name: self.of(x) for x, name in names.items()}
        slopes = [(replace(slope(plain, names[u]), means), u) for u in parts]
        value = replace(plain, means)
        line = value + plus([c * (u - self.of(u)) for c, u in slopes])
        others = self.cloud.with_columns({self.of(u): np.roll(self.cloud.of(u), 1) for u in parts})
        for way in (1, -1):
            if others.holds(pointwise := make("<=", *(line, body)[::way])):
                formula = make("<=", *(value, self.of(body))[::way])
                yield Relation(formula, partial(self._from_line, formula, pointwise, line))

    def _from_line(self, formula: Term, pointwise: Term, line: Term) -> Theorem | None:
        found = self.mean.compared(self.place, self.inside, self.inside.place.require(pointwise))
        return rearranged(self.place, formula, found, multiplied_out(self.place, self.of(line), self.mean) or found)

    def _chords(self, body: Term, u: Term) -> Iterator[Relation]:
        if body.op == "^" and body.args[1] is num(2):
            return
        for low, high in self._ranges(u):
            ends = (high - u) * replace(body, {u: low}) + (u - low) * replace(body, {u: high})
            for way in (1, -1):
                if self.cloud.holds(make("<=", *((high - low) * body, ends)[::way])):
                    yield self._linear(
                        make("<=", *(Algebra().tidy(high - low) * self.of(body), self._averaged(ends))[::way])
                    )

    def _ranges(self, u: Term) -> list[tuple[Term, Term]]:
        sides = [f.args for f in self.givens if f.op != "="]
        lows, highs = ([pair[k] for pair in sides if pair[1 - k] is u and not self.varies(pair[k])] for k in (0, 1))
        sizes = [b for a, b in sides if a.op == "abs" and a.args[0] is u and not self.varies(b)]
        return [*((low, high) for low in lows for high in highs), *((-b, b) for b in sizes)]


def _is_sharp(small: Values, large: Values) -> bool:
    """Whether the first is nowhere the larger, and the two are often the same."""
    ratio = small / large
    return bool(not (ratio > 1 + 1e-8).any() and (ratio > 1 - 1e-8).mean() > 0.1)
