"""The construction of Theorem III.1 by brute force, with no formulas, to confirm the closed forms at small sizes."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, product

Block = tuple[int, ...]
Partition = tuple[Block, ...]
Loss = Callable[[Partition, Block], int]


def partitions(points: Block, n: int) -> Iterator[Partition]:
    """Every partition of the sorted points into blocks of n, with the blocks ordered by least element."""
    if not points:
        yield ()
        return
    for others in combinations(points[1:], n - 1):
        block = (points[0], *others)
        for rest in partitions(tuple(z for z in points if z not in block), n):
            yield (block, *rest)


def parity_loss(_: Partition, block: Block) -> int:
    """(12): the xor of all bits of the block."""
    return sum(z.bit_count() for z in block) % 2


def quarter_loss(partition: Partition, block: Block) -> int:
    """1 on the first quarter of the blocks."""
    return int(4 * partition.index(block) < len(partition))


def joint_law(n: int, d: int) -> dict[tuple[Block, Partition], Fraction]:
    """The probability of each (sample, hypothesis) that can occur under (10)."""
    points = tuple(range(2**d))
    hypotheses = list(partitions(points, n))
    law = {}
    for sample in product(points, repeat=n):
        support = hypotheses if len(set(sample)) < n else [w for w in hypotheses if tuple(sorted(sample)) in w]
        for w in support:
            law[sample, w] = Fraction(1, len(points) ** n * len(support))
    return law


def risks_law(n: int, d: int, loss: Loss = parity_loss) -> dict[tuple[Fraction, Fraction], Fraction]:
    """The probability of each (population risk, empirical risk)."""
    counts: Counter[tuple[Fraction, Fraction, Fraction]] = Counter()
    for (sample, w), weight in joint_law(n, d).items():
        losses = {z: loss(w, block) for block in w for z in block}
        counts[Fraction(sum(losses.values()), len(losses)), Fraction(sum(losses[z] for z in sample), n), weight] += 1
    law: dict[tuple[Fraction, Fraction], Fraction] = {}
    for (risk, empirical, weight), count in counts.items():
        law[risk, empirical] = law.get((risk, empirical), Fraction(0)) + count * weight
    return law
