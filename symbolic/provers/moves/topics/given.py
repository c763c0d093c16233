"""The weight given the value of a random thing: where it has a value, and which outcomes it keeps."""

from collections.abc import Iterator
from typing import NamedTuple

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.logic import discharge, logic
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ZERO, Term
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import Type
from symbolic.provers.context import is_unequal
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.index import lemma
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import ROUTINE, consequence, move
from symbolic.provers.moves.topics.determination import components, together
from symbolic.provers.steps.instances import used
from symbolic.provers.steps.matching import Match
from symbolic.provers.steps.rewriting import reflexive, symmetric, transitive

dist, given, Pr = (DEFINITIONS[name] for name in ("dist", "given", "Pr"))


class Condition(NamedTuple):
    """The weight `mu`, given the value that a random thing has at an outcome. With no outcome, it is `mu` itself."""

    mu: Term
    known: Term
    o: Term | None

    @property
    def weight(self) -> Term:
        return self.mu if self.o is None else given(self.mu, self.known, self.known(self.o))

    @property
    def outcomes(self) -> Type:
        return self.mu.type.parts[0]


def _outcome(thing: Term, value: Term) -> Term | None:
    return next((o for o in value.free - thing.free if o.type == thing.type.parts[0] and thing(o) is value), None)


def condition_of(weight: Term) -> Condition:
    if uses(weight, "given") and (o := _outcome(*weight.args[1:])) is not None:
        return Condition(weight.args[0], weight.args[1], o)
    return Condition(weight, together([], weight.type.parts[0]), None)


def weight_given(mu: Term, known: Term, o: Term) -> Term:
    return Condition(mu, known, o if components(known) else None).weight


def same_weight(place: Place, mu: Term, first: Term, second: Term, o: Term) -> Theorem:
    """The weights given two things that determine each other are equal. May raise `Stuck`."""
    if weight_given(mu, first, o) is weight_given(mu, second, o):
        return reflexive(weight_given(mu, first, o))
    if not components(first):
        return symmetric(same_weight(place, mu, second, first, o))
    found = cited(place, "conditioning/equivalent", mu=mu, G=first, K=second, o=o)
    return found if components(second) else transitive(found, no_condition(place, mu, second, o))


def no_condition(place: Place, mu: Term, constant: Term, o: Term) -> Theorem:
    return cited(place, "conditioning/constant", mu=mu, G=constant, o=o)


@consequence("<")
def kept(place: Place, fact: Theorem) -> Iterator[Theorem]:
    """An outcome of positive conditional weight was possible, and has the value."""
    zero, weight = fact.conclusion.args
    if zero is ZERO and weight.op == "@" and uses(weight.args[0], "given"):
        mu, thing, value = weight.args[0].args
        premises = [place.require(premise, ROUTINE) for premise in (dist(mu), ZERO < Pr(mu, thing, value))]
        yield used(Match(lemma("given-support")(mu=mu, X=thing, x=value, o=weight.args[1])), [*premises, fact])


@move("< not", rank=2)
def value_possible(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The value at a possible outcome has a positive probability."""
    zero, chance = goal.args if goal.op == "<" else goal.args[0].args[::-1] if is_unequal(goal) else (goal, goal)
    if zero is not ZERO or not uses(chance, "Pr") or (o := _outcome(*chance.args[1:])) is None:
        return None
    found = cited(place, "probability-positive", mu=chance.args[0], X=chance.args[1], o=o)
    return found if found.conclusion is goal else logic(goal, [found])


@move("or", rank=4)
def where_guarded(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A statement about all integers needs a value only at those: `A or not integer(k)`."""
    first, second = goal.args
    if second.op != "not" or second.args[0].op != "integer":
        return None
    found = place.assuming(second.args[0]).prove(first, effort)
    return found and logic(goal, [discharge(second.args[0], found)])
