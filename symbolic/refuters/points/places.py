"""Where a variable is put: at a rational, at a term in the variables before it, or somewhere between two terms."""

from typing import NamedTuple, TypeAlias

from flint import fmpq

from symbolic.kernel.terms import Term

FARTHEST = 3000.0


class Between(NamedTuple):
    """`position` is on a log scale towards either end. An end that is None is infinite."""

    lo: Term | None
    hi: Term | None
    position: float


Place: TypeAlias = fmpq | Term | Between
Spot: TypeAlias = dict[Term, Place]
"""A place for each variable, in the order in which they can be worked out."""


def bits(place: Place) -> int:
    """About how many bits it takes to tell the place from its neighbours."""
    if isinstance(place, Between):
        return int(1.5 * abs(place.position))
    return 0 if isinstance(place, Term) else int(place.height_bits())
