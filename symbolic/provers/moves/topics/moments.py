"""Bounds on the logarithm of a moment generating function, by the structure of the exponent."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from symbolic.kernel.logic import generalize, law, logic, use
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ONE, ZERO, Term, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import exp, log, sqrt
from symbolic.numerics.polynomials import plus
from symbolic.provers.moves.normal import normal, polynomial, tidied
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, Step, Table, estimate, move
from symbolic.provers.moves.topics.cases import coefficient
from symbolic.provers.moves.topics.chances import TWO, Draw, converted, law_of, means_in, until_stuck
from symbolic.provers.moves.topics.extents import extent
from symbolic.provers.moves.topics.moment_bounds import Moment, given_moments, range_moments
from symbolic.provers.moves.topics.solving import factored, is_zero
from symbolic.provers.moves.topics.told import quantities, speaks_of
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms

composite: Table[Callable[[Draw, Term, Term], Iterator[Moment]]] = Table()
"""Takes a scale and a quantity, and gives bounds for their product from bounds for the quantity's parts."""
MOST = 10


def moments(draw: Draw, exponent: Term) -> Iterator[Moment]:
    """The usual ones come first."""
    _, scale, quantity = draw.affine(exponent)
    values = set[Term]()
    for rule in (of_another_with_its_law, given_moments, *composite.of(quantity), range_moments) * (scale is not ZERO):
        for own in until_stuck(draw.place, rule(draw, scale, quantity)):
            if (moment := own.restated(exponent)).value not in values:
                values.add(moment.value)
                yield moment
        if values and rule is of_another_with_its_law:
            return


def with_parameter(draw: Draw) -> tuple[Term, Draw]:
    """A new real variable, and the draw where it is in use. The outcome may be real too, and keeps its name."""
    t = draw.inside.point(REAL)[0]
    return t, Draw.at(draw.place.using(t), draw.law)


def gaussian_moment(draw: Draw, quantity: Term) -> tuple[Term, Term, Callable[[Draw], Theorem]] | None:
    """A centre m and a proxy v, with the proof that `E exp(t*(quantity - m)) <= exp(t^2*v/2)` for all t."""
    t, general = with_parameter(draw)
    for moment in moments(general, t * quantity):
        parts = tidied(polynomial(moment.value, lambda part: t in part.free))
        if parts.keys() <= {(t,), (t, t)} and all(general.place.prove(need) for need in moment.needs):
            m, v = (factored(draw.place, c * parts.get(key, ZERO)) for c, key in ((ONE, (t,)), (TWO, (t, t))))
            centred = moment.restated(t * (quantity - m)).weakened(t**2 * v / 2)
            return m, v, lambda there: generalize(t, centred.prove(with_parameter(there)[1]))  # noqa: B023
    return None


def of_another_with_its_law(draw: Draw, scale: Term, quantity: Term) -> Iterator[Moment]:
    """The normal form takes each member of a family with one law to the first, and knows the normal law of `Real`."""
    if not speaks_of(draw.place, "same", "iid") and draw.outcome.type != REAL:
        return
    exponent = scale * quantity
    if not (equation := normal(draw.place, draw.mean(exp(exponent)))):
        return
    other = equation.conclusion.args[1]
    if not means_in(draw.law, other) and other.op == "exp":
        yield Moment(exponent, other.args[0], lambda _: logic(equation.conclusion.args[0] <= other, [equation]))
    elif law_of(other) == draw.law and draw.body(other).op == "exp":
        inner = draw.body(other).args[0]
        for moment in moments(draw, inner) if quantities(draw, inner) != quantities(draw, quantity) else ():
            yield moment._replace(exponent=exponent, prove=partial(_after, equation, moment))


def _after(equation: Theorem, moment: Moment, draw: Draw) -> Theorem:
    return rewriting.chained(equation, moment.prove(draw))


@composite("abs max")
def of_the_larger(draw: Draw, scale: Term, quantity: Term) -> Iterator[Moment]:
    """The exponential of the larger of two is at most the sum of theirs."""
    sides = quantity.args if quantity.op == "max" else (quantity.args[0], -quantity.args[0])
    for pair in zip(*(moments(draw, scale * side) for side in sides), strict=False):
        a, b = (moment.value for moment in pair)
        value = log(TWO) + a if is_zero(a - b) else log(exp(a) + exp(b))
        yield Moment(scale * quantity, value, partial(_of_two, scale * quantity, value, pair), _needs(*pair))


def _needs(*parts: Moment) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(need for part in parts for need in part.needs))


def _of_two(exponent: Term, value: Term, pair: tuple[Moment, ...], draw: Draw) -> Theorem:
    bodies = [(-ONE, exp(exponent)), *((ONE, exp(moment.exponent)) for moment in pair)]
    total = draw.place.require(plus([exp(moment.value) for moment in pair]) <= exp(value))
    facts = [draw.averaged(bodies, draw.inside.require), *(moment.prove(draw) for moment in pair), total]
    return converted(draw.place, draw.mean(exp(exponent)) <= exp(value), *facts)


