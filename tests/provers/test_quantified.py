"""Givens that hold for every t are used at the right t, degenerate cases included."""

import pytest

from symbolic.kernel.claims import Claim
from symbolic.kernel.terms import conjunction, eq, forall, implies
from symbolic.language.functions import absolute, exp, log, reals, sqrt
from symbolic.provers.context import Context
from symbolic.provers.scalar import quantified
from symbolic.system.budget import Stuck

m, s, d, c, t, u = reals("m s d c t u")
GAUSSIAN = forall(t, t * m - t**2 * s**2 / 2 <= d)
POSITIVE = forall(t, implies(0 < t, m <= d / t + t * s / 2))
GAMMA = forall(t, implies(conjunction([0 < t, t < 1 / c]), t * m - t**2 * s / (2 * (1 - c * t)) <= d))
TRUE = {
    "the variance may vanish": (absolute(m) <= sqrt(2 * s**2 * d), [GAUSSIAN]),
    "either weight may vanish": (m <= sqrt(2 * s * d), [0 <= s, 0 <= d, POSITIVE]),
    "a bounded range": (m <= sqrt(2 * s * d) + c * d, [0 < s, 0 < c, 0 <= d, GAMMA]),
    "any margin": (m <= d, [forall(t, implies(0 < t, m <= d + t))]),
    "a line": (eq(m, 0), [forall(t, t * m <= d)]),
    "a parabola": (m**2 <= s * d, [forall(t, 0 <= s * t**2 + 2 * m * t + d)]),
    "an exponential": (m * log(m / s) - m + s <= d, [0 < m, 0 < s, forall(t, t * m - s * (exp(t) - 1) <= d)]),
    "two quantifiers": (m**2 + s**2 <= 4 * d, [forall(u, forall(t, u * m + t * s - u**2 - t**2 <= d))]),
}
FALSE = {
    "a smaller constant": (m**2 <= d, [eq(s, 1), GAUSSIAN]),
    "a strict margin": (m < d, [forall(t, implies(0 < t, m <= d + t))]),
    "outside the guard": (0 <= m, [forall(t, implies(0 <= t, t * m <= 0))]),
}


def prove(conclusion, given):
    claim = Claim(conclusion, (m, s, d, c), tuple(given))
    return claim, quantified.solve(Context().assuming(*claim.hypotheses), claim.goal)


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_follows_from_the_givens_alone(name):
    claim, theorem = prove(*TRUE[name])
    assert theorem.conclusion is claim.goal
    assert theorem.hypotheses <= set(claim.hypotheses)


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_gets_no_proof(name):
    with pytest.raises(Stuck):
        prove(*FALSE[name])
