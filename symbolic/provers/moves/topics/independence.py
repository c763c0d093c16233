"""Shows that two random things are independent, perhaps given a third, by the semi-graphoid rules.

The search works on lists of sources and proves nothing until it has a plan.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.logic import discharge, generalize, use
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import TRUE, ZERO, Term, fn, fresh, make, negation
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.provers.moves import words
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import ROUTINE, move
from symbolic.provers.moves.topics.determination import (
    ELSEWHERE,
    Members,
    components,
    either,
    in_range,
    index_in,
    is_determined,
    members_of,
    together,
)
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.given import Condition, condition_of, no_condition, same_weight
from symbolic.provers.moves.topics.sources import (
    facts_using,
    indices_in,
    instances,
    sources,
    weight_of,
    with_neighbours,
)
from symbolic.provers.steps.rewriting import symmetric, transported
from symbolic.provers.tactics import substituted

Things = tuple[Term, ...]
Facts = tuple[tuple[Theorem, Term], ...]
"""Each with its condition."""
_WORDS = ("finite_indep", "finite_indep_among")


class Independent(NamedTuple):
    """Two things, given a third. The theorem is about the weight given its value at the outcome in hand."""

    first: Term
    second: Term
    known: Term
    prove: Callable[[], Theorem]


def group(family: Term, first: Term, last: Term, chosen: Term) -> Term:
    """The members of a range whose indices are chosen."""
    k = fresh("k", REAL, [first, last, chosen])
    return Members(family, fn(k, make("and", in_range(first, last, k), chosen(k)))).thing


def _reweighted(fact: Theorem, equation: Theorem) -> Theorem:
    weight = fresh("mu", equation.conclusion.args[0].type, [fact.conclusion])
    f = fresh("f", weight.type, [weight])
    mean = fn(f, DEFINITIONS["E"](weight, f))
    return substituted(fact, equation, fn(weight, fact.conclusion.data(mean, *fact.conclusion.args[1:])))


@dataclass(frozen=True)
class Rules:
    """At an arbitrary possible outcome of a weight."""

    place: Place
    mu: Term
    o: Term

    def tuple_of(self, *things: Term) -> Term:
        return together(things, self.o.type)

    def determines(self, known: Sequence[Term], thing: Term) -> bool:
        return is_determined(self.place, self.tuple_of(*known), thing)

    def cite(self, name: str, /, *facts: Theorem, **values: Term) -> Theorem:
        return cited(self.place, f"independence/{name}", *facts, **{"mu": self.mu, **values})

    def flipped(self, fact: Independent) -> Independent:
        def prove() -> Theorem:
            found = fact.prove()
            weight = found.conclusion.args[0].args[0].args[0]
            return self.cite("symmetric", found, mu=weight, X=fact.first, Y=fact.second)

        return Independent(fact.second, fact.first, fact.known, prove)

    def trivial(self, first: Term, second: Term, known: Term) -> Independent:
        """The condition determines the second."""
        weight = Condition(self.mu, known, self.o if components(known) else None).weight
        start = partial(self.cite, "constant", mu=weight, X=first, y=TRUE)
        return self.narrowed(Independent(first, self.tuple_of(), known, start), first, second, known)

    def narrowed(self, fact: Independent, first: Term, second: Term, known: Term) -> Independent:
        """To functions of the two and the condition, given an equivalent condition."""

        def prove() -> Theorem:
            found, things = fact.prove(), {"X": fact.first, "Y": fact.second, "U": first, "V": second}
            if (first, second) != (fact.first, fact.second) and components(fact.known):
                found = self.cite("given-functions", found, G=fact.known, o=self.o, **things)
            elif (first, second) != (fact.first, fact.second):
                found = self.cite("functions", found, **things)
            if known is fact.known:
                return found
            return _reweighted(found, same_weight(self.place, self.mu, fact.known, known, self.o))

        return Independent(first, second, known, prove)

    def weakened(self, fact: Independent, first: Term, second: Term, known: Term) -> Independent:
        """The new condition may also hold some of the second thing."""
        if self.determines([fact.known], known):
            return self.narrowed(fact, first, second, known)
        both = self.narrowed(fact, first, self.tuple_of(second, known), fact.known)
        things = {"X": first, "Y": second, "V": known, "G": fact.known}
        joined = Independent(
            first, second, self.tuple_of(known, fact.known), partial(self._by, "weak-union", [both], things)
        )
        return self.narrowed(joined, first, second, known)

    def contracted(self, before: Independent, then: Independent) -> Independent:
        """The condition of `then` is the second thing of `before`, with its condition."""
        things = {"X": before.first, "Y": then.second, "V": before.second, "G": before.known}
        prove = partial(self._by, "contraction", [before, then], things)
        return Independent(before.first, self.tuple_of(then.second, before.second), before.known, prove)

    def _by(self, name: str, facts: Sequence[Independent], things: dict[str, Term]) -> Theorem:
        """These lemmas speak of all possible outcomes, and have a condition even if it is constant."""
        possible, premises = ZERO < self.mu(self.o), []
        for fact in facts:
            found = fact.prove()
            if not components(fact.known):
                found = _reweighted(found, symmetric(no_condition(self.place, self.mu, fact.known, self.o)))
            premises.append(generalize(self.o, discharge(possible, found)))
        found = self.cite(name, *premises, o=self.o, **things)
        weight = found.conclusion.args[0].args[0].args[0]
        if components(weight.args[1]):
            return found
        return _reweighted(found, no_condition(self.place, self.mu, weight.args[1], self.o))

    def facts(self, indices: Sequence[Term]) -> Facts:
        values = (self.o, *with_neighbours(indices))
        found = [each for fact in facts_using(self.place, *_WORDS) for each in instances(self.place, fact, values)]
        weights = [(fact, weight) for fact in found if (weight := weight_of(fact.conclusion.args[0])) is not None]
        own = [
            (fact, Condition(self.mu, self.tuple_of(), None) if w is self.mu else condition_of(w))
            for fact, w in weights
        ]
        return tuple((fact, each.known) for fact, each in own if each.mu is self.mu and each.o in (None, self.o))

    def _readings(self, fact: Theorem, known: Term, first: Things) -> Iterator[Independent]:
        """Both ways round. A family is divided into the members that the first things hold, and the others."""
        if fact.conclusion.data.name == "finite_indep":
            plain = Independent(fact.conclusion.args[1], fact.conclusion.args[2], known, lambda: fact)
            yield from (plain, self.flipped(plain))
            return
        family, a, b = fact.conclusion.args[1:]
        k = fresh("k", REAL, [*first, fact.conclusion])
        own = [
            m.condition(k) for m in map(members_of, first) if m and index_in(family(self.o), m.family(self.o, k)) is k
        ]
        if own and (weight := weight_of(fact.conclusion.args[0])) is not None:
            chosen = fn(k, either(own))
            groups = group(family, a, b, chosen), group(family, a, b, fn(k, negation(chosen(k))))
            values = {"mu": weight, "X": family, "a": a, "b": b, "S": chosen}
            values[ELSEWHERE] = groups[0](self.o, k).args[2]
            yield Independent(*groups, known, partial(self.cite, "groups", fact, **values))

    def plan(self, first: Things, second: Things, known: Things, facts: Facts) -> Independent | None:
        """For the tuples of these sources."""
        key = ("independent", self.mu, first, second, known, facts)
        return self.place.remembered(key, lambda: self._plan(first, second, known, facts))

    def _plan(self, first: Things, second: Things, known: Things, facts: Facts) -> Independent | None:
        a, b, c = (self.tuple_of(*things) for things in (first, second, known))
        first, second = (tuple(x for x in things if not self.determines(known, x)) for things in (first, second))
        if not first or not second:
            return self.flipped(self.trivial(b, a, c)) if second else self.trivial(a, b, c)
        if {*first} & {*second}:
            return None
        if found := self._by_a_fact(first, second, known, facts):
            return self.narrowed(found, a, b, c)
        if found := self._by_a_fact(second, first, known, facts):
            return self.narrowed(self.flipped(found), a, b, c)
        if len(second) == 1:
            found = self.plan(second, first, known, facts) if len(first) > 1 else None
            return found and self.narrowed(self.flipped(found), a, b, c)
        before = self.plan(first, second[:1], known, facts)
        then = before and self.plan(first, second[1:], (*second[:1], *known), facts)
        return then and before and self.narrowed(self._joined(before, then), a, b, c)

    def _joined(self, before: Independent, then: Independent) -> Independent:
        condition = self.tuple_of(before.second, before.known)
        return self.contracted(before, self.weakened(then, before.first, then.second, condition))

    def _by_a_fact(self, first: Things, second: Things, known: Things, facts: Facts) -> Independent | None:
        """The fact sets the first things apart from some of the others, and the rest is left to the other facts."""
        a, b, c = (self.tuple_of(*things) for things in (first, second, known))
        for entry in facts:
            for fact in self._readings(*entry, first):
                near, far = (fact.first, fact.known), (fact.second, fact.known)
                apart = [x for x in (*second, *known) if not self.determines(near, x)]
                if not (apart and self.determines(near, a) and all(self.determines(far, x) for x in apart)):
                    continue
                left = [x for x in (*second, *components(fact.known)) if x not in apart]
                kept = [*(x for x in known if x not in apart), *(x for x in left if self.determines(known, x))]
                left = [x for x in left if x not in kept]
                if not (rest := self.plan(first, tuple(left), tuple(kept), tuple(x for x in facts if x is not entry))):
                    continue
                condition = self.tuple_of(*left, *kept)
                found = self.flipped(self.weakened(self.flipped(fact), self.tuple_of(*apart), a, condition))
                return self.weakened(self._joined(rest, found) if left else found, a, b, c)
        return None


def _sources(place: Place, thing: Term, facts: Facts) -> Things:
    """What the facts speak of is not taken apart."""
    plain = [(known, *fact.conclusion.args[1:]) for fact, known in facts if uses(fact.conclusion, "finite_indep")]
    families = [fact.conclusion.args[1] for fact, _ in facts if uses(fact.conclusion, "finite_indep_among")]
    return sources(place, thing, [whole for things in plain for whole in things], families)


def things_in(place: Place, mu: Term, thing: Term) -> Things:
    """Its sources."""
    o, inner = Weighted(mu).inside(place)
    return _sources(inner, thing, Rules(inner, mu, o).facts(indices_in(thing)))


def independence(place: Place, condition: Condition, first: Term, second: Term) -> Callable[[], Theorem] | None:
    """What proves the two independent under the condition's weight, if that can be done. It may raise `Stuck`."""
    o, inner = Weighted(condition.mu).inside(place)
    rules, things = Rules(inner, condition.mu, o), (first, second, condition.known)
    if any(o in thing.free for thing in things):
        return None
    facts = rules.facts(indices_in(*things))
    a, b, c = (_sources(inner, thing, facts) for thing in things)
    if not rules.determines([condition.known], rules.tuple_of(*c)):
        c = components(condition.known)
    if not (found := rules.plan(a, b, c, facts)):
        return None

    def prove() -> Theorem:
        theorem = rules.narrowed(found, *things).prove()
        if theorem.hypotheses <= place.hypotheses and condition.o is None:
            return theorem
        everywhere = generalize(o, discharge(ZERO < condition.mu(o), theorem))
        if condition.o is None:
            return cited(place, "conditioning/some-outcome", everywhere, mu=condition.mu, C=theorem.conclusion)
        return use(everywhere, [condition.o], [place.require(ZERO < condition.mu(condition.o))])

    return prove


def has_independence(place: Place) -> bool:
    return bool(facts_using(place, *_WORDS))


@move("finite_indep", rank=15)
def by_rules(place: Place, goal: Term, effort: int) -> Theorem | None:
    weight = weight_of(goal.args[0])
    prove = independence(place, condition_of(weight), *goal.args[1:]) if weight is not None else None
    return prove() if prove else None


@move("finite_indep_among finite_iid_among finite_indep", rank=30)
def by_definition(place: Place, goal: Term, effort: int) -> Theorem | None:
    if effort == ROUTINE and goal.data.name == "finite_indep":
        return None
    definition = words.defined_as(goal)
    found = deepening(place, definition.conclusion.args[1], effort)
    return found and transported(found, definition)
