"""Compares sums of entropies and informations, and offers one such sum as an estimate of another."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import discharge, generalize, logic
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import ONE, ZERO, Term, make, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute, reals
from symbolic.numerics.polynomials import Algebra, plus
from symbolic.provers.context import gap
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import algebra_at, by_numbers, in_normal_form, rearranged
from symbolic.provers.moves.normal import normal_fact, normal_goal
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, Step, estimate, head, move
from symbolic.provers.moves.topics.chances import converted
from symbolic.provers.moves.topics.information.facts import program_for
from symbolic.provers.moves.topics.information.program import Known, Program
from symbolic.provers.moves.topics.information.quantities import (
    Quantity,
    linear,
    quantities,
    quantity,
)
from symbolic.provers.steps.arithmetic import atoms, is_atom
from symbolic.system.budget import Stuck

MAX_CHOICES = 40
_x, _y = reals("x y")
Back = Callable[[Theorem], Theorem | None]


def scaled(place: Place, goal: Term, own: list[Term]) -> tuple[Term, Back]:
    """The goal with rational multiples of these atoms, and what takes a proof of that back. May raise `Stuck`."""
    form = linear(gap(goal), own)
    if form.factor is ONE:
        return goal, lambda found: found
    op = "<=" if form.rest is ZERO and goal.op == "<=" else "<"
    for unit in (1, -1):
        if signed := place.prove(make(op, 0, factor := unit * form.factor)):
            ring = Algebra([fact.conclusion for fact in (*algebra_at(place, goal).facts, signed)])
            inner = unit * form.core if form.rest is ZERO else unit * form.core + ring.tidy(form.rest / factor)
            return make(goal.op, 0, inner), partial(_times, place, goal, signed)
    raise Stuck("a factor has no known sign")


def _times(place: Place, goal: Term, signed: Theorem, found: Theorem) -> Theorem | None:
    product = make(goal.op, 0, signed.conclusion.args[1] * found.conclusion.args[1])
    return rearranged(place, goal, sign(product, facts=[signed, found]))


def is_flat(term: Term) -> bool:
    """Whether informations go only into sums and multiples."""
    if is_atom(term) or not quantities(term):
        return True
    holding = [arg for arg in term.args if quantities(arg)]
    is_multiple = len(holding) == 1 and (term.op == "*" or (term.op == "/" and holding[0] is term.args[0]))
    return (is_multiple or term.op in ("+", "-", "neg")) and all(map(is_flat, holding))


def _weight(found: Sequence[Quantity]) -> Term:
    """The one that is conditioned most."""
    return max((each.weight for each in found), key=lambda weight: weight.depth)


@move("< <= =", rank=33, effort=DIRECT)
def by_entropies(place: Place, goal: Term, effort: int) -> Theorem | None:
    found = quantities(goal) if is_comparison(goal) else []
    if not found or not is_flat(gap(goal)):
        return None
    if goal.op == "=":
        a, b = goal.args
        first = by_entropies(place, a <= b, effort)
        second = first and by_entropies(place, b <= a, effort)
        return logic(goal, [first, second]) if first and second else None
    weight = _weight(found)
    inner, back = scaled(place, goal, [each.term for each in found if each.weight is weight])
    program = program_for(place, weight, goal)
    exact = place.attempt(partial(program.prove, inner)) if goal.op == "<=" else None
    result = exact or _with_remainder(place, program, inner)
    return result and back(result)


def by_known_numbers(place: Place, goal: Term) -> Theorem | None:
    """From the facts about its atoms, with no further search."""
    return place.prove(goal) or by_numbers(place, goal, DIRECT) or in_normal_form(place, goal, DIRECT)


def both_signs(place: Place, fact: Theorem) -> list[Theorem]:
    """A bound on a size, as two bounds without `abs`."""
    size, value = fact.conclusion.args
    if size.op != "abs" or fact.conclusion.op != "<=":
        return [fact]
    return [cited(place, scalar_rule(x <= _y, absolute(_x) <= _y), fact, x=size.args[0], y=value) for x in (_x, -_x)]


def from_both_signs(place: Place, goal: Term, prove: Callable[[Term], Theorem]) -> Theorem:
    """A bound on a size is proved for either sign."""
    size, value = goal.args
    if size.op != "abs" or goal.op != "<=":
        return prove(goal)
    facts = [prove(x <= value) for x in (size.args[0], -size.args[0])]
    return cited(place, scalar_rule(absolute(_x) <= _y, _x <= _y, -_x <= _y), *facts, x=size.args[0], y=value)


def by_bounds(place: Place, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """Most often the goal is a linear combination of the facts, once their means are in normal form."""
    sides = [normal_fact(place, side) for fact in facts for side in both_signs(place, fact)]

    def combined(part: Term) -> Theorem:
        normal, back = normal_goal(place, part)
        return back(converted(place, normal, *sides))

    if found := place.attempt(lambda: from_both_signs(place, goal, combined)):
        return found
    knowing = place.knowing(*facts)
    return in_normal_form(knowing, goal, DIRECT) or by_numbers(knowing, goal, DIRECT)


def _has_mean(term: Term) -> bool:
    return any(head(part) == "E" for part in subterms([term]))


def _choices(program: Program) -> Iterator[tuple[tuple[Known, int], ...]]:
    """A few of the rows that bound entropies by numbers, each with a sign."""
    bounds = [(row, unit) for row in program.bounds for unit in ((1, -1) if row.formula.op == "=" else (1,))]
    return islice((chosen for size in range(4) for chosen in combinations(bounds, size)), MAX_CHOICES)


def _with_remainder(place: Place, program: Program, goal: Term) -> Theorem | None:
    """Some rows bound entropies by numbers, and those numbers are then compared."""
    own, rest = program.split(gap(goal))
    if rest is ZERO and goal.op == "<=":
        return None
    size = abs(next(iter(linear(own, atoms(own)).multiples.values()), ONE.data))
    for chosen in _choices(program):
        parts = [program.split(size * unit * gap(row.formula)) for row, unit in chosen]
        entropies = ZERO <= own - plus([part for part, _ in parts])
        remainder = make(goal.op, 0, Algebra().tidy(rest - plus([part for _, part in parts])))
        if not place.plausible(remainder) or not program.holds(entropies):
            continue
        is_near = chosen and (not _has_mean(remainder) or any(_has_mean(part) for _, part in parts))
        if last := by_known_numbers(place, remainder) if is_near else place.prove(remainder):
            facts = [place.attempt(row.prove) for row, _ in chosen]
            if all(facts) and (found := rearranged(place, goal, program.prove(entropies), last, *filter(None, facts))):
                return found
    return None


def bounded_informations(place: Place) -> list[Quantity]:
    """Those on the smaller side of a fact, or on the left of an equation."""
    return place.remembered("bounded", lambda: quantities(*(f.args[0] for f in place.facts if is_comparison(f))))


@move("< <=", rank=36, effort=DIRECT)
def by_eliminating_entropies(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A goal about probabilities alone, from rows whose entropies cancel, as in Fano's method."""
    if not _has_mean(goal) or quantities(goal) or not (told := bounded_informations(place)):
        return None
    program, ring = program_for(place, _weight(told), goal), Algebra()
    ring.of(gap(goal))  # so that it writes each mean as the goal does
    for chosen in _choices(program):
        parts = [program.split(unit * gap(row.formula)) for row, unit in chosen]
        entropies, numbers = (plus([part[k] for part in parts]) for k in (0, 1))
        if _has_mean(numbers) and program.holds(entropies <= ZERO):
            facts = [program.prove(entropies <= ZERO), *(row.prove() for row, _ in chosen)]
            if found := by_numbers(place.knowing(converted(place, ZERO <= ring.tidy(numbers), *facts)), goal, effort):
                return found
    return None


