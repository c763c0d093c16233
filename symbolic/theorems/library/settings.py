"""The weights of a learning problem are distributions, and the means under them."""

from symbolic.kernel.terms import ZERO, eq, fn, forall, num, var
from symbolic.kernel.types import BOOL, REAL, arrow, product
from symbolic.language.functions import between, fst, pair, snd, total
from symbolic.language.probability import (
    LAWS,
    STANDARD,
    SUPERSAMPLE,
    N,
    Z,
    dist,
    i,
    iid,
    joint,
    loss,
    loss_in,
    p,
    risk,
    s,
    w,
    z,
)
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.notation import MU, A, E, O, a, b, f, mu, o, prod, r
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.means import weight_total
from symbolic.theorems.library.products import product_nonnegative, product_of_ones

ENTRIES = Theorems(before="library/joint-distribution")
K, _two = var("K", arrow(O, A, REAL)), var("u", product(O, A))
_joint, _rows = joint(mu, K), forall(o, dist(K(o)))
_F = var("F", arrow(_two.type, REAL))


@ENTRIES.state(
    "library/joint-mean",
    "Two draws",
    "the mean over the second, and then over the first",
    eq(E(_joint, _F), MU.E(E(K(o), fn(r, _F(pair(o, r)))))),
)
def joint_mean(P: Argument) -> None:
    P.show(P.claim.conclusion, unfold=joint)


@ENTRIES.state(
    "library/joint-marginal",
    "Two draws",
    "the first keeps its law",
    eq(E(_joint, fn(_two, f(fst(_two)))), E(mu, f)),
    [_rows],
)
def joint_marginal(P: Argument) -> None:
    P.calc(E(_joint, fn(_two, f(fst(_two))))).eq(MU.E(f(o) * total(r, K(o, r))), unfold=joint).eq(
        E(mu, f), by=weight_total
    )


@ENTRIES.state(
    "library/joint-distribution", "Two draws", "their weight is a distribution", dist(_joint), [dist(mu), _rows]
)
def joint_distribution(P: Argument) -> None:
    signs = P.calc(0).le(mu(fst(_two)) * K(fst(_two), snd(_two))).eq(_joint(_two), unfold=joint)
    mass = P.calc(total(_two, _joint(_two))).eq(E(_joint, fn(_two, 1))).eq(MU.E(1), by=joint_marginal).eq(1)
    P.show(dist(_joint), by=[signs, mass], unfold=dist)


_laws = var("K", arrow(N, Z, REAL))
_product = fn(s, prod(i, _laws(i, s(i))))


@ENTRIES.state(
    "library/product-distribution",
    "Independent draws",
    "their weight is a distribution",
    dist(_product),
    [forall(i, dist(_laws(i)))],
)
def product_distribution(P: Argument) -> None:
    signs = P.show(ZERO <= _product(s), by=product_nonnegative)
    mass = (
        P.calc(total(s, _product(s)))
        .eq(prod(i, total(z, _laws(i, z))), by=law("prod-sum")(K=_laws))
        .eq(prod(i, 1), by=weight_total)
        .eq(1, by=product_of_ones)
    )
    P.show(dist(_product), by=[signs, mass], unfold=dist)


@ENTRIES.state("library/iid-distribution", "Sample", "its weight is a distribution", dist(fn(s, iid(p, s))), [dist(p)])
def iid_distribution(P: Argument) -> None:
    P.show(P.claim.conclusion, unfold=iid)


_coin = fn(var("b", BOOL), num(1) / 2)


@ENTRIES.state("library/coin-distribution", "Fair bit", "its weight is a distribution", dist(_coin))
def coin_distribution(P: Argument) -> None:
    P.show(dist(_coin), unfold=dist)


@ENTRIES.state(
    "library/standard-distribution", "Standard setting", "its weight is a distribution", dist(STANDARD.weight), LAWS
)
def standard_distribution(P: Argument) -> None:
    P.show(P.claim.conclusion, unfold="standard")


@ENTRIES.state(
    "library/supersample-distribution", "Supersample", "its weight is a distribution", dist(SUPERSAMPLE.weight), LAWS
)
def supersample_distribution(P: Argument) -> None:
    P.show(P.claim.conclusion, unfold="supersample")


@ENTRIES.state(
    "library/risk-range",
    "Risk",
    "it lies in the range of the loss",
    between(a, risk(p, loss, w), b),
    [dist(p), loss_in(a, b)],
)
def risk_range(P: Argument) -> None:
    P.show(P.claim.conclusion, by=P.show(between(a, E(p, loss(w)), b)), unfold=risk)


@ENTRIES.state(
    "library/risk-in-unit",
    "Risk",
    "it lies in [0, 1] with the loss",
    between(0, risk(p, loss, w), 1),
    [dist(p), loss_in(0, 1)],
)
def risk_in_unit(P: Argument) -> None:
    P.apply(risk_range(p=p, loss=loss, w=w, a=0, b=1))
