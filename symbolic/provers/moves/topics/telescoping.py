"""Telescoping and summation by parts. A multiple of a given recurrence may first be added to the terms."""

from collections.abc import Hashable, Iterator
from functools import partial, reduce
from typing import NamedTuple

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ZERO, Term, fn, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import Algebra, plus, times
from symbolic.provers.context import gap
from symbolic.provers.moves.closing import algebra_at, facts_on
from symbolic.provers.moves.normal import polynomial, product_of, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, Step, estimate, move
from symbolic.provers.moves.topics.members import (
    Member,
    instances,
    members,
    offset,
    offsets,
    recurrences,
    recurring,
    stated,
    with_tidy_indices,
)
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.moves.topics.summands import added_up, as_steps, by_bounding, cancelling, following, multiple_of
from symbolic.provers.moves.topics.vector_equations import distances_after, with_steps_in_products
from symbolic.provers.steps.arithmetic import atoms


class Raised(NamedTuple):
    """A term of the sum, with nonnegative multiples of the gaps of some facts added to it."""

    term: Term
    added: tuple[Theorem, ...] = ()


def _ring(place: Place, *terms: Term) -> Algebra:
    """It cancels what is not zero, and multiplies out dot products."""
    algebra = algebra_at(place, *terms)
    ring = Algebra(fact.conclusion for fact in algebra.facts)
    if any(atom.op == "sum" for atom in atoms(*terms)):
        ring.field = algebra.sums
    return ring


def _leading(term: Term, k: Term, tops: dict[Hashable, int]) -> dict[Term, Term]:
    """The monomials that hold the latest members of the recurring families and no others, with their coefficients."""

    def own(part: Term) -> list[Member]:
        return [member for member in members(part) if member.family in tops and k in member.at.free]

    parts = tidied(polynomial(term, lambda part: bool(own(part))))
    found = {product_of(monomial): c for monomial, c in parts.items() if monomial}
    return {m: c for m, c in found.items() if all(offset(at, k) == tops[family] for family, at in own(m))}


def _tops(term: Term, k: Term) -> dict[Hashable, int]:
    return {family: each[-1] for family, each in recurring(offsets(term, k)).items()}


def _earlier(term: Term, k: Term) -> Term:
    return with_tidy_indices(replace(term, {k: k - 1}))


def _collapsed(term: Term, k: Term, tops: dict[Hashable, int]) -> Term:
    """With the leading monomials one step back, which leaves what does not telescope."""
    return term + plus([c * (_earlier(m, k) - m) for m, c in _leading(term, k, tops).items()])


def _with_fact(place: Place, k: Term, start: Raised, fact: Theorem) -> Iterator[Raised]:
    """By each multiple that cancels an atom."""
    slack, tops = gap(fact.conclusion), _tops(fact.conclusion, k)
    found = cancelling(_ring(place, start.term, slack), _collapsed(start.term, k, tops), _collapsed(slack, k, tops))
    for c in dict.fromkeys(c for atom, c in found.items() if k in atom.free or atom.op == "sup"):
        is_plain = all(atom.op in ("var", "@") for atom in atoms(c)) and tops.keys().isdisjoint(offsets(c, k))
        if is_plain and (added := multiple_of(place, c, fact)):
            yield Raised(start.term + c * slack, (*start.added, added))


def _raised(place: Place, series: Series, k: Term, term: Term) -> Iterator[Raised]:
    """The term itself; then with a recurrence; and then with one other fact before that."""
    yield (start := Raised(term))
    if not (general := sorted(recurrences(place), key=lambda fact: stated(fact.conclusion).op == "=")):
        return
    others = [f for f in facts_on(place, [term], reach=1) if is_comparison(f.conclusion) and offsets(f.conclusion, k)]
    others = [f for f in others if not _tops(f.conclusion, k) and all(side.free for side in f.conclusion.args)]
    for before in (start, *(each for fact in others for each in _with_fact(place, k, start, fact))):
        for fact in (each for recurrence in general for each in instances(place, recurrence, before.term)):
            is_plain = is_comparison(fact.conclusion)
            facts = [with_steps_in_products(place, fact)] if is_plain else distances_after(place, fact, k, series.first)
            yield from (each for one in facts for each in _with_fact(place, k, before, one))


