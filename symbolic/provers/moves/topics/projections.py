"""Conditional means are orthogonal projections, so the mean square of a combination of them is a useful fact."""

from collections.abc import Iterator
from itertools import combinations

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ZERO, Term, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import plus
from symbolic.provers.moves.closing import facts_on, rearranged
from symbolic.provers.moves.normal import normal_fact, normal_goal, polynomial, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move
from symbolic.provers.moves.topics.conditional_means import Mean, opened_mean
from symbolic.provers.moves.topics.surely import bounded
from symbolic.provers.steps.arithmetic import atoms, by_intervals

MAX_SQUARES = 5


def _squared(place: Place, gap: Term) -> Iterator[tuple[Mean, Term, Term]]:
    """Each mean square in a term, or square of a mean, with what is squared and its coefficient."""
    means = {atom for atom in atoms(gap) if uses(atom, "E")}
    for factors, c in tidied(polynomial(gap, lambda part: not means.isdisjoint(atoms(part)))).items():
        if factors and {*factors} == {factors[0]} <= means:
            mean = opened_mean(place, factors[0])
            parts = factors if len(factors) > 1 else mean.factors
            if len(parts) == 2 and parts[0] is parts[1]:
                yield mean, parts[0], c


def _mean_square(mean: Mean, body: Term) -> Theorem:
    """That it is not negative, in normal form."""
    pointwise = by_intervals(ZERO <= body**2, ())
    assert pointwise
    return normal_fact(mean.place, bounded(mean.place, mean.of(body**2), mean.inside, pointwise))


def _combinations(squares: list[tuple[Mean, Term, Term]]) -> Iterator[Theorem]:
    """With the coefficients of the goal, which is right if they make a projection, and then each difference."""
    for weight in dict.fromkeys(mean.term.args[0] for mean, _, _ in squares):
        own = [each for each in squares if each[0].term.args[0] is weight]
        mean = own[0][0]
        if len(own) > 2 and all(c.op == "num" for _, _, c in own):
            yield _mean_square(mean, plus([c * u for _, u, c in own]))
        yield from (_mean_square(mean, first[1] - second[1]) for first, second in combinations(own, 2))


@move("<= =", rank=32, effort=DIRECT)
def by_orthogonality(place: Place, goal: Term, effort: int) -> Theorem | None:
    if not any(uses(part, "given") for part in subterms([goal])) or not is_comparison(goal):
        return None
    plain, back = normal_goal(place, goal)
    if found := rearranged(place, plain):
        return back(found)
    squares = [*_squared(place, plain.args[1] - plain.args[0])] if goal.op == "<=" else []
    if not 2 <= len(squares) <= MAX_SQUARES:
        return None
    facts = [normal_fact(place, fact) for fact in facts_on(place, [goal, plain]) if is_comparison(fact.conclusion)]
    for fact in _combinations(squares):
        facts.append(fact)
        if found := rearranged(place, plain, *facts):
            return back(found)
    return None
