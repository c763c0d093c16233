"""Induction on an integer that ends a range or counts the steps of a recurrence."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, discharge, generalize, law, logic, use
from symbolic.kernel.terms import ZERO, Term, conjunction, eq, fn, make, negation, opened, rebuild, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import either, integer
from symbolic.numerics.polynomials import Algebra, solved, variables
from symbolic.provers.context import gap
from symbolic.provers.moves.closing import algebra_at, rearranged
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import within
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT, LONG, SHORT, move
from symbolic.provers.moves.topics.members import (
    RANGED,
    at_index,
    members,
    offset,
    offsets_in,
    recurrences,
    recurring,
    restated,
    tidy,
    with_tidy_indices,
)
from symbolic.provers.moves.topics.ranges import Rule, ranged_parts, throughout, unrolled, without_last
from symbolic.provers.moves.topics.series import cite
from symbolic.provers.steps import rewriting
from symbolic.system.budget import Stuck

Case = Callable[[Place, Term], Theorem]
"""Proves a goal at a place, or raises `Stuck`."""


def inducted(
    place: Place, holds: Term, start: Term, n: Term, base: Case, step: Callable[[Place, Term], Theorem]
) -> Theorem:
    """`holds(n)`. The step gets a new integer k with `start <= k < n`, and proves `holds(k) => holds(k + 1)`."""
    first = base(place, holds(start))
    k, inner = place.point(REAL)
    guards = (start <= k, k + 1 <= n)
    found = discharged(step(inner.assuming(integer(k), *guards), k), *guards)
    premise = conjunction([*guards, holds(k)])
    each = discharge(integer(k), discharge(premise, logic(holds(k + 1), [found, assume(premise)])))
    return cite(place, "series/induction", first, generalize(k, each), C=holds, m=start, n=n)


def _shown(place: Place, goal: Term, rewrites: Sequence[Rule], prove: Rule) -> Theorem:
    """With tidy indices, and after each of the rewrites."""
    current, equations = with_tidy_indices(goal), []
    for rule in rewrites:
        if equation := rule(place, current):
            equations.append(equation)
            current = equation.conclusion.args[1]
    if not (found := prove(place, current)):
        raise Stuck("a case of the induction is open")
    for equation in reversed(equations):
        found = rewriting.transported(found, equation)
    return restated(goal, found)


def _down_to(end: Term, place: Place, term: Term) -> Theorem | None:
    return without_last(place, term) if (offset(term.args[2], end) or 0) > 0 else unrolled(place, term)


def _earlier_powers(k: Term, outside: frozenset[Term], place: Place, term: Term) -> Theorem | None:
    """Under a sum, `x^(k + 1 - t)` becomes `x^(k - t)*x`, so that x can leave it."""
    if k not in term.free or term.type.parts:
        return None
    if term.op == "^" and k not in term.args[0].free and term.args[1].free - outside:
        x, before = term.args[0], tidy(replace(term.args[1], {k: k - 1}))
        if offset(term.args[1], before) == 1:
            premises = [place.require(integer(before)), place.require(either(ZERO <= before, negation(eq(x, 0))))]
            return restated(eq(term, x**before * x), use(law("power-next"), [x, before], premises))
    return place.attempt(lambda: within(place, term, partial(_earlier_powers, k, outside)))


def _from_the_last(before: Theorem, effort: int, place: Place, goal: Term) -> Theorem | None:
    """If a sum cancels between the two, the change from one to the other is a smaller problem."""
    algebra = algebra_at(place, goal, before.conclusion)
    ring = Algebra(fact.conclusion for fact in algebra.facts)
    change = ring.tidy(gap(goal) - gap(before.conclusion))
    if len(ranged_parts(change)) < len(ranged_parts(goal)):
        small = make("=" if goal.op == "=" else "<=", 0, change)
        if place.plausible(small) and (found := deepening(place, small, effort)):
            return rearranged(place, goal, found, before)
    return deepening(place.knowing(before), goal, effort)


def _step(holds: Term, effort: int, place: Place, k: Term) -> Theorem:
    """Both formulas get the shortest range that either has, and the recurrences are known on the way to k + 1."""
    before = restated(with_tidy_indices(holds(k)), assume(holds(k)))
    ends = [c for part in ranged_parts(before.conclusion) if (c := offset(part.args[2], k)) is not None]
    peeled = partial(throughout, partial(_down_to, k + min(ends, default=0)))
    if equation := peeled(place, before.conclusion):
        before = rewriting.transported(before, rewriting.symmetric(equation))
    inner = place.knowing(*_between(place, holds(k), k))
    rewrites: list[Rule] = [peeled, partial(_earlier_powers, k, place.fixed)]
    return discharge(holds(k), _shown(inner, holds(k + 1), rewrites, partial(_from_the_last, before, effort)))


def _between(place: Place, formula: Term, k: Term) -> Iterator[Theorem]:
    """The instances of the recurrences that end at the member after one of the formula's."""
    for fact in recurrences(place):
        tops = {family: each[-1] for family, each in recurring(offsets_in(fact.conclusion)).items()}
        indices = [at + 1 - tops[family] for family, at in members(formula) if family in tops and k in at.free]
        yield from filter(None, (at_index(place, fact, index) for index in indices))


