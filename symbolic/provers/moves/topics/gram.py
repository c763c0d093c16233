"""Claims about a few vectors, as claims about the dot products of a basis among them."""

from collections.abc import Sequence
from itertools import combinations, islice

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ZERO, Term, make, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute, reals, sqrt
from symbolic.numerics.polynomials import Algebra, order, plus, times
from symbolic.provers.context import gap
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import algebra_at, by_scalars, facts_on, rearranged
from symbolic.provers.moves.linearity import term_by_term
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, SHORT, move
from symbolic.provers.moves.topics.norms import cauchy_schwarz, nonnegative
from symbolic.provers.moves.topics.summands import cancelling, multiple_of
from symbolic.provers.moves.topics.vectors import DIM, Span, dot, factors, is_dot, is_norm, parts_of, written
from symbolic.provers.steps.arithmetic import atoms
from symbolic.system.budget import Stuck

MAX_BASIS = 5
MAX_COMBINATIONS = 8
_x, _y, _z = reals("x y z")


def facts_near(place: Place, goal: Term, *more: Term) -> list[Theorem]:
    """Those on the atoms, and on any vector that shares a part with one of the goal's."""
    parts = {part for u in written([goal]) for part in parts_of(u)}
    told = [f for f in place.facts if is_comparison(f) and any(parts & parts_of(u).keys() for u in written([f]))]
    found = facts_on(place, [goal, *more, *told, *(dot(u, u) for u in sorted(parts, key=order))], reach=1)
    return [fact for fact in found if not (fact.conclusion.args[0] is ZERO and is_dot(fact.conclusion.args[-1]))]


class Basis:
    """Of the vectors, those that are no combination of earlier ones."""

    def __init__(self, place: Place, vectors: Sequence[Term]) -> None:
        parts = [part for u in vectors for part in parts_of(u)]
        self._span = Span(place, [*vectors, *parts])
        self.vectors = self._span.basis(vectors)
        if any(self._span.combination(u, self.vectors) is None for u in vectors):
            self.vectors = self._span.basis([*vectors, *parts])
        if len(self.vectors) > MAX_BASIS:
            raise Stuck("there are too many vectors")

    def expanded(self, u: Term, v: Term) -> Term:
        left, right = (self._span.combination(w, self.vectors) or {} for w in (u, v))
        pairs = ((c, d, sorted((a, b), key=self.vectors.index)) for a, c in left.items() for b, d in right.items())
        return plus([times([c, d, dot(*pair)]) for c, d, pair in pairs])


def _between(place: Place, u: Term, v: Term) -> Theorem:
    """Cauchy-Schwarz, squared."""
    rule = scalar_rule(_z**2 <= _x * _y, ZERO <= _x, ZERO <= _y, absolute(_z) <= sqrt(_x) * sqrt(_y))
    facts = [cauchy_schwarz(place, u, v), nonnegative(place, u), nonnegative(place, v)]
    return cited(place, rule, *facts, x=dot(u, u), y=dot(v, v), z=dot(u, v))


def _by_squares(place: Place, goal: Term, facts: Sequence[Theorem], effort: int) -> Theorem | None:
    """Multiples of a few facts are taken off the goal. What is left holds coordinate by coordinate."""
    ring = Algebra(fact.conclusion for fact in algebra_at(place, goal, *(f.conclusion for f in facts)).facts)
    queue: list[tuple[Term, list[Theorem], Sequence[Theorem]]] = [(gap(goal), [], facts)]
    for rest, taken, others in islice(queue, MAX_COMBINATIONS):
        if taken and (found := term_by_term(place, make(goal.op, 0, rest), DIRECT)):
            return rearranged(place, goal, found, *taken)
        for fact in (fact for fact in others if is_comparison(fact.conclusion) and is_polynomial(fact.conclusion)):
            for c in dict.fromkeys(cancelling(ring, rest, -gap(fact.conclusion)).values()):
                less = ring.tidy(rest - c * gap(fact.conclusion))
                if not written([c]) and place.plausible(ZERO <= less) and (part := multiple_of(place, c, fact)):
                    queue.append((less, [*taken, part], [other for other in others if other is not fact]))
    return None


def by_dot_products(place: Place, goal: Term, effort: int) -> Theorem | None:
    """For two vectors, Cauchy-Schwarz is all that holds of their three products. It is left out at first."""
    facts = facts_near(place, goal)
    squares = {fact.conclusion.args[0] for fact in facts}
    facts = [f for f in facts if not (is_norm(first := f.conclusion.args[0]) and first.args[0] in squares)]
    formulas = [*(fact.conclusion for fact in facts), goal]
    own = [] if written(formulas[:-1]) else atoms(goal)
    vectors = sorted(written(formulas), key=lambda u: (dot(u, u) not in own, len(parts_of(u))))
    basis = Basis(place, vectors)
    values = {atom: basis.expanded(*pair) for atom in atoms(*formulas) if (pair := factors(atom))}
    values |= {dot(u, u): basis.expanded(u, u) for u in vectors}
    algebra = algebra_at(place, *formulas, *values.values())
    told = len(facts)
    facts += [nonnegative(place, u) for u in dict.fromkeys([*basis.vectors, *vectors])]
    known = [found for fact in facts if (found := algebra.step(replace(fact.conclusion, values), fact))]
    found = by_scalars(place, plain := replace(goal, values), known, effort)
    found = found or _by_squares(place, plain, [fact for fact in known[:told] if written([fact.conclusion])], effort)
    if not found and len(basis.vectors) > 1:
        known += [_between(place, u, v) for u, v in combinations(basis.vectors, 2)]
        found = by_scalars(place, plain, known, effort)
    return found and algebra.step(goal, found)


def is_polynomial(goal: Term) -> bool:
    return not any(map(is_norm, subterms([goal])))


def is_in_pieces(goal: Term) -> bool:
    """Whether it is about one coordinate, or has a norm multiplied out. The goal that it came from serves better."""
    roots = [part for part in subterms([goal]) if part.op == "sqrt"]
    pairs = filter(None, map(factors, atoms(*roots)))
    return any(x.type == DIM for x in goal.free) or any(u is not v for u, v in pairs)


def _has_facts(place: Place, goal: Term) -> bool:
    if is_in_pieces(goal) or not written([goal, *filter(is_comparison, place.facts)]):
        return False
    return any(written([fact.conclusion]) for fact in facts_near(place, goal))


@move("< <= =", rank=37, effort=DIRECT)
def from_facts_on_vectors(place: Place, goal: Term, effort: int) -> Theorem | None:
    wanted = is_comparison(goal) and is_polynomial(goal) and all(part.op != "series" for part in subterms([goal]))
    return by_dot_products(place, goal, effort) if wanted and _has_facts(place, goal) else None


@move("< <= =", rank=59, effort=DIRECT)
def without_facts(place: Place, goal: Term, effort: int) -> Theorem | None:
    """Most such goals hold coordinate by coordinate, which is tried first."""
    wanted = is_comparison(goal) and written([goal]) and is_polynomial(goal) and not _has_facts(place, goal)
    return by_dot_products(place, goal, effort) if wanted and not is_in_pieces(goal) else None


@move("< <= =", rank=69, effort=SHORT)
def with_roots(place: Place, goal: Term, effort: int) -> Theorem | None:
    return by_dot_products(place, goal, effort) if is_comparison(goal) and not is_polynomial(goal) else None
