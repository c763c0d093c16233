"""PAC-Bayes bounds: goals with the divergence of the posterior from a prior, in the mean and in probability.

One that is linear in the divergence and in the posterior's means comes down to an exponential moment of each fixed
hypothesis. Any other event is shown to lie within the failure of a standard bound.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from symbolic.kernel.logic import assume, discharge, generalize, law, logic, use
from symbolic.kernel.sums import Sums, algebra
from symbolic.kernel.terms import ONE, ZERO, Term, eq, negation, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import exp, indicator
from symbolic.language.probability import H, loss
from symbolic.numerics.polynomials import variables
from symbolic.provers.context import gap
from symbolic.provers.moves.closing import by_scalars, facts_on
from symbolic.provers.moves.estimates import oriented
from symbolic.provers.moves.index import lemma
from symbolic.provers.moves.linearity import gathered
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT, head, move
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.chances import Draw, cite, converted, means_in, opposite, tidy
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.settings.setting import Setting, abstracted
from symbolic.provers.moves.topics.solving import factored, solved_for
from symbolic.provers.steps.arithmetic import atoms, by_intervals
from symbolic.provers.steps.matching import Match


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


def _standard_draw(place: Place, term: Term) -> Draw | None:
    if not (head(term) == "E" and head(term.args[0]) == "standard"):
        return None
    return Draw.at(place, Weighted(term.args[0]))


def _linear(place: Place, setting: Setting, term: Term, divergence: Term, weighted: Weighted) -> Linear | None:
    parts = tidied(polynomial(term, lambda part: divergence in atoms(part)))
    if parts.keys() != {(), (divergence,)}:
        return None
    scale, (o, _) = factored(place, parts[divergence,]), weighted.inside(place)
    means = gathered(parts[()], weighted)
    score = abstracted(-means.at(o) / scale, o, setting.S(o), setting.W(o))
    if score is None or not means.parts or means_in(weighted, scale, *(c for c, _ in means.parts)):
        return None
    return Linear(scale, score, factored(place, means.rest / scale))


def _by_moments(draw: Draw, prior: Prior, name: str, score: Term, bound: Term, effort: int, **values: Term) -> Theorem:
    """`library/pac-bayes/name`, once the moment of each hypothesis is shown to be within the bound."""
    w, inner = draw.place.point(H)
    S, W = prior.setting.S(draw.outcome), prior.setting.W(draw.outcome)
    moment = generalize(w, inner.require(draw.mean(exp(score(S, w))) <= bound, effort))
    values |= {"mu": prior.setting.weight, "X": draw.function(S), "V": draw.function(W), "q": prior.table}
    return cite(draw.place, f"pac-bayes/{name}", moment, F=score, B=bound, **values)


def _scaled(place: Place, fact: Theorem, scale: Term) -> Theorem:
    return next(slopes(place, fact.conclusion.args[0] * scale, 0)).carry(fact)


@move("<=", rank=30, effort=DIRECT)
def in_the_mean(place: Place, goal: Term, effort: int) -> Theorem | None:
    for mean in atoms(goal) if loss in goal.free else ():
        draw = _standard_draw(place, mean)
        prior = _prior_in(draw, draw.body(mean)) if draw and head(draw.body(mean)) == "KL" else None
        found = draw and prior and _linear(place, prior.setting, gap(goal), mean, Weighted(mean.args[0]))
        if draw and prior and found and place.prove(ZERO < found.scale, DIRECT):
            bound = _by_moments(draw, prior, "general-mean", found.score, exp(found.room), effort)
            small = converted(place, bound.conclusion.args[0] <= mean + found.room, bound, _log_exp(found.room))
            return converted(place, goal, _scaled(place, small, found.scale))
    return None


def _log_exp(term: Term) -> Theorem:
    return use(law("log-exp"), [term])


class Cover(NamedTuple):
    """A bound on the chance of a wider event, and the proof that the goal's event implies that one."""

    bound: Theorem
    inclusion: Theorem


def _linear_cover(draw: Draw, prior: Prior, fails: Term, delta: Term, effort: int) -> Cover | None:
    found = _linear(draw.inside, prior.setting, -gap(fails), prior.divergence, prior.posterior)
    if not found or any(map(draw.varies, found)) or not draw.place.prove(ZERO < found.scale, DIRECT):
        return None
    bound = _by_moments(draw, prior, "tail", found.score, delta * exp(found.room), effort, c=found.room)
    wider, inside = draw.body(bound.conclusion.args[0]).args[0], draw.inside.assuming(fails)
    reached = converted(inside, wider, _scaled(inside, oriented(assume(fails), 0), 1 / found.scale))
    return Cover(converted(draw.place, draw.chance(wider) <= delta, bound), discharge(fails, reached))


def _standard_bounds(draw: Draw, event: Term) -> list[tuple[str, dict[str, Term]]]:
    """Those that have the event's form, with their parameters."""
    heads = {head(part) for part in subterms([event]) if draw.varies(part)}
    if "kl_inverse" in heads or "log" in heads:
        return [("kl-inverse" if "kl_inverse" in heads else "kl", {})]
    if "exp" in heads:
        return [("catoni", {"c": x}) for x in variables(event) if x.type == REAL]
    return [("mcallester", {}), ("fast-rate", {}), ("kl", {})]


def _gaps(draw: Draw, prior: Prior, event: Term) -> Iterator[Theorem]:
    """The posterior's mean of a difference of the risks is the difference of their means."""
    inner = Draw.at(draw.inside, prior.posterior)
    true, fitted = map(inner.mean, prior.setting.risks(inner.outcome))
    key = Sums().key
    for mean, difference in product(means_in(prior.posterior, event), (true - fitted, fitted - true)):
        if key(mean) == key(difference):
            yield algebra(eq(mean, difference))


def _standard_cover(draw: Draw, prior: Prior, fails: Term, delta: Term, effort: int) -> Cover | None:
    for name, parameters in _standard_bounds(draw, fails):
        values = {**prior.setting.values, "loss": loss, "prior": prior.table, "delta": delta, **parameters}
        match = Match(lemma(f"pac-bayes/{name}")(**values))
        wider = draw.body(match.filled(match.shape.parts[0]).args[0]).args[0]
        holds = assume(opposite(wider))
        facts = facts_on(draw.inside, [fails, wider], [holds, *_gaps(draw, prior, fails)], reach=1)
        if found := by_scalars(draw.inside, opposite(fails), facts, effort):
            return Cover(cite(draw.place, f"pac-bayes/{name}", **values), discharge(holds.conclusion, found))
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
