"""A member of a family is at most what unrolling a linear recurrence gives."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, negation, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute, product, series
from symbolic.numerics.polynomials import Algebra
from symbolic.provers.context import gap
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, SHORT, Step, estimate, move
from symbolic.provers.moves.topics.induction import by_induction, where_it_counts
from symbolic.provers.moves.topics.members import (
    instances,
    members,
    offset,
    offsets_in,
    recurrences,
    restated,
    tidy,
    with_tidy_indices,
)
from symbolic.provers.moves.topics.series import Series, cite
from symbolic.provers.moves.topics.vectors import AXIS, is_norm, norm, written
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import chained


def _coefficients(place: Place, fact: Theorem, now: Term, later: Term) -> tuple[Term, Term] | None:
    """w and b, if the fact says that `later <= w*now + b`."""
    if not is_comparison(fact.conclusion):
        return None
    parts = tidied(polynomial(gap(fact.conclusion), lambda part: bool({now, later} & {*atoms(part)})))
    if not {(now,), (later,)} <= parts.keys() <= {(), (now,), (later,)}:
        return None
    size = Algebra().tidy(-parts[(later,)])
    if not (fact.conclusion.op == "=" and size.op == "num") and not place.prove(ZERO < size):
        return None
    return Algebra().tidy(parts[(now,)] / size), Algebra().tidy(parts.get((), ZERO) / size)


def _unrolled(place: Place, a: Term, m: Term, n: Term) -> Iterator[Step]:
    k, inner = Series(m, tidy(n - 1)).inside(place)
    now, later = (with_tidy_indices(a(index)) for index in (k, k + 1))
    for fact in (each for recurrence in recurrences(place) for each in instances(inner, recurrence, later)):
        if not (found := _coefficients(inner, fact, now, later)):
            continue
        (w, b), j = (fn(k, x) for x in found), inner.point(k.type)[0]
        if w(k) is ONE:
            name, values, new = "accumulate", {"b": b}, a(m) + series(b(k), k, m, n - 1)
        elif k not in w(k).free | b(k).free and place.prove(negation(eq(1 - w(k), 0))):
            r, c = w(k), b(k) / (1 - w(k))
            name, values, new = "unroll-constant", {"r": r, "c": c}, r ** (n - m) * (a(m) - c) + c
        else:
            tail = series(b(k) * product(w(j), j, k + 1, n - 1), k, m, n - 1)
            name, values, new = "unroll", {"w": w, "b": b}, product(w(k), k, m, n - 1) * a(m) + tail
        proof = partial(cite, place, f"series/{name}", effort=DIRECT, a=a, m=m, n=n, **values)
        new = with_tidy_indices(new)
        yield Step(new, "<=", partial(lambda goal, proof: restated(goal, proof()), a(n) <= new, proof), 0.6)


def _at_index(term: Term, n: Term, k: Term) -> Term:
    """With the members at k for those at n."""
    return replace(term, {part: part.args[0](k) for part in subterms([term]) if part.op == "@" and part.args[1] is n})


@estimate()
def along_its_recurrence(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """From an earlier member that the goal or a fact names."""
    if not up or len(own := {member.at for member in members(term)}) != 1 or atoms(term) != [term]:
        return
    (n,), families = own, {member.family for member in members(term)}
    if not n.free or not recurrences(place):
        return
    k = place.point(n.type)[0]
    named = [at for t in (*place.targets, *place.facts) for family, at in members(t) if family in families]
    for m in dict.fromkeys(named):
        if m is not n and place.prove(m <= n):
            yield from _unrolled(place, fn(k, _at_index(term, n, k)), m, n)


def _rates(bound: Term, n: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each power `r^(n - m)` with its r and m. `exp(x*n)` is taken for a bound on `(1 + x)^n`."""
    for part in (part for part in subterms([bound]) if n in part.free and not part.loose):
        if part.op == "^" and n not in part.args[0].free | (m := tidy(n - part.args[1])).free:
            yield part, part.args[0], m
        elif part.op == "exp" and all(atom.op == "var" for atom in atoms(part)):
            x = Algebra([ZERO < n]).tidy(part.args[0] / n)
            yield from [(part, 1 + x, ZERO)] * (n not in x.free)


@move("<=", rank=48, effort=DIRECT)
def at_a_linear_rate(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A bound `r^n*A + c` names the recurrence from which it comes. That is shown for one step, and unrolled."""
    value, bound = goal.args
    for n in dict.fromkeys(at for family, at in members(value) if at.op == "var" and isinstance(family, Term)):
        for power, r, m in _rates(bound, n):
            c, k = Algebra().tidy(replace(bound, {power: ZERO})), place.point(n.type)[0]
            a = fn(k, where_it_counts(value, n, k))
            found = cite(place, "series/unroll-constant", effort=effort, a=a, r=r, c=c, m=m, n=n)
            found = restated(with_tidy_indices(found.conclusion), found)
            rest = deepening(place, found.conclusion.args[1] <= bound, SHORT)
            return rest and chained(found, rest)
    return None


def _size(term: Term, difference: Term) -> Term:
    return absolute(difference) if term.op == "abs" else norm(fn(AXIS, difference))


@estimate("abs sqrt")
def by_its_increments(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """The distance between two members of a family is at most the length of the path from one to the other."""
    difference = term.args[0] if term.op == "abs" else written([term])[0](AXIS) if is_norm(term) else term
    if not up or difference.op != "-" or len(ends := members(difference)) != 2 or ends[0].family != ends[1].family:
        return
    (family, n), (_, m) = ends if place.prove(ends[1].at <= ends[0].at) else ends[::-1]
    if offset(n, m) is not None:
        return
    k, later = place.point(n.type)[0], difference.args[n is not ends[0].at]
    tops = {each[-1] for fact in recurrences(place) if (each := offsets_in(fact.conclusion).get(family))}
    for top in tops or {1 for atom in atoms(*place.targets) if atom.op == "series"}:
        now, before = (_at_index(later, n, tidy(k + shift)) for shift in (top, top - 1))
        new = series(_size(term, now - before), k, tidy(m + 1 - top), tidy(n - top))
        yield Step(new, "<=", partial(by_induction, place, term <= new, DIRECT), 0.6)


@move("< <=", rank=65, effort=SHORT)
def by_its_last_term(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The last member of a monotone sequence is on one side of the average, of which a given speaks."""
    sums = [atom for atom in atoms(*filter(is_comparison, place.facts)) if atom.op == "series"]
    for total in sums if recurrences(place) else ():
        span = Series(*total.args[1:])
        last = total.args[0](span.last)
        if total not in atoms(goal) and {*members(last)} & {*members(goal)}:
            for bound in filter(place.plausible, (span.count * last <= total, total <= span.count * last)):
                if found := by_induction(place, bound, DIRECT):
                    return place.knowing(found).prove(goal, DIRECT)
    return None
