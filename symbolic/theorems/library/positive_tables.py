"""The divergence between two distributions that give every value a positive probability."""

from symbolic.kernel.terms import ZERO, Definition, Operand, Term, eq, fn, forall, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import absolute, between, both, exp, log, reals, sqrt, total
from symbolic.language.probability import dist
from symbolic.language.probability import divergence as D
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import KL, A, E, O, Pr, a, b, c, f, mu, o
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.convexity import jensen_root
from symbolic.theorems.library.divergence import table_law
from symbolic.theorems.library.means import weight_total
from symbolic.theorems.library.subgaussian import decoupling_table, hoeffding
from symbolic.theorems.library.sums import term_below_sum

ENTRIES = Theorems()
positive = Definition("positive", (mu,), both(dist(mu), forall(o, ZERO < mu(o))))
nu, other = var("nu", mu.type), var("other", mu.type)
x, y = reals("x y")


def mixture(weight: Operand, first: Term, second: Term) -> Term:
    """`weight` is that of the second table."""
    value = var("value", first.type.parts[0])
    return fn(value, (1 - weight) * first(value) + weight * second(value))


@ENTRIES.state("library/positive/distribution", "Positive table", "it is a distribution", dist(mu), [positive(mu)])
def positive_distribution(P: Argument) -> None:
    P.show(dist(mu), by=P.given(positive(mu)), unfold=positive)


@ENTRIES.state("library/positive/entry", "Positive table", "its entries are positive", ZERO < mu(o), [positive(mu)])
def positive_entry(P: Argument) -> None:
    P.show(ZERO < mu(o), by=P.given(positive(mu)), unfold=positive)


POSITIVE = (positive_distribution, positive_entry)


@ENTRIES.state("library/positive/same", "Divergence", "from itself it is 0", eq(D(mu, mu), 0), [positive(mu)])
def divergence_same(P: Argument) -> None:
    P.know(*POSITIVE)
    P.calc(D(mu, mu)).eq(total(o, mu(o) * log(mu(o) / mu(o))), unfold=D).eq(total(o, mu(o) * 0)).eq(0)


@ENTRIES.state(
    "library/positive/gibbs", "Divergence", "it is nonnegative", ZERO <= D(mu, nu), [positive(mu), positive(nu)]
)
def gibbs(P: Argument) -> None:
    P.know(*POSITIVE)
    tangent = P.show(1 - nu(o) / mu(o) <= log(mu(o) / nu(o)))
    each = P.calc(mu(o) - nu(o)).eq(mu(o) * (1 - nu(o) / mu(o))).le(mu(o) * log(mu(o) / nu(o)), by=tangent)
    chain = P.calc(0).eq(total(o, mu(o) - nu(o)), by=[weight_total(mu=mu), weight_total(mu=nu)])
    chain.le(total(o, mu(o) * log(mu(o) / nu(o))), by=each).eq(D(mu, nu), unfold=D)


@ENTRIES.state(
    "library/positive/pinsker",
    "Pinsker's inequality",
    "two means of a bounded function differ by at most its range times the root of half the divergence",
    absolute(E(mu, f) - E(nu, f)) <= (b - a) / sqrt(2) * sqrt(c),
    [positive(mu), positive(nu), forall(o, between(a, f(o), b)), D(mu, nu) <= c],
)
def pinsker_mean(P: Argument) -> None:
    P.know(*POSITIVE)
    sigma, kl = (b - a) / 2, KL(mu, fn(o, o), nu)
    P.apply(hoeffding(mu=nu, f=f, a=a, b=b, sigma=sigma))
    same = P.calc(kl).eq(E(mu, fn(o, log(Pr(mu, fn(o, o), o) / nu(o)))), unfold=KL)
    same.rewrite(table_law).eq(D(mu, nu), unfold=D)
    P.apply(gibbs(mu=mu, nu=nu))
    ordered = P.calc(a).le(f(o)).le(b)
    P.apply(ordered(o=o) if ordered.names else ordered)
    bound = P.apply(decoupling_table(mu=mu, q=nu, V=fn(o, o), h=f, sigma=sigma))
    with P.assuming(ZERO <= x, ZERO <= y):
        constant = P.show(eq(sqrt(2 * (x / 2) ** 2 * y), x / sqrt(2) * sqrt(y)))
    chain = P.calc(absolute(E(mu, f) - E(nu, f))).le(sqrt(2 * sigma**2 * kl), by=bound).rewrite(same)
    chain.eq((b - a) / sqrt(2) * sqrt(D(mu, nu)), by=constant).le((b - a) / sqrt(2) * sqrt(c))


