"""PAC-Bayes bounds in probability. An event that is not linear must lie within the failure of a standard bound."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from symbolic.kernel.logic import assume, discharge, generalize, logic, use
from symbolic.kernel.sums import Sums, algebra
from symbolic.kernel.terms import ONE, ZERO, Term, eq, make, negation, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import exp, indicator, log, reals, sqrt
from symbolic.language.probability import loss
from symbolic.numerics.polynomials import plus, variables
from symbolic.provers.context import gap
from symbolic.provers.moves.citing import scalar_rule
from symbolic.provers.moves.closing import by_scalars, facts_on
from symbolic.provers.moves.estimates import oriented
from symbolic.provers.moves.index import lemma
from symbolic.provers.moves.matches import applied
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT, head, move
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.chances import Draw, cite, converted, means_in, opposite, tidy
from symbolic.provers.moves.topics.divergences.binary import arguments
from symbolic.provers.moves.topics.events import complement, union_bound
from symbolic.provers.moves.topics.priors.linear import (
    Prior,
    about_logs,
    cite_general,
    each_moment,
    levels,
    linear_in,
    prior_in,
    scaled,
    standard_draw,
)
from symbolic.provers.moves.topics.solving import solved_for
from symbolic.provers.steps.arithmetic import atoms, by_intervals
from symbolic.provers.steps.matching import Match
from symbolic.provers.steps.rewriting import transitive

_x, _y = reals("x y")


class Cover(NamedTuple):
    """A bound on the chance of a wider event, and the proof that the goal's event implies that one."""

    bound: Theorem
    inclusion: Theorem


def _linear_cover(draw: Draw, prior: Prior, fails: Term, delta: Term, effort: int) -> Cover | None:
    found = linear_in(draw.inside, prior.setting, -gap(fails), prior.divergence, prior.posterior)
    if not found or any(map(draw.varies, found)) or not draw.place.prove(ZERO < found.scale, DIRECT):
        return None
    level = found.room + log(delta)
    moments = each_moment(draw, prior.setting, found.score, level, effort)
    bound = cite_general(draw, prior, "tail", found.score, moments, B=exp(level), c=found.room)
    same = applied(draw.place, scalar_rule(eq(exp(_x + log(_y)) / exp(_x), _y), ZERO < _y), x=found.room, y=delta)
    wider, inside = draw.body(bound.conclusion.args[0]).args[0], draw.inside.assuming(fails)
    reached = converted(inside, wider, scaled(inside, oriented(assume(fails), 0), 1 / found.scale))
    return Cover(transitive(bound, same), discharge(fails, reached))


def _standard_bounds(draw: Draw, event: Term) -> list[tuple[str, dict[str, Term]]]:
    """Those that have the event's form, with their parameters."""
    heads = {head(part) for part in subterms([event]) if draw.varies(part)}
    suffix = "-reached" if event.op == "<=" else ""
    if "kl_inverse" in heads or "log" in heads:
        return [("kl-inverse" if "kl_inverse" in heads else f"kl{suffix}", {})]
    if "exp" in heads:
        return [("catoni", {"c": x}) for x in variables(event) if x.type == REAL]
    return [] if heads.isdisjoint(("sqrt", "^")) else [(f"mcallester{suffix}", {}), ("fast-rate", {})]


def _gaps(draw: Draw, prior: Prior, event: Term) -> Iterator[Theorem]:
    """The posterior's mean of a difference of the risks is the difference of their means."""
    inner = Draw.at(draw.inside, prior.posterior)
    true, fitted = map(inner.mean, prior.setting.risks(inner.outcome))
    key = Sums().key
    for mean, difference in product(means_in(prior.posterior, event), (true - fitted, fitted - true)):
        if key(mean) == key(difference):
            yield algebra(eq(mean, difference))


def _in_general(place: Place, goal: Term, facts: list[Theorem], hidden: list[Term], effort: int) -> Theorem | None:
    """By the scalar prover, with a variable for each of the hidden terms."""
    names = {}
    for term in hidden:
        names[term], place = place.point(REAL)
    general = {replace(fact.conclusion, names): fact for fact in facts}
    if not (found := by_scalars(place, replace(goal, names), [*map(assume, general)], effort)):
        return None
    found = discharged(found, *general)
    for term, name in names.items():
        found = use(generalize(name, found), [term])
    return use(found, facts=[*general.values()])


