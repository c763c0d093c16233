"""Claims that are not linear in the entropies: name the quantities, and hand them over with linear facts about them.

The facts come from points at which the claim about numbers fails. If no entropies have those values, the linear
program says which inequality the point breaks, and that inequality is added.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import islice

from flint import fmpq

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import logic
from symbolic.kernel.terms import ONE, Term, eq, fresh, negation, num, random_variables, replace
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.numerics.numeric import Point
from symbolic.numerics.polynomials import plus, times, variables
from symbolic.provers.context import gap
from symbolic.provers.entropy import shannon
from symbolic.provers.entropy.forms import Space, is_homogeneous
from symbolic.provers.entropy.program import Row, contradiction
from symbolic.provers.scalar import quantified, samples
from symbolic.provers.tactics import abstracted
from symbolic.system.budget import Stuck, limited, remaining

MAX_CUTS = 24
TRIES = 150


def prove(space: Space, facts: Sequence[Theorem], goal: Term, written: Sequence[Term]) -> Theorem:
    """`written` has the expansions of the entropies and informations as the claim wrote them."""
    pure = [fact for fact in facts if _is_pure(space, fact.conclusion)]
    rest = [fact for fact in facts if fact not in pure]
    formulas = [goal, *(fact.conclusion for fact in rest)]
    choices = [tuple(dict.fromkeys(_quantities(space, formulas, written, sums))) for sums in (False, True)]
    for quantities in sorted(dict.fromkeys(choices), key=len):
        with suppress(Stuck):
            return _with_cuts(space, pure, rest, goal, quantities)
    raise Stuck(f"no linear facts about its entropies were found that give {goal}")


def _is_pure(space: Space, formula: Term) -> bool:
    return formula.op in ("=", "<=") and is_comparison(formula) and is_homogeneous(space.form(gap(formula)))


def _quantities(space: Space, terms: Sequence[Term], written: Sequence[Term], sums: bool) -> Iterator[Term]:
    for term in terms:
        whole_sum = sums and term.op in ("+", "-") and not term.free and is_homogeneous(space.form(term))
        if term.op == "entropy" or term in written or (whole_sum and random_variables([term])):
            yield term
        else:
            yield from _quantities(space, term.args, written, sums)


def _with_cuts(
    space: Space, pure: Sequence[Theorem], rest: Sequence[Theorem], goal: Term, quantities: Sequence[Term]
) -> Theorem:
    names: dict[Term, Term] = {}
    for quantity in quantities:
        names[quantity] = fresh("q", REAL, [goal, *(fact.conclusion for fact in rest), *names.values()])
    known = list(rest)
    for quantity in quantities:
        with suppress(Stuck):
            known.append(shannon.prove(space, pure, quantity >= 0))

    def points(facts: Sequence[Theorem], *more: Term) -> Iterator[Point]:
        formulas = [replace(formula, names) for formula in (*(fact.conclusion for fact in facts), *more)]
        return samples.points(formulas, variables(*formulas, *names.values()), TRIES)

    def add_cut(point: Point) -> bool:
        try:
            cut = shannon.prove(space, pure, _broken(space, pure, {q: point.values[x] for q, x in names.items()}))
        except Stuck:
            return False
        a, b = cut.conclusion.args
        with suppress(Stuck):
            cut = logic(eq(a, b), [cut, shannon.prove(space, pure, b <= a)])
        known.append(cut)
        return True

    target = replace(goal, names)
    if all(fact.conclusion.op != "forall" for fact in rest):  # sample points know nothing of `forall`
        for _ in range(MAX_CUTS):
            point = next((point for point in points(known, negation(goal)) if point.truth(target) is False), None)
            if point is None:
                break
            if not add_cut(point):
                raise Stuck(f"{goal} fails at values that Shannon's inequalities allow")
        with suppress(Stuck), limited(remaining() / 2):
            return abstracted(known, goal, names, quantified.solve)
    for _ in range(MAX_CUTS):
        if not any(map(add_cut, islice(points(known[len(rest) :]), 20))):
            break
    return abstracted(known, goal, names, quantified.solve)


def _broken(space: Space, pure: Sequence[Theorem], values: Mapping[Term, fmpq]) -> Term:
    """A true linear inequality between the quantities that these values break."""
    size = max(map(abs, values.values()), default=0) or 1
    rows = [Row("=", {**space.form(quantity), ONE: -value / size}) for quantity, value in values.items()]
    found = contradiction([*rows, Row("<", {ONE: fmpq(1)}), *(shannon.row(space, fact.conclusion) for fact in pure)])
    weights = {quantity: found.rows[j] for j, quantity in enumerate(values) if j in found.rows}
    unit = reduce(fmpq.gcd, weights.values(), fmpq(0))
    sides = [[times([num(abs(w / unit)), q]) for q, w in weights.items() if w * side > 0] for side in (1, -1)]
    return plus(sides[0]) <= plus(sides[1])
