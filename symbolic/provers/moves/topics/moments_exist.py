"""Goals that an exponential is integrable, or a power of a quantity whose exponentials are."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.logic import assume, discharge, law, logic, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, ZERO, Term, is_whole, make
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute, either, exp, reals
from symbolic.numerics.polynomials import plus
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import move
from symbolic.provers.moves.topics.chances import Draw, cite
from symbolic.provers.moves.topics.extents import extent
from symbolic.provers.moves.topics.means import Mean
from symbolic.provers.moves.topics.moment_bounds import told_exponents
from symbolic.provers.moves.topics.solving import cancelled
from symbolic.provers.moves.topics.tallies import range_of
from symbolic.provers.moves.topics.told import told
from symbolic.provers.steps.rewriting import congruent

_x, _y = reals("x y")
MAX_POWER = 4


def _exists(draw: Draw, body: Term) -> Theorem | None:
    return draw.place.prove(make("integrable", draw.function(body)))


def _covers(draw: Draw, exponent: Term) -> Iterator[tuple[Term, Term, Term, Theorem | None]]:
    """A constant c and two exponents, to one of which the exponent adds at most c. If it may be either, why."""
    for fact, own in told_exponents(draw, exponent):
        if fact.formula is fact.subject and (found := draw.place.attempt(partial(fact.prove, draw.place))):
            draw.place.shared.proved.setdefault(found.conclusion, []).append(found)
            yield cancelled(exponent - own), own, own, None
    if (top := extent(draw, exponent).high) is not None:
        yield top, ZERO, ZERO, None
    constant, t, quantity = draw.affine(exponent)
    if quantity.op in ("+", "-") and len(parts := [t * c * part for c, part in draw.parts(quantity)[1]]) > 1:
        x, y = parts[0], plus(parts[1:])
        yield constant, 2 * x, 2 * y, use(scalar_rule(either(_x + _y <= 2 * _x, _x + _y <= 2 * _y)).theorem, [x, y])
    if quantity.op in ("abs", "max", "min"):
        x, y = quantity.args if quantity.op != "abs" else (quantity.args[0], -quantity.args[0])
        yield constant, t * x, t * y, _is_either(t, quantity)


def _is_either(t: Term, quantity: Term) -> Theorem:
    """A multiple of it is at most that of one of its two branches."""
    names = (
        ("abs-positive", "abs-negative") if quantity.op == "abs" else (f"{quantity.op}-left", f"{quantity.op}-right")
    )
    rules, cases = [use(law(name), quantity.args) for name in names], []
    for rule in rules:
        side = rule.conclusion.args[0]
        same = congruent(t * quantity, {1: use(rule, facts=[assume(side)])})
        cases.append(discharge(side, logic(make("<=", *same.conclusion.args), [same])))
    total = use(scalar_rule(either(_x <= _y, _y <= _x)).theorem, cases[0].conclusion.args[0].args)
    return logic(either(*(case.conclusion.args[1] for case in cases)), [*cases, total])


def _covered(draw: Draw, X: Term, c: Term, Y: Term, Z: Term, reason: Theorem | None) -> Theorem:
    goal = either(X <= c + Y, X <= c + Z)
    found = algebra(goal, reason) if reason else logic(goal, [draw.inside.require(goal.args[0])])
    return draw.cite("integrable/exponential", draw.surely(found), X=X, Y=Y, Z=Z, c=c)


def _below_a_sum(draw: Draw, exponent: Term) -> Theorem | None:
    """For a multiple of a maximum over a range."""
    constant, t, top = draw.affine(exponent)
    if top.op != "sup" or not (series := range_of(top)):
        return None
    if exponent is not t * top:
        return _covered(draw, exponent, constant, t * top, t * top, None)
    soft = cite(draw.inside, "sup/soft", f=top.args[0], t=t, m=series.first, n=series.last)
    small, large = soft.conclusion.args
    below = draw.surely(
        cited(draw.inside, scalar_rule(absolute(_x) <= _y, ZERO <= _x, _x <= _y), soft, x=small, y=large)
    )
    total = draw.cite("mean/series", X=large.args[0], m=series.first, n=series.last)
    return draw.cite("integrable/dominated", below, total, X=small, Y=large)


@move("integrable", rank=21)
def by_exponentials(place: Place, goal: Term, effort: int) -> Theorem | None:
    function = goal.args[0]
    if function.op == "fn" and function.args[0].op == "exp":
        draw = Draw.at(place, Mean(function.type.parts[0]))
        exponent = function(draw.outcome).args[0]
        for c, Y, Z, reason in _covers(draw, exponent) if draw.varies(exponent) else ():
            if _exists(draw, exp(Y)) and _exists(draw, exp(Z)):
                return place.known(goal) or _covered(draw, exponent, c, Y, Z, reason)
        return _below_a_sum(draw, exponent)
    return None


@move("integrable", rank=23)
def below_exponentials(place: Place, goal: Term, effort: int) -> Theorem | None:
    if not place.remembered("all exponentials", lambda: any(map(_is_general, place.facts))):
        return None
    draw = Draw.at(place, Mean(goal.args[0].type.parts[0]))
    body = goal.args[0](draw.outcome)
    base, power = body.args if body.op == "^" and is_whole(body.args[1]) else (body, ONE)
    if (
        not 1 <= power.data <= MAX_POWER
        or base.op == "exp"
        or not any(fact.parameter is not None for fact in told(draw, base))
    ):
        return None
    if not (_exists(draw, exp(power * base)) and _exists(draw, exp(-power * base))):
        return None
    rule = scalar_rule(absolute(_x if power is ONE else _x**power) <= exp(power * _x) + exp(-power * _x))
    below = draw.surely(cited(draw.inside, rule, x=base))
    return draw.cite("integrable/dominated", below, X=body, Y=exp(power * base) + exp(-power * base))


def _is_general(formula: Term) -> bool:
    """It says that an exponential is integrable, for all values of something."""
    inner = formula
    while inner.op in ("forall", "fn", "=>"):
        inner = inner.args[-1]
    body = inner.args[0] if inner.op == "integrable" and formula.op == "forall" else ONE
    return body.op == "fn" and body.args[0].op == "exp"
