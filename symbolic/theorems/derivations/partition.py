"""Theorem III.1 of the sample-wise paper: how many partitions of N = n k points there are, and the KL that follows."""

from functools import cache

import sympy as sp

from symbolic.theorems.derivations.steps import telescope

n, k, d = sp.symbols("n k d", integer=True, positive=True)
i = sp.Symbol("i", integer=True, nonnegative=True)
N = n * k


def block_choices(blocks: sp.Expr) -> sp.Expr:
    """The ways to split n * blocks points into a sequence of blocks, choosing each from the points that are left."""
    return sp.Product(sp.binomial(n * blocks - n * i, n), (i, 0, blocks - 1))


def _partitions(blocks: sp.Expr) -> sp.Expr:
    return telescope(block_choices(blocks)) / sp.factorial(blocks)


@cache
def support_marginal() -> sp.Expr:
    """The number of partitions into k blocks of n."""
    return _partitions(k)


@cache
def support_given_sample() -> sp.Expr:
    """The number of those partitions that have a given block."""
    return _partitions(k - 1)


@cache
def support_ratio() -> sp.Expr:
    """The ratio of the two support sizes, C(N, n)/k, which equals C(N - 1, n - 1)."""
    return sp.combsimp(sp.powsimp(support_marginal() / support_given_sample()))


@cache
def kl() -> sp.Expr:
    """KL(Q_{W|S} || P_W) for a sample without duplicates: both laws are uniform, so every outcome has one log-ratio."""
    return sp.log(support_ratio())


def _ratio_with(falling: sp.Expr, n_factorial: sp.Expr) -> sp.Expr:
    """The support ratio with N (N - 1) ... (N - n + 1) and n! replaced."""
    ratio = support_ratio().rewrite(sp.factorial).replace(sp.factorial, lambda a: sp.factorial(sp.expand(a)))
    return ratio.xreplace({sp.factorial(N): falling * sp.factorial(N - n), sp.factorial(n): n_factorial})


@cache
def ratio_lower_bound() -> sp.Expr:
    """The support ratio with each of the n falling factors lowered to the least, and each factor of n! raised to n."""
    return _ratio_with(sp.product(N - (n - 1), (i, 1, n)), sp.product(n, (i, 1, n)))


@cache
def kl_lower_bound() -> sp.Expr:
    """The lower bound on the KL in the proof of Theorem III.1(a). Each base is at least 1, so the logarithm splits."""
    return sp.expand_log(sp.log(ratio_lower_bound()), force=True)


def _large_d(expression: sp.Expr) -> sp.Expr:
    """The line in d that the expression approaches when N = 2^d grows."""
    size = sp.Dummy("size", positive=True)
    in_size = sp.expand_log(expression.subs(k, size / n), force=True)
    slope = sp.limit(in_size / sp.log(size), size, sp.oo)
    intercept = sp.limit(in_size - slope * sp.log(size), size, sp.oo)
    return slope * d * sp.log(2) + sp.factor(intercept)


@cache
def kl_lower_bound_large_d() -> sp.Expr:
    """What the lower bound approaches for large d. The printed form is log n below it."""
    return _large_d(kl_lower_bound())


@cache
def kl_large_d() -> sp.Expr:
    """What the KL itself approaches for large d, where each falling factor is N (1 + o(1))."""
    return _large_d(sp.log(_ratio_with(sp.product(N, (i, 1, n)), sp.factorial(n))))
