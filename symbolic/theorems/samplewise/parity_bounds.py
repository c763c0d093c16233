"""The estimates in the proof of Lemma 1, for all sizes, with an explicit N'."""

import sympy as sp

from symbolic.kernel.claims import Claim
from symbolic.kernel.logic import use
from symbolic.kernel.terms import ZERO, Term, conjunction
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import above, at_least, between, binomial, integer, reals
from symbolic.language.writer import Document
from symbolic.numerics.sympy_bridge import to_term
from symbolic.provers.building import derived
from symbolic.provers.citing import lemma, library
from symbolic.provers.context import Context, gap
from symbolic.provers.entries import Built, Entries
from symbolic.provers.scalar.auto import solve
from symbolic.provers.tactics import Prover, closed, instance
from symbolic.theorems import evidence
from symbolic.theorems.crosschecks.partition import groups
from symbolic.theorems.derivations import parity

ENTRIES = Entries()
n, N0, N1, u, v, delta = reals("n N0 N1 u v delta")
_OF = "samplewise/lemma-1"
_POINT = {parity.n: 2, parity.N0: 8, parity.N1: 8, parity.u: 0, parity.v: 0, parity.delta: sp.Rational(1, 2)}
_SIZES = (at_least(n, 1), at_least(N0, n), at_least(N1, n))
_ODD_COUNTS = (between(0, u, (n - 1) / 2), between(0, v, (n - 1) / 2))
_ROOMY = above(N0 + N1, n**2 + 2 * n - 1)


def _evidence(forms: dict[str, sp.Expr]) -> Document:
    simulated = (("q", parity.q(), False), ("q'", parity.q_prime(), True))
    return {
        "derivation": evidence.derivation(forms),
        "values": evidence.values(forms, _POINT),
        "monte_carlo": [
            evidence.monte_carlo(name, form, _POINT, groups(2, 8, 8, lambda a, b: (a == 1) * (b == 1), put_back=back))
            for name, form, back in simulated
        ],
    }


@ENTRIES.add(
    "samplewise/lemma-1/q-ratio",
    "after (8)",
    "q/q' is at most 1/(1 - n^2/(N0 + N1 - 2n + 1))",
    of=_OF,
    note="The paper says that the ratio tends to 1. This is an explicit bound, for every u and v.",
)
def q_ratio() -> Built:
    forms = {"q": parity.q(), "q'": parity.q_prime(), "ratio": parity.q_ratio(), "bound": parity.q_ratio_bound()}
    q, q_prime, _, bound = map(to_term, forms.values())
    unknowns = (n, N0, N1, u, v)
    claim = Claim(q / q_prime <= bound, unknowns, (*_SIZES, _ROOMY, *_ODD_COUNTS), unknowns)

    def prover(context: Context, goal: Term) -> Theorem:
        total, x = N0 + N1, n / (N0 + N1 - 2 * n + 1)
        pairs = [(N1 - (2 * u + 1), N1, 2 * v + 1), (N0 - (n - (2 * u + 1)), N0, n - (2 * v + 1))]
        first = [(N1, 2 * u + 1), (N0, n - (2 * u + 1)), (total, n), (total - n, n)]
        positive = [solve(context, ZERO < binomial(*at)) for at in (*first, *(pair[1:] for pair in pairs))]
        positive += [solve(context, ZERO < term) for term in (total - 2 * n + 1, 1 - n * x)]
        lemmas = [instance(context, library("binomial-monotone"), *pair, by=solve) for pair in pairs]
        lemmas.append(instance(context, library("binomial-drop"), total, n, n, x, by=solve))
        known = Context().add(*positive, *lemmas)
        (a, A), (b, B) = ((binomial(low, k), binomial(high, k)) for low, high, k in pairs)
        whole, fewer, share = binomial(total, n), binomial(total - n, n), 1 - n * x
        form = (fewer - share * whole) / (share * fewer) + whole / fewer * ((A - a) * B + a * (B - b)) / (A * B)
        return known.sign(goal, form)

    return derived(claim, {n: 2, N0: 8, N1: 8, u: 0, v: 0}, prover=prover, evidence=_evidence(forms))


