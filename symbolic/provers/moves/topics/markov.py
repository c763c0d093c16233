"""Tails from one moment, by Markov's inequality."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import generalize, logic, use
from symbolic.kernel.terms import ZERO, Term, implies, make, negation, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import absolute, both, exp, log, reals, sqrt
from symbolic.provers.moves.citing import scalar_rule
from symbolic.provers.moves.closing import facts_on
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import discharged
from symbolic.provers.moves.table import DIRECT, Step, head
from symbolic.provers.moves.topics.chances import Draw, converted, means_in, tidy
from symbolic.provers.moves.topics.events import union_bound
from symbolic.provers.moves.topics.extents import extent
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.overlaps import Overlaps, entailed
from symbolic.provers.moves.topics.solving import is_zero, solved_for
from symbolic.provers.moves.topics.told import told
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import chained

_a, _m, _p, _x = reals("a m p x")


def have_means(draw: Draw, *bodies: Term) -> bool:
    wanted = (make("integrable", draw.function(body)) for body in bodies)
    return isinstance(draw.law, Weighted) or all(map(draw.place.prove, wanted))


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


def at_level(draw: Draw, event: Term, X: Term, m: Term, p: Term) -> Iterator[Step]:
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
    is_told = wanted is not None and any(head(part) == "I" for part in subterms([wanted]))
    is_plain = scale is not ZERO and (is_told or own.op != "abs") and not is_exponential(event, wanted)
    bodies = [own, own**2] if head(own) in ("sqrt", "length") else [own]
    if own.op == "abs" and wanted is not None and all(part.op != "sqrt" for part in subterms([wanted])):
        bodies = [own.args[0] ** 2, own]
    for body in dict.fromkeys([*_written(draw, event, wanted), *bodies * is_plain]):
        for X, m in _nonnegative(draw, body, wanted) if have_means(draw, body) else ():
            if scale is not ZERO:
                is_upward = not draw.place.prove(scale < 0)
                yield from _past(draw, event, _Level(event.op, own, tidy(-constant / scale), is_upward, X), m, wanted)
            if wanted is not None:
                yield from at_level(draw, event, X, m, wanted)


def is_exponential(event: Term, wanted: Term | None) -> bool:
    """Whether the bound looks like one of Chernoff's, for which one or two moments are not enough."""
    parts = [*subterms([event, ZERO if wanted is None else wanted])]
    return any(
        part.op in ("exp", "log") and part.free and not part.loose and not _has_application(part) for part in parts
    )


def _has_application(term: Term) -> bool:
    return any(atom.op == "@" for atom in atoms(term))