def where_it_counts(term: Term, n: Term, k: Term) -> Term:
    """With k for n in limits, indices and exponents only."""
    if n not in term.free:
        return term
    if term.op == "fn":
        x, body = opened(term, "bound")
        return fn(x, where_it_counts(body, n, k))
    counts = term.op in ("@", "^", *RANGED)
    args = [replace(a, {n: k}) if counts and j else where_it_counts(a, n, k) for j, a in enumerate(term.args)]
    return rebuild(term, args)


def _starts(place: Place, goal: Term, n: Term) -> list[Term]:
    """The given lower bounds of n, and then the values that leave a range empty."""
    found = []
    for formula in place.facts:
        if formula.op in ("<", "<=") and n in formula.free and (line := solved(gap(formula), n)) and line[0] > 0:
            found.append(tidy(line[1] + 1 if formula.op == "<" else line[1]))
    found = [start for start in found if place.prove(integer(start))]
    found.sort(key=lambda start: -sum(bool(place.prove(other <= start)) for other in found))
    empty = [part.args[1] - 1 - c for part in ranged_parts(goal) if (c := offset(part.args[2], n)) is not None]
    return [start for start in (*found, *map(tidy, empty)) if n not in start.free]


def _on(place: Place, goal: Term, n: Term, holds: Term, effort: int) -> Theorem | None:
    def base(inner: Place, formula: Term) -> Theorem:
        return _shown(inner, formula, [partial(throughout, unrolled)], partial(deepening, effort=effort))

    if not (starts := _starts(place, goal, n)):
        return None
    start, (k, inner) = starts[0], place.point(REAL)
    if any(part.op == "/" and part.args[1] is ZERO for part in subterms([holds(start)])):
        return None
    if not inner.assuming(integer(k), start <= k, k + 1 <= n).plausible(holds(k)):
        return None
    run = partial(inducted, holds=holds, start=start, n=n, base=base, step=partial(_step, holds, effort))
    if place.prove(start <= n):
        return run(place)
    cases = {n < start: base(place.assuming(n < start), goal), start <= n: run(place.assuming(start <= n))}
    return logic(goal, [discharge(case, found) for case, found in cases.items()])


def _counters(place: Place, goal: Term) -> list[Term]:
    """The variables that end a range, or index a family with a recurrence. That of an induction in hand is not one."""
    families = {family for fact in recurrences(place) for family in recurring(offsets_in(fact.conclusion))}
    indices = [at for family, at in members(goal) if family in families or isinstance(family, tuple)]
    running = {formula.args[0].args[0] for formula in place.assumed if formula.op == "<=" and formula.args[0].op == "+"}
    return [n for n in variables(*indices) if n not in running and any(offset(at, n) is not None for at in indices)]


def _is_recursive(place: Place, goal: Term) -> bool:
    """Has it a family with a recurrence, or a partial sum within a sum?"""
    families = {family for fact in recurrences(place) for family in recurring(offsets_in(fact.conclusion))}
    return any(part in families or (part.op == "series" and part.args[2].loose) for part in subterms([goal]))


def _grows_by_steps(goal: Term) -> bool:
    """Has it a product, or a limit or a shifted index that moves with a bound variable?"""
    moving = (part.args[1] for part in subterms([goal]) if part.op in ("@", "series"))
    return any(part.op == "product" for part in subterms([goal])) or any(x.loose and x.args for x in moving)


def by_induction(place: Place, goal: Term, effort: int) -> Theorem | None:
    """Each case gets this effort."""
    for n in _counters(place, goal) if is_comparison(goal) else ():
        k = place.point(REAL)[0]
        for holds in dict.fromkeys([fn(n, goal), fn(k, where_it_counts(goal, n, k))]):
            if found := place.attempt(partial(_on, place, goal, n, holds, effort)):
                return found
    return None


@move("< <= =", rank=66, effort=SHORT)
def along_a_recursion(place: Place, goal: Term, effort: int) -> Theorem | None:
    return by_induction(place, goal, DIRECT) if _is_recursive(place, goal) else None


@move("< <= =", rank=71, effort=SHORT)
def after_a_short_chain(place: Place, goal: Term, effort: int) -> Theorem | None:
    return by_induction(place, goal, DIRECT) if _grows_by_steps(goal) and not _is_recursive(place, goal) else None


@move("< <= =", rank=75, effort=LONG)
def after_other_ways(place: Place, goal: Term, effort: int) -> Theorem | None:
    """Most claims about plain sums have a shorter proof, so induction waits, as does a long search in its step."""
    return by_induction(place, goal, effort - 1 if _is_recursive(place, goal) or _grows_by_steps(goal) else effort - 2)
