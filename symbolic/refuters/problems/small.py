"""Problems so small and plain that the kernel can try them one by one, whatever a claim holds."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import cycle, product
from random import Random

from symbolic.refuters.problems.shrinking import Data

_LEARNERS = [[1, 0], [0, 1]], [[0, 1], [1, 0]], [[1, 0], [1, 0]]


def problems() -> Iterator[Data]:
    """On two symbols: first learners that copy an example or ignore the data, and then random ones, without end."""
    for n in (1, 2, 3):
        for p, rows in [*product([["1/2", "1/2"]], _LEARNERS), ([1, 0], _LEARNERS[0])]:
            learner = [row for row in rows for _ in range(2 ** (n - 1))]
            yield {"n": n, "p": p, "loss": [[0, 1], [1, 0]], "learner": learner}
    draw = Random(0)

    def number() -> Fraction:
        return Fraction(draw.choice((0, 0, 1, 2, 3, 4, 4)), 4)

    for n in cycle((1, 2, 1, 2, 3)):
        law, *table = (_written(x, 1 - x) for x in [Fraction(draw.randint(1, 3), 4), *(number() for _ in range(2**n))])
        yield {"n": n, "p": law, "loss": [_written(number(), number()) for _ in range(2)], "learner": table}


def stretched(data: Data) -> Iterator[Data]:
    """The problem, and then the same with its loss in other ranges."""
    yield data
    for low, high in ((0, 2), (-1, 1), (0, 10)):
        loss = [_written(*(low + (high - low) * Fraction(x) for x in row)) for row in data["loss"]]
        yield data | {"loss": loss, "range": [low, high]}


def _written(*numbers: Fraction) -> list[int | str]:
    return [int(x) if x.denominator == 1 else str(x) for x in numbers]
