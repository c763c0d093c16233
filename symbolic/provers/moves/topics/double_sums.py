"""The order of sums and means, indicators of indices, and sums with one term apart."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.logic import assume, discharge, generalize, logic
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import FALSE, ONE, ZERO, Term, conjunction, eq, fn, make, negation, rebuild, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import between, indicator, integer, series
from symbolic.numerics.polynomials import Algebra, times
from symbolic.provers.moves.binders import Average, binder_of
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.estimates import steps
from symbolic.provers.moves.matches import concluded
from symbolic.provers.moves.normal import polynomial, product_of
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT, ROUTINE, Step, estimate, move, rewrite
from symbolic.provers.moves.topics.means import is_mean
from symbolic.provers.moves.topics.members import offset, restated, tidy, with_tidy_indices
from symbolic.provers.moves.topics.series import Series, named_indices
from symbolic.provers.moves.topics.summands import as_steps, by_bounding, factors_of, following
from symbolic.provers.moves.topics.surely import mean_of
from symbolic.provers.moves.topics.vectors import is_dot
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms


def _taken_in(place: Place, inner: Term, others: Term) -> Theorem:
    """`inner*others = the same average, with that factor in its body`."""
    average = binder_of(inner)
    assert isinstance(average, Average)
    y, f = average.inside(place).x, average.body(inner)
    return rewriting.symmetric(average.combined(place, fn(y, times([f(y), others])), [(others, f)]))


def _exchanged(place: Place, term: Term, x: Term, inner: Term) -> Theorem:
    """For a term whose body at x is just this other sum."""
    y = place.point(x.type)[1].point(inner.args[0].type.parts[0])[0]
    by_outcome, by_index = fn(x, inner.args[0]), fn(y, fn(x, inner.args[0](y)))
    if inner.op == "sum":
        swapped = make("sum", fn(y, rebuild(term, [*term.args[:-1], by_index(y)])))
        return cited(place, "mean/sum", X=by_outcome) if term.op == "mean" else algebra(eq(term, swapped))
    ends = {"m": inner.args[1], "n": inner.args[2]}
    if term.op == "mean":
        return cited(place, "mean/series", X=by_outcome, **ends)
    if term.op == "sum":
        return cited(place, "series/swap-finite", f=by_index, **ends)
    return cited(place, "series/swap-weighted", mu=term.args[0], f=by_index, **ends)


@rewrite("sum mean E", rank=40)
def sums_outermost(place: Place, term: Term) -> Theorem | None:
    """Sums over ranges come first, then those over coordinates, and then means. Higher powers of a sum stay."""
    outer = binder_of(term)
    if outer is None or not any(part.op == "series" or is_dot(part) for part in subterms(term.args)):
        return None
    x, there = place.point(outer.body(term).type.parts[0])
    factors = factors_of(outer.body(term)(x), x)
    ranged = [f for f in factors if f.op == "series" and x not in f.args[1].free | f.args[2].free]
    dots = [f for f in factors if is_dot(f) and term.op != "sum"]
    if not 1 <= len(ranged) <= 2 and (ranged or len(dots) != 1):
        return None
    others = [*factors]
    others.remove(inner := (ranged or dots)[0])
    taken = _taken_in(there, inner, product_of(tuple(others)))
    inner = taken.conclusion.args[1]
    pointwise = restated(eq(outer.body(term)(x), inner), taken)
    first = rewriting.congruent(term, {outer.position: rewriting.extensional(x, pointwise)})
    return rewriting.transitive(first, _exchanged(place, first.conclusion.args[1], x, inner))


@estimate("series")
def under_the_mean(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """A sum of means is the mean of the sum, for a goal that has such a mean."""
    k, there = place.point(term.args[0].type.parts[0])
    if is_mean(each := term.args[0](k)) and all(k not in weight.free for weight in each.args[:-1]):
        mean, x = mean_of(each), there.point(each.args[-1].type.parts[0])[0]
        inner = series(mean.body(each)(x), k, *term.args[1:])
        if any(is_mean(atom) and mean_of(atom) == mean for atom in atoms(*place.targets)):
            new = mean.of(fn(x, inner))
            yield Step(new, "=", lambda: rewriting.symmetric(_exchanged(place, new, x, inner)), 0.8)


@move("integrable", rank=21)
def integrable_sum(place: Place, goal: Term, effort: int) -> Theorem | None:
    body = goal.args[0](x := place.point(goal.args[0].type.parts[0])[0])
    if body.op not in ("series", "sum") or x not in body.free:
        return None
    return concluded(place, f"mean/{body.op}", goal, ROUTINE)


def _swapped(place: Place, outer: Series, i: Term, inner: Term) -> tuple[Term, partial[Theorem]] | None:
    """The sum of `inner` in the other order, over a rectangle or a triangle."""
    (f, first, last), (m, n) = inner.args, (outer.first, outer.last)
    k = outer.inside(place).place.point(i.type)[0]
    rows, columns = fn(i, f), fn(k, fn(i, f(k)))
    if i not in first.free | last.free:
        new = series(series(f(k), i, m, n), k, first, last)
        return new, partial(outer.cite, place, "series/swap", a=rows, j=first, s=last)
    if last is i and first is m:
        return series(series(f(k), i, k, n), k, m, n), partial(outer.cite, place, "series/swap-triangle", a=rows)
    if first is i and last is n:
        return series(series(f(k), i, m, k), k, m, n), partial(outer.cite, place, "series/swap-triangle", a=columns)
    if offset(last, i) == -1 and first is m:
        return series(series(f(k), i, k + 1, n), k, m, n), partial(outer.cite, place, "series/swap-pairs", a=rows)
    if offset(first, i) == 1 and last is n:
        return series(series(f(k), i, m, k - 1), k, m, n), partial(outer.cite, place, "series/swap-pairs", a=columns)
    return None


@estimate("series")
def in_the_other_order(place: Place, term: Term, up: bool) -> Iterator[Step]:
    outer = Series(*term.args[1:])
    inside = i, there = outer.inside(place)
    body = outer.body(term)(i)
    parts = polynomial(body, lambda part: part.op == "series" or any(a.op == "series" for a in atoms(part)))
    (factors, others), *more = parts.items()
    if more or [f.op for f in factors] != ["series"] or i not in factors[0].free:
        return
    taken = _taken_in(there, factors[0], others)
    if found := _swapped(place, outer, i, taken.conclusion.args[1]):
        new, swap = found

        def prove() -> Theorem:
            first = outer.compared(place, inside, restated(eq(body, taken.conclusion.args[1]), taken))
            return following(place, eq(term, new), first, swap())

        yield Step(new, "=", prove, 0.8)


def _without_indicator(place: Place, total: Series, k: Term, condition: Term, a: Term) -> Theorem | None:
    """The sum of `ind(condition)*a[k]`, for a condition that compares k with another index."""
    relation = condition.args[0] if condition.op == "not" else condition
    if relation.op not in ("=", "<", "<=") or k not in relation.args:
        return None
    j, flagged = relation.args[relation.args[0] is k], fn(k, indicator(condition) * a(k))
    if k in j.free or not place.prove(integer(j)):
        return None
    if relation.op == "=":
        one = total.cite(place, "series/single", a=a, j=j)
        if relation is condition:
            return restated(eq(total.of(flagged), a(j)), one)
        inside, single = total.inside(place), total.body(one.conclusion.args[0])
        each = total.compared(place, inside, inside.place.require(eq(flagged(k), a(k) - single(k))))
        parts = total.combined(place, fn(k, a(k) - single(k)), [(ONE, a), (-ONE, single)])
        return following(place, eq(total.of(flagged), total.of(a) - a(j)), one, each, parts)
    if relation is not condition:
        return None
    step, is_above = int(relation.op == "<"), relation.args[0] is k
    part = Series(total.first, tidy(j - step)) if is_above else Series(tidy(j + step), total.last)
    shorter, inside = total.cite(place, "series/support", a=flagged, j=part.first, s=part.last), part.inside(place)
    return rewriting.transitive(shorter, part.compared(place, inside, inside.place.require(eq(flagged(k), a(k)))))


@rewrite("series")
def picked(place: Place, term: Term) -> Theorem | None:
    total = Series(*term.args[1:])
    k = total.inside(place).x
    factors = factors_of(total.body(term)(k), k) if any(part.op == "if" for part in subterms([term])) else ()
    for flag in (factor for factor in factors if factor.op == "if"):
        a = fn(k, product_of(tuple(factor for factor in factors if factor is not flag)))
        if found := _without_indicator(place, total, k, flag.args[0], a):
            return restated(eq(term, with_tidy_indices(found.conclusion.args[1])), found)
    return None


def with_one_apart(place: Place, total: Series, f: Term) -> Iterator[Step]:
    """All terms but one are at most 0, or at most another constant."""
    k, inner = total.inside(place)
    told = any(part.op == "=" and any(arg.op == "bound" for arg in part.args) for part in subterms([f, *place.facts]))
    for j in named_indices(place, total) if told or f.free & {*place.points} else ():
        apart = inner.assuming(differs := negation(eq(k, j)))

        def prove(j: Term, c: Term, apart: Place = apart, differs: Term = differs) -> Theorem:
            guards = conjunction([between(total.first, k, total.last), differs])
            found = discharged(apart.require(f(k) <= c), total.first <= k, k <= total.last, differs)
            each = discharge(integer(k), discharge(guards, logic(f(k) <= c, [found, assume(guards)])))
            return total.cite(place, "series/one-apart", generalize(k, each), a=f, c=c, j=j)

        bounds = [ZERO] if apart.plausible(f(k) <= ZERO) else []
        if not bounds or apart.plausible(FALSE):  # With no instance, everything is plausible.
            bounds += [Algebra().tidy(step.new) for step in steps(apart, f(k), True)]
        for c in (bound for bound in bounds if k not in bound.free):
            yield Step(f(j) + (total.last - total.first) * c, "<=", partial(prove, j, c))


@move("< <=", rank=54, effort=DIRECT)
def by_one_term(place: Place, goal: Term, effort: int) -> Theorem | None:
    return by_bounding(with_one_apart, place, goal, effort)


@estimate("series")
def to_one_term(place: Place, term: Term, up: bool) -> Iterator[Step]:
    return as_steps(with_one_apart, place, term, up)
