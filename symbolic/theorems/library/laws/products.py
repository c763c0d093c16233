"""Tensorisation: the divergences between two products of laws."""

from collections.abc import Sequence

from symbolic.kernel.terms import ZERO, Term, eq, fn, var
from symbolic.kernel.types import REAL, Type, arrow
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import log, maximum, sqrt
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import VX, VY, E, Pr, a, b
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.laws.notation import MASS, SPELLED, mass, sampled, word
from symbolic.theorems.library.laws.support import support

ENTRIES = Theorems(uses=[])
UNFOLDED = (*SPELLED, "Pr", "product_law")


class Factor:
    """Two laws on one space, each of a random variable under a weight of its own."""

    def __init__(self, number: int, points: Type, outcomes: Sequence[str]) -> None:
        self.mu, self.nu = (
            var(f"{name}{number}", arrow(Type(o), REAL)) for name, o in zip(("mu", "nu"), outcomes, strict=True)
        )
        self.X, self.Y = (
            var(f"{name}{number}", arrow(Type(o), points)) for name, o in zip("XY", outcomes, strict=True)
        )
        self.laws = sampled(self.mu, self.X), sampled(self.nu, self.Y)
        self.o = var(f"o{number}", Type(outcomes[0]))
        self.own, self.other = Pr(self.mu, self.X, self.X(self.o)), Pr(self.nu, self.Y, self.X(self.o))

    def mean(self, body: Term) -> Term:
        return E(self.mu, fn(self.o, body))

    def know_support(self, P: Argument) -> None:
        know_support(P, self.mu, self.X, self.nu, self.Y, self.o)


def know_support(P: Argument, mu: Term, X: Term, nu: Term, Y: Term, o: Term) -> None:
    """Where the law of X is absolutely continuous, each of its possible values is one of Y."""
    with P.assuming(ZERO < mu(o)):
        P.calc(0).lt(Pr(mu, X, X(o))).eq(mass(sampled(mu, X), X(o)), unfold=[*MASS, Pr])
        chain = P.calc(0).lt(mass(sampled(nu, Y), X(o)), by=support(mu=mu, nu=nu, X=X, Y=Y, y=X(o)))
        chain.eq(Pr(nu, Y, X(o)), unfold=[*MASS, Pr])


ONE, TWO = Factor(1, VX, "AB"), Factor(2, VY, "CD")
_PRODUCTS = [*map(WORDS["product_law"], ONE.laws, TWO.laws)]
_LAWS = [dist(weight) for factor in (ONE, TWO) for weight in (factor.mu, factor.nu)]
_FINITE = [*_LAWS, *(word("dominated", *factor.laws) for factor in (ONE, TWO))]
_own, _other = ONE.own * TWO.own, ONE.other * TWO.other
_POSSIBLE = ZERO < ONE.mu(ONE.o), ZERO < TWO.mu(TWO.o)


def _three(name: str) -> list[Term]:
    """The divergence of the products, and those of the factors."""
    return [word(name, *laws) for laws in (_PRODUCTS, ONE.laws, TWO.laws)]


def _mean(body: Term) -> Term:
    return ONE.mean(TWO.mean(body))


_kl, _chi2, _tv, _hellinger = map(_three, ("KL", "chi2", "TV", "hellinger2"))


@ENTRIES.state(
    "library/laws/kl-product",
    "Tensorisation",
    "the KL divergence adds over a product",
    eq(_kl[0], _kl[1] + _kl[2]),
    _FINITE,
)
def kl_product(P: Argument) -> None:
    ONE.know_support(P)
    TWO.know_support(P)
    apart = log(ONE.own / ONE.other) + log(TWO.own / TWO.other)
    with P.assuming(*_POSSIBLE):
        each = P.show(eq(log(_own / _other), apart))
    chain = P.calc(_kl[0]).eq(_mean(log(_own / _other)), unfold=UNFOLDED).eq(_mean(apart), by=each)
    chain.eq(_kl[1] + _kl[2], unfold=UNFOLDED)


@ENTRIES.state(
    "library/laws/chi2-product",
    "Tensorisation",
    "one plus the chi-squared divergence multiplies over a product",
    eq(_chi2[0], (1 + _chi2[1]) * (1 + _chi2[2]) - 1),
    _FINITE,
)
def chi2_product(P: Argument) -> None:
    ONE.know_support(P)
    TWO.know_support(P)
    apart = ONE.own / ONE.other * (TWO.own / TWO.other)
    chain = P.calc(_chi2[0]).eq(_mean(_own / _other) - 1, unfold=UNFOLDED).eq(_mean(apart) - 1)
    chain.eq(P.claim.conclusion.args[1], unfold=UNFOLDED)


@ENTRIES.state(
    "library/laws/hellinger-product",
    "Tensorisation",
    "the Hellinger affinity multiplies over a product",
    eq(_hellinger[0], 2 - 2 * (1 - _hellinger[1] / 2) * (1 - _hellinger[2] / 2)),
    _LAWS,
)
def hellinger_product(P: Argument) -> None:
    apart = sqrt(ONE.other / ONE.own) * sqrt(TWO.other / TWO.own)
    with P.assuming(*_POSSIBLE):
        each = P.show(eq(sqrt(_other / _own), apart))
    chain = P.calc(_hellinger[0]).eq(2 - 2 * _mean(sqrt(_other / _own)), unfold=UNFOLDED)
    chain.eq(2 - 2 * _mean(apart), by=each).eq(P.claim.conclusion.args[1], unfold=UNFOLDED)


@ENTRIES.state(
    "library/laws/tv-product",
    "Tensorisation",
    "the total variation is subadditive over a product",
    _tv[0] <= 1 - (1 - _tv[1]) * (1 - _tv[2]),
    _LAWS,
)
def tv_product(P: Argument) -> None:
    def excess(ratio: Term) -> Term:
        return maximum(0, 1 - ratio)

    ratios = ONE.other / ONE.own, TWO.other / TWO.own
    with P.assuming(ZERO <= a, ZERO <= b):
        scalar = P.show(excess(a * b) <= 1 - (1 - excess(a)) * (1 - excess(b)))
    apart = 1 - (1 - excess(ratios[0])) * (1 - excess(ratios[1]))
    with P.assuming(*_POSSIBLE):
        each = P.calc(excess(_other / _own)).eq(excess(ratios[0] * ratios[1])).le(apart, by=scalar)
    chain = P.calc(_tv[0]).eq(_mean(excess(_other / _own)), unfold=UNFOLDED).le(_mean(apart), by=each)
    chain.eq(P.claim.conclusion.args[1], unfold=UNFOLDED)