@ENTRIES.state(
    "library/positive/blend",
    "Mixture",
    "a weighted mean of positive numbers is positive",
    ZERO < (1 - c) * a + c * b,
    [between(0, c, 1), ZERO < a, ZERO < b],
)
def blend_positive(P: Argument) -> None:
    P.show(ZERO < (1 - c) * a + c * b, cases=[a <= b])


MIXED = mixture(c, nu, other)


@ENTRIES.state(
    "library/positive/mixture",
    "Mixture",
    "a mixture of positive tables is one",
    positive(MIXED),
    [between(0, c, 1), positive(nu), positive(other)],
)
def mixture_positive(P: Argument) -> None:
    P.know(*POSITIVE)
    each = P.apply(blend_positive(a=nu(o), b=other(o), c=c))
    mass = P.calc(total(o, MIXED(o))).eq((1 - c) * total(o, nu(o)) + c * total(o, other(o))).rewrite(weight_total).eq(1)
    P.show(positive(MIXED), by=[P.show(ZERO <= MIXED(o), by=each), each, mass], unfold=[positive, dist])


@ENTRIES.state(
    "library/positive/mixture-divergence",
    "Mixture",
    "the divergence from a mixture, by those from its two components",
    D(mu, MIXED) <= -log((1 - c) * exp(-a) + c * exp(-b)),
    [between(0, c, 1), positive(mu), positive(nu), positive(other), D(mu, nu) <= a, D(mu, other) <= b],
)
def mixture_divergence(P: Argument) -> None:
    """Each component's share of the mixture is bounded by a tangent, taken at its weight in the bound."""
    P.know(*POSITIVE, blend_positive)
    first, second = (1 - c) * exp(-a), c * exp(-b)
    mass, m = first + second, MIXED(o)
    P.show(ZERO < mass, by=blend_positive)
    P.show(ZERO < m, by=blend_positive)
    line = P.show(1 + y <= exp(y))
    ratio, level, top, bottom, part = reals("ratio level top bottom part")
    with P.assuming(ZERO < ratio, ZERO < top, ZERO < bottom, ZERO < part):
        exponent = level + log(top / bottom) + log(ratio) - log(top / part)
        value = P.show(eq(exp(exponent), exp(level) * ratio * part / bottom))
        tangent = P.show(1 + exponent <= exp(level) * ratio * part / bottom, by=[value, line(y=exponent)])
    excess = 1 + log(mu(o) / m) + log(mass)
    left = first * (excess + a - log(mu(o) / nu(o))) + second * (excess + b - log(mu(o) / other(o)))
    parts = [
        P.show(excess + level - log(mu(o) / q(o)) <= exp(level) * mass * q(o) / m, by=at(part=q(o), level=level))
        for at in [tangent(ratio=mass, top=mu(o), bottom=m)]
        for q in (nu, other)
    ]
    right = first * (exp(a) * mass * nu(o) / m) + second * (exp(b) * mass * other(o) / m)
    each = P.calc(left).le(right, by=parts).eq(mass)
    mean = P.calc(E(mu, fn(o, left))).le(E(mu, fn(o, mass)), by=each).eq(mass)
    gap = D(mu, MIXED) + log(mass)
    slack = first * (a - D(mu, nu)) + second * (b - D(mu, other))
    spelled = P.show(eq(E(mu, fn(o, left)), mass + mass * gap + slack), unfold=D)
    one, two = (P.show(ZERO <= term) for term in slack.args)
    scaled = P.show(mass * gap <= 0, by=[mean, spelled, one, two])
    with P.assuming(ZERO < x, x * y <= 0):
        cancel = P.show(y <= 0)
    P.show(D(mu, MIXED) <= -log(mass), by=P.apply(cancel(x=mass, y=gap), by=scaled))


