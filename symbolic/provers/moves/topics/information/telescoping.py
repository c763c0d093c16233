"""Chain rules of any length: each term of a sum is compared with what one more member adds to the other side."""

from collections.abc import Callable, Iterator
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import discharge, logic
from symbolic.kernel.terms import ONE, ZERO, Term, fn, make, negation, rebuild, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.numerics.polynomials import Algebra, plus, times
from symbolic.provers.context import gap
from symbolic.provers.moves.closing import rearranged
from symbolic.provers.moves.linearity import gathered
from symbolic.provers.moves.normal import polynomial, product_of
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, head, move
from symbolic.provers.moves.topics.information.comparing import by_entropies, is_flat, scaled
from symbolic.provers.moves.topics.information.quantities import outcome_for, quantities, quantity
from symbolic.provers.moves.topics.members import tidy
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.steps.arithmetic import atoms

Change = Callable[[Term], Term]
"""What becomes of a random thing that holds the last index."""


def _changed(atom: Term, n: Term, index: Term, change: Change) -> Term:
    if not (own := quantity(atom)):
        return replace(atom, {n: index})
    o = outcome_for(*own.parts, own.weight, index)

    def each(thing: Term) -> Term:
        return rebuild(thing, [*map(each, thing.args)]) if thing.op == "pair" else change(thing)

    return type(own)(own.weight, *(fn(o, each(part(o))) for part in own.parts)).term


def _so_far(rest: Term, n: Term, index: Term, change: Change) -> Term:
    """In `n*H(X[1..n])`, only the count moves."""
    parts = []
    for monomial, c in polynomial(rest, lambda part: n in part.free).items():
        factors = [index if x is n else x if n in monomial else _changed(x, n, index, change) for x in monomial]
        parts.append(times([c, product_of(tuple(factors))]))
    return plus(parts)


def _listed(term: Term) -> list[Term]:
    """The random families of which it has a list."""
    families = (part.args[0].args[0] for part in subterms([term]) if part.op == "list" and part.args[0].op == "@")
    return [*dict.fromkeys(families)]


def _potentials(rest: Term, series: Series, n: Term, k: Term) -> Iterator[Term]:
    """The rest of the goal after k terms. What holds the last index becomes a list, a member or the path so far."""
    index = tidy(k + n - series.last)

    def in_lists(thing: Term) -> Term:
        return replace(thing, {n: index}) if thing.op == "list" else thing

    def its_list(thing: Term) -> Term:
        return in_lists(next((part for part in subterms([thing]) if part.op == "list" and not part.loose), thing))

    def backwards(thing: Term) -> Term:
        return (
            make("list", thing.args[0], index + 1, thing.args[2]) if thing.op == "list" and n in thing.free else thing
        )

    def member(thing: Term) -> Term | None:
        return next((part for part in subterms([thing]) if part.op == "@" and part.args[1] is n), None)

    def as_member(thing: Term) -> Term:
        return replace(thing if (found := member(thing)) is None else found, {n: index})

    def as_path(back: int, thing: Term) -> Term:
        start = tidy(replace(index, {k: series.first - back}))
        return in_lists(thing) if (found := member(thing)) is None else make("list", found.args[0], start, index)

    for change in (in_lists, its_list, as_member, lambda thing: replace(thing, {n: index})):
        yield _so_far(rest, n, index, change)
    yield -_so_far(rest, n, index, backwards)
    lists = _listed(rest)
    for own in lists if len(lists) > 1 else ():
        yield _so_far(rest, n, index, lambda thing: in_lists(thing) if own in thing.free else thing)  # noqa: B023
    yield from (_so_far(rest, n, index, partial(as_path, back)) for back in (0, 1))


def _directly(place: Place, goal: Term) -> Theorem | None:
    if found := place.prove(goal):
        return found
    return place.attempt(partial(by_entropies, place, goal, DIRECT)) if quantities(goal) else place.prove(goal, DIRECT)


def _either_way(place: Place, case: Term, goal: Term) -> Theorem | None:
    sides = (case, negation(case))
    first = _directly(place.assuming(sides[1]), goal)
    second = first and _directly(place.assuming(sides[0]), goal)
    return logic(goal, [*map(discharge, sides, (second, first))]) if first and second else None


def _telescoped(place: Place, goal: Term, series: Series, n: Term) -> Theorem | None:
    inside = k, inner = series.inside(place)
    terms = gathered(gap(goal), series)
    rest = Algebra().tidy(terms.rest)
    for potential in dict.fromkeys(fn(k, each) for each in _potentials(rest, series, n, k) if k in each.free):
        step = potential(k - 1) - potential(k) <= terms.at(k)
        ends = make(goal.op, potential(series.last) - potential(tidy(series.first - 1)), rest)
        if not (place.plausible(ends) and inner.plausible(step) and (outside := _directly(place, ends))):
            continue
        if each := _directly(inner, step) or _either_way(inner, k <= series.first, step):
            facts = [series.compared(place, inside, each), series.combined(place, fn(k, terms.at(k)), terms.parts)]
            total = series.cite(place, "series/telescope", a=fn(k, potential(k - 1)))
            return rearranged(place, goal, *facts, total, outside)
    return None


def _ranges(goal: Term) -> Iterator[Series]:
    """Those of the sums. If there are none, those of the lists, or from a first member to a last one."""
    if sums := [atom for atom in atoms(goal) if atom.op == "series"]:
        yield from (Series(*atom.args[1:]) for atom in sums)
        return
    parts = [*subterms(each.term for each in quantities(goal))]
    yield from (Series(*part.args[1:]) for part in parts if part.op == "list" and part.args[1].op == "num")
    indices = [part.args[1] for part in parts if part.op == "@" and part.args[1].type == REAL]
    start = max((index for index in indices if index.op == "num"), key=lambda index: index.data, default=ZERO)
    yield from (Series(tidy(start + ONE), index) for index in indices if index.op == "var")


@move("< <= =", rank=52, effort=DIRECT)
def by_chain_rule(place: Place, goal: Term, effort: int) -> Theorem | None:
    if not is_comparison(goal) or not quantities(goal) or not is_flat(gap(goal)):
        return None
    if goal.op == "=":
        first = by_chain_rule(place, goal.args[0] <= goal.args[1], effort)
        second = first and by_chain_rule(place, goal.args[1] <= goal.args[0], effort)
        return logic(goal, [first, second]) if first and second else None
    for series in dict.fromkeys(_ranges(goal)):
        n = next(iter(series.last.free), ONE)
        if series.last.free != {n} or n in place.points or series.last.loose or tidy(series.last - n).op != "num":
            continue
        inner, back = scaled(place, goal, [atom for atom in atoms(goal) if head(atom) == "series"])
        if found := place.attempt(partial(_telescoped, place, inner, series, n)):
            return back(found)
    return None