def _by_parts(place: Place, series: Series, w: Term, a: Term) -> Iterator[tuple[Term, partial[Theorem]]]:
    """Bounds on the sum of `w[k]*(a[k] - a[k + 1])`, from a constant bound on `a[k]`."""
    (k, inner), m, n = series.inside(place), series.first, series.last
    facts = [fact.conclusion for fact in facts_on(inner, [a(k)]) if fact.conclusion.op in ("<", "<=")]
    early = inner.assuming(k + 1 <= n)
    for low, high in (formula.args for formula in facts):
        if low is a(k) and k not in high.free and early.plausible(w(k) <= w(k + 1)):
            yield w(n) * (high - a(n + 1)), partial(series.cite, place, "series/by-parts-rising", a=a, w=w, c=high)
        if high is a(k) and k not in low.free and early.plausible(w(k + 1) <= w(k)):
            bound = w(m) * (a(m) - low) - w(n) * (a(n + 1) - low)
            yield bound, partial(series.cite, place, "series/by-parts-falling", a=a, w=w, c=low)


def _differences(place: Place, series: Series, k: Term, term: Term) -> Iterator[tuple[Term, Term, partial[Theorem]]]:
    """Each is a part of the term, a bound on the sum of that part, and its proof."""
    leading = _leading(term, k, _tops(term, k))
    if len(leading) == 1 and k in (c := next(iter(leading.values()))).free:
        w, a = fn(k, _ring(series.inside(place).place, c).tidy(-c)), fn(k, _earlier(next(iter(leading)), k))
        yield from ((w(k) * (a(k) - a(k + 1)), *each) for each in _by_parts(place, series, w, a))
    if leading:
        a = fn(k, _earlier(plus([times([Algebra().tidy(-c), m]) for m, c in leading.items()]), k))
        ends = a(series.first) - a(series.last + 1)
        yield a(k) - a(k + 1), ends, partial(series.cite, place, "series/telescope", a=a)


def telescoped(place: Place, series: Series, f: Term) -> Iterator[Step]:
    k, inner = series.inside(place)
    for raised in _raised(inner.aiming(*place.targets, f(k)), series, k, f(k)):
        for part, ends, summed in _differences(place, series, k, raised.term):
            rest = with_tidy_indices(_ring(inner, raised.term, part).tidy(raised.term - part))
            new = plus([with_tidy_indices(ends), ZERO if rest is ZERO else series.of(fn(k, rest))])

            def prove(raised: Raised, part: Term, rest: Term, summed: partial[Theorem], new: Term) -> Theorem:
                pointwise = following(inner, f(k) <= part + rest, *raised.added)
                facts = added_up(place, series, pointwise, fn(k, part), *[fn(k, rest)] * (rest is not ZERO))
                return following(place, series.of(f) <= new, *facts, summed())

            yield Step(new, "<=", partial(prove, raised, part, rest, summed, new), 0.6)


def _may_telescope(place: Place, term: Term) -> bool:
    """Is there a recurrence, or an index that is not just a bound variable?"""
    indices = (part.args[-1] for part in subterms([term]) if part.op in ("@", "series", "product"))
    return any(index.loose and index.op in ("+", "-") for index in indices) or bool(recurrences(place))


@move("< <=", rank=47, effort=DIRECT)
def by_telescoping(place: Place, goal: Term, effort: int) -> Theorem | None:
    """An equation is used once, since a second use could undo the first."""
    if not _may_telescope(place, goal):
        return None
    equations = [fact.conclusion for fact in recurrences(place) if stated(fact.conclusion).op == "="]
    then = place.remembered("telescoped", lambda: reduce(Place.without, equations, place))
    return by_bounding(telescoped, place.aiming(goal), goal, effort, then)


@estimate("series")
def to_its_ends(place: Place, term: Term, up: bool) -> Iterator[Step]:
    if _may_telescope(place, term):
        yield from as_steps(telescoped, place, term, up)
