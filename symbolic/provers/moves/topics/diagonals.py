"""Means of members of a family, by cases on how their indices compare. A sum over the index then takes each case."""

from collections.abc import Iterator

from symbolic.kernel.logic import assume, discharge, logic
from symbolic.kernel.notation import uses
from symbolic.kernel.sums import Sums, algebra
from symbolic.kernel.terms import Term, eq, fn, negation, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import choose
from symbolic.provers.moves.normal import normal
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import rewrite
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.conditional_means import opened_mean
from symbolic.provers.moves.topics.independence import has_independence
from symbolic.provers.moves.topics.indices import is_decided
from symbolic.provers.moves.topics.known_means import conditional_facts
from symbolic.provers.moves.topics.sources import indices_in
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import reflexive, symmetric, transitive
from symbolic.provers.tactics import substituted


def _simplified(place: Place, term: Term, case: Term, indices: tuple[Term, Term]) -> Theorem | None:
    """The normal form in this case, if no mean in it holds both indices."""
    found = normal(place.assuming(case), term)
    means = [atom for atom in atoms(found.conclusion.args[1]) if uses(atom, "E")] if found else []
    return None if any({*indices} <= {*indices_in(atom)} for atom in means) else found


def _where_different(place: Place, term: Term, i: Term, j: Term) -> Theorem | None:
    if found := _simplified(place, term, negation(eq(i, j)), (i, j)):
        return found
    cases = (i < j, j < i)
    first = _simplified(place, term, cases[0], (i, j))
    second = first and _simplified(place, term, cases[1], (i, j))
    if not first or not second or Sums().key(first.conclusion.args[1]) != Sums().key(second.conclusion.args[1]):
        return None
    both = map(discharge, cases, (first, algebra(first.conclusion, second)))
    return logic(first.conclusion, [*both, assume(negation(eq(i, j)))])


def _either_way(condition: Term, yes: Theorem, no: Theorem) -> Theorem:
    """From a term's value where a condition holds and where it does not, its value as a choice."""
    choice = choose(condition, yes.conclusion.args[1], no.conclusion.args[1])
    cases = zip((condition, negation(condition)), (yes, no), strict=True)
    parts = [discharge(case, transitive(found, symmetric(branch(choice, assume(case))))) for case, found in cases]
    return logic(eq(yes.conclusion.args[0], choice), parts)


def _undecided(place: Place, term: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs of its indices in no known order. The second is a variable that was introduced after the first."""
    for j in reversed([k for k in place.points if k in indices_in(term)]):
        later = place.points[place.points.index(j) :]
        for i in (i for i in indices_in(term) if i.free.isdisjoint(later)):
            if not any(is_decided(place, case) for case in (negation(eq(i, j)), i <= j, j <= i)):
                yield i, j


@rewrite("E", rank=66)
def on_and_off_the_diagonal(place: Place, term: Term) -> Theorem | None:
    if not (has_independence(place) or conditional_facts(place)) or len(opened_mean(place, term).factors) < 2:
        return None
    for i, j in _undecided(place, term):
        if off := _where_different(place, term, i, j):
            k = place.point(j.type)[0]
            on = substituted(reflexive(term), symmetric(assume(eq(i, j))), fn(k, eq(term, replace(term, {j: k}))))
            return _either_way(eq(i, j), on, off)
    return None


@rewrite("E", rank=66)
def known_or_not(place: Place, term: Term) -> Theorem | None:
    """Given the members up to some index."""
    ends = [part.args[2] for part in subterms(term.args[:1]) if part.op == "list"]
    for i, j in _undecided(place, term) if ends else ():
        yes = _simplified(place, term, j <= i, (i, j)) if i in ends else None
        if yes and (no := _simplified(place, term, negation(j <= i), (i, j))):
            return _either_way(j <= i, yes, no)
    return None
