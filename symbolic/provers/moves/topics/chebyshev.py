"""Tails from two moments: the inequalities of Chebyshev, Cantelli, and Paley and Zygmund."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.terms import ONE, ZERO, Term, eq
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute
from symbolic.provers.context import is_unequal
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.table import DIRECT, SHORT, Step
from symbolic.provers.moves.topics.chances import Draw, tidy
from symbolic.provers.moves.topics.events import covered, proved
from symbolic.provers.moves.topics.extents import extent
from symbolic.provers.moves.topics.markov import at_level, have_means
from symbolic.provers.moves.topics.moment_bounds import evaluated
from symbolic.provers.moves.topics.solving import cancelled, is_zero
from symbolic.provers.steps.rewriting import chained


def _threshold(draw: Draw, event: Term) -> tuple[Term, Term] | None:
    """The event says that a quantity is above a level."""
    if event.op not in ("<", "<="):
        return None
    constant, scale, quantity = draw.affine(event.args[1] - event.args[0])
    return None if scale is ZERO else (quantity if scale is ONE else scale * quantity, tidy(-constant))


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
    if size is ZERO or not have_means(draw, X, X**2):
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
        yield from at_level(draw, event, (X - centre) ** 2, wanted * a**2, wanted)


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
        if all(map(draw.place.plausible, (ZERO <= a, a <= mean, ZERO < square))) and have_means(draw, X, X**2):
            yield a < X, _cited(draw, "paley-zygmund", (mean - a) ** 2 / square, X=X, a=a)
