"""Unknown functions that are convex or concave: Jensen's inequality, under an average or between two points."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, fresh, make, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, Type
from symbolic.kernel.vocabulary import VECTOR, WORDS
from symbolic.language.functions import between
from symbolic.numerics import polynomials
from symbolic.numerics.polynomials import times
from symbolic.provers.moves.binders import Average, binder_of
from symbolic.provers.moves.linearity import averages_in, gathered
from symbolic.provers.moves.matches import applied
from symbolic.provers.moves.normal import polynomial, product_of
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, Step, consequence, estimate, head
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.moves.topics.vectors import parts_of
from symbolic.provers.steps.arithmetic import atoms


@dataclass(frozen=True)
class Space:
    """The reals or the vectors. A point is handled through its coordinates, of which a real has one."""

    type: Type
    suffix: str
    """Of the names of its lemmas."""

    def convex(self, f: Term) -> Term:
        return WORDS["convex_rr" if self.type == REAL else "convex_vr"](f)

    def point(self, coordinate: Callable[..., Term], *points: Term) -> Term:
        """The point whose coordinates are this function of those of the points."""
        if self.type == REAL:
            return coordinate(*points)
        j = fresh("axis", self.type.parts[0], points)
        return fn(j, coordinate(*(x(j) for x in points)))

    def everywhere(self, formula: Callable[..., Term], *points: Term) -> Term:
        at_each = self.point(formula, *points)
        return at_each if self.type == REAL else make("forall", at_each)

    def mean(self, of: Callable[[Term], Term], k: Term, weight: Term, x: Term) -> Term:
        """An operator at `weight*x`, as a function of k."""
        return self.point(lambda c: of(fn(k, times([weight, c]))), x)


LINE, VECTORS = Space(REAL, ""), Space(VECTOR, "-vector")
_SPACES = {space.type: space for space in (LINE, VECTORS)}


def _negative(f: Term) -> Term:
    x = fresh("x", f.type.parts[0], [f])
    return fn(x, -f(x))


@consequence("concave_rr concave_vr")
def negative_is_convex(place: Place, fact: Theorem) -> Iterator[Theorem]:
    (f,) = fact.conclusion.args
    goal = _SPACES[f.type.parts[0]].convex(_negative(f))
    yield algebra(goal, fact, unfolding=[head(goal), head(fact.conclusion)])


def _bends(place: Place, term: Term) -> Iterator[tuple[bool, Space, Term]]:
    """Of the function that the term applies: whether it is convex, its space, and the convex one of it and minus it."""
    if term.op == "@" and (space := _SPACES.get(term.args[1].type)) and term.type == REAL and _is_relevant(place):
        for is_convex, g in ((True, term.args[0]), (False, _negative(term.args[0]))):
            if place.prove(space.convex(g)):
                yield is_convex, space, g


def _is_relevant(place: Place) -> bool:
    return place.remembered("convex", lambda: any(head(t).startswith("convex_") for t in subterms(place.facts)))


def _step(place: Place, term: Term, new: Term, up: bool, fact: Callable[[], Theorem]) -> Step:
    return Step(new, "<=", lambda: place.knowing(fact()).prove(term <= new if up else new <= term, DIRECT), 0.6)


def _jensen(place: Place, space: Space, g: Term, average: Average, weight: Term, x: Term, centre: Term) -> Theorem:
    """The weight and the points are functions of the average's variable. Only a series has weights."""
    if isinstance(average, Series):
        ends = {"m": average.first, "n": average.last}
        return applied(place, f"jensen/series{space.suffix}", f=g, p=weight, x=x, y=centre, **ends)
    if head(average.of(weight)) == "E":
        return applied(place, f"jensen/finite{space.suffix}", f=g, mu=average.of(weight).args[0], X=x, y=centre)
    return applied(place, f"jensen/mean{space.suffix}", f=g, X=x, y=centre)


def _size(place: Place, average: Average, weight: Term) -> Term:
    return average.total(place).conclusion.args[1] if weight.args == (ONE,) else average.of(weight)