@composite("+ -", rank=60)
def of_a_dependent_sum(draw: Draw, scale: Term, quantity: Term) -> Iterator[Moment]:
    X, *others = (c * part for c, part in draw.parts(quantity)[1])
    Y = plus(others)
    if not others or not (first := gaussian_moment(draw, X)) or not (second := gaussian_moment(draw, Y)):
        return
    (m, a, prove_first), (n, b, prove_second) = first, second
    centred, size = [scale * (X - m), scale * (Y - n)], (sqrt(a) + sqrt(b)) ** 2

    def prove(there: Draw) -> Theorem:
        facts = [_at_multiples(there, prove(there), scale) for prove in (prove_first, prove_second)]
        return there.cite("mgf/sum", *facts, X=centred[0], Y=centred[1], a=scale**2 * a, b=scale**2 * b)

    value = (sqrt(scale**2 * a) + sqrt(scale**2 * b)) ** 2 / 2
    yield Moment(centred[0] + centred[1], value, prove).weakened(scale**2 * size / 2)


def _at_multiples(draw: Draw, fact: Theorem, scale: Term) -> Theorem:
    t = with_parameter(draw)[0]
    return generalize(t, use(fact, [t * scale]))


def exponent_of(place: Place, term: Term) -> tuple[Draw, Term] | None:
    own = law_of(term)
    if own is None or (body := own.body(term)).op != "fn" or body.args[0].op != "exp":
        return None
    return (draw := Draw.at(place, own)), draw.body(term).args[0]


def _usable(draw: Draw, exponent: Term) -> Iterator[Moment]:
    """An exponent that holds a conditional mean is left to the moves that condition."""
    if not any(uses(part, "given") for part in subterms(draw.random_atoms(exponent))):
        yield from (moment for moment in moments(draw, exponent) if all(map(draw.place.plausible, moment.needs)))


@estimate("E mean")
def to_a_moment_bound(place: Place, term: Term, up: bool) -> Iterator[Step]:
    if up and (found := exponent_of(place, term)):
        for rank, moment in enumerate(islice(_usable(*found), 4)):
            yield Step(exp(moment.value), "<=", partial(moment.prove, found[0]), 0.9 + 0.1 * rank)


@move("<=", rank=33, effort=DIRECT)
def by_a_moment_bound(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A moment generating function, or its logarithm, against a bound."""
    small, large = goal.args
    mean = small.args[0] if small.op == "log" else small
    if not (found := exponent_of(place, mean)):
        return None
    draw = found[0]
    limit = large if small is not mean else large.args[0] if large.op == "exp" else None
    for moment in islice(_usable(*found), MOST):
        rest = exp(moment.value) <= large if limit is None else moment.value <= limit
        if not place.plausible(rest) or not (closed := place.prove(rest, effort)):
            continue
        if not (bound := place.attempt(partial((moment if limit is None else moment.weakened(limit)).prove, draw))):
            continue
        if limit is None:
            return rewriting.chained(bound, closed)
        if small is mean:
            return bound
        return rewriting.transitive(next(slopes(place, small, 0)).carry(bound), use(law("log-exp"), [limit]))
    return None


@move("<=", rank=49, effort=DIRECT)
def solved_for_a_moment(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The same, where it has a factor or stands among other terms."""
    means = [atom for atom in atoms(goal) if exponent_of(place, atom)]
    for part in (log(means[0]), means[0]) if len(means) == 1 else ():
        c, rest = coefficient(goal, part) or (ZERO, ZERO)
        if part is not goal.args[0] and place.prove(ZERO < c):
            if not (found := by_a_moment_bound(place, part <= rest / c, effort)):
                return None
            return converted(place, goal, next(slopes(place, c * part, 1)).carry(found))
    return None


@move("<=", rank=39, effort=DIRECT)
def by_a_chord(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The first step toward Hoeffding's lemma, for a bound that is a sum of exponentials."""
    if not (found := exponent_of(place, goal.args[0])) or goal.args[1].op == "exp":
        return None
    draw, exponent = found
    constant, t, X = draw.affine(exponent)
    a, b = extent(draw, X)
    if constant is not ZERO or a is None or b is None:
        return None
    chord = ((b - draw.mean(X)) * exp(t * a) + (draw.mean(X) - a) * exp(t * b)) / (b - a)
    if not place.plausible(chord <= goal.args[1]) or not place.prove(a < b, DIRECT):
        return None
    scaled = draw.cite("mgf/chord", X=X, t=t, a=a, b=b)
    divided = next(slopes(place, scaled.conclusion.args[0] / (b - a), 0)).carry(scaled)
    return rewriting.chained(converted(place, goal.args[0] <= chord, divided), place.require(chord <= goal.args[1]))
