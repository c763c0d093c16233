"""What leaves a search: an exact problem, and what floats say of it."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Candidate:
    problem: dict[str, Any]
    """In the format of a problem file, with exact fractions."""
    margin: float
    """Positive if the claim looks broken. It is a float, and so no verdict."""
    family: str
