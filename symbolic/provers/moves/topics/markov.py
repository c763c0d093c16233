"""Tails from one or two moments: the inequalities of Markov, Chebyshev, Cantelli, and Paley and Zygmund."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import generalize, logic, use
from symbolic.kernel.terms import ONE, ZERO, Term, eq, implies, make, negation, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import absolute, both, exp, log, reals, sqrt
from symbolic.provers.context import is_unequal
from symbolic.provers.moves.citing import scalar_rule
from symbolic.provers.moves.closing import facts_on
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import discharged
from symbolic.provers.moves.table import DIRECT, SHORT, Step, head
from symbolic.provers.moves.topics.chances import Draw, converted, means_in, tidy
from symbolic.provers.moves.topics.events import covered, proved, union_bound
from symbolic.provers.moves.topics.extents import extent
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.moment_bounds import evaluated
from symbolic.provers.moves.topics.overlaps import Overlaps, entailed
from symbolic.provers.moves.topics.solving import cancelled, is_zero, solved_for
from symbolic.provers.moves.topics.told import told
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import chained

_a, _m, _p, _x = reals("a m p x")


def _have_means(draw: Draw, *bodies: Term) -> bool:
    wanted = (make("integrable", draw.function(body)) for body in bodies)
    return isinstance(draw.law, Weighted) or all(map(draw.place.prove, wanted))


def _threshold(draw: Draw, event: Term) -> tuple[Term, Term] | None:
    """The event says that a quantity is above a level."""
    if event.op not in ("<", "<="):
        return None
    constant, scale, quantity = draw.affine(event.args[1] - event.args[0])
    return None if scale is ZERO else (quantity if scale is ONE else scale * quantity, tidy(-constant))


def _written(draw: Draw, event: Term, wanted: Term | None) -> list[Term]:
    """The bodies of the means in the bound that is wanted, and of those that the facts bound."""
    linked = [fact.conclusion for fact in facts_on(draw.inside, [event], reach=1)]
    facts = [fact for fact in told(draw, event, *linked) if fact.parameter is None and fact.formula is not fact.subject]
    written = means_in(draw.law, ZERO if wanted is None else wanted, *(event.args if is_comparison(event) else ()))
    means = [*written, *(fact.subject for fact in facts)]
    return [draw.body(mean) for mean in dict.fromkeys(means) if draw.event(mean) is None]


def _bound(draw: Draw, mean: Term, up: bool, wanted: Term | None) -> Term:
    """What a fact puts on that side of the mean, unless the mean itself is wanted."""
    facts = told(draw, draw.body(mean)) if wanted is None or mean not in atoms(wanted) else []
    for formula in (fact.formula for fact in facts if fact.subject is mean and fact.formula is not mean):
        if (solved := solved_for(formula, mean)) and (solved[0] == up or formula.op == "="):
            return solved[1]
    return mean


def _nonnegative(draw: Draw, body: Term, wanted: Term | None) -> Iterator[tuple[Term, Term]]:
    """The body, or its distance from an end of its range, with a bound on the mean of that."""
    mean, (low, high) = draw.mean(body), extent(draw, body)
    if draw.inside.prove(ZERO <= body) or (low is None and draw.inside.prove(ZERO <= body, DIRECT)):
        yield body, _bound(draw, mean, True, wanted)
    if low is not None and low is not ZERO:
        yield body - low, _bound(draw, mean, True, wanted) - low
    if high is not None:
        yield high - body, high - _bound(draw, mean, False, wanted)


def _is_likely(draw: Draw, formula: Term) -> bool:
    return not Overlaps(draw.inside, [formula]).allows(negation(formula))


def _without_root(draw: Draw, event: Term) -> Theorem:
    """`event => another`, which is the event squared if it says that something passes a root."""
    if event.op in ("<", "<=") and event.args[0].op == "sqrt":
        a, y = event.args[0].args[0], event.args[1]
        side, x = (absolute(_x), y.args[0]) if y.op == "abs" else (_x, y)
        rule = scalar_rule(implies(make(event.op, sqrt(_a), side), make(event.op, _a, _x**2)), ZERO <= _a)
        return use(rule.theorem, [a, x], [draw.inside.require(ZERO <= a)])
    return logic(implies(event, event))


def _reaching(draw: Draw, event: Term, X: Term, m: Term, p: Term) -> list[Theorem]:
    """Why X is positive and at least m/p on the event. Roots and an exponential are taken off for the scalar prover."""
    first = _without_root(draw, event)
    logs = (part for part in subterms([event]) if part.op == "log" and not part.loose)
    level = next((part for part in logs if is_zero(p * part.args[0] - m)), None)
    if X.op != "exp" or level is None:
        plain = first.conclusion.args[1] if not any(part.op == "sqrt" for part in subterms([X])) else event
        return [first, *(entailed(draw.inside, implies(plain, part)) for part in (ZERO < X, m <= p * X))]
    reached, y = both(ZERO < exp(_x), _m <= _p * exp(_x)), level.args[0]
    rule = scalar_rule(implies(log(_a) <= _x, reached), ZERO < _a, ZERO <= _p, _m <= _p * _a)
    last = use(rule.theorem, [y, m, p, X.args[0]], [*map(draw.inside.require, (ZERO < y, ZERO <= p, m <= p * y))])
    return [first, entailed(draw.inside, implies(first.conclusion.args[1], level <= X.args[0])), last]


def _at_level(draw: Draw, event: Term, X: Term, m: Term, p: Term) -> Iterator[Step]:
    """Markov's inequality, to give exactly the bound p."""
    parts = (ZERO < X, m <= p * X)

    def prove() -> Theorem:
        draw.place.require(draw.mean(X) <= m)
        reason = logic(implies(event, both(*parts)), _reaching(draw, event, X, m, p))
        return draw.cite("tail/markov-level", draw.surely(reason), X=X, A=event, m=m, p=p)

    if draw.place.plausible(both(ZERO <= p, draw.mean(X) <= m)) and _is_likely(draw, implies(event, parts[1])):
        yield Step(p, "<=", prove)


