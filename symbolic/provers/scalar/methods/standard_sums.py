"""Sums that the binomial theorem or the exponential series evaluates or bounds."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symbolic.kernel.terms import ONE, ZERO, Term, eq, make, replace
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp, factorial
from symbolic.provers.citing import library
from symbolic.provers.context import Context, at_least_zero, gap
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.signs import evident, require
from symbolic.provers.sums.estimates import after_paying, cited, rewritten, weight
from symbolic.provers.sums.shapes import parts_of
from symbolic.provers.sums.steps import added_up, ascending
from symbolic.provers.sums.summands import Summand, in_powers, multiplied
from symbolic.provers.tactics import cases, instance, last_conjunct
from symbolic.system.budget import Stuck

MAX_MISSING = 4
"""How many terms a sum may lack at each end and still be evaluated."""


class Binomial(NamedTuple):
    """The summand is `scale * polynomial(k) * binomial(n, k) * x^k * y^(n - k)`."""

    n: Term
    x: Term
    y: Term
    scale: Term
    polynomial: list[Term]


def _binomial(context: Context, atom: Term) -> Binomial | None:
    summand = Summand.of(context, atom)
    k, (base, exponent) = summand.k, summand.others[0] if len(summand.others) == 1 else (ONE, 0)
    polynomial = in_powers(context, multiplied(summand.polynomial), k)
    if base.op != "binomial" or exponent != 1 or base.args[1] is not k or k in base.args[0].free or not polynomial:
        return None
    n = base.args[0]
    falling = [(b, e) for b, e in summand.geometric if b.op == "^" and context.algebra.tidy(b.args[1] + k - n) is ZERO]
    first, x = summand.growth(context, [factor for factor in summand.geometric if factor not in falling])
    y = multiplied([(b.args[0], e) for b, e in falling])
    return Binomial(n, x, y, first * multiplied(summand.constant), polynomial)


def _related(goal: Goal, atom: Term, scale: Term, standard: Term, op: str) -> Theorem:
    """`0 op scale * (the standard terms over the atom's range) - atom`."""
    function, first, last = atom.args

    def slack(j: Term) -> Term:
        upto, before = (make("series", *standard.args[:2], end) for end in (j, first - 1))
        return scale * (upto - before) - make("series", function, first, j)

    return ascending(goal.context, slack, goal.context.algebra.tidy(first - 1), last, op, goal.prove)


def _evaluated(goal: Goal, atom: Term, found: Binomial) -> Theorem:
    context, (n, x, y, scale, polynomial), (_, first, last) = goal.context, found, atom.args
    missing = [context.algebra.of(end).constant for end in (first, n - last)]
    if len(polynomial) > 3 or any(count is None or not 0 <= count <= MAX_MISSING for count in missing):
        raise Stuck("this is not a whole binomial sum")
    if len(polynomial) == 1:
        known, scale = cited(context, "binomial-theorem", n, x, y, by=goal.prove), scale * polynomial[0]
    else:
        known = cited(context, "binomial-moments", n, x, y, *[*polynomial, ZERO][:3], by=goal.prove)
    standard, whole = known.conclusion.args
    same, function = _related(goal, atom, scale, standard, "="), standard.args[0]
    ends = [*range(int(missing[0] or 0)), *(n - i for i in range(int(missing[1] or 0)))]
    value = scale * (whole - sum((function(end) for end in ends), start=ZERO))
    return added_up(context, eq(atom, value), [(ONE, same), (scale, known)], goal.prove)


@method(3)
def by_binomial_theorem(goal: Goal) -> Theorem:
    for atom in parts_of(goal.term, "series"):
        if found := _binomial(goal.context, atom):
            return rewritten(goal, _evaluated(goal, atom, found))
    raise Stuck("there is no binomial sum")


def _tilts(context: Context, atom: Term, found: Binomial) -> Iterator[tuple[Term, Term]]:
    """An end d of the range, and a t such that `t^(k - d)` may be at least 1 all along it."""
    n, x, y = found[:3]
    yield ZERO, ONE
    for d in (atom.args[2], atom.args[1]):
        if evident(context, ZERO < d):
            yield d, context.algebra.tidy(d * y / (n * x))
            if evident(context, d < n):
                yield d, context.algebra.tidy(d * y / ((n - d) * x))


def _tail_bound(goal: Goal, atom: Term, size: Term, found: Binomial) -> Theorem:
    """Chernoff's bound. An end of the range that would make its best tilt 0 or infinite is a case of its own."""
    context, (n, x, y, scale, _), (_, first, last) = goal.context, found, atom.args
    for base in (x, y):
        if evident(context, ZERO <= base) and not evident(context, ZERO < base):
            return cases(context, ZERO < base, goal.formula, goal.prove)
    for d, t in _tilts(context, atom, found):
        side = "lower" if d is last or t is ONE else "upper"
        bound = scale * (x * t + y) ** n / t**d
        enough = at_least_zero(replace(goal.term, {atom: bound}), goal.strict)
        if context.plausible(make("and", enough, t <= 1 if side == "lower" else ONE <= t)):
            with suppress(Stuck):
                known = cited(context, f"binomial-{side}-tail", n, x, y, t, first, last, by=goal.prove)
                same = _related(goal, atom, scale, known.conclusion.args[0], "=")
                return _finish(goal, atom, size, scale, known, same)
    for edge in (last <= 0, first <= 0, n <= last, n <= first):
        if not evident(context, edge) and not evident(context, edge.args[1] < edge.args[0]):
            return cases(context, edge, goal.formula, goal.prove)
    raise Stuck("no tilt is good enough")


