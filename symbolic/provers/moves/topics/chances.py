"""What the moves about events, tails and moments share. They serve finite spaces and all spaces alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from symbolic.kernel.logic import discharge, logic, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, ZERO, Operand, Term, eq, fn, make, negation, num
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import indicator
from symbolic.numerics.polynomials import Algebra, plus, power, times
from symbolic.provers.context import conjuncts
from symbolic.provers.moves.binders import Inside
from symbolic.provers.moves.closing import by_scalars, facts_on, rearranged
from symbolic.provers.moves.index import lemma
from symbolic.provers.moves.normal import polynomial, product_of, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.means import Mean, is_mean
from symbolic.provers.moves.topics.surely import mean_of, surely
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.instances import used
from symbolic.provers.steps.matching import Match
from symbolic.system.budget import Stuck

_T = TypeVar("_T")
TWO = num(2)
Law = Mean | Weighted
_RANDOM = "ABKXYZ"
"""The names that lemmas give to random things."""


def law_of(term: Term) -> Law | None:
    """The operator of a mean."""
    return mean_of(term) if is_mean(term) else None


def means_in(law: Law, *terms: Term) -> list[Term]:
    return [atom for atom in atoms(*terms) if law_of(atom) == law]


class Draw(NamedTuple):
    """A law at a place, with a variable for the outcome. A random quantity is a term in which that is free."""

    place: Place
    law: Law
    outcome: Term
    inside: Place
    """With what holds almost surely."""

    @staticmethod
    def at(place: Place, law: Law) -> "Draw":
        return Draw(place, law, *place.remembered(("draw", law), lambda: law.inside(place)))

    def assuming(self, *formulas: Term) -> "Draw":
        return Draw.at(self.place.assuming(*formulas), self.law)

    def function(self, body: Operand) -> Term:
        return fn(self.outcome, body)

    def body(self, mean: Term) -> Term:
        return self.law.body(mean)(self.outcome)

    def mean(self, body: Operand) -> Term:
        return self.law.of(self.function(body))

    def variance(self, body: Term) -> Term:
        return self.mean((body - self.mean(body)) ** 2)

    def chance(self, event: Term) -> Term:
        return self.mean(indicator(event))

    def event(self, mean: Term) -> Term | None:
        """Of which the mean is the probability."""
        body = self.body(mean)
        return body.args[0] if body.op == "if" and body.args[1:] == (ONE, ZERO) else None

    def varies(self, term: Term) -> bool:
        return self.outcome in term.free

    def random_atoms(self, *terms: Term) -> list[Term]:
        return [*filter(self.varies, atoms(*terms))]

    def parts(self, term: Term) -> tuple[Term, list[tuple[Term, Term]]]:
        """What does not vary, and the products that do, each after its coefficient."""
        found = tidied(polynomial(term, self.varies))
        return found.get((), ZERO), [(c, product_of(monomial)) for monomial, c in found.items() if monomial]

    def affine(self, term: Term) -> tuple[Term, Term, Term]:
        """The term is `constant + scale*quantity`, where no more can be taken out of the quantity."""
        constant, parts = self.parts(term)
        if len(parts) < 2:
            return constant, *(parts[0] if parts else (ZERO, ZERO))
        ring = Algebra()
        factors = ring.factors(ring.of(plus([c * quantity for c, quantity in parts])))
        terms = [power(ring.term(factor), exponent) for factor, exponent in factors[1]]
        scale = ring.tidy(times([factors[0] * ONE, *(term for term in terms if not self.varies(term))]))
        return constant, scale, times(filter(self.varies, terms))

    def surely(self, fact: Theorem) -> Theorem:
        """That a fact inside has probability 1."""
        return surely(self.place, self.law, Inside(self.outcome, self.inside), fact)

    def averaged(self, parts: Sequence[tuple[Term, Term]], prove: Callable[[Term], Theorem]) -> Theorem:
        """That a combination of means is nonnegative, from a proof inside of the same for their bodies."""
        place, law, one = self.place, self.law, self.function(1)
        body = plus([times([c, quantity]) for c, quantity in parts])
        compared = law.compared(place, law.inside(place), prove(ZERO <= body))
        zero = law.combined(place, self.function(0), [(ZERO, one)])
        split = law.combined(place, self.function(body), [(c, self.function(quantity)) for c, quantity in parts])
        means = plus([times([c, ONE if quantity is ONE else self.mean(quantity)]) for c, quantity in parts])
        split = algebra(eq(self.mean(body), means), split, equations=[law.total(place)])
        return converted(place, ZERO <= means, compared, zero, split)

    def cite(self, name: str, *facts: Theorem, **values: Operand) -> Theorem:
        """The form of `library/name` for this law. The outcome is free in the values for random variables."""
        values = {key: self.function(x) if key in _RANDOM else x for key, x in values.items()}
        if isinstance(self.law, Weighted):
            return cite(self.place, "/finite-".join(name.rsplit("/", 1)), *facts, mu=self.law.weight, **values)
        return cite(self.place, name, *facts, **values)


def cite(place: Place, name: str, *facts: Theorem, **values: Operand) -> Theorem:
    """`library/name`. Each premise is one of the facts, up to algebra, or has a direct proof. May raise `Stuck`."""
    match = Match(lemma(name)(**values))
    premises = [*map(match.filled, match.shape.premises)]
    return used(match, [_among(place, premise, facts) or place.require(premise, DIRECT) for premise in premises])


def _among(place: Place, premise: Term, facts: Iterable[Theorem]) -> Theorem | None:
    for fact in facts:
        if fact.conclusion is premise:
            return fact
        if premise in conjuncts(fact.conclusion):
            return logic(premise, [fact])
    alike = (fact for fact in facts if fact.conclusion.op == premise.op)
    return next(filter(None, (place.attempt(lambda: algebra(premise, fact)) for fact in alike)), None)  # noqa: B023


def converted(place: Place, goal: Term, *facts: Theorem) -> Theorem:
    """As `rearranged`, but raises `Stuck`."""
    if found := rearranged(place, goal, *facts):
        return found
    raise Stuck("the goal is no combination of the facts")


def deduced(place: Place, goal: Term, *facts: Theorem) -> Theorem:
    """By arithmetic alone, from these facts and those about the same atoms. May raise `Stuck`."""
    near = facts_on(place, [goal, *(fact.conclusion for fact in facts)], facts)
    if found := rearranged(place, goal, *facts) or by_scalars(place, goal, near, DIRECT):
        return found
    raise Stuck("the goal does not follow by arithmetic")


def until_stuck(place: Place, found: Iterator[_T]) -> Iterator[_T]:
    """The first of many bounds mostly serves, so each is looked for only when it is needed."""
    while (each := place.attempt(partial(next, found, None))) is not None:
        yield each


def without(theorem: Theorem, *facts: Theorem) -> Theorem:
    """The theorem, no longer assuming what the facts prove."""
    for fact in facts:
        theorem = use(discharge(fact.conclusion, theorem), facts=[fact])
    return theorem


def opposite(condition: Term) -> Term:
    """Its negation, with `not` moved inward."""
    op, args = condition.op, condition.args
    if op in ("<", "<="):
        return make("<=" if op == "<" else "<", *args[::-1])
    if op in ("and", "or"):
        return make("or" if op == "and" else "and", *map(opposite, args))
    if op == "=>":
        return make("and", args[0], opposite(args[1]))
    return args[0] if op == "not" else negation(condition)


def tidy(term: Term) -> Term:
    return Algebra().tidy(term)
