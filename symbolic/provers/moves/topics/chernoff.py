"""Chernoff's method: tails and means from bounds on a moment generating function, with the parameter found."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from symbolic.kernel.analysis import derivative, differentiable
from symbolic.kernel.logic import discharge, generalize, use
from symbolic.kernel.terms import ZERO, Term, make, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import both, exp, sqrt
from symbolic.numerics.polynomials import variables
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT, Step, estimate, move
from symbolic.provers.moves.topics.chances import Draw, converted, deduced, law_of, means_in, tidy
from symbolic.provers.moves.topics.moment_bounds import Moment, told_multiples
from symbolic.provers.moves.topics.moments import MOST, moments, with_parameter
from symbolic.provers.moves.topics.solving import cancelled, factored, logarithm, root
from symbolic.provers.moves.topics.told import scales_told
from symbolic.provers.steps.rewriting import chained


class Profile(NamedTuple):
    """The logarithm of a moment generating function is at most `k + t*m + t^2*v/(2*(1 - c*t))`."""

    k: Term
    m: Term
    v: Term
    c: Term

    def at(self, t: Term) -> Term:
        return self.k + t * self.m + t**2 * self.v / (2 * (1 - self.c * t))

    def deviation(self, level: Term) -> Term:
        return self.m + sqrt(2 * self.v * level) + self.c * level


class Tilt(NamedTuple):
    """A bound on the moment generating function of a quantity at t: a new variable, or the one value that is told."""

    draw: Draw
    quantity: Term
    t: Term
    moment: Moment

    @property
    def is_fixed(self) -> bool:
        return self.t.free <= self.draw.place.fixed

    def _where(self, *guards: Term) -> Draw:
        return with_parameter(self.draw)[1].assuming(*guards)

    def profile(self) -> Profile | None:
        """If the bound has that form, and needs no more than that t is positive and `c*t < 1`."""
        if self.is_fixed:
            return None
        t = self.t
        parts = tidied(polynomial(self.moment.value, lambda part: t in part.free))
        k, m, half, c = (*(parts.pop(key, ZERO) for key in ((), (t,), (t, t))), ZERO)
        for monomial, weight in parts.items():
            is_fraction = len(parts) == 1 and monomial[:2] == (t, t) and len(monomial) == 3 and monomial[2].op == "/"
            line = tidied(polynomial(monomial[2].args[1], lambda part: t in part.free)) if is_fraction else {}
            if line.keys() != {(), (t,)}:
                return None
            half, c = half + weight / line[()], -line[t,] / line[()]
        found = Profile(*(factored(self.draw.place, term) for term in (k, m, 2 * half, c)))
        there = self._where(self._range(found)).place
        return found if all(there.prove(need) or there.prove(need, DIRECT) for need in self.moment.needs) else None

    def _range(self, profile: Profile) -> Term:
        return both(ZERO < self.t, profile.c * self.t < 1)

    def cite(self, name: str, profile: Profile, **values: Term) -> Theorem:
        """A lemma about a quantity with this profile."""
        bound = self.moment.weakened(profile.at(self.t)).prove(self._where(guard := self._range(profile)))
        always = generalize(self.t, discharge(guard, bound))
        return self.draw.cite(name, always, X=self.quantity, **profile._asdict(), **values)

    def value_at(self, parameter: Term) -> Term:
        return replace(self.moment.value, {self.t: parameter})

    def at(self, parameter: Term) -> Theorem:
        if self.is_fixed:
            return self.moment.prove(self.draw)
        place, t = self.draw.place, self.t
        guards = [ZERO < t if place.prove(ZERO < parameter, DIRECT) else ZERO <= t, *self.moment.needs]
        always = generalize(t, discharged(self.moment.prove(self._where(*guards)), *guards))
        return use(always, [parameter], [place.require(replace(guard, {t: parameter})) for guard in guards])

    def parameters(self, objective: Term | None, *named: Term) -> Iterator[Term]:
        """Where the objective is stationary, the ends of the range, and the claim's own parameters."""
        if self.is_fixed:
            yield self.t
            return
        t, needs = self.t, self.moment.needs
        is_smooth = objective is not None and differentiable(objective, t)
        best = root(derivative(objective, t).slope, t) if objective is not None and is_smooth else None
        sides = (_without_abs(need.args[1] - need.args[0]) for need in needs if need.op == "<=" and t in need.free)
        ends = [end for side in sides if (end := root(side, t)) is not None and end is not ZERO]
        taken = self.quantity.free | self.moment.value.free
        own = [x for x in variables(*named) if x.type == t.type and x not in taken]
        found = ends if best is None else [best, *ends, *(make("min", best, end) for end in ends)]
        for value in (*found, *own):
            if all(self.draw.place.plausible(replace(need, {t: value})) for need in (ZERO <= t, *needs)):
                yield value


def _without_abs(term: Term) -> Term:
    return replace(term, {part: part.args[0] for part in subterms([term]) if part.op == "abs"})


