"""What the values that a thing can take say of its entropy: their number, a uniform law, and Fano's inequality."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.logic import assume, discharge, generalize, logic
from symbolic.kernel.meaning import expand
from symbolic.kernel.notation import is_indicator
from symbolic.kernel.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    eq,
    fn,
    fresh,
    make,
    negation,
    num,
    subterms,
)
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, REAL
from symbolic.language.functions import between, both, indicator, integer, log, series
from symbolic.provers.context import conjuncts
from symbolic.provers.moves.table import head
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.chances import Draw, cite, converted
from symbolic.provers.moves.topics.equal_laws import drawn
from symbolic.provers.moves.topics.extents import extent
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.information.comparing import by_known_numbers
from symbolic.provers.moves.topics.information.facts import Problem, knowledge, sure_event
from symbolic.provers.moves.topics.information.quantities import E, Quantity, entropy
from symbolic.provers.moves.topics.members import tidy
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import chained, symmetric
from symbolic.provers.tactics import substituted


def _h(chance: Term) -> Term:
    return expand(make("h", chance))


def _chance(problem: Problem, event: Term) -> Term:
    return E(problem.things.weight, fn(problem.things.here, indicator(event)))


def _mass(problem: Problem, thing: Term, span: Series) -> Term:
    k = fresh("k", REAL, [thing, span.first, span.last, problem.things.weight])
    return series(_chance(problem, eq(thing, k)), k, span.first, span.last)


def _draw(problem: Problem) -> Draw:
    draw = Draw.at(problem.place, Weighted(problem.things.weight))
    assert draw.outcome is problem.things.here
    return draw


def _coin(problem: Problem, thing: Term) -> Term | None:
    """The parameter, if it is given a Bernoulli law."""
    for formula in (fact.conclusion for fact in problem.facts):
        own = drawn(formula.args[0]) if head(formula) == "finite_same" and head(formula.args[1]) == "coin_law" else None
        if own and own.thing(problem.things.here) is thing:
            return formula.args[1].args[0]
    return None


def _two_values(problem: Problem, thing: Term) -> tuple[Term, ...]:
    if thing.type == BOOL:
        return TRUE, FALSE
    if thing.op == "if" and not any(problem.things.here in branch.free for branch in thing.args[1:]):
        return thing.args[1:]
    if _coin(problem, thing) is not None:
        return ONE, ZERO
    for fact in problem.facts:
        event = sure_event(problem, fact)
        if event is not None and event.op == "or" and all(x.op == "=" and x.args[0] is thing for x in event.args):
            return tuple(case.args[1] for case in event.args)
    if thing.type == REAL and _is_whole(problem, thing) and (ends := extent(_draw(problem), thing)).low is ZERO:
        return (ONE, ZERO) if ends.high is ONE else ()
    return ()


def _is_whole(problem: Problem, thing: Term) -> bool:
    return bool(_draw(problem).inside.prove(integer(thing)))


def _is_compared(problem: Problem, thing: Term) -> bool:
    return next(_guesses(problem, thing), None) is not None


def _span(problem: Problem, thing: Term) -> Series | None:
    """A range of integers that the givens may keep the thing to."""
    if thing.type != REAL:
        return None
    for formula in (fact.conclusion for fact in problem.facts):
        for span in (Series(*atom.args[1:]) for atom in formula.args if formula.op == "=" and atom.op == "series"):
            if _mass(problem, thing, span) in formula.args:
                return span
    if uniform := _uniform(problem, thing):
        return uniform[0]
    if {*_two_values(problem, thing)} == {ZERO, ONE} and _is_compared(problem, thing):
        return Series(ZERO, ONE)
    low, high = extent(_draw(problem), thing) if _is_whole(problem, thing) else (None, None)
    return None if low is None or high is None else Series(low, high)


def _uniform(problem: Problem, thing: Term) -> tuple[Series, Term] | None:
    """The range and the value, from a given `forall k: a <= k <= b => Pr(thing = k) = value`."""
    for formula in problem.place.facts:
        if (
            formula.op == "forall"
            and formula.args[0].type.parts[0] == REAL
            and thing.free - formula.free == {problem.things.here}
        ):
            k = fresh("k", REAL, [formula, thing])
            body, guards = formula.args[0](k), list[Term]()
            while body.op == "=>":
                body, guards = body.args[1], [*guards, *conjuncts(body.args[0])]
            low, high = ([g.args[1 - side] for g in guards if g.op == "<=" and g.args[side] is k] for side in (1, 0))
            if (
                low
                and high
                and body.op == "="
                and body.args[0] is _chance(problem, eq(thing, k))
                and k not in body.args[1].free
            ):
                return Series(low[0], high[0]), body.args[1]
    return None


def _whole_either_way(problem: Problem, thing: Term, two: tuple[Term, ...]) -> Theorem:
    """That a thing with the values 0 and 1 is an integer between them, at each possible outcome."""
    here, cases, x = problem.things.here, [eq(thing, value) for value in two], fresh("x", REAL, [thing])
    pattern, found = fn(x, both(integer(x), between(0, x, 1))), [_draw(problem).inside.require(make("or", *cases))]
    for case in cases:
        at_value = problem.place.require(pattern(case.args[1]))
        found.append(discharge(case, substituted(at_value, symmetric(assume(case)), pattern)))
    return generalize(here, discharge(problem.things.possible(here), logic(pattern(thing), found)))


def _in_range(problem: Problem, thing: Term, span: Series) -> Theorem:
    """That the probabilities of the integers of the range add up to 1. May raise `Stuck`."""
    place, things, certain = problem.place, problem.things, eq(_mass(problem, thing, span), 1)
    if uniform := _uniform(problem, thing):
        inside = k, inner = span.inside(place)
        each = inner.require(eq(_chance(problem, eq(thing, k)), uniform[1]))
        return by_known_numbers(place.knowing(span.compared(place, inside, each)), certain) or place.require(certain)
    if two := _two_values(problem, thing):
        place = place.knowing(_whole_either_way(problem, thing, two))
    elif not _is_whole(problem, thing):
        return place.require(certain)
    return cite(place, "entropy/whole-values", mu=things.weight, X=fn(things.here, thing), m=span.first, n=span.last)


def _about_range(problem: Problem, name: str, thing: Term, span: Series, *facts: Theorem, **values: Term) -> Theorem:
    X, certain = fn(problem.things.here, thing), _in_range(problem, thing, span)
    return cite(
        problem.place,
        f"entropy/{name}",
        certain,
        *facts,
        mu=problem.things.weight,
        X=X,
        m=span.first,
        n=span.last,
        **values,
    )


def _guesses(problem: Problem, thing: Term) -> Iterator[Term]:
    """What the goal or a fact compares the thing with, under a probability."""
    things = problem.things
    for atom in atoms(problem.goal, *(fact.conclusion for fact in problem.facts)):
        body = atom.args[1](things.here) if head(atom) == "E" and atom.args[0] is things.weight else ZERO
        event = body.args[0] if body.op == "if" and body.args[1:] == (ONE, ZERO) else TRUE
        event = event.args[0] if event.op == "not" else event
        if event.op == "=" and thing in event.args and all(things.here in side.free for side in event.args):
            yield event.args[event.args[0] is thing]


def _fano(problem: Problem, thing: Term, span: Series, guess: Term) -> None:
    count, things = span.last - span.first + 1, problem.things
    others = _span(problem, guess) == span and problem.place.prove(ONE < count)
    c, error = tidy(count - 1 if others else count), _chance(problem, negation(eq(thing, guess)))
    X, Y = fn(things.here, thing), fn(things.here, guess)

    def prove() -> Theorem:
        sure = [_in_range(problem, guess, span)] if others else []
        few = problem.place.knowing(*sure).require(count - _mass(problem, guess, span) <= c)
        return _about_range(problem, "fano", thing, span, few, Y=Y, c=c)

    def coarsely() -> Theorem:
        return converted(problem.place, coarse, prove(), problem.place.require(_h(error) <= log(num(2))))

    unsure = Quantity(things.weight, X, X, Y).term
    coarse = unsure <= log(num(2)) + error * log(c)
    if any(part.op == "log" and things.weight in part.free for part in subterms([problem.goal])):
        problem.know(unsure <= _h(error) + error * log(c), prove)
    else:
        problem.know(coarse, coarsely)


def _either_branch(problem: Problem, choice: Term) -> Theorem:
    here, cases = problem.things.here, (choice.args[0], negation(choice.args[0]))
    branches = [discharge(case, branch(choice, assume(case))) for case in cases]
    found = logic(make("or", *(eq(choice, value) for value in choice.args[1:])), branches)
    return generalize(here, discharge(problem.things.possible(here), found))


def _binary(problem: Problem, thing: Term, first: Term, second: Term) -> None:
    things, place = problem.things, problem.place
    X, chance = fn(things.here, thing), _chance(problem, eq(thing, first))
    own, written = entropy(things.weight, X), _chance(problem, thing.args[0]) if is_indicator(thing) else chance
    if first is ONE and things.weight is problem.space and (bias := _coin(problem, thing)) is not None:
        written = bias

    def exact() -> Theorem:
        facts, x = [_either_branch(problem, thing)] if thing.op == "if" else [], fresh("x", REAL, [own])
        found = cite(place, "entropy/two-values", *facts, mu=things.weight, X=X, a=first, b=second)
        return substituted(found, place.require(eq(chance, written)), fn(x, eq(own, _h(x))))

    problem.know(own <= log(num(2)), lambda: chained(exact(), place.require(_h(written) <= log(num(2)))))
    if any(part.op == "log" and part.free for part in subterms([problem.goal])):
        problem.know(eq(own, _h(written)), exact)


@knowledge(rank=30)
def by_values(problem: Problem) -> None:
    things = problem.things
    for thing in [*things.terms]:
        own = entropy(things.weight, fn(things.here, thing))
        if two := _two_values(problem, thing):
            _binary(problem, thing, *two)
        if not (span := _span(problem, thing)):
            continue
        if uniform := _uniform(problem, thing):
            problem.know(
                eq(own, -log(uniform[1])), partial(_about_range, problem, "uniform", thing, span, c=uniform[1])
            )
        else:
            problem.know(own <= log(span.last - span.first + 1), partial(_about_range, problem, "count", thing, span))
        for guess in dict.fromkeys(_guesses(problem, thing)):
            _fano(problem, thing, span, guess)
