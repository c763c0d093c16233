"""The values that a search tries for a claim's own numbers, such as lambda or delta."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice, product
from random import Random
from typing import TypeAlias

from flint import fmpq

from symbolic.kernel.claims import Claim
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.terms import TRUE, Term, conjunction, conjuncts, num, replace, type_variables
from symbolic.refuters import points
from symbolic.system.budget import Stuck, tick

Choice: TypeAlias = Mapping[Term, Term]
"""A value for each parameter."""
NO_PARAMETERS: tuple[Choice, ...] = ({},)

_PLAIN = [*map(fmpq, ("1", "1/2", "2", "3/4", "1/10", "0", "10", "-1", "3", "99/100", "1/100", "100"))]
_LEADING = [*map(fmpq, ("1", "5/4", "3/2", "2", "5/2", "3", "4", "5", "6", "8"))]
_BELOW_SHARES = [*map(fmpq, ("9/10", "999/1000", "49/100", "6/25", "33/100", "3/25"))]
"""A probability of failure is easiest to pass where it is just below a simple fraction."""
_EXPONENTS = (-3, -2, -1, -1, -1, 0, 0, 0, 1, 1, 2)
_MOST_PLAIN, _MOST_TRIED = 30, 1500


def _plain(count: int) -> Iterator[tuple[fmpq, ...]]:
    for most in range(len(_PLAIN)):
        for ranks in product(range(most + 1), repeat=count):
            if max(ranks) == most:
                yield tuple(_PLAIN[rank] for rank in ranks)


def _drawn(count: int) -> Iterator[tuple[fmpq, ...]]:
    draw = Random(0)

    def number() -> fmpq:
        if (kind := draw.random()) < 0.25:
            return draw.choice(_PLAIN + _BELOW_SHARES)
        return draw.choice(_LEADING) * fmpq(10) ** draw.choice(_EXPONENTS) * (-1 if kind > 0.9 else 1)

    while True:
        yield tuple(number() for _ in range(count))


def _meeting(condition: Term, variables: Sequence[Term], tuples: Iterator[tuple[fmpq, ...]]) -> Iterator[Choice]:
    for numbers in dict.fromkeys(islice(tuples, _MOST_TRIED)):
        tick()
        choice, holds = dict(zip(variables, map(num, numbers), strict=True)), False
        with suppress(Rejected), metered():
            holds = Evaluator({}).holds(replace(condition, choice))
        if holds:
            yield choice


def choices(claim: Claim, variables: Sequence[Term], most: int = 200) -> tuple[Choice, ...]:
    """Values that meet the givens about these variables alone, the simplest first. They depend only on the claim."""
    if not variables:
        return NO_PARAMETERS
    parts = (part for formula in claim.hypotheses for part in conjuncts(formula))
    own = tuple(part for part in parts if part.free and part.free <= set(variables) and not type_variables([part]))
    plain, drawn = (_meeting(conjunction(own), variables, each(len(variables))) for each in (_plain, _drawn))
    found = {(*choice.values(),): choice for choice in islice(chain(islice(plain, _MOST_PLAIN), drawn), most)}
    if found:
        return (*found.values(),)
    with suppress(Stuck):
        point = points.example(Claim(TRUE, tuple(variables), own), 1)
        return ({x: value for x, value in point.values.items() if isinstance(value, Term)},)
    return ()
