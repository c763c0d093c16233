"""Two things are independent just when their information is 0."""

from collections.abc import Iterator

from symbolic.kernel.terms import ZERO, Term
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, consequence, head, move
from symbolic.provers.moves.topics.chances import converted
from symbolic.provers.moves.topics.information.comparing import by_entropies
from symbolic.provers.moves.topics.information.quantities import (
    Quantity,
)
from symbolic.provers.moves.topics.sources import weight_of


@move("finite_indep", rank=75, effort=DIRECT)
def by_no_information(place: Place, goal: Term, effort: int) -> Theorem | None:
    law, first, second = goal.args
    weight = weight_of(law)
    if weight is None:
        return None
    fact = by_entropies(place, Quantity(weight, first, second).term <= ZERO, effort)
    return fact and cited(place, "entropy/no-information", fact, mu=weight, X=first, Y=second)


@consequence("= <=")
def as_independence(place: Place, fact: Theorem) -> Iterator[Theorem]:
    own, value = fact.conclusion.args
    if head(own) == "I" and value is ZERO and own.args[1] is not own.args[2]:
        none = fact if fact.conclusion.op == "<=" else converted(place, own <= ZERO, fact)
        yield cited(place, "entropy/no-information", none, mu=own.args[0], X=own.args[1], Y=own.args[2])