weights, tables = var("p", arrow(A, REAL)), var("K", arrow(A, O, REAL))
index, payoff = var("z", A), var("F", tables.type)
_MEAN = fn(o, total(index, weights(index) * tables(index, o)))


@ENTRIES.state(
    "library/positive/average",
    "Mixture",
    "a mean of positive tables is one",
    positive(_MEAN),
    [dist(weights), forall(index, positive(tables(index)))],
)
def average_positive(P: Argument) -> None:
    """The least entry in a column is not at hand, so the reciprocal of the sum of reciprocals stands for it."""
    P.know(*POSITIVE)
    reciprocals = total(index, 1 / tables(index, o))
    below = P.show(1 / tables(index, o) <= reciprocals, by=term_below_sum)
    with P.assuming(ZERO < x, 1 / x <= y):
        turned = P.show(both(ZERO < 1 / y, 1 / y <= x))
    least = P.apply(turned(x=tables(index, o), y=reciprocals), by=below)
    start = P.show(ZERO < 1 / reciprocals, by=least(z=index))
    each = P.calc(0).lt(1 / reciprocals, by=start).le(E(weights, fn(index, tables(index, o)))).eq(_MEAN(o))
    mass = P.calc(total(o, _MEAN(o))).eq(E(weights, fn(index, total(o, tables(index, o))))).rewrite(weight_total).eq(1)
    P.show(positive(_MEAN), by=[P.show(ZERO <= _MEAN(o), by=each), each, mass], unfold=[positive, dist])


def _over(body: Term) -> Term:
    return E(weights, fn(index, body))


@ENTRIES.state(
    "library/positive/decoupling",
    "Decoupling",
    "how far a bounded mean moves when a table is replaced by the mean table, by the divergence from any prior",
    _over(E(_MEAN, payoff(index)) - E(tables(index), payoff(index))) <= (b - a) / sqrt(2) * sqrt(c),
    [
        dist(weights),
        forall(index, positive(tables(index))),
        positive(nu),
        forall(index, forall(o, between(a, payoff(index, o), b))),
        _over(D(tables(index), nu)) <= c,
    ],
)
def decoupling_prior(P: Argument) -> None:
    P.know(*POSITIVE, gibbs)
    P.apply(average_positive(p=weights, K=tables))
    P.apply(positive_entry(mu=_MEAN, o=o))
    own, K = D(tables(index), _MEAN), tables(index)
    with P.assuming(ZERO < x, ZERO < y, ZERO < var("q")):
        logs = P.show(eq(log(x / var("q")), log(x / y) + log(y / var("q"))))
    split = P.show(eq(log(K(o) / nu(o)), log(K(o) / _MEAN(o)) + log(_MEAN(o) / nu(o))), by=logs)
    golden = P.calc(_over(D(K, nu))).eq(_over(total(o, K(o) * log(K(o) / nu(o)))), unfold=D).rewrite(split)
    golden.eq(_over(own) + D(_MEAN, nu), unfold=D)
    less = P.show(_over(own) <= c, by=[golden, gibbs(mu=_MEAN, nu=nu), P.given(_over(D(K, nu)) <= c)])
    P.calc(a).le(payoff(index, o)).le(b)
    width, moved = (b - a) / sqrt(2), E(_MEAN, payoff(index)) - E(K, payoff(index))
    P.show(ZERO <= width)
    each = P.show(moved <= width * sqrt(own), by=pinsker_mean(mu=K, nu=_MEAN, f=payoff(index), a=a, b=b, c=own))
    chain = P.calc(_over(moved)).le(_over(width * sqrt(own)), by=each).eq(width * _over(sqrt(own)))
    chain.le(width * sqrt(_over(own)), by=jensen_root).le(width * sqrt(c), by=less)
