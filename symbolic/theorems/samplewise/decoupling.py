"""Lemma 2, which the paper cites from Xu and Raginsky."""

from flint import fmpq

from symbolic.kernel.claims import Instance
from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import ONE, Term, fn, num, replace, var
from symbolic.kernel.types import product
from symbolic.language.functions import exp, fst, snd
from symbolic.language.probability import joint, numbers, subgaussian
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import MU, E, O, X, Y, independent, mu, o, sigma, t, v, x, y
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.subgaussian import GAUSSIAN, F, decoupling_information

ENTRIES = Theorems()
_two, _weight = var("u", product(O, O)), independent(mu, mu)
_apart = fn(_two, F(X(fst(_two)), Y(snd(_two))))
_condition, _mean = subgaussian(_weight, _apart, sigma), E(_weight, _apart)
_g = var("g", F.type)
_APART = "when X and Y are drawn independently, each with its law"
ENTRIES.abbreviate("decoupled_mean", f"The mean of g[X, Y] {_APART}.", replace(_mean, {F: _g}), _g)
ENTRIES.abbreviate(
    "decoupled_subgaussian", f"g[X, Y] is sigma-subgaussian {_APART}.", replace(_condition, {F: _g}), _g, sigma
)
_one_bit: dict[Term, Table] = {
    mu: (num(fmpq(1, 2)),) * 2,
    X: (0, 1),
    Y: (0, 1),
    F: (numbers([1, -1]), numbers([-1, 1])),
    sigma: ONE,
}


@ENTRIES.state(
    "samplewise/lemma-2",
    "Lemma 2",
    "a subgaussian function's mean is within sqrt(2 sigma^2 I) of its mean under the product law",
    example=Instance(_one_bit, {"O": 2, "'X": 2, "'Y": 2}),
    note="The product of the laws of X and Y is their law at two independent outcomes.",
)
def lemma_2(P: Argument) -> None:
    """
    for all type 'X, 'Y; random X in 'X; random Y in 'Y; table F in 'X -> 'Y -> Real; real sigma
    given finite
    given decoupled_subgaussian(F, sigma)
    abs(E(F[X, Y]) - decoupled_mean(F)) <= sqrt(2*sigma^2*I(X; Y))
    """
    centred = fn(x, fn(y, F(x, y) - _mean))
    moment = MU.E(E(mu, fn(v, exp(t * centred(X(o), Y(v))))))
    assumed = P.show(
        E(_weight, fn(_two, exp(t * (_apart(_two) - _mean)))) <= GAUSSIAN, P.given(_condition), subgaussian
    )
    P.show(moment <= GAUSSIAN, by=assumed(t=t), unfold=joint)
    P.apply(decoupling_information(mu=mu, X=X, Y=Y, F=centred, sigma=sigma))
