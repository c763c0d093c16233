"""The steps that a chain may take from a term: a lemma or a fact, used at any place where the term is monotone."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import ONE, ZERO, Term, fn, make
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.provers.context import gap
from symbolic.provers.moves import table
from symbolic.provers.moves.binders import binder_of
from symbolic.provers.moves.closing import about, rearranged
from symbolic.provers.moves.index import Pattern
from symbolic.provers.moves.matches import instance, matches
from symbolic.provers.moves.normal import normal, normal_fact, polynomial, tidied
from symbolic.provers.moves.order import slopes, with_argument
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, Step
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms, is_atom
from symbolic.provers.steps.matching import Match

Lift = Callable[[Theorem], Theorem]


def steps(place: Place, term: Term, up: bool | None) -> list[Step]:
    """To something at least as large, at most as large, or with None equal."""
    if term.type != REAL or term.op == "num":
        return []

    def collect() -> list[Step]:
        found = [step for step in _at_root(place, term, bool(up)) if up is not None or step.op == "="]
        ways: dict[tuple[Term, str], list[Step]] = {}
        for step in sorted((*found, *_within(place, term, up)), key=lambda step: step.cost):
            ways.setdefault((step.new, step.op), []).append(step)
        return [
            replace(same[0], prove=partial(_by_any, place, same)) for (new, _), same in ways.items() if new is not term
        ]

    return place.remembered(("steps", term, up, place.targets), collect)


def _by_any(place: Place, same: list[Step]) -> Theorem | None:
    return next(filter(None, (place.attempt(step.prove) for step in same)), None)


def _lifted(step: Step, new: Term, lift: Lift) -> Step:
    return Step(new, step.op, lambda: (found := step.prove()) and lift(found), step.cost)


def _within(place: Place, term: Term, up: bool | None) -> Iterator[Step]:
    if binder := binder_of(term):
        inside = binder.inside(place)
        for step in steps(inside.place.aiming(*_at_point(place, binder, inside.x)), binder.body(term)(inside.x), up):
            yield _lifted(step, binder.of(fn(inside.x, step.new)), partial(binder.compared, place, inside))
        return
    for k, arg in enumerate(term.args):
        if arg.type != REAL or arg.op == "num":
            continue
        slope = next(slopes(place, term, k), None) if up is not None else None
        for step in steps(place, arg, slope and slope.rises == up):
            if term.op == "log" and not place.plausible(ZERO < step.new):
                continue
            if term.op == "/" and k == 1 and step.new is ZERO:
                continue
            lift = slope.carry if slope and step.op != "=" else partial(_congruent, term, k)
            yield _lifted(step, with_argument(term, k, step.new), lift)


def _at_point(place: Place, binder: object, x: Term) -> list[Term]:
    """The targets, with the bodies of those that have this binder."""
    own = [(atom, found) for atom in atoms(*place.targets) if (found := binder_of(atom)) and found == binder]
    return [*(found.body(atom)(x) for atom, found in own), *place.targets]


def _congruent(term: Term, k: int, equation: Theorem) -> Theorem:
    return rewriting.congruent(term, {k: equation})


def _at_root(place: Place, term: Term, up: bool) -> Iterator[Step]:
    if term.op != "var":
        yield from _by_facts(place, term, up)
        for pattern in place.index.find("estimate", term):
            side = pattern.part.args.index(pattern.term)
            if pattern.part.op == "=" or side != up:
                yield from (_by_lemma(place, pattern, match, side) for match in matches(place, pattern, term))
    if is_atom(term) and term.op != "var" and (found := normal(place, term)):
        yield Step(found.conclusion.args[1], "=", lambda: found)
    for rule in table.estimate.of(term):
        yield from place.attempt(lambda: [*rule(place, term, up)]) or ()  # noqa: B023


def _by_lemma(place: Place, pattern: Pattern, match: Match, side: int) -> Step:
    def prove() -> Theorem | None:
        found = instance(place, match, DIRECT, pattern.part)
        return found and oriented(found, side)

    premises = [*map(match.filled, match.shape.premises)]
    hopeless = any(not place.known(premise) and not place.plausible(premise) for premise in premises)
    new = match.filled(pattern.part.args[side if hopeless else 1 - side])
    return Step(new, "=" if pattern.part.op == "=" else "<=", prove)


def oriented(fact: Theorem, side: int) -> Theorem:
    """As a step from this side of it proves: an equation starts there, and no comparison is strict."""
    formula = fact.conclusion
    if formula.op == "<":
        return sign(make("<=", *formula.args), gap(formula), [fact])
    return rewriting.symmetric(fact) if formula.op == "=" and side else fact


def _by_facts(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """Those that have the term as a side, or can be solved for it."""
    facts = [fact for formula, fact in place.facts.items() if is_comparison(formula)]
    if is_atom(term):
        facts += [*(normal_fact(place, fact) for fact in facts), *about(place, term)]
    for formula, fact in {fact.conclusion: fact for fact in facts if is_comparison(fact.conclusion)}.items():
        op = "=" if formula.op == "=" else "<="
        if term in formula.args:
            if op == "=" or formula.args.index(term) != up:
                side = formula.args.index(term)
                yield Step(
                    formula.args[1 - side],
                    op,
                    partial(oriented, fact, side),
                    0.7 if formula.args[1 - side].free else 1.3,
                )
        elif is_atom(term) and term in atoms(formula) and (step := _solved(place, oriented(fact, 0), term, up)):
            yield step


def _solved(place: Place, fact: Theorem, atom: Term, up: bool) -> Step | None:
    a, b = fact.conclusion.args
    parts = place.attempt(lambda: tidied(polynomial(b - a, lambda part: atom in atoms(part)))) or {}
    if (atom,) not in parts or parts.keys() - {(), (atom,)}:
        return None
    c, rest, op = parts[(atom,)], parts.get((), ZERO), fact.conclusion.op
    size = next((x for x in ((-c, c) if op == "=" else (-c if up else c,)) if place.prove(ZERO < x)), None)
    if size is None:
        return None
    new = tidied({(): -rest if c is ONE else rest if size is ONE else -rest / c}).get((), ZERO)
    goal = make(op, atom, new) if up or op == "=" else new <= atom

    def prove() -> Theorem | None:
        if op == "=":
            return rearranged(place, goal, _congruent(a / size, 0, fact))
        return rearranged(place, goal, next(slopes(place, a / size, 0)).carry(fact))

    return Step(new, op, prove, 1.2)
