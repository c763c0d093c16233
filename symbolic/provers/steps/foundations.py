"""The library's lemmas that a step uses without their being named."""

from collections.abc import Container
from functools import cache

from symbolic.kernel.certificate import claim_hash, read_claim
from symbolic.kernel.claims import Claim
from symbolic.kernel.documents import load
from symbolic.kernel.replay import SHIPPED
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Checked, Proof, cite
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law

_ORDER = "sum difference negative times-left times-right quotient root exponential logarithm"
_NAMES = """
    indicator-range guarded-order guarded-equation sum-nonnegative size-positive weight-nonnegative mean-monotone
    mean-congruent mean-above mean-below mean-nonnegative probability-nonnegative probability-positive
    given-distribution joint-distribution product-distribution iid-distribution coin-distribution standard-distribution
    supersample-distribution risk-in-unit divergence-nonnegative divergence-table-nonnegative information-nonnegative
"""
FOUNDATIONS = [*(f"library/order/{name}" for name in _ORDER.split()), *(f"library/{name}" for name in _NAMES.split())]
"""Each is proved from those before it."""
_MONOTONE = ("library/order/", "library/guarded-", "library/mean-monotone", "library/mean-congruent")
"""These take a comparison apart. The others settle side conditions."""


def promised(id_: str, hash_: str, claim: Claim) -> Theorem:
    """A citation, made without a replay. The certificate that holds it gets a verdict only if that succeeds."""
    return cite(Checked(id_, hash_, claim, Proof("derivation"), "proved", ""))


@cache
def _shipped(id_: str) -> Lemma:
    data = load(SHIPPED / f"{id_}.json")["claim"]
    claim = read_claim(data)[0]
    return Lemma(promised(id_, claim_hash(data), claim), [variable.data for variable in claim.variables], id_)


def routine(usable: Container[str] = FOUNDATIONS) -> list[Lemma]:
    return [_shipped(id_) for id_ in FOUNDATIONS if id_ in usable and not id_.startswith(_MONOTONE)]


def argument_for(claim: Claim, usable: Container[str] = FOUNDATIONS) -> Argument:
    monotone = [_shipped(id_) for id_ in FOUNDATIONS if id_ in usable and id_.startswith(_MONOTONE)]
    return Argument(claim, routine(usable), [*monotone, law("sum-mono")])
