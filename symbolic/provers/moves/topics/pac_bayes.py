"""PAC-Bayes bounds: goals with the divergence of the posterior from a prior, in the mean and in probability.

One that is linear in the divergence and in the posterior's means comes down to an exponential moment of each fixed
hypothesis. Any other event is shown to lie within the failure of a standard bound.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from symbolic.kernel.logic import assume, discharge, generalize, law, logic, use
from symbolic.kernel.sums import Sums, algebra
from symbolic.kernel.terms import ONE, ZERO, Term, conjuncts, eq, make, negation, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import exp, indicator, log, reals, sqrt
from symbolic.language.probability import H, loss
from symbolic.numerics.polynomials import plus, times, variables
from symbolic.provers.context import gap
from symbolic.provers.moves.citing import scalar_rule
from symbolic.provers.moves.closing import by_scalars, facts_on, rearranged
from symbolic.provers.moves.estimates import oriented, steps
from symbolic.provers.moves.index import lemma
from symbolic.provers.moves.linearity import gathered
from symbolic.provers.moves.matches import applied
from symbolic.provers.moves.normal import polynomial
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT, head, move
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.chances import Draw, cite, converted, deduced, means_in, opposite, tidy
from symbolic.provers.moves.topics.divergences.binary import arguments
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.settings.setting import Setting, abstracted
from symbolic.provers.moves.topics.solving import cancelled, solved_for
from symbolic.provers.steps.arithmetic import atoms, by_intervals
from symbolic.provers.steps.matching import Match
from symbolic.provers.steps.rewriting import chained, transitive

_x, _y = reals("x y")


class Prior(NamedTuple):
    """`divergence` is that of the law of the hypothesis given the sample from the table."""

    setting: Setting
    divergence: Term

    @property
    def table(self) -> Term:
        return self.divergence.args[2]

    @property
    def posterior(self) -> Weighted:
        return Weighted(self.divergence.args[0])


class Linear(NamedTuple):
    """A term is `scale*(divergence + room - mean)`, for a score of a sample and a hypothesis."""

    scale: Term
    score: Term
    room: Term


def _prior_in(draw: Draw, term: Term) -> Prior | None:
    """If the term has one such divergence at the draw's outcome, from a table that does not depend on that."""
    found = {part for part in subterms([term]) if head(part) == "KL" and not part.loose and draw.varies(part)}
    if len(found) != 1 or not isinstance(draw.law, Weighted):
        return None
    prior = Prior(Setting(draw.law.weight, draw.law.weight), found.pop())
    weight, S, W = prior.divergence.args[0], prior.setting.S(draw.outcome), prior.setting.W(draw.outcome)
    fits = head(weight) == "given" and weight.args == (draw.law.weight, draw.function(S), S)
    return prior if fits and prior.divergence.args[1] is draw.function(W) and not draw.varies(prior.table) else None


def _sample_in(place: Place, goal: Term) -> tuple[Draw, Prior] | None:
    """For a goal at one outcome. The draw has that outcome, and stays at this place."""
    for atom in atoms(goal) if loss in goal.free else ():
        weight = atom.args[0] if head(atom) == "KL" else atom
        if head(weight) == "given" and head(weight.args[0]) == "standard" and weight.args[2].op == "fst":
            draw = Draw(place, Weighted(weight.args[0]), weight.args[2].args[0], place)
            if draw.outcome.op == "var" and (prior := _prior_in(draw, goal)):
                return draw, prior
    return None


def _standard_draw(place: Place, term: Term) -> Draw | None:
    if not (head(term) == "E" and head(term.args[0]) == "standard"):
        return None
    return Draw.at(place, Weighted(term.args[0]))


def _linear(place: Place, setting: Setting, term: Term, divergence: Term, weighted: Weighted) -> Linear | None:
    parts = polynomial(term, lambda part: divergence in atoms(part))
    if parts.keys() != {(), (divergence,)}:
        return None
    scale, (o, _) = parts[divergence,], weighted.inside(place)
    means = gathered(parts[()], weighted)
    body = plus([times([cancelled(-c / scale), f(o)]) for c, f in means.parts])
    score = abstracted(body, o, setting.S(o), setting.W(o))
    if score is None or not means.parts or means_in(weighted, scale, *(c for c, _ in means.parts)):
        return None
    return Linear(scale, score, cancelled(means.rest / scale))


