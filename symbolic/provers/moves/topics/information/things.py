"""The random things of a problem, and which of them are functions of which. A set of things is a bit mask."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from symbolic.kernel.logic import assume, generalize, logic
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, Term, eq, fn, joined, make, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.topics.determination import Agreement, is_determined, members_of
from symbolic.provers.moves.topics.information.quantities import components
from symbolic.provers.steps import rewriting

Agreed = dict[Term, Theorem]
"""For each of some things, that it has the same value at two outcomes."""
MAX_NEEDED = 4


class Rule(NamedTuple):
    """The thing is a function of those that it needs."""

    needs: int
    thing: Term
    prove: Callable[[Agreed], Theorem]


class Things:
    """A thing is a term in which the outcome `here` is free. Proofs compare it with its value at `there`."""

    def __init__(self, place: Place, weight: Term) -> None:
        self.here, inner = place.point(weight.type.parts[0])
        self.there, self.both = inner.point(self.here.type)
        self.place, self.weight = place, weight
        self.terms: list[Term] = []
        self.rules: list[Rule] = []
        self._closures: dict[int, int] = {}

    def mask(self, terms: Iterable[Term]) -> int:
        """New things are taken in, and constants are left out."""
        parts = dict.fromkeys(part for term in terms for part in components(term) if self.here in part.free)
        self.terms += [part for part in parts if part not in self.terms]
        return sum(1 << self.terms.index(part) for part in parts)

    def of(self, *variables: Term) -> int:
        return self.mask(variable(self.here) for variable in variables)

    def members(self, mask: int) -> list[Term]:
        return [term for k, term in enumerate(self.terms) if mask >> k & 1]

    def variable(self, terms: Sequence[Term]) -> Term:
        return fn(self.here, joined("pair", terms, ZERO))

    def moved(self, term: Term) -> Term:
        return replace(term, {self.here: self.there})

    def agreement(self, term: Term) -> Term:
        return eq(term, self.moved(term))

    def possible(self, outcome: Term) -> Term:
        return ZERO < self.weight(outcome)

    def surely(self, formula: Term, outcome: Term) -> Theorem:
        """A formula about `here`, at either outcome if that has positive weight. May raise `Stuck`."""
        return self.both.assuming(self.possible(outcome)).require(replace(formula, {self.here: outcome}))

    def supports(self, term: Term) -> list[int]:
        """The least sets of other things of which the term is evidently a function."""
        inside, function = {*subterms([term])}, fn(self.here, term)
        near = [
            1 << k
            for k, other in enumerate(self.terms)
            if other is not term and (other in inside or self._may_hold(other, term))
        ]

        def serves(mask: int) -> bool:
            return is_determined(self.both, self.variable(self.members(mask)), function)

        found: list[int] = []
        for size in range(MAX_NEEDED + 1) if serves(sum(near)) else ():
            masks = map(sum, combinations(near, size))
            found += [mask for mask in masks if all(mask & less != less for less in found) and serves(mask)]
        return found

    def _may_hold(self, part: Term, term: Term) -> bool:
        """Whether it is a list or a member of a family that the term has."""
        sources = {x for x in part.free if x.type.parts[:1] == (self.here.type,)}
        return bool(sources & term.free and members_of(fn(self.here, part)))

    def joined(self, term: Term, agreed: Agreed) -> Theorem:
        """The agreement of a thing, a constant or a tuple of such."""
        found = [agreed.get(part) or rewriting.reflexive(part) for part in components(term)]
        return algebra(self.agreement(term), logic(self._apart(term), found)) if term.op == "pair" else found[0]

    def congruent(self, term: Term, needs: int, agreed: Agreed) -> Theorem:
        """The agreement of a term, from that of one of its supports."""
        known = self.variable(self.members(needs))
        agreement = Agreement(known, self.here, self.joined(known(self.here), agreed))
        return agreement.equal(self.both, term, self.moved(term))

    def _fired(self, mask: int) -> Iterator[Rule]:
        """The rules that add something to the set, in an order in which they apply."""
        before = -1
        while mask != before:
            before = mask
            for rule in self.rules:
                if not rule.needs & ~mask and not mask >> (k := self.terms.index(rule.thing)) & 1:
                    mask |= 1 << k
                    yield rule

    def closure(self, mask: int) -> int:
        """All that the set determines. The rules must be complete by now."""
        if mask not in self._closures:
            self._closures[mask] = mask | self.mask(rule.thing for rule in self._fired(mask))
        return self._closures[mask]

    def _derived(self, agreed: Agreed, wanted: int) -> None:
        needed = []
        for rule in reversed([*self._fired(self.mask(agreed))]):
            if wanted & self.mask([rule.thing]):
                needed.append(rule)
                wanted |= rule.needs
        for rule in reversed(needed):
            agreed[rule.thing] = rule.prove(agreed)

    def _apart(self, term: Term) -> Term:
        return make("and", *map(self._apart, term.args)) if term.op == "pair" else self.agreement(term)

    def taken_apart(self, term: Term, agreement: Theorem) -> Agreed:
        if term.op != "pair":
            return {term: agreement}
        split = algebra(self._apart(term), agreement)
        return {part: logic(self.agreement(part), [split]) for part in components(term)}

    def determines(self, first: Term, second: Term) -> Theorem:
        """The premise of `library/entropy/of-function`, for a second variable within the closure of the first."""
        a, b = first(self.here), second(self.here)
        premise = assume(self.agreement(a))
        agreed = self.taken_apart(a, premise)
        self._derived(agreed, self.of(second))
        guarded = discharged(
            self.joined(b, agreed), self.possible(self.here), self.possible(self.there), premise.conclusion
        )
        return generalize(self.here, generalize(self.there, guarded))
