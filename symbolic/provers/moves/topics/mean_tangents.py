"""The relations among means that come from a line on one side of a curve."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np

from symbolic.kernel.terms import ZERO, Term, make, replace, subterms, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import exp, log, reals
from symbolic.numerics.clouds import Cloud, unknowns
from symbolic.numerics.polynomials import Algebra, plus, times
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.matches import applied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.topics.survey import Relation, Survey, factors_of
from symbolic.provers.scalar.slopes import slope

_CURVES = {"exp": 1, "log": -1, "sqrt": -1}
"""Convex, or concave."""


def tangents_and_chords(survey: Survey) -> Iterator[Relation]:
    """A convex or concave body against its tangent at the mean, and against its chord."""
    for body in survey.written:
        parts = survey.random_parts(body)
        if len(survey.expanded(body)) == 1 and body not in parts and all(map(survey.is_present, parts)):
            yield from survey.place.attempt(partial(list, _tangent(survey, body, parts))) or ()
            if len(parts) == 1 and body is not parts[0] ** 2:
                yield from _chords(survey, body, parts[0])


def _with_means(survey: Survey, parts: Sequence[Term]) -> Cloud:
    """The mean of each part takes its value at another point."""
    return survey.cloud.with_columns({survey.of(u): np.roll(survey.cloud.of(u), 1) for u in parts})


def _tangent(survey: Survey, body: Term, parts: Sequence[Term]) -> Iterator[Relation]:
    names = {x: var(f"at#{k}") for k, x in enumerate(unknowns([body])) if x.op != "var" and x.type == REAL}
    if not names.keys() >= {*parts}:
        return
    plain, means = replace(body, names), {name: survey.of(x) for x, name in names.items()}
    value = replace(plain, means)
    line = value + plus([replace(slope(plain, names[u]), means) * (u - survey.of(u)) for u in parts])
    for way in (1, -1):
        if _with_means(survey, parts).holds(each := make("<=", *(line, body)[::way])):
            formula = make("<=", *(value, survey.of(body))[::way])
            yield survey.integrated(formula, partial(survey.inside.place.require, each))


def _chords(survey: Survey, body: Term, u: Term) -> Iterator[Relation]:
    for low, high in survey.ranges(u):
        ends = (high - u) * replace(body, {u: low}) + (u - low) * replace(body, {u: high})
        means = (Algebra().tidy(high - low) * survey.of(body), survey.averaged(ends))
        for way in (1, -1):
            if survey.cloud.holds(make("<=", *((high - low) * body, ends)[::way])):
                yield survey.linear(make("<=", *means[::way]))


def weighted_tangents(survey: Survey) -> Iterator[Relation]:
    """Jensen's inequality for the law that has a random weight for its density."""
    for body in survey.written:
        factors = factors_of(body)
        for k, curve in enumerate(factors):
            weight = times(factors[:k] + factors[k + 1 :])
            if curve.op in _CURVES and survey.varies(curve) and survey.varies(weight):
                (u,) = curve.args
                if survey.is_present(weight) and survey.is_present(weight * u) and survey.cloud.holds(ZERO <= weight):
                    yield _weighted_tangent(survey, body, weight, curve)


def _weighted_tangent(survey: Survey, body: Term, weight: Term, curve: Term) -> Relation:
    (u,), way, x = curve.args, _CURVES[curve.op], var("at#")
    centre = survey.of(weight * u) / survey.of(weight)
    value, rate = make(curve.op, centre), replace(slope(make(curve.op, x), x), {x: centre})
    each = make("<=", *(weight * (value + rate * (u - centre)), body)[::way])
    formula = make("<=", *(survey.of(weight) * value, survey.of(body))[::way])
    return survey.integrated(formula, partial(survey.inside.place.require, each))


def monotone_together(survey: Survey) -> Iterator[Relation]:
    """The sign of the covariance of a random number and a monotone function of it."""
    for body in survey.written:
        u, *others = survey.random_parts(body) or [body]
        if not others and u is not body and survey.is_present(u) and survey.is_present(u * body):
            both = (u - survey.of(u)) * (body - replace(body, {u: survey.of(u)}))
            for way in (1, -1):
                if _with_means(survey, [u]).holds(each := make("<=", *(ZERO, both)[::way])):
                    formula = make("<=", *(survey.of(u) * survey.of(body), survey.of(u * body))[::way])
                    pointwise = partial(survey.inside.place.require, each)
                    yield survey.integrated(formula, pointwise)


def dual_to_entropy(survey: Survey) -> Iterator[Relation]:
    """The inequality of Donsker and Varadhan, with a random weight u for the density."""
    logs = (part for part in subterms(survey.written) if part.op == "log" and not part.loose and survey.varies(part))
    weights = [part.args[0] for part in logs if survey.is_present(part.args[0] * part)]
    for u, power in product(weights, [body for body in survey.written if body.op == "exp"]):
        ratio = survey.of(power) / survey.of(u)
        formula = survey.averaged(u * power.args[0]) <= survey.of(u * log(u)) + survey.of(u) * log(ratio)
        pointwise = partial(_by_young, survey.inside.place, u, power.args[0], ratio)
        yield survey.integrated(formula, pointwise)


def _by_young(place: Place, weight: Term, exponent: Term, scale: Term) -> Theorem:
    x, y, c = reals("x y c")
    plain = scalar_rule(young := x * y <= x * log(x) - x + exp(y), ZERO <= x)
    scaled = x * y <= x * log(x) + x * log(c) - x + exp(y) / c
    rule = scalar_rule(scaled, ZERO < c, replace(young, {y: y - log(c)}))
    shifted = applied(place, plain, x=weight, y=exponent - log(scale))
    return cited(place, rule, shifted, place.require(ZERO < scale), x=weight, y=exponent, c=scale)
