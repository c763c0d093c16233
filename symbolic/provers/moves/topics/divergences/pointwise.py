"""Compares divergences and means on a finite type point by point: each is a sum of a function of the masses."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, discharge, logic, unfold
from symbolic.kernel.notation import uses
from symbolic.kernel.sums import Sums, algebra
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, fresh, make, negation, rebuild, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import total
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves.closing import algebra_at
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import polynomial, product_of, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, consequence, move, rewrite
from symbolic.provers.moves.topics.chances import cite
from symbolic.provers.moves.topics.divergences.laws import at_argument, integrand, points, table_of
from symbolic.provers.moves.topics.divergences.offers import restored
from symbolic.provers.moves.topics.divergences.reading import Divergence, divergence
from symbolic.provers.moves.topics.divergences.support import dominated, mass_value
from symbolic.provers.moves.topics.divergences.tables import Chart, chart, dist
from symbolic.provers.moves.topics.finite import Sum
from symbolic.provers.steps.arithmetic import Algebra, atoms
from symbolic.provers.steps.rewriting import reflexive, symmetric, transitive, transported
from symbolic.provers.tactics import substituted


def _laws(goal: Term) -> list[Term]:
    """Those of the goal's divergences, densities and masses, if they are all on one finite type."""
    words = [t for t in subterms([goal]) if uses(t, "finite_density", "mass")]
    found = [arg for word in words for arg in word.args[:-1] if not arg.loose]
    found += [law for atom in atoms(goal) if not uses(atom, "I") and (own := divergence(atom)) for law in own.laws]
    found.sort(key=lambda law: table_of(law) is not None)  # A mixture is split before its parts.
    return [*dict.fromkeys(found)] if len({law.type for law in found}) == 1 and points(found[0]).finite else []


def _densities(place: Place) -> list[Term]:
    """Those that the facts speak of."""
    return place.remembered("densities", lambda: [t for t in subterms(place.facts) if uses(t, "finite_density")])


def _laws_of_densities(place: Place, goal: Term) -> list[Term]:
    """Those of a density that a fact speaks of, if the goal has a mean under each."""
    weights = {atom.args[0] for atom in atoms(goal) if uses(atom, "E")}
    pairs = ([*word.args[:2]] for word in _densities(place) if not any(law.loose for law in word.args[:2]))
    return next((laws for laws in pairs if all(table_of(law) in weights for law in laws)), [])


def _as_sum(tables: Chart, own: Divergence) -> Theorem:
    first, second = (tables.tables[law] for law in own.laws)
    place, finite = tables.place, dominated(*own.laws)
    premises = [transported(place.require(finite), symmetric(tables.word(finite)))] if own.kind == "chi2" else []
    summed = cite(
        place, f"laws/{own.stem}-sum", first.is_law, second.is_law, *premises, P=first.weight, Q=second.weight
    )
    word = transitive(tables.word(own.word), summed)
    return word if own.term is own.word else transitive(own.as_word(), word)


def _sum_form(tables: Chart, atom: Term, x: Term) -> Theorem | None:
    """`atom = sum(...)`, over the points."""
    if (own := divergence(atom)) and own.kind != "renyi" and all(law in tables.tables for law in own.laws):
        return _as_sum(tables, own)
    for law, table in tables.tables.items():
        if (function := integrand(law, atom)) is not None:
            return algebra(eq(atom, total(x, table.weight(x) * function(x))), at_argument(table.equation, function))
    if uses(atom, "E") and atom.args[0].op == "var" and atom.args[0].type.parts[0] == x.type:
        return algebra(eq(atom, total(x, atom.args[0](x) * atom.args[1](x))))
    return algebra(eq(atom, atom)) if atom.op == "sum" and atom.args[0].type.parts[0] == x.type else None


class _Side(NamedTuple):
    body: Term
    """The summand at the point."""
    rest: Term


