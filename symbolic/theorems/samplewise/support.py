"""The counting behind Theorem III.1(a), for every block size n and every number of blocks k."""

import sympy as sp

from symbolic.kernel.claims import Claim
from symbolic.kernel.terms import ZERO, Term, conjunction, eq
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import at_least, between, binomial, factorial, log, reals
from symbolic.language.writer import Document
from symbolic.numerics.sympy_bridge import to_term
from symbolic.provers.building import derived
from symbolic.provers.citing import library
from symbolic.provers.context import Context
from symbolic.provers.entries import Built, Entries
from symbolic.provers.scalar.auto import solve
from symbolic.provers.tactics import induction, instance
from symbolic.theorems import evidence
from symbolic.theorems.crosschecks import finite
from symbolic.theorems.crosschecks import partition as simulation
from symbolic.theorems.derivations import construction, partition

ENTRIES = Entries()
n, k, N = reals("n k N")
_OF = "samplewise/thm-III.1-a"
_SIZES = (at_least(n, 1), at_least(k, 1))
_SMALL, _LARGE = {partition.n: 2, partition.k: 4}, {partition.n: 16, partition.k: 16}


def _evidence(forms: dict[str, sp.Expr]) -> Document:
    share = 1 / partition.support_ratio()
    return {
        "derivation": evidence.derivation(forms),
        "values": [*evidence.values(forms, _SMALL), *evidence.values(forms, _LARGE)],
        "monte_carlo": [
            evidence.monte_carlo("share with a given block", share, _SMALL, simulation.has_given_block(2, 4))
        ],
    }


@ENTRIES.add(
    "samplewise/support-sizes",
    "proof of (a)",
    "the ratio of the two support sizes is C(N-1, n-1)",
    of=_OF,
    note="N = n*k. This is the algebra of the two printed counts. That they count the partitions is not proved here.",
)
def support_sizes() -> Built:
    forms = {"all partitions": partition.support_marginal(), "with a given block": partition.support_given_sample()}
    marginal, given_sample = map(to_term, forms.values())
    claim = Claim(eq(marginal / given_sample, binomial(n * k - 1, n - 1)), (n, k), _SIZES, (n, k))
    return derived(claim, {n: 2, k: 4}, evidence=_evidence(forms | {"ratio": partition.support_ratio()}))


@ENTRIES.add(
    "samplewise/kl-lower-bound",
    "proof of (a), line 3",
    "the lower bound on log C(N-1, n-1)",
    of=_OF,
    note="N = n*k. The logarithm is the KL divergence for a training set without duplicates.",
)
def kl_lower_bound() -> Built:
    forms = {"KL": partition.kl(), "lower bound": partition.kl_lower_bound()}
    claim = Claim(at_least(log(binomial(n * k - 1, n - 1)), to_term(forms["lower bound"])), (n, k), _SIZES, (n, k))

    def prover(context: Context, goal: Term) -> Theorem:
        falling = instance(context, library("falling-above-power"), n * k, n, n * k - n + 1, by=solve)
        rising = instance(context, library("factorial-below-power"), n, n, by=solve)
        for bound in (falling, rising):
            context = context.add(bound)
            sides = list(context.facts)[-1].args
            context = context.add(instance(context, library("log-monotone"), *sides, by=solve))
        return solve(context, goal)

    return derived(claim, {n: 2, k: 4}, prover=prover, evidence=_evidence(forms))


@ENTRIES.add(
    "samplewise/kl-lower-bound/expand", "proof of (a), line 4", "the logarithm, expanded", of=_OF, note="N = n*k."
)
def kl_lower_bound_expanded() -> Built:
    forms = {"ratio": partition.ratio_lower_bound(), "its logarithm": partition.kl_lower_bound()}
    ratio, expanded = map(to_term, forms.values())
    claim = Claim(eq(log(ratio), expanded), (n, k), _SIZES, (n, k))
    return derived(claim, {n: 2, k: 4}, evidence=_evidence(forms))


@ENTRIES.add(
    "samplewise/rho",
    "Theorem III.1, proof",
    "the formula for the chance of duplicates is at most n(n-1)/(2N)",
    of="samplewise/thm-III.1",
    note="So it can be made as small as needed. That the formula is that chance is not proved here.",
)
def rho() -> Built:
    distinct = factorial(N) / (factorial(N - n) * N**n)
    claim = Claim(between(0, 1 - distinct, n * (n - 1) / (2 * N)), (n, N), (between(1, n, N),), (n, N))

    def step(context: Context, goal: Term) -> Theorem:
        j = goal.args[1].args[1].args[0].args[0].args[0]
        before, after = (factorial(N) / (factorial(N - size) * N**size) for size in (j, j + 1))
        context = context.add(solve(context, conjunction([ZERO < before, eq(after, before * (1 - j / N))])))
        rest = 1 - before
        lower = context.sign(goal.args[0], rest + before * j / N + (before * (1 - j / N) - after))
        slack = (j * (j - 1) / (2 * N) - rest) + rest * j / N - (before * (1 - j / N) - after)
        return solve(context.add(lower, context.sign(goal.args[1], slack)), goal)

    forms, problem = {"rho": construction.rho()}, simulation.construction(2, 3)
    records = {
        "derivation": evidence.derivation(forms),
        "values": evidence.values(forms, _SMALL),
        "monte_carlo": [
            evidence.monte_carlo("rho", forms["rho"], _SMALL, finite.experiment(problem, finite.duplicates))
        ],
    }
    return derived(claim, {n: 2, N: 8}, prover=lambda c, goal: induction(c, n, 1, goal, solve, step), evidence=records)