class _Level(NamedTuple):
    """An event says that a quantity passes a level, which takes X past its own value there."""

    op: str
    quantity: Term
    level: Term
    is_upward: bool
    X: Term

    def value(self, level: Term) -> Term:
        quantity = self.quantity
        return replace(self.X, {quantity: level, **({quantity.args[0]: level} if quantity.op == "abs" else {})})

    def claim(self, level: Term, op: str) -> Term:
        passed = make(self.op, *(level, self.quantity)[:: 1 if self.is_upward else -1])
        return implies(passed, make(op, self.value(level), self.X))

    def knowing(self, draw: Draw, op: str) -> Draw:
        """That is shown for any level of this sign, since the scalar prover is quicker without the level's formula."""
        y, place = draw.inside.point(REAL)
        sign = [ZERO <= y] * bool(draw.place.prove(ZERO <= self.level))
        general = (place.assuming(*sign) if sign else place).prove(self.claim(y, op), DIRECT)
        if general is None:
            return draw
        found = use(
            generalize(y, discharged(general, *sign)),
            [self.level],
            [draw.place.require(ZERO <= self.level)] if sign else [],
        )
        return draw._replace(inside=draw.inside.knowing(found))


def _past(draw: Draw, event: Term, level: _Level, m: Term, wanted: Term | None) -> Iterator[Step]:
    """Markov's inequality at the value of X at the level. For a strict event that value may be 0."""
    X, a = level.X, level.value(level.level)

    def prove() -> Theorem:
        facts = [union_bound(level.knowing(draw, "<="), event, [a <= X]), draw.cite("tail/markov", X=X, a=a)]
        slope = next(slopes(draw.place.knowing(draw.place.require(ZERO < a)), draw.mean(X) / a, 0))
        return converted(
            draw.place, draw.chance(event) <= m / a, *facts, slope.carry(draw.place.require(draw.mean(X) <= m))
        )

    def prove_strictly(p: Term) -> Theorem:
        there = level.knowing(draw, "<")
        rule = scalar_rule(implies(_a < _x, both(ZERO < _x, _p * _a <= _p * _x)), ZERO <= _a, ZERO <= _p)
        signs = [draw.place.require(ZERO <= term) for term in (a, p)]
        facts = [entailed(there.inside, implies(event, a < X)), use(rule.theorem, [a, p, X], signs)]
        reason = logic(implies(event, facts[1].conclusion.args[1]), facts)
        below = chained(draw.place.require(draw.mean(X) <= m), draw.place.require(m <= p * a))
        return draw.cite("tail/markov-level", draw.surely(reason), below, X=X, A=event, m=p * a, p=p)

    if draw.varies(a) or not draw.inside.plausible(implies(event, a <= X)):
        return
    if draw.place.plausible(ZERO < a):
        yield Step(m / a, "<=", prove)
    if wanted is not None and event.op == "<" and draw.place.plausible(m <= wanted * a):
        yield Step(wanted, "<=", partial(prove_strictly, wanted))


