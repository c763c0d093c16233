"""Sums over a range of integers, as an average, and their signs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from symbolic.kernel.logic import assume, discharge, generalize, logic, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, Term, eq, fn, make
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import between, integer
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves.binders import Average, Binder, Inside
from symbolic.provers.moves.closing import facts_on
from symbolic.provers.moves.index import lemma
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT, Step, binder, estimate, source
from symbolic.provers.moves.topics.members import tidy
from symbolic.provers.steps import rewriting


def cite(place: Place, name: str, *facts: Theorem, effort: int = DIRECT, **values: Term) -> Theorem:
    """`library/name` at a value for each variable. The facts are some of its premises. May raise `Stuck`."""
    chosen, known = lemma(name), {fact.conclusion: fact for fact in facts}
    theorem = use(chosen.theorem, [values[key] for key in chosen.names])
    premises, formula = [], theorem.conclusion
    for _ in chosen.shape.premises:
        premises.append(known.get(formula.args[0]) or place.require(formula.args[0], effort))
        formula = formula.args[1]
    return use(theorem, facts=premises) if premises else theorem


@dataclass(frozen=True)
class Range(Binder):
    """What sums and products over the integers from `first` to `last` share."""

    first: Term
    last: Term

    @property
    def count(self) -> Term:
        """How many integers it has, unless that would be negative."""
        return tidy(self.last - self.first + 1)

    def guards(self, k: Term) -> tuple[Term, ...]:
        return integer(k), self.first <= k, k <= self.last

    def inside(self, place: Place) -> Inside:
        k, inner = place.point(REAL)
        return Inside(k, inner.assuming(*self.guards(k)))

    def everywhere(self, k: Term, fact: Theorem) -> Theorem:
        """A fact inside, for all of the range, in the form of the lemmas' premises."""
        within, (_, *ends) = between(self.first, k, self.last), self.guards(k)
        plain = logic(fact.conclusion, [discharged(fact, *ends), assume(within)])
        return generalize(k, discharge(integer(k), discharge(within, plain)))

    def cite(self, place: Place, name: str, *facts: Theorem, **values: Term) -> Theorem:
        """A lemma about the range from m to n."""
        return cite(place, name, *facts, effort=DIRECT, m=self.first, n=self.last, **values)


@dataclass(frozen=True)
class Series(Range, Average):
    def of(self, function: Term) -> Term:
        return make("series", function, self.first, self.last)

    def keeps(self, place: Place, inside: Inside, pointwise: Theorem) -> Theorem:
        a, b = (fn(inside.x, side) for side in pointwise.conclusion.args)
        name = "series/congruent" if pointwise.conclusion.op == "=" else "series/monotone"
        return self.cite(place, name, self.everywhere(inside.x, pointwise), a=a, b=b)

    def combined(self, place: Place, function: Term, parts: Sequence[tuple[Term, Term]]) -> Theorem:
        found = self.cite(place, "series/zero")
        for c, f in parts:
            rest = self.body(found.conclusion.args[0])
            step = self.cite(place, "series/linear", c=c, a=f, b=rest)
            found = rewriting.transitive(step, rewriting.congruent(step.conclusion.args[1], {1: found}))
        return algebra(eq(self.of(function), plus([times([c, self.of(f)]) for c, f in parts])), found)

    def of_constant(self, place: Place, c: Term) -> Theorem:
        """`of(c) = c*count`. May raise `Stuck`."""
        total = self.total(place)
        scaled = self.cite(place, "series/scaled", c=c, a=self.body(total.conclusion.args[0]))
        found = rewriting.transitive(scaled, rewriting.congruent(scaled.conclusion.args[1], {1: total}))
        return algebra(eq(self.of(fn(place.point(REAL)[0], c)), found.conclusion.args[1]), found)

    def total(self, place: Place) -> Theorem:
        found = self.cite(place, "series/count")
        return algebra(eq(found.conclusion.args[0], self.count), found)


@binder("series")
def summed(term: Term) -> Binder:
    return Series(*term.args[1:])


@source("series")
def sign_of_sum(place: Place, term: Term) -> Iterator[Theorem]:
    series = Series(*term.args[1:])
    k, inner = series.inside(place)
    a = series.body(term)
    if weak := inner.prove(ZERO <= a(k)):
        yield series.cite(place, "series/nonnegative", series.everywhere(k, weak), a=a)
        if (strict := inner.prove(ZERO < a(k))) and place.prove(series.first <= series.last):
            yield series.cite(place, "series/positive", series.everywhere(k, strict), a=a)


@source("series")
def bounds_on_sum(place: Place, term: Term) -> Iterator[Theorem]:
    """From constant bounds on its terms."""
    series = Series(*term.args[1:])
    k, inner = inside = series.inside(place)
    each = series.body(term)(k)
    for fact in facts_on(inner, [each]) if k in each.free and each is not k else ():
        sides = fact.conclusion.args
        if fact.conclusion.op in ("<=", "=") and each in sides:
            side = 1 - sides.index(each)
            if k not in sides[side].free and (sides[side] is not ZERO or fact.conclusion.op == "="):
                found = series.compared(place, inside, fact)
                value = rewriting.congruent(found.conclusion, {side: series.of_constant(place, sides[side])})
                yield rewriting.transported(found, rewriting.symmetric(value))


def named_indices(place: Place, series: Range) -> list[Term]:
    """The integer variables that are known to lie in the range."""
    names = [formula.args[0] for formula in place.facts if formula.op == "integer" and formula.args[0].op == "var"]
    return [j for j in names if place.prove(between(series.first, j, series.last))]


@estimate("series")
def one_term(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """A sum of nonnegative terms is at least each of them."""
    series, a = Series(*term.args[1:]), term.args[0]
    k, inner = series.inside(place)
    if up or not inner.plausible(ZERO <= a(k)):
        return
    for j in dict.fromkeys([*named_indices(place, series), series.first]):
        cost = 1.5 if j in (series.first, series.last) else 0.8
        yield Step(a(j), "<=", partial(series.cite, place, "series/term-below", a=a, j=j), cost)