def _finish(goal: Goal, atom: Term, size: Term, scale: Term, known: Theorem, same: Theorem) -> Theorem:
    """`known` bounds a standard sum, and `same` compares the atom with `scale` times that."""
    context, bound = goal.context.add(goal.prove(goal.context, ZERO <= scale)), scale * known.conclusion.args[1]
    return after_paying(goal, size, added_up(context, atom <= bound, [(ONE, same), (scale, known)], goal.prove))


@method(5)
def by_leaving_the_logarithm(goal: Goal) -> Theorem:
    """A bound on the logarithm of a sum is a bound on the sum."""
    for index, atom in goal.atoms.items():
        if atom.op == "log" and atom.args[0].op == "series":
            (direction, size), total = weight(goal, index), atom.args[0]
            bound = exp(goal.context.algebra.tidy(atom - direction * goal.term / size))
            small, large = (bound, total)[::direction]
            context = goal.context.add(goal.prove(goal.context, ZERO < total), require(goal.context, ZERO < size))
            context = context.add(goal.prove(goal.context, make(goal.formula.op, small, large)))
            logs = instance(context, library("log-increasing" if goal.strict else "log-monotone"), small, large)
            return added_up(context, goal.formula, [(size, last_conjunct(logs))], goal.prove)
    raise Stuck("there is no logarithm of a sum")


@method(5)
def by_standard_bound(goal: Goal) -> Theorem:
    context = goal.context
    for index, atom in goal.atoms.items():
        if atom.op != "series" or (signed := weight(goal, index))[0] > 0:
            continue
        summand, found = Summand.of(context, atom), _binomial(context, atom)
        if found and not summand.polynomial:
            return _tail_bound(goal, atom, signed[1], found)
        if summand.others == [(factorial(summand.k), -1)] and not summand.polynomial:
            first, x = summand.growth(context, summand.geometric)
            known = cited(context, "exponential-series", atom.args[2], x, by=goal.prove)
            standard, whole = known.conclusion.args
            head, scale = make("series", standard.args[0], 0, atom.args[1] - 1), first * multiplied(summand.constant)
            shifted = context.sign(standard - head <= whole - head, gap(known.conclusion), [known])
            return _finish(goal, atom, signed[1], scale, shifted, _related(goal, atom, scale, standard, "="))
    raise Stuck("no sum is part of a standard one")
