"""Values that move with a large variable, and proofs that formulas hold all along them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise, product

from flint import fmpq

from symbolic.kernel import terms
from symbolic.kernel.claims import Claim
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import discharge, logic, use
from symbolic.kernel.scalar import compute, whole
from symbolic.kernel.terms import (
    FALSE,
    ZERO,
    Term,
    conjunction,
    conjuncts,
    fresh,
    is_whole,
    make,
    negation,
    num,
    subterms,
)
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.kernel.verdicts import Proof, along_growth, at_witness, met_without_end
from symbolic.language.functions import floor, sqrt
from symbolic.numerics.polynomials import solved, variables
from symbolic.provers.context import Context, gap
from symbolic.provers.scalar import quantified
from symbolic.provers.scalar.auto import solve
from symbolic.provers.scalar.thresholds import constant
from symbolic.provers.tactics import closed, for_all, induction, instance
from symbolic.provers.trimming import trimmed
from symbolic.system.budget import Stuck, limited, remaining

MAX_GROWTHS = 400
_CONSTANTS = [fmpq(1), fmpq(0), fmpq(2), fmpq(1, 2), fmpq(-1), fmpq(10), fmpq(1, 10), fmpq(1000), fmpq(1, 1000)]


def absurd(context: Context) -> Theorem:
    """`false`, because one comparison is denied by the other facts."""
    for formula, fact in reversed(context.facts.items()):
        if is_comparison(formula):
            a, b = formula.args
            denial = {"<": b <= a, "<=": b < a, "=": negation(formula)}[formula.op]
            with limited(0.8 * remaining()), suppress(Stuck):
                return logic(FALSE, [fact, solve(context.dropping(formula), denial)])
    return quantified.solve(context, FALSE)


def shown(context: Context, formula: Term) -> Theorem:
    if formula.op == "forall":
        return for_all(context, formula, shown)
    if formula.op == "=>":
        return discharge(formula.args[0], shown(context.assuming(formula.args[0]), formula.args[1]))
    with suppress(Stuck):
        return solve(context, formula)
    if formula.op == "integer" and (power := formula.args[0]).op == "^" and is_whole(power.args[0]):
        return _whole_power(context, *power.args)
    denial = negation(formula)
    return logic(formula, [discharge(denial, absurd(context.assuming(denial)))])


def _whole_power(context: Context, base: Term, exponent: Term) -> Theorem:
    def step(inner: Context, goal: Term) -> Theorem:
        k = goal.args[0].args[1].args[0]
        product_ = whole(base**k * base, inner.integers)
        return inner.convert(goal, product_, [instance(inner, "power-next", base, k, by=solve)])

    n = fresh("n", REAL, [exponent])
    given = make("integer", n), ZERO <= n
    general = induction(Context().assuming(*given), n, 0, make("integer", base**n), lambda _, goal: compute(goal), step)
    return use(closed(general, n, *given), [exponent], [solve(context, terms.replace(f, {n: exponent})) for f in given])


def candidates(claim: Claim, n: Term, x: Term) -> list[Term]:
    """What a witness may give to x: simple numbers, the ends of its range, and if it is tied to n, terms in n."""
    allowed = {n} if x in claim.tied_to_large else set()
    parts = (part for formula in claim.hypotheses for part in conjuncts(formula))
    lines = (solved(gap(part), x) for part in parts if is_comparison(part) and x in part.free)
    ends = [line[1] for line in lines if line and line[1].free <= allowed]
    found = [*ends, *map(num, _CONSTANTS), *((a + b) / 2 for a, b in pairwise(ends))]
    found += [end + step for end in ends for step in (1, -1, fmpq(1, 1000), fmpq(-1, 1000))]
    if allowed:
        found += [n, floor(n / 2) if x in claim.integers else n / 2, 2 * n, n**2, 1 / n, sqrt(n)]
    return list(dict.fromkeys(found))


def with_growth(claim: Claim, proof: Proof) -> Proof:
    """The derivation, with sequences that meet its givens at arbitrarily large values, if the kernel needs those."""
    if claim.large is None or met_without_end(claim, proof):
        return proof
    n = claim.large
    k = fresh("k", REAL, claim.variables)
    for growth in islice(_growths(claim, n), MAX_GROWTHS):
        at_k = {x: terms.replace(value, {n: k}) for x, value in growth.items()}
        moved = conjunction(terms.replace(f, at_k) for f in claim.hypotheses if f.free & at_k.keys())
        if (start := constant(k, at_witness(claim, proof, moved))) is None:
            continue
        later = {n: n + (start - 1)} if start > 1 else {}
        grown = replace(proof, growth={x: terms.replace(value, later) for x, value in growth.items()})
        with limited(remaining() / 2), suppress(Stuck, Rejected):
            steps = [shown(Context(), at_witness(claim, grown, formula)) for formula in along_growth(claim, grown)]
            return replace(grown, steps=[*trimmed(steps), *proof.steps])
    raise Stuck(f"the givens were not shown to be met at arbitrarily large {n}")


def _growths(claim: Claim, n: Term) -> Iterator[dict[Term, Term]]:
    """The simplest first. A tied variable may keep its value, and n may skip to multiples or to powers."""
    others = variables(*(claim.tied_to_large - {n}))
    for x in others:  # an equation may give n in terms of another variable, which then counts in its place
        for formula in (part for f in claim.hypotheses for part in conjuncts(f) if part.op == "="):
            if is_comparison(formula) and (line := solved(gap(formula), n)) and line[1].free == {x}:
                yield {n: terms.replace(line[1], {x: n}), x: n}
    scales = [n, *(m * n for m in subterms(claim.formulas[:-1]) if is_whole(m) and m.data > 1), n**2]
    rows = [[None, *sorted(candidates(claim, n, x), key=lambda value: not value.free)] for x in others]
    ranks = islice(product(*(range(len(row)) for row in rows), range(len(scales))), 50 * MAX_GROWTHS)
    for *rank, scale in sorted(ranks, key=sum):
        chosen = {x: value for x, row, k in zip(others, rows, rank, strict=True) if (value := row[k]) is not None}
        yield {x: terms.replace(value, {n: scales[scale]}) for x, value in {n: n, **chosen}.items()}
