"""`exists`: a goal is shown at a value that is found, and a fact gives a new variable."""

from collections.abc import Iterator

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, discharge, generalize, logic, unfold, use
from symbolic.kernel.measure import bounds, evident
from symbolic.kernel.terms import ONE, ZERO, Term, negation, subterms, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.kernel.vocabulary import WORDS
from symbolic.provers.moves.closing import by_numbers
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, SHORT, move
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms

some = WORDS["some"]
MOST = 12
"""How many values are tried."""


def witnessed(condition: Term, value: Term, fact: Theorem) -> Theorem:
    """`some(condition)`, from the condition at the value."""
    meaning = unfold(some(condition))
    denial = meaning.conclusion.args[1]
    never = discharge(denial.args[0], use(assume(denial.args[0]), [value]))
    return rewriting.transported(logic(denial, [never, fact]), meaning)


def obtained(exists: Theorem, x: Term, result: Theorem) -> Theorem:
    """The result, which assumes the condition of `exists` at x, without that. Nothing else in it may hold x."""
    met, goal = exists.conclusion.args[0](x), result.conclusion
    never = generalize(x, logic(negation(met), [discharge(met, result), assume(negation(goal))]))
    denial = rewriting.transported(exists, rewriting.symmetric(unfold(exists.conclusion)))
    return logic(goal, [discharge(negation(goal), never), denial])


def values_in_use(place: Place, x: Term, *terms: Term) -> list[Term]:
    """What could stand for x: the proof's own variables, and what functions are applied to."""
    applied = (t.args[1] for t in subterms([*terms, *place.targets, *place.facts]) if t.op == "@")
    parts = [t for t in subterms(applied) if not t.loose and x not in t.free] if x.type != REAL else []
    arguments = [t.args[1] for t in subterms([*terms, *place.targets]) if t.op == "@" and not t.args[1].loose]
    named = sorted(place.fixed - {x}, key=lambda y: str(y.data))
    found = dict.fromkeys([*reversed(place.points), *arguments, *parts, *named])
    return [t for t in found if t.type == x.type and x not in t.free]


def candidates(place: Place, condition: Term) -> Iterator[Term]:
    x = place.point(condition.type.parts[0])[0]
    below, above = bounds(x, evident(condition(x), True)) if x.type == REAL else ([], [])
    below, above = (sorted(side, key=repr) for side in (below, above))
    inner = [(a + b) / 2 for a in below for b in above] + [a + 1 for a in below] + [b - 1 for b in above]
    simple = [*below, *above, *inner, ONE, ZERO] if x.type == REAL else []
    yield from [*dict.fromkeys([*simple, *values_in_use(place, x, condition)])][:MOST]


@move("some")
def at_a_value(place: Place, goal: Term, effort: int) -> Theorem | None:
    (condition,) = goal.args
    x, inner = place.point(condition.type.parts[0])
    if x not in condition(x).free:
        return witnessed(condition, x, inner.require(condition(x), effort))
    for value in candidates(place, condition):
        if place.plausible(condition(value)) and (found := deepening(place, condition(value), effort)):
            return witnessed(condition, value, found)
    return None


@move("< <= = false some", rank=68, effort=SHORT)
def from_a_value(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A given that says that something exists, and ties it to an unknown function."""
    for formula, fact in place.facts.items():
        if formula.op == "def" and formula.data == some and any(t.op == "@" for t in subterms([formula])):
            x, inner = place.point(formula.args[0].type.parts[0])
            inner = inner.without(formula).assuming(formula.args[0](x))
            if found := deepening(inner, goal, effort):
                return obtained(fact, x, found)
    return None


@move("< <=", rank=41, effort=DIRECT)
def at_any_point(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A bound that holds at every position says something of its constants, since there is a position."""
    if any(atom.op != "var" for atom in atoms(goal)):
        return None
    found = []
    for formula, fact in place.facts.items():
        type_ = formula.args[0].type.parts[0] if formula.op == "forall" else REAL
        if type_.finite and formula.free & goal.free and is_comparison(formula.args[0](x := var("any", type_))):
            found.append(use(fact, [x]))
    return by_numbers(place.knowing(*found), goal, effort) if found else None
