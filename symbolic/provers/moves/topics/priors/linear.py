"""Reads the divergence of the posterior from a prior, and the terms that are linear in it and in posterior means.

A bound with such a term comes down to an exponential moment of each fixed hypothesis.
"""

from functools import partial
from typing import NamedTuple

from symbolic.kernel.logic import generalize
from symbolic.kernel.terms import ZERO, Term, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp
from symbolic.language.probability import H
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves.linearity import gathered
from symbolic.provers.moves.normal import polynomial
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import head
from symbolic.provers.moves.topics.chances import Draw, cite, deduced, means_in
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.settings.setting import Setting, abstracted
from symbolic.provers.moves.topics.solving import cancelled
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import chained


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


def prior_in(draw: Draw, term: Term) -> Prior | None:
    """If the term has one such divergence at the draw's outcome, from a table that does not depend on that."""
    found = {part for part in subterms([term]) if head(part) == "KL" and not part.loose and draw.varies(part)}
    if len(found) != 1 or not isinstance(draw.law, Weighted):
        return None
    prior = Prior(Setting(draw.law.weight, draw.law.weight), found.pop())
    weight, S, W = prior.divergence.args[0], prior.setting.S(draw.outcome), prior.setting.W(draw.outcome)
    fits = head(weight) == "given" and weight.args == (draw.law.weight, draw.function(S), S)
    return prior if fits and prior.divergence.args[1] is draw.function(W) and not draw.varies(prior.table) else None


def standard_draw(place: Place, term: Term) -> Draw | None:
    if not (head(term) == "E" and head(term.args[0]) == "standard"):
        return None
    return Draw.at(place, Weighted(term.args[0]))


def linear_in(place: Place, setting: Setting, term: Term, divergence: Term, weighted: Weighted) -> Linear | None:
    parts = polynomial(term, lambda part: divergence in atoms(part))
    if parts.keys() != {(), (divergence,)}:
        return None
    scale, (o, _) = parts[divergence,], weighted.inside(place)
    means = gathered(parts[()], weighted)
    body = plus([times([cancelled(-c / scale), f(o)]) for c, f in means.parts])
    score = abstracted(body, o, setting.S(o), setting.W(o))
    if score is None or not means.parts or means_in(weighted, scale, *(c for c, _ in means.parts)):
        return None
    if any(head(part) == "given" for part in subterms([score])):
        return None
    return Linear(scale, score, cancelled(means.rest / scale))


def cite_general(draw: Draw, prior: Prior, name: str, score: Term, *facts: Theorem, **values: Term) -> Theorem:
    S, W = (draw.function(part(draw.outcome)) for part in (prior.setting.S, prior.setting.W))
    return cite(
        draw.place, f"pac-bayes/{name}", *facts, mu=prior.setting.weight, X=S, V=W, q=prior.table, F=score, **values
    )


def levels(draw: Draw, event: Term) -> list[Term]:
    """Its logarithms that do not vary."""
    return [part for part in subterms([event]) if part.op == "log" and not part.loose and not draw.varies(part)]


def about_logs(draw: Draw, goal: Term) -> Theorem | None:
    place = draw.place
    signs = [place.require(ZERO < part.args[0]) for part in levels(draw, goal)]
    return place.attempt(partial(deduced, place, goal, *signs)) if place.plausible(goal) else None


def each_moment(draw: Draw, setting: Setting, score: Term, level: Term, effort: int) -> Theorem:
    """That of the score is at most `exp(level)`, for every hypothesis. Often the level 0 serves, and is easier."""
    w, inner = draw.place.point(H)
    moment = draw.mean(exp(score(setting.S(draw.outcome), w)))
    if level is not ZERO and inner.plausible(moment <= 1) and (rest := about_logs(draw, ZERO <= level)):
        larger = next(slopes(inner, exp(ZERO), 0)).carry(rest)
        return generalize(w, chained(inner.require(moment <= exp(ZERO), effort), larger))
    return generalize(w, inner.require(moment <= exp(level), effort))


def scaled(place: Place, fact: Theorem, scale: Term) -> Theorem:
    return next(slopes(place, fact.conclusion.args[0] * scale, 0)).carry(fact)
