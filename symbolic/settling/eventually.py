"""Claims about all large n: proved from a threshold on, refuted from a threshold on, or vacuous there."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice, product

from symbolic.kernel import terms
from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import assume, discharge, logic, use
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import FALSE, ZERO, Term, conjunction, fresh, make, num
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.kernel.verdicts import Proof, at_witness, obligations
from symbolic.language.functions import exp, maximum, reals
from symbolic.numerics.polynomials import variables
from symbolic.provers.building import supported
from symbolic.provers.context import Context, gap
from symbolic.provers.scalar import quantified
from symbolic.provers.scalar.auto import solve
from symbolic.provers.scalar.growth import absurd, candidates, shown, with_growth
from symbolic.provers.scalar.signs import from_gap
from symbolic.provers.scalar.slopes import slide
from symbolic.provers.scalar.thresholds import Extreme, Slow, Survey, constant, slow_bounds
from symbolic.provers.tactics import abstracted, closed, new_variable
from symbolic.provers.trimming import trimmed
from symbolic.refuters import points as witnesses
from symbolic.system.budget import Stuck, limited, remaining, tick

MAX_THRESHOLDS = 10
MAX_WITNESSES = 300
MAX_REFUTATIONS = 3
_SHARE = 0.4


def settle(claim: Claim) -> Proof:
    """A whole proof of a claim with a large variable, or `Stuck`."""
    if claim.large is None:
        raise Stuck("the claim has no large variable")
    for attempt in _attempts(claim, claim.large):
        with limited(_SHARE * remaining()), suppress(Stuck, Rejected):
            return attempt()
    raise Stuck(f"no threshold for {claim.large} was found")


def _attempts(claim: Claim, n: Term) -> Iterator[Callable[[], Proof]]:
    for proof in islice(_refutations(claim, n), MAX_REFUTATIONS):
        yield partial(_refutation, claim, proof)
    if not Context().assuming(*claim.hypotheses, num(10**30) <= n).points():
        empty = Survey(claim, n, FALSE)
        for bounds in islice(chain(([num(place)] for place in empty.constants()[:1]), empty.thresholds()), 3):
            yield partial(_contradiction, claim, n, bounds)
    survey = Survey(claim, n, claim.goal)
    yield from (partial(_direct, claim, n, [num(place)]) for place in survey.constants())
    yield from (partial(_slowly, claim, n, slow) for slow in islice(slow_bounds(claim, n), 2))
    yield from (partial(_direct, claim, n, bounds) for bounds in islice(survey.thresholds(), MAX_THRESHOLDS))


def _refutation(claim: Claim, proof: Proof) -> Proof:
    formulas = [at_witness(claim, proof, formula) for formula in obligations(claim, proof.method)]
    return replace(proof, steps=trimmed([shown(Context(), formula) for formula in formulas]))


def _beyond(n: Term, bounds: Sequence[Term], theorem: Theorem) -> tuple[Term, Theorem]:
    """The greatest of the bounds, and the theorem with that one threshold in place of them all."""
    threshold, (a, b) = bounds[0], (fresh(stem, REAL, [n]) for stem in "ab")
    for bound in bounds[1:]:
        both = solve(Context().assuming(maximum(a, b) <= n), conjunction([a <= n, b <= n]))
        general = closed(closed(both, b, maximum(a, b) <= n), a)
        both = use(general, [threshold, bound], [assume(maximum(threshold, bound) <= n)])
        theorem = logic(theorem.conclusion, [both, discharge(threshold <= n, discharge(bound <= n, theorem))])
        threshold = maximum(threshold, bound)
    return threshold, theorem


def _contradiction(claim: Claim, n: Term, bounds: Sequence[Term]) -> Proof:
    context = Context().assuming(*(bound <= n for bound in bounds)).assuming(*claim.hypotheses)
    threshold, theorem = _beyond(n, bounds, absurd(context))
    return Proof("contradiction", trimmed([theorem]), None, threshold)


def _derivation(claim: Claim, n: Term, bounds: Sequence[Term], theorem: Theorem) -> Proof:
    threshold, theorem = _beyond(n, bounds, theorem)
    point = witnesses.example(replace(claim, given=(*claim.given, *(bound < n for bound in bounds))), 1)
    return with_growth(claim, supported(claim, Proof("derivation", [theorem], point, threshold)))


def _direct(claim: Claim, n: Term, bounds: Sequence[Term]) -> Proof:
    context = Context().assuming(*claim.hypotheses, *(bound <= n for bound in bounds))
    return _derivation(claim, n, bounds, quantified.solve(context, claim.goal))


def _at_worst(context: Context, formula: Term, extremes: Sequence[Extreme]) -> Theorem:
    """A comparison, from its case where each of these parameters has its extreme value."""
    if not extremes:
        return solve(context, formula)
    (x, side, _, value, _), term = extremes[0], gap(formula)
    there = terms.replace(term, {x: value})

    def by(inner: Context, goal: Term) -> Theorem:
        return _at_worst(inner, goal, extremes[1:]) if goal.args[-1:] == (there,) else solve(inner, goal)

    return from_gap(context, formula, slide(context, term, x, value, side, formula.op == "<", by))


def _slowly(claim: Claim, n: Term, slow: Slow) -> Proof:
    context = Context().assuming(*claim.hypotheses, slow.start <= n)
    u, v = reals("u v")
    undone = {"sqrt": u**2, "log": exp(u)}
    bounds, facts = [num(slow.start)], []
    for extreme in slow.extremes:
        sizes = [extreme.size]
        for op in reversed(slow.ops):
            sizes.append(terms.replace(undone[op], {u: sizes[-1]}))
        bounds.append(sizes.pop())
        fact = assume(bounds[-1] <= n)
        for op in slow.ops:
            step = solve(Context().assuming(ZERO < v, undone[op] <= v), u <= make(op, v))
            reach = fact.conclusion.args[1]
            general = closed(closed(step, v, ZERO < v, undone[op] <= v), u)
            fact = use(general, [sizes.pop(), reach], [solve(context, ZERO < reach), fact])
        reach, s = fact.conclusion.args[1], new_variable(context, "s")
        known = [fact, solve(context, ZERO < reach), *context.relevant(extreme.x)]
        facts.append(abstracted(known, extreme.bound, {reach: s}, solve))
    context = context.add(solve(context, conjunction(claim.domain))).add(*facts)
    if worst := [extreme for extreme in slow.extremes if extreme.is_worst]:
        with limited(2 * _SHARE * remaining()), suppress(Stuck):
            context = context.add(_at_worst(context, expand(claim.conclusion), worst))
    return _derivation(claim, n, bounds, quantified.solve(context, claim.goal))


def _refutations(claim: Claim, n: Term) -> Iterator[Proof]:
    """Witnesses at which the claim seems to fail, or to have no value, for all large n."""
    others = [x for x in variables(*claim.variables) if x is not n]
    options = [candidates(claim, n, x) for x in others]
    ranks = islice(product(*(range(min(len(row), 40 // len(others))) for row in options)), 50 * MAX_WITNESSES)
    for rank in sorted(ranks, key=sum)[:MAX_WITNESSES]:
        tick()
        values = {x: row[k] for x, row, k in zip(others, options, rank, strict=True)}
        for method in ("counterexample", "no-value") if claim.domain else ("counterexample",):
            start = constant(n, terms.replace(conjunction(obligations(claim, method)), values))
            if start is not None:
                yield Proof(method, [], Instance(values), num(start))
                break
