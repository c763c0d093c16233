"""Corollary 1: from (14) to (15), and how (15) compares with the earlier bounds."""

import sympy as sp

from symbolic.kernel.terms import Term, conjunction, eq, implies, num
from symbolic.language.functions import absolute, both, reals, sqrt
from symbolic.numerics.sympy_bridge import to_term
from symbolic.provers.entries import Built, Entries
from symbolic.theorems import evidence
from symbolic.theorems.derivations import gaussian
from symbolic.theorems.scalar_steps import exactly_when, step
from symbolic.theorems.subset import one_step
from symbolic.theorems.subset.one_step import GIVEN, K, U, eta, p, sigma

ENTRIES = Entries()

L, w, zeta, r, S, c = reals("L w zeta r S c")
_COMPARED = (
    "This compares the two integrands for one draw of the batches. w is b - a, S is the sum of eta^2/sigma^2 over the "
    "steps that use the example, and c is the mean of E(U - pi)^2 with those weights. So the threshold at every step "
    "is enough, though it is not met at an example's first use, where pi = 1/2 and (U - pi)^2 = 1/4."
)


@ENTRIES.add(
    "subset/eq-15/step",
    "(14) to (15)",
    "if |zeta| <= 2L, one step's term in (14) is at most its term in (15)",
    of="subset/cor-1",
    note="w is b - a and r is |U - pi|. The second comparison is between the summands, with the constants taken under "
    "the root, so it can be summed and averaged. Our copy has a plus sign after each constant; we read a product.",
)
def lipschitz() -> Built:
    forms = {"summand": gaussian.f().subs(gaussian.x, gaussian.separation()), "bound": gaussian.lipschitz_bound()}
    summand, constant, printed = to_term(forms["summand"]), 2 * L * w / K, eta**2 / sigma**2 * r**2
    conclusion = both(
        sqrt(2) * w * sqrt(summand) <= constant * sqrt(printed), 2 * w**2 * summand <= constant**2 * printed
    )
    values = one_step.witness(eta, sigma, K, L, w) | {zeta: num(3), r: num(3) / 4}
    return step(conclusion, [*GIVEN, absolute(zeta) <= 2 * L, w >= 0], values, evidence=one_step.derivations(forms))


def _over_steps(form: sp.Expr) -> Term:
    """A bound for one step, with the sums over all steps in its place."""
    total, weighted = sp.symbols("S c", positive=True)
    return to_term(form.subs({gaussian.eta: gaussian.sigma * sp.sqrt(total), gaussian.r: sp.sqrt(weighted)}))


@ENTRIES.add(
    "subset/eq-40/constant",
    "(39) to (40)",
    "with |xi| = 2L/K, the constant of (39) becomes that of (40)",
    of="subset/eq-40",
    note="w is b - a, and S is the sum of eta^2/sigma^2 over the steps that use the example.",
)
def constant() -> Built:
    forms, printed = {"bound": gaussian.reduced_bound()}, L * w / (sqrt(2) * K) * sqrt(S)
    substituted = w / (2 * sqrt(2)) * sqrt(S * (2 * L / K) ** 2)
    conclusion = both(eq(substituted, printed), eq(printed, _over_steps(forms["bound"])))
    values = one_step.witness(K, L, w) | {S: num(1)}
    return step(conclusion, [K >= 1, L >= 0, S >= 0], values, evidence=one_step.derivations(forms))


def _threshold(rival: sp.Expr, threshold: sp.Expr) -> Built:
    forms = {"(15)": gaussian.lipschitz_bound(), "earlier bound": rival, "threshold": threshold}
    ours, theirs, limit = map(_over_steps, forms.values())
    conclusion = both(exactly_when(ours <= theirs, c <= limit), implies(c < limit, ours < theirs))
    values = one_step.witness(K, L, w) | {S: num(1), c: num(1) / 4}
    return step(conclusion, [K >= 1, L > 0, w > 0, S > 0, c >= 0], values, evidence=one_step.derivations(forms))


@ENTRIES.add(
    "subset/threshold-8",
    "after (15)",
    "for one draw of the batches, the term of (15) is at most that of (40) exactly when c <= 1/8",
    of="subset/cor-1",
    note=_COMPARED,
)
def threshold_8() -> Built:
    return _threshold(gaussian.reduced_bound(), gaussian.threshold_8())


@ENTRIES.add(
    "subset/threshold-16",
    "after (15)",
    "for one draw of the batches, the term of (15) is at most that of a bound with the constant L w / "
    "(2K) exactly when c <= 1/16",
    of="subset/cor-1",
    note=f"{_COMPARED} The paper does not print the bound that it cites here, and we have not checked that source: the "
    "constant is derived from Proposition 2(i), with a prior that leaves out the example.",
)
def threshold_16() -> Built:
    return _threshold(gaussian.dropped_gradient_bound(), gaussian.threshold_16())


@ENTRIES.add(
    "subset/threshold-8/first-use",
    "after (15)",
    "while pi = 1/2, (U - pi)^2 is 1/4, which is above both thresholds",
    of="subset/threshold-16",
    note="p is the paper's pi. The paper expects the thresholds to be met only after some iterations.",
)
def first_use() -> Built:
    forms = {"against (40)": gaussian.threshold_8(), "against the constant 1/2": gaussian.threshold_16()}
    error, half = (U - p) ** 2, num(1) / 2
    conclusion = conjunction([eq(error, num(1) / 4), *(to_term(form) < error for form in forms.values())])
    records = {"derivation": evidence.derivation(forms)}
    return step(conclusion, [eq(U * (1 - U), 0), eq(p, half)], {U: 1, p: half}, evidence=records)
