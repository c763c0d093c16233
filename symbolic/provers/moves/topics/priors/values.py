"""Conditions for having a value: of `kl` of two risks, of its inverse, and of the divergence from a marginal law."""

from collections.abc import Iterator

from symbolic.kernel.logic import generalize, logic, use
from symbolic.kernel.notation import is_indicator, uses
from symbolic.kernel.scalar import sign
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, Term, eq, fn, fresh, make, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import indicator
from symbolic.language.probability import loss
from symbolic.provers.context import is_unequal
from symbolic.provers.moves import words
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.matches import concluded
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, ROUTINE, move, source
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.determination import determination, is_determined
from symbolic.provers.moves.topics.divergences.binary import arguments
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.given import Condition, Pr, condition_of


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


def _equated(chance: Term) -> tuple[Term, Term] | None:
    """The random thing and the value, for the mean of the indicator that they are equal."""
    v = fresh("v", chance.args[0].type.parts[0], [chance])
    if not is_indicator(body := chance.args[1](v)) or body.args[0].op != "=" or v in body.args[0].args[1].free:
        return None
    return fn(v, body.args[0].args[0]), body.args[0].args[1]


@source("E")
def of_a_marginal(place: Place, chance: Term) -> Iterator[Theorem]:
    """The value at a possible outcome has a positive probability."""
    if found := _equated(chance):
        thing, value = found
        for o in value.free - thing.free:
            if o.type == thing.type.parts[0] and thing(o) is value:
                positive = cited(place, "probability-positive", mu=chance.args[0], X=thing, o=o)
                yield algebra(ZERO < chance, positive, unfolding=["Pr"])


def _finer(place: Place, condition: Condition, o: Term) -> Iterator[Term]:
    """The things that determine the condition, and given which the outcome is known to be possible."""
    weights = (f.args[1].args[0] for f in place.facts if f.op == "<" and f.args[1].op == "@" and f.args[1].args[1] is o)
    for mu, known, at in map(condition_of, weights):
        if mu is condition.mu and at is condition.o and is_determined(place, known, condition.known):
            yield known


@move("<", rank=4)
def possible_given_less(place: Place, goal: Term, effort: int) -> Theorem | None:
    """An outcome that is possible given a random thing is possible given a function of it."""
    zero, weight = goal.args
    if zero is not ZERO or weight.op != "@" or not uses(weight.args[0], "given"):
        return None
    (mu, thing, at), o = (condition := condition_of(weight.args[0])), weight.args[1]
    if at is None:
        return None
    for known in _finer(place, condition, o):
        same = use(determination(place, known, thing), [o, at], [place.require(eq(known(o), known(at)), ROUTINE)])
        meets, chance = indicator(same.conclusion), Pr(mu, thing, thing(at))
        facts = [branch(meets, same), *(place.require(ZERO < each, ROUTINE) for each in (mu(o), chance))]
        return algebra(goal, sign(ZERO < mu(o) * meets / chance, facts=facts), unfolding=["given"])
    return None


@move("dist", rank=10)
def marginal_is_a_law(place: Place, goal: Term, effort: int) -> Theorem | None:
    if (table := goal.args[0]).op != "fn" or not uses(table.args[0], "E"):
        return None
    x, inner = place.point(table.type.parts[0])
    if not (found := _equated(table(x))) or found[1] is not x:
        return None
    total = Weighted(table(x).args[0]).total(place)
    parts = [generalize(x, inner.require(ZERO <= table(x))), algebra(eq(make("sum", table), 1), total)]
    return words.folded(goal, logic(words.plain(goal, ["dist"]), parts), ["dist"])
