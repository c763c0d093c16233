"""What leaves a search: an exact problem, and what floats say of it."""

import json
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Candidate:
    problem: dict[str, Any]
    """In the format of a problem file, with exact fractions."""
    margin: float
    """Positive if the claim looks broken. It is a float, and so no verdict."""
    family: str
    choice: int = 0
    """Which of the search's values its parameters have."""

    @property
    def key(self) -> str:
        return json.dumps([self.problem, self.choice], default=str)
