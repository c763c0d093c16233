"""Remove one variable: move it to an end of its range, or to the point where the term is least."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from symbolic.kernel.analysis import differentiable
from symbolic.kernel.terms import ONE, ZERO, Term, make, num, replace
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp, log, sqrt
from symbolic.numerics.polynomials import Poly, coefficients, times, variables
from symbolic.provers.context import Context, at_least_zero
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.signs import evident
from symbolic.provers.scalar.simplify import simplified
from symbolic.provers.scalar.slopes import by_curvature, slide, slope
from symbolic.provers.scalar.variants import Variant, difficulty, variants
from symbolic.provers.tactics import Prover, cases
from symbolic.system.budget import Stuck, limited, share, tick


def zeros(context: Context, term: Term, x: Term) -> Iterator[Term]:
    """Values of x at which a factor of the term vanishes, where that can be solved."""
    algebra = context.algebra
    for poly, exponent in algebra.factors(algebra.of(term))[1]:
        atoms = [(i, atom) for i, atom in algebra.atoms(poly).items() if x in atom.free]
        if exponent > 0 and len(atoms) > 1 and all(atom.op == "log" for _, atom in atoms):
            yield from _zeros_of_logarithms(context, poly, dict(atoms), x)
        if exponent < 0 or len(atoms) != 1:
            continue
        atom, parts = atoms[0][1], coefficients(poly, atoms[0][0])
        if parts[0].is_zero() and atom is not x and atom.op != "log":
            continue
        value = algebra.tidy(-algebra.term(parts[0]) / algebra.term(parts[-1]))
        if len(parts) == 3 and parts[1].is_zero():
            value = sqrt(value)
        elif len(parts) != 2:
            continue
        if atom is x:
            yield value
        elif atom.op in ("exp", "log", "sqrt"):
            inverse = log(value) if atom.op == "exp" else exp(value) if atom.op == "log" else value**2
            yield from zeros(context, atom.args[0] - algebra.tidy(inverse), x)


def _zeros_of_logarithms(context: Context, poly: Poly, logarithms: dict[int, Term], x: Term) -> Iterator[Term]:
    """Where weights that are small multiples of one another make the equation one between two products."""
    algebra, rest, weights = context.algebra, poly, []
    for index in logarithms:
        parts = coefficients(rest, index)
        rest = parts[0]
        weights.append(algebra.term(parts[-1]) if len(parts) == 2 else x)
    ratios = [algebra.of(weight / weights[0]).constant for weight in weights]
    if x not in weights[0].free and all(r is not None and r.q == 1 and abs(r) <= 2 for r in ratios):
        left = times(atom.args[0] ** num(r) for atom, r in zip(logarithms.values(), ratios, strict=True))
        inner, equation = simplified(context, left - exp(-algebra.term(rest) / weights[0]))
        yield from zeros(inner, equation.conclusion.args[0], x)


def _lowest_points(context: Context, term: Term, x: Term) -> Iterator[Term]:
    """Candidates for where the term is least: the ends of the range, zeros of the slope, and natural centres."""
    ends = [bound.end for side in (-1, 1) for bound in context.bounds(x, side)]
    others = [y for y in variables(term) if y is not x]
    yield from dict.fromkeys([*ends, *zeros(context, slope(term, x), x), ZERO, ONE, *others, *(1 - y for y in others)])


def _works(context: Context, term: Term, x: Term, end: Term) -> set[int]:
    """The sides of x that `end` is found on, if at all sample points the term grows away from it. Else nothing."""
    derived, there, sides = slope(term, x), replace(term, {x: end}), set()
    for point in context.points(term, end):
        side = point.sign(end - x)
        if side * point.sign(derived) > 0 or point.sign(there) < 0 or not point.of(there).is_finite():
            return set()
        sides.add(side)
    return sides - {0}


def _from(goal: Goal, variant: Variant, x: Term, end: Term, sides: set[int], convex: bool) -> Theorem:
    formula = at_least_zero(variant.term, goal.strict)

    def side(direction: int) -> Prover:
        slope_by = by_curvature(end, direction, goal.prove) if convex else None
        return lambda context, _: slide(context, variant.term, x, end, direction, goal.strict, goal.prove, slope_by)

    if len(sides) == 1:
        (direction,) = sides
        order = make("<=", *((end, x) if direction < 0 else (x, end)))
        known = evident(variant.context, order) or goal.prove(variant.context, order)
        return side(direction)(variant.context.add(known), formula)
    return cases(variant.context, end <= x, formula, side(-1), side(1))


def _is_convex(variant: Variant, x: Term, end: Term) -> bool:
    """Does the second derivative show the sign of the first more easily, starting from the end?"""
    context, derived = variant.context, slope(variant.term, x)
    there = replace(derived, {x: end})
    finite = all(point.of(there).is_finite() for point in context.points(variant.term, end))
    outward = context.plausible(ZERO <= there * (x - end))
    easier = difficulty(context, derived, x)[0] < difficulty(context, variant.term, x)[0]
    return easier and finite and outward and -1 not in context.signs(slope(derived, x))


def _options(goal: Goal) -> list[tuple[int, Callable[[], Theorem]]]:
    """The ways to remove a variable that the sample points allow, from the easiest, each with its difficulty."""
    if ("slides", goal.formula, goal.depth) not in goal.context.cache:
        found = []
        for x in (x for x in goal.variables if differentiable(goal.term, x)):
            for rank, variant in enumerate(variants(goal, x)[:4]):
                tick()
                ends = (
                    (end, _works(variant.context, variant.term, x, end))
                    for end in _lowest_points(variant.context, variant.term, x)
                )
                for end, sides in islice((pair for pair in ends if pair[1]), 1):
                    convex = _is_convex(variant, x, end)
                    hard, length = difficulty(variant.context, slope(variant.term, x) if convex else variant.term, x)
                    order = (hard + 2 * (end.depth > 4), end.depth > 2, convex, rank, length)
                    found.append((order, partial(_slid, goal, variant, x, end, sides, convex)))
        ordered = sorted(found, key=lambda option: option[0])
        goal.context.cache["slides", goal.formula, goal.depth] = [(order[0], attempt) for order, attempt in ordered[:3]]
    return goal.context.cache["slides", goal.formula, goal.depth]  # type: ignore[no-any-return]


def _slid(goal: Goal, variant: Variant, x: Term, end: Term, sides: set[int], convex: bool) -> Theorem:
    return variant.conclude(goal, _from(goal, variant, x, end, sides, convex))


def _first_of(attempts: list[Callable[[], Theorem]]) -> Theorem:
    for done, attempt in enumerate(attempts):
        with limited(share(1 if done + 1 == len(attempts) else 0.7)), suppress(Stuck):
            return attempt()
    raise Stuck("the term is not least at an evident value of any variable")


def _is_curved(goal: Goal) -> bool:
    return len(goal.variables) > 1 and any(a.op in ("exp", "log", "erfc") and a.free for a in goal.atoms.values())


@method(29)
def by_easy_monotonicity(goal: Goal) -> Theorem:
    """Before the algebraic methods, when a derivative takes the logarithms or exponentials away."""
    return _first_of([attempt for hard, attempt in _options(goal) if hard <= 1] if _is_curved(goal) else [])


@method(60)
def by_monotonicity(goal: Goal) -> Theorem:
    return _first_of([attempt for hard, attempt in _options(goal) if hard > 1 or not _is_curved(goal)])


@method(62)
def by_position(goal: Goal) -> Theorem:
    """Split on what decides where the least value is: a stationary point against a bound, or the slope's sign."""
    context, algebra = goal.context, goal.context.algebra
    for x in goal.variables if len(goal.variables) > 1 else ():
        if not differentiable(goal.term, x):
            continue
        derived, ends = slope(goal.term, x), [b.end for side in (-1, 1) for b in context.bounds(x, side)]
        fixed = [algebra.term(poly) for poly, _ in algebra.factors(algebra.of(derived))[1]]
        gaps = [algebra.tidy(end - point) for point in zeros(context, derived, x) for end in ends]
        for term in (*(t for t in fixed if x not in t.free), *gaps):
            defined = all(point.of(term).is_finite() for point in context.points(term))
            if defined and len(context.signs(term)) == 2:
                return cases(context, ZERO <= term, goal.formula, goal.prove)
    raise Stuck("no condition decides where the term is least")


@method(78)
def by_inflection(goal: Goal) -> Theorem:
    """Split the range of a variable where the second or the third derivative changes sign."""
    context = goal.context
    transcendental = any(atom.op in ("log", "exp") and atom.free for atom in goal.atoms.values())
    for x in goal.variables if len(goal.variables) > 1 and transcendental else ():
        term = goal.term if differentiable(goal.term, x) else ZERO
        for order in range(1, 4):
            term = context.algebra.tidy(slope(term, x))
            for point in zeros(context, term, x) if order > 1 else ():
                if not point.free and context.signs(x - point) == {-1, 1}:
                    return cases(context, x <= point, goal.formula, goal.prove)
    raise Stuck("no range holds a point of inflection")
