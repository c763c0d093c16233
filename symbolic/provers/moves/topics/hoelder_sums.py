"""Cauchy-Schwarz and Hoelder for sums over a range. The powers in the terms show how to use them."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ONE, ZERO, Term, fn, num, replace
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import reals, sqrt
from symbolic.numerics.polynomials import Algebra, times
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import by_scalars, facts_on
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, Step, estimate, move
from symbolic.provers.moves.topics.members import restated
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.moves.topics.vectors import dot, factors
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.tactics import substituted

Powers = dict[Term, Term]
"""The exponent of each base."""
_x, _y = reals("x y")
_HALF = ONE / 2


def powers(term: Term, exponent: Term = ONE) -> Powers:
    """Of the term's size."""
    if term.op in ("abs", "neg", "sqrt", "^"):
        inner = {"sqrt": _HALF, "^": term.args[-1]}.get(term.op, ONE)
        return powers(term.args[0], exponent * inner)
    if term.op == "exp" and term.args[0].op == "*" and term.args[0].args[1].op == "log":
        c, logarithm = term.args[0].args
        return powers(logarithm.args[0], exponent * c)
    if term.op not in ("*", "/"):
        return {} if term is ONE else {term: Algebra().tidy(exponent)}
    left, right = powers(term.args[0], exponent), powers(term.args[1], exponent if term.op == "*" else -exponent)
    return _product((left, ONE), (right, ONE))


def _product(*factors: tuple[Powers, Term]) -> Powers:
    found: Powers = {}
    for each, times_ in factors:
        found |= {base: found.get(base, ZERO) + times_ * exponent for base, exponent in each.items()}
    return {base: exponent for base, x in found.items() if (exponent := Algebra().tidy(x)) is not ZERO}


def from_powers(found: Powers) -> Term:
    return times(base if exponent is ONE else base**exponent for base, exponent in found.items())


def _evaluated(place: Place, series: Series, fact: Theorem, *parts: tuple[Term, Term]) -> Theorem:
    """The fact about sums of multiples of functions, with each factor outside and each sum of ones counted."""
    k = series.inside(place).x
    for c, f in parts:
        term = series.of(fn(k, times([c, f(k)])))
        if k not in f(k).free:
            equation = series.of_constant(place, times([c, f(k)]))
        elif c is not ONE:
            equation = series.combined(place, series.body(term), [(c, f)])
        else:
            continue
        x = place.point(k.type)[0]
        fact = substituted(fact, equation, fn(x, replace(fact.conclusion, {term: x})))
    return fact


def cauchy_schwarz(place: Place, series: Series, c: Term, a: Term, b: Term, scale: Term = ONE) -> Theorem:
    """For functions with `c^2 <= scale*a*b`. May raise `Stuck`."""
    k = series.inside(place).x
    found = series.cite(place, "series/cauchy-schwarz-termwise", a=fn(k, times([scale, a(k)])), b=b, c=c)
    return _evaluated(place, series, found, (scale, a), (ONE, b))


def _between(place: Place, series: Series, c: Term, a: Term, b: Term) -> Theorem | None:
    """If the size of c is a constant times a weighted geometric mean of a and b."""
    k, inner = series.inside(place)
    own, first, second = (powers(f(k)) for f in (c, a, b))
    left = _product((own, num(2)), (first, -ONE), (second, -ONE))
    if k not in from_powers(left).free:
        return cauchy_schwarz(place, series, c, a, b, from_powers(left))
    apart = _product((first, ONE), (second, -ONE))
    base = next((base for base in apart if k in base.free), None)
    if base is None or {x for x in own if k in x.free} != {x for x in {*first, *second} if k in x.free}:
        return None
    s = Algebra().tidy((own.get(base, ZERO) - second.get(base, ZERO)) / apart[base])
    t = Algebra().tidy(1 - s)
    if not inner.plausible(c(k) <= a(k) ** s * b(k) ** t) or not (place.prove(ZERO < s) and place.plausible(ZERO < t)):
        return None
    found = series.cite(place, "series/hoelder-termwise", a=a, b=b, c=c, s=s, t=t)
    return _evaluated(place, series, found, (ONE, a), (ONE, b))


@move("< <=", rank=53, effort=DIRECT)
def by_three_sums(place: Place, goal: Term, effort: int) -> Theorem | None:
    """Among the sums in the goal and in the facts, and the number of terms, one lies between two others."""
    own = [atom for atom in atoms(goal) if atom.op == "series"]
    sums = dict.fromkeys([*own, *(a for a in atoms(*filter(is_comparison, place.facts)) if a.op == "series")])
    facts: list[Theorem] = []
    for middle in sums if len(sums) > 1 else ():
        series = Series(*middle.args[1:])
        k, inner = series.inside(place)
        others = [x.args[0] for x in sums if x is not middle and x.args[1:] == middle.args[1:]]
        for a, b in combinations([fn(k, ONE), *(f for f in others if inner.prove(ZERO <= f(k)))], 2):
            facts += filter(None, [place.attempt(partial(_between, place, series, middle.args[0], a, b))])
    return by_scalars(place, goal, facts_on(place, [goal], facts, reach=2), effort) if facts else None


def _splits(body: Term, k: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs of terms whose product is the square of the body."""
    if body.op == "sqrt":
        under = body.args[0]
        yield ONE, under
        if under.op in ("*", "/") and all(k in arg.free for arg in under.args):
            yield under.args[0], under.args[1] if under.op == "*" else 1 / under.args[1]
    elif body.op == "abs":
        yield from _splits(body.args[0], k)
    elif body.op == "*" and all(k in arg.free for arg in body.args):
        first, second = body.args
        if not any(arg.op == "^" and arg.args[1] is num(2) for arg in body.args):
            yield _square(first), _square(second)
            yield first, first * _square(second)
    elif (pair := factors(body)) and pair[0] is not pair[1]:
        yield dot(pair[0], pair[0]), dot(pair[1], pair[1])


def _square(term: Term) -> Term:
    return term.args[0] if term.op == "sqrt" else term.args[0] ** 2 if term.op == "abs" else term**2


@estimate("series")
def to_a_root(place: Place, term: Term, up: bool) -> Iterator[Step]:
    series = Series(*term.args[1:])
    k, inner = series.inside(place)

    def prove(a: Term, b: Term, new: Term) -> Theorem:
        found = cauchy_schwarz(place, series, term.args[0], fn(k, a), fn(k, b))
        root = cited(place, scalar_rule(_x <= sqrt(_y), _x**2 <= _y), found, x=term, y=found.conclusion.args[1])
        return restated(term <= new, root)

    for a, b in _splits(series.body(term)(k), k) if up else ():
        if inner.prove(ZERO <= a):
            new = sqrt((series.count if a is ONE else series.of(fn(k, a))) * series.of(fn(k, b)))
            yield Step(new, "<=", partial(prove, a, b, new))
