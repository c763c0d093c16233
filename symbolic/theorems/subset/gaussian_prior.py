"""Proposition 6: the means of one step, and its KL divergence (34) from the Gaussian prior."""

import sympy as sp

from symbolic.kernel.claims import Claim
from symbolic.kernel.logic import assume, at_types, generalize, law, use
from symbolic.kernel.terms import Term, conjunction, eq, fn, forall, replace, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import log, reals
from symbolic.language.writer import Document
from symbolic.numerics.sympy_bridge import to_sympy, to_term
from symbolic.provers.context import Context
from symbolic.provers.entries import Built, Entries
from symbolic.provers.scalar.auto import solve
from symbolic.provers.scalar.radicals import reversed_equation
from symbolic.provers.tactics import for_all, substituted
from symbolic.theorems import evidence
from symbolic.theorems.crosschecks.gaussian import gaussian_prior
from symbolic.theorems.derivations import gaussian
from symbolic.theorems.scalar_steps import concluded, step
from symbolic.theorems.subset import one_step
from symbolic.theorems.subset.one_step import GIVEN, NOTATION, K, U, eta, g0, g1, g_rest, mean, p, sigma, theta

ENTRIES = Entries()

_VARIABLES = (theta, eta, sigma, K, g0, g1, g_rest, U, p)
mu, nu, m, z, a, b, c = reals("mu nu m z a b c")
density = var("density", arrow(REAL, arrow(REAL, REAL)))
expectation = var("expectation", arrow(arrow(REAL, REAL), REAL))
_MEANS = (eq(mu, mean(U)), eq(nu, mean(p)))
_DENSITY = forall(m, forall(z, eq(density(m, z), one_step.density(m, z))))
_MOMENTS = forall(
    a, forall(b, forall(c, eq(expectation(fn(z, a * z**2 + b * z + c)), a * (mu**2 + sigma**2) + b * mu + c)))
)
_LOG_RATIO = log(density(mu, z) / density(nu, z))


def _evidence() -> Document:
    kl = gaussian.step_kl()
    simulation = evidence.monte_carlo("KL", kl, one_step.example(kl), gaussian_prior(*one_step.SIMULATED))
    records = one_step.derivations({"mu": gaussian.mean(), "nu": gaussian.prior_mean(), "KL": kl})
    return records | {"monte_carlo": [simulation]}


@ENTRIES.add(
    "subset/eq-32-33/means",
    "(32), (33)",
    "the two means are the update and its average over U, and differ by (U - p) eta zeta / K",
    of="subset/prop-6",
    note=NOTATION,
)
def means() -> Built:
    forms = {"mu": gaussian.mean(), "nu": gaussian.prior_mean()}
    parts = [eq(mean(weight), to_term(form)) for weight, form in zip((U, p), forms.values(), strict=True)]
    parts.append(eq(mean(U) - mean(p), (U - p) * eta * (g0 - g1) / K))
    values = one_step.witness(theta, eta, K, g0, g1, g_rest, U, p)
    return step(conjunction(parts), [K >= 1], values, evidence=one_step.derivations(forms))


@ENTRIES.add(
    "subset/eq-34/algebra",
    "(34), algebra",
    "the squared distance between the means (32) and (33), over 2 sigma^2, is the right side of (34)",
    of="subset/eq-34",
    note=f"{NOTATION} That the left side is a KL divergence is the subject of subset/eq-34.",
)
def algebra() -> Built:
    distance = to_term(gaussian.gaussian_kl(), {gaussian.mu: mean(U), gaussian.nu: mean(p)})
    conclusion = eq(distance, one_step.translated(gaussian.step_kl()))
    return step(conclusion, GIVEN, one_step.witness(*_VARIABLES), evidence=_evidence())


def _by_density(context: Context, goal: Term) -> Theorem:
    """Prove a formula about the two densities at one point, by writing them out."""
    (point,) = goal.free - {density, mu, nu, sigma}
    first, second = (use(assume(_DENSITY), [centre, point]) for centre in (mu, nu))
    for equation in (first, second):
        named, written = equation.conclusion.args
        if (rest := replace(goal, {named: written})) is not goal:
            pattern = fn(m, replace(goal, {named: m}))
            return substituted(_by_density(context, rest), reversed_equation(equation), pattern)
    return solve(context, goal)


def _mean_log_ratio(context: Context) -> Theorem:
    """The log-ratio is a polynomial in the point, so the moments give its expectation."""
    ratio = to_sympy(one_step.density(mu, z) / one_step.density(nu, z), [gaussian.sigma])
    form = sp.expand(sp.expand_log(sp.log(ratio)))
    coefficients = [to_term(sp.factor(form.coeff(to_sympy(z), k))) for k in (2, 1, 0)]
    moments = use(assume(_MOMENTS), coefficients)
    polynomial, value = moments.conclusion.args[0].args[1], moments.conclusion.args[1]
    pointwise = generalize(z, _by_density(context, eq(polynomial(z), _LOG_RATIO)))
    extensional = at_types(law("extensional"), {"'A": REAL, "'B": REAL})
    h = var("h", polynomial.type)
    same = use(extensional, [polynomial, fn(z, _LOG_RATIO)], [pointwise])
    return substituted(moments, same, fn(h, eq(expectation(h), value)))


@ENTRIES.add(
    "subset/eq-34",
    "(34), in one coordinate",
    "the KL divergence of one step from the Gaussian prior",
    of="subset/prop-6",
    note=f"{NOTATION} The kernel has no integrals, so two facts about Gaussians are assumed: the density with mean m "
    "at z, and the expectation of every quadratic under the step's law. Our copy has sigma_t for the variance, and "
    "sigma for sigma_t on the right.",
)
def kl() -> Built:
    right, h = one_step.translated(gaussian.step_kl()), var("h", arrow(REAL, REAL))
    left = expectation(fn(z, _LOG_RATIO))
    claim = Claim(
        eq(left, right),
        (*_VARIABLES, mu, nu, density, expectation),
        (*GIVEN, *_MEANS),
        assumes={"gaussian-density": _DENSITY, "gaussian-moments": _MOMENTS},
    )
    context = Context().assuming(*GIVEN)
    domain = [for_all(context, f, _by_density) if density in f.free else solve(context, f) for f in claim.domain]
    by_moments = _mean_log_ratio(context)
    closed_form = solve(context.assuming(*_MEANS), eq(by_moments.conclusion.args[1], right))
    result = substituted(by_moments, closed_form, fn(m, eq(left, m)))
    values = one_step.witness(*_VARIABLES)
    values |= {x: replace(mean(weight), values) for x, weight in ((mu, U), (nu, p))}
    values[density] = replace(fn(m, fn(z, one_step.density(m, z))), values)
    values[expectation] = replace(fn(h, (h(mu + sigma) + h(mu - sigma)) / 2), values)
    return concluded(claim, values, [*domain, result], _evidence())
