"""The Gaussian terms of one SGLD step in the random-subset paper.

The noise is isotropic, so log-densities and KLs add over coordinates. Each form is derived for one coordinate, and
holds in any dimension with squares read as squared norms. `g0` and `g1` are the gradients at the two candidates for
example J, `zeta` is g0 - g1, `g_rest` is the mean gradient of the other K - 1 examples in the batch, and `p` is the
estimate of P(U = 1) that the paper calls pi.
"""

from functools import cache

import sympy as sp

from symbolic.theorems.derivations.steps import only

mu, nu, theta, theta_next, g0, g1, g_rest, zeta, U, p = sp.symbols(
    "mu nu theta theta_next g0 g1 g_rest zeta U p", real=True
)
sigma, eta, L, w, y = sp.symbols("sigma eta L w y", positive=True)
x, r = sp.symbols("x r", nonnegative=True)
K = sp.Symbol("K", integer=True, positive=True)


def _density(point: sp.Expr, mean: sp.Expr) -> sp.Expr:
    return sp.exp(-((point - mean) ** 2) / (2 * sigma**2)) / (sigma * sp.sqrt(2 * sp.pi))


def _log_ratio(point: sp.Expr, mean: sp.Expr, other: sp.Expr) -> sp.Expr:
    return sp.expand(sp.expand_log(sp.log(_density(point, mean) / _density(point, other))))


@cache
def gaussian_kl() -> sp.Expr:
    """KL(N(mu, sigma^2) || N(nu, sigma^2)), by integrating over the points mu + sigma e."""
    e = sp.Dummy("e", real=True)
    point = mu + sigma * e
    integrand = _density(point, mu) * _log_ratio(point, mu, nu) * sp.diff(point, e)
    return sp.factor(sp.integrate(sp.expand(integrand), (e, -sp.oo, sp.oo)))


@cache
def mean() -> sp.Expr:
    """(32): the update (13) without its noise, when the bit U picks example J."""
    batch_gradient = ((K - 1) * g_rest + sp.interpolate([(0, g0), (1, g1)], U)) / K
    return theta - eta * batch_gradient


@cache
def prior_mean() -> sp.Expr:
    """(33): the mean of (32) over a bit that is 1 with probability p."""
    return sp.expand((1 - p) * mean_0() + p * mean_1())


@cache
def mean_0() -> sp.Expr:
    """(35)."""
    return mean().subs(U, 0)


@cache
def mean_1() -> sp.Expr:
    """(36)."""
    return mean().subs(U, 1)


def _kl(first: sp.Expr, second: sp.Expr) -> sp.Expr:
    return sp.factor(gaussian_kl().subs({mu: first, nu: second}).subs(g0, g1 + zeta))


@cache
def step_kl() -> sp.Expr:
    """(34): the KL from the step to the Gaussian prior."""
    return _kl(mean(), prior_mean())


@cache
def separation() -> sp.Expr:
    """The KL between the steps for U = 0 and U = 1. The symbol x stands for it."""
    return _kl(mean_0(), mean_1())


def _in_x(kl: sp.Expr) -> sp.Expr:
    return x * sp.factor(kl / separation())


@cache
def mixture_bound() -> sp.Expr:
    """(37), in x, U and p.

    By convexity, KL(P || sum c_i Q_i) <= sum v_i log(v_i / (c_i exp(-KL(P || Q_i)))) for any weights v. This is the
    value at the best weights.
    """
    v, first, second = sp.symbols("v first second", positive=True, cls=sp.Dummy)
    bound = v * sp.log(v / first) + (1 - v) * sp.log((1 - v) / second)
    best = only(sp.solve(sp.diff(bound, v), v))
    least = sp.simplify(sp.expand_log(bound.subs(v, best).replace(sp.log, lambda a: sp.log(sp.factor(a)))))
    return least.subs(
        {first: (1 - p) * sp.exp(-_in_x(_kl(mean(), mean_0()))), second: p * sp.exp(-_in_x(_kl(mean(), mean_1())))}
    )


