"""The mean over any probability space. Under it, whatever holds almost surely is known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbolic.kernel.logic import assume, discharge, generalize, logic, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, forall, fresh, implies, make, negation, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, Type
from symbolic.language.functions import indicator, integer
from symbolic.numerics.polynomials import plus, times, variables
from symbolic.provers.moves.binders import Average, Inside
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.matches import concluded
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import ROUTINE, binder
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.steps import rewriting
from symbolic.provers.tactics import substituted


def certain_event(formula: Term) -> Term | None:
    """The event, as a function of the outcome, if the formula says that its mean or its weighted mean is 1."""
    if formula.op != "=" or formula.args[1] is not ONE or not is_mean(formula.args[0]):
        return None
    return flagged_event(formula.args[0].args[-1])


def flagged_event(function: Term) -> Term | None:
    """The event of which the function is the indicator, if it is one."""
    body = function(x := fresh("x", function.type.parts[0], [function]))
    return fn(x, body.args[0]) if body.op == "if" and body.args[1:] == (ONE, ZERO) else None


def from_indicator(place: Place, is_one: Theorem) -> Theorem:
    """A condition, from `ind(condition) = 1`."""
    flag = is_one.conclusion.args[0]
    denial = negation(flag.args[0])
    absurd = rewriting.transitive(rewriting.symmetric(branch(flag, assume(denial))), is_one)
    return logic(flag.args[0], [discharge(denial, absurd), place.require(ZERO < ONE)])


def is_mean(term: Term) -> bool:
    return term.op == "mean" or (term.op == "def" and term.data.name == "E")


def _at(fact: Term, x: Term) -> Term | None:
    """What a fact says of almost every x, if it says that of an event, or of a countable family of events."""
    if fact.op == "=>":
        inner = _at(fact.args[1], x)
        return None if inner is None else implies(fact.args[0], inner)
    if fact.op == "forall":
        body = fact.args[0](k := fresh("k", fact.args[0].type.parts[0], [fact, x]))
        inner = _at(body, x) if k.type == REAL and body.op == "=>" and body.args[0] is integer(k) else None
        return None if inner is None else forall(k, inner)
    event = certain_event(fact)
    return event(x) if event is not None and fact.args[0].op == "mean" and event.type.parts[0] == x.type else None


def _instances(place: Place, fact: Theorem) -> Iterator[Theorem]:
    """Uncountably many events need not hold at once, so such a family is taken at the variables in use."""
    formula = fact.conclusion
    if formula.op == "forall" and certain_event(_last(formula)) is not None:
        type_ = formula.args[0].type.parts[0]
        body = formula.args[0](k := fresh("k", type_, [formula]))
        if type_ != REAL or body.op != "=>" or body.args[0] is not integer(k):
            values = [y for y in variables(*place.fixed) if y.type == type_]
            yield from (each for y in values for each in _instances(place, use(fact, [y])))
            return
    yield fact


def _last(formula: Term) -> Term:
    while formula.op in ("forall", "=>"):
        last = formula.args[-1]
        formula = last if formula.op == "=>" else last(fresh("k", last.type.parts[0], [last]))
    return formula


def _as_one_event(place: Place, fact: Theorem, x: Term) -> Theorem:
    """What `_at` gives holds almost surely."""
    formula = fact.conclusion
    if formula.op == "=":
        return fact
    if formula.op == "=>":
        inner = _as_one_event(place.assuming(guard := formula.args[0]), use(fact, facts=[assume(guard)]), x)
        return cited(place, "surely/guarded", discharge(guard, inner), b=guard, A=_event(inner))
    k, there = place.point(REAL)
    inner = _as_one_event(there.assuming(integer(k)), use(fact, [k], [assume(integer(k))]), x)
    each = generalize(k, discharge(integer(k), inner))
    return cited(place, "surely/countable", each, A=fn(x, fn(k, _event(inner)(x))))


def _event(fact: Theorem) -> Term:
    event = certain_event(fact.conclusion)
    assert event is not None
    return event


@dataclass(frozen=True)
class Mean(Average):
    type: Type

    def of(self, function: Term) -> Term:
        return make("mean", function)

    def _certain(self, place: Place) -> dict[Term, Theorem]:
        """What holds of the new variable, each with the fact that says so."""

        def collect() -> dict[Term, Theorem]:
            x = place.point(self.type)[0]
            facts = (each for fact in place.facts.values() for each in _instances(place, fact))
            found = ((_at(fact.conclusion, x), fact) for fact in facts)
            return {formula: fact for formula, fact in found if formula is not None and x in formula.free}

        return place.remembered(("certain", self), collect)

    def inside(self, place: Place) -> Inside:
        x, inner = place.point(self.type)
        return Inside(x, inner.assuming(*certain) if (certain := self._certain(place)) else inner)

    def surely(self, place: Place, inside: Inside, pointwise: Theorem) -> Theorem:
        """What was shown inside holds almost surely. May raise `Stuck`."""
        x, certain = inside.x, self._certain(place)
        used = [formula for formula in certain if formula in pointwise.hypotheses]
        always = discharged(pointwise, *used)
        ones = rewriting.extensional(x, branch(indicator(rest := always.conclusion), always))
        found = rewriting.transitive(rewriting.congruent(self.of(fn(x, indicator(rest))), {0: ones}), self.total(place))
        for formula in used:
            premise = place.known(eq(self.of(fn(x, indicator(formula))), 1))
            premise, rest = premise or _as_one_event(place, certain[formula], x), rest.args[1]
            found = cited(place, "surely/implied", premise, found, A=fn(x, formula), B=fn(x, rest))
        return found

    def keeps(self, place: Place, inside: Inside, pointwise: Theorem) -> Theorem:
        X, Y = (fn(inside.x, side) for side in pointwise.conclusion.args)
        if pointwise.conclusion.op != "=":
            return cited(place, "mean/monotone", self.surely(place, inside, pointwise), X=X, Y=Y)
        if place.prove(make("integrable", X)):
            return cited(place, "mean/congruent", self.surely(place, inside, pointwise), X=X, Y=Y)
        back = self.surely(place, inside, rewriting.symmetric(pointwise))
        return rewriting.symmetric(cited(place, "mean/congruent", back, X=Y, Y=X))

    def combined(self, place: Place, function: Term, parts: Sequence[tuple[Term, Term]]) -> Theorem:
        for _, f in parts:
            place.require(make("integrable", f), ROUTINE)
        found = self._constant(place, ZERO)
        for c, f in parts:
            step = cited(place, "mean/linear", a=1, X=found.conclusion.args[0].args[0], b=c, Y=f)
            hole = fresh("x", REAL, [step.conclusion])
            found = substituted(step, found, fn(hole, eq(step.conclusion.args[0], 1 * hole + c * self.of(f))))
        return algebra(eq(self.of(function), plus([times([c, self.of(f)]) for c, f in parts])), found)

    def total(self, place: Place) -> Theorem:
        return self._constant(place, ONE)

    def _constant(self, place: Place, value: Term) -> Theorem:
        goal = eq(self.of(fn(var("x#", self.type), value)), value)
        return place.known(goal) or concluded(place, "mean/constant", goal, ROUTINE)


@binder("mean")
def integral(term: Term) -> Mean:
    return Mean(term.args[0].type.parts[0])
