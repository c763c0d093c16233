"""The standard inequalities that hold among some means. Sample points show which, and proofs come on demand."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, permutations, product

import numpy as np
from flint import fmpq

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ONE, ZERO, Term, fn, num, subterms
from symbolic.kernel.types import REAL
from symbolic.numerics.arrays import Values
from symbolic.numerics.clouds import Cloud, unknowns
from symbolic.numerics.polynomials import times
from symbolic.provers.context import gap
from symbolic.provers.moves.matches import instance, matches
from symbolic.provers.moves.normal import product_of
from symbolic.provers.moves.table import DIRECT
from symbolic.provers.moves.topics.hoelder_means import geometric, split_square
from symbolic.provers.moves.topics.mean_tangents import (
    dual_to_entropy,
    monotone_together,
    tangents_and_chords,
    weighted_tangents,
)
from symbolic.provers.moves.topics.means import certain_event
from symbolic.provers.moves.topics.survey import Relation, Survey, distinct

_NUMBERS = [fmpq(1, 8), fmpq(1, 4), fmpq(1, 2), *map(fmpq, (1, 2, 3, 4, 8))]
_WEIGHTS = [num(fmpq(*pair)) for pair in ((1, 3), (2, 3), (1, 4), (3, 4))]


def relations(survey: Survey) -> list[Relation]:
    """The plainest come first."""
    kinds = [_by_lemmas, _centred, _of_givens, _triples, _pairs]
    kinds += [tangents_and_chords, weighted_tangents, monotone_together, dual_to_entropy, _with_a_multiplier]
    with np.errstate(all="ignore"):
        found = (survey.place.attempt(partial(list, kind(survey))) for kind in kinds if survey.cloud.size)
        return [relation for some in found for relation in some or ()]


def _by_lemmas(survey: Survey) -> Iterator[Relation]:
    place = survey.place
    for term in map(survey.of, survey.written):
        for pattern in place.index.find("estimate", term):
            for match in matches(place.aiming(survey.goal), pattern, term):
                premises = map(match.filled, match.shape.premises)
                if all(place.known(premise) or place.plausible(premise) for premise in premises):
                    yield Relation(match.filled(pattern.part), partial(instance, place, match, DIRECT, pattern.part))


def _centred(survey: Survey) -> Iterator[Relation]:
    """A covariance against the two variances."""
    monomials = [u for u in survey.bodies if len(survey.expanded(u)) == 1]
    roots = [u for u in monomials if u.op == "if" or survey.is_present(u**2)]
    for pair in (pair for pair in combinations(roots, 2) if survey.is_present(times(pair))):
        u, v = (root - survey.of(root) for root in pair)
        formula = survey.of(u * v) ** 2 <= survey.of(u**2) * survey.of(v**2)
        yield Relation(formula, partial(split_square, survey.place, survey.mean, u * v, u**2, v**2))


def _of_givens(survey: Survey) -> Iterator[Relation]:
    """What is given, alone and in products of two."""
    gaps = [*map(gap, survey.givens), *(-gap(f) for f in survey.givens if f.op == "=")]
    for size, bound in (f.args for f in survey.givens if f.args[0].op == "abs"):
        gaps += [bound + size.args[0], bound - size.args[0]]
    for body in (*gaps, *map(times, combinations(gaps[:8], 2))):
        if all(survey.is_present(product_of(factors)) for factors in survey.expanded(body)):
            yield survey.linear(ZERO <= survey.averaged(body))


def _scales(survey: Survey) -> list[Term]:
    """The nonnegative constants that may be a factor in a relation."""
    names = [x for x in unknowns([*survey.givens, *survey.bodies]) if x.op == "var" and x.type == REAL]
    ends = [side for f in survey.givens for side in f.args if not survey.varies(side) and side.op != "num"]
    powers = (c for x in dict.fromkeys([*ends, *names][:4]) for c in (x, x**2))
    return [ONE, *(c for c in powers if survey.cloud.holds(ZERO <= c))]


def _least_factor(cloud: Cloud, scales: Sequence[Term], small: Values, large: Values) -> Term | None:
    """The multiple c of a scale for which `small <= c*large` is sharpest, if one serves."""
    ratio, found = np.where(small > 1e-9, small / large, 0.0), []
    for scale in scales if np.isfinite(ratio).mean() > 0.7 else ():
        values = cloud.of(scale)
        top = np.nanmax(np.where(ratio == 0, 0.0, ratio / values))
        c = next((c for c in _NUMBERS if top <= float(c) * (1 + 1e-8)), None)
        if c is not None and top > 0.7 * float(c):
            found.append((float(c) * np.median(values), times([num(c), scale])))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _pairs(survey: Survey) -> Iterator[Relation]:
    """One body against a multiple of another."""
    cloud, scales = survey.cloud, _scales(survey)
    for h, f in permutations([ONE, *survey.bodies], 2):
        if f not in survey.nonnegative or h is ONE:
            if cloud.holds(h <= f):
                yield survey.linear(survey.of(h) <= survey.of(f))
            continue
        for side, values in ((survey.of(h), cloud.of(h)), (-survey.of(h), -cloud.of(h))):
            if (c := _least_factor(cloud, scales, values, cloud.of(f))) is not None:
                yield survey.linear(side <= times([c, survey.of(f)]))


def _weights(survey: Survey) -> list[Term]:
    """The exponents for Hoelder's inequality: some fractions, and what the goal and the bodies suggest."""
    everything = [*subterms([survey.goal, *survey.bodies])]
    fixed = [t for t in everything if not t.loose and not survey.varies(t)]
    exponents = [t.args[1] for t in everything if t.op == "^" and t.args[1] in fixed]
    names = [*dict.fromkeys([*exponents, *(t for t in fixed if t.op == "var" and t.type == REAL)])][:6]
    found = [*_WEIGHTS, *(a if b is ONE else a / b for a, b in permutations([ONE, *names], 2))]
    return distinct([a for a in found if _is_a_weight(survey.cloud.of(a))])


