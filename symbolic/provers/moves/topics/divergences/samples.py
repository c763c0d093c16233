"""The divergences between two lists of independent members, from those of the members."""

from symbolic.kernel.terms import Term, fn, fresh
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import move, rewrite
from symbolic.provers.moves.topics.chances import cite
from symbolic.provers.moves.topics.divergences.identities import about_term
from symbolic.provers.moves.topics.divergences.laws import drawn
from symbolic.provers.moves.topics.divergences.reading import divergence


def _families(first: Term, second: Term) -> dict[str, Term] | None:
    """The values for the lemmas, if the two laws are those of lists over one range and under one weight."""
    one, other = drawn(first), drawn(second)
    if not (one and other) or one[0] is not other[0]:
        return None
    o = fresh("#o", one[0].type.parts[0], [first, second])
    own, others = one[1](o), other[1](o)
    if own.op != "list" or others.op != "list" or own.args[1:] != others.args[1:]:
        return None
    return {"mu": one[0], "X": fn(o, own.args[0]), "Y": fn(o, others.args[0]), "m": own.args[1], "n": own.args[2]}


@rewrite("KL finite_KL finite_chi2 finite_hellinger2", rank=12)
def over_a_sample(place: Place, term: Term) -> Theorem | None:
    own = divergence(term)
    values = own and _families(*own.laws)
    return about_term(own, cite(place, f"laws/{own.stem}-sample", **values)) if own and values else None


@move("finite_dominated", rank=15)
def by_members(place: Place, goal: Term, effort: int) -> Theorem | None:
    values = _families(*goal.args)
    return cite(place, "laws/dominated-sample", **values) if values else None
