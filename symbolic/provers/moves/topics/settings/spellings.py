"""Writes the expected gap so that it fits the goal's measure of dependence, which then bounds it by general means."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from symbolic.kernel.sums import Sums, algebra
from symbolic.kernel.terms import FALSE, TRUE, ZERO, Term, eq, fn, fresh, negation, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import indicator, total
from symbolic.language.probability import N, loss, size
from symbolic.numerics.polynomials import variables
from symbolic.provers.moves.linearity import gathered
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, head, move
from symbolic.provers.moves.topics.cases import after
from symbolic.provers.moves.topics.chances import cite, converted
from symbolic.provers.moves.topics.divergences.reading import HEADS, divergences
from symbolic.provers.moves.topics.finite import Sum, Weighted
from symbolic.provers.moves.topics.information.comparing import from_both_signs
from symbolic.provers.moves.topics.information.quantities import GIVEN, quantity
from symbolic.provers.moves.topics.settings.setting import Setting, settings_in
from symbolic.provers.moves.topics.solving import cancelled
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import chained, congruent, transitive

_MEASURES = ("I", *HEADS.split())


class Part(NamedTuple):
    """The whole sample or one example, and the risk of a hypothesis on it. Both are functions of outcomes."""

    seen: Term
    risk: Term
    position: Term | None


def _part(setting: Setting, i: Term | None) -> Part:
    o = setting.outcome
    v = fresh("v", o.type, [o, setting.weight])
    seen, risk = (
        (setting.S(o), setting.risks(o)[1]) if i is None else (setting.S(o)(i), loss(setting.W(o), setting.S(o)(i)))
    )
    return Part(fn(o, seen), fn(v, fn(o, replace(risk, {setting.W(o): setting.W(v)}))), i)


def _gap(setting: Setting, part: Part) -> Term:
    o = setting.outcome
    return setting.mean(o, setting.risks(o)[0] - part.risk(o, o))


def _by_a_bit(setting: Setting, i: Term, measure: Term) -> Term | None:
    """With the unused example for the population. One column serves alone, since the pair's order is fair."""
    o = setting.outcome
    two, bit, W = setting.T(o)(i), setting.J(o)(i), setting.W(o)
    told = {*subterms(side(o) for part in subterms([measure]) if head(part) == "I" for side in part.args[1:])}
    if bit not in told:
        return None
    columns = [column for column in (FALSE, TRUE) if loss(W, two(column)) in told]
    if len(columns) != 1:
        return setting.mean(o, loss(W, two(negation(bit))) - loss(W, setting.S(o)(i)))
    sign = 2 * indicator(bit) - 1 if columns[0] is FALSE else 1 - 2 * indicator(bit)
    return 2 * setting.mean(o, sign * loss(W, two(columns[0])))


def _by_all_bits(setting: Setting, measure: Term) -> Term | None:
    o, i = setting.outcome, fresh("i", N, [measure])
    if not (own := quantity(measure)) or setting.J(o) not in (own.first(o), own.second(o)):
        return None
    held_out = total(i, loss(setting.W(o), setting.T(o)(i, negation(setting.J(o)(i))))) / size(N)
    return setting.mean(o, held_out - setting.risks(o)[1])


def _given_the_part(place: Place, setting: Setting, part: Part) -> Theorem:
    """The gap is the mean of the risk under the hypothesis's own law, less that under its law given the part."""
    law = Weighted(setting.weight)
    o, inner = inside = law.inside(place)
    v = inner.point(o.type)[0]
    posterior = Weighted(GIVEN(setting.weight, part.seen, part.seen(o)))
    own, fixed = fn(v, part.risk(v, v)), fn(v, part.risk(v, o))
    same = law.compared(place, inside, inner.require(eq(posterior.of(own), posterior.of(fixed))))
    tower = cite(place, "tower", mu=setting.weight, G=part.seen, f=own)
    apart = place.require(eq(setting.mean(v, setting.mean(o, fixed(v))), setting.mean(o, setting.risks(o)[0])))
    spelled = setting.mean(o, law.of(fixed) - posterior.of(fixed))
    return converted(place, eq(_gap(setting, part), spelled), same, tower, apart)


