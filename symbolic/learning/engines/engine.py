"""What a fast way to compute part of a formula offers.

The catalogue holds each formula once. An engine knows only its costly parts, each named by its own text, such as
`avg(E(sqrt(2*I(W; J[i] @ T))), i)`. Whatever no engine offers is evaluated from its meaning.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import ClassVar

from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import Value


@dataclass(frozen=True)
class Plan:
    """Making a plan is quick at any size. Only `run` does the work, and it may raise `Skipped`."""

    seconds: float
    """A rough estimate from counts alone, the same on every machine. It is infinite if memory would not do."""
    run: Callable[[], Value]
    method: str
    """A few words for the user, such as `by types`."""


class Engine(ABC):
    """One is made for each problem, and keeps the work that its parts share."""

    PARTS: ClassVar[Collection[str]]
    """In the claim language. A part that starts with `subsets` has `m` for the size."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @abstractmethod
    def plan(self, part: str, m: int) -> Plan | None:
        """None if the engine does not apply to this problem. `m` is 0 for a part that has no size."""
