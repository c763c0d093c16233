"""The standard inequalities that hold among some means. Sample points show which, and proofs come on demand."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, permutations, product

import numpy as np
from flint import fmpq

from symbolic.kernel.terms import ONE, ZERO, Term, fn, is_whole, num, subterms
from symbolic.kernel.types import REAL
from symbolic.language.functions import reals
from symbolic.numerics.arrays import Values
from symbolic.numerics.polynomials import times
from symbolic.provers.context import gap
from symbolic.provers.moves.citing import cited, scalar_rule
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
from symbolic.provers.moves.topics.multipliers import in_deviations, uncentred, with_a_deviation, with_a_multiplier
from symbolic.provers.moves.topics.survey import Relation, Survey, distinct

_WEIGHTS = [num(fmpq(*pair)) for pair in ((1, 3), (2, 3), (1, 4), (3, 4))]


def relations(survey: Survey) -> list[Relation]:
    """The plainest come first."""
    kinds = [in_deviations, _by_lemmas, _of_givens, _triples, _centred, _pairs, tangents_and_chords]
    kinds += [weighted_tangents, monotone_together, dual_to_entropy, with_a_multiplier, with_a_deviation, uncentred]
    found: list[Relation] = []
    with np.errstate(all="ignore"):
        for kind in kinds if survey.cloud.size else ():
            survey.place.attempt(partial(found.extend, kind(survey)))
    return found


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


def _pairs(survey: Survey) -> Iterator[Relation]:
    """One body against a multiple of another."""
    cloud = survey.cloud
    for h, f in permutations([ONE, *survey.bodies], 2):
        if f not in survey.nonnegative or h is ONE:
            if cloud.holds(h <= f):
                yield survey.linear(survey.of(h) <= survey.of(f))
            continue
        for side, values in ((survey.of(h), cloud.of(h)), (-survey.of(h), -cloud.of(h))):
            if (c := survey.least_factor(values, cloud.of(f))) is not None:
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
    of, weights = survey.cloud.of, _weights(survey)
    for h in (*survey.bodies, ONE):
        for f, g in combinations([body for body in survey.nonnegative if body is not h], 2):
            if (c := survey.least_factor(of(h) ** 2, of(f) * of(g))) is not None:
                yield _by_cauchy_schwarz(survey, h, times([c, f]), g)
                continue
            for a, (first, second) in product(weights, ((f, g), (g, f))):
                if _is_sharp(np.abs(of(h)), of(first) ** of(a) * of(second) ** of(1 - a)):
                    b = next((b for b in weights if np.allclose(of(a + b), 1)), 1 - a)
                    yield _by_hoelder(survey, h, first, second, (a, b))
                    break


def _is_sharp(small: Values, large: Values) -> bool:
    """Whether the first is nowhere the larger, and the two are often the same. Underflow says nothing."""
    ratio = (small / large)[large > 1e-100]
    return bool(ratio.size and not (np.isfinite(ratio) & (ratio > 1 + 1e-8)).any() and (ratio > 1 - 1e-8).mean() > 0.1)


def _by_cauchy_schwarz(survey: Survey, h: Term, f: Term, g: Term) -> Relation:
    H, F, G = (survey.mean.of(fn(survey.inside.x, body)) for body in (h, f, g))
    return Relation(H**2 <= F * G, partial(split_square, survey.place, survey.mean, h, f, g))


def _by_hoelder(survey: Survey, h: Term, f: Term, g: Term, weights: tuple[Term, Term]) -> Relation:
    """With whole exponents where that is possible, unless the goal has others."""
    (a, b), place = weights, survey.place
    H, F, G = (survey.mean.of(fn(survey.inside.x, body)) for body in (h, f, g))
    prove = partial(geometric, place, survey.mean, h, f, g, a, b)
    powers = (part for part in subterms([survey.goal]) if part.op == "^" and not part.loose)
    if a not in _WEIGHTS or h not in survey.nonnegative or not all(is_whole(part.args[1]) for part in powers):
        return Relation(H <= F**a * G**b, prove)
    (x, y, z), p, q = reals("x y z"), int(a.data.p), int(a.data.q)
    rule = partial(scalar_rule, x**q <= y**p * z ** (q - p), x <= y**a * z**b, ZERO <= x, ZERO <= y, ZERO <= z)
    return Relation(H**q <= F**p * G ** (q - p), lambda: cited(place, rule(), prove(), x=H, y=F, z=G))