def _in_r(expression: sp.Expr) -> sp.Expr:
    """The form in r = |U - p| that the expression takes both for U = 0 and for U = 1."""
    return only(sp.expand(expression.subs(U, bit).subs(p, estimate)) for bit, estimate in ((0, r), (1, 1 - r)))


@cache
def f() -> sp.Expr:
    """The summand of (14), in x and r."""
    return _in_r(_in_x(step_kl()))


@cache
def g() -> sp.Expr:
    """The summand of (16), in x and r."""
    return _in_r(mixture_bound())


@cache
def mixture_bound_compact() -> sp.Expr:
    """(38), in x, U and p. For a bit U and p in [0, 1], 1 - |U - p| is |1 - U - p|."""
    return g().subs(r, sp.Abs(U - p))


@cache
def energy() -> sp.Expr:
    """(45): Y_u at u = U, which is minus the log-density of theta_next, less the normaliser."""
    return -sp.expand_log(sp.log(_density(theta_next, mu) / _density(mu, mu))).subs(mu, mean())


@cache
def log_likelihood_ratio() -> sp.Expr:
    """One summand of (44): the log of the density of theta_next under U = 1 over that under U = 0."""
    return sp.factor(_log_ratio(theta_next, mu, nu).subs({mu: mean_1(), nu: mean_0()}))


@cache
def crossover_polynomial() -> sp.Expr:
    """The factor of f = g, at r = 1/2, that holds the crossing: a polynomial in the symbol `y` = exp(x/4)."""
    difference = (sp.exp(-g()) - sp.exp(-f())).subs(r, sp.Rational(1, 2)).subs(x, 4 * sp.log(y))
    _, factors = sp.factor_list(sp.numer(sp.together(difference)))
    return only(factor for factor, _ in factors if any(root > 1 for root in sp.real_roots(factor)))


@cache
def crossover_root() -> sp.Expr:
    """The real root of that polynomial, the tribonacci constant, in radicals."""
    return only(root for root in sp.roots(crossover_polynomial(), y) if root.is_real)


@cache
def crossover_x() -> sp.Expr:
    """The positive x at which f = g when p = 1/2."""
    return 4 * sp.log(crossover_root())


@cache
def crossover() -> sp.Expr:
    """The same point as a value of eta |zeta| / (sigma K): the paper's 2.21."""
    scaled = sp.Dummy("scaled", positive=True)
    return only(sp.solve(separation().subs(zeta, scaled * sigma * K / eta) - x, scaled)).subs(x, crossover_x())


@cache
def lipschitz_bound() -> sp.Expr:
    """(15) for one step, in r: sqrt(2) w times the root of (34), at the largest |zeta|, which is 2L."""
    return sp.sqrt(2) * w * sp.sqrt(f().subs(x, separation()).subs(zeta, 2 * L))


@cache
def reduced_bound() -> sp.Expr:
    """(40) for one step: (39) at the largest |xi|, which is 2L/K."""
    return w / (2 * sp.sqrt(2)) * sp.sqrt(eta**2 / sigma**2 * (2 * L / K) ** 2)


@cache
def dropped_gradient_bound() -> sp.Expr:
    """Proposition 2(i) for one step, with the subgaussian constant w/2 and a prior that leaves out example J."""
    kl = gaussian_kl().subs({mu: mean_0().subs(g0, L), nu: mean_0().subs(g0, 0)})
    return sp.sqrt(2 * (w / 2) ** 2 * sp.factor(kl))


def _threshold(rival: sp.Expr) -> sp.Expr:
    return only(sp.solve(lipschitz_bound() - rival, r)) ** 2


@cache
def threshold_8() -> sp.Expr:
    """The (U - p)^2 at which (15) equals (40)."""
    return _threshold(reduced_bound())


@cache
def threshold_16() -> sp.Expr:
    """The (U - p)^2 at which (15) equals the bound with the constant 1/2."""
    return _threshold(dropped_gradient_bound())