def _cite(draw: Draw, prior: Prior, name: str, score: Term, *facts: Theorem, **values: Term) -> Theorem:
    S, W = (draw.function(part(draw.outcome)) for part in (prior.setting.S, prior.setting.W))
    return cite(
        draw.place, f"pac-bayes/{name}", *facts, mu=prior.setting.weight, X=S, V=W, q=prior.table, F=score, **values
    )


def _about_logs(draw: Draw, goal: Term) -> Theorem | None:
    place = draw.place
    signs = [place.require(ZERO < part.args[0]) for part in _levels(draw, goal)]
    return place.attempt(partial(deduced, place, goal, *signs)) if place.plausible(goal) else None


def _each_moment(draw: Draw, prior: Prior, score: Term, level: Term, effort: int) -> Theorem:
    """That of the score is at most `exp(level)`, for every hypothesis. Often the level 0 serves, and is easier."""
    w, inner = draw.place.point(H)
    moment = draw.mean(exp(score(prior.setting.S(draw.outcome), w)))
    if level is not ZERO and inner.plausible(moment <= 1) and (rest := _about_logs(draw, ZERO <= level)):
        larger = next(slopes(inner, exp(ZERO), 0)).carry(rest)
        return generalize(w, chained(inner.require(moment <= exp(ZERO), effort), larger))
    return generalize(w, inner.require(moment <= exp(level), effort))


def _scaled(place: Place, fact: Theorem, scale: Term) -> Theorem:
    return next(slopes(place, fact.conclusion.args[0] * scale, 0)).carry(fact)


def _by_moments(draw: Draw, prior: Prior, goal: Term, mean: Term, effort: int) -> Theorem | None:
    place = draw.place
    found = _linear(place, prior.setting, gap(goal), mean, Weighted(prior.setting.weight))
    if not found or not place.prove(ZERO < found.scale, DIRECT):
        return None
    moments = _each_moment(draw, prior, found.score, found.room, effort)
    bound = _cite(draw, prior, "general-mean", found.score, moments, B=exp(found.room))
    small = converted(place, bound.conclusion.args[0] <= mean + found.room, bound, use(law("log-exp"), [found.room]))
    return converted(place, goal, _scaled(place, small, found.scale))


def _scores(draw: Draw, prior: Prior, terms: Iterable[Term]) -> Iterator[Term]:
    """Those of which the terms have the exponential moment under the prior."""
    w, _ = draw.inside.point(H)
    for moment in means_in(Weighted(prior.table), *terms):
        if (body := moment.args[1](w)).op == "exp":
            score = abstracted(body.args[0], draw.outcome, prior.setting.S(draw.outcome), w)
            yield from [] if score is None else [score]


def _closed(place: Place, goal: Term, divergence: Term, bound: Theorem) -> Theorem | None:
    """From a change of measure, perhaps after one more step such as Jensen's inequality."""
    parts = polynomial(gap(goal), lambda part: divergence in atoms(part))
    if parts.keys() == {(), (divergence,)}:
        scaled = _scaled(place, bound, parts[divergence,])
        if found := rearranged(place, goal, scaled):
            return found
        for step in steps(place.aiming(goal), goal.args[0], True):
            if (rest := rearranged(place, step.new <= goal.args[1], scaled)) and (first := step.prove()):
                return chained(first, rest)
    return place.attempt(partial(deduced, place, goal, bound))


def _by_own_moment(draw: Draw, prior: Prior, goal: Term, mean: Term) -> Theorem | None:
    for score in _scores(draw, prior, map(draw.body, means_in(draw.law, goal))):
        both = _cite(draw, prior, "change-of-measure-mean", score)
        for part in conjuncts(both.conclusion)[-2:]:
            is_written = {*atoms(part.args[1])} <= {*atoms(goal)}
            if is_written and (found := _closed(draw.place, goal, mean, logic(part, [both]))):
                return found
    return None


