"""Ways to relate a term at k + 1 to the same term at k, and from where on they seem to work."""

from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq

from symbolic.kernel.terms import ONE, ZERO, Term, fn, make
from symbolic.language.functions import integer
from symbolic.numerics.polynomials import coefficients
from symbolic.provers.context import Context
from symbolic.provers.scalar.signs import evident
from symbolic.provers.scalar.simplify import Simplifier
from symbolic.provers.sums.shapes import COUNTING, counts, is_tied, recurs
from symbolic.provers.sums.steps import on_the_way
from symbolic.provers.tactics import new_variable
from symbolic.system.budget import tick

MAX_PEELED = 40
FAR = (100, 1000, 10**5)


class Recurrence(NamedTuple):
    """In `context`, the term at k + 1 is `scale` times the term at k, plus `change`."""

    context: Context
    k: Term
    scale: Term
    change: Term


def starts(context: Context, n: Term) -> list[Term]:
    return [b.end for b in context.bounds(n, -1) if not b.strict and evident(context, integer(b.end))]


def recurrences(context: Context, term: Term, n: Term, start: Term) -> Iterator[Recurrence]:
    """Each cancels one atom that has a recurrence."""
    k, at = new_variable(context, "k", term), fn(n, term)
    inner = on_the_way(context, k, start, n, at(k))
    simplifier = Simplifier(inner, at(k + 1), at(k))
    algebra = simplifier.context.algebra
    after, before = (algebra.of(simplifier.rewrite(t)) for t in (at(k + 1), at(k)))
    scales = []
    for index, atom in sorted(algebra.atoms(before.top).items(), key=lambda item: not counts(item[1])):
        new, old = coefficients(after.top, index), coefficients(before.top, index)
        if recurs(atom, k) and len(new) == len(old):
            top, bottom = (algebra.term(p[-1]) / algebra.term(r.bottom) for p, r in ((new, after), (old, before)))
            scales.append(algebra.tidy(top / bottom))
    for scale in dict.fromkeys([*scales, ONE] if scales else []):
        change = algebra.tidy(algebra.fraction(after) - scale * algebra.fraction(before))
        stays = any(atom.op in COUNTING[:2] for atom in algebra.atoms(algebra.of(change).top).values())
        if not counts(scale) and not (stays and scale is ONE):
            yield Recurrence(inner, k, scale, change)


def exceptions(context: Context, formula: Term, n: Term, start: Term) -> int | None:
    """How many values of n from the start must be left out for the formula to seem true. None if that is too many."""
    count, points = 0, context.points(formula)
    if start.op == "num" and not is_tied(context, n):
        for offset in (*range(MAX_PEELED), *FAR):
            tick()
            for point in points[: 1 if len(formula.free) == 1 else 4]:
                moved = point.moved(n, start.data + fmpq(offset))
                if moved.truth(formula) is False and all(moved.truth(f) is not False for f in context.facts):
                    count = offset + 1
    later = make("=>", start + count <= n, formula)
    return count if count < MAX_PEELED and all(point.truth(later) is not False for point in points) else None


def sound(recurrence: Recurrence, strict: bool) -> Term:
    """What an induction by this recurrence has to show."""
    return make("and", make("<" if strict else "<=", 0, recurrence.scale), ZERO <= recurrence.change)