def _rooted(place: Place, holds: Theorem, root: Term, facts: list[Theorem], hidden: list[Term]) -> list[Theorem]:
    """From McAllester's bound on a square, the two on its base by this root, if that is large enough."""
    op, square = holds.conclusion.op, holds.conclusion.args[0].args[1]
    if not (found := _in_general(place, make(op, square, root.args[0]), facts, hidden, DIRECT)):
        return []
    rules = (scalar_rule(make(op, side, sqrt(_y)), make(op, _x**2, _y)) for side in (_x, -_x))
    return [use(rule.theorem, [square.args[0], root.args[0]], [found]) for rule in rules]


def _inclusion(draw: Draw, prior: Prior, name: str, fails: Term, wider: Term, effort: int) -> Theorem | None:
    """The scalar prover is not shown the logarithms and the `kl` that the two events share."""
    place, holds = draw.inside, assume(opposite(wider))
    (level,), own = levels(draw, wider), levels(draw, fails)
    order = filter(None, [about_logs(draw, level <= plus(own))] if own != [level] else [])
    parts = [part for part in subterms([fails]) if not part.loose and draw.varies(part)]
    hidden = [*dict.fromkeys([*filter(arguments, parts), level, *own])]
    facts = [*facts_on(place, [fails, wider], [holds], reach=1), *order]
    roots = [part for part in parts if part.op == "sqrt"]
    if name.startswith("mcallester") and len(roots) == 1:
        facts, hidden = _rooted(place, holds, roots[0], facts, hidden), roots
    found = _in_general(place, opposite(fails), [*facts, *_gaps(draw, prior, fails)], hidden, effort)
    return found and discharge(holds.conclusion, found)


def _standard_cover(draw: Draw, prior: Prior, fails: Term, delta: Term, effort: int) -> Cover | None:
    for name, parameters in _standard_bounds(draw, fails):
        values = {**prior.setting.values, "loss": loss, "prior": prior.table, "delta": delta, **parameters}
        match = Match(lemma(f"pac-bayes/{name}")(**values))
        wider = draw.body(match.filled(match.shape.parts[0]).args[0]).args[0]
        if found := _inclusion(draw, prior, name, fails, wider, effort):
            return Cover(cite(draw.place, f"pac-bayes/{name}", **values), found)
    return None


def related(draw: Draw, own: Term, fails: Term, cover: Cover) -> Theorem:
    """The chances of the goal's event and of the wider one. The first is `fails`, or its opposite."""
    wider = draw.body(cover.bound.conclusion.args[0]).args[0]

    def pointwise(goal: Term) -> Theorem:
        cases = []
        for first, second in product(*((event, negation(event)) for event in (own, wider))):
            facts = [assume(first), assume(second)]
            values = [branch(indicator(event), fact) for event, fact in zip((own, wider), facts, strict=True)]
            shown = by_intervals(goal, values) or logic(goal, [cover.inclusion, *facts])
            cases.append(discharged(shown, first, second))
        return logic(goal, cases)

    others = [(-ONE, indicator(own))] if own is fails else [(ONE, indicator(own)), (-ONE, ONE)]
    return draw.averaged([(ONE, indicator(wider)), *others], pointwise)


def _on_either_side(draw: Draw, goal: Term, own: Term, fails: Term, delta: Term) -> Theorem | None:
    """A size is large only if the term or its negative is, and each takes half of the bound."""
    sizes = [part for part in subterms([fails.args[1]]) if part.op == "abs" and not part.loose]
    if len(sizes) != 1:
        return None
    sides = [replace(fails, {sizes[0]: term}) for term in (sizes[0].args[0], -sizes[0].args[0])]
    facts = [draw.place.require(draw.chance(side) <= delta / 2) for side in sides]
    facts += [union_bound(draw, fails, sides), *([] if own is fails else [complement(draw, own)])]
    return converted(draw.place, goal, *facts)


@move("<=", rank=30, effort=DIRECT)
def in_probability(place: Place, goal: Term, effort: int) -> Theorem | None:
    for chance in atoms(goal) if loss in goal.free else ():
        draw = standard_draw(place, chance)
        own = draw.event(chance) if draw else None
        if draw is None or own is None or own.op not in ("<", "<="):
            continue
        prior = prior_in(draw, own) if means_in(draw.law, goal) == [chance] else None
        if prior and (solved := solved_for(goal, chance)):
            fails, delta = (own, solved[1]) if solved[0] else (opposite(own), tidy(1 - solved[1]))
            for way in (_linear_cover, _standard_cover):
                if cover := place.attempt(partial(way, draw, prior, fails, delta, effort)):
                    return converted(place, goal, related(draw, own, fails, cover), cover.bound)
            return _on_either_side(draw, goal, own, fails, delta)
    return None