@move("<=", rank=30, effort=DIRECT)
def in_the_mean(place: Place, goal: Term, effort: int) -> Theorem | None:
    for mean in atoms(goal) if loss in goal.free else ():
        draw = _standard_draw(place, mean)
        if draw and head(draw.body(mean)) == "KL" and (prior := _prior_in(draw, draw.body(mean))):
            return _by_own_moment(draw, prior, goal, mean) or _by_moments(draw, prior, goal, mean, effort)
    return None


@move("<=", rank=29, effort=DIRECT)
def at_one_sample(place: Place, goal: Term, effort: int) -> Theorem | None:
    if not (at := _sample_in(place, goal)):
        return None
    draw, prior = at
    for score in _scores(draw, prior, [goal]):
        bound = _cite(draw, prior, "change-of-measure", score, v=draw.outcome)
        if found := _closed(place, goal, prior.divergence, bound):
            return found
    return None


class Cover(NamedTuple):
    """A bound on the chance of a wider event, and the proof that the goal's event implies that one."""

    bound: Theorem
    inclusion: Theorem


def _linear_cover(draw: Draw, prior: Prior, fails: Term, delta: Term, effort: int) -> Cover | None:
    found = _linear(draw.inside, prior.setting, -gap(fails), prior.divergence, prior.posterior)
    if not found or any(map(draw.varies, found)) or not draw.place.prove(ZERO < found.scale, DIRECT):
        return None
    level = found.room + log(delta)
    moments = _each_moment(draw, prior, found.score, level, effort)
    bound = _cite(draw, prior, "tail", found.score, moments, B=exp(level), c=found.room)
    same = applied(draw.place, scalar_rule(eq(exp(_x + log(_y)) / exp(_x), _y), ZERO < _y), x=found.room, y=delta)
    wider, inside = draw.body(bound.conclusion.args[0]).args[0], draw.inside.assuming(fails)
    reached = converted(inside, wider, _scaled(inside, oriented(assume(fails), 0), 1 / found.scale))
    return Cover(transitive(bound, same), discharge(fails, reached))


def _standard_bounds(draw: Draw, event: Term) -> list[tuple[str, dict[str, Term]]]:
    """Those that have the event's form, with their parameters."""
    heads = {head(part) for part in subterms([event]) if draw.varies(part)}
    suffix = "-reached" if event.op == "<=" else ""
    if "kl_inverse" in heads or "log" in heads:
        return [("kl-inverse" if "kl_inverse" in heads else f"kl{suffix}", {})]
    if "exp" in heads:
        return [("catoni", {"c": x}) for x in variables(event) if x.type == REAL]
    return [(f"mcallester{suffix}", {}), ("fast-rate", {})]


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


def _levels(draw: Draw, event: Term) -> list[Term]:
    """Its logarithms that do not vary."""
    return [part for part in subterms([event]) if part.op == "log" and not part.loose and not draw.varies(part)]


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
    (level,), own = _levels(draw, wider), _levels(draw, fails)
    order = filter(None, [_about_logs(draw, level <= plus(own))] if own != [level] else [])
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


def _related(draw: Draw, own: Term, fails: Term, cover: Cover) -> Theorem:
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


@move("<=", rank=30, effort=DIRECT)
def in_probability(place: Place, goal: Term, effort: int) -> Theorem | None:
    for chance in atoms(goal) if loss in goal.free else ():
        draw = _standard_draw(place, chance)
        own = draw.event(chance) if draw else None
        if draw is None or own is None or own.op not in ("<", "<="):
            continue
        if (prior := _prior_in(draw, own)) and (solved := solved_for(goal, chance)):
            fails, delta = (own, solved[1]) if solved[0] else (opposite(own), tidy(1 - solved[1]))
            for way in (_linear_cover, _standard_cover):
                if cover := place.attempt(partial(way, draw, prior, fails, delta, effort)):
                    return converted(place, goal, _related(draw, own, fails, cover), cover.bound)
    return None