@estimate("series E mean")
def of_the_centre(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """An average of values gives way to the value at the average."""
    average = binder_of(term)
    if not isinstance(average, Average) or not _is_relevant(place):
        return
    k = average.inside(place).x
    (factors, c), *others = polynomial(average.body(term)(k), lambda part: k in part.free).items()
    for value in factors if not others and c is ONE else ():
        weight = product_of(tuple(factor for factor in factors if factor is not value))
        for is_convex, space, g in _bends(place, value) if value.args and k not in value.args[0].free else ():
            if is_convex != up and (weight is ONE or isinstance(average, Series)):
                size, x = _size(place, average, fn(k, weight)), value.args[1]
                centre = space.point(partial(_over, size), space.mean(average.of, k, weight, x))
                fact = partial(_jensen, place, space, g, average, fn(k, weight), fn(k, x), centre)
                yield _step(place, term, times([size, value.args[0](centre)]), up, fact)


def _over(size: Term, term: Term) -> Term:
    return polynomials.over(term, size)


@estimate("@")
def of_the_points(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """The value at an average, or at a point between two others, gives way to the average of the values."""
    for is_convex, space, g in _bends(place, term):
        if is_convex == up:
            yield from _under_averages(place, term, up, space, g)
            yield from _between_points(place, term, up, space, g)


def _under_averages(place: Place, term: Term, up: bool, space: Space, g: Term) -> Iterator[Step]:
    f, centre = term.args
    j = fresh("axis", VECTOR.parts[0], [centre])
    coordinate = centre if space is LINE else centre(j)
    for average in averages_in(coordinate):
        k, found = average.inside(place).x, gathered(coordinate, average)
        for weight, body, scale in _weights(average, found.parts, k, j):
            if (size := place.attempt(partial(_size, place, average, fn(k, weight)))) is None:
                continue
            whole = ONE if place.prove(eq(scale * size, 1)) else times([scale, size])
            x = polynomials.plus([times([whole, body]), found.rest])
            x = x if space is LINE else fn(j, x)
            new = _over(size, average.of(fn(k, times([weight, f(x)]))))
            yield _step(
                place, term, new, up, partial(_jensen, place, space, g, average, fn(k, weight), fn(k, x), centre)
            )


def _weights(average: Average, parts: list[tuple[Term, Term]], k: Term, j: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Ways to write the sum of the parts as a number times the average of a weight times a body."""
    if len(parts) != 1:
        yield ONE, polynomials.plus([times([c, f(k)]) for c, f in parts]), ONE
        return
    ((scale, function),) = parts
    yield ONE, function(k), scale
    (factors, c), *others = polynomial(function(k), lambda part: k in part.free).items()
    for weight in factors if isinstance(average, Series) and len(factors) > 1 and not others else ():
        if j not in weight.free:
            yield times([c, weight]), product_of(tuple(x for x in factors if x is not weight)), scale


def arguments_of(place: Place, f: Term) -> list[Term]:
    """Where the goal and the facts apply the function."""
    terms = subterms([*place.targets, *(f for f in place.facts if is_comparison(f) or f.op == "forall")])
    return [term.args[1] for term in terms if term.op == "@" and term.args[0] is f and not term.loose]


def _between_points(place: Place, term: Term, up: bool, space: Space, g: Term) -> Iterator[Step]:
    f, centre = term.args
    others = [x for x in arguments_of(place, f) if x is not centre][:4]
    if len(others) < 2:
        own = [x for x in atoms(centre) if x.args] if space is LINE else [*parts_of(centre)]
        others = [*dict.fromkeys([*others, *own])] if len(own) == 2 else others
    for a, b in combinations(others, 2):
        for t in _shares(space, centre, a, b):
            if place.plausible(between(0, t, 1)):
                fact = partial(applied, place, f"jensen/two-points{space.suffix}", f=g, t=t, a=a, b=b, y=centre)
                yield _step(place, term, t * f(a) + (1 - t) * f(b), up, fact)


def _shares(space: Space, centre: Term, a: Term, b: Term) -> Iterator[Term]:
    """The t with `centre = t*a + (1 - t)*b`."""
    j = fresh("axis", VECTOR.parts[0], [centre, a, b])
    y, first, second = (x if space is LINE else x(j) for x in (centre, a, b))
    t = polynomials.Algebra([ZERO < first - second]).tidy((y - second) / (first - second))
    if j not in t.free:
        yield t
