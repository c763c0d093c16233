"""Remarks 2 and 3: with the mean inside the root, more conditioning never gives a smaller bound."""

from fractions import Fraction

from symbolic.kernel.terms import Term, fn
from symbolic.language.functions import pair
from symbolic.language.probability import SUPERSAMPLE, Tables, i, k
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.information import conditioning_further, conditioning_independent
from symbolic.theorems.library.sample_information import bits_independent
from symbolic.theorems.library.supersample import J, T, bits, pairs

ENTRIES = Theorems()
_AND = Tables(2, [Fraction(1, 2)] * 2, [[0, 1], [1, 0]], [[1, 0], [1, 0], [1, 0], [0, 1]])
"""W is the product of two fair bits."""
_losses = SUPERSAMPLE.losses
_ONE = (_losses(i), fn(bits, bits(i)), fn(pairs, pairs(i)))
_TWO = (pair(_losses(i), _losses(k)), fn(bits, pair(bits(i), bits(k))), fn(pairs, pair(pairs(i), pairs(k))))
"""What is seen, the bits that it tells about, and the pairs that they pick from."""


def _ordered(P: Argument, seen: Term, its_bits: Term, its_pairs: Term) -> list[Lemma]:
    few, every = (P.apply(bits_independent(h=its_bits, g=known)) for known in (its_pairs, fn(pairs, pairs)))
    mu, X, Y, some = SUPERSAMPLE.weight, *map(SUPERSAMPLE.function, (seen, its_bits(J), its_pairs(T)))
    return [
        P.apply(conditioning_independent(mu=mu, X=X, Y=Y, G=some), by=few),
        P.apply(conditioning_further(mu=mu, X=X, Y=Y, U=some, G=T), by=[few, every]),
    ]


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
    P.show(P.claim.conclusion, by=_ordered(P, *_ONE))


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
    P.show(P.claim.conclusion, by=_ordered(P, *_TWO))
