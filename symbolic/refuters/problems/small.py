"""Problems and numbers so small and plain that the kernel can try them one by one, whatever a claim holds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, cycle, islice, product
from random import Random

from flint import fmpq

from symbolic.kernel.claims import Claim
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected
from symbolic.kernel.terms import TRUE, Term, conjunction, conjuncts, num, replace, type_variables
from symbolic.refuters import points
from symbolic.refuters.problems.shrinking import Data
from symbolic.system.budget import Stuck, tick

_NUMBERS = [
    num(fmpq(text)) for text in ("1", "1/2", "2", "3/4", "1/10", "0", "10", "-1", "3", "99/100", "1/100", "100")
]
_MOST_TRIED = 3000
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


def numbers(claim: Claim, variables: Sequence[Term]) -> Iterator[dict[Term, Term]]:
    """Values for these variables, simplest first, that meet the givens about them alone."""
    parts = (part for formula in claim.hypotheses for part in conjuncts(formula))
    own = tuple(part for part in parts if part.free and part.free <= set(variables) and not type_variables([part]))
    ranks = chain.from_iterable(
        (rank for rank in product(range(most + 1), repeat=len(variables)) if max(rank, default=0) == most)
        for most in range(len(_NUMBERS))
    )
    found = False
    for rank in islice(ranks, _MOST_TRIED):
        tick()
        values = {x: _NUMBERS[k] for x, k in zip(variables, rank, strict=True)}
        with suppress(Rejected):
            if Evaluator({}).holds(replace(conjunction(own), values)):
                found = True
                yield values
    if not found:
        with suppress(Stuck):
            point = points.example(Claim(TRUE, tuple(variables), own), 1)
            yield {x: value for x, value in point.values.items() if isinstance(value, Term)}
