"""Claims about a few vectors, as claims about the dot products of a basis among them."""

from itertools import combinations

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ZERO, Term, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute, reals, sqrt
from symbolic.numerics.polynomials import order, plus, times
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import algebra_at, by_scalars, facts_on
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move
from symbolic.provers.moves.topics.norms import cauchy_schwarz, nonnegative
from symbolic.provers.moves.topics.vectors import Span, dot, factors, is_norm, parts_of, written
from symbolic.provers.steps.arithmetic import atoms

MAX_BASIS = 4
_x, _y, _z = reals("x y z")


def _facts(place: Place, goal: Term) -> list[Theorem]:
    """Those on the goal's atoms, and on any vector that shares a part with one of the goal's. Roots are avoided."""
    parts = {part for u in written([goal]) for part in parts_of(u)}
    told = [f for f in place.facts if is_comparison(f) and any(parts & parts_of(u).keys() for u in written([f]))]
    found = facts_on(place, [goal, *told, *(dot(u, u) for u in sorted(parts, key=order))], reach=1)
    found = [f for f in found if all(atom is dot(*pair) for atom in atoms(f.conclusion) if (pair := factors(atom)))]
    squares = {fact.conclusion.args[0] for fact in found if fact.conclusion.op != "not"}
    has_roots = any(map(is_norm, subterms([goal])))
    return [f for f in found if has_roots or not _is_squared(f.conclusion, squares)]


def _is_squared(formula: Term, squares: set[Term]) -> bool:
    """Does it bound one norm by another, or hold the square of one, so that another fact says the same?"""
    if any(part.op == "^" and is_norm(part.args[0]) for part in subterms([formula])):
        return True
    return is_norm(first := formula.args[0]) and first.args[0] in squares and is_norm(formula.args[-1])


def _between(place: Place, u: Term, v: Term) -> Theorem:
    """Cauchy-Schwarz, squared."""
    rule = scalar_rule(_z**2 <= _x * _y, ZERO <= _x, ZERO <= _y, absolute(_z) <= sqrt(_x) * sqrt(_y))
    facts = [cauchy_schwarz(place, u, v), nonnegative(place, u), nonnegative(place, v)]
    return cited(place, rule, *facts, x=dot(u, u), y=dot(v, v), z=dot(u, v))


@move("< <= =", rank=53, effort=DIRECT)
def in_a_basis(place: Place, goal: Term, effort: int) -> Theorem | None:
    """For two vectors, what is then known of their three products is all that holds of them."""
    if not is_comparison(goal) or not written([goal, *filter(is_comparison, place.facts)]):
        return None
    facts = _facts(place, goal)
    formulas = [*(fact.conclusion for fact in facts if fact.conclusion.args[0] is not ZERO), goal]
    vectors = sorted(written(formulas), key=lambda u: len(parts_of(u)))
    parts = [part for u in vectors for part in parts_of(u)]
    span = Span(place, [*vectors, *parts])
    basis = span.basis(vectors)
    if not all(span.combination(u, basis) is not None for u in vectors):
        basis = span.basis([*vectors, *parts])
    if not 0 < len(basis) <= MAX_BASIS:
        return None

    def expanded(u: Term, v: Term) -> Term:
        left, right = (span.combination(w, basis) or {} for w in (u, v))
        return plus(
            [times([c, d, dot(*sorted((a, b), key=basis.index))]) for a, c in left.items() for b, d in right.items()]
        )

    values = {atom: expanded(*pair) for atom in atoms(*formulas) if (pair := factors(atom))}
    facts += [nonnegative(place, u) for u in (*basis, *vectors)] + [_between(place, *x) for x in combinations(basis, 2)]
    values |= {dot(u, u): expanded(u, u) for u in vectors}
    algebra = algebra_at(place, *formulas, *values.values())
    known = [found for fact in facts if (found := algebra.step(replace(fact.conclusion, values), fact))]
    found = by_scalars(place, replace(goal, values), known, effort)
    return found and algebra.step(goal, found)
