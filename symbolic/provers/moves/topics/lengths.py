"""Claims about norms, each taken as a number. The triangle inequality and Cauchy-Schwarz tie them together."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, discharge, law, use
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import ZERO, Term, eq, fresh, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import absolute, reals
from symbolic.provers.context import Context
from symbolic.provers.moves.binders import binder_of
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import by_scalars, facts_on, rearranged
from symbolic.provers.moves.normal import normal
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move
from symbolic.provers.moves.topics.gram import Basis, facts_near, is_in_pieces, is_polynomial
from symbolic.provers.moves.topics.members import stated
from symbolic.provers.moves.topics.norms import cauchy_schwarz, nonnegative, of_a_norm
from symbolic.provers.moves.topics.vectors import AXIS, dot, factors, is_dot, is_norm, norm, parts_of, written
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import symmetric
from symbolic.provers.tactics import abstracted
from symbolic.system.budget import Stuck

Promises = dict[Term, Callable[[], Theorem | None]]
"""Formulas with the means to prove them. Only those that serve are proved."""
_a, _b, _x, _y, _z = reals("a b x y z")


def _norms(*terms: Term) -> list[Term]:
    """The vectors whose norms stand outside of all binders."""
    roots = [part for part in subterms(terms) if is_norm(part)]
    return [u for u in written(roots) if dot(u, u) in atoms(*terms)]


def _triangles(place: Place, vectors: Sequence[Term], rounds: int = 2) -> Promises:
    """Bounds on the norms of the vectors, and on the norms in those."""
    found: Promises = {}
    for u in vectors:
        for step in of_a_norm(place, norm(u), True):
            found[eq(norm(u), step.new) if step.op == "=" else norm(u) <= step.new] = step.prove
    sums = [u for u in _norms(*found) if u not in vectors and binder_of(u(AXIS))]
    return found | (_triangles(place, sums, rounds - 1) if sums and rounds > 1 else {})


def _through_sums(place: Place, goal: Term, vectors: Sequence[Term]) -> Iterator[Theorem]:
    """A sum or a mean of dot products may be one dot product with a sum or a mean."""
    averages = [atom for atom in atoms(goal) if not is_dot(atom) and any(map(is_dot, subterms([atom])))]
    for u, v in combinations(vectors, 2) if averages else ():
        if any(binder_of(part(AXIS)) for w in (u, v) for part in parts_of(w)):
            yield from filter(None, (normal(place, term) for term in (dot(u, v), *averages)))


def _products(place: Place, formulas: Sequence[Term], normed: Sequence[Term]) -> Promises:
    """Each dot product is taken apart into those of vectors with known norms, as far as that goes, and bounded."""
    found: Promises = {}
    for atom in (products := _mixed(*formulas)):
        value = Basis(place, [*normed, *written(products)]).expanded(*products[atom])
        if not {*products[atom]} <= {*normed} and value is not atom:
            found[eq(atom, value)] = partial(rearranged, place, eq(atom, value))
    for u, v in _mixed(*products, *found).values():
        bounds = [_bound(place, w, formulas[0]) for w in (u, v)]
        size = bounds[0].conclusion.args[1] * bounds[1].conclusion.args[1]
        found[dot(u, v) <= size] = partial(_within, place, u, v, bounds, True)
        found[-size <= dot(u, v)] = partial(_within, place, u, v, bounds, False)
    return found


def _bound(place: Place, u: Term, goal: Term) -> Theorem:
    """On the norm. It is the norm itself if the goal has that, or if the facts have more than one bound."""
    facts = [f for f in facts_on(place, [norm(u)], reach=1) if norm(u) in subterms([f.conclusion])]
    if len(facts) == 1 and dot(u, u) not in atoms(goal):
        formula = facts[0].conclusion
        if formula.op == "<=" and formula.args[0] is norm(u) and not written(formula.args[1:]):
            return facts[0]
    return place.require(norm(u) <= norm(u))


def _within(place: Place, u: Term, v: Term, bounds: Sequence[Theorem], up: bool) -> Theorem:
    """Cauchy-Schwarz, with bounds for the two norms."""
    premises = (absolute(_z) <= _x * _y, ZERO <= _x, ZERO <= _y, _x <= _a, _y <= _b)
    rule = scalar_rule(_z <= _a * _b if up else -(_a * _b) <= _z, *premises)
    a, b = (fact.conclusion.args[1] for fact in bounds)
    return cited(place, rule, cauchy_schwarz(place, u, v), *bounds, x=norm(u), y=norm(v), z=dot(u, v), a=a, b=b)


def _mixed(*terms: Term) -> dict[Term, tuple[Term, Term]]:
    return {atom: pair for atom in atoms(*terms) if (pair := factors(atom)) and pair[0] is not pair[1]}


def _is_needless(formula: Term, normed: Sequence[Term]) -> bool:
    """The sign of a square, or the square of a bound on a norm."""
    first, last = formula.args[0], formula.args[-1]
    is_square = is_dot(first) and any(first is dot(u, u) for u in normed) and is_polynomial(formula)
    return (first is ZERO and is_dot(last)) or (is_square and len(written([formula])) <= 2 and not _mixed(formula))


def _as_numbers(place: Place, goal: Term, facts: list[Theorem], effort: int) -> Theorem:
    """With a new variable for each norm. May raise `Stuck`."""
    formulas, names = [goal, *(fact.conclusion for fact in facts)], dict[Term, Term]()
    for u in _norms(*formulas):
        names[norm(u)] = fresh("length", REAL, [*place.fixed, *names.values()])
        facts.append(sign(ZERO <= norm(u), facts=[nonnegative(place, u)]))
    bare = atoms(*(replace(formula, names) for formula in formulas))
    for u in (u for u in _norms(*formulas) if dot(u, u) in bare):
        facts.append(symmetric(use(law("sqrt-square"), [dot(u, u)], [nonnegative(place, u)])))

    def by(context: Context, formula: Term) -> Theorem:
        known = [*context.facts.values()]
        linear = rearranged(place, formula, *(fact for fact in known if is_comparison(fact.conclusion)))
        if found := linear or by_scalars(place, formula, known, effort):
            return found
        raise Stuck("the norms do not compare")

    return abstracted(facts, goal, names, by)


def by_norms(place: Place, goal: Term, effort: int) -> Theorem | None:
    facts = facts_near(place, goal, *(term for term in place.facts if is_comparison(term) and _norms(term)))
    own = [pair[0] for atom in atoms(goal) if (pair := factors(atom)) and pair[0] is pair[1]]
    normed = [*dict.fromkeys([*own, *_norms(*(fact.conclusion for fact in facts))])]
    facts += _through_sums(place, goal, normed)
    promises = _triangles(place.aiming(goal, *place.targets, *map(norm, normed)), own)
    promises |= _products(place, [goal, *(fact.conclusion for fact in facts)], normed)
    if not promises:
        return None
    known = {fact.conclusion: fact for fact in (*facts, *facts_on(place, promises, reach=1))}
    rooted = [u for u in _norms(*known) if any(f.args[0] is norm(u) for f in known)]
    facts = [fact for formula, fact in known.items() if not _is_needless(formula, rooted)]
    found = _as_numbers(place, goal, [*facts, *map(assume, promises)], effort)
    for formula in (f for f in promises if f in found.hypotheses):
        if not (proof := promises[formula]()):
            return None
        found = use(discharge(formula, found), facts=[proof])
    return found


@move("< <= =", rank=37, effort=DIRECT)
def by_the_triangle_inequality(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The goal or a fact must have a norm that is not squared."""
    if not is_comparison(goal) or not any(map(is_dot, subterms([goal]))) or is_in_pieces(goal):
        return None
    told = [formula for formula in place.facts if is_comparison(stated(formula))]
    has_roots = not is_polynomial(goal) or any(t.op == "sqrt" and is_dot(t.args[0]) for t in subterms(told))
    return by_norms(place, goal, effort) if has_roots else None
