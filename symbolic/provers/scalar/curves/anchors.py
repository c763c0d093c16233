"""A term that grows away from one end of a piece is positive, if its value or its limit there is not negative."""

from dataclasses import dataclass

from flint import fmpq

from symbolic.kernel.analysis import derivative
from symbolic.kernel.logic import logic, use
from symbolic.kernel.scalar import limit, monotone
from symbolic.kernel.terms import TRUE, ZERO, Term, conjunction, fn, fresh, make, num, replace
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.numerics.numeric import Point
from symbolic.provers.context import Context, gap, is_unequal
from symbolic.provers.scalar.curves.infinity import determinate, limit_of
from symbolic.provers.scalar.curves.pieces import PRECISION, Piece, by_parts, position, value
from symbolic.provers.scalar.signs import require
from symbolic.provers.scalar.simplify import simplified
from symbolic.provers.tactics import Prover, closed, instance
from symbolic.system.budget import Stuck


@dataclass(frozen=True)
class Approach:
    """`path` tends to an end as n grows from `start`. Along it the term is `form`, whose limit the kernel finds."""

    n: Term
    start: Term
    path: Term
    form: Term


@dataclass(frozen=True)
class Anchor:
    """The term grows away from the end on `side`. With no `approach` it is continuous there."""

    piece: Piece
    term: Term
    side: int
    approach: Approach | None

    @property
    def rising(self) -> Term:
        return self.term if self.side < 0 else -self.term

    @property
    def slope(self) -> Term:
        return derivative(self.rising, self.piece.x).slope


def continuous_at(term: Term, x: Term, end: Term) -> bool:
    point = Point({}, PRECISION)
    conditions = [replace(condition, {x: end}) for condition in derivative(term, x).continuous]
    return all(point.truth(c) or (c.op == "<=" and point.truth(c) is None) for c in conditions)


def anchor(piece: Piece, term: Term, side: int) -> Anchor:
    x, end, other = piece.x, piece.end(side), piece.end(-side)
    if end is not None and continuous_at(term, x, end):
        return Anchor(piece, term, side, None)
    n = fresh("n", REAL, [x])
    path = side * n if end is None else end - side / n
    reach = 0 if other is None else abs(position(other)) if end is None else 1 / abs(position(end - other))
    start = num(int(reach) + 2)
    form = determinate(Context().assuming(start <= n), replace(term, {x: path}), n)
    there = limit_of(form, n)
    if there is None or value(there) < 0 or not value(there).is_finite():
        raise Stuck(f"{term} has no useful limit")
    return Anchor(piece, term, side, Approach(n, start, path, form))


def _conditions(context: Context, formula: Term, by: Prover) -> Theorem:
    """Conditions of continuity or smoothness, most of which intervals show at once."""
    if formula.op == "and" or formula is TRUE:
        return logic(formula, [_conditions(context, part, by) for part in formula.args])
    if is_unequal(formula):
        inner = formula.args[0].args[0]
        if (enclosure := context.enclosure.of(inner)).nonzero:
            return logic(formula, [context.sign(ZERO < inner if enclosure.positive else inner < ZERO)])
    return by(context, formula)


class _Growth:
    """Compares the term at two places of the piece."""

    def __init__(self, context: Context, at: Anchor, upward: Theorem, by: Prover) -> None:
        piece, self.at = at.piece, at
        _, smooth, continuous = derivative(at.rising, piece.x)
        regular = _conditions(context, conjunction(smooth), by)
        self.inside = piece.general(logic(make("and", regular.conclusion, upward.conclusion), [regular, upward]))
        formula, end = conjunction(continuous), piece.end(at.side)
        included = 0 if at.approach else at.side
        wider = Context().assuming(*piece.limits(included))
        try:
            shown = _conditions(wider, formula, require)
        except Stuck:
            inside = piece.general(_conditions(context, formula, by))
            parts = Piece(piece.x, None, None).parts([end] if included and end is not None else [])
            shown = by_parts(
                wider,
                formula,
                parts,
                lambda c, _: by(c, formula) if c.enclosure.empty else instance(c, inside, piece.x),
                by,
            )
        self.unbroken = piece.general(shown, included)

    def between(self, context: Context, near: Term, far: Term) -> Theorem:
        """That the term is less at the place nearer to the anchor. Its gap is the difference."""
        a, b = (near, far) if self.at.side < 0 else (far, near)
        y = fresh("y", REAL, [*context.facts, self.at.piece.x, a, b])
        facts = [require(context, a < b)]
        for general, limits in ((self.unbroken, (a <= y, y <= b)), (self.inside, (a < y, y < b))):
            facts.append(closed(instance(context.assuming(*limits), general, y), y, *limits))
        return use(monotone(fn(self.at.piece.x, self.at.rising), True), [a, b], facts)


def grown(context: Context, at: Anchor, upward: Theorem, by: Prover) -> Theorem:
    """`0 < term` on the piece, from `0 < slope` there."""
    piece, growth = at.piece, _Growth(context, at, upward, by)
    x, end = piece.x, piece.end(at.side)
    nearer = x + at.side if end is None else (x + end) / 2 if at.approach else end
    if at.approach:
        there = instance(context, piece.general(_above_limit(growth, at.approach, by)), nearer)
    else:
        there = by(Context(), ZERO <= replace(at.term, {x: nearer}))
    change = growth.between(context, nearer, x)
    return context.sign(ZERO < at.term, gap(change.conclusion) + gap(there.conclusion), [change, there])


def _above_limit(growth: _Growth, approach: Approach, by: Prover) -> Theorem:
    """`0 <= term`: it is above its values along the path, and so above their limit."""
    at, n, path = growth.at, approach.n, approach.path
    x, end, context = at.piece.x, at.piece.end(at.side), at.piece.context
    distance = at.side * x if end is None else 1 / (end - x if at.side > 0 else x - end)
    start = approach.start + (distance**2 if end is None else distance)
    far = Context().assuming(approach.start <= n)
    inner, equation = simplified(far, approach.form - replace(at.term, {x: path}))
    same = inner.sign(make("=", 0, equation.conclusion.args[1]), gap(equation.conclusion), [equation])
    beyond = context.assuming(start <= n)
    beyond = beyond.add(beyond.sign(approach.start <= n))
    slack = gap(start <= n) + (approach.start - fmpq(1, 4)) + (distance - fmpq(1, 2)) ** 2
    if end is not None:
        slack = (gap(start <= n) + approach.start) / (distance * n)
    beyond = beyond.add(beyond.sign(make("<", *(x, path)[:: at.side]), slack))
    for condition in at.piece.limits():
        within = by(far, replace(condition, {x: path}))
        beyond = beyond.add(instance(beyond, closed(within, n, approach.start <= n), n))
    same = instance(beyond, closed(same, n, approach.start <= n), n)
    change = growth.between(beyond, path, x)
    difference = at.term - approach.form
    above = beyond.sign(ZERO <= difference, gap(change.conclusion) - gap(same.conclusion), [change, same])
    rule = use(limit(fn(n, difference)), [start])
    needs = by(Context(), rule.conclusion.args[0])
    result = use(rule, facts=[needs, closed(above, n, make("integer", n), start <= n)])
    there = by(Context(), ZERO <= gap(result.conclusion).args[1])
    return context.sign(ZERO <= at.term, gap(result.conclusion) + gap(there.conclusion), [result, there])
