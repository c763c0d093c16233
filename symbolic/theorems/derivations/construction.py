"""The risks and probabilities of the construction in Theorem III.1, on N = n k points, half of them of odd parity.

W is a uniform partition. Given W, the sample is n i.i.d. points, except that the mass of the samples without
duplicates is moved to the blocks of W. The forms need k >= 2 and an even N, and read 0^0 as 1.
"""

from collections.abc import Callable
from functools import cache

import sympy as sp

from symbolic.theorems.derivations import parity
from symbolic.theorems.derivations.partition import N, k, kl, n
from symbolic.theorems.derivations.steps import power_coefficient

m, a, b, i, j = sp.symbols("m a b i j", integer=True, nonnegative=True)

_QUARTER = sp.Rational(1, 4)


@cache
def rho() -> sp.Expr:
    """The probability of duplicates: all N^n samples, but for the n! orders of each set of n points."""
    return 1 - sp.binomial(N, n) * sp.factorial(n) / N**n


@cache
def mean_sign() -> sp.Expr:
    """c_m: the mean of (-1)^parity over sets of m points, from the generating function ((1 - t)(1 + t))^(N/2)."""
    t = sp.Dummy("t")
    return power_coefficient((1 - t) * (1 + t), t, N / 2, m) / sp.binomial(N, m)


@cache
def mutual_information() -> sp.Expr:
    """I(W; S), the mean of the KL, which is 0 for a sample with duplicates."""
    return (1 - rho()) * kl()


def _given_partition(independent: sp.Expr, distinct: sp.Expr, block: sp.Expr, duplicates: sp.Expr) -> sp.Expr:
    """A mean given W, from its values for i.i.d. points, for distinct points and for a uniform block of W."""
    return independent + (1 - duplicates) * (block - distinct)


def _mean(quantity: Callable[[sp.Expr, sp.Expr], sp.Expr]) -> sp.Expr:
    """The mean of a polynomial of degree at most 2 in the population risk and the empirical risk."""
    risk, empirical, duplicates, *signs = sp.symbols("risk empirical duplicates c1 c2", cls=sp.Dummy)

    def average(expression: sp.Expr, share: sp.Symbol, count: sp.Expr, one: sp.Expr, two: sp.Expr) -> sp.Expr:
        """Average over the share of ones among exchangeable bits, given E[B1] and E[B1 B2]."""
        moments = [1, one, (count * one + count * (count - 1) * two) / count**2]
        return sp.Add(*(weight * moments[power] for (power,), weight in sp.Poly(expression, share).terms()))

    two_losses = _given_partition(risk**2, risk * (risk * N - 1) / (N - 1), risk, duplicates)
    given_w = average(quantity(risk, empirical), empirical, n, risk, two_losses)
    result = sp.factor(average(given_w, risk, k, parity.all_odd(1, signs), parity.all_odd(2, signs)))
    values = {duplicates: rho(), signs[0]: mean_sign().subs(m, n), signs[1]: mean_sign().subs(m, 2 * n)}
    return result.xreplace(values)


@cache
def population_risk() -> sp.Expr:
    """E R."""
    return _mean(lambda risk, _: risk)


@cache
def empirical_risk() -> sp.Expr:
    """E r_S."""
    return _mean(lambda _, empirical: empirical)


@cache
def gap_squared() -> sp.Expr:
    """G2 = E (R - r_S)^2."""
    return _mean(lambda risk, empirical: (risk - empirical) ** 2)


@cache
def odd_blocks_law() -> sp.Expr:
    """The probability that exactly b blocks are odd.

    A block with sign s has t^parity = ((1 + t) + s (1 - t))/2. Multiply over the blocks, average (j signs have the
    mean product c_jn), and take the coefficient of t^b.
    """
    t = sp.Dummy("t")
    coefficient = sp.Sum(power_coefficient(1 - t, t, j, i) * power_coefficient(1 + t, t, k - j, b - i), (i, 0, b))
    return sp.Sum(sp.binomial(k, j) * mean_sign().subs(m, j * n) * coefficient, (j, 0, k)) / 2**k


@cache
def losses_law() -> sp.Expr:
    """The probability that exactly a of the n training losses are 1, when b blocks have loss 1."""
    risk = b / k
    independent = sp.binomial(n, a) * risk**a * (1 - risk) ** (n - a)
    distinct = parity.group_probability(n * (k - b), n * b, a)
    # For 0 <= a <= n, C(a, n) is the indicator of a = n, and C(n - a, n) that of a = 0.
    block = risk * sp.binomial(a, n) + (1 - risk) * sp.binomial(n - a, n)
    return _given_partition(independent, distinct, block, rho())


def _at_least_quarter(gap: sp.Expr) -> sp.Expr:
    """The indicator of gap >= 1/4, for a gap in [-1, 1]."""
    return 1 + sp.floor((gap - _QUARTER) / 2)


def _over_samples(function: Callable[[sp.Expr], sp.Expr]) -> sp.Expr:
    return sp.Sum(losses_law() * function(b / k - a / n), (a, 0, n))


def _over_runs(function: Callable[[sp.Expr], sp.Expr]) -> sp.Expr:
    return sp.Sum(odd_blocks_law() * _over_samples(function), (b, 0, k))


@cache
def gap_abs() -> sp.Expr:
    """E |R - r_S|."""
    return _over_runs(sp.Abs)


@cache
def one_sided() -> sp.Expr:
    """P(R - r_S >= 1/4), the event of Theorem III.1(d)."""
    return _over_runs(_at_least_quarter)


@cache
def two_sided() -> sp.Expr:
    """P(|R - r_S| >= 1/4)."""
    return _over_runs(lambda gap: _at_least_quarter(sp.Abs(gap)))


@cache
def one_sided_quarter_loss() -> sp.Expr:
    """P(R - r_S >= 1/4) when the loss is 1 on a quarter of the blocks, for k divisible by 4.

    Then R = 1/4, so the event is that no training loss is 1.
    """
    return losses_law().subs({a: 0, b: k * _QUARTER})
