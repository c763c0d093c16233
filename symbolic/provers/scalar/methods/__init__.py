"""Ways to show that a term is nonnegative, one a file. Each takes a `Goal`, and gives a theorem or raises `Stuck`.

Every module here is loaded for each proof, so it imports anything slow only when it needs it.
"""

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module

from symbolic.kernel.theorem import Theorem
from symbolic.provers.scalar.goals import Goal

Method = Callable[[Goal], Theorem]
LAST_RESORT = 80
"""Methods from this rank on are slow, and call no other, so their depth does not matter."""
_SQUARING = 40
"""The rank of the method that takes roots away, which calls itself once for each."""
_RANKS: dict[Method, int] = {}


def method(rank: int) -> Callable[[Method], Method]:
    """Methods are tried from the lowest rank up, so a cheap or a sure one has a low rank."""

    def register(function: Method) -> Method:
        _RANKS[function] = rank
        return function

    return register


@cache
def in_order() -> list[tuple[int, Method]]:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return sorted(((rank, function) for function, rank in _RANKS.items()), key=lambda pair: (pair[0], pair[1].__name__))


def first_share(rank: int) -> float:
    """The share of the time left that a method gets at first. Those that only rewrite or split come first."""
    return 0.9 if rank <= 5 else 0.7 if rank < 30 or rank == _SQUARING or rank > 75 else 0.5
