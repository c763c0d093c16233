"""Remarks 2 and 3: with the mean inside the root, more conditioning never gives a smaller bound."""

from fractions import Fraction

from symbolic.language.probability import Tables, i
from symbolic.provers.moves.written import settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.statements import Theorems

ENTRIES = Theorems()
_AND = Tables(2, [Fraction(1, 2)] * 2, [[0, 1], [1, 0]], [[1, 0], [1, 0], [1, 0], [0, 1]])
"""W is the product of two fair bits."""


@ENTRIES.state(
    "samplewise/remark-2",
    "Remark 2",
    "the information in the losses on a pair grows as that pair, and then all pairs, are given",
    example=_AND.instance({i: 0}),
    note="The loss need not be bounded.",
)
def remark_2(P: Argument) -> None:
    """
    for all element i in N
    given setting supersample with any loss
    I(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i]) <= I(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i] | T[i])
        <= I(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i] | T)
    """
    settle(P, P.claim.conclusion)


@ENTRIES.state(
    "samplewise/remark-3",
    "Remark 3",
    "with the mean inside the root, the right sides have (53) <= (54) <= (55)",
    example=_AND.instance(),
    note="The loss need not be bounded.",
)
def remark_3(P: Argument) -> None:
    """
    given setting supersample with any loss
    5/(2*n) + 2/n^2*pairs(sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]), loss(W, T[k, 0]), loss(W, T[k, 1]); J[i], J[k])),
        i, k) <= 5/(2*n) + 2/n^2*pairs(sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]), loss(W, T[k, 0]), loss(W, T[k, 1]);
        J[i], J[k] | T[i], T[k])), i, k) <= 5/(2*n) + 2/n^2
        *pairs(sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]), loss(W, T[k, 0]), loss(W, T[k, 1]); J[i], J[k] | T)), i, k)
    """
    settle(P, P.claim.conclusion)