def _values_told(draw: Draw, quantity: Term) -> list[Term]:
    """Parameters at which the facts speak of the quantity, or may speak of its parts."""
    _, scale, plain = draw.affine(quantity)
    own = [factor for fact, factor in told_multiples(draw, plain) if fact.parameter is None]
    factors = own or [sign * factor for factor in scales_told(draw) for sign in (1, -1)]
    return [x for x in dict.fromkeys(cancelled(factor / scale) for factor in factors) if draw.place.prove(ZERO <= x)]


def tilts(draw: Draw, quantity: Term) -> Iterator[Tilt]:
    for fixed in _values_told(draw, quantity):
        yield from (Tilt(draw, quantity, fixed, moment) for moment in islice(moments(draw, fixed * quantity), 1))
    t, general = with_parameter(draw)
    yield from (Tilt(draw, quantity, t, moment) for moment in moments(general.assuming(ZERO < t), t * quantity))


def _step(draw: Draw, small: Term, value: Term, prove: Callable[[], Theorem]) -> Step:
    """The proof gives this bound up to algebra."""
    return Step(value, "<=", lambda: converted(draw.place, small <= value, prove()))


def _levels(profile: Profile, threshold: Term, wanted: Term | None) -> list[Term]:
    """The logarithms in the threshold, and the level that the wanted bound asks for."""
    logs = [part for part in subterms([threshold]) if part.op == "log" and part.free and not part.loose]
    if wanted is None or len(logs) == 1:
        return logs[:1]
    return [tidy(profile.k - logarithm(wanted))]


def _unshared(threshold: Term, wanted: Term | None) -> list[Term]:
    """A parameter that the claim leaves free stands in the bound, or in a threshold that is solved for the bound."""
    if wanted is None:
        return []
    return variables(*(threshold.free - wanted.free if wanted.op == "var" else wanted.free - threshold.free))


def chernoff_bounds(
    draw: Draw, quantity: Term, a: Term, strict: bool, wanted: Term | None
) -> Iterator[tuple[bool, Step]]:
    """On the chance that the quantity is at least a, or above it. With each, whether it is for the strict event."""
    weak = draw.chance(a <= quantity)
    for tilt in tilts(draw, quantity):
        if (profile := tilt.profile()) is not None:
            for level in _levels(profile, a, wanted):
                if draw.place.plausible(both(ZERO <= level, profile.deviation(level) <= a)):
                    name, chance = ("strict-confidence", draw.chance(a < quantity)) if strict else ("confidence", weak)
                    prove = partial(tilt.cite, f"tail/{name}", profile, a=a, L=level)
                    yield strict, _step(draw, chance, exp(tidy(profile.k - level)), prove)
            distance = factored(draw.place, a - profile.m)
            room = factored(draw.place, profile.v + profile.c * distance)
            if draw.place.plausible(both(ZERO <= distance, ZERO < room)):
                exponent = -(distance**2) / (2 * room) if profile.k is ZERO else profile.k - distance**2 / (2 * room)
                yield False, _step(draw, weak, exp(exponent), partial(tilt.cite, "tail/sub-gamma", profile, a=a))
        objective = None if profile else tilt.moment.value - tilt.t * a
        for t in tilt.parameters(objective, *_unshared(a, wanted)):
            yield False, Step(exp(tilt.value_at(t) - t * a), "<=", partial(_at_parameter, tilt, a, t))


def _at_parameter(tilt: Tilt, a: Term, t: Term) -> Theorem:
    return tilt.draw.cite("tail/chernoff", tilt.at(t), X=tilt.quantity, a=a, t=t, v=tilt.value_at(t))


def _mean_at(tilt: Tilt, t: Term) -> Theorem:
    draw, value = tilt.draw, tilt.value_at(t)
    scaled = draw.cite("mgf/mean", tilt.at(t), X=t * tilt.quantity, v=value)
    linear = draw.law.combined(draw.place, draw.function(t * tilt.quantity), [(t, draw.function(tilt.quantity))])
    return deduced(draw.place, draw.mean(tilt.quantity) <= value / t, scaled, linear)


@estimate("E mean")
def mean_of_a_maximum(place: Place, term: Term, up: bool) -> Iterator[Step]:
    law = law_of(term)
    if not up or law is None or not any(part.op in ("sup", "max", "abs") for part in subterms([term])):
        return
    draw = Draw.at(place, law)
    body = draw.body(term)
    for tilt in tilts(draw, body) if draw.affine(body)[2].op in ("sup", "max", "abs") else ():
        if (profile := tilt.profile()) is not None and profile.k is not ZERO:
            yield _step(draw, term, profile.deviation(profile.k), partial(tilt.cite, "mgf/sub-gamma-mean", profile))
        for t in tilt.parameters(None, *place.targets):
            if place.prove(ZERO < t):
                yield Step(tilt.value_at(t) / t, "<=", partial(_mean_at, tilt, t), 1.3)


@move("<=", rank=32, effort=DIRECT)
def by_a_soft_maximum(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The mean of a maximum against a bound with the logarithm of their number."""
    small, large = goal.args
    law = law_of(small)
    if law is None or means_in(law, large) or not any(part.op == "log" for part in subterms([large])):
        return None
    for step in islice(mean_of_a_maximum(place.aiming(goal), small, True), MOST):
        if place.plausible(step.new <= large) and (closed := place.prove(step.new <= large, DIRECT)):
            return (found := step.prove()) and chained(found, closed)
    return None
