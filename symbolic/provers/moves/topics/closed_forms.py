"""Sums and products whose terms are formulas in the index. The scalar prover has methods of its own for them."""

import math
from collections.abc import Iterator
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ONE, ZERO, Term, fresh, num, opened, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import log, sqrt
from symbolic.numerics.polynomials import Algebra, times
from symbolic.provers.moves.closing import SCALAR_SECONDS, facts_on
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, LONG, SHORT, Step, estimate, move
from symbolic.provers.moves.topics.hoelder_sums import from_powers, powers
from symbolic.provers.moves.topics.induction import by_induction
from symbolic.provers.moves.topics.members import restated, tidy
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.scalar.auto import solve
from symbolic.provers.scalar.memory import forget
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.tactics import abstracted
from symbolic.provers.trimming import trimmed
from symbolic.system.budget import counted, is_timed, limited

_OPS = ("series", "product")


def _unknowns(term: Term) -> list[Term] | None:
    """The atoms of a sum or a product that do not hold its index. None if another than the index does."""
    if term.op not in _OPS:
        return None
    k, body = opened(term.args[0])
    found = [part for atom in atoms(body, *term.args[1:]) for part in _unknowns(atom) or [atom] if part is not k]
    return None if any(k in part.free or part.type != REAL for part in found) else found or [term.args[1]]


def _is_slow(total: Term) -> bool:
    """Whether it holds another sum or product, or its index to a variable power."""
    k, body = opened(total.args[0])
    return any(part.op in _OPS for part in subterms([body])) or bool(powers(body).get(k, ZERO).free)


@move("< <= =", rank=57, effort=DIRECT)
def in_closed_form(place: Place, goal: Term, effort: int) -> Theorem | None:
    sums = {atom: inside for atom in atoms(goal) if (inside := _unknowns(atom))}
    if not sums or not is_comparison(goal):
        return None
    if effort < LONG and any(map(_is_slow, sums)):
        return None
    wanted = [part for atom in atoms(goal) for part in sums.get(atom, [atom])]
    facts = [fact for fact in facts_on(place, wanted) if sums.keys().isdisjoint(atoms(fact.conclusion))]
    names: dict[Term, Term] = {}
    for atom in atoms(*wanted, *(fact.conclusion for fact in facts)):
        if atom.type != REAL:
            return None
        if atom.op != "var":
            names[atom] = fresh("v", REAL, [*place.fixed, *names.values()])
    seconds = SCALAR_SECONDS[effort]
    forget()
    with limited(2 * seconds if is_timed() else math.inf), counted(seconds):
        return abstracted(facts, goal, names, lambda context, formula: trimmed([solve(context, formula)])[0])


@estimate("series")
def harmonic(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """A sum of `c/k`, against the integral. This serves under a binder, where the scalar prover does not see it."""
    k, (_, first, last) = place.point(REAL)[0], term.args
    c = Algebra([ZERO < k]).tidy(term.args[0](k) * k)
    if k in c.free or term.free.isdisjoint(place.points) or not place.prove(ZERO <= c):
        return
    if not up:
        new = c * log((last + 1) / first)
    elif place.prove(ONE < first):
        new = c * log(last / tidy(first - 1))
    else:
        new = c * (1 + log(last))
    yield Step(new, "<=", partial(in_closed_form, place, term <= new if up else new <= term, SHORT), 0.6)


@estimate("series")
def tail_of_powers(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """A sum of `c/k^(1 + s)` with s > 0, against the integral."""
    series, a = Series(*term.args[1:]), term.args[0]
    others = powers(a(k := series.inside(place).x))
    s, c = Algebra().tidy(-1 - others.pop(k, ZERO)), from_powers(others)
    if up and k not in (s * c).free and all(map(place.prove, (ZERO < s, ZERO <= c, ONE < series.first))):
        new = c * (tidy(series.first - 1) ** -s / s)
        yield Step(
            new, "<=", lambda: restated(term <= new, series.cite(place, "series/power-tail", a=a, c=c, s=s)), 0.5
        )


@estimate("series")
def self_normalised(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """Terms over their own partial sums, or over the roots of those, against the integral."""
    series = Series(*term.args[1:])
    k = series.inside(place).x
    body = series.body(term)(k)
    for base, exponent in powers(body).items() if up else ():
        so_far = next((x for x in atoms(base) if x.op == "series" and x.args[1:] == (series.first, k)), None)
        if so_far is None or exponent not in (num(-1), Algebra().tidy(-ONE / 2)):
            continue
        c = from_powers(powers(body / (so_far.args[0](k) * base**exponent)))
        start, end = (Algebra().tidy(replace(base, {so_far: x})) for x in (ZERO, series.of(so_far.args[0])))
        if k not in (c * start).free and (start is not ZERO or exponent is not num(-1)):
            new = times([c, log(end) - log(start) if exponent is num(-1) else 2 * sqrt(end) - 2 * sqrt(start)])
            yield Step(new, "<=", partial(by_induction, place, term <= new, SHORT), 0.4)