def _sums(term: Term) -> Iterator[Term]:
    """The informations in a term, and the sums of them that are written there."""
    if quantity(term) or (term.op in ("+", "-") and all(map(quantity, atoms(term))) and is_flat(term)):
        yield term
    if not is_atom(term):
        yield from (each for arg in term.args for each in _sums(arg))


def _is_information(term: Term) -> bool:
    """Or a sum of informations over positions."""
    if term.op not in ("sum", "series"):
        return next(_sums(term), None) is term
    body = term.args[0].args[0] if term.args[0].op == "fn" else term
    return head(body) in ("I", "E") and any(head(part) == "I" for part in subterms([body]))


def _stand_ins(place: Place, term: Term, up: bool) -> Iterator[Term]:
    """Other informations of the goal, and what is known to bound some information."""
    found = [each for target in place.targets for each in _sums(target)]
    yield from (
        *found,
        *(atom for atom in atoms(*place.targets) if atom.op in ("sum", "series") and _is_information(atom)),
    )
    if own := quantities(term):
        for row in program_for(place, _weight(own), term).bounds:
            sides = row.formula.args
            yield from (side for side in (sides if row.formula.op == "=" else [sides[up]]) if not quantities(side))


@estimate("I E + - sum series")
def other_information(place: Place, term: Term, up: bool) -> Iterator[Step]:
    if not _is_information(term):
        return
    for other in dict.fromkeys(_stand_ins(place, term, up)):
        goal = term <= other if up else other <= term
        if other not in (*atoms(term), term) and term not in atoms(other) and place.plausible(goal):
            yield Step(other, "<=", partial(place.prove, goal, DIRECT), 0.8)


@move("or", rank=3)
def has_value(place: Place, goal: Term, effort: int) -> Theorem | None:
    """An information has a value under a weight that is nowhere negative."""
    signs = goal.args[0]
    if signs.op != "forall" or signs.args[0].op != "fn" or signs.args[0].args[0].op != "=>":
        return None
    o, inner = place.point(signs.args[0].type.parts[0])
    guard, nonnegative = signs.args[0](o).args
    if nonnegative.op != "<=" or nonnegative.args[0] is not ZERO or nonnegative.args[1].args[1:] != (o,):
        return None
    fact = cited(inner, "weight-nonnegative", mu=nonnegative.args[1].args[0], o=o)
    return logic(goal, [generalize(o, discharge(guard, fact))])
