"""Weaken a fact that bounds a binary relative entropy from above to an algebraic one, by Pinsker's inequality."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from symbolic.kernel.limits import Rejected
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import ONE, ZERO, Term, make, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import maximum
from symbolic.provers.citing import library
from symbolic.provers.context import Context, gap
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.signs import require
from symbolic.provers.tactics import instance, last_conjunct
from symbolic.system.budget import Stuck

KL_BOUNDS: dict[str, Callable[[Term, Term], Term]] = {
    "pinsker": lambda p, q: 2 * (p - q) ** 2,
    "pinsker-relative": lambda p, q: (p - q) ** 2 / (2 * maximum(p, q)),
}
"""The library's lower bounds on kl(p, q)."""


def kl_parts(term: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each part that is what `kl(p, q)` expands to, with p and q."""
    for part in subterms([term]):
        last = part.args[1] if part.op == "-" and not part.loose else part
        if last is not part and last.op == "*" and last.args[1].op == "log":
            p, q = (side.args[-1] if side.op == "-" else side for side in (last.args[0], last.args[1].args[0]))
            if expand(make("kl", p, q)) is part:
                yield part, p, q


def _weakened(context: Context, fact: Theorem, name: str) -> Theorem:
    part, p, q = next(kl_parts(fact.conclusion))
    bound = last_conjunct(instance(context, library(name), p, q))
    weaker = replace(fact.conclusion, {part: bound.conclusion.args[0]})
    scale = context.algebra.tidy(
        replace(gap(fact.conclusion), {part: ZERO}) - replace(gap(fact.conclusion), {part: ONE})
    )
    return context.sign(
        weaker, gap(fact.conclusion) + scale * gap(bound.conclusion), [fact, bound, require(context, ZERO <= scale)]
    )


@method(22)
def by_pinsker(goal: Goal) -> Theorem:
    context = goal.context
    facts = [f for f in context.numeric if f.conclusion.op in ("<", "<=") and any(kl_parts(f.conclusion))]
    logs = {
        part
        for fact in facts
        for kl, _, _ in kl_parts(fact.conclusion)
        for part in subterms([kl])
        if part.op == "log" and part.free
    }
    if not facts or logs & set(subterms([goal.term])):
        raise Stuck("no fact bounds a relative entropy that the goal does not hold")
    rest = Context({formula: fact for formula, fact in context.facts.items() if not logs & set(subterms([formula]))})
    for name in KL_BOUNDS:
        with suppress(Stuck, Rejected):
            return goal.prove(rest.add(*(_weakened(context, fact, name) for fact in facts)), goal.formula)
    raise Stuck("Pinsker's inequality is not enough")
