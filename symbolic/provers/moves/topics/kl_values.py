"""That `kl` of the risks of one hypothesis has a value, and that the inverse of `kl` has one."""

from collections.abc import Iterator

from symbolic.kernel.logic import generalize, logic
from symbolic.kernel.terms import Term, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.probability import loss
from symbolic.provers.context import is_unequal
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.matches import concluded
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move
from symbolic.provers.moves.topics.divergences.binary import arguments


@move("or", rank=4)
def of_two_risks(place: Place, goal: Term, effort: int) -> Theorem | None:
    """`0 < R(w) or r_S(w) = 0`, and the same at 1."""
    inside, end = goal.args
    if loss not in goal.free or (inside.op, end.op) != ("<", "=") or end.args[0].op != "/":
        return None
    return concluded(place, "pac-bayes/kl-of-risks-finite", goal, effort) if end.args[1] in inside.args else None


def _needs(formula: Term, t: Term) -> Iterator[Term]:
    """The conditions for having a value that do not hold t."""
    if formula.op in ("and", "or"):
        for part in formula.args:
            yield from _needs(part, t)
    elif t not in formula.free and (is_unequal(formula) or formula.op not in ("=", "not")):
        yield formula


@move("forall", rank=4)
def of_the_inverse(place: Place, goal: Term, effort: int) -> Theorem | None:
    """`kl(a, t) <= c` is decided at each t. That is a tautology, once a and c have values and a is in [0, 1]."""
    function = goal.args[0]
    if function.type.parts[0] != REAL or function.op != "fn" or function.args[0].op not in ("and", "or"):
        return None
    t, _ = place.point(REAL)
    body = function(t)
    if not any((both := arguments(part)) and both[1] is t for part in subterms([body]) if not part.loose):
        return None
    facts = (deepening(place, need, min(effort, DIRECT)) for need in dict.fromkeys(_needs(body, t)))
    return generalize(t, logic(body, [*filter(None, facts)]))
