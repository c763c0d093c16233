"""The empirical generalization error, and Proposition 3. The paper's U is the supersample's `J`."""

from symbolic.kernel.terms import fn, negation
from symbolic.language.functions import absolute, sqrt
from symbolic.language.probability import SUPERSAMPLE, average, i, loss
from symbolic.provers.moves.written import settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import a, b
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.supersample import J, T, W, same_gap
from symbolic.theorems.library.supersample_gap import (
    GAP,
    gap_by_differences,
    gap_by_positions,
)
from symbolic.theorems.subset.examples import example

ENTRIES = Theorems()
E, I, o = SUPERSAMPLE.E, SUPERSAMPLE.I, SUPERSAMPLE.outcome
ERROR = loss(W, T(i, negation(J(i)))) - loss(W, T(i, J(i)))
"""The loss on the unused example of pair i, less that on the one that was trained on."""
_INFORMATION = I(W, J(i), given=T(i))
_ROOT = sqrt(2 * (b - a) ** 2 * E(_INFORMATION))
_OF = "subset/prop-3"


@ENTRIES.state(
    "subset/gen-equals-empirical",
    "Section I",
    "the empirical generalization error has the same mean as the generalization error",
    example=example(GAP),
)
def same_mean(P: Argument) -> None:
    """
    given setting standard with any loss
    E~(sum(loss(W, T[i, not J[i]]) - loss(W, T[i, J[i]]), i, 1, n)/n) = E(R - r_S)
    """
    P.show(P.claim.conclusion, by=gap_by_differences)


@ENTRIES.state(
    "subset/eq-9",
    "(9)",
    "the mean empirical error, pair by pair",
    example=example(GAP),
    of=_OF,
    note="This is also (29).",
)
def by_pairs(P: Argument) -> None:
    """
    given setting supersample with any loss
    E(sum(loss(W, T[i, not J[i]]) - loss(W, T[i, J[i]]), i, 1, n)/n)
        = sum(E(loss(W, T[i, not J[i]]) - loss(W, T[i, J[i]])), i, 1, n)/n
    """
    P.show(P.claim.conclusion)


@ENTRIES.state(
    "subset/eq-8",
    "(8)",
    "the mean error on one pair, by the conditional information in its bit",
    example=example(GAP, _ROOT),
    of=_OF,
    note="This is also (28).",
)
def one_pair(P: Argument) -> None:
    """
    for all real a, b; element i in N
    given setting supersample with any loss
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    abs(E(loss(W, T[i, not J[i]]) - loss(W, T[i, J[i]]))) <= sqrt(2*(b - a)^2*I(W; J[i] | T[i]))
    """
    settle(P, P.claim.conclusion)


@ENTRIES.state(
    _OF,
    "Proposition 3",
    "the expected error, by the conditional information in each bit",
    example=example(GAP, a, b),
    note="The paper's condition of absolute continuity always holds on finite alphabets, so it is not a given.",
)
def prop_3(P: Argument) -> None:
    """
    for all real a, b
    given setting supersample with any loss
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    abs(E(R - r_S)) <= sum(sqrt(2*(b - a)^2*I(W; J[i] | T[i])), i, 1, n)/n
    """
    difference = E(SUPERSAMPLE.difference(i))
    P.calc(absolute(difference)).le(absolute(-difference)).eq(absolute(E(ERROR))).le(_ROOT, by=one_pair(a=a, b=b, i=i))
    bound = P.apply(gap_by_positions(phi=fn(i, _ROOT)))
    P.calc(absolute(E(SUPERSAMPLE.gap))).rewrite(same_gap(P)).le(average(i, _ROOT), by=bound)
