"""Sums that telescope, exactly or after each term is compared with an integral or with a constant."""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, make, num
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import integer, log
from symbolic.provers.context import Context, gap
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.signs import evident
from symbolic.provers.sums.estimates import after_paying, rewritten, weight
from symbolic.provers.sums.shapes import parts_of
from symbolic.provers.sums.steps import ascending
from symbolic.provers.sums.summands import Summand, in_powers, multiplied
from symbolic.system.budget import Stuck

MAX_DEGREE = 12
MAX_TRIED = 3


def _antidifference(context: Context, summand: Summand) -> Term | None:
    """A function whose rise from k - 1 to k is the summand, if that is a polynomial times a geometric factor."""
    k, algebra, (_, rate) = summand.k, context.algebra, summand.growth(context, summand.geometric)
    flat, wanted, q = algebra.of(rate).constant == 1, multiplied(summand.polynomial), ZERO
    if summand.others or not (flat or evident(context, rate < 1) or evident(context, ONE < rate)):
        return None
    for _ in range(MAX_DEGREE):
        left = in_powers(context, wanted - (rate * q - fn(k, q)(k - 1)), k)
        if left is None:
            break
        if left[-1] is ZERO:
            return fn(k, multiplied(summand.constant) * q * fn(k, multiplied(summand.geometric))(k + 1))
        q = q + left[-1] * (k ** len(left) / len(left) if flat else k ** (len(left) - 1) / (rate - 1))
    return None


def _equation(goal: Goal, atom: Term, value: Term, j: Term) -> Theorem:
    """The sum equals `value`, which is a term in its upper limit j."""
    function, first, last = atom.args
    context, at = goal.context, fn(j, value)
    start = context.algebra.tidy(first - 1)
    zero = ascending(context, fn(j, value - make("series", function, first, j)), start, last, "=", goal.prove)
    return context.sign(eq(atom, at(last)), gap(zero.conclusion), [zero])


@method(4)
def by_closed_form(goal: Goal) -> Theorem:
    """Where there is none, constant factors move out of the sum."""
    for atom in parts_of(goal.term, "series"):
        summand = Summand.of(goal.context, atom)
        j, first, constant = summand.k, atom.args[1], multiplied(summand.constant)
        if (total := _antidifference(goal.context, summand)) is not None:
            return rewritten(goal, _equation(goal, atom, total(j) - total(first - 1), j))
        if constant.op != "num":
            rest = fn(j, multiplied([*summand.polynomial, *summand.geometric, *summand.others]))
            return rewritten(goal, _equation(goal, atom, constant * make("series", rest, first, j), j))
    raise Stuck("no sum has a closed form")


def _antiderivative(context: Context, summand: Summand) -> Term | None:
    """For a power or the logarithm of a linear term."""
    k, factors = summand.k, [*summand.polynomial, *summand.others]
    if len(factors) != 1 or summand.geometric:
        return None
    (base, whole), constant = factors[0], multiplied(summand.constant)
    inner = base.args[0] if base.op in ("sqrt", "^", "log") else base
    line = in_powers(context, inner, k)
    if line is None or len(line) != 2:
        return None
    if base.op == "log":
        return fn(k, constant * inner * (base - 1) / line[1]) if whole == 1 else None
    own = base.args[1] if base.op == "^" else num(fmpq(1, 2)) if base.op == "sqrt" else ONE
    raised = context.algebra.tidy(whole * own + 1)
    return fn(k, constant / line[1] * (log(inner) if raised is ZERO else inner**raised / raised))


def _totals(context: Context, atom: Term, target: Term) -> Iterator[Term]:
    """Functions whose rises may bound the summand: its value at an end, an even share of the target, an integral."""
    summand, (function, first, last) = Summand.of(context, atom), atom.args
    k = summand.k
    yield from (fn(k, k * c) for c in (function(first), function(last), target / (last - first + 1)))
    if (integral := _antiderivative(context, summand)) is not None:
        yield from (fn(k, integral(k + num(shift))) for shift in (0, 1, fmpq(1, 2)))


def _seems_to_work(context: Context, formula: Term) -> bool:
    points = context.points(formula)
    return context.plausible(formula) and any(point.of(gap(formula)).is_finite() for point in points)


def _compare(goal: Goal, atom: Term, direction: int, size: Term) -> Iterator[tuple[Term, Term]]:
    """A start, and a function that is nonnegative from there on and whose last value pays for the sum."""
    context, (function, first, last) = goal.context, atom.args
    k, target = Summand.of(context, atom).k, context.algebra.tidy(atom - direction * goal.term / size)
    for start in (context.algebra.tidy(first - 1), first):
        inner = context.assuming(integer(k), start + 1 <= k, k <= last)
        head = function(first) if start is first else ZERO
        for total in _totals(context, atom, target) if evident(context, start <= last) else ():
            estimate = fn(k, head + total(k) - total(start))
            each = direction * (total(k) - total(k - 1)) <= direction * function(k)
            enough = ZERO <= direction * (estimate(last) - target)
            if _seems_to_work(context, enough) and _seems_to_work(inner, each):
                yield start, fn(k, direction * (make("series", function, first, k) - estimate(k)))


@method(9)
def by_termwise_bound(goal: Goal) -> Theorem:
    for index, atom in goal.atoms.items():
        if atom.op == "series":
            direction, size = weight(goal, index)
            for start, slack in list(_compare(goal, atom, direction, size))[:MAX_TRIED]:
                with suppress(Stuck):
                    return after_paying(
                        goal, size, ascending(goal.context, slack, start, atom.args[2], "<=", goal.prove)
                    )
    raise Stuck("no bound on the terms is good enough")


@method(9)
def by_matching_terms(goal: Goal) -> Theorem:
    """Two sums over one range, of which one has the larger terms."""
    sums = [(index, atom) for index, atom in goal.atoms.items() if atom.op == "series"]
    if len(sums) != 2 or sums[0][1].args[1:] != sums[1][1].args[1:]:
        raise Stuck("there are no two sums over one range")
    _, first, last = sums[0][1].args
    weights = [(weight(goal, index), atom.args[0]) for index, atom in sums]

    def partial(j: Term) -> Term:
        a, b = (direction * size * make("series", function, first, j) for (direction, size), function in weights)
        return a + b

    return after_paying(goal, ONE, ascending(goal.context, partial, first - 1, last, "<=", goal.prove))