def _is_a_weight(values: Values) -> bool:
    return bool((values >= 0).all() and (values <= 1).all() and ((values > 0) & (values < 1)).any())


def _triples(survey: Survey) -> Iterator[Relation]:
    """Cauchy-Schwarz and Hoelder, where one body is a geometric mean of two others."""
    of, scales, weights = survey.cloud.of, _scales(survey), _weights(survey)
    for h in (*survey.bodies, ONE):
        for f, g in combinations([body for body in survey.nonnegative if body is not h], 2):
            if (c := _least_factor(survey.cloud, scales, of(h) ** 2, of(f) * of(g))) is not None:
                yield _between(survey, h, times([c, f]), g)
                continue
            for a, (first, second) in product(weights, ((f, g), (g, f))):
                if _is_sharp(np.abs(of(h)), of(first) ** of(a) * of(second) ** of(1 - a)):
                    yield _between(survey, h, first, second, a)
                    break


def _is_sharp(small: Values, large: Values) -> bool:
    """Whether the first is nowhere the larger, and the two are often the same. Underflow says nothing."""
    ratio = (small / large)[large > 1e-100]
    return bool(ratio.size and not (np.isfinite(ratio) & (ratio > 1 + 1e-8)).any() and (ratio > 1 - 1e-8).mean() > 0.1)


def _between(survey: Survey, h: Term, f: Term, g: Term, a: Term | None = None) -> Relation:
    H, F, G = (survey.mean.of(fn(survey.inside.x, body)) for body in (h, f, g))
    if a is None:
        return Relation(H**2 <= F * G, partial(split_square, survey.place, survey.mean, h, f, g))
    return Relation(H <= F**a * G ** (1 - a), partial(geometric, survey.place, survey.mean, h, f, g, a))


def _with_a_multiplier(survey: Survey) -> Iterator[Relation]:
    """The goal may hold at each outcome once a multiple of a given about other means is added to it."""
    for given in (f for f in survey.place.facts if is_comparison(f) and certain_event(f) is None):
        if survey.varies(survey.pointwise(given)):
            for c in (num(sign * c) for c in _NUMBERS for sign in ((1, -1) if given.op == "=" else (1,))):
                if survey.cloud.holds(survey.pointwise(formula := c * gap(given) <= gap(survey.goal))):
                    yield survey.linear(formula)
                    break
