"""Take logarithms, and put a standard bound in the place of each factorial or binomial coefficient."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, permutations
from typing import NamedTuple

from flint import fmpq

from symbolic.kernel.terms import ONE, ZERO, Term, make, num, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import coefficients, plus
from symbolic.provers.context import Context, gap
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.signs import evident
from symbolic.provers.scalar.simplify import simplified
from symbolic.provers.sums import factorial_bounds as bounds
from symbolic.provers.sums.estimates import by_their_logarithms, cited, over_the_reals, sides
from symbolic.provers.sums.recurrences import exceptions, starts
from symbolic.provers.sums.shapes import integer_variables, parts_of
from symbolic.provers.sums.steps import added_up, peeled
from symbolic.provers.tactics import instance
from symbolic.system.budget import Stuck, tick

LEAST_DEPTH = 3
MAX_FACTORIALS = 4
MAX_CHOICES = 300
MAX_TRIED = 3


class Use(NamedTuple):
    """A positive multiple of a bound."""

    scale: fmpq
    bound: bounds.Bound
    arguments: tuple[Term, ...]

    @property
    def slack(self) -> Term:
        return num(self.scale) * gap(self.bound.formula(*self.arguments))


_Group = tuple[list[bounds.Bound], dict[Term, int], tuple[Term, ...]]


def _groups(context: Context, weights: dict[Term, fmpq]) -> Iterator[_Group]:
    """Bounds, the signed factorials of which they speak, and their arguments. They cancel the first factorial."""
    for a, b, n in ((a, b, n) for a in weights for b in weights for n in weights):
        if context.algebra.of(a + b - n).constant == 0 and weights[n] * weights[a] < 0 and weights[n] * weights[b] < 0:
            yield bounds.BINOMIAL[weights[n] > 0], {n: 1, a: -1, b: -1 - (a is b)}, (a, b)
    for m, n in permutations(weights, 2):
        if weights[m] * weights[n] < 0 and evident(context, m <= n):
            yield bounds.FALLING[weights[n] > 0], {n: 1, m: -1}, (m, n)
    n = next(iter(weights))
    yield bounds.SINGLE[weights[n] > 0], {n: 1}, (n,)


def _choices(context: Context, weights: dict[Term, fmpq]) -> Iterator[list[Use]]:
    """Ways to cancel the weighted logarithms of factorials, with the simplest bounds first."""
    if not weights:
        yield []
    for options, signs, arguments in _groups(context, weights) if weights else ():
        scale = weights[next(iter(signs))]
        left = {n: rest for n, w in weights.items() if (rest := w - scale * signs.get(n, 0)) != 0}
        for later in _choices(context, left):
            yield from ([Use(abs(scale), bound, arguments), *later] for bound in options)


def _weights(context: Context, term: Term) -> dict[Term, fmpq]:
    ratio, weights = context.algebra.of(term), {}
    for index, atom in context.algebra.atoms(ratio.top).items():
        if parts_of(atom, "factorial"):
            parts = coefficients(ratio.top, index)
            weight = context.algebra.of(context.algebra.term(parts[1]) / context.algebra.term(ratio.bottom)).constant
            if atom.op != "log" or atom.args[0].op != "factorial" or len(parts) != 2 or weight is None:
                raise Stuck("the logarithms of the factorials are not added up")
            weights[atom.args[0].args[0]] = weight
    return weights


def _apply(goal: Goal, context: Context, formula: Term, uses: list[Use]) -> Theorem:
    parts = [
        (num(scale), (instance if bound.is_law else cited)(context, bound.name, *arguments, by=goal.prove))
        for scale, bound, arguments in uses
    ]
    return added_up(context, formula, parts, partial(over_the_reals, by=goal.prove))


def _in_logarithms(goal: Goal, context: Context, formula: Term) -> Theorem:
    context, equation = simplified(context, gap(formula))
    term, plans = equation.conclusion.args[0], []
    simpler, integers = make(formula.op, 0, term), integer_variables(goal)
    n = integers[0]
    start = starts(context, n)[-1] if len(integers) == 1 and starts(context, n) else None
    for uses in islice(_choices(context, _weights(context, term)), MAX_CHOICES):
        tick()
        rest = context.algebra.tidy(term - plus([use.slack for use in uses]))
        left = make(formula.op, 0, rest)
        count = exceptions(context, left, n, start) if start is not None else 0 if context.plausible(left) else None
        if count is not None:
            plans.append((count, uses, rest))
        if sum(plan[0] == 0 for plan in plans) > MAX_TRIED:
            break
    plans.sort(key=lambda plan: (plan[0] > 0, _difficulty(context, plan[2])))
    for count, uses, _ in plans[:MAX_TRIED]:
        beyond = partial(_apply, goal, uses=uses)
        with suppress(Stuck):
            result = (
                beyond(context, simpler)
                if start is None
                else peeled(context, n, start, count, simpler, goal.prove, beyond)
            )
            return context.sign(formula, gap(equation.conclusion) + term, [equation, result])
    raise Stuck("no standard bound on the factorials is good enough")


def _difficulty(context: Context, term: Term) -> int:
    inner, equation = simplified(context, term)
    return len(inner.algebra.of(equation.conclusion.args[0]).top)


def _estimate(goal: Goal) -> Theorem:
    context, arguments = goal.context, [atom.args[0] for atom in parts_of(goal.term, "factorial")]
    if not 0 < len(arguments) <= MAX_FACTORIALS or goal.depth < LEAST_DEPTH or not integer_variables(goal):
        raise Stuck("there are no factorials to estimate")
    pair = sides(context, goal.term, ("factorial",))
    if not pair:
        _weights(context, goal.term)

    def positive(inner: Context, formula: Term) -> Theorem:
        for n in arguments:
            if not evident(inner, ONE <= n):
                return peeled(inner, n, ZERO, 1, formula, goal.prove, positive)
        if pair:
            return by_their_logarithms(inner, formula, *pair, lambda c, f: _in_logarithms(goal, c, f))
        return _in_logarithms(goal, inner, formula)

    return positive(context, goal.formula)


def _is_asymptotic(goal: Goal) -> bool:
    """A logarithm or a root of an integer variable suggests Stirling's formula, and makes induction hard."""
    integers = set(integer_variables(goal))
    return any(part.op in ("log", "sqrt") and part.free & integers for part in subterms([goal.term]))


@method(5)
def by_stirling(goal: Goal) -> Theorem:
    if not _is_asymptotic(goal):
        raise Stuck("induction comes first")
    return _estimate(goal)


@method(7)
def by_factorial_bounds(goal: Goal) -> Theorem:
    if _is_asymptotic(goal):
        raise Stuck("the bounds have been tried")
    return _estimate(goal)
