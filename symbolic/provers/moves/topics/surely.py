"""What holds almost surely, as a fact and as a goal, and the signs and bounds that it gives to a mean."""

from collections.abc import Iterator

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import discharge, generalize, logic
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, make
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import indicator
from symbolic.provers.moves.binders import Inside
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.closing import facts_on
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.matches import concluded
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import ROUTINE, consequence, move, source
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.means import Mean, certain_event, from_indicator, is_mean
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import by_intervals


def mean_of(term: Term) -> Mean | Weighted:
    """Of a term for which `is_mean` holds."""
    return Mean(term.args[0].type.parts[0]) if term.op == "mean" else Weighted(term.args[0])


def on_space(place: Place, mean: Mean | Weighted, name: str, /, *facts: Theorem, **values: Term) -> Theorem:
    """As `cited`, for the lemma `mean/name` or its twin `mean/finite-name`."""
    if isinstance(mean, Mean):
        return cited(place, f"mean/{name}", *facts, **values)
    return cited(place, f"mean/finite-{name}", *facts, mu=mean.weight, **values)


def surely(place: Place, mean: Mean | Weighted, inside: Inside, pointwise: Theorem) -> Theorem:
    """What was shown inside holds almost surely. May raise `Stuck`."""
    if isinstance(mean, Mean):
        return mean.surely(place, inside, pointwise)
    ones = mean.compared(place, inside, branch(indicator(pointwise.conclusion), pointwise))
    return rewriting.transitive(ones, mean.total(place))


def constant_mean(place: Place, mean: Mean | Weighted, value: Term) -> Theorem:
    goal = eq(mean.of(fn(mean.inside(place).x, value)), value)
    return concluded(place, "mean/constant" if isinstance(mean, Mean) else "mean-constant", goal, ROUTINE)


@consequence("=")
def at_each_outcome(place: Place, fact: Theorem) -> Iterator[Theorem]:
    """On a finite space, a certain event holds at every outcome of positive weight. One that is not random holds."""
    if (event := certain_event(fact.conclusion)) is None:
        return
    mean, (x, there) = mean_of(fact.conclusion.args[0]), place.point(event.type.parts[0])
    if isinstance(mean, Weighted):
        possible = ZERO < mean.weight(x)
        found = cited(there.assuming(possible), "surely/finite", fact, mu=mean.weight, A=event, o=x)
        yield generalize(x, discharge(possible, found))
    elif x not in (formula := event(x)).free:
        value = concluded(place, "mean/constant", eq(fact.conclusion.args[0], indicator(formula)), ROUTINE)
        yield from_indicator(place, rewriting.transitive(rewriting.symmetric(value), fact))


@consequence("not")
def positive_weight(place: Place, fact: Theorem) -> Iterator[Theorem]:
    """The conditions for having a value say of an outcome that its weight is not 0."""
    equation = fact.conclusion.args[0]
    is_weight = equation.op == "=" and equation.args[1] is ZERO and equation.args[0].op in ("@", "/", "series")
    if is_weight and (sign := place.prove(ZERO <= equation.args[0])):
        yield logic(ZERO < equation.args[0], [sign, fact])


@move("=", rank=8)
def almost_surely(place: Place, goal: Term, effort: int) -> Theorem | None:
    if (event := certain_event(goal)) is None:
        return None
    mean = mean_of(goal.args[0])
    inside = mean.inside(place)
    found = deepening(inside.place, event(inside.x), effort)
    return found and surely(place, mean, inside, found)


def bounded(place: Place, term: Term, inside: Inside, pointwise: Theorem) -> Theorem:
    """From a comparison of a mean's body with a constant, that of the mean. May raise `Stuck`."""
    mean, formula = mean_of(term), pointwise.conclusion
    side = 0 if formula.args[1] is mean.body(term)(inside.x) else 1
    value = formula.args[side]
    if formula.op == "<":
        certain = surely(place, mean, inside, pointwise)
        return on_space(place, mean, ("above", "below")[side], certain, X=mean.body(term), a=value)
    found = mean.compared(place, inside, pointwise)
    return rewriting.transported(
        found, rewriting.symmetric(rewriting.congruent(found.conclusion, {side: constant_mean(place, mean, value)}))
    )


@move("< <=", rank=36)
def by_the_body(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A mean against a constant. Without effort, the constant must be a number."""
    for side, term in enumerate(goal.args):
        other = goal.args[1 - side]
        if is_mean(term) and (other.op == "num" or (effort and goal.op == "<")):
            inside = mean_of(term).inside(place)
            sides = [mean_of(term).body(term)(inside.x), other][:: 1 - 2 * side]
            if found := deepening(inside.place, make(goal.op, *sides), effort):
                return bounded(place, term, inside, found)
    return None


@source("mean E")
def evident_bounds(place: Place, term: Term) -> Iterator[Theorem]:
    """The sign of the body, and the constants that the facts put on either side of it."""
    mean = mean_of(term)
    inside = mean.inside(place)
    body = mean.body(term)(inside.x)
    if inside.x not in body.free:
        yield constant_mean(place, mean, body)
        return
    facts = facts_on(inside.place, [body])
    found = [f for f in facts if is_comparison(f.conclusion) and _is_constant_bound(f.conclusion, body, inside.x)]
    for choices in ((ZERO < body, ZERO <= body, body <= ZERO), (body <= ONE, ONE <= body)):
        found += [*filter(None, [next(filter(None, (by_intervals(goal, facts) for goal in choices)), None)])]
    for fact in {fact.conclusion: fact for fact in found}.values():
        if bound := place.attempt(lambda: bounded(place, term, inside, fact)):  # noqa: B023
            yield bound


def _is_constant_bound(formula: Term, body: Term, x: Term) -> bool:
    a, b = formula.args
    return (a is body and x not in b.free) or (b is body and x not in a.free)
