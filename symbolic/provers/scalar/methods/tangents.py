"""Replace every logarithm by an algebraic bound that touches it, so that the rest is an algebraic claim."""

from collections.abc import Callable
from contextlib import suppress

from flint import fmpq

from symbolic.kernel.terms import ZERO, Term, num
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import log, sqrt
from symbolic.numerics.polynomials import coefficients, over, plus, times
from symbolic.provers.citing import library
from symbolic.provers.context import at_least_zero, gap
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.signs import nonnegative
from symbolic.provers.tactics import instance, last_conjunct
from symbolic.system.budget import Stuck, tick

LOG_BOUNDS: dict[str, Callable[[Term], Term]] = {
    "log-above-reciprocal": lambda u: 1 - 1 / u,
    "log-above-root": lambda u: 2 - 2 / sqrt(u),
    "log-above-rational": lambda u: (u - 1) * (5 * u + 1) / (2 * u * (u + 2)),
}
"""The library's lower bounds on log(u), from the simplest. Each touches it at 1."""
_TOUCHING = (fmpq(1), fmpq(2), fmpq(3), fmpq(4), fmpq(1, 2), fmpq(1, 3))


def _groups(goal: Goal) -> list[tuple[Theorem, Term]]:
    """The logarithms as a sum of `weight * log(u)`, each with the fact that its weight is nonnegative."""
    algebra, groups = goal.context.algebra, dict[Term, tuple[Theorem, list[Term], list[Term]]]()
    for index, atom in goal.atoms.items():
        parts = coefficients(goal.poly, index)
        if atom.op != "log" or not atom.free:
            continue
        if len(parts) != 2 or any(other.op == "log" and other.free for other in algebra.atoms(parts[1]).values()):
            raise Stuck("the term is not linear in its logarithms")
        weights = ((d, algebra.term(d * parts[1])) for d in (1, -1))
        direction, weight, sign = next(
            ((d, w, s) for d, w in weights if (s := nonnegative(goal.context, w))), (0, ZERO, None)
        )
        if sign is None:
            raise Stuck("a logarithm has a weight of no evident sign")
        _, tops, bottoms = groups.setdefault(weight, (sign, [], []))
        (tops if direction > 0 else bottoms).append(atom.args[0])
    return [(sign, over(times(tops), times(bottoms))) for sign, tops, bottoms in groups.values()]


@method(28)
def by_tangents(goal: Goal) -> Theorem:
    context = goal.context
    groups = _groups(goal) if len(goal.variables) > 1 else []
    if not groups or not context.points(goal.term):
        raise Stuck("there are no logarithms in several variables")
    for name, lower in LOG_BOUNDS.items():
        for scale in _TOUCHING:
            tick()
            arguments = [times([num(scale), u]) for _, u in groups]
            weights = [gap(sign.conclusion) for sign, _ in groups]
            slack = plus([weight * (log(u) - lower(u)) for weight, u in zip(weights, arguments, strict=True)])
            rest = at_least_zero(goal.term - slack, goal.strict)
            if context.plausible(rest):
                with suppress(Stuck):
                    facts = [last_conjunct(instance(context, library(name), u)) for u in arguments]
                    return context.sign(
                        goal.formula,
                        slack + gap(rest),
                        [*facts, *(sign for sign, _ in groups), goal.prove(context, rest)],
                    )
    raise Stuck("no bound on the logarithms is close enough")
