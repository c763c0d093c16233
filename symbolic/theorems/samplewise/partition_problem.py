"""The construction of Theorem III.1 as an instance: its learner (10) and loss (12), as formulas over two tables.

`label[w, z]` numbers the block of partition w that holds z, and `parity[z]` is the xor of the bits of z.
"""

from collections.abc import Sequence

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.domains import over_range
from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import ZERO, Definition, Term, conjunction, eq, fn, forall, implies, negation, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import both, choose, differs, either, factorial, floor, indicator, total
from symbolic.language.probability import LAWS, PROBLEM, H, Q, Z, count, i, k, loss, n, numbers, p, s, size, w, z
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.derivations.enumeration import partitions

ENTRIES = Theorems()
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
ENTRIES.explain(block, "Block number j of the partition w, where label[w, z] numbers the block that holds z.")
ENTRIES.explain(block_of, "The paper's [z]_w: for each point z, the block of the partition w that holds it.")
ENTRIES.explain(members, "The set of the examples in the sample s.")
ENTRIES.explain(distinct, "The sample s has no duplicates.")
ENTRIES.explain(xor, "(11): the xor of all bits of all points of the set A, where parity[z] is the xor of those of z.")
ENTRIES.explain(_allowed, "The learner may return the partition w: the sample has duplicates, or is a block of w.")
ENTRIES.explain(holds, "The sample has no duplicates, and is a block of the partition w.")

PARITY_LOSS = xor(parity, block_of(label, w)(z))
QUARTER_LOSS = indicator(label(w, z) < BLOCKS / 4)

ALL_PARTITIONS = ENTRIES.abbreviate(
    "all_partitions",
    "(9): H lists each partition of Z into blocks of size n once; Q only fixes n.",
    conjunction(
        [
            forall(w, over_range(j, ZERO, BLOCKS - 1, eq(count(z, eq(label(w, z), j)), n))),
            forall(w, forall(_v, implies(eq(block_of(label, w), block_of(label, _v)), eq(w, _v)))),
            eq(size(H), factorial(size(Z)) / (factorial(n) ** BLOCKS * factorial(BLOCKS))),
        ]
    ),
    Q,
)
HALF_ODD = conjunction([eq(count(z, eq(parity(z), bit)), size(Z) / 2) for bit in (0, 1)])
BINARY = forall(w, forall(z, either(eq(loss(w, z), 0), eq(loss(w, z), 1))))
_LISTED = ENTRIES.abbreviate(
    "listed_construction",
    "What the kernel checks of the tables: H lists each partition once, half the points are odd, p and each row of Q "
    "are distributions, and the loss is 0 or 1.",
    conjunction([ALL_PARTITIONS, HALF_ODD, *LAWS, BINARY]),
)
_RULE = ENTRIES.abbreviate(
    "uniform_on_allowed",
    "(10): the uniform law on the partitions that have the sample as a block, or on all if it has duplicates.",
    fn(w, indicator(_allowed(label, s, w)) / count(_v, _allowed(label, s, _v))),
    s,
)
_number, _place, _mate, _x = var("number", arrow(H, REAL)), var("place", arrow(Z, REAL)), var("mate"), var("x")
_others = ENTRIES.abbreviate(
    "place_among_others",
    "The place of the point x among those that are left when the points 0 and mate are taken out.",
    _x - 1 - indicator(_mate < _x),
).data


def _pair_number(code: Term, point: Term, ways: Sequence[int]) -> Term:
    """The first digit of the code chooses the mate of the first point. `ways` counts the pairings of those left."""
    if not ways:
        return ZERO
    digit = floor(code / ways[0]) if ways[0] > 1 else code
    rest = _pair_number(code - ways[0] * digit, _others(point, digit + 1), ways[1:])
    return choose(either(eq(point, 0), eq(point, digit + 1)), 0, 1 + rest if ways[1:] else 1)


_PAIRINGS = ENTRIES.abbreviate(
    "pairings",
    "The 105 partitions of 8 points into pairs: the digits of number[w], in the bases 7, 5 and 3, choose in turn the "
    "mate of the first point that is left.",
    fn(w, fn(z, _pair_number(_number(w), _place(z), (15, 3, 1)))),
    _number,
    _place,
)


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
        Q: fn(s, _RULE),
        loss: fn(w, fn(z, loss_formula)),
    }
    return Instance(values, {"N": examples, "Z": len(points), "H": len(rows)})


def claim_about(construction: Instance, conclusion: Term) -> Claim:
    """The given has the kernel check the tables. That of the 105 pairings of 8 points is stated by its formula."""
    sizes, values = construction.sizes, construction.values
    if (sizes["N"], sizes["Z"]) == (2, 8):
        counters = {_number: numbers(range(sizes["H"])), _place: numbers(range(sizes["Z"]))}
        values = {**counters, **values, label: _PAIRINGS}
    return Claim(conclusion, (label, parity, *PROBLEM), (_LISTED,), instance=Instance(values, sizes))
