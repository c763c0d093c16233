"""One entry of the catalogue."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from symbolic.learning.problems.problem import Problem

if TYPE_CHECKING:
    from symbolic.learning.engines.engine import Plan
    from symbolic.learning.engines.planner import Planner


@dataclass(frozen=True)
class Quantity:
    name: str
    formula: str | None
    """In the claim language, or None if that cannot say it."""
    description: str = ""
    source: str = ""
    bounds: str | None = None
    """`gap`, `abs(gap)` or `gap_squared`, if this is a bound."""
    conditions: str = ""
    skip: Callable[[Problem], str | None] = lambda _: None
    """Why the quantity does not apply to a problem, if it does not."""
    compute: Callable[[Planner], Plan] | None = None
    """For what the syntax cannot say. It is used in place of the formula, and may raise `Skipped`."""
