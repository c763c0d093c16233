"""Suprema: one is at least each of its values, and at most whatever bounds them all."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from symbolic.kernel.claims import words_of
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import discharge, generalize, logic
from symbolic.kernel.measure import bounds, evident
from symbolic.kernel.terms import ONE, TRUE, ZERO, Term, conjuncts, eq, fn, fresh, make, num, subterms, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import absolute, indicator, reals
from symbolic.numerics.polynomials import order, plus
from symbolic.provers.moves.binders import Binder, Inside
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import by_scalars, facts_on, rearranged
from symbolic.provers.moves.estimates import steps
from symbolic.provers.moves.index import lemma
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.matches import applied, completed, concluded, instance
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, ROUTINE, SHORT, Step, binder, estimate, move, source
from symbolic.provers.moves.topics.cases import after, coefficient
from symbolic.provers.moves.topics.existence import candidates, obtained, values_in_use
from symbolic.provers.moves.topics.information.comparing import both_signs
from symbolic.provers.moves.topics.means import certain_event
from symbolic.provers.moves.topics.optima import best_points, is_a_ball
from symbolic.provers.moves.topics.surely import mean_of
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms, scalar_atoms
from symbolic.provers.steps.matching import Match
from symbolic.provers.tactics import substituted

bounded = WORDS["bounded_above"]
MOST = 4
"""How many values of one supremum are taken as facts."""


@dataclass(frozen=True)
class Supremum(Binder):
    condition: Term

    def of(self, function: Term) -> Term:
        return make("sup", function, self.condition)

    def inside(self, place: Place) -> Inside:
        x, inner = place.point(self.condition.type.parts[0])
        return Inside(x, inner.assuming(self.condition(x)))

    def everywhere(self, inside: Inside, fact: Theorem) -> Theorem:
        return generalize(inside.x, discharge(self.condition(inside.x), fact))

    def keeps(self, place: Place, inside: Inside, pointwise: Theorem) -> Theorem:
        """One that is known to be bounded comes second, since then the other is too."""
        sides = pointwise.conclusion.args
        if pointwise.conclusion.op == "<=":
            goal = make("<=", *(self.of(fn(inside.x, side)) for side in sides))
            return concluded(place, "sup/monotone", goal, DIRECT, self.everywhere(inside, pointwise))
        low, high = sides[::-1] if place.prove(bounded(fn(inside.x, sides[0]), self.condition)) else sides
        first = self.keeps(place, inside, logic(low <= high, [pointwise]))
        below = lemma("sup/monotone")(g=fn(inside.x, high))
        finite = concluded(place, below, bounded(fn(inside.x, low), self.condition), DIRECT)
        second = self.keeps(place.knowing(finite), inside, logic(high <= low, [pointwise]))
        return logic(make("=", *(self.of(fn(inside.x, side)) for side in sides)), [first, second])


@binder("sup")
def supremum(term: Term) -> Binder:
    return Supremum(term.args[1])


def value_below(place: Place, term: Term, x: Term, effort: int = DIRECT) -> Theorem:
    """`body(x) <= term`. May raise `Stuck`."""
    return applied(place, "sup/above", effort, f=term.args[0], C=term.args[1], x=x)


def values_at_most(place: Place, term: Term, inside: Inside, pointwise: Theorem) -> Theorem:
    """`term <= c`, from `body <= c` inside it. May raise `Stuck`."""
    everywhere = Supremum(term.args[1]).everywhere(inside, pointwise)
    return concluded(place, "sup/least", term <= pointwise.conclusion.args[1], DIRECT, everywhere)


def _learnt(place: Place, x: Term) -> list[Term]:
    """The hypothesis at each outcome of a learning problem that the proof stands at."""
    return [make("snd", o) for o in place.points if o.type.name == "*" and o.type.parts[1] == x.type]


def _places(place: Place, term: Term) -> list[Term]:
    function, condition = term.args
    x = place.point(function.type.parts[0])[0]
    values = (
        [*dict.fromkeys([*_learnt(place, x), *values_in_use(place, x)])]
        if x.type != REAL
        else [*dict.fromkeys([*values_in_use(place, x), *candidates(place, condition)])]
    )
    values = values or [var("any", x.type)] * (condition(x) is TRUE)
    return [value for value in values if place.prove(condition(value))][:MOST]


def _best(place: Place, term: Term) -> Iterator[Term]:
    x = place.point(term.args[0].type.parts[0])[0]
    return best_points(term.args[0](x), x, term.args[1](x))


@source("sup")
def its_values(place: Place, term: Term) -> Iterator[Theorem]:
    for value in _places(place, term):
        below = value_below(place, term, value, ROUTINE)
        yield from dict.fromkeys([below, *both_signs(place, below)])


@estimate("sup")
def to_a_value_or_a_bound(place: Place, term: Term, up: bool) -> Iterator[Step]:
    if not up:
        values = [*_places(place, term), *filter(lambda x: place.plausible(term.args[1](x)), _best(place, term))]
        yield from (Step(term.args[0](x), "<=", partial(value_below, place, term, x)) for x in values)
        return
    inside = Supremum(term.args[1]).inside(place)
    body = term.args[0](inside.x)
    same = Step(body, "=", partial(rewriting.reflexive, body), 0.3)
    for step in (same, *steps(inside.place, body, True)):
        if inside.x not in step.new.free:

            def prove(step: Step = step) -> Theorem | None:
                found = step.prove()
                return found and values_at_most(place, term, inside, logic(body <= step.new, [found]))

            yield Step(step.new, "<=", prove, step.cost)


@estimate()
def to_its_supremum(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """Under a binder, a value gives way to the goal's supremum of such values, and a square to that of their sizes."""
    for top in (atom for atom in atoms(*place.targets) if atom.op == "sup") if up else ():
        for x in (x for x in place.points if x in term.free - top.free and x.type == top.args[0].type.parts[0]):
            if (value := top.args[0](x)) is term:
                yield Step(top, "<=", partial(value_below, place, top, x), 0.7)
            elif value.op == "abs" and term is value.args[0] ** 2:
                yield Step(top**2, "<=", partial(_square_below, place, top, x), 0.7)


