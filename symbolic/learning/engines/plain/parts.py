"""The texts of the costly parts of the catalogue's formulas."""

GAP, GAP_ABS, GAP_SQUARED = "E(R - r_S)", "E(abs(R - r_S))", "E((R - r_S)^2)"
EMPIRICAL, POPULATION = "E(r_S)", "E(R)"
RISKS = (GAP, GAP_ABS, GAP_SQUARED, EMPIRICAL, POPULATION)

SAMPLE = "I(W; S)"
ONE, ONE_ROOT = "avg(I(W; Z[i]), i)", "avg(sqrt(I(W; Z[i])/2), i)"
TWO, TWO_ROOT = "pairs(I(W; Z[i], Z[k]), i, k)", "pairs(sqrt(2*I(W; Z[i], Z[k])), i, k)"
SUBSET_HALF = "subsets(sqrt(I(W; Z[u])/(2*m)), u, m)"
SUBSET = "subsets(sqrt(I(W; Z[u])/m), u, m)"
SUBSET_GIVEN_REST = "subsets(E(sqrt(I(W; Z[u] @ Z[~u])/(2*m))), u, m)"
FROM_REST = "subsets(E(sqrt(KL(W @ S || W @ Z[~u])/2)), u, m)"
FROM_PRIOR = "E(sqrt(KL(W @ S || prior)/2))"

ALL_BITS = "I(W; J | T)"
BITS_GIVEN_REST = "subsets(E(sqrt(2*I(W; J[u] @ T, J[~u])/m)), u, m)"
FROM_OTHER_BITS = "subsets(E(sqrt(2*KL(W @ T, J || W @ T, J[~u]))), u, m)"

BIT_OWN = "avg(E(sqrt(2*I(W; J[i] @ T[i]))), i)"
BIT_OWN_MEAN = "avg(sqrt(2*I(W; J[i] | T[i])), i)"
BIT_ALL = "avg(E(sqrt(2*I(W; J[i] @ T))), i)"
LOSS = "avg(sqrt(2*I(Lambda[i]; J[i])), i)"
LOSS_OWN = "avg(E(sqrt(2*I(Lambda[i]; J[i] @ T[i]))), i)"
LOSS_ALL = "avg(E(sqrt(2*I(Lambda[i]; J[i] @ T))), i)"
LOSS_ALL_MEAN = "avg(I(Lambda[i]; J[i] | T), i)"

BITS_OWN = "pairs(E(sqrt(2*I(W; J[i], J[k] @ T[i], T[k]))), i, k)"
BITS_ALL = "pairs(E(sqrt(2*I(W; J[i], J[k] @ T))), i, k)"
LOSSES = "pairs(sqrt(2*I(Lambda[i], Lambda[k]; J[i], J[k])), i, k)"
LOSSES_OWN = "pairs(E(sqrt(2*I(Lambda[i], Lambda[k]; J[i], J[k] @ T[i], T[k]))), i, k)"
LOSSES_ALL = "pairs(E(sqrt(2*I(Lambda[i], Lambda[k]; J[i], J[k] @ T))), i, k)"

OF_EXAMPLES = (SAMPLE, ONE, ONE_ROOT, TWO, TWO_ROOT, SUBSET_HALF, SUBSET, SUBSET_GIVEN_REST, FROM_REST, FROM_PRIOR)
OF_SUBSETS_OF_BITS = (ALL_BITS, BITS_GIVEN_REST, FROM_OTHER_BITS)
OF_ONE_BIT = (BIT_OWN, BIT_OWN_MEAN, BIT_ALL, LOSS, LOSS_OWN, LOSS_ALL, LOSS_ALL_MEAN)
OF_TWO_BITS = (BITS_OWN, BITS_ALL, LOSSES, LOSSES_OWN, LOSSES_ALL)
EVERY = (*RISKS, *OF_EXAMPLES, *OF_SUBSETS_OF_BITS, *OF_ONE_BIT, *OF_TWO_BITS)

OVER_PAIRS = (TWO, TWO_ROOT, *OF_TWO_BITS)
"""Sums of n(n - 1) terms."""


def size(part: str, m: int, n: int) -> int:
    """How many positions one term of the part is about."""
    if part.startswith("subsets"):
        return m
    return 2 if part in OVER_PAIRS else 1 if part.startswith("avg") else n
