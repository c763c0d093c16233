"""Jensen's inequality for sums over a range, and its kin: a comparison is shown on its tangent plane."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, fresh, make, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import absolute, log
from symbolic.numerics.polynomials import Algebra, over, plus, times
from symbolic.provers.context import gap
from symbolic.provers.moves.binders import binder_of
from symbolic.provers.moves.closing import algebra_at, by_numbers
from symbolic.provers.moves.linearity import averages_in, term_by_term
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import polynomial, product_of, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, ROUTINE, SHORT, Step, estimate, move
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.moves.topics.summands import as_one_sum, following, multiple_of
from symbolic.provers.scalar.slopes import slope
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms
from symbolic.system.budget import Stuck

MAX_TOTALS = 2
Move = Callable[[Place, Term, int], Theorem | None]


def _slopes(place: Place, term: Term, sums: list[Term]) -> dict[Term, Term]:
    """The term's derivative in each of the sums. Raises `Stuck` if there is none."""
    names: dict[Term, Term] = {}
    for atom in atoms(term):
        names[atom] = fresh("v", REAL, [*place.fixed, *names.values()])
    plain, back = replace(term, names), {name: atom for atom, name in names.items()}
    return {total: replace(slope(plain, names[total]), back) for total in sums}


def weights(place: Place, series: Series) -> Iterator[Theorem]:
    """Each says that the sum of some weights is a term with no sum. The first has equal weights.

    Two that are given also serve together.
    """
    yield series.total(place)
    yield from (given := [*_given_weights(place, series)])
    if len(given) == 2:
        (p, a), (q, b) = ((series.body(fact.conclusion.args[0]), fact.conclusion.args[1]) for fact in given)
        k = series.inside(place).x
        both = series.combined(place, fn(k, p(k) + q(k)), [(ONE, p), (ONE, q)])
        yield following(place, eq(both.conclusion.args[0], a + b), both, *given)


def _given_weights(place: Place, series: Series) -> Iterator[Theorem]:
    for formula, fact in place.facts.items():
        for side in (0, 1) if formula.op == "=" else ():
            if binder_of(formula.args[side]) == series and not averages_in(formula.args[1 - side]):
                yield rewriting.symmetric(fact) if side else fact


def on_the_tangent(place: Place, goal: Term, series: Series, effort: int, prove: Move = by_numbers) -> Theorem:
    """The gap is its own slopes times the sums, and a rest. With the rest shared out, no term of that is negative.

    This holds wherever the gap is a concave function of the sums. May raise `Stuck`.
    """
    difference, inside = gap(goal), series.inside(place)
    slopes = _slopes(place, difference, [atom for atom in atoms(goal) if binder_of(atom) == series])
    rest = _simplest(place, difference - plus([c * total for total, c in slopes.items()]))
    for known in weights(place, series):
        total, size = known.conclusion.args
        parts = [*((c, series.body(each)) for each, c in slopes.items()), (over(rest, size), series.body(total))]
        function = fn(inside.x, plus([times([c, f(inside.x)]) for c, f in parts]))
        each = ZERO <= function(inside.x)
        if place.prove(ZERO < size) and inside.place.plausible(each) and (found := prove(inside.place, each, effort)):
            facts = [series.compared(place, inside, found), series.cite(place, "series/zero")]
            facts += [series.combined(place, function, parts), rewriting.congruent(parts[-1][0] * total, {1: known})]
            return following(place, goal, *facts)
    raise Stuck("the tangent does not serve")


def _is_curved(place: Place, goal: Term, sums: list[Term]) -> bool:
    slopes = _slopes(place, gap(goal), sums).values()
    return any(atom in sums for c in slopes for atom in atoms(Algebra().tidy(c)))


