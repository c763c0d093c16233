"""What `search` says of one claim."""

from typing import Any

from symbolic.settling.outcome import Outcome

DEFAULT_SEARCH_TIMEOUT = 120.0
_KEYS = "verdict read_as seconds witness sides outcome statement searched closest factor warnings interrupted plan"


class Search(Outcome):
    """`verdict` is `refuted`, from the kernel's replay of `certificate`, or `unknown`, which does not mean true."""

    def _repr_html_(self) -> str:
        from symbolic.settling.notebook import outcome_html
        from symbolic.settling.searches.display import unsettled

        return outcome_html(self, *(unsettled(self) if self.witness is None else ()))

    def record(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {key: getattr(self, key) for key in (*_KEYS.split(), "survived")}
