"""Estimates of norms and dot products: the triangle inequality in its forms, and Cauchy-Schwarz."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import generalize, use
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, fresh, make, num, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute, between, reals, sqrt
from symbolic.numerics.polynomials import Algebra, plus, times
from symbolic.provers.moves.binders import Average
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.linearity import gathered
from symbolic.provers.moves.normal import polynomial
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, ROUTINE, Step, consequence, estimate
from symbolic.provers.moves.topics.means import is_mean
from symbolic.provers.moves.topics.members import restated
from symbolic.provers.moves.topics.series import Series, cite
from symbolic.provers.moves.topics.summands import as_one_sum, following
from symbolic.provers.moves.topics.surely import mean_of
from symbolic.provers.moves.topics.vectors import (
    AXIS,
    DIM,
    VECTOR,
    Span,
    dot,
    factors,
    is_norm,
    norm,
    parts_of,
    written,
)
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.tactics import substituted

MAX_VECTORS = 7
_x, _y, _z = reals("x y z")


def nonnegative(place: Place, u: Term) -> Theorem:
    return restated(ZERO <= dot(u, u), cite(place, "vector/square-nonnegative", u=u))


def cauchy_schwarz(place: Place, u: Term, v: Term) -> Theorem:
    return restated(absolute(dot(u, v)) <= norm(u) * norm(v), cite(place, "vector/cauchy-schwarz", u=u, v=v))


def bound_on_product(place: Place, u: Term, v: Term, up: bool) -> Theorem:
    rule = scalar_rule(_x <= _y if up else -_y <= _x, absolute(_x) <= _y)
    return cited(place, rule, cauchy_schwarz(place, u, v), x=dot(u, v), y=norm(u) * norm(v))


@consequence("<= < =")
def squared(place: Place, fact: Theorem) -> Iterator[Theorem]:
    """A bound on a norm, by a term with at most one other norm as a factor, is one on its square."""
    length, bound = fact.conclusion.args
    if not is_norm(length):
        return
    norms = [part for part in subterms([bound]) if is_norm(part)]
    parts = polynomial(bound, lambda part: any(each in norms for each in subterms([part])))
    (others, c), *more = parts.items()
    if more or len(others) > 1 or not all(map(is_norm, others)):
        return
    op, under = fact.conclusion.op, others[0].args[0] if others else ONE
    rule = scalar_rule(make(op, _x, _z**2 * _y), ZERO <= _x, ZERO <= _y, make(op, sqrt(_x), _z * sqrt(_y)))
    premise = restated(make(op, length, c * sqrt(under)), fact)
    found = cited(place, rule, premise, x=length.args[0], y=under, z=c)
    yield restated(make(op, length.args[0], times([c**2 if c.op != "num" else num(c.data**2), under])), found)


@consequence("<= <")
def squared_from_below(place: Place, fact: Theorem) -> Iterator[Theorem]:
    bound, length = fact.conclusion.args
    if is_norm(length) and bound is not ZERO and not written([bound]) and place.prove(ZERO <= bound):
        op = fact.conclusion.op
        rule = scalar_rule(make(op, _y**2, _x), ZERO <= _x, ZERO <= _y, make(op, _y, sqrt(_x)))
        yield cited(place, rule, fact, x=length.args[0], y=bound)


def _size(place: Place, c: Term) -> Term:
    opposite = Algebra().tidy(-c)
    signed = (size for effort in (ROUTINE, DIRECT) for size in (c, opposite) if place.prove(ZERO <= size, effort))
    return next(signed, absolute(c))


def _same_norm(place: Place, u: Term, v: Term) -> Theorem:
    """For two vectors that are equal coordinate by coordinate. May raise `Stuck`."""
    x = fresh("x", VECTOR, [u, v])
    return substituted(rewriting.reflexive(norm(u)), place.require(eq(u, v)), fn(x, eq(norm(u), norm(x))))


def _triangle(place: Place, u: Term, parts: dict[Term, Term]) -> Step:
    """For `u = c1*v1 + ...`."""
    new = plus([times([_size(place, c), norm(v)]) for v, c in parts.items()])

    def prove() -> Theorem:
        rest, facts = fn(AXIS, ZERO), []
        for v, c in parts.items():
            size = _size(place, c)
            within = (
                [use(scalar_rule(between(-absolute(_x), _x, absolute(_x))).theorem, [c])] if size.op == "abs" else []
            )
            facts.append(cite(place, "vector/combination", *within, a=size, c=c, u=v, v=rest))
            rest = fn(AXIS, c * v(AXIS) + rest(AXIS))
        return following(place, norm(u) <= new, *facts, _same_norm(place, u, rest))

    return Step(new, "<=", prove, 0.5 + 0.15 * len(parts))


def _groups(u: Term) -> list[Term]:
    """The parts of a vector, with those added or subtracted whose coefficients agree up to sign."""
    groups: dict[Term, Term] = {}
    for v, c in parts_of(u).items():
        if (opposite := Algebra().tidy(-c)) in groups:
            groups[opposite] -= v(AXIS)
        else:
            groups[c] = groups[c] + v(AXIS) if c in groups else v(AXIS)
    return [fn(AXIS, group) for group in groups.values()]


def _combinations(place: Place, u: Term) -> Iterator[dict[Term, Term]]:
    """Of vectors whose norms the goal or the facts have, or else of its own summands or parts."""
    named = [v for v in written([*place.targets, *filter(is_comparison, place.facts)]) if v is not u][:MAX_VECTORS]
    body, parts, groups = u(AXIS), [*parts_of(u)], _groups(u)
    summands = [fn(AXIS, side) for side in body.args] if body.op in ("+", "-") else []
    span = Span(place, [u, *named, *parts, *groups, *summands])
    choices = [[*some] for size in range(1, 5) for some in combinations(named, size)]
    seen: list[dict[Term, Term]] = []
    for vectors in (*choices, groups, summands, parts, *([v, *parts] for v in named)):
        is_new = u not in vectors and not any(other.keys() <= {*vectors} for other in seen)
        if is_new and (found := span.combination(u, vectors)):
            seen.append(found)
            yield found


def _homogeneous(place: Place, u: Term, v: Term, c: Term) -> Step:
    new = times([size := _size(place, c), norm(v)])

    def prove() -> Theorem:
        scaled = fn(AXIS, c * v(AXIS))
        sizes = rewriting.congruent(absolute(c) * norm(v), {0: place.require(eq(absolute(c), size))})
        facts = [cite(place, "vector/homogeneous", c=c, u=v), sizes, _same_norm(place, u, scaled)]
        return following(place, eq(norm(u), new), *facts)

    return Step(new, "=", prove, 0.5)


def _as_one_sum(place: Place, u: Term) -> Iterator[tuple[Series, Term]]:
    for series, f in as_one_sum(place, u(AXIS)):
        k = series.inside(place).x
        yield series, fn(k, fn(AXIS, f(k)))


def _inside_the_sum(place: Place, u: Term, series: Series, g: Term) -> Theorem:
    k = series.inside(place).x
    found = series.cite(place, "vector/series-triangle", g=g)
    same = _same_norm(place, u, fn(AXIS, series.of(fn(k, g(k, AXIS)))))
    return following(place, norm(u) <= series.of(fn(k, norm(g(k)))), found, same)


def _inside_the_mean(place: Place, u: Term, mean: Average, g: Term) -> Theorem:
    """The square of the norm is the mean of a dot product, to which Cauchy-Schwarz applies."""
    inside = x, inner = mean.inside(place)
    sizes = fn(x, norm(g(x)))
    facts = [mean.compared(place, inside, bound_on_product(inner, u, g(x), True))]
    facts += [place.require(eq(dot(u, u), facts[0].conclusion.args[0]))]
    facts += [mean.combined(place, fn(x, norm(u) * sizes(x)), [(norm(u), sizes)])]
    found = following(place, dot(u, u) <= norm(u) * mean.of(sizes), *facts)
    rule = scalar_rule(sqrt(_x) <= _y, ZERO <= _x, ZERO <= _y, _x <= sqrt(_x) * _y)
    return cited(place, rule, found, x=dot(u, u), y=mean.of(sizes))


def _through_means(place: Place, u: Term) -> Iterator[Step]:
    for mean in dict.fromkeys(mean_of(atom) for atom in atoms(u(AXIS)) if is_mean(atom)):
        whole, x = gathered(u(AXIS), mean), mean.inside(place).x
        g = fn(x, fn(AXIS, plus([whole.at(x), whole.rest])))
        yield Step(mean.of(fn(x, norm(g(x)))), "<=", partial(_inside_the_mean, place, u, mean, g), 0.6)


@estimate("sqrt")
def of_a_norm(place: Place, term: Term, up: bool) -> Iterator[Step]:
    if not is_norm(term) or term.args[0].args[0](AXIS).op != "^":
        return
    (u,) = written([term])
    for parts in _combinations(place, u):
        (v, c), *more = parts.items()
        if not more and (v.depth <= u.depth or v in written(filter(is_comparison, place.facts))):
            yield _homogeneous(place, u, v, c)
        elif more and up:
            yield _triangle(place, u, parts)
    yield from _through_means(place, u) if up else ()
    for series, g in _as_one_sum(place, u) if up else ():
        k = series.inside(place).x
        yield Step(series.of(fn(k, norm(g(k)))), "<=", partial(_inside_the_sum, place, u, series, g), 0.6)


def _square_of(place: Place, u: Term, step: Step) -> Theorem | None:
    found = step.prove()
    rule = scalar_rule(_x <= _y**2, ZERO <= _x, sqrt(_x) <= _y)
    return found and cited(place, rule, following(place, norm(u) <= step.new, found), x=dot(u, u), y=step.new)


def _square_of_a_sum(place: Place, u: Term, series: Series, g: Term, new: Term) -> Theorem:
    k, x = series.inside(place).x, fresh("x", VECTOR, [u, g])
    same = place.require(eq(u, fn(AXIS, series.of(fn(k, g(k, AXIS))))))
    squares = substituted(rewriting.reflexive(dot(u, u)), same, fn(x, eq(dot(u, u), dot(x, x))))
    return following(place, dot(u, u) <= new, series.cite(place, "vector/series-square", g=g), squares)


@estimate("sum")
def of_a_dot_product(place: Place, term: Term, up: bool) -> Iterator[Step]:
    u, v = factors(term) or (None, None)
    if u is None or v is None or term is not dot(u, v):
        return
    if u is not v:
        new = norm(u) * norm(v)
        yield Step(new if up else -new, "<=", partial(bound_on_product, place, u, v, up))
    elif up:
        for step in (step for rule in estimate.of(norm(u)) for step in rule(place, norm(u), up)):
            yield Step(step.new**2, "<=", partial(_square_of, place, u, step), step.cost + 0.3)
        for series, g in _as_one_sum(place, u):
            k = series.inside(place).x
            new = series.count * series.of(fn(k, dot(g(k), g(k))))
            yield Step(new, "<=", partial(_square_of_a_sum, place, u, series, g, new), 0.6)


@estimate("abs")
def of_its_size(place: Place, term: Term, up: bool) -> Iterator[Step]:
    if up and (pair := factors(term.args[0])) and term.args[0] is dot(*pair):
        yield Step(norm(pair[0]) * norm(pair[1]), "<=", partial(cauchy_schwarz, place, *pair), 0.7)


@consequence("integrable")
def in_each_coordinate(place: Place, fact: Theorem) -> Iterator[Theorem]:
    x, there = place.point(fact.conclusion.args[0].type.parts[0])
    body = fact.conclusion.args[0](x)
    pair = factors(body.args[0] if body.op == "sqrt" else body)
    if pair and pair[0] is pair[1]:
        j, inner = there.point(DIM)
        name = "vector/integrable-coordinate" if body.op == "sqrt" else "vector/integrable-square"
        yield generalize(j, cited(inner, name, fact, G=fn(x, pair[0]), j=j))
