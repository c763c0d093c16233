"""What the pipeline says of one claim. `prove`, `search` and `check` each show a part of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self


@dataclass(frozen=True, repr=False)
class Outcome:
    """A verdict other than `unknown`, `invalid`, `error` and `unreadable` is the kernel's, from `certificate`."""

    id: str = "claim"
    verdict: str = "unknown"
    read_as: str | None = None
    """The kernel's statement of the claim as it was read, on one line."""
    seconds: float = 0.0
    """Of processor time, as the timeout counts it. For `search`, the elapsed time."""
    statement: str | None = None
    """The kernel's text of what the certificate settles."""
    scope: str | None = None
    assumes: list[str] = field(default_factory=list)
    witness: dict[str, Any] | None = None
    """The counterexample, or the point with no value: exact expressions and tables by name, or a learning problem."""
    sides: list[dict[str, str]] = field(default_factory=list)
    """The sides of the claim at the counterexample."""
    outcome: dict[str, Any] | None = None
    """For random sides, the values of the variables that decide them."""
    example: dict[str, Any] | None = None
    """For a proof, a point that meets the givens."""
    threshold: str | None = None
    """For `large(n)`, where the proof or the failure starts."""
    steps: list[str] = field(default_factory=list)
    """A summary of the proof, in sentences."""
    tried: list[str] = field(default_factory=list)
    open: list[str] = field(default_factory=list)
    """For `unknown`, the parts of a proof that are missing."""
    suffices: list[str] = field(default_factory=list)
    """For `unknown`, standard givens with any one of which the kernel has checked a proof."""
    message: str | None = None
    warnings: list[str] = field(default_factory=list)

    searched: dict[str, Any] = field(default_factory=dict)
    """Of a `search`: the restrictions, the seed, and the counts and sizes of the problems by family."""
    plan: dict[str, Any] = field(default_factory=dict)
    """Whether it was `finished`, its `tasks`, how many were `done`, and its `parts`."""
    closest: dict[str, Any] | None = None
    """The `problem` nearest to breaking the claim, with its `left` and `right` in floats."""
    factor: float | None = None
    """The least factor on the larger side that would have survived too."""
    interrupted: bool = False

    certificate: str | None = None
    """JSON text, which `boundcert verify` replays."""
    cited: tuple[str, ...] = ()
    """The texts of the certificates that it needs, apart from those that ship."""
    replayed: bool = False
    """The certificate was there already."""
    lines: Sequence[Any] = field(default=(), compare=False)
    """The statement as `kernel.statements.lines` gives it, for typesetting."""

    @classmethod
    def of(cls, found: "Outcome") -> Self:
        return cls(**vars(found))

    @property
    def survived(self) -> bool:
        """Whether the whole plan was searched, and nothing cast doubt on the claim or on the search."""
        return self.verdict == "unknown" and bool(self.plan.get("finished")) and not (self.warnings or self.interrupted)

    def filled(self, *keys: str) -> dict[str, Any]:
        """Those of these fields that hold something."""
        return {key: value for key in keys if (value := getattr(self, key)) not in (None, [])}

    def __repr__(self) -> str:
        shown = (
            f"{key}={value!r}" for key, value in vars(self).items() if value and key not in ("certificate", "lines")
        )
        return f"{type(self).__name__}({', '.join(shown)})"
