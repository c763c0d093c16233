"""A fact that bounds a quantity by its own root, as fast rates do, is solved for that quantity."""

from collections.abc import Iterator

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ONE, ZERO, Term
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import consequence
from symbolic.provers.moves.topics.chances import cite, tidy
from symbolic.provers.steps.arithmetic import atoms, is_atom


def _roots(term: Term) -> list[Term]:
    return [term] if term.op == "sqrt" else [] if is_atom(term) else [r for arg in term.args for r in _roots(arg)]


@consequence("<=")
def solved_for_itself(place: Place, fact: Theorem) -> Iterator[Theorem]:
    if not is_comparison(fact.conclusion):
        return
    small, large = fact.conclusion.args
    for root, x in ((root, x) for root in _roots(large) for x in atoms(small) if x in atoms(root)):
        under = tidied(polynomial(root.args[0], lambda part: x in atoms(part)))  # noqa: B023
        gap = tidied(polynomial(large - small, lambda part: x in atoms(part)))  # noqa: B023
        if under.keys() == {(x,)} and gap.keys() - {()} == {(x,), (root,)} and tidy(-gap[x,]) is ONE:
            a, b, c = gap.get((), ZERO), gap[root,], under[x,]
            if all(place.prove(ZERO <= term) for term in (x, a, b, c)):
                yield cite(place, "root/self-bounding", fact, x=x, a=a, b=b, c=c)
