"""What `prove` says of one claim."""

from dataclasses import dataclass, field
from typing import Any, Protocol

DEFAULT_TIMEOUT = 10.0


class _FromSympy(Protocol):
    """Stands for SymPy's classes in annotations, since SymPy is slow to load."""

    @property
    def free_symbols(self) -> Any: ...


Formula = str | _FromSympy


@dataclass(frozen=True)
class Answer:
    """A verdict other than `unknown` and `error` is the kernel's, from replaying `certificate`."""

    id: str
    verdict: str = "unknown"
    read_as: str | None = None
    seconds: float = 0.0
    """Of processor time, as the timeout counts it."""
    witness: dict[str, Any] | None = None
    """The counterexample, or the point with no value: exact expressions by variable, and a table for a distribution."""
    sides: list[dict[str, str]] = field(default_factory=list)
    """The sides of the claim at the counterexample."""
    example: dict[str, Any] | None = None
    """For a proof, a point that meets the givens."""
    threshold: str | None = None
    """For `large(n)`, where the proof or the failure starts."""
    steps: list[str] = field(default_factory=list)
    """A summary of the proof, in sentences."""
    tried: list[str] = field(default_factory=list)
    open: list[str] = field(default_factory=list)
    """For `unknown`, the parts of a proof that are missing."""
    message: str | None = None
    certificate: str | None = field(default=None, repr=False)
    """JSON text, which `boundcert verify` replays."""

    def _repr_html_(self) -> str:
        from symbolic.settling.notebook import answer_html

        return answer_html(self)

    def record(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        always = ("read_as", "seconds")
        return {k: v for k, v in vars(self).items() if k != "certificate" and (v not in (None, []) or k in always)}


@dataclass(frozen=True)
class Progress:
    """A report from the child that works on a claim."""

    fields: dict[str, Any] = field(default_factory=dict)
    """New values for fields of the answer."""
    tried: str | None = None
    attempt: tuple[int, str] | None = None
    """The number and the name of an attempt that starts now."""
    until: float | None = None
    """When the next report is due, by `system.clock`."""