def _threshold() -> tuple[Term, ...]:
    size = to_term(parity.sufficient_size())
    return (at_least(n, 1), above(delta, 0), at_least(N0, size), at_least(N1, size))


@ENTRIES.add(
    "samplewise/lemma-1/threshold", "Lemma 1, proof", "an explicit N' makes that bound at most 1 + delta", of=_OF
)
def threshold() -> Built:
    forms = {"N'": parity.sufficient_size(), "bound": parity.q_ratio_bound()}
    conclusion = conjunction([*_SIZES[1:], _ROOMY, to_term(forms["bound"]) <= 1 + delta])
    claim = Claim(conclusion, (n, N0, N1, delta), _threshold(), (n, N0, N1))
    hints = [2 * n - 1 + n**2 + n**2 / delta <= 2 * size for size in (N0, N1)]
    hints += [n**2 <= delta * (N0 + N1 - 2 * n + 1 - n**2), _ROOMY]
    return derived(claim, {n: 2, N0: 8, N1: 8, delta: 1}, *hints, evidence=_evidence(forms))


@ENTRIES.add(
    "samplewise/lemma-1/covariance",
    "(6) to (8)",
    "from that N' on, (7) minus (8) is at most delta times (8)",
    of=_OF,
    note="This is the lemma's conclusion for the printed sums. That they are the probabilities is not proved here.",
)
def covariance() -> Built:
    forms = {"covariance": parity.covariance(), "mean": parity.mean(), "by signs": parity.covariance_by_gamma()}
    both_odd, mean = to_term(parity.both_odd()), to_term(parity.mean())
    claim = Claim(both_odd - mean**2 <= delta * mean**2, (n, N0, N1, delta), _threshold(), (n, N0, N1))
    odd, first, last = mean.args

    def compared(context: Context, f: Term, factor: Term, index: Term, each: Prover) -> Theorem:
        """The sum of f is at most `factor` times the mean."""
        inside = (integer(index), first <= index, index <= last)
        inner = context.assuming(*inside)
        inner = inner.add(solve(inner, index <= (n - 1) / 2))
        terms = closed(each(inner, f(index) <= factor * odd(index)), index, *inside)
        limits = [solve(context, integer(limit)) for limit in (first, last)]
        result = use(library("series-compare"), [f, odd, factor, first, last], [*limits, terms])
        return solve(context.add(result), result.conclusion.args[1])

    def one_term(context: Context, goal: Term) -> Theorem:
        ratio = context.add(instance(context, lemma(q_ratio), n, N0, N1, u, v, by=solve))
        bounded = next(f for f in reversed(ratio.facts) if f.op == "<=" and u in f.free)
        q_prime, limit = bounded.args[0].args[1], bounded.args[1]
        ratio = ratio.add(solve(context, ZERO < q_prime))
        return ratio.sign(goal, q_prime * (gap(bounded) + (1 + delta - limit)))

    def one_row(context: Context, goal: Term) -> Theorem:
        row = compared(context, goal.args[0].args[0], (1 + delta) * odd(u), v, one_term)
        return context.convert(goal, row)

    def prover(context: Context, goal: Term) -> Theorem:
        context = context.add(instance(context, lemma(threshold), n, N0, N1, delta, by=solve))
        return context.convert(goal, compared(context, both_odd.args[0], (1 + delta) * mean, u, one_row))

    hints = (2 * n - 1 + n**2 + n**2 / delta <= 2 * size for size in (N0, N1))
    return derived(claim, {n: 2, N0: 8, N1: 8, delta: 1}, *hints, *_SIZES, prover=prover, evidence=_evidence(forms))
