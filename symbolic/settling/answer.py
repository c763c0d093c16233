"""What `prove` says of one claim."""

from typing import Any, Protocol

from symbolic.settling.outcome import Outcome

DEFAULT_TIMEOUT = 10.0


class _FromSympy(Protocol):
    """Stands for SymPy's classes in annotations, since SymPy is slow to load."""

    @property
    def free_symbols(self) -> Any: ...


Formula = str | _FromSympy


class Answer(Outcome):
    """A verdict other than `unknown` and `error` is the kernel's, from replaying `certificate`."""

    def _repr_html_(self) -> str:
        from symbolic.settling.notebook import outcome_html

        return outcome_html(self)

    def record(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        always = {key: getattr(self, key) for key in ("id", "verdict", "read_as", "seconds", "scope")}
        found = self.filled("assumes", "witness", "sides", "outcome", "example", "threshold", "steps")
        return always | found | self.filled("tried", "open", "suffices", "message")
