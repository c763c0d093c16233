"""The construction of Theorem III.1 as an instance: its learner (10) and loss (12), as formulas over two tables.

`label[w, z]` numbers the block of partition w that holds z, and `parity[z]` is the xor of the bits of z.
"""

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.domains import over_range
from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import ZERO, Definition, Term, conjunction, eq, fn, forall, implies, negation, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import both, differs, either, factorial, floor, indicator, total
from symbolic.language.probability import LAWS, PROBLEM, H, Q, Z, count, i, k, loss, n, numbers, p, s, size, w, z
from symbolic.theorems.derivations.enumeration import partitions

label, parity = var("label", arrow(H, Z, REAL)), var("parity", arrow(Z, REAL))
j = var("j")
_v, _A = var("v", H), var("A", arrow(Z, BOOL))
BLOCKS = size(Z) / n

block = Definition("block", (label, w, j), fn(z, eq(label(w, z), j)))
block_of = Definition("block_of", (label, w), fn(z, block(label, w, label(w, z))))
members = Definition("set", (s,), fn(z, negation(forall(i, differs(s(i), z)))))
distinct = Definition("distinct", (s,), forall(i, forall(k, implies(eq(s(i), s(k)), eq(i, k)))))
_ones = total(z, indicator(_A(z)) * parity(z))
xor = Definition("xor", (parity, _A), _ones - 2 * floor(_ones / 2))
_allowed = Definition(
    "allowed", (label, s, w), implies(distinct(s), forall(i, eq(block_of(label, w)(s(i)), members(s))))
)
holds = Definition("holds", (label, w, s), both(distinct(s), forall(i, eq(block_of(label, w)(s(i)), members(s)))))
"""The sample has no duplicates, and is a block of the partition."""

PARITY_LOSS = xor(parity, block_of(label, w)(z))
QUARTER_LOSS = indicator(label(w, z) < BLOCKS / 4)

ALL_PARTITIONS = (
    forall(w, over_range(j, ZERO, BLOCKS - 1, eq(count(z, eq(label(w, z), j)), n))),
    forall(w, forall(_v, implies(eq(block_of(label, w), block_of(label, _v)), eq(w, _v)))),
    eq(size(H), factorial(size(Z)) / (factorial(n) ** BLOCKS * factorial(BLOCKS))),
)
HALF_ODD = conjunction([eq(count(z, eq(parity(z), bit)), size(Z) / 2) for bit in (0, 1)])
BINARY = forall(w, forall(z, either(eq(loss(w, z), 0), eq(loss(w, z), 1))))


def instance(examples: int, d: int, loss_formula: Term = PARITY_LOSS) -> Instance:
    """Each partition's blocks are numbered in the order of their least elements."""
    points = tuple(range(2**d))
    rows = [
        [next(number for number, part in enumerate(partition) if point in part) for point in points]
        for partition in partitions(points, examples)
    ]
    values: dict[Term, Table] = {
        label: tuple(map(numbers, rows)),
        parity: numbers([point.bit_count() % 2 for point in points]),
        p: fn(z, 1 / size(Z)),
        Q: fn(s, fn(w, indicator(_allowed(label, s, w)) / count(_v, _allowed(label, s, _v)))),
        loss: fn(w, fn(z, loss_formula)),
    }
    return Instance(values, {"N": examples, "Z": len(points), "H": len(rows)})


def claim_about(construction: Instance, conclusion: Term) -> Claim:
    """The givens have the kernel check that the table lists each partition once, and that half the points are odd."""
    given = (*ALL_PARTITIONS, HALF_ODD, *LAWS, BINARY)
    return Claim(conclusion, (label, parity, *PROBLEM), given, instance=construction)