def _spelled(place: Place, setting: Setting, part: Part, measure: Term) -> Theorem | None:
    """`gap = other`, to suit one information, one divergence, or the mean of a function of one."""
    o, gap = setting.outcome, _gap(setting, part)
    if setting.is_super:
        new = _by_all_bits(setting, measure) if part.position is None else _by_a_bit(setting, part.position, measure)
        if new is not None:
            return place.require(eq(gap, new))
    if head(measure) == "E" and measure.args[0] is setting.weight:
        if head(measure.args[1](o)) == "KL":  # Its mean is at least an information, which has its own bounds.
            return None
        laws = (each.term for each in divergences([measure.args[1](o)]) if head(each.term) != "I")
        is_posterior = GIVEN(setting.weight, part.seen, part.seen(o)) in subterms(laws)
        return _given_the_part(place, setting, part) if is_posterior else None
    if any(each.kind != "KL" for each in divergences([measure])):
        v = fresh("v", o.type, [o, setting.weight])
        apart = setting.mean(v, setting.mean(o, part.risk(v, o)))
        return place.require(eq(gap, apart - setting.mean(o, part.risk(o, o))))
    return None


def _on_average(place: Place, setting: Setting, measure: Term) -> Theorem | None:
    """For a sum over the positions."""
    i, inner = inside = Sum(N).inside(place)
    found = (_spelled(inner, setting, _part(setting, i), each) for each in atoms(measure.args[0](i)))
    if not (each := next(filter(None, found), None)):
        return None
    average = congruent(total(i, each.conclusion.args[0]) / size(N), {0: Sum(N).compared(place, inside, each)})
    return transitive(converted(place, eq(_gap(setting, _part(setting, None)), average.conclusion.args[0])), average)


def _for_measure(place: Place, setting: Setting, part: Part, measure: Term) -> Theorem | None:
    if measure.op == "sum" and measure.args[0].type.parts[0] == N:
        return _on_average(place, setting, measure) if part.position is None else None
    return _spelled(place, setting, part, measure)


def _has_measure(term: Term) -> bool:
    return any(head(part) in _MEASURES for part in subterms([term]))


def _gaps_in(setting: Setting, term: Term) -> Iterator[tuple[Term, Part, bool]]:
    """Each with whether it is written as the gap's negative."""
    key = Sums().key
    written = [t for t in subterms([term]) if t.type == REAL and not t.loose and (t.op == "-" or head(t) == "E")]
    for part in (_part(setting, i) for i in (None, *(x for x in variables(term) if x.type == N))):
        signs = {key(_gap(setting, part)): False, key(-_gap(setting, part)): True}
        yield from ((t, part, signs[key(t)]) for t in written if key(t) in signs)


@move("<=", rank=32, effort=DIRECT)
def as_the_bound_needs(place: Place, goal: Term, effort: int) -> Theorem | None:
    small, large = goal.args
    settings = settings_in([goal]) if loss in small.free and _has_measure(large) else []
    if len(settings) != 1 or any(head(part) in ("given", "log", "exp", "^", "if") for part in subterms([small])):
        return None
    for old, part, is_negative in islice(_gaps_in(settings[0], small), 1):
        for measure in atoms(large):
            find = partial(_for_measure, place, settings[0], part, measure)
            if same := place.remembered(("spelled", part, measure), partial(place.attempt, find)):
                new = same.conclusion.args[1]
                equation = algebra(eq(old, -new if is_negative else new), same)
                prove = partial(after, place, equation=equation, effort=effort)
                return prove(goal) if quantity(measure) else from_both_signs(place, goal, prove)
    return None


@move("<=", rank=30, effort=DIRECT)
def with_the_root_inside(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The root of an average of informations is at least the average of their roots, which the gap's bounds have."""
    small, large = goal.args
    if large.op != "sqrt" or loss not in small.free or _has_measure(small) or not _has_measure(large):
        return None
    i, inside = fresh("i", N, [goal]), gathered(large.args[0], Sum(N))
    if inside.rest is not ZERO or len(inside.parts) != 1 or not quantity((only := inside.parts[0])[1](i)):
        return None
    concave = cite(place, "gap/mean-of-roots", phi=fn(i, cancelled(size(N) * only[0]) * only[1](i)))
    average = next(slopes(place, concave.conclusion.args[0] / size(N), 0)).carry(concave)
    roots = average.conclusion.args[0]
    first = deepening(place, small <= roots, effort) if place.plausible(small <= roots) else None
    return first and chained(first, converted(place, roots <= large, average))