def _square_below(place: Place, top: Term, x: Term) -> Theorem:
    a, b = reals("a b")
    rule = scalar_rule(a**2 <= b**2, absolute(a) <= b)
    return cited(place, rule, value_below(place, top, x), a=top.args[0](x).args[0], b=top)


@move("<=", rank=36, effort=DIRECT)
def for_each_value(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The goal is solved for a supremum on its smaller side, and shown for each value in place of that."""
    a, b = goal.args
    for term in (atom for atom in atoms(goal) if atom.op == "sup"):
        size, rest = coefficient(goal, term) or (ZERO, ZERO)
        if not place.prove(ZERO < size):
            continue
        bound = b if a is term and term not in atoms(b) else rest if size is ONE else rest / size
        inside = Supremum(term.args[1]).inside(place)
        if not (pointwise := deepening(inside.place, term.args[0](inside.x) <= bound, effort)):
            return None
        found = values_at_most(place, term, inside, pointwise)
        if found.conclusion is goal:
            return found
        return rearranged(place, goal, found if size is ONE else next(slopes(place, size * term, 1)).carry(found))
    return None


@move("<=", rank=37, effort=SHORT)
def by_its_direction(place: Place, goal: Term, effort: int) -> Theorem | None:
    """On a ball, a linear form is largest along its own vector, unless that is 0."""
    for term in (atom for atom in atoms(goal.args[1]) if atom.op == "sup" and is_a_ball(atom.args[1])):
        for best in _best(place, term):
            lengths = [part.args[1] for part in subterms([best]) if part.op == "/" and part.args[1].op == "sqrt"]
            cases = {ZERO < length: best for length in lengths[:1]}
            cases |= {length <= ZERO: fn(fresh("j", best.type.parts[0], []), 0) for length in lengths[:1]}
            if cases:
                parts = [discharge(case, _at_a_value(place.assuming(case), goal, term, x)) for case, x in cases.items()]
                return logic(goal, parts)
    return None


def _at_a_value(place: Place, goal: Term, term: Term, x: Term) -> Theorem:
    return place.knowing(value_below(place, term, x, SHORT)).require(goal, DIRECT)


_INVERSES: dict[str, Callable[[Term], tuple[Term, Term]]] = {
    "exp": lambda b: (ZERO < b, make("log", b)),
    "log": lambda b: (TRUE, make("exp", b)),
    "sqrt": lambda b: (ZERO <= b, b**2),
    "^": lambda b: (ZERO <= b, make("sqrt", b)),
}
"""When an increasing function is at most b: a condition on b, and the bound on its argument."""


@move("<=", rank=59, effort=DIRECT)
def through_the_inverse(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A supremum under an increasing function."""
    a, b = goal.args
    if a.op not in _INVERSES or a.args[1:] not in ((), (num(2),)) or all(atom.op != "sup" for atom in atoms(a)):
        return None
    condition, bound = _INVERSES[a.op](b)
    inner = place.knowing(place.require(condition))
    if not (found := deepening(inner, a.args[0] <= bound, effort)):
        return None
    carried = next(slopes(inner, a, 0)).carry(found)
    return rewriting.chained(carried, inner.require(carried.conclusion.args[1] <= b))


@move("=", rank=9)
def surely_finite(place: Place, goal: Term, effort: int) -> Theorem | None:
    """That a random supremum is finite need not be a measurable event, so it must be the event of a given."""
    if (event := certain_event(goal)) is None or "bounded_above" not in words_of(event):
        return None
    x, inner = place.point(event.type.parts[0])
    for formula, fact in place.facts.items():
        known = certain_event(formula)
        if known is not None and known.type == event.type and (same := inner.prove(eq(known(x), event(x)))):
            hole = fresh("event", event.type, [goal, formula])
            pattern = fn(hole, eq(mean_of(goal.args[0]).of(fn(x, indicator(hole(x)))), 1))
            return substituted(fact, rewriting.extensional(x, same), pattern)
    return None


@move("< <=", rank=46, effort=DIRECT)
def with_all_values(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The scalar prover finds the real number at which a supremum on the larger side is to be read."""
    facts = []
    for term in (atom for atom in atoms(goal) if atom.op == "sup" and atom.args[0].type.parts[0] == REAL):
        operator = Supremum(term.args[1])
        inside = operator.inside(place)
        fact = operator.everywhere(inside, value_below(inside.place, term, inside.x))
        if fact.conclusion not in place.facts and scalar_atoms(fact.conclusion) is not None:
            facts.append(fact)
    if not facts:
        return None
    inner = place.remembered(("values", *(fact.conclusion for fact in facts)), lambda: place.knowing(*facts))
    return by_scalars(
        inner,
        goal,
        facts_on(inner, [goal, *(part for f in facts for part in scalar_atoms(f.conclusion) or ())]),
        min(effort + 1, 4),
    )


def _over_a_range(place: Place, function: Term, condition: Term) -> Theorem | None:
    """That the supremum is finite and attained, if its condition evidently leaves finitely many integers."""
    k = place.point(condition.type.parts[0])[0]
    below, above = bounds(k, facts := evident(condition(k), True))
    if not (below and above and make("integer", k) in facts if k.type == REAL else False):
        return None
    ends = {"a": min(below, key=order), "b": min(above, key=order)}
    return instance(
        place, next(completed(place, Match(lemma("sup/attained")(f=function, C=condition, **ends)))), DIRECT
    )


def attained(place: Place, term: Term) -> Theorem | None:
    """`exists k: C(k) and term = body(k)`, for a supremum over a range. May raise `Stuck`."""
    if not (found := _over_a_range(place, *term.args)):
        return None
    nonempty, goal = conjuncts(found.conclusion)[-1].args
    return logic(goal, [found, place.require(nonempty)])


@move("< <= = false", rank=58, effort=DIRECT)
def at_its_maximum(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A supremum over a range gives way to the value that attains it, wherever it stands."""
    seen = [*atoms(goal), *atoms(*filter(is_comparison, place.assumed))]
    for term in (
        atom for atom in seen if atom.op == "sup" and not any(f.op == "=" and f.args[0] is atom for f in place.facts)
    ):
        if exists := attained(place, term):
            k, inner = place.point(REAL)
            inner = inner.assuming(exists.conclusion.args[0](k))
            equation = inner.facts[eq(term, term.args[0](k))]
            return obtained(exists, k, after(inner, goal, equation, effort))
    return None


@move("bounded_above")
def is_bounded(place: Place, goal: Term, effort: int) -> Theorem | None:
    function, condition = goal.args
    if function.type.parts[0].finite:
        return concluded(place, "sup/finite", goal)
    if found := _over_a_range(place, function, condition):
        return logic(goal, [found])
    inside = Supremum(condition).inside(place)
    for bound in _bounds(inside, function(inside.x), effort):
        if pointwise := deepening(inside.place, function(inside.x) <= bound, min(effort, DIRECT)):
            everywhere = Supremum(condition).everywhere(inside, pointwise)
            return applied(place.knowing(everywhere), "sup/bounded", f=function, C=condition, c=bound)
    return None


def _bounds(inside: Inside, body: Term, effort: int) -> Iterator[Term]:
    """Terms without the variable that may bound the body: from suprema that are finite, and from one or two steps."""
    x, place = inside
    if x not in body.free:
        yield body
    finite = [make("sup", *f.args) for f in place.facts if f.op == "def" and f.data == bounded and x not in f.free]
    finite = [term for term in finite if term.args[0].type.parts[0] == x.type]
    yield from finite
    if len(finite) > 1:
        yield plus(finite)
    for step in steps(place, body, True) if effort else ():
        yield from (new for new in (step.new, *(s.new for s in steps(place, step.new, True))) if x not in new.free)