def markov_bounds(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    """For the functions whose means are written, and for the event's own quantity."""
    constant, scale, own = draw.affine(event.args[1] - event.args[0]) if event.op in ("<", "<=") else (ZERO,) * 3
    is_plain = scale is not ZERO and own.op != "abs" and not is_exponential(event, wanted)
    bodies = [own, own**2] if head(own) in ("sqrt", "length") else [own]
    for body in dict.fromkeys([*_written(draw, event, wanted), *bodies * is_plain]):
        for X, m in _nonnegative(draw, body, wanted) if _have_means(draw, body) else ():
            if scale is not ZERO:
                is_upward = not draw.place.prove(scale < 0)
                yield from _past(draw, event, _Level(event.op, own, tidy(-constant / scale), is_upward, X), m, wanted)
            if wanted is not None:
                yield from _at_level(draw, event, X, m, wanted)


def is_exponential(event: Term, wanted: Term | None) -> bool:
    """Whether the bound looks like one of Chernoff's, for which one or two moments are not enough."""
    parts = [*subterms([event, ZERO if wanted is None else wanted])]
    return any(
        part.op in ("exp", "log") and part.free and not part.loose and not _has_application(part) for part in parts
    )


def _has_application(term: Term) -> bool:
    return any(atom.op == "@" for atom in atoms(term))


def _size(draw: Draw, bias: Term) -> Term:
    """At least its absolute value."""
    for formula in draw.place.facts:
        if formula.op == "<=" and formula.args[0].op == "abs" and is_zero(formula.args[0].args[0] ** 2 - bias**2):
            return formula.args[1]
    return absolute(bias)


def _with_bias(draw: Draw, shift: Term, size: Term, Y: Term) -> tuple[Draw, Term]:
    """The mean of `shift + size*Y`, and the draw where its value is known."""
    X, place = Y if size is ONE else size * Y, draw.place
    bias = evaluated(draw, tidy(shift + size * draw.mean(Y)))
    if bias is not ZERO and place.prove(eq(bias, 0), DIRECT):
        bias = ZERO
    value = tidy(bias - shift)
    known = None if value is draw.mean(X) else place.prove(eq(draw.mean(X), value), DIRECT)
    return Draw.at(place.knowing(known), draw.law) if known else draw, bias


def variance_bounds(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    constant, scale, quantity = draw.affine(event.args[1] - event.args[0])
    is_size = quantity.op == "abs" and draw.place.prove(ZERO < scale)
    shift, size, Y = draw.affine(quantity.args[0]) if is_size else (ZERO, scale, quantity)
    X = Y if size is ONE else size * Y
    if size is ZERO or not _have_means(draw, X, X**2):
        return
    level, centre, variance = tidy(-constant / scale if is_size else -constant), draw.mean(X), draw.variance(X)
    draw, bias = _with_bias(draw, shift, size, Y)
    a = level if bias is ZERO else level - _size(draw, bias) if is_size else tidy(level - bias)
    if draw.place.plausible(ZERO < a):
        if not is_size:
            one_sided = _cited(draw, "cantelli", variance / (variance + a**2), X=X, a=a)
            yield covered(draw, event, (a <= X - centre, one_sided))
        far = a <= absolute(X - centre)
        two_sided = _cited(draw, "chebyshev", variance / a**2, X=X, a=a)
        yield covered(draw, event, (far, two_sided))
        yield from (covered(draw, event, (far, step)) for step in _by_the_range(draw, X, two_sided))
    if wanted is not None and event.op == "<":
        yield from _at_level(draw, event, (X - centre) ** 2, wanted * a**2, wanted)


def _by_the_range(draw: Draw, X: Term, step: Step) -> Iterator[Step]:
    """The variance in Chebyshev's bound is at most the square of half the range."""
    low, high = extent(draw, X)
    if low is None or high is None:
        return
    variance, largest = step.new.args[0], (high - low) ** 2 / 4

    def prove() -> Theorem:
        slope = next(slopes(draw.place, step.new, 0))
        return chained(proved(step), slope.carry(draw.place.require(variance <= largest, SHORT)))

    yield Step(largest / step.new.args[1], "<=", prove)


def _cited(draw: Draw, name: str, value: Term, **values: Term) -> Step:
    return Step(value, "<=", partial(draw.cite, f"tail/{name}", **values))


def second_moment_method(draw: Draw, event: Term) -> Iterator[tuple[Term, Step]]:
    """A lower bound for an event that lies in this one."""
    if is_unequal(event):
        event = event.args[0].args[1] < event.args[0].args[0]
    if found := _threshold(draw, event):
        X, a = found
        mean, square = draw.mean(X), draw.mean(cancelled(X**2))
        if all(map(draw.place.plausible, (ZERO <= a, a <= mean, ZERO < square))) and _have_means(draw, X, X**2):
            yield a < X, _cited(draw, "paley-zygmund", (mean - a) ** 2 / square, X=X, a=a)
