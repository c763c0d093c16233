"""Shows that a term is positive on an open piece, at whose ends it may vanish or have no value."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import TypeAlias

from flint import fmpq

from symbolic.kernel.analysis import derivative
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import discharge, logic
from symbolic.kernel.terms import ZERO, Term, conjunction, eq, negation, num, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import log
from symbolic.numerics.numeric import Point
from symbolic.numerics.polynomials import coefficients, monomials, plus, power, times
from symbolic.provers.citing import library
from symbolic.provers.context import Context, gap
from symbolic.provers.scalar.curves.anchors import Anchor, anchor, continuous_at, grown
from symbolic.provers.scalar.curves.pieces import PRECISION, Piece, by_parts, carried, value
from symbolic.provers.scalar.curves.scales import difficulty, functions, scales
from symbolic.provers.scalar.curves.zeros import vanishes
from symbolic.provers.scalar.methods.bisection import boxes
from symbolic.provers.scalar.simplify import simplified
from symbolic.provers.scalar.slopes import slope, with_x_log_x
from symbolic.provers.scalar.variants import divided_by
from symbolic.provers.tactics import Prover, instance
from symbolic.system.budget import Stuck, tick

MAX_STEPS = 120
MAX_DEPTH = 24
MAX_MONOMIALS = 400
MAX_MOVES = 3
MAX_ORDER = 4
FEW_BOXES, SOME_BOXES, MANY_BOXES = 8, 30, 400


Move: TypeAlias = Callable[[], Theorem] | list[tuple[fmpq, fmpq]] | fmpq
"""A way to go on, or the changes of sign that stand in its way, or the place to cut at."""


def _smooth(piece: Piece, term: Term, side: int) -> bool:
    """Does the term seem to have a derivative at that end?"""
    end, conditions = piece.end(side), conjunction(derivative(term, piece.x).smooth)
    return end is not None and bool(Point({}, PRECISION).truth(replace(conditions, {piece.x: end})))


class Search:
    """One search with a fixed allowance of steps. `by` proves side conditions and facts about constants."""

    def __init__(self, by: Prover) -> None:
        self.by, self.steps = by, 0
        self._shown: dict[tuple[Piece, Term], Theorem] = {}

    def positive(self, piece: Piece, term: Term, depth: int = MAX_DEPTH) -> Theorem:
        """`0 < term`, assuming only the piece's limits."""
        goal = ZERO < term
        if piece.context.enclosure.of(term).positive:
            return piece.context.sign(goal)
        if (piece, term) not in self._shown:
            context, equation = simplified(self._regular(piece, piece.context, term, depth), term)
            context, form = self._signed(piece, context, equation.conclusion.args[0], depth)
            self._shown[piece, term] = context.sign(goal, gap(equation.conclusion) + form, [equation])
        return self._shown[piece, term]

    def _regular(self, piece: Piece, context: Context, term: Term, depth: int) -> Context:
        """With the signs of the term's divisors, and of what it has under logarithms and roots."""
        for condition in derivative(term, piece.x).smooth:
            inner = condition.args[1] if condition.op == "<" else condition.args[0].args[0]
            if not context.enclosure.of(inner).nonzero:
                negative = piece.sign(inner) < 0
                context = context.add(self.positive(piece, -inner if negative else inner, depth - 1))
                context = context.add(context.sign(inner < ZERO, -inner)) if negative else context
        return context

    def _signed(self, piece: Piece, context: Context, term: Term, depth: int) -> tuple[Context, Term]:
        """The term as a product of factors that the new context knows to be positive."""
        algebra = context.algebra
        unit, factors = algebra.factors(algebra.of(term))
        found, facts = [], []
        for poly, exponent in factors:
            base = algebra.term(poly)
            sign = 1 if context.enclosure.of(base).positive else piece.sign(base)
            if not sign:
                raise Stuck(f"{base} changes its sign")
            base, unit = algebra.term(sign * poly), unit * sign ** (exponent % 2)
            if (piece, base) not in self._shown:
                self._shown[piece, base] = self._irreducible(piece, context, base, depth)
            facts.append(self._shown[piece, base])
            found.append(power(base, exponent))
        if not unit > 0:
            raise Stuck(f"{term} is not positive")
        return context.add(*facts), times([num(unit), *found])

    def _irreducible(self, piece: Piece, context: Context, term: Term, depth: int) -> Theorem:
        tick()
        if context.enclosure.of(term).positive:
            return context.sign(ZERO < term)
        self.steps += 1
        if depth <= 0 or self.steps > MAX_STEPS or len(context.algebra.of(term).top) > MAX_MONOMIALS:
            raise Stuck("the derivatives do not get simpler")
        ends = {side: None if (end := piece.end(side)) is None else replace(term, {piece.x: end}) for side in (-1, 1)}
        hard = [s for s, there in ends.items() if there is None or not (value(there) > 0 and _smooth(piece, term, s))]
        if not any(there is not None and vanishes(there) for there in ends.values()):
            with suppress(Stuck):
                form = with_x_log_x(context, term) if hard else term
                return context.convert(ZERO < term, boxes(context, form, True, FEW_BOXES if hard else SOME_BOXES))
        tried = 0
        for move in self._moves(piece, context, term, depth - 1):
            if not callable(move) and not hard:
                continue
            with suppress(Stuck, Rejected):
                if callable(move):
                    return move()
                cut = piece.short_of(move, hard[0]) if isinstance(move, list) else move
                return self._cut(piece, context, term, num(cut), depth - 1)
            tried += 1
            if tried >= (MAX_MOVES if hard else 1) or self.steps > MAX_STEPS:
                break
        if hard:
            raise Stuck(f"nothing shows the sign of {term} near an end")
        return boxes(context, term, True, MANY_BOXES)

    def _cut(self, piece: Piece, context: Context, term: Term, cut: Term, depth: int) -> Theorem:
        return by_parts(
            context,
            ZERO < term,
            piece.parts([cut]),
            lambda inner, part: carried(inner, part, self.positive(part, term, depth)),
            lambda inner, goal: inner.sign(goal, precision=PRECISION),
        )

    def _moves(self, piece: Piece, context: Context, term: Term, depth: int) -> Iterator[Move]:
        poly = context.algebra.of(term).top
        others = functions(context.algebra, poly, "exp", "log", "erfc")
        roots = functions(context.algebra, poly, "sqrt")
        outermost = any(t.free and t.op in ("exp", "log", "erfc") for t in subterms(roots.values()))
        squares = self._squares(piece, context, term, depth)
        if outermost or not others:
            yield from squares
        logarithms = self._logarithms(piece, context, term, depth)
        powers = any(t.op == "log" for t in subterms(atom.args[0] for atom in others.values()))
        if all(atom.op == "exp" for atom in others.values()) and (powers or len(poly) == 2):
            yield from logarithms
        expansions = self._expansions(piece, context, term)
        if powers:
            yield from expansions
        yield from self._slopes(piece, context, term, depth)
        yield from expansions
        yield from logarithms
        yield from squares

    def _expansions(self, piece: Piece, context: Context, term: Term) -> Iterator[Move]:
        """Near an end where the term is smooth and zero, boxes show the sign of its first slope that is not zero."""

        def proof(anchors: list[Anchor]) -> Theorem:
            result = boxes(context, anchors[-1].slope, True, MANY_BOXES // 4)
            for at in reversed(anchors):
                result = grown(self._regular(piece, context, at.term, MAX_DEPTH), at, result, self.by)
            return result

        for side in (-1, 1):
            end, other, anchors, current = piece.end(side), piece.end(-side), list[Anchor](), term
            if end is None or not _smooth(piece, term, side):
                continue
            while len(anchors) <= MAX_ORDER and vanishes(replace(current, {piece.x: end})):
                anchors.append(Anchor(piece, current, side, None))
                current = anchors[-1].slope
            if 0 < len(anchors) <= MAX_ORDER:
                changes = piece.changes(current)
                if other is None or not _smooth(piece, term, -side):
                    middle = piece.grid[len(piece.grid) // 2].values[piece.x]
                    changes = sorted([*changes, (middle, middle)])
                yield piece.short_of(changes, side) if changes else partial(proof, anchors)

    def _squares(self, piece: Piece, context: Context, term: Term, depth: int) -> Iterator[Move]:
        """With a root in just one of them, `a + b` is `(a^2 - b^2) / (a - b)`."""

        def proof(a: Term, b: Term) -> Theorem:
            a, b = (a, b) if piece.sign(a) > 0 else (b, a)
            if piece.sign(b) > 0:
                return context.sign(ZERO < term, a + b, [self.positive(piece, t, depth) for t in (a, b)])
            facts = [self.positive(piece, t, depth) for t in (a, -b, a**2 - b**2)]
            return context.sign(ZERO < term, (a**2 - b**2) / (a + -b), facts)

        algebra = context.algebra
        for index, atom in list(functions(algebra, algebra.of(term).top, "sqrt").items())[:1]:
            parts = coefficients(algebra.of(term).top, index)
            if len(parts) == 2 and not parts[0].is_zero():
                sides = algebra.term(parts[0]), algebra.term(parts[1]) * atom
                yield piece.changes(*sides) or partial(proof, *sides)

    def _logarithms(self, piece: Piece, context: Context, term: Term, depth: int) -> Iterator[Move]:
        """Two products of exponentials compare as their logarithms do."""

        def proof(a: Term, b: Term) -> Theorem:
            large, small = (a, -b) if piece.sign(a) > 0 else (b, -a)
            inner = context.add(*(self.positive(piece, t, depth) for t in (large, small)))
            logs = self.positive(piece, log(large) - log(small), depth)
            ordered = inner.sign(log(small) < log(large), extra=[logs])
            denial = negation(small < large)
            against = instance(inner.assuming(denial), library("log-monotone"), large, small)
            result = logic(small < large, [ordered, discharge(denial, against)])
            return inner.sign(ZERO < term, large - small, [result])

        algebra = context.algebra
        poly = algebra.of(term).top
        atoms, groups = functions(algebra, poly, "exp"), dict[object, list[Term]]()
        for monomial, c in monomials(poly).items():
            word = tuple(pair for pair in monomial if pair[0] in atoms)
            groups.setdefault(word, []).append(num(c) * algebra.monomial(monomial))
        if len(groups) == 2:
            sides = [plus(group) for group in groups.values()]
            if any(piece.sign(side) <= 0 for side in sides):
                yield piece.changes(*sides) or partial(proof, *sides)

    def _slopes(self, piece: Piece, context: Context, term: Term, depth: int) -> Iterator[Move]:
        """A quotient of the term that is monotone, and is known at the end where it is least."""
        algebra, x, options = context.algebra, piece.x, {}
        for scale in scales(algebra, algebra.of(term).top):
            tick()
            factors = [(algebra.term(f), e) for f, e in algebra.factors(algebra.of(scale))[1]]
            guards = [base for base, _ in factors if base.free]
            divisor = times(power(-base if piece.sign(base) < 0 else base, e) for base, e in factors if base.free)
            if divisor not in options:
                supposed = context.assuming(*(negation(eq(base, 0)) for base in guards))
                quotient = divided_by(supposed, term, divisor, x)
                options[divisor] = difficulty(supposed.algebra, quotient, x), quotient, guards
        singular = []
        for divisor, (_, quotient, guards) in sorted(options.items(), key=lambda option: option[1][0]):
            derived = slope(quotient, x)
            if changes := piece.changes(*guards, derived):
                yield changes
            elif direction := piece.sign(derived):
                move = self._anchored(piece, context, term, divisor, quotient, -direction, depth)
                end = piece.end(-direction)
                if end is None or continuous_at(quotient, x, end):
                    yield from move
                else:
                    singular.append(move)
        yield from chain(*singular)

    def _anchored(
        self, piece: Piece, context: Context, term: Term, divisor: Term, quotient: Term, side: int, depth: int
    ) -> Iterator[Move]:
        with suppress(Stuck, Rejected):
            yield partial(self._grown, context, term, divisor, anchor(piece, quotient, side), depth)

    def _grown(self, context: Context, term: Term, divisor: Term, at: Anchor, depth: int) -> Theorem:
        context, form = self._signed(at.piece, context, divisor, depth)
        upward = self.positive(at.piece, at.slope, depth)
        context = self._regular(at.piece, context, at.term, depth)
        result = grown(context, at, upward, self.by)
        return context.sign(ZERO < term, at.term * form, [result])
