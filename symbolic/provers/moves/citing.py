"""Uses a lemma, or a small fact about numbers, when its values and the hard premises are in hand."""

from functools import cache

from symbolic.kernel.logic import assume, generalize
from symbolic.kernel.terms import Operand, Term
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import variables
from symbolic.provers.moves.matches import applied
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import ROUTINE
from symbolic.provers.scalar.auto import prove
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.trimming import trimmed
from symbolic.system.budget import unlimited


def cited(place: Place, name: str | Lemma, /, *facts: Theorem, **values: Operand) -> Theorem:
    """The lemma at those of the values that it has. Raises `Stuck` unless each premise is a fact or routine."""
    for fact in facts:
        place.shared.proved.setdefault(fact.conclusion, []).append(fact)
    if isinstance(name, Lemma):
        values = {key: value for key, value in values.items() if key in name.names}
    return applied(place, name, ROUTINE, **values)


@cache
def scalar_rule(conclusion: Term, *premises: Term) -> Lemma:
    """For all values of its variables. It is proved when first needed, so it must be an easy one."""
    with unlimited():
        (theorem,) = trimmed([prove(conclusion, map(assume, premises))])
    theorem, free = discharged(theorem, *premises), variables(conclusion, *premises)
    for x in reversed(free):
        theorem = generalize(x, theorem)
    return Lemma(theorem, [x.data for x in free])
