"""Lemma 1 of the sample-wise paper: the parities Y1, Y2 of two groups of n bits, drawn from N0 zeros and N1 ones.

The forms need N0 + N1 >= 2n. The summands q and q' also need N0, N1 >= n, or a binomial's top can be negative.
"""

from functools import cache

import sympy as sp

from symbolic.theorems.derivations.steps import only, power_coefficient

n, N0, N1 = sp.symbols("n N0 N1", integer=True, positive=True)
u, v, m, i = sp.symbols("u v m i", integer=True, nonnegative=True)
delta = sp.Symbol("delta", positive=True)

_LAST = sp.floor((n - 1) / 2)


def group_probability(zeros: sp.Expr, ones: sp.Expr, drawn_ones: sp.Expr) -> sp.Expr:
    """The share of the groups of n bits that hold exactly `drawn_ones` ones."""
    return sp.binomial(ones, drawn_ones) * sp.binomial(zeros, n - drawn_ones) / sp.binomial(zeros + ones, n)


@cache
def q() -> sp.Expr:
    """The summand of (7): the first group has 2u + 1 ones, and the second, drawn from what is left, has 2v + 1."""
    first = 2 * u + 1
    return group_probability(N0, N1, first) * group_probability(N0 - (n - first), N1 - first, 2 * v + 1)


@cache
def q_prime() -> sp.Expr:
    """The summand of (8): the same event when the first group is put back."""
    return group_probability(N0, N1, 2 * u + 1) * group_probability(N0, N1, 2 * v + 1)


@cache
def q_ratio() -> sp.Expr:
    """q/q', in which the first group's factors cancel."""
    return q() / q_prime()


@cache
def mean() -> sp.Expr:
    """E Y1, summed over the odd numbers of ones."""
    return sp.Sum(group_probability(N0, N1, 2 * u + 1), (u, 0, _LAST))


@cache
def both_odd() -> sp.Expr:
    """(7): P(Y1 = Y2 = 1)."""
    return sp.Sum(q(), (v, 0, _LAST), (u, 0, _LAST))


@cache
def covariance() -> sp.Expr:
    """(6): Cov(Y1, Y2)."""
    return both_odd() - mean() ** 2


@cache
def gamma() -> sp.Expr:
    """The mean of (-1)^(number of ones) over m bits drawn without replacement.

    The signed count of the draws is the coefficient of t^m in (1 - t)^N1 (1 + t)^N0.
    """
    t = sp.Dummy("t")
    signed = power_coefficient(1 - t, t, N1, i) * power_coefficient(1 + t, t, N0, m - i)
    return sp.Sum(signed, (i, 0, m)) / sp.binomial(N0 + N1, m)


def all_odd(groups: int, mean_signs: list[sp.Expr]) -> sp.Expr:
    """E[Y1 ... Y_groups], where mean_signs[j] is the mean product of the signs of j + 1 groups.

    A parity is (1 - sign)/2, and by symmetry a product of signs has a mean that depends only on how many there are.
    """
    signs = sp.symbols(f"s:{groups}", cls=sp.Dummy)
    product = sp.Poly(sp.prod((1 - sign) / 2 for sign in signs), *signs)
    return sp.Add(*(weight * [1, *mean_signs][sum(powers)] for powers, weight in product.terms()))


def _gammas() -> list[sp.Expr]:
    return [gamma().subs(m, n), gamma().subs(m, 2 * n)]


@cache
def mean_by_gamma() -> sp.Expr:
    """E Y1 in terms of gamma_n."""
    return all_odd(1, _gammas())


@cache
def covariance_by_gamma() -> sp.Expr:
    """Cov(Y1, Y2) in terms of gamma_n and gamma_2n."""
    signs = list(sp.symbols("g:2", cls=sp.Dummy))
    return sp.expand(all_odd(2, signs) - all_odd(1, signs) ** 2).xreplace(dict(zip(signs, _gammas(), strict=True)))


@cache
def q_ratio_bound() -> sp.Expr:
    """An upper bound on q/q', for N0 + N1 > n^2 + 2n - 1.

    The fractions that hold u or v are at most 1. The other is a product of n rising factors, so it is at most
    (1 + e)^n with 1 + e its last factor, and that is at most 1/(1 - n e).
    """
    leading, _ = q_ratio().as_independent(u, v, as_Add=False)
    top, bottom = sp.fraction(leading)
    last_factor = (top.args[0] - (n - 1)) / (bottom.args[0] - (n - 1))
    return 1 / (1 - n * sp.cancel(last_factor - 1))


@cache
def sufficient_size() -> sp.Expr:
    """An explicit N': when N0 and N1 both reach it, the bound on q/q' is at most 1 + delta."""
    size = sp.Dummy("size", positive=True)
    return sp.ceiling(only(sp.solve(q_ratio_bound().subs({N0: size, N1: size}) - (1 + delta), size)))