def _side(term: Term, sums: dict[Term, Theorem], x: Term) -> _Side:
    """Of a product of several sums, the last is taken."""
    parts, rest = [], []
    for monomial, c in tidied(polynomial(term, lambda part: any(atom in sums for atom in atoms(part)))).items():
        if chosen := [k for k, factor in enumerate(monomial) if factor in sums][-1:]:
            others = monomial[: chosen[0]] + monomial[chosen[0] + 1 :]
            parts.append(times([c, product_of(others), sums[monomial[chosen[0]]].conclusion.args[1].args[0](x)]))
        else:
            rest.append(times([c, product_of(monomial)]))
    return _Side(plus(parts), plus(rest))


def _slopes(tables: Chart, gap: Term, x: Term) -> Term:
    """Its sum is 0. With it, the summand of each KL divergence is flat where the two masses agree."""
    found = filter(None, map(divergence, atoms(gap)))
    own = {each.term: each for each in found if each.kind == "KL" and tables.tables.keys() >= {*each.laws}}
    parts = tidied(polynomial(gap, lambda part: any(atom in own for atom in atoms(part))))
    laws = ((c, own[m[0]].laws) for m, c in parts.items() if len(m) == 1 and m[0] in own)
    return plus(
        [times([c, tables.tables[second].weight(x) - tables.tables[first].weight(x)]) for c, (first, second) in laws]
    )


def _additions(tables: Chart, goal: Term, rest: Term, x: Term) -> Iterator[Term]:
    """What may be added to the summand on the right. The sum of each is the rest."""
    masses = [table.weight(x) for table in tables.tables.values()]
    plain = [each for each in masses if each.op == "@"] or masses
    shares = [*plain, *([plus(plain) / len(plain)] if plain[1:] else [])]
    tilts = [ZERO, _slopes(tables, goal.args[1] - goal.args[0], x)]
    tilts += [sign * (plain[0] - plain[1]) for sign in (ONE, -ONE, ONE / 2, -ONE / 2)] if plain[1:] else []
    for tilt in dict.fromkeys(tilts):
        yield from dict.fromkeys(
            plus([t for t in (times([rest, share]), tilt) if t is not ZERO]) if rest is not ZERO else tilt
            for share in shares
        )


def _without_zeros(term: Term) -> Term:
    if not term.args or term.op not in ("+", "-", "*", "/", "neg", "<=", "="):
        return term
    new = rebuild(term, [*map(_without_zeros, term.args)])
    return ZERO if term.op in ("*", "/") and Sums().key(new) == Sums().key(ZERO) else new


def _positive(place: Place, value: Term, masses: dict[Term, Theorem]) -> Theorem | None:
    if value in masses and (found := place.prove(ZERO < masses[value].conclusion.args[0])):
        return transitive(found, masses[value])
    return place.prove(ZERO < value)


def _is_partial(goal: Term, masses: Iterable[Term]) -> bool:
    """Whether a logarithm or a denominator holds one of the masses."""
    risky = {*subterms(t.args[-1] for t in subterms([goal]) if t.op in ("log", "/"))}
    return not risky.isdisjoint(masses)


def by_zeros(
    place: Place, goal: Term, masses: dict[Term, Theorem], effort: int, zeros: Sequence[Term] = ()
) -> Theorem | None:
    """By cases on whether each mass is 0. The keys of `masses` are their values."""
    for zero in zeros:
        if positive := _positive(place, zero, masses):
            return logic(goal, [positive, place.require(negation(ZERO < zero))])
    present = {*subterms([goal])}
    open_ = [value for value in masses if value in present and (ZERO < value) not in place.facts]
    if not open_ or not (zeros or _densities(place) or _is_partial(goal, masses)):
        return deepening(place, goal, effort)
    value, sign = open_[0], ZERO < open_[0]
    if positive := _positive(place, value, masses):
        return by_zeros(place.knowing(positive), goal, masses, effort, zeros)
    if not (inside := by_zeros(place.assuming(sign), goal, masses, effort, zeros)):
        return None
    simpler = replace(goal, {value: ZERO})
    if not (
        outside := by_zeros(place.assuming(negation(sign)), _without_zeros(simpler), masses, effort, [*zeros, value])
    ):
        return None
    none = logic(eq(value, 0), [place.require(ZERO <= value), assume(negation(sign))])
    at_zero = restored(algebra(simpler, outside), goal, [none])
    return logic(goal, [discharge(sign, inside), discharge(negation(sign), at_zero)])


