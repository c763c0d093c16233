"""Equations between vectors. Each is solved for one of its vectors, which then gives way to the others."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, fresh, make, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import Algebra, plus, times
from symbolic.provers.moves.closing import rearranged
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import normal_fact
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, consequence, head, move, rewrite
from symbolic.provers.moves.topics.members import instances, members, offset, offsets_in, recurring, tidy
from symbolic.provers.moves.topics.series import cite
from symbolic.provers.moves.topics.summands import following
from symbolic.provers.moves.topics.vectors import AXIS, DIM, VECTOR, dot, factors, is_dot, parts_of, written
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.tactics import substituted


def _is_equation(formula: Term) -> bool:
    return formula.op == "=" and formula.args[0].type == VECTOR


def _is_solved(formula: Term) -> bool:
    """Is it an equation with one plain vector on the left, and not on the right?"""
    if not _is_equation(formula):
        return False
    u, value = formula.args
    return [*parts_of(u).items()] == [(u, ONE)] and u not in subterms([value])


def at_coordinate(equation: Theorem, j: Term) -> Theorem:
    u, x = equation.conclusion.args[0], fresh("x", VECTOR, [equation.conclusion])
    return substituted(rewriting.reflexive(u(j)), equation, fn(x, eq(u(j), x(j))))


@consequence("=")
def solved(place: Place, fact: Theorem) -> Iterator[Theorem]:
    """For its latest member, or else for the first vector with a number as its coefficient."""
    if not _is_equation(fact.conclusion) or _is_solved(fact.conclusion):
        return
    if _is_solved(eq(*fact.conclusion.args[::-1])):
        yield rewriting.symmetric(fact)
        return
    j, inner = place.point(DIM)
    each = normal_fact(inner, at_coordinate(fact, j))
    parts = parts_of(fn(j, each.conclusion.args[0] - each.conclusion.args[1]))
    for u in sorted((u for u, c in parts.items() if c.op == "num"), key=lambda u: -u.depth)[:1]:
        value = plus([times([Algebra().tidy(-c / parts[u]), v(j)]) for v, c in parts.items() if v is not u])
        if _is_solved(eq(u, fn(j, value))) and (found := rearranged(inner, eq(u(j), value), each)):
            yield rewriting.extensional(j, found)


@consequence("= <=")
def of_length_zero(place: Place, fact: Theorem) -> Iterator[Theorem]:
    square, bound = fact.conclusion.args
    if bound is ZERO and (pair := factors(square)) and pair[0] is pair[1]:
        j, inner = place.point(DIM)
        yield rewriting.extensional(j, cite(inner, "vector/null", _as_premise(place, fact, pair[0]), u=pair[0], j=j))


def _as_premise(place: Place, fact: Theorem, u: Term) -> Theorem:
    return following(place, make("sum", fn(AXIS, u(AXIS) * u(AXIS))) <= ZERO, fact)


def _equations(place: Place) -> dict[Term, Theorem]:
    """By their left sides."""
    return place.remembered("vectors", lambda: {f.args[0]: x for f, x in place.facts.items() if _is_solved(f)})


def _mean_of_a_member(place: Place, u: Term) -> Theorem | None:
    found = _for_members(place, u) if head(u(AXIS)) in ("mean", "E") else ()
    return next((equation for equation in found if equation.conclusion.args[0] is u), None)


@rewrite("@ mean E series", rank=20)
def coordinate(place: Place, term: Term) -> Theorem | None:
    for j in (x for x in term.free if x.type == DIM):
        if equation := _equations(place).get(u := fn(j, term)) or _mean_of_a_member(place, u):
            return at_coordinate(equation, j)
    return None


def _put_in(formula: Term, equation: Theorem) -> Term:
    """The formula as a function of the equation's left side."""
    x = fresh("x", VECTOR, [formula])
    return fn(x, replace(formula, {equation.conclusion.args[0]: x}))


def _for_members(place: Place, goal: Term) -> Iterator[Theorem]:
    """The instances of an equation for each index. One of a recurrence must lead to a member that the goal has."""
    for formula, fact in place.facts.items():
        if (found := offsets_in(formula)) and any(map(_is_equation, subterms([formula]))):
            for each in instances(place, fact, goal):
                earlier = [member for member in members(each.conclusion.args[-1]) if member.family in recurring(found)]
                if _is_solved(each.conclusion) and (not earlier or {*earlier} & {*members(goal)}):
                    yield each


def _without(place: Place, equation: Theorem) -> Place:
    """With the equation's right side for its left one, in each comparison."""
    u, inner = equation.conclusion.args[0], place.without(equation.conclusion)
    changed = {f: fact for f, fact in place.facts.items() if is_comparison(f) and u in subterms([f])}
    for formula in changed:
        inner = inner.without(formula)
    return inner.knowing(*(substituted(fact, equation, _put_in(f, equation)) for f, fact in changed.items()))


@move("< <= =", rank=33, effort=DIRECT)
def by_substitution(place: Place, goal: Term, effort: int) -> Theorem | None:
    """In the goal and in the facts."""
    if _is_equation(goal) or not any(part.type == VECTOR for part in subterms([goal])):
        return None
    used = {*subterms([goal, *filter(is_comparison, place.facts)])}
    for equation in (*_equations(place).values(), *_for_members(place, goal)):
        u, value = equation.conclusion.args
        if u in used:
            inner = place.remembered(("without", equation.conclusion), partial(_without, place, equation))
            pattern = _put_in(goal, equation)
            found = deepening(inner, pattern(value), effort)
            return found and substituted(found, rewriting.symmetric(equation), pattern)
    return None


def distances_after(place: Place, equation: Theorem, k: Term, first: Term) -> Iterator[Theorem]:
    """From a step of a recurrence, its effect on each square that is named for the first member, or the k-th."""
    if not _is_solved(equation.conclusion) or (later := equation.conclusion.args[0]).op != "@":
        return
    family, at = later.args
    start, now = (family(tidy(index + (offset(at, k) or 0) - 1)) for index in (first, k))
    named = [*place.targets, *filter(is_comparison, place.facts)]
    vectors = [replace(u, {start: later}) for u in written(named) if start in subterms([u]) and k not in u.free]
    vectors = vectors or [replace(u, {now: later}) for u in written(named) if now in subterms([u])]
    for square in dict.fromkeys(dot(u, u) for u in vectors or [later]):
        x = fresh("x", VECTOR, [square])
        yield substituted(rewriting.reflexive(square), equation, fn(x, eq(square, replace(square, {later: x}))))


def with_steps_in_products(place: Place, fact: Theorem) -> Theorem:
    """In the dot products that hold two members of a family, the later one gives way to its recurrence."""
    for equation in _for_members(place, fact.conclusion):
        earlier = {*members(equation.conclusion.args[1])}
        family = {member.family for member in members(equation.conclusion.args[0])}
        own = [
            x for x in atoms(fact.conclusion) if is_dot(x) and any(m.family in family for m in earlier & {*members(x)})
        ]
        x = fresh("x", VECTOR, [fact.conclusion, equation.conclusion])
        pattern = fn(x, replace(fact.conclusion, {atom: _put_in(atom, equation)(x) for atom in own}))
        fact = substituted(fact, equation, pattern) if own else fact
    return fact
