"""The steps about real numbers inside Section V and the appendix. None proves the result that it is in."""

from symbolic.provers.entries import Built, Entries
from symbolic.theorems.scalar_steps import plain_step

ENTRIES = Entries()


@ENTRIES.add(
    "samplewise/thm-V.1/expansion/step",
    "Theorem V.1, proof",
    "each of the n diagonal terms is at most 1/n^2, so together they are at most 1/n",
    of="samplewise/thm-V.1/expansion",
    note="u is a loss and R is the population risk.",
)
def diagonal() -> Built:
    return plain_step(
        "(u - R)^2 <= 1 and n*((u - R)^2/n^2) <= 1/n", ["1 <= n", "0 <= u <= 1", "0 <= R <= 1"], n=2, u=1, R="1/2"
    )


@ENTRIES.add(
    "samplewise/eq-23/step",
    "(23), one step",
    "a product of two centred losses lies in [-1, 1]",
    of="samplewise/thm-V.1/lemma-2",
    note="u and v are losses and R is the population risk.",
)
def centred_product() -> Built:
    return plain_step("abs((u - R)*(v - R)) <= 1", ["0 <= u <= 1", "0 <= v <= 1", "0 <= R <= 1"], u=0, v=1, R="1/2")


@ENTRIES.add(
    "samplewise/cor-1/chain/step",
    "Corollary 1, proof",
    "the weight of the n(n - 1) pairs is at most 1, which gives the constant at m = 2",
    of="samplewise/cor-1/chain",
)
def pairs() -> Built:
    return plain_step(
        "n*(n - 1)/n^2*sqrt(2*information) <= 2*sqrt(information/2)", ["2 <= n", "0 <= information"], n=2, information=1
    )


@ENTRIES.add(
    "samplewise/eq-33/step",
    "(33), one step",
    "a difference of two losses has mean 0 when a fair bit orders them",
    of="samplewise/eq-33",
)
def fair_order() -> Built:
    return plain_step("(u - v + (v - u))/2 = 0", [], u=0, v=1)


@ENTRIES.add(
    "samplewise/eq-40-41/step",
    "(40), (41), one step",
    "the square of a sum is at most twice the sum of the squares",
    of="samplewise/thm-A.2",
)
def square_of_sum() -> Built:
    return plain_step("(u + v)^2 <= 2*u^2 + 2*v^2", [], u=0, v=1)


@ENTRIES.add(
    "samplewise/eq-44/step",
    "(44), one step",
    "twice the variance of a loss in [0, 1], over n, is at most 1/(2n)",
    of="samplewise/eq-44",
    note="m is the mean of the loss and s is the mean of its square, which is at most m.",
)
def variance() -> Built:
    return plain_step("2*(s - m^2)/n <= 1/(2*n)", ["1 <= n", "0 <= m <= 1", "s <= m"], n=2, m="1/2", s="1/2")


@ENTRIES.add(
    "samplewise/eq-48/step",
    "(48), one step",
    "the squared difference of two losses is at most 1",
    of="samplewise/eq-48",
)
def squared_difference() -> Built:
    return plain_step("(u - v)^2 <= 1", ["0 <= u <= 1", "0 <= v <= 1"], u=0, v=1)


@ENTRIES.add(
    "samplewise/eq-52/step",
    "(52), constants",
    "the constants 5/(2n) and 2 follow from the two bounds before them",
    of="samplewise/thm-A.3",
    note="G is the expected squared gap, B its counterpart on the supersample, and A any bound on the cross terms. It "
    "says nothing about which A is valid: see samplewise/eq-51. Theorem A.3 ends with the same step.",
)
def constants() -> Built:
    return plain_step("G <= 5/(2*n) + 2*A", ["1 <= n", "B <= 1/n + A", "G <= 2*B + 1/(2*n)"], n=2, A=0, B="1/2", G=1)


@ENTRIES.add(
    "samplewise/eq-63/step",
    "(63), one step",
    "a product of two differences has mean 0 over two independent fair signs",
    of="samplewise/eq-63",
)
def fair_signs() -> Built:
    return plain_step("(1*u*(1*v) + 1*u*(-1*v) + (-1*u*(1*v) + (-1*u*(-1*v))))/4 = 0", [], u=1, v=1)


@ENTRIES.add(
    "samplewise/conclusion/abs/step",
    "Section VI",
    "where the empirical risk is at most the population risk, the gap is its absolute value",
    of="samplewise/conclusion/abs",
)
def absolute_gap() -> Built:
    return plain_step("abs(R - r) = R - r", ["r <= R"], R="1/2", r=0)