def _summed(tables: Chart, goal: Term, sums: dict[Term, Theorem], compared: Theorem) -> Theorem | None:
    """The goal, from the comparison of the two sums."""
    place = tables.place
    totals = [cite(place, "weight-total", t.is_law, mu=t.weight) for t in tables.tables.values()]
    declared = (f.args[0] for f in place.facts if uses(f, "dist") and f.args[0] in compared.conclusion.free)
    totals += [cite(place, "weight-total", mu=table) for table in declared]
    spelled = replace(goal, {atom: equation.conclusion.args[1] for atom, equation in sums.items()})
    usable = [e for e in {e.conclusion: e for e in totals}.values() if e.conclusion.args[0].args[0].op != "fn"]
    found = Algebra(algebra_at(place, spelled).facts, tuple(usable), ("Pr",)).step(spelled, compared)
    return found and restored(found, goal, sums.values())


@move("<= =", rank=61, effort=DIRECT)
def point_by_point(place: Place, goal: Term, effort: int) -> Theorem | None:
    if not is_comparison(goal) or not (laws := _laws(goal) or _laws_of_densities(place, goal)):
        return None
    if any(x.type == points(laws[0]) for x in goal.free.intersection(place.points)):
        return None  # A sum was opened already, and the others hold no clue to this point.
    tables, summing = chart(place, laws), Sum(points(laws[0]))
    inside = summing.inside(place)
    sums = {atom: found for atom in atoms(goal) if (found := _sum_form(tables, atom, inside.x))}
    left, right = (_side(side, sums, inside.x) for side in goal.args)
    rest = tidied({(): right.rest - left.rest}).get((), ZERO)
    if not sums or any(atom in sums or atom.op == "sup" for atom in atoms(rest)):
        return None
    masses = {(e := mass_value(inside.place, law, inside.x)).conclusion.args[1]: e for law in laws}
    for addition in _additions(tables, goal, rest, inside.x):
        pointwise = make(goal.op, left.body, right.body if addition is ZERO else right.body + addition)
        if inside.place.plausible(pointwise):
            plain = densities_spelled(inside.place, pointwise)
            found = by_zeros(inside.place, plain.conclusion.args[1], masses, effort)
            return found and _summed(tables, goal, sums, summing.compared(place, inside, transported(found, plain)))
    return None


def _masses(formula: Term) -> list[Term]:
    return [t for t in subterms([formula]) if uses(t, "finite_density", "mass") and not t.loose]


def densities_spelled(place: Place, formula: Term) -> Theorem:
    """`formula = the same`, with each density and mass in tables."""
    found = reflexive(formula)
    while words := _masses(found.conclusion.args[1]):
        equation = unfold(words[0]) if uses(words[0], "finite_density") else mass_value(place, *words[0].args)
        hole = fresh("#hole", REAL, [found.conclusion])
        found = substituted(found, equation, fn(hole, eq(formula, replace(found.conclusion.args[1], {words[0]: hole}))))
    return found


@consequence("< <= =")
def in_tables(place: Place, fact: Theorem) -> Iterator[Theorem]:
    if any(uses(word, "finite_density") for word in _masses(fact.conclusion)):
        yield transported(fact, symmetric(densities_spelled(place, fact.conclusion)))


@rewrite("E", rank=40)
def without_the_density(place: Place, term: Term) -> Theorem | None:
    """A mean under Q that has the factor dP/dQ is one under P."""
    second, x = term.args[0], fresh("#x", term.args[0].type.parts[0], [term])
    if second.op != "var" or second(x) not in {*subterms([body := term.args[1](x)])}:
        return None
    (monomial, c), *others = polynomial(body, lambda part: x in part.free).items()
    for first in (factor.args[0] for factor in monomial if factor.op == "@" and factor.args[1] is x):
        if not others and 1 / second(x) in monomial and first is not second and place.known(dist(first)):
            rest = [*monomial]
            rest.remove(first(x))
            rest.remove(1 / second(x))
            moved = cite(place, "laws/density", P=first, Q=second, f=fn(x, times([c, product_of(tuple(rest))])))
            return algebra(eq(term, moved.conclusion.args[0]), moved)
    return None