@move("<=", rank=54, effort=DIRECT)
def by_a_tangent(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A linear goal is its own tangent. It is left to other moves, unless there are weights to share its rest by."""
    for series in (average for average in averages_in(goal) if isinstance(average, Series)):
        sums = [atom for atom in atoms(goal) if binder_of(atom) == series]
        if any(part.op == "series" for total in sums for part in subterms(total.args)):
            continue
        if _is_curved(place, goal, sums):
            return on_the_tangent(place, goal, series, effort)
        if any(_given_weights(place, series)):
            return on_the_tangent(place, goal, series, effort, deepening)
    return None


@move("<=", rank=49, effort=DIRECT)
def without_the_total_weight(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A weighted average is compared term by term, once the goal is multiplied by the sum of its weights."""
    for total in _totals(goal)[:1]:
        positive, cleared = place.require(ZERO < total, ROUTINE), _simplest(place, gap(goal) * total)
        if not _totals(cleared) and (found := deepening(place, ZERO <= cleared, effort)):
            return following(place, goal, sign(ZERO <= cleared / total, facts=[found, positive]))
    return None


def _totals(term: Term) -> list[Term]:
    """The sums over ranges that are factors of its denominators."""
    bottoms = [part.args[1] for part in subterms([term]) if part.op == "/" and not part.loose]
    return [x for bottom in bottoms for x in (bottom.args if bottom.op == "*" else [bottom]) if x.op == "series"]


def is_convex(place: Place, term: Term, x: Term) -> bool | None:
    """Is the term convex in its argument x, or concave? Where it matters, x is taken to be positive."""
    if term.op == "^" and x is term.args[0]:
        exponent = term.args[1]
        if place.prove(ONE <= exponent) or place.prove(exponent <= ZERO):
            return True
        return False if place.prove(ZERO <= exponent) and place.prove(exponent <= ONE) else None
    if term.op == "/":
        return True if x is term.args[1] else None
    return {"exp": True, "log": False}.get(term.op)


def _step(place: Place, series: Series, term: Term, new: Term, up: bool, cost: float) -> Step:
    return Step(new, "<=", partial(on_the_tangent, place, term <= new if up else new <= term, series, SHORT), cost)


def _argument(term: Term) -> Term:
    return term.args[term.op == "/"]


def _applied(term: Term, x: Term) -> Term:
    return term.args[0] / x if term.op == "/" else make(term.op, x, *term.args[1:])


def jensen_from_inside(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """For a sum of `p[k]*phi(x[k])`. A logarithm also counts as convex, as that of `1/x[k]` negated."""
    series = Series(*term.args[1:])
    k, inner = series.inside(place)
    (factors, c), *more = tidied(polynomial(series.body(term)(k), lambda part: k in part.free)).items() or [((), ZERO)]
    is_rising = bool(place.prove(ZERO <= c))
    if more or not factors or not (is_rising or place.prove(c <= ZERO)):
        return
    for curved in dict.fromkeys(factors):
        if not curved.args or (convex := is_convex(inner, curved, x := _argument(curved))) is None:
            continue
        p = product_of(tuple(factor for factor in factors if factor is not curved))
        if factors.count(curved) > 1 or k in _applied(curved, ONE).free or not inner.prove(ZERO <= p):
            continue
        size = series.count if p is ONE else series.of(fn(k, p))
        if convex != (up == is_rising):
            value = _applied(curved, series.of(fn(k, _simplest(inner, p * x))) / size)
        elif curved.op == "log" and p is not ONE:
            value = -log(series.of(fn(k, _simplest(inner, p / x))) / size)
        else:
            continue
        yield _step(place, series, term, times([c, size, value]), up, 1.0)


def _simplest(place: Place, term: Term) -> Term:
    facts = algebra_at(place, term, *(1 / atom for atom in atoms(term))).facts
    return Algebra(fact.conclusion for fact in facts).tidy(term)


estimate("series")(jensen_from_inside)


@estimate("exp log ^ /")
def jensen_from_outside(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """For `phi` of an average, with equal weights or with given ones that are a factor of the terms."""
    x = _argument(term)
    if not any(atom.op == "series" for atom in atoms(x)) or is_convex(place, term, x) != up:
        return
    for series, f in as_one_sum(place, x) if not averages_in(_applied(term, ONE)) else ():
        k, inner = series.inside(place)
        for known in weights(place, series):
            total, size = known.conclusion.args
            p = series.body(total)(k)
            each = _simplest(inner, f(k) * size / p)
            if p is ONE or p not in atoms(each) or (term.op == "log" and inner.prove(ZERO < p)):
                yield _step(
                    place, series, term, over(series.of(fn(k, times([p, _applied(term, each)]))), size), up, 1.0
                )


@estimate("abs")
def triangle(place: Place, term: Term, up: bool) -> Iterator[Step]:
    def prove(series: Series, f: Term, new: Term) -> Theorem:
        same = rewriting.congruent(term, {0: place.require(eq(term.args[0], series.of(f)))})
        return following(place, term <= new, same, series.cite(place, "series/triangle", a=f))

    for series, f in as_one_sum(place, term.args[0]) if up else ():
        k = series.inside(place).x
        new = series.of(fn(k, absolute(f(k))))
        yield Step(new, "<=", partial(prove, series, f, new), 0.7)


@move("<=", rank=56, effort=SHORT)
def with_given_totals(place: Place, goal: Term, effort: int) -> Theorem | None:
    """One or two givens about other sums over the same range are added, so that the goal holds term by term."""
    ranges = [average for average in averages_in(goal) if isinstance(average, Series)]
    givens = [fact for f, fact in place.facts.items() if f.op in ("<=", "=") and is_comparison(f)]
    givens = [fact for fact in givens if ranges and averages_in(fact.conclusion) == ranges[:1]][:MAX_TOTALS]
    multiples = [(ZERO, ONE, -ONE)[: 2 + (fact.conclusion.op == "=")] for fact in givens]
    for factors in [*product(*multiples)][1:]:
        added = [
            part
            for c, fact in zip(factors, givens, strict=True)
            if c is not ZERO and (part := multiple_of(place, c, fact))
        ]
        rest = ZERO <= _simplest(place, gap(goal) - plus([gap(part.conclusion) for part in added]))
        if place.plausible(rest) and (found := term_by_term(place, rest, effort)):
            return following(place, goal, found, *added)
    return None
