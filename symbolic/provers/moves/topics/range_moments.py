"""Moment generating functions of sums and of maxima over a range, and of sums whose last term can be taken off."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.logic import discharge, generalize, law, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import exp, integer, log
from symbolic.numerics.polynomials import plus
from symbolic.provers.moves.linearity import gathered
from symbolic.provers.moves.normal import multiplied_out
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import Step, estimate
from symbolic.provers.moves.topics.chances import Draw, cite, converted, tidy
from symbolic.provers.moves.topics.double_sums import sums_outermost
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.given import condition_of
from symbolic.provers.moves.topics.independence import independence, things_in
from symbolic.provers.moves.topics.independent_means import freezings
from symbolic.provers.moves.topics.moment_bounds import Moment, uniform
from symbolic.provers.moves.topics.moments import composite, exponent_of, moments
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.moves.topics.solving import is_zero
from symbolic.provers.moves.topics.surely import bounded
from symbolic.provers.moves.topics.tallies import count, range_of
from symbolic.provers.moves.topics.told import conditions_told, speaks_of
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms
from symbolic.system.budget import Stuck


def _are_independent(draw: Draw, *exponents: Term) -> bool:
    assert isinstance(draw.law, Weighted)
    things = (draw.function(exp(exponent)) for exponent in exponents)
    return independence(draw.place, condition_of(draw.law.weight), *things) is not None


def _given(draw: Draw, known: Term) -> Draw:
    assert isinstance(draw.law, Weighted)
    return Draw.at(draw.inside, Weighted(DEFINITIONS["given"](draw.law.weight, known, known(draw.outcome))))


def factors(draw: Draw, rest: Term, last: Term, *indices: Term) -> Iterator[Moment]:
    """Here a proof gives `E exp(rest + last) <= exp(value)*E exp(rest)`, by independence or as for a martingale."""
    if not isinstance(draw.law, Weighted):
        return
    if speaks_of(draw.place, "indep", "iid") and _are_independent(draw, rest, last):
        for moment in moments(draw, last):
            for each in uniform(draw.place, moment, *indices):
                yield each._replace(prove=partial(_by_independence, rest, each))
    for known in conditions_told(draw, last):
        inner = _given(draw, known)
        for moment in moments(inner, draw.function(last)(inner.outcome)):
            for each in uniform(inner.place, moment, draw.outcome, *indices):
                if not draw.varies(each.value):
                    yield each._replace(prove=partial(_by_conditioning, rest, last, known, each))


def _by_independence(rest: Term, moment: Moment, draw: Draw) -> Theorem:
    return draw.cite("mgf/independent-term", moment.prove(draw), X=rest, Y=moment.exponent, v=moment.value)


def _by_conditioning(rest: Term, last: Term, known: Term, moment: Moment, draw: Draw) -> Theorem:
    assert isinstance(draw.law, Weighted)
    always = generalize(
        draw.outcome, discharge(ZERO < draw.law.weight(draw.outcome), moment.prove(_given(draw, known)))
    )
    return draw.cite("mgf/martingale-term", always, X=rest, Y=last, K=known(draw.outcome), v=moment.value)


@composite("+ -", rank=40)
def of_two_parts(draw: Draw, scale: Term, quantity: Term) -> Iterator[Moment]:
    parts = [scale * c * part for c, part in draw.parts(quantity)[1]]
    for k, last in enumerate(parts[:3]) if len(parts) > 1 else ():
        rest = plus([*parts[:k], *parts[k + 1 :]])
        is_split = False
        for own, other in zip(factors(draw, rest, last), moments(draw, rest), strict=False):
            is_split = True
            yield Moment(rest + last, own.value + other.value, partial(_joined, own, other), own.needs + other.needs)
        if is_split:
            return


def _joined(own: Moment, other: Moment, draw: Draw) -> Theorem:
    step = own.prove(draw)
    rest = next(slopes(draw.place, step.conclusion.args[1], 1)).carry(other.prove(draw))
    added = rewriting.symmetric(use(law("exp-add"), [own.value, other.value]))
    return rewriting.transitive(rewriting.chained(step, rest), added)


def _in_range(draw: Draw, series: Series) -> Draw:
    return Draw.at(series.inside(draw.place).place, draw.law)


def _free_of(k: Term, moment: Moment) -> tuple[Term, ...]:
    return tuple(need for need in moment.needs if k not in need.free)


def _with_exponent(draw: Draw, equation: Theorem, bound: Theorem) -> Theorem:
    """From `a = b` at every outcome and a bound on `E exp(b)`, that on `E exp(a)`."""
    same = rewriting.congruent(exp(equation.conclusion.args[0]), {0: equation})
    return rewriting.chained(draw.law.compared(draw.place, draw.law.inside(draw.place), same), bound)


@composite("series + -", rank=30)
def of_a_sum(draw: Draw, scale: Term, quantity: Term) -> Iterator[Moment]:
    """Its terms are taken off one at a time, from the last."""
    first = draw.random_atoms(quantity)[0]
    if first.op != "series" or not isinstance(draw.law, Weighted):
        return
    series, exponent = Series(*first.args[1:]), scale * quantity
    whole, k = gathered(exponent, series), series.inside(draw.place).x
    terms = fn(k, whole.at(k))
    if whole.rest is not ZERO or any(draw.varies(c) for c, _ in whole.parts):
        return

    def prove(moment: Moment, there: Draw) -> Theorem:
        each = series.everywhere(k, moment.prove(_in_range(there, series)))
        bound = there.cite("mgf/term-by-term", each, X=terms, v=fn(k, moment.value), m=series.first, n=series.last)
        equation = converted(
            there.place, eq(exponent, series.of(terms)), series.combined(there.place, terms, whole.parts)
        )
        return _with_exponent(there, equation, bound)

    inner = _in_range(draw, series)
    for moment in factors(inner, Series(series.first, k - 1).of(terms), terms(k), k):
        found = Moment(exponent, series.of(fn(k, moment.value)), partial(prove, moment), _free_of(k, moment))
        yield found.rewritten(multiplied_out(draw.place, found.value, series))


@composite("+ -", rank=35)
def of_a_martingale(draw: Draw, scale: Term, quantity: Term) -> Iterator[Moment]:
    """The difference of two members of a sequence is the sum of the increments between them."""
    ends = draw.random_atoms(quantity)
    if len(ends) != 2 or any(end.op != "@" or end.args[1].type != REAL for end in ends):
        return
    if not speaks_of(draw.place, "given"):
        return
    early, late = ends if draw.place.prove(ends[0].args[1] <= ends[1].args[1]) else ends[::-1]
    sign = next((sign for sign in (ONE, -ONE) if is_zero(quantity - sign * (late - early))), None)
    if sign is None or early.args[0] is not late.args[0] or is_zero(late.args[1] - early.args[1] - 1):
        return
    series, k = Series(tidy(early.args[1] + 1), late.args[1]), draw.inside.point(REAL)[0]
    total = series.of(fn(k, late.args[0](k) - late.args[0](k - 1)))
    telescoped = series.cite(draw.place, "series/telescope", a=fn(k, -late.args[0](k - 1)))
    same = algebra(eq(scale * quantity, scale * sign * total), equations=[algebra(eq(total, late - early), telescoped)])

    def prove(moment: Moment, there: Draw) -> Theorem:
        return _with_exponent(there, same, moment.prove(there))

    for moment in moments(draw, scale * sign * total):
        yield moment._replace(exponent=scale * quantity, prove=partial(prove, moment))


@composite("series *", rank=35)
def with_a_part_frozen(draw: Draw, scale: Term, quantity: Term) -> Iterator[Moment]:
    """Weights that are independent of the rest are held fixed."""
    mean = draw.mean(exp(scale * quantity))
    if (
        not isinstance(draw.law, Weighted)
        or not speaks_of(draw.place, "finite_indep")
        or len(_families(draw, quantity)) < 2
    ):
        return

    def prove(same: Callable[[], Theorem], moment: Moment, there: Draw) -> Theorem:
        equation, inner = same(), Draw.at(there.inside, there.law)
        outer = bounded(there.place, equation.conclusion.args[1], there.law.inside(there.place), moment.prove(inner))
        return rewriting.chained(equation, outer)

    inner = Draw.at(draw.inside, draw.law)
    for thing in things_in(draw.place, condition_of(draw.law.weight).mu, draw.function(quantity))[:2]:
        for frozen, same in freezings(draw.place, mean, [thing]):
            for moment in islice(moments(inner, inner.body(draw.body(frozen)).args[0]), 2):
                for each in (
                    each for each in uniform(inner.place, moment, draw.outcome) if not draw.varies(each.value)
                ):
                    yield Moment(scale * quantity, each.value, partial(prove, same, each))


def _families(draw: Draw, quantity: Term) -> set[Term]:
    return {term.args[0] for term in subterms([quantity]) if term.op == "@" and term.args[1] is draw.outcome}


@composite("sup")
def of_a_maximum(draw: Draw, scale: Term, quantity: Term) -> Iterator[Moment]:
    k = draw.place.point(REAL)[0]
    f, series = quantity.args[0], range_of(quantity)
    if series is None or k is draw.outcome:
        return

    def prove(moment: Moment, there: Draw) -> Theorem:
        place = there.place
        soft = cite(there.inside, "sup/soft", f=f, t=scale, m=series.first, n=series.last)
        bound = there.law.compared(place, there.law.inside(place), soft)
        if not (swapped := sums_outermost(place, bound.conclusion.args[1])):
            raise Stuck("the sum does not leave the mean")
        each = series.keeps(place, series.inside(place), moment.prove(_in_range(there, series)))
        total = multiplied_out(place, each.conclusion.args[1], series)
        last = place.require(count(series) * exp(moment.value) <= exp(log(count(series)) + moment.value))
        facts = filter(None, (bound, swapped, each, total, last))
        return converted(place, bound.conclusion.args[0] <= last.conclusion.args[1], *facts)

    inner = _in_range(draw, series)
    for moment in moments(inner, scale * f(k)):
        for each in (each for each in uniform(inner.place, moment, k) if k not in each.value.free):
            yield Moment(scale * quantity, log(count(series)) + each.value, partial(prove, each), _free_of(k, each))


def _splits(draw: Draw, exponent: Term) -> Iterator[tuple[Term, Term, Theorem | None]]:
    """The exponent as a rest and a last term, with the equation that takes a term off a sum."""
    constant, parts = draw.parts(exponent)
    terms = [c * part for c, part in parts]
    for k, (c, part) in enumerate(parts[:3]):
        others = [constant, *terms[:k], *terms[k + 1 :]]
        if part.op == "series":
            series = Series(*part.args[1:])
            ends = (integer(series.first), integer(series.last), series.first <= series.last)
            peeled = use(law("series-last"), part.args, [*map(draw.place.require, ends)])
            before, last = peeled.conclusion.args[1].args
            yield plus([*others, c * before]), c * last, peeled
        elif len(parts) > 1:
            yield plus(others), terms[k], None


def _step(draw: Draw, exponent: Term, whole: Term, peeled: Theorem | None, moment: Moment) -> Theorem:
    same = algebra(eq(exponent, whole), equations=[peeled] if peeled else [])
    return _with_exponent(draw, same, moment.prove(draw))


@estimate("E")
def without_a_term(place: Place, term: Term, up: bool) -> Iterator[Step]:
    others = [atom for atom in atoms(*place.targets) if atom is not term and exponent_of(place, atom)]
    if up and others and speaks_of(place, "indep", "iid", "given") and (found := exponent_of(place, term)):
        draw, exponent = found
        for rest, last, peeled in _splits(draw, exponent):
            for moment in islice(factors(draw, rest, last), 4):
                prove = partial(_step, draw, exponent, rest + last, peeled, moment)
                yield Step(exp(moment.value) * draw.mean(exp(rest)), "<=", prove)
