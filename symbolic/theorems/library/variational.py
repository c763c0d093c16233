"""Donsker and Varadhan's inequality for a mutual information."""

from symbolic.kernel.terms import fn, var
from symbolic.kernel.types import product
from symbolic.language.functions import exp, fst, snd
from symbolic.language.probability import dist, joint
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import MU, VX, VY, E, I, X, Y, c, independent, mu, o, pairing, v
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.divergence import APART, donsker_varadhan, information_as_divergence, product_law
from symbolic.theorems.library.subgaussian import TOGETHER, F

ENTRIES = Theorems()
_moment = MU.E(E(mu, fn(v, exp(F(X(o), Y(v))))))


@ENTRIES.state(
    "library/information-bounds-mean",
    "Donsker-Varadhan",
    "a mean is at most the information plus the log moment under the product of the laws",
    TOGETHER <= I(mu, X, Y) + c,
    [dist(mu), _moment <= exp(c)],
)
def information_bounds_mean(P: Argument) -> None:
    value, two, apart = var("x", product(VX, VY)), var("u", APART.type.parts[0]), independent(mu, mu)
    paired = fn(value, F(fst(value), snd(value)))
    P.calc(E(apart, fn(two, exp(paired(APART(two)))))).eq(_moment, unfold=joint).le(exp(c))
    general = P.apply(donsker_varadhan(mu=mu, nu=apart, X=pairing(X, Y), Y=APART, h=paired, c=c), by=product_law)
    P.show(P.claim.conclusion, by=[general, information_as_divergence])
