"""Tactics that walk along the integers: one value at a time, or by induction."""

from collections.abc import Callable, Sequence

from symbolic.kernel.logic import assume, discharge, law, logic, use
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, make, replace
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import integer
from symbolic.numerics.polynomials import plus, solved, times
from symbolic.provers.context import Context, gap
from symbolic.provers.scalar import splitting
from symbolic.provers.scalar.signs import require
from symbolic.provers.scalar.simplify import simplified
from symbolic.provers.tactics import Prover, closed, instance, new_variable, substituted
from symbolic.system.budget import tick

Indexed = Callable[[Term], Term]


def next_up(context: Context, low: Term, high: Term) -> Theorem:
    """`low < high => low + 1 <= high`, for integers."""
    step = use(law("integer-gap"), [low, high], [require(context, integer(t)) for t in (low, high)])
    after = use(step, facts=[assume(low < high)])
    return discharge(low < high, context.convert(context.algebra.tidy(low + 1) <= high, after))


def _at_value(context: Context, n: Term, value: Term, goal: Term, by: Prover) -> Theorem:
    """`n = value => goal`."""
    if n.op != "var":
        return discharge(eq(n, value), by(context.assuming(eq(n, value)), goal))
    equation, there = assume(eq(n, value)), replace(goal, {n: value})
    result = by(splitting.substituting(context, equation), there)
    return discharge(eq(n, value), substituted(result, logic(eq(value, n), [equation]), fn(n, goal)))


def peeled(context: Context, n: Term, low: Term, count: int, goal: Term, each: Prover, rest: Prover) -> Theorem:
    """Prove the goal at the first few values of the integer term n, and then for the others."""
    known = require(context, low <= n)
    for _ in range(count):
        tick()
        here, beyond = _at_value(context, n, low, goal, each), next_up(context, low, n)
        low = context.algebra.tidy(low + 1)
        known = logic(make("or", goal, low <= n), [known, here, beyond])
    return logic(goal, [known, discharge(low <= n, rest(context.assuming(low <= n), goal))])


def in_simplest_form(context: Context, goal: Term, by: Prover) -> Theorem:
    """Prove a comparison after simplifying it, so that what cancels is never evaluated or searched."""
    inner, equation = simplified(context, gap(goal))
    simpler = inner.algebra.tidy(equation.conclusion.args[0])
    if simpler is ZERO and goal.op != "<":
        return inner.sign(goal, gap(equation.conclusion), [equation])
    return inner.sign(goal, gap(equation.conclusion) + simpler, [equation, by(context, make(goal.op, 0, simpler))])


def added_up(context: Context, goal: Term, parts: Sequence[tuple[Term, Theorem]], by: Prover) -> Theorem:
    """Prove a comparison from multiples of known ones, and from what they leave of it."""
    paid = plus([times([scale, gap(fact.conclusion)]) for scale, fact in parts])
    strict = goal.op == "<" and all(fact.conclusion.op != "<" for _, fact in parts)
    rest = in_simplest_form(context, make(goal.op if strict or goal.op == "=" else "<=", 0, gap(goal) - paid), by)
    return context.sign(goal, paid + gap(rest.conclusion), [*(fact for _, fact in parts), rest])


def on_the_way(context: Context, k: Term, start: Term, end: Term, needed: Term) -> Context:
    """What is known of an integer with `start <= k < end`. An end that only bounds it gives way to its own bounds."""
    inner = context.assuming(integer(k), start <= k, k + 1 <= end)
    if end.op != "var":
        return inner
    for bound in context.bounds(end, 1):
        form = gap(k + 1 <= end) + gap(bound.fact.conclusion) / bound.scale
        inner = inner.add(inner.sign(make("<" if bound.strict else "<=", k + 1, bound.end), form))
    about = [f for f in context.facts if end in f.free and f.op in ("<", "<=")]
    return inner if end in needed.free or not all(solved(gap(f), end) for f in about) else inner.without(end)


def ascending(
    context: Context, term: Indexed, start: Term, end: Term, op: str, by: Prover, scale: Indexed = lambda _: ONE
) -> Theorem:
    """`0 op term(end)`: it holds at the start, and `term(k + 1)` is at least, or exactly, `scale(k) * term(k)`."""
    k = new_variable(context, "k", term(start), term(end), start, end)
    change = make("=" if op == "=" else "<=", 0, term(k + 1) - scale(k) * term(k))
    inner, holds = on_the_way(context, k, start, end, change), fn(k, make("=>", k <= end, make(op, 0, term(k))))
    first = discharge(start <= end, in_simplest_form(context, make(op, 0, term(start)), by))
    before = use(assume(holds(k)), facts=[Context().sign(k <= end, gap(k + 1 <= end) + 1, [assume(k + 1 <= end)])])
    facts = [before, in_simplest_form(inner, change, by), *([] if op == "=" else [by(inner, make(op, 0, scale(k)))])]
    after = Context().sign(make(op, 0, term(k + 1)), gap(change) + scale(k) * term(k), facts)
    steps = closed(after, k, integer(k), start <= k, holds(k), k + 1 <= end)
    everywhere = use(law("integer-induction"), [holds, start], [require(context, integer(start)), first, steps])
    return instance(context, everywhere, end)
