import pytest

from symbolic.kernel.verdicts import Proof, judge
from symbolic.language.reading import read_claim
from symbolic.provers.moves.table import SHORT
from symbolic.settling.contradictions import by_denial
from symbolic.system.budget import Stuck, counted


def verdict(givens):
    claim = read_claim("1 <= 0", givens.split(" ;; "))
    with counted(20):
        return judge(claim, Proof("contradiction", [by_denial(claim, SHORT)]))


@pytest.mark.parametrize(
    "givens",
    [
        "E(X) = 2 ;; E(X^2) <= 1",
        "E(X) = 1 ;; forall t: E(exp(t*X)) <= exp(t^2/2)",
        "random X ;; X >= 0 ;; E(X) <= 1 ;; Pr(X >= 4) >= 1/2",
        "function f ;; convex(f) ;; f(0) = 0 ;; f(2) = 0 ;; f(1) > 0",
        "random U ;; U ~ Rademacher ;; subgaussian(U, 1/2)",
        "random X ;; X ~ Bernoulli(1/2) ;; E(X) = 1/3",
    ],
)
def test_one_given_is_denied_by_the_others(givens):
    assert verdict(givens) == "vacuous"


@pytest.mark.parametrize("givens", ["E(X) = 1 ;; E(X^2) <= 1", "random U ;; U ~ Rademacher ;; subgaussian(U, 1)"])
def test_givens_that_are_only_just_met_have_no_contradiction(givens):
    with pytest.raises(Stuck):
        verdict(givens)
