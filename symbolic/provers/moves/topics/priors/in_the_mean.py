"""PAC-Bayes bounds in the mean, and the change of measure at one sample."""

from collections.abc import Iterable, Iterator
from functools import partial

from symbolic.kernel.logic import law, logic, use
from symbolic.kernel.terms import ZERO, Term, conjuncts, replace
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp
from symbolic.language.probability import H, loss
from symbolic.provers.context import gap
from symbolic.provers.moves.closing import rearranged
from symbolic.provers.moves.estimates import steps
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import polynomial
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, SHORT, head, move
from symbolic.provers.moves.topics.chances import Draw, converted, deduced, means_in
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.information.quantities import I
from symbolic.provers.moves.topics.priors.linear import (
    Prior,
    cite_general,
    each_moment,
    linear_in,
    prior_in,
    scaled,
    standard_draw,
)
from symbolic.provers.moves.topics.settings.setting import abstracted
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import chained


def _by_moments(draw: Draw, prior: Prior, goal: Term, mean: Term, effort: int) -> Theorem | None:
    place = draw.place
    found = linear_in(place, prior.setting, gap(goal), mean, Weighted(prior.setting.weight))
    if not found or not place.prove(ZERO < found.scale, DIRECT):
        return None
    moments = each_moment(draw, prior.setting, found.score, found.room, effort)
    bound = cite_general(draw, prior, "general-mean", found.score, moments, B=exp(found.room))
    small = converted(place, bound.conclusion.args[0] <= mean + found.room, bound, use(law("log-exp"), [found.room]))
    return converted(place, goal, scaled(place, small, found.scale))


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
        multiple = scaled(place, bound, parts[divergence,])
        if found := rearranged(place, goal, multiple):
            return found
        for step in steps(place.aiming(goal), goal.args[0], True):
            if (rest := rearranged(place, step.new <= goal.args[1], multiple)) and (first := step.prove()):
                return chained(first, rest)
    return place.attempt(partial(deduced, place, goal, bound))


def _by_own_moment(draw: Draw, prior: Prior, goal: Term, mean: Term) -> Theorem | None:
    for score in _scores(draw, prior, map(draw.body, means_in(draw.law, goal))):
        both = cite_general(draw, prior, "change-of-measure-mean", score)
        for part in conjuncts(both.conclusion)[-2:]:
            is_written = {*atoms(part.args[1])} <= {*atoms(goal)}
            if is_written and (found := _closed(draw.place, goal, mean, logic(part, [both]))):
                return found
    return None


def _by_information(draw: Draw, prior: Prior, goal: Term, mean: Term, effort: int) -> Theorem | None:
    """The mean divergence is at least the information in the sample."""
    place = draw.place
    S, W = (draw.function(part(draw.outcome)) for part in (prior.setting.S, prior.setting.W))
    information = I(prior.setting.weight, W, S)
    small, large = goal.args[0], replace(goal.args[1], {mean: information})
    if large is goal.args[1] or not (first := deepening(place, small <= large, effort)):
        return None
    return chained(first, deduced(place, large <= goal.args[1], place.require(information <= mean, SHORT)))


@move("<=", rank=30, effort=DIRECT)
def in_the_mean(place: Place, goal: Term, effort: int) -> Theorem | None:
    for mean in atoms(goal) if loss in goal.free else ():
        draw = standard_draw(place, mean)
        if draw and head(draw.body(mean)) == "KL" and (prior := prior_in(draw, draw.body(mean))):
            found = _by_own_moment(draw, prior, goal, mean) or _by_moments(draw, prior, goal, mean, effort)
            return found or _by_information(draw, prior, goal, mean, effort)
    return None


def _sample_in(place: Place, goal: Term) -> tuple[Draw, Prior] | None:
    """For a goal at one outcome. The draw has that outcome, and stays at this place."""
    for atom in atoms(goal) if loss in goal.free else ():
        weight = atom.args[0] if head(atom) == "KL" else atom
        if head(weight) == "given" and head(weight.args[0]) == "standard" and weight.args[2].op == "fst":
            draw = Draw(place, Weighted(weight.args[0]), weight.args[2].args[0], place)
            if draw.outcome.op == "var" and (prior := prior_in(draw, goal)):
                return draw, prior
    return None


@move("<=", rank=29, effort=DIRECT)
def at_one_sample(place: Place, goal: Term, effort: int) -> Theorem | None:
    if not (at := _sample_in(place, goal)):
        return None
    draw, prior = at
    for score in _scores(draw, prior, [goal]):
        bound = cite_general(draw, prior, "change-of-measure", score, v=draw.outcome)
        if found := _closed(place, goal, prior.divergence, bound):
            return found
    return None
