"""What `search` says of one claim."""

from dataclasses import dataclass, field
from typing import Any

DEFAULT_SEARCH_TIMEOUT = 120.0


@dataclass(frozen=True)
class Search:
    """`verdict` is `refuted`, from the kernel's replay of `certificate`, or `unknown`, which does not mean true."""

    verdict: str
    read_as: str
    """How the typed claim was read. The kernel has no part in it."""
    seconds: float
    witness: dict[str, Any] | None = None
    """The problem that breaks the claim, with the keys of a problem file."""
    sides: list[dict[str, str]] = field(default_factory=list)
    """For the comparison that fails there: each `side`, its enclosure `lo` to `hi`, and `exact` if it is rational."""
    outcome: dict[str, Any] | None = None
    """For random sides, the values of the variables that decide them."""
    statement: str | None = None
    """The kernel's text of the refuted claim."""
    searched: dict[str, Any] = field(default_factory=dict)
    """The restrictions, the seed, and the counts and sizes of the problems by family."""
    closest: dict[str, Any] | None = None
    """For `unknown`, the `problem` nearest to breaking the claim, with its `left` and `right` in floats."""
    factor: float | None = None
    """For `unknown`, the least factor on the larger side that would have survived too."""
    warnings: list[str] = field(default_factory=list)
    interrupted: bool = False
    plan: dict[str, Any] = field(default_factory=dict)
    """Whether it was `finished`, its `tasks`, how many were `done`, and its `parts`."""
    certificate: str | None = field(default=None, repr=False)
    """JSON text, which `boundcert verify` replays."""

    @property
    def survived(self) -> bool:
        """Whether the whole plan was searched, and nothing cast doubt on the claim or on the search."""
        return self.verdict == "unknown" and bool(self.plan.get("finished")) and not (self.warnings or self.interrupted)

    def _repr_html_(self) -> str:
        from symbolic.settling.searches.notebook import search_html

        return search_html(self)

    def record(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {key: value for key, value in vars(self).items() if key != "certificate"} | {"survived": self.survived}
