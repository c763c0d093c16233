"""Remark 4: the algebra from the posterior odds (42) to the summands of (44)."""

from symbolic.kernel.terms import Term, eq, num
from symbolic.language.functions import both, log, reals
from symbolic.numerics.sympy_bridge import to_term
from symbolic.provers.entries import Built, Entries
from symbolic.theorems.derivations import gaussian
from symbolic.theorems.scalar_steps import step
from symbolic.theorems.subset import one_step
from symbolic.theorems.subset.one_step import GIVEN, NOTATION, K, U, density, eta, g0, g1, g_rest, mean, sigma, theta

ENTRIES = Entries()

theta_next, f0, f1 = reals("theta_next f0 f1")
_VARIABLES = (theta, theta_next, eta, sigma, K, g0, g1, g_rest)


def _energy(gradient: Term) -> Term:
    """(45), as printed."""
    return (theta_next - theta + eta * (K - 1) / K * g_rest + eta / K * gradient) ** 2 / (2 * sigma**2)


@ENTRIES.add(
    "subset/eq-42/step",
    "(42), algebra",
    "with equal priors, the posterior odds are the likelihood ratio",
    of="subset/eq-42",
    note="f0 and f1 are the densities of the trajectory under U = 0 and U = 1. The posteriors are Bayes' formula.",
)
def odds() -> Built:
    first, second = ((likelihood / 2) / (f0 / 2 + f1 / 2) for likelihood in (f0, f1))
    return step(eq(log(second / first), log(f1 / f0)), [f0 > 0, f1 > 0], {f0: num(1), f1: num(2)})


@ENTRIES.add(
    "subset/eq-45/energy",
    "(45)",
    "Y is the squared distance from the step's mean (32), over 2 sigma^2",
    of="subset/remark-4/y",
    note=NOTATION,
)
def energy() -> Built:
    forms, printed = {"Y": gaussian.energy()}, _energy((1 - U) * g0 + U * g1)
    conclusion = both(eq(printed, (theta_next - mean(U)) ** 2 / (2 * sigma**2)), eq(printed, to_term(forms["Y"])))
    return step(conclusion, GIVEN, one_step.witness(*_VARIABLES, U), evidence=one_step.derivations(forms))


@ENTRIES.add(
    "subset/eq-44/summand",
    "(44), one summand",
    "the log of the ratio of one step's Gaussian densities is Y_0 - Y_1",
    of="subset/eq-44",
    note=f"{NOTATION} It does not say which steps the sum in (44) may include.",
)
def summand() -> Built:
    forms, difference = {"Y_0 - Y_1": gaussian.log_likelihood_ratio()}, _energy(g0) - _energy(g1)
    ratio = density(mean(1), theta_next) / density(mean(0), theta_next)
    conclusion = both(eq(log(ratio), difference), eq(difference, to_term(forms["Y_0 - Y_1"])))
    return step(conclusion, GIVEN, one_step.witness(*_VARIABLES), evidence=one_step.derivations(forms))
