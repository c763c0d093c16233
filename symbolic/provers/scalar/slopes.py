"""The mean value theorem as a tactic: compare a term at two values of one variable."""

from symbolic.kernel.analysis import derivative, differentiable
from symbolic.kernel.logic import logic, use
from symbolic.kernel.normal_form import Ratio
from symbolic.kernel.scalar import monotone
from symbolic.kernel.terms import Term, conjunction, fn, make, replace
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import coefficients, over, plus, quotient, times
from symbolic.provers.context import Context, at_least_zero, gap
from symbolic.provers.scalar.signs import evident
from symbolic.provers.tactics import Prover, closed, new_variable
from symbolic.system.budget import Stuck


def slope(term: Term, x: Term) -> Term:
    if not differentiable(term, x):
        raise Stuck(f"{term} has no derivative in {x}")
    return derivative(term, x).slope


def forgetting(context: Context, x: Term) -> Context:
    """The facts without x, and that each lower bound of x is below each upper bound."""
    result = context.without(x)
    for low in context.bounds(x, -1):
        for high in context.bounds(x, 1):
            if low.end.free or high.end.free:
                goal = make("<" if low.strict or high.strict else "<=", low.end, high.end)
                form = gap(low.fact.conclusion) / low.scale + gap(high.fact.conclusion) / high.scale
                result = result.add(context.sign(goal, form))
    return result


def _inside(context: Context, x: Term, y: Term, ends: tuple[Term, Term], op: str) -> Context:
    """The context for y between the ends. Where an end is x itself, its bounds take its place."""
    limits = make(op, ends[0], y), make(op, y, ends[1])
    full, result = context.assuming(*limits), forgetting(context, x)
    for side, end, limit in zip((-1, 1), ends, limits, strict=True):
        if end is not x:
            result = result.add(full.facts[limit])
        for bound in context.bounds(x, side) if end is x else ():
            goal = make("<" if bound.strict else op, *((bound.end, y) if side < 0 else (y, bound.end)))
            result = result.add(full.sign(goal, gap(limit) + gap(bound.fact.conclusion) / bound.scale))
    return result


def rises(
    context: Context, term: Term, x: Term, a: Term, b: Term, strict: bool, by: Prover, slope_by: Prover | None = None
) -> Theorem:
    """`term(a) <= term(b)`, or `<`, for `a <= b`. One of them may be x itself."""
    y = new_variable(context, "y", term, a, b)
    moved = replace(term, {x: y})
    slope(moved, y)
    derived, smooth, continuous = derivative(moved, y)
    ordered = make("<" if strict else "<=", a, b)
    facts = [evident(context, ordered) or by(context, ordered)]
    facts.append(closed(by(_inside(context, x, y, (a, b), "<="), conjunction(continuous)), y, a <= y, y <= b))
    inside = _inside(context, x, y, (a, b), "<")
    regular = by(inside, conjunction(smooth))
    inside = inside.add(regular)
    inside.cache["between"] = y  # so that `slope_by` can tell which variable is new
    upward = (slope_by or by)(inside, at_least_zero(derived, strict))
    both = logic(make("and", regular.conclusion, upward.conclusion), [regular, upward])
    return use(monotone(fn(y, moved), strict), [a, b], [*facts, closed(both, y, a < y, y < b)])


def slide(
    context: Context,
    term: Term,
    x: Term,
    end: Term,
    side: int,
    strict: bool,
    by: Prover,
    slope_by: Prover | None = None,
) -> Theorem:
    """`0 <= term`: it holds at `end`, which is below x for `side` -1, and the term grows from there to x."""
    value = replace(term, {x: end})
    base = forgetting(context, x)
    steep = strict and not (base.plausible(at_least_zero(value, True)) and 1 in base.signs(value))
    there = by(base, at_least_zero(value, strict and not steep))
    growing, a, b = (term, end, x) if side < 0 else (-term, x, end)
    change = rises(context, growing, x, a, b, steep, by, slope_by)
    return context.sign(at_least_zero(term, strict), gap(change.conclusion) + value, [change, there])


def by_curvature(end: Term, side: int, by: Prover) -> Prover:
    """A prover for the slope in `slide`: it has its sign at the end too, and grows from there."""

    def prover(inside: Context, wanted: Term) -> Theorem:
        return slide(inside, gap(wanted), inside.cache["between"], end, side, wanted.op == "<", by)

    return prover


def with_x_log_x(context: Context, term: Term) -> Term:
    """The same term, with each `u * log(u)` that can be formed set apart, since that is continuous at 0."""
    algebra = context.algebra
    ratio = algebra.of(term)
    rest, pieces = ratio.top, []
    for index, atom in algebra.atoms(ratio.top).items():
        parts = coefficients(rest, index)
        inner = algebra.of(atom.args[0]) if atom.op == "log" and atom.free and len(parts) == 2 else None
        factor = quotient(parts[1], inner.top) if inner and inner.bottom.is_one() and inner.top else None
        if factor is not None:
            rest = parts[0]
            pieces.append(times([algebra.term(factor), atom.args[0] * atom]))
    bottom = algebra.fraction(Ratio(ratio.bottom, ratio.bottom**0))
    return over(plus([*pieces, algebra.term(rest)]), bottom) if pieces else term
