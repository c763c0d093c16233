"""Two refutations by one step of SGLD with real iterates, on which the gap and the bounds have closed forms.

The examples are fair signs z, theta_0 is 0, and the loss is 1/2 - slope z theta, clipped to [0, 1]. The losses at z
and -z add up to 1, so the population risk is 1/2.
"""

from dataclasses import replace
from fractions import Fraction

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.terms import Term, num
from symbolic.language.functions import PI, erfc, exp, reals, sqrt
from symbolic.provers.entries import Built
from symbolic.provers.steps.statements import Theorems, counterexample
from symbolic.theorems.evidence import Record
from symbolic.theorems.subset import sgld_checks
from symbolic.theorems.subset.sgld_instances import rational, value_at

ENTRIES = Theorems()
slope, eta, sigma = reals("slope eta sigma")
_PROBLEM = (
    "The examples are fair signs z, theta_0 = 0, T = 1, and the loss is 1/2 - slope z theta, clipped to [0, 1]. The "
    "kernel checks the comparison of the two closed forms. It does not check that they are the gap and the bound, "
    "which takes for granted that Pr(eps < c) = erfc(-c/sqrt(2))/2 and E max(0, c + eps) = c Pr(eps < c) + "
    "exp(-c^2/2)/sqrt(2 pi) for a standard Gaussian eps."
)


def _below(level: Term) -> Term:
    return erfc(-level / sqrt(2)) / 2


def _positive_part(centre: Term, scale: Term) -> Term:
    return centre * _below(centre / scale) + scale * exp(-((centre / scale) ** 2) / 2) / sqrt(2 * PI)


_HALF, _DRIFT, _NOISE = num(1) / 2, eta * slope**2, slope * sigma
_GAP_IF_ALIKE = _positive_part(_DRIFT + _HALF, _NOISE) - _positive_part(_DRIFT - _HALF, _NOISE) - _HALF
"""The gap when all the examples in the sample are equal."""


def _refuted(conclusion: Term, at: sgld_checks.Point, records: list[Record]) -> Built:
    variables = (slope, eta, sigma)
    claim = Claim(conclusion, variables, tuple(variable > 0 for variable in variables))
    built = counterexample(claim, Instance({variable: rational(at[variable.data]) for variable in variables}))
    return replace(built, evidence={"monte_carlo": records})


@ENTRIES.add(
    "subset/eq-39",
    "(39), closed forms on one example",
    "an inequality about erfc: our closed form of the gap is at most our closed form of (39)",
    note=f"N = K = 2. Half of the time the examples are equal and xi = 0; otherwise the gap is 0 and |xi| = slope. "
    f"{_PROBLEM} The paper quotes (39) from its reference [3], which was not checked.",
)
def earlier_bound() -> Built:
    gap, bound = _GAP_IF_ALIKE / 2, 1 / (2 * sqrt(2)) * (eta * slope / sigma) / 2
    at = {"slope": Fraction(10), "eta": Fraction(1, 50), "sigma": Fraction(1)}
    records = [
        sgld_checks.clipped_gap(value_at(gap, at), at, 2),
        sgld_checks.printed_incoherence(value_at(bound, at), at),
    ]
    return _refuted(gap <= bound, at, records)


@ENTRIES.add(
    "subset/remark-4/literal",
    "Remark 4 read literally, closed forms on one example",
    "an inequality about erfc: with step t in the sum, our closed form of the gap is at most that of (14) and (16)",
    of="subset/remark-4",
    note="N = K = 1, phi is 1 on the positive numbers and 0 elsewhere, and theta_1 is averaged inside the root. Half "
    "of the time the two candidates are equal, and f = g = 0. Otherwise f = g = 2 (eta slope/sigma)^2 if the estimate "
    f"is wrong, and 0 if it is right. (41) shows that the paper means the steps before t. {_PROBLEM}",
)
def literal_estimate() -> Built:
    signal = eta * slope / sigma
    bound = sqrt(2) * sqrt(2 * signal**2 * _below(-signal)) / 2
    at = {"slope": Fraction(1), "eta": Fraction(1, 4), "sigma": Fraction(1, 12)}
    noisier = at | {"sigma": Fraction(1, 3)}  # at the witness, a wrong estimate is too rare to count well
    records = [
        sgld_checks.clipped_gap(value_at(_GAP_IF_ALIKE, at), at, 1),
        sgld_checks.looking_ahead(value_at(bound, noisier), noisier),
    ]
    return _refuted(_GAP_IF_ALIKE <= bound, at, records)
