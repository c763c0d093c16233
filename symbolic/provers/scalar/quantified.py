"""Givens that hold for every real t. Points where the goal would fail show which value of t rules them out."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice
from typing import NamedTuple

from symbolic.kernel.analysis import differentiable
from symbolic.kernel.domains import conditions
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import logic, use
from symbolic.kernel.terms import ONE, ZERO, Term, fn, negation, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import exp, log, sqrt
from symbolic.numerics.numeric import Point
from symbolic.numerics.polynomials import coefficients, variables
from symbolic.provers.context import SAMPLES, Context, gap, is_unequal
from symbolic.provers.scalar import auto, radicals, samples, splitting
from symbolic.provers.scalar.methods.monotone import zeros
from symbolic.provers.scalar.polynomial_facts import knowing
from symbolic.provers.scalar.signs import evident, signed
from symbolic.provers.scalar.simplify import simplified
from symbolic.provers.scalar.slopes import slope
from symbolic.provers.tactics import cases, new_variable, substituted
from symbolic.system.budget import Stuck, tick

MAX_ROUNDS = 9
"""How many instances and cases one branch of a proof may have."""
MAX_CHOICES = 80
MAX_DRAWS = 600


class Choice(NamedTuple):
    """A general fact at some values, with the points at which it is false there."""

    fact: Theorem
    values: tuple[Term, ...]
    formula: Term
    excluded: list[Point]
    worth: float


def _is_general(formula: Term) -> bool:
    return formula.op == "forall" and formula.args[0].type.parts[0] == REAL


def solve(context: Context, formula: Term) -> Theorem:
    """As `auto.solve`, and it uses the facts that hold for every real number."""
    if not any(map(_is_general, context.facts)):
        return auto.solve(context, formula)
    if formula.op == "and":
        first = solve(context, formula.args[0])
        return logic(formula, [first, solve(context.add(first), formula.args[1])])
    try:
        return _search(context, formula, MAX_ROUNDS, frozenset())
    except Rejected as error:
        raise Stuck(str(error)) from error


def _search(context: Context, goal: Term, rounds: int, used: frozenset[Term]) -> Theorem:
    if equation := splitting.equation_for_variable(context):
        x, value = equation.conclusion.args
        result = _search(splitting.substituting(context, equation), replace(goal, {x: value}), rounds, used)
        return substituted(result, radicals.reversed_equation(equation), fn(x, goal))
    if context.enclosure.empty or evident(context, goal):
        return auto.solve(context, goal)
    doubt = [*context.assuming(negation(goal)).facts]
    points = list(islice(samples.points(doubt, variables(*doubt), MAX_DRAWS), SAMPLES))
    if not points or not rounds:
        try:
            return auto.solve(context, goal)
        except Stuck:
            if not rounds:
                raise
    choices = [c for c in _choices(context, goal, points or context.points(goal)) if c.formula not in used]
    for choice in sorted(choices, key=lambda choice: -choice.worth)[:2]:
        with suppress(Stuck):
            return _with(context, goal, choice, rounds, used)
    if points:
        return auto.solve(context, goal)
    raise Stuck(f"no instance of the givens shows {goal}")


def _choices(context: Context, goal: Term, points: list[Point]) -> Iterator[Choice]:
    for general, fact in context.facts.items():
        instances = _instances(context, general, goal) if _is_general(general) else ()
        for values, formula, preference in islice(instances, MAX_CHOICES):
            tick()
            guards, body = _guarded(formula)
            broken = [p for p in points if p.truth(body) is False and all(p.of(v).is_finite() for v in values)]
            if excluded := [p for p in broken if all(p.truth(guard) is not False for guard in guards)]:
                has_root = any(part.op == "sqrt" for part in subterms(values))  # which makes all that follows harder
                yield Choice(fact, values, formula, excluded, preference * len(excluded) / (1 + SAMPLES * has_root))


def _instances(context: Context, formula: Term, *avoid: Term) -> Iterator[tuple[tuple[Term, ...], Term, int]]:
    """Values for the leading quantifiers, the formula at them, and their preference. Inner ones are chosen first."""
    if not _is_general(formula):
        yield (), formula, 1
        return
    t = new_variable(context, "t", formula, *avoid)
    for inner, body, weight in islice(_instances(context, formula.args[0](t), *avoid, t), 4):
        for value, preference in _values(context, body, t, [avoid[0], formula]).items():
            values = (value, *(replace(other, {t: value}) for other in inner))
            yield values, replace(body, {t: value}), weight * preference


def _guarded(formula: Term) -> tuple[list[Term], Term]:
    guards = []
    while formula.op == "=>":
        guard, formula = formula.args
        guards.append(guard)
    return guards, formula


def _comparisons(*formulas: Term) -> list[Term]:
    return [part for part in subterms(formulas) if is_comparison(part) and not part.loose]


def _roots(context: Context, term: Term, t: Term) -> Iterator[Term]:
    """`zeros`, and both roots of a quadratic factor in t or in an atom that holds it."""
    algebra = context.algebra
    yield from zeros(context, term, t)
    for poly, exponent in algebra.factors(algebra.of(term))[1]:
        atoms = [(i, atom) for i, atom in algebra.atoms(poly).items() if t in atom.free]
        if exponent > 0 and len(atoms) == 1 and len(parts := coefficients(poly, atoms[0][0])) == 3:
            (c, b, a), atom = parts, atoms[0][1]
            root = sqrt(algebra.term(b * b - 4 * a * c))
            for side in (root, -root):
                yield from zeros(context, atom - (side - algebra.term(b)) / algebra.term(2 * a), t)


def _stationary(context: Context, term: Term, t: Term) -> Iterator[Term]:
    """Of the term, of its numerator, and of the bound that it gives for each variable that it is linear in."""
    algebra = context.algebra
    top = algebra.of(term).top
    yield from _roots(context, slope(algebra.term(top), t), t)
    yield from _roots(context, slope(term, t), t)
    for index, atom in algebra.atoms(top).items():
        if t not in atom.free and len(parts := coefficients(top, index)) == 2:
            rest, scale = map(algebra.term, parts)
            yield from _roots(context, slope(rest, t) * scale - rest * slope(scale, t), t)


def _beyond_roots(context: Context, term: Term, t: Term) -> Iterator[Term]:
    """For a quadratic, a point on each side of its roots, with no square root."""
    algebra = context.algebra
    for index, atom in algebra.atoms(top := algebra.of(term).top).items():
        parts = [algebra.term(part) for part in coefficients(top, index)]
        if atom is t and len(parts) == 3 and not any(t in part.free for part in parts):
            vertex = -parts[1] / (2 * parts[2])
            distance = vertex**2 - parts[0] / parts[2] + 1
            yield from (vertex + distance, vertex - distance)


def _values(context: Context, formula: Term, t: Term, near: list[Term]) -> dict[Term, int]:
    """Values of t to try, each with how much it is preferred."""
    guards, body = _guarded(formula)
    inside = context.assuming(*guards, *(c for c in conditions(body) if is_unequal(c)))
    ends = [end for guard in _comparisons(*guards) for end in zeros(inside, gap(guard), t)]
    best, marks, outside = list(ends), list(ends), list[Term]()
    for relation in _comparisons(body):
        known, term = inside, gap(relation)
        with suppress(Stuck, Rejected):
            known, equation = simplified(inside, term)
            term = equation.conclusion.args[0]
        if differentiable(term, t):
            best += _stationary(known, term, t)
        for kink in (part for part in subterms([term]) if part.op in ("abs", "min", "max") and not part.loose):
            one, other = (kink.args[0], -kink.args[0]) if kink.op == "abs" else kink.args
            best += zeros(known, one - other, t)
            marks += [
                x for side in (one, other) for x in zeros(known, replace(term, {kink: side}), t) if t in kink.free
            ]
        marks += _roots(known, term, t)
        outside += _beyond_roots(known, term, t)
    marks = list(dict.fromkeys(marks))
    good = [ZERO, ONE, -ONE, *((a + b) / 2 for a, b in combinations(marks, 2))]
    good += [*(value for mark in marks for value in (mark + 1, mark - 1, 2 * mark)), *outside]
    others = [x for x in variables(*near) if x.type == REAL]
    others += [part for part in subterms(near[:1]) if part.op == "sqrt" and not part.loose]
    last = [value for x in others for value in (x, -x, 1 / x)]
    if any(part.op in ("exp", "log") for part in subterms([body])):
        last += [value for x in others for value in (log(x), log(1 + x), exp(x))]
    found: dict[Term, int] = {}
    for preference, values in ((SAMPLES**2, best), (SAMPLES // 4, good), (1, last)):
        for value in values:
            found.setdefault(value, preference)
    return found


def _open_sign(context: Context, term: Term, point: Point) -> Term | None:
    """That a factor of the term has the sign that it has at the point, if this is not yet evident."""
    algebra = context.algebra
    for poly, _ in algebra.factors(algebra.of(term))[1]:
        sign, side = signed(context, poly), point.sign(algebra.term(poly))
        if side and not (sign and sign.strict):
            return ZERO < algebra.term(side * poly)
    return None


def _with(context: Context, goal: Term, choice: Choice, rounds: int, used: frozenset[Term]) -> Theorem:
    """Split cases until the instance has a value and meets its guards, and go on with it."""
    guards, body = _guarded(choice.formula)
    needs = [c for part in (*choice.values, *guards) for c in conditions(part)]
    for need in _comparisons(*needs, *guards, *conditions(body)):
        term = need.args[0] - need.args[1]
        if evident(context, need):
            continue
        context, equation = simplified(context, term)
        condition = _open_sign(context, equation.conclusion.args[0], choice.excluded[0])
        if condition is not None:
            if context.plausible(condition):
                with suppress(Stuck):
                    return _with(context.add(auto.solve(context, condition)), goal, choice, rounds, used)
            return cases(
                context,
                condition,
                goal,
                lambda inner, _: _with(inner, goal, choice, rounds, used),
                lambda inner, _: _search(inner, goal, rounds - 1, used),
            )
    fact = use(choice.fact, choice.values, [auto.solve(context, guard) for guard in guards])
    return _search(knowing(context, fact), goal, rounds - 1, used | {choice.formula})
