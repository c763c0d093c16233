"""A goal that is linear in its means may hold at each outcome, once something of known mean is added to it."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import permutations

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ZERO, Term, replace, subterms
from symbolic.provers.context import gap
from symbolic.provers.moves.normal import polynomial, product_of
from symbolic.provers.moves.topics.means import certain_event
from symbolic.provers.moves.topics.survey import NUMBERS, Relation, Survey
from symbolic.provers.steps.arithmetic import atoms
from symbolic.system.budget import Stuck


def _inside(term: Term, bodies: Mapping[Term, Term]) -> Term:
    """With these in the place of means. Raises `Stuck` unless the term is linear in those means."""
    monomials = polynomial(term, lambda part: any(atom in bodies for atom in atoms(part)))
    if not bodies or any(len(factors) > 1 or not {*factors} <= {*bodies} for factors in monomials):
        raise Stuck("the term is not linear in its means")
    return replace(term, {**bodies})


def _if_it_holds(survey: Survey, formula: Term, each: Term) -> list[Relation]:
    pointwise = partial(survey.inside.place.require, each)
    return [survey.integrated(formula, pointwise)] if survey.cloud.holds(each) else []


def with_a_multiplier(survey: Survey) -> Iterator[Relation]:
    """A multiple of a given about other means."""
    wanted = gap(survey.goal)
    each = _inside(wanted, survey.bodies_in(wanted))
    for given in (f for f in survey.place.facts if is_comparison(f) and certain_event(f) is None):
        known = survey.place.attempt(partial(_inside, gap(given), survey.bodies_in(given)))
        if known is None:
            continue
        factors = [*NUMBERS, *(-c for c in NUMBERS if given.op == "=")]
        if (c := next((c for c in factors if survey.cloud.holds(c * known <= each)), None)) is not None:
            yield survey.linear(c * gap(given) <= wanted)


def _centres(survey: Survey, body: Term) -> dict[Term, Term]:
    """The random numbers whose means stand in the body, with those means."""
    return {u: survey.of(u) for u in survey.bodies if survey.of(u) in subterms([body])}


def with_a_deviation(survey: Survey) -> Iterator[Relation]:
    """A multiple of a deviation from the mean, where a body holds that mean."""
    wanted = gap(survey.goal)
    each = _inside(wanted, survey.bodies_in(wanted))
    for u, centre in _centres(survey, each).items():
        tried = (ZERO <= each + k * (u - centre) for c in (*NUMBERS, *survey.scales) for k in (c, -c))
        if (found := next(filter(survey.cloud.holds, tried), None)) is not None:
            yield from _if_it_holds(survey, ZERO <= wanted, found)


def in_deviations(survey: Survey) -> Iterator[Relation]:
    """Each mean of a product of two gives way to the product of their deviations, and that of their means."""
    wanted, centred = gap(survey.goal), {}
    for mean, body in survey.bodies_in(wanted).items():
        factors, *more = survey.expanded(body) or [()]
        if len(factors) == 2 and not more and product_of(factors) is body and all(map(survey.is_present, factors)):
            (u, v), (a, b) = factors, map(survey.of, factors)
            centred[mean] = (u - a) * (v - b) + a * b
    yield from _if_it_holds(survey, ZERO <= wanted, ZERO <= _inside(wanted, centred))


def uncentred(survey: Survey) -> Iterator[Relation]:
    """A function of a deviation, against another function at the random number and at its mean."""
    for body, other in permutations(survey.written, 2):
        fixed = replace(other, _centres(survey, body))
        if other not in survey.nonnegative or survey.varies(fixed):
            continue
        if (c := survey.least_factor(survey.cloud.of(body), survey.cloud.of(other + fixed))) is not None:
            formula = survey.of(body) <= c * (survey.of(other) + fixed)
            yield from _if_it_holds(survey, formula, body <= c * (other + fixed))
