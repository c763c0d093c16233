"""What a search, or one of its tasks, has looked at. All figures are floats, and none is a verdict."""

from dataclasses import dataclass, field
from typing import Any

from symbolic.refuters.problems.candidates import Candidate

Span = tuple[int, int]
"""The least and the greatest."""


@dataclass(frozen=True)
class Tally:
    problems: int
    n: Span
    symbols: Span
    hypotheses: Span

    def __add__(self, other: "Tally") -> "Tally":
        pairs = ((self.n, other.n), (self.symbols, other.symbols), (self.hypotheses, other.hypotheses))
        return Tally(self.problems + other.problems, *((min(a + b), max(a + b)) for a, b in pairs))


@dataclass(frozen=True)
class Closest:
    candidate: Candidate
    left: float
    right: float
    closeness: float
    """The margin as a share of the sides."""


@dataclass
class Account:
    families: dict[str, Tally] = field(default_factory=dict)
    undefined: int = 0
    """Problems on which a side is undefined or infinite. They test nothing."""
    closest: Closest | None = None
    factor: float | None = None
    """The least factor on the larger side that would have survived too, if the problems bound it from below."""
    held_without_information: bool = False
    broke_without_information: bool = False
    """On some problem, with every information and divergence set to 0."""
    failures: list[str] = field(default_factory=list)
    """Why tasks gave no result. Their problems are not counted."""
    unconfirmed: int = 0
    """Problems that broke the claim in floats, and for which the kernel confirmed nothing."""
    ties_tried: int = 0
    giant: dict[str, Any] | None = None
    """The first problem too large for the kernel whose closed forms broke the claim."""
    witness: Any = None
    """What the caller's `confirm` returned."""
    plan: list[dict[str, Any]] = field(default_factory=list)
    planned: int = 0
    """How many of the first tasks are the plan."""
    unreached: list[int] = field(default_factory=list)
    """Each n that the plan had to leave out."""
    tasks: int = 0
    plan_finished: bool = False
    """Each task of the plan gave its result."""
    seconds: float = 0.0
    """Elapsed. They are only reported."""
    processor: float = 0.0
    each_job: float = 0.0
    """The processor seconds, each divided by the number of jobs that could run beside each other then."""
    interrupted: bool = False

    @property
    def problems(self) -> int:
        return sum(tally.problems for tally in self.families.values())

    @property
    def too_weak(self) -> bool:
        """Whether the claim has information terms, and survived without them too."""
        return self.held_without_information and not self.broke_without_information

    @property
    def is_clean(self) -> bool:
        """Whether every task gave its result, and nothing seemed to break the claim."""
        return not (self.failures or self.unreached or self.unconfirmed or self.giant)

    def spend(self, seconds: float, jobs: int) -> None:
        self.processor += seconds
        self.each_job += seconds / jobs

    def count(self, family: str, tally: Tally) -> None:
        self.families[family] = self.families[family] + tally if family in self.families else tally

    def raise_factor(self, factor: float) -> None:
        self.factor = factor if self.factor is None else max(self.factor, factor)

    def offer(self, closest: Closest) -> None:
        if self.closest is None or closest.closeness > self.closest.closeness:
            self.closest = closest

    def take(self, other: "Account") -> None:
        """The account of the next task. Whether the search was too weak is judged on the plan, whatever follows it."""
        self.tasks += 1
        for family, tally in other.families.items():
            self.count(family, tally)
        if other.closest is not None:
            self.offer(other.closest)
        if other.factor is not None:
            self.raise_factor(other.factor)
        self.undefined += other.undefined
        self.unconfirmed += other.unconfirmed
        self.failures += other.failures
        self.giant = self.giant or other.giant
        if self.tasks <= self.planned:
            self.held_without_information |= other.held_without_information
            self.broke_without_information |= other.broke_without_information
            self.plan_finished = self.tasks == self.planned and not (self.failures or self.unreached)
